"""Vampire: The Masquerade."""

from collections.abc import Iterator
from typing import NamedTuple

from core.game import (
    MOST_DICE,
    FollowUp,
    Game,
    Handful,
    Kind,
    Place,
    Result,
    Verdict,
    counted,
    flag,
    option,
)

REGULAR, HUNGER = Kind("regular", "Dice", 10), Kind("hunger", "Hunger", 10)
MOST_REROLLED = 3


class Tally(NamedTuple):
    plain: int = 0  # successes other than tens
    tens: int = 0  # on regular dice
    hunger_tens: int = 0
    is_bestial: bool = False
    misses: int = 0  # regular dice that Willpower could reroll

    @property
    def successes(self) -> int:
        tens = self.tens + self.hunger_tens
        return self.plain + tens + tens // 2 * 2


class Vampire(Game[Tally]):
    key, aliases = "v5", ("vtm", "vampire")
    title = "Vampire: The Masquerade, 5th edition"
    rules = (
        "Each 6 or more is a success, and each pair of 10s adds two more. A win with such a pair "
        "is critical, and messy if a hunger die shows 10. A 1 on a hunger die makes a failure "
        "bestial. Willpower rerolls up to three failed dice, or after a messy critical the regular "
        "10s; never a hunger die."
    )
    examples = ("v5 7 hunger 2 vs 3", "v5 5 hunger 1 push vs 4")
    outcomes = {
        "bestial_failure": Result("Bestial failure", is_pushed=True),
        "total_failure": Result("Total failure", is_pushed=True),
        "failure": Result("Failure", is_pushed=True),
        "success": Result("Success", is_success=True),
        "messy_critical": Result("Messy critical", is_success=True, has_cost=True),
        "critical": Result("Critical win", is_success=True),
    }
    score_name, is_pool = "Successes", True
    is_unordered = True
    short_forms = {r"vtm(\d+)h(\d+)": r"v5 \1 hunger \2"}

    pool: int = option(Place.MAIN, "dice in all", 1, MOST_DICE)
    hunger: int = option(Place.NAMED, "how many of them are hunger dice", 0, 5, default=0)
    push: bool = flag("spend Willpower on a failure", aliases=("willpower",))
    vs: int = option(Place.NAMED, "successes needed", 1, MOST_DICE, default=1)

    def handful(self) -> Handful:
        hunger = min(self.hunger, self.pool)
        return {REGULAR: self.pool - hunger, HUNGER: hunger}

    def start(self) -> Tally:
        return Tally()

    def step(self, state: Tally, kind: Kind, face: int) -> Tally:
        plain, tens, hunger_tens, is_bestial, misses = state
        if face == 10:
            tens, hunger_tens = (
                (tens, hunger_tens + 1) if kind == HUNGER else (tens + 1, hunger_tens)
            )
        elif face >= 6:
            plain += 1
        elif kind == HUNGER:
            is_bestial |= face == 1
        else:
            misses = min(misses + 1, MOST_REROLLED)
        return Tally(plain, tens, hunger_tens, is_bestial, misses)

    def verdict(self, state: Tally) -> Verdict:
        if (successes := state.successes) < self.vs:
            outcome = "failure" if successes else "total_failure"
            return Verdict("bestial_failure" if state.is_bestial else outcome, successes)
        if state.tens + state.hunger_tens < 2:
            return Verdict("success", successes)
        return Verdict("messy_critical" if state.hunger_tens else "critical", successes)

    def follow_ups(self, state: Tally) -> list[FollowUp[Tally]]:
        return list(self._willpower(state))

    def _willpower(self, state: Tally) -> Iterator[FollowUp[Tally]]:
        if state.misses:
            dice = {REGULAR: state.misses}
            yield FollowUp("willpower", "Willpower", state, dice, lambda kind, face: face < 6)
        if state.tens and self.verdict(state).outcome == "messy_critical":
            count = min(state.tens, MOST_REROLLED)
            rest, dice = state._replace(tens=state.tens - count), {REGULAR: count}
            yield FollowUp(
                "tens", "Willpower on the 10s", rest, dice, lambda kind, face: face == 10
            )

    def alike(self, kind: Kind, face: int) -> tuple[bool, ...]:
        return face == 10, face >= 6, face == 1 and kind == HUNGER

    def trimmed(self, state: Tally) -> Tally:
        plain, tens, hunger_tens, is_bestial, misses = state
        if hunger_tens > 1:
            # One is enough to make a mess.
            tens, hunger_tens = tens + hunger_tens - 1, 1
        if tens + hunger_tens >= 4:
            # A second pair is just four successes.
            plain, tens = plain + 4, tens - 2
        if plain + tens + hunger_tens >= self.vs:
            is_bestial, misses = False, 0
        trimmed = plain, tens, hunger_tens, is_bestial, misses if self.push else 0
        return state if trimmed == state else Tally(*trimmed)

    def tell(self, state: Tally) -> str:
        margin = state.successes - self.vs
        successes = counted(state.successes, "success")
        return f"{successes}, margin {margin}" if margin >= 0 else f"{successes}, {-margin} short"

    def mark(self, kind: Kind, face: int) -> str:
        if face >= 6:
            return "★" if face == 10 else "✓"
        return "☠" if face == 1 and kind == HUNGER else ""
