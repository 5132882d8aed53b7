"""What may have been meant otherwise, given what the saved rolls in a part turn out to be."""

import re

from core.dice.expression import D20, Expression, Number, Part, Pool
from core.dice.reading import spell
from core.dice.trees import has_d20, pools, terms_of, varies
from core.errors import DicestatError
from core.parser import doubts
from core.parser.cursor import DIE, RAW, Cursor
from core.parser.names import ABILITIES, SAVES, name_key
from core.parser.obeying import Heard
from core.parser.saved_names import SavedNames, Used
from core.words import say

_SAVE = re.compile(r"\b(?:saves?|saving(?: throw)?|st)\b")
_A_TEST = re.compile(r"\b(?:checks?|roll|test|saves?|saving)\b")
_DAMAGE = re.compile(r"(?i) (?:damage|dmg)\b")
_TWO_HANDS = re.compile(r"\b(?:two.?handed|versatile)\b")
_FOR_THE_D20 = re.compile(
    r"\b(?:bless|bane|guidance|bardic|inspiration|precision|hit|attack roll)\b"
)
_SIDES = re.compile(r"(?:\bvs\b|[,<>=(]|\bin\b)\s*")
_ADDS_TO_DICE = re.compile(rf"(?<![^\W0-9]){DIE}.*\+\s*\Z")
_A_D20_PLUS = re.compile(r"1?d20\s*\+\s*")
_A_BONUS = re.compile(r"\s*\+\s*([0-9])\b")
_SAVE_BONUSES = {f"{name}_save" for pair in SAVES.items() for name in pair}
_ZERO = Number(0)
_NEVER_ADDED = ("hp", "ac", "sanity")

ARE_DAMAGE = say("After an attack's name, dice are added to its d20. Are these damage?")


def is_only_a_label(names: SavedNames, name: str, rest: str, roll: Expression) -> bool:
    """As in `d20+5 stealth` or `1d8+3 longsword`. `d20 stealth` may well mean the saved roll."""
    value, is_one_die = names.plain_value(name), isinstance(roll, Pool) and roll.count == 1
    if value is None or has_d20(value):
        return not (is_one_die and (value is None or roll == Pool(1, D20)))
    has_a_bonus = any(not varies(term) for term in terms_of(roll))
    return name_key(name) in _NEVER_ADDED or (has_a_bonus and bool(_A_TEST.match(rest.lstrip())))


def check_names(heard: Heard, names: SavedNames) -> None:
    """Once all of a part is sorted, and before its orders are carried out."""
    cursor = heard.cursor
    words = " ".join(cursor.text[start:end] for start, end in heard.words)
    for used in names.used:
        if isinstance(saved := used.saved, Part):
            if has_d20(saved.expression):
                _check_is_not_added(cursor, names.opening, used)
            if saved.strike:
                _check_attack(heard, names, used, words)
            elif _SAVE.search(words) and not heard.closed.strike:
                _check_save(heard, names, used, words)
    if varies(heard.part.expression):
        return
    first = names.used[0]
    is_a_bonus = first.key in _SAVE_BONUSES and first.span[0] == names.opening
    if is_a_bonus and doubts.NO_DICE in cursor.doubted:
        raise cursor.refusal(doubts.NO_D20, names.opening, names.opening, "1d20+")
    if _A_TEST.search(words):
        message = say("This is only a number, so no die would be rolled. Try 1d20+dex, or coc dex.")
        rolled = "1d20+" + cursor.as_typed(names.opening, heard.dice_end)
        raise cursor.refusal(message, names.opening, heard.dice_end, rolled)


def _check_is_not_added(cursor: Cursor, opening: int, used: Used) -> None:
    """`d20+stealth` would roll two d20."""
    start, end = used.span
    before = _SIDES.split(cursor.text[opening:start])[-1]
    if _ADDS_TO_DICE.search(before):
        alone = [used.key] if _A_D20_PLUS.fullmatch(before) else []
        bonus = [before + short for short, long in ABILITIES.items() if used.key == long]
        message = say("This has its own d20.")
        raise _question(cursor, message, start - len(before), end, *alone, *bonus)


def _check_save(heard: Heard, names: SavedNames, used: Used, words: str) -> None:
    """`wisdom adv save` must not roll the check, nor `d20+wis save` leave out a proficiency."""
    cursor, short, (start, end) = heard.cursor, used.key[:3], used.span
    is_a_check = used.key == ABILITIES.get(short) and has_d20(names.plain_value(used.key) or _ZERO)
    has_save, before = (save := f"{short}_save") in names, cursor.text[names.opening : start]
    if is_a_check or (used.key in ABILITIES and has_save):
        (first, _), (_, last) = heard.words[0], heard.words[-1]
        is_plain = (not before or _A_D20_PLUS.fullmatch(before)) and _SAVE.fullmatch(words)
        meant = [save + cursor.as_typed(end, first).rstrip()] if is_plain else []
        message = say("This rolls the ability, and not its save, which is {save}.", save=save)
        if not has_save:
            message = say("This rolls the ability, and your sheet has no {save}.", save=save)
        raise _question(cursor, message, names.opening, last, *meant)


def _check_attack(heard: Heard, names: SavedNames, used: Used, words: str) -> None:
    cursor, (start, end), saved = heard.cursor, used.span, used.saved
    assert isinstance(saved, Part)
    assert saved.strike is not None
    if (plus := _A_BONUS.match(cursor.text, end)) and (magic := f"{used.key}_{plus[1]}") in names:
        message = say("Is this a bonus, or the magic weapon?")
        raise cursor.refusal(message, start, plus.end(), magic, f"{used.key}+({plus[1]})")
    added = list(pools(heard.part.expression))[len(list(pools(saved.expression))) :]
    if any(words or pool.count > 1 for pool in added) and not _FOR_THE_D20.search(words):
        rest = _DAMAGE.sub("", cursor.as_typed(end, heard.words_end).strip())
        raise _question(cursor, ARE_DAMAGE, end, heard.words_end, f" damage {rest}")
    if _DAMAGE.search(f" {words}") or _TWO_HANDS.search(words):
        (first, _), (_, last) = heard.words[0], heard.words[-1]
        alone = [spell(saved.strike.damage)] if _DAMAGE.fullmatch(f" {words}") else []
        message = say("This rolls the attack with its usual damage. For more, write damage +1d6.")
        error = cursor.refusal(message, start, last, *alone)
        remark = cursor.quoted(first, last)
        error.as_comment = f"{cursor.edited(first, last, '').rstrip()} # {remark}"
        raise error


def _question(cursor: Cursor, message: str, start: int, end: int, *meant: str) -> DicestatError:
    error = cursor.refusal(message, start, end, *meant)
    # After `raw:`, a name has its underscores.
    error.offers += (RAW + (cursor.text if "_" in cursor.text else cursor.as_typed(0)),)
    return error
