"""A table as a file or as text, written so that it reads back as the same table."""

import csv
import io
from collections.abc import Iterator

from core.tables.formats.columns import guarded
from core.tables.table import Table
from core.tables.table_dice import OVERLAPPING
from core.tables.weighted_choice import whole_numbers


def export_table(table: Table) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    return as_csv(table).encode("utf-8-sig")


def as_csv(table: Table) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    # Text is always quoted, or a spreadsheet that splits at semicolons could find a formula in it.
    quoting = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    if table.columns:
        writer.writerow([guarded(_key_header(table))])
        output.seek(output.tell() - 1)  # The quoted headers go on in the same line.
        output.write(",")
        quoting.writerow(map(guarded, table.columns))
    else:
        writer.writerow([guarded(_key_header(table)), "Result"])
    for key, entry in zip(_keys(table), table.entries, strict=True):
        cells = map(guarded, entry.cells or [entry.text])
        quoting.writerow([int(key) if key.isdecimal() else guarded(key), *cells])
    return output.getvalue()


def _key_header(table: Table) -> str:
    return f"{table.dice}{OVERLAPPING}" if table.overlaps else table.dice or "Weight"


def _keys(table: Table) -> list[str]:
    """Never `1-5` or `1/9`, which a spreadsheet turns into dates."""
    if table.dice:
        return [" or ".join(span.show(" to ") for span in entry.spans) for entry in table.entries]
    if all(entry.weight.isdecimal() for entry in table.entries):
        return [entry.weight for entry in table.entries]
    return [str(count) for count in whole_numbers([entry.chance for entry in table.entries])]


def plain_forms(table: Table) -> Iterator[list[str]]:
    entries = table.entries
    if table.columns:
        rows = [
            [_key_header(table), *table.columns],
            *(
                [entry.rolls or key, *entry.cells]
                for key, entry in zip(_keys(table), entries, strict=True)
            ),
        ]
        yield [" | ".join(row).rstrip() for row in rows]
        return
    if table.dice:
        yield [_key_header(table), *(f"{entry.rolls}: {entry.text}" for entry in entries)]
        return
    yield [f"{entry.text}: {entry.weight}" if entry.weight else entry.text for entry in entries]
    counts = whole_numbers([entry.chance for entry in entries])
    yield [f"{entry.text}: {count}" for entry, count in zip(entries, counts, strict=True)]
