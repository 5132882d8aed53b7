"""What could be read in two ways after a pool's dice, and the readings to offer.

A comparison may count the dice or test the total, and some modifiers mean one thing in one tool
and another in the next. Each function is called with the cursor just past what it is told about,
and a modifier's `start` is where it begins, with any space before it.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from core.dice.expression import D20, Comparison, Condition, Count, Die
from core.dice.faces import lowest_face, top_face
from core.errors import DicestatError, NotationError
from core.parser.cursor import COMPARISON, DIE, NEXT_COMPARISON, WORD_END, Cursor, versus
from core.parser.pool_checks import NeverAppliesError, Rules

_NOTHING_MORE = re.compile(rf"\s*(?:\[[^\]]*\]\s*)?(?:[;#.]|\Z|(?!vs{WORD_END}|x\s*[0-9])[^\W0-9])")
_FUMBLE_RANGE = re.compile(r"cf[<>=]*[0-9]+")

_ARGUMENT = re.compile(rf"(?:\s*{COMPARISON}\s*-?)?[0-9]+")
_SPACED_NUMBER = re.compile(r"\s+(?=[0-9])")
_FACTOR = re.compile(rf"\s*([0-9]+)(?![0-9]|\.[0-9]|{DIE})")
_ANOTHER_KEEP = re.compile(r"\s*k[0-9]")
_WORDS = re.compile(rf"\s*(?!vs{WORD_END}|[a-z]{{1,3}}[0-9<>=]|[kd][hl]{WORD_END})(?=[^\W0-9])")


class Standing(Enum):
    """Where a pool stands: first in its roll, first in brackets or a target, or after terms.

    The test of an `if` is expected to compare totals, so every pool in it stands as if first.
    """

    OPENS_ROLL = auto()
    OPENS_INNER = auto()
    OPENS_TEST = auto()
    AFTER_COUNTS = auto()
    AFTER_OTHERS = auto()


# Python 3.11 is slow to fetch a member from its class, and these are needed for every term.
OPENS_ROLL, OPENS_INNER, OPENS_TEST, AFTER_COUNTS, AFTER_OTHERS = Standing
OPENING = (OPENS_ROLL, OPENS_INNER, OPENS_TEST)


class Written(NamedTuple):
    """A condition, the modifier that it belongs to ("" for a bare comparison), and its place."""

    name: str
    condition: Condition
    start: int
    end: int


def settle_count(
    cursor: Cursor,
    rules: Rules,
    success: Written | None,
    failure: Written | None,
    start: int,
    standing: Standing,
) -> Count | None:
    """The count of the pool that runs from `start` to the cursor."""
    if success is None:
        if failure is None:
            return None
        message = (
            "Failures are taken from a count of successes, as in 10d10t8f1, and this has none."
        )
        raise cursor.refusal(message, failure.start, failure.end)
    if success.name == "cs" and rules.die == D20 and (rules.count == 1 or rules.keeps_one):
        raise _critical_range(cursor, success)
    doubtful = not success.name and failure is None
    if doubtful and standing is AFTER_OTHERS:
        raise _total_or_pool(cursor, rules, success, start)
    _check(cursor, rules, success, _as_target(cursor, success))
    if doubtful and standing in OPENING and _reads_as_target(cursor, rules, standing):
        error = NotationError("This could test the total, or count the dice that meet it.")
        counted = cursor.edited(success.start, success.end, f"cs{_spelt(success.condition)}")
        raise cursor.place(error, success.start, success.end, _as_target(cursor, success), counted)
    if failure is None:
        return Count(success.condition)
    _check(cursor, rules, failure)
    return Count(success.condition, failure.condition)


def inclusive(cursor: Cursor, written: Written) -> list[str]:
    """The request with a strict comparison read as Roll20 reads it, if there is one."""
    if written.condition.comparison not in (Comparison.ABOVE, Comparison.BELOW):
        return []
    after = cursor.text.index(written.condition.comparison, written.start) + 1
    return [cursor.edited(after, after, "=")]


def _check(cursor: Cursor, rules: Rules, written: Written, *offers: str) -> None:
    try:
        rules.check_count(written.condition)
    except NotationError as error:
        if isinstance(error, NeverAppliesError):
            offers = (*offers, *inclusive(cursor, written))
        raise cursor.place(error, written.start, written.end, *offers) from None


def _reads_as_target(cursor: Cursor, rules: Rules, standing: Standing) -> bool:
    two_plain_dice = rules.count == 2 and not rules.modifiers
    if two_plain_dice and standing is OPENS_ROLL:
        return cursor.peek(_NOTHING_MORE) is not None
    return rules.keeps_one or standing is OPENS_TEST


def _as_target(cursor: Cursor, written: Written) -> str:
    condition = written.condition
    later_modifiers = cursor.as_typed(written.end, cursor.at)
    target = f"{versus(condition.comparison)}{condition.number}"
    return cursor.edited(written.start, cursor.at, later_modifiers + target)


def _total_or_pool(cursor: Cursor, rules: Rules, written: Written, start: int) -> DicestatError:
    offers = [_as_target(cursor, written)]
    if rules.can_meet(written.condition):
        offers.append(cursor.edited(start, cursor.at, f"({cursor.as_typed(start, cursor.at)})"))
    error = NotationError("This could test the whole total, or only the dice just before it.")
    return cursor.place(error, written.start, written.end, *offers)


def _critical_range(cursor: Cursor, written: Written) -> DicestatError:
    fumbles = _FUMBLE_RANGE.match(cursor.text, written.end)
    condition = written.condition
    # No critical range takes in half of the die, so that is a count.
    is_count = not fumbles and sum(map(condition.matches, D20.faces)) >= D20.sides / 2
    count = f"t{_spelt(condition)}".replace(">=", "")
    if condition.comparison is Comparison.ABOVE:
        count = f"t{condition.number + 1}"
    return cursor.refusal(
        "On a single d20, cs marks a critical hit in Roll20, but here it would count successes. "
        "A natural 20 is always pointed out.",
        written.start,
        fumbles.end() if fumbles else written.end,
        count if is_count else "",
    )


def _spelt(condition: Condition) -> str:
    return f"{condition.comparison}{condition.number}"


def disputed_modifier(cursor: Cursor, name: str, start: int, die: Die) -> DicestatError:
    """`r`, `e` or `p`. A third offer is the reading of Dice Maiden or Roll20, if it differs."""
    found = cursor.take(_ARGUMENT)
    argument = found[0].strip() if found else ""
    if found and found.end() in cursor.swept:
        argument = cursor.quoted(*found.span())
    if name == "r":
        message = "In some tools r rerolls once (ro), and in others for as long as it takes (rr)."
        argument = argument or str(lowest_face(die))
        readings = [f"ro{argument}", f"rr{argument}"]
        if argument.isdigit() and int(argument) > lowest_face(die):
            readings.append(f"ro<={argument}")
        elif argument[0] in "<>" and "=" not in argument:
            readings.append(f"rr{argument[0]}={argument[1:]}")
    elif name == "e":
        message = "In some tools e explodes without end (!), and in others only once (xo)."
        argument = "" if argument == str(top_face(die)) else argument
        readings = [f"!{argument}", f"xo{argument}"]
        if argument.isdigit():
            readings.append(f"xo>={argument}")
    else:
        message = "In Avrae, p drops the dice that show a face. Here dl drops the lowest dice."
        readings = [f"dl{argument}"] if argument.isdigit() else []
    if not found and _is_spaced(cursor, start):
        readings.append(_as_comment(cursor, start))
    return cursor.refusal(message, start, cursor.at, *readings)


def avrae_modifier(cursor: Cursor, name: str, start: int, die: Die) -> DicestatError:
    """`rol` or `ra`."""
    found = cursor.take(_ARGUMENT)
    argument = found[0].strip() if found else ""
    if name == "rol":
        message = "In Avrae, rol rerolls the lowest dice once. Here that is a reroll with a limit."
        reading = f"ro<={top_face(die)}lim{argument or 1}"
    else:
        message = "In Avrae, ra adds one die at most. Here that is an explosion with a limit."
        reading = f"xo{'' if argument == str(top_face(die)) else argument}lim1"
    return cursor.refusal(message, start, cursor.at, reading)


def missing_number(cursor: Cursor, name: str, start: int) -> DicestatError:
    offers = []
    if gap := cursor.peek(_SPACED_NUMBER):
        offers.append(cursor.edited(*gap.span(), ""))
    elif _is_spaced(cursor, start):
        offers.append(cursor.edited(start, cursor.at, _as_comment(cursor, start)))
    error = NotationError(f"The modifier {name} needs a number straight after it.")
    return cursor.place(error, start, cursor.at, *offers)


def face_or_below(cursor: Cursor, written: Written) -> DicestatError:
    face = written.condition.number
    message = f"This could make a failure of {face} alone, or of {face} and below."
    return cursor.refusal(message, written.start, written.end, f"f={face}", f"f<={face}")


def check_bare_selection(cursor: Cursor, name: str, start: int) -> None:
    """A keep or a drop with no number."""
    if cursor.peek(_SPACED_NUMBER):
        raise missing_number(cursor, name, start)
    if name not in ("kh", "kl") and (comparison := cursor.peek(NEXT_COMPARISON)):
        message = "Dice are kept or dropped by rank, as in kh3 or dl1, and not by their faces."
        raise cursor.refusal(message, start, comparison.end())
    if name == "k":
        _check_not_comment(cursor, "kh1", start)


def check_short_selection(cursor: Cursor, name: str, start: int, amount: str) -> None:
    """`k3` or `d1`."""
    if name == "d" and amount != "1" and _is_spaced(cursor, start):
        message = "This could be another die with its plus left out, or a drop."
        raise cursor.refusal(message, start, cursor.at, f"+d{amount}", f"dl{amount}")
    if name == "k" and (another := cursor.peek(_ANOTHER_KEEP)):
        message = "In Avrae this keeps the dice that show these faces. Here, write kh or kl."
        raise cursor.refusal(message, start, another.end())


def check_times(cursor: Cursor, letter: re.Match[str], die: Die) -> None:
    """An `x` that is about to be read as a multiplication."""
    factor = _FACTOR.match(cursor.text, letter.end())
    if factor and int(factor[1]) == top_face(die):
        message = "With the top face, x multiplies in rule books but explodes in Foundry."
        readings = [f"*{factor[1]}", "!"]
        if _is_spaced(cursor, letter.start()):
            message = "This could repeat the roll, multiply it, or explode it as in Foundry."
            readings.insert(0, f" {factor[1]} times")
        raise cursor.refusal(message, letter.start(), factor.end(), *readings)


def check_explosion(cursor: Cursor, name: str, start: int) -> None:
    following = cursor.text[cursor.at : cursor.at + 1]
    if name == "!!" and following == "!":
        message = "One ! explodes and two compound, but three mean nothing."
        raise cursor.refusal(message, start, cursor.at + 1, "!", "!!")
    if name == "!" and following == "=" and _is_spaced(cursor, start):
        message = "There is no test for not equal. To explode on a face, write it after the !."
        raise cursor.refusal(message, start, cursor.at + 1)
    if following.isspace() and (comparison := cursor.peek(NEXT_COMPARISON)):
        sign = comparison[1]
        message = "This could say which faces explode, count the dice, or test the total."
        readings = sign, f"cs{sign}", versus(sign)
        raise cursor.refusal(message, cursor.at, comparison.end(), *readings)
    if name in ("!", "x"):
        _check_not_comment(cursor, "!", start)


def check_reroll_once(cursor: Cursor, written: Written, die: Die) -> None:
    if die.is_numbered and written.condition == Condition(Comparison.BELOW, 2):
        message = "In Roll20, <2 takes in the 2 as well. Elsewhere it means only the 1."
        raise cursor.refusal(message, written.start, written.end, "ro1", "ro<=2")


def explosion_then_test(cursor: Cursor, written: Written) -> list[str]:
    """Requests in which an explosion's condition is a target or a count instead."""
    comparison, number = written.condition.comparison, written.condition.number
    if comparison is Comparison.EQUAL:
        return []
    return [
        cursor.edited(written.start, written.end, f"{written.name}{test}{number}")
        for test in (versus(comparison), f"cs{comparison}")
    ]


def _check_not_comment(cursor: Cursor, meaning: str, start: int) -> None:
    """A lone sign or letter between a space and words may be the start of a comment."""
    if not (_is_spaced(cursor, start) and (gap := cursor.peek(_WORDS))):
        return
    if cursor.text[cursor.at - 1] == "!":
        message = "In Dice Maiden, ! starts a comment. Here it explodes, and # starts a comment."
        comment = " # "
    else:
        message = "This letter could be a modifier, or the start of a comment."
        comment = f"{_as_comment(cursor, start)} "
    raise cursor.refusal(message, start, gap.end(), comment, f"{meaning} # ")


def _is_spaced(cursor: Cursor, start: int) -> bool:
    return cursor.text[start].isspace()


def _as_comment(cursor: Cursor, start: int) -> str:
    return f" # {cursor.quoted(start, cursor.at)}"
