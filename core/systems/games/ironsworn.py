"""Ironsworn."""

from collections.abc import Sequence
from typing import NamedTuple

from core.errors import NotationError
from core.game import FollowUp, Game, Handful, Kind, Place, Result, Verdict, flag, modifier, option
from core.systems.common_rules import Faces, with_face

ACTION, CHALLENGE = Kind("action", "Action", 6), Kind("challenge", "Challenge", 10)
MOST_SCORE = 10


class Roll(NamedTuple):
    score: int
    challenge: Faces = ()
    is_burned: bool = False


class Ironsworn(Game[Roll]):
    key, aliases = "ironsworn", ("starforged",)
    title = "Ironsworn and Starforged"
    rules = (
        "The score is a d6 and the modifier, 10 at most, and it beats each challenge die that is "
        "lower. Beating both is a strong hit, and one a weak hit. Negative momentum cancels an "
        "action die of the same size. A progress roll has no action die and ignores momentum. "
        "Burning momentum beats every challenge die below it, and is offered when that would "
        "improve the outcome; a match stays."
    )
    examples = ("ironsworn +2", "ironsworn +1 momentum 7", "ironsworn 7 progress")
    outcomes = {
        "miss": Result("Miss", is_pushed=True),
        "weak_hit": Result("Weak hit", is_success=True),
        "strong_hit": Result("Strong hit", is_success=True),
    }
    events = {"match": "Match"}
    score_name = "Score"

    mod: int = modifier()
    momentum: int = option(Place.NAMED, "your momentum", -6, 10, default=0)
    progress: bool = flag("the number is a progress score")
    push: bool = flag("burn momentum on a miss, if it helps", aliases=("burn",))

    def __post_init__(self) -> None:
        if self.progress and (self.momentum or self.push):
            raise NotationError(
                "A progress roll ignores momentum: it takes no `momentum` or `push`."
            )
        if self.progress and not 0 <= self.mod <= MOST_SCORE:
            raise NotationError("A progress score is from 0 to 10.")

    def handful(self) -> Handful:
        return {ACTION: 0 if self.progress else 1, CHALLENGE: 2}

    def start(self) -> Roll:
        return Roll(self.mod)

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        if kind == CHALLENGE:
            return Roll(state.score, with_face(state.challenge, face))
        return Roll(min(self.mod + (0 if face == -self.momentum else face), MOST_SCORE))

    def verdict(self, state: Roll) -> Verdict:
        score, (low, high) = self.momentum if state.is_burned else state.score, state.challenge
        events = ("match",) if low == high else ()
        if score > high:
            return Verdict("strong_hit", score, events)
        return Verdict("weak_hit" if score > low else "miss", score, events)

    def follow_ups(self, state: Roll) -> list[FollowUp[Roll]]:
        if not any(state.score <= face < self.momentum for face in state.challenge):
            return []
        return [FollowUp("burn", "Burn momentum", state._replace(is_burned=True), {})]

    def tell(self, state: Roll) -> str:
        low, high = state.challenge
        if state.is_burned:
            return f"Momentum {self.momentum} against {low} and {high}"
        name = "Progress" if self.progress else "Action"
        return f"{name} score {state.score} against {low} and {high}"

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        return [die for die in dice if die == (ACTION, -self.momentum)]
