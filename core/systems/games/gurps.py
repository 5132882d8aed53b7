"""GURPS."""

from core.game import Game, Handful, Kind, Place, Result, Verdict, option

D6 = Kind("d6", "Dice", 6)


class Gurps(Game[int]):
    key = "gurps"
    title = "GURPS, 4th edition"
    rules = (
        "3d6 succeeds at the effective skill or less, but never on 17 or 18. A 3 or 4 is a "
        "critical success, as is 5 from skill 15 and 6 from skill 16. An 18 is a critical failure, "
        "as is 17 up to skill 15, and any roll that is 10 or more over the skill."
    )
    examples = ("gurps 12", "gurps 16")
    outcomes = {
        "critical_failure": Result("Critical failure"),
        "failure": Result("Failure"),
        "success": Result("Success", is_success=True),
        "critical_success": Result("Critical success", is_success=True),
    }
    score_name = "Margin"

    skill: int = option(Place.MAIN, "the effective skill", 3, 99)

    def handful(self) -> Handful:
        return {D6: 3}

    def start(self) -> int:
        return 0

    def step(self, state: int, kind: Kind, face: int) -> int:
        return state + face

    def verdict(self, state: int) -> Verdict:
        margin = self.skill - state
        if state <= 4 or (state <= 6 and margin >= 10):
            return Verdict("critical_success", margin)
        if state == 18 or (state == 17 and self.skill <= 15) or margin <= -10:
            return Verdict("critical_failure", margin)
        return Verdict("success" if margin >= 0 and state < 17 else "failure", margin)

    def tell(self, state: int) -> str:
        words, margin = f"Rolled {state} against {self.skill}", self.skill - state
        if state >= 17 and margin >= 0:
            return f"{words}, but {state} always fails"
        if state <= 4 and margin < 0:
            return f"{words}, but {state} always succeeds"
        return f"{words}, made by {margin}" if margin >= 0 else f"{words}, missed by {-margin}"
