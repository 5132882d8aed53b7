"""How a table gets in and out of the store: by form or by file, and saved only if whole."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.features.tables import replies
from bot.features.tables.commands import DICE, FILE, NAME, READ_AS, SCALE, table_names, written_out
from bot.features.tables.replies import ConfirmDeletion, Reading, TableDraft
from bot.kit.cards import File, notice, question, require_fits_a_form
from bot.kit.context import Context
from bot.kit.declaring import Command, Example, Upload, on_press, option
from bot.kit.payloads import Button
from core.budget import expect
from core.callers import Caller
from core.errors import DicestatError, LimitError, StaleError
from core.store import tables
from core.store.database import Connection
from core.store.table_rows import Packed, pack
from core.store.tables import Stored
from core.tables import Table, TableError, read_table
from core.tables.draft import MAX_ENTRIES
from core.tables.formats.workbook import is_workbook
from core.tables.import_export import check_size, read_tables, table_text
from core.tables.table import MAX_TABLES
from core.tables.writing import export_table
from core.text import decode
from core.words import say, say_in

T = TypeVar("T")

# A larger file is not kept for the sake of a button. An option does the same as each.
_MOST_BYTES_BEHIND_A_BUTTON = 20_000
_MOST_BYTES_TO_TRY = 50_000
_TRIES = 5
# They are written in one transaction, for which every other writer waits.
_MOST_ENTRIES_AT_ONCE = 2 * MAX_ENTRIES

_HIDDEN = "Let only its author and moderators see it, draw from it or link to it"


class CreateTable(Command, name="table create"):
    """Paste a new table into a form"""

    private = True
    name: str = option(NAME)
    dice: str | None = DICE
    hidden: bool = option(_HIDDEN, default=False)

    examples = (Example("tables", "name:loot", "paste a table from a book or a web page"),)

    async def run(self, context: Context) -> None:
        await context.read_to_change(
            tables.check_may_save, context.caller, self.name, replace=False
        )
        draft = TableDraft(self.name, self.dice, hidden=self.hidden)
        await context.open_form(replies.form(draft))


class EditTable(Command, name="table edit"):
    """Change a table in a form, or hide it"""

    private = True
    name: str = option(NAME, suggest=table_names, phrase=True)
    hidden: bool | None = option(
        "Hide it from players, or stop hiding it. No form opens", default=None
    )

    async def run(self, context: Context) -> None:
        if self.hidden is not None:
            name = await context.write(tables.set_hidden, context.caller, self.name, self.hidden)
            await context.send(replies.hiding_reply(name, self.hidden))
            return
        await context.read_to_change(tables.require_owner, context.caller, self.name)
        stored, text = await context.read_to_change(
            written_out, context.caller, self.name, table_text
        )
        context.require_room_for(File(stored.name, text.encode()))
        require_fits_a_form(stored.name, text, "table")
        draft = TableDraft(stored.name, None, True, text, stored.version, bool(stored.hidden))
        await context.open_form(replies.form(draft))


class ImportTable(Command, name="table import"):
    """Add or replace a table, from a file"""

    private = True
    name: str = option(NAME)
    file: Upload = option(FILE)
    dice: str | None = DICE
    scale: bool = option(SCALE, default=False)
    hidden: bool = option(_HIDDEN, default=False)
    read_as: str | None = READ_AS
    all_tables: bool = option("Save every table in the file, under its own name", default=False)

    examples = (
        Example("tables", "name:loot file:…", "CSV, a workbook, Markdown, a list, or JSON"),
    )

    async def run(self, context: Context) -> None:
        check_size(self.file.size)
        await context.read_to_change(tables.check_may_save, context.caller, self.name, replace=True)
        draft = TableDraft(
            self.name,
            self.dice,
            replace=True,
            hidden=self.hidden,
            filename=self.file.name,
            read_as=self.read_as or None,
            scale=self.scale,
            all_tables=self.all_tables,
        )
        async with context.uploading():
            data = await self.file.read()
            if len(data) <= _MOST_BYTES_BEHIND_A_BUTTON:
                draft = replace(draft, text=await context.work(partial(_text_to_keep, data)))
            await _save(context, draft, data)


def _text_to_keep(data: bytes) -> str:
    """A workbook has none."""
    try:
        return decode(data)
    except DicestatError:
        return ""


@on_press(TableDraft)
async def take_draft(context: Context, pressed: TableDraft) -> None:
    text = pressed.text if context.submitted is None else context.submitted
    draft = replace(pressed, text=text, step="")
    if pressed.step == replies.REOPEN:
        await context.open_form(replies.form(draft))
    else:
        context.manner.in_place = pressed.step == replies.RETRY
        await _save(context, draft)


async def _save(context: Context, draft: TableDraft, file: bytes | None = None) -> None:
    context.manner.remedies = lambda error: replies.draft_remedies(draft, error)
    incoming, reading = await context.work_on_file(partial(_packed, draft, file or draft.text))
    # An import replaces whatever is there, so it tries again if another gets in first.
    for _ in range(_TRIES - 1 if draft.replace and draft.version is None else 0):
        with suppress(StaleError):
            return await _store(context, draft, incoming, reading)
    return await _store(context, draft, incoming, reading)


def _packed(draft: TableDraft, source: bytes | str) -> tuple[dict[str, Packed], Reading]:
    # Neither a workbook's reader nor one long call of a library can be stopped at a slice's end.
    if len(source) > _MOST_BYTES_TO_TRY or (isinstance(source, bytes) and is_workbook(source)):
        expect(math.inf)
    taken, in_file = _read(draft, source)
    if len(taken) > MAX_TABLES or sum(len(each.entries) for each in taken) > _MOST_ENTRIES_AT_ONCE:
        sentence = say("One import takes up to {tables} tables, with {entries:,} entries in all.")
        raise LimitError(sentence.format(tables=MAX_TABLES, entries=_MOST_ENTRIES_AT_ONCE))
    names = [each.name or draft.name for each in taken] if len(taken) > 1 else [draft.name]
    openings = [replace(each, entries=each.entries[: replies.PREVIEWED]) for each in taken]
    return dict(zip(names, map(pack, taken), strict=True)), Reading(openings, in_file)


def _read(draft: TableDraft, source: bytes | str) -> tuple[list[Table], int]:
    """The tables to save, and how many the file holds."""

    def read(reader: Callable[..., T]) -> T:
        how = {"dice": draft.dice, "scale": draft.scale, "read_as": draft.read_as}
        return reader(source, filename=draft.filename, **how)

    try:
        every = read(read_tables)
    except TableError:
        if draft.all_tables:
            raise
        # A fault in a later table does not keep the first from being saved.
        every = []
    return every if draft.all_tables or len(every) == 1 else [read(read_table)], len(every)


async def _store(
    context: Context, draft: TableDraft, incoming: dict[str, Packed], reading: Reading
) -> None:
    """The write takes only the versions of which there is a copy to hand back."""
    caller, names = context.caller, list(incoming)
    olds, previous = await context.read_to_change(_giving_way, caller, names, replace=draft.replace)
    if draft.filename and draft.version and not context.file_bytes:
        # It is the same file, read another way, so nothing is lost.
        previous = None
    context.require_room_for(previous)

    saved = await context.write(_save_all, caller, draft, incoming, olds)
    context.manner.replaced = previous
    notes = [
        replies.author_note(new, is_the_caller=new.author_id == caller.user_id)
        for name, new in zip(names, saved, strict=True)
        if new.hidden and name in olds and olds[name].author_id != caller.user_id
    ]
    # The table is saved by now, and must be reported as saved.
    with suppress(DicestatError):
        if any(each.links for each in incoming.values()):
            notes += await context.read(tables.link_notes, caller, saved)
    await context.send(replies.saved_reply(draft, saved, reading, notes, previous))


def _save_all(
    connection: Connection,
    caller: Caller,
    draft: TableDraft,
    incoming: dict[str, Packed],
    olds: dict[str, Stored],
) -> list[Stored]:
    save = partial(tables.save, hidden=draft.hidden, is_edit=draft.version is not None)
    versions = {name: old.version for name, old in olds.items()}
    return [
        save(connection, caller, name, table, replacing=draft.version or versions.get(name))
        for name, table in incoming.items()
    ]


def _giving_way(
    connection: Connection, caller: Caller, names: list[str], *, replace: bool
) -> tuple[dict[str, Stored], File | None]:
    """Each table that has one of these names, and a copy of them all."""
    olds, exports = {}, {}
    for name in names:
        if tables.check_may_save(connection, caller, name, replace=replace):
            olds[name], exports[name] = written_out(connection, caller, name, export_table)
    return olds, replies.previous_file(exports, is_of_several=len(names) > 1)


class DeleteTable(Command, name="table delete"):
    """Delete a table"""

    private = True
    name: str = option(NAME, suggest=table_names, phrase=True)

    async def run(self, context: Context) -> None:
        stored = await context.read_to_change(tables.require_owner, context.caller, self.name)
        confirm = Button(say_in("button", "Delete"), ConfirmDeletion(stored.name))
        await context.send(question(say("Delete the table {name}?", name=stored.name), "", confirm))


@on_press(ConfirmDeletion, in_place=True)
async def delete(context: Context, pressed: ConfirmDeletion) -> None:
    name = await context.write(tables.delete, context.caller, pressed.name)
    await context.send(notice(say("Deleted the table {name}.", name=name)))
