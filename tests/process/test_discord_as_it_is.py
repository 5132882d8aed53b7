"""User installs, uploads, AutoMod and simultaneous edits."""

import asyncio

from tests.standin import G1, MOD, OTHER, USER
from tests.standin.faults import FIRST_RESPONSE
from tests.standin.machine import query

LOOT = ("loot.txt", b"Gold")


async def test_a_click_under_someone_elses_install_does_not_reach_the_server(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "loot", ("a.txt", b"The server's own"))
        own = {"installed": "user", "guild": G1}
        await discord.slash("table import", "loot", LOOT, **own)
        drawn = await discord.slash("table roll", "loot", **own)
        assert "Gold" in drawn.text
        assert "no table named" in (await discord.click(drawn, "Again", user=OTHER)).text


async def test_a_reply_forced_private_says_so_and_does_not_spend_reveal(serving):
    async with serving() as discord:
        secret = await discord.slash("roll", "1d20", private=True, installed="user")
        discord.bars_external_apps = True
        assert "Nobody else" not in (await discord.slash("help", installed="user")).text
        for hidden in (
            await discord.slash("roll", "1d20", installed="user"),
            await discord.click(secret, "Reveal"),
        ):
            await discord.expect(lambda h=hidden: "Use External Apps" in h.text, "the remark")
        await discord.logged("button reveal ok")
        discord.bars_external_apps = False
        revealed = await discord.click(secret, "Reveal")
        assert not revealed.ephemeral
        assert "already" in (await discord.click(secret, "Reveal")).text


async def test_a_large_upload_is_never_a_first_response(serving):
    rows = "\n".join(f"{'A strange thing ' * 5}no. {row}x" for row in range(3_000))
    async with serving(settle=0) as discord:
        await discord.slash("table import", "big", ("a.txt", rows.encode()))
        await discord.slash("table import", "small", LOOT)
        big = await discord.slash("table export", "big")
        assert big.deferred
        assert big.ephemeral
        assert len(big.files["big.csv"]) > 200_000
        assert not (await discord.slash("table export", "small")).deferred


async def test_people_are_named_and_not_mentioned(serving):
    async with serving(settle=0) as discord:
        announced = await discord.slash("roll", "1d20", gm=OTHER, until=lambda r: r.messages[1:])
        shown = await discord.click(announced, "Show", user=OTHER)
    assert "**user** made a secret roll for **other**" in announced.text
    assert "by **user**" in shown.text
    assert str(USER) not in announced.text + shown.text


async def test_a_block_by_automod_is_told_as_such(serving):
    async with serving(settle=0) as discord:
        discord.fail_next(400, FIRST_RESPONSE, code=200000)
        reply = await discord.slash("roll", "1d20 # rude")
    assert reply.ephemeral
    assert "AutoMod" in reply.text
    assert "rude" not in reply.text
    assert "Traceback" not in discord.output


async def test_a_failed_sync_gives_the_reason(serving):
    async with serving(wait_ready=False) as discord:
        discord.fail_next(400, "PUT .*/commands", code=50035)
        await discord.logged("on a first start there are none")
    assert "code 50035): PUT" in discord.output


async def test_a_stale_edit_is_refused_and_handed_back(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "loot", LOOT)
        first = await discord.slash("table edit", "loot")
        second = await discord.slash("table edit", "loot", user=MOD)
        assert "Replaced" in (await discord.submit(first, "Gems")).text
        late = await discord.submit(second, "Dust")
        assert "changed in the meantime" in late.text
        assert late.files["your-text.txt"] == b"Dust"
        assert "Gems" in (await discord.slash("table roll", "loot")).text
        anyway = await discord.submit(await discord.click(late, "Reopen"))
        assert b"Gems" in anyway.files["previous.csv"]


async def test_racing_imports_lose_no_version(serving, database):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "loot", LOOT)
        names = ["Gems", "Dust", "Iron", "Silk"]
        replies = await asyncio.gather(
            *(
                discord.slash(
                    "table import", "loot", ("a", name.encode()), user=user, permissions=8
                )
                for user, name in enumerate(names, USER + 50)
            )
        )
    ((stored,),) = query(database, "SELECT text FROM table_entries")
    kept = stored + "".join(reply.files["previous.csv"].decode() for reply in replies)
    assert all(kept.count(name) == 1 for name in ["Gold", *names])


async def test_revealing_a_draw_obeys_the_platonic_rule(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "odd", ("a", b"[[1d7]] rats"))
        await discord.slash("table import", "even", ("a", b"1-7 [[1d6]] rats"))
        odd = await discord.slash("table roll", "odd", private=True)
        even = await discord.slash("table roll", "even", private=True)
        await discord.slash("platonic on", user=MOD)
        assert "check your dice" in (await discord.click(odd, "Reveal")).text
        assert "rats" in (await discord.click(even, "Reveal")).text


async def test_large_dice_in_an_entry_keep_their_share_of_the_draws(serving):
    """A draw that meets them starts again in a worker, and must then draw the same entry."""
    async with serving(settle=0) as discord:
        await discord.slash("table import", "t", ("a", b"Large [[5000d6]]\nSmall"))
        texts = [(await discord.slash("table roll", "t", user=USER + n)).text for n in range(400)]
    # Drawn afresh, the large one would come up 100 times. This is over 5 deviations from both.
    assert sum("Large" in text for text in texts) > 148
