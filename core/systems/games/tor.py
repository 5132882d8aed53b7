"""The One Ring."""

from collections.abc import Sequence
from typing import NamedTuple

from core.game import Game, Handful, Kind, Place, Result, Verdict, flag, option
from core.systems.common_rules import MOST_TARGET, dropped, total_against

# From the worst face to the best, so that a number is one less than its face.
FEAT = Kind("feat", "Feat", 12, ("Eye", *map(str, range(1, 11)), "Rune"))
SUCCESS = Kind("success", "Success dice", 6)
EYE, RUNE = 1, 12
ICONS = {EYE: ("eye",), RUNE: ("rune",)}
DEGREES = ("success", "great", "extraordinary")


class Roll(NamedTuple):
    rolled: int = 0  # on the success dice
    sixes: int = 0
    feat: int = 0

    @property
    def total(self) -> int:
        return self.rolled if self.feat in ICONS else self.rolled + self.feat - 1


class OneRing(Game[Roll]):
    key, aliases = "tor", ("onering",)
    title = "The One Ring, 2nd edition"
    rules = (
        "The feat die and a success die for each rank must reach the target. The Eye counts 0, and "
        "Gandalf's rune adds nothing but always succeeds. One 6 makes a success great, and more "
        "make it extraordinary. A favoured roll keeps the better of two feat dice and an "
        "ill-favoured one the worse; together they cancel. When weary, success dice of 1 to 3 "
        "count 0. When miserable, the Eye always fails."
    )
    examples = ("tor 3 vs 14", "tor 2 favoured weary vs 16")
    outcomes = {
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
        "great": Result("Great success", is_success=True),
        "extraordinary": Result("Extraordinary success", is_success=True),
    }
    events = {"eye": "Eye of Sauron", "rune": "Gandalf's rune"}
    score_name = "Total"

    rank: int = option(Place.MAIN, "success dice", 0, 12)
    favoured: bool = flag("the better of two feat dice", aliases=("favored",))
    illfavoured: bool = flag("the worse of two feat dice", aliases=("illfavored",))
    weary: bool = flag("success dice of 1 to 3 count 0")
    miserable: bool = flag("the Eye always fails")
    vs: int | None = option(
        Place.NAMED, "the target number", 0, MOST_TARGET, default=None, aliases=("tn",)
    )

    def handful(self) -> Handful:
        return {FEAT: 1 if self.favoured == self.illfavoured else 2, SUCCESS: self.rank}

    def start(self) -> Roll:
        return Roll()

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        rolled, sixes, feat = state
        if kind == FEAT:
            return Roll(feat=(max if self.favoured else min)(feat or face, face))
        if self.weary and face <= 3:
            return state
        return Roll(rolled + face, min(sixes + 1, 2) if face == 6 else sixes, feat)

    def verdict(self, state: Roll) -> Verdict:
        if state.feat == RUNE:
            outcome = DEGREES[state.sixes]
        elif self._is_doomed(state):
            outcome = "failure"
        elif self.vs is None:
            outcome = None
        else:
            outcome = DEGREES[state.sixes] if state.total >= self.vs else "failure"
        return Verdict(outcome, state.total, ICONS.get(state.feat, ()))

    def _is_doomed(self, state: Roll) -> bool:
        return self.miserable and state.feat == EYE

    def trimmed(self, state: Roll) -> Roll:
        if state.rolled and state.feat not in ICONS:
            # Once the feat die is settled, its number may as well be a 1 and part of the sum.
            return Roll(state.total - 1, state.sixes, feat=2)
        return state

    def tell(self, state: Roll) -> str:
        if state.feat == RUNE:
            return "The rune succeeds whatever the total"
        if self._is_doomed(state):
            return "Miserable: the Eye fails whatever the total"
        return total_against(state.total, self.vs)

    def mark(self, kind: Kind, face: int) -> str:
        return "★" if (kind, face) == (SUCCESS, 6) else ""

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        feats = [(kind, face) for kind, face in dice if kind == FEAT]
        hollow = [(kind, face) for kind, face in dice if kind == SUCCESS and face <= 3]
        return dropped(feats, self.favoured, self.illfavoured) + (hollow if self.weary else [])
