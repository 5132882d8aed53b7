"""Tree and randomizer in, every die and the total out.

This module is the definition of what the notation means: the statistics are tested against it.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Any, assert_never

from core.errors import NotationError
from core.expression import (
    Absolute,
    Check,
    Clamp,
    Dice,
    Die,
    Drop,
    Explode,
    Explosion,
    Expression,
    Extreme,
    Group,
    Keep,
    Labelled,
    Modifier,
    Negation,
    Number,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Request,
    Reroll,
    Selection,
    Sum,
    children,
    kept_ranks,
    only_part,
    rolls_again,
)
from core.outcome import Outcome, PoolDie, Rolled
from core.randomizers import Randomizer, SystemRandomizer, draw
from core.systems import play

_SYSTEM = SystemRandomizer()
_SECONDS_A_STEP, _QUICK_SECONDS = 3e-6, 0.003
_STEPS_FOR_A_GAME_DIE = 8


def roll(dice: Dice, randomizer: Randomizer | None = None) -> Outcome:
    """Make one roll. For repeats, or rolls joined by `;`, use `roll_all`."""
    part = only_part(dice)
    if part.repeats > 1:
        raise NotationError("This takes one roll, not a repeat.")
    return roll_once(part, randomizer)


def roll_all(request: Request, randomizer: Randomizer | None = None) -> list[list[Any]]:
    """A list for each part, with an `Outcome` for each of its repeats, or a game's `Played`."""
    return [
        [
            play(part.check, randomizer) if isinstance(part, Play) else roll_once(part, randomizer)
            for _ in range(part.repeats)
        ]
        for part in request.parts
    ]


def roll_once(part: Part, randomizer: Randomizer | None = None) -> Outcome:
    """One roll of `part`, however often it is to be repeated."""
    source = _SYSTEM if randomizer is None else randomizer
    rolled = _evaluate(part.expression, source)
    if part.goal and (target := part.target):
        return Outcome(part, rolled, _evaluate(target.against, source))
    return Outcome(part, rolled)


def is_large(request: Request) -> bool:
    """Whether rolling it and writing it out may take more than a few milliseconds."""
    return rolling_seconds(request.parts) > _QUICK_SECONDS


def rolling_seconds(parts: Iterable[Part | Play]) -> float:
    """Roughly, and on the high side."""
    return _SECONDS_A_STEP * sum(part.repeats * _steps_of_part(part) for part in parts)


def _steps_of_part(part: Part | Play) -> int:
    if isinstance(part, Play):
        return _STEPS_FOR_A_GAME_DIE * sum(part.check.handful().values())
    return sum(map(_steps, part.expressions))


def _steps(node: Expression) -> int:
    if not isinstance(node, Pool):
        return 1 + sum(map(_steps, children(node)))
    # A reroll or an explosion may go through most of the faces before it stops.
    repeating = any(map(rolls_again, node.modifiers))
    return node.count * (1 + len(node.modifiers)) * (node.die.sides if repeating else 1)


def _evaluate(node: Expression, randomizer: Randomizer) -> Rolled:
    if isinstance(node, Number):
        return Rolled(node, node.value)
    if isinstance(node, Pool):
        return _roll_pool(node, randomizer)
    operands = tuple([_evaluate(child, randomizer) for child in children(node)])
    totals = [operand.total for operand in operands]
    match node:
        case Sum() | Labelled():
            total = sum(totals)
        case Negation():
            total = -totals[0]
        case Absolute():
            total = abs(totals[0])
        case Product():
            total = prod(totals)
        case Quotient():
            total = node.rounding.divide(*totals)
        case Check():
            total = int(node.comparison.holds(*totals))
        case Extreme():
            return _choose_among(node, operands, [Keep(node.end, 1)])
        case Group():
            return _choose_among(node, operands, node.selections)
        case _:
            assert_never(node)
    return Rolled(node, total, operands)


def _choose_among(
    node: Expression, members: tuple[Rolled, ...], selections: Iterable[Selection]
) -> Rolled:
    for selection in selections:
        totals = {place: member.total for place, member in enumerate(members) if member.kept}
        dropped = _dropped(selection, totals)
        members = tuple(
            member._replace(kept=False) if place in dropped else member
            for place, member in enumerate(members)
        )
    return Rolled(node, sum(member.total for member in members if member.kept), members)


def _dropped(selection: Selection, values: dict[int, int]) -> set[int]:
    """The places that `selection` leaves out, given the value at each place still in play."""
    rising = sorted(values, key=values.__getitem__)
    staying = kept_ranks(selection, len(rising))
    return {*rising[: staying.start], *rising[staying.stop :]}


def _roll_pool(pool: Pool, randomizer: Randomizer) -> Rolled:
    faces = pool.die.faces
    drawn = draw(randomizer, len(faces), pool.count)
    # Dice that show the same face share one record, which is most of the speed of `1000d6`.
    untouched = {index: PoolDie(faces[index], faces[index]) for index in set(drawn)}
    dice = [untouched[index] for index in drawn]
    for modifier in pool.modifiers:
        dice = _modify(dice, modifier, _fresh_faces(pool.die, randomizer))
    values = [die.value for die in dice if die.kept]
    total = sum(values if pool.counting is None else map(pool.counting.score, values))
    return Rolled(pool, total, (), tuple(dice))


def _fresh_faces(die: Die, randomizer: Randomizer) -> Iterator[int]:
    while True:
        yield die.faces[randomizer.randrange(die.sides)]


def _modify(dice: Sequence[PoolDie], modifier: Modifier, fresh: Iterator[int]) -> list[PoolDie]:
    match modifier:
        case Keep() | Drop():
            values = {place: die.value for place, die in enumerate(dice) if die.kept}
            result = list(dice)
            for place in _dropped(modifier, values):
                result[place] = result[place]._replace(kept=False)
            return result
        case Reroll():
            return [_reroll(die, modifier, fresh) if die.kept else die for die in dice]
        case Clamp():
            return [_clamp(die, modifier) if die.kept else die for die in dice]
        case Explode():
            return [each for die in dice for each in _explode(die, modifier, fresh)]
        case _:
            assert_never(modifier)


def _reroll(die: PoolDie, rule: Reroll, fresh: Iterator[int]) -> PoolDie:
    if not rule.matches(die.value):
        return die
    discarded = [*die.rerolled, die.face, *die.compounded]
    face = next(fresh)
    while not rule.once and rule.matches(face):
        discarded.append(face)
        face = next(fresh)
    return PoolDie(face, face, rerolled=tuple(discarded))


def _clamp(die: PoolDie, rule: Clamp) -> PoolDie:
    value = rule.apply(die.value)
    return die if value == die.value else die._replace(value=value, clamped=True)


def _explode(die: PoolDie, rule: Explode, fresh: Iterator[int]) -> list[PoolDie]:
    """The die, followed by any dice that it adds."""
    if not die.kept or not rule.condition.matches(die.value):
        return [die]
    added = [next(fresh)]
    while rule.kind is not Explosion.ONCE and rule.condition.matches(added[-1]):
        added.append(next(fresh))
    if rule.kind is Explosion.COMPOUND:
        compounded = (*die.compounded, *added)
        return [die._replace(value=die.value + sum(added), compounded=compounded, exploded=True)]
    penetrating = rule.kind is Explosion.PENETRATE
    loss = 1 if penetrating else 0
    return [die._replace(exploded=True)] + [
        PoolDie(face, face - loss, exploded=place < len(added), penetrating=penetrating)
        for place, face in enumerate(added, start=1)
    ]
