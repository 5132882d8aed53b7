"""Kills the real bot while it writes, and fills its disk. Linux only."""

import argparse
import asyncio
import itertools
import random
import shutil
import signal
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.hosting import DICESTAT, ROOT, server, user, verdict
from benchmarks.writes import TABLE_ROWS, WRITES, is_acknowledged
from tests.standin import MOD, Discord
from tests.standin.machine import is_sound, query

# The audit reads the whole file after each kill, so each series has a new one.
SERIES, KILLS_IN_A_SERIES, SERIES_AT_ONCE = 10, 100, 2
LONGEST_RUN_SECONDS = 0.5
LARGEST_DISK_TO_FILL = 64 * 2**20

HOLDERS = {kind: f"SELECT place FROM {write.holders}" for kind, write in WRITES.items()}
# Each roll is in its channel's record, has a receipt and has changed its counter; or none of these.
HALF_DONE = """
    SELECT place FROM fights WHERE state LIKE '%Troll%' AND (
        SELECT count(*) FROM record WHERE place = fights.place AND text LIKE '%takes 7%'
    ) + (SELECT count(*) FROM receipts WHERE place = fights.place) + (state LIKE '%[23, 30,%')
    NOT IN (0, 3)
    UNION SELECT place FROM characters WHERE name = 'Zed' AND (entries LIKE '%true, [2, 3,%')
    != EXISTS (SELECT 1 FROM keepsakes WHERE place = characters.place
    AND json_extract(text, '$[4]') != '')
    UNION SELECT place FROM characters WHERE name = 'Mira Vale' AND imported = '{}'
"""
PARTIAL_TABLES = (
    "SELECT id FROM tables WHERE ? != (SELECT count(*) FROM table_entries WHERE table_id = id)"
)


@dataclass
class Ledger:
    """Each change is made in a server of its own, so none can hide the loss of another."""

    numbers: Iterator[int] = field(default_factory=itertools.count)
    acknowledged: list[tuple[str, int]] = field(default_factory=list)
    lost: set[tuple[str, int]] = field(default_factory=set)
    unsound: int = 0
    half_done: set[tuple[str]] = field(default_factory=set)

    def audit(self, database: Path) -> None:
        held = {kind: set(query(database, statement)) for kind, statement in HOLDERS.items()}
        self.lost |= {
            (kind, guild)
            for kind, guild in self.acknowledged
            if (f"server:{guild}",) not in held[kind]
        }
        self.unsound += not is_sound(database) or bool(query(database, PARTIAL_TABLES, TABLE_ROWS))
        self.half_done |= set(query(database, HALF_DONE))


async def keep_writing(discord: Discord, ledger: Ledger, kind: str) -> None:
    for number in ledger.numbers:
        if await is_acknowledged(discord, kind, number):
            ledger.acknowledged.append((kind, server(number)))


async def _next_acknowledgement(discord: Discord, ledger: Ledger, kind: str) -> None:
    before = len(ledger.acknowledged)
    await discord.expect(lambda: kind in dict(ledger.acknowledged[before:]), f"a {kind}")


async def kill_during_writes(discord: Discord, database: Path, kills: int, seed: int = 0) -> Ledger:
    ledger, moments = Ledger(), random.Random(seed)
    # Each kind is awaited in turn, or the kill would always come before the slowest.
    for awaited in itertools.islice(itertools.cycle(reversed(HOLDERS)), kills):
        writers = [asyncio.create_task(keep_writing(discord, ledger, kind)) for kind in HOLDERS]
        await _next_acknowledgement(discord, ledger, awaited)
        await asyncio.sleep(moments.uniform(0, LONGEST_RUN_SECONDS))
        for writer in filter(asyncio.Task.done, writers):
            writer.result()
        await discord.stop(signal.SIGKILL)
        for writer in writers:
            writer.cancel()
        await asyncio.gather(*writers, return_exceptions=True)
        # The bot comes first, so that it is the one to recover the file.
        await discord.start()
        ledger.audit(database)
    return ledger


async def _series(seed: int) -> tuple[Counter[str], Counter[str]]:
    with TemporaryDirectory() as folder:
        database = Path(folder, "dicestat.db")
        async with Discord(DICESTAT, {"DICESTAT_DB": str(database)}, ROOT, settle=0) as discord:
            ledger = await kill_during_writes(discord, database, KILLS_IN_A_SERIES, seed)
    faults = {
        "changes lost": len(ledger.lost),
        "rolls parted from their changes": len(ledger.half_done),
        "unsound files": ledger.unsound,
        "processes left behind": len(discord.leftovers),
    }
    lost = [kind for kind, _ in ledger.lost]
    print(f"Series {seed + 1}: {len(ledger.acknowledged):,} changes, {faults} {lost}", flush=True)
    return Counter(kind for kind, _ in ledger.acknowledged), Counter(faults)


def _run_series(seed: int) -> tuple[Counter[str], Counter[str]]:
    return asyncio.run(_series(seed))


def report_kills() -> bool:
    kinds, faults = Counter[str](), Counter[str]()
    with ProcessPoolExecutor(SERIES_AT_ONCE) as pool:
        for acknowledged, found in pool.map(_run_series, range(SERIES)):
            kinds.update(acknowledged)
            faults.update(found)
    kills = SERIES * KILLS_IN_A_SERIES
    print(f"{kills:,} SIGKILLs, {kinds.total():,} changes acknowledged: {dict(kinds)}")
    return _report_zeros(faults)


def fill(filler: Path) -> None:
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


async def try_everything(discord: Discord, ledger: Ledger) -> tuple[int, int]:
    """How many changes were refused, and how many rolls were answered wrongly."""
    refused = wrong = 0
    for kind, number in zip(list(HOLDERS) * 10, ledger.numbers, strict=False):
        if await is_acknowledged(discord, kind, number):
            ledger.acknowledged.append((kind, server(number)))
        else:
            refused += 1
        # One player who sent them all would be over the limit on commands.
        roll = partial(discord.slash, "roll", user=user(number))
        wrong += (await roll("1d6")).ephemeral
        wrong += "check your dice" not in (await roll("1d7")).text.lower()
    return refused, wrong


async def report_full_disk(disk: Path) -> bool:
    with TemporaryDirectory(dir=disk) as folder:
        database, filler = Path(folder, "dicestat.db"), Path(folder, "filler")
        ledger = Ledger(itertools.count(1))
        async with Discord(DICESTAT, {"DICESTAT_DB": str(database)}, ROOT, settle=0) as discord:
            await discord.slash("platonic on", user=MOD)
            fill(filler)
            stages = {"filled while running": await try_everything(discord, ledger)}
            for stop in (signal.SIGKILL, signal.SIGTERM):
                filler.unlink()
                await discord.restart()
                await discord.slash("saved set", "mace", f"1d6+{stop:d}")
                await discord.stop(stop)
                fill(filler)
                await discord.start()
                stages[f"started full after {stop.name}"] = await try_everything(discord, ledger)
            filler.unlink()
            stages["room again"] = await try_everything(discord, ledger)
        ledger.audit(database)
    print("A full disk:")
    for stage, (refused, _) in stages.items():
        print(f"  {stage}: {refused} changes refused")
    return _report_zeros(
        {
            "changes lost": len(ledger.lost),
            "unsound files": ledger.unsound,
            "wrong rolls": sum(wrong for _, wrong in stages.values()),
            "refusals with room": stages["room again"][0],
            "tracebacks": discord.output.count("Traceback"),
        }
    )


def _report_zeros(counts: dict[str, int]) -> bool:
    for name, count in counts.items():
        print(f"  {count} {name}; target 0: {verdict(not count)}")
    return not any(counts.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fill", type=Path, metavar="FOLDER", help="a small disk, to fill instead")
    disk = parser.parse_args().fill
    if disk and shutil.disk_usage(disk).total > LARGEST_DISK_TO_FILL:
        parser.error(f"--fill takes a file system of at most {LARGEST_DISK_TO_FILL >> 20} MB")
    return 0 if (asyncio.run(report_full_disk(disk)) if disk else report_kills()) else 1


if __name__ == "__main__":
    raise SystemExit(main())
