"""Results as JSON objects. Scripts depend on these keys: add to them, and never change one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from core.dice.expression import Part, Play
from core.dice.reading import describe, spell
from core.errors import DicestatError
from core.parser.other_readings import Reading

Record: TypeAlias = dict[str, Any]

# Python reads no integer of more than 4,300 digits, so `Fraction` could not take a longer one.
_LONGEST = 10**4_000
# Rounding toward 0 keeps a chance that is short of 1 from becoming 1.
_FORTY_DIGITS = Context(prec=40, rounding=ROUND_DOWN)


def rational(number: Fraction) -> str:
    """A string that `Fraction` reads: exact, or 40 digits where that would be too long."""
    if max(abs(number.numerator), number.denominator) < _LONGEST:
        return str(number)
    return str(_FORTY_DIGITS.divide(Decimal(number.numerator), Decimal(number.denominator)))


def error_record(error: DicestatError) -> Record:
    return {"error": error.message, "offers": list(error.offers)}


def with_also(records: Iterable[Record], readings: Sequence[Reading]) -> list[Record]:
    also = {"also": [each.spelling for each in readings]} if readings else {}
    return [record | also for record in records]


def naming_record(part: Part | Play) -> Record:
    record = {
        "expression": spell(replace(part, comment="")),
        "reading": describe(part),
    }
    return record | {"comment": part.comment} if part.comment else record
