"""The inside of a worker: read a pickled call, make it, write the pickled result.

A worker ends itself when its parent is gone or when it grows past its memory cap.
"""

import _thread
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable

import psutil

from bot.work import LENGTH
from core.budget import Overrun, expect

_WATCH_SECONDS = 0.025


def main(parent_id: int, niceness: int, memory_cap: int) -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to decide what stops.
    # `_watch` sends the same signal, so that work which has used up its allowance stops.
    signal.signal(signal.SIGINT, lambda *_: expect())
    _confine(niceness, memory_cap)
    # The kernel reports only a death that comes after it was asked to.
    if sys.platform == "linux" and os.getppid() != parent_id:
        return
    working = threading.Event()
    parent = psutil.Process(parent_id)
    threading.Thread(target=_watch, args=(working, parent, memory_cap), daemon=True).start()
    calls, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    while header := calls.read(LENGTH.size):
        working.set()
        result = _attempt(pickle.loads(calls.read(*LENGTH.unpack(header))))
        working.clear()
        results.write(LENGTH.pack(len(result)) + result)
        results.flush()


def _attempt(call: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps(call())
    except Overrun as overrun:
        return pickle.dumps(overrun)
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        return pickle.dumps(error)


def _confine(niceness: int, memory_cap: int) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(niceness)
    if sys.platform == "linux":
        # The kernel acts even while one long multiplication keeps `_watch` from running.
        import ctypes
        import resource

        set_signal_on_parent_death = 1
        ctypes.CDLL(None).prctl(set_signal_on_parent_death, signal.SIGKILL)
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY:
            # Twice the cap, because this also counts memory that is reserved and never touched.
            resource.setrlimit(resource.RLIMIT_DATA, (2 * memory_cap, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _watch(working: threading.Event, parent: psutil.Process, memory_cap: int) -> None:
    own = psutil.Process()
    while working.wait():
        time.sleep(_WATCH_SECONDS)
        if own.memory_info().rss > memory_cap or not parent.is_running():
            os._exit(1)
        _thread.interrupt_main()
