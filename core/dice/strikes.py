"""The fifth-edition rules of attacks and saves, as trees whose total is the damage that lands.

A natural 1 misses. A critical always hits, and rolls the damage dice twice. A save that succeeds
halves the damage, rounded down. Damage is never below 0.
"""

from collections import Counter
from collections.abc import Iterable

from core.dice.bounds import bounds
from core.dice.expression import (
    Check,
    Comparison,
    End,
    Expression,
    Extreme,
    If,
    Labelled,
    Let,
    Negation,
    Number,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Strike,
    Sum,
    Use,
    has_d20,
    pools,
    sum_of,
    terms_of,
)
from core.dice.outcome import Rolled

_ZERO, _ONE, _TWO = map(Number, range(3))


def signed(value: int) -> Expression:
    return Number(value) if value >= 0 else Negation(Number(-value))


def at_least_zero(damage: Expression) -> Expression:
    lowest = bounds(damage).low
    return Extreme(End.HIGHEST, (damage, _ZERO)) if lowest is None or lowest < 0 else damage


def d20_and_bonus(roll: Expression) -> tuple[Pool, Expression] | None:
    """The roll's d20, and all that is added to it. None unless it is such a sum."""
    terms = terms_of(roll)
    d20s = [term for term in terms if has_d20(term)]
    if len(d20s) != 1:
        return None
    d20 = d20s[0].operand if isinstance(d20s[0], Labelled) else d20s[0]
    rest = sum_of(term for term in terms if term is not d20s[0])
    return (d20, rest) if isinstance(d20, Pool) else None


def lacks_armour_class(part: Part | Play) -> bool:
    return isinstance(part, Part) and part.strike is not None and part.strike.against is None


def damage_dealt(strike: Strike) -> Expression:
    """Of one attack, or to one who saves. Its names have capitals, so nobody can type them."""
    damage = at_least_zero(strike.damage)
    if strike.is_save:
        return If(_saves(strike), Quotient(damage, _TWO), damage)
    split = d20_and_bonus(strike.roll)
    assert split is not None
    d20, bonus = split
    face = Use("Face", d20)
    hits: Expression = _ONE
    if strike.against is not None:
        hits = Check(Sum((face, bonus)), Comparison.AT_LEAST, signed(strike.against))
    ordinary = If(Check(face, Comparison.ABOVE, _ONE), hits, _ZERO)
    is_critical = Check(face, Comparison.AT_LEAST, Number(strike.crit))
    # Three cases for the damage, where the faces would make twenty.
    landing = Use("Landing", Let(face.name, d20, If(is_critical, _TWO, ordinary)))
    critical = at_least_zero(strike.critical_damage)
    dealt = If(Check(landing, Comparison.EQUAL, _TWO), critical, If(landing, damage, _ZERO))
    return Let(landing.name, landing.value, dealt)


def whole_damage(part: Part) -> Expression:
    """Of all the repeats together. Those who save share one roll of the damage."""
    if part.repeats == 1:
        return part.expression
    if part.strike is None or not part.strike.is_save:
        return Sum((part.expression,) * part.repeats)
    damage = Use("Damage", at_least_zero(part.strike.damage))
    spared = Sum((damage, Negation(Quotient(damage, _TWO))))
    saves = Sum((_saves(part.strike),) * part.repeats)
    whole = Sum((Product((Number(part.repeats), damage)), Negation(Product((saves, spared)))))
    return Let(damage.name, damage.value, whole)


def _saves(strike: Strike) -> Check:
    assert strike.against is not None
    return Check(strike.roll, Comparison.AT_LEAST, signed(strike.against))


def subtotals(damages: Iterable[Rolled]) -> dict[str, int]:
    """The damage under each label, and under "" what has none. Empty if nothing has one.

    Dice and the numbers after them share a label, as in `1d8[cold]+3` and `1d8+3[cold]`.
    """
    totals = Counter[str]()
    for damage in (each for each in damages if each.total > 0):
        runs: list[list[Rolled]] = []
        for term in damage.operands if isinstance(damage.node, Sum) else (damage,):
            if not runs or any(pools(term.node)):
                runs.append([])
            runs[-1].append(term)
        for run in runs:
            shared = next(filter(None, (_label(term.node) for term in run)), "")
            for term in run:
                totals[_label(term.node) or shared] += term.total
    return dict(totals) if any(totals) else {}


def _label(term: Expression) -> str:
    term = term.operand if isinstance(term, Negation) else term
    return term.label if isinstance(term, Labelled) else ""
