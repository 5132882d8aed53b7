"""Adding independent rolls, which is multiplying the polynomials of their counts, and its price.

Packing lays the counts side by side in one integer, in slots wide enough that none can carry into
the next. GMP's product of two such integers holds the product's counts (Kronecker substitution).

Like dice have a recurrence. If P is one die's polynomial and F = Pⁿ, then P·F' = n·P'·F, and
comparing coefficients gives each count from the few before it, with a term for each face. When the
faces are equally likely, P is a geometric series and only three terms remain.

This is the only module that imports gmpy2. Its integers are typed as `int`, which they act like.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, chain, repeat
from operator import index, mul, sub
from typing import cast

import gmpy2

from core.stats import prices
from core.stats.prices import Price

# Unpacking this many at a time keeps a second copy of every count out of memory.
_BATCH = 1024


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


def multiply(left: Sequence[int], right: Sequence[int]) -> list[int]:
    width = (max(left) * max(right) * min(len(left), len(right))).bit_length()
    packed = pack(left, width)
    return unpack(packed * (packed if right is left else pack(right, width)), width)


def power(counts: Sequence[int], exponent: int) -> list[int]:
    width = raised(sum(counts), exponent).bit_length()
    return unpack(pack(counts, width) ** exponent, width)


def ratio(numerator: int, denominator: int) -> Fraction:
    """A fraction with GMP's arithmetic, typed as the `Fraction` that it acts like."""
    return cast(Fraction, gmpy2.mpq(numerator, denominator))


def even_sum(count: int, sides: int) -> list[int]:
    """The ways for each total of `count` fair dice, from the lowest."""
    last = count * (sides - 1)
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
    degree = len(weights) - 1
    backwards = weights[:0:-1]
    factors = [(count + 1) * (degree - at) * weight for at, weight in enumerate(backwards)]
    ways = [0] * (degree - 1) + [weights[0] ** count]
    for k in range(1, count * degree + 1):
        factors = [factor - weight for factor, weight in zip(factors, backwards, strict=True)]
        ways.append(sum(map(mul, factors, ways[-degree:])) // (k * weights[0]))
    return ways[degree - 1 :]


def pairwise_price(pairs: float, size: float, bits: float, other_bits: float) -> Price:
    seconds, memory = prices.tallying(pairs, size, bits + other_bits)
    return Price(seconds + pairs * prices.multiplying(bits, other_bits), memory)


def packed_price(slots: float, bits: float) -> Price:
    """Packing, multiplying and unpacking, for a result of `slots` counts."""
    seconds = 8e-6 + slots * (3e-7 + bits * 4e-10) + prices.gmp_multiplying(slots * bits)
    return Price(seconds, slots * (56 + bits * 0.85))


def even_sum_price(slots: float, bits: float) -> Price:
    return Price(
        3e-6 + slots * (2.5e-7 + bits * 2.6e-10), slots * 16 + prices.stored(slots / 2, bits)
    )


def weighted_sum_price(slots: float, faces: float, bits: float, face_bits: float) -> Price:
    term = prices.multiplying(bits, face_bits + 20) + prices.passing(1, bits)
    return Price(3e-6 + slots * (1e-6 + (faces + 2) * term), prices.stored(slots, bits))


def adds_pairwise(pairs: float, slots: int, bits: float, other_bits: float) -> bool:
    if slots > 4 * pairs:
        return True
    by_pairs = pairwise_price(pairs, min(pairs, slots), bits, other_bits)
    return by_pairs.seconds < packed_price(slots, bits + other_bits).seconds


def is_sparse(size: int, faces: int, count: int) -> bool:
    """Whether most totals of `count` dice would be gaps, if `size` of their `faces` can occur."""
    return faces > 4 * size and multisets(size, count) < faces * count / 4


def repeats_by_recurrence(count: int, faces: int, face_bits: float) -> bool:
    slots, bits = count * (faces - 1) + 1, count * face_bits
    by_packing = packed_price(slots, bits)
    # The recurrence needs a fraction of the memory, which is worth some time when that is short.
    patience = 10 if by_packing.memory > 5e7 else 1
    by_recurrence = weighted_sum_price(slots, faces, bits, face_bits)
    return faces > 1 and by_recurrence.seconds < by_packing.seconds * patience


def multisets(values: int, count: int) -> int:
    """The ways to choose `count` of `values` with repeats, or a huge number if there are more."""
    ways = 1
    for chosen in range(1, min(count, values - 1) + 1):
        ways = ways * (values + count - chosen) // chosen
        if ways > 10**15:
            break
    return ways
