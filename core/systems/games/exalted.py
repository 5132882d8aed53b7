"""Exalted."""

from typing import NamedTuple

from core.errors import NotationError
from core.game import MOST_DICE, Game, Handful, Kind, Place, Result, Verdict, against, flag, option

DIE = Kind("regular", "Dice", 10)


class Tally(NamedTuple):
    successes: int = 0
    has_one: bool = False


class Exalted(Game[Tally]):
    key, aliases = "exalted", ("ex",)
    title = "Exalted, 3rd edition"
    rules = (
        "Each 7 or more is a success, and a 10 is two; `double` lets lower faces count twice too. "
        "A 1 cancels nothing, but turns a roll with no success at all into a botch."
    )
    examples = ("exalted 10 vs 4", "exalted 8 double 9 vs 5")
    outcomes = {
        "botch": Result("Botch"),
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
    }
    score_name, is_pool = "Successes", True
    short_forms = {r"ex(\d+)": r"exalted \1"}
    doubtful_forms = {r"ex[23]\s+(\d+)": lambda pool: [f"exalted {pool}"]}

    pool: int = option(Place.MAIN, "dice", 1, MOST_DICE)
    double: int = option(Place.NAMED, "the lowest face that is two successes", 7, 10, default=10)
    nodouble: bool = flag("no face is two successes")
    vs: int = option(Place.NAMED, "successes needed", 1, 2 * MOST_DICE, default=1)

    def __post_init__(self) -> None:
        if self.nodouble and self.double != 10:
            raise NotationError("A roll can have `double` or `nodouble`, but not both.")

    def handful(self) -> Handful:
        return {DIE: self.pool}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        return Tally(state.successes + self._worth(face), state.has_one or face == 1)

    def _worth(self, face: int) -> int:
        if face >= self.double and not self.nodouble:
            return 2
        return 1 if face >= 7 else 0

    def verdict(self, state: Tally) -> Verdict:
        if state.has_one and not state.successes:
            return Verdict("botch", 0)
        return Verdict("success" if state.successes >= self.vs else "failure", state.successes)

    def alike(self, kind: Kind, face: int) -> tuple[bool, int]:
        return face == 1, self._worth(face)

    def trimmed(self, state: Tally) -> Tally:
        return Tally(state.successes) if state.successes else state

    def tell(self, state: Tally) -> str:
        return against(state.successes, self.vs, spare="over the difficulty")

    def mark(self, kind: Kind, face: int) -> str:
        return "✓" * self._worth(face)
