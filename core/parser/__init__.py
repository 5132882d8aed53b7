"""Text in, tree out: all of the text is read, or all of it is refused.

The grammar is in `request`, `trailing`, `arithmetic` and `pools`, from the outside in, and for
games in `game_checks` and `game_options`. What may have been meant otherwise is in `doubts`.
Offers are proposed freely, and only those that prove to parse leave this package.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from core.dice.expression import Request
from core.dice.limits import MAX_CHARACTERS
from core.errors import DicestatError
from core.parser import doubts
from core.parser.cursor import RAW, Cursor
from core.parser.doubting import holds_order
from core.parser.names import as_a_name, check_name, folded, mentions, name_completions, name_key
from core.parser.request import read_request, unfinished_check

__all__ = [
    "RAW",
    "as_a_name",
    "check_name",
    "folded",
    "mentions",
    "name_completions",
    "name_key",
    "parse",
    "parse_spelling",
    "unfinished_check",
]

# A canonical spelling writes out what was left unsaid, so `d%!` becomes `1d100!`.
_LONGEST_SPELLING = 10 * MAX_CHARACTERS

# As many as a player will read.
_MOST_OFFERS = 4

# For each first offer: enough to mend a slip in every one of ten rolls, and a few more.
_MOST_ATTEMPTS = 16

# Long texts get fewer attempts, so that a refusal never costs much more than a parse.
_MOST_CHARACTERS_REREAD = 2_000


def parse(
    text: str,
    *,
    platonic: bool = False,
    saved: Mapping[str, str] | None = None,
    values: Sequence[int] = (),
    is_amount: bool = False,
) -> Request:
    """Read a request, or raise `NotationError`, `LimitError` or `PlatonicError`.

    `saved` has the dice of each saved roll, under the `name_key` of its name. For a cell of a
    sweep, `values` has the value of each range. Where an amount is wanted, `+5` needs no die.
    """
    doubted = (doubts.ROLL,) if is_amount else (doubts.ROLL, doubts.NO_DICE)
    try:
        return read_request(text, platonic, saved, MAX_CHARACTERS, values, doubted)
    except DicestatError as refusal:
        read = partial(read_request, platonic=platonic, saved=saved, values=values, doubted=doubted)
        _keep_working_offers(refusal, read)
        raise


def parse_spelling(spelling: str, *, platonic: bool = False) -> Request:
    """Read back what `spell` wrote, which may be longer than anyone is allowed to type."""
    try:
        return read_request(spelling, platonic, longest=_LONGEST_SPELLING)
    except DicestatError as refusal:
        _keep_working_offers(refusal, partial(read_request, platonic=platonic))
        raise


def _keep_working_offers(refusal: DicestatError, read: Callable[[str], object]) -> None:
    """An offer mends one place. Where it stumbles on another, the offers for that are followed."""
    ignoring = _comment_reading(refusal)
    found = [
        list(islice(_mended(offer, {_slip(refusal): choice}, read), _MOST_OFFERS))
        for choice, offer in enumerate(refusal.offers)
        if offer != ignoring and not _hides_order(refusal, offer)
    ]
    ignored = islice(_mended(ignoring, {}, read, ignores=True), 1) if ignoring else ()
    # Every reading of the first ambiguity gets a turn before any gets a second.
    by_turns = (each[turn] for turn in range(_MOST_OFFERS) for each in found if turn < len(each))
    last, obeying = [offer for _, offer in ignored], dict[object, str]()
    for meaning, offer in by_turns:
        obeying.setdefault(meaning, offer)
    offers = [offer for offer in obeying.values() if offer not in last]
    refusal.offers = (*offers[: _MOST_OFFERS - len(last)], *last)
    refusal.as_comment = last[0] if last else None


def _slip(refusal: DicestatError) -> object:
    """What the same question has in common, wherever it comes and whatever its numbers."""
    pointed_at = refusal.text[slice(*refusal.span or (0, 0))].lower()
    return re.sub(r"[0-9\s]", "", pointed_at), len(refusal.offers), bool(refusal.as_comment)


def _comment_reading(refusal: DicestatError) -> str | None:
    """The offer that leaves an order undone: one that says so, or whose new # would hide one."""
    hiding = (offer for offer in refusal.offers if _hides_order(refusal, offer))
    return refusal.as_comment or next(hiding, None)


def _hides_order(refusal: DicestatError, offer: str) -> bool:
    comment = offer.partition("#")[2].partition(";")[0]
    return "#" not in refusal.text and holds_order(Cursor(comment))


def _mended(
    offer: str, choices: dict[object, int], read: Callable[[str], object], *, ignores: bool = False
) -> Iterator[tuple[object, str]]:
    """Meanings and texts, depth first. A question that comes again gets the same answer."""
    waiting = [(offer, choices)]
    for _ in range(min(_MOST_ATTEMPTS, _MOST_CHARACTERS_REREAD // (len(offer) + 1))):
        if not waiting:
            return
        text, choices = waiting.pop()
        try:
            meaning = read(text)
        except DicestatError as refusal:
            ignoring = _comment_reading(refusal)
            if ignores and ignoring:
                waiting.append((ignoring, choices))
                continue
            waiting += [
                (further, choices | {_slip(refusal): choice})
                for choice, further in enumerate(refusal.offers)
                if further != ignoring and choices.get(_slip(refusal), choice) == choice
                if not (text.startswith(RAW) or further.startswith(RAW))
            ][::-1]
        else:
            yield meaning, text
