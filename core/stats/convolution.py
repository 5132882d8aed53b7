"""Adding independent rolls, which is multiplying the polynomials of their counts, and its steps.

Packing lays the counts side by side in one integer, in slots wide enough that none can carry into
the next. GMP's product of two such integers holds the product's counts (Kronecker substitution).

Like dice have a recurrence. If P is one die's polynomial and F = Pⁿ, then P·F' = n·P'·F, and
comparing coefficients gives each count from the few before it, with a term for each face. When the
faces are equally likely, P is a geometric series and only three terms remain. While the counts are
short, one power of the packed P is quicker than the terms of weighted faces.

This is the only module that imports gmpy2. Its integers are typed as `int`, which they act like.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from math import log2
from operator import index, mul, sub
from typing import cast

import gmpy2

from core.budget import spend

# Unpacking this many at a time keeps a second copy of every count out of memory.
_BATCH = 1024
_SHORT_COUNTS = 800  # bits


def big(number: int) -> int:
    """The same number, with GMP's arithmetic. Convert the result back with `int`."""
    return cast(int, gmpy2.mpz(number))


def raised(number: int, exponent: int) -> int:
    """A power, as one of GMP's integers if it is long enough for them to be the quicker."""
    return cast(int, (big(number) if number.bit_length() * exponent > 300 else number) ** exponent)


def pack(counts: Sequence[int], width: int) -> int:
    return cast(int, gmpy2.pack(list(counts), width))


def unpack(packed: int, width: int) -> list[int]:
    """The counts, up to the last that is not 0."""
    counts: list[int] = []
    for place, batch in enumerate(gmpy2.unpack(packed, width * _BATCH)):
        counts += [0] * (place * _BATCH - len(counts))
        # `index` converts as `int` does, in less time.
        counts += map(index, gmpy2.unpack(batch, width))
    return counts


def multiply(left: Sequence[int], right: Sequence[int], bits: int) -> list[int]:
    """No count of the product is longer than `bits`."""
    slots = len(left) + len(right)
    spend(by_packing(slots, bits), slots * (56 + bits * 0.85))
    width = (max(left) * max(right) * min(len(left), len(right))).bit_length()
    packed = pack(left, width)
    return unpack(packed * (packed if right is left else pack(right, width)), width)


def even_sum(count: int, sides: int) -> list[int]:
    """The ways for each total of `count` fair dice, from the lowest."""
    last, bits = count * (sides - 1), count * log2(sides)
    spend(last * (2.5 + bits / 400), last * 16 + bytes_for(last / 2, bits))
    # Zeros in front stand for the totals below the lowest.
    ways = [0] * sides + [1]
    latest = 1
    near, far = count * sides + sides, last + sides + 1
    for k in range(1, last // 2 + 1):
        latest = ((count + k - 1) * latest - (near - k) * ways[k] + (far - k) * ways[k - 1]) // k
        ways.append(latest)
    del ways[:sides]
    return ways + ways[: (last + 1) // 2][::-1]


def with_even_die(ways: Sequence[int], sides: int) -> list[int]:
    """The ways once a fair die is added: each count gains one of these, and loses one."""
    gained, lost = chain(ways, repeat(0, sides - 1)), chain(repeat(0, sides), ways)
    return list(accumulate(map(sub, gained, lost)))


def weighted_sum(count: int, weights: Sequence[int]) -> list[int]:
    """The same for a die whose faces have these weights, of which the first is not 0."""
    degree, face_bits = len(weights) - 1, log2(sum(weights))
    slots, bits = count * degree + 1, count * face_bits
    if bits < _SHORT_COUNTS:
        spend(by_packing(slots, bits), slots * (56 + bits * 0.85))
        width = int(bits) + 2
        return unpack(pack(weights, width) ** count, width)
    term = multiplying_steps(bits, face_bits + 20) + adding_steps(bits)
    spend(slots * (10 + (degree + 3) * term), bytes_for(slots, bits))
    backwards = weights[:0:-1]
    factors = [(count + 1) * (degree - at) * weight for at, weight in enumerate(backwards)]
    ways = [0] * (degree - 1) + [weights[0] ** count]
    for k in range(1, count * degree + 1):
        factors = [factor - weight for factor, weight in zip(factors, backwards, strict=True)]
        ways.append(sum(map(mul, factors, ways[-degree:])) // (k * weights[0]))
    return ways[degree - 1 :]


def adding_steps(bits: float) -> float:
    """Of one sum of two counts."""
    return 0.6 + bits / 1700


def multiplying_steps(bits: float, other_bits: float) -> float:
    """Of one product of Python's own integers, which turn to Karatsuba's method when long."""
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return 0.5 + long * min(short, 7 * float(short**0.585)) / 70


def packed_steps(bits: float) -> float:
    """Of one product of GMP's, with so many bits in the result."""
    return bits / 600 * log2(bits / 64 + 2)


def bytes_for(counts: float, bits: float) -> float:
    return counts * (44 + bits / 7.5)


def by_pairs(pairs: float, bits: float, other_bits: float) -> float:
    return pairs * (2.2 + adding_steps(bits + other_bits) + multiplying_steps(bits, other_bits))


def by_packing(slots: float, bits: float) -> float:
    """Packing, multiplying and unpacking, for a result of `slots` counts."""
    return 80 + slots * (3 + bits / 250) + packed_steps(slots * bits)
