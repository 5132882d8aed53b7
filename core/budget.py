"""The time that work may take where it now runs, and how it says that it needs more."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_ends_at = ContextVar("ends_at", default=math.inf)


class Overrun(BaseException):
    """The work must start again somewhere with more time. No `except Exception` may swallow it."""

    def __init__(self, seconds: float = 0.0) -> None:
        super().__init__(seconds)
        self.seconds = seconds


def within(seconds: float, call: Callable[[], T]) -> T:
    before = _ends_at.set(time.thread_time() + seconds)
    try:
        return call()
    finally:
        _ends_at.reset(before)


def expect(seconds: float = 0.0) -> None:
    """Say that this much processor time is about to be used. Raises `Overrun` if less is left."""
    if time.thread_time() + seconds > _ends_at.get():
        raise Overrun(seconds)
