"""The frozen tree that the parser builds and every other stage reads.

A tree from the parser is within the limits, can always finish rolling, and never divides by
zero. Shorthands (`adv`, `crit`, `d%`, decimals) are resolved by then and have no node here.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import Any, TypeAlias, TypeGuard, TypeVar, assert_never

from core.errors import NotationError
from core.game import Game
from core.words import say

T = TypeVar("T")


class Comparison(StrEnum):
    EQUAL = "="
    BELOW = "<"
    AT_MOST = "<="
    ABOVE = ">"
    AT_LEAST = ">="

    def holds(self, left: int, right: int) -> bool:
        return bool(_OPERATORS[self](left, right))


_OPERATORS = {
    Comparison.EQUAL: operator.eq,
    Comparison.BELOW: operator.lt,
    Comparison.AT_MOST: operator.le,
    Comparison.ABOVE: operator.gt,
    Comparison.AT_LEAST: operator.ge,
}


class End(StrEnum):
    HIGHEST = "highest"
    LOWEST = "lowest"


class Rounding(StrEnum):
    DOWN = "floor"
    UP = "ceil"
    NEAREST = "round"

    def divide(self, dividend: int, divisor: int) -> int:
        if self is Rounding.DOWN:
            return dividend // divisor
        if self is Rounding.UP:
            return -(-dividend // divisor)
        return (2 * dividend + divisor) // (2 * divisor)


class Explosion(Enum):
    ADD = "!"
    COMPOUND = "!!"
    PENETRATE = "!p"
    ONCE = "xo"


@dataclass(frozen=True, slots=True)
class Die:
    """Equally likely faces: a range for a numbered or Fate die, a tuple for listed faces."""

    faces: range | tuple[int, ...]

    @staticmethod
    @lru_cache(maxsize=256)
    def numbered(sides: int) -> Die:
        return Die(range(1, sides + 1))

    @property
    def sides(self) -> int:
        return len(self.faces)

    @property
    def is_numbered(self) -> bool:
        return isinstance(self.faces, range) and self.faces.start == 1


FATE = Die(range(-1, 2))
D20 = Die.numbered(20)


@dataclass(frozen=True, slots=True)
class Condition:
    comparison: Comparison
    number: int

    def matches(self, value: int) -> bool:
        return self.comparison.holds(value, self.number)


@dataclass(frozen=True, slots=True)
class Keep:
    end: End
    count: int


@dataclass(frozen=True, slots=True)
class Drop:
    end: End
    count: int


@dataclass(frozen=True, slots=True)
class KeepMiddle:
    """The parser sees to it that there is an exact middle."""

    count: int


@dataclass(frozen=True, slots=True)
class Reroll:
    """A die whose value meets any condition gives way to a fresh face."""

    conditions: tuple[Condition, ...]
    once: bool

    def matches(self, value: int) -> bool:
        return any(condition.matches(value) for condition in self.conditions)


@dataclass(frozen=True, slots=True)
class Explode:
    """A die in the pool is judged by its value, and each die that it adds by its natural face."""

    kind: Explosion
    condition: Condition

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (self.condition,)

    @property
    def once(self) -> bool:
        return self.kind is Explosion.ONCE


@dataclass(frozen=True, slots=True)
class Clamp:
    """`limit` is the lowest or the highest value that a die may count as."""

    end: End
    limit: int

    @property
    def condition(self) -> Condition:
        """Met by the values that it changes."""
        beyond = Comparison.BELOW if self.end is End.LOWEST else Comparison.ABOVE
        return Condition(beyond, self.limit)

    def apply(self, value: int) -> int:
        return max(value, self.limit) if self.end is End.LOWEST else min(value, self.limit)


@dataclass(frozen=True, slots=True)
class Unique:
    """From left to right, a die is rerolled until its value is that of no earlier one."""


@dataclass(frozen=True, slots=True)
class Limited:
    """At most `limit` rerolls, the lowest die first, or added dice, for the whole pool."""

    rule: Reroll | Explode
    limit: int


# Code that understands only these two families says so in its types, so that mypy names it when
# `Modifier` gains a member that acts jointly.
DieRule: TypeAlias = Reroll | Explode | Clamp
Selection: TypeAlias = Keep | Drop | KeepMiddle
Modifier: TypeAlias = DieRule | Selection | Unique | Limited


class Acts(Enum):
    ALONE = auto()  # on each die whatever the others show, so the dice stay independent
    BY_RANK = auto()  # by leaving dice out according to their order, and changing none
    JOINTLY = auto()  # in any other way: what befalls one die depends on the rest


def acts(modifier: Modifier) -> Acts:
    match modifier:
        case Reroll() | Explode() | Clamp():
            return Acts.ALONE
        case Keep() | Drop() | KeepMiddle():
            return Acts.BY_RANK
        case Unique() | Limited():
            return Acts.JOINTLY
        case _:
            assert_never(modifier)


def are_die_rules(modifiers: Sequence[Modifier]) -> TypeGuard[Sequence[DieRule]]:
    """Whether the dice stay independent, so that a pool is the sum of its dice rolled apart."""
    return all(acts(modifier) is Acts.ALONE for modifier in modifiers)


def rolls_again(modifier: Modifier) -> bool:
    match modifier:
        case Reroll() | Explode() | Unique() | Limited():
            return True
        case Keep() | Drop() | KeepMiddle() | Clamp():
            return False
        case _:
            assert_never(modifier)


def adds_dice(modifier: Modifier) -> bool:
    match modifier:
        case Explode():
            return modifier.kind is not Explosion.COMPOUND
        case Limited():
            return adds_dice(modifier.rule)
        case Keep() | Drop() | KeepMiddle() | Reroll() | Clamp() | Unique():
            return False
        case _:
            assert_never(modifier)


@dataclass(frozen=True, slots=True)
class Count:
    """A success that meets `double` counts twice."""

    success: Condition
    failure: Condition | None = None
    double: Condition | None = None

    def score(self, value: int) -> int:
        failed = self.failure is not None and self.failure.matches(value)
        doubled = self.double is not None and self.double.matches(value)
        return self.success.matches(value) * (1 + doubled) - failed


@dataclass(frozen=True, slots=True)
class Number:
    value: int


@dataclass(frozen=True, slots=True)
class Pool:
    """Like dice. Modifiers act from left to right on the dice still kept; counting is last."""

    count: int
    die: Die
    modifiers: tuple[Modifier, ...] = ()
    counting: Count | None = None


@dataclass(frozen=True, slots=True)
class Negation:
    operand: Expression


@dataclass(frozen=True, slots=True)
class Absolute:
    operand: Expression


@dataclass(frozen=True, slots=True)
class Labelled:
    operand: Expression
    label: str


@dataclass(frozen=True, slots=True)
class Sum:
    """Two or more terms. One that is subtracted is a `Negation`, never a negative `Number`."""

    terms: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    dividend: Expression
    divisor: Expression
    rounding: Rounding = Rounding.DOWN


@dataclass(frozen=True, slots=True)
class Extreme:
    """`max(…)` or `min(…)`."""

    end: End
    members: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Group:
    """The sum of those members' totals that the selections leave."""

    members: tuple[Expression, ...]
    selections: tuple[Selection, ...] = ()


@dataclass(frozen=True, slots=True)
class Check:
    """A test used as a number: 1 if it holds, otherwise 0."""

    left: Expression
    comparison: Comparison
    right: Expression


@dataclass(frozen=True, slots=True)
class RolledPool:
    """A pool whose count, or size, is rolled first. A count or size that has no dice is no node.

    `like` has the modifiers, and the largest count and die that can come up, so that limits which
    look at every pool hold for this one too. A count of 0 totals 0.
    """

    count: Expression
    sides: Expression | None
    like: Pool

    def pool(self, count: int, sides: int | None) -> Pool:
        die = self.like.die if sides is None else Die.numbered(sides)
        return Pool(count, die, self.like.modifiers, self.like.counting)


@dataclass(frozen=True, slots=True)
class Remainder:
    """What is left by a division that rounds down."""

    dividend: Expression
    divisor: Expression


@dataclass(frozen=True, slots=True)
class If:
    """Only the chosen branch is rolled. Any total but 0 chooses `then`."""

    test: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True, slots=True)
class Let:
    """`value` is rolled once, and each `Use` of the name in `body` is that same roll."""

    name: str
    value: Expression
    body: Expression


@dataclass(frozen=True, slots=True)
class Use:
    """It rolls nothing. With `selections` it looks at the dice or members that its roll kept.

    `value` is its `Let`'s, and no child: it tells what the use can come to, never that two uses are
    independent. No name is given twice in one part.
    """

    name: str
    value: Expression = field(repr=False, compare=False)
    selections: tuple[Selection, ...] = ()


@dataclass(frozen=True, slots=True)
class Matches:
    """How many values, of those that meet any `condition`, come up `least` times or more."""

    least: int = 2
    condition: Condition | None = None


@dataclass(frozen=True, slots=True)
class OfAKind:
    """The most that share one value."""


@dataclass(frozen=True, slots=True)
class Straight:
    """The longest run of values that follow each other."""


Measure: TypeAlias = Count | Matches | OfAKind | Straight


@dataclass(frozen=True, slots=True)
class Measured:
    """Something other than the sum of the dice or members that `source` keeps, uncounted.

    A pool holds its own `Count`, and so is never the source of one. `measuring` sees to that.
    """

    source: Pool | RolledPool | Group | Use
    measure: Measure


@dataclass(frozen=True, slots=True)
class Sorted:
    """Its dice are shown with those at `end` first. The total is the same."""

    operand: Pool | RolledPool | Measured
    end: End


Expression: TypeAlias = (
    Number
    | Pool
    | Negation
    | Absolute
    | Labelled
    | Sum
    | Product
    | Quotient
    | Extreme
    | Group
    | Check
    | RolledPool
    | Remainder
    | If
    | Let
    | Use
    | Measured
    | Sorted
)


@dataclass(frozen=True, slots=True)
class Target:
    comparison: Comparison
    against: Expression


@dataclass(frozen=True, slots=True)
class Bands:
    """Two or more rising totals, each the lowest of a band. One more band lies below the first.

    `names` is empty, or has one for each band, from the lowest.
    """

    thresholds: tuple[int, ...]
    names: tuple[str, ...] = ()


Goal: TypeAlias = Target | Bands


@dataclass(frozen=True, slots=True)
class Strike:
    """An attack or a saving throw: a `roll` that decides how much of the `damage` lands.

    `against` is the AC or the DC, which an attack may lack. `crit` is the lowest critical face.
    The `critical_damage` has the `extra` in it, and if it `is_full`, its first dice at their best.
    """

    roll: Expression
    against: int | None
    damage: Expression
    critical_damage: Expression
    is_save: bool = False
    crit: int = 20
    extra: Expression | None = None
    is_full: bool = False


class Hint(Enum):
    AGAINST_ARMOUR = auto()
    BOTH_EDGES = auto()  # advantage and disadvantage


@dataclass(frozen=True, slots=True)
class Part:
    """One of the rolls that `;` separates.

    `typed` is the roll as it was typed, without its comment, where the spelling would not show a
    saved name or an order such as `crit`. Otherwise it is empty.

    With a `strike` there is no goal, and `expression` is the damage that lands, as `strikes`
    builds it. So whatever wants only the total or its odds need not know of attacks.

    `hints` were typed, and change no dice but matter to an effect. Only `vs ac` is spelt.
    """

    expression: Expression
    goal: Goal | None = None
    repeats: int = 1
    comment: str = ""
    typed: str = field(default="", compare=False, repr=False)
    strike: Strike | None = None
    hints: frozenset[Hint] = field(default=frozenset(), compare=False, repr=False)

    @property
    def is_bare(self) -> bool:
        """Whether it is its expression alone, with no goal, strike or repeat."""
        return not (self.goal or self.strike or self.repeats > 1)

    @property
    def target(self) -> Target | None:
        """The goal, if it is one that a roll passes or fails."""
        return self.goal if isinstance(self.goal, Target) else None

    @property
    def expressions(self) -> tuple[Expression, ...]:
        """All that is rolled for it: its own expression, then any that its goal has."""
        return (self.expression, self.target.against) if self.target else (self.expression,)


@dataclass(frozen=True, slots=True)
class Play:
    """A part that is a game's check. Its rules are the game's, and so it has no tree."""

    check: Game[Any]
    repeats: int = 1
    comment: str = ""
    typed: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    parts: tuple[Part | Play, ...]

    @property
    def plain_parts(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if isinstance(part, Part))

    def in_order(self, of_plain_parts: Iterable[T], of_plays: Iterable[T]) -> list[T]:
        """Something for each part, from something for each of either kind."""
        plain, played = iter(of_plain_parts), iter(of_plays)
        return [next(played if isinstance(part, Play) else plain) for part in self.parts]

    @property
    def plays(self) -> tuple[Play, ...]:
        return tuple(part for part in self.parts if isinstance(part, Play))


Dice: TypeAlias = Request | Part | Play | Expression


def only_part(dice: Dice) -> Part:
    """The single roll that `dice` stands for. Several are refused rather than cut to the first."""
    if isinstance(dice, Request):
        if len(dice.parts) > 1:
            raise NotationError(say("This takes one roll, not several joined by a semicolon."))
        dice = dice.parts[0]
    if isinstance(dice, Play):
        raise NotationError(say("This takes plain dice, not a game's check."))
    return dice if isinstance(dice, Part) else Part(dice)


def keeps(selection: Keep | Drop) -> bool:
    """Whether the dice that it counts off from its end are those that stay."""
    return isinstance(selection, Keep)


def kept_ranks(selection: Selection, size: int) -> range:
    """Which of `size` values stay, as positions in rising order."""
    if isinstance(selection, KeepMiddle):
        below = max(size - selection.count, 0) // 2
        return range(below, min(size, below + selection.count))
    keeping = keeps(selection)
    staying = min(selection.count, size) if keeping else max(size - selection.count, 0)
    from_top = keeping == (selection.end is End.HIGHEST)
    return range(size - staying, size) if from_top else range(staying)


def staying_ranks(size: int, selections: Iterable[Selection]) -> range:
    ranks = range(size)
    for selection in selections:
        staying = kept_ranks(selection, len(ranks))
        ranks = ranks[staying.start : staying.stop]
    return ranks
