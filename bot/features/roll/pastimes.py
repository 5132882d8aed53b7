"""The replies to /doubles and /flip."""

from collections.abc import Sequence
from fractions import Fraction

from bot.kit.cards import Card, File, Reply, figure, large, line
from bot.numbers import chance_in_full, decimal, plural, whole
from core.coins import HEADS, TAILS
from core.questions.doubles import Doubles

_MOST_LISTED = 200


def doubles_reply(result: Doubles) -> Reply:
    positions = ", ".join(map(str, result.positions))
    files: tuple[File, ...] = ()
    if result.count > _MOST_LISTED:
        where = "The attached file says at which rolls."
        files = (File("doubles.txt", f"Doubles at rolls {positions}\n".encode()),)
    elif result.count:
        where = f"At {'roll' if result.count == 1 else 'rolls'} {positions}"
    else:
        where = "No pair matched."
    card = Card(
        f"Doubles in {plural(len(result.pairs), 'roll')} of 2d{result.sides}",
        (large(plural(result.count, "double")), line(where)),
        (figure("Expected", decimal(result.expected, 1)), figure("How usual", _how_usual(result))),
    )
    return Reply((card,), files)


def _how_usual(result: Doubles) -> str:
    high = result.at_least < result.at_most
    chance = min(result.at_least, result.at_most)
    if chance >= Fraction(1, 10):
        verdict = "Quite usual"
    elif chance >= Fraction(1, 40):
        verdict = "A little high" if high else "A little low"
    else:
        verdict = "Unusually high" if high else "Unusually low"
    side = "more" if high else "fewer"
    return f"{verdict}: the chance of {whole(result.count)} or {side} is {chance_in_full(chance)}."


def flip_reply(sides: Sequence[str]) -> Reply:
    if len(sides) == 1:
        return Reply((Card("Coin flip", (large(sides[0].capitalize()),)),))
    title = f"{whole(len(sides))} coin flips"
    count = large(f"{plural(sides.count(HEADS), 'head')}, {plural(sides.count(TAILS), 'tail')}")
    in_order = " ".join(side[0].upper() for side in sides)
    if len(sides) <= _MOST_LISTED:
        return Reply((Card(title, (line(in_order), count)),))
    card = Card(title, (line("Each flip is listed in the attached file."), count))
    return Reply((card,), (File("flips.txt", f"{in_order}\n".encode()),))
