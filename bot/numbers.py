"""Numbers as people read them. A chance shows as 0% or 100% only when it is exactly that."""

import math
from fractions import Fraction

from core.words import numeral, say

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_DENOMINATOR = 9_999


def whole(number: int) -> str:
    return numeral(f"{number:,}") if abs(number) >= 10_000 else str(number)


def decimal(number: Fraction | float, places: int = 2) -> str:
    """Rounded with halves away from zero, and never down to a 0 that it is not."""
    size = abs(Fraction(number))
    if size and size * 10**places < 1:
        return numeral(f"{float(number):.2g}") if size > 1e-300 else say("almost 0")
    units, rest = divmod(math.floor(size * 10**places + Fraction(1, 2)), 10**places)
    digits = f"{whole(units)}.{rest:0{places}}".rstrip("0").rstrip(".")
    return numeral(f"-{digits}" if number < 0 else digits)


def totals_between(low: int | None, high: int | None) -> str:
    if low is None:
        return say("any total") if high is None else say("{total} or less", total=whole(high))
    if high is None:
        return say("{total} or more", total=whole(low))
    return say("{low} to {high}", low=whole(low), high=whole(high))


def percent(chance: Fraction | float) -> str:
    if 0 < chance < Fraction(1, 10_000):
        return numeral("<0.01%")
    if Fraction(9_999, 10_000) < chance < 1:
        return numeral(">99.99%")
    return numeral(f"{decimal(chance * 100)}%")


def one_in(chance: Fraction) -> str:
    """For a chance above 0, however small: "1 in 4.7", "1 in 1,296", "1 in 6.5×10^77"."""
    tries = 1 / chance
    if tries < 100:
        shown = decimal(tries, 1 if tries > 2 else 2)
    else:
        shown = numeral(f"{round(tries):,}") if tries < 10**12 else scientific(tries)
    return say("1 in {tries}", tries=shown)


def scientific(number: Fraction) -> str:
    """For a number above 1, even one too large for a float."""
    magnitude = math.log10(number.numerator) - math.log10(number.denominator)
    mantissa, _, carry = f"{10 ** (magnitude % 1):.1e}".partition("e")
    return numeral(f"{mantissa}×10^{int(magnitude) + int(carry)}")


def chance_in_full(chance: Fraction, *, exact: bool = True) -> str:
    """A percentage, with the fraction if that is short and otherwise with "1 in N"."""
    shown = percent(chance)
    if chance in (0, 1):
        sentence = say("{chance} (certain)") if chance else say("{chance} (impossible)")
        return sentence.format(chance=shown)
    if exact and chance.denominator <= _LONGEST_DENOMINATOR:
        return shown + f" ({chance})"
    if chance > Fraction(9, 10):
        return say("{chance} (all but about {one_in})", chance=shown, one_in=one_in(1 - chance))
    return say("{chance} (about {one_in})", chance=shown, one_in=one_in(chance))


def exact_chance(chance: Fraction) -> str:
    """As short as it can be while the fraction is short too: "25% (1/4)", "0%", "100%"."""
    return percent(chance) if chance in (0, 1) else chance_in_full(chance)


def bar(share: float, width: int) -> str:
    """`share` of `width` columns, and at least a sliver for any share above 0."""
    full, eighths = divmod(max(round(share * width * 8), share > 0), 8)
    return ("█" * full + _EIGHTHS[eighths]).rstrip()
