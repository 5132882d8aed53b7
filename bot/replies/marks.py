"""Which dice a reply picks out, and what it says of the sets and straights among them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from bot.numbers import plural
from core.expression import Matches, Measure, OfAKind, Straight, Successes
from core.roller import measured

SUCCESS = "✓"
FAILURE = "✗"


class Mark(NamedTuple):
    is_picked: bool
    signs: str = ""


def success_mark(successes: Successes, value: int) -> Mark:
    counting, double = successes.counting, successes.double
    signs = FAILURE if counting.failure and counting.failure.matches(value) else ""
    if not counting.success.matches(value):
        return Mark(False, signs)
    return Mark(True, SUCCESS * (2 if double and double.matches(value) else 1) + signs)


def marks_for(measure: Measure, values: Sequence[int]) -> tuple[list[Mark], str]:
    """A mark for each value, and words for what the marks alone would not show without bold."""
    total, times = measured(measure, values), Counter(values)
    match measure:
        case Successes():
            return [success_mark(measure, value) for value in values], ""
        case Matches():
            sets = {value for value, count in times.items() if measured(measure, [value] * count)}
            faces = ", ".join(f"{value}s" for value in sorted(sets))
            words = f"{plural(total, 'set', 'sets')}: {faces}" if sets else "no sets"
            return [Mark(value in sets) for value in values], words
        case OfAKind():
            if total < 2:
                return [Mark(False)] * len(values), f"{total} of a kind"
            best = max(value for value, count in times.items() if count == total)
            return [Mark(value == best) for value in values], f"{total} of a kind: {best}s"
        case Straight():
            if total < 2:
                return [Mark(False)] * len(values), f"run of {total}"
            rising = sorted(times)
            ends = zip(rising, rising[total - 1 :], strict=False)
            low, high = max((low, high) for low, high in ends if high - low == total - 1)
            places = {value: place for place, value in enumerate(values) if low <= value <= high}
            marks = [Mark(places.get(value) == place) for place, value in enumerate(values)]
            return marks, f"run of {total}: {low} to {high}"
        case _:
            assert_never(measure)
