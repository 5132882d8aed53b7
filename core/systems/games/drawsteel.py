"""Draw Steel."""

from bisect import bisect

from core.game import Game, Handful, Kind, Place, Result, Verdict, modifier, option

D10 = Kind("d10", "Dice", 10)
TIER_STARTS = (12, 17)
LEAST_CRITICAL = 19
# By the edges that are left once the banes have cancelled theirs.
BONUSES, TIER_SHIFTS = {1: 2, -1: -2}, {2: 1, -2: -1}
NOTES = {
    2: ", and a double edge: one tier up",
    1: ", with 2 added for an edge",
    0: "",
    -1: ", with 2 taken off for a bane",
    -2: ", and a double bane: one tier down",
}


class DrawSteel(Game[int]):
    key, aliases = "drawsteel", ("steel",)
    title = "Draw Steel"
    rules = (
        "A power roll is 2d10 and the modifier: tier 1 up to 11, tier 2 up to 16, and tier 3 from "
        "17. Edges and banes count up to two each, and then cancel. One that is left changes the "
        "total by 2; two move the result a tier instead. A natural 19 or 20 is always tier 3. We "
        "count tiers 2 and 3 as a success."
    )
    examples = ("drawsteel +2", "drawsteel +2 edge 2 bane 1")
    outcomes = {
        "tier_1": Result("Tier 1"),
        "tier_2": Result("Tier 2", is_success=True),
        "tier_3": Result("Tier 3", is_success=True),
    }
    events = {"critical": "Critical: a natural 19 or 20"}
    score_name = "Total"

    mod: int = modifier()
    edge: int = option(Place.NAMED, "how many edges", 0, 99, default=0, aliases=("edges",))
    bane: int = option(Place.NAMED, "how many banes", 0, 99, default=0, aliases=("banes",))

    @property
    def _edges_left(self) -> int:
        return min(self.edge, 2) - min(self.bane, 2)

    def handful(self) -> Handful:
        return {D10: 2}

    def start(self) -> int:
        return 0

    def step(self, state: int, kind: Kind, face: int) -> int:
        return state + face

    def verdict(self, state: int) -> Verdict:
        total = state + self.mod + BONUSES.get(self._edges_left, 0)
        if state >= LEAST_CRITICAL:
            return Verdict("tier_3", total, ("critical",))
        tier = 1 + bisect(TIER_STARTS, total) + TIER_SHIFTS.get(self._edges_left, 0)
        return Verdict(f"tier_{min(max(tier, 1), 3)}", total)

    def tell(self, state: int) -> str:
        note = "" if state >= LEAST_CRITICAL else NOTES[self._edges_left]
        return f"Total {self.verdict(state).score}{note}"
