"""A roll with `at` or `by`: made against combatants or for one, with what lands applied."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from bot.features.games.replies import played_row
from bot.features.roll.replies import roll_reply, rows_of, shared_damage
from bot.features.roll.throwing import effects_line, throw_with
from bot.kit.cards import Card, File, Reply, folded, line
from bot.kit.changes import with_a_roll
from bot.kit.context import Context, Faces
from bot.kit.headings import heading, quotation
from bot.kit.payloads import Audience, Button, ShowStanding
from bot.kit.secrecy import Acting, deliver
from bot.work.jobs import is_short
from core.callers import Caller
from core.dice.expression import D20, Part, Play, Pool, Request, Sum
from core.dice.outcome import Landing, Outcome
from core.dice.reading import spell
from core.dice.trees import terms_of, varies
from core.errors import DicestatError, ExpiredError, NotAllowedError, NotationError
from core.parser import parse
from core.parser.doubts import NO_D20
from core.play import aiming
from core.play.aiming import Aim, Shot, Target
from core.play.changes import Change, Holder
from core.play.counters import HP, Adjustment
from core.play.effects import is_save
from core.play.fight import Combatant, Effect, Fight, require_part
from core.play.formulas import Entry
from core.play.naming import named
from core.questions.luck import natural_faces
from core.randomizers import Randomizer
from core.roller import is_large
from core.store import fights, saved_rolls
from core.store.stage import Stage
from core.systems import Played
from core.words import join, keeps_words, say, say_in


class _Roller(NamedTuple):
    """`character` pays any cost. `name` is for the title, if that is not the caller's character."""

    entries: dict[str, Entry]
    effects: list[Effect]
    character: str
    name: str = ""


class _Landed(NamedTuple):
    reply: Reply
    blows: list[Change]
    costs: Counter[tuple[str, bool]]
    totals: list[list[int]]
    faces: Faces


async def roll_in_fight(
    context: Context,
    typed: str,
    at: str,
    by: str,
    audience: Audience,
    again: Callable[[str], Button],
) -> None:
    """`again` is given who rolls, so that it stays with a monster once the turn has moved."""
    caller, fight = context.caller, await context.read(fights.look, context.scene())
    character, is_master = await context.character_name(), fight.confides_in(caller)
    require_part(fight, caller)
    actor, targets = _actor(fight, caller, by, character), named(fight, caller, at) if at else []
    if targets and (audience.is_blind or not (audience.is_everyone or is_master)):
        raise NotAllowedError(say("Only the game master aims in secret, and nobody aims blind."))
    is_hidden = any(each and each.is_hidden for each in (actor, *targets))
    if is_hidden and audience.is_everyone and context.has_buttons:
        audience = Audience(private=True)
    effects = fight.effects_on(actor) if actor else []
    roller = _Roller(await context.saved_entries(), effects, character)
    if actor and (actor.player_id is None or by):
        # One who is named never borrows a value, nor a character's roll if they have their own.
        own = {key: it for key, it in roller.entries.items() if not (by and it.is_value)}
        if by and (actor.theirs or actor.actions):
            own = await context.read(saved_rolls.usable, caller, character=False)
        roller = _Roller({**own, **actor.entries}, effects, actor.character, actor.label)
    if targets:
        reply, spelling, acting = await _aimed(context, fight, typed, roller, targets, audience)
    else:
        saved = await context.worked_out(roller.entries)
        request = await context.read_dice(partial(parse, typed), typed, saved=saved)
        if (rolled := Request(tuple(map(_with_a_die, request.parts)))) != request:
            raise NotationError(NO_D20, text=typed, offers=(spell(rolled),))
        thrown = await throw_with(context, request, effects)
        reply, spelling, acting = _titled(thrown.reply, roller.name), thrown.spelling, None
    context.manner.private = not audience.is_everyone
    button = again(actor.label if actor and actor.player_id is None else by)
    reply = reply._replace(buttons=(button, *reply.buttons))
    await deliver(context, reply, audience, spelling, acting=acting)
    if is_master:
        context.stay_in_reach()


async def _aimed(
    context: Context,
    fight: Fight,
    typed: str,
    roller: _Roller,
    targets: list[Combatant],
    audience: Audience,
) -> tuple[Reply, str, Acting]:
    reading = partial(
        aiming.aim,
        typed,
        roller.entries,
        roller.effects,
        [Target(each, fight.effects_on(each)) for each in targets],
        platonic=context.platonic,
        is_by_a_player=not fight.confides_in(context.caller),
    )
    saved = await context.worked_out(roller.entries)
    aim = await context.work(reading, small=is_short(typed, saved))
    landed = await context.roll(partial(_shoot, aim, targets), small=not is_large(aim.rolled))
    shown = Request(tuple(shot.shown for shot in aim.shots))
    strikes = [each.strike if isinstance(each, Part) else None for each in shown.parts]
    # Plain damage on a monster's turn may as well be a trap's.
    is_its_own = any(strikes) or shown.plays or any(it.goal for it in shown.plain_parts)
    reply = _titled(landed.reply, roller.name if is_its_own else "")
    if all(each and not each.is_save for each in strikes):
        label = say_in("button: how likely the roll was", "Odds")
        reply = reply.with_buttons(Button(label, ShowStanding(landed.totals, spell(shown))))
    plan = partial(_changes, fight, landed, roller.character)
    is_told = all(map(is_save, shown.parts))
    acting = with_a_roll(context, plan, is_private=not audience.is_everyone, is_told=is_told)
    if audience.is_everyone:
        context.count_faces(landed.faces)
    return reply, spell(shown), acting


def _actor(fight: Fight, caller: Caller, by: str, character: str) -> Combatant | None:
    """Unless one is named, the game master rolls for the monster whose turn it is."""
    if not by:
        is_monsters = fight.confides_in(caller) and fight.current and not fight.current.player_id
        return fight.current if is_monsters else fight.played_by(caller, character)
    actor, *others = named(fight, caller, by)
    if others:
        raise DicestatError(say("A roll is made by one combatant."))
    if not (actor.player_id == caller.user_id or fight.confides_in(caller)):
        raise NotAllowedError(say("Only the game master can roll for {name}.", name=actor.name))
    return actor


def _with_a_die(part: Part | Play) -> Part | Play:
    if isinstance(part, Play) or any(map(varies, part.expressions)):
        return part
    return replace(part, expression=Sum((Pool(1, D20), *terms_of(part.expression))))


def _titled(reply: Reply, name: str) -> Reply:
    cards = (it._replace(title=join(": ", filter(None, [name, it.title]))) for it in reply.cards)
    return reply._replace(cards=tuple(cards))


def _changes(fight: Fight, landed: _Landed, character: str, stage: Stage) -> list[Change]:
    if stage.fight is None or stage.fight.key != fight.key:
        raise ExpiredError(fights.ENDED)
    changes = [
        each._replace(holder=Holder.of(whom, HP))
        for each in landed.blows
        if each.adjustment.amount > 0 and (whom := stage.fight.with_id(each.holder.combatant))
    ]
    return [*changes, *stage.owed(character, landed.costs)]


def _shoot(aim: Aim, targets: Sequence[Combatant], randomizer: Randomizer) -> _Landed:
    cards, blows, totals, every = list[Card](), list[Change](), list[list[int]](), list[Any]()
    files, costs = tuple[File, ...](), Counter[tuple[str, bool]]()
    for shot in aim.shots:
        results = aiming.shoot(shot, randomizer)
        every += (each for some in results for each in some)
        if shot.each:
            cards.append(_card(shot, targets, results))
        else:
            plain = roll_reply(Request((shot.shown,)), results)
            if not any(every[-1].rolled.faces()):
                plain = Reply((Card(quotation(shot.shown)),))
            cards += plain.cards
            files, results = files or plain.files, results * len(targets)
        totals.append(list(map(_dealt, results[0])))
        for whom, some in zip(targets, results, strict=True):
            landings = (each.blow for each in some if isinstance(each, Outcome))
            has_no_ac = any(it and it.landing is Landing.UNTESTED for it in landings)
            blow = Adjustment(HP, shot.act, sum(map(_dealt, some)))
            blows.append(Change(Holder.of(whom), blow, is_aimed=True, is_offer=has_no_ac))
            for each in some if isinstance(shot.shown, Play) else ():
                costs.update(each.check.changes(each.state))
    notes = [line(join(" ", aim.notes))] if aim.notes else []
    reply = folded(Reply(tuple(cards), files)).adding(*effects_line(aim.effects), *notes)
    return _Landed(reply, blows, costs, totals, natural_faces(every))


def _dealt(result: Outcome | Played) -> int:
    if isinstance(result, Played):
        return (result.verdict.score or 0) * result.check.deals_damage
    return 0 if result.part.goal else max(result.total, 0)


def _card(shot: Shot, targets: Sequence[Combatant], results: Sequence[Sequence[Any]]) -> Card:
    """It is made from `shown`, and from rows that name no target number."""
    shown, every = shot.shown, [each for some in results for each in some]
    names = [whom.label for whom, some in zip(targets, results, strict=True) for _ in some]
    if isinstance(shown, Play):
        title, rows = _without_ac(heading(shown)), [played_row(it, tells=False) for it in every]
    else:
        save = shot.save and say_in("a saving throw", "{ability} save", ability=shot.save)
        title, rows = join(" · ", filter(None, [heading(shown), save])), rows_of(every)
    body = [line(name, ": ", *row) for name, row in zip(names, rows, strict=True)]
    if is_save(shown):
        body[:0] = shared_damage(every[0].blow.damage)
    return Card(title, tuple(body))


@keeps_words
def _without_ac(title: str) -> str:
    """A target of 0 stands for each one's AC."""
    return re.sub(r" vs 0\b", "", title).strip()
