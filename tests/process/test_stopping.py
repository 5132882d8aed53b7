import asyncio
import os
import signal

from tests.standin import OTHER
from tests.standin.machine import HEAVY_DICE, PAINTER, QUICK, SLOW, freeze, locked, query

LOOT = ("loot.txt", b"Gold\nGems")


def has_chart(reply):
    return reply.files


def has_odds(reply):
    return "Median" in reply.text


async def kill(discord, worker):
    os.kill(worker, signal.SIGKILL)
    await discord.expect(lambda: worker not in discord.pids(), "the worker to end")


async def test_each_kind_of_worker_is_replaced_when_killed_idle_or_busy(serving):
    async with serving(settle=0, timeout=60) as discord:
        asking = asyncio.create_task(discord.slash("stats", HEAVY_DICE, until=has_odds))
        await kill(discord, await freeze(discord, SLOW))
        estimate = await asking
        assert "gave way to an estimate" in discord.output
        await discord.expect(lambda: has_chart(estimate), "a chart")

        await kill(discord, await discord.worker(QUICK))
        first = await discord.slash("table import", "first", LOOT)
        assert "Saved first" in first.text
        light = await freeze(discord, QUICK)
        asking = asyncio.create_task(discord.slash("table import", "second", LOOT))
        await discord.expect(
            lambda: discord.latest is not first and discord.latest.deferred, "a deferral"
        )
        await kill(discord, light)
        assert "Saved second" in (await asking).text

        await kill(discord, await discord.worker(PAINTER))
        await discord.slash("stats", "2d6", until=has_chart)
        painter = await freeze(discord, PAINTER)
        stats = await discord.slash("stats", "2d8")
        await kill(discord, painter)
        await discord.expect(lambda: has_chart(stats), "a chart")
    assert "Traceback" not in discord.output


async def test_no_busy_worker_outlives_a_killed_bot(serving):
    async with serving(settle=0) as discord:
        await discord.slash("stats", "2d6")
        workers = [await freeze(discord, PAINTER)]
        await discord.slash("table import", "loot", LOOT)
        workers.append(await freeze(discord, QUICK))
        importing = asyncio.create_task(discord.slash("table import", "more", LOOT))
        asking = asyncio.create_task(discord.slash("stats", HEAVY_DICE))
        workers.append(await freeze(discord, SLOW))
        assert set(workers) < set(discord.pids())
        asking.cancel()
        importing.cancel()
        assert (await discord.stop(signal.SIGKILL)).code == -signal.SIGKILL
        assert not discord.leftovers


async def test_sigterm_lets_odds_a_chart_a_write_and_the_counts_finish(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("stats", "2d4", until=has_chart)
        heavy = asyncio.create_task(discord.slash("stats", HEAVY_DICE, user=OTHER, until=has_odds))
        await freeze(discord, SLOW)
        painter = await freeze(discord, PAINTER)
        stats = await discord.slash("stats", "2d6")
        with locked(database):
            saving = asyncio.create_task(discord.slash("saved set", "bow", "1d8"))
            await discord.slash("roll", "7d6")
            await discord.slash("flip")
            stopping = asyncio.create_task(discord.stop(grace=60))
            await discord.logged("Stopping")
        assert "restarting" in (await discord.slash("roll", "1d6")).text
        os.kill(painter, signal.SIGCONT)
        assert (await stopping).code == 0
        assert "Saved" in (await saving).text
        assert has_odds(await heavy)
        assert has_odds(stats)
    assert query(database, "SELECT name FROM saved_rolls") == [("bow",)]
    assert query(database, "SELECT sum(count) FROM faces") == [(7,)]
    assert "Traceback" not in discord.output
    assert "cancelled" not in discord.output


async def test_sigterm_refuses_what_cannot_finish(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "first", LOOT)
        await freeze(discord, QUICK)
        with locked(database):
            stuck = asyncio.gather(
                discord.slash("table import", "second", LOOT),
                *(discord.slash("saved set", f"bow{number}", "1d8") for number in range(8)),
            )
            await discord.slash("flip")
            await discord.slash("roll", "1d6")
            assert (await discord.stop(grace=60)).code == 0
        importing, *saving = await stuck
    assert "Try again" in importing.text
    assert all("Nothing was changed" in reply.text for reply in saving)
    # Few writes wait out the lock: those of the first moments, and one more.
    assert discord.output.count("has it locked") <= 3
