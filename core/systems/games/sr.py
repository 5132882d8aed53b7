"""Shadowrun."""

from functools import cached_property
from typing import NamedTuple

from core.errors import NotationError
from core.game import (
    MOST_DICE,
    FollowUp,
    Game,
    Handful,
    Kind,
    Place,
    Result,
    Verdict,
    against,
    flag,
    option,
)

DIE = Kind("regular", "Dice", 6)


class Tally(NamedTuple):
    hits: int = 0
    ones: int = 0
    can_glitch: bool = True


class Shadowrun(Game[Tally]):
    key, aliases = "sr", ("shadowrun",)
    title = "Shadowrun, 5th and 6th editions"
    rules = (
        "Each 5 or 6 is a hit, up to any limit. It is a glitch if the 1s number more than half the "
        "pool, and a critical one if there is no hit. `edge` adds dice and makes each 6 add "
        "another, whose 1s count though it does not enlarge the pool. Second Chance rerolls all "
        "but the hits and cannot glitch; it is not allowed after a glitch or with `edge`. Limits "
        "and Edge follow the 5th edition; the Edge boosts of the 6th are not covered."
    )
    examples = ("sr 12 vs 4", "sr 8 limit 4 push vs 3", "sr 9 edge 3")
    outcomes = {
        "critical_glitch": Result("Critical glitch"),
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
    }
    events = {"glitch": "Glitch"}
    score_name, is_pool = "Hits", True
    short_forms = {r"sr(\d+)": r"sr \1", r"(\d+)sr": r"sr \1"}
    doubtful_forms = {r"sr[56]\s+(\d+)": lambda pool: [f"sr {pool}"]}

    pool: int = option(Place.MAIN, "dice", 1, MOST_DICE)
    limit: int | None = option(Place.NAMED, "the most hits that count", 1, MOST_DICE, default=None)
    edge: int = option(Place.NAMED, "Edge dice, with the Rule of Six", 0, MOST_DICE, default=0)
    push: bool = flag("take a Second Chance on a failure")
    vs: int = option(Place.NAMED, "hits needed", 1, MOST_DICE, default=1)

    def __post_init__(self) -> None:
        if self.edge and self.limit:
            raise NotationError("A roll with `edge` ignores limits, so it cannot have `limit`.")
        if self.edge and self.push:
            raise NotationError("Edge is spent once on a roll, so `edge` cannot go with `push`.")
        if self.pool + self.edge > MOST_DICE:
            raise NotationError(f"A pool has at most {MOST_DICE} dice, with its Edge.")

    @cached_property
    def _glitch_at(self) -> int:
        return (self.pool + self.edge) // 2 + 1

    def handful(self) -> Handful:
        return {DIE: self.pool + self.edge}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        hits, ones, can_glitch = state
        if face >= 5:
            return Tally(hits + 1, ones, can_glitch)
        return Tally(hits, ones + 1) if face == 1 and can_glitch else state

    def adds(self, kind: Kind, face: int) -> Kind | None:
        return DIE if self.edge and face == 6 else None

    def _hits(self, state: Tally) -> int:
        return min(state.hits, self.limit) if self.limit else state.hits

    def verdict(self, state: Tally) -> Verdict:
        hits = self._hits(state)
        outcome = "success" if hits >= self.vs else "failure"
        if state.ones < self._glitch_at:
            return Verdict(outcome, hits)
        return Verdict(outcome if hits else "critical_glitch", hits, ("glitch",))

    def follow_ups(self, state: Tally) -> list[FollowUp[Tally]]:
        if self.edge or state.ones >= self._glitch_at or state.hits == self.pool:
            return []
        held, dice = Tally(state.hits, can_glitch=False), {DIE: self.pool - state.hits}
        return [FollowUp("second_chance", "Second Chance", held, dice, lambda kind, face: face < 5)]

    def alike(self, kind: Kind, face: int) -> tuple[Tally, Kind | None]:
        return self.step(Tally(), kind, face), self.adds(kind, face)

    def trimmed(self, state: Tally) -> Tally:
        hits, ones, can_glitch = state
        if self.edge:
            return Tally(min(hits, self.ceiling or hits), min(ones, self._glitch_at))
        if hits + self._glitch_at > self.pool:
            # Too few dice are left to glitch.
            return Tally(hits, 0, False)
        return state if ones <= self._glitch_at else Tally(hits, self._glitch_at, can_glitch)

    @property
    def ceiling(self) -> int | None:
        return max(self.vs, (self.pool + self.edge) * 2 // 3 + 6) if self.edge else None

    def tell(self, state: Tally) -> str:
        hits = self._hits(state)
        told = against(hits, self.vs, "hit", spare="net")
        return f"{told} ({state.hits} before the limit)" if hits < state.hits else told

    def mark(self, kind: Kind, face: int) -> str:
        return {1: "✗", 5: "✓", 6: "✓"}.get(face, "")
