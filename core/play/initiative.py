"""A fight: who is in it, whose turn it is, and who may change or see what.

The turn is a place in the order and not an index, so adding or removing someone cannot shift it.
A hidden monster never holds the turn, and has names and a limit apart from the others. What
players see is therefore the same as if it were not there.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from core.callers import Caller
from core.dice.limits import MAX_TOTAL
from core.errors import DicestatError, LimitError, NotAllowedError

MAX_COMBATANTS = 100
MAX_HIDDEN = 50
MAX_OF_A_PLAYER = 10
MAX_NAME = 32
MAX_UNDOS = 20
# In less than this, nobody sees a new turn and then types a command to end it.
SECONDS_TO_REACT = 1.0

_FORGOTTEN = "Someone"


class Score(NamedTuple):
    total: int
    bonus: int = 0


class Rank(NamedTuple):
    """The higher goes first. `seniority` falls with each arrival, so that no two are equal."""

    total: int
    bonus: int
    seniority: int


class Combatant(NamedTuple):
    """Only one who joined by themselves has a `player_id`."""

    name: str
    rank: Rank
    player_id: int | None = None
    hp: int | None = None
    is_hidden: bool = False
    is_numbered: bool = False  # by us

    @property
    def label(self) -> str:
        return f"{self.name} (hidden)" if self.is_hidden else self.name


class Turn(NamedTuple):
    """Round 0 is before the first turn."""

    round: int = 0
    rank: Rank = Rank(0, 0, 0)


class Harm(Enum):
    DAMAGE = auto()
    HEAL = auto()
    SET = auto()


@dataclass(frozen=True)
class Fight:
    """`key` tells it from a later fight in its channel, and `moves` counts changes of turn.

    `unannounced` has the hidden monsters whose turn has come without the game master being told.
    `moved_at` and `moved_by` tell of the last change of turn.
    """

    key: str
    game_master_id: int | None
    pings: bool = True
    order: tuple[Combatant, ...] = ()
    turn: Turn = Turn()  # noqa: RUF009
    earlier: tuple[Turn, ...] = ()
    unannounced: tuple[Rank, ...] = ()
    moves: int = 0
    arrivals: int = 0
    moved_at: float = 0.0
    moved_by: int | None = None

    @property
    def in_view(self) -> list[Combatant]:
        return [each for each in self.order if not each.is_hidden]

    @property
    def current(self) -> Combatant | None:
        return self.at(self.turn.rank)

    def at(self, rank: Rank) -> Combatant | None:
        return next((each for each in self.order if each.rank == rank), None)

    def is_run_by(self, caller: Caller) -> bool:
        """Anyone runs a fight whose game master has been forgotten."""
        return self.game_master_id in (caller.user_id, None) or caller.is_moderator

    def confides_in(self, caller: Caller) -> bool:
        """A moderator may well be a player, and sees secrets only if there is no game master."""
        if self.game_master_id is None:
            return caller.is_moderator
        return self.game_master_id == caller.user_id

    def known_to(self, caller: Caller) -> Sequence[Combatant]:
        return self.order if self.confides_in(caller) else self.in_view

    def find(self, caller: Caller, name: str) -> Combatant:
        """By its name, or by a beginning that only it has."""
        known, wanted = self.known_to(caller), " ".join(name.split()).casefold()
        found = (
            [each for each in known if each.label.casefold() == wanted][:1]
            or [each for each in known if each.name.casefold() == wanted]
            or [each for each in known if each.name.casefold().startswith(wanted)]
        )
        if not found:
            raise DicestatError("Nobody of that name is in the fight.")
        if len(found) > 1:
            raise DicestatError(f"That could be {found[0].label} or {found[1].label}.")
        return found[0]


def require_control(fight: Fight, caller: Caller, of: Combatant | None = None) -> None:
    if fight.is_run_by(caller) or (of and of.player_id == caller.user_id):
        return
    if of and of.player_id:
        raise NotAllowedError(f"Only {of.name}, the game master or a moderator can do that.")
    raise NotAllowedError(
        "Only the game master, who started the fight, or a moderator can do that."
    )


def join(fight: Fight, caller: Caller, name: str, score: Score) -> Fight:
    require_may_join(fight, caller, name)
    return _arrived(fight, name, [score], [None], player_id=caller.user_id)


def require_may_join(fight: Fight, caller: Caller, name: str) -> None:
    own = [each for each in fight.order if each.player_id == caller.user_id]
    for each in own:
        if _number_of(each.name, _checked(name)):
            raise DicestatError(
                f"{each.name} is already in the fight. /init remove takes them out."
            )
    if len(own) >= MAX_OF_A_PLAYER and not fight.is_run_by(caller):
        raise LimitError(
            f"A player can have {MAX_OF_A_PLAYER} combatants. The game master can add more."
        )


def add(
    fight: Fight,
    caller: Caller,
    name: str,
    scores: Sequence[Score],
    hps: Sequence[int] = (),
    *,
    hidden: bool = False,
) -> Fight:
    require_control(fight, caller)
    if hidden and not fight.confides_in(caller):
        raise NotAllowedError("Only the game master can hide a monster.")
    return _arrived(fight, name, scores, hps or [None] * len(scores), hidden=hidden)


def remove(fight: Fight, caller: Caller, leaving: Combatant) -> Fight:
    """If it was their turn, it is now the next one's."""
    require_control(fight, caller, leaving)
    rest = replace(fight, order=tuple(each for each in fight.order if each != leaving))
    return _onward(rest) if leaving == fight.current and rest.in_view else rest


def reveal(fight: Fight, monster: Combatant) -> Fight:
    if not monster.is_hidden:
        raise DicestatError(f"{monster.name} is not hidden.")
    _require_room(fight, 1, hidden=False)
    (name,) = _free_names(fight.in_view, _kind_of(fight, monster), 1)
    return _with(fight, monster._replace(name=name, is_hidden=False))


def _kind_of(fight: Fight, monster: Combatant) -> str:
    """Without a number that counts others. A lone Agent 47 keeps his."""
    stem, _, number = monster.name.rpartition(" ")
    others = (each for each in fight.order if each.is_hidden and each != monster)
    has_kin = number.isdecimal() and any(_number_of(each.name, stem) for each in others)
    return stem if monster.is_numbered or has_kin else monster.name


def change_hp(fight: Fight, caller: Caller, whose: Combatant, harm: Harm, amount: int) -> Fight:
    require_control(fight, caller, whose)
    if harm is Harm.SET:
        return _with(fight, whose._replace(hp=max(amount, 0)))
    if whose.hp is None:
        raise DicestatError(f"{whose.name} has no hit points yet. Set them first, with no sign.")
    # A roll that comes out below zero does not turn a wound into a cure.
    change = max(amount, 0) if harm is Harm.HEAL else -max(amount, 0)
    return _with(fight, whose._replace(hp=min(max(whose.hp + change, 0), MAX_TOTAL)))


def end_turn(fight: Fight, caller: Caller) -> Fight:
    require_control(fight, caller, fight.current)
    if not fight.in_view:
        raise DicestatError("Nobody is in the order yet. Press Join, or use /init add.")
    return replace(_onward(fight), earlier=(*fight.earlier, fight.turn)[-MAX_UNDOS:])


def crosses_last_move(fight: Fight, caller: Caller, asked_at: float, *, back: bool) -> bool:
    """Whether a typed command was meant for the turn before this one.

    Whoever made the last move knows of it at once, and a player may be waiting to pass.
    """
    expects_it = back or caller.user_id in (
        fight.moved_by,
        fight.current and fight.current.player_id,
    )
    return asked_at < fight.moved_at + (0 if expects_it else SECONDS_TO_REACT)


def undo(fight: Fight, caller: Caller) -> Fight:
    """Give the turn back to whoever had it last, and is still in the fight."""
    turns = [turn for turn in fight.earlier if not turn.round or fight.at(turn.rank)]
    if not turns:
        raise DicestatError("There is no turn to go back to.")
    *earlier, turn = turns
    require_control(fight, caller, fight.at(turn.rank))
    undone = _hidden_between(fight, turn, fight.turn)
    due = tuple(rank for rank in fight.unannounced if rank not in undone)
    return replace(fight, turn=turn, earlier=tuple(earlier), unannounced=due, moves=fight.moves + 1)


def announce(fight: Fight, caller: Caller) -> tuple[Fight, list[Combatant]]:
    """The hidden monsters that are due to act, if the caller may be told. Each is told once."""
    if not fight.confides_in(caller):
        return fight, []
    return replace(fight, unannounced=()), list(filter(None, map(fight.at, fight.unannounced)))


def forget(fight: Fight, user_id: int) -> Fight:
    """Their combatants keep their turns, under no one's name, in the room of one player."""
    for each in [each for each in fight.order if each.player_id == user_id]:
        if sum(_number_of(other.name, _FORGOTTEN) > 0 for other in fight.order) < MAX_OF_A_PLAYER:
            (name,) = _free_names(fight.in_view, _FORGOTTEN, 1)
            fight = _with(fight, Combatant(name, each.rank))
        else:
            fight = remove(fight, Caller(user_id), each)
    if fight.moved_by == user_id:
        fight = replace(fight, moved_by=None)
    return replace(fight, game_master_id=None) if fight.game_master_id == user_id else fight


def _onward(fight: Fight) -> Fight:
    round_, ranks = fight.turn.round, [each.rank for each in fight.in_view]
    later = [rank for rank in ranks if round_ and rank < fight.turn.rank]
    turn = Turn(round_, later[0]) if later else Turn(round_ + 1, ranks[0])
    due = dict.fromkeys([*fight.unannounced, *_hidden_between(fight, fight.turn, turn)])
    return replace(
        fight, turn=turn, unannounced=tuple(filter(fight.at, due)), moves=fight.moves + 1
    )


def _hidden_between(fight: Fight, first: Turn, last: Turn) -> list[Rank]:
    return [
        each.rank
        for round_ in sorted({first.round, last.round} - {0})
        for each in fight.order
        if each.is_hidden
        and (round_ > first.round or each.rank < first.rank)
        and (round_ < last.round or each.rank > last.rank)
    ]


def _with(fight: Fight, changed: Combatant) -> Fight:
    order = (changed if each.rank == changed.rank else each for each in fight.order)
    return replace(fight, order=tuple(order))


def _arrived(
    fight: Fight,
    name: str,
    scores: Sequence[Score],
    hps: Sequence[int | None],
    *,
    player_id: int | None = None,
    hidden: bool = False,
) -> Fight:
    _require_room(fight, len(scores), hidden=hidden)
    names = _free_names(fight.order if hidden else fight.in_view, _checked(name), len(scores))
    order, arrivals = list(fight.order), fight.arrivals
    for own_name, score, hp in zip(names, scores, hps, strict=True):
        arrivals += 1
        rank = Rank(score.total, score.bonus, -arrivals)
        is_numbered = own_name != _checked(name)
        order.append(Combatant(own_name, rank, player_id, hp and max(hp, 0), hidden, is_numbered))
    order.sort(key=lambda each: each.rank, reverse=True)
    return replace(fight, order=tuple(order), arrivals=arrivals)


def _require_room(fight: Fight, more: int, *, hidden: bool) -> None:
    if hidden and len(fight.order) - len(fight.in_view) + more > MAX_HIDDEN:
        raise LimitError(f"A fight has room for {MAX_HIDDEN} hidden monsters.")
    if not hidden and len(fight.in_view) + more > MAX_COMBATANTS:
        raise LimitError(f"A fight has room for {MAX_COMBATANTS} combatants.")


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise LimitError(f"A name in a fight has 1 to {MAX_NAME} characters.")
    return name


def _free_names(others: Iterable[Combatant], name: str, count: int) -> list[str]:
    last = max((_number_of(each.name, name) for each in others), default=0)
    if count == 1 and not last:
        return [name]
    return [f"{name} {number}" for number in range(last + 1, last + count + 1)]


def _number_of(name: str, kind: str) -> int:
    """3 for Goblin 3 as a Goblin, 1 for Goblin itself, and 0 for an Orc."""
    if name.casefold() == kind.casefold():
        return 1
    stem, _, number = name.rpartition(" ")
    return int(number) if stem.casefold() == kind.casefold() and number.isdecimal() else 0
