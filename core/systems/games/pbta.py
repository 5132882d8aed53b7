"""Games that are Powered by the Apocalypse."""

from collections.abc import Sequence

from core.game import Game, Handful, Kind, Result, Verdict, flag, modifier
from core.systems.common_rules import Faces, dropped, with_face

D6 = Kind("d6", "Dice", 6)


class Apocalypse(Game[Faces]):
    key, aliases = "pbta", ("move",)
    title = "Powered by the Apocalypse"
    rules = (
        "Roll 2d6 and add the modifier. 10 or more is a strong hit, 7 to 9 a weak hit, and 6 or "
        "less a miss. In the games that have them, advantage keeps the best two of three dice and "
        "disadvantage the worst two; together they cancel."
    )
    examples = ("pbta +1", "pbta +2 adv")
    outcomes = {
        "miss": Result("Miss"),
        "weak_hit": Result("Weak hit", is_success=True),
        "strong_hit": Result("Strong hit", is_success=True),
    }
    score_name = "Total"

    mod: int = modifier()
    adv: bool = flag("the best two of three dice", aliases=("advantage",))
    dis: bool = flag("the worst two of three dice", aliases=("disadvantage",))

    def handful(self) -> Handful:
        return {D6: 2 if self.adv == self.dis else 3}

    def start(self) -> Faces:
        return ()

    def step(self, state: Faces, kind: Kind, face: int) -> Faces:
        return with_face(state, face)

    def verdict(self, state: Faces) -> Verdict:
        total = sum(state[-2:] if self.adv else state[:2]) + self.mod
        if total >= 10:
            return Verdict("strong_hit", total)
        return Verdict("weak_hit" if total >= 7 else "miss", total)

    def tell(self, state: Faces) -> str:
        return f"Total {self.verdict(state).score}"

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> list[tuple[Kind, int]]:
        return dropped(dice, self.adv, self.dis)
