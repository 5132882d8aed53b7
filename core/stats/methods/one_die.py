"""What one die brings to its pool, together with every die that it adds.

Rerolls, clamps and counts only move weight between runs of faces. An explosion splits the die into
the faces that stand and those that start a chain. A chain is any number of dice that explode again,
then one that does not: a geometric series. It is summed by doubling, and cut where the chance of
going on is within the tolerance.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil, gcd, log, log2
from typing import NamedTuple, Protocol, Self, TypeVar, assert_never

from core.dice.expression import (
    Clamp,
    Condition,
    Count,
    DieRule,
    End,
    Explode,
    Explosion,
    Reroll,
    adds_dice,
    rolls_again,
)
from core.dice.faces import Faces, Run
from core.stats import plans, prices
from core.stats.convolution import multisets
from core.stats.distribution import Distribution
from core.stats.plans import Plan, Shape
from core.stats.prices import OverBudgetError

# Following one die branches four ways at each explosion, so more are out of any budget's reach.
_MOST_EXPLOSIONS = 8


class _Cases(Protocol):
    """Distributions, or their moments: `+` is an independent sum and `|` is either case."""

    def __add__(self, other: Self) -> Self: ...

    def __or__(self, other: Self) -> Self: ...


_T = TypeVar("_T", bound=_Cases)


class Traits(NamedTuple):
    """All that the methods and their prices ask of a rule, besides its effect."""

    conditions: tuple[Condition, ...] = ()  # on which a die is rolled again
    repeats: bool = False  # whether that goes on until a roll meets none of them
    new_values: tuple[int, ...] = ()  # that it gives to dice without rolling

    def last_faces(self, fresh: Faces) -> int:
        """How many faces the last of its rolls can show."""
        return fresh.split(*self.conditions)[1].weight if self.repeats else fresh.outcomes

    def expected_rolls(self, fresh: Faces) -> float:
        """How many more rolls a die takes, once it has met a condition."""
        return fresh.outcomes / self.last_faces(fresh)


def traits(rule: DieRule) -> Traits:
    match rule:
        case Reroll():
            return Traits(rule.conditions, repeats=not rule.once)
        case Explode():
            return Traits((rule.condition,), repeats=rule.kind is not Explosion.ONCE)
        case Clamp():
            return Traits(new_values=(rule.limit,))
        case _:
            assert_never(rule)


def added_faces(rule: Explode, fresh: Faces) -> tuple[Faces, Faces]:
    """The part of an added die that explodes in turn, and the part that ends the chain."""
    if rule.kind is Explosion.ONCE:
        return Faces((), 1), fresh
    again, last = fresh.split(rule.condition)
    if rule.kind is Explosion.PENETRATE:
        return again.shifted(-1), last.shifted(-1)
    return again, last


def values_on(dice: Iterable[Faces]) -> list[int]:
    """Every value that any of them can show, rising."""
    return sorted({value for die in dice for value in die.listed()[0]})


def chain_length(chance_again: float, tolerance: float) -> int:
    """The most dice in a chain that is followed."""
    if not chance_again:
        return 1
    return max(ceil(log(tolerance) / log(chance_again)), 1)


@dataclass(frozen=True, slots=True)
class Roll:
    """How one pool's dice are followed. Each chain may lose `tolerance` of its chance."""

    fresh: Faces
    counting: Count | None
    tolerance: float

    def changed(self, die: Faces, rule: DieRule) -> Faces:
        """The die after a rule that adds no dice. Every exact method learns a rule from this."""
        match rule:
            case Reroll():
                return die.rerolled(rule, self.fresh)
            case Clamp():
                return die.clamped(rule)
            case Explode():
                adding = replace(rule, kind=Explosion.ADD)
                return replace(self, counting=None).worth(die, [adding]).as_die()
            case _:
                assert_never(rule)

    def worth(self, die: Faces, rules: Sequence[DieRule]) -> Distribution:
        return self.follow(die, rules, Distribution.of, self.chain)

    def follow(
        self,
        die: Faces,
        rules: Sequence[DieRule],
        measure: Callable[[Faces], _T],
        chain: Callable[[_T, _T], _T],
    ) -> _T:
        """The worth of a die, in the terms of `measure`. `chain(a, b)` is b | a+b | a+a+b | …"""
        for place, rule in enumerate(rules):
            if not (isinstance(rule, Explode) and adds_dice(rule)):
                die = self.changed(die, rule)
                continue
            exploding, standing = die.split(rule.condition)
            if exploding.runs:
                parts = (standing, exploding, *added_faces(rule, self.fresh))
                rest = rules[place + 1 :]
                stands, first, again, last = (
                    self.follow(part, rest, measure, chain) for part in parts
                )
                return stands | (first + chain(again, last))
        return measure(die.scored(self.counting))

    def chain(self, again: Distribution, last: Distribution) -> Distribution:
        if not again:
            return last
        length = chain_length(sum(again.ways) / again.outcomes, self.tolerance)
        again, last = replace(again, truncated=True), replace(last, truncated=True)
        if len(again) == 1 and length < 100:
            return _short_chain(again, last, length)
        # With m the length so far, `chain` has up to m dice and `unbroken` is m that all explode.
        chain, unbroken = last, again
        for bit in f"{length:b}"[1:]:
            chain, unbroken = chain | (unbroken + chain), unbroken + unbroken
            if bit == "1":
                chain, unbroken = last | (again + chain), again + unbroken
        return chain


def _short_chain(again: Distribution, last: Distribution, length: int) -> Distribution:
    """When every die that explodes is worth the same, the series can be written down."""
    ((value, ways),) = again
    tally: dict[int, int] = {}
    for dice in range(length):
        share = ways**dice * again.outcomes ** (length - 1 - dice)
        tally[dice * value] = tally.get(dice * value, 0) + share
    return Distribution.tallied(tally, again.outcomes ** (length - 1), truncated=True) + last


class DiePlan(NamedTuple):
    """What one die, with all that it adds, is worth."""

    plan: Plan
    runs: Sequence[Run[int]] = ()  # known unless it explodes
    deviation: float = 0.0  # if it explodes, a limit on its standard deviation

    def even_faces(self, end: End) -> int:
        return self.runs[-1 if end is End.HIGHEST else 0].length if self.runs else 1


def plan_die(roll: Roll, rules: Sequence[DieRule]) -> DiePlan:
    if any(isinstance(rule, Explode) for rule in rules):
        return _exploding(roll, rules)
    die = roll.fresh
    for rule in rules:
        die = roll.changed(die, rule)
    return plan_faces(die.scored(roll.counting), len(rules))


def plan_faces(die: Faces, rules: int) -> DiePlan:
    """The die is already known, but following its `rules` took time, and is done again."""
    low, high, size = die.runs[0].low, die.runs[-1].high, die.size
    step = gcd(*(run.low - low for run in die.runs)) or 1 if size == len(die.runs) else 1
    shape = Shape(max(-low, high), high - low, step, size, log2(die.outcomes))
    memory = size * (16 if shape.slots == size else 56)
    seconds = 3e-5 + (rules + 1) * (1e-5 + len(die.runs) * 3e-6) + size * 3e-8
    return DiePlan(Plan(shape, seconds, memory, lambda _: Distribution.of(die)), die.runs)


def _exploding(roll: Roll, rules: Sequence[DieRule]) -> DiePlan:
    explosions = [rule for rule in rules if isinstance(rule, Explode)]
    if len(explosions) > _MOST_EXPLOSIONS:
        raise OverBudgetError
    limits = [value for rule in rules for value in traits(rule).new_values]
    ends = [roll.fresh.runs[0].low, roll.fresh.runs[-1].high, *limits]
    face_reach, sides = max(map(abs, ends)), roll.fresh.size + len(limits)
    if min(ends) <= 0:
        face_reach += 1  # a penetrating die counts one less
    rerolls = len([rule for rule in rules if rolls_again(rule)]) - len(explosions)
    face_bits = log2(roll.fresh.outcomes) * (1 + rerolls)
    width = 2 if min(ends) < 0 else 1

    dice, size, rolls, seconds, memory, truncated = 1, sides, 1.0, 0.0, 0.0, False
    for rule in explosions:
        again, _ = added_faces(rule, roll.fresh)
        chance = again.weight / again.outcomes
        length = chain_length(chance, roll.tolerance)
        truncated = truncated or chance > 0
        rolls *= 1 / (1 - chance) if chance else 2
        dice *= length + 1
        size *= multisets(again.size + 1, length) * sides
        counted = roll.counting is not None and all(map(adds_dice, explosions))
        reach = dice * (1 if counted else face_reach)
        shape = Shape.within(reach, reach * width, 1, size, dice * face_bits, truncated)
        size = shape.size
        half = Shape.within(reach, shape.span // 2 + 1, 1, size, shape.bits / 2, truncated)
        product, merging = plans.adding(half, half)[1], prices.tallying(size, size, shape.bits)
        doublings = log2(length) if again.size > 1 or length >= 100 else 0
        passes = 5 if doublings else 2
        chain = 1e-4 * (1 + doublings) + (product.seconds + merging.seconds) * passes
        seconds = seconds * (3 if adds_dice(rule) else 1) + chain
        memory = max(product.memory, merging.memory) + 2 * shape.memory
        if not adds_dice(rule):
            seconds += size * 4e-6 * len(rules)
            memory += size * 250
    if roll.counting is not None:
        dice = dice if any(map(adds_dice, explosions)) else 1
        face_reach = 1 if roll.counting.failure is None else 2
        span = dice * face_reach
        shape = Shape.within(dice, span, 1, span + 1, shape.bits, shape.truncated)
    plan = Plan(shape, seconds, memory, lambda _: roll.worth(roll.fresh, rules))
    return DiePlan(plan, deviation=face_reach * rolls * 0.7)
