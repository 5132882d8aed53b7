"""What a game's rules are made of. A check is a fold.

It has some dice, a starting state, a step from a state and one die's face to the next state, and a
verdict on the last state. The roller follows one path through these, and the odds follow them all,
so the two agree by construction. A game is a frozen dataclass whose fields are its options.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar, dataclass_transform

State = TypeVar("State", bound=Hashable)

MOST_DICE = 100
MOST_MODIFIER = 99


class Kind(NamedTuple):
    """A kind of die, whose faces are 1 to `sides`. If it has `symbols`, they are shown instead."""

    key: str
    label: str
    sides: int
    symbols: tuple[str, ...] = ()

    def shown(self, face: int) -> str:
        return self.symbols[face - 1] if self.symbols else str(face)


# How many of each kind, in the order in which they are rolled and shown.
Handful: TypeAlias = Mapping[Kind, int]


class Result(NamedTuple):
    """One of a game's outcomes.

    `is_pushed`: the option `push` takes the follow-up after it. `has_cost`: a player may prefer a
    lesser success.
    """

    name: str
    is_success: bool = False
    is_pushed: bool = False
    has_cost: bool = False


class Verdict(NamedTuple):
    """Keys of `outcomes` and `events`. There is no outcome where it hangs on a missing target."""

    outcome: str | None
    score: int | None = None
    events: tuple[str, ...] = ()


class FollowUp(NamedTuple, Generic[State]):
    """The fold goes on from `state`, with `dice`.

    For display only, `replaces` says which dice on the table give way. If it matches more of a kind
    than are rolled, the first ones do.
    """

    key: str
    label: str
    state: State
    dice: Handful
    replaces: Callable[[Kind, int], bool] = lambda kind, face: True


class Written(Enum):
    NUMBER = auto()  # 7
    SIGNED = auto()  # +5
    DIE = auto()  # d8
    THREE = auto()  # 12/13/14


class Place(Enum):
    MAIN = auto()  # its value alone, straight after the game's key
    NAMED = auto()  # hunger 2
    COUNTED = auto()  # 2a, or 2 ability
    FLAG = auto()  # push


class Option(NamedTuple):
    name: str
    default: Any
    place: Place
    help: str
    low: int = 0
    high: int = 0
    written: Written = Written.NUMBER
    aliases: tuple[str, ...] = ()

    @property
    def is_required(self) -> bool:
        return self.default is MISSING


def option(
    place: Place,
    help: str,
    low: int = 0,
    high: int = 0,
    *,
    default: Any = MISSING,
    written: Written = Written.NUMBER,
    aliases: tuple[str, ...] = (),
) -> Any:
    """A field of a game. The canonical spelling has them in the order of their declaration."""
    return field(default=default, metadata={"details": (place, help, low, high, written, aliases)})


def flag(help: str, *, default: bool = False, aliases: tuple[str, ...] = ()) -> Any:
    return option(Place.FLAG, help, default=default, aliases=aliases)


def modifier(*, default: int = 0) -> Any:
    ends = (-MOST_MODIFIER, MOST_MODIFIER)
    return option(Place.MAIN, "added to the roll", *ends, default=default, written=Written.SIGNED)


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun}es" if noun.endswith("s") else f"{count} {noun}s"


def against(count: int, needed: int, noun: str = "success", *, spare: str = "extra") -> str:
    """For `tell`: "4 hits, 1 net", or "2 successes, 1 short"."""
    told = counted(count, noun)
    if count > needed:
        return f"{told}, {count - needed} {spare}"
    return f"{told}, {needed - count} short" if count < needed and needed > 1 else told


@dataclass_transform(
    frozen_default=True, kw_only_default=True, field_specifiers=(option, flag, modifier)
)
class Game(ABC, Generic[State]):
    """One check of one game. Options that do not go together raise in `__post_init__`."""

    key: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    title: ClassVar[str]  # with its edition
    rules: ClassVar[str]  # a few sentences for /help, with any ruling that was ours to make
    examples: ClassVar[tuple[str, ...]]
    outcomes: ClassVar[Mapping[str, Result]]  # from worst to best
    events: ClassVar[Mapping[str, str]] = {}
    # What a verdict's score is, if it has one: "Successes", "Total".
    score_name: ClassVar[str] = ""
    is_pool: ClassVar[bool] = False  # then its odds also list the chance of each score
    counts_shortfall: ClassVar[bool] = False  # failing by less is a gain, as in defending
    # Other bots' spellings: a pattern for the start of a request, and what it stands for.
    # Options may follow. The second kind is refused, with the offers made from the match's groups.
    short_forms: ClassVar[Mapping[str, str]] = {}
    doubtful_forms: ClassVar[Mapping[str, Callable[..., Sequence[str]]]] = {}
    options: ClassVar[tuple[Option, ...]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        made: Any = dataclass(frozen=True, kw_only=True)(cls)
        cls.options = tuple(
            Option(each.name, each.default, *each.metadata["details"]) for each in fields(made)
        )

    @abstractmethod
    def handful(self) -> Handful: ...

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def step(self, state: State, kind: Kind, face: int) -> State: ...

    @abstractmethod
    def verdict(self, state: State) -> Verdict: ...

    def adds(self, kind: Kind, face: int) -> Kind | None:
        """The die that this face calls for at once, as an explosion does."""
        return None

    def last_dice(self, state: State) -> Handful:
        """Dice that the whole throw calls for, once it has landed."""
        return {}

    def follow_ups(self, state: State) -> Sequence[FollowUp[State]]:
        """What the rules allow after the first throw. `push` takes the first of them."""
        return ()

    @property
    def pushes(self) -> bool:
        return bool(getattr(self, "push", False))

    # What follows only keeps the odds quick, and must not change an outcome or an event.

    # The trimmed state is a named tuple that starts at 0, and to which a face does the same
    # whatever came before: it adds to the numbers, and sets flags. No face adds a die.
    is_sum: ClassVar[bool] = False

    # The order of the kinds of dice makes no difference to the state.
    is_unordered: ClassVar[bool] = False

    def alike(self, kind: Kind, face: int) -> Hashable:
        """Equal for faces that `step` and `adds` treat alike."""
        return kind.shown(face)

    def trimmed(self, state: State) -> State:
        """Without what can no longer matter. A score that has no end must stop at `ceiling`."""
        return state

    @property
    def ceiling(self) -> int | None:
        """The score that stands for itself and all above it in the odds."""
        return None

    # And this is only for the reply.

    def tell(self, state: State) -> str:
        """The successes, margin or raises, in a few words."""
        return ""

    def mark(self, kind: Kind, face: int) -> str:
        """What is written after a face, such as ✓."""
        return ""

    def unused(self, dice: Sequence[tuple[Kind, int]]) -> Sequence[tuple[Kind, int]]:
        """Those of the dice on the table that do not count, as with advantage."""
        return ()

    def outcome_name(self, key: str) -> str:
        return self.outcomes[key].name
