"""/saved."""

from tests.support.messages import labels, text_of, total


async def test_saved_rolls(table, other_table):
    await table.slash("saved set", name="Sword", dice="1d20+7")
    await table.slash("saved set", name="axe", dice="1d12")
    assert "2d20kh1" in text_of(await table.slash("roll", dice="sword+1d4 adv"))
    assert "65%" in text_of(await table.slash("stats", dice="sword vs 15"))
    assert "Best on average: **sword**" in text_of(await table.slash("compare", dice="sword; axe"))
    assert "sword+axe" in labels(await table.slash("roll", dice="sword axe"))
    assert "1d20+axe" in labels(await table.slash("roll", dice="1d20 axe"))

    assert (await table.slash("roll", dice="sword", by=table.other)).ephemeral
    borrowed = await table.click(await table.slash("roll", dice="sword"), "Again", by=table.other)
    assert "1d20+7" in text_of(borrowed)

    assert "It was `1d12`" in text_of(await table.slash("saved set", name="AXE", dice="2d6"))
    await table.slash("saved delete", name="sword")
    assert text_of(await table.slash("saved list")) == "Saved rolls\n**AXE** `2d6`"


async def test_rolls_of_the_whole_server(table):
    options = {"name": "trap", "dice": "3d1", "server": True}
    assert "Only moderators" in text_of(await table.slash("saved set", **options))
    await table.slash("saved set", **options, by=table.moderator)
    assert total(await table.slash("roll", dice="trap")) == 3
    assert "the server's" in text_of(await table.slash("saved delete", name="trap"))
    await table.slash("saved set", name="trap", dice="5d1")
    assert total(await table.slash("roll", dice="trap")) == 5


async def test_a_copy_is_shown_as_the_dice_that_it_took(table):
    await table.slash("saved set", name="axe", dice="1d12")
    await table.slash("saved set", name="rage", dice="axe+2 # rage")
    await table.slash("saved set", name="axe", dice="2d6")
    assert "**rage** `1d12+2 # rage`" in text_of(await table.slash("saved list"))
    again = text_of(await table.slash("saved set", name="rage", dice="axe+2 # rage"))
    assert "`2d6+2 # rage`\nIt was `1d12+2 # rage`" in again


async def test_a_roll_may_be_made_from_itself_any_number_of_times(table):
    await table.slash("saved set", name="pot", dice="1d1")
    for _ in range(25):
        await table.slash("saved set", name="pot", dice="pot+1")
    assert total(await table.slash("roll", dice="pot")) == 26
