"""A roll that is aimed at combatants: what is rolled for each of them, and what that does to them.

An attack takes each target's AC, a save each one's own bonus, and plain dice are damage or healing.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from core.budget import expect
from core.dice.expression import (
    D20,
    Expression,
    Keep,
    Labelled,
    Number,
    Part,
    Play,
    Pool,
    Request,
    only_part,
)
from core.dice.platonic import check_sizes
from core.dice.strikes import d20_and_bonus, damage_dealt
from core.dice.trees import counts_successes, has_d20, sum_of, terms_of, written_out
from core.errors import DicestatError, NotationError
from core.parser import name_key, parse
from core.parser.names import SAVES, opening_name
from core.parser.orders import with_d20s
from core.parser.saved_names import supplied
from core.parser.size import within_limits
from core.parser.strike_checks import opened, sealed
from core.parser.words import purposes_in
from core.play.counters import AC, HARM_OR_HELP, Act, read_sign
from core.play.effects import SAVE, Sway, is_save
from core.play.fight import Combatant, Effect
from core.play.formulas import Entry, for_rolling, number_named, part_named
from core.randomizers import Randomizer
from core.roller import roll_all, roll_saves
from core.words import say

_SECONDS_A_TARGET = 5e-4
# Each name of a save, with all the names of that save.
_SAVES = {name: [short, long] for short, long in SAVES.items() for name in (short, long)}
# The d20 and the one name that open a save, as in `d20+dex`, `dex_save` or `dex save`.
_OPENING = re.compile(
    r"(?i)\s*((?:[0-9]+x )?)(?:([0-9]?d20\w*)\s*\+\s*)?(?!d20)([^\W\d]\w*?)"
    r"(?:[ _]save(?= ?[a-z+-]))?\b"
)
# It is the target's, and not the roller's value of that name.
_AGAINST_AC = re.compile(r"(?i) vs\.? ac(?=\s*(?:[a-z#;]|\Z))")
_A_SAVE = say("A save is aimed by itself, and names one bonus of its targets: dex vs 15 save 8d6.")


class HarmOrHelpError(DicestatError):
    """Plain dice may be meant as either."""


class Target(NamedTuple):
    who: Combatant
    effects: Sequence[Effect]


class Shot(NamedTuple):
    """`shown` has no target's AC or bonus in it. With no `each`, one roll of it is for them all."""

    shown: Part | Play
    each: Sequence[Part | Play] = ()
    act: Act = Act.LOWER
    save: str = ""  # its name, where `shown` does not give it


class Aim(NamedTuple):
    shots: list[Shot]
    effects: list[str]
    notes: list[str]

    @property
    def rolled(self) -> Request:
        return Request(tuple(it for shot in self.shots for it in shot.each or [shot.shown]))


def aim(
    typed: str,
    entries: Mapping[str, Entry],
    effects: Sequence[Effect],
    targets: Sequence[Target],
    *,
    platonic: bool,
    is_by_a_player: bool,
) -> Aim:
    """`entries` and `effects` are those of whoever rolls."""
    expect(len(targets) * _SECONDS_A_TARGET)
    sign, dice = read_sign(typed)
    request, save = _read(_AGAINST_AC.sub("", dice), entries, platonic)
    aiming, shots = _Aiming(targets, platonic), []
    # What a player is likely to mean: harm to monsters, and help to players.
    likely = {Act.RAISE if it.who.player_id else Act.LOWER for it in targets if is_by_a_player}
    for part in request.parts:
        saves = isinstance(part, Part) and (save or is_save(part) or _is_bare_save(part))
        if isinstance(part, Part) and not (part.strike or saves):
            shots.append(aiming.plain(part, _act(part, sign, likely)))
        elif sign:
            raise NotationError(say("Only plain damage or healing begins with a sign."))
        elif isinstance(part, Part) and saves:
            shots.append(aiming.saves(part, save, _labels_within(dice, entries)))
        else:
            shots.append(aiming.attacks(aiming.sway.roll(part, effects)))
    aimed = Aim(shots, list(aiming.sway.used), list(aiming.notes))
    within_limits(aimed.rolled.parts)
    return aimed


def shoot(shot: Shot, randomizer: Randomizer) -> list[list[Any]]:
    """The results for each target, or once for all."""
    saves = [it for it in shot.each if isinstance(it, Part) and is_save(it)]
    if saves:
        return [[outcome] for outcome in roll_saves(saves, randomizer)]
    return roll_all(Request(tuple(shot.each or [shot.shown])), randomizer)


def _read(typed: str, entries: Mapping[str, Entry], platonic: bool) -> tuple[Request, str]:
    """With the name of a save. No value of the roller's may be added to someone else's d20."""
    typed, entries, save = _without_save(typed, entries, platonic)
    try:
        request = _parsed(typed, entries, platonic=platonic)
    except NotationError:
        if SAVE in purposes_in(typed):
            raise DicestatError(_A_SAVE) from None
        raise
    first = request.parts[0]
    if isinstance(first, Part) and not request.parts[1:] and (save or is_save(first)):
        (other,) = _parsed(typed, _with_other_values(entries), platonic=False).plain_parts
        if _roll_of(other) == _roll_of(first):
            return request, save
    elif not any(map(is_save, request.plain_parts)):
        return request, ""
    raise DicestatError(_A_SAVE)


def _without_save(
    typed: str, entries: Mapping[str, Entry], platonic: bool
) -> tuple[str, Mapping[str, Entry], str]:
    """Takes out the name that opens a save, from the text or from the saved roll that it names."""
    opening = _OPENING.match(typed)
    key = name_key(opening[3]) if opening and not opening[2] else ""
    key = (key and key not in _SAVES and opening_name(typed, entries)) or key
    saved = entries.get(key) if key not in _SAVES else None
    if found := _OPENING.match(saved.formula.dice if saved and not saved.is_value else typed):
        bare, others = f"{found[1]}{found[2] or '1d20'}{found.string[found.end() :]}", entries
        if saved and not saved.is_value:
            copy = dict(saved.formula.copies).get(name_key(found[3]))
            if copy and not copy.followed and name_key(found[3]) not in _SAVES:
                return typed, entries, ""
            unnamed = saved._replace(formula=saved.formula._replace(dice=bare))
            bare, others = typed, {**entries, key: unnamed}
        with suppress(DicestatError):
            part, name = only_part(_parsed(bare, others, platonic=platonic)), name_key(found[3])
            # With no damage and no d20 of its own, as in `wis vs 15`, it can only be theirs.
            if is_save(part) or (part.target and name in _SAVES and not found[2]):
                return bare, others, name
    return typed, entries, ""


def _with_other_values(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    def other(entry: Entry) -> Entry:
        if entry.gauge:
            return entry._replace(gauge=entry.gauge._replace(now=entry.gauge.now + 1))
        return entry._replace(formula=entry.formula._replace(dice=f"{entry.formula.dice}+1"))

    return {key: other(entry) if entry.is_value else entry for key, entry in entries.items()}


def _is_bare_save(part: Part) -> bool:
    """As a spell with no damage is saved: `1d20 vs 15 # wis save`."""
    is_a_d20 = isinstance(part.expression, Pool) and part.expression.die == D20
    return bool(part.target and is_a_d20 and SAVE in purposes_in(part.comment))


def _parsed(typed: str, entries: Mapping[str, Entry], *, platonic: bool) -> Request:
    saved = for_rolling(entries)
    saved[supplied("vs")] = "0"
    try:
        return parse(typed, platonic=platonic, saved=saved, is_amount=True)
    except DicestatError as error:
        saved.explain(error)
        raise


def _words(part: Part) -> str:
    labels = (each.label for each in written_out(_roll_of(part)) if isinstance(each, Labelled))
    return " ".join([part.typed, part.comment, *labels])


def _labels_within(typed: str, entries: Mapping[str, Entry]) -> str:
    """Of the saved roll that opens the text. A new label takes their place in the request."""
    saved = entries.get(opening_name(typed, entries) or "")
    return " ".join(it.dice.partition("#")[2] for it in saved.formula.within()) if saved else ""


def _act(part: Part, sign: Act | None, likely: set[Act]) -> Act:
    purposes = purposes_in(_words(part))
    is_a_save = SAVE in purposes and "denial" not in purposes
    is_a_test = part.goal or counts_successes(part.expression) or is_a_save
    if is_a_test or (has_d20(part.expression) and not sign):
        raise NotationError(
            say(
                "Only an attack, a save, damage or healing can be aimed: 1d20+7 hit 2d6+4, "
                "dex vs 15 save 8d6, -1d20 or +2d4."
            )
        )
    if sign is not Act.LOWER and "temporary" in purposes:
        return Act.TEMPORARY
    act = Act.RAISE if "heals" in purposes else Act.LOWER
    is_unsure = ("denial" if act is Act.RAISE else "mayheal") in purposes
    if not sign and (is_unsure or likely - {act}):
        raise HarmOrHelpError(HARM_OR_HELP)
    return sign or act


class _Aiming:
    def __init__(self, targets: Sequence[Target], platonic: bool) -> None:
        self.sway, self.notes = Sway(platonic=platonic), dict[str, None]()
        self._targets, self._platonic = targets, platonic

    def plain(self, shown: Part, act: Act) -> Shot:
        is_shared = shown.repeats == 1 or len(self._targets) == 1
        return Shot(shown, [] if is_shared else [self._once_each(shown)] * len(self._targets), act)

    def attacks(self, shown: Part | Play) -> Shot:
        once = self._once_each(shown)
        return Shot(shown, [self._attack(once, target) for target in self._targets])

    def saves(self, shown: Part, name: str, labels: str) -> Shot:
        once = self._once_each(shown)
        assert isinstance(once, Part)
        if once.repeats > 1:
            raise NotationError(say("Each one saves once. Leave the repeat out."))
        said = re.findall(r"\w+", name_key(f"{_words(shown)} {labels}"))
        words = (word for word in said if word in _SAVES)
        # A save that has its own number is rolled as it was typed.
        if not name and len(terms_of(_roll_of(shown))) == 1 and not (name := next(words, "")):
            self.notes[say("No save is named, so nothing is added.")] = None
        each = [self._save(once, name, target) for target in self._targets]
        return Shot(shown, each, save="" if name in name_key(shown.comment) else name)

    def _once_each(self, shown: Part | Play) -> Part | Play:
        count = len(self._targets)
        if count > 1 and shown.repeats not in (1, count):
            sentence = say("Each target gets one roll, so repeat it {targets}x or not at all.")
            raise NotationError(sentence.format(targets=count))
        return replace(shown, repeats=1) if count > 1 else shown

    def _attack(self, roll: Part | Play, target: Target) -> Part | Play:
        """A target that was typed stands, as for cover."""
        if isinstance(roll, Part):
            assert roll.strike is not None
            if roll.strike.against is not None:
                return roll
            strike = replace(roll.strike, against=self._armour(target))
            return replace(roll, expression=damage_dealt(strike), strike=strike)
        if not (roll.check.armour() or roll.check.deals_damage):
            raise NotationError(say("Only a check that has an AC or deals damage can be aimed."))
        if roll.check.armour() is None or roll.check.settings["vs"]:
            return roll
        if (armour := self._armour(target)) is None:
            raise DicestatError(say("{name} has no AC. Give it with vs.", name=target.who.label))
        return replace(roll, check=type(roll.check)(**{**roll.check.settings, "vs": armour}))

    def _armour(self, target: Target) -> int | None:
        if AC not in (entries := target.who.entries):
            self.notes[say("{name} has no AC.", name=target.who.label)] = None
            return None
        return number_named(AC, entries) + self.sway.armour(target.effects)

    def _save(self, part: Part, name: str, target: Target) -> Part | Play:
        own, roll = self._own_save(name, target.who), opened(part)
        d20, bonus = d20_and_bonus(own) or (None, own)
        if d20 and d20.modifiers and isinstance(keep := d20.modifiers[-1], Keep):
            roll = with_d20s(keep.end, roll, d20.count)
        added = (term for term in terms_of(bonus) if term != Number(0))
        roll = replace(roll, expression=sum_of([*terms_of(roll.expression), *added]))
        roll = sealed(roll) if roll.strike else roll
        if self._platonic:
            check_sizes(roll)
        return self.sway.roll(roll, target.effects, SAVE)

    def _own_save(self, name: str, who: Combatant) -> Expression:
        """Of any name but an ability, only `name_save` is read. Other values may be secrets."""
        entries, names = who.entries, _SAVES.get(name, [])
        keys = [f"{each}_save" for each in (name, *names)] + names if name else []
        # A template's save may follow a value that is still blank.
        whole = (
            it for it in keys if it in entries and set(entries[it].formula.followed) <= {*entries}
        )
        if key := next(whole, None):
            try:
                return _roll_of(part_named(key, entries))
            except DicestatError:
                sentence = say("The {save} of {name} is no plain d20. They roll it themselves.")
                raise DicestatError(sentence.format(save=key, name=who.label)) from None
        if name:
            note = say("{name} has no {save}, and adds 0.")
            self.notes[note.format(name=who.label, save=name if names else keys[0])] = None
        return Number(0)


def _roll_of(part: Part) -> Expression:
    return part.strike.roll if part.strike else part.expression
