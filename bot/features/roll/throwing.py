"""One unaimed roll, with what the table adds to it: the roller's effects, and its games' costs."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from bot.features.games.replies import played_row
from bot.features.roll.replies import roll_records, roll_reply, rows_of
from bot.kit.cards import Line, Reply, Span, line
from bot.kit.changes import Plan, may_cost
from bot.kit.context import Context, Faces
from bot.kit.records import Record
from core.dice.expression import Play, Request
from core.dice.outcome import Outcome
from core.dice.reading import spell
from core.errors import StoreError
from core.play.counters import check_none_waits
from core.play.effects import Sway
from core.play.fight import Effect
from core.questions.luck import natural_faces
from core.randomizers import Randomizer
from core.roller import is_large, roll_all
from core.store import fights
from core.store.channels import Kept
from core.words import commas, say


class Thrown(NamedTuple):
    """Not the dice themselves: sending them back from a worker would cost as much as rolling.

    `spelling` has the `effects` in it. `row` is the first roll in brief, if that was asked for.
    """

    reply: Reply
    spelling: str
    totals: list[list[int]]
    faces: Faces
    records: list[Record]
    checks: list[tuple[Play, list[int]]]
    costs: Counter[tuple[str, bool]]
    effects: Sequence[str]
    row: list[Span]


async def throw(
    context: Context, request: Request, *, is_blind: bool, in_brief: bool = False
) -> tuple[Thrown, Plan | None]:
    """With what it changes, if it may change anything. The counter would give a blind roll away."""
    effects = await _own_effects(context) if context.keeps(Kept.EFFECTS) else []
    thrown = await throw_with(context, request, effects, in_brief=in_brief)
    if not (thrown.checks and await may_cost(context, request)):
        return thrown, None
    if is_blind:
        reply = thrown.reply.adding(line(say("A blind roll changes nothing.")))
        return thrown._replace(reply=reply), None
    check_none_waits(request)
    character = await context.character_name()
    return thrown, lambda stage: stage.owed(character, thrown.costs)


async def throw_with(
    context: Context, request: Request, effects: list[Effect], *, in_brief: bool = False
) -> Thrown:
    used: Sequence[str] = ()
    if effects:
        swaying = partial(_swayed, request, effects, context.platonic)
        request, used = await context.work(swaying, small=not is_large(request))
    throwing = partial(_throw, request, used, context.has_records, in_brief)
    return await context.roll(throwing, small=not is_large(request))


def effects_line(effects: Sequence[str]) -> list[Line]:
    return [line(say("With {effects}", effects=commas(effects)))] if effects else []


async def _own_effects(context: Context) -> list[Effect]:
    """Rolling goes on without them if they cannot be read."""
    try:
        return await context.read(
            fights.own_effects, context.scene(), await context.character_name()
        )
    except StoreError:
        return []


def _swayed(request: Request, effects: list[Effect], platonic: bool) -> tuple[Request, list[str]]:
    sway = Sway(platonic=platonic)
    return sway.request(request, effects), list(sway.used)


def _throw(
    request: Request, effects: Sequence[str], with_records: bool, in_brief: bool, source: Randomizer
) -> Thrown:
    results = roll_all(request, source)
    checks, costs = [], Counter[tuple[str, bool]]()
    for part, plays in zip(request.parts, results, strict=True):
        if isinstance(part, Play):
            for played in plays:
                checks.append((part, played.faces if played.follow_ups else []))
                costs.update(part.check.changes(played.state))
    reply, first = roll_reply(request, results), results[0][0]
    return Thrown(
        reply.adding(*effects_line(effects)) if effects else reply,
        spell(request),
        [[each.total for each in part] for part in results if isinstance(part[0], Outcome)],
        natural_faces(chain(*results)),
        roll_records(request, results) if with_records else [],
        checks,
        costs,
        effects,
        [] if not in_brief else played_row(first) if checks else rows_of([first], room=80)[0],
    )
