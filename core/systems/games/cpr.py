"""Cyberpunk RED."""

from typing import NamedTuple

from core.game import Game, Handful, Kind, Place, Result, Verdict, modifier, option
from core.systems.common_rules import MOST_TARGET

D10 = Kind("d10", "d10", 10)
ADDED, SUBTRACTED = Kind("added", "Added", 10), Kind("subtracted", "Subtracted", 10)
FURTHER_DICE = {1: SUBTRACTED, 10: ADDED}
CRITICALS = {1: ("critical_failure",), 10: ("critical_success",)}


class Roll(NamedTuple):
    natural: int
    total: int


class CyberpunkRed(Game[Roll]):
    key, aliases = "cpr", ("cyberpunk",)
    title = "Cyberpunk RED"
    rules = (
        "A d10 and the modifier must beat the DV: a tie fails. A 10 adds one more d10 and a 1 "
        "takes one off, and that die never goes on. Neither critical decides the check by itself."
    )
    examples = ("cpr +12 vs 15", "cpr +8")
    outcomes = {"failure": Result("Failure"), "success": Result("Success", is_success=True)}
    events = {"critical_failure": "Critical failure", "critical_success": "Critical success"}
    score_name = "Total"

    mod: int = modifier()
    vs: int | None = option(
        Place.NAMED, "the DV, which must be beaten", 0, MOST_TARGET, default=None, aliases=("dv",)
    )

    def handful(self) -> Handful:
        return {D10: 1}

    def start(self) -> Roll:
        return Roll(0, self.mod)

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        total = state.total - face if kind == SUBTRACTED else state.total + face
        return Roll(state.natural or face, total)

    def adds(self, kind: Kind, face: int) -> Kind | None:
        return FURTHER_DICE.get(face) if kind == D10 else None

    def verdict(self, state: Roll) -> Verdict:
        events = CRITICALS.get(state.natural, ())
        if self.vs is None:
            return Verdict(None, state.total, events)
        return Verdict("success" if state.total > self.vs else "failure", state.total, events)

    def tell(self, state: Roll) -> str:
        if self.vs is None:
            return ""
        words = f"Total {state.total} against DV {self.vs}"
        return f"{words}, and a tie fails" if state.total == self.vs else words
