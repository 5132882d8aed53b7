"""What a pool's modifiers would do, foreseen without rolling.

A rule that could never end or never apply is refused, and `size` is told how many rolls to expect
and how large a total. The forecast errs one way only: it may allow a value that cannot occur, or
expect a few rolls too many.
"""

from collections import Counter
from collections.abc import Sequence
from math import ceil, inf, log, log10
from typing import NamedTuple, assert_never

from core.dice.expression import (
    Clamp,
    Condition,
    Die,
    Drop,
    Explode,
    Explosion,
    Keep,
    KeepMiddle,
    Limited,
    Modifier,
    Pool,
    Reroll,
    Unique,
    adds_dice,
    rolls_again,
)
from core.dice.faces import (
    ENDLESS,
    Run,
    lowest_face,
    matching_faces,
    runs_on,
    scaled,
    shifted,
    split,
    top_face,
    total_weight,
)
from core.errors import NotationError

# Past this many runs they are blurred into one, so that a long chain of rules stays cheap.
_MOST_RUNS = 32

# An endless explosion has no highest total, so its chain is measured to a length that it passes
# with a chance below 10 to this power.
_NEGLIGIBLE_LOG10 = -30


class NeverAppliesError(NotationError):
    """No die can meet the rule's condition, which suggests that something else was meant."""


class Size(NamedTuple):
    """The fewest and the most dice, or members of a group, that may still be kept."""

    fewest: int
    most: int

    def after_rolled(self, modifier: Modifier) -> "Size":
        """For one of the counts that can be rolled, of which a drop may leave nothing."""
        if isinstance(modifier, Drop) and modifier.count >= self.fewest:
            return Size(0, max(self.most - modifier.count, 0))
        return self.after(modifier)

    def after(self, modifier: Modifier) -> "Size":
        """Refuses to leave none, to drop none, or to keep a middle that is not there."""
        fewest, most = self
        match modifier:
            case Keep(count=0) | KeepMiddle(count=0) | Drop(count=0):
                verb = "Dropping" if isinstance(modifier, Drop) else "Keeping"
                raise NotationError(f"{verb} none makes no sense: the number must be at least 1.")
            case Keep(count=count):
                return Size(min(fewest, count), min(most, count))
            case Drop(count=count):
                if count >= fewest:
                    raise NotationError(f"Dropping {count} of {fewest} would leave nothing.")
                return Size(fewest - count, most - count)
            case KeepMiddle(count):
                if fewest != most:
                    raise NotationError("Explosions add dice, so there may be no exact middle.")
                if count > most or (most - count) % 2:
                    raise NotationError(f"There is no exact middle {count} of {most}.")
                return Size(count, count)
            case Explode() if adds_dice(modifier):
                return Size(fewest, 2 * most if modifier.kind is Explosion.ONCE else ENDLESS)
            case Limited(rule, limit):
                return Size(fewest, min(most + limit, self.after(rule).most))
            case Explode() | Reroll() | Clamp() | Unique():
                return self
            case _:
                assert_never(modifier)


def check_ends(modifier: Modifier, die: Die, size: Size) -> None:
    """Refuses a rule that might go on rolling for ever."""
    match modifier:
        case Reroll(conditions, once=False) if not split(runs_on(die), conditions)[1]:
            raise NotationError("Every face would be rerolled, so the roll would never end.")
        case Explode(kind, condition) if kind is not Explosion.ONCE:
            if not split(runs_on(die), [condition])[1]:
                raise NotationError("Every face would explode, so the roll would never end.")
        case Unique() if size.most > sum(run.length for run in runs_on(die)):
            raise NotationError(
                "There can be more dice than different faces, so they might never all differ."
            )


class Rules:
    """A pool as it is read, one modifier at a time."""

    __slots__ = ("_applied", "_forecast", "count", "die", "modifiers", "size")

    def __init__(self, count: int, die: Die) -> None:
        self.count = count
        self.die = die
        self.modifiers: list[Modifier] = []
        self.size = Size(count, count)
        self._forecast: _Forecast | None = None
        self._applied = 0

    @property
    def keeps_one(self) -> bool:
        return self.size.most == 1

    def add(self, modifier: Modifier) -> None:
        self.size = self.size.after(modifier)
        if not isinstance(modifier, Keep | Drop | KeepMiddle):
            check_ends(modifier, self.die, self.size)
            self._check_acts(modifier.rule if isinstance(modifier, Limited) else modifier)
        self.modifiers.append(modifier)

    def _check_acts(self, rule: Reroll | Explode | Clamp | Unique) -> None:
        match rule:
            case Reroll():
                for condition in rule.conditions:
                    self._check_applies(condition, "reroll")
            case Explode():
                self._check_applies(rule.condition, "explosion")
            case Clamp():
                self._check_applies(rule.condition, "limit")
            case Unique():
                if self.keeps_one:
                    raise NotationError("One die has no other to differ from.")
            case _:
                assert_never(rule)

    def check_count(self, condition: Condition) -> None:
        met, unmet = split(self._runs(), [condition])
        if not met:
            raise NeverAppliesError("This counts dice one by one, and no die could meet it.")
        if not unmet:
            raise NotationError("This counts dice one by one, and every die would meet it.")

    def can_meet(self, condition: Condition) -> bool:
        return bool(split(self._runs(), [condition])[0])

    def _check_applies(self, condition: Condition, rule: str) -> None:
        if not self.can_meet(condition):
            raise NeverAppliesError(f"This {rule} would never apply: no die can show such a face.")

    def _runs(self) -> list[Run[float]]:
        # Worked out only on demand, because a pool that merely keeps or drops never asks.
        if self._forecast is None:
            self._forecast = _Forecast(self.count, self.die)
        for modifier in self.modifiers[self._applied :]:
            self._forecast.apply(modifier)
        self._applied = len(self.modifiers)
        return self._forecast.runs


class _Forecast:
    """What a pool's dice can show part of the way through its modifiers, and the rolls so far.

    An even run is weighed by the dice to be expected on each of its values. A vague run is weighed
    by the dice on all of its values together, and any piece of it might hold them all.
    """

    def __init__(self, count: int, die: Die) -> None:
        self._die = die
        if isinstance(die.faces, range):
            self._fresh = [Run(die.faces[0], die.faces[-1], 1 / die.sides)]
        else:
            self._fresh = [Run(face, face, n / die.sides) for face, n in Counter(die.faces).items()]
        self._even: Sequence[Run[float]] = scaled(self._fresh, count)
        self._vague: Sequence[Run[float]] = ()
        self._kept: float = count
        self.rolls: float = count

    @property
    def runs(self) -> list[Run[float]]:
        return [*self._even, *self._vague]

    def apply(self, modifier: Modifier) -> None:
        match modifier:
            case Keep() | KeepMiddle():
                self._kept = min(self._kept, modifier.count)
            case Drop():
                self._kept -= modifier.count
            case Reroll():
                self._reroll(modifier)
            case Explode():
                self._explode(modifier)
            case Clamp():
                _, dice = self._take([modifier.condition])
                self._add([Run(modifier.limit, modifier.limit, dice)])
            case Unique():
                rolls = _rolls_to_differ(self._die, ceil(self._kept))
                self.rolls += rolls - 1
                self._add(scaled(self._fresh, rolls))
            case Limited(rule, limit):
                self._limited(rule, limit)
            case _:
                assert_never(modifier)

    def _limited(self, rule: Reroll | Explode, limit: int) -> None:
        """The limit may be reached at any point, so every value stays possible."""
        if isinstance(rule, Reroll):
            conditions, once = rule.conditions, rule.once
        else:
            conditions, once = (rule.condition,), rule.kind is Explosion.ONCE
        dice = _dice(split(self._even, conditions)[0], split(self._vague, conditions)[0])
        ending = 1 if once else total_weight(split(self._fresh, conditions)[1])
        rolls = min(limit, min(dice, self._kept) / ending if ending else inf)
        self.rolls += rolls
        added = scaled(self._fresh, rolls)
        if isinstance(rule, Reroll):
            self._add(added)
        elif rule.kind is Explosion.COMPOUND:
            lows, highs, _ = zip(*self.runs, strict=True)
            low = min(lows) + limit * min(0, lowest_face(self._die))
            self._add((), [Run(low, max(highs) + limit * max(0, top_face(self._die)), rolls)])
        else:
            self._kept += rolls
            self._add(shifted(added, -1) if rule.kind is Explosion.PENETRATE else added)

    def _reroll(self, rule: Reroll) -> None:
        _, dice = self._take(rule.conditions)
        standing = self._fresh if rule.once else split(self._fresh, rule.conditions)[1]
        rolls = min(dice, self._kept) / total_weight(standing)
        self.rolls += rolls
        self._add(scaled(standing, rolls))

    def _explode(self, rule: Explode) -> None:
        before = self._even, self._vague
        met, dice = self._take([rule.condition])
        once = rule.kind is Explosion.ONCE
        last = self._fresh if once else split(self._fresh, [rule.condition])[1]
        exploding = min(dice, self._kept)
        rolls = exploding / total_weight(last)
        self.rolls += rolls
        if rule.kind is Explosion.COMPOUND:
            lowest = lowest_face(self._die)
            low = -ENDLESS if lowest < 0 else min(run.low for run in met) + lowest
            high = ENDLESS if top_face(self._die) > 0 else max(run.high for run in met)
            self._add((), [Run(low, high, exploding)])
        else:
            self._even, self._vague = before
            self._kept += rolls
            added = scaled(self._fresh, rolls)
            self._add(shifted(added, -1) if rule.kind is Explosion.PENETRATE else added)

    def _take(self, conditions: Sequence[Condition]) -> tuple[list[Run[float]], float]:
        """Remove the values that meet any condition. Gives them, and the dice that show them."""
        even, self._even = split(self._even, conditions)
        if not self._vague:
            return [*even], total_weight(even)
        vague, self._vague = split(self._vague, conditions)
        return [*even, *vague], _dice(even, vague)

    def _add(self, even: Sequence[Run[float]], vague: Sequence[Run[float]] = ()) -> None:
        if len(even) > _MOST_RUNS:
            even, vague = (), [_blurred(even, vague)]
        self._even = _stacked([*self._even, *even])
        self._vague = _stacked([*self._vague, *vague])
        if len(self._even) + len(self._vague) > _MOST_RUNS:
            self._even, self._vague = (), [_blurred(self._even, self._vague)]


def _rolls_to_differ(die: Die, dice: int) -> float:
    """The rolls to expect until so many faces have come up, if the commonest come first."""
    if isinstance(die.faces, range):
        return die.sides * log((die.sides + 0.5) / (max(die.sides - dice, 0) + 0.5))
    rolls, unseen = 0.0, die.sides
    for _, ways in Counter(die.faces).most_common(dice):
        rolls += die.sides / unseen
        unseen -= ways
    return rolls


def _dice(even: Sequence[Run[float]], vague: Sequence[Run[float]]) -> float:
    return total_weight(even) + sum(run.ways for run in vague)


def _blurred(even: Sequence[Run[float]], vague: Sequence[Run[float]]) -> Run[float]:
    lows, highs, _ = zip(*even, *vague, strict=True)
    return Run(min(lows), max(highs), _dice(even, vague))


def _stacked(runs: list[Run[float]]) -> list[Run[float]]:
    """With the runs that have the same ends as one."""
    if len(runs) < 2:
        return runs
    weights: dict[tuple[int, int], float] = {}
    for low, high, weight in runs:
        weights[low, high] = weights.get((low, high), 0) + weight
    return [Run(low, high, weight) for (low, high), weight in weights.items()]


def expected_rolls(pool: Pool) -> float:
    if not pool.modifiers or not any(map(rolls_again, pool.modifiers)):
        return pool.count
    forecast = _Forecast(pool.count, pool.die)
    for modifier in pool.modifiers:
        forecast.apply(modifier)
    return forecast.rolls


def pool_reach(pool: Pool) -> int:
    """A limit on how far from zero the total can be."""
    face = max(top_face(pool.die), -lowest_face(pool.die))
    if pool.counting:
        return most_rolls(pool) * (2 if pool.counting.double else 1)
    if not pool.modifiers:
        return pool.count * face
    for modifier in pool.modifiers:
        match modifier:
            case Clamp():
                face = max(face, abs(modifier.limit))
            case Explode(Explosion.PENETRATE) | Limited(Explode(Explosion.PENETRATE)):
                face += 1
    return most_rolls(pool) * face


def most_rolls(pool: Pool) -> int:
    """A limit on the rolls that can add to the total."""
    rolls = pool.count
    for modifier in pool.modifiers:
        match modifier:
            case Explode():
                rolls *= _longest_chain(pool.die, modifier)
            case Limited(Explode(), limit):
                rolls += limit
            case Keep() | Drop() | KeepMiddle() | Reroll() | Clamp() | Unique() | Limited():
                pass
            case _:
                assert_never(modifier)
    return rolls


def _longest_chain(die: Die, rule: Explode) -> int:
    chance = len(matching_faces(die, rule.condition)) / die.sides
    if rule.kind is Explosion.ONCE or chance == 0:
        return 2
    return 1 + ceil(_NEGLIGIBLE_LOG10 / log10(chance))
