import shutil
from contextlib import closing

import pytest

from core.callers import server_place
from core.errors import StoreError
from core.store import Database, settings
from tests.standin import G1, MOD
from tests.standin.machine import is_sound, no_room_to_write, query


async def assert_it_rolls_and_saves_nothing(discord, cause):
    for refusal in (
        await discord.slash("saved set", "axe", "1d12"),
        await discord.slash("platonic off", user=MOD),
        await discord.slash("character set", "Mira", "str 4"),
        await discord.slash("table import", "loot", ("loot.txt", b"Gold\nGems\n")),
    ):
        assert refusal.ephemeral
        assert "Nothing was changed" in refusal.text
        assert cause in refusal.text
    assert "check your dice" in (await discord.slash("roll", "1d7")).text.lower()
    assert not (await discord.slash("roll", "1d6 # " + "a long comment " * 20)).ephemeral
    secret = await discord.slash("roll", "1d6", gm=MOD)
    assert secret.ephemeral
    assert "could not be stored" in secret.text


async def test_a_full_disk_stops_only_the_saving_and_only_while_it_lasts(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("platonic on", user=MOD)
        with no_room_to_write(discord):
            await assert_it_rolls_and_saves_nothing(discord, "disk is full")
        assert "Saved" in (await discord.slash("saved set", "bow", "1d8")).text
    assert query(database, "SELECT name FROM saved_rolls") == [("bow",)]
    assert query(database, "SELECT sum(count) FROM faces") == [(1,)]
    assert is_sound(database)


def overwrite(database):
    with database.open("r+b") as file:
        file.write(b"\xff" * database.stat().st_size)


def empty(database):
    database.write_bytes(b"")


def replace(database):
    shutil.copy(database, database.with_name("copy")).replace(database)


def delete_the_log(database):
    database.with_name(f"{database.name}-wal").unlink()


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (overwrite, "damaged"),
        (empty, "damaged"),
        (replace, "replaced"),
        (delete_the_log, "deleted"),
    ],
)
async def test_harm_to_the_file_of_a_running_bot_is_noticed(serving, database, harm, cause):
    async with serving(settle=0) as discord:
        await discord.slash("platonic on", user=MOD)
        query(database, "PRAGMA wal_checkpoint(TRUNCATE)")
        await discord.slash("saved set", "bow", "1d8")
        harm(database)
        harmed = database.read_bytes()
        await assert_it_rolls_and_saves_nothing(discord, cause)
        await discord.slash("saved list")
        assert database.read_bytes() == harmed
        assert (await discord.stop()).code == 0
    assert "Traceback" not in discord.output


def harm_the_table(database, table):
    ((page, size),) = query(
        database,
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?",
        table,
    )
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


async def test_damage_to_one_page_ends_all_saving_and_the_next_start(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("platonic on", user=MOD)
        query(database, "PRAGMA wal_checkpoint(TRUNCATE)")
        harm_the_table(database, "faces")
        assert "damaged" in (await discord.slash("luck")).text
        await assert_it_rolls_and_saves_nothing(discord, "damaged")
    damaged = database.read_bytes()
    async with serving(wait_ready=False) as discord:
        assert await discord.wait_exit() == 1
    (line,) = discord.output.splitlines()
    assert "restore a backup" in line
    assert database.read_bytes() == damaged


def test_the_hourly_check_finds_damage_that_no_command_has_met(database):
    with closing(Database.open(database)) as writer, closing(writer.another()) as checker:
        writer.empty_log()
        harm_the_table(database, "faces")
        with pytest.raises(StoreError, match="damaged"):
            checker.check()
        with pytest.raises(StoreError, match="damaged"):
            writer.write(settings.set_platonic, server_place(G1), True)


@pytest.mark.parametrize("read_only", ["file", "folder"])
async def test_it_rolls_on_a_read_only_database_and_saves_once_that_is_mended(
    serving, database, read_only
):
    with closing(Database.open(database)) as prepared:
        prepared.write(settings.set_platonic, server_place(G1), True)
    path = database if read_only == "file" else database.parent
    mode = path.stat().st_mode
    path.chmod(mode & ~0o222)
    try:
        async with serving(settle=0, obeys_modes=True) as discord:
            await assert_it_rolls_and_saves_nothing(discord, "read-only")
            assert "None yet" in (await discord.slash("saved list")).text
            path.chmod(mode)
            if read_only == "file":
                await discord.restart()
            assert "Saved" in (await discord.slash("saved set", "bow", "1d8")).text
            assert "bow" in (await discord.slash("saved list")).text
    finally:
        path.chmod(mode)
    assert is_sound(database)
