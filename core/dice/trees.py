"""Walking a tree, and building one from the parts of another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import assert_never, cast

from core.dice.expression import (
    D20,
    Absolute,
    Check,
    Count,
    Expression,
    Extreme,
    Group,
    If,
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
)


def measuring(
    source: Pool | RolledPool | Group | Use, measure: Measure
) -> Pool | RolledPool | Measured:
    if isinstance(measure, Count) and isinstance(source, Pool):
        return replace(source, counting=measure)
    if isinstance(measure, Count) and isinstance(source, RolledPool):
        return replace(source, like=replace(source.like, counting=measure))
    return Measured(source, measure)


def looked_at(
    node: Expression, selections: tuple[Selection, ...] = ()
) -> Pool | RolledPool | Group:
    """A roll of its own that keeps the same dice or members: none, if this is only a total."""
    match node:
        case Use():
            return looked_at(node.value, node.selections + selections)
        case Labelled() | Sorted():
            return looked_at(node.operand, selections)
        case Pool(counting=None):
            return Pool(node.count, node.die, node.modifiers + selections)
        case RolledPool(like=Pool(count, die, modifiers, None)):
            return replace(node, like=Pool(count, die, modifiers + selections))
        case Group():
            return Group(node.members, node.selections + selections)
        case _:
            return Group(())


def children(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Sum():
            return node.terms
        case Number() | Pool() | Use():
            return ()
        case Negation() | Absolute() | Labelled() | Sorted():
            return (node.operand,)
        case Product():
            return node.factors
        case Quotient() | Remainder():
            return (node.dividend, node.divisor)
        case Extreme() | Group():
            return node.members
        case Check():
            return (node.left, node.right)
        case RolledPool():
            return (node.count,) if node.sides is None else (node.count, node.sides)
        case If():
            return (node.test, node.then, node.otherwise)
        case Let():
            return (node.value, node.body)
        case Measured():
            return (node.source,)
        case _:
            assert_never(node)


def with_children(node: Expression, new: Sequence[Expression]) -> Expression:
    """A new node like this one, with these in place of its `children`."""
    match node:
        case Number() | Pool() | Use():
            return replace(node)
        case Sum() | Product():
            return type(node)(tuple(new))
        case Negation() | Absolute() | Remainder() | If():
            return type(node)(*new)
        case Labelled():
            return Labelled(new[0], node.label)
        case Sorted():
            if isinstance(new[0], Pool | RolledPool | Measured):
                return Sorted(new[0], node.end)
            return new[0]
        case Quotient():
            return Quotient(new[0], new[1], node.rounding)
        case Extreme() | Group():
            return replace(node, members=tuple(new))
        case Check():
            return Check(new[0], node.comparison, new[1])
        case RolledPool():
            return RolledPool(new[0], None if node.sides is None else new[1], node.like)
        case Let():
            return Let(node.name, *new)
        case Measured():
            return measuring(cast("Pool | RolledPool | Group | Use", new[0]), node.measure)
        case _:
            assert_never(node)


def written_out(expression: Expression) -> Iterator[Expression]:
    """Every node, and each name's roll at each use. It is safe on a tree that is too deep."""
    waiting = [expression]
    while waiting:
        yield (node := waiting.pop())
        waiting += (node.value,) if isinstance(node, Use) else children(node)


def pools(node: Expression) -> Iterator[Pool]:
    """Every pool in the tree, from left to right."""
    waiting = [node]
    while waiting:
        if isinstance(node := waiting.pop(), Pool):
            yield node
        elif not isinstance(node, Number):
            waiting += (node.like,) if isinstance(node, RolledPool) else ()
            waiting += children(node)[::-1]


def has_d20(node: Expression) -> bool:
    return any(pool.die == D20 for pool in pools(node))


def varies(node: Expression) -> bool:
    """Whether it has dice, or uses a name."""
    return isinstance(node, Pool | RolledPool | Use) or any(map(varies, children(node)))


def terms_of(node: Expression) -> tuple[Expression, ...]:
    return node.terms if isinstance(node, Sum) else (node,)


def sum_of(terms: Iterable[Expression]) -> Expression:
    """One term is no sum, and none is 0."""
    first, *rest = tuple(terms) or (Number(0),)
    return Sum((first, *rest)) if rest else first


def constant(node: Expression) -> int | None:
    """The value of whole numbers that are only added and subtracted."""
    match node:
        case Number(value):
            return value
        case Labelled(operand):
            return constant(operand)
        case Negation(operand) if (inner := constant(operand)) is not None:
            return -inner
        case Sum(terms) if None not in (values := [constant(term) for term in terms]):
            return sum(filter(None, values))
    return None


def is_plain_sum(expression: Expression) -> bool:
    """Whether this only adds and subtracts numbers and unmodified numbered dice."""
    if isinstance(expression, Pool):
        return expression.die.is_numbered and not expression.modifiers and not expression.counting
    if isinstance(expression, Number | Sum | Negation | Labelled):
        return all(map(is_plain_sum, children(expression)))
    return False


def counts_successes(node: Expression) -> bool:
    """Whether the total is a number of successes: counted dice, perhaps with some added."""
    match node:
        case Pool(counting=counting) | RolledPool(like=Pool(counting=counting)):
            return counting is not None
        case Measured():
            return isinstance(node.measure, Count)
        case Use(value=result) | Let(body=result):
            return counts_successes(result)
        case Sum() | Negation() | Labelled() | Sorted() | If():
            terms = (node.then, node.otherwise) if isinstance(node, If) else children(node)
            rolled = list(filter(varies, terms))
            return bool(rolled) and all(map(counts_successes, rolled))
        case _:
            return False
