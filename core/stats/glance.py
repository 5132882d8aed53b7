"""As much of the odds as can be had at every keystroke."""

from fractions import Fraction
from typing import NamedTuple

from core.bounds import bounds
from core.expression import Expression
from core.stats import analyze, expected_seconds, summarize

_GLANCE_SECONDS = 0.003


class Glance(NamedTuple):
    low: int | None
    high: int | None
    mean: Fraction | None


def glance(expression: Expression) -> Glance:
    """As much of the odds as can be had at every keystroke."""
    if expected_seconds(expression) < _GLANCE_SECONDS:
        found = analyze(expression)
        return Glance(found.minimum, found.maximum, found.mean)
    summary = summarize(expression)
    return Glance(*bounds(expression), summary.mean if summary else None)
