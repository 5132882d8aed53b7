"""Weighted choices and random tables, with exact chances.

`docs/weighted-choices.md` is a guide to distributions, rollers and validators. A table goes from
`formats` to a `draft`, through `building` to the `model`, and by its `layout` to a `drawing`.
"""

from core.tables.distributions import Distribution, Validator, Weighted, die, even
from core.tables.drawing import Draw, Drawer, Drawing, Result, draw
from core.tables.editing import table_text
from core.tables.errors import TableError, UnscaledError, quoted
from core.tables.export import export_table
from core.tables.layout import Layout, Placed, Source, lay_out
from core.tables.limits import (
    MAX_DRAWS,
    MAX_ENTRIES,
    MAX_FILE_BYTES,
    MAX_MODIFIER,
    MAX_NAME,
    MAX_PLACE_BYTES,
    MAX_TABLES,
    TOO_LARGE,
)
from core.tables.model import Entry, Odds, Table
from core.tables.names import checked_name, linked_keys, name_key
from core.tables.reading import read_choices, read_table
from core.tables.rollers import Roller
from core.tables.spans import ENDLESS, Span
from core.tables.validators import sums_to_one, unbiased
from core.tables.wording import some_of

__all__ = [
    "ENDLESS",
    "MAX_DRAWS",
    "MAX_ENTRIES",
    "MAX_FILE_BYTES",
    "MAX_MODIFIER",
    "MAX_NAME",
    "MAX_PLACE_BYTES",
    "MAX_TABLES",
    "TOO_LARGE",
    "Distribution",
    "Draw",
    "Drawer",
    "Drawing",
    "Entry",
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
    "some_of",
    "sums_to_one",
    "table_text",
    "unbiased",
]
