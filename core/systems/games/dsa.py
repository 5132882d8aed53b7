"""The Dark Eye."""

from math import ceil
from typing import NamedTuple

from core.errors import NotationError
from core.game import (
    MOST_MODIFIER,
    Game,
    Handful,
    Kind,
    Place,
    Result,
    Verdict,
    Written,
    counted,
    option,
)

DICE = tuple(Kind(key, "Dice", 20) for key in ("first", "second", "third"))
BEST_QUALITY = 6


class Tally(NamedTuple):
    spent: int = 0
    ones: int = 0
    twenties: int = 0


class DarkEye(Game[Tally]):
    key, aliases = "dsa", ("tde", "darkeye")
    title = "The Dark Eye, 5th edition"
    rules = (
        "A d20 is rolled against each of three attributes, and skill points pay for whatever it "
        "is over. The check fails if they cannot. Otherwise the quality level is a third of the "
        "points left, rounded up, from 1 to 6. Two 20s are a botch. Two 1s always succeed, at the "
        "level that the points give and at least 1. A positive modifier makes the check easier."
    )
    examples = ("dsa 12/13/14 skill 7", "dsa 14/14/11 skill 10 mod -2")
    outcomes = {
        "botch": Result("Botch"),
        "failure": Result("Failure"),
        **{
            f"ql_{level}": Result(f"Quality level {level}", is_success=True)
            for level in range(1, BEST_QUALITY + 1)
        },
    }
    events = {"critical": "Critical success"}
    score_name = "Skill points left"

    attributes: tuple[int, int, int] = option(
        Place.MAIN, "the three attributes", 1, 99, written=Written.THREE
    )
    skill: int = option(Place.NAMED, "skill points", 0, 99, default=0)
    mod: int = option(
        Place.NAMED,
        "added to each attribute",
        -MOST_MODIFIER,
        MOST_MODIFIER,
        default=0,
        written=Written.SIGNED,
    )

    def __post_init__(self) -> None:
        if min(self.attributes) + self.mod < 1:
            raise NotationError("The check cannot be tried, as `mod` takes an attribute below 1.")

    def handful(self) -> Handful:
        return dict.fromkeys(DICE, 1)

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        spent, ones, twenties = state
        if face == 1:
            ones += 1
        elif face == 20:
            twenties += 1
        return Tally(spent + self._cost(kind, face), ones, twenties)

    def _cost(self, kind: Kind, face: int) -> int:
        return max(face - self.attributes[DICE.index(kind)] - self.mod, 0)

    def verdict(self, state: Tally) -> Verdict:
        left, is_critical = self.skill - state.spent, state.ones >= 2
        if state.twenties >= 2:
            return Verdict("botch", left)
        if left < 0 and not is_critical:
            return Verdict("failure", left)
        level = min(max(ceil(left / 3), 1), BEST_QUALITY)
        return Verdict(f"ql_{level}", left, ("critical",) if is_critical else ())

    def alike(self, kind: Kind, face: int) -> tuple[int, bool, bool]:
        return self._cost(kind, face), face == 1, face == 20

    def tell(self, state: Tally) -> str:
        left = self.skill - state.spent
        if state.twenties >= 2:
            return "Triple 20" if state.twenties == 3 else "Double 20"
        if state.ones >= 2 and left < 0:
            return "Double 1"
        points = counted(abs(left), "skill point")
        return f"{points} left" if left >= 0 else f"{points} short"

    def mark(self, kind: Kind, face: int) -> str:
        cost = self._cost(kind, face)
        return f" ({cost} over)" if cost else "✓"
