import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.standin import G1, MOD, TOKEN

MODERATE_MEMBERS, MANAGE_SERVER, ADMINISTRATOR, MANAGE_MESSAGES = 1 << 40, 1 << 5, 1 << 3, 1 << 13


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_it_serves_and_stops_cleanly(serving, stop):
    async with serving() as discord:
        assert discord.intents == 1  # guilds alone, which is not privileged
        reply = await discord.slash("roll", "1d6 # @everyone <@1> **hi**", installed="user")
        assert reply.allowed_mentions == {"parse": []}
        assert "@everyone" not in reply.text
        assert (await discord.stop(stop)).code == 0
    assert "permissions=49152" in discord.output
    assert TOKEN not in discord.output
    assert "Traceback" not in discord.output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"env": {"DISCORD_TOKEN": None}}, "DISCORD_TOKEN is not set"),
        ({"reject_token": True}, "rejected the token"),
        ({"env": {"DICESTAT_DB": "/dev/null/dicestat.db"}}, "cannot be opened"),
    ],
)
async def test_a_failed_start_is_one_line(serving, options, cause):
    async with serving(wait_ready=False, **options) as discord:
        assert await discord.wait_exit() != 0
    (line,) = discord.output.splitlines()
    assert cause in line
    assert TOKEN not in line


async def test_who_may_switch_the_platonic_rule(serving):
    async with serving(settle=0) as discord:
        for refused in (
            {},
            {"permissions": MANAGE_MESSAGES},
            {"user": MOD, "guild": None},
            {"user": MOD, "installed": "user"},
        ):
            assert (await discord.slash("platonic on", **refused)).ephemeral
            assert not (await discord.slash("roll", "1d7", **refused)).ephemeral
        for permission in (MODERATE_MEMBERS, MANAGE_SERVER, ADMINISTRATOR):
            assert "[YES]" in (await discord.slash("platonic on", permissions=permission)).text
            assert "[NO]" in (await discord.slash("platonic off", permissions=permission)).text


async def test_a_locked_database_holds_up_nobody_and_saves_nothing(serving, database):
    async with serving() as discord:
        await discord.slash("platonic on", user=MOD)
        with closing(sqlite3.connect(database)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            switching = asyncio.create_task(discord.slash("platonic off", user=MOD))
            assert "check your dice" in (await discord.slash("roll", "1d7")).text.lower()
            assert not (await discord.slash("roll", "1d6", guild=G1)).ephemeral
            assert not switching.done()
            refusal = await switching
        assert refusal.deferred
        assert refusal.ephemeral
        assert "Nothing was changed" in refusal.text
        assert "[YES]" in (await discord.slash("help")).text


LONG = "1d6" + "+1d4" * 30


async def test_a_button_is_posted_only_once_its_text_is_stored(serving, database):
    async with serving() as discord:
        with closing(sqlite3.connect(database)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            rolling = asyncio.create_task(discord.slash("roll", LONG))
            await asyncio.sleep(0.8)
            assert not rolling.done()
        reply = await rolling
        assert "1d4" in (await discord.click(reply, "Again")).text


async def test_a_roll_goes_out_without_the_buttons_that_cannot_be_stored(serving, database):
    async with serving() as discord:
        with closing(sqlite3.connect(database)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            reply = await discord.slash("roll", LONG)
            refusal = await discord.slash("roll", f"{LONG} secret")
        assert not reply.ephemeral
        assert "1d4" in reply.text
        assert not reply.buttons
        # A public "thinking" would show the options, and be deleted in favour of a follow-up.
        assert refusal.deferred
        assert refusal.ephemeral
        assert refusal._written == refusal.messages
