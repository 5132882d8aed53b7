"""The text as the grammar sees it: plain characters, a place among them, and shared patterns.

Only characters that nobody can see are left out, and each clean character remembers where it was
typed, so that refusals, labels and comments can all refer to the original. Every position in this
package is one in the clean text. Only the cursor translates.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from core.errors import DicestatError, LimitError, NotationError
from core.expression import Rounding
from core.limits import MAX_TOTAL

_FULL_WIDTH = {chr(code + 0xFEE0): chr(code).lower() for code in range(ord("!"), ord("~") + 1)}
_INVISIBLE = dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
_PLAIN = {
    **{letter: letter.lower() for letter in ascii_uppercase + "КД"},
    **_FULL_WIDTH,
    **_INVISIBLE,
    **dict.fromkeys("−–—", "-"),
    "×": "*",
    "÷": "/",
    "≥": ">=",
    "≤": "<=",
    "。": ".",
}

_COMMAND = r"(?:[/!]r(?:oll)?(?![a-z])\s*)"
_OPENING = re.compile(rf"\s*{_COMMAND}?(?:(?P<ticks>`+)\s*{_COMMAND}?)?")

# Pieces of pattern. Digits are always `[0-9]`: `\d` would read those of other scripts as well.
WORD_END = r"(?![^\W0-9]|['’])"
COMPARISON = r"(?:[<>]=?|=)"
DIE_LETTER = r"[dwкд]"
DIE = rf"{DIE_LETTER}(?:[0-9%{{]|f{WORD_END})"
DICE = rf"[0-9]*{DIE}"

NEXT_COMPARISON = re.compile(rf"\s*({COMPARISON})\s*")
FUNCTIONS = ("abs", "max", "min", *Rounding)


class Cursor:
    __slots__ = ("_origins", "at", "text", "typed")

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text, self._origins = clean(typed)
        self.at = 0

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def next_visible(self) -> int:
        """The position of the next character that is not a space."""
        return len(self.text) - len(self.text[self.at :].lstrip())

    def number(self, found: re.Match[str], group: int | str) -> int:
        value = int(found[group])
        if abs(value) > MAX_TOTAL:
            too_large = LimitError(f"A number can be at most {MAX_TOTAL:,} in size.")
            raise self.place(too_large, *found.span(group))
        return value

    def as_typed(self, start: int, end: int | None = None) -> str:
        end = len(self.text) if end is None else end
        return self.typed[slice(*self._typed_span(start, end))]

    def quoted(self, start: int, end: int) -> str:
        """As typed, without the spaces at either end."""
        piece = self.text[start:end]
        return self.as_typed(end - len(piece.lstrip()), start + len(piece.rstrip()))

    def edited(self, start: int, end: int, replacement: str) -> str:
        """The whole request as typed, with one stretch replaced."""
        return self.as_typed(0, start) + replacement + self.as_typed(end)

    def refusal(
        self, message: str, start: int, end: int, *replacements: str, has_example: bool = False
    ) -> DicestatError:
        """An error about one stretch, which offers each replacement for that stretch."""
        offers = [self.edited(start, end, replacement) for replacement in replacements]
        return self.place(NotationError(message, has_example=has_example), start, end, *offers)

    def place(self, error: DicestatError, start: int, end: int, *offers: str) -> DicestatError:
        """Point an error at a stretch of the text, and give it whole requests to offer."""
        piece = self.text[start:end]
        if piece.strip():
            start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        error.text = self.typed
        error.span = self._typed_span(start, end)
        error.offers = offers
        return error

    def _typed_span(self, start: int, end: int) -> tuple[int, int]:
        origins = self._origins
        if start >= len(origins):
            after = origins[-1] + 1 if origins else 0
            return after, after
        if end <= start:
            return origins[start], origins[start]
        return origins[start], origins[min(end, len(origins)) - 1] + 1


def clean(typed: str) -> tuple[str, Sequence[int]]:
    """The request without its wrapping, and the place in `typed` of each of its characters."""
    origins: Sequence[int]
    if typed.isascii():
        text, origins = typed.lower(), range(len(typed))
    else:
        pieces = [_PLAIN.get(character, character) for character in typed]
        text = "".join(pieces)
        origins = [place for place, piece in enumerate(pieces) for _ in piece]
    if text[:1].isalnum() and text[-1].isalnum():
        return text, origins
    start, end = _unwrapped(text)
    return text[start:end], origins[start:end]


def _unwrapped(text: str) -> tuple[int, int]:
    """Where the request lies, inside any spaces, leading command and pair of backticks."""
    opening = _OPENING.match(text)
    assert opening is not None
    text = text.rstrip()
    ticks = opening["ticks"]
    if not ticks:
        return opening.end(), len(text)
    closed = text.removesuffix(".")
    if closed.endswith(ticks):
        return opening.end(), len(closed.removesuffix(ticks).rstrip())
    return opening.start("ticks"), len(text)


def versus(comparison: str) -> str:
    """How a target with this comparison begins."""
    return " vs " if comparison == ">=" else f" vs {comparison}"
