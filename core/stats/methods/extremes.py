"""Which roll is higher, from running totals of the ways rather than from every pair.

The highest of several rolls is at most t exactly when each of them is, so its running total is
the product of theirs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, repeat
from math import log2, prod

from core.budget import spend
from core.dice.expression import Comparison, End
from core.stats.convolution import adding_steps, big, bytes_for, multiplying_steps, packed_steps
from core.stats.distribution import Distribution


def extreme(end: End, members: Sequence[tuple[Distribution, int]]) -> Distribution:
    """The highest or lowest of independent rolls, each given with how many there are of it."""
    if end is End.LOWEST:
        return -extreme(End.HIGHEST, [(-member, count) for member, count in members])
    totals = members[0][0].totals
    if len(members) > 1:
        totals = sorted({total for member, _ in members for total in member.totals})
    bits = sum(count * log2(member.outcomes) for member, count in members)
    joining = (len(members) - 1) * (12 + multiplying_steps(bits / 2, bits / 4))
    spend(len(totals) * (6 + 3 * packed_steps(bits) + joining), bytes_for(len(totals), bits))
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
    each = 12 + 2 * multiplying_steps(left.bits, right.bits)
    spend(len(right) * each + 2 * len(left) * adding_steps(left.bits))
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
