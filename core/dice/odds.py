"""What is said about the odds of a roll, and what follows from it without the engine.

A report is plain data, small enough to pickle and to cache.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from core.dice.expression import Bands, Comparison, Negation, Part, Sum
from core.dice.trees import pools

# A longer fraction is rounded to about 36 digits first, or its 100th power would take seconds.
_SCALE = 2**120
_MOST_EXACT_BITS = 12_000


class Method(StrEnum):
    EXACT = "exact"
    BOUNDED = "bounded"
    ESTIMATED = "estimated"

    @property
    def roughness(self) -> int:
        """What is built from several answers is as rough as the roughest."""
        return list(Method).index(self)


class Bin(NamedTuple):
    """The totals from `low` to `high`."""

    low: int
    high: int
    chance: float
    at_least: float  # of `low` or more
    at_most: float  # of `high` or less


# Rising, over the part of the range that is worth looking at. Gaps between totals have no bin.
Curve: TypeAlias = tuple[Bin, ...]


@dataclass(frozen=True, slots=True)
class Report:
    """A chance here is 0 only of what cannot happen, and 1 only of what must."""

    method: Method
    minimum: int | None
    maximum: int | None
    mean: Fraction
    variance: Fraction
    mean_is_exact: bool  # and the variance with it
    standard_deviation: float
    median: int
    modes: tuple[int, ...]  # the first few
    mode_count: int  # 0 if an estimate cannot tell
    middle_90: tuple[int, int]
    chance: Fraction | None
    band_chances: tuple[Fraction, ...]
    ways: tuple[tuple[int, int], ...]  # (total, ways), for an exact answer with few totals
    outcomes: int
    chance_margin: float
    mean_margin: float
    samples: int
    curve: Curve


def at_least_once(chance: Fraction, repeats: int, margin: float = 0.0) -> tuple[Fraction, float]:
    """The chance in several separate rolls, and what a margin of error on one roll's grows to.

    The result is 0 or 1 only if `chance` is.
    """
    if chance.denominator.bit_length() * repeats <= _MOST_EXACT_BITS:
        overall = 1 - (1 - chance) ** repeats
    elif chance * _SCALE < 1:
        overall = chance * repeats
    else:
        ways = chance.numerator * _SCALE**2 // chance.denominator
        overall = 1 - Fraction(_SCALE**2 - ways, _SCALE**2) ** repeats
    steepest = repeats * min(1.0, 1 - float(chance) + margin) ** (repeats - 1)
    return overall, min(1.0, margin * steepest)


def low_is_good(part: Part) -> bool:
    roll_under = (Comparison.BELOW, Comparison.AT_MOST)
    return part.target is not None and part.target.comparison in roll_under


def standing_question(part: Part, totals: Sequence[int]) -> Part:
    """The roll whose report tells how often one does at least as well as each of the totals."""
    above = 1 if low_is_good(part) else 0
    return Part(part.expression, Bands(tuple(total + above for total in sorted(set(totals)))))


def at_least_as_well(
    part: Part, totals: Sequence[int], report: Report
) -> list[tuple[int, Fraction]]:
    """Each different total with its chance, the best total first."""
    order = 1 if low_is_good(part) else -1
    best_first = sorted(set(totals))[::order]
    bands = report.band_chances[::order]
    # An inexact report's bands need not add up to exactly 1.
    whole = sum(bands)
    return [
        (total, chance / whole)
        for total, chance in zip(best_first, accumulate(bands), strict=False)
    ]


def lead_question(part: Part) -> Part | None:
    """Of an opposed roll: by how much it beats the other, with bands for loss, tie and win."""
    if part.target is None or not any(pools(part.target.against)):
        return None
    own, other = part.expression, part.target.against
    terms = (other, Negation(own)) if low_is_good(part) else (own, Negation(other))
    return Part(Sum(terms), Bands((0, 1)))
