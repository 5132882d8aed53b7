"""The normal curve, for a sum of very many dice, with a limit on how wrong it can be.

The general limit is Berry and Esseen's. A sum of plain dice is symmetric and has no gaps, so its
error is far smaller: the first term of Edgeworth's series that remains, taken three times over.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import erfc, inf, prod, sqrt
from statistics import NormalDist
from typing import NamedTuple, assert_never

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
    Pool,
    Product,
    Quotient,
    Remainder,
    RolledPool,
    Sorted,
    Sum,
    Use,
    are_die_rules,
)
from core.dice.trees import children
from core.stats.distribution import Distribution
from core.stats.moments import moments

# Shevtsova's constant (2010), for parts that need not be alike.
_BERRY_ESSEEN = 0.56
# The term's peak is just under 0.05 for the worst die, a coin.
_EDGEWORTH = 0.15

# Beyond every tail, and within the range of a float.
_FAR = Fraction(10**30)

_TABLE_ROWS = 1000
_TABLE_OUTCOMES = 2**50


class NormalCurve(NamedTuple):
    mean: Fraction
    variance: Fraction
    margin: float

    def chance_below(self, total: int) -> float:
        distance = max(min(self.mean - total + Fraction(1, 2), _FAR), -_FAR)
        return erfc(distance / sqrt(2 * self.variance)) / 2

    def chance_between(self, low: int | None, high: int | None) -> Fraction:
        up_to_high = Fraction(1 if high is None else self.chance_below(high + 1))
        return up_to_high - Fraction(0 if low is None else self.chance_below(low))

    def quantile(self, chance: float) -> int:
        return round(self.mean + Fraction(NormalDist(0, sqrt(self.variance)).inv_cdf(chance)))

    def table(self) -> Distribution:
        """The curve in coarse steps, each with the chance of the totals nearest to it."""
        low, high = self.quantile(1e-9), self.quantile(1 - 1e-9)
        step = (high - low) // _TABLE_ROWS + 1
        edges = range(low + step - step // 2, high, step)
        below = [0, *(round(self.chance_below(edge) * _TABLE_OUTCOMES) for edge in edges)]
        ways = [upper - lower for lower, upper in pairwise([*below, _TABLE_OUTCOMES])]
        return Distribution.spaced(low, step, ways, _TABLE_OUTCOMES)


class _Pieces(NamedTuple):
    """Like independent parts of a sum."""

    number: int
    variance: float
    reach: float  # the furthest that one can be from its mean
    is_plain: bool


def normal_curve(expression: Expression) -> NormalCurve | None:
    whole = moments(expression)
    if whole is None or not whole.variance:
        return None
    pieces = [each for each in _pieces(expression, 1) if each.variance]
    variance = float(whole.variance)
    if all(each.is_plain for each in pieces):
        margin = _EDGEWORTH * sum(each.number * each.variance**2 for each in pieces) / variance**2
    else:
        cubes = sum(each.number * each.variance * each.reach for each in pieces)
        margin = _BERRY_ESSEEN * cubes / variance**1.5
    return NormalCurve(whole.mean, whole.variance, margin)


def _pieces(node: Expression, scale: int) -> list[_Pieces]:
    match node:
        case Sum() | Negation() | Labelled():
            return [each for child in children(node) for each in _pieces(child, scale)]
        case Product():
            rolls = [factor for factor in node.factors if not isinstance(factor, Number)]
            times = prod(factor.value for factor in node.factors if isinstance(factor, Number))
            if len(rolls) == 1:
                return _pieces(rolls[0], scale * abs(times))
            return [_like(1, node, scale)]
        case Pool() if are_die_rules(node.modifiers):
            is_plain = isinstance(node.die.faces, range) and not (node.modifiers or node.counting)
            return [_like(node.count, replace(node, count=1), scale, is_plain and scale == 1)]
        case Pool() | Number() | Absolute() | Quotient() | Extreme() | Group() | Check():
            return [_like(1, node, scale)]
        case Sorted():
            return _pieces(node.operand, scale)
        case RolledPool() | Remainder() | If() | Let() | Use() | Measured():
            return [_like(1, node, scale)]
        case _:
            assert_never(node)


def _like(number: int, node: Expression, scale: int, is_plain: bool = False) -> _Pieces:
    one = moments(node)
    low, high = bounds(node)
    if one is None or low is None or high is None:
        return _Pieces(1, inf, inf, is_plain=False)
    reach = float(max(high - one.mean, one.mean - low) * scale)
    return _Pieces(number, float(one.variance * scale**2), reach, is_plain)
