"""Where chance comes from. Every draw in the program passes through a `Randomizer`."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Protocol, cast


class Randomizer(Protocol):
    """Anything with a fair `randrange`, such as a `random.Random`."""

    def randrange(self, stop: int, /) -> int:
        """A whole number from 0 up to but not including `stop`, each as likely as the next."""


class SystemRandomizer(random.SystemRandom):
    """The operating system's randomness, which nobody can predict from earlier rolls."""


class SeededRandomizer(random.Random):
    """The same draws for the same seed."""


class BulkRandomizer(random.Random):
    """Seeded too, for estimates. It makes many draws at once, and so not those of its parent."""


def draw(randomizer: Randomizer, stop: int, count: int) -> Sequence[int]:
    """`count` draws below `stop`. Our own sources are asked once for all, not once for each."""
    if type(randomizer) not in (SystemRandomizer, BulkRandomizer) or stop > 2**32:
        return [randomizer.randrange(stop) for _ in range(count)]
    source = cast(random.Random, randomizer)
    return _from_bytes(source, stop, count) if stop <= 256 else _from_words(source, stop, count)


@cache
def _byte_rule(stop: int) -> tuple[bytes, bytes]:
    """What each byte stands for, and the top few that would favour low faces and are discarded."""
    return bytes(byte % stop for byte in range(256)), bytes(range(256 - 256 % stop, 256))


def _from_bytes(source: random.Random, stop: int, count: int) -> bytes:
    meanings, discarded = _byte_rule(stop)
    drawn = b""
    while len(drawn) < count:
        drawn += source.randbytes(count - len(drawn)).translate(meanings, discarded)
    return drawn


def _from_words(source: random.Random, stop: int, count: int) -> list[int]:
    fair_below = 2**32 - 2**32 % stop
    drawn: list[int] = []
    while len(drawn) < count:
        words = memoryview(source.randbytes(4 * (count - len(drawn)))).cast("I")
        drawn += [word % stop for word in words if word < fair_below]
    return drawn
