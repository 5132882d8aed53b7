"""Text for which the grammar has no place.

It is refused, with a guess at what was meant.
"""

import re

from core.errors import DicestatError, NotationError
from core.parser.cursor import DICE, DIE, DIE_LETTER, Cursor
from core.parser.vocabulary import holds_order

_BANG = re.compile(r"\s+!\s*(?=[^\W0-9])")
_UNSPACED_WORDS = re.compile(r"(?:[,:]\s*)?(?=[^\W0-9]{4}[^0-9;]*(?:;|\Z))")
_OPERATOR = re.compile(r"\s*[-+*/\\^%!<>=)\[\]{}]")
_BONUS_ONLY = re.compile(r"(?:(adv)|dis(?:adv)?)(?:antage)?\s*(?=[-+]\s*[0-9]+(?![0-9d]))")

_TOKEN = re.compile(rf"\s*(?:{DICE}[0-9]*|[^\W0-9]+[0-9]*|[0-9]+|\S)")
_END = re.compile(r"\s*(?:;|\Z)")
_A_NAME = re.compile(r"\w{1,32}+(?!\w)")
_SIZELESS = re.compile(rf"{DIE_LETTER}(?![^\W0-9])(\s+(?=[0-9]))?")
_SPREAD_DIE = re.compile(rf"(?<=[0-9])\s+{DIE_LETTER}\s+(?=[0-9])")
_WORDS_FIRST = re.compile(rf"([^0-9;#]*?)[\s:]+(?={DICE})([^;#]*)")
_LAST_JOINT = re.compile(r"(?<=\S)\s+(?:-|vs\.?|x-)\s*\Z")
_COUNTLESS_DIE = re.compile(rf"(?<=[0-9])\s+(?={DIE})")
_DICE = re.compile(rf"(\s*,\s*|\s+)(?={DICE})")
_NUMBER = re.compile(r"\s+(?=[0-9])")
_BRACKET = re.compile(r"\s*(?=\()")
_DIE = re.compile(DIE)
_DECIMAL = re.compile(r"[.,][0-9]+")
_WRAPPED = re.compile(r"\s*(?:\[\[(.+)\]\]\s*\Z|!rr\s+(.+))")
_OR_MORE = re.compile(r"(?:vs|dc|ac)\s*[0-9]+\+\Z")
_REVERSED = re.compile(r"(?<==)[<>=]")


def check_words_begin(cursor: Cursor, *, is_first: bool) -> None:
    """Refuse what cannot start a comment. `is_first` says that no order has come before it."""
    if is_first and (refusal := stray_term(cursor)):
        raise refusal
    if bang := cursor.peek(_BANG):
        message = "In Dice Maiden, ! starts a comment. Here # does."
        raise cursor.refusal(message, *bang.span(), " # ")
    if not cursor.text[cursor.at].isspace():
        gap = cursor.peek(_UNSPACED_WORDS)
        joint = " " if gap and holds_order(cursor.text[gap.end() :]) else " # "
        raise unreadable(cursor, *([cursor.edited(*gap.span(), joint)] if gap else []))
    if cursor.peek(_OPERATOR):
        raise unreadable(cursor)


def missing_term(cursor: Cursor) -> DicestatError:
    """Dice or a number should come next, and do not."""
    at = cursor.at
    if not cursor.text:
        message = "There is nothing to roll. Try something like 2d6+3."
        return cursor.refusal(message, 0, 0, has_example=True)
    if sign := cursor.peek(_REVERSED):
        meant = "=" if sign[0] == "=" else f"{sign[0]}="
        message = "The comparisons are =, <, <=, > and >=."
        return cursor.refusal(message, at - 1, at + 1, meant)
    if wrapped := cursor.peek(_WRAPPED):
        message = "Dice need no brackets or command round them here."
        return cursor.refusal(
            message, *wrapped.span(), cursor.quoted(*wrapped.span(wrapped.lastindex or 0))
        )
    token = cursor.peek(_TOKEN)
    if token and not cursor.peek(_END):
        return cursor.refusal("Dice or a number should come here.", *token.span())
    if at == 0:
        return cursor.refusal("A roll should come before the semicolon.", 0, 1, "")
    before = cursor.text[:at].rstrip()
    last = len(before) - (2 if before.endswith(("vs", "<=", ">=")) else 1)
    readings = [""] if before.endswith(";") or _OR_MORE.search(before) else []
    return cursor.refusal("Dice or a number should follow this.", last, at, *readings)


def unknown_word(cursor: Cursor, start: int, *, is_function: bool) -> DicestatError:
    """The word from `start` to the cursor stands where dice or a number should."""
    word = cursor.text[start : cursor.at]
    if is_function:
        return cursor.refusal(f"{word} needs parentheses around its rolls.", start, cursor.at)
    if sizeless := _SIZELESS.match(cursor.text, start):
        return _sizeless(cursor, sizeless)
    name = _A_NAME.match(cursor.text, start)
    what = f"“{cursor.quoted(*name.span())}”" if name else "This"
    message = f"{what} is not dice, a function, a saved roll or a value. Dice look like 2d6+3."
    error = NotationError(message, has_example=True)
    return cursor.place(error, start, cursor.at, *_without_word(cursor, start))


def _without_word(cursor: Cursor, start: int) -> list[str]:
    """Requests for `adv +5`, `attack: 1d20` and `1d20 - stealth`."""
    before = cursor.text[:start].rstrip(" .")
    if before[-1:] in ("", ";") and (found := _BONUS_ONLY.match(cursor.text, start)):
        return [cursor.edited(*found.span(), "2d20kh1" if found[1] else "2d20kl1")]
    if before[-1:] in ("", ";") and (found := _WORDS_FIRST.match(cursor.text, start)):
        # Without a #, so that words such as "adv" are judged as they would be after the dice.
        words = "" if found[1] in ("roll", "dice") else f" {cursor.quoted(*found.span(1))}"
        if words and not holds_order(found[1]):
            words = f" #{words}"
        return [cursor.edited(start, found.end(), cursor.quoted(*found.span(2)) + words)]
    if joint := _LAST_JOINT.search(cursor.text, 0, start):
        as_comment = cursor.edited(joint.start(), joint.start(), " #")
        if joint[0].strip() == "-" and holds_order(cursor.text[start:]):
            return [cursor.edited(*joint.span(), " "), as_comment]
        return [as_comment]
    return []


def unclosed(cursor: Cursor, opening: int, closing: str) -> DicestatError:
    if end := cursor.peek(_END):
        rest = cursor.text[end.end() :]
        if rest.count(closing) > rest.count(cursor.text[opening]):
            message = "A semicolon separates whole rolls, so it cannot stand inside brackets."
            return cursor.refusal(message, *end.span())
        error = NotationError("This bracket is never closed.")
        offer = cursor.edited(cursor.at, cursor.at, closing)
        return cursor.place(error, opening, opening + 1, offer)
    return stray_term(cursor) or unreadable(cursor)


def stray_term(cursor: Cursor) -> DicestatError | None:
    """The refusal for dice or a number that follow a term with nothing to join them to it."""
    at = cursor.at
    if gap := cursor.peek(_COUNTLESS_DIE):
        message = "The number could say how many dice, or a plus could be missing."
        return _before_token(cursor, message, gap, "", "+")
    if spread := cursor.peek(_SPREAD_DIE):
        message = "Dice are written without spaces, as in 2d6."
        return cursor.refusal(message, *spread.span(), "d", has_example=True)
    if gap := cursor.peek(_DICE):
        message = "These dice are not joined to what comes before them."
        return _before_token(cursor, message, gap, "; ", "+")
    if gap := cursor.peek(_NUMBER):
        message = "This number is not joined to what comes before it, and would be lost."
        return _before_token(cursor, message, gap, "+")
    if die := cursor.peek(_DIE):
        return cursor.refusal(
            "The number of dice is a whole number, or a sum in parentheses.", *die.span()
        )
    if sizeless := cursor.peek(_SIZELESS):
        return _sizeless(cursor, sizeless)
    if decimal := cursor.peek(_DECIMAL):
        message = "A decimal is written with a point, and only multiplies or divides: 2d6*1.5."
        return cursor.refusal(message, *decimal.span(), has_example=True)
    rest_of_part = cursor.text[at:].partition(";")[0]
    if (gap := cursor.peek(_BRACKET)) and any(map(str.isdigit, rest_of_part)):
        message = "An operator is missing before this bracket."
        offers = [cursor.edited(at, gap.end(), operator) for operator in "*+"]
        return cursor.place(NotationError(message), gap.end(), gap.end() + 1, *offers)
    return None


def unreadable(cursor: Cursor, *offers: str) -> DicestatError:
    token = cursor.peek(_TOKEN)
    assert token is not None
    first = token[0].lstrip()[0]
    if first in ")}]":
        message = "This bracket closes nothing that is open."
    elif first in "<>=" or token[0].strip() == "vs":
        message = "A roll can be tested against only one target."
    elif any(each.isnumeric() and not each.isascii() for each in token[0]):
        message = "Numbers are written with the plain digits 0 to 9."
    elif first.isalpha() or first == "!":
        message = (
            "This is not a modifier that can stand here. "
            "Modifiers come straight after their dice, and a comment comes after #."
        )
    else:
        message = "This has no meaning here."
    return cursor.place(NotationError(message), *token.span(), *offers)


def _sizeless(cursor: Cursor, letter: re.Match[str]) -> DicestatError:
    offers = [cursor.edited(*letter.span(1), "")] if letter[1] else []
    message = "A die needs its number of sides straight after the d, as in 2d6."
    error = NotationError(message, has_example=True)
    return cursor.place(error, *letter.span(), *offers)


def _before_token(cursor: Cursor, message: str, gap: re.Match[str], *joints: str) -> DicestatError:
    token = _TOKEN.match(cursor.text, gap.end())
    assert token is not None
    offers = [cursor.edited(*gap.span(), joint) for joint in joints]
    return cursor.place(NotationError(message), *token.span(), *offers)
