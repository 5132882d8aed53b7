"""Alien."""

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

BASE, STRESS = Kind("base", "Base", 6), Kind("stress", "Stress", 6)
PANIC = Kind("panic", "Panic die", 6)
PANIC_AT, FAILS_AT = 7, 10


class Tally(NamedTuple):
    stress: int
    base_sixes: int = 0
    stress_sixes: int = 0
    has_stress_one: bool = False
    panic_total: int = 0

    @property
    def sixes(self) -> int:
        return self.base_sixes + self.stress_sixes


class Alien(Game[Tally]):
    key = "alien"
    title = "Alien, 1st edition"
    rules = (
        "Each 6 on a base or stress die is a success. A 1 on a stress die calls for one panic "
        "roll, a d6 plus stress, which panics on 7 or more. On 10 or more the action fails, "
        "whatever the 6s. A push raises stress by one, adds that stress die and rerolls all but "
        "the 6s. It is not allowed after a stress 1."
    )
    examples = ("alien 5 stress 2", "alien 4 stress 1 push")
    outcomes = {
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
    }
    events = {"panic_roll": "Panic roll", "panic": "Panic"}
    score_name, is_pool = "Successes", True
    short_forms = {r"alien(\d+)": r"alien \1", r"alien(\d+)s(\d+)": r"alien \1 stress \2"}
    doubtful_forms = {
        r"alien(\d+)s(\d{1,2})p": lambda base, stress: [
            f"alien {base} stress {int(stress) + 1}",
            f"alien {base} stress {stress} push",
        ]
    }

    base: int = option(Place.MAIN, "base dice", 0, MOST_DICE)
    stress: int = option(Place.NAMED, "stress dice", 0, 10, default=0)
    push: bool = flag("push a failed roll")
    vs: int = option(Place.NAMED, "successes needed", 1, MOST_DICE, default=1)

    def __post_init__(self) -> None:
        if not 1 <= self.base + self.stress <= MOST_DICE:
            raise NotationError(f"A pool has 1 to {MOST_DICE} dice in all.")

    def handful(self) -> Handful:
        return {BASE: self.base, STRESS: self.stress}

    def start(self) -> Tally:
        return Tally(self.stress)

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        stress, base_sixes, stress_sixes, has_stress_one, panic_total = state
        if kind == PANIC:
            panic_total = face + stress
        elif kind == STRESS and face == 1:
            has_stress_one = True
        elif kind == STRESS and face == 6:
            stress_sixes += 1
        elif face == 6:
            base_sixes += 1
        return Tally(stress, base_sixes, stress_sixes, has_stress_one, panic_total)

    def last_dice(self, state: Tally) -> Handful:
        return {PANIC: 1} if state.has_stress_one else {}

    def verdict(self, state: Tally) -> Verdict:
        events = ["panic_roll"] if state.has_stress_one else []
        if state.panic_total >= PANIC_AT:
            events.append("panic")
        succeeds = state.sixes >= self.vs and state.panic_total < FAILS_AT
        return Verdict("success" if succeeds else "failure", state.sixes, (*events,))

    def follow_ups(self, state: Tally) -> list[FollowUp[Tally]]:
        if state.has_stress_one:
            return []
        held = state._replace(stress=self.stress + 1)
        dice = {BASE: self.base - state.base_sixes, STRESS: held.stress - state.stress_sixes}
        return [FollowUp("push", "Push", held, dice, lambda kind, face: face != 6)]

    def alike(self, kind: Kind, face: int) -> Tally:
        return self.step(self.start(), kind, face)

    def trimmed(self, state: Tally) -> Tally:
        if self.push and state.stress == self.stress and not state.has_stress_one:
            return state
        return Tally(state.stress, state.sixes, 0, state.has_stress_one, state.panic_total)

    def tell(self, state: Tally) -> str:
        told = [against(state.sixes, self.vs)]
        if state.stress > self.stress:
            told.append(f"stress rises to {state.stress}")
        if state.has_stress_one:
            told.append(f"the panic roll comes to {state.panic_total}")
        if state.panic_total >= FAILS_AT:
            told.append("that fails the action, whatever the 6s")
        return " · ".join(told)

    def mark(self, kind: Kind, face: int) -> str:
        if face == 6 and kind != PANIC:
            return "✓"
        return "☠" if face == 1 and kind == STRESS else ""
