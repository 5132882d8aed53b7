"""Work that is priced before it is done.

A plan knows the most that its distribution can look like, what it will cost, and how to get it.
Each function here mirrors one operation on distributions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd, log2
from operator import mul
from typing import NamedTuple

from core.stats import convolution, prices
from core.stats.convolution import adds_pairwise, is_sparse, multisets, repeats_by_recurrence
from core.stats.distribution import LONGEST_BITS, Distribution
from core.stats.prices import Deadline, OverBudgetError, Price

# No budget reaches this many totals, and stopping here keeps every price within a float.
_HOPELESS_SIZE = 10**8


class Shape(NamedTuple):
    """Upper limits on a distribution."""

    reach: int  # the furthest total from 0
    span: int  # from the lowest total to the highest
    step: int
    size: int
    bits: float  # in the number of outcomes
    truncated: bool = False

    @classmethod
    def within(
        cls, reach: int, span: int, step: int, size: int, bits: float, truncated: bool = False
    ) -> Shape:
        size = min(size, span // step + 1)
        if size > _HOPELESS_SIZE:
            raise OverBudgetError
        bits = min(bits, LONGEST_BITS) if truncated else bits
        return cls(reach, span, step, size, bits, truncated)

    @property
    def slots(self) -> int:
        return min(self.span // self.step + 1, 10**18)

    @property
    def is_even(self) -> bool:
        """Whether it has a total for every outcome, and no gaps, as one fair die does."""
        return self.size == self.slots and self.bits == log2(self.size)

    @property
    def memory(self) -> float:
        return prices.stored(self.size, self.bits)


class Plan(NamedTuple):
    shape: Shape
    seconds: float
    memory: float  # at its peak
    run: Callable[[Deadline], Distribution]
    doubtful_seconds: float = 0.0  # the part of `seconds` that may well be far too high


def constant(value: int) -> Plan:
    return Plan(Shape(abs(value), 0, 1, 1, 0), 0, 0, lambda _: Distribution.constant(value))


def unknown_constant(reach: int) -> Plan:
    """It stands for a named roll while a price is found, and is never run."""

    def run(_: Deadline) -> Distribution:
        raise AssertionError("A named roll has no total outside a case.")

    return Plan(Shape(reach, 0, 1, 1, 0), 0, 0, run)


def then(
    inputs: Sequence[Plan], work: Callable[..., Distribution], shape: Shape, price: Price
) -> Plan:
    """`work`, given the distribution of each of the inputs."""

    def run(deadline: Deadline) -> Distribution:
        distributions = [plan.run(deadline) for plan in inputs]
        if price.seconds > 0.1:
            deadline.check()
        return work(*distributions)

    return after(inputs, run, shape, price)


def after(
    inputs: Sequence[Plan], run: Callable[[Deadline], Distribution], shape: Shape, price: Price
) -> Plan:
    seconds, held, peak, doubtful = price.seconds, 0.0, 0.0, 0.0
    for plan in inputs:
        seconds += plan.seconds
        doubtful += plan.doubtful_seconds
        peak = max(peak, held + plan.memory)
        held += min(plan.shape.memory, plan.memory)
    return Plan(shape, seconds, max(peak, held + price.memory), run, doubtful)


def adding(left: Shape, right: Shape) -> tuple[Shape, Price]:
    step = gcd(left.step if left.span else 0, right.step if right.span else 0) or 1
    pairs, truncated = left.size * right.size, left.truncated or right.truncated
    reach, span = left.reach + right.reach, left.span + right.span
    shape = Shape.within(reach, span, step, pairs, left.bits + right.bits, truncated)
    bits = [min(each.bits, LONGEST_BITS) if truncated else each.bits for each in (left, right)]
    if not left.bits or not right.bits:
        return shape, Price(2e-6 + shape.size * 2e-8, shape.size * 40)
    if (left.is_even or right.is_even) and shape.slots < left.size + right.size:
        return shape, Price(5e-6 + 3 * prices.passing(shape.size, shape.bits), shape.memory)
    if adds_pairwise(pairs, shape.slots, *bits):
        return shape, convolution.pairwise_price(pairs, shape.size, *bits)
    return shape, convolution.packed_price(shape.slots, sum(bits))


def added(left: Plan, right: Plan) -> Plan:
    return then([left, right], Distribution.__add__, *adding(left.shape, right.shape))


def shifted(plan: Plan, amount: int) -> Plan:
    reach, span, step, size, bits, truncated = plan.shape
    shape = Shape(reach + abs(amount), span, step, size, bits, truncated)
    return Plan(
        shape,
        plan.seconds + size * 2e-8,
        plan.memory + (0 if size == shape.slots else size * 40),
        lambda deadline: plan.run(deadline).shifted(amount),
        plan.doubtful_seconds,
    )


def scaled(plan: Plan, factor: int) -> Plan:
    reach, span, step, size, bits, truncated = plan.shape
    times = abs(factor)
    shape = Shape(reach * times, span * times, step * times, size, bits, truncated)
    memory = size * 8 if plan.shape.is_even else size * 48 + shape.memory / 2
    price = Price(3e-6 + size * 5e-8, memory)
    return then([plan], lambda operand: operand.scaled(factor), shape, price)


def mapped(plan: Plan, change: Callable[[int], int], reach: int, span: int) -> Plan:
    *_, size, bits, truncated = plan.shape
    shape = Shape.within(reach, span, 1, size, bits, truncated)
    price = prices.tallying(size * 2, shape.size, bits)
    return then([plan], lambda operand: operand.map(change), shape, price)


def multiplied(left: Plan, right: Plan) -> Plan:
    first, second = left.shape, right.shape
    reach = first.reach * second.reach
    signs = 1 if first.span <= first.reach and second.span <= second.reach else 2
    # A multiplication table of any size repeats itself: under half of its entries are distinct.
    distinct = reach // 2 if min(first.reach, second.reach) > 50 else reach
    return combined(left, right, mul, reach, signs * distinct + 1)


def product_of_like(plan: Plan, count: int) -> Plan:
    """The order of like factors does not matter, which leaves far fewer products."""
    if count == 1:
        return plan
    product = multiplied(product_of_like(plan, count // 2), product_of_like(plan, (count + 1) // 2))
    size = min(product.shape.size, multisets(plan.shape.size, count))
    return product._replace(shape=product.shape._replace(size=size))


def combined(
    left: Plan, right: Plan, operation: Callable[[int, int], int], reach: int, most_totals: int
) -> Plan:
    first, second = left.shape, right.shape
    pairs, truncated = first.size * second.size, first.truncated or second.truncated
    size, bits = min(pairs, most_totals), first.bits + second.bits
    shape = Shape.within(reach, 2 * reach, 1, size, bits, truncated)
    price = convolution.pairwise_price(pairs, shape.size, first.bits, second.bits)
    return then([left, right], lambda a, b: a.combine(b, operation), shape, price)


def unrounded_span(one: Shape, deviation: float, count: int) -> int:
    """Of a sum of endless dice: 11 deviations to either side, a chance rounds to nothing."""
    return 2 * one.span + int(22 * deviation * count**0.5)


def repeated(plan: Plan, count: int, is_even: bool = False, deviation: float = 0) -> Plan:
    """`deviation`, if known, is at least the standard deviation of one roll."""
    if count == 1:
        return plan
    one = plan.shape
    span = one.span * count
    if one.truncated and deviation:
        span = min(span, unrounded_span(one, deviation, count))
    size, bits = multisets(one.size, count), one.bits * count
    shape = Shape.within(one.reach * count, span, one.step, size, bits, one.truncated)
    if one.truncated or is_sparse(one.size, one.slots, count):
        half = one._replace(span=span * 2 // 3, bits=min(bits / 2, shape.bits))
        half = half._replace(size=min(multisets(one.size, count - count // 2), half.slots))
        seconds, memory = adding(half, half)[1]
        price = Price(seconds * (3 if count > 3 else 1) + 6e-5 * log2(count), memory)
    elif is_even:
        price = convolution.even_sum_price(shape.slots, bits)
    elif repeats_by_recurrence(count, one.slots, one.bits):
        price = convolution.weighted_sum_price(shape.slots, one.slots, bits, one.bits)
    else:
        price = convolution.packed_price(shape.slots, bits)
    return then([plan], lambda operand: operand.repeat(count), shape, price)
