"""Lines of cells, and which of their columns hold the rolls or the weights, and which the text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.tables.draft import Measure
from core.tables.errors import TableError
from core.tables.formats import headers
from core.tables.spans import follows, read_spans
from core.tables.table_dice import dice_named
from core.tables.weighted_choice import is_weight

MAX_COLUMNS = 200

# A spreadsheet would run the first kind as a formula. Our reader would take the second for a sum.
_NEEDS_GUARD = re.compile(r"'*+(?:[-=+@＝＋－＠]|totals?:?$)", re.IGNORECASE)

# Enough rows to judge a column by.
SAMPLE = 200


class Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


NO_HEADER = Line(0, [])


def is_key(cell: str) -> bool:
    """Whether a cell could decide the chance of its row."""
    return bool(cell) and (is_weight(cell) or bool(read_spans(unguarded(cell))))


def too_wide(number: int) -> TableError:
    return TableError(f"Line {number}: there are more than {MAX_COLUMNS} columns.")


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


def guarded(cell: str) -> str:
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


class Key(NamedTuple):
    """The column that decides the chances. `measure` is None if it holds rolls."""

    column: int
    measure: Measure | None = None
    high_column: int | None = None
    is_guess: bool = False


def key_columns(body: Sequence[Line]) -> list[int]:
    """Columns in which at least half of what is written is ranges or weights."""
    sample = body[:SAMPLE]
    columns = []
    for column in range(max((len(line.cells) for line in sample), default=0)):
        cells = [line.cell(column) for line in sample if line.cell(column)]
        if cells and 2 * sum(map(is_key, cells)) >= len(cells):
            columns.append(column)
    return columns


def find_key(header: Line, body: Sequence[Line], numeric: list[int], has_dice: bool) -> Key | None:
    return _named_key(header, body, numeric) or _unnamed_key(header, body, numeric, has_dice)


def text_columns(
    header: Line, body: Sequence[Line], numeric: list[int], among: Sequence[int]
) -> list[int]:
    """The column that holds the entry, followed by any that describe it."""
    used = [column for column in among if any(line.cell(column) for line in body)]
    wordy = [column for column in used if column not in numeric]
    if not header.cells:
        return wordy or used[:1]
    named = [column for column in used if headers.TEXT.fullmatch(header.cell(column))]
    main = [column for column in named if column in wordy] or named or wordy or used
    if not main:
        return []
    # In "Profession, Item, Weapon" the item belongs to the entry, and several entries share one.
    if wordy and header.cell(main[0]).lower() == "item":
        first = min(main[0], wordy[0])
        main = [max(main[0], first, key=lambda at: len({line.cell(at) for line in body}))]
    details = [column for column in used if headers.DETAIL.fullmatch(header.cell(column))]
    return [main[0], *(column for column in details if column != main[0])]


def _named_key(header: Line, body: Sequence[Line], numeric: list[int]) -> Key | None:
    lows = [column for column in numeric if headers.LOW.fullmatch(header.cell(column))]
    highs = [column for column in numeric if headers.HIGH.fullmatch(header.cell(column))]
    if lows and highs:
        return Key(lows[0], high_column=highs[0])
    rolls = [column for column in numeric if headers.names_rolls(header.cell(column))]
    for column in sorted(rolls, key=lambda column: not dice_named(header.cell(column))):
        if any(read_spans(unguarded(line.cell(column))) for line in body):
            return Key(column)
    measured = [
        Key(column, measure)
        for column, name in enumerate(header.cells)
        if (measure := headers.measure_named(name))
        and (column in numeric or " " not in name)
        and not any(headers.MASS.fullmatch(line.cell(column)) for line in body[:SAMPLE])
    ]
    # Beside a column of chances, one named Weight is how heavy the thing is.
    measured.sort(key=lambda key: (key.column not in numeric, key.measure is Measure.WEIGHT))
    if measured:
        key = measured[0]
        holds_rolls = key.measure is not Measure.WEIGHT and _has_ranges(body, key.column)
        return Key(key.column) if holds_rolls else key
    # A column that is headed by dice or Roll alone holds rolls, however badly they are written.
    first = header.cell(0)
    if (
        first
        and (dice_named(first) == first or first.lower() in ("roll", "range"))
        and len(header.filled) > 1
    ):
        return Key(0)
    return None


def _unnamed_key(
    header: Line, body: Sequence[Line], numeric: list[int], has_dice: bool
) -> Key | None:
    for low, high in pairwise(numeric):
        if _are_ends(body, low, high):
            return Key(low, high_column=high)
    for column in numeric:
        if _has_ranges(body, column):
            return Key(column)
    for column in numeric:
        if any(line.cell(column).endswith("%") for line in body):
            return Key(column, Measure.UNSAID)
    if not numeric:
        return None
    column = numeric[0]
    if headers.BOOKKEEPING.fullmatch(header.cell(column)) or headers.names_mass(
        header.cell(column)
    ):
        return None
    cells = [line.cell(column) for line in body if is_key(line.cell(column))]
    spans = [read_spans(cell) for cell in cells]
    if not all(spans) or _have_decimal_commas(cells, has_dice):
        return Key(column, Measure.UNSAID, is_guess=True)
    counts_off = headers.count_off([each[0].low for each in spans])
    is_first = not any(line.cell(before) for line in body for before in range(column))
    if has_dice or (counts_off and is_first) or _are_pairs(cells):
        return Key(column)
    if counts_off and header.cell(column) and headers.COUNTER.fullmatch(header.cell(column)):
        return Key(column)
    if counts_off and len(cells) > 2:
        raise TableError(
            f"Line {body[0].number}: the numbers in column {column + 1} could be rolls or weights. "
            "Head the column with Weight, or with dice such as d6."
        )
    return Key(column, Measure.UNSAID, is_guess=True)


def _has_ranges(body: Sequence[Line], column: int) -> bool:
    cells = (line.cell(column) for line in body)
    return any(not is_weight(cell) and read_spans(cell) for cell in cells)


def _have_decimal_commas(cells: list[str], has_dice: bool) -> bool:
    """As rolls, `1,5` and `2,5` would both cover 5."""
    numbers = [span.low for cell in cells for span in read_spans(cell)]
    would_overlap = len(numbers) > len(cells) and len(set(numbers)) < len(numbers)
    return any(cell.startswith("0,") for cell in cells) or (would_overlap and not has_dice)


def _are_pairs(cells: list[str]) -> bool:
    """Whether `1,2` and `3,4` are two rolls each, and not decimals: they leave no number out."""
    numbers = [span.low for cell in cells for span in read_spans(cell)]
    return len(numbers) > len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def _are_ends(body: Sequence[Line], low: int, high: int) -> bool:
    ends = [read_spans(f"{line.cell(low)} to {line.cell(high)}") for line in body[:SAMPLE]]
    if len(ends) < 2 or not all(ends):
        return False
    return all(follows(after, before) for before, after in pairwise(ends))
