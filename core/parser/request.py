"""Reads a whole request.

request = part (";" part)*
part    = repeat? (sum (target | bands | order | word)* | game options) comment?
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from core.dice.expression import Part, Play, Request
from core.dice.limits import MAX_CHARACTERS, MAX_PARTS, MAX_REPEATS
from core.errors import DicestatError, LimitError, NotationError
from core.game import Game, Option
from core.parser.ambiguities import OPENS_ROLL
from core.parser.arithmetic import Arithmetic
from core.parser.cursor import DICE, DIE, DIE_LETTER, WORD_END, Cursor
from core.parser.game_checks import open_check, read_play, with_games_offered
from core.parser.saved_names import SavedNames
from core.parser.size import DiceAllowance
from core.parser.trailing import Trailing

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
_MAY_BE_CHECK = re.compile(rf"\s*(?!{DICE})[0-9]*[^\W0-9][^#]*\Z")
_PART_END = re.compile(r";|\Z")


def read_request(
    text: str,
    platonic: bool = False,
    saved: Mapping[str, str] | None = None,
    longest: int = MAX_CHARACTERS,
    values: Sequence[int] = (),
) -> Request:
    if len(text) > longest:
        message = f"That is too long: the limit is {longest:,} characters."
        raise LimitError(message, text=text, span=(longest, len(text)))
    cursor = Cursor(text, values)
    names = SavedNames(cursor, saved, read_request, platonic) if saved else None
    arithmetic = Arithmetic(cursor, platonic, names)
    budget = DiceAllowance()
    parts: list[Part | Play] = []
    while True:
        start = cursor.at
        for part in (names and names.take_several_rolls()) or [
            _read_part(cursor, arithmetic, names, platonic)
        ]:
            parts.append(part)
            try:
                _spend(budget, part, len(parts))
            except DicestatError as error:
                raise cursor.place(error, start, cursor.at) from None
        if names:
            cursor.at = cursor.next_visible()
        if cursor.at == len(cursor.text):
            cursor.check_signs_were_read()
            return Request(tuple(parts))
        cursor.at += len(";")


def unfinished_check(
    text: str, saved: Mapping[str, str] | None = None
) -> tuple[type[Game[Any]], tuple[Option, ...]] | None:
    """The game whose check the last part is so far, and its options that are not yet typed."""
    cursor = Cursor(text[:MAX_CHARACTERS])
    cursor.at = cursor.text.rfind(";") + 1
    cursor.take(_REPEAT)
    names = SavedNames(cursor, saved, read_request, False) if saved else None
    options = None
    with suppress(DicestatError):
        if cursor.peek(_MAY_BE_CHECK) and (options := open_check(cursor, names, cursor.at)):
            options.read()
    if options is None:
        return None
    game = options.game
    return game, tuple(option for option in game.options if option.name not in options.given)


def _spend(budget: DiceAllowance, part: Part | Play, number: int) -> None:
    if number > MAX_PARTS:
        raise LimitError(f"That is too many rolls: semicolons can join {MAX_PARTS}.")
    if isinstance(part, Play):
        budget.spend_on_check(part.check, part.repeats)
    else:
        budget.spend_on_part(part)


def _read_part(
    cursor: Cursor, arithmetic: Arithmetic, names: SavedNames | None, platonic: bool
) -> Part | Play:
    start = cursor.at
    repeats = _read_repeats(cursor)
    opening = cursor.at
    try:
        return _read_dice(cursor, arithmetic, names, start, repeats)
    except DicestatError as error:
        refusal, cursor.at = error, opening
    if names:
        names.open_part()
    if play := read_play(cursor, names, start, repeats, platonic):
        return play
    raise with_games_offered(refusal, cursor, names or ())


def _read_dice(
    cursor: Cursor, arithmetic: Arithmetic, names: SavedNames | None, start: int, repeats: int
) -> Part:
    if names:
        names.open_part()
    arithmetic.open_part()
    signed_d20 = cursor.peek(_SIGNED_D20)
    expression = arithmetic.read_sum(OPENS_ROLL)
    if signed_d20:
        raise _sign_or_advantage(cursor, signed_d20)
    part = Part(expression, None, repeats)
    if cursor.peek(_PART_END) and not (names and names.are_used):
        return part
    return Trailing(cursor, arithmetic, names, part, start).read()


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
