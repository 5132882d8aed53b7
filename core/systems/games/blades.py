"""Blades in the Dark."""

from collections.abc import Sequence

from core.game import MOST_DICE, Game, Handful, Kind, Place, Result, Verdict, option

DIE = Kind("action", "Dice", 6)
TWO_SIXES = 7


class Blades(Game[int]):
    """The state is the face that is read so far."""

    key, aliases = "blades", ("fitd", "bitd")
    title = "Blades in the Dark"
    rules = (
        "The highest d6 decides: up to 3 fails, 4 or 5 succeeds with a consequence, and a 6 "
        "succeeds in full. Two 6s are a critical. With no dice, the lower of two decides, and "
        "there is no critical."
    )
    examples = ("blades 3", "blades 0")
    outcomes = {
        "failure": Result("Bad outcome"),
        "partial": Result("Partial success", is_success=True),
        "success": Result("Full success", is_success=True),
        "critical": Result("Critical success", is_success=True),
    }
    short_forms = {r"fitd(\d+)": r"blades \1"}
    doubtful_forms = {r"(\d+)b": lambda pool: [f"blades {pool}"]}

    pool: int = option(Place.MAIN, "dice", 0, MOST_DICE)

    def handful(self) -> Handful:
        return {DIE: self.pool or 2}

    def start(self) -> int:
        return 1 if self.pool else 6

    def step(self, state: int, kind: Kind, face: int) -> int:
        if not self.pool:
            return min(state, face)
        return TWO_SIXES if state == face == 6 else max(state, face)

    def verdict(self, state: int) -> Verdict:
        if state < 6:
            return Verdict("failure" if state < 4 else "partial")
        return Verdict("critical" if state == TWO_SIXES else "success")

    def tell(self, state: int) -> str:
        if state == TWO_SIXES:
            return "More than one 6"
        return f"Highest die: {state}" if self.pool else f"No dice, so the lower of two: {state}"

    def mark(self, kind: Kind, face: int) -> str:
        return "★" if face == 6 else ""

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> Sequence[tuple[Kind, int]]:
        return () if self.pool else [max(dice)]
