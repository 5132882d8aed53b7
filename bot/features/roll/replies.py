"""The reply to a roll: its dice, total and verdict, or the damage of an attack or a save."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from bot.features.games.replies import played_card, played_record
from bot.kit.cards import Block, Card, File, Line, Reply, Span, Tone, bold, folded, large, line
from bot.kit.headings import heading
from bot.kit.records import Record, naming_record
from bot.kit.unstyled import cards_text
from bot.kit.working import working, working_length
from bot.numbers import whole
from core.dice.expression import Bands, Comparison, Number, Part, Play, Request, Target
from core.dice.outcome import Blow, Landing, Outcome, Rolled
from core.dice.reading import band_names, gloss, remarks
from core.dice.strikes import lacks_armour_class, subtotals
from core.dice.trees import counts_successes
from core.words import commas, join, say, say_in, say_n

# Characters of dice in one reply: a full phone screen. Past that, they go into a file.
_ROOM_FOR_DICE = 2_000
_MOST_FACES_TALLIED = 20
# Of a roll that shares its card with others. As many as a request may have still fit one card.
_ROOM_IN_A_ROW = 100

_VERDICTS = {True: ("✅ ", say("Success")), False: ("❌ ", say("Failure"))}
_LANDINGS = {
    Landing.MISS: "❌ " + say_in("how an attack went", "Miss"),
    Landing.HIT: "✅ " + say_in("how an attack went", "Hit"),
    Landing.CRITICAL: "🎯 " + say_in("how an attack went", "Critical"),
    Landing.UNTESTED: "· " + say_in("before an attack's damage", "On a hit"),
}


def roll_reply(request: Request, results: Sequence[Sequence[Any]]) -> Reply:
    """`results` is as `roll_all` gives it."""
    plain = [each for each in results if isinstance(each[0], Outcome)]
    shown = [list(map(_all_working, outcomes)) for outcomes in plain]
    if len(plain) == len(results) > 1 and all(map(_is_short, request.plain_parts, shown)):
        return Reply((_compact_card([each[0] for each in results], [each[0] for each in shown]),))
    cards, files = list(map(_card, plain, shown)), []
    lengths = list(map(_dice_length, plain, shown))
    if sum(lengths) > _ROOM_FOR_DICE:
        files.append(File("dice.txt", cards_text(cards).encode()))
        cards = [
            card if length <= _ROOM_FOR_DICE // len(plain) else _card(outcomes, None)
            for card, length, outcomes in zip(cards, lengths, plain, strict=True)
        ]
    if len(plain) < len(results):
        checks = (each for each in results if not isinstance(each[0], Outcome))
        cards = request.in_order(cards, map(played_card, request.plays, checks))
    return folded(Reply(tuple(cards), tuple(files)))


def _is_short(part: Part, dice: Sequence[list[Span]]) -> bool:
    if part.repeats > 1 or (part.strike and part.strike.is_save):
        return False
    return len(heading(part)) + working_length(dice[0]) <= _ROOM_IN_A_ROW


def _compact_card(outcomes: Sequence[Outcome], dice: Sequence[list[Span]]) -> Card:
    rows = (line(heading(each.part), ": ", *_row(each, dice[n])) for n, each in enumerate(outcomes))
    notes = dict.fromkeys(remark for each in outcomes for remark in remarks(each.part))
    are_attacks = all(each.blow and not lacks_armour_class(each.part) for each in outcomes)
    landed = _damage_landed(outcomes) if are_attacks else ()
    return Card(body=(*rows, *landed), footer=join(" · ", notes))


def _dice_length(outcomes: Sequence[Outcome], dice: Sequence[list[Span]]) -> int:
    """With that of a save's damage, which is in no row."""
    blow, strike = outcomes[0].blow, outcomes[0].part.strike
    shared = working(blow.damage) if strike and strike.is_save and blow and blow.damage else []
    return sum(map(working_length, (*dice, shared)))


def _total(outcome: Outcome) -> str:
    if counts_successes(outcome.part.expression):
        return say_n("{count} success", "{count} successes", outcome.total)
    return whole(outcome.total)


def _all_working(outcome: Outcome) -> list[Span]:
    if outcome.blow:
        return _blow(outcome, outcome.blow, with_dice=True)
    spans = working(outcome.rolled)
    against = outcome.against
    if against is not None and not isinstance(against.node, Number):
        spans += [" vs ", *working(against)]
    return spans


def _card(outcomes: Sequence[Outcome], dice: Sequence[list[Span]] | None) -> Card:
    """Without `dice`, the short form that goes with a file."""
    part = outcomes[0].part
    if part.strike:
        return _strike_card(outcomes, dice)
    footer = join(" · ", filter(None, [gloss(part.expression), *remarks(part)]))
    if len(outcomes) > 1:
        return Card(heading(part), _repeats(outcomes, dice), footer=footer)
    outcome = outcomes[0]
    body = [Line(tuple(dice[0])) if dice else _digest(outcomes), large(_total(outcome))]
    if part.goal is not None:
        body.append(line(*_verdict(outcome)))
    tone = {None: Tone.NEUTRAL, True: Tone.GOOD, False: Tone.BAD}[outcome.success]
    return Card(heading(part), tuple(body), footer=footer, tone=tone)


def _repeats(outcomes: Sequence[Outcome], dice: Sequence[list[Span]] | None) -> tuple[Block, ...]:
    lines = [line(*_row(each, dice[at] if dice else None)) for at, each in enumerate(outcomes)]
    if not dice:
        lines.append(_digest(outcomes))
    return (*lines, line(_summary(outcomes)))


def rows_of(outcomes: Sequence[Outcome], room: int = _ROOM_FOR_DICE) -> list[list[Span]]:
    """A row for each, with its dice if there is room for them all."""
    dice = list(map(_all_working, outcomes))
    fits = sum(map(working_length, dice)) <= room
    return [_row(each, its if fits else None) for each, its in zip(outcomes, dice, strict=True)]


def _row(outcome: Outcome, dice: list[Span] | None) -> list[Span]:
    if outcome.blow:
        return dice or _blow(outcome, outcome.blow, with_dice=False)
    spans: list[Span] = [*dice, " = "] if dice else []
    spans.append(bold(_total(outcome)))
    if outcome.part.goal is not None:
        spans += [" · " if outcome.success is None else " ", _short_verdict(outcome)]
    return spans


def _strike_card(outcomes: Sequence[Outcome], dice: Sequence[list[Span]] | None) -> Card:
    part, first = outcomes[0].part, outcomes[0].blow
    assert first is not None
    rows = [_row(each, dice[at] if dice else None) for at, each in enumerate(outcomes)]
    if len(rows) > 1:
        rows = [[f"({number}) ", *row] for number, row in enumerate(rows, 1)]
    body, tone = [line(*row) for row in rows], Tone.NEUTRAL
    if part.strike and part.strike.is_save and first.damage:
        body[:0] = shared_damage(first.damage, with_dice=dice is not None)
    elif not lacks_armour_class(part):
        is_lone_miss = len(rows) == 1 and first.landing is Landing.MISS
        body += [] if is_lone_miss else _damage_landed(outcomes)
        tone = Tone.NEUTRAL if len(rows) > 1 else Tone.BAD if is_lone_miss else Tone.GOOD
    elif len(rows) == 1 and first.damage:
        body += _by_label([first.damage])
    return Card(heading(part), (*body, *([] if dice else [_digest(outcomes)])), tone=tone)


def _blow(outcome: Outcome, blow: Blow, *, with_dice: bool) -> list[Span]:
    spans, taken = (
        [*_equation(blow.roll, blow.roll.total, with_dice), " "],
        bold(whole(outcome.total)),
    )
    if blow.landing is Landing.SAVED:
        return [*spans, "✅ ", say_in("saving throw", "Saves, takes {damage}", damage=taken)]
    if blow.landing is Landing.FAILED:
        return [*spans, "❌ ", say_in("saving throw", "Fails, takes {damage}", damage=taken)]
    damage = [": ", *_equation(blow.damage, outcome.total, with_dice)] if blow.damage else []
    return [*spans, _LANDINGS[blow.landing], *damage]


def _equation(rolled: Rolled, total: int, with_dice: bool) -> list[Span]:
    return [*working(rolled), " = ", bold(whole(total))] if with_dice else [bold(whole(total))]


def shared_damage(damage: Rolled, *, with_dice: bool = True) -> list[Line]:
    full = max(damage.total, 0)
    half = say("half {damage}", damage=bold(whole(full // 2)))
    amount = _equation(damage, full, with_dice)
    return [line(say("Damage"), ": ", *amount, ", ", half), *_by_label([damage])]


def _damage_landed(outcomes: Sequence[Outcome]) -> list[Line]:
    damages = [each.blow.damage for each in outcomes if each.blow and each.blow.damage]
    text = say("{amount} damage", amount=whole(sum(each.total for each in outcomes)))
    if len(outcomes) > 1:
        text += " · " + say("{hits} of {attacks} hit", hits=len(damages), attacks=len(outcomes))
    return [large(text), *_by_label(damages)]


def _by_label(damages: Sequence[Rolled]) -> list[Line]:
    amounts = [
        whole(n) + f" {label}"
        if label
        else say_in("damage", "{amount} unlabelled", amount=whole(n))
        for label, n in subtotals(damages).items()
    ]
    return [line(join(" · ", amounts))] if len(amounts) > 1 or (amounts and damages[1:]) else []


def _digest(outcomes: Sequence[Outcome]) -> Line:
    sides = [side for each in outcomes for side in (each.rolled, each.against) if side]
    pools = [pool for side in sides for pool in side.faces()]
    faces = Counter(chain.from_iterable(shown for _, shown in pools))
    text = say_n(
        "{count} die, listed in the attached file.",
        "{count} dice, each listed in the attached file.",
        faces.total(),
    )
    if len(faces) <= _MOST_FACES_TALLIED and len({die for die, _ in pools}) == 1:
        tally = commas(whole(faces[face]) + f" × [{face}]" for face in sorted(faces))
        text += " " + say("Faces: {tally}", tally=tally)
    return line(text)


def _verdict(outcome: Outcome) -> list[Span]:
    goal = outcome.part.goal
    if not isinstance(goal, Target) or outcome.against is None:
        return [say_in("a range of totals", "Band"), ": ", bold(_short_verdict(outcome))]
    needed = "" if goal.comparison is Comparison.AT_LEAST else f"{goal.comparison} "
    mark, word = _VERDICTS[bool(outcome.success)]
    return [
        mark,
        bold(word),
        " ",
        _margin(outcome),
        f" (vs {needed}",
        whole(outcome.against.total),
        ")",
    ]


def _short_verdict(outcome: Outcome) -> str:
    if isinstance(outcome.part.goal, Bands) and outcome.band is not None:
        return band_names(outcome.part.goal)[outcome.band]
    return _VERDICTS[bool(outcome.success)][0] + _margin(outcome)


def _margin(outcome: Outcome) -> str:
    if not outcome.margin:
        return say_in("after Success: with nothing to spare", "exactly")
    return say_in("after Success or Failure", "by {margin}", margin=whole(abs(outcome.margin)))


def _summary(outcomes: Sequence[Outcome]) -> str:
    goal = outcomes[0].part.goal
    if isinstance(goal, Target):
        passed = sum(bool(outcome.success) for outcome in outcomes)
        return say("{passed} of {rolls} succeeded", passed=bold(str(passed)), rolls=len(outcomes))
    if isinstance(goal, Bands):
        landed = Counter(outcome.band for outcome in outcomes)
        return join(" · ", (name + f": {landed[n]}" for n, name in enumerate(band_names(goal))))
    totals = [outcome.total for outcome in outcomes]
    return say("Sum {sum} · highest {highest} · lowest {lowest}").format(
        sum=bold(whole(sum(totals))), highest=whole(max(totals)), lowest=whole(min(totals))
    )


def roll_records(request: Request, results: Sequence[Sequence[Any]]) -> list[Record]:
    return [
        played_record(part, each) if isinstance(part, Play) else roll_record(each)
        for part, rolled in zip(request.parts, results, strict=True)
        for each in rolled
    ]


def roll_record(outcome: Outcome) -> Record:
    record = naming_record(outcome.part) | {"total": outcome.total, "dice": _dice(outcome.rolled)}
    if outcome.against is not None:
        record |= {
            "success": outcome.success,
            "margin": outcome.margin,
            "target": outcome.against.total,
            "target_dice": _dice(outcome.against),
        }
    if (blow := outcome.blow) and (strike := outcome.part.strike):
        record |= {"outcome": str(blow.landing), "roll": blow.roll.total}
        if strike.against is not None:
            success = blow.landing not in (Landing.MISS, Landing.FAILED)
            record |= {"target": strike.against, "success": success}
        if blow.damage:
            record |= {"damage": max(blow.damage.total, 0), "by_label": subtotals([blow.damage])}
    if isinstance(outcome.part.goal, Bands) and outcome.band is not None:
        record["band"] = band_names(outcome.part.goal)[outcome.band]
    return record


def _dice(rolled: Rolled) -> list[Record]:
    return [{"sides": die.sides, "face": die.face, "kept": die.kept} for die in rolled.throws()]
