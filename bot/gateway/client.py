"""The Discord client, and the gate that every command passes through."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.commands.declaring import press
from bot.gateway.components import action_of, read_id
from bot.gateway.exchange import Exchange, Services
from bot.gateway.housekeeping import Housekeeping
from bot.gateway.storage import Storage, Tally
from bot.replies.help import Host
from bot.work.calculator import Calculator
from bot.work.painter import Painter
from bot.work.rates import Rates
from bot.work.side_thread import SideThread
from core.errors import BusyError, DicestatError, NotAllowedError

log = logging.getLogger(__name__)

LEAST_PERMISSIONS = discord.Permissions(embed_links=True, attach_files=True)
SECONDS_TO_FINISH = 2.5
SECONDS_TO_ESTIMATE = 3.0
SECONDS_TO_REFUSE = 1.0
_CLICKED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class _Tree(app_commands.CommandTree["DiceBot"]):
    async def interaction_check(self, interaction: discord.Interaction["DiceBot"], /) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return await self.client.admit(interaction, "")
        name = interaction.command.qualified_name if interaction.command else "unknown"
        return await self.client.admit(interaction, f"/{name}")

    async def on_error(
        self, interaction: discord.Interaction["DiceBot"], error: app_commands.AppCommandError, /
    ) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            return
        cause: BaseException = error
        if isinstance(error, app_commands.CommandInvokeError):
            cause = error.original
        elif isinstance(error, app_commands.CommandNotFound):
            cause = DicestatError("That command is gone. Restart Discord to see the current ones.")
        await Exchange.of(interaction).fail(cause)


class DiceBot(commands.AutoShardedBot):
    def __init__(
        self,
        storage: Storage,
        cogs: Sequence[type[commands.Cog]],
        *,
        heavy_workers: int = 1,
        host: Host | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **options,
        )
        self.services = Services(
            storage,
            Tally(storage),
            Rates(),
            Calculator(heavy_workers),
            Painter(),
            SideThread(),
            host or Host(),
        )
        self.housekeeping = Housekeeping(self, storage, self.services.tally)
        self._under_way: set[asyncio.Task[Any]] = set()
        self._stopping = False
        self._cog_kinds = cogs

    async def setup_hook(self) -> None:
        for cog in self._cog_kinds:
            await self.add_cog(cog())
        await self.add_cog(self.housekeeping)
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.error(
                "Discord did not take the list of commands (status %d, code %d). "
                "Those from the last start still work.",
                error.status,
                error.code,
            )
        assert self.application_id is not None
        invite = discord.utils.oauth_url(self.application_id, permissions=LEAST_PERMISSIONS)
        log.info("Invite the bot to a server with %s", invite)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # A slash command has its own task already, and needs no second one to be ignored in.
        if event != "interaction" or args[0].type in _CLICKED:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction["DiceBot"]) -> None:
        custom_id = str(interaction.data.get("custom_id")) if interaction.data else ""
        if not await self.admit(interaction, f"button {action_of(custom_id)}"):
            return
        exchange = Exchange.of(interaction)
        # Until the button is known, in case reading it is slow.
        exchange.manner.private = True
        try:
            # Discord bars a timed-out member's commands, but says nothing of their clicks.
            if isinstance(interaction.user, discord.Member) and interaction.user.is_timed_out():
                raise NotAllowedError("You are timed out in this server.")
            await press(exchange, await read_id(custom_id, self.services.storage))
        except Exception as error:
            await exchange.fail(error)

    async def admit(self, interaction: discord.Interaction["DiceBot"], name: str) -> bool:
        """Begin the exchange, or refuse it. Autocomplete has no `name`, and no way to be told."""
        exchange, task = Exchange(interaction, self.services, name), asyncio.current_task()
        assert task is not None
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        try:
            if self._stopping:
                raise BusyError("The bot is restarting. Try again in a moment.")
            self.services.rates.admit(exchange.caller)
        except BusyError as error:
            if name:
                await exchange.fail(error)
            return False
        if exchange.caller.server_id is not None:
            self.housekeeping.note_activity(exchange.caller.server_id)
        return True

    async def close(self) -> None:
        services, self._stopping = self.services, True
        await self._let_finish(SECONDS_TO_FINISH)
        services.storage.stop_waiting_for_locks()
        await asyncio.gather(services.calculator.estimate_from_now_on(), services.painter.close())
        await self._let_finish(SECONDS_TO_ESTIMATE)
        await services.calculator.close()
        await self._let_finish(SECONDS_TO_REFUSE)
        services.side_thread.close()
        await self.remove_cog(self.housekeeping.qualified_name)
        await super().close()

    async def _let_finish(self, seconds: float) -> None:
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=seconds)
