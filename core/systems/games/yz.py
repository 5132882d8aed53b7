"""The Year Zero games in which pushing does harm: Mutant and Forbidden Lands."""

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
    counted,
    flag,
    option,
)

BASE, SKILL, GEAR = Kind("base", "Base", 6), Kind("skill", "Skill", 6), Kind("gear", "Gear", 6)


class Tally(NamedTuple):
    sixes: int = 0
    base_ones: int = 0
    gear_ones: int = 0
    is_pushed: bool = False
    loose: tuple[int, int, int] = (0, 0, 0)  # base, skill and gear dice that a push would reroll


class YearZero(Game[Tally]):
    key, aliases = "yz", ("yze", "myz")
    title = "Year Zero, as in Mutant and Forbidden Lands"
    rules = (
        "Each 6 is a success. A push rerolls all but the 6s and the 1s on base and gear dice. "
        "After it, each base 1 damages the attribute and each gear 1 the gear, held ones included. "
        "A typed `push` counts even if it leaves no die to reroll. For a game whose 1s do no harm, "
        "roll only skill dice."
    )
    examples = ("yz 3 skill 2 gear 1", "yz 0 skill 5 push vs 2")
    outcomes = {
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
    }
    events = {"attribute_damage": "Attribute damage", "gear_damage": "Gear damage"}
    score_name, is_pool = "Successes", True
    short_forms = {r"(\d+)yz": r"yz \1"}

    base: int = option(Place.MAIN, "base dice", 0, MOST_DICE)
    skill: int = option(Place.NAMED, "skill dice", 0, MOST_DICE, default=0)
    gear: int = option(Place.NAMED, "gear dice", 0, MOST_DICE, default=0)
    push: bool = flag("push a failed roll")
    vs: int = option(Place.NAMED, "successes needed", 1, MOST_DICE, default=1)

    def __post_init__(self) -> None:
        if not 1 <= self.base + self.skill + self.gear <= MOST_DICE:
            raise NotationError(f"A pool has 1 to {MOST_DICE} dice in all.")

    def handful(self) -> Handful:
        return {BASE: self.base, SKILL: self.skill, GEAR: self.gear}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        sixes, base_ones, gear_ones, is_pushed, (base, skill, gear) = state
        if face == 6:
            sixes += 1
        elif face == 1 and kind == BASE:
            base_ones += 1
        elif face == 1 and kind == GEAR:
            gear_ones += 1
        elif is_pushed:
            return state
        elif kind == BASE:
            base += 1
        elif kind == SKILL:
            skill += 1
        else:
            gear += 1
        return Tally(sixes, base_ones, gear_ones, is_pushed, (base, skill, gear))

    def verdict(self, state: Tally) -> Verdict:
        events = tuple(_damage(state)) if state.is_pushed else ()
        return Verdict("success" if state.sixes >= self.vs else "failure", state.sixes, events)

    def follow_ups(self, state: Tally) -> list[FollowUp[Tally]]:
        if not (any(state.loose) or self.push):
            return []
        sixes, base_ones, gear_ones, _, (base, skill, gear) = state
        held = Tally(sixes, base_ones, gear_ones, is_pushed=True)
        dice = {BASE: base, SKILL: skill, GEAR: gear}
        return [FollowUp("push", "Push", held, dice, lambda *die: not self.mark(*die))]

    def alike(self, kind: Kind, face: int) -> str:
        return self.mark(kind, face)

    def trimmed(self, state: Tally) -> Tally:
        sixes, base_ones, gear_ones, is_pushed, loose = state
        if not is_pushed and (sixes >= self.vs or not self.push):
            return Tally(sixes)
        if base_ones < 2 and gear_ones < 2:
            return state
        return Tally(sixes, min(base_ones, 1), min(gear_ones, 1), is_pushed, loose)

    def tell(self, state: Tally) -> str:
        told = [against(state.sixes, self.vs)]
        if state.is_pushed:
            told += (
                f"{counted(ones, 'point')} of {self.events[key].lower()}"
                for key, ones in _damage(state).items()
            )
        return " · ".join(told)

    def mark(self, kind: Kind, face: int) -> str:
        if face == 6:
            return "✓"
        return "☠" if face == 1 and kind != SKILL else ""


def _damage(state: Tally) -> dict[str, int]:
    ones = {"attribute_damage": state.base_ones, "gear_damage": state.gear_ones}
    return {key: count for key, count in ones.items() if count}
