"""The cogs, one for each feature. They translate slash commands into that feature's commands."""

from collections import defaultdict
from typing import Any, cast

from discord import Permissions, app_commands
from discord.ext.commands import Cog, CogMeta

from bot.features import commands, families
from bot.gateway.slash import slash
from bot.kit.declaring import Face, Family

# Each top-level command must say where it is offered, or it takes the portal's default.
_EVERYWHERE: dict[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(
        guild=True, dm_channel=True, private_channel=True
    ),
    "allowed_installs": app_commands.AppInstallationType(guild=True, user=True),
}
_FOR_STAFF: dict[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(guild=True),
    "allowed_installs": app_commands.AppInstallationType(guild=True),
    "default_permissions": Permissions(moderate_members=True),
}


def _group(family: Family) -> app_commands.Group:
    where = _FOR_STAFF if family.for_staff else _EVERYWHERE
    return app_commands.Group(name=family.word, description=family.summary, **where)


def _cogs() -> list[type[Cog]]:
    groups = {family.word: _group(family) for family in families()}
    bodies: dict[str, dict[str, object]] = defaultdict(dict)
    for command in commands(Face.DISCORD):
        feature = command.__module__.split(".")[2]
        word, _, within = command.slash_name.partition(" ")
        if within:
            groups[word].add_command(slash(command))
        bodies[feature][word] = groups[word] if within else slash(command, **_EVERYWHERE)
    return [cast(type[Cog], CogMeta(name.title(), (Cog,), body)) for name, body in bodies.items()]


COGS = _cogs()
