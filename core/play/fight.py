"""A fight: who is in it, with what sheets and effects, and who may change or see what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.callers import Caller
from core.errors import NotAllowedError
from core.parser import name_key
from core.play.counters import HP
from core.play.formulas import Entry, Gauge
from core.words import say

INIT = "init"
HIDDEN = say("{name} (hidden)")


class Score(NamedTuple):
    total: int
    bonus: int = 0


class Rank(NamedTuple):
    """The higher goes first. `seniority` falls with each arrival, so that no two are equal."""

    total: int
    bonus: int
    seniority: int


class Combatant(NamedTuple):
    """Only one who joined by themselves has a `player_id`, and is their `character` of that name.

    `own` is the sheet that the fight keeps. `theirs` is the character's, which the store fills in.
    """

    name: str
    rank: Rank
    player_id: int | None = None
    own: Mapping[str, Entry] = {}
    is_hidden: bool = False
    is_numbered: bool = False  # by us
    character: str = ""
    theirs: Mapping[str, Entry] = {}

    @property
    def id(self) -> int:
        return self.rank.seniority

    @property
    def label(self) -> str:
        return HIDDEN.format(name=self.name) if self.is_hidden else self.name

    @property
    def kind(self) -> str:
        return self.name.rpartition(" ")[0] if self.is_numbered else self.name

    @property
    def entries(self) -> Mapping[str, Entry]:
        """A counter of the character's comes first, so that there is one set of hit points."""
        if not (self.theirs and self.own):
            return self.theirs or self.own
        counters = {key: entry for key, entry in self.theirs.items() if entry.gauge}
        return {**self.theirs, **self.own, **counters}

    @property
    def actions(self) -> list[Entry]:
        """A monster's rolls."""
        rolls = () if self.player_id else self.own.items()
        return [entry for key, entry in rolls if not entry.is_value and key != INIT]

    @property
    def hp(self) -> Gauge | None:
        return next(
            (it.gauge for it in (self.theirs.get(HP), self.own.get(HP)) if it and it.gauge), None
        )

    @property
    def is_down(self) -> bool:
        """A player at 0 still has turns, for their death saves."""
        return self.player_id is None and self.hp is not None and not self.hp.now


class Turn(NamedTuple):
    """Round 0 is before the first turn."""

    round: int = 0
    rank: Rank = Rank(0, 0, 0)

    def is_before(self, other: "Turn") -> bool:
        return (self.round, other.rank) < (other.round, self.rank)


class Effect(NamedTuple):
    """`on` is a combatant's id. It lasts until the turn `ends` begins, or with none until removed.

    Each of its `changes` is what it acts on, and then `adv`, `dis` or signed dice. One
    that a player put on another's character `is_offer`, until it is accepted.
    """

    on: int
    name: str
    changes: tuple[tuple[str, str], ...] = ()
    ends: Turn | None = None
    is_offer: bool = False
    is_masters: bool = False  # so that no player can take it off a monster

    def lasts_at(self, turn: Turn) -> bool:
        return self.ends is None or turn.is_before(self.ends)


@dataclass(frozen=True)
class Fight:
    """`key` tells it from a later fight in its channel, and `moves` counts changes of turn.

    `unannounced` has the hidden monsters whose turn has come without the game master being told.
    `moved_at` and `moved_by` tell of the last change of turn. `effects` keeps those that have ended
    for as long as a turn can be undone. With `cards`, initiative is dealt.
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
    effects: tuple[Effect, ...] = ()
    cards: bool = False

    @property
    def in_view(self) -> list[Combatant]:
        return [each for each in self.order if not each.is_hidden]

    @property
    def current(self) -> Combatant | None:
        return self.at(self.turn.rank)

    @property
    def due(self) -> list[Combatant]:
        return list(filter(None, map(self.at, self.unannounced)))

    def at(self, rank: Rank) -> Combatant | None:
        return next((each for each in self.order if each.rank == rank), None)

    def with_id(self, id_: int) -> Combatant | None:
        return next((each for each in self.order if each.id == id_), None)

    def effects_on(self, whom: Combatant) -> list[Effect]:
        id_ = whom.id
        its = (each for each in self.effects if each.on == id_ and not each.is_offer)
        return [each for each in its if each.lasts_at(self.turn)]

    def played_by(self, caller: Caller, character: str) -> Combatant | None:
        """Of a player's combatants: the one whose turn it is, or their character, or the first.

        Never one with another character's sheet, or a roll would mix the two.
        """
        key = name_key(character)
        own = (each for each in self.order if each.player_id == caller.user_id)
        return max(
            (it for it in own if not (key and it.theirs) or name_key(it.character) == key),
            key=lambda it: (it.rank == self.turn.rank, name_key(it.character) == key),
            default=None,
        )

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


def require_control(fight: Fight, caller: Caller, of: Combatant | None = None) -> None:
    if not (fight.is_run_by(caller) or (of and of.player_id == caller.user_id)):
        raise not_allowed(of.name if of and of.player_id else "")


def not_allowed(player: str = "") -> NotAllowedError:
    theirs = say("Only {player}, the game master or a moderator can do that.", player=player)
    masters = say("Only the game master, who started the fight, or a moderator can do that.")
    return NotAllowedError(theirs if player else masters)


def require_part(fight: Fight, caller: Caller) -> None:
    if not (fight.is_run_by(caller) or fight.played_by(caller, "")):
        raise NotAllowedError(say("Join the fight first, with /init join."))


def with_changed(fight: Fight, changed: Combatant) -> Fight:
    order = (changed if each.rank == changed.rank else each for each in fight.order)
    return replace(fight, order=tuple(order))
