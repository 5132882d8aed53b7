"""Chronicles of Darkness."""

from collections.abc import Sequence

from core.errors import NotationError
from core.game import MOST_DICE, Game, Handful, Kind, Place, Result, Verdict, counted, flag, option

# A rote action rerolls only the dice that it starts with.
STARTING, ADDED = Kind("regular", "Dice", 10), Kind("added", "Dice", 10)
CHANCE, LAST_CHANCE = Kind("chance", "Chance die", 10), Kind("last_chance", "Chance die", 10)
DRAMATIC, EXCEPTIONAL = -1, 5


class Chronicles(Game[int]):
    """The state is the number of successes, or `DRAMATIC`."""

    key, aliases = "cofd", ("cod", "nwod")
    title = "Chronicles of Darkness, 2nd edition"
    rules = (
        "Each 8 or more is a success, and five are exceptional. A 10 adds a die, or with `again` "
        "a 9 or an 8 does too. A rote action rerolls each failed starting die once, but no added "
        "die. A pool of 0 is a chance die: only a 10 succeeds, it adds nothing, and a 1 is a "
        "dramatic failure. Rote rerolls a chance die on 2 to 9, and the new face stands."
    )
    examples = ("cofd 6", "cofd 5 again 9 rote", "cofd 0")
    outcomes = {
        "dramatic_failure": Result("Dramatic failure"),
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
        "exceptional": Result("Exceptional success", is_success=True),
    }
    score_name, is_pool = "Successes", True
    short_forms = {
        r"(\d+)cod": r"cofd \1",
        r"(\d+)cod([89])": r"cofd \1 again \2",
        r"(\d+)codr": r"cofd \1 rote",
    }
    doubtful_forms = {r"(\d+)w": lambda pool: [f"cofd {pool}"]}

    pool: int = option(Place.MAIN, "dice, or 0 for a chance die", 0, MOST_DICE)
    again: int = option(Place.NAMED, "the lowest face that adds a die", 8, 10, default=10)
    noagain: bool = flag("no face adds a die")
    rote: bool = flag("reroll each failed die once")

    def __post_init__(self) -> None:
        if self.noagain and self.again != 10:
            raise NotationError("A roll can have `again` or `noagain`, but not both.")

    def handful(self) -> Handful:
        return {STARTING: self.pool} if self.pool else {CHANCE: 1}

    def start(self) -> int:
        return 0

    def step(self, state: int, kind: Kind, face: int) -> int:
        if face == 1 and not self.pool:
            return DRAMATIC
        return state + 1 if self._succeeds(face) else state

    def _succeeds(self, face: int) -> bool:
        return face >= (8 if self.pool else 10)

    def _is_rerolled(self, kind: Kind, face: int) -> bool:
        may = kind == STARTING or (kind == CHANCE and face != 1)
        return self.rote and may and not self._succeeds(face)

    def adds(self, kind: Kind, face: int) -> Kind | None:
        if self._is_rerolled(kind, face):
            return ADDED if self.pool else LAST_CHANCE
        return ADDED if self.pool and face >= self.again and not self.noagain else None

    def verdict(self, state: int) -> Verdict:
        if state <= 0:
            return Verdict("dramatic_failure" if state == DRAMATIC else "failure", 0)
        return Verdict("exceptional" if state >= EXCEPTIONAL else "success", state)

    def alike(self, kind: Kind, face: int) -> tuple[int, Kind | None]:
        return self.step(0, kind, face), self.adds(kind, face)

    def trimmed(self, state: int) -> int:
        return min(state, self.ceiling)

    @property
    def ceiling(self) -> int:
        return self.pool + 10

    def tell(self, state: int) -> str:
        return counted(max(state, 0), "success")

    def mark(self, kind: Kind, face: int) -> str:
        return {DRAMATIC: "✗", 0: "", 1: "✓"}[self.step(0, kind, face)]

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> Sequence[tuple[Kind, int]]:
        return [die for die in dice if self._is_rerolled(*die)]
