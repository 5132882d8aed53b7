"""Lancer."""

from collections.abc import Sequence
from typing import NamedTuple

from core.game import Game, Handful, Kind, Place, Result, Verdict, flag, modifier, option
from core.systems.common_rules import MOST_TARGET, total_against

D20 = Kind("d20", "d20", 20)
ACCURACY, DIFFICULTY = Kind("accuracy", "Accuracy", 6), Kind("difficulty", "Difficulty", 6)
ATTACK_NAMES = {"failure": "Miss", "success": "Hit"}


class Roll(NamedTuple):
    natural: int = 0
    highest: int = 0  # of the d6s


class Lancer(Game[Roll]):
    key = "lancer"
    title = "Lancer, 1st edition"
    rules = (
        "A d20 and the modifier must reach the target, which is 10 unless you give one. Accuracy "
        "and difficulty cancel one for one, and a d6 is rolled for each that is left. Only the "
        "highest counts: it is added for accuracy and taken off for difficulty. An attack that "
        "hits with 20 or more is a critical hit."
    )
    examples = ("lancer +2 accuracy 1", "lancer +3 difficulty 2 attack vs 12")
    outcomes = {
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
        "critical": Result("Critical hit", is_success=True),
    }
    score_name = "Total"

    mod: int = modifier()
    accuracy: int = option(Place.NAMED, "accuracy dice", 0, 99, default=0)
    difficulty: int = option(Place.NAMED, "difficulty dice", 0, 99, default=0)
    attack: bool = flag("a hit with 20 or more is critical")
    vs: int = option(Place.NAMED, "the total needed", 0, MOST_TARGET, default=10)

    def handful(self) -> Handful:
        left = self.accuracy - self.difficulty
        return {D20: 1, ACCURACY if left > 0 else DIFFICULTY: abs(left)}

    def start(self) -> Roll:
        return Roll()

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        return Roll(face) if kind == D20 else Roll(state.natural, max(state.highest, face))

    def verdict(self, state: Roll) -> Verdict:
        total = self._total(state)
        if total < self.vs:
            return Verdict("failure", total)
        return Verdict("critical" if self.attack and total >= 20 else "success", total)

    def _total(self, state: Roll) -> int:
        swing = state.highest if self.accuracy > self.difficulty else -state.highest
        return state.natural + self.mod + swing

    def tell(self, state: Roll) -> str:
        return total_against(self._total(state), self.vs)

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        return sorted(die for die in dice if die[0] != D20)[:-1]

    def outcome_name(self, key: str) -> str:
        name = self.outcomes[key].name
        return ATTACK_NAMES.get(key, name) if self.attack else name
