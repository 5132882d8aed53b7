import pytest

from core.dice.expression import Die
from core.dice.platonic import check_die
from core.errors import PlatonicError
from core.parser import parse
from tests.support.enumeration import tally
from tests.support.parsing import pointed_at, refusal


@pytest.mark.parametrize(
    "text", ["d2", "d4", "3d6", "d8", "d10", "d12", "d20", "d100", "d%", "4dF", "d{1,1,2,5}", "7"]
)
def test_platonic_dice_pass(text):
    assert parse(text, platonic=True) == parse(text)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("2d7", "2d7"),
        ("1d20+max(1,abs(2d7kh1))", "2d7"),
        ("1d20 vs 1d7", "1d7"),
        ("1d6; 3x {1d6, d7}kh1", "d7"),
        ("1d6/1d7", "1d7"),
        ("0*1d7", "1d7"),
        ("1d{-1,0,1}", "1d{-1,0,1}"),
    ],
)
def test_another_size_is_refused_wherever_it_stands(text, place):
    assert pointed_at(refusal(text, PlatonicError, platonic=True)) == place


def test_the_message_names_the_die_and_the_sizes():
    with pytest.raises(PlatonicError) as caught:
        check_die(Die.numbered(7))
    for words in ("d7", "2, 4, 6, 8, 10, 12, 20 or 100", "check your dice"):
        assert words in caught.value.message
    assert "stand in" not in caught.value.message


def test_a_real_die_stands_in_for_a_d3():
    error = refusal("1d3+2 # bite", platonic=True)
    assert "ceil(1d6/2)" in error.message
    assert error.offers == ("ceil(1d6/2)+2 # bite",)


@pytest.mark.parametrize(
    ("text", "offer"),
    [("1d3>=2", "ceil(1d6/2)>=2"), ("10d3", "{" + ", ".join(["ceil(1d6/2)"] * 10) + "}")],
)
def test_a_stand_in_before_a_target_or_for_ten_dice(text, offer):
    assert refusal(text, platonic=True).offers == (offer,)


@pytest.mark.parametrize("text", ["d1", "d5", "d25", "d50", "2d3*2", "3d3kh2", "1d3-1d5", "1d3/2"])
def test_a_stand_in_has_the_same_odds(text):
    (offer,) = refusal(text, platonic=True).offers
    assert tally(parse(offer, platonic=True)) == tally(parse(text))


@pytest.mark.parametrize(
    "text", ["1d3!", "4d3>=2", "2d3>=2", "2d6t5+1d3>=2", "1d3 crit", "1d3+1d7", "11d3"]
)
def test_no_stand_in_is_offered_that_would_change_the_roll_or_not_help(text):
    assert refusal(text, PlatonicError, platonic=True).offers == ()


def test_other_offers_keep_to_the_rule():
    assert refusal("8d6 d7", platonic=True).offers == ("8d6dl7",)
