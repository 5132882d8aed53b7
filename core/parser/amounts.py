"""The values that a count or a size in parentheses can take, and how many dice that leaves."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import add, mul
from typing import NamedTuple

from core.dice.bounds import bounds
from core.dice.expression import (
    Expression,
    Group,
    If,
    Labelled,
    Modifier,
    Negation,
    Number,
    Pool,
    Product,
    RolledPool,
    Sorted,
    Sum,
    Use,
    children,
    varies,
)
from core.dice.limits import MAX_DICE, MAX_SIDES
from core.errors import LimitError, NotationError
from core.parser.pool_checks import Size
from core.parser.size import DiceAllowance, too_many_dice

# Beyond this many values, the gaps between them are not looked for.
_MOST_LISTED = 32


class Amount(NamedTuple):
    """`values` rise, and may hold some that cannot occur. `roll` is None if there are no dice."""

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


def telling_counts(counts: Sequence[int]) -> list[int]:
    """Enough of the counts above 0 that a modifier which suits these suits them all."""
    telling = [*counts[:3], *counts[-2:]] if isinstance(counts, range) else counts
    return [count for count in telling if count]


def kept_sizes(node: Expression) -> list[Size]:
    """How many dice or members it may keep. Empty if it is only a total."""
    modifiers: Sequence[Modifier]
    match node:
        case Labelled(operand) | Sorted(operand):
            return kept_sizes(operand)
        case Pool(count, _, modifiers, None):
            sizes = [Size(count, count)]
        case RolledPool(rolled, _, Pool(_, _, modifiers, None)):
            sizes = [Size(count, count) for count in telling_counts(count_from(rolled).values)]
        case Group(members, modifiers):
            sizes = [Size(len(members), len(members))]
        case Use(_, value, modifiers):
            sizes = kept_sizes(value)
        case _:
            return []
    return [reduce(Size.after_rolled, modifiers, size) for size in sizes]


def _amount(node: Expression, what: str) -> Amount:
    DiceAllowance().spend(node)
    low, high = bounds(node)
    if low is None or high is None:
        raise NotationError(f"{what} needs an end, and this roll has none. Give it one with lim.")
    if low == high and not varies(node):
        return Amount([low])
    listed = _listed(node)
    if listed is None:
        return Amount(range(low, high + 1), node)
    return Amount(sorted({low, high, *(value for value in listed if low < value < high)}), node)


def _listed(node: Expression) -> set[int] | None:
    """All that it can come to, and perhaps more, if that is only a few values."""
    match node:
        case Number(value):
            return {value}
        case Pool(1, die, (), None) if die.sides <= _MOST_LISTED:
            return set(die.faces)
        case Labelled(inner) | Use(_, inner, ()):
            return _listed(inner)
        case Negation(inner):
            values = _listed(inner)
            return values and {-value for value in values}
        case If(_, then, otherwise):
            first, second = _listed(then), _listed(otherwise)
            return first and second and first | second
        case Sum() | Product():
            join = add if isinstance(node, Sum) else mul
            values, *rest = map(_listed, children(node))
            for more in rest:
                if not (values and more) or len(values) > _MOST_LISTED:
                    return None
                values = {join(*pair) for pair in product(values, more)}
            return values
    low, high = bounds(node)
    if low is None or high is None or high - low >= _MOST_LISTED:
        return None
    return set(range(low, high + 1))
