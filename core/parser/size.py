"""Holds a tree to the limits on nesting, dice and totals, and keeps zero out of its divisors.

The limit on totals covers every step of the arithmetic.
"""

from math import prod
from typing import Any, assert_never

from core.dice.bounds import bounds
from core.dice.expression import (
    Absolute,
    Check,
    Expression,
    Extreme,
    Group,
    If,
    Labelled,
    Let,
    Measured,
    Negation,
    Number,
    Part,
    Pool,
    Product,
    Quotient,
    Remainder,
    RolledPool,
    Sorted,
    Sum,
    Use,
    children,
)
from core.dice.limits import MAX_DICE, MAX_NESTING, MAX_TOTAL
from core.errors import LimitError, NotationError
from core.game import Game
from core.parser.pool_checks import expected_rolls, most_rolls, pool_reach

# Expected rolls are floats, and a request exactly at the limit must not be rounded over it.
_ROUNDING_SLACK = 1e-6

# Of groups, in a request with its repeats. Only repeats within groups can come to so many.
_MOST_MEMBERS = 50_000
# Likewise. A reply writes a label out for each roll of its term.
_MOST_LABEL_CHARACTERS = 200_000


def too_deep() -> LimitError:
    return LimitError(f"This is nested too deeply: the limit is {MAX_NESTING} levels.")


def too_many_dice() -> LimitError:
    return LimitError(
        f"That is too many dice: the limit is {MAX_DICE:,} in a request, "
        "counting repeats and the rerolls and explosions to be expected."
    )


def given_twice(name: str) -> NotationError:
    return NotationError(f"The name ${name} is given more than once in this roll.")


def check_divisor(divisor: Expression) -> None:
    DiceAllowance().spend(divisor)
    low, high = bounds(divisor)
    if (low is None or low <= 0) and (high is None or high >= 0):
        raise NotationError("The range of this divisor includes 0, and nothing divides by 0.")


class DiceAllowance:
    """The dice of one request."""

    __slots__ = ("_labels", "_members", "_names", "_repeats", "_rolls")

    def __init__(self) -> None:
        self._rolls = 0.0
        self._members = self._labels = 0
        self._repeats = 1
        self._names: tuple[str, ...] = ()

    def spend(self, expression: Expression, repeats: int = 1) -> None:
        self._repeats, self._names = repeats, ()
        self._reach(expression, 0)

    def spend_on_part(self, part: Part) -> None:
        if strike := part.strike:
            self.spend(strike.roll, part.repeats)
            self._repeats = 1 if strike.is_save else part.repeats
            _within_limit(part.repeats * self._reach(strike.critical_damage, 0))
            return
        self.spend(part.expression, part.repeats)
        if part.goal and (target := part.target):
            self._reach(target.against, 0)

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
        elif isinstance(node, (Negation, Labelled, Sorted)):
            if isinstance(node, Labelled):
                self._spend_label(node.label)
            reach = self._reach(node.operand, depth)
        elif depth == MAX_NESTING:
            raise too_deep()
        elif isinstance(node, Sum):
            reach = 0
            for term in node.terms:
                reach += self._reach(term, depth + 1)
        elif isinstance(node, (RolledPool, Measured, Let, Use)):
            reach = self._reach_in_stages(node, depth + 1)
        else:
            if isinstance(node, Group):
                self._spend_members(len(node.members))
            reach = _combined(node, [self._reach(child, depth + 1) for child in children(node)])
        if reach > MAX_TOTAL:
            reach = _within_limit(_tightened(node, reach))
        return reach

    def _reach_in_stages(self, node: RolledPool | Measured | Let | Use, depth: int) -> int:
        match node:
            case RolledPool():
                for child in children(node):
                    self._reach(child, depth)
                # A small die is rerolled, or explodes, more often than a large one, or less.
                sides = None if node.sides is None else bounds(node.sides).low
                smallest = node.pool(node.like.count, sides)
                self._rolls += self._repeats * max(
                    expected_rolls(smallest) - expected_rolls(node.like), 0
                )
                return max(self._reach(node.like, depth), _within_limit(pool_reach(smallest)))
            case Measured():
                self._reach(node.source, depth)
                return 2 * _most_values(node.source)
            case Let():
                if node.name in self._names:
                    raise given_twice(node.name)
                self._names += (node.name,)
                self._reach(node.value, depth)
                return self._reach(node.body, depth)
            case Use():
                return self._reach_of_use(node, depth)
            case _:
                assert_never(node)

    def _reach_of_use(self, use: Use, depth: int) -> int:
        """A use rolls nothing, but it is as much work to go through the dice again."""
        names, self._names = self._names, ()
        try:
            reach = self._reach(use.value, depth)
        except LimitError:
            if self._rolls <= MAX_DICE + _ROUNDING_SLACK:
                raise
            raise LimitError(
                f"That is too many dice: the limit is {MAX_DICE:,} in a request, "
                "and each use of a name counts its dice again."
            ) from None
        self._names = names
        return reach

    def _spend_label(self, label: str) -> None:
        self._labels += len(label) * self._repeats
        if self._labels > _MOST_LABEL_CHARACTERS:
            raise LimitError(
                "Written out for each repeat, the labels are too long: the limit is "
                f"{_MOST_LABEL_CHARACTERS:,} characters. Put the words in a comment, after #."
            )

    def _spend_members(self, count: int) -> None:
        self._members += count * self._repeats
        if self._members > _MOST_MEMBERS:
            raise LimitError(
                f"That is too many members of groups: the limit is {_MOST_MEMBERS:,} in a request."
            )


def _most_values(source: Expression) -> int:
    """A limit on how many dice or members it keeps."""
    while isinstance(source, Use | Labelled | Sorted):
        source = source.value if isinstance(source, Use) else source.operand
    pool = source.like if isinstance(source, RolledPool) else source
    return most_rolls(pool) if isinstance(pool, Pool) else len(children(source))


def _combined(
    node: Group | Absolute | Extreme | Product | Quotient | Remainder | If | Check,
    reaches: list[int],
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
        case Remainder():
            return reaches[1]
        case If():
            return max(reaches[1:])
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
