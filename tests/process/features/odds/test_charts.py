import asyncio
import os
import signal

from tests.standin import MOD, OTHER

LONG = "2d6 vs 7 # " + "a long comment " * 60


def has_chart(reply):
    return "chart-1.png" in reply.files


async def test_the_numbers_come_first_and_the_chart_follows(serving):
    async with serving(settle=0) as discord:
        reply = await discord.slash("stats", "3d12")
        assert "19.5" in reply.text
        assert not reply.deferred
        await reply._until(lambda: has_chart(reply), 60)
        assert reply.embeds[0]["image"]["url"] == "attachment://chart-1.png"
        assert len(reply.buttons) == 4

        attack = await discord.slash("attack", "7", 16, "2d6+4", until=has_chart)
        assert len(attack.files) == 2
        assert "6.95" in attack.text


async def test_buttons_outlast_a_restart_and_leave_the_message_alone(serving):
    async with serving(settle=0) as discord:
        stats = await discord.slash("stats", LONG)
        versus = await discord.slash("compare", "2d6; 1d7")
        before = stats.text
        await discord.restart()

        own = await discord.click(stats, "At least", user=OTHER)
        assert own.ephemeral
        assert "58.33%" in own.text
        assert stats.text == before

        switched = await discord.click(own, "At most")
        assert switched.messages == own.messages
        assert "at most" in own.text

        table = await discord.click(stats, "CSV")
        assert table.ephemeral
        assert table.files["odds.csv"].splitlines()[6].startswith(b"7,0.166666666667,")

        assert (await discord.click(versus, "At most")).ephemeral
        await discord.slash("platonic on", user=MOD)
        assert "check your dice" in (await discord.click(versus, "At most")).text.lower()


async def test_the_text_arrives_though_the_painter_is_killed(serving):
    async with serving(settle=0) as discord:
        reply = await discord.slash("stats", "2d4")
        async with asyncio.timeout(30):
            while len(discord.pids()) < 2:
                await asyncio.sleep(0.01)
        os.kill(discord.pids()[1], signal.SIGKILL)
        assert has_chart(await discord.slash("stats", "2d6", until=has_chart))
        assert "2 size-4 dice" in reply.text
