"""The values that a count or a size in parentheses can take, and how many dice that leaves."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from core.dice.bounds import bounds
from core.dice.bounds.handfuls import size_after
from core.dice.bounds.intervals import Interval, exactly
from core.dice.bounds.reach import telling_totals
from core.dice.expression import (
    Expression,
    Group,
    Labelled,
    Modifier,
    Pool,
    RolledPool,
    Sorted,
    Use,
    varies,
)
from core.dice.limits import MAX_DICE, MAX_SIDES
from core.errors import LimitError, NotationError
from core.parser.size import DiceAllowance, too_many_dice


class Amount(NamedTuple):
    """`values` are its `telling_totals`. `roll` is None if there are no dice."""

    values: Sequence[int]
    roll: Expression | None = None


def count_from(node: Expression) -> Amount:
    count = _amount(node, "The number of dice")
    if count.values[0] < 0:
        raise LimitError("The number of dice cannot be negative, and this goes below 0.")
    if count.values[-1] > MAX_DICE:
        raise too_many_dice()
    return count


def sides_from(node: Expression) -> Amount:
    sides = _amount(node, "The size of a die")
    if sides.values[0] < 1:
        raise LimitError("A die has at least one side, and this size goes below 1.")
    if sides.values[-1] > MAX_SIDES:
        raise LimitError(f"A die has at most {MAX_SIDES:,} sides, and this size goes above that.")
    return sides


def kept_sizes(node: Expression) -> list[Interval]:
    """How many dice or members it may keep. Empty if it is only a total."""
    modifiers: Sequence[Modifier]
    match node:
        case Labelled(operand) | Sorted(operand):
            return kept_sizes(operand)
        case Pool(count, _, modifiers, None):
            sizes = [exactly(count)]
        case RolledPool(rolled, _, Pool(_, _, modifiers, None)):
            sizes = [exactly(count) for count in count_from(rolled).values if count]
        case Group(members, modifiers):
            sizes = [exactly(len(members))]
        case Use(_, value, modifiers):
            sizes = kept_sizes(value)
        case _:
            return []
    return [reduce(size_after, modifiers, size) for size in sizes]


def _amount(node: Expression, what: str) -> Amount:
    DiceAllowance().spend(node)
    low, high = bounds(node)
    if low is None or high is None:
        raise NotationError(f"{what} needs an end, and this roll has none. Give it one with lim.")
    if not varies(node) and low == high:
        return Amount([low])
    return Amount(telling_totals(node, Interval(low, high)), node)
