"""Reads a whole request.

request = part (";" part)*
part    = repeat? sum shorthand? (target | bands)? shorthand? comment?
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from core.errors import DicestatError, LimitError, NotationError
from core.expression import Bands, End, Expression, Goal, Part, Request
from core.limits import MAX_CHARACTERS, MAX_PARTS, MAX_REPEATS
from core.parser.ambiguities import OPENS_ROLL
from core.parser.arithmetic import Arithmetic
from core.parser.cursor import DICE, DIE, DIE_LETTER, WORD_END, Cursor
from core.parser.leftovers import read_comment
from core.parser.orders import doubled_dice, with_advantage
from core.parser.saved_names import SavedNames
from core.parser.size import DiceAllowance

_REPEAT = re.compile(
    rf"""\s*([0-9]+)(?:
        [x\#]
      | \s+(?:x(?:{WORD_END}|(?={DIE})) | \#(?=\s*{DICE}))
      | \s+(?=[0-9]+{DIE_LETTER}|\{{|[a-z]+\()
      | (?P<unclear>\s+(?={DIE}|\(\s*{DICE}))
    )""",
    re.VERBOSE,
)
_SIGNED_D20 = re.compile(rf"\s*([+-])\s*(?={DIE_LETTER}20(?![0-9]))")
_PART_END = re.compile(r";|\Z")
_SHORTHAND = re.compile(
    rf"\s*(?:(?:with\s+)?(?:(adv)(?:antage)?|(dis)(?:advantage)?)|(crit)){WORD_END}"
)
_BANDS = re.compile(rf"\s*vs{WORD_END}\.?(?=\s*[+-]?[0-9]+\s*,\s*[+-]?[0-9])")
_SPAN = re.compile(r"\s*vs\.?\s*([0-9]+)\s*-\s*([0-9]+)(?=\s*(?:[;#]|\Z)|\s+[a-z])")
_THRESHOLD = re.compile(r"\s*([+-]?[0-9]+)(\s*,(?=\s*[+-]?[0-9]))?")
_MORE_ARITHMETIC = re.compile(r"(?:\s*[-+*/]\s*[0-9d]+)+")


def read_request(
    text: str, platonic: bool, saved: Mapping[str, str] | None = None, longest: int = MAX_CHARACTERS
) -> Request:
    if len(text) > longest:
        message = f"That is too long: the limit is {longest:,} characters."
        raise LimitError(message, text=text, span=(longest, len(text)))
    cursor = Cursor(text)
    names = SavedNames(cursor, saved, lambda dice: read_request(dice, platonic)) if saved else None
    arithmetic = Arithmetic(cursor, platonic, names)
    budget = DiceAllowance()
    parts: list[Part] = []
    while True:
        start = cursor.at
        for part in (names and names.take_several_rolls()) or [
            _read_part(cursor, arithmetic, names)
        ]:
            parts.append(part)
            try:
                _spend(budget, part, len(parts))
            except LimitError as error:
                raise cursor.place(error, start, cursor.at) from None
        if names:
            cursor.at = cursor.next_visible()
        if cursor.at == len(cursor.text):
            return Request(tuple(parts))
        cursor.at += len(";")


def _spend(budget: DiceAllowance, part: Part, number: int) -> None:
    if number > MAX_PARTS:
        raise LimitError(f"That is too many rolls: semicolons can join {MAX_PARTS}.")
    budget.spend(part.expression, part.repeats)
    if part.goal and (target := part.target):
        budget.spend(target.against, part.repeats)


def _read_part(cursor: Cursor, arithmetic: Arithmetic, names: SavedNames | None) -> Part:
    start = cursor.at
    repeats = _read_repeats(cursor)
    if names:
        names.open_part()
    signed_d20 = cursor.peek(_SIGNED_D20)
    expression = arithmetic.read_sum(OPENS_ROLL)
    expression_end = cursor.at
    if signed_d20:
        raise _sign_or_advantage(cursor, signed_d20)
    goal, comment, end = None, "", cursor.at
    if not cursor.peek(_PART_END):
        expression, goal = _read_shorthand_and_goal(cursor, arithmetic, expression, start)
        end = cursor.at
        if names:
            names.check_comment(expression_end)
        comment = read_comment(cursor, expression_end)
    part = Part(expression, goal, repeats, comment)
    if (names and names.are_used) or "crit" in cursor.text[expression_end:end]:
        part = replace(part, typed=" ".join(cursor.quoted(start, end).split()))
    return names.close_part(part) if names else part


def _read_repeats(cursor: Cursor) -> int:
    found = cursor.take(_REPEAT)
    if found is None:
        return 1
    if found["unclear"]:
        joint = "*" if cursor.text[cursor.at] == "(" else ""
        other = "a multiplication" if joint else "the number of dice"
        error = NotationError(f"This number could be {other}, or the number of separate rolls.")
        offers = [cursor.edited(*found.span("unclear"), each) for each in (joint, "x ")]
        raise cursor.place(error, *found.span(), *offers)
    repeats = int(found[1])
    if not 1 <= repeats <= MAX_REPEATS:
        out_of_range = LimitError(f"A roll can be repeated from 1 to {MAX_REPEATS} times.")
        raise cursor.place(out_of_range, *found.span(1))
    return repeats


def _read_shorthand_and_goal(
    cursor: Cursor, arithmetic: Arithmetic, expression: Expression, start: int
) -> tuple[Expression, Goal | None]:
    shorthand = cursor.take(_SHORTHAND)
    if shorthand and (more := cursor.peek(_MORE_ARITHMETIC)):
        reordered = cursor.as_typed(*more.span()) + " " + cursor.quoted(*shorthand.span())
        message = "This word goes after all of the arithmetic."
        raise cursor.refusal(message, shorthand.start(), more.end(), reordered)
    goal = _read_bands(cursor) or arithmetic.read_target()
    if not shorthand and (late := cursor.peek(_SHORTHAND)) and not late[3]:
        shorthand = cursor.take(_SHORTHAND)
    if not shorthand:
        return expression, goal
    if second := cursor.peek(_SHORTHAND):
        raise cursor.refusal("A roll takes only one of adv, dis and crit.", *second.span())
    try:
        # A rewrite walks the tree, which must first be known to be shallow enough.
        DiceAllowance().spend(expression)
    except LimitError as error:
        raise cursor.place(error, start, shorthand.start()) from None
    try:
        if shorthand[3]:
            return doubled_dice(expression), goal
        return with_advantage(expression, End.HIGHEST if shorthand[1] else End.LOWEST), goal
    except DicestatError as error:
        raise cursor.place(error, *shorthand.span()) from None


def _read_bands(cursor: Cursor) -> Bands | None:
    if (span := cursor.peek(_SPAN)) and int(span[1]) < int(span[2]):
        band, difference = f"{span[1]},{int(span[2]) + 1}", str(int(span[1]) - int(span[2]))
        message = "This could be a band of totals, or a subtraction."
        raise cursor.refusal(message, span.start(1), span.end(), band, difference)
    opening = cursor.take(_BANDS)
    if opening is None:
        return None
    thresholds = []
    while found := cursor.take(_THRESHOLD):
        thresholds.append(cursor.number(found, 1))
        if not found[2]:
            break
    if any(lower >= higher for lower, higher in pairwise(thresholds)):
        rising = " " + ",".join(map(str, sorted(set(thresholds))))
        message = "Each band starts above the one before it, as in vs 7,10."
        raise cursor.refusal(message, opening.end(), cursor.at, rising)
    return Bands(tuple(thresholds))


def _sign_or_advantage(cursor: Cursor, sign: re.Match[str]) -> DicestatError:
    shorthand, meaning = ("adv", "advantage") if sign[1] == "+" else ("dis", "disadvantage")
    unsigned = cursor.as_typed(sign.end(), cursor.at)
    return cursor.place(
        NotationError(f"In Dice Maiden, this sign before d20 means {meaning}."),
        sign.start(),
        sign.end() + len("d20"),
        cursor.edited(sign.start(1), cursor.at, f"{unsigned} {shorthand}"),
        cursor.edited(sign.end(), sign.end(), "1"),
    )
