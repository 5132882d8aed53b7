"""A file or pasted text to a table, and back. The format is told by the content.

Whatever is written here reads back as the same table.
"""

import re
from contextlib import suppress

from core.errors import DicestatError
from core.tables.building import build_table
from core.tables.draft import Draft
from core.tables.errors import TableError
from core.tables.formats.choices import draft_of_choices
from core.tables.formats.foundry import read_json
from core.tables.formats.markdown_table import read_markdown
from core.tables.formats.numbered_list import read_numbered
from core.tables.formats.plain_list import read_plain
from core.tables.formats.spreadsheet import read_spreadsheet
from core.tables.table import Table
from core.tables.writing import as_csv, export_table, plain_forms
from core.text import WINDOWS_1252, text_and_encoding, with_unix_line_ends

MAX_FILE_BYTES = 2**20
# What is stored: the size of a table's export. The store checks this, and not the size of a file.
MAX_TABLE_BYTES = 2**20
TOO_LARGE = "This is too large: the limit for a table is 1 MB."
# Room for a full table whose entries are wrapped, or spaced out with empty lines.
MAX_LINES = 100_000

_NOT_UNICODE = (
    "This file is not Unicode, so it was read as Windows-1252. If any letters look wrong, "
    "choose UTF-8 under Save As (in Excel, “CSV UTF-8”) and import it again."
)
# Code fences and terminal colours come along with pasted text. Lines keep their numbers.
_WRAPPING = re.compile(r"^```\w*+[ \t]*+$|\x1b\[[\d;]*+m", re.MULTILINE)


def read_tables(
    source: bytes | str,
    *,
    dice: str | None = None,
    scale: bool = False,
    filename: str = "",
    read_as: str | None = None,
) -> list[Table]:
    """Every table in a file."""
    return [read_table(source, dice=dice, scale=scale, filename=filename, read_as=read_as)]


def read_table(
    source: bytes | str,
    *,
    dice: str | None = None,
    scale: bool = False,
    filename: str = "",
    read_as: str | None = None,
) -> Table:
    """Read every row, or raise `TableError`. `scale` accepts probabilities of any sum."""
    dice = (dice or "").strip() or None
    text, notes = _text_of(source)
    text = _WRAPPING.sub("", text)
    draft = read_json(text) or _read_lines(text, dice)
    draft.notes[:0] = notes
    return _exportable(build_table(draft, dice, scale))


def read_choices(text: str, *, scale: bool = False) -> Table:
    """Choices typed on one line, such as `sunny: 1/9, rain: 8/9`."""
    text, _ = _text_of(text)
    return _exportable(build_table(draft_of_choices(text), None, scale))


def _text_of(source: bytes | str) -> tuple[str, list[str]]:
    """The text, and a note if its letters are in doubt."""
    if len(source) > MAX_FILE_BYTES:
        raise TableError(TOO_LARGE)
    if isinstance(source, str):
        return with_unix_line_ends(source.lstrip("\ufeff")), []
    try:
        text, encoding = text_and_encoding(source)
    except DicestatError as error:
        raise TableError(error.message) from None
    return text, [_NOT_UNICODE] if encoding == WINDOWS_1252 else []


def _exportable(table: Table) -> Table:
    if len(export_table(table)) > MAX_FILE_BYTES:
        raise TableError("This table would be over 1 MB as an export, and could not come back.")
    return table


def _read_lines(text: str, dice: str | None) -> Draft:
    lines = text.split("\n")
    if len(lines) > MAX_LINES:
        raise TableError(f"This has more than {MAX_LINES:,} lines.")
    return (
        read_markdown(lines, dice)
        or read_spreadsheet(text, dice)
        or read_numbered(lines, dice)
        or read_plain(lines)
    )


def table_text(table: Table) -> str:
    for lines in plain_forms(table):
        text = "\n".join(lines)
        with suppress(DicestatError):
            if read_table(text) == table:
                return text
    return as_csv(table).rstrip("\n")
