"""The one-shot commands and the slash commands may grow, and never change."""

import pytest

from core.errors import DicestatError
from core.parser import parse
from tests.released.interfaces import (
    differences,
    one_shot,
    recorded,
    slash_commands,
    terminal_flags,
)
from tests.released.running import running_bot

ONE_SHOTS = recorded("one-shots")


def test_what_a_refusal_carries():
    with pytest.raises(DicestatError) as refused:
        parse("2d6r1")
    error = refused.value
    assert (error.text, tuple(error.span), error.offers) == ("2d6r1", (3, 5), ("2d6ro1", "2d6rr1"))
    assert isinstance(error.message, str)


@pytest.mark.parametrize("command_line", ONE_SHOTS)
def test_a_one_shot_command(command_line):
    assert list(differences(ONE_SHOTS[command_line], one_shot(command_line))) == []


def test_the_terminal_commands_and_their_flags():
    assert list(differences(recorded("flags"), terminal_flags())) == []


async def test_the_slash_commands(tmp_path):
    async with running_bot(tmp_path) as discord:
        registered = slash_commands(discord.commands)
    assert list(differences(recorded("slash-commands"), registered)) == []


@pytest.mark.parametrize(
    ("new", "is_compatible"),
    [({"a": [1], "b": 2}, True), ({"a": [2]}, False), ({"a": [1, 1]}, False), ({"b": [1]}, False)],
)
def test_only_an_addition_passes(new, is_compatible):
    assert any(differences({"a": [1]}, new)) is not is_compatible
