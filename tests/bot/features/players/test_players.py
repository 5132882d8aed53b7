"""/luck and /forget."""

import re

from tests.support.messages import text_of


async def test_luck_counts_natural_faces_of_public_rolls(env, table, new_bot):
    assert "Too few" in text_of(await table.slash("luck"))
    await table.slash("roll", dice="60d6kh1")
    await table.slash("roll", dice="7d6", private=True)
    await table.slash("roll", dice="7d6", gm=table.moderator)
    await table.slash("stats", dice="7d6")
    await table.slash("roll", dice="5d6+3d20", by=table.other)
    assert "d6 · 60 rolls" in text_of(await table.slash("luck"))
    await env.bot.services.tally.flush()
    await env.restart_bot(new_bot())
    server = text_of(await table.slash("luck", server=True))
    assert re.search(r"d6 · 65 rolls.* uneven (?s:.*)Too few rolls to tell: d20 \(3\)", server)


async def test_forget_asks_first(table):
    await table.slash("saved set", name="sword", dice="1d20+7")
    await table.slash("roll", dice="sword")
    await table.click(await table.slash("forget"), "Cancel")
    assert "sword" in text_of(await table.slash("saved list"))
    await table.click(await table.slash("forget"), "Delete everything")
    assert "None yet" in text_of(await table.slash("saved list"))
    assert "d20 ·" not in text_of(await table.slash("luck"))
