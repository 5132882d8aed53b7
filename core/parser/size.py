"""Holds a tree to the limits on nesting, dice and totals, and keeps zero out of its divisors.

The limit on totals covers every step of the arithmetic.
"""

from math import prod
from typing import Any, assert_never

from core.bounds import bounds
from core.errors import LimitError, NotationError
from core.expression import (
    Absolute,
    Check,
    Expression,
    Extreme,
    Group,
    Labelled,
    Negation,
    Number,
    Pool,
    Product,
    Quotient,
    Sum,
    children,
)
from core.game import Game
from core.limits import MAX_DICE, MAX_NESTING, MAX_TOTAL
from core.parser.pool_checks import expected_rolls, pool_reach

# Expected rolls are floats, and a request exactly at the limit must not be rounded over it.
_ROUNDING_SLACK = 1e-6


def too_deep() -> LimitError:
    return LimitError(f"This is nested too deeply: the limit is {MAX_NESTING} levels.")


def too_many_dice() -> LimitError:
    return LimitError(
        f"That is too many dice: the limit is {MAX_DICE:,} in a request, "
        "counting repeats and the rerolls and explosions to be expected."
    )


def check_divisor(divisor: Expression) -> None:
    DiceAllowance().spend(divisor)
    low, high = bounds(divisor)
    if (low is None or low <= 0) and (high is None or high >= 0):
        raise NotationError("The range of this divisor includes 0, and nothing divides by 0.")


class DiceAllowance:
    """The dice of one request."""

    __slots__ = ("_repeats", "_rolls")

    def __init__(self) -> None:
        self._rolls = 0.0
        self._repeats = 1

    def spend(self, expression: Expression, repeats: int = 1) -> None:
        self._repeats = repeats
        self._reach(expression, 0)

    def spend_on_check(self, check: Game[Any], repeats: int) -> None:
        for kind, count in check.handful().items():
            ending = sum(check.adds(kind, face) != kind for face in range(1, kind.sides + 1))
            self._rolls += repeats * count * kind.sides / ending
        if self._rolls > MAX_DICE + _ROUNDING_SLACK:
            raise too_many_dice()

    def _reach(self, node: Expression, depth: int) -> int:
        """How far from zero the node's total can be. Rough, until it nears the limit."""
        if isinstance(node, Pool):
            self._rolls += expected_rolls(node) * self._repeats
            if not self._rolls <= MAX_DICE + _ROUNDING_SLACK:
                raise too_many_dice()
            reach = pool_reach(node)
        elif isinstance(node, Number):
            reach = node.value
        elif isinstance(node, (Negation, Labelled)):
            reach = self._reach(node.operand, depth)
        elif depth == MAX_NESTING:
            raise too_deep()
        elif isinstance(node, Sum):
            reach = 0
            for term in node.terms:
                reach += self._reach(term, depth + 1)
        else:
            reach = _combined(node, [self._reach(child, depth + 1) for child in children(node)])
        if reach > MAX_TOTAL:
            reach = _within_limit(_tightened(node, reach))
        return reach


def _combined(
    node: Group | Absolute | Extreme | Product | Quotient | Check, reaches: list[int]
) -> int:
    match node:
        case Group():
            return sum(reaches)
        case Absolute() | Extreme():
            return max(reaches)
        case Product():
            if all(reaches) and prod(reaches) <= MAX_TOTAL:
                return prod(reaches)
            product = 1
            for factor, reach in zip(node.factors, reaches, strict=True):
                product = _within_limit(product * _tightened(factor, reach))
            return product
        case Quotient():
            divisor = node.divisor.value if isinstance(node.divisor, Number) else 1
            return -(-reaches[0] // divisor)
        case Check():
            return 1
        case _:
            assert_never(node)


def _tightened(node: Expression, reach: int) -> int:
    low, high = bounds(node)
    return reach if low is None or high is None else min(reach, max(-low, high))


def _within_limit(reach: int) -> int:
    if reach > MAX_TOTAL:
        raise LimitError(
            f"A total could grow too large: at every step it must stay within ±{MAX_TOTAL:,}."
        )
    return reach
