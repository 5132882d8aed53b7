import re
from fractions import Fraction
from itertools import product
from math import comb
from pathlib import Path

import pytest

from core.dice.odds import Method
from core.errors import DicestatError, PlatonicError
from core.parser import parse
from core.parser.ranges import ranges_in, sweeps_a_modifier
from core.questions import sweeps
from core.questions.sweeps import sweep


def figures(text, name, **settings):
    return {at: getattr(cell, name) for at, cell in sweep(text, **settings).cells.items()}


def test_a_growing_pool_is_binomial_from_no_dice_up():
    hit = Fraction(3, 10)
    assert figures("[0..10]d10cs>=8 vs 3", "chance") == {
        (n,): sum(comb(n, k) * hit**k * (1 - hit) ** (n - k) for k in range(3, n + 1))
        for n in range(11)
    }


@pytest.mark.parametrize(
    ("text", "succeeds"),
    [
        ("1d6+1d4+[-2..2] vs [3..6]", lambda a, b, x, y: a + b + x >= y),
        ("1d6-[-2..2] vs 1d4+[3..6]", lambda a, b, x, y: a - x >= b + y),
        ("1d6-(1d4+[-2..2]) <= [3..6]", lambda a, b, x, y: a - (b + x) <= y),
        ("(1d6*[-2..2]+1d4) = [3..6]", lambda a, b, x, y: a * x + b == y),
    ],
)
def test_a_grid_agrees_with_counting(text, succeeds):
    throws = list(product(range(1, 7), range(1, 5)))
    assert figures(text, "chance") == {
        at: Fraction(sum(succeeds(*throw, *at) for throw in throws), 24)
        for at in product(range(-2, 3), range(3, 7))
    }


def test_bands_and_a_game_with_a_negative_modifier():
    expected = tuple(Fraction(ways, 36) for ways in (21, 12, 3))
    assert figures("pbta +[-1..1]", "outcomes")[-1,] == expected
    assert figures("2d6+[-1..1] vs 7,10", "outcomes")[-1,] == expected


def test_no_dice_add_nothing_and_a_saved_roll_can_be_swept():
    assert figures("axe+[0..1]d4", "mean", saved={"axe": "1d12+3"}) == {(0,): 9.5, (1,): 12}
    assert figures("2d6+[0..1]", "middle_90") == {(0,): (3, 11), (1,): (4, 12)}


def test_a_value_that_cannot_be_rolled_leaves_a_gap():
    swept = sweep("4d6kh(0..1)")
    assert (list(swept.gaps), list(swept.cells)) == ([(0,)], [(1,)])


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("1d6+[-2..2]%3", lambda face, x: face + x % 3),
        ("1d6-[-2..2]%3", lambda face, x: face - x % 3),
        ("1d6+[-2..2]/2", lambda face, x: face + x // 2),
        ("1d6--[-2..2]*2%5", lambda face, x: face - (-x * 2) % 5),
        ("(1d6+9)%[2..4]", lambda face, x: (face + 9) % x),
        ("1d6%[2..4]", lambda face, x: face % x),
        ("max(1d6-4, [-2..2])", lambda face, x: max(face - 4, x)),
        ("d{-3..2}min[-2..1]", lambda face, x: max(face - 4, x)),
        ("d{-3..2}cs>=[-2..2]", lambda face, x: face - 4 >= x),
    ],
)
def test_a_value_keeps_its_sign_to_itself(text, total):
    (swept,) = ranges_in(text)
    assert figures(text, "mean") == {
        (x,): Fraction(sum(total(face, x) for face in range(1, 7)), 6) for x in swept.values
    }


@pytest.mark.parametrize(
    "text", ["4d6kh[-2..2]", "[-2..2]d6", "1d[-2..2]", "[-2..2]x 1d6", "1d6!lim[-2..2]"]
)
def test_a_negative_count_is_a_gap_and_never_a_subtraction(text):
    assert {(-2,), (-1,)} <= sweep(text).gaps.keys()


def test_no_dice_are_a_term_of_their_own():
    assert parse("7%(2+[0..1]d4)", values=[0]) == parse("7%2")
    assert figures("[0..1]d6>=5f1", "mean") == {(0,): 0, (1,): Fraction(1, 6)}


@pytest.mark.parametrize("dice", ["4d6kh", "4D6DL", "4dFkl", "1d6!", "4d6!kh", "4d6xok", "5d6mt"])
def test_a_range_after_a_modifier_is_its_number(dice):
    assert sweeps_a_modifier(f"{dice}[2..3]")
    assert parse(f"{dice}[2..3]", values=[3]) == parse(f"{dice}3")


@pytest.mark.parametrize("text", ["4dF[1..3]", "4d6kh3[1..3]", "1d20+attack[1..3]", "d%[1..3]"])
def test_a_range_after_whole_dice_is_a_label(text):
    assert not sweeps_a_modifier(text)


@pytest.mark.parametrize("text", ["1d6[1..10]", "1d6 # [1..3]", "1d6[a (1..3)]", "2#1d6 # (1..3)"])
def test_labels_and_comments_are_no_ranges(text):
    assert ranges_in(text) == ()


@pytest.mark.parametrize(
    ("text", "words", "offers"),
    [
        ("[1..41]d6", "up to 40 values", ()),
        ("[1..21]d[1..20]", "400 cells", ()),
        ("[1..2]d[1..2]+[1..2]", "up to 2 ranges", ()),
        ("1d6+[3..1]", "lower end", ("1d6+[1..3]",)),
        ("[9999..10001]d6", "] = 10001", ()),
        ("[1..3]d6r1", "] = 1", ("[1..3]d6ro1", "[1..3]d6rr1")),
        ("[1..3]d6; 1d4", "one roll", ()),
        ("1d6r[1..2]", "] = 1", ("1d6ro[1..2]", "1d6rr[1..2]")),
        ("1d6+[1..3]0", "whole number", ()),
        ("1d6*1.[1..3]", "whole number", ()),
        ("1d6 [-2..2]+[1..2]", "not joined", ("1d6+[-2..2]+[1..2]",)),
        ("[1..4]d10>=8", "cs to count", ()),
    ],
)
def test_refusals(text, words, offers):
    with pytest.raises(DicestatError, match=words) as refused:
        sweep(text)
    assert refused.value.offers == offers


def test_the_platonic_rule_holds_for_each_cell():
    with pytest.raises(PlatonicError, match="] = 5"):
        sweep("1d[4..6]", platonic=True)


def test_targets_and_constants_share_one_distribution(monkeypatch):
    asked, analyze = [], sweeps.analyze
    monkeypatch.setattr(
        sweeps, "analyze", lambda dice, **k: asked.append(dice) or analyze(dice, **k)
    )
    assert len(sweep("4d6kh3+[-9..10] vs [1..20]").cells) == 400
    assert len(asked) == 1


def test_what_does_not_fit_is_estimated():
    assert set(figures("[9999..10000]d1000000", "method").values()) == {Method.ESTIMATED}


def test_the_documented_questions_have_no_gaps():
    page = (Path(__file__).parents[3] / "docs/sweeps.md").read_text(encoding="utf-8")
    questions = re.findall(r"(?m)^\| `([^`]+)`", page)
    assert questions
    assert [each for each in questions if sweep(each).gaps] == []


@pytest.mark.parametrize("text", ["3d6 vs [3..8]", "1d[64..68]", "d20=[1..10]", "d20/[1..30]"])
def test_no_value_of_a_range_is_taken_for_another_spelling(text):
    assert sweep(text).gaps == {}
