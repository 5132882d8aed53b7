"""Jobs for worker processes, which import them by name."""

import os
import time
from pathlib import Path

from core.budget import expect


def identity():
    return os.getpid(), os.nice(0), os.environ.get("DISCORD_TOKEN")


def spin():
    while True:
        pass


def hoard():
    heap = []
    while True:
        heap.append(b"x" * 2**20)
        time.sleep(0.001)


def refuse():
    raise KeyError("refused")


def after_file(path, needs, seconds):
    """Stays busy until the test makes the file, unless it is asked for an estimate."""
    expect(needs if seconds else 0)
    while seconds and not Path(path).exists():
        time.sleep(0.01)
    return ("exact" if seconds else "estimate"), time.time_ns()


def die_unless_estimating(seconds):
    expect(seconds)
    return os._exit(1) if seconds else "estimate"


def needing(seconds):
    """Where it ran, once it has been allowed that long."""
    expect(seconds)
    return os.getpid(), os.nice(0)


def busy_for(seconds):
    """Takes that long without saying so."""
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return os.nice(0)
