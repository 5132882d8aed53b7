"""Fate."""

from core.game import (
    FollowUp,
    Game,
    Handful,
    Kind,
    Place,
    Result,
    Verdict,
    counted,
    flag,
    modifier,
    option,
)

FATE = Kind("fate", "Dice", 6, ("−", "−", "0", "0", "+", "+"))
VALUES = (-1, -1, 0, 0, 1, 1)
LADDER = {
    -4: "Horrifying",
    -3: "Catastrophic",
    -2: "Terrible",
    -1: "Poor",
    0: "Mediocre",
    1: "Average",
    2: "Fair",
    3: "Good",
    4: "Great",
    5: "Superb",
    6: "Fantastic",
    7: "Epic",
    8: "Legendary",
}


class Fate(Game[int]):
    key, aliases = "fate", ("fudge",)
    title = "Fate Core and Fate Condensed"
    rules = (
        "Four Fate dice and the skill make your effort, and what it is over the opposition is your "
        "shifts. Below 0 fails, 0 ties, 1 or 2 succeed, and 3 or more succeed with style. We count "
        "a tie as a success, since it gets you something. An invoke rerolls all four dice or adds "
        "2, and `push` means the reroll."
    )
    examples = ("fate +3 vs 2", "fate +2 push vs 3")
    outcomes = {
        "failure": Result("Failure", is_pushed=True),
        "tie": Result("Tie", is_success=True),
        "success": Result("Success", is_success=True),
        "success_with_style": Result("Success with style", is_success=True),
    }
    score_name = "Effort"
    counts_shortfall = True

    mod: int = modifier()
    push: bool = flag("invoke an aspect to reroll a failure")
    vs: int = option(Place.NAMED, "the opposition", -99, 99, default=0)

    def handful(self) -> Handful:
        return {FATE: 4}

    def start(self) -> int:
        return self.mod

    def step(self, state: int, kind: Kind, face: int) -> int:
        return state + VALUES[face - 1]

    def verdict(self, state: int) -> Verdict:
        shifts = state - self.vs
        if shifts <= 0:
            return Verdict("failure" if shifts else "tie", state)
        return Verdict("success_with_style" if shifts >= 3 else "success", state)

    def follow_ups(self, state: int) -> list[FollowUp[int]]:
        return [
            FollowUp("reroll", "Invoke to reroll", self.start(), self.handful()),
            FollowUp("add", "Invoke for +2", state + 2, {}),
        ]

    def tell(self, state: int) -> str:
        shifts = counted(abs(state - self.vs), "shift")
        words = f"{_on_the_ladder(state)} against {_on_the_ladder(self.vs)}, {shifts}"
        return f"{words} short" if state < self.vs else words


def _on_the_ladder(rung: int) -> str:
    return f"{LADDER[rung]} ({rung:+})" if rung in LADDER else f"{rung:+}"
