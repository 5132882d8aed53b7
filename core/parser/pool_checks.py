"""What a pool's modifiers would do, foreseen without rolling.

A rule that could never end or never apply is refused, and `size` is told how many rolls to expect
and how large a total. The forecast errs one way only: it may allow a value that cannot occur, or
expect a few rolls too many.
"""

from collections import Counter
from collections.abc import Sequence
from math import ceil, log10
from typing import assert_never

from core.errors import NotationError
from core.expression import (
    Clamp,
    Condition,
    Die,
    Drop,
    Explode,
    Explosion,
    Keep,
    Modifier,
    Pool,
    Reroll,
    Selection,
    adds_dice,
    keeps,
    rolls_again,
)
from core.faces import (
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

# Past this many runs they are blurred into one, so that a long chain of rules stays cheap.
_MOST_RUNS = 32

# An endless explosion has no highest total, so its chain is measured to a length that it passes
# with a chance below 10 to this power.
_NEGLIGIBLE_LOG10 = -30


class NeverAppliesError(NotationError):
    """No die can meet the rule's condition, which suggests that something else was meant."""


def left_by(selection: Selection, size: int) -> int:
    """How many of `size` dice or members stay. Refuses to leave none, or to drop none."""
    if selection.count == 0:
        verb = "Keeping" if keeps(selection) else "Dropping"
        raise NotationError(f"{verb} none makes no sense: the number must be at least 1.")
    if keeps(selection):
        return min(size, selection.count)
    if selection.count >= size:
        raise NotationError(f"Dropping {selection.count} of {size} would leave nothing.")
    return size - selection.count


class Rules:
    """A pool as it is read, one modifier at a time."""

    __slots__ = ("_applied", "_fewest", "_forecast", "_growing", "count", "die", "modifiers")

    def __init__(self, count: int, die: Die) -> None:
        self.count = count
        self.die = die
        self.modifiers: list[Modifier] = []
        self._fewest = count
        self._growing = False
        self._forecast: _Forecast | None = None
        self._applied = 0

    @property
    def keeps_one(self) -> bool:
        return self._fewest == 1 and not self._growing

    def add(self, modifier: Modifier) -> None:
        match modifier:
            case Keep() | Drop():
                if keeps(modifier) and modifier.count <= self._fewest:
                    self._growing = False
                self._fewest = left_by(modifier, self._fewest)
            case Reroll():
                if not modifier.once:
                    self._check_ends(modifier.conditions, "be rerolled")
                for condition in modifier.conditions:
                    self._check_applies(condition, "reroll")
            case Explode():
                if modifier.kind is not Explosion.ONCE:
                    self._check_ends((modifier.condition,), "explode")
                self._check_applies(modifier.condition, "explosion")
                self._growing = self._growing or adds_dice(modifier)
            case Clamp():
                self._check_applies(modifier.condition, "limit")
            case _:
                assert_never(modifier)
        self.modifiers.append(modifier)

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

    def _check_ends(self, conditions: tuple[Condition, ...], fate: str) -> None:
        if not split(runs_on(self.die), conditions)[1]:
            raise NotationError(f"Every face would {fate}, so the roll would never end.")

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
            case Keep():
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
            case _:
                assert_never(modifier)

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
    rolls = pool.count
    for modifier in pool.modifiers:
        match modifier:
            case Keep() | Drop() | Reroll():
                pass
            case Clamp():
                face = max(face, abs(modifier.limit))
            case Explode():
                if modifier.kind is Explosion.PENETRATE:
                    face += 1
                rolls *= _longest_chain(pool.die, modifier)
            case _:
                assert_never(modifier)
    return rolls if pool.counting else rolls * face


def _longest_chain(die: Die, rule: Explode) -> int:
    chance = len(matching_faces(die, rule.condition)) / die.sides
    if rule.kind is Explosion.ONCE or chance == 0:
        return 2
    return 1 + ceil(_NEGLIGIBLE_LOG10 / log10(chance))
