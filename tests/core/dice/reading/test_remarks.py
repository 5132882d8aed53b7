import pytest

from core.dice.reading import remarks
from core.dice.trees import is_plain_sum
from core.parser import parse
from tests.support.parsing import expression


@pytest.mark.parametrize("text", ["5", "3d12", "-1d4", "1d8[slash]+2d6-(1d4+1)"])
def test_plain_sums(text):
    assert is_plain_sum(expression(text))


@pytest.mark.parametrize("text", ["4dF", "d{1,2}", "1+4d6kh3", "6d10t8", "1d6*2", "{1d6,1d8}"])
def test_more_than_a_plain_sum(text):
    assert not is_plain_sum(expression(text))


@pytest.mark.parametrize("text", ["raw:d66", "raw:1d66+2d66", "1d6 vs d66"])
def test_a_d66_is_remarked_on_once(text):
    (remark,) = remarks(parse(text).parts[0])
    assert "1d6*10+1d6" in remark


def test_ordinary_dice_need_no_remark():
    assert remarks(parse("66d6+66").parts[0]) == ()
