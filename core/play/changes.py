"""Changes to counters as they are remembered, so that each can be taken back, halved or doubled."""

from collections.abc import Sequence
from typing import NamedTuple

from core.callers import Caller
from core.parser import name_key
from core.play.counters import Act, Adjustment, adjusted, changed_since, shifted
from core.play.fight import HIDDEN, Combatant, Fight
from core.play.formulas import Entry

# How much of a change is in force, in halves.
NONE, HALF, WHOLE, DOUBLE = 0, 1, 2, 4


class Holder(NamedTuple):
    """Whose sheet: a player's `character`, or else a `combatant`'s, or else the channel's."""

    name: str = ""
    player_id: int | None = None
    character: str = ""
    combatant: int = 0
    is_hidden: bool = False

    @classmethod
    def of(cls, who: Combatant, key: str = "") -> "Holder":
        """The sheet that the fight keeps, unless their character has a counter of that key."""
        is_theirs = key in who.theirs and who.theirs[key].gauge is not None
        return cls(who.name, who.player_id, who.character * is_theirs, who.id, who.is_hidden)

    @property
    def label(self) -> str:
        return HIDDEN.format(name=self.name) if self.is_hidden else self.name

    @property
    def is_monster(self) -> bool:
        return bool(self.combatant) and self.player_id is None


CHANNEL = Holder()


class Change(NamedTuple):
    """`before` and `after` are the same while none of it is in force, and None for no counter.

    One that `is_aimed` is what a roll did. If its maker may not change that sheet, or the roll did
    not settle it, it `is_offer`, and waits to be applied.
    """

    holder: Holder
    adjustment: Adjustment
    is_aimed: bool = False
    is_offer: bool = False
    halves: int = NONE
    before: Entry | None = None
    after: Entry | None = None
    id: int = 0  # once it is stored

    def made(self, halves: int, to: Entry | None) -> "Change":
        change = self._replace(halves=halves, before=to, after=to)
        if halves and (self.adjustment.act is Act.DEFINE or (to and to.gauge)):
            return change._replace(after=adjusted(to, change.scaled))
        return change

    @property
    def counter(self) -> tuple[Holder, str]:
        return self.holder, self.adjustment.key

    @property
    def is_waiting(self) -> bool:
        return self.is_offer and not self.halves

    @property
    def scaled(self) -> Adjustment:
        return self.adjustment._replace(amount=self.adjustment.amount * self.halves // WHOLE)


class Receipt(NamedTuple):
    """All that one command changed. `cause` tells of its roll, and `fight` is that fight's key."""

    key: str
    maker_id: int
    changes: Sequence[Change]
    cause: str = ""
    is_private: bool = False
    fight: str = ""


def replayed(
    history: Sequence[Change], halves: int, present: Entry | None
) -> tuple[list[Change], Entry | None]:
    """A counter's history and its entry, had the first change been made with so many halves."""
    first, *later = (each for each in history if each.halves)
    made = [first.made(halves, first.before)]
    if later and not (made[0].after and made[0].after.gauge):
        raise changed_since(first.adjustment.name)
    was = first.after
    for each in later:
        made.append(each.made(each.halves, shifted(each.before, was, made[-1].after)))
        was = each.after
    return made, shifted(present, was, made[-1].after)


def may_change(holder: Holder, caller: Caller, fight: Fight | None) -> bool:
    """With no game master, anyone changes a monster, and a character is still its player's own."""
    if holder == CHANNEL or caller.is_moderator or caller.user_id == holder.player_id:
        return True
    if fight is None or holder.is_monster:
        return fight is not None and fight.is_run_by(caller)
    joined = ((each.player_id, name_key(each.character)) for each in fight.order)
    is_in_it = not holder.character or (holder.player_id, name_key(holder.character)) in joined
    return is_in_it and fight.game_master_id == caller.user_id


def may_rescale(
    change: Change, halves: int, receipt: Receipt, caller: Caller, fight: Fight | None
) -> bool:
    """For its maker and the game master; and what is offered, for whoever it is offered to."""
    is_maker = caller.user_id == receipt.maker_id
    is_withdrawing = change.is_waiting and halves == NONE
    if is_maker and change.is_aimed and (change.holder.is_monster or is_withdrawing):
        return True
    runs_it = caller.is_moderator or (fight is not None and fight.game_master_id == caller.user_id)
    return may_change(change.holder, caller, fight) and (is_maker or runs_it or change.is_offer)
