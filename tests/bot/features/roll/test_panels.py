"""Panels, and blind rolls."""

from contextlib import closing

import pytest

from core.callers import Caller
from core.errors import DicestatError, ExpiredError
from core.play.panels import read_panel
from core.store import Database, panel_rolls, retention
from tests.support.messages import text_of

DAY = 24 * 3600


def test_a_button_is_labelled_by_its_comment_or_its_name():
    rolls = read_panel("d20+5 # Attack; sword adv; 2d6 fire; d8;", saved={"sword": "1d20+7"})
    assert [roll.label for roll in rolls] == ["Attack", "sword adv", "fire", "1d8"]


@pytest.mark.parametrize(
    ("typed", "needs"),
    [
        ("stealth adv", ("stealth",)),
        ("1d20+dex+prof", ("dex", "prof")),
        ("v5 wits+resolve", ("wits", "resolve")),
    ],
)
def test_names_may_be_those_that_only_the_players_have(typed, needs):
    assert read_panel(typed)[0].needs == needs


def test_a_slip_is_refused_with_an_offer_for_the_whole_panel():
    with pytest.raises(DicestatError) as refused:
        read_panel("1d20; 2d6r1; 1d4")
    assert refused.value.offers[0] == "1d20; 2d6ro1; 1d4"
    with pytest.raises(DicestatError, match="1 to 25"):
        read_panel("1d6;" * 26)


async def test_each_player_rolls_under_their_own_name_with_their_own_rolls(table):
    await table.slash("saved set", name="stealth", dice="1d1+41", by=table.other)
    long = "1d1" + "+1" * 60 + " # Long"
    panel = await table.slash("panel", dice=f"stealth; 1d7; 1d7; {long}", title="Heist")
    rolled = await table.click(panel, "stealth", by=table.other)
    assert rolled.response.embeds[0].author.name == "other"
    assert "# 42" in text_of(rolled)
    assert (await table.click(panel, "stealth")).ephemeral
    assert "# 61" in text_of(await table.click(panel, "Long"))


def test_a_whole_panel_is_kept_while_any_of_it_is_in_use(tmp_path):
    with closing(Database.open(tmp_path / "d.db")) as database:
        database.write(panel_rolls.keep, Caller(1), {"a.0": "1d4", "a.1": "1d6", "b.0": "1d8"}, 0)
        assert database.read(panel_rolls.recall, "a.0", 300 * DAY) == ("1d4", True)
        database.write(panel_rolls.note_use, "a.0", 300 * DAY)
        database.write(retention.expire, 400 * DAY)
        assert database.read(panel_rolls.recall, "a.1", 400 * DAY)[0] == "1d6"
        with pytest.raises(ExpiredError):
            database.read(panel_rolls.recall, "b.0", 0)


async def test_only_the_game_master_sees_a_blind_roll(table):
    announced = await table.slash("roll", dice="1d1+41", gm=table.other, blind=True)
    assert announced.ephemeral
    assert "42" not in text_of(announced)
    assert "only the game master" in text_of(await table.show(announced))
    assert "42" in text_of(await table.show(announced, by=table.other))


async def test_an_offer_stays_blind(table):
    refused = await table.slash("roll", dice="2d6r1", gm=table.other, blind=True)
    announced = await table.click(refused, "2d6ro1")
    assert "only the game master" in text_of(await table.click(announced, "Show"))


async def test_a_missing_value_is_refused_by_name(table):
    assert "“wis” is not dice" in text_of(await table.slash("roll", dice="1d20+wis"))
