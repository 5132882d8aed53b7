"""A table's contents as rows, and back. Only plain columns and JSON, for later releases to read.

`table_slots` holds the lowest total of each range, so a draw is one search of its primary key.
"""

import json
from dataclasses import asdict
from fractions import Fraction
from sqlite3 import Connection

from core.tables import ENDLESS, Entry, Layout, Odds, Placed, Source, Span, Table


def write_contents(connection: Connection, table_id: int, table: Table, layout: Layout) -> None:
    connection.executemany(
        "INSERT INTO table_entries (table_id, position, text, chance, weight, spans, reach)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (table_id, position, e.text, str(e.chance), e.weight, as_json(e.spans), as_json(reach))
            for position, (e, reach) in enumerate(zip(table.entries, layout.reaches, strict=True))
        ),
    )
    connection.executemany(
        "INSERT INTO table_slots (table_id, start, position) VALUES (?, ?, ?)",
        ((table_id, _sortable(start), position) for start, position in layout.slots()),
    )


def read_contents(connection: Connection, table_id: int) -> Table:
    dice, odds, notes = connection.execute(
        "SELECT dice, odds, notes FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    rows = connection.execute(
        "SELECT text, chance, weight, spans FROM table_entries WHERE table_id = ?"
        " ORDER BY position",
        (table_id,),
    )
    entries = tuple(_entry(*row) for row in rows)
    return Table(entries, dice, tuple(json.loads(notes)), _odds(odds) if dice else None)


def read_source(connection: Connection, table_id: int) -> Source:
    def find(total: int) -> Placed:
        *entry, reach = connection.execute(
            "SELECT text, chance, weight, spans, reach FROM table_entries"
            " WHERE table_id = :id AND position = (SELECT position FROM table_slots"
            " WHERE table_id = :id AND start <= :total ORDER BY start DESC LIMIT 1)",
            {"id": table_id, "total": _sortable(total)},
        ).fetchone()
        return Placed(_entry(*entry), _spans(reach))

    dice, odds, gaps = connection.execute(
        "SELECT dice, odds, gaps FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    return Source(dice, _odds(odds), _spans(gaps), find)


def as_json(value: object) -> str:
    plain = asdict(value) if isinstance(value, Odds) else value
    return json.dumps(plain, separators=(",", ":"))


def _sortable(total: int) -> str:
    """Text that sorts as the totals do. SQLite's own integers are too short for exact weights."""
    digits = str(abs(total))
    return f"{len(digits):02}:{digits}" if total >= 0 else f"-{ENDLESS + total:019}"


def _entry(text: str, chance: str, weight: str, spans: str) -> Entry:
    return Entry(text, Fraction(chance), _spans(spans), weight)


def _spans(stored: str) -> tuple[Span, ...]:
    return tuple(Span(low, high) for low, high in json.loads(stored))


def _odds(stored: str) -> Odds:
    odds = json.loads(stored)
    return Odds(odds["lowest"], odds["tickets"], tuple(odds["totals"]), tuple(odds["ends"]))
