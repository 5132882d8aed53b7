"""The odds of a round of attacks or saves, by the rules in `strikes`; and /attack's options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from core.budget import DEFAULT_SECONDS, share_of
from core.dice import strikes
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
)
from core.dice.odds import Method, Report
from core.dice.reading import spell
from core.dice.trees import has_d20, sum_of, terms_of
from core.errors import DicestatError, LimitError, NotationError
from core.parser import parse
from core.parser.rewriting import critical_damage
from core.stats import analyze, summarize
from core.stats.report import digest, report
from core.words import say

MAX_AC = 100
MAX_ATTACKS = 20
MAX_HP = 1_000_000

_USUAL_ACS = range(10, 26)


class Attack(NamedTuple):
    """A round of attacks, as it is rolled, and the hit points of its target."""

    part: Part
    hp: int | None = None

    @property
    def strike(self) -> Strike:
        assert self.part.strike is not None
        return self.part.strike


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
    crit_extra: str = "",
    crit_full: bool = False,
) -> Attack:
    """`elven` is advantage with three dice. Advantage and disadvantage together cancel out."""
    _check_range("ac", ac, 0, MAX_AC)
    _check_range("crit", crit, 2, 20)
    _check_range("attacks", attacks, 1, MAX_ATTACKS)
    if hp is not None:
        _check_range("hp", hp, 1, MAX_HP)
    advantage = advantage or elven
    edge = None if advantage == disadvantage else End.HIGHEST if advantage else End.LOWEST
    read = partial(parse, platonic=platonic, saved=saved, is_amount=True)
    to_hit, dealt = _bare("bonus", read(bonus)), _bare("damage", read(damage))
    _check_no_d20(bonus, to_hit)
    d20 = Pool(3 if elven else 2, D20, (Keep(edge, 1),)) if edge else Pool(1, D20)
    roll = d20 if to_hit == Number(0) else Sum((d20, *terms_of(to_hit)))
    extra = _bare("crit_extra", read(crit_extra)) if crit_extra.strip() else None
    strike = Strike(roll, ac, dealt, dealt, crit=crit, extra=extra, is_full=crit_full)
    strike = replace(strike, critical_damage=critical_damage(strike))
    return Attack(Part(strikes.damage_dealt(strike), repeats=attacks, strike=strike), hp)


def _check_no_d20(typed: str, bonus: Expression) -> None:
    if not has_d20(bonus):
        return
    first, *rest = terms_of(bonus)
    is_usual = first == Pool(1, D20) and not any(map(has_d20, rest))
    message = say(
        "The bonus is what is added to the d20, so leave the d20 out. "
        "Advantage has an option of its own."
    )
    offers = (spell(sum_of(rest)),) if is_usual else ()
    raise NotationError(message, text=typed, span=(0, len(typed)), offers=offers)


def _check_range(option: str, number: int, lowest: int, highest: int) -> None:
    if not lowest <= number <= highest:
        sentence = say("The option {option} must be from {lowest} to {highest:,}.")
        raise LimitError(sentence.format(option=option, lowest=lowest, highest=highest))


def _bare(option: str, request: Request) -> Expression:
    first, *others = request.parts
    if others or isinstance(first, Play) or not first.is_bare:
        sentence = say("The option {option} takes plain dice, with no target, repeat or semicolon.")
        raise DicestatError(sentence.format(option=option))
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


@dataclass(frozen=True)
class SaveOdds:
    """`save` has one roll's chance to succeed, and `damage` is that of them all."""

    save: Report
    damage: Report


def strike_odds(part: Part, seconds: float = DEFAULT_SECONDS) -> AttackOdds | SaveOdds:
    strike = part.strike
    assert strike is not None
    if not strike.is_save:
        return attack_odds(Attack(part), seconds)
    save = strikes.saves(strike, strike.roll)
    asked = Part(save.left, Target(save.comparison, save.right)), strikes.whole_damage(part)
    return SaveOdds(*(report(each, seconds=share_of(seconds, 2)) for each in asked))


def attack_odds(attack: Attack, seconds: float = DEFAULT_SECONDS) -> AttackOdds:
    """With no armour class, only `mean_by_ac` and the chance of a critical have a meaning."""
    strike, count = attack.strike, attack.part.repeats
    beaten = analyze(strikes.attack_roll(strike), seconds=share_of(seconds, 4))
    # Only their means are needed here, which most dice have without being counted.
    hit, critical = (
        summarize(roll) or analyze(roll, seconds=share_of(seconds, 4))
        for roll in map(strikes.at_least_zero, (strike.damage, strike.critical_damage))
    )
    crit = beaten.chance_at_least(strikes.ANY_ARMOUR)

    def chances_against(ac: int) -> Chances:
        lands = max(beaten.chance_at_least(ac), crit)
        return Chances(1 - lands, lands - crit, crit)

    def mean(chances: Chances) -> Fraction:
        return count * (chances.hit * hit.mean + chances.crit * critical.mean)

    ac = _USUAL_ACS.start if strike.against is None else strike.against
    chances, near = chances_against(ac), min(max(ac, 0), MAX_AC)
    acs = range(max(min(_USUAL_ACS.start, near - 2), 0), max(_USUAL_ACS.stop, near + 3))
    drops = None if attack.hp is None else Target(Comparison.AT_LEAST, Number(attack.hp))
    damage = analyze(Part(strikes.whole_damage(attack.part), drops), seconds=share_of(seconds, 2))
    means = tuple((ac, mean(chances_against(ac))) for ac in acs)
    return AttackOdds(chances, beaten.method, digest(damage), means)
