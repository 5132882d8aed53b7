"""Typed dice as the formula that is saved: the values that it follows, and the rolls it copies."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import TypeVar

from core.dice.reading import spell
from core.dice.trees import varies
from core.errors import DicestatError, LimitError
from core.parser import RAW, name_key, parse
from core.parser.names import is_a_name, word_at
from core.parser.request import read_request
from core.parser.saved_names import Asking, is_supplied, within_limit
from core.play.formulas import Entry, Formula, work_out
from core.words import say

T = TypeVar("T")

MOST_NAMES = 20
MOST_COPIES = 20
MOST_ARGUMENTS = 5
_MOST_WITHIN_PLAIN_DICE = 4

# Among saved dice, it stands for those of a line that has still to be read.
NOT_YET = ""

_TOO_MANY = say(
    "A roll that follows values can hold {names} different names, and {copies} copies of others."
).format(names=MOST_NAMES, copies=MOST_COPIES)
_ANY_NUMBER = "1"
# For the first unknown name, and for the rest. Some dice take no 1, as `(level-2)d8` does not.
_NUMBERS = (_ANY_NUMBER, _ANY_NUMBER), ("10", "10")
_NUMBERS_OR_A_D20 = (*_NUMBERS, ("1d20", _ANY_NUMBER))


class NotYetError(Exception):
    """The dice name something that has still to be read. Its key is the one argument."""


class _Watched(dict[str, str]):
    """Notes which names the parser looks up. What a check can do without is left for each roll."""

    def __init__(self, saved: Mapping[str, str]) -> None:
        super().__init__((key, dice) for key, dice in saved.items() if not is_supplied(key))
        self.asked: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        if (dice := super().__getitem__(key)) == NOT_YET:
            raise NotYetError(key)
        return self.asked.setdefault(key, dice)


def read_formula(
    typed: str, entries: Mapping[str, Entry], saved: Mapping[str, str], *, platonic: bool = False
) -> Formula:
    """`saved` has the dice of `entries`. Any other name in it is taken for a value."""
    watched = _Watched(saved)
    spelling = within_limit(spell(parse(typed, platonic=platonic, saved=watched, is_amount=True)))
    named = {key: entries.get(key) for key in watched.asked}
    rolls = {key: entry.formula for key, entry in named.items() if entry and not entry.is_value}
    given = {
        key for it in watched.asked.values() if (asking := Asking.of(it)) for key in asking.asks
    }
    follows_none = named.keys() == rolls.keys()
    follows_none &= all(given.issuperset(each.followed) for each in rolls.values())
    if follows_none and (given or not 0 < len(rolls) <= MOST_NAMES):
        return with_meaning_kept(Formula(spelling))
    if len(named) > MOST_NAMES:
        raise LimitError(_TOO_MANY)
    used = [key for key in named if not _is_only_a_word(key, typed, watched.asked, spelling)]
    # A copy of plain dice is kept so that an import can renew it, and never takes up needed room.
    for most in (_MOST_WITHIN_PLAIN_DICE, 1):
        copies = tuple(
            (key, _as_a_copy(rolls[key], watched.asked[key], most)) for key in used if key in rolls
        )
        formula = Formula(" ".join(typed.split()), tuple(k for k in used if k not in rolls), copies)
        if len(list(formula.within())) <= MOST_COPIES + 1:
            return formula if used else with_meaning_kept(Formula(spelling))
    raise LimitError(_TOO_MANY)


def _as_a_copy(formula: Formula, dice: str, most: int) -> Formula:
    is_whole = formula.followed or len(list(formula.within())) <= most
    return formula if is_whole else with_meaning_kept(Formula(str(dice)))


def stand_ins(formula: Formula) -> dict[str, str]:
    """Dice for the names in it, with any number for each value."""
    values = {key: Entry(key, Formula(_ANY_NUMBER), True) for key in formula.followed}
    return work_out(values | {key: Entry(key, copy) for key, copy in formula.copies})


def with_meaning_kept(formula: Formula) -> Formula:
    """It means what it does after `raw:`, which it is given if typing it anew would not do."""
    copies = tuple((key, with_meaning_kept(copy)) for key, copy in formula.copies)
    dice = formula.dice.removeprefix(RAW)
    saved = stand_ins(formula._replace(copies=copies))
    with suppress(DicestatError):
        meant = read_request(RAW + dice, saved=saved)
        anew = dice if saved else spell(meant)
        if parse(anew, saved=saved, is_amount=True) == meant:
            return Formula(anew, formula.values, copies)
    return Formula(RAW + dice, formula.values, copies)


def formulas_to_lend(
    typed: str, entries: Mapping[str, Entry], saved: Mapping[str, str], *, platonic: bool = False
) -> dict[str, Formula]:
    """What lets another player roll the same names. A value is never lent: it follows theirs."""
    watched = _Watched(saved)
    spelling = spell(parse(typed, platonic=platonic, saved=watched))
    return {
        key: Formula(key, (key,)) if entries[key].is_value else entries[key].formula
        for key in watched.asked
        if not _is_only_a_word(key, typed, watched.asked, spelling)
    }


def _is_only_a_word(key: str, typed: str, saved: Mapping[str, str], spelling: str) -> bool:
    """As the dex of `1d20+5 dex` is."""
    with suppress(DicestatError):
        others = {other: dice for other, dice in saved.items() if other != key}
        return spell(read_request(typed, saved=others)) == spelling
    return False


def read_for_anyone(
    typed: str, entries: Mapping[str, Entry], saved: Mapping[str, str], *, platonic: bool = False
) -> Formula:
    """For a server's roll, in which an unknown name may be a value that only the players have."""
    read = partial(read_formula, typed, entries, platonic=platonic)
    return assuming_names(read, saved, MOST_NAMES)[0]


def check_suits_others(formula: Formula, typed: str, entries: Mapping[str, Entry]) -> None:
    """`entries` are one character's. A copy of their plain roll would lend others their bonus."""
    for key, copy in (each for within in formula.within() for each in within.copies):
        if key in entries and not copy.followed:
            message = say(
                "{roll} belongs to the active character, and other characters would get its "
                "numbers. Save this for that character alone, or write the dice out."
            ).format(roll=entries[key].name)
            dice = [] if formula.followed else [work_out({"": Entry("", formula)})[""]]
            offers = tuple(with_meaning_kept(Formula(str(each))).dice for each in dice)
            raise DicestatError(message, text=typed, offers=offers, has_example=True)


def read_with_arguments(
    typed: str,
    entries: Mapping[str, Entry],
    saved: Mapping[str, str],
    *,
    platonic: bool = False,
    blanks: Collection[str] = (),
) -> Formula:
    """An unknown name in dice is an argument, unless it is nearly a known one. `blanks` are too."""

    def read(known: Mapping[str, str]) -> Formula:
        formula = read_formula(typed, entries, known, platonic=platonic)
        if known.keys() - saved.keys() - set(blanks):
            request = read_request(typed, saved=known)
            if not (request.plays or any(varies(it.expression) for it in request.plain_parts)):
                raise DicestatError(say("A roll that takes arguments needs dice."))
        return formula

    def is_new(word: str) -> bool:
        known = (key for key in (*saved, *blanks) if not is_supplied(key))
        return is_a_name(word) and not get_close_matches(name_key(word), known, 1, 0.7)

    assuming = partial(assuming_names, read, saved, MOST_ARGUMENTS, _NUMBERS, is_new)
    try:
        return assuming(blanks)[0]
    except DicestatError:
        if not blanks:
            raise
        # What another roll asks for may be only a label here.
        return assuming(())[0]


def assuming_names(
    read: Callable[[Mapping[str, str]], T],
    saved: Mapping[str, str],
    most: int,
    guesses: Collection[tuple[str, str]] = _NUMBERS_OR_A_D20,
    may_be: Callable[[str], bool] = is_a_name,
    blanks: Collection[str] = (),
) -> tuple[T, tuple[str, ...]]:
    """What is read if unknown names are guessed at, and those names. Else the refusal stands."""
    refusals = []
    for first, later in guesses:
        names, known = list[str](), dict.fromkeys(blanks, later) | dict(saved)
        while True:
            try:
                return read(known), tuple(names)
            except DicestatError as refusal:
                refusals.append(refusal)
            word = word_at(refusals[-1])
            if len(names) == most or name_key(word) in known or not may_be(word):
                break
            known[name_key(word)] = later if names else first
            names.append(word)
        if not (names or blanks):
            break
    raise refusals[0]
