"""Weighted choices and random tables, with exact chances.

`docs/weighted-choices.md` is a guide to distributions, rollers and validators. A file comes in
by `import_export`, is read by one of the `formats` into a `draft`, and goes through `building` to
a `table`, and from there to a `drawing`. Each limit stands in the module that it protects.
"""

from core.tables.draft import MAX_ENTRIES
from core.tables.drawing import MAX_MODIFIER, Draw, Drawer, Drawing, Result, draw
from core.tables.errors import TableError, UnscaledError, quoted, some_of
from core.tables.formats.columns import Way
from core.tables.import_export import (
    MAX_FILE_BYTES,
    MAX_TABLE_BYTES,
    TOO_LARGE,
    read_choices,
    read_table,
    read_tables,
    table_text,
)
from core.tables.links import MAX_DRAWS, MAX_LINK_DEPTH
from core.tables.spans import ENDLESS, Span
from core.tables.table import (
    MAX_NAME,
    MAX_PLACE_BYTES,
    MAX_TABLES,
    Entry,
    Excerpt,
    Layout,
    Odds,
    Placed,
    Source,
    Table,
    checked_name,
    lay_out,
    linked_keys,
    name_key,
)
from core.tables.weighted_choice import (
    Distribution,
    Roller,
    Validator,
    Weighted,
    die,
    even,
    sums_to_one,
    unbiased,
)
from core.tables.writing import export_table

__all__ = [
    "ENDLESS",
    "MAX_DRAWS",
    "MAX_ENTRIES",
    "MAX_FILE_BYTES",
    "MAX_LINK_DEPTH",
    "MAX_MODIFIER",
    "MAX_NAME",
    "MAX_PLACE_BYTES",
    "MAX_TABLES",
    "MAX_TABLE_BYTES",
    "TOO_LARGE",
    "Distribution",
    "Draw",
    "Drawer",
    "Drawing",
    "Entry",
    "Excerpt",
    "Layout",
    "Odds",
    "Placed",
    "Result",
    "Roller",
    "Source",
    "Span",
    "Table",
    "TableError",
    "UnscaledError",
    "Validator",
    "Way",
    "Weighted",
    "checked_name",
    "die",
    "draw",
    "even",
    "export_table",
    "lay_out",
    "linked_keys",
    "name_key",
    "quoted",
    "read_choices",
    "read_table",
    "read_tables",
    "some_of",
    "sums_to_one",
    "table_text",
    "unbiased",
]
