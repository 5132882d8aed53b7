"""The choice between exact work and an estimate, made from the price before any work starts.

An estimate is by the normal curve or by rolling, whichever has the narrower margin.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import sqrt
from typing import NamedTuple

from core.dice.bounds.reach import Reach
from core.dice.expression import Comparison, Dice, Negation, Part, Sum, only_part
from core.odds import Method
from core.stats import prices
from core.stats.distribution import Distribution
from core.stats.estimates import sampling
from core.stats.estimates.normal import NormalCurve, normal_curve
from core.stats.methods.extremes import plan_verdict, verdict
from core.stats.methods.small_rolls import SMALL_ROLL_SECONDS, small_roll
from core.stats.moments import SHARE_FOR_MOMENTS, Moments, Spread, exact_moments, spread_of
from core.stats.planner import Planner, is_slow_to_price
from core.stats.plans import Plan
from core.stats.prices import DEFAULT_SECONDS, MOST_BYTES, Deadline, OverBudgetError
from core.stats.statistics import Statistics, band_thresholds, successes

# Work whose price is doubtful is tried if it would fit the budget at this share of that price.
_HOPE = 0.15

# Heavy work, and as long as an estimate by rolling takes.
_SECONDS_IF_UNPRICED = 2.5

# To tabulate the normal curve, or to digest a sample.
_SECONDS_TO_FINISH_ESTIMATE = 0.015


class _Work(NamedTuple):
    total: Plan
    against: Plan | None
    seconds: float
    is_sure: bool


def analyze(dice: Dice, *, seconds: float = DEFAULT_SECONDS, copies: int = 1) -> Statistics:
    """The statistics of one roll: exact if that fits in `seconds`, and otherwise estimated.

    Explosions are followed far enough that `copies` such rolls together cut off less than 1e-12.
    """
    part = only_part(dice)
    is_simple = seconds >= SMALL_ROLL_SECONDS and part.target is None
    if is_simple and (totals := small_roll(part.expression)):
        return _described(part, totals, 0)
    with suppress(OverBudgetError):
        return _worked_out(part, _plan(part, seconds, copies), seconds)
    return _estimate(part, seconds)


def expected_seconds(dice: Dice, *, seconds: float = DEFAULT_SECONDS, copies: int = 1) -> float:
    """How long a report will take on an ordinary core, judged from the tree alone."""
    part = only_part(dice)
    if is_slow_to_price(part.expressions):
        return _SECONDS_IF_UNPRICED
    try:
        work = _plan(part, seconds, copies)
    except OverBudgetError:
        return _seconds_to_estimate(part, seconds)
    if work.is_sure:
        return work.seconds
    return min(work.seconds, seconds + _seconds_to_estimate(part, seconds))


def _plan(part: Part, seconds: float, copies: int) -> _Work:
    planner = Planner.of(part.expressions, copies)
    whole = total = planner.plan(part.expression)
    against = None
    if target := part.target:
        against = planner.plan(target.against)
        whole = plan_verdict(total, target.comparison, against)
    needed = whole.seconds + _seconds_to_report(part, total)
    if whole.shape.truncated:
        needed += _seconds_for_reach(part)
    if not _fits(whole._replace(seconds=needed), seconds):
        raise OverBudgetError
    return _Work(total, against, needed, is_sure=needed <= seconds)


def _fits(plan: Plan, seconds: float) -> bool:
    hopeful = plan.seconds - plan.doubtful_seconds * (1 - _HOPE)
    return hopeful <= seconds and plan.memory <= MOST_BYTES


def _seconds_to_report(part: Part, plan: Plan) -> float:
    size, bits = plan.shape.size, plan.shape.bits
    fractions = len(band_thresholds(part.goal) or ()) or 1
    passes = prices.passing(size, bits) * (9 + fractions)
    lowest_terms = (fractions + 3) * (2e-5 + bits * bits * 8e-12)
    closed_forms = 3e-4 if plan.shape.truncated else 0
    return 6e-5 + min(size, 400) * 3e-6 + passes + lowest_terms + closed_forms + plan.seconds * 0.1


def _seconds_for_reach(part: Part) -> float:
    searching = sum(Reach(roll).search_seconds for roll in part.expressions)
    asks_for_tie = part.target is not None and part.target.comparison is Comparison.EQUAL
    return searching + (5e-4 if asks_for_tie or band_thresholds(part.goal) else 0)


def _described(part: Part, totals: Distribution, seconds_for_moments: float) -> Statistics:
    spread = partial(spread_of, part.expression, totals, seconds_for_moments)
    if totals.cut:
        reach = Reach(part.expression)
        return Statistics(Method.BOUNDED, *reach.bounds, spread, totals, part.goal, reach=reach)
    return Statistics(Method.EXACT, totals.totals[0], totals.totals[-1], spread, totals, part.goal)


def _worked_out(part: Part, work: _Work, seconds: float) -> Statistics:
    deadline = Deadline(seconds)
    totals = work.total.run(deadline)
    statistics = _described(part, totals, min(seconds * SHARE_FOR_MOMENTS, work.seconds))
    if work.against is None or part.target is None:
        return statistics
    against = work.against.run(deadline)
    if len(against) == 1 and not against.cut:
        chance = statistics.chance_between(*successes(part.target.comparison, against.totals[0]))
    else:
        verdicts = verdict(totals, part.target.comparison, against)
        chance = Fraction(verdicts.ways_of(1), verdicts.outcomes)
    method = Method.BOUNDED if against.cut else statistics.method
    return replace(statistics, method=method).with_chance(part.expression, part.target, chance)


def _estimate(part: Part, seconds: float) -> Statistics:
    rolls, _ = sampling.affordable_rolls(part, seconds)
    curves = _sound_curves(part, rolls)
    return _by_curve(part, *curves) if curves else _by_rolling(part, rolls, seconds)


def _seconds_to_estimate(part: Part, seconds: float) -> float:
    rolls, rolling = sampling.affordable_rolls(part, seconds)
    return _SECONDS_TO_FINISH_ESTIMATE + (0 if _sound_curves(part, rolls) else rolling)


def _sound_curves(part: Part, rolls: int) -> tuple[NormalCurve, NormalCurve] | None:
    """The curves of the total and of its lead over the target, if they would beat rolling."""
    total = lead = normal_curve(part.expression)
    if total and part.target:
        lead = normal_curve(Sum((part.expression, Negation(part.target.against))))
    if total and lead and max(total.margin, lead.margin) < sampling.chance_margin(rolls) / 2:
        return total, lead
    return None


def _by_curve(part: Part, total: NormalCurve, lead: NormalCurve) -> Statistics:
    reach = Reach(part.expression)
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
    reach = Reach(part.expression)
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
