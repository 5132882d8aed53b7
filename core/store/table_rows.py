"""A table's contents as rows, and back. Only plain columns and JSON, for later releases to read.

`table_slots` holds the lowest total of each range, so a draw is one search of its primary key.
"""

import json
from dataclasses import asdict
from fractions import Fraction
from sqlite3 import Connection
from typing import NamedTuple

from core.tables import (
    ENDLESS,
    MAX_ENTRIES,
    Entry,
    Excerpt,
    Odds,
    Placed,
    Source,
    Span,
    Table,
    export_table,
    lay_out,
    linked_keys,
)

_PAGE, _BYTES_A_ROW = 4_096, 20


class Packed(NamedTuple):
    """A table made ready beforehand, so that saving it holds the store only to write."""

    size: int  # as an export
    stored_size: int
    links: set[str]
    columns: tuple[object, ...]  # of `tables`, from `entries` on
    entries: list[tuple[object, ...]]
    slots: list[tuple[str, int, str]]


def pack(table: Table) -> Packed:
    size, links, layout = len(export_table(table)), linked_keys(table), lay_out(table)
    details = map(_as_json, (layout.odds, layout.gaps, table.notes, sorted(links), table.columns))
    entries: list[tuple[object, ...]] = [
        (position, e.text, str(e.chance), e.weight, *map(_as_json, (e.spans, reach, e.cells)))
        for position, (e, reach) in enumerate(zip(table.entries, layout.reaches, strict=True))
    ]
    slots = [
        (_sortable(start), first, _as_json(others)) for start, first, *others in layout.slots()
    ]
    rest = (table.dice, *details, table.overlaps, table.rolls_again)
    stored_size = sum(map(_bytes_on_disk, (rest, *entries, *slots)))
    return Packed(size, stored_size, links, (len(entries), stored_size, *rest), entries, slots)


def _bytes_on_disk(row: tuple[object, ...]) -> int:
    """What does not fit a quarter of a page takes whole pages of its own."""
    size = _BYTES_A_ROW + sum(len(cell.encode()) for cell in row if isinstance(cell, str))
    return size if size <= _PAGE // 4 else size + _PAGE


def write_contents(connection: Connection, table_id: int, table: Packed) -> None:
    connection.executemany(
        "INSERT INTO table_entries (table_id, position, text, chance, weight, spans, reach, cells)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((table_id, *entry) for entry in table.entries),
    )
    connection.executemany(
        "INSERT INTO table_slots (table_id, start, position, others) VALUES (?, ?, ?, ?)",
        ((table_id, *slot) for slot in table.slots),
    )


def read_excerpt(connection: Connection, table_id: int, places: range) -> Excerpt:
    size, dice, notes = connection.execute(
        "SELECT entries, dice, notes FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    rows = connection.execute(
        "SELECT text, chance, weight, spans, cells FROM table_entries"
        " WHERE table_id = ? AND position >= ? AND position < ? ORDER BY position",
        (table_id, places.start, places.stop),
    )
    entries = tuple(_entry(*row) for row in rows)
    return Excerpt(size, dice, tuple(json.loads(notes)), places.start, entries)


def read_contents(connection: Connection, table_id: int) -> Table:
    _, dice, notes, _, entries = read_excerpt(connection, table_id, range(MAX_ENTRIES))
    odds, headers, overlaps, rolls_again = connection.execute(
        "SELECT odds, headers, overlaps, rolls_again FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    return Table(
        entries,
        dice,
        notes,
        _odds(odds) if dice else None,
        tuple(json.loads(headers)),
        bool(overlaps),
        rolls_again=bool(rolls_again),
    )


def read_source(connection: Connection, table_id: int) -> Source:
    def placed(position: int) -> Placed:
        *entry, reach = connection.execute(
            "SELECT text, chance, weight, spans, cells, reach FROM table_entries"
            " WHERE table_id = ? AND position = ?",
            (table_id, position),
        ).fetchone()
        return Placed(_entry(*entry), _spans(reach))

    def find(total: int) -> Placed:
        first, others = connection.execute(
            "SELECT position, others FROM table_slots"
            " WHERE table_id = ? AND start <= ? ORDER BY start DESC LIMIT 1",
            (table_id, _sortable(total)),
        ).fetchone()
        return Placed.together([placed(position) for position in (first, *json.loads(others))])

    dice, odds, gaps, headers, rolls_again = connection.execute(
        "SELECT dice, odds, gaps, headers, rolls_again FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    columns = tuple(json.loads(headers))
    return Source(dice, _odds(odds), _spans(gaps), find, columns, bool(rolls_again))


def _as_json(value: object) -> str:
    if value in ((), []):
        return "[]"
    plain = asdict(value) if isinstance(value, Odds) else value
    return json.dumps(plain, separators=(",", ":"))


def _sortable(total: int) -> str:
    """Text that sorts as the totals do. SQLite's own integers are too short for exact weights."""
    digits = str(abs(total))
    return f"{len(digits):02}:{digits}" if total >= 0 else f"-{ENDLESS + total:019}"


def _entry(text: str, chance: str, weight: str, spans: str, cells: str) -> Entry:
    return Entry(text, Fraction(chance), _spans(spans), weight, tuple(json.loads(cells)))


def _spans(stored: str) -> tuple[Span, ...]:
    return tuple(Span(low, high) for low, high in json.loads(stored))


def _odds(stored: str) -> Odds:
    odds = json.loads(stored)
    return Odds(odds["lowest"], odds["tickets"], tuple(odds["totals"]), tuple(odds["ends"]))
