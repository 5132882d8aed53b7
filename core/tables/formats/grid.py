"""Rows of cells, from CSV or Markdown, to a draft. Each line is an entry, a note or a refusal.

Rows that do not fit the header are mended here: subheadings, further tables, stray separators.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.tables.draft import Draft, Row, check_count, with_description
from core.tables.errors import quoted, some_of
from core.tables.formats import headers
from core.tables.formats.columns import (
    Key,
    Line,
    find_key,
    is_key,
    key_columns,
    text_columns,
    unguarded,
)
from core.tables.spans import Span, follows, read_spans
from core.tables.table_dice import dice_named

_DATE = re.compile(r"(?i)\d+[-/. ][a-z]{3}\b.*|[a-z]{3}[-/. ]\d+|\d+[-/.]\d+[-/.]\d+.*")


class Grid(NamedTuple):
    titles: list[Row]
    header: Line
    body: list[Line]
    separator: str = " | "  # for putting back together an entry that was split by mistake


def read_grid(grid: Grid, dice: str | None) -> Draft:
    draft, header = Draft(), grid.header
    body = [line for line in grid.body if line.cells != header.cells]
    check_count(len(body) - 1)  # The last line may be a total.
    has_dice = bool(dice or headers.title_with_dice(grid.titles))
    key = find_key(header, body, key_columns(body), has_dice)
    _read_heading(draft, grid, key)
    if key and not key.measure and key.high_column is None:
        body = _only_entries(draft, header, grid.body, key.column)
        if grid.separator == ", ":
            body = _with_rolls_rejoined(header, body, key.column)
    numeric = key_columns(body)
    width = len(header.cells) or max((len(line.cells) for line in body), default=0)
    blocks = _blocks(header, body, numeric, key, width)
    if len(blocks) == 1 and header.cells:
        body = [_fitted(draft, line, width, key, grid.separator) for line in body]
    used: set[int | None] = set()
    for block_key, columns in blocks:
        keys = {block_key.column, block_key.high_column} if block_key else set()
        texts = text_columns(
            header, body, numeric, [column for column in columns if column not in keys]
        )
        if block_key and not header.cells:
            texts = [column for column in texts if column < block_key.column] or texts
        used |= {*keys, *texts}
        for line in body:
            if any(line.cell(column) for column in columns):
                text = _text(grid, line, texts)
                draft.rows.append(_row(draft, line, block_key, text))
    _note_columns(draft, header, body, key, [at for at in range(width) if at not in used])
    headers.drop_total(draft)
    if not header.cells:
        headers.drop_title(draft)
    draft.rows = [row._replace(text=unguarded(row.text)) for row in draft.rows]
    return draft


def _read_heading(draft: Draft, grid: Grid, key: Key | None) -> None:
    own_dice = key and dice_named(unguarded(grid.header.cell(key.column)))
    if key and key.measure:
        draft.measure = key.measure
    elif own_dice:
        draft.dice = own_dice
    else:
        headers.read_titles(draft, grid.titles)
        return
    draft.skipped += [title.number for title in grid.titles]


def _blocks(
    header: Line, body: Sequence[Line], numeric: list[int], key: Key | None, width: int
) -> list[tuple[Key | None, range]]:
    """Books save paper by printing the halves of a table side by side."""
    starts = []
    if key and key.high_column is None:
        name = header.cell(key.column)
        starts = [column for column in numeric if header.cell(column) == name]
        if not name and not _follow_on(body, starts):
            starts = []
    if key is None or len(starts) < 2 or starts[1] == starts[0] + 1:
        return [(key, range(width))]
    edges = [start - starts[0] for start in starts] + [width]
    return [
        (key._replace(column=start), range(edges[place], edges[place + 1]))
        for place, start in enumerate(starts)
    ]


def _follow_on(body: Sequence[Line], columns: list[int]) -> bool:
    cells = [line.cell(column) for column in columns for line in body]
    spans = [span for cell in cells for span in read_spans(cell)]
    lows = {span.low for span in spans}
    joined = sum(span.high + 1 in lows for span in spans)
    is_spaced = all(column + 1 not in columns for column in columns)
    return is_spaced and len(lows) == len(spans) and joined >= len(spans) - 2


def _text(grid: Grid, line: Line, columns: list[int]) -> str:
    if grid.header.cells:
        return ": ".join(filter(None, map(line.cell, columns)))
    # With no header to say otherwise, a number amid the words is part of them.
    cells = line.cells[columns[0] : columns[-1] + 1] if columns else []
    return with_description(grid.separator.join(filter(None, cells)))


def _row(draft: Draft, line: Line, key: Key | None, text: str) -> Row:
    if key is None:
        return Row(line.number, text)
    cell = unguarded(line.cell(key.column))
    if key.measure:
        return Row(line.number, text, weight=cell)
    if key.high_column is not None and line.cell(key.high_column):
        cell = f"{cell} to {line.cell(key.high_column)}"
    return Row(line.number, text, _spans(draft, line.number, cell, text, key.column))


def _spans(draft: Draft, number: int, cell: str, text: str, column: int) -> tuple[Span, ...]:
    if spans := read_spans(cell.replace("%", "")):
        return spans
    if not cell:
        raise draft.refusal(number, f"{quoted(text)} has no range.")
    if cell in ("-", "–", "—"):
        cause = f"{quoted(text)} has no range in column {column + 1}."
        raise draft.refusal(number, f"{cause} Keep one column of ranges, and only its rows.")
    cause = f"{quoted(cell)} is not a roll or a range such as 7, 1-5 or 12+."
    if _DATE.fullmatch(cell):
        cause += " A spreadsheet may have turned it into a date; it leaves “1 to 5” alone."
    raise draft.refusal(number, cause)


def _note_columns(
    draft: Draft, header: Line, body: Sequence[Line], key: Key | None, spare: list[int]
) -> None:
    """One note, which says where the chances came from if there is room for doubt."""

    def name(column: int) -> str:
        return quoted(header.cell(column)) if header.cell(column) else f"column {column + 1}"

    unused = [name(column) for column in spare if any(line.cell(column) for line in body)]
    said = []
    if key and key.measure and (key.is_guess or unused):
        said.append(f"The weights are from {name(key.column)}.")
    if unused and key is None:
        said.append("No column gives chances, so all are equal.")
    if unused:
        said.append(f"Left out: {some_of(unused)}.")
    if said:
        draft.notes.append(" ".join(said))


def _only_entries(draft: Draft, header: Line, body: Sequence[Line], column: int) -> list[Line]:
    """Without subheadings, and up to where a header starts the numbers afresh."""
    spans = [read_spans(line.cell(column)) for line in body]
    kept = []
    for place, line in enumerate(body):
        is_repeat = line.cells == header.cells
        if not spans[place] and 0 < place < len(body) - 1:
            cell, before, after = line.cell(column), spans[place - 1], spans[place + 1]
            restarts = before and after and after[0].low < before[-1].high
            if restarts and (is_repeat or headers.names_rolls(cell)):
                draft.note("Skipped, as another table", [each.number for each in body[place:]])
                break
            if line.filled == [cell] and cell[0].isupper() and follows(after, before):
                draft.skipped.append(line.number)
                continue
        if not is_repeat:
            kept.append(line)
    return kept


def _with_rolls_rejoined(header: Line, body: list[Line], column: int) -> list[Line]:
    """In CSV typed by hand, `11,12` lacks its quotes. It is two rolls if no other row has 12."""
    width = len(header.cells) or min((len(line.cells) for line in body), default=0)
    taken = {span.low for line in body for span in read_spans(line.cell(column))}

    def rejoined(line: Line) -> Line:
        end = column + 1
        while end <= column + len(line.cells) - width and line.cell(end).isdecimal():
            later = read_spans(line.cell(end))
            if not follows(later, read_spans(line.cell(end - 1))) or later[0].low in taken:
                break
            end += 1
        if end == column + 1:
            return line
        cells = line.cells
        return Line(line.number, [*cells[:column], ",".join(cells[column:end]), *cells[end:]])

    return [rejoined(line) for line in body]


def _fitted(draft: Draft, line: Line, width: int, key: Key | None, separator: str) -> Line:
    """A line with more cells than the header has a separator that lacks its quotes."""
    cells = line.cells
    if not any(cells[width:]):
        return line
    while not cells[-1]:
        cells = cells[:-1]
    key_is_last = key is not None and key.column == width - 1
    neighbour = cells[-2] if key_is_last else line.cell(key.column + 1 if key else 0)
    if width != 2 or (key and is_key(neighbour)):
        raise draft.refusal(
            line.number,
            f"there are {len(cells)} cells under a header of {width}. "
            f"Put quotes round any cell that holds {quoted(separator.strip() or 'a tab')}.",
        )
    if key_is_last:
        return Line(line.number, [separator.join(cells[:-1]), cells[-1]])
    return Line(line.number, [cells[0], separator.join(cells[1:])])
