"""The statistics of a roll: counted if the budget is enough, and otherwise estimated.

An estimate is by the normal curve or by rolling, whichever has the narrower margin.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import sqrt

from core.budget import DEFAULT_SECONDS, Budget, OverBudgetError, expect
from core.dice.bounds.reach import Reach
from core.dice.expression import Dice, Expression, Negation, Part, Sum, only_part
from core.odds import Method
from core.stats.counting import Counting
from core.stats.distribution import Distribution
from core.stats.estimates import sampling
from core.stats.estimates.normal import NormalCurve, normal_curve
from core.stats.methods.extremes import verdict
from core.stats.methods.small_rolls import SMALL_ROLL_SECONDS, small_roll
from core.stats.moments import SHARE_FOR_MOMENTS, Moments, Spread, exact_moments, spread_of
from core.stats.statistics import Statistics, successes


def analyze(dice: Dice, *, seconds: float = DEFAULT_SECONDS, copies: int = 1) -> Statistics:
    """The statistics of one roll: exact if that fits in `seconds`, and otherwise estimated.

    Explosions are followed far enough that `copies` such rolls together cut off less than 1e-12.
    """
    part = only_part(dice)
    with suppress(OverBudgetError):
        return counted(part, seconds, copies)
    rolls = sampling.affordable_rolls(part, seconds)
    curves = _sound_curves(part, rolls)
    return _by_curve(part, *curves) if curves else _by_rolling(part, rolls, seconds)


def counted(part: Part, seconds: float, copies: int = 1) -> Statistics:
    """Raises `OverBudgetError` where `analyze` would estimate."""
    target = part.target
    if seconds >= SMALL_ROLL_SECONDS and not target and (small := small_roll(part.expression)):
        return _described(part, small, 0)
    with Budget(seconds):
        counting = Counting(part.expressions * copies)
        totals = counting.totals(part.expression)
        statistics = _described(part, totals, seconds * SHARE_FOR_MOMENTS)
        if target is None:
            return statistics
        against = counting.totals(target.against)
        if len(against) == 1 and not against.cut:
            chance = statistics.chance_between(*successes(target.comparison, against.totals[0]))
        else:
            verdicts = verdict(totals, target.comparison, against)
            chance = Fraction(verdicts.ways_of(1), verdicts.outcomes)
    method = Method.BOUNDED if against.cut else statistics.method
    return replace(statistics, method=method).with_chance(part.expression, target, chance)


def _reach(expression: Expression) -> Reach:
    reach = Reach(expression)
    expect(reach.search_seconds)
    return reach


def _described(part: Part, totals: Distribution, seconds_for_moments: float) -> Statistics:
    spread = partial(spread_of, part.expression, totals, seconds_for_moments)
    if totals.cut:
        reach = _reach(part.expression)
        return Statistics(Method.BOUNDED, *reach.bounds, spread, totals, part.goal, reach=reach)
    return Statistics(Method.EXACT, totals.totals[0], totals.totals[-1], spread, totals, part.goal)


def _sound_curves(part: Part, rolls: int) -> tuple[NormalCurve, NormalCurve] | None:
    """The curves of the total and of its lead over the target, if they would beat rolling."""
    total = lead = normal_curve(part.expression)
    if total and part.target:
        lead = normal_curve(Sum((part.expression, Negation(part.target.against))))
    if total and lead and max(total.margin, lead.margin) < sampling.chance_margin(rolls) / 2:
        return total, lead
    return None


def _by_curve(part: Part, total: NormalCurve, lead: NormalCurve) -> Statistics:
    reach = _reach(part.expression)
    statistics = Statistics(
        Method.ESTIMATED,
        *reach.bounds,
        partial(Spread, total.mean, total.variance, is_exact=True),
        total.table(),
        part.goal,
        normal_curve=total,
        reach=reach,
        # A band has two edges, and may be wrong at both.
        chance_margin=2 * max(total.margin, lead.margin),
    )
    if part.target is None:
        return statistics
    chance = lead.chance_between(*successes(part.target.comparison, 0))
    return statistics.with_chance(part.expression, part.target, chance)


def _by_rolling(part: Part, rolls: int, seconds: float) -> Statistics:
    totals, hits = sampling.sample(part, rolls)
    reach = _reach(part.expression)
    low, high = reach.bounds
    exact = exact_moments(part.expression, seconds * SHARE_FOR_MOMENTS)
    found = exact or Moments.of(totals)
    variance = found.variance if exact else found.variance * rolls / (rolls - 1)
    span = abs(totals.totals[0]) + 1 if low is None or high is None else high - low
    statistics = Statistics(
        Method.ESTIMATED,
        low,
        high,
        partial(Spread, found.mean, variance, is_exact=exact is not None),
        totals,
        part.goal,
        samples=rolls,
        reach=reach,
        chance_margin=sampling.chance_margin(rolls),
        mean_margin=0.0 if exact else sampling.mean_margin(rolls, sqrt(variance), span),
    )
    if part.target:
        return statistics.with_chance(part.expression, part.target, Fraction(hits, rolls))
    return statistics
