"""Changing counters, on any sheet that a channel can reach."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from sqlite3 import Connection

from core.callers import Caller
from core.errors import DicestatError, ExpiredError, LimitError, NotAllowedError
from core.parser import check_name, name_key
from core.play.changes import (
    CHANNEL,
    DOUBLE,
    HALF,
    NONE,
    WHOLE,
    Change,
    Holder,
    Receipt,
    may_change,
    may_rescale,
    replayed,
)
from core.play.counters import HP, Act, Adjustment
from core.play.fight import Combatant, not_allowed, with_changed
from core.play.formulas import Entry, Gauge
from core.play.naming import named
from core.play.sheets import Sheet, check_size
from core.store import channels, characters, fights, receipts
from core.store.channels import Kept, Scene
from core.store.entries import StoredEntries, with_entry
from core.text import shortened
from core.words import say

MOST_CHANGES = 100
# On the sheet of a channel, or on that which a fight keeps for a combatant.
MOST_ENTRIES, LONGEST_NAME = 25, 32


class Stage:
    """The sheets within reach of one caller in one channel, for the length of one transaction."""

    def __init__(self, connection: Connection, scene: Scene) -> None:
        self._connection, self._scene, self._caller = connection, scene, scene.caller
        self.fight = self._fight_as_found = fights.find(connection, scene)
        self._read: dict[Holder, Mapping[str, Entry] | None] = {}

    @property
    def confides(self) -> bool:
        """Whether the caller may be told a monster's numbers."""
        return self.fight is not None and self.fight.confides_in(self._caller)

    def character(self, name: str | None = None) -> Holder | None:
        """The caller's. With no name, the active one."""
        name = characters.active_name(self._connection, self._caller) if name is None else name
        return Holder(name, self._caller.user_id, name) if name else None

    def own(self) -> list[Holder]:
        """The caller's active character, and what the fight keeps for their combatant."""
        character = self.character()
        who = self.fight and self.fight.played_by(self._caller, character.name if character else "")
        if character:
            return [character, Holder.of(who)] if who else [character]
        return _sheets_of(who) if who else []

    def entries(self, holder: Holder) -> Mapping[str, Entry] | None:
        """None if the character or the combatant is gone."""
        if holder.combatant and not holder.character:
            who = self.fight and self.fight.with_id(holder.combatant)
            return who.own if who else None
        if (sheet := _sheet_of(holder)) not in self._read:
            if holder.character:
                owner = self._owner(holder)
                found = characters.find_stored(self._connection, owner, holder.character)
                self._read[sheet] = found[1] if found else None
            else:
                shared = channels.find(self._connection, self._scene, Kept.COUNTERS)
                self._read[sheet] = StoredEntries(shared[0] if shared else "{}")
        return self._read[sheet]

    def counters(self, holder: Holder) -> dict[str, Entry]:
        return {key: entry for key, entry in (self.entries(holder) or {}).items() if entry.gauge}

    def named(self, names: str, *, to_see: bool = False) -> list[Holder]:
        """Each one's sheets: their character's, and that which the fight keeps."""
        fight = self.fight or fights.look(self._connection, self._scene)
        holders = [it for who in named(fight, self._caller, names) for it in _sheets_of(who)]
        for each in holders:
            self._require_right(each)
            if to_see and not (self.confides or each.player_id == self._caller.user_id):
                raise NotAllowedError(say("Only its player or the game master can see it."))
        return holders

    def typed(
        self, adjustments: Sequence[Adjustment], names: str = "", *, shared: bool = False
    ) -> list[Change]:
        """Each is for the first sheet that has its counter. A new counter goes on the first."""
        if shared or not names:
            sheets = [[CHANNEL] if shared else [*self.own(), CHANNEL]]
        else:
            sheets = [list(its) for _, its in groupby(self.named(names), lambda it: it.combatant)]
        return [self._typed(each, holders, shared) for holders in sheets for each in adjustments]

    def _typed(self, adjustment: Adjustment, holders: list[Holder], shared: bool) -> Change:
        for holder in holders:
            if self._gauge(holder, adjustment.key):
                return Change(holder, adjustment)
        first, last = holders[0], holders[-1]
        if adjustment.act is Act.SET and (shared or (last.combatant and adjustment.key == HP)):
            return Change(last, adjustment._replace(act=Act.DEFINE))
        if adjustment.act is Act.DEFINE and (shared or first != CHANNEL):
            return Change(first, adjustment)
        if adjustment.act is Act.DEFINE:
            raise DicestatError(
                say("No character is active. Make one with /character set, or add shared:True.")
            )
        theirs = say("{name} has no counter {counter}. Make it with its maximum, as in hp 8/10.")
        ours = say("This channel has no counter {counter}. Make it with its maximum: hp 8/10.")
        name = shortened(adjustment.name, LONGEST_NAME)
        raise DicestatError((theirs if first.name else ours).format(name=first.label, counter=name))

    def owed(self, character: str, amounts: Mapping[tuple[str, bool], int]) -> list[Change]:
        """What a game's check does to those of its counters that there are."""
        own = self.character(character)
        holders = (
            (CHANNEL if is_shared else own, name, by) for (name, is_shared), by in amounts.items()
        )
        return [
            Change(holder, Adjustment.by(name, by))
            for holder, name, by in holders
            if by and holder is not None and self._gauge(holder, name)
        ]

    def require_means(self, character: str, price: Mapping[tuple[str, bool], int]) -> None:
        for holder, (name, act, amount, _), *_ in self.owed(character, price):
            gauge = self._gauge(holder, name)
            if gauge and act is Act.LOWER and gauge.now < amount:
                theirs = say("That costs {amount}, and {name} has {counter} {now}.")
                ours = say("That costs {amount}, and this channel has {counter} {now}.")
                places = {"amount": amount, "name": holder.name, "counter": name, "now": gauge.now}
                raise DicestatError((theirs if holder.name else ours).format(**places))

    def make(self, receipt: Receipt) -> Receipt:
        """Carries out its changes, and keeps it unless there are none."""
        if len(receipt.changes) > MOST_CHANGES:
            raise LimitError(say("That is over {most} changes at once.", most=MOST_CHANGES))
        made = []
        for change in receipt.changes:
            if not change.is_aimed:
                self._require_right(change.holder)
            may = change.holder.is_monster or may_change(change.holder, self._caller, self.fight)
            change = change._replace(is_offer=change.is_offer or not may)
            made.append(change.made(NONE if change.is_offer else WHOLE, self._entry(change)))
            self._set(change, made[-1].after)
        receipt = receipt._replace(changes=made, fight=self.fight.key if self.fight else "")
        if made:
            receipts.keep(self._connection, self._scene, receipt)
        self._save_fight()
        return receipt

    def rescale(self, receipt: Receipt, halves: int) -> tuple[Receipt, list[Change]]:
        """With what this did: each counter as it was just now, and as it is."""
        caller, fight = self._caller, self.fight
        needs_it = any(it.holder.combatant and not it.holder.character for it in receipt.changes)
        if needs_it and (fight is None or fight.key != receipt.fight):
            raise ExpiredError(fights.ENDED)
        allowed = [it for it in receipt.changes if may_rescale(it, halves, receipt, caller, fight)]
        if not allowed:
            raise NotAllowedError(
                say(
                    "That is for whoever made the change, and for the game master. "
                    "A player's character is changed only by that player, or by the game master."
                )
            )
        if halves in (HALF, DOUBLE) and not any(it.is_aimed for it in allowed):
            raise DicestatError(say("Only what an aimed roll did can be halved or doubled."))
        done, step = [], -1 if halves == NONE else 1
        for change in allowed[::step]:
            wanted = halves if change.is_aimed or halves == NONE else WHOLE
            is_due = change.halves != wanted or change.is_waiting
            if is_due and self.entries(change.holder) is not None:
                done.append(self._rescale(receipt, change, wanted))
        if not done:
            raise DicestatError(say("That has been done already, or its counter is gone."))
        self._save_fight()
        # The steps of one counter stay in their order, so that the last says where it stands.
        counters = [each.counter for each in allowed]
        done.sort(key=lambda it: counters.index(it.counter))
        return receipts.look(self._connection, self._scene, receipt.key) or receipt, done

    def _rescale(self, receipt: Receipt, change: Change, halves: int) -> Change:
        """What is in force keeps its place in its counter's history. All else comes last."""
        present = self._entry(change)
        if change.halves:
            made, entry = replayed(receipts.history(self._connection, change), halves, present)
            for each in made:
                receipts.update(self._connection, each)
        else:
            change = change._replace(is_offer=change.is_offer and bool(halves))
            made = [change.made(halves, present)]
            entry = made[0].after
            receipts.add(self._connection, self._scene, receipt, made[0])
        self._set(change, entry)
        return made[0]._replace(before=present, after=entry, is_offer=False)

    def _require_right(self, holder: Holder) -> None:
        if not may_change(holder, self._caller, self.fight):
            raise not_allowed("" if holder.is_monster else holder.name)

    def _entry(self, change: Change) -> Entry | None:
        return (self.entries(change.holder) or {}).get(change.adjustment.key)

    def _gauge(self, holder: Holder, key: str) -> Gauge | None:
        entry = (self.entries(holder) or {}).get(key)
        return entry.gauge if entry else None

    def _set(self, change: Change, entry: Entry | None) -> None:
        holder, present, old = change.holder, self._entry(change), self.entries(change.holder)
        if entry == present or old is None:
            return
        entries = with_entry(old, change.adjustment.key, entry)
        if entry and present is None:
            _require_room(holder, entries, entry.name)
        if self.fight and not holder.character and (who := self.fight.with_id(holder.combatant)):
            self.fight = with_changed(self.fight, who._replace(own=entries))
            return
        self._read[_sheet_of(holder)] = entries
        if holder.character:
            characters.update(self._connection, self._owner(holder), holder.character, entries)
        elif entries:
            channels.put(self._connection, self._scene, Kept.COUNTERS, entries.text)
        else:
            channels.delete(self._connection, self._scene, Kept.COUNTERS)

    def _save_fight(self) -> None:
        if self.fight and self.fight is not self._fight_as_found:
            fights.put(self._connection, self._scene, self.fight)

    def _owner(self, holder: Holder) -> Caller:
        return self._caller._replace(user_id=holder.player_id or 0)


def _sheets_of(who: Combatant) -> list[Holder]:
    own = Holder.of(who)
    return [own._replace(character=who.character), own] if who.theirs else [own]


def _sheet_of(holder: Holder) -> Holder:
    return Holder("", holder.player_id, name_key(holder.character))


def _require_room(holder: Holder, entries: Mapping[str, Entry], new_name: str) -> None:
    if holder != CHANNEL:
        check_name(new_name)
    if holder.character:
        check_size(Sheet(holder.character, dict(entries)))
    elif len(entries) > MOST_ENTRIES or len(new_name) > LONGEST_NAME:
        sentence = say("Only {most} counters fit here, with names of up to {longest} characters.")
        raise LimitError(sentence.format(most=MOST_ENTRIES, longest=LONGEST_NAME))
