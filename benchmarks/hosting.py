"""Starts dicestat, or the bare bot, against the loopback stand-in for Discord."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.standin import G1, USER, Discord

DICESTAT = (sys.executable, "-m", "bot", "serve")
BARE_BOT = (sys.executable, "-m", "benchmarks.bare_bot")
ROOT = Path(__file__).parents[1]
REFUSED = 0xE69F00  # the colour of a refusal's embed


@asynccontextmanager
async def hosted(argv: tuple[str, ...] = DICESTAT) -> AsyncIterator[Discord]:
    with TemporaryDirectory() as folder:
        settings = {"DICESTAT_DB": str(Path(folder, "dicestat.db"))}
        async with Discord(argv, settings, ROOT, settle=0) as discord:
            yield discord


def server(number: int) -> int:
    return int(G1) + (number << 22)


def user(number: int) -> int:
    return int(USER) + 100 + number


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
