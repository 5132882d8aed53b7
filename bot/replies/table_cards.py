"""The replies to /pick and /table."""

from collections.abc import Sequence
from functools import partial

from bot.charts.kinds import Label, Shares
from bot.numbers import exact_chance, plural
from bot.replies.buttons import (
    Button,
    ConfirmDeletion,
    ReopenTable,
    ScaleTable,
    SubmitTable,
    TableDraft,
    TableListPage,
    TablePage,
)
from bot.replies.cards import (
    Block,
    Card,
    File,
    Form,
    Line,
    Page,
    Reply,
    Span,
    Tone,
    bold,
    code,
    fits_a_form,
    line,
    question,
)
from core.errors import DicestatError
from core.store.tables import Listed, StaleError
from core.tables import MAX_FILE_BYTES, Draw, Drawing, Entry, Excerpt, Table, UnscaledError
from core.text import shortened

SCALE_LABEL = "Scale to 100%"
_EXAMPLE = "1-3 Goblins\n4-5 2d4 wolves\n6 A dragon"

ENTRIES_A_PAGE = 15
TABLES_A_PAGE = 25
_ROOM_FOR_AN_ENTRY = 200
ENTRIES_IN_A_PREVIEW = 5


def pick_reply(choices: Table, drawing: Drawing) -> Reply:
    (drawn,) = drawing.draws
    chances = " · ".join(f"{each.text} {exact_chance(each.chance)}" for each in choices.entries)
    result = _drawn(drawn)._replace(large=len(drawn.text) <= 60)
    footer = " ".join((*choices.notes, *drawing.notes))
    return Reply((Card("Pick", (result, line(chances)), footer=footer),))


def drawing_reply(name: str, drawing: Drawing, modifier: int, notes: Sequence[str] = ()) -> Reply:
    dice = f" · {drawing.dice}{f'{modifier:+}' if modifier else ''}" if drawing.dice else ""
    body = tuple(map(_drawn, drawing.draws))
    return Reply((Card(name + dice, body, footer=" ".join((*notes, *drawing.notes))),))


def table_reply(name: str, table: Excerpt, page: Page, *, in_full: bool) -> Reply:
    room = MAX_FILE_BYTES if in_full else _ROOM_FOR_AN_ENTRY
    shares = tuple(
        (
            Label(shortened(entry.text, room), shortened(entry.rolls, room) or f"Entry {number}"),
            entry.chance,
        )
        for number, entry in enumerate(table.entries, table.first + 1)
    )
    card = Card(
        f"{name} · {_size(table.size, table.dice)}",
        tuple(_entry(entry, room) for entry in table.entries),
        footer=" ".join(filter(None, (page.caption, *table.notes))),
        chart=Shares(Label(name, "Table"), shares),
    )
    return Reply((card,), buttons=page.buttons(partial(TablePage, name)))


def form(draft: TableDraft) -> Form:
    submit = Button("One entry a line", SubmitTable(draft._replace(text="")))
    reopen = Button("Open the form", ReopenTable(draft))
    return Form(f"Table: {draft.name}", submit, reopen, _EXAMPLE, draft.text)


def draft_remedies(draft: TableDraft, error: DicestatError) -> tuple[Button, ...]:
    buttons = []
    if draft.text and isinstance(error, UnscaledError):
        buttons.append(Button(SCALE_LABEL, ScaleTable(draft)))
    if draft.text and fits_a_form(draft.text):
        if isinstance(error, StaleError):
            anyway = draft._replace(replace=True, version=None)
            buttons.append(Button("Reopen, to replace it anyway", ReopenTable(anyway)))
        else:
            buttons.append(Button("Edit the text", ReopenTable(draft)))
    return tuple(buttons)


def saved_reply(name: str, table: Excerpt, previous: bytes | None) -> Reply:
    """`previous` is the export of the table that this one replaced, so that nothing is lost."""
    body: list[Block] = [_entry(entry, 80) for entry in table.entries]
    if unshown := table.size - len(body):
        body.append(line(f"… and {unshown:,} more, which /table show lists."))
    body += map(line, table.notes)
    title = f"{'Saved' if previous is None else 'Replaced'} {name}"
    footer = "" if previous is None else "The table as it was before is attached."
    card = Card(f"{title} · {_size(table.size, table.dice)}", tuple(body), footer=footer)
    files = () if previous is None else (File("previous.csv", previous),)
    return Reply((card._replace(tone=Tone.GOOD),), files)


def listing_reply(tables: Sequence[Listed], page_number: int | None) -> Reply:
    if not tables:
        words = line(
            "None yet. Add one with ", code("/table create"), " or ", code("/table import")
        )
        return Reply((Card("Tables", (words,)),))
    page = Page.of(len(tables), TABLES_A_PAGE, page_number)
    shown = [tables[place] for place in page.places]
    body = tuple(line(bold(each.name), f" {_size(each.entries, each.dice)}") for each in shown)
    card = Card(plural(len(tables), "table"), body, footer=page.caption)
    return Reply((card,), buttons=page.buttons(TableListPage))


def export_reply(name: str, exported: bytes) -> Reply:
    card = Card(name, (line("To change it, edit this file and use ", code("/table import")),))
    return Reply((card,), (File(f"{_file_stem(name)}.csv", exported),))


def deletion_question(name: str) -> Reply:
    return question(f"Delete the table {name}?", "", Button("Delete", ConfirmDeletion(name)))


def _size(entries: int, dice: str | None) -> str:
    return plural(entries, "entry", "entries") + (f" on {dice}" if dice else "")


def _entry(entry: Entry, room: int) -> Line:
    rolls: tuple[Span, ...] = (code(shortened(entry.rolls, room)), " ") if entry.rolls else ()
    return line(*rolls, f"{shortened(entry.text, room)} · ", bold(exact_chance(entry.chance)))


def _drawn(drawn: Draw) -> Line:
    total = () if drawn.total is None else (f"[{drawn.total}] ",)
    return line(
        *total, *(each if isinstance(each, str) else bold(each.text) for each in drawn.pieces)
    )


def _file_stem(name: str) -> str:
    """Discord drops all but plain letters and digits from a file's name."""
    stem = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in name)
    return stem.strip("-") or "table"
