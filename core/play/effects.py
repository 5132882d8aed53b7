"""Effects: putting one on combatants, reading its `+1d4, ac +2`, and working that into a roll."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.callers import Caller
from core.dice.expression import (
    Die,
    End,
    Expression,
    Hint,
    Negation,
    Number,
    Part,
    Play,
    Pool,
    Request,
)
from core.dice.limits import MAX_TOTAL
from core.dice.platonic import check_sizes
from core.dice.reading import spell
from core.dice.strikes import d20_and_bonus
from core.dice.trees import sum_of, terms_of
from core.errors import DicestatError, LimitError, NotAllowedError
from core.game import Place, PlainDice, Written
from core.parser import parse
from core.parser.orders import by_merit, with_d20s, with_one_d20
from core.parser.size import within_limits
from core.parser.strike_checks import opened, sealed
from core.parser.words import purposes_in
from core.play.changes import Holder, may_change
from core.play.counters import AC
from core.play.fight import Combatant, Effect, Fight, Rank, Turn, not_allowed, require_part
from core.play.initiative import checked_name
from core.words import say

MAX_EFFECTS, MAX_EFFECTS_ON_ONE, MAX_ROUNDS = 300, 10, 1_000
MOST_CHANGES, LONGEST_CHANGE = 5, 100

ATTACK, SAVE, CHECK, DAMAGE = "attack", "save", "check", "damage"
_EDGES = ("adv", "dis")
_WHAT = r"attack|save|check|damage|ac"
_CHANGE = re.compile(
    rf"(?i)(?:(?P<before>{_WHAT})s?:? ?)?(?P<how>(?:dis)?adv(?:antage)?|dis|[-+−] ?\w.*?)"
    rf"(?: (?:to |on )?(?P<after>{_WHAT})s?)?"
)
_TERM = re.compile(r"([-+][0-9]{1,2})(?:d([0-9]{1,3}))?")


def ending_after(fight: Fight, rounds: int) -> Turn:
    """A round on from the present turn. Before the first, the rounds are whole ones."""
    if fight.turn.round:
        return Turn(fight.turn.round + rounds, fight.turn.rank)
    return Turn(rounds + 1, Rank(10 * MAX_TOTAL, 0, 0))


def affect(fight: Fight, caller: Caller, effect: Effect, whom: Sequence[Combatant]) -> Fight:
    """It takes the place of an effect of the same name."""
    require_part(fight, caller)
    effect = effect._replace(name=checked_name(effect.name), is_masters=fight.is_run_by(caller))
    oldest = next(iter(fight.earlier), fight.turn)
    effects = [each for each in fight.effects if each.lasts_at(oldest)]
    for each in whom:
        new = effect._replace(on=each.id, is_offer=not may_affect(fight, caller, each))
        _require_not_the_masters(fight, caller, each, new)
        kept = (it for it in effects if not _is_same(it, new) or (new.is_offer and not it.is_offer))
        effects = [*kept, new]
    if len(effects) > MAX_EFFECTS:
        effects = [
            it
            for it in effects
            if it.lasts_at(fight.turn) and (not it.is_offer or it.name == effect.name)
        ]
    fight = replace(fight, effects=tuple(effects))
    most = max((len(fight.effects_on(each)) for each in whom), default=0)
    if len(effects) > MAX_EFFECTS or most > MAX_EFFECTS_ON_ONE:
        sentence = say("A fight has room for {most} effects, and {each} on each one.")
        raise LimitError(sentence.format(most=MAX_EFFECTS, each=MAX_EFFECTS_ON_ONE))
    return fight


def may_affect(fight: Fight, caller: Caller, whom: Combatant) -> bool:
    """For one who has a part in the fight."""
    return whom.player_id is None or may_change(Holder.of(whom), caller, fight)


def accept(fight: Fight, caller: Caller, name: str) -> Fight:
    """An effect that was offered, for all whom the caller may change."""
    accepted = fight
    for each in fight.effects:
        whom = each.is_offer and each.name == name and fight.with_id(each.on)
        if whom and each.lasts_at(fight.turn) and may_affect(fight, caller, whom):
            accepted = affect(accepted, caller, each, [whom])
    if accepted is fight:
        raise DicestatError(say("That is not on offer to you, or has been accepted already."))
    return accepted


def clear(fight: Fight, caller: Caller, name: str, whom: Sequence[Combatant]) -> Fight:
    require_part(fight, caller)
    kept = fight.effects
    for each in whom:
        if not may_affect(fight, caller, each):
            raise not_allowed(each.name)
        gone = Effect(each.id, checked_name(name))
        _require_not_the_masters(fight, caller, each, gone)
        kept = tuple(it for it in kept if not _is_same(it, gone))
    if kept == fight.effects:
        raise DicestatError(say("They have no effect of that name."))
    return replace(fight, effects=kept)


def _require_not_the_masters(fight: Fight, caller: Caller, whom: Combatant, effect: Effect) -> None:
    its = [] if whom.player_id or fight.is_run_by(caller) else fight.effects_on(whom)
    if any(it.is_masters and _is_same(it, effect) for it in its):
        raise NotAllowedError(say("The game master put that on, and only they can change it."))


def _is_same(one: Effect, other: Effect) -> bool:
    return one.on == other.on and one.name.casefold() == other.name.casefold()


def name_and_changes(effect: str, changes: str) -> tuple[str, str]:
    """Changes may also be typed after the name, or in its place."""
    effect = " ".join(effect.split())
    for space in re.finditer("^| ", effect):
        if _CHANGE.fullmatch(effect[space.end() :].split(",")[0]) and not changes.strip():
            return effect[: space.start()].strip(" :,") or effect, effect[space.end() :]
    return effect, changes


def read_changes(
    typed: str, *, platonic: bool, saved: Mapping[str, str]
) -> tuple[tuple[str, str], ...]:
    pieces = [piece for each in re.split("[,;]", typed) if (piece := " ".join(each.split()))]
    if len(pieces) > MOST_CHANGES or len(typed) > LONGEST_CHANGE:
        sentence = say("An effect has {most} changes, in {longest} characters.")
        raise LimitError(sentence.format(most=MOST_CHANGES, longest=LONGEST_CHANGE))
    return tuple(_change(piece, platonic, saved) for piece in pieces)


def _change(typed: str, platonic: bool, saved: Mapping[str, str]) -> tuple[str, str]:
    if (found := _CHANGE.fullmatch(typed)) and not (found["before"] and found["after"]):
        what, how = (found["before"] or found["after"] or "").lower(), found["how"]
        if how[0].isalpha() and what not in (AC, DAMAGE):
            return what, how[:3].lower()
        if not how[0].isalpha():
            how = spell(parse(how, platonic=platonic, saved=saved, is_amount=True))
            how = how if how.startswith("-") else f"+{how}"
            if not _TERM.sub("", how) and not (what == AC and "d" in how):
                return what, how
    raise DicestatError(
        say(
            "A change is adv, dis, or signed dice or numbers up to 99. It may be for attacks, "
            "saves, checks, damage or ac alone, as in: +1d4, saves dis, ac +2."
        )
    )


def described(effect: Effect) -> str:
    changes = ", ".join(f"{what} {how}".strip() for what, how in effect.changes)
    return f"{effect.name} ({changes})" if changes else effect.name


class Sway:
    """Applies effects to rolls, and remembers those that were `used`."""

    def __init__(self, *, platonic: bool) -> None:
        self.used: dict[str, None] = {}
        self._platonic = platonic

    def armour(self, effects: Sequence[Effect]) -> int:
        return sum(int(number) for number, _ in _terms(self._hows(effects, AC)))

    def request(self, request: Request, effects: Sequence[Effect]) -> Request:
        """Several saves are other people's."""
        parts = [
            part if is_save(part) and part.repeats > 1 else self.roll(part, effects)
            for part in request.parts
        ]
        return within_limits(parts)

    def roll(self, roll: Part | Play, effects: Sequence[Effect], kind: str = "") -> Part | Play:
        if not effects:
            return roll
        if isinstance(roll, Play):
            roll = self._play(roll, effects)
        else:
            roll = self._part(roll, effects, kind or _kind_of(roll))
        if self._platonic:
            check_sizes(roll)
        return roll

    def _part(self, part: Part, effects: Sequence[Effect], kind: str) -> Part:
        roll = opened(part)
        split = d20_and_bonus(roll.expression)
        if split is None or split[0].counting or (split[0].count > 1 and not split[0].modifiers):
            return part
        hows = self._hows(effects, "", kind)
        if Hint.BOTH_EDGES in part.hints or all(edge in hows for edge in _EDGES):
            roll = with_one_d20(roll)
        elif any(edge in hows for edge in _EDGES):
            roll = by_merit(with_d20s, End.HIGHEST if "adv" in hows else End.LOWEST, roll, 2)
        roll = replace(roll, expression=_plus(roll.expression, hows))
        if roll.strike and kind == ATTACK:
            damage = _plus(roll.strike.damage, self._hows(effects, DAMAGE))
            roll = replace(roll, strike=replace(roll.strike, damage=damage))
        return sealed(roll) if roll.strike else roll

    def _play(self, play: Play, effects: Sequence[Effect]) -> Play:
        """Only a game that adds a modifier and dice to its roll, as those with a d20 do."""
        check, settings = play.check, dict(play.check.settings)
        mains = [it for it in check.options if it.place is Place.MAIN][:2]
        if [it.written for it in mains] != [Written.SIGNED, Written.DICE]:
            return play
        hows = self._hows(effects, "", _kind_of(play))
        number, extra = mains
        dice = [(int(count), int(sides)) for count, sides in _terms(hows) if sides]
        settings[extra.name] = PlainDice((*settings[extra.name].dice, *dice))
        total = (settings[number.name] or 0) + sum(int(n) for n, sides in _terms(hows) if not sides)
        settings[number.name] = min(max(total, number.low), number.high)
        settings |= {edge: True for edge in _EDGES if edge in hows and edge in settings}
        return replace(play, check=type(check)(**settings))

    def _hows(self, effects: Sequence[Effect], *whats: str) -> list[str]:
        found = [(it, how) for it in effects for what, how in it.changes if what in whats]
        self.used |= dict.fromkeys(described(effect) for effect, _ in found)
        return [how for _, how in found]


def is_save(roll: Part | Play) -> bool:
    return isinstance(roll, Part) and roll.strike is not None and roll.strike.is_save


def _kind_of(roll: Part | Play) -> str:
    """Unless the roll itself says, by a word in its name or its comment, as in `dex_save`."""
    if isinstance(roll, Play):
        if roll.check.key.endswith((" save", " death")):
            return SAVE
        if roll.check.settings.get(ATTACK) or roll.check.deals_damage:
            return ATTACK
    elif roll.strike:
        return SAVE if roll.strike.is_save else ATTACK
    elif Hint.AGAINST_ARMOUR in roll.hints:
        return ATTACK
    purposes = purposes_in(f"{roll.typed} {roll.comment}")
    return next((each for each in (SAVE, ATTACK) if each in purposes), CHECK)


def _terms(hows: Sequence[str]) -> Iterator[tuple[str, str]]:
    return (term for how in hows for term in _TERM.findall(how))


def _plus(roll: Expression, hows: Sequence[str]) -> Expression:
    terms = list(terms_of(roll))
    for count, sides in _terms(hows):
        size = abs(int(count))
        term = Pool(size, Die.numbered(int(sides))) if sides else Number(size)
        terms.append(Negation(term) if count.startswith("-") else term)
    return sum_of(terms)
