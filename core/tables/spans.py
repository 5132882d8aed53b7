"""Ranges of totals as tables print them: `01-05`, `97-00`, `11,12`, `12+`, `2 or less`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.parser.prose import DIE

MAX_RANGES_AN_ENTRY = 50

# The open end of `12+`. No roll and no modifier comes near it.
ENDLESS = 10**18

_NUMBER = r"[-−–]?\d{1,12}+"
_UPWARD = r"\+|\ ?(?:or|and|&)\ (?:more|higher|above|greater|over|up|better)\b"
_DOWNWARD = r"(?:or|and|&)\ (?:less|lower|below|fewer|under|worse)\b"
_TO = r"(?:-{1,2}|[‐‑‒–—―−~…]|\.{2,3}|to|through)"
_ONE = rf"""(?:
    (?P<compare><=|>=|[<>≤≥]|up\ to|under|below|over|above)\ ?(?P<bound>{_NUMBER})
  | (?P<low>{_NUMBER})(?:
        \ ?{_TO}\ ?(?P<high>{_NUMBER})(?!{DIE})(?P<onward>\+)?
      | (?P<upward>{_UPWARD})
      | (?P<downward>\ {_DOWNWARD}|[-−–](?=$|\t))
    )?
)"""
_SPAN = re.compile(_ONE, re.VERBOSE | re.IGNORECASE)
_JOINT = re.compile(r" ?[,&] ?(?:or |and )?| (?:or|and) ", re.IGNORECASE)
_ENDINGS = ("", ".", ")", ":", ".0", "*", "**", "†")


class Span(NamedTuple):
    """Both ends are included."""

    low: int
    high: int

    def show(self, dash: str = "-") -> str:
        if self.low == -ENDLESS:
            return f"{self.high} or less" if self.high < ENDLESS else "0 or less, 1+"
        if self.high == ENDLESS:
            return f"{self.low}+"
        if self.low == self.high:
            return str(self.low)
        return f"{self.low}{' to ' if self.low < 0 else dash}{self.high}"


def read_spans(text: str) -> tuple[Span, ...]:
    """The ranges that make up the whole of `text`, or none if it is something else."""
    found = leading_spans(text)
    return found[-1][0] if found and text[found[-1][1] :] in _ENDINGS else ()


def leading_spans(text: str) -> list[tuple[tuple[Span, ...], int]]:
    """Each way to read the start of `text` as rising ranges, shortest first, with where it ends."""
    readings: list[tuple[tuple[Span, ...], int]] = []
    spans: tuple[Span, ...] = ()
    at = 0
    while len(spans) < MAX_RANGES_AN_ENTRY and (found := _SPAN.match(text, at)):
        span = _span(found)
        if spans and (spans[-1].high, found[0]) in ((9, "0"), (99, "00")):
            span = Span(spans[-1].high + 1, spans[-1].high + 1)
        if spans and span.low <= spans[-1].high:
            break
        spans += (span,)
        readings.append((spans, found.end()))
        if not (joint := _JOINT.match(text, found.end())):
            break
        at = joint.end()
    return readings


def follows(later: Sequence[Span], earlier: Sequence[Span]) -> bool:
    """Whether one entry's rolls go on from another's. Dice show 10 and 100 as zeros."""
    if not (later and earlier):
        return False
    low, high = later[0].low, earlier[-1].high
    return low == high + 1 or (low == 0 and high % 10 == 9)


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same totals, as the fewest ranges in rising order."""
    runs: list[Span] = []
    for span in sorted(spans):
        if runs and span.low <= runs[-1].high + 1:
            runs[-1] = Span(runs[-1].low, max(span.high, runs[-1].high))
        else:
            runs.append(span)
    return tuple(runs)


def _span(found: re.Match[str]) -> Span:
    if found["compare"]:
        bound, sign = _number(found["bound"]), found["compare"].lower()
        if sign in (">=", "≥"):
            return Span(bound, ENDLESS)
        if sign in (">", "over", "above"):
            return Span(bound + 1, ENDLESS)
        return Span(-ENDLESS, bound - 1 if sign in ("<", "under", "below") else bound)
    low = _number(found["low"])
    if found["upward"] or found["onward"]:
        return Span(low, ENDLESS)
    if found["downward"]:
        return Span(-ENDLESS, low)
    high = _number(found["high"] or found["low"])
    # Dice show their top face as zeros: 9-0 on a d10, 97-00 on a d100.
    if high == 0 < low:
        high = 10 ** max(len(found["high"]), len(str(low)))
    return Span(low, high)


def _number(text: str) -> int:
    return int(text.replace("−", "-").replace("–", "-"))
