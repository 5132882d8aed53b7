import pkgutil
from importlib import import_module
from unittest.mock import Mock

import pytest

from bot import features
from bot.features.help.replies import TOPICS
from bot.kit.declaring import OVERVIEW, Command, Face
from tests.support.messages import PlantedError, text_of


async def test_bad_input_is_answered_in_private(table):
    result = await table.slash("roll", dice="2d6+")
    assert result.ephemeral
    assert "^" in text_of(result)
    assert "For example" in text_of(result)


async def test_an_unexpected_error_gets_an_apology_and_a_traceback(table, monkeypatch, caplog):
    monkeypatch.setattr("bot.features.roll.pastimes.flip", Mock(side_effect=PlantedError))
    result = await table.slash("flip")
    assert result.ephemeral
    assert "Sorry" in text_of(result)
    assert "Traceback" in caplog.text
    assert "PlantedError" in caplog.text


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


def test_every_command_is_in_a_file_that_is_listed():
    for module in pkgutil.walk_packages(features.__path__, "bot.features."):
        import_module(module.name)
    assert {each for face in Face for each in features.commands(face)} == set(
        Command.__subclasses__()
    )


def test_every_example_is_on_a_page_of_help():
    examples = (each for command in features.commands(Face.DISCORD) for each in command.examples)
    assert {example.topic for example in examples} <= {OVERVIEW, *TOPICS}
