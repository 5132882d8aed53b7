"""The answer to "what are the odds?", of whichever kind it is."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from core.dice.bounds import Bounds
from core.dice.bounds.intervals import Interval
from core.dice.bounds.reach import Reach
from core.dice.expression import Bands, Check, Comparison, Condition, Part
from core.dice.faces import ENDLESS, matched_by
from core.dice.odds import Method
from core.stats.distribution import Distribution
from core.stats.moments import Spread

# Stands for a chance that is not 0, but too small for an inexact method to measure.
_TRACE = Fraction(1, 10**18)


@dataclass(frozen=True)
class Statistics:
    part: Part
    method: Method
    distribution: Distribution  # of an estimate: the rolls made
    find_spread: Callable[[], Spread]  # put off, because some callers want only chances
    measured_chance: Fraction | None = None  # of the target, before `chance` keeps it honest
    samples: int = 0
    chance_margin: float = 0.0
    mean_margin: float = 0.0

    @property
    def minimum(self) -> int | None:
        return Bounds.of(self._ends).low

    @property
    def maximum(self) -> int | None:
        return Bounds.of(self._ends).high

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
        outcomes = self.distribution.outcomes
        ways = outcomes if high is None else self._ways_below(high + 1)
        chance = Fraction(ways if low is None else ways - self._ways_below(low), outcomes)
        if self.method is Method.EXACT:
            return chance
        wanted = Interval(-ENDLESS if low is None else low, ENDLESS if high is None else high)
        if not chance and self._is_gap(low, high):
            return Fraction(0)
        return _honest(chance, self._ends, wanted)

    @cached_property
    def chance(self) -> Fraction | None:
        """Of meeting the target, if there is one."""
        measured, target = self.measured_chance, self.part.target
        if measured is None or target is None or self.method is Method.EXACT:
            return measured
        test = Check(self.part.expression, target.comparison, target.against)
        if not (measured or Reach(test).ends.high):
            return Fraction(0)
        lead = self._ends.plus(Reach(target.against).ends.negated())
        return _honest(measured, lead, Interval(*matched_by(Condition(target.comparison, 0))))

    @property
    def band_chances(self) -> tuple[Fraction, ...]:
        if not isinstance(self.part.goal, Bands):
            return ()
        edges = pairwise([None, *self.part.goal.thresholds, None])
        return tuple(self.chance_between(low, None if up is None else up - 1) for low, up in edges)

    @cached_property
    def _lists_every_total(self) -> bool:
        return self.method is not Method.ESTIMATED and not self.distribution.cut

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self.part.expression)

    @cached_property
    def _ends(self) -> Interval:
        if self._lists_every_total:
            return Interval(self.distribution.totals[0], self.distribution.totals[-1])
        return self._reach.ends

    def _is_gap(self, low: int | None, high: int | None) -> bool:
        """Of totals that are not listed, which may also have been too rare to count."""
        if low is None or high is None:
            return False
        return self._lists_every_total or not self._reach.includes_any(low, high)

    def _ways_below(self, total: int) -> int:
        """What is cut off counts as lying above, unless only the low end is open."""
        ways = self.distribution.ways_below(total)
        if self.minimum is None and self.maximum is not None:
            ways += self.distribution.cut
        return ways


def successes(comparison: Comparison, against: int) -> Bounds:
    """The totals that meet a target."""
    return Bounds.of(Interval(*matched_by(Condition(comparison, against))))


def _honest(chance: Fraction, totals: Interval, wanted: Interval) -> Fraction:
    """0 only if none of the totals is wanted, and 1 only if all are."""
    shared = totals.shared(wanted)
    if shared == totals or shared.low > shared.high:
        return Fraction(shared == totals)
    return min(max(chance, _TRACE), 1 - _TRACE)
