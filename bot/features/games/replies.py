"""The replies about a game's check: a roll of it, its odds, and those of its follow-ups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from bot.charts.kinds import Chart, Label, Series, Shares, Totals
from bot.kit.cards import (
    Block,
    Card,
    Field,
    Grid,
    Line,
    Span,
    Tone,
    aligned,
    bold,
    figure,
    joined,
    large,
    line,
    struck,
)
from bot.kit.chances import chance_text, counted_note, repeats_record, success_fields
from bot.kit.headings import heading
from bot.kit.records import Record, naming_record, rational
from bot.numbers import decimal, percent, whole
from core.dice.expression import Play
from core.dice.odds import Bin, Method, at_least_once
from core.game import FollowUp, Game, Verdict
from core.systems import GameDie, GameOdds, Played
from core.words import join, one_of, say, say_in, say_n

_MOST_SCORE_ROWS = 14
_MOST_BARS = 18
_FAINT = Fraction(1, 10_000)
_MOST_COLUMNS = 3


def played_card(part: Play, plays: Sequence[Played]) -> Card:
    if len(plays) > 1:
        rows = [line(f"({n}) ", *played_row(played)) for n, played in enumerate(plays, 1)]
        return Card(heading(part), (*rows, *_tally(plays)), footer=part.check.title)
    (played,) = plays
    check, verdict = played.check, played.verdict
    body: list[Block] = [large(_headline(check, verdict))]
    if words := check.tell(played.state):
        body.append(line(words))
    body += (line("⚡ ", bold(check.events[event])) for event in verdict.events)
    body += _dice_lines(played)
    return Card(heading(part), tuple(body), footer=check.title, tone=_tone(check, verdict))


def _headline(check: Game[Any], verdict: Verdict) -> str:
    if verdict.outcome is None:
        rolled = say_in("a roll that has no outcome and no total", "Rolled")
        return rolled if verdict.score is None else whole(verdict.score)
    sign = "✅ " if check.outcomes[verdict.outcome].is_success else "❌ "
    return sign + check.outcome_name(verdict.outcome)


def _tone(check: Game[Any], verdict: Verdict) -> Tone:
    if verdict.outcome is None:
        return Tone.NEUTRAL
    return Tone.GOOD if check.outcomes[verdict.outcome].is_success else Tone.BAD


def _dice_lines(played: Played) -> Iterator[Line]:
    dice = [each for each in zip(played.dice, played.marks, strict=True) if not each[0].is_gone]
    if played.first is None:
        yield from _by_kind(dice)
        return
    before = _headline(played.check, played.first)
    yield line(say("{follow_up}, after {outcome}", follow_up=bold(played.taken), outcome=before))
    held = [each for each in dice if not (each[0].is_new or each[0].is_replaced)]
    for name, some in (
        (say_in("dice that were not rerolled", "Held"), held),
        (say_in("dice before their reroll", "Was"), [it for it in dice if it[0].is_replaced]),
        (say_in("dice that were just rolled", "New"), [it for it in dice if it[0].is_new]),
    ):
        if some:
            yield line(name, " · ", *joined(" · ", (each.spans for each in _by_kind(some))))


def _by_kind(dice: Iterable[tuple[GameDie, str]]) -> Iterator[Line]:
    """Each die with its mark. One that another added stands beside that one."""
    by_label: dict[str, list[Span]] = defaultdict(list)
    for die, mark in dice:
        face = die.kind.shown(die.face)
        shown = [struck(face)] if not die.kept else [bold(face), mark] if mark else [face]
        by_label[die.kind.label] += (" ↳" if die.is_added else ", ", *shown)
    return (line(label, ": [", *spans[1:], "]") for label, spans in by_label.items())


def played_row(played: Played, *, tells: bool = True) -> list[Span]:
    """What the game `tells` may name its target."""
    check, verdict = played.check, played.verdict
    told = check.tell(played.state) if tells else ""
    notes = [told, *map(check.events.__getitem__, verdict.events), played.taken]
    kinds = _by_kind(zip(played.dice, played.marks, strict=True))
    said = join(" · ", ["", *filter(None, notes), ""])
    return [bold(_headline(check, verdict)), said, *joined(" ", (each.spans for each in kinds))]


def _tally(plays: Sequence[Played]) -> Iterator[Line]:
    check = plays[0].check
    outcomes = [outcome for played in plays if (outcome := played.verdict.outcome)]
    if len(outcomes) == len(plays):
        passed = bold(str(sum(check.outcomes[outcome].is_success for outcome in outcomes)))
        yield line(say("{passed} of {rolls} succeeded", passed=passed, rolls=len(plays)))


class CheckOdds(NamedTuple):
    part: Play
    odds: GameOdds

    def card(self) -> Card:
        part, odds = self
        check, title = part.check, heading(part)
        body = [*_success(odds, part.repeats), *_outcome_lines(check, odds)]
        if not (odds.outcomes or odds.scores):
            missing = one_of(name for name, it in check.settings.items() if it is None)
            note = say("The outcome hangs on what was left out: {options}.", options=missing)
            body.append(line(note))
        fields = []
        if events := tuple(_event_lines(check, odds)):
            fields.append(Field(say("Along with any outcome"), events, inline=False))
        if odds.scores and not odds.outcomes:
            fields += _figures(odds)
        if odds.scores and check.is_pool:
            fields.append(Field(check.score_name, _score_table(odds), inline=False))
        elif odds.scores and odds.outcomes:
            average = say("{score} on average", score=_average(odds))
            body.append(line(check.score_name, ": ", average))
        fields += success_fields(odds.success, part.repeats, odds.method)
        chart = _chart(Label(title, check.key), check, odds)
        card = Card(title, tuple(body), tuple(fields), _method(odds) + " · " + check.title)
        return card._replace(chart=chart, spells_out_chart=bool(odds.outcomes))

    def record(self) -> Record:
        part, odds = self
        record = naming_record(part) | {"system": part.check.key, "method": str(odds.method)}
        for name, chances in (
            ("outcomes", odds.outcomes),
            ("events", odds.events),
            ("totals", odds.scores),
        ):
            record[name] = {str(key): rational(chance) for key, chance in chances.items()}
        if odds.success is not None:
            record["chance"] = rational(odds.success)
            record |= repeats_record(odds.success, part.repeats)
        if odds.scores and max(odds.scores) != odds.ceiling and odds.method is not Method.BOUNDED:
            record |= {
                "min": min(odds.scores),
                "max": max(odds.scores),
                "mean": rational(odds.mean_score),
            }
        if odds.method is Method.ESTIMATED:
            record["chance_margin"] = f"{odds.margin:.3g}"
        return record


def follow_up_odds_card(played: Played, follow_up: FollowUp[Any], odds: GameOdds) -> Card:
    check, now = played.check, played.verdict
    body = [line(say("Now: {outcome}", outcome=_headline(check, now)))]
    body += [*_success(odds, 1), *_outcome_lines(check, odds)]
    if odds.has_a_mean:
        average = say("{score} on average, from {now} now", score=_average(odds), now=now.score)
        body.append(line(check.score_name, ": ", average))
    body += (line("⚡ ", *each.spans) for each in _event_lines(check, odds))
    footer = say("{method}, given the dice on the table", method=_method(odds))
    return Card(say("If you take {button}", button=follow_up.label), tuple(body), footer=footer)


def comparison_card(
    names: Sequence[Label], plays: Sequence[tuple[Game[Any], GameOdds]], others: Sequence[Field]
) -> Card:
    """`others` are the columns of any plain dice that are compared with the checks."""
    named = list(zip(names, plays, strict=True))
    wins = [(name, odds, odds.success) for name, (_, odds) in named if odds.success is not None]
    body: list[Block] = [
        line(say("{roll} succeeds: {chance}", roll=name.text, chance=bold(_chance(odds, chance))))
        for name, odds, chance in wins
    ]
    fields = list(others)
    is_one_game = len({type(check) for check, _ in plays}) == 1 and not others
    shares = []
    if is_one_game and len(plays) <= _MOST_COLUMNS and all(odds.outcomes for _, odds in plays):
        body.append(line(join(" · ", (f"({n}) " + it.text for n, it in enumerate(names, 1)))))
        body.append(_side_by_side(plays))
        shares = [
            (Label(f"({n}) " + check.outcome_name(key), f"({n}) {key}"), odds.outcomes[key])
            for key in reversed(list(plays[0][1].outcomes))
            if any(odds.outcomes[key] for _, odds in plays)
            for n, (check, odds) in enumerate(plays, 1)
        ]
    else:
        fields[:0] = (Field(name.text, _column(*play)) for name, play in named)
    if not 0 < len(shares) <= _MOST_BARS:
        shares = [(name, chance) for name, _, chance in wins]
    chart = Shares(Label(say("Compared")), tuple(shares)) if shares[1:] else None
    roughest = max((odds for _, odds in plays), key=lambda odds: odds.method.roughness)
    title = join(" · ", [*(name.text for name in names), *(field.name for field in others)])
    return Card(
        title, tuple(body), tuple(fields), _method(roughest), chart=chart, spells_out_chart=True
    )


def _column(check: Game[Any], odds: GameOdds) -> tuple[Block, ...]:
    return tuple(_outcome_lines(check, odds)) or (_average_line(odds),)


def _side_by_side(plays: Sequence[tuple[Game[Any], GameOdds]]) -> Grid:
    check = plays[0][0]
    rows = [("", *(f"({number})" for number in range(1, len(plays) + 1)))]
    for key in reversed(list(check.outcomes)):
        if any(chances := [odds.outcomes[key] for _, odds in plays]):
            rows.append((check.outcome_name(key), *map(percent, chances)))
    for key, name in check.events.items():
        if any(chances := [odds.events[key] for _, odds in plays]):
            rows.append((name, *map(percent, chances)))
    return aligned(rows, "<>")


def _success(odds: GameOdds, repeats: int) -> Iterator[Line]:
    if odds.success is not None:
        yield line(say("Chance of success"), ": ", bold(_chance(odds, odds.success)))
        if repeats > 1:
            chance, margin = at_least_once(odds.success, repeats, odds.margin)
            once = say_n("At least once in {count} roll", "At least once in {count} rolls", repeats)
            yield line(once, ": ", bold(chance_text(chance, odds.method, margin)))


def _event_lines(check: Game[Any], odds: GameOdds) -> Iterator[Line]:
    for key, chance in odds.events.items():
        if chance:
            yield line(check.events[key], ": ", bold(_chance(odds, chance)))


def _outcome_lines(check: Game[Any], odds: GameOdds) -> Iterator[Line]:
    """The best first, and none that cannot happen."""
    for key, chance in reversed(list(odds.outcomes.items())):
        if chance:
            yield line(_headline(check, Verdict(key)), ": ", _chance(odds, chance))


def _average(odds: GameOdds) -> str:
    mean = decimal(odds.mean_score)
    if not odds.has_a_mean:
        return say("at least {number}", number=mean) if odds.scores else "?"
    is_rough = odds.ceiling in odds.scores or odds.method is Method.ESTIMATED
    return say("about {number}", number=mean) if is_rough else mean


def _average_line(odds: GameOdds) -> Line:
    return line(say("Average"), ": ", bold(_average(odds)))


def _figures(odds: GameOdds) -> list[Field]:
    average = figure(say("Average"), _average(odds))
    if odds.method is not Method.EXACT:
        return [average]
    high = say("No maximum") if odds.ceiling in odds.scores else whole(max(odds.scores))
    return [figure(say("Minimum"), whole(min(odds.scores))), average, figure(say("Maximum"), high)]


def _score_table(odds: GameOdds) -> tuple[Block, ...]:
    scores = odds.scores
    up_to = dict(zip(scores, accumulate(scores.values()), strict=True))
    seen = [score for score, chance in scores.items() if chance >= _FAINT]
    likeliest = sorted(seen, key=scores.__getitem__, reverse=True)[:_MOST_SCORE_ROWS]
    rows = [("", say_in("successes", "exactly"), say_in("successes", "or more"))]
    for score in sorted(likeliest):
        exactly = "" if score == odds.ceiling else percent(scores[score])
        rows.append((str(score), exactly, percent(1 - up_to[score] + scores[score])))
    return _average_line(odds), aligned(rows, "<>")


def _chart(title: Label, check: Game[Any], odds: GameOdds) -> Chart | None:
    if odds.outcomes:
        best_first = (each for each in reversed(list(odds.outcomes.items())) if each[1])
        shares = ((Label(check.outcome_name(key), key), chance) for key, chance in best_first)
        return Shares(title, tuple(shares))
    if not (scores := odds.scores):
        return None
    curve = tuple(
        Bin(score, score, float(chance), float(1 - up_to + chance), float(up_to))
        for (score, chance), up_to in zip(scores.items(), accumulate(scores.values()), strict=True)
    )
    return Totals(title, (Series(title, curve, odds.mean_score, min(scores), max(scores)),))


def _chance(odds: GameOdds, chance: Fraction) -> str:
    if odds.method is Method.EXACT and chance.denominator > 1_000 and 0.05 < chance < 0.95:
        # Beside a likely outcome, neither a long fraction nor "1 in 1.6" helps.
        return percent(chance)
    return chance_text(chance, odds.method, odds.margin)


def _method(odds: GameOdds) -> str:
    if odds.method is not Method.ESTIMATED:
        return counted_note(odds.method)
    margin = decimal(100 * odds.margin)
    return say("Estimated by rolling: margin of error ± {margin} points", margin=margin)


def played_record(part: Play, played: Played) -> Record:
    outcome, score, events = played.verdict
    dice = [
        {"kind": die.kind.key, "sides": die.kind.sides, "face": die.face, "kept": die.kept}
        | ({"symbol": die.kind.shown(die.face)} if die.kind.symbols else {})
        for die in played.dice
    ]
    record = {"system": part.check.key, "outcome": outcome, "events": list(events), "dice": dice}
    return naming_record(part) | record | {"total": score, "pushed": bool(played.taken)}
