"""Which roll is higher, from running totals of the ways rather than from every pair.

The highest of several rolls is at most t exactly when each of them is, so its running total is
the product of theirs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, repeat
from math import prod

from core.dice.expression import Comparison, End
from core.stats import plans, prices
from core.stats.convolution import big
from core.stats.distribution import Distribution
from core.stats.plans import Plan, Shape
from core.stats.prices import Price


def extreme(end: End, members: Sequence[tuple[Distribution, int]]) -> Distribution:
    """The highest or lowest of independent rolls, each given with how many there are of it."""
    if end is End.LOWEST:
        return -extreme(End.HIGHEST, [(-member, count) for member, count in members])
    totals = members[0][0].totals
    if len(members) > 1:
        totals = sorted({total for member, _ in members for total in member.totals})
    columns = [_all_at_most(member, count, totals) for member, count in members]
    at_most = map(prod, zip(*columns, strict=True)) if len(columns) > 1 else columns[0]
    ways = [int(upper - lower) for lower, upper in pairwise(chain([0], at_most))]
    outcomes = prod(member.outcomes**count for member, count in members)
    truncated = any(member.truncated for member, _ in members)
    return Distribution.listed(totals, ways, outcomes, truncated).shortened()


def _all_at_most(member: Distribution, count: int, totals: Sequence[int]) -> Iterator[int]:
    running = accumulate(member.ways if totals is member.totals else map(member.ways_of, totals))
    is_long = count * member.outcomes.bit_length() > 500
    return map(pow, map(big, running) if is_long else running, repeat(count))


def verdict(left: Distribution, comparison: Comparison, right: Distribution) -> Distribution:
    """1 where the comparison of two independent rolls holds, otherwise 0."""
    below = equal = passed = passed_ways = 0
    for total, ways in right:
        place = bisect_left(left.totals, total, passed)
        passed, passed_ways = place, passed_ways + sum(left.ways[passed:place])
        below += ways * passed_ways
        if place < len(left) and left.totals[place] == total:
            equal += ways * left.ways[place]
    above = sum(left.ways) * sum(right.ways) - below - equal
    outcomes = left.outcomes * right.outcomes
    signs = Distribution.spaced(
        -1, 1, [below, equal, above], outcomes, left.truncated or right.truncated
    )
    return signs.map(lambda sign: int(comparison.holds(sign, 0)))


def plan_extreme(end: End, members: Sequence[tuple[Plan, int]]) -> Plan:
    inputs, counts = zip(*members, strict=True)
    shapes = [plan.shape for plan in inputs]
    size = sum(shape.size for shape in shapes)
    bits = sum(shape.bits * count for shape, count in zip(shapes, counts, strict=True))
    reach, span = max(shape.reach for shape in shapes), max(shape.span for shape in shapes)
    shape = Shape.within(reach, span, 1, size, bits, any(shape.truncated for shape in shapes))
    size = min(size, 2 * reach + 1)
    if len(members) == 1:
        each, memory = 6e-7 + 3 * prices.gmp_multiplying(bits), 0
    else:
        each, memory = len(members) * (1.2e-6 + prices.multiplying(bits / 2, bits / 4)), 100 * size
    price = Price(1e-5 + size * each, memory + prices.stored(size, bits))
    return plans.then(
        inputs, lambda *rolls: extreme(end, [*zip(rolls, counts, strict=True)]), shape, price
    )


def plan_verdict(left: Plan, comparison: Comparison, right: Plan) -> Plan:
    first, second = left.shape, right.shape
    shape = Shape.within(1, 1, 1, 2, first.bits + second.bits, first.truncated or second.truncated)
    each = 1.2e-6 + 2 * prices.multiplying(first.bits, second.bits)
    price = Price(2e-5 + second.size * each + 2 * prices.passing(first.size, first.bits), 0)
    return plans.then([left, right], lambda a, b: verdict(a, comparison, b), shape, price)
