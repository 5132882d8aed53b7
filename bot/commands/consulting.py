"""/pick, and the commands that read a random table: roll, show, list and export."""

from typing import Any

from bot.commands.context import Context
from bot.commands.declaring import Command, Face, Upload, on_press, option
from bot.commands.secrecy import deliver
from bot.commands.suggestions import table_names
from bot.replies import table_cards
from bot.replies.buttons import (
    Audience,
    Button,
    DrawAgain,
    DrawOptions,
    PickScaled,
    TableListPage,
    TablePage,
)
from bot.replies.records import draw_records, table_record
from core.errors import DicestatError
from core.store import tables
from core.tables import (
    MAX_DRAWS,
    MAX_MODIFIER,
    Drawing,
    Table,
    UnscaledError,
    draw,
    export_table,
    read_choices,
    read_table,
)

NAME = "The table's name"
FILE = "CSV, TSV, Markdown, a list, or Foundry's JSON"
DICE = "The dice that its ranges are for, if the table does not say"
SCALE = "Scale probabilities that do not add up to 100%"


def _count() -> Any:
    return option("How many draws (1)", default=1, within=(1, MAX_DRAWS))


def _unique() -> Any:
    return option("Draw no entry twice", default=False)


def _modifier() -> Any:
    within = (-MAX_MODIFIER, MAX_MODIFIER)
    return option("Added to the roll, for a table with ranges", default=0, within=within)


class Pick(Command, name="pick"):
    """Pick one of several things, evenly or by weight"""

    choices: str = option("Such as: left, right; or: sunny: 1/3, rain: 2/3", phrase=True)
    scale: bool = option(SCALE, default=False, only=Face.TERMINAL)

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        scale = Button(table_cards.SCALE_LABEL, PickScaled(self.choices))
        return (scale,) if isinstance(error, UnscaledError) else ()

    async def run(self, context: Context) -> None:
        def picked() -> tuple[Table, Drawing]:
            table = read_choices(self.choices, scale=self.scale)
            return table, draw(table, platonic=context.platonic, randomizer=context.randomizer)

        table, drawing = await context.work(picked)
        await context.send(
            context.signed(table_cards.pick_reply(table, drawing)),
            lambda: [table_record(table) | draw_records(table, drawing)[0]],
        )


@on_press(PickScaled)
async def pick_scaled(context: Context, pressed: PickScaled) -> None:
    await Pick(pressed.choices, scale=True).answer(context)


class RollTable(Command, name="table roll"):
    """Draw from a table"""

    name: str = option(NAME, suggest=table_names)
    count: int = _count()
    unique: bool = _unique()
    modifier: int = _modifier()
    private: bool = option(
        "Show it only to you, with a button to reveal it", default=False, only=Face.DISCORD
    )

    async def run(self, context: Context) -> None:
        name, drawing = await context.read(
            tables.draw,
            context.caller.place,
            self.name,
            count=self.count,
            unique=self.unique,
            modifier=self.modifier,
            platonic=context.platonic,
            randomizer=context.randomizer,
        )
        audience = Audience(self.private)
        again = DrawAgain(DrawOptions(name, self.count, self.unique, self.modifier), audience)
        reply = table_cards.drawing_reply(name, drawing, self.modifier)
        await deliver(context, reply._replace(buttons=(Button("Again", again),)), audience)


@on_press(DrawAgain)
async def draw_again(context: Context, pressed: DrawAgain) -> None:
    await RollTable(*pressed.options, private=pressed.audience.private).answer(context)


class ShowTable(Command, name="table show"):
    """Show a table, with each entry's exact chance"""

    name: str = option(NAME, suggest=table_names, phrase=True)
    private: bool = option("Show it only to you", default=False, only=Face.DISCORD)

    async def run(self, context: Context) -> None:
        await _show(context, self.name, context.first_page)


@on_press(TablePage, in_place=True)
async def turn_table(context: Context, pressed: TablePage) -> None:
    await _show(context, pressed.name, pressed.page)


async def _show(context: Context, name: str, page: int | None) -> None:
    name, table = await context.read(tables.load, context.caller.place, name)
    await context.send(table_cards.table_reply(name, table, page))


class ListTables(Command, name="table list"):
    """List the tables kept here"""

    private = True

    async def run(self, context: Context) -> None:
        await _list(context, context.first_page)


@on_press(TableListPage, in_place=True)
async def turn_list(context: Context, pressed: TableListPage) -> None:
    await _list(context, pressed.page)


async def _list(context: Context, page: int | None) -> None:
    listed = await context.read(tables.listing, context.caller.place)
    await context.send(table_cards.listing_reply(listed, page))


class ExportTable(Command, name="table export"):
    """Get a table as a CSV file"""

    private = True
    name: str = option(NAME, suggest=table_names, phrase=True)

    async def run(self, context: Context) -> None:
        await context.send(table_cards.export_reply(*await exported(context, self.name)))


async def exported(context: Context, name: str) -> tuple[str, bytes]:
    name, table = await context.read(tables.load, context.caller.place, name)
    return name, await context.work(lambda: export_table(table))


class ShowFile(Command, name="table show"):
    """Give the exact chance of each entry of a table in a file"""

    file: Upload = option(FILE)
    dice: str | None = option(DICE, default=None)
    scale: bool = option(SCALE, default=False)

    async def run(self, context: Context) -> None:
        table = read_table(await self.file.read(), dice=self.dice or None, scale=self.scale)
        reply = table_cards.table_reply(self.file.name, table, None)
        await context.send(reply, lambda: [table_record(table)])


class RollFile(Command, name="table roll"):
    """Draw from a table in a file"""

    file: Upload = option(FILE)
    count: int = _count()
    unique: bool = _unique()
    modifier: int = _modifier()
    dice: str | None = option(DICE, default=None)
    scale: bool = option(SCALE, default=False)

    async def run(self, context: Context) -> None:
        table = read_table(await self.file.read(), dice=self.dice or None, scale=self.scale)
        drawing = draw(
            table,
            count=self.count,
            unique=self.unique,
            modifier=self.modifier,
            platonic=context.platonic,
            randomizer=context.randomizer,
        )
        reply = table_cards.drawing_reply(self.file.name, drawing, self.modifier, table.notes)
        await context.send(reply, lambda: draw_records(table, drawing))
