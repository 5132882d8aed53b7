"""What a chart shows. Every label is literal text, or words that are said where it is drawn."""

from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import NamedTuple, TypeAlias

from core.dice.odds import Bin, Curve
from core.words import say


class View(StrEnum):
    """The values are in the ids of buttons."""

    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"

    def chance(self, totals: Bin) -> float:
        if self is View.EXACTLY:
            return totals.chance
        return totals.at_least if self is View.AT_LEAST else totals.at_most


CAPTIONS = {
    View.EXACTLY: say("Chance of exactly this total"),
    View.AT_LEAST: say("Chance of at least this total"),
    View.AT_MOST: say("Chance of at most this total"),
}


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
    caption: str
    at: int


class Totals(NamedTuple):
    """The chances of the totals of one roll, or of several. `axis` says what they count."""

    title: Label
    series: tuple[Series, ...]
    view: View = View.EXACTLY
    zones: tuple[Zone, ...] = ()
    mark: Mark | None = None
    axis: str = ""


class Shares(NamedTuple):
    """The chance of each of a few named things."""

    title: Label
    chances: tuple[tuple[Label, Fraction], ...]


Points: TypeAlias = tuple[tuple[int, Fraction | float], ...]


class Lines(NamedTuple):
    """Chances or means against a whole number. `middle` has the two ends of a middle 90%."""

    title: Label
    axis: str
    lines: tuple[tuple[Label, Points], ...]
    is_chance: bool = False
    middle: tuple[Points, Points] | None = None
    mark: Mark | None = None


class HeatMap(NamedTuple):
    """A value against two whole numbers, each with its name. A gap has no value."""

    title: Label
    name: Label
    across: tuple[str, range]
    down: tuple[str, range]
    values: dict[tuple[int, int], float]
    is_chance: bool


Chart: TypeAlias = Totals | Shares | Lines | HeatMap


def spacing(curve: Curve) -> int:
    """The distance from one bar to the next, where no total is missing."""
    return gcd(*(later.low - earlier.low for earlier, later in pairwise(curve))) or 1
