"""Rolls so small that choosing a method would take longer than working them out.

These are short sums of numbered dice, each pool with at most one keep, drop or reroll.
Anything else is declined, and goes to `counting`.
"""

from operator import sub

from core.dice.expression import (
    End,
    Expression,
    Labelled,
    Negation,
    Number,
    Pool,
    Reroll,
    Selection,
    kept_ranks,
)
from core.dice.faces import Faces
from core.dice.trees import terms_of
from core.stats.convolution import even_sum
from core.stats.distribution import Distribution
from core.stats.methods.keep import keep

# The most that any such roll takes.
SMALL_ROLL_SECONDS = 0.005

_MOST_TERMS = 4
_MOST_FACES = 600  # among all the dice of the roll
_MOST_RANKED_DICE = 20
_MOST_RANKED_FACES = 200


def small_roll(expression: Expression) -> Distribution | None:
    terms = terms_of(expression)
    if len(terms) > _MOST_TERMS:
        return None
    signed, bonus = [], 0
    for term in terms:
        sign = 1
        while isinstance(term, (Negation, Labelled)):
            sign = -sign if isinstance(term, Negation) else sign
            term = term.operand
        if isinstance(term, Number):
            bonus += sign * term.value
        elif isinstance(term, Pool):
            signed.append((sign, term))
        else:
            return None
    if sum(pool.count * pool.die.sides for _, pool in signed) > _MOST_FACES:
        return None
    total = None
    for sign, pool in signed:
        if (rolled := _of_pool(pool)) is None:
            return None
        rolled = rolled if sign > 0 else -rolled
        total = rolled if total is None else total + rolled
    return total.shifted(bonus) if bonus and total is not None else total


def _of_pool(pool: Pool) -> Distribution | None:
    count, faces = pool.count, pool.die.faces
    if pool.counting or len(pool.modifiers) > 1 or not isinstance(faces, range):
        return None
    if not pool.modifiers:
        totals = range(faces[0] * count, faces[-1] * count + 1)
        return Distribution(totals, even_sum(count, len(faces)), len(faces) ** count)
    (rule,) = pool.modifiers
    if isinstance(rule, Selection):
        return _ranked(count, faces, kept_ranks(rule, count))
    if isinstance(rule, Reroll):
        fresh = Faces.on(pool.die)
        return Distribution.of(fresh.rerolled(rule, fresh)).repeat(count)
    return None


def _ranked(count: int, faces: range, ranks: range) -> Distribution | None:
    sides, kept = len(faces), len(ranks)
    if not 0 < kept < count <= _MOST_RANKED_DICE or count * sides > _MOST_RANKED_FACES:
        return None
    if ranks.start and ranks.stop < count:
        return None
    if kept == 1:
        # The highest is at most t in t**count ways, and the lowest is its mirror image.
        at_most = [face**count for face in range(sides + 1)]
        ways = list(map(sub, at_most[1:], at_most))
        return Distribution(faces, ways if ranks.start else ways[::-1], at_most[-1])
    end = End.HIGHEST if ranks.start else End.LOWEST
    return keep(Distribution(faces, [1] * sides, sides), count, end, kept)
