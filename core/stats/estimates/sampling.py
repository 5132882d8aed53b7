"""An estimate from rolling. The seed comes from the tree, so the same dice get the same answer.

The number of rolls is settled beforehand from their expected cost, for the same reason.

The rolling follows the roller's rules but keeps no record of the dice, which makes it several
times as quick, and so gives narrower margins in the same time. Whatever has its dice
looked at, or rolled in stages, is left to the roller itself.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, repeat
from math import log, log2, sqrt
from random import Random
from typing import assert_never

from core.dice.expression import (
    Absolute,
    Clamp,
    DieRule,
    Drop,
    End,
    Explode,
    Explosion,
    Expression,
    Keep,
    KeepMiddle,
    Labelled,
    Limited,
    Measured,
    Negation,
    Number,
    Part,
    Pool,
    Reroll,
    RolledPool,
    Selection,
    Unique,
    Use,
    adds_dice,
    children,
    kept_ranks,
    pools,
)
from core.dice.faces import Faces
from core.dice.limits import MAX_DICE
from core.roller import roll_once
from core.stats.column_arithmetic import Arithmetic, totals_from
from core.stats.distribution import Distribution
from core.stats.methods.one_die import traits
from core.stats.simplify import are_rules

# A margin is to be exceeded no more than once in a hundred estimates.
_RISK = 0.01
_DEVIATIONS = 2.576  # the normal curve leaves that risk beyond this many

_FEWEST_ROLLS = 4
_MOST_ROLLS = 250_000
_SHORTEST_SECONDS = 0.15
_LONGEST_SECONDS = 2.5

# How many times as long a pool takes when every die is recorded.
_ROLLER_FACTOR = 5


def sample(part: Part, rolls: int) -> tuple[Distribution, int]:
    """The totals of so many rolls, and how many of them met the target."""
    source = Random(repr(part.expression))
    rolled = list(islice(totals(part.expression, source), rolls))
    successes = 0
    if target := part.target:
        successes = sum(map(target.comparison.holds, rolled, totals(target.against, source)))
    return Distribution.tallied(Counter(rolled), rolls), successes


def chance_margin(rolls: int) -> float:
    """For every chance of "at least" or "at most" at once (Dvoretzky, Kiefer and Wolfowitz)."""
    return min(sqrt(log(2 / _RISK) / (2 * rolls)), 1.0)


def mean_margin(rolls: int, deviation: float, span: int) -> float:
    if not deviation:
        # Every roll was alike, which leaves room for other totals only if they are this rare.
        return span * min(-log(_RISK) / rolls, 1.0)
    # The second factor is a little more than Student's, for a small sample.
    return _DEVIATIONS * (1 + 5 / (rolls - 1)) * deviation / sqrt(rolls)


def affordable_rolls(part: Part, seconds: float) -> tuple[int, float]:
    """How many rolls to make within a budget, and the seconds that they will take."""
    each = sum(map(_seconds_per_total, part.expressions), 1e-6)
    allowed = min(max(seconds / 3, _SHORTEST_SECONDS), _LONGEST_SECONDS)
    rolls = min(max(int(allowed / each), _FEWEST_ROLLS), _MOST_ROLLS)
    # A round number reads better in "from 2,400 rolls".
    rolls -= rolls % 10 ** max(len(str(rolls)) - 2, 0)
    return rolls, rolls * each


def totals(node: Expression, source: Random) -> Iterator[int]:
    """An endless stream of them."""
    if isinstance(node, Number):
        return repeat(node.value)
    if isinstance(node, Arithmetic):
        return totals_from(node, [totals(child, source) for child in children(node)])
    if isinstance(node, Pool) and are_rules(node.modifiers):
        return _pool_totals(node, node.modifiers, source)
    return (roll_once(part, source).total for part in repeat(Part(node)))


def _pool_totals(pool: Pool, rules: Sequence[DieRule | Selection], source: Random) -> Iterator[int]:
    faces, sides, random = pool.die.faces, pool.die.sides, source.random

    def fresh() -> int:
        return faces[int(random() * sides)]

    while True:
        values = source.choices(faces, k=pool.count)
        for rule in rules:
            values = _modified(values, rule, fresh)
        yield sum(values if pool.counting is None else map(pool.counting.score, values))


def _modified(values: list[int], rule: DieRule | Selection, fresh: Callable[[], int]) -> list[int]:
    match rule:
        case Keep() | Drop() | KeepMiddle():
            ranks = kept_ranks(rule, len(values))
            return sorted(values)[ranks.start : ranks.stop]
        case Clamp():
            return list(map(max if rule.end is End.LOWEST else min, values, repeat(rule.limit)))
        case Reroll():
            return [_rerolled(rule, fresh) if rule.matches(value) else value for value in values]
        case Explode():
            matches = rule.condition.matches
            if rule.kind is Explosion.COMPOUND:
                return [
                    each + sum(_chain(rule, fresh)) if matches(each) else each for each in values
                ]
            return values + [die for each in values if matches(each) for die in _chain(rule, fresh)]
        case _:
            assert_never(rule)


def _rerolled(rule: Reroll, fresh: Callable[[], int]) -> int:
    face = fresh()
    while not rule.once and rule.matches(face):
        face = fresh()
    return face


def _chain(rule: Explode, fresh: Callable[[], int]) -> Sequence[int]:
    added = [fresh()]
    while rule.kind is not Explosion.ONCE and rule.condition.matches(added[-1]):
        added.append(fresh())
    return [face - 1 for face in added] if rule.kind is Explosion.PENETRATE else added


def _seconds_per_total(node: Expression) -> float:
    match node:
        case Pool() if are_rules(node.modifiers):
            return _seconds_per_pool(node)
        case Number():
            return 3e-7
        case Negation() | Absolute() | Labelled():
            return 4e-7 + _seconds_per_total(node.operand)
    if isinstance(node, Arithmetic):
        return 3e-7 + sum(1e-7 + _seconds_per_total(child) for child in children(node))
    return _seconds_by_roller(node)


def _seconds_by_roller(node: Expression) -> float:
    seconds = 4e-6 + sum(map(_seconds_by_roller, children(node)))
    match node:
        case Pool():
            return seconds + _ROLLER_FACTOR * _seconds_per_pool(node)
        case RolledPool():
            return seconds + _seconds_by_roller(node.like)
        case Use(_, value, selections):
            return seconds + _dice_in(value) * 1.5e-6 * (1 + len(selections))
        case Measured(source):
            return seconds + _dice_in(source) * 1e-6
    return seconds


def _dice_in(node: Expression) -> int:
    return sum(pool.count for pool in pools(node))


def _seconds_per_pool(pool: Pool) -> float:
    fresh = Faces.on(pool.die)
    dice = float(pool.count)
    seconds = 1.2e-6 + dice * 1.5e-7
    for place, rule in enumerate(pool.modifiers):
        match rule:
            case Keep() | Drop() | KeepMiddle():
                seconds += 2e-6 + dice * log2(dice + 1) * 1.3e-8
                dice = max(len(kept_ranks(rule, round(dice))), 1)
            case Clamp():
                seconds += 1.5e-6 + dice * 1.5e-7
            case Reroll() | Explode():
                conditions = traits(rule).conditions
                # After other rules the share that meets it is not known, so a high one is taken.
                met = 0.7 if place else fresh.split(*conditions)[0].weight / fresh.outcomes
                more = min(dice * met * traits(rule).expected_rolls(fresh), MAX_DICE)
                test = 3e-7 if isinstance(rule, Explode) else 5e-7 + 2.5e-7 * len(conditions)
                seconds += 2e-6 + (dice + more) * test + more * 4e-7
                dice = min(dice + more if isinstance(rule, Explode) else dice, MAX_DICE)
            case Unique():
                # The last die may have to find the one face that is left.
                tries = fresh.outcomes / max(fresh.size - dice + 1, 1)
                seconds += 2e-6 + dice * (3e-7 + 5e-7 * min(tries, dice))
            case Limited():
                added = min(rule.limit, MAX_DICE)
                seconds += 2e-6 + (dice + added) * 8e-7
                dice += added if adds_dice(rule) else 0
            case _:
                assert_never(rule)
    return seconds + (dice * 5e-7 if pool.counting else 0)
