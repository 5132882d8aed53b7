"""The statistics of a roll: counted if the budget is enough, and otherwise estimated by rolling."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import sqrt

from core.budget import DEFAULT_SECONDS, Budget, OverBudgetError
from core.dice.bounds import bounds
from core.dice.expression import Dice, Die, Expression, Part, Pool, only_part
from core.dice.odds import Method
from core.stats import sampling
from core.stats.convolution import even_sum
from core.stats.counting import Counting
from core.stats.distribution import Distribution
from core.stats.methods.extremes import verdict
from core.stats.moments import SHARE_FOR_MOMENTS, Moments, Spread, exact_moments, spread_of
from core.stats.statistics import Statistics, successes

_FEW_FACES = 600


def analyze(dice: Dice, *, seconds: float = DEFAULT_SECONDS, copies: int = 1) -> Statistics:
    """The statistics of one roll: exact if that fits in `seconds`, and otherwise estimated.

    Explosions are followed far enough that `copies` such rolls together cut off less than 1e-12.
    """
    part = only_part(dice)
    with suppress(OverBudgetError):
        return counted(part, seconds, copies)
    return _estimated(part, seconds)


def counted(part: Part, seconds: float, copies: int = 1) -> Statistics:
    """Raises `OverBudgetError` where `analyze` would estimate."""
    if seconds and not part.goal and (totals := _few_plain_dice(part.expression)):
        return _described(part, totals, seconds)
    with Budget(seconds):
        counting = Counting(part.expressions * copies)
        totals = counting.totals(part.expression)
        statistics = _described(part, totals, seconds)
        if (target := part.target) is None:
            return statistics
        against = counting.totals(target.against)
        if len(against) == 1 and not against.cut:
            chance = statistics.chance_between(*successes(target.comparison, against.totals[0]))
        else:
            verdicts = verdict(totals, target.comparison, against)
            chance = Fraction(verdicts.ways_of(1), verdicts.outcomes)
    method = Method.BOUNDED if against.cut else statistics.method
    return replace(statistics, method=method, measured_chance=chance)


def _described(part: Part, totals: Distribution, seconds: float) -> Statistics:
    spread = partial(spread_of, part.expression, totals, seconds * SHARE_FOR_MOMENTS)
    return Statistics(part, Method.BOUNDED if totals.cut else Method.EXACT, totals, spread)


def _few_plain_dice(node: Expression) -> Distribution | None:
    """Choosing a method for these would take as long as the work."""
    match node:
        case Pool(count, Die(range() as faces), (), None) if count * len(faces) <= _FEW_FACES:
            ways = even_sum(count, len(faces))
            return Distribution.spaced(faces[0] * count, 1, ways, len(faces) ** count)
    return None


def _estimated(part: Part, seconds: float) -> Statistics:
    rolls = sampling.affordable_rolls(part, seconds)
    totals, hits = sampling.sample(part, rolls)
    low, high = bounds(part.expression)
    exact = exact_moments(part.expression, seconds * SHARE_FOR_MOMENTS)
    found = exact or Moments.of(totals)
    variance = found.variance if exact else found.variance * rolls / (rolls - 1)
    span = abs(totals.totals[0]) + 1 if low is None or high is None else high - low
    return Statistics(
        part,
        Method.ESTIMATED,
        totals,
        partial(Spread, found.mean, variance, is_exact=exact is not None),
        Fraction(hits, rolls) if part.target else None,
        samples=rolls,
        chance_margin=sampling.chance_margin(rolls),
        mean_margin=0.0 if exact else sampling.mean_margin(rolls, sqrt(variance), span),
    )
