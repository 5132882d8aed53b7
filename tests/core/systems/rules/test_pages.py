"""What a page means, what is said of its mistakes, and its limits."""

import pickle
from fractions import Fraction
from functools import partial

import pytest

from core.dice.odds import Method
from core.errors import DicestatError, LimitError, PlatonicError
from core.parser import parse
from core.questions.pages import read_pages, try_pages
from core.stats import analyze
from core.systems import all_games, can_help, odds, play, replay, with_pages
from tests.support.pages import check_on

HEIST = """game heist, job: Heist
takes skill 1..10
option risk 0..5 = 0
roll dice = (skill + risk)d6
score "Sixes" = count(dice = 6)
fail caught if score = 0
pass inside "In, unseen"
button retry if caught: reroll dice
push caught
"""


def check(lines, options=""):
    return check_on(f"game trial: Trial\n{lines}", f"trial {options}")


@pytest.mark.parametrize(
    ("value", "expected"),
    {
        "1 + 2 * 3 - -1": 8,
        "-7 / 2": -4,
        "-7 % 3": 2,
        "7 / (dice - dice)": 0,
        "not 0 and 2 or 0": 1,
        "not dice = 1..9": 1,
        "if(dice > 3, min(4, 2, 3), abs(-5))": 2,
        "dice": 15,
        "count(dice) + count(dice = 2..5) * 10": 34,
        "sum(dice != 5)": 5,
        "highest(dice, 3) - lowest(dice > 1)": 10,
        "highest(dice > 6) + lowest(dice, 9)": 15,
        "ofakind(dice)": 2,
        "count(dice = highest(dice))": 2,
    }.items(),
)
def test_values(value, expected):
    played = replay(check(f"roll dice = 4d6\nscore = {value}"), [5, 1, 4, 5])
    assert played.verdict.score == expected


@pytest.mark.parametrize(
    ("dice", "value", "plain"),
    [
        ("4d6", "highest(dice, 3)", "4d6kh3"),
        ("12d20", "lowest(dice, 5)", "12d20kl5"),
        ("3d6ro<=2", "dice", "3d6ro<=2"),
        ("5d10!>=9", "count(dice >= 8)", "5d10!>=9cs>=8"),
        ("5d10!", "count(dice >= 7) - count(dice = 1)", "5d10!cs>=7f1"),
        ("5d10!!", "highest(dice, 3)", "5d10!!kh3"),
        ("4d10ro<=1!!", "highest(dice, 2)", "4d10ro<=1!!kh2"),
        ("2d6!!, 1d4", "dice", "2d6!!+1d4"),
        ("4d{-1..1}", "dice", "4dF"),
        ("5d6", "ofakind(dice)", "ofakind(5d6)"),
    ],
)
def test_the_odds_are_those_of_the_same_plain_dice(dice, value, plain):
    found = odds(check(f"roll dice = {dice}\nscore = {value}"))
    known = analyze(parse(plain).parts[0].expression)
    assert found.method is not Method.ESTIMATED
    for score, chance in found.scores.items():
        highest = None if score == found.ceiling else score
        assert abs(chance - known.chance_between(score, highest)) < 1e-11


def test_endless_dice_are_exact_only_where_more_could_change_nothing():
    found = odds(check("roll dice = 1d6!\nscore = dice\nfail low if score < 62\npass high"))
    assert (found.method, found.success) == (Method.EXACT, Fraction(5, 6**11))
    assert odds(check("roll dice = 1d6!\nscore = dice % 2")).method is Method.BOUNDED


def test_an_option_that_is_left_out_decides_nothing():
    page = (
        "option vs 1..9\nroll die = 1d6\nscore = die\nfail low if die < vs and die < 6\npass high"
    )
    assert [replay(check(page), [face]).verdict[:2] for face in (5, 6)] == [(None, 5), ("high", 6)]
    assert odds(check(page)).success is None


def test_actions_take_from_one_end_and_later_rolls_are_made_afresh():
    rolled = check(
        "roll dice = 4d6\nroll more = (count(dice = 6))d4\nscore = dice + more - before(dice)\n"
        "button again: reroll 1 of dice > 1, reroll highest 1 of dice, add 1 to dice"
    )
    played = replay(rolled, [1, 3, 6, 4, 2, 6, 6, 5, 1, 1], "again")
    assert [die.face for die in played.dice if die.is_replaced] == [3, 6, 2]
    assert played.verdict.score == (1 + 4 + 6 + 6 + 5) + 2 - 14


@pytest.mark.parametrize(
    "resaved",
    [
        str.upper,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: f"\ufeff```\n{text}```",
        lambda text: text.replace(' "', " “").replace('"', "”").replace("..", "…"),
        lambda text: text.replace(" ", "\u00a0").replace("\n", " \t\n  "),
        lambda text: "# mine\n\n" + text.replace("\n", " # why\n\n"),
        lambda text: "\n".join(
            [text.split("\n")[0], *reversed(text.split("\n")[7:]), *text.split("\n")[1:7]]
        ),
    ],
)
def test_a_page_as_people_type_it(resaved):
    found = odds(check_on(resaved(HEIST), "job 1 risk 1 push"))
    assert found.outcomes == {"caught": Fraction(5, 6) ** 4, "inside": 1 - Fraction(5, 6) ** 4}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("takes", "taeks", ("Line 2:", "Did you mean takes?")),
        ("(skill + risk)", "(skil + risk)", ("Line 4:", "has this name", "skill?")),
        ("count(dice", "cuont(dice", ("Line 5:", "has this name", "count?")),
        ("count(dice", "count(dise", ("Line 5:", "dice?")),
        ("push caught", "push cuaght", ("Line 9:", "caught?")),
        ("1..10", "1-10", ("Line 2:", "0..5")),
        ("0..5 = 0", "0..5 = 6", ("Line 3:", "from 0 to 5")),
        (")d6", ")d6+2", ("Line 4:", "in a score")),
        (")d6", ")d6kh2", ("Line 4:", "highest(dice, 2)")),
        (")d6", ")d(score)", ("Line 4:", "no dice")),
        ("(skill + risk)", "(score)", ("Line 4:", "only on the rolls above")),
        ("count(dice = 6)", "2d6", ("Line 5:", "roll dice = 2d6")),
        ("count(dice = 6)", "caught", ("circle",)),
        ("score = 0", "0 <= score < 2", ("Line 6:", "with `and`")),
        ('unseen"', 'unseen" if score > 0', ("Line 7:", "the last has none")),
        ('unseen"', "unseen", ("Line 7:", "never closed")),
        ("option risk", "option skill", ("Line 3:", "is taken")),
        ("caught: reroll", "caught reroll", ("Line 8:", "if caught: reroll")),
        ("push caught", "example heist 11", ("Line 9:", "from 1 to 10")),
        (
            "retry if caught: reroll dice",
            "retry\nroll more = 1d6 if retry",
            ("Line 8:", "add 1 to more"),
        ),
        ("push caught", "spelt h{n} as heist {n}", ("Line 9:", "begins with `{game}`")),
        ("heist, job", "d6", ("Line 1:", "already means something")),
        ("heist, job", "heist, vtm", ("vtm is already a name",)),
        ("heist, job", "vtm", ("whose key is v5",)),
        ("option risk 0..5 = 0", "option risk 0..5 = 0\nflag secret", ("Nobody could type",)),
        ("push caught", "spelt {n} as heist {n}", ("Line 9:", "does not fit")),
        ("score = 0", "(" * 21 + "1" + ")" * 21, ("Line 6:", "20 levels")),
        ("score = 0", "+".join("1" * 2_000), ("Line 6:", "100 levels")),
        ("push caught", 'tell "x" if count(dice)\n' * 150, ("150 times",)),
        ("push caught", "#" * 8_000, ("8,000 characters",)),
        (")d6", ")d1001", ("1,000 sides",)),
        (")d6", ")d6!>=2", ("three faces in four",)),
        ("(skill + risk)", "201", ("200 dice at once",)),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_mistake_gets_its_line_and_its_cause(old, new, said):
    with pytest.raises(DicestatError) as refused:
        read_pages(HEIST.replace(old, new))
    assert [words for words in said if words not in refused.value.message] == []


def test_a_second_word_takes_no_option_from_a_page_that_is_kept():
    kept = ("game heist\nflag quiet\nflag self\nroll die = 1d6\nscore = die + quiet + self",)
    assert with_pages(kept, read_pages, "game heist loud\nroll die = 1d4\nscore = die")
    with pytest.raises(DicestatError, match="Nobody could type heist quiet"):
        with_pages(kept, read_pages, "game heist quiet\nroll die = 1d4\nscore = die")


def test_another_spelling():
    page = HEIST + "spelt {game} {n}r[{m}] as {game} {n}[ risk {m}]"
    assert check_on(page, "job 3r1 push") == check_on(page, "heist 3 risk 1 push")
    assert check_on(page, "heist 3r") == check_on(page, "heist 3")


def test_typed_dice_lose_no_part_in_silence():
    page = "takes pool dice\nroll dice = pool\nscore = highest(dice)"
    assert odds(check(page, "1d2+1d4")).scores[4] == Fraction(1, 4)
    for typed in ("2d4+3", "2d8-1d6", "5"):
        with pytest.raises(DicestatError, match="only dice"):
            check(page, typed)


def test_a_button_that_cannot_help_and_a_score_that_no_remark_shows():
    page = 'roll die = 1d6\nscore = die\npass fine\ntell "top" if die = 6\nbutton go: reroll die'
    for more, is_offered in ("", False), ("\nalways go", True):
        played = replay(check(page + more), [6])
        assert can_help(played, played.follow_up("go")) is is_offered
    assert played.check.tell(played.state) == "Score: 6 · top"


def test_lines_are_counted_through_a_file_of_several_pages():
    with pytest.raises(DicestatError, match="Line 13: No line"):
        read_pages(f"{HEIST}\n# next\ngame other\nrol dice = 1d6")


def test_a_value_cannot_grow_without_end():
    squares = "\n".join(f"let x{n + 1} = x{n} * x{n}" for n in range(40))
    huge = check(f"roll x0 = 2d6\n{squares}\nscore = x40")
    for work in (lambda it: play(it).verdict, odds):
        with pytest.raises(LimitError, match="grown past"):
            work(huge)


def test_the_platonic_rule_sees_dice_that_come_later():
    for dice in ("roll more = 1d7 if die = 6", "roll more = 0d7\nbutton go: add 1 to more"):
        pages = (f"game trial\nroll die = 1d6\nscore = die\n{dice}",)
        assert with_pages(pages, parse, "trial")
        with pytest.raises(PlatonicError):
            with_pages(pages, partial(parse, platonic=True), "trial")


def test_a_trial_names_what_cannot_happen_with_any_option():
    more = "event odd if score > skill + risk\nevent risky if risk = 5\nfail"
    (trial,) = try_pages([HEIST.replace("fail", more)], 5)
    assert trial.unseen == ["Odd"]


def test_a_house_rule_answers_to_every_name_of_its_game():
    original = all_games()["v5"].page
    house = original.replace("v5, vtm, vampire", "v5").replace(">= 6", ">= 5").replace("spelt", "#")
    for typed in ("v5 1", "vampire 1", "vtm1h0"):
        ruled = check_on(house, typed)
        assert odds(ruled).success == Fraction(6, 10)
        assert ruled.title.endswith("(house rule)")
        assert pickle.loads(pickle.dumps(ruled)) == ruled != parse(typed).plays[0].check
    assert check_on(house, "v5 rouse") == parse("v5 rouse").plays[0].check


def test_every_built_in_page_can_be_saved_from_a_form():
    pages = [game.page for game in all_games().values()]
    assert max(map(len, pages)) <= 4_000
    assert list(read_pages("\n".join(pages)).values()) == pages
    assert sum(" " not in key for key in all_games()) == 50
