"""The odds of a round of attacks or saves, by the rules in `strikes`; and /attack's options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from core import stats
from core.dice.bounds import Bounds, bounds
from core.dice.expression import (
    D20,
    Comparison,
    End,
    Expression,
    Keep,
    Number,
    Part,
    Play,
    Pool,
    Request,
    Strike,
    Sum,
    Target,
    has_d20,
    sum_of,
    terms_of,
)
from core.dice.reading import spell
from core.dice.strikes import at_least_zero, d20_and_bonus, damage_dealt, signed, whole_damage
from core.errors import DicestatError, LimitError, NotationError
from core.odds import Method, Report
from core.parser import dice_rolled_twice, parse
from core.stats import Distribution, Statistics, convolution
from core.stats.moments import Spread
from core.stats.prices import share_of
from core.stats.report import digest, report

__all__ = [
    "MAX_AC",
    "MAX_ATTACKS",
    "MAX_HP",
    "Attack",
    "AttackOdds",
    "attack_odds",
    "expected_seconds",
    "read_attack",
]

MAX_AC = 100
MAX_ATTACKS = 20
MAX_HP = 1_000_000

# Wider damage than this takes too much memory to add up over a round.
_WIDEST_DAMAGE = 100_000

_USUAL_ACS = range(10, 26)
# Adding up the attacks has no estimate to fall back on, so it must always be quick.
_MOST_SECONDS_TO_ADD = 1.0
_MOST_TOTALS = 200_000


@dataclass(frozen=True)
class Attack:
    """`edge` is the end of two d20 that counts: the highest with advantage.

    `d20` is for any other way to roll it, and then overrules `edge`.
    """

    bonus: Expression
    ac: int
    damage: Expression
    critical_damage: Expression
    edge: End | None = None
    crit: int = 20
    attacks: int = 1
    hp: int | None = None
    d20: Pool | None = None

    @property
    def die(self) -> Pool:
        return self.d20 or (Pool(2, D20, (Keep(self.edge, 1),)) if self.edge else Pool(1, D20))

    @property
    def part(self) -> Part:
        """The same round, as it is rolled."""
        terms = terms_of(self.bonus)
        roll = self.die if self.bonus == Number(0) else Sum((self.die, *terms))
        strike = Strike(roll, self.ac, self.damage, self.critical_damage, crit=self.crit)
        return Part(damage_dealt(strike), repeats=self.attacks, strike=strike)


def read_attack(
    bonus: str,
    ac: int,
    damage: str,
    *,
    advantage: bool = False,
    disadvantage: bool = False,
    crit: int = 20,
    attacks: int = 1,
    hp: int | None = None,
    platonic: bool = False,
    saved: Mapping[str, str] | None = None,
    elven: bool = False,
) -> Attack:
    """`elven` is advantage with three dice. Advantage and disadvantage together cancel out."""
    _check_range("The armour class", ac, 0, MAX_AC)
    _check_range("The lowest face of a critical", crit, 2, 20)
    _check_range("The number of attacks", attacks, 1, MAX_ATTACKS)
    if hp is not None:
        _check_range("The target's hit points", hp, 1, MAX_HP)
    advantage = advantage or elven
    edge = None if advantage == disadvantage else End.HIGHEST if advantage else End.LOWEST
    to_hit = _bare("bonus", parse(bonus, platonic=platonic, saved=saved))
    dealt = _bare("damage", parse(damage, platonic=platonic, saved=saved))
    _check_no_d20(bonus, to_hit)
    critical = dice_rolled_twice(dealt)
    low, high = bounds(critical)
    if low is not None and high is not None and high - low > _WIDEST_DAMAGE:
        raise _too_large()
    d20 = Pool(3, D20, (Keep(edge, 1),)) if elven and edge else None
    return Attack(to_hit, ac, dealt, critical, edge, crit, attacks, hp, d20)


def _too_large() -> LimitError:
    return LimitError(
        "That damage, over that many attacks, is too large to work out as a round. "
        "The odds of the damage alone are in /stats."
    )


def _check_no_d20(typed: str, bonus: Expression) -> None:
    if not has_d20(bonus):
        return
    first, *rest = terms_of(bonus)
    is_usual = first == Pool(1, D20) and not any(map(has_d20, rest))
    raise NotationError(
        "The bonus is what is added to the d20, so leave the d20 out. "
        "Advantage has an option of its own.",
        text=typed,
        span=(0, len(typed)),
        offers=(spell(sum_of(rest)),) if is_usual else (),
    )


def _check_range(what: str, number: int, lowest: int, highest: int) -> None:
    if not lowest <= number <= highest:
        raise LimitError(f"{what} must be from {lowest} to {highest:,}.")


def _bare(option: str, request: Request) -> Expression:
    first, *others = request.parts
    if others or isinstance(first, Play) or not first.is_bare:
        raise DicestatError(
            f"The {option} is one roll of plain dice, with no target, repeat or semicolon."
        )
    return first.expression


class Chances(NamedTuple):
    """For one attack. They add up to 1: a critical is not counted as a hit too."""

    miss: Fraction
    hit: Fraction
    crit: Fraction


@dataclass(frozen=True)
class AttackOdds:
    """`damage` is of the whole round, and its `chance` is that of dropping the target."""

    chances: Chances
    chances_method: Method
    damage: Report
    mean_by_ac: tuple[tuple[int, Fraction], ...]


def attack_odds(attack: Attack, seconds: float = stats.DEFAULT_SECONDS) -> AttackOdds:
    return _attack_odds(attack, seconds, may_estimate=False)


def _attack_odds(attack: Attack, seconds: float, *, may_estimate: bool) -> AttackOdds:
    d20 = stats.analyze(attack.die)
    bonus, hit, critical = (
        stats.analyze(roll, seconds=share_of(seconds, 4), copies=attack.attacks)
        for roll in _rolls(attack)
    )
    crit = d20.chance_at_least(attack.crit)
    faces = [(face, d20.chance_of(face)) for face in range(2, attack.crit)]
    near = min(max(attack.ac, 0), MAX_AC)
    acs = range(min(_USUAL_ACS.start, near - 2), max(_USUAL_ACS.stop, near + 3))
    enough = cache(bonus.chance_at_least)

    def chances_against(ac: int) -> Chances:
        hits = sum((chance * enough(ac - face) for face, chance in faces), Fraction(0))
        return Chances(1 - hits - crit, hits, crit)

    def mean(chances: Chances) -> Fraction:
        return attack.attacks * (chances.hit * hit.mean + chances.crit * critical.mean)

    chances = chances_against(attack.ac)
    try:
        damage = _round(attack, chances, mean(chances), bonus, hit, critical)
    except LimitError:
        if not may_estimate:
            raise
        damage = stats.analyze(whole_damage(attack.part), seconds=share_of(seconds, 4))
    means = tuple((ac, mean(chances_against(ac))) for ac in acs if ac >= 0)
    return AttackOdds(chances, bonus.method, digest(damage), means)


@dataclass(frozen=True)
class SaveOdds:
    """`save` has one roll's chance to succeed, and `damage` is that of them all."""

    save: Report
    damage: Report


def strike_odds(part: Part, seconds: float = stats.DEFAULT_SECONDS) -> AttackOdds | SaveOdds:
    """With no armour class, only `mean_by_ac` and the chance of a critical have a meaning."""
    if attack := _attack_of(part):
        return _attack_odds(attack, seconds, may_estimate=True)
    return SaveOdds(*(report(each, seconds=share_of(seconds, 2)) for each in _saving(part)))


def strike_seconds(part: Part) -> float:
    if attack := _attack_of(part):
        return expected_seconds(attack)
    return sum(map(stats.expected_seconds, _saving(part)))


def _attack_of(part: Part) -> Attack | None:
    strike = part.strike
    if strike is None or strike.is_save or (split := d20_and_bonus(strike.roll)) is None:
        return None
    (d20, bonus), ac = split, _USUAL_ACS.start if strike.against is None else strike.against
    damage = strike.damage, strike.critical_damage
    return Attack(bonus, ac, *damage, crit=strike.crit, attacks=part.repeats, d20=d20)


def _saving(part: Part) -> tuple[Part, Part]:
    assert part.strike is not None
    assert part.strike.against is not None
    target = Target(Comparison.AT_LEAST, signed(part.strike.against))
    return Part(part.strike.roll, target), Part(whole_damage(part))


def expected_seconds(attack: Attack) -> float:
    *_, critical = rolls = _rolls(attack)
    adding = stats.expected_seconds(Sum((critical,) * (attack.attacks + 1)))
    share = stats.DEFAULT_SECONDS / 4
    # Summing the bonus's counts for each armour class costs several times more than finding them.
    return (
        sum(stats.expected_seconds(roll, seconds=share, copies=attack.attacks) for roll in rolls)
        + 5 * stats.expected_seconds(attack.bonus, seconds=share)
        + min(adding, _MOST_SECONDS_TO_ADD)
    )


def _rolls(attack: Attack) -> tuple[Expression, Expression, Expression]:
    return attack.bonus, at_least_zero(attack.damage), at_least_zero(attack.critical_damage)


def _round(
    attack: Attack,
    chances: Chances,
    mean: Fraction,
    bonus: Statistics,
    hit: Statistics,
    critical: Statistics,
) -> Statistics:
    count, rolls = attack.attacks, (bonus, hit, critical)
    landing = [case for case in ((chances.hit, hit), (chances.crit, critical)) if case[0]]
    highs = [case.maximum for _, case in landing if case.maximum is not None]
    square = sum(chance * (case.variance + case.mean**2) for chance, case in landing)
    _check_size(landing, count)
    cases = [(chance, case.distribution) for chance, case in landing]
    one = Distribution.mix([(chances.miss, Distribution.constant(0)), *cases]).reduced()
    is_exact = bonus.method is Method.EXACT and all(case.spread.is_exact for _, case in landing)
    mean_margin = hit.mean_margin + critical.mean_margin + bonus.chance_margin * float(hit.mean)
    damage = Statistics(
        max((roll.method for roll in rolls), key=lambda each: each.roughness),
        0,
        count * max(highs) if len(highs) == len(landing) else None,
        lambda: Spread(mean, count * (square - (mean / count) ** 2), is_exact),
        one.repeat(count),
        samples=min((roll.samples for roll in rolls if roll.samples), default=0),
        chance_margin=min(1.0, count * sum(roll.chance_margin for roll in rolls)),
        mean_margin=count * mean_margin,
    )
    if attack.hp is None:
        return damage
    return replace(
        damage,
        goal=Target(Comparison.AT_LEAST, Number(attack.hp)),
        measured_chance=damage.chance_at_least(attack.hp),
        target_bounds=Bounds(attack.hp, attack.hp),
    )


def _check_size(landing: list[tuple[Fraction, Statistics]], count: int) -> None:
    reach = max(case.distribution.totals[-1] for _, case in landing)
    totals = sum(len(case.distribution) for _, case in landing) + 1
    slots = min(reach * count, totals**count) + 1
    bits = count * max(
        chance.denominator.bit_length() + case.distribution.outcomes.bit_length()
        for chance, case in landing
    )
    if (
        totals > _MOST_TOTALS
        or convolution.packed_price(slots, bits).seconds > _MOST_SECONDS_TO_ADD
    ):
        raise _too_large()
