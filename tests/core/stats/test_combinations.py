"""Rules that choose a method between them, in each combination, against brute force."""

from fractions import Fraction
from itertools import product

import pytest

from core.dice.expression import Comparison
from core.parser import parse
from core.stats import Method, analyze
from core.stats.methods.marking import by_marking
from core.stats.methods.one_die import Roll
from tests.support.enumeration import tally
from tests.support.parsing import expression
from tests.support.reference import pool_chances


def chances(text):
    totals = analyze(parse(text)).distribution
    return {total: Fraction(ways, totals.outcomes) for total, ways in totals}


def assert_matches_the_reference(text):
    found, expected = chances(text), pool_chances(expression(text), negligible=1e-9)
    for total in {*found, *expected}:
        assert found.get(total, 0) == pytest.approx(expected.get(total, 0), abs=1e-5)
    assert 0 <= 1 - sum(found.values()) < 1e-12


@pytest.mark.parametrize("selection", ["kh2", "kl1"])
@pytest.mark.parametrize("success", ["cs>=3", "cs<2", "cs=1", "cs=2", "cs=4"])
@pytest.mark.parametrize("failure", ["", "f>3", "f<=2", "f=1", "f=3", "f=4"])
def test_a_count_of_kept_dice(selection, success, failure):
    text = f"3d4{selection}{success}{failure}"
    assert chances(text) == tally(parse(text))


@pytest.mark.parametrize(
    "text",
    [
        *["3d1kh2", "3d2mi2kh2", "3d{5,5,5}kl2", "1d4*10+3", "1d4*-10+3", "1d3-1d3-1d3"],
        *["1+1d4+2", "4d2xodl1dh1dl1", "5d2xo1dh2dl1dh1"],
        *["4d3kh3kh2ro1kl1", "3d3xokh3kh2ro1kl1", "4d2xodl1dl1ro1dh1", "2d3xokh3xokl2"],
    ],
)
def test_finite_dice(text):
    assert chances(text) == tally(parse(text))


@pytest.mark.parametrize(
    "selections", ["dl1dl1", "dh1dh1kh1", "dh1kh3kl1", "dh1kh2dl1", "kh4dl1", "kl3kh1", "dl1kl2kh1"]
)
def test_several_selections_after_an_explosion(selections):
    assert_matches_the_reference(f"3d3!{selections}")


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2d3!xo1kh2",
            "1d3! !!1kh1",
            "1d4!xo!!1kl1",
            "2d4!ro1!!1kl1",
            "2d3!!cs=4kh1",
            "2d3!!cs>3kl1",
        ],
        *["2d3!!ro1kh1", "2d3!!ro1xo2kl2", "2d3!!ma4kh1"],
    ],
)
def test_rules_between_an_explosion_and_a_keep(text):
    assert_matches_the_reference(text)


@pytest.mark.parametrize("text", ["21d2ro1", "21d3cs>=3f1", "21d{1,1,4}mi2"])
def test_many_dice_with_a_rule(text):
    assert_matches_the_reference(text)


@pytest.mark.parametrize(("comparison", "against"), list(product(Comparison, [1, 2, 5, 8, 9])))
def test_a_fixed_target(comparison, against):
    ways = sum(comparison.holds(a + b, against) for a, b in product(range(1, 5), repeat=2))
    assert analyze(parse(f"2d4 vs {comparison}{against}")).chance == Fraction(ways, 16)


def test_an_endless_target_bounds_the_answer_and_leaves_the_gaps_empty():
    statistics = analyze(parse("2*1d2 vs 1d6!"))
    assert statistics.method is Method.BOUNDED
    assert statistics.chance == pytest.approx((2 / 6 + 4 / 6) / 2, abs=1e-12)
    assert [statistics.chance_of(total) for total in (2, 3, 4)] == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        *["0-9d6!", "9d6!/2", "max(9d6!,9d8!)", "4d6!!kh2", "4d6!dl1", "9d6!!ro1", "9d6!>=5"],
        *["9d2!", "(9d6! vs 9d8!)", "1d6!*1d8!", "3d3!dh1dl1"],
    ],
)
def test_endless_dice_keep_their_counts_short_however_they_are_combined(text):
    totals = analyze(parse(f"({text})+60d6")).distribution
    assert totals.outcomes <= 2**128
    assert 0 < totals.cut / totals.outcomes < 1e-12


@pytest.mark.parametrize(
    ("text", "mean", "is_exact"),
    [
        ("3d6", 10.5, True),
        ("100d6/1", 350, True),
        ("1d6!", 4.2, True),
        ("3d3dh1dl1+1d6!", 2 + 4.2, True),
        ("1d6!/1", 4.2, False),
        ("1d4!+1d2!/1", 10 / 3 + 3, False),
        # The compounded die is finite, but the tail that its clamp gathers up has been cut.
        ("1d4!+1d2!!ma3", 10 / 3 + 2, False),
    ],
)
def test_a_mean_is_called_exact_only_if_nothing_was_cut_from_it(text, mean, is_exact):
    spread = analyze(parse(text)).spread
    assert spread.mean == pytest.approx(mean, abs=1e-9)
    assert spread.is_exact is is_exact


def test_a_target_that_is_walked():
    # The middle of three d3 is a 3 in 7 of 27 rolls.
    assert analyze(parse("2 vs 3d3dh1dl1")).chance == Fraction(20, 27)


@pytest.mark.parametrize(("text", "sign"), [("1d6!", 1), ("0-1d6!", -1)])
def test_what_is_cut_off_counts_at_the_open_end(text, sign):
    statistics = analyze(parse(text))
    near, far = (statistics.chance_at_most, statistics.chance_at_least)[::sign]
    assert (near(sign * 11), far(sign * 13)) == (Fraction(35, 36), Fraction(1, 36))


def test_marking_in_fixed_point_gives_no_chance_to_a_gap():
    pool = expression("2d{0,2}!dl1")
    totals = by_marking(Roll.of(pool, 1e-15), pool.count, pool.modifiers)
    assert {total % 2 for total in totals.totals} == {0}
    assert totals.truncated
