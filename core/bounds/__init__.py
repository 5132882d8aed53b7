"""The lowest and the highest total of an expression, from its tree alone.

The bounds are never too narrow. They can be too wide where a gap between totals matters, as in
`abs(2*1d6-7)`, or where an unusual chain of modifiers follows an explosion that adds dice.
`core.bounds.reach` takes the time to get those right.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple, assert_never

from core.bounds.intervals import ZERO, Interval, Values, exactly
from core.bounds.pool_ends import pool_interval
from core.expression import (
    Absolute,
    Check,
    Comparison,
    Condition,
    Count,
    Expression,
    Extreme,
    Group,
    Keep,
    Labelled,
    Negation,
    Number,
    Pool,
    Product,
    Quotient,
    Selection,
    Sum,
    children,
    kept_ranks,
)
from core.faces import ENDLESS


class Bounds(NamedTuple):
    """`None` where there is no end."""

    low: int | None
    high: int | None

    @classmethod
    def of(cls, interval: Interval) -> Bounds:
        return cls(*(None if abs(end) == ENDLESS else end for end in interval))


def bounds(expression: Expression) -> Bounds:
    return Bounds.of(_interval(expression))


def _interval(node: Expression) -> Interval:
    if isinstance(node, Number):
        return exactly(node.value)
    if isinstance(node, Pool):
        return pool_interval(node)
    return interval_from(node, [_interval(child) for child in children(node)])


def interval_from(node: Expression, operands: Sequence[Interval]) -> Interval:
    """Of any node but a number or a pool, given the interval of each of its children."""
    assert not isinstance(node, Number | Pool)
    match node:
        case Sum() | Labelled():
            return reduce(Interval.plus, operands)
        case Negation():
            return operands[0].negated()
        case Absolute():
            return operands[0].absolute()
        case Product():
            return reduce(Interval.times, operands)
        case Quotient():
            return operands[0].over(operands[1], node.rounding)
        case Check():
            return _verdicts(operands[0], node.comparison, operands[1])
        case Extreme():
            return _chosen(operands, [Keep(node.end, 1)])
        case Group():
            return _chosen(operands, node.selections)
        case _:
            assert_never(node)


def _verdicts(left: Interval, comparison: Comparison, right: Interval) -> Interval:
    differences = Values.of(left.plus(right.negated()))
    return differences.scores(Count(Condition(comparison, 0)))


def _chosen(members: Sequence[Interval], selections: Iterable[Selection]) -> Interval:
    """No member can lower the total by rising, so the ends are all lowest and all highest."""
    lows, highs = (sorted(ends) for ends in zip(*members, strict=True))
    ranked = list(map(Interval, lows, highs))
    for selection in selections:
        staying = kept_ranks(selection, len(ranked))
        ranked = ranked[staying.start : staying.stop]
    return reduce(Interval.plus, ranked, ZERO)
