"""The answer to "what are the odds?", of whichever kind it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self, assert_never

from core.dice.bounds import Bounds
from core.dice.bounds.reach import Reach
from core.dice.expression import Bands, Check, Comparison, Condition, Expression, Goal, Target
from core.dice.faces import ENDLESS, matched_by
from core.odds import Method
from core.stats.distribution import Distribution
from core.stats.estimates.normal import NormalCurve
from core.stats.moments import Spread

# Stands for a chance that is not 0, but too small for an inexact method to measure.
_TRACE = Fraction(1, 10**18)


@dataclass(frozen=True)
class Statistics:
    method: Method
    minimum: int | None
    maximum: int | None
    find_spread: Callable[[], Spread]  # put off, because some callers want only chances
    distribution: Distribution  # of an estimate: the rolls made, or the curve in coarse steps
    goal: Goal | None = None
    measured_chance: Fraction | None = None  # of the target, before `chance` keeps it honest
    target_bounds: Bounds | None = None
    normal_curve: NormalCurve | None = None
    samples: int = 0
    chance_margin: float = 0.0
    mean_margin: float = 0.0
    reach: Reach | None = None  # tells a gap from a total that was too rare to count
    is_target_in_gap: bool = False

    @cached_property
    def spread(self) -> Spread:
        return self.find_spread()

    @property
    def mean(self) -> Fraction:
        return self.spread.mean

    @property
    def variance(self) -> Fraction:
        return self.spread.variance

    def chance_at_least(self, total: int) -> Fraction:
        return self.chance_between(total, None)

    def chance_at_most(self, total: int) -> Fraction:
        return self.chance_between(None, total)

    def chance_of(self, total: int) -> Fraction:
        return self.chance_between(total, total)

    def chance_between(self, low: int | None, high: int | None) -> Fraction:
        """Both ends are included, and `None` is no end."""
        if self.normal_curve is not None:
            chance = self.normal_curve.chance_between(low, high)
        else:
            outcomes = self.distribution.outcomes
            ways = outcomes if high is None else self._ways_below(high + 1)
            chance = Fraction(ways if low is None else ways - self._ways_below(low), outcomes)
        if self.method is Method.EXACT:
            return chance
        is_seen = chance and self.normal_curve is None
        if not is_seen and self._is_gap(low, high):
            return Fraction(0)
        own = Bounds(self.minimum, self.maximum)
        return _honest(chance, *_overlap(own, Bounds(low, high)))

    @property
    def chance(self) -> Fraction | None:
        """Of meeting the target, if there is one."""
        if self.measured_chance is None or self.method is Method.EXACT:
            return self.measured_chance
        if self.is_target_in_gap:
            return Fraction(0)
        assert isinstance(self.goal, Target)
        assert self.target_bounds is not None
        low, high = self.target_bounds
        lead = Bounds(
            None if self.minimum is None or high is None else self.minimum - high,
            None if self.maximum is None or low is None else self.maximum - low,
        )
        return _honest(self.measured_chance, *_overlap(lead, successes(self.goal.comparison, 0)))

    @property
    def band_chances(self) -> tuple[Fraction, ...]:
        thresholds = band_thresholds(self.goal)
        if thresholds is None:
            return ()
        edges = pairwise([None, *thresholds, None])
        return tuple(self.chance_between(low, None if up is None else up - 1) for low, up in edges)

    def with_chance(self, roll: Expression, target: Target, measured: Fraction) -> Self:
        if self.method is Method.EXACT:
            return replace(self, measured_chance=measured)
        is_seen = measured and self.normal_curve is None
        in_gap = False
        if target.comparison is Comparison.EQUAL and not is_seen:
            in_gap = Reach(Check(roll, target.comparison, target.against)).bounds.high == 0
        return replace(
            self,
            measured_chance=measured,
            target_bounds=Reach(target.against).bounds,
            is_target_in_gap=in_gap,
        )

    def _is_gap(self, low: int | None, high: int | None) -> bool:
        if low is None or high is None:
            return False
        if self.reach is None:
            # An uncut distribution that is not an estimate lists every total there is.
            return self.method is Method.BOUNDED and not self.distribution.cut
        return not self.reach.includes_any(low, high)

    def _ways_below(self, total: int) -> int:
        """What is cut off counts as lying above, unless only the low end is open."""
        ways = self.distribution.ways_below(total)
        if self.minimum is None and self.maximum is not None:
            ways += self.distribution.cut
        return ways


def band_thresholds(goal: Goal | None) -> tuple[int, ...] | None:
    match goal:
        case Bands():
            return goal.thresholds
        case Target() | None:
            return None
        case _:
            assert_never(goal)


def successes(comparison: Comparison, against: int) -> Bounds:
    """The totals that meet a target."""
    low, high = matched_by(Condition(comparison, against))
    return Bounds(None if low == -ENDLESS else low, None if high == ENDLESS else high)


def _overlap(totals: Bounds, wanted: Bounds) -> tuple[bool, bool]:
    """Whether any of the totals are wanted, and whether all of them are."""

    def is_before(first: int | None, second: int | None) -> bool:
        return first is not None and second is not None and first < second

    any_wanted = not (is_before(totals.high, wanted.low) or is_before(wanted.high, totals.low))
    none_below = wanted.low is None or is_before(wanted.low - 1, totals.low)
    none_above = wanted.high is None or is_before(totals.high, wanted.high + 1)
    return any_wanted, none_below and none_above


def _honest(chance: Fraction, is_possible: bool, is_certain: bool) -> Fraction:
    if is_certain or not is_possible:
        return Fraction(1 if is_certain else 0)
    return min(max(chance, _TRACE), 1 - _TRACE)
