"""The log, which never holds the token or a secret roll."""

import asyncio
import logging
import os
import traceback
from typing import Any

import discord

log = logging.getLogger(__name__)


class _Discreet(logging.Formatter):
    """An error's message may quote a secret roll or a token, so only its kind is written."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "…")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        chain: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join(map(_without_message, reversed(chain)))


def _without_message(error: BaseException) -> str:
    kind = type(error).__name__
    if isinstance(error, discord.HTTPException):
        kind += f" (status {error.status}, code {error.code})"
    elif isinstance(error, OSError) and error.errno:
        kind += f" ({os.strerror(error.errno)})"
    # A worker puts its own frames in a note.
    frames = [*traceback.format_tb(error.__traceback__), *getattr(error, "__notes__", ())]
    return f"Traceback (most recent call last):\n{''.join(frames)}{kind}"


def log_stray_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio's own handler would print the task, and its error's message with it."""
    log.error("A background task failed", exc_info=context.get("exception"))


def start_logging(token: str) -> None:
    # A line is written for every command, and these would be looked up for each in vain.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None  # as the Logging HOWTO advises
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    # The bot has no use for voice, and the warnings about its libraries only alarm.
    logging.getLogger("discord.client").addFilter(lambda record: "voice" not in str(record.msg))
