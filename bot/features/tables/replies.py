"""The replies to /pick and /table."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.charts.kinds import Label, Shares
from bot.kit.cards import (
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
)
from bot.kit.payloads import Button, Payload
from bot.kit.records import Record, rational
from bot.numbers import exact_chance
from core.errors import DicestatError, StaleError
from core.store.tables import Stored
from core.tables.building import MAX_ENTRY_CHARACTERS
from core.tables.drawing import Draw, Drawing
from core.tables.errors import UnscaledError
from core.tables.table import Entry, Table
from core.text import shortened
from core.words import join, one_of, say, say_in, say_n

REOPEN, RETRY = "reopen", "retry"
SCALE_LABEL = say("Scale to 100%")
_EXAMPLE = say("1-3 Goblins\n4-5 2d4 wolves\n6 A dragon")

ENTRIES_A_PAGE = 15
TABLES_A_PAGE = 25
_ROOM_FOR_AN_ENTRY = 200
PREVIEWED = 5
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
    """How a file was read: the start of each table that was taken, and how many it holds."""

    openings: list[Table]
    tables_in_file: int


def pick_reply(choices: Table, drawing: Drawing) -> Reply:
    (drawn,) = drawing.draws
    chances = join(" · ", (each.text + " " + exact_chance(each.chance) for each in choices.entries))
    body = _drawn(drawn)._replace(large=len(drawn.text) <= 60), line(chances)
    footer = join(" ", (*choices.notes, *drawing.notes))
    return Reply((Card(say_in("title: one of several choices", "Pick"), body, footer=footer),))


def drawings_reply(
    drawings: Sequence[tuple[str, Drawing]], modifier: int, notes: Sequence[str] = ()
) -> Reply:
    is_one = len(drawings) == 1
    body = tuple(
        _drawn(drawn, "" if is_one else f"{name}: ")
        for name, drawing in drawings
        for drawn in drawing.draws
    )
    dice = (drawings[0][1].dice or "") if is_one else ""
    roll = f"{dice}{modifier:+}" if modifier else dice
    title = " · ".join(filter(None, (", ".join(name for name, _ in drawings), roll)))
    notes = [*notes, *(note for _, drawing in drawings for note in drawing.notes)]
    return Reply((Card(title, body, footer=join(" ", dict.fromkeys(notes))),))


def table_reply(name: str, size: int, shown: Table, page: Page, *, in_full: bool) -> Reply:
    """`shown` has those of the `size` entries that are on the page."""
    room = MAX_ENTRY_CHARACTERS if in_full else _ROOM_FOR_AN_ENTRY
    shares = []
    for number, entry in enumerate(shown.entries, page.places.start + 1):
        fallback = shortened(entry.rolls, room) or say("Entry {number}", number=number)
        shares.append((Label(shortened(entry.text, room), fallback), entry.chance))
    card = Card(
        name + " · " + _size(size, shown.dice),
        tuple(_entry(entry, room) for entry in shown.entries),
        footer=join(" ", filter(None, (page.caption, *shown.notes))),
        chart=Shares(Label(name, say_in("a random table", "Table")), tuple(shares)),
    )
    return Reply((card,), buttons=page.buttons(partial(TablePage, name)))


def form(draft: TableDraft) -> Form:
    submit = Button(say("One entry a line"), replace(draft, text=""))
    reopen = Button(say("Open the form"), replace(draft, step=REOPEN))
    return Form(say("Table: {name}", name=draft.name), submit, reopen, _EXAMPLE, draft.text)


def draft_remedies(draft: TableDraft, error: DicestatError) -> tuple[Button, ...]:
    buttons = []
    if draft.text and isinstance(error, UnscaledError):
        buttons.append(Button(SCALE_LABEL, replace(draft, scale=True, step=RETRY)))
    if draft.text and fits_a_form(draft.text):
        if isinstance(error, StaleError):
            anyway = replace(draft, replace=True, version=None, step=REOPEN)
            buttons.append(Button(say("Reopen, to replace it anyway"), anyway))
        else:
            buttons.append(Button(say("Edit the text"), replace(draft, step=REOPEN)))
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
        title = say("Replaced {name}") if previous else say("Saved {name}")
        title = title.format(name=saved[0].name) + " · " + _described(saved[0])
        body = _preview(saved[0], reading.openings[0])
    else:
        title = say_n("Saved {count} table", "Saved {count} tables", len(saved))
        body = _previews(saved, reading.openings)
    body += map(line, notes)
    buttons = []
    again = replace(draft, replace=True, version=None, hidden=any(each.hidden for each in saved))
    if other_way := next((each.other_way for each in reading.openings if each.other_way), None):
        advice = say("To read it the other way, import it with {option}")
        body.append(line(advice.format(option=code(f"read_as:{other_way}"))))
        version = None if draft.all_tables else saved[0].version
        reread = replace(again, read_as=other_way, version=version)
        buttons.append(Button(say("Read it the other way"), reread))
    if (count := reading.tables_in_file) > len(saved):
        advice = say("To save every table under its own name, import the file with {option}")
        body.append(line(advice.format(option=code("all_tables:true"))))
        label = say_n("Import {count:,} table", "Import all {count:,} tables", count)
        buttons.append(Button(label, replace(again, all_tables=True)))
    footer = say("What was replaced is attached, as it was before.") if previous else ""
    card = Card(title, tuple(body), footer=footer, tone=Tone.GOOD)
    files = (previous,) if previous else ()
    return Reply((card,), files, buttons=tuple(buttons) if draft.text else ())


def author_note(hidden: Stored, *, is_the_caller: bool) -> str:
    taken = say("{name} is hidden, so you are now its author, in place of the old one.")
    left = say("The author of {name} can still see it. /table edit with hidden takes it over.")
    return (taken if is_the_caller else left).format(name=hidden.name)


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


def _preview(stored: Stored, opening: Table) -> list[Line]:
    body = [_entry(entry, 120) for entry in opening.entries]
    return body + _more(stored.entries - len(body), "/table show") + list(map(line, opening.notes))


def _previews(saved: Sequence[Stored], openings: Sequence[Table]) -> list[Line]:
    body = []
    for stored, opening in zip(saved[:_TABLES_IN_A_PREVIEW], openings, strict=False):
        body += [_listed(stored), *(_entry(entry, 50) for entry in opening.entries[:2])]
    body += _more(len(saved) - _TABLES_IN_A_PREVIEW, "/table list")
    notes = list(dict.fromkeys(note for opening in openings for note in opening.notes))
    return body + list(map(line, notes[:PREVIEWED])) + _more(len(notes) - PREVIEWED, "/table show")


def _more(unshown: int, command: str) -> list[Line]:
    words = say("… and {more:,} more, which {command} lists.", more=unshown, command=command)
    return [line(words)] if unshown > 0 else []


def listing_reply(tables: Sequence[Stored], page_number: int | None) -> Reply:
    page = Page.of(len(tables), TABLES_A_PAGE, page_number)
    body = tuple(_listed(tables[place]) for place in page.places)
    ways = one_of(map(code, ("/table create", "/table import")))
    advice = line(say("None yet. Add one with {commands}", commands=ways))
    title = say_n("{count} table", "{count} tables", len(tables))
    card = Card(title, body or (advice,), footer=page.caption)
    return Reply((card,), buttons=page.buttons(TableListPage))


def export_reply(name: str, exported: bytes) -> Reply:
    advice = say("To change it, edit this file and use {command}", command=code("/table import"))
    file = File(f"{file_stem(name) or 'table'}.csv", exported)
    return Reply((Card(name, (line(advice),)),), (file,))


def hiding_reply(name: str, is_hidden: bool) -> Reply:
    hidden = say("{name} is hidden. Only moderators and whoever hid it can see it or draw from it.")
    shown = say("{name} is not hidden. Everyone here can see it and draw from it.")
    return notice((hidden if is_hidden else shown).format(name=name))


def _listed(stored: Stored) -> Line:
    return line(bold(stored.name), " ", _described(stored))


def _described(stored: Stored) -> str:
    size = _size(stored.entries, stored.dice)
    return size + " · " + say_in("of a table", "hidden") if stored.hidden else size


def _size(entries: int, dice: str | None) -> str:
    if dice:
        return say_n("{count} entry on {dice}", "{count} entries on {dice}", entries, dice=dice)
    return say_n("{count} entry", "{count} entries", entries)


def _entry(entry: Entry, room: int) -> Line:
    rolls: tuple[Span, ...] = (code(shortened(entry.rolls, room)), " ") if entry.rolls else ()
    return line(*rolls, f"{shortened(entry.text, room)} · ", bold(exact_chance(entry.chance)))


def _drawn(drawn: Draw, before: str = "") -> Line:
    total = "" if drawn.total is None else f"[{drawn.total}] "
    pieces = (each if isinstance(each, str) else bold(each.text) for each in drawn.pieces)
    return line(*filter(None, [before + total]), *pieces)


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
