"""Dungeons & Dragons."""

from collections.abc import Sequence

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
ATTACK_NAMES = {"failure": "Miss", "success": "Hit"}


class DungeonsAndDragons(Game[Faces]):
    key, aliases = "dnd", ("5e", "dnd5e")
    title = "Dungeons & Dragons, 5th edition"
    rules = (
        "A d20 and the modifier must reach the DC or AC. Advantage keeps the higher of two dice "
        "and disadvantage the lower; together they cancel. Only on an attack does a natural 1 "
        "always miss and a natural 20 score a critical hit. Heroic Inspiration, of the 2024 rules, "
        "rerolls the die that was kept, and the new face is compared with any other die again."
    )
    examples = ("dnd +5 vs 15", "dnd +7 adv attack vs 18")
    outcomes = {
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
        "critical": Result("Critical hit", is_success=True),
    }
    events = {"natural_1": "Natural 1", "natural_20": "Natural 20"}
    score_name = "Total"
    doubtful_forms = {
        r"attack\s*([+-])\s*(\d+)": lambda sign, size: [f"dnd {sign}{size} attack"],
        r"(?:skill|save)\s*([+-])\s*(\d+)": lambda sign, size: [f"dnd {sign}{size}"],
    }

    mod: int = modifier()
    adv: bool = flag("keep the higher of two d20s", aliases=("advantage",))
    dis: bool = flag("keep the lower of two d20s", aliases=("disadvantage",))
    attack: bool = flag("a natural 1 misses, and a natural 20 is critical")
    push: bool = flag("spend Heroic Inspiration on a failure")
    vs: int | None = option(
        Place.NAMED, "the DC or AC", 0, MOST_TARGET, default=None, aliases=("dc", "ac")
    )

    def __post_init__(self) -> None:
        need_target(self.push, self.vs)

    def handful(self) -> Handful:
        return {D20: 1 if self.adv == self.dis else 2}

    def start(self) -> Faces:
        return ()

    def step(self, state: Faces, kind: Kind, face: int) -> Faces:
        return with_face(state, face)

    def verdict(self, state: Faces) -> Verdict:
        natural = self._kept(state)
        total = natural + self.mod
        outcome: str | None
        if self.attack and natural in NATURALS:
            outcome = "critical" if natural == 20 else "failure"
        elif self.vs is None:
            outcome = None
        else:
            outcome = "success" if total >= self.vs else "failure"
        return Verdict(outcome, total, NATURALS.get(natural, ()))

    def follow_ups(self, state: Faces) -> list[FollowUp[Faces]]:
        kept, other = self._kept(state), state[:-1] if self.adv else state[1:]
        return [
            FollowUp(
                "inspiration", "Heroic Inspiration", other, {D20: 1}, lambda _, face: face == kept
            )
        ]

    def _kept(self, state: Faces) -> int:
        return max(state) if self.adv else min(state)

    def tell(self, state: Faces) -> str:
        total = self._kept(state) + self.mod
        if self.vs is None and self.verdict(state).outcome:
            return f"Total {total}, whatever the AC"
        return total_against(total, self.vs)

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        return dropped(dice, self.adv, self.dis)

    def outcome_name(self, key: str) -> str:
        name = self.outcomes[key].name
        return ATTACK_NAMES.get(key, name) if self.attack else name
