"""Warhammer Fantasy Roleplay."""

from typing import NamedTuple

from core.game import FollowUp, Game, Handful, Kind, Place, Result, Verdict, flag, option
from core.systems.common_rules import MOST_TARGET, TENS, UNITS, percentile

# For success levels of size 0 or 1, 2 or 3, 4 or 5, and more.
GRADES = ("marginal_", "", "impressive_", "astounding_")
LAST_SURE, FIRST_HOPELESS = 5, 96


class Roll(NamedTuple):
    tens: int = 0
    units: int = 0


def _with_the_change(target: str, change: str) -> list[str]:
    return [f"wfrp {int(target) + int(''.join(change.split()))}"]


class Warhammer(Game[Roll]):
    key, aliases = "wfrp", ("wfrp4",)
    title = "Warhammer Fantasy Roleplay, 4th edition"
    rules = (
        "A d100 succeeds at the target or less, but 1 to 5 always succeed and 96 to 100 always "
        "fail. The success level is the tens of the target less the tens of the roll, and at "
        "least 1 either way on those sure results. A double is a critical if it succeeds and a "
        "fumble if it fails, and leaves the outcome as it is. Fortune rerolls any failure."
    )
    examples = ("wfrp 45", "wfrp 67 push")
    outcomes = {
        "astounding_failure": Result("Astounding failure", is_pushed=True),
        "impressive_failure": Result("Impressive failure", is_pushed=True),
        "failure": Result("Failure", is_pushed=True),
        "marginal_failure": Result("Marginal failure", is_pushed=True),
        "marginal_success": Result("Marginal success", is_success=True),
        "success": Result("Success", is_success=True),
        "impressive_success": Result("Impressive success", is_success=True),
        "astounding_success": Result("Astounding success", is_success=True),
    }
    events = {"critical": "Critical", "fumble": "Fumble"}
    score_name = "Success level"
    short_forms = {r"wfrp(?!4\b)(\d+)": r"wfrp \1"}
    doubtful_forms = {r"wfrp(?!4\b)(\d{1,3})\s*([+-]\s*\d{1,3})": _with_the_change}

    target: int = option(Place.MAIN, "the skill, with its modifiers", 1, MOST_TARGET)
    push: bool = flag("spend Fortune on a failure", aliases=("fortune",))

    def handful(self) -> Handful:
        return {TENS: 1, UNITS: 1}

    def start(self) -> Roll:
        return Roll()

    def step(self, state: Roll, kind: Kind, face: int) -> Roll:
        return Roll(face) if kind == TENS else Roll(state.tens, face)

    def verdict(self, state: Roll) -> Verdict:
        level = self._level(state)
        result, double = ("success", "critical") if self._passes(state) else ("failure", "fumble")
        events = (double,) if state.tens == state.units else ()
        return Verdict(GRADES[min(abs(level) // 2, 3)] + result, level, events)

    def _passes(self, state: Roll) -> bool:
        return percentile(*state) <= min(max(self.target, LAST_SURE), FIRST_HOPELESS - 1)

    def _level(self, state: Roll) -> int:
        number = percentile(*state)
        level = self.target // 10 - number // 10
        if number <= LAST_SURE:
            return max(level, 1)
        return min(level, -1) if number >= FIRST_HOPELESS else level

    def follow_ups(self, state: Roll) -> list[FollowUp[Roll]]:
        return (
            [] if self._passes(state) else [FollowUp("fortune", "Fortune", Roll(), self.handful())]
        )

    def tell(self, state: Roll) -> str:
        # The game tells +0 from -0.
        sign = "+" if self._passes(state) else "-"
        return (
            f"Rolled {percentile(*state)} against {self.target}, {sign}{abs(self._level(state))} SL"
        )
