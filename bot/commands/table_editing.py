"""How a table gets in and out of the store: by form or by file, and saved only if whole."""

from contextlib import suppress
from functools import partial

from bot.commands.consulting import DICE, FILE, NAME, SCALE, written_out
from bot.commands.context import Context
from bot.commands.declaring import Command, Upload, on_press, option
from bot.commands.suggestions import table_names
from bot.replies import table_cards
from bot.replies.buttons import (
    Cancel,
    ConfirmDeletion,
    ReopenTable,
    ScaleTable,
    SubmitTable,
    TableDraft,
)
from bot.replies.cards import MAX_FORM_TEXT, fits_a_form, notice
from core.errors import LimitError
from core.store import tables
from core.store.table_rows import Packed, pack
from core.store.tables import StaleError
from core.tables import Excerpt, TableError, export_table, read_table, table_text
from core.text import WINDOWS_1252, text_and_encoding

# A larger file is not kept for the sake of a button. The option `scale` does the same.
_MOST_BYTES_BEHIND_A_BUTTON = 20_000
_TRIES = 5


class CreateTable(Command, name="table create"):
    """Paste a new table into a form"""

    private = True
    name: str = option(NAME)
    dice: str | None = option(DICE, default=None)

    async def run(self, context: Context) -> None:
        await context.read(tables.check_may_save, context.caller, self.name, 0, replace=False)
        await context.open_form(table_cards.form(TableDraft(self.name, self.dice, replace=False)))


class EditTable(Command, name="table edit"):
    """Change a table in a form"""

    private = True
    name: str = option(NAME, suggest=table_names, phrase=True)

    async def run(self, context: Context) -> None:
        await context.read(tables.require_owner, context.caller, self.name)
        stored, text = await context.read(written_out, context.caller.place, self.name, table_text)
        if not fits_a_form(text):
            raise LimitError(
                f"{stored.name} is too long for a form, which holds {MAX_FORM_TEXT:,} characters. "
                "Use /table export, edit the file, and bring it back with /table import."
            )
        draft = TableDraft(stored.name, None, True, text, stored.version)
        await context.open_form(table_cards.form(draft))


class ImportTable(Command, name="table import"):
    """Add or replace a table, from a file"""

    private = True
    name: str = option(NAME)
    file: Upload = option(FILE)
    dice: str | None = option(DICE, default=None)
    scale: bool = option(SCALE, default=False)

    async def run(self, context: Context) -> None:
        size = self.file.size
        await context.read(tables.check_may_save, context.caller, self.name, size, replace=True)
        async with context.uploading():
            data = await self.file.read()
            draft = TableDraft(self.name, self.dice, replace=True)
            if len(data) <= _MOST_BYTES_BEHIND_A_BUTTON:
                draft = draft._replace(text=await context.work(partial(_text_to_keep, data)))
            await _save(context, draft, data, self.scale)


def _text_to_keep(data: bytes) -> str:
    """Kept as text, a file that is not Unicode would lose the warning about that."""
    text, encoding = text_and_encoding(data)
    return "" if encoding == WINDOWS_1252 else text


@on_press(SubmitTable)
async def submit(context: Context, pressed: SubmitTable) -> None:
    draft = pressed.draft._replace(text=context.submitted or "")
    await _save(context, draft, draft.text, scale=False)


@on_press(ReopenTable)
async def reopen(context: Context, pressed: ReopenTable) -> None:
    await context.open_form(table_cards.form(pressed.draft))


@on_press(ScaleTable, in_place=True)
async def save_scaled(context: Context, pressed: ScaleTable) -> None:
    await _save(context, pressed.draft, pressed.draft.text, scale=True)


async def _save(context: Context, draft: TableDraft, source: bytes | str, scale: bool) -> None:
    context.manner.remedies = lambda error: table_cards.draft_remedies(draft, error)
    table, opening = await context.work(partial(_packed, source, draft.dice, scale))
    # An import replaces whatever is there, so it tries again if another gets in first.
    for _ in range(_TRIES - 1 if draft.replace and draft.version is None else 0):
        with suppress(StaleError):
            return await _store(context, draft, table, opening)
    return await _store(context, draft, table, opening)


def _packed(source: bytes | str, dice: str | None, scale: bool) -> tuple[Packed, Excerpt]:
    table = read_table(source, dice=dice, scale=scale)
    return pack(table), Excerpt.opening(table, table_cards.ENTRIES_IN_A_PREVIEW)


async def _store(context: Context, draft: TableDraft, table: Packed, opening: Excerpt) -> None:
    """The write takes only the version of which there is a copy to hand back."""
    caller, old, copy = context.caller, None, None
    await context.read(tables.check_may_save, caller, draft.name, 0, replace=draft.replace)
    if draft.replace:
        with suppress(TableError):
            old, copy = await context.read(written_out, caller.place, draft.name, export_table)
    replacing = draft.version or (old.version if old else None)
    name = await context.write(tables.save, caller, draft.name, table, replacing=replacing)
    await context.send(table_cards.saved_reply(name, opening, copy))


class DeleteTable(Command, name="table delete"):
    """Delete a table"""

    private = True
    name: str = option(NAME, suggest=table_names, phrase=True)

    async def run(self, context: Context) -> None:
        name = await context.read(tables.require_owner, context.caller, self.name)
        await context.send(table_cards.deletion_question(name))


@on_press(ConfirmDeletion, in_place=True)
async def delete(context: Context, pressed: ConfirmDeletion) -> None:
    name = await context.write(tables.delete, context.caller, pressed.name)
    await context.send(notice(f"Deleted the table {name}."))


@on_press(Cancel, in_place=True)
async def cancel(context: Context, pressed: Cancel) -> None:
    await context.send(notice("Cancelled. Nothing was deleted."))
