"""The Python names, the one-shot commands and the slash commands may grow, and never change."""

from pkgutil import resolve_name

import pytest

from core.errors import DicestatError
from core.parser import parse
from tests.released.interfaces import (
    differences,
    one_shot,
    recorded,
    shape,
    slash_commands,
    terminal_flags,
)
from tests.released.running import running_bot

NAMES, ONE_SHOTS = recorded("names"), recorded("one-shots")


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name(name):
    assert list(differences(NAMES[name], shape(resolve_name(name)))) == []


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
    ("function", "is_compatible"),
    [
        (lambda text, count=1, *, loud=False: 0, True),
        (lambda text, count=1, more=2, *, loud=False, extra=None: 0, True),
        (lambda words, count=1, *, loud=False: 0, False),
        (lambda text, count=2, *, loud=False: 0, False),
        (lambda text, more=2, count=1, *, loud=False: 0, False),
        (lambda text, count=1: 0, False),
        (lambda text, count=1, *, loud=False, extra: 0, False),
    ],
)
def test_only_an_addition_passes(function, is_compatible):
    released = shape(lambda text, count=1, *, loud=False: 0)
    assert any(differences(released, shape(function))) is not is_compatible
