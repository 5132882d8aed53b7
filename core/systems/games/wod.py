"""The World of Darkness, in its 20th anniversary editions."""

from typing import NamedTuple

from core.game import MOST_DICE, Game, Handful, Kind, Place, Result, Verdict, counted, flag, option

DIE = Kind("regular", "Dice", 10)
DEGREES = ("failure", "marginal", "moderate", "complete", "exceptional", "phenomenal")


class Tally(NamedTuple):
    successes: int = 0
    ones: int = 0


class WorldOfDarkness(Game[Tally]):
    key, aliases = "wod", ("v20", "owod")
    title = "World of Darkness, 20th anniversary edition"
    rules = (
        "Each d10 that reaches the difficulty is a success, and each 1 cancels one. With a "
        "specialty, a 10 is two successes. A botch takes a 1 and no success at all, even before "
        "cancelling. Willpower adds one success that no 1 can cancel."
    )
    examples = ("wod 5", "wod 7 specialty vs 7")
    outcomes = {
        "botch": Result("Botch"),
        "failure": Result("Failure"),
        **{key: Result(f"{key.capitalize()} success", is_success=True) for key in DEGREES[1:]},
    }
    score_name, is_pool = "Successes", True
    short_forms = {r"(\d+)wod(\d+)": r"wod \1 vs \2"}
    doubtful_forms = {r"(\d+)r(\d+)": lambda pool, difficulty: [f"wod {pool} vs {difficulty}"]}

    pool: int = option(Place.MAIN, "dice", 1, MOST_DICE)
    specialty: bool = flag("a 10 is two successes")
    willpower: bool = flag("one sure success")
    vs: int = option(Place.NAMED, "the difficulty of each die", 2, 10, default=6, aliases=("diff",))

    def handful(self) -> Handful:
        return {DIE: self.pool}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        if face == 1:
            return Tally(state.successes, state.ones + 1)
        return Tally(state.successes + self._worth(face), state.ones)

    def _worth(self, face: int) -> int:
        if face == 10 and self.specialty:
            return 2
        return 1 if face >= self.vs else 0

    def _net(self, state: Tally) -> int:
        left = max(state.successes - state.ones, 0)
        return left + 1 if self.willpower else left

    def verdict(self, state: Tally) -> Verdict:
        if state.ones and not state.successes and not self.willpower:
            return Verdict("botch", 0)
        net = self._net(state)
        return Verdict(DEGREES[min(net, len(DEGREES) - 1)], net)

    def alike(self, kind: Kind, face: int) -> tuple[bool, int]:
        return face == 1, self._worth(face)

    def trimmed(self, state: Tally) -> Tally:
        # One success stays, to rule out a botch.
        cancelled = max(min(state.successes - 1, state.ones), 0)
        return Tally(state.successes - cancelled, state.ones - cancelled)

    def tell(self, state: Tally) -> str:
        told = [f"{counted(self._net(state), 'success')} at difficulty {self.vs}"]
        if cancelled := min(state):
            told.append(f"after 1s cancelled {cancelled}")
        if self.willpower:
            told.append("with 1 from Willpower")
        return ", ".join(told)

    def mark(self, kind: Kind, face: int) -> str:
        return "✗" if face == 1 else "✓" * self._worth(face)
