"""Why a table is refused, and the wording that keeps refusals and notes short."""

from collections.abc import Iterable, Sequence

from core.errors import DicestatError
from core.tables.spans import Span, merged
from core.text import shortened

_LONGEST_QUOTE = 40
_MOST_LISTED = 5


class TableError(DicestatError):
    """A table cannot be read, found or drawn from."""


class UnscaledError(TableError):
    """Probabilities do not add up to 1. Reading again with `scale=True` accepts them."""


def quoted(text: str) -> str:
    """Enough of a user's text for them to find it."""
    return f"“{shortened(' '.join(text.split()), _LONGEST_QUOTE)}”"


def some_of(items: Sequence[str]) -> str:
    if len(items) > _MOST_LISTED:
        return f"{', '.join(items[:_MOST_LISTED])} and {len(items) - _MOST_LISTED:,} more"
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def numbered(unit: str, numbers: Iterable[int]) -> str:
    """Such as `line 4`, or `lines 1-3 and 9`."""
    distinct = set(numbers)
    runs = merged(Span(number, number) for number in distinct)
    return f"{unit}{'s' if len(distinct) > 1 else ''} {some_of([run.show() for run in runs])}"
