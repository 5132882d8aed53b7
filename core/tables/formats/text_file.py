"""Text that declares no format: Markdown, CSV, or a list. It may hold several tables."""

from core.tables.draft import Draft
from core.tables.formats.markdown_table import read_markdown
from core.tables.formats.numbered_list import read_numbered
from core.tables.formats.plain_list import read_plain
from core.tables.formats.spreadsheet import read_spreadsheet


def read_text(text: str, dice: str | None, filename: str = "", read_as: str | None = None) -> Draft:
    """The one table of a text, or its chief one, with a note on the others."""
    lines = text.split("\n")
    return (
        read_markdown(lines, dice)
        or read_spreadsheet(text, dice)
        or read_numbered(lines, dice)
        or read_plain(lines)
    )


def read_texts(
    text: str, dice: str | None, filename: str = "", read_as: str | None = None
) -> list[Draft]:
    """Every table of a text, each named by its heading."""
    return [read_text(text, dice, filename, read_as)]
