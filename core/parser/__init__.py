"""Text in, tree out: all of the text is read, or all of it is refused.

The grammar is in `request`, `arithmetic`, `pool` and `modifiers`, from the outside in. Each
proposes offers freely when it refuses; only those that prove to parse leave this package.
"""

from collections.abc import Mapping

from core.errors import DicestatError
from core.expression import Request
from core.limits import MAX_CHARACTERS
from core.parser.names import name_completions, name_key
from core.parser.naming import check_name
from core.parser.offers import working_offers
from core.parser.request import read_request
from core.parser.rewrites import dice_rolled_twice, doubled_dice

__all__ = [
    "check_name",
    "dice_rolled_twice",
    "doubled_dice",
    "name_completions",
    "name_key",
    "parse",
    "parse_spelling",
]

# A canonical spelling writes out what was left unsaid, so `d%!` becomes `1d100!`.
_LONGEST_SPELLING = 10 * MAX_CHARACTERS


def parse(text: str, *, platonic: bool = False, saved: Mapping[str, str] | None = None) -> Request:
    """Read a request, or raise `NotationError`, `LimitError` or `PlatonicError`.

    `saved` has the dice of each saved roll, under the `name_key` of its name.
    """
    try:
        return read_request(text, platonic, saved)
    except DicestatError as refusal:
        refusal.offers = working_offers(refusal, lambda offer: read_request(offer, platonic, saved))
        raise


def parse_spelling(spelling: str, *, platonic: bool = False) -> Request:
    """Read back what `spell` wrote, which may be longer than anyone is allowed to type."""
    if len(spelling) <= MAX_CHARACTERS:
        return parse(spelling, platonic=platonic)
    try:
        return read_request(spelling, platonic, longest=_LONGEST_SPELLING)
    except DicestatError as refusal:
        refusal.offers = ()
        raise
