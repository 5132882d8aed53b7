"""Text for which the grammar has no place.

At the end of a roll it is a comment, unless that could hide part of the roll. Anywhere else it is
refused, with a guess at what was meant.
"""

import re
import unicodedata

from core.errors import DicestatError, NotationError
from core.parser.cursor import DICE, DIE, DIE_LETTER, Cursor
from core.parser.orders import is_instruction, meant_advantage, notation_for

_ENDING = re.compile(r"\s*(?:#([^;]*)|\.\s*\Z|(?=;)|\Z)")
_TRAILING = re.compile(r"(\s*)([^#;]*)(#?)[^;]*")
_WORD = re.compile(r"[^\W0-9_]+")
_WITH = re.compile(r"(?:\bwith|\bw/)\s*\Z")
_BANG = re.compile(r"\s+!\s*(?=[^\W0-9])")
_UNSPACED_WORDS = re.compile(r"(?:[,:]\s*)?(?=[^\W0-9]{4}[^0-9;]*(?:;|\Z))")
# The rest of "2d6+3 slashing + 1d6 fire".
_KINDS_OF_DAMAGE = re.compile(r"[a-z]{3,}(?:\s*\+\s*[0-9d]++(?:\s+[a-z]{3,})?)+\s*")
_KIND = re.compile(r"\s+([A-Za-z]{3,})")
_OPERATORS = frozenset("+-*/\\^%!<>=()[]{}")

_TOKEN = re.compile(rf"\s*(?:{DICE}[0-9]*|[^\W0-9]+[0-9]*|[0-9]+|\S)")
_END = re.compile(r"\s*(?:;|\Z)")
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
_OR_MORE = re.compile(r"vs\s*[0-9]+\+\Z")
_REVERSED = re.compile(r"(?<==)[<>=]")


def read_comment(cursor: Cursor, expression_end: int) -> str:
    """Take everything up to the next `;`."""
    if ending := cursor.take(_ENDING):
        return cursor.quoted(*ending.span(1)) if ending[1] else ""
    trailing = cursor.peek(_TRAILING)
    assert trailing is not None
    if refusal := stray_term(cursor) or _hidden_meaning(cursor, trailing, expression_end):
        raise refusal
    cursor.at = trailing.end()
    return cursor.quoted(*trailing.span())


def _hidden_meaning(
    cursor: Cursor, trailing: re.Match[str], expression_end: int
) -> DicestatError | None:
    start, end = trailing.span(2)
    as_comment = cursor.edited(trailing.start(), start, " # ")
    if bang := cursor.peek(_BANG):
        message = "In Dice Maiden, ! starts a comment. Here # does."
        return cursor.refusal(message, *bang.span(), " # ")
    if not trailing[1]:
        gap = cursor.peek(_UNSPACED_WORDS)
        return unreadable(cursor, *([cursor.edited(*gap.span(), " # ")] if gap else []))
    offers = [as_comment]
    if notation := notation_for(trailing[2]):
        offers.insert(0, cursor.edited(trailing.start(), start + notation.length, notation.text))
    if _KINDS_OF_DAMAGE.fullmatch(trailing[2]):
        labelled = _KIND.sub(r"[\1]", f" {cursor.as_typed(start, end)}")
        offers.insert(0, cursor.edited(trailing.start(), end, labelled))
    for word in _WORD.finditer(cursor.text, start, end):
        if is_instruction(word[0], is_first=word.start() == start):
            if shorthand := meant_advantage(word[0]) or ("crit" if word[0][:4] == "crit" else ""):
                offers.insert(0, _moved(cursor, word, shorthand, expression_end))
            error = NotationError(
                "This word sounds like an instruction, and as a comment it would do nothing. "
                "Write it in notation, or put # before it.",
                as_comment=as_comment,
            )
            return cursor.place(error, *word.span(), *offers)
    for place in range(start, end):
        if _is_notation(cursor.text[place]):
            if place == start and not trailing[2].startswith("("):
                return unreadable(cursor)
            error = NotationError(
                "These words hold a number or an operator, which would be lost. "
                "If they are a comment, put # before them."
            )
            return cursor.place(error, start, end, *offers)
    return None


def _is_notation(character: str) -> bool:
    if character.isascii():
        return character.isdigit() or character in _OPERATORS
    # Numbers of every kind, mathematical symbols, and dashes.
    category = unicodedata.category(character)
    return category[0] == "N" or category in ("Sm", "Pd")


def _moved(cursor: Cursor, word: re.Match[str], shorthand: str, expression_end: int) -> str:
    """The request with a shorthand taken out of the words and put where it belongs."""
    between = cursor.as_typed(expression_end, word.start())
    if preposition := _WITH.search(cursor.text, expression_end, word.start()):
        between = cursor.as_typed(expression_end, preposition.start())
    return cursor.edited(expression_end, word.end(), f" {shorthand}{between.rstrip()}")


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
    message = "This is not dice, a number or a function. Dice look like 2d6+3."
    error = NotationError(message, has_example=True)
    return cursor.place(error, start, cursor.at, *_without_word(cursor, start))


def _without_word(cursor: Cursor, start: int) -> list[str]:
    """Requests for `vs DC 15`, `attack: 1d20` and `1d20 - stealth`."""
    before = cursor.text[:start].rstrip(" .")
    if cursor.text[start : cursor.at] in ("dc", "ac") and before.endswith("vs"):
        return [cursor.edited(start, cursor.next_visible(), "")]
    if before[-1:] in ("", ";") and (found := _WORDS_FIRST.match(cursor.text, start)):
        # Without a #, so that words such as "adv" are judged as they would be after the dice.
        words = "" if found[1] in ("roll", "dice") else f" {cursor.quoted(*found.span(1))}"
        if words and not is_instruction(found[1].split()[0], is_first=False):
            words = f" #{words}"
        return [cursor.edited(start, found.end(), cursor.quoted(*found.span(2)) + words)]
    if joint := _LAST_JOINT.search(cursor.text, 0, start):
        return [cursor.edited(joint.start(), joint.start(), " #")]
    return []


def unclosed(cursor: Cursor, opening: int, closing: str) -> DicestatError:
    if cursor.peek(_END):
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
        return cursor.refusal("The number of dice must be a plain whole number.", *die.span())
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
