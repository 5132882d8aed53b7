import re
from pathlib import Path

import pytest

from core.dice.reading import spell
from core.parser import parse
from core.parser.other_readings import other_readings

PAGE = (Path(__file__).parents[3] / "docs" / "other-readings.md").read_text(encoding="utf-8")
DOCUMENTED = [
    [re.findall("`(.+?)`", cell) for cell in line.split("|")[1:4]]
    for line in PAGE.splitlines()
    if line.startswith("| `")
]
SAVED = {"pool": "6d6>=5", "lucky": "6d6cs>=5+1", "blades": "4d6", "both": "1d20+5; 2d6"}

LIKELY = {
    "6d10 > 7": ["6d10cs>=7"],
    "６ｄ１０＞７": ["6d10cs>=7"],
    "5d20<8": ["5d20cs<=8"],
    "10d10>7f<2": ["10d10cs>=7f<=2"],
    "1d20ro<5": ["1d20ro<=5"],
    "1d100<45": ["1d100 vs <=45"],
    "12d6!>4": ["12d6!>=4", "12d6!cs>4"],
    "3x 6d10>7 # Bite > 2; 1d6; 4d10>5": ["3x 6d10cs>=7 # Bite > 2; 1d6; 4d10cs>=5"],
    "6d10>7[Old > 3] Bite": ["6d10cs>=7[Old > 3] # Bite"],
    "2#6d10>7": ["2x 6d10cs>=7"],
    "10d10!>=8 vs 3": ["10d10!cs>=8 vs 3"],
    "2x d100 vs 45+10 # spot": ["2x 1d100 vs <=45+10 # spot"],
    "5d6! vs 4": ["5d6!cs>=4"],
    "2d20 vs <=12": ["2d20cs<=12"],
    "-1": ["1d20-1"],
    "/r +3+2 vs 15 # stealth": ["1d20+3+2 vs 15 # stealth"],
    "d20+5 x3 attacks": ["3x 1d20+5 # attacks"],
    "d20+5 vs 15 x 3 attacks": ["3x 1d20+5 vs 15 # attacks"],
    "d20+5[advantage] vs 15": ["2d20kh1+5 vs 15"],
    "1d20x19": ["1d20!19"],
    "6d6 mt": ["6d6mt"],
    "4d6 unique": ["4d6u"],
    "2x 4d6+1 vs 9 sorted": ["2x 4d6sa+1 vs 9"],
    "3d20 middle": ["3d20km1"],
    "+d%": ["2d100kl1"],
    "+d8+2": ["2d8kh1+2"],
    "-d12": ["2d12kl1"],
    "d20+1d4+7 crit vs 15": ["1d20+1d4+7 vs 15"],
    "d20+5 vs 15 x3 # axe": ["3x 1d20+5 vs 15 # axe"],
    "2x 3d6 # bitd": ["2x fitd 3"],
    "7d10 successes": ["7d10cs>=6", "7d10cs>=8"],
    "pool - 2 vs 3": ["4d6cs>=5 vs 3 # pool"],
}
ORDINARY = """
    1d20+5 | d20 | 5 | 10-3 | +500 | 1d100 | d% | 4dF+2 | 4dF vs 1 | 8d6 | 8d6/2 | 8d6 vs 28
    1d20+5 vs 15 | 1d20 vs 10 | d20+5>=15 | d20+5 adv | d20 dis vs 12 | 2d6 vs 7 | 2d6 vs 6
    2d6+1 vs 7,10 | 3d6 vs 10 | 3d6 vs <=6 | 3d6 vs <=12 | 4d6k3 vs 6 | 1d20+5 vs 1d20+3
    2d6+3 crit | 2d20 # crit | 1d20+7 # crit | 1d6x10 | 3d6x5 | 2d6x2 | 1d12x10 | 1d4x100 | 6d10*9
    3d6! | 3d6!>=5 | 8d6ie5 | 10d10!>=9cs>=8 | 4d6k3 | 6x 4d6k3 | 4d6d1 | 2d20kh1+5 | 2d6ro<3
    2d6ro<=2+4 | 4d6rr<3 | 6d10>=8 | 6d10cs>7 | 5d10x>8 | 1d20 vs >10 | d100<=45 | d100>=45
    d% vs >=45 | 1d100+20 vs 75 | -1d4 | 1d20-d4 | 2d6 hits | 3d6 # hits the orc | 1d20+7 to hit
    4d6 # whirling blades | 2d6+3 hard shove | 1d6 # a > 3 | 1d6[a > 3] | d20+7; 2d6+4 | 6d6cs>=5+2
    2d6 x 10 | v5 7 vs 3 | pool | pool vs 3 | lucky | blades | both | both; 1d6
"""


def spellings(typed, saved=SAVED):
    return [each.spelling for each in other_readings(typed, parse(typed, saved=saved), saved=saved)]


@pytest.mark.parametrize(("typed", "rolled", "offered"), DOCUMENTED)
def test_the_documented_examples_hold(typed, rolled, offered):
    saved = {"pool": SAVED["pool"]}
    assert spell(parse(typed[0], saved=saved)) == rolled[0]
    assert spellings(typed[0], saved) == offered


@pytest.mark.parametrize(("typed", "offered"), LIKELY.items())
def test_a_likely_reading_keeps_the_rest_of_the_request(typed, offered):
    assert spellings(typed) == offered


@pytest.mark.parametrize("typed", [*LIKELY, *(row[0][0] for row in DOCUMENTED)])
def test_a_reading_does_not_ask_the_same_question_again(typed):
    saved = {"pool": SAVED["pool"]}
    for spelling, why in other_readings(typed, parse(typed, saved=saved), saved=saved):
        assert why not in [again.why for again in other_readings(spelling, parse(spelling))]


@pytest.mark.parametrize("typed", [each.strip() for each in re.split("[|\n]", ORDINARY.strip())])
def test_an_ordinary_roll_has_no_other_reading(typed):
    assert spellings(typed) == []


def test_the_reason_names_the_number_that_was_typed():
    (reading,) = other_readings("6d10>7", parse("6d10>7"))
    assert reading.why == "In Roll20, >7 includes the 7."


@pytest.mark.parametrize("typed", ["6d10>1", "pool-6", "pool+10000"])
def test_a_reading_that_would_be_refused_is_left_out(typed):
    assert spellings(typed) == []
