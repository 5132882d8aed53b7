"""A place in the clean text, and the way back from there to what was typed.

Every position in this package is one in the clean text. Only the cursor translates.
"""

import re

from core.errors import DicestatError, LimitError, NotationError
from core.limits import MAX_TOTAL
from core.parser.cleaning import clean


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
