"""Rolls made in stages: each result of the first is a case, with a plan of its own for the rest.

The cases are known only once the first stage is worked out, so the price is that of the largest,
taken as often as there can be cases, and each case is held to the deadline as it comes.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from core.stats import plans, prices
from core.stats.distribution import Distribution
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, Price

# To make the plan for one case, and to weigh its answer.
_SECONDS_A_CASE = 1e-4


def mixed(cases: Iterable[tuple[int, Plan]], outcomes: int, deadline: Deadline) -> Distribution:
    """Each plan comes with its ways out of `outcomes`."""
    found, held = [], 0.0
    for ways, plan in cases:
        deadline.check(held + plan.memory, plan.seconds - plan.doubtful_seconds)
        totals = plan.run(deadline)
        held += 400 + prices.stored(len(totals), totals.outcomes.bit_length())
        found.append((Fraction(ways, outcomes), totals))
    totals = Distribution.mix(found)
    return replace(totals, truncated=True).shortened() if totals.cut else totals


def plan_cases(
    first: Plan, largest: Plan, run: Callable[[Deadline], Distribution], cases: int | None = None
) -> Plan:
    """`run` does it all, in as many `cases` as `first` has totals unless fewer are known."""
    cases = first.shape.size if cases is None else cases
    reach, _, _, size, bits, truncated = largest.shape
    bits, truncated = bits + first.shape.bits, truncated or first.shape.truncated
    most = first.shape.size * size
    shape = Shape.within(reach, 2 * reach, 1, min(most, 10**7), bits, truncated)
    mixing = prices.tallying(cases * size, shape.size, shape.bits)
    seconds = cases * (_SECONDS_A_CASE + largest.seconds) + mixing.seconds
    plan = plans.after([first], run, shape, Price(seconds, largest.memory + shape.memory))
    return plan._replace(doubtful_seconds=plan.doubtful_seconds + seconds)


def plan_for_each(first: Plan, largest: Plan, rest: Callable[[int], Plan]) -> Plan:
    def run(deadline: Deadline) -> Distribution:
        totals = first.run(deadline)
        return mixed(((ways, rest(total)) for total, ways in totals), totals.outcomes, deadline)

    return plan_cases(first, largest, run)


def plan_branches(test: Plan, then: Plan, otherwise: Plan) -> Plan:
    def run(deadline: Deadline) -> Distribution:
        totals = test.run(deadline)
        failing = totals.ways_of(0)
        cases = (sum(totals.ways) - failing, then), (failing, otherwise)
        return mixed((case for case in cases if case[0]), totals.outcomes, deadline)

    inputs = test, then, otherwise
    reach, size = (
        max(then.shape.reach, otherwise.shape.reach),
        then.shape.size + otherwise.shape.size,
    )
    bits, truncated = sum(p.shape.bits for p in inputs), any(p.shape.truncated for p in inputs)
    shape = Shape.within(reach, 2 * reach, 1, size, bits, truncated)
    return plans.after(inputs, run, shape, prices.tallying(2 * size + 100, shape.size, shape.bits))


def plan_rolled_count(count: Plan, die: Plan, most: int) -> Plan:
    """The sum of a rolled number of like dice, each on its own."""

    def run(deadline: Deadline) -> Distribution:
        return _summed(count.run(deadline), die.run(deadline), deadline)

    largest = plans.repeated(die, most)
    whole = largest.shape
    span = 2 * whole.reach if die.shape.span > die.shape.reach else whole.reach
    bits, truncated = whole.bits + count.shape.bits, whole.truncated or count.shape.truncated
    shape = Shape.within(whole.reach, span, 1, whole.size * count.shape.size, bits, truncated)
    one_more = plans.adding(shape, die.shape)[1]
    seconds = largest.seconds + count.shape.size * (2e-5 + one_more.seconds)
    plan = plans.after([count, die], run, shape, Price(seconds, one_more.memory + 2 * shape.memory))
    return plan._replace(doubtful_seconds=plan.doubtful_seconds + seconds / 2)


def _summed(counts: Distribution, die: Distribution, deadline: Deadline) -> Distribution:
    """By Horner's rule, so that each die is added once for all the counts that have it."""
    total = Distribution(range(1), counts.ways[-1:], counts.outcomes, counts.truncated)
    last = counts.totals[-1]
    for count, ways in list(counts)[-2::-1]:
        deadline.check()
        total += die.repeat(last - count)
        total, last = _with_zero(total, ways * total.outcomes // counts.outcomes), count
    return total + die.repeat(last)


def _with_zero(roll: Distribution, ways: int) -> Distribution:
    """With so many more ways to total 0."""
    place, counts = bisect_left(roll.totals, 0), list(roll.ways)
    totals: Sequence[int] = roll.totals
    if roll.ways_of(0):
        counts[place] += ways
    else:
        counts.insert(place, ways)
        follows = totals == range(1, len(counts))
        totals = range(len(counts)) if follows else [*totals[:place], 0, *totals[place:]]
    return Distribution.listed(totals, counts, roll.outcomes, roll.truncated)
