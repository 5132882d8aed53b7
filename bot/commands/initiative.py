"""/init, and the buttons under a fight."""

from bot.commands.context import Context
from bot.commands.declaring import Command


class StartFight(Command, name="init start"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class JoinFight(Command, name="init join"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class AddToFight(Command, name="init add"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class NextTurn(Command, name="init next"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ShowFight(Command, name="init show"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ChangeHitPoints(Command, name="init hp"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class RemoveFromFight(Command, name="init remove"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class EndFight(Command, name="init end"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError
