"""What exact work may cost, and what the basic operations do cost, in seconds and in bytes.

The same prices choose between methods and predict the time of the one chosen. Each method's own
price is built from these, and lies beside its work.

In every price, the form of the formula counts the steps of the work, and a bare coefficient such
as `3e-7` is the seconds of one such step on an ordinary core. The coefficients were fitted by hand
to timings, and lean high. They decide which method is used, and how many rolls an estimate makes.
To refit one, see "The cost model" in `docs/performance.md`.
"""

from math import log2
from time import monotonic
from typing import NamedTuple

DEFAULT_SECONDS = 8.0

# With the interpreter itself, this keeps a process under 200 MB.
MOST_BYTES = 150e6


class OverBudgetError(Exception):
    """Exact work is too slow or too large, or has no method, and an estimate must do."""


class Deadline:
    """The second line of defence, for when the cost was judged too low."""

    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    def check(self, memory: float = 0, seconds: float = 0) -> None:
        """Before work that is to take so much memory and time."""
        if monotonic() + seconds > self._end or memory > MOST_BYTES:
            raise OverBudgetError


class Price(NamedTuple):
    seconds: float
    memory: float


def stored(size: float, bits: float) -> float:
    """The bytes in a list of `size` counts. Python holds 30 bits of a number in 4 bytes."""
    return size * (44 + bits / 7.5)


def passing(size: float, bits: float) -> float:
    """One addition for each of `size` counts."""
    return size * (6e-8 + bits * 6e-11)


def multiplying(bits: float, other_bits: float) -> float:
    """One product of Python's own integers, which turns to Karatsuba's method for long ones."""
    # Its digits have 30 bits, and Karatsuba's work on each grows by the power log2(3) - 1.
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return 5e-8 + 1.5e-9 * long * min(short, 7 * float(short**0.585))


def gmp_multiplying(bits: float) -> float:
    """One product of GMP's, with `bits` in the result: n log n in its 64-bit limbs."""
    limbs = bits / 64 + 2
    return limbs * log2(limbs) * 1.1e-8


def tallying(entries: float, size: float, bits: float) -> Price:
    """Adding up `entries` counts in a dictionary that ends with `size` totals, and sorting it."""
    crowding = 3 if size > 50_000 else 1
    seconds = entries * 2.2e-7 * crowding + passing(entries, bits) + size * 3e-7 * crowding
    return Price(5e-6 + seconds, size * 130 + stored(size, bits))


def share_of(seconds: float, rolls: int) -> float:
    """However short the time for a question, a roll that takes next to none is still exact."""
    return max(seconds / rolls, 0.01)
