"""Text that declares no format: Markdown, CSV, or a list. It may hold several tables."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.tables.draft import Draft, without_markdown
from core.tables.errors import TableError, quoted
from core.tables.formats import headers
from core.tables.formats.contents import distinct_names
from core.tables.formats.markdown_table import is_rule, read_markdown
from core.tables.formats.numbered_list import read_numbered
from core.tables.formats.plain_list import is_marked, read_plain
from core.tables.formats.spreadsheet import read_spreadsheet
from core.tables.table import MAX_TABLES, name_key

_HEADING = re.compile(r"#{1,6} |\*\*[^*|]++\*\*$")
_FIRST_ROLL = re.compile(r"0*1\b")
_SENTENCE = re.compile(r"[A-Z].{0,200}[.!?]")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_ROW = re.compile(r"[-−–+(]?\d++(?![dD]\d)|.*(?:\||\t|\S[,;]\S)")
_DICE_IN_NAME = re.compile(r"\((?:roll )?\d*d[\d%f]\w*\)|^\d*d[\d%f]\d*\b|[\[\]]", re.IGNORECASE)
_LINK = re.compile(r"\[\[#?([^\[\]]{1,100}+)\]\]|\[[^\[\]]{1,200}+\]\(#([^()]{1,100}+)\)")
_LONGEST_TITLE = 8  # words


class Section(NamedTuple):
    name: str
    start: int
    end: int


def read_text(text: str, dice: str | None, filename: str = "", read_as: str | None = None) -> Draft:
    """The one table of a text, or its chief one, with a note on the others."""
    lines = text.split("\n")
    return (
        read_markdown(lines, dice, read_as)
        or read_spreadsheet(text, dice, filename, read_as)
        or read_numbered(lines, dice)
        or read_plain(lines)
    )


def read_texts(
    text: str, dice: str | None, filename: str = "", read_as: str | None = None
) -> list[Draft]:
    """Every table of a text, each named by its heading."""
    sections = list(_sections([line.strip(" ") for line in text.split("\n")]))
    if len(sections) > MAX_TABLES:
        raise TableError(f"This holds more than {MAX_TABLES} tables.")
    if len(sections) < 2:
        return [read_text(text, dice, filename, read_as)]
    names = distinct_names([section.name for section in sections])
    lines = _linked(text, names).split("\n")
    drafts, faults = list[Draft](), []
    for name, (_, start, end) in zip(names, sections, strict=True):
        try:  # The empty lines keep the numbers of the rest.
            draft = read_text("\n" * start + "\n".join(lines[start:end]), dice, filename, read_as)
        except TableError as error:
            faults.append(f"{quoted(name)} was skipped. {error.message}")
            continue
        draft.name = name
        if start + 1 in draft.skipped:
            draft.skipped.remove(start + 1)
        if drafts and _goes_on(drafts[-1], draft):
            drafts[-1].rows += draft.rows
            drafts[-1].skipped += [start + 1, *draft.skipped]
        else:
            drafts.append(draft)
    if len(drafts) + len(faults) < 2 or not drafts:
        return [read_text(text, dice, filename, read_as)]
    drafts[0].notes += faults
    return drafts


def _sections(lines: list[str]) -> Iterator[Section]:
    """The parts that hold a table. Each starts at a heading, or at a header after other rows."""
    filled = [at for at, line in enumerate(lines) if line.strip(",;\t")]
    starts, heading, has_rows = {0: ""}, "", False
    for at, after in pairwise(filled):
        line, following = lines[at], lines[after]
        is_apart = at == filled[0] or not lines[at - 1].strip(",;\t")
        is_title = (is_apart or bool(_FIRST_ROLL.match(following))) and _is_title(line)
        is_announced = line.endswith(":") or _is_row(following) or headers.names_rolls(following)
        is_header = is_rule(following) or (_is_row(line) and _starts_with_dice(line))
        if _HEADING.match(line) or (is_title and _UNDERLINE.fullmatch(following)):
            starts[at] = heading = line
            has_rows = False
        elif is_title and is_announced and (has_rows or not heading or line.endswith(":")):
            if has_rows or not heading:
                starts[at] = line
            has_rows = line.endswith(":") and not _is_row(following)
        elif is_apart and is_header and has_rows:
            starts[at] = heading
        else:
            has_rows |= _is_row(line)
    for start, end in pairwise([*starts, len(lines)]):
        body = [line for line in lines[start:end] if line and line != starts[start]]
        # Prose has empty lines between its paragraphs, or breaks its lines in mid-sentence.
        is_unbroken = "\n".join(body) in "\n".join(lines[start:end])
        are_sentences = is_unbroken and all(map(_SENTENCE.fullmatch, body))
        is_list = bool(starts[start]) and (are_sentences or all(map(_is_title, body)))
        if len(body) > 1 and (is_list or sum(map(_is_row, body)) > 1):
            name = _DICE_IN_NAME.sub("", without_markdown(starts[start].strip("#,;\t ")))
            yield Section(name.strip(" :-–"), start, end)


def _is_row(line: str) -> bool:
    return bool(_ROW.match(line.rstrip(",;\t")[:200]) or is_marked(line))


def _is_title(line: str) -> bool:
    return len(line.split()) <= _LONGEST_TITLE and not line.endswith(".") and not _is_row(line)


def _starts_with_dice(line: str) -> bool:
    first = re.split(r"[|,;\t]", line.lstrip("| "), maxsplit=1)[0].strip()
    return " " not in first and headers.names_rolls(first)


def _goes_on(earlier: Draft, later: Draft) -> bool:
    """Whether a heading or a page break only interrupts one run of rolls."""
    before, after = earlier.rows[-1:], later.rows[:1]
    if not (before and after and before[0].spans and after[0].spans):
        return False
    is_alike = later.columns == earlier.columns and later.dice in (None, earlier.dice)
    return is_alike and after[0].spans[0].low > before[0].spans[-1].high


def _linked(text: str, names: list[str]) -> str:
    """`[[Loot]]` and `[the loot](#loot)` lead to the table under that heading."""

    def anchor(name: str) -> str:
        return re.sub(r"\W", "", name_key(name))

    known = {anchor(name): f"[[table:{name}]]" for name in names}
    return _LINK.sub(lambda link: known.get(anchor(link[1] or link[2]), link[0]), text)
