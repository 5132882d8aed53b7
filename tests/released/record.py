"""Adds what is new to the files in `data`, and never changes what they hold.

Run it at a release, with any new command lines to pin:

    python -m tests.released.record "roll 2d6 --seed 1"
"""

import asyncio
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released.interfaces import (
    DATA,
    one_shot,
    recorded,
    slash_commands,
    terminal_flags,
)
from tests.released.running import running_bot


def merged(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return new | {key: merged(value, new.get(key)) for key, value in old.items()}
    return old


def add(name, new):
    entries = merged(recorded(name), new).items()
    lines = (
        json.dumps(dict([each]), ensure_ascii=False, separators=(",", ":")) for each in entries
    )
    body = ",\n".join(line[1:-1] for line in lines)
    (DATA / f"{name}.json").write_text(f"{{\n{body}\n}}\n", encoding="utf-8")


async def registered():
    with TemporaryDirectory() as folder:
        async with running_bot(Path(folder)) as discord:
            return discord.commands


if __name__ == "__main__":
    add("one-shots", {line: one_shot(line) for line in (*recorded("one-shots"), *sys.argv[1:])})
    add("flags", terminal_flags())
    add("slash-commands", slash_commands(asyncio.run(registered())))
