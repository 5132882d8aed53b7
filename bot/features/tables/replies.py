"""The replies to /pick and /table."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.charts.kinds import Label, Shares
from bot.kit.cards import (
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
    file_stem,
    fits_a_form,
    line,
    notice,
    question,
)
from bot.kit.payloads import Button, Payload
from bot.kit.records import Record, rational
from bot.numbers import exact_chance, plural
from core.errors import DicestatError
from core.store.tables import StaleError, Stored
from core.tables import MAX_FILE_BYTES, Draw, Drawing, Entry, Excerpt, Table, UnscaledError
from core.text import shortened

REOPEN, RETRY = "reopen", "retry"
SCALE_LABEL = "Scale to 100%"
_EXAMPLE = "1-3 Goblins\n4-5 2d4 wolves\n6 A dragon"

ENTRIES_A_PAGE = 15
TABLES_A_PAGE = 25
_ROOM_FOR_AN_ENTRY = 200
ENTRIES_IN_A_PREVIEW = 5
_TABLES_IN_A_PREVIEW = 10


class TablePage(Payload, action="table page", choice="page"):
    name: str
    page: int


class TableListPage(Payload, action="table list", choice="page"):
    page: int


class ConfirmDeletion(Payload, action="table delete"):
    name: str


class TableDraft(Payload, action="table", choice="step", by_name=True):
    """A table on its way in. If it is an edit, `version` is the one that was opened.

    A button saves it, unless its `step` is to reopen its form. A retry replaces the refusal that
    it is under. Any other reply stays, as it may hold the only copy of a replaced table.
    """

    name: str
    dice: str | None = None
    replace: bool = False
    text: str = ""
    version: int | None = None
    hidden: bool = False
    filename: str = ""
    read_as: str | None = None
    scale: bool = False
    all_tables: bool = False
    step: str = ""


class Reading(NamedTuple):
    """How a file was read: the start of each table that was taken, and what else could be done."""

    openings: list[Excerpt]
    other_way: str | None
    tables_in_file: int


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


def drawings_reply(drawings: Sequence[tuple[str, Drawing]], modifier: int) -> Reply:
    if len(drawings) == 1:
        return drawing_reply(*drawings[0], modifier)
    body = tuple(
        _drawn(drawn, f"{name}: ") for name, drawing in drawings for drawn in drawing.draws
    )
    title = ", ".join(name for name, _ in drawings) + (f" · {modifier:+}" if modifier else "")
    notes = dict.fromkeys(note for _, drawing in drawings for note in drawing.notes)
    return Reply((Card(title, body, footer=" ".join(notes)),))


def other_way_notes(table: Table) -> tuple[str, ...]:
    """For a file that is read in the terminal."""
    if not table.other_way:
        return ()
    return (f"To read it the other way, add --read-as {table.other_way}.",)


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
    submit = Button("One entry a line", replace(draft, text=""))
    reopen = Button("Open the form", replace(draft, step=REOPEN))
    return Form(f"Table: {draft.name}", submit, reopen, _EXAMPLE, draft.text)


def draft_remedies(draft: TableDraft, error: DicestatError) -> tuple[Button, ...]:
    buttons = []
    if draft.text and isinstance(error, UnscaledError):
        buttons.append(Button(SCALE_LABEL, replace(draft, scale=True, step=RETRY)))
    if draft.text and fits_a_form(draft.text):
        if isinstance(error, StaleError):
            anyway = replace(draft, replace=True, version=None, step=REOPEN)
            buttons.append(Button("Reopen, to replace it anyway", anyway))
        else:
            buttons.append(Button("Edit the text", replace(draft, step=REOPEN)))
    return tuple(buttons)


def saved_reply(
    draft: TableDraft,
    saved: Sequence[Stored],
    reading: Reading,
    notes: Sequence[str],
    previous: File | None,
) -> Reply:
    """`previous` holds what was replaced, so that nothing is lost. Buttons keep the `draft`."""
    if len(saved) == 1:
        title = f"{'Replaced' if previous else 'Saved'} {saved[0].name} · {_described(saved[0])}"
        body = _preview(reading.openings[0])
        footer = "The table as it was before is attached."
    else:
        title, body = f"Saved {len(saved)} tables", _previews(saved, reading.openings)
        footer = "The tables that were replaced are attached, as they were before."
    body += map(line, notes)
    buttons = []
    again = replace(draft, replace=True, version=None, hidden=any(each.hidden for each in saved))
    if reading.other_way:
        words = "To read it the other way, import it with "
        body.append(line(words, code(f"read_as:{reading.other_way}")))
        version = None if draft.all_tables else saved[0].version
        reread = replace(again, read_as=reading.other_way, version=version)
        buttons.append(Button("Read it the other way", reread))
    if reading.tables_in_file > len(saved):
        everything = f"all {reading.tables_in_file:,} tables"
        words = f"To save {everything} under their own names, with their links, import it with "
        body.append(line(words, code("all_tables:true")))
        buttons.append(Button(f"Import {everything}", replace(again, all_tables=True)))
    card = Card(title, tuple(body), footer=footer if previous else "", tone=Tone.GOOD)
    files = (previous,) if previous else ()
    return Reply((card,), files, buttons=tuple(buttons) if draft.text else ())


def author_note(hidden: Stored, *, is_the_caller: bool) -> str:
    if is_the_caller:
        return f"{hidden.name} is hidden, so you are now its author, in place of the old one."
    return f"The author of {hidden.name} can still see it. /table edit with hidden takes it over."


def previous_file(exports: Mapping[str, bytes], *, is_of_several: bool) -> File | None:
    if not exports:
        return None
    if not is_of_several:
        return File("previous.csv", *exports.values())
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for number, (name, export) in enumerate(exports.items(), 1):
            archive.writestr(f"{number}-{file_stem(name) or 'table'}.csv", export)
    return File("previous.zip", packed.getvalue())


def _preview(table: Excerpt) -> list[Block]:
    body: list[Block] = [_entry(entry, 120) for entry in table.entries]
    if unshown := table.size - len(body):
        body.append(line(f"… and {unshown:,} more, which /table show lists."))
    return [*body, *map(line, table.notes)]


def _previews(saved: Sequence[Stored], openings: Sequence[Excerpt]) -> list[Block]:
    body: list[Block] = []
    for stored, opening in zip(saved[:_TABLES_IN_A_PREVIEW], openings, strict=False):
        body.append(line(bold(stored.name), f" {_described(stored)}"))
        body += (_entry(entry, 50) for entry in opening.entries[:2])
    if unshown := len(saved[_TABLES_IN_A_PREVIEW:]):
        body.append(line(f"… and {unshown:,} more, which /table list names."))
    notes = list(dict.fromkeys(note for opening in openings for note in opening.notes))
    body += map(line, notes[:ENTRIES_IN_A_PREVIEW])
    if notes[ENTRIES_IN_A_PREVIEW:]:
        body.append(line("There are more notes, which /table show gives under each table."))
    return body


def listing_reply(tables: Sequence[Stored], page_number: int | None) -> Reply:
    if not tables:
        words = line(
            "None yet. Add one with ", code("/table create"), " or ", code("/table import")
        )
        return Reply((Card("Tables", (words,)),))
    page = Page.of(len(tables), TABLES_A_PAGE, page_number)
    shown = [tables[place] for place in page.places]
    body = tuple(line(bold(each.name), f" {_described(each)}") for each in shown)
    card = Card(plural(len(tables), "table"), body, footer=page.caption)
    return Reply((card,), buttons=page.buttons(TableListPage))


def export_reply(name: str, exported: bytes) -> Reply:
    card = Card(name, (line("To change it, edit this file and use ", code("/table import")),))
    return Reply((card,), (File(f"{file_stem(name) or 'table'}.csv", exported),))


def hiding_reply(name: str, hidden: bool) -> Reply:
    if hidden:
        return notice(
            f"{name} is hidden. Only moderators and whoever hid it can see it or draw from it."
        )
    return notice(f"{name} is not hidden. Everyone here can see it and draw from it.")


def deletion_question(name: str) -> Reply:
    return question(f"Delete the table {name}?", "", Button("Delete", ConfirmDeletion(name)))


def _described(stored: Stored) -> str:
    return _size(stored.entries, stored.dice) + (" · hidden" if stored.hidden else "")


def _size(entries: int, dice: str | None) -> str:
    return plural(entries, "entry", "entries") + (f" on {dice}" if dice else "")


def _entry(entry: Entry, room: int) -> Line:
    rolls: tuple[Span, ...] = (code(shortened(entry.rolls, room)), " ") if entry.rolls else ()
    return line(*rolls, f"{shortened(entry.text, room)} · ", bold(exact_chance(entry.chance)))


def _drawn(drawn: Draw, *before: str) -> Line:
    total = () if drawn.total is None else (f"[{drawn.total}] ",)
    return line(
        *before,
        *total,
        *(each if isinstance(each, str) else bold(each.text) for each in drawn.pieces),
    )


def table_record(table: Table) -> Record:
    record: Record = {
        "entries": list(map(_entry_record, table.entries)),
        "dice": table.dice,
        "notes": table.notes,
    }
    extras = {"columns": table.columns, "overlaps": table.overlaps, "other_way": table.other_way}
    return record | {key: value for key, value in extras.items() if value}


def draw_records(table: Table, drawing: Drawing) -> list[Record]:
    notes = (*table.notes, *drawing.notes)
    return [
        _entry_record(each.entry)
        | {"text": each.text, "entry": each.entry.text, "total": each.total, "notes": notes}
        for each in drawing.draws
    ]


def _entry_record(entry: Entry) -> Record:
    record: Record = {
        "text": entry.text,
        "chance": rational(entry.chance),
        "rolls": entry.rolls or None,
    }
    return record | {"cells": entry.cells} if entry.cells else record
