import re
from unittest.mock import Mock

import pytest

from bot.features.help.replies import TOPICS
from tests.support.messages import PlantedError, fields_of, text_of


async def test_stats_of_3d12(table):
    result = await table.slash("stats", dice="3d12")
    assert result.response.embeds[0].title == "3d12 (3 size-12 dice)"
    fields = fields_of(result)
    assert [fields[name] for name in ("Minimum", "Average", "Maximum")] == ["3", "19.5", "36"]
    assert fields["Spread"].endswith("Standard deviation 5.98")  # the root of 3 × 143/12


async def test_the_typical_roll_is_new_each_time_and_adds_up(table):
    seen = set()
    for _ in range(4):
        typical = fields_of(await table.slash("stats", dice="8d20"))["Typical roll"]
        *faces, total = map(int, re.findall(r"\d+", typical))
        assert (len(faces), sum(faces)) == (8, total)
        seen.add(tuple(faces))
    assert len(seen) == 4


async def test_the_ways_of_2d4(table):
    grid = fields_of(await table.slash("stats", dice="2d4"))["Ways to get each total, out of 16"]
    assert [row.split()[:3] for row in grid.strip("`\n").splitlines()] == [
        ["2", "1", "6.25%"],
        ["3", "2", "12.5%"],
        ["4", "3", "18.75%"],
        ["5", "4", "25%"],
        ["6", "3", "18.75%"],
        ["7", "2", "12.5%"],
        ["8", "1", "6.25%"],
    ]


async def test_a_roll_shows_each_die_and_a_large_total(table):
    result = await table.slash("roll", dice="2d4")
    found = re.fullmatch(r"\[([1-4]), ([1-4])\]\n# (\d)", result.response.embeds[0].description)
    assert int(found[1]) + int(found[2]) == int(found[3])
    assert not result.ephemeral


async def test_a_long_roll_comes_with_a_file(table):
    result = await table.slash("roll", dice="5000d6")
    assert [file.filename for file in result.response.attachments] == ["dice.txt"]


async def test_bad_input_is_answered_in_private(table):
    result = await table.slash("roll", dice="2d6+")
    assert result.ephemeral
    assert "^" in text_of(result)
    assert "For example" in text_of(result)


async def test_an_unexpected_error_gets_an_apology_and_a_traceback(table, monkeypatch, caplog):
    monkeypatch.setattr("bot.features.roll.commands.flip", Mock(side_effect=PlantedError))
    result = await table.slash("flip")
    assert result.ephemeral
    assert "Sorry" in text_of(result)
    assert "Traceback" in caplog.text
    assert "PlantedError" in caplog.text


async def test_doubles_and_flip(table):
    assert fields_of(await table.slash("doubles"))["Expected"] == "16.7"
    assert re.search("# (Heads|Tails)", text_of(await table.slash("flip")))
    heads, tails = re.search(
        r"(\d+) heads?, (\d+) tails?", text_of(await table.slash("flip", coins=9))
    ).groups()
    assert int(heads) + int(tails) == 9


async def test_commands_work_in_direct_messages(env):
    assert "19.5" in text_of(await env.create_user("someone").slash("stats", dice="3d12"))


async def test_all_but_platonic_are_offered_everywhere(env):
    for command in env.bot.tree.get_commands():
        sent = command.to_dict(env.bot.tree)
        if command.name != "platonic":
            assert (sent["contexts"], sent["integration_types"]) == ([0, 1, 2], [0, 1])


@pytest.mark.parametrize("topic", TOPICS)
async def test_help_has_topics(table, topic):
    assert TOPICS[topic].title in text_of(await table.slash("help", topic=topic))
