"""/character"""

from bot.commands.context import Context
from bot.commands.declaring import Command


class SetCharacter(Command, name="character set"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class UseCharacter(Command, name="character use"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ShowCharacter(Command, name="character show"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ListCharacters(Command, name="character list"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ExportCharacter(Command, name="character export"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class ImportCharacter(Command, name="character import"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError


class DeleteCharacter(Command, name="character delete"):
    async def run(self, context: Context) -> None:
        raise NotImplementedError
