"""Every failure that is the user's to know about.

An error carries its message, place and offers as data, so that each face of the program words it
in its own way and language. All of them survive pickling, because they cross from worker processes.
"""

import re

from core.words import ENGLISH, said


class DicestatError(Exception):
    """A request that cannot be met, with the cause in one or two plain sentences.

    `span` is the slice of `text` to point at. Each offer is a whole request that would be
    accepted in place of `text`. `as_comment` is the offer, always the last, that leaves an order
    undone by making a comment of its words. `has_example` says that the message shows dice or a
    check itself, so that a reply need not add any.
    """

    def __init__(
        self,
        message: str,
        *,
        text: str = "",
        span: tuple[int, int] | None = None,
        offers: tuple[str, ...] = (),
        has_example: bool = False,
        as_comment: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.text = text
        self.span = span
        self.offers = offers
        self.has_example = has_example or bool(re.search("[0-9]d[0-9]", message))
        self.as_comment = as_comment

    def __str__(self) -> str:
        return said(self.message, ENGLISH)


class NotationError(DicestatError):
    """The text cannot be read, or can be read in more than one way."""


class SecrecyError(NotationError):
    """The text asks that others not see the roll. `dice` is the request without those words."""

    dice = ""


class LimitError(DicestatError):
    """The request is well formed, but too large or too small."""


class PlatonicError(DicestatError):
    """A die has a size that the Platonic rule bars."""


class NotAllowedError(DicestatError):
    """This person may not do that, or not here."""


class ExpiredError(DicestatError):
    """What a button needs is no longer kept."""


class BusyError(DicestatError):
    """The same request will work in a moment."""


class StoreError(DicestatError):
    """The database cannot be read or written."""


class StaleError(DicestatError):
    """What a change was worked out from has itself been changed since."""
