import pytest

from core.dice.reading import spell
from core.parser import parse


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("3D12", "3d12"),
        ("d% + 0", "1d100"),
        ("d20 + 5 adv >= 15", "2d20kh1+5 vs 15"),
        ("6 4d6k3 stats", "6x 4d6kh3 # stats"),
        ("d100<=45;2d6 vs 7, 10", "1d100 vs <=45; 2d6 vs 7,10"),
        ("4df + 2d{1, 1, -2}", "4dF+2d{1,1,-2}"),
        ("3d6x ir2 min4", "3d6!rr<=2mi4"),
        ("3d6!6!5", "3d6!6!5"),
        ("4dF!=-1", "4dF!=-1"),
        ("10d10 f1 t8", "10d10cs>=8f1"),
        ("10d10t8f=2", "10d10cs>=8f=2"),
        ("1d20t15", "1d20t15"),
        ("3d6>=5+1d20<5", "3d6cs>=5+1d20t<5"),
        ("(d8, d6)k", "{1d8,1d6}kh1"),
        ("((1d6+1))*(2) [cold]", "(1d6+1)*2[cold]"),
        ("10-(1d6-1)", "10-(1d6-1)"),
        ("0-1d6/2", "-(1d6/2)"),
        ("1.5*2d6", "2d6*3/2"),
        ("floor(1d6/2)", "1d6/2"),
        ("ceil(floor(1d6/2)/2)", "ceil(floor(1d6/2)/2)"),
        ("floor(7/2)*1d6", "floor(7/2)*1d6"),
        ("(1d20+7 vs 16)*(3d6 vs 10)", "(1d20+7>=16)*(3d6 vs 10)"),
        ("1d20>=8-16", "1d20 vs (8-16)"),
        ("1d20 vs 8+-16+0 # low; d6", "1d20 vs (8-16) # low; 1d6"),
        ("(6) # 4d6", "(6) # 4d6"),
    ],
)
def test_spelling(typed, canonical):
    assert spell(parse(typed)) == canonical
    assert parse(canonical) == parse(typed)


def test_a_part_or_an_expression_can_be_spelt_alone():
    part = parse("2x d6 vs 4 # hit; d8").parts[0]
    assert spell(part) == "2x 1d6 vs 4 # hit"
    assert spell(part.expression) == "1d6"
