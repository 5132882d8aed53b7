"""The dice that are typed in a fight: initiative, hit points, damage and healing."""

import re
from dataclasses import replace

from core.dice.expression import Labelled, Negation, Part, Quotient, Request, Sum, only_part
from core.dice.limits import MAX_DICE
from core.dice.outcome import Rolled
from core.dice.trees import constant, pools, written_out
from core.errors import DicestatError, LimitError, NotationError
from core.play.initiative import MAX_COMBATANTS, Harm, Score
from core.randomizers import Randomizer
from core.roller import roll_once

# A number of hit points is halved or quartered. Nobody divides it by more.
_LARGEST_DIVISOR = 4

_WORDS_AFTER = re.compile(r"[\w)]\s+[^\W\d]|[#\[]")
_MINUS = ("-", "\N{MINUS SIGN}", "\N{EN DASH}")


def initiative_dice(typed: str) -> str:
    """A bonus alone is added to a d20."""
    return f"1d20{typed.strip()}" if typed.strip().startswith(("+", *_MINUS)) else typed


def read_harm(typed: str) -> tuple[Harm, str]:
    """The sign is for all that follows it, so that `-2d6+3` is damage of 2d6+3."""
    typed = typed.strip()
    dice = typed[1:].strip()
    if typed.startswith("+"):
        return Harm.HEAL, dice
    if not typed.startswith(_MINUS):
        if _WORDS_AFTER.search(typed):
            raise DicestatError(
                "Is that damage or healing? Begin with - for damage or + to heal. "
                "A number alone sets the hit points."
            )
        return Harm.SET, typed
    if any(sign in dice for sign in _MINUS) and not (dice.startswith("(") and dice.endswith(")")):
        raise DicestatError(
            "That second minus could mean more damage or less. Put the damage in brackets, "
            "as in -(2d6+3) or -(2d6-3)."
        )
    return Harm.DAMAGE, dice


def hit_points(request: Request, harm: Harm) -> Request:
    """`25/40` is 25 out of 40, and `-14/2` is half the damage. What may be either is refused."""
    part, is_set = only_part(request), harm is Harm.SET
    if is_set and isinstance(whole := part.expression, Quotient):
        present, most = constant(whole.dividend), constant(whole.divisor)
        if present is not None and most is not None and present <= most:
            return Request((replace(part, expression=whole.dividend),))
    for node in written_out(part.expression):
        if isinstance(node, Quotient) and (most := constant(node.divisor)) is not None:
            present = constant(node.dividend)
            is_large = most > _LARGEST_DIVISOR and (is_set or present is not None)
            if is_large or (is_set and present is not None and present < 2 * most):
                raise DicestatError(
                    "This would be a division. If the second number is a maximum, leave it out."
                )
    return request


def one_for_each(request: Request, count: int) -> Part:
    part = only_part(request)
    if not part.is_bare:
        raise NotationError("This takes one plain roll, with no target and no repeat.")
    if not 1 <= count <= MAX_COMBATANTS:
        raise LimitError(f"Add 1 to {MAX_COMBATANTS} at a time.")
    if count * sum(pool.count for pool in pools(part.expression)) > MAX_DICE:
        raise LimitError(f"That is over {MAX_DICE:,} dice in all.")
    return replace(part, repeats=count)


def roll_scores(part: Part, randomizer: Randomizer) -> list[Score]:
    rolls = (roll_once(part, randomizer).rolled for _ in range(part.repeats))
    return [Score(each.total, _bonus(each) if any(each.faces()) else 0) for each in rolls]


def _bonus(rolled: Rolled) -> int:
    """What is added to the dice."""
    if not any(rolled.faces()):
        return rolled.total
    if isinstance(rolled.node, Negation):
        return -_bonus(rolled.operands[0])
    return sum(map(_bonus, rolled.operands)) if isinstance(rolled.node, Sum | Labelled) else 0
