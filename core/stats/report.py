"""The few figures of a `Statistics` that a reply needs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, compress, count, islice
from math import ceil, isqrt, sqrt
from typing import NamedTuple

from core.budget import DEFAULT_SECONDS, OverBudgetError, spend
from core.dice.bounds import bounds
from core.dice.expression import Dice, Expression, Part
from core.dice.odds import Bin, Curve, Method, Report
from core.stats.analysis import analyze, counted
from core.stats.convolution import adding_steps
from core.stats.distribution import Distribution
from core.stats.moments import summarize
from core.stats.statistics import Statistics

_MOST_MODES = 5
_MOST_LISTED_TOTALS = 20
_MOST_BINS = 400

# A curve of more totals than this leaves out tails with this little chance.
_MOST_UNTRIMMED_TOTALS = 60
_UNSEEN = Fraction(1, 4000)

_LANDMARKS = (_UNSEEN, Fraction(1, 20), Fraction(1, 2), Fraction(19, 20), 1 - _UNSEEN)

_GLANCE_SECONDS = 0.003


def report(dice: Dice, *, seconds: float = DEFAULT_SECONDS) -> Report:
    return digest(analyze(dice, seconds=seconds))


def digest(statistics: Statistics) -> Report:
    totals = statistics.distribution
    spend(len(totals) * 10 * adding_steps(totals.bits))
    first, low, median, high, last = _quantiles(totals, _LANDMARKS)
    if len(totals) <= _MOST_UNTRIMMED_TOTALS and not totals.cut:
        first, last = totals.totals[0], totals.totals[-1]
    modes, mode_count = ((), 0) if statistics.method is Method.ESTIMATED else _modes(totals)
    is_listed = statistics.method is Method.EXACT and len(totals) <= _MOST_LISTED_TOTALS
    return Report(
        method=statistics.method,
        minimum=statistics.minimum,
        maximum=statistics.maximum,
        mean=statistics.mean,
        variance=statistics.variance,
        mean_is_exact=statistics.spread.is_exact,
        standard_deviation=sqrt(statistics.variance),
        median=median,
        modes=modes,
        mode_count=mode_count,
        middle_90=(low, high),
        chance=statistics.chance,
        band_chances=statistics.band_chances,
        ways=tuple(totals) if is_listed else (),
        outcomes=totals.outcomes,
        chance_margin=statistics.chance_margin,
        mean_margin=statistics.mean_margin,
        samples=statistics.samples,
        curve=_curve(totals, first, last, statistics.samples),
    )


def _quantiles(totals: Distribution, chances: Sequence[Fraction]) -> Iterator[int]:
    """For each rising chance, the lowest total with at least that chance of it or less."""
    # The cut is the most that a running total can be short by.
    running = accumulate(totals.ways, initial=totals.cut)
    reached, place = next(running), -1
    for chance in chances:
        needed = -(-totals.outcomes * chance.numerator // chance.denominator)
        while reached < needed:
            reached, place = next(running), place + 1
        yield totals.totals[max(place, 0)]


def _modes(totals: Distribution) -> tuple[tuple[int, ...], int]:
    tying = max(totals.ways) - totals.cut
    ties = list(map(tying.__le__, totals.ways))
    return tuple(islice(compress(totals.totals, ties), _MOST_MODES)), sum(ties)


def _curve(totals: Distribution, first: int, last: int, samples: int) -> Curve:
    start, stop = bisect_left(totals.totals, first), bisect_left(totals.totals, last + 1)
    # A few rolls in many bins would show nothing but noise.
    most_bins = min(max(isqrt(samples), 10), 100) if samples else _MOST_BINS
    if stop - start <= most_bins:
        spans = [(total, total) for total in totals.totals[start:stop]]
    else:
        spans = _spans(first, last, totals.step, most_bins)
    bins = []
    whole, below = sum(totals.ways), sum(totals.ways[:start])
    for low, high in spans:
        stop = bisect_left(totals.totals, high + 1, start)
        ways = sum(totals.ways[start:stop])
        bins.append(Bin(low, high, ways / whole, (whole - below) / whole, (below + ways) / whole))
        start, below = stop, below + ways
    return tuple(bins)


def _spans(first: int, last: int, step: int, most: int) -> list[tuple[int, int]]:
    """Stretches of equal width, if a width can be found that leaves the last no shorter."""
    slots = (last - first) // step + 1
    narrowest = ceil(slots / most)
    widths = islice(count(narrowest), min(narrowest, 200))
    width = step * min(widths, key=lambda slots_each: -slots % slots_each / slots_each)
    return [(low, min(low + width - step, last)) for low in range(first, last + 1, width)]


class Glance(NamedTuple):
    low: int | None
    high: int | None
    mean: Fraction | None


def glance(expression: Expression) -> Glance:
    """As much of the odds as can be had at every keystroke."""
    with suppress(OverBudgetError):
        found = counted(Part(expression), _GLANCE_SECONDS)
        return Glance(found.minimum, found.maximum, found.mean)
    summary = summarize(expression)
    return Glance(*bounds(expression), summary.mean if summary else None)
