"""Pathfinder."""

from bisect import bisect
from collections.abc import Sequence

from core.errors import NotationError
from core.game import FollowUp, Game, Handful, Kind, Place, Result, Verdict, flag, modifier, option
from core.systems.common_rules import (
    MOST_TARGET,
    Faces,
    dropped,
    need_target,
    total_against,
    with_face,
)

D20 = Kind("d20", "d20", 20)
NATURALS = {1: ("natural_1",), 20: ("natural_20",)}
STEPS = {1: -1, 20: 1}
DEGREES = ("critical_failure", "failure", "success", "critical_success")


class Pathfinder(Game[Faces]):
    key, aliases = "pf2", ("pf2e", "pathfinder")
    title = "Pathfinder, 2nd edition"
    rules = (
        "A d20 and the modifier must reach the DC. Ten or more over it is a critical success, and "
        "ten or more under it a critical failure. A natural 20 then makes the result one degree "
        "better, and a natural 1 one worse. A Hero Point rolls again, and the new roll stands. It "
        "is a fortune effect, so it is not offered on a roll with fortune or misfortune."
    )
    examples = ("pf2 +9 vs 22", "pf2 +7 push vs 19")
    outcomes = {
        "critical_failure": Result("Critical failure", is_pushed=True),
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
        "critical_success": Result("Critical success", is_success=True),
    }
    events = {"natural_1": "Natural 1", "natural_20": "Natural 20"}
    score_name = "Total"

    mod: int = modifier()
    adv: bool = flag("fortune: the higher of two dice", aliases=("fortune",))
    dis: bool = flag("misfortune: the lower of two dice", aliases=("misfortune",))
    push: bool = flag("spend a Hero Point on a failure")
    vs: int | None = option(
        Place.NAMED, "the DC or AC", 0, MOST_TARGET, default=None, aliases=("dc", "ac")
    )

    def __post_init__(self) -> None:
        if self.push and (self.adv or self.dis):
            raise NotationError(
                "A Hero Point is a fortune effect, so `push` cannot go with `adv` or `dis`."
            )
        need_target(self.push, self.vs)

    def handful(self) -> Handful:
        return {D20: 1 if self.adv == self.dis else 2}

    def start(self) -> Faces:
        return ()

    def step(self, state: Faces, kind: Kind, face: int) -> Faces:
        return with_face(state, face)

    def verdict(self, state: Faces) -> Verdict:
        natural = self._kept(state)
        total, events = natural + self.mod, NATURALS.get(natural, ())
        if self.vs is None:
            return Verdict(None, total, events)
        degree = bisect((-9, 0, 10), total - self.vs) + STEPS.get(natural, 0)
        return Verdict(DEGREES[min(max(degree, 0), 3)], total, events)

    def follow_ups(self, state: Faces) -> list[FollowUp[Faces]]:
        if self.adv or self.dis:
            return []
        return [FollowUp("hero", "Hero Point", self.start(), self.handful())]

    def _kept(self, state: Faces) -> int:
        return max(state) if self.adv else min(state)

    def tell(self, state: Faces) -> str:
        return total_against(self._kept(state) + self.mod, self.vs)

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        return dropped(dice, self.adv, self.dis)
