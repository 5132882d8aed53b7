"""How a table gets in and out of the store: by form or by file, and saved only if whole."""

from contextlib import suppress

from bot.commands.consulting import DICE, FILE, NAME, SCALE, exported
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
from bot.work.jobs import table_job
from core.errors import LimitError
from core.store import tables
from core.tables import TableError, table_text
from core.text import WINDOWS_1252, text_and_encoding

# A larger file is not kept for the sake of a button. The option `scale` does the same.
_MOST_BYTES_BEHIND_A_BUTTON = 20_000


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
        name, table = await context.read(tables.load, context.caller.place, self.name)
        may_fit = sum(len(entry.text) + 1 for entry in table.entries) <= MAX_FORM_TEXT + 1
        if not may_fit or not fits_a_form(text := await context.work(lambda: table_text(table))):
            raise LimitError(
                f"{name} is too long for a form, which holds {MAX_FORM_TEXT:,} characters. "
                "Use /table export, edit the file, and bring it back with /table import."
            )
        await context.open_form(table_cards.form(TableDraft(name, None, replace=True, text=text)))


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
        data = await self.file.read()
        text, encoding = text_and_encoding(
            data if len(data) <= _MOST_BYTES_BEHIND_A_BUTTON else b""
        )
        # Behind a button it would be plain text, and lose the warning about its encoding.
        text = "" if encoding == WINDOWS_1252 else text
        await _save(context, TableDraft(self.name, self.dice, True, text), data, self.scale)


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
    table = await context.calculate(table_job(source, draft.dice, scale))
    previous = None
    if draft.replace:
        with suppress(TableError):
            _, previous = await exported(context, draft.name)
    name = await context.write(
        tables.save, context.caller, draft.name, table, replace=draft.replace
    )
    await context.send(table_cards.saved_reply(name, table, previous))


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
