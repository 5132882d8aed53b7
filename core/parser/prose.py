"""Where dice stand amid other words, as in the entry of a table. `parse` says what they mean."""

from string import ascii_letters, digits

from core.parser.cursor import COMPARISON, DICE, DIE, DIE_LETTER
from core.parser.measures import MODIFIER_NAMES

__all__ = ["DICE", "DIE", "DIE_LETTER", "ROLL", "narrowed"]

_NARROW = {ord(plain) + 0xFEE0: plain for plain in f"{ascii_letters}{digits}+-*%"}

# Chinese, Japanese and Korean put no space between dice and a word.
_LETTER = r"[^\W\u2e80-\ud7ff\uf900-\uffef]"
_CONSTANT = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,9}+)(?![.,/]?[0-9]|%)"
# With nothing after it, a ! ends the sentence and an s makes a plural.
_MODIFIER = rf"(?:{MODIFIER_NAMES}|!!?){COMPARISON}?{_CONSTANT}|[kd][hl]|!!?(?=[-+*][0-9])"
_POOL = (
    rf"(?:[0-9]{{0,9}}+{DIE_LETTER}(?:[0-9]{{1,9}}+|%)|[0-9]{{1,9}}+{DIE_LETTER}f)"
    rf"(?:{_MODIFIER}){{0,4}}"
)
# To be matched in `narrowed` text, ignoring case. The words round it are never arithmetic.
ROLL = (
    rf"(?<!{_LETTER})(?<![0-9]\.){_POOL}(?: ?[-+−–*x×] ?(?:{_POOL}|{_CONSTANT})){{0,9}}"
    rf"(?=(?:[cseghpx]p|ft)?(?!{_LETTER}))"
)


def narrowed(text: str) -> str:
    """With full-width letters, digits and operators made plain, each in its own place."""
    return text if text.isascii() else text.translate(_NARROW)
