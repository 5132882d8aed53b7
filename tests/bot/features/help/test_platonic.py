import pytest

from tests.support.messages import text_of


async def refuses_a_d7(table):
    return "check your dice" in text_of(await table.slash("roll", dice="1d7")).lower()


async def test_it_is_off_at_first(table):
    assert not await refuses_a_d7(table)
    assert "Force Platonic Sizes Only [NO]" in text_of(await table.slash("help"))


async def test_a_change_is_announced_and_shown(table):
    result = await table.slash("platonic on", by=table.moderator)
    assert not result.ephemeral
    assert "[YES]" in text_of(result)
    assert "[YES]" in text_of(await table.slash("platonic status", by=table.moderator))
    assert "Force Platonic Sizes Only [YES]" in text_of(await table.slash("help"))
    assert (await table.slash("platonic on", by=table.moderator)).ephemeral

    await table.slash("platonic off", by=table.moderator)
    assert not await refuses_a_d7(table)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("roll", {"dice": "1d6+1d7"}),
        ("roll", {"dice": "1d20 vs 1d7"}),
        ("stats", {"dice": "3d7"}),
        ("compare", {"dice": "1d6; 1d7"}),
        ("attack", {"bonus": "5+1d3", "ac": 15, "damage": "1d6"}),
        ("attack", {"bonus": "5", "ac": 15, "damage": "1d7"}),
        ("doubles", {"sides": 7}),
    ],
)
async def test_every_command_obeys(table, command, options):
    await table.slash("platonic on", by=table.moderator)
    result = await table.slash(command, **options)
    assert result.ephemeral
    assert "check your dice" in text_of(result).lower()


async def test_real_dice_still_roll(table):
    await table.slash("platonic on", by=table.moderator)
    assert not (await table.slash("roll", dice="d2+d4+d6+d8+d10+d12+d20+d100")).ephemeral


async def test_it_survives_a_restart(env, table, new_bot):
    await table.slash("platonic on", by=table.moderator)
    await env.restart_bot(new_bot())
    assert await refuses_a_d7(table)


async def test_servers_do_not_affect_each_other(table, other_table):
    await table.slash("platonic on", by=table.moderator)
    assert await refuses_a_d7(table)
    assert not await refuses_a_d7(other_table)


async def test_it_is_offered_to_moderators_in_servers_only(env):
    command = env.bot.tree.get_command("platonic").to_dict(env.bot.tree)
    assert command["default_member_permissions"] == 1 << 40
    assert (command["contexts"], command["integration_types"]) == ([0], [0])


async def test_help_tells_a_player_the_setting(table):
    assert "rule is off here. Dice of any size" in text_of(await table.slash("help"))
    await table.slash("platonic on", by=table.moderator)
    assert "rule is on here. Only dice with 2, 4, 6" in text_of(await table.slash("help"))
