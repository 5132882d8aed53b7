import pytest

from core.dice.expression import (
    Clamp,
    Comparison,
    Condition,
    Count,
    Drop,
    End,
    Explode,
    Explosion,
    Keep,
    Reroll,
)
from core.parser import parse
from tests.support.parsing import expression, pointed_at, refusal


def face(number):
    return Condition(Comparison.EQUAL, number)


def at_least(number):
    return Condition(Comparison.AT_LEAST, number)


def at_most(number):
    return Condition(Comparison.AT_MOST, number)


@pytest.mark.parametrize(
    ("spellings", "modifiers"),
    [
        ("kh3 k3", [Keep(End.HIGHEST, 3)]),
        ("kh k", [Keep(End.HIGHEST, 1)]),
        ("kl9", [Keep(End.LOWEST, 9)]),
        ("dl1 d1 pl1 dl", [Drop(End.LOWEST, 1)]),
        ("dh2 ph2", [Drop(End.HIGHEST, 2)]),
        ("ro1 ro=1", [Reroll((face(1),), once=True)]),
        ("ro1ro2", [Reroll((face(1),), once=True), Reroll((face(2),), once=True)]),
        ("ro1rr2", [Reroll((face(1),), once=True), Reroll((face(2),), once=False)]),
        ("rr<=2 ir2", [Reroll((at_most(2),), once=False)]),
        ("rr6ir2", [Reroll((face(6), at_most(2)), once=False)]),
        ("! !6 !=6 x x=6", [Explode(Explosion.ADD, face(6))]),
        ("!>=5 x>=5 ie5", [Explode(Explosion.ADD, at_least(5))]),
        ("!!", [Explode(Explosion.COMPOUND, face(6))]),
        ("!p1", [Explode(Explosion.PENETRATE, face(1))]),
        ("xo xo6", [Explode(Explosion.ONCE, face(6))]),
        ("xo>=1", [Explode(Explosion.ONCE, at_least(1))]),
        ("mi2 min2", [Clamp(End.LOWEST, 2)]),
        ("ma5 max5", [Clamp(End.HIGHEST, 5)]),
        ("kh3!", [Keep(End.HIGHEST, 3), Explode(Explosion.ADD, face(6))]),
        ("mi7!7", [Clamp(End.LOWEST, 7), Explode(Explosion.ADD, face(7))]),
    ],
)
def test_modifiers(spellings, modifiers):
    for spelling in spellings.split():
        assert expression(f"4d6{spelling}").modifiers == tuple(modifiers)
        assert expression(f"4d6 {spelling.replace('!=', '!')}").modifiers == tuple(modifiers)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("6d10>=8", Count(at_least(8))),
        ("6d10t8kh3", Count(at_least(8))),
        ("6d10cs10", Count(face(10))),
        ("6d10f1t8", Count(at_least(8), face(1))),
        ("6d10>=8f<=2", Count(at_least(8), at_most(2))),
        ("1d10>=8f1", Count(at_least(8), face(1))),
        ("1d10!10>=8", Count(at_least(8))),
        ("1d20t15", Count(at_least(15))),
        ("5d6!!t20", Count(at_least(20))),
        ("(2d6>=5)", Count(at_least(5))),
        ("2d6>=5 vs 1", Count(at_least(5))),
        ("1d10f1>=8", Count(at_least(8), face(1))),
        ("2d6!6dl1>=5", Count(at_least(5))),
        ("1d6!6!!6>=5", Count(at_least(5))),
    ],
)
def test_counts(text, count):
    assert expression(text).counting == count


@pytest.mark.parametrize(
    "text", ["3d6>=5+2d8>=5-1d4>=4", "3d6>=5 + -2d8>=5 + 1d4>=4", "3d6>=5[fire]+2d8>=5"]
)
def test_counts_can_be_added_up(text):
    assert parse(text) == parse(text.replace(">=", "t"))


@pytest.mark.parametrize(
    ("bare", "explicit"),
    [
        ("1d100<=45", "1d100 vs <=45"),
        ("2d20kh1>=15", "2d20kh1 vs 15"),
        ("2d20dl1>15", "2d20dl1 vs >15"),
        ("1d20>=1d20+3", "1d20 vs 1d20+3"),
        ("1d6!!6>=8", "1d6!! vs 8"),
        ("{1d8!!,1d6!!}kh1>=4", "{1d8!!,1d6!!}kh1 vs 4"),
        ("(2d6)>=7", "2d6 vs 7"),
        ("2d6+1=7", "2d6+1 vs =7"),
        ("2d20kh>=15", "2d20kh1 vs 15"),
        ("2d20kl>=15", "2d20kl1 vs 15"),
        ("1d6!kh1>=5", "1d6!kh1 vs 5"),
        ("1d20[hit]>=15", "1d20[hit] vs 15"),
        ("+1d20>=15", "1d20 vs 15"),
    ],
)
def test_a_bare_comparison_on_one_die_or_a_total_is_a_target(bare, explicit):
    assert parse(bare) == parse(explicit)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("d1!", "!", "never end"),
        ("1d{5,5}!!", "!!", "never end"),
        ("1d6!p>0", "!p>0", "never end"),
        ("1d2rr1rr2", "rr1rr2", "never end"),
        ("1d1000000rr<=500000rr>500000", "rr<=500000rr>500000", "never end"),
        ("1d6!7", "!7", "never apply"),
        ("1d6ro0", "ro0", "never apply"),
        ("1d{1,5}ro3", "ro3", "never apply"),
        ("1d6rr1ro1", "ro1", "never apply"),
        ("1d6ma5!", "!", "never apply"),
        ("1d6mi1", "mi1", "never apply"),
        ("3d6>=7", ">=7", "no die"),
        ("3d6rr1t2", "t2", "every die"),
        ("3d6t5f=7", "f=7", "no die"),
        ("4d6dl4", "dl4", "leave nothing"),
        ("4d6kh2dh2", "dh2", "leave nothing"),
        ("4d6kh0", "kh0", "at least 1"),
        ("4d6f1", "f1", "count of successes"),
        ("4d6t4t5", "t5", "already"),
        ("4d6t4f1f1", "f1", "already"),
        ("4d6ro", "ro", "needs a number"),
        ("1d20 vs 1d20>=5", ">=", "one target"),
    ],
)
def test_a_rule_must_make_sense(text, place, cause):
    error = refusal(text)
    assert pointed_at(error) == place
    assert cause in error.message
