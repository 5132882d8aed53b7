"""/character, and what it does to saved rolls and to the names on rolls."""

from contextlib import closing

from bot.gateway.storage import Storage
from core.callers import Caller
from core.sheets import Sheet
from core.store import Database, characters
from tests.support.messages import text_of


def author(result):
    return result.response.embeds[0].author.name


async def test_saved_rolls_follow_the_active_character(table):
    await table.slash("character set", name="Mira", values="str 4, prof 3")
    saved = await table.slash("saved set", name="axe", dice="1d1+str+prof")
    assert "for Mira" in text_of(saved)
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


async def test_a_servers_roll_follows_each_roller(table):
    await table.slash("saved set", name="spot", dice="1d1+wis", server=True, by=table.moderator)
    await table.slash("character set", name="Mira", values="wis 6")
    assert "# 7" in text_of(await table.slash("roll", dice="spot"))
    assert "needs the value wis" in text_of(await table.slash("roll", dice="spot", by=table.other))


async def test_rolls_carry_the_name_without_reading_the_disk(table, monkeypatch):
    await table.slash("character set", name="Mira", values="str 4")
    secret = await table.slash("roll", dice="1d20", gm=table.other)
    assert author(await table.click(secret, "Show", by=table.other)) == "Mira"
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
