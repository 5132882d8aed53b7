import asyncio
import json
import os
import signal

from tests.standin import MOD, TOKEN
from tests.standin.faults import CUT, DELETION, EDIT, FIRST_RESPONSE, FOLLOW_UP
from tests.standin.machine import QUICK, freeze, locked, query

# A second roll of these would show, in the text and in the count of faces.
DICE, FACES = "20d20", 20
LOOT = ("loot.txt", b"Gold\nGems")


def faces_counted(database):
    return query(database, "SELECT sum(count) FROM faces")[0][0]


async def test_a_spoilt_first_response_is_sent_again_and_not_rolled_again(serving, database):
    faults = [(429, False), (500, False), (CUT, False), (500, True), (CUT, True)]
    async with serving(settle=0, expect_violations=True) as discord:
        for done, (status, takes_effect) in enumerate(faults, start=1):
            fault = discord.fail_next(status, FIRST_RESPONSE, takes_effect=takes_effect)
            reply = await discord.slash("roll", DICE)
            await discord.logged("/roll ok", done)
            assert len(reply.messages) == 1
            assert reply.embeds == json.loads(fault.bodies[0])["data"]["embeds"]
    assert [violation.code for violation in discord.violations] == [40060, 40060]
    assert faces_counted(database) == FACES * len(faults)


async def test_a_late_refusal_arrives_whichever_of_its_requests_is_spoilt(serving, database):
    """It takes an edit of the public "thinking", a private follow-up, and a deletion."""
    async with serving(settle=0, expect_violations=True) as discord:
        faults = [
            discord.fail_next(status, request)
            for request in (EDIT, FOLLOW_UP, DELETION)
            for status in (500, 429, CUT)
        ]
        with locked(database):
            reply = await discord.slash("platonic on", user=MOD)
            await discord.logged("/platonic on refused")
            assert not any(fault.left for fault in faults)
            assert (reply.ephemeral, len(reply.messages)) == (True, 1)
            assert "Nothing was changed" in reply.text

            asking = asyncio.create_task(discord.slash("platonic on", user=MOD, timeout=10))
            await discord.expect(
                lambda: discord.latest is not reply and discord.latest.deferred, "a deferral"
            )
            discord.delete_original(discord.latest)
            assert "Nothing was changed" in (await asking).text
    assert "Traceback" not in discord.output


async def test_a_late_answer_arrives_though_its_placeholder_is_deleted_or_in_doubt(serving):
    async with serving(settle=0, expect_violations=True) as discord:
        first = await discord.slash("table import", "first", LOOT)
        worker = await freeze(discord, QUICK)
        asking = asyncio.create_task(discord.slash("table import", "second", LOOT, timeout=10))
        await discord.expect(
            lambda: discord.latest is not first and discord.latest.deferred, "a deferral"
        )
        discord.delete_original(discord.latest)
        os.kill(worker, signal.SIGCONT)
        assert "Saved second" in (await asking).text

        # The deferral gets through, but both of its answers are lost.
        await freeze(discord, QUICK)
        discord.fail_next(CUT, FIRST_RESPONSE, count=2, takes_effect=True)
        asking = asyncio.create_task(discord.slash("table import", "third", LOOT, timeout=10))
        await discord.logged("could not be deferred")
        os.kill(worker, signal.SIGCONT)
        assert "Saved third" in (await asking).text


async def test_what_has_expired_or_gone_is_let_go(serving, database):
    async with serving(settle=0, expect_violations=True) as discord:
        expired = discord.fail_next(404, FIRST_RESPONSE, code=10062)
        rolling = asyncio.create_task(discord.slash("roll", DICE))
        await discord.logged("/roll undelivered (10062)")
        assert len(expired.bodies) == 1
        assert not discord.latest.messages
        rolling.cancel()

        for done, (status, code) in enumerate([(404, 10008), (401, 50027)], start=1):
            discord.fail_next(status, EDIT, code=code)
            stats = await discord.slash("stats", f"3d12+{done}")
            await discord.logged("without its chart", done)
            assert (len(stats.messages), stats.files) == (1, {})

        for status in (500, 429, CUT):
            discord.fail_next(status, EDIT)
        stats = await discord.slash("stats", "3d12", until=lambda reply: reply.files)
        assert stats.files["chart-1.png"].startswith(b"\x89PNG")
        assert not (await discord.slash("roll", DICE)).ephemeral
    assert "Traceback" not in discord.output
    assert faces_counted(database) == FACES


async def test_a_command_sent_while_the_gateway_is_down_is_rolled_once(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("roll", DICE)
        discord.cut_gateway()
        assert len((await discord.slash("roll", DICE)).messages) == 1
        assert await discord.drop_gateway() == "resume"
        assert discord.connections == ["identify", "resume", "resume"]
    assert faces_counted(database) == 2 * FACES


async def test_a_traceback_holds_no_token_and_no_secret_roll(serving):
    async with serving(settle=0) as discord:
        fault = discord.fail_next(400, FIRST_RESPONSE, code=50035)
        apology = await discord.slash("roll", "1d1+987653 # ambush", private=True)
        assert "went wrong" in apology.text
        assert "987" in fault.bodies[0]
        await discord.slash("roll", "1d1+987653 # ambush", gm=MOD)
    assert "Traceback" in discord.output
    assert "50035" in discord.output
    for secret in ("987653", "987654", "987,654", "ambush", TOKEN, apology.event["token"]):
        assert secret not in discord.output
