"""The real command tree, driven offline by simcord."""

from unittest.mock import AsyncMock

import discord
import pytest

from bot.cogs import COGS
from bot.gateway.client import DiceBot
from bot.gateway.storage import Storage
from core.errors import DicestatError
from core.store import Database
from tests.support.messages import PlantedError


class Table:
    """One server with a player, another player and a moderator in its channel."""

    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.player = self.member("player")
        self.other = self.member("other")
        self.moderator = self.member("moderator", moderate_members=True)

    def member(self, name, **permissions):
        role = self.guild.create_role("role", permissions=discord.Permissions(**permissions))
        return self.guild.add_member(self.env.create_user(name), roles=[role])

    async def slash(self, command, /, *, by=None, **options):
        return await (by or self.player).slash(self.channel, command, **options)

    async def click(self, result, label, *, by=None):
        return await (by or self.player).click(result.response, label=label)

    async def show(self, result, *, by=None):
        """The notice of a secret roll follows the private answer."""
        return await (by or self.player).click(result.followups[-1], label="Show")


@pytest.fixture
def new_bot(tmp_path, monkeypatch):
    # simcord does not wait for other processes. Workers and charts are tested in tests/process.
    async def in_place(self, user, call):
        return call()

    monkeypatch.setattr("bot.work.scheduler.Scheduler._briefly", in_place)
    monkeypatch.setattr("bot.work.scheduler.Scheduler.paint", AsyncMock(return_value=None))
    # A test types far faster than a player.
    monkeypatch.setattr("bot.work.admission.SECONDS_AT_ONCE", 60)
    storages = []

    def make():
        storages.append(Storage(Database.open(tmp_path / "dicestat.db")))
        return DiceBot(storages[-1], COGS, shard_count=1)

    yield make
    for storage in storages:
        storage.close()


@pytest.fixture
def simcord_bot(new_bot):
    return new_bot()


@pytest.fixture
def env(simcord_env):
    yield simcord_env
    # simcord counts whatever reaches the error handler as a fault, and refusals go there too.
    for error in simcord_env.errors:
        assert isinstance(getattr(error, "original", error), DicestatError | PlantedError), error


@pytest.fixture
def table(env):
    return Table(env)


@pytest.fixture
def other_table(env):
    return Table(env)
