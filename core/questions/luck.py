"""Whether the faces that a die has shown are what a fair die would show.

The test is Pearson's chi-square, which notices any face that comes too often or too seldom.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, exp, lgamma, log, sqrt

from core.dice.outcome import Outcome
from core.systems import GameDie, Played

# A larger die would need more rolls than a campaign makes, and a row for each of its faces.
MOST_SIDES = 100
# The share of fair dice that are called unusual.
FALSE_ALARMS = Fraction(1, 20)
# Below these the chi-square curve is too rough a fit.
_ROLLS_FOR_EACH_FACE = 5
_FEWEST_ROLLS = 50


def natural_faces(outcomes: Iterable[Outcome | Played]) -> Counter[tuple[int, int]]:
    """How often each (sides, face) came up, dropped and rerolled dice included."""
    faces: Counter[tuple[int, int]] = Counter()
    for outcome in outcomes:
        if isinstance(outcome, Played):
            faces += game_faces(outcome.dice)
            continue
        for rolled in filter(None, (outcome.rolled, outcome.against)):
            for die, shown in rolled.faces():
                if die.is_numbered and 1 < die.sides <= MOST_SIDES:
                    for face, count in Counter(shown).items():
                        faces[die.sides, face] += count
    return faces


def game_faces(dice: Iterable[GameDie]) -> Counter[tuple[int, int]]:
    numbered = (die for die in dice if not die.kind.symbols and die.kind.sides <= MOST_SIDES)
    return Counter((die.kind.sides, die.face) for die in numbered)


@dataclass(frozen=True)
class Record:
    """How often each face of one size of die has come up, from face 1."""

    counts: tuple[int, ...]

    @classmethod
    def of_each_size(cls, faces: Mapping[tuple[int, int], int]) -> list["Record"]:
        return [
            cls(tuple(faces.get((sides, face), 0) for face in range(1, sides + 1)))
            for sides in sorted({sides for sides, _ in faces})
        ]

    @property
    def sides(self) -> int:
        return len(self.counts)

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def average(self) -> Fraction:
        return Fraction(sum(face * count for face, count in enumerate(self.counts, 1)), self.rolls)

    @property
    def rolls_needed(self) -> int:
        return max(_FEWEST_ROLLS, _ROLLS_FOR_EACH_FACE * self.sides)

    @property
    def usualness(self) -> float | None:
        """The chance that a fair die looks at least this uneven. None with too few rolls."""
        if self.rolls < self.rolls_needed:
            return None
        # The sum of squares moves in steps of 2. Taking off half a step fits it to the curve.
        squares = sum(count * count for count in self.counts) - 1
        return chi_square_tail(self.sides * squares / self.rolls - self.rolls, self.sides - 1)

    @property
    def is_unusual(self) -> bool:
        return self.usualness is not None and self.usualness < FALSE_ALARMS


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of `statistic` or more. For whole degrees of freedom it is a finite series."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    first_power, rest = (0.5, erfc(sqrt(half))) if freedom % 2 else (0.0, 0.0)
    powers = (first_power + step for step in range(freedom // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, series + rest)
