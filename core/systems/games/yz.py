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
    held: tuple[int, int, int] = (0, 0, 0)  # base, skill and gear dice that a push would leave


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
    is_unordered = True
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
        sixes, base_ones, gear_ones, is_pushed, held = state
        if face == 6:
            sixes += 1
        elif face != 1 or kind == SKILL:
            return state
        elif kind == BASE:
            base_ones += 1
        else:
            gear_ones += 1
        if not is_pushed:
            held = _with_one_more(held, kind)
        return Tally(sixes, base_ones, gear_ones, is_pushed, held)

    def verdict(self, state: Tally) -> Verdict:
        events = tuple(_damage(state)) if state.is_pushed else ()
        return Verdict("success" if state.sixes >= self.vs else "failure", state.sixes, events)

    def follow_ups(self, state: Tally) -> list[FollowUp[Tally]]:
        sixes, base_ones, gear_ones, _, (base, skill, gear) = state
        dice = {BASE: self.base - base, SKILL: self.skill - skill, GEAR: self.gear - gear}
        if not (self.push or any(dice.values())):
            return []
        held = Tally(sixes, base_ones, gear_ones, True)
        return [FollowUp("push", "Push", held, dice, lambda *die: not self.mark(*die))]

    def alike(self, kind: Kind, face: int) -> str:
        return self.mark(kind, face)

    def trimmed(self, state: Tally) -> Tally:
        sixes, base_ones, gear_ones, is_pushed, held = state
        if not is_pushed and (sixes >= self.vs or not self.push):
            return Tally(sixes)
        if base_ones < 2 and gear_ones < 2:
            return state
        return Tally(sixes, min(base_ones, 1), min(gear_ones, 1), is_pushed, held)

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


def _with_one_more(held: tuple[int, int, int], kind: Kind) -> tuple[int, int, int]:
    base, skill, gear = held
    if kind == BASE:
        return base + 1, skill, gear
    return (base, skill + 1, gear) if kind == SKILL else (base, skill, gear + 1)


def _damage(state: Tally) -> dict[str, int]:
    ones = {"attribute_damage": state.base_ones, "gear_damage": state.gear_ones}
    return {key: count for key, count in ones.items() if count}
