"""What a chart shows. Every label is literal text."""

from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import NamedTuple, TypeAlias

from core.odds import Bin, Curve


class View(StrEnum):
    """The values are in the ids of buttons."""

    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"

    def chance(self, totals: Bin) -> float:
        if self is View.EXACTLY:
            return totals.chance
        return totals.at_least if self is View.AT_LEAST else totals.at_most


class Label(NamedTuple):
    """`fallback` is drawn where the font lacks a letter of `text`."""

    text: str
    fallback: str = ""


class Series(NamedTuple):
    label: Label
    curve: Curve
    mean: Fraction
    minimum: int | None
    maximum: int | None


class Zone(NamedTuple):
    """A target or a band: the totals from `low` to `high`, where None is no end."""

    name: str
    low: int | None
    high: int | None


class Mark(NamedTuple):
    name: str
    total: int


class Totals(NamedTuple):
    """The chances of the totals of one roll, or of several."""

    title: Label
    series: tuple[Series, ...]
    view: View = View.EXACTLY
    zones: tuple[Zone, ...] = ()
    mark: Mark | None = None
    axis: str = "Total"


class Trend(NamedTuple):
    """A value against a whole number, with one point picked out, or none."""

    title: Label
    axis: str
    points: tuple[tuple[int, Fraction], ...]
    chosen: int | None


class Shares(NamedTuple):
    """The chance of each of a few named things."""

    title: Label
    chances: tuple[tuple[Label, Fraction], ...]


Points: TypeAlias = tuple[tuple[int, float], ...]


class Lines(NamedTuple):
    """Chances against a whole number; or, with the two ends of a `middle` 90%, a mean."""

    title: Label
    axis: str
    lines: tuple[tuple[Label, Points], ...]
    middle: tuple[Points, Points] | None = None


class HeatMap(NamedTuple):
    """A value against two whole numbers, each with its name. None is a gap."""

    title: Label
    name: Label
    across: tuple[str, range]
    down: tuple[str, range]
    rows: tuple[tuple[float | None, ...], ...]
    is_chance: bool


Chart: TypeAlias = Totals | Trend | Shares | Lines | HeatMap


def spacing(curve: Curve) -> int:
    """The distance from one bar to the next, where no total is missing."""
    return gcd(*(later.low - earlier.low for earlier, later in pairwise(curve))) or 1
