"""Tree and randomizer in, every die and the total out.

This module is the definition of what the notation means: the statistics are tested against it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import islice
from math import prod
from typing import Any, TypeAlias, assert_never

from core.dice import strikes
from core.dice.bounds.forecast import expected_rolls
from core.dice.expression import (
    D20,
    Absolute,
    Check,
    Clamp,
    Count,
    Dice,
    Die,
    Drop,
    Explode,
    Explosion,
    Expression,
    Extreme,
    Group,
    If,
    Keep,
    KeepMiddle,
    Labelled,
    Let,
    Limited,
    Matches,
    Measure,
    Measured,
    Modifier,
    Negation,
    Number,
    OfAKind,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Remainder,
    Request,
    Reroll,
    RolledPool,
    Selection,
    Sorted,
    Straight,
    Strike,
    Sum,
    Unique,
    Use,
    kept_ranks,
    only_part,
    staying_ranks,
)
from core.dice.outcome import Blow, Landing, Outcome, PoolDie, Rolled
from core.dice.strikes import at_least_zero, signed
from core.dice.trees import children, pools
from core.errors import NotationError
from core.randomizers import BulkRandomizer, Randomizer, SystemRandomizer, draw
from core.systems import play
from core.words import say

Arithmetic: TypeAlias = (
    Sum | Labelled | Sorted | Negation | Absolute | Product | Quotient | Remainder | Check
)

_SYSTEM = SystemRandomizer()
_STEPS_A_NODE, _STEPS_A_DIE, _FEW_STEPS = 40, 10, 4_000
_FEW_FACES = 256


def roll(dice: Dice, randomizer: Randomizer | None = None) -> Outcome:
    """Make one roll. For repeats, or rolls joined by `;`, use `roll_all`."""
    part = only_part(dice)
    if part.repeats > 1:
        raise NotationError(say("This takes one roll, not a repeat."))
    return roll_once(part, randomizer)


def roll_all(request: Request, randomizer: Randomizer | None = None) -> list[list[Any]]:
    """A list for each part, with an `Outcome` for each of its repeats, or a game's `Played`."""
    return [_repeats(part, randomizer) for part in request.parts]


def _repeats(part: Part | Play, randomizer: Randomizer | None) -> list[Any]:
    if isinstance(part, Play):
        return [play(part.check, randomizer) for _ in range(part.repeats)]
    if part.strike and part.strike.is_save:
        return roll_saves([part] * part.repeats, randomizer)
    return [roll_once(part, randomizer) for _ in range(part.repeats)]


def roll_saves(saves: Sequence[Part], randomizer: Randomizer | None = None) -> list[Outcome]:
    """Against one roll of the damage."""
    source, outcomes = _SYSTEM if randomizer is None else randomizer, list[Outcome]()
    for part in saves:
        assert part.strike is not None
        blow = outcomes[0].blow if outcomes else None
        outcomes.append(_save(part, part.strike, source, blow.damage if blow else None))
    return outcomes


def roll_once(part: Part, randomizer: Randomizer | None = None) -> Outcome:
    """One roll of `part`, however often it is to be repeated."""
    source = _SYSTEM if randomizer is None else randomizer
    if strike := part.strike:
        return _save(part, strike, source) if strike.is_save else _attack(part, strike, source)
    rolled = _evaluate(part.expression, source, {})
    if part.goal and (target := part.target):
        return Outcome(part, rolled, _evaluate(target.against, source, {}))
    return Outcome(part, rolled)


def _attack(part: Part, strike: Strike, source: Randomizer) -> Outcome:
    attack = _evaluate(strike.roll, source, {})
    face = next(each.face for each in attack.throws() if each.kept and each.die == D20)
    beaten = strikes.armour_beaten(strike, Number(face), signed(attack.total))
    if not (landed := _total(strikes.landing(strike, beaten))):
        return Outcome(part, _together(0, attack), blow=Blow(Landing.MISS, attack, None))
    hit = Landing.UNTESTED if strike.against is None else Landing.HIT
    landing, dice = (
        (hit, strike.damage) if landed == 1 else (Landing.CRITICAL, strike.critical_damage)
    )
    damage = _evaluate(dice, source, {})
    rolled = _together(_total(at_least_zero(signed(damage.total))), attack, damage)
    return Outcome(part, rolled, blow=Blow(landing, attack, damage))


def _save(part: Part, strike: Strike, source: Randomizer, shared: Rolled | None = None) -> Outcome:
    save = _evaluate(strike.roll, source, {})
    damage = shared or _evaluate(strike.damage, source, {})
    is_saved = strikes.saves(strike, signed(save.total))
    taken = _total(strikes.taken(is_saved, at_least_zero(signed(damage.total))))
    rolled = _together(taken, save) if shared else _together(taken, save, damage)
    landing = Landing.SAVED if _total(is_saved) else Landing.FAILED
    return Outcome(part, rolled, blow=Blow(landing, save, damage))


def _total(numbers: Expression) -> int:
    return _evaluate(numbers, _SYSTEM, {}).total


def _together(total: int, *rolls: Rolled) -> Rolled:
    return Rolled(Group(tuple(each.node for each in rolls)), total, rolls)


def is_large(request: Request) -> bool:
    """Whether rolling it and writing it out may take more than a few milliseconds."""
    return sum(part.repeats * rolling_steps(part) for part in request.parts) > _FEW_STEPS


def rolling_steps(part: Part | Play) -> float:
    """Of one roll, on average."""
    if isinstance(part, Play):
        return part.check.rolling_steps()
    return _STEPS_A_NODE + sum(map(_steps, part.expressions))


def _steps(node: Expression) -> float:
    if isinstance(node, Use):
        dice = sum(pool.count for pool in pools(node.value))
        return _STEPS_A_NODE + _STEPS_A_DIE * dice * (1 + len(node.selections))
    if not isinstance(node, Pool):
        own = _steps(node.like) if isinstance(node, RolledPool) else _STEPS_A_NODE
        return own + sum(map(_steps, children(node)))
    rolls = expected_rolls(node)
    each_die = 2 + sum(5 if isinstance(rule, Selection) else 20 for rule in node.modifiers)
    records = _STEPS_A_DIE * min(rolls, node.die.sides)
    return 2 * _STEPS_A_NODE * (1 + len(node.modifiers)) + records + each_die * rolls


def _evaluate(node: Expression, randomizer: Randomizer, named: Mapping[str, Rolled]) -> Rolled:
    if isinstance(node, Number):
        return Rolled(node, node.value)
    if isinstance(node, Pool):
        return _roll_pool(node, randomizer)
    if isinstance(node, (RolledPool, If, Let, Use)):
        return _in_stages(node, randomizer, named)
    operands = tuple([_evaluate(child, randomizer, named) for child in children(node)])
    if isinstance(node, (Extreme, Group)):
        selections = node.selections if isinstance(node, Group) else [Keep(node.end, 1)]
        return _choose_among(node, operands, selections)
    if isinstance(node, Measured):
        return Rolled(node, measured(node.measure, operands[0].values), operands)
    return Rolled(node, operation(node)([operand.total for operand in operands]), operands)


def operation(node: Arithmetic) -> Callable[[Sequence[int]], int]:
    """What makes its total from those of its children."""
    match node:
        case Sum() | Labelled() | Sorted():
            return sum
        case Negation():
            return lambda totals: -totals[0]
        case Absolute():
            return lambda totals: abs(totals[0])
        case Product():
            return prod
        case Quotient():
            return lambda totals: node.rounding.divide(*totals)
        case Remainder():
            return lambda totals: totals[0] % totals[1]
        case Check():
            return lambda totals: int(node.comparison.holds(*totals))
        case _:
            assert_never(node)


def _in_stages(
    node: RolledPool | If | Let | Use, randomizer: Randomizer, named: Mapping[str, Rolled]
) -> Rolled:
    """Nodes in which what is rolled next depends on what has been."""
    match node:
        case RolledPool():
            first = [_evaluate(child, randomizer, named) for child in children(node)]
            sides = None if node.sides is None else first[1].total
            last = _roll_pool(node.pool(first[0].total, sides), randomizer)
        case If():
            first = [_evaluate(node.test, randomizer, named)]
            last = _evaluate(node.then if first[0].total else node.otherwise, randomizer, named)
        case Let():
            first = [_evaluate(node.value, randomizer, named)]
            last = _evaluate(node.body, randomizer, {**named, node.name: first[0]})
        case Use():
            dice = [PoolDie(value, value) for value in named[node.name].values]
            for selection in node.selections:
                dice = _modify(dice, selection, iter(()))
            total = (
                sum(die.value for die in dice if die.kept)
                if node.selections
                else named[node.name].total
            )
            return Rolled(node, total, (), tuple(dice))
        case _:
            assert_never(node)
    return Rolled(node, last.total, (*first, last))


def measured(measure: Measure, values: Sequence[int]) -> int:
    times = Counter(values)
    match measure:
        case Count():
            return sum(map(measure.score, values))
        case Matches(least, condition):
            sets = (value for value, count in times.items() if count >= least)
            return sum(1 for value in sets if condition is None or condition.matches(value))
        case OfAKind():
            return max(times.values(), default=0)
        case Straight():
            runs: dict[int, int] = {}
            for value in sorted(times):
                runs[value] = runs.get(value - 1, 0) + 1
            return max(runs.values(), default=0)
        case _:
            assert_never(measure)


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


@lru_cache(maxsize=_FEW_FACES)
def _untouched(face: int) -> PoolDie:
    return PoolDie(face, face)


def _records(faces: Sequence[int], drawn: Sequence[int]) -> list[PoolDie]:
    """Equal dice share one, which is most of the speed of `1000d6`, unless few can be equal."""
    if len(faces) > max(len(drawn), _FEW_FACES):
        return [PoolDie(face, face) for face in map(faces.__getitem__, drawn)]
    untouched = {index: _untouched(faces[index]) for index in set(drawn)}
    return [untouched[index] for index in drawn]


def _roll_pool(pool: Pool, randomizer: Randomizer) -> Rolled:
    faces, modifiers = pool.die.faces, pool.modifiers
    drawn = draw(randomizer, len(faces), pool.count)
    if type(randomizer) is BulkRandomizer and modifiers:
        cuts = [modifier for modifier in modifiers if isinstance(modifier, Selection)]
        if len(cuts) == len(modifiers) and pool.die.is_numbered:
            # An estimate shows no dice, so those that are dropped need no record.
            ranks, modifiers = staying_ranks(pool.count, cuts), ()
            drawn = sorted(drawn)[ranks.start : ranks.stop]
    dice = _records(faces, drawn)
    for modifier in modifiers:
        dice = _modify(dice, modifier, _fresh_faces(pool.die, randomizer))
    values = [die.value for die in dice if die.kept]
    total = sum(values if pool.counting is None else map(pool.counting.score, values))
    return Rolled(pool, total, (), tuple(dice))


def _fresh_faces(die: Die, randomizer: Randomizer) -> Iterator[int]:
    while True:
        yield die.faces[randomizer.randrange(die.sides)]


def _modify(dice: Sequence[PoolDie], modifier: Modifier, fresh: Iterator[int]) -> list[PoolDie]:
    match modifier:
        case Keep() | Drop() | KeepMiddle():
            values = {place: die.value for place, die in enumerate(dice) if die.kept}
            result = list(dice)
            for place in _dropped(modifier, values):
                die = result[place]
                result[place] = PoolDie(die.face, die.value, False, *die[3:])
            return result
        case Reroll():
            return [_reroll(die, modifier, fresh) if die.kept else die for die in dice]
        case Clamp():
            return [_clamp(die, modifier) if die.kept else die for die in dice]
        case Explode():
            return [each for die in dice for each in _explode(die, modifier, fresh)]
        case Unique():
            return _unique(dice, fresh)
        case Limited(Reroll() as rule, limit):
            return _reroll_some(dice, rule, limit, fresh)
        case Limited(rule, limit):
            assert isinstance(rule, Explode)
            allowed = islice(fresh, limit)
            return [each for die in dice for each in _explode(die, rule, allowed)]
        case _:
            assert_never(modifier)


def _unique(dice: Sequence[PoolDie], fresh: Iterator[int]) -> list[PoolDie]:
    seen, result = set(), []
    for die in dice:
        while die.kept and die.value in seen:
            die = _replaced(die, next(fresh))
        if die.kept:
            seen.add(die.value)
        result.append(die)
    return result


def _reroll_some(
    dice: Sequence[PoolDie], rule: Reroll, limit: int, fresh: Iterator[int]
) -> list[PoolDie]:
    result = list(dice)
    waiting = sorted(
        (die.value, place) for place, die in enumerate(dice) if die.kept and rule.matches(die.value)
    )
    while waiting and limit:
        _, place = heappop(waiting)
        result[place], limit = _replaced(result[place], face := next(fresh)), limit - 1
        if not rule.once and rule.matches(face):
            heappush(waiting, (face, place))
    return result


def _replaced(die: PoolDie, face: int) -> PoolDie:
    return PoolDie(face, face, rerolled=(*die.rerolled, die.face, *die.compounded))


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
    added = []
    for face in fresh:
        added.append(face)
        if rule.kind is Explosion.ONCE or not rule.condition.matches(face):
            break
    if not added:
        return [die]
    if rule.kind is Explosion.COMPOUND:
        compounded = (*die.compounded, *added)
        return [die._replace(value=die.value + sum(added), compounded=compounded, exploded=True)]
    penetrating = rule.kind is Explosion.PENETRATE
    loss = 1 if penetrating else 0
    return [die._replace(exploded=True)] + [
        PoolDie(face, face - loss, exploded=place < len(added), penetrating=penetrating)
        for place, face in enumerate(added, start=1)
    ]
