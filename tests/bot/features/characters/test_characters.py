"""/character, and what it does to saved rolls and to the names on rolls."""

from contextlib import closing

import pytest

from bot.gateway.storage import Storage
from core.callers import Caller
from core.play.sheets import Sheet
from core.store import Database, characters
from tests.support.messages import fail_reads_after_a_write, text_of


def author(result):
    return result.response.embeds[0].author.name


async def test_saved_rolls_follow_the_active_character(table):
    await table.slash("character set", name="Mira", values="str 4, prof 3")
    saved = await table.slash("saved set", name="axe", dice="1d1+str+prof")
    assert "Saved **axe** `1d1+str+prof` (Mira)" in text_of(saved)
    await table.slash("saved set", name="lift", dice="1d1+str", all_characters=True)
    await table.slash("character set", name="mira", values="str 10")
    assert "# 14" in text_of(await table.slash("roll", dice="axe"))
    listed = text_of(await table.slash("saved list"))
    assert "`1d1+str+prof` (Mira)" in listed
    assert "`1d1+str` (all your characters)" in listed

    await table.slash("character set", name="Bo", values="str 20")
    assert "# 21" in text_of(await table.slash("roll", dice="lift"))
    assert (await table.slash("roll", dice="axe")).ephemeral
    await table.slash("character use")
    assert "needs the value str" in text_of(await table.slash("roll", dice="lift+1"))


async def test_a_value_that_takes_the_place_of_an_argument_is_told_of(table):
    await table.slash("saved set", name="pool", dice="(n)d10>=8")
    told = await table.slash("character set", name="Mira", values="n 3")
    assert "no longer ask for it: pool" in text_of(told)
    assert "no longer" not in text_of(await table.slash("character set", name="Mira", values="n 4"))
    for dice in ("pool 5", "pool n 5"):
        refusal = text_of(await table.slash("roll", dice=dice))
        assert "pool takes n from the sheet" in refusal
        assert "Did you mean" not in refusal


async def test_a_servers_roll_follows_each_roller(table):
    await table.slash("saved set", name="spot", dice="1d1+wis", server=True, by=table.moderator)
    await table.slash("character set", name="Mira", values="wis 6")
    assert "# 7" in text_of(await table.slash("roll", dice="spot"))
    assert "needs the value wis" in text_of(await table.slash("roll", dice="spot", by=table.other))


@pytest.mark.parametrize("dice", ["pull", "1d1+grit", "own", "2x pull # heave"])
async def test_again_takes_the_values_of_whoever_presses(table, dice):
    await table.slash("saved set", name="pull", dice="1d1+grit", server=True, by=table.moderator)
    await table.slash("character set", name="Mira", values="grit 100")
    await table.slash("saved set", name="own", dice="1d1+grit")
    first = await table.slash("roll", dice=dice)
    refused = await table.click(first, "Again", by=table.other)
    assert (refused.ephemeral, "needs the value grit" in text_of(refused)) == (True, True)

    await table.slash("character set", name="Bo", values="grit 200", by=table.other)
    second = await table.click(first, "Again", by=table.other)
    assert ("201" in text_of(second), "100" in text_of(second)) == (True, False)
    await table.slash("character set", name="Mira", values="grit 300")
    assert "301" in text_of(await table.click(second, "Again"))


async def test_again_lends_a_saved_roll_only_to_those_who_lack_it(table):
    await table.slash("saved set", name="sneak", dice="1d1+100")
    await table.slash("saved set", name="sneak", dice="1d1+200", by=table.other)
    first = await table.slash("roll", dice="sneak")
    assert "# 201" in text_of(await table.click(first, "Again", by=table.other))
    assert "# 101" in text_of(await table.click(first, "Again", by=table.moderator))


@pytest.mark.parametrize("for_whom", ["all_characters", "server"])
async def test_one_characters_bonus_is_not_saved_for_others_unasked(table, for_whom):
    gm, wide = {"by": table.moderator}, {for_whom: True, "by": table.moderator}
    await table.slash("character set", name="Mira", values="str 4", **gm)
    await table.slash("saved set", name="stealth", dice="1d1+7", **gm)
    await table.slash("saved set", name="lift", dice="1d1+str", **gm)
    await table.slash("saved set", name="nest", dice="stealth+str", **gm)
    mixed = await table.slash("saved set", name="creep", dice="nest+1", **wide)
    assert "belongs to the active character" in text_of(mixed)
    assert not mixed.response.components
    asked = await table.slash("saved set", name="creep", dice="stealth+2", **wide)
    assert "belongs to the active character" in text_of(asked)
    assert "creep" not in text_of(await table.slash("saved list", **gm))

    await table.click(asked, "1d1+7+2 # stealth", **gm)
    await table.slash("saved set", name="heave", dice="lift+2", **wide)
    await table.slash("character set", name="Bo", values="str 20", **gm)
    assert "# 10" in text_of(await table.slash("roll", dice="creep", **gm))
    assert "# 23" in text_of(await table.slash("roll", dice="heave", **gm))


async def test_a_saved_roll_is_reported_as_saved_if_reads_then_fail(table, monkeypatch):
    fail_reads_after_a_write(monkeypatch)
    saved = await table.slash("saved set", name="lift", dice="1d6", all_characters=True)
    assert text_of(saved).startswith("Saved")


async def test_rolls_carry_the_name_without_reading_the_disk(table, monkeypatch):
    await table.slash("character set", name="Mira", values="str 4")
    secret = await table.slash("roll", dice="1d20", gm=table.other)
    assert author(await table.show(secret, by=table.other)) == "Mira"
    monkeypatch.delattr(Database, "read")
    rolled = await table.slash("roll", dice="1d20+5")
    assert author(rolled) == "Mira"
    assert author(await table.click(rolled, "Again")) == "Mira (player)"
    assert author(await table.click(rolled, "Again", by=table.other)) == "other"


async def test_the_name_goes_with_deleting_and_forgetting(table):
    await table.slash("character set", name="Mira", values="str 4")
    asked = await table.slash("character delete", name="mira")
    assert author(await table.slash("roll", dice="1d20")) == "Mira"
    await table.click(asked, "Delete the character")
    assert author(await table.slash("roll", dice="1d20")) is None
    await table.slash("character set", name="Bo", values="str 4")
    await table.click(await table.slash("forget"), "Delete everything")
    assert author(await table.slash("roll", dice="1d20")) is None


async def test_names_outlast_a_restart_even_if_memory_cannot_hold_them_all(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.gateway.storage.MOST_NAMES", 2)
    database = Database.open(tmp_path / "names.db")
    for user in (1, 2, 3):
        database.write(characters.save, Caller(user), Sheet(f"No {user}", {}), None)
    with closing(Storage(database)) as storage:
        names = [await storage.character_name(Caller(user)) for user in (1, 2, 3, 4, 1)]
    assert names == ["No 1", "No 2", "No 3", "", "No 1"]
