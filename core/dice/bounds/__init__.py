"""The lowest and the highest total of an expression, from its tree alone.

The bounds are never too narrow. They can be too wide where a gap between totals matters, as in
`abs(2*1d6-7)`, or where an unusual chain of modifiers follows an explosion that adds dice.
`reach` takes the time to get those right. Both let each use of a name vary by itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple, TypeAlias, assert_never

from core.dice.bounds.handfuls import Handful
from core.dice.bounds.intervals import ZERO, Interval, Values, exactly
from core.dice.bounds.pool_ends import pool_interval
from core.dice.expression import (
    Absolute,
    Check,
    Comparison,
    Condition,
    Count,
    Expression,
    Extreme,
    Group,
    If,
    Keep,
    Labelled,
    Let,
    Measure,
    Measured,
    Negation,
    Number,
    Pool,
    Product,
    Quotient,
    Remainder,
    RolledPool,
    Selection,
    Sorted,
    Sum,
    Use,
    are_die_rules,
    children,
    measuring,
    staying_ranks,
)
from core.dice.faces import ENDLESS

# By each node's identity, which holding it keeps its own. Without this, names that are built on
# names would take exponential time.
Known: TypeAlias = dict[int, tuple[Expression, Interval]]
_Source: TypeAlias = Pool | RolledPool | Group


class Bounds(NamedTuple):
    """`None` where there is no end."""

    low: int | None
    high: int | None

    @classmethod
    def of(cls, interval: Interval) -> Bounds:
        return cls(*(None if abs(end) == ENDLESS else end for end in interval))


def bounds(expression: Expression) -> Bounds:
    return Bounds.of(interval_of(expression, {}))


def interval_of(node: Expression, known: Known) -> Interval:
    if id(node) not in known:
        known[id(node)] = node, _worked_out(node, known)
    return known[id(node)][1]


def _worked_out(node: Expression, known: Known) -> Interval:
    if isinstance(node, Number):
        return exactly(node.value)
    if isinstance(node, Pool):
        return pool_interval(node)
    if isinstance(node, RolledPool):
        return _rolled_pool(node, known)
    if isinstance(node, Measured):
        return _measured(_looked_at(node.source), node.measure, known)
    if isinstance(node, Use):
        return interval_of(_looked_at(node) if node.selections else node.value, known)
    return interval_from(node, [interval_of(child, known) for child in children(node)])


def _rolled_pool(node: RolledPool, known: Known) -> Interval:
    count = _count(node, known)
    ends = Handful.kept_by(node.like, count).total(node.like.counting)
    if node.sides is None and are_die_rules(node.like.modifiers):
        return ends.shared(pool_interval(replace(node.like, count=1)).times(count))
    return ends


def _count(node: RolledPool, known: Known) -> Interval:
    return Interval(*(max(end, 0) for end in interval_of(node.count, known)))


def _looked_at(node: Expression, selections: tuple[Selection, ...] = ()) -> _Source:
    """A roll of its own that keeps the same dice or members."""
    match node:
        case Use():
            return _looked_at(node.value, node.selections + selections)
        case Labelled() | Sorted():
            return _looked_at(node.operand, selections)
        case Pool():
            return Pool(node.count, node.die, node.modifiers + selections)
        case RolledPool(like=like):
            return replace(node, like=Pool(like.count, like.die, like.modifiers + selections))
        case Group():
            return Group(node.members, node.selections + selections)
        case _:
            return Group(())


def _measured(source: _Source, measure: Measure, known: Known) -> Interval:
    if isinstance(source, Group):
        members = [interval_of(member, known) for member in source.members]
        if source.selections:
            members = _ranked(members, source.selections)
        if isinstance(measure, Count):
            scores = (Handful.of([member]).measured(measure) for member in members)
            return reduce(Interval.plus, scores, ZERO)
        return Handful.of(members).measured(measure)
    if isinstance(measure, Count):
        return interval_of(measuring(source, measure), known)
    if isinstance(source, RolledPool):
        return Handful.kept_by(source.like, _count(source, known)).measured(measure)
    return Handful.kept_by(source, exactly(source.count)).measured(measure)


def interval_from(node: Expression, operands: Sequence[Interval]) -> Interval:
    """Of a node that needs nothing but the total of each of its children."""
    assert not isinstance(node, Number | Pool | RolledPool | Use | Measured)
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
        case Remainder():
            return operands[0].remainder(operands[1])
        case Let() | Sorted():
            return operands[-1]
        case If():
            test, then, otherwise = operands
            if test == ZERO:
                return otherwise
            return then.hull(otherwise) if test.low <= 0 <= test.high else then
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
    return reduce(Interval.plus, _ranked(members, selections), ZERO)


def _ranked(members: Sequence[Interval], selections: Iterable[Selection]) -> list[Interval]:
    """No member can lower a rank by rising, so the ends are all lowest and all highest."""
    lows, highs = sorted(low for low, _ in members), sorted(high for _, high in members)
    return [Interval(lows[rank], highs[rank]) for rank in staying_ranks(len(members), selections)]
