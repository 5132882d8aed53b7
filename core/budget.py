"""What work may cost. It counts its steps as it goes, and nothing predicts its time.

A step is about one operation of Python's on small numbers. Work says how many it is about to take,
and how much memory, before anything that cannot be interrupted. Two things may then stop it:

- A `Budget` is what one question may cost. When that is spent, an estimate must do.
- `within` is the time that work has where it now runs. After that it starts again elsewhere.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar, copy_context
from time import thread_time
from typing import Protocol, Self, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

DEFAULT_SECONDS = 8.0
STEPS_A_SECOND = 15e6
# With the interpreter itself, this keeps a process near 200 MB.
MOST_BYTES = 150e6

# Reading the clock is itself worth a dozen steps.
_STEPS_UNWATCHED = 10_000
# The first rounds of a loop are only a hint of the rest, so it must look this much too long.
_CLEARLY = 3


class OverBudgetError(Exception):
    """Exact work is too long or too large, or has no method."""


class Overrun(BaseException):
    """The work must start again somewhere with more time. No `except Exception` may swallow it."""

    def __init__(self, seconds: float = 0.0) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class Budget:
    """So many seconds' worth of steps, and no more than any budget around it has left.

    The steps decide, so that a question has the same answer each time. The clock is the net for
    steps that were counted too low, or a machine that is slow.
    """

    def __init__(self, seconds: float) -> None:
        self._outer = _budget.get()
        self.left = self._whole = seconds * STEPS_A_SECOND
        self.ends_at = thread_time() + 1.25 * seconds + 1
        if self._outer:
            self.left = self._whole = min(self.left, self._outer.left)
            self.ends_at = min(self.ends_at, self._outer.ends_at)
        self.watched_at = self.left

    def __enter__(self) -> Self:
        self._before = _budget.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _budget.reset(self._before)
        if self._outer:
            self._outer.left -= self._whole - self.left


_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)
_ends_at = ContextVar("ends_at", default=math.inf)


def seconds_left() -> float:
    budget = _budget.get()
    return budget.left / STEPS_A_SECOND if budget else DEFAULT_SECONDS


def spend(steps: float, memory: float = 0) -> None:
    """Before so many steps, with so many bytes in use. Outside a budget, only `within` applies."""
    budget = _budget.get()
    if budget is None:
        return expect(steps / STEPS_A_SECOND) if steps > _STEPS_UNWATCHED else None
    if steps > budget.left or memory > MOST_BYTES:
        raise OverBudgetError
    budget.left -= steps
    if budget.watched_at - budget.left > _STEPS_UNWATCHED:
        budget.watched_at = budget.left
        expect(steps / STEPS_A_SECOND)
        if thread_time() > budget.ends_at:
            raise OverBudgetError
    return None


class Rounds(Protocol[T_co]):
    def __iter__(self) -> Iterator[T_co]: ...

    def __len__(self) -> int: ...


def paced(rounds: Rounds[T]) -> Iterator[T]:
    """The rounds of a loop, which gives way early if at this pace it clearly cannot end."""
    budget = _budget.get()
    at_first = budget.left if budget else 0
    for done, each in enumerate(rounds):
        if budget and (at_first - budget.left) * len(rounds) > _CLEARLY * at_first * (done + 1):
            raise OverBudgetError
        yield each


def first_to_finish(*methods: Callable[[], T]) -> T:
    """Methods that give the same answer take turns, each time with more of the budget."""
    for share in (1 / 200, 1 / 25, 1):
        for method in methods:
            with suppress(OverBudgetError), Budget(share * seconds_left()):
                return method()
    raise OverBudgetError


def share_of(seconds: float, rolls: int) -> float:
    """However short the time for a question, a roll that takes next to none is still exact."""
    return max(seconds / rolls, 0.01)


def within(seconds: float, call: Callable[[], T]) -> T:
    # In a context of its own, since an overrun may strike between any two lines.
    context = copy_context()
    context.run(_ends_at.set, thread_time() + seconds)
    return context.run(call)


def expect(seconds: float = 0.0) -> None:
    """Say that this much processor time is about to be used. Raises `Overrun` if less is left."""
    if thread_time() + seconds > _ends_at.get():
        raise Overrun(seconds)
