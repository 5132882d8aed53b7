"""Daggerheart."""

from typing import NamedTuple

from core.game import Game, Handful, Kind, Place, Result, Verdict, flag, modifier, option
from core.systems.common_rules import MOST_TARGET, total_against

HOPE, FEAR = Kind("hope", "Hope", 12), Kind("fear", "Fear", 12)
ADVANTAGE, DISADVANTAGE = Kind("advantage", "Advantage", 6), Kind("disadvantage", "Disadvantage", 6)


class Roll(NamedTuple):
    rolled: int = 0
    higher: Kind | None = None  # neither, if the two d12s are equal


class Daggerheart(Game[Roll]):
    key, aliases = "daggerheart", ("dheart", "duality")
    title = "Daggerheart"
    rules = (
        "The Hope die, the Fear die and the modifier must reach the Difficulty, and the higher of "
        "the two d12s says whether the roll is with Hope or with Fear. Equal dice are a critical "
        "success whatever the total, and count as Hope. Advantage adds a d6 and disadvantage takes "
        "one off; together they cancel."
    )
    examples = ("daggerheart +2 vs 14", "daggerheart +1 adv vs 17")
    outcomes = {
        "failure_fear": Result("Failure with Fear"),
        "failure_hope": Result("Failure with Hope"),
        "success_fear": Result("Success with Fear", is_success=True),
        "success_hope": Result("Success with Hope", is_success=True),
        "critical": Result("Critical success", is_success=True),
    }
    events = {"hope": "You gain a Hope", "fear": "The GM gains a Fear"}
    score_name = "Total"

    mod: int = modifier()
    adv: bool = flag("add a d6", aliases=("advantage",))
    dis: bool = flag("take off a d6", aliases=("disadvantage",))
    vs: int | None = option(Place.NAMED, "the Difficulty", 0, MOST_TARGET, default=None)

    def handful(self) -> Handful:
        if self.adv == self.dis:
            return {HOPE: 1, FEAR: 1}
        return {HOPE: 1, FEAR: 1, ADVANTAGE if self.adv else DISADVANTAGE: 1}

    def start(self) -> Roll:
        return Roll()

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        rolled, higher = state
        if kind == FEAR and face != rolled:
            higher = FEAR if face > rolled else HOPE
        return Roll(rolled - face if kind == DISADVANTAGE else rolled + face, higher)

    def verdict(self, state: Roll) -> Verdict:
        total, side = state.rolled + self.mod, (state.higher or HOPE).key
        if state.higher is None:
            outcome = "critical"
        elif self.vs is None:
            outcome = None
        else:
            outcome = f"success_{side}" if total >= self.vs else f"failure_{side}"
        return Verdict(outcome, total, (side,))

    def tell(self, state: Roll) -> str:
        if state.higher is None:
            return "The dice match, which is a critical success whatever the total"
        return total_against(state.rolled + self.mod, self.vs)
