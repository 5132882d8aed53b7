"""The 2d20 System, of Star Trek Adventures, Conan, Dune and others."""

from typing import NamedTuple

from core.errors import NotationError
from core.game import Game, Handful, Kind, Place, Result, Verdict, counted, option

D20 = Kind("d20", "Dice", 20)


class Tally(NamedTuple):
    successes: int = 0
    complications: int = 0


class TwoD20(Game[Tally]):
    key, aliases = "modiphius", ("m2d20", "sta")
    title = "The 2d20 System"
    rules = (
        "Each d20 at the target number or less is a success, and at the focus or less it is two. "
        "Successes beyond the difficulty are Momentum. Each die in the complication range is a "
        "complication, even if it also scored."
    )
    examples = ("modiphius 12", "modiphius 14 dice 3 focus 4 vs 2")
    outcomes = {
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
        "success_momentum": Result("Success with Momentum", is_success=True),
    }
    events = {"complication": "Complication"}
    score_name, is_pool = "Successes", True
    doubtful_forms = {
        r"2d20\s+(\d+)": lambda target: [f"modiphius {target}"],
        r"conan(\d*)": lambda dice: [],
    }

    target: int = option(Place.MAIN, "the target number", 1, 99)
    dice: int = option(Place.NAMED, "how many d20s", 1, 5, default=2)
    focus: int = option(Place.NAMED, "this or less is two successes", 1, 20, default=1)
    complication: int = option(Place.NAMED, "this or more is a complication", 1, 20, default=20)
    vs: int = option(Place.NAMED, "the difficulty", 0, 99, default=1)

    def __post_init__(self) -> None:
        if self.focus > self.target:
            raise NotationError("The `focus` cannot be above the target number.")

    def handful(self) -> Handful:
        return {D20: self.dice}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        successes, complications = state
        if face >= self.complication:
            complications += 1
        return Tally(successes + self._scored(face), complications)

    def _scored(self, face: int) -> int:
        if face <= self.focus:
            return 2
        return 1 if face <= self.target else 0

    def verdict(self, state: Tally) -> Verdict:
        events = ("complication",) if state.complications else ()
        if state.successes < self.vs:
            return Verdict("failure", state.successes, events)
        outcome = "success_momentum" if state.successes > self.vs else "success"
        return Verdict(outcome, state.successes, events)

    def alike(self, kind: Kind, face: int) -> tuple[int, bool]:
        return self._scored(face), face >= self.complication

    def tell(self, state: Tally) -> str:
        words, spare = [counted(state.successes, "success")], state.successes - self.vs
        if spare:
            words.append(f"{spare} Momentum" if spare > 0 else f"{-spare} short")
        if state.complications > 1:
            words.append(f"{state.complications} complications")
        return ", ".join(words)

    def mark(self, kind: Kind, face: int) -> str:
        scored = ("", "✓", "✓✓")[self._scored(face)]
        return f"{scored}⚠" if face >= self.complication else scored
