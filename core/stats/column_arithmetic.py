"""The nodes that roll nothing themselves, worked out for many rolls at once."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from operator import mod, neg
from typing import TypeAlias, assert_never

from core.dice.expression import (
    Absolute,
    Check,
    End,
    Extreme,
    Group,
    If,
    Labelled,
    Negation,
    Product,
    Quotient,
    Remainder,
    Sorted,
    Sum,
    staying_ranks,
)

Arithmetic: TypeAlias = (
    Sum
    | Labelled
    | Sorted
    | Negation
    | Absolute
    | Product
    | Quotient
    | Remainder
    | Check
    | Extreme
    | Group
    | If
)


def totals_from(node: Arithmetic, operands: Sequence[Iterable[int]]) -> Iterator[int]:
    """Its total in each roll, given those of each of its children."""
    rows = zip(*operands, strict=True)
    match node:
        case Sum() | Labelled() | Sorted():
            return map(sum, rows)
        case Negation():
            return map(neg, operands[0])
        case Absolute():
            return map(abs, operands[0])
        case Product():
            return map(prod, rows)
        case Quotient():
            return map(node.rounding.divide, *operands)
        case Remainder():
            return map(mod, *operands)
        case Check():
            return map(int, map(node.comparison.holds, *operands))
        case Extreme():
            return map(max if node.end is End.HIGHEST else min, rows)
        case Group():
            return map(sum, kept_from(node, operands))
        case If():
            return (then if test else otherwise for test, then, otherwise in rows)
        case _:
            assert_never(node)


def kept_from(group: Group, members: Sequence[Iterable[int]]) -> Iterator[list[int]]:
    """The totals that it keeps in each roll."""
    ranks = staying_ranks(len(members), group.selections)
    return (sorted(row)[ranks.start : ranks.stop] for row in zip(*members, strict=True))
