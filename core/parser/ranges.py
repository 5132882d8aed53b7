"""Finds the ranges of a sweep, such as `[1..10]`, each of which stands where a number goes."""

import re
from typing import NamedTuple

from core.dice.limits import MAX_CHARACTERS

_ENDS = r"\s*([+-]?[0-9]{1,16})\s*\.\.\s*([+-]?[0-9]{1,16})\s*"
# Straight after a number, a `d%` or a closing bracket, it can only be a label.
_RANGE = re.compile(rf"(?<![0-9)}}\]])(?<![dD]%)(?:\[{_ENDS}\]|\({_ENDS}\))")
_RANGE_OR_LABEL = re.compile(rf"{_RANGE.pattern}|\[[^\]]*\]")
_BEFORE_COMMENT = re.compile(rf"(?:\s*(?:[0-9]+|{_RANGE.pattern})\s*#)?(?:\[[^\]]*\]|[^#])*")
# A keep, a drop, an explosion or a match, each of which is whole with or without a number.
_OPEN = r"(?:k[hlm]?|[dp][hl]|xo?|mt|!p?)"
_OPEN_MODIFIER = re.compile(rf"(?i)(?:[0-9%)}}]|df|\$\w+ )\s*(?:{_OPEN}|u|s[ad]?){{0,3}}{_OPEN}\Z")


class Range(NamedTuple):
    values: range
    start: int
    end: int

    def __str__(self) -> str:
        return f"[{self.values.start}..{self.values.stop - 1}]"


def ranges_in(text: str) -> tuple[Range, ...]:
    dice = _BEFORE_COMMENT.match(text) if len(text) <= MAX_CHARACTERS else None
    found = []
    for each in _RANGE_OR_LABEL.finditer(dice[0] if dice else ""):
        if ends := [int(end) for end in each.groups() if end]:
            found.append(Range(range(ends[0], ends[1] + 1), *each.span()))
    return tuple(found)


def sweeps_a_modifier(text: str) -> bool:
    """As `4d6kh[1..3]` does, which would otherwise pass for a roll with a label."""
    if ".." not in text:
        return False
    before = (text[max(each.start - 40, 0) : each.start] for each in ranges_in(text))
    return any(map(_OPEN_MODIFIER.search, before))
