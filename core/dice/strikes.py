"""The fifth-edition rules of attacks and saves, as trees whose total is the damage that lands.

A natural 1 misses. A critical always hits, and rolls the damage dice twice. A save that succeeds
halves the damage, rounded down. Damage is never below 0.

The odds are those of these trees. The roller works out the same trees with its totals in them.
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
)
from core.dice.limits import MAX_TOTAL
from core.dice.outcome import Rolled
from core.dice.trees import has_d20, pools, sum_of, terms_of

_ZERO, _ONE, _TWO = map(Number, range(3))
ANY_ARMOUR = 10 * MAX_TOTAL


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


def armour_beaten(strike: Strike, face: Expression, total: Expression) -> Expression:
    """The highest armour class that an attack hits, which is `ANY_ARMOUR` for a critical."""
    ordinary = If(Check(face, Comparison.ABOVE, _ONE), total, signed(-ANY_ARMOUR))
    return If(Check(face, Comparison.AT_LEAST, Number(strike.crit)), Number(ANY_ARMOUR), ordinary)


def landing(strike: Strike, beaten: Expression) -> Expression:
    """0 for a miss, 1 for a hit and 2 for a critical. With no target, only a natural 1 misses."""
    needed = 1 - ANY_ARMOUR if strike.against is None else strike.against
    is_critical = Check(beaten, Comparison.EQUAL, Number(ANY_ARMOUR))
    return If(is_critical, _TWO, Check(beaten, Comparison.AT_LEAST, signed(needed)))


def saves(strike: Strike, total: Expression) -> Check:
    assert strike.against is not None
    return Check(total, Comparison.AT_LEAST, signed(strike.against))


def taken(is_saved: Expression, damage: Expression) -> Expression:
    return If(is_saved, Quotient(damage, _TWO), damage)


def attack_roll(strike: Strike) -> Expression:
    """`armour_beaten`, with its dice. The names have capitals, so nobody can type them."""
    split = d20_and_bonus(strike.roll)
    assert split is not None
    face = Use("Face", split[0])
    return Let(face.name, face.value, armour_beaten(strike, face, Sum((face, split[1]))))


def damage_dealt(strike: Strike) -> Expression:
    """Of one attack, or to one who saves."""
    damage = at_least_zero(strike.damage)
    if strike.is_save:
        return taken(saves(strike, strike.roll), damage)
    beaten = Use("Beaten", attack_roll(strike))
    # Three cases for the damage, where the totals would make twenty.
    landed = Use("Landing", Let(beaten.name, beaten.value, landing(strike, beaten)))
    critical = at_least_zero(strike.critical_damage)
    dealt = If(Check(landed, Comparison.EQUAL, _TWO), critical, If(landed, damage, _ZERO))
    return Let(landed.name, landed.value, dealt)


def whole_damage(part: Part) -> Expression:
    """Of all the repeats together. Those who save share one roll of the damage."""
    if part.repeats == 1:
        return part.expression
    if part.strike is None or not part.strike.is_save:
        return Sum((part.expression,) * part.repeats)
    damage = Use("Damage", at_least_zero(part.strike.damage))
    spared = Sum((damage, Negation(taken(_ONE, damage))))
    saving = Sum((saves(part.strike, part.strike.roll),) * part.repeats)
    whole = Sum((Product((Number(part.repeats), damage)), Negation(Product((saving, spared)))))
    return Let(damage.name, damage.value, whole)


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
