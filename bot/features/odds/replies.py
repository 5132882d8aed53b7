"""The odds of one roll: /stats, and the Odds button under a roll."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.charts.kinds import Label, Mark, Zone
from bot.features.games.replies import CheckOdds
from bot.features.odds.strikes import StrikeOdds, strike_card, strike_odds_record
from bot.features.odds.views import odds_chart, series, this_roll
from bot.kit.cards import Block, Card, Field, Grid, Line, Reply, aligned, bold, figure, folded, line
from bot.kit.chances import (
    average_text,
    chance_line,
    chance_text,
    labelled,
    method_note,
    repeats_record,
    report_record,
    spread_text,
    success_fields,
)
from bot.kit.headings import heading, label, quotation
from bot.kit.records import Record, naming_record, rational
from bot.kit.working import working, working_length
from bot.numbers import bar, percent, scientific, whole
from core.dice.expression import Bands, Part
from core.dice.odds import Report, at_least_as_well, at_least_once, low_is_good
from core.dice.outcome import Outcome
from core.dice.reading import band_names, describe, describe_target, gloss, remarks
from core.dice.trees import pools
from core.words import join, say, say_in, say_n

_ROOM_IN_TITLE = 70
_ROOM_FOR_TYPICAL_DICE = 200

_MOST_TOTALS = 10
_MOST_WAYS, _MOST_EQUAL_WAYS = 16, 8
_COLUMNS_FOR_WAYS_AND_BAR = 16
_DUEL = (
    Zone(say_in("an opposed roll", "Lose"), None, -1),
    Zone(say_in("an opposed roll", "Tie"), 0, 0),
    Zone(say_in("an opposed roll", "Win"), 1, None),
)
_LEAD = say_in("by how much one roll beats the other", "Lead")


class Sample(NamedTuple):
    """A typical roll of a part."""

    part: Part
    total: int
    shown: Line

    @classmethod
    def of(cls, rolled: Outcome) -> "Sample":
        dice = working(rolled.rolled)
        is_short = working_length(dice) <= _ROOM_FOR_TYPICAL_DICE
        before = (*dice, " = ") if rolled.dice and is_short and not rolled.blow else ()
        return cls(rolled.part, rolled.total, line(*before, bold(whole(rolled.total))))


class RollOdds(NamedTuple):
    """What /stats says of one part. `lead` is the report of its `lead_question`, if it has one."""

    sample: Sample
    report: Report
    lead: Report | None
    strike: StrikeOdds | None

    def card(self) -> Card:
        sample, report, lead, strike = self
        part = sample.part
        if strike:
            return strike_card(part, report, strike)
        title, reading = _heading(part)
        low, high = report.minimum, report.maximum
        fields = [
            figure(say("Minimum"), say("No minimum") if low is None else whole(low)),
            figure(say("Average"), average_text(report)),
            figure(say("Maximum"), say("No maximum") if high is None else whole(high)),
            Field(say("Typical roll"), (sample.shown,)),
            Field(say_in("statistics", "Spread"), (line(spread_text(report)),), inline=False),
        ]
        has_ways = lead is None and _is_worth_listing(report)
        if has_ways:
            name = say("Ways to get each total, out of {ways}", ways=_count(report.outcomes))
            fields.append(Field(name, (_ways(report),), inline=False))
        fields += success_fields(report.chance, part.repeats, report.method)
        footer = join(" · ", [method_note(report), *remarks(part)])
        body, chart = (*goal_lines(part, report), *reading), odds_chart(part, report)
        if lead is not None:
            duel = _band_lines([zone.name for zone in _DUEL], lead)
            body = (*reversed(duel), *body)
            chart = chart._replace(series=(series(Label(_LEAD), lead),), zones=_DUEL, axis=_LEAD)
        return Card(title, body, tuple(fields), footer, chart=chart, spells_out_chart=has_ways)

    def record(self) -> Record:
        sample, report, lead, strike = self
        part = sample.part
        record = naming_record(part) | report_record(report) | {"sample": sample.total}
        if lead is not None:
            record |= zip(("lose", "tie", "win"), map(rational, lead.band_chances), strict=True)
        if report.chance is not None:
            record |= repeats_record(report.chance, part.repeats)
        if isinstance(part.goal, Bands):
            bands = zip(band_names(part.goal), report.band_chances, strict=True)
            record["bands"] = [{"band": name, "chance": rational(chance)} for name, chance in bands]
        return record | strike_odds_record(part, strike) if strike else record


class Standing(NamedTuple):
    """How good the `totals` were. `report` is that of the part's `standing_question`.

    It has its `own` report too if it has a goal, or is an attack or a save.
    """

    part: Part
    totals: Sequence[int]
    report: Report
    own: Report | None
    strike: StrikeOdds | None

    def card(self) -> Card:
        part, totals, report, own, strike = self
        if own and strike:
            return strike_card(part, own, strike, rolled=sum(totals))
        best_first = at_least_as_well(part, totals, report)[:_MOST_TOTALS]
        is_low = low_is_good(part)
        name = say("Rolling {total} or less") if is_low else say("Rolling {total} or more")
        body = goal_lines(part, own) if own else []
        for total, chance in best_first:
            body.append(chance_line(name.format(total=whole(total)), chance, report))
        if len(set(totals)) > _MOST_TOTALS:
            body.append(line(say("Those are the best {most} totals.", most=_MOST_TOTALS)))
        body.append(line(say("The average is {average}.", average=average_text(report))))
        best = best_first[0][0]
        mark = Mark(say("Best roll: {total}", total=whole(best)), best)
        chart = odds_chart(part, report, mark=mark if totals[1:] else this_roll(best))
        return Card(label(part).fallback, tuple(body), footer=method_note(report), chart=chart)


def odds_reply(results: Sequence[RollOdds | Standing | CheckOdds]) -> Reply:
    return folded(Reply(tuple(each.card() for each in results)))


def _is_worth_listing(report: Report) -> bool:
    """A long list only repeats the chart, and so does a shorter one whose rows are all alike."""
    is_flat = len({ways for _, ways in report.ways}) == 1
    return 0 < len(report.ways) <= (_MOST_EQUAL_WAYS if is_flat else _MOST_WAYS)


def _heading(part: Part) -> tuple[str, tuple[Block, ...]]:
    title, reading = heading(replace(part, comment="")), describe(part)
    comment = (line(quotation(part)),) if quotation(part) else ()
    if reading == title or part.strike:
        return title, comment
    if len(title) + len(reading) <= _ROOM_IN_TITLE:
        return title + " (" + reading + ")", comment
    words = gloss(part.expression)
    return title, (*comment, line(words)) if words else comment


def goal_lines(part: Part, report: Report) -> list[Block]:
    if isinstance(part.goal, Bands):
        return _band_lines(band_names(part.goal), report)
    if part.goal is None or report.chance is None:
        return []
    if not any(pools(part.goal.against)):
        name = say("Chance of success ({target})", target=describe_target(part.goal))
    elif part.goal.comparison.holds(0, 0):
        name = say("Chance of success (a tie succeeds)")
    else:
        name = say("Chance of success (a tie fails)")
    lines: list[Block] = [chance_line(name, report.chance, report)]
    if (rolls := part.repeats) > 1:
        chance, margin = at_least_once(report.chance, rolls, report.chance_margin)
        name = say_n("At least once in {count} roll", "At least once in {count} rolls", rolls)
        lines.append(labelled(name, chance_text(chance, report.method, margin)))
    return lines


def _band_lines(names: Sequence[str], report: Report) -> list[Block]:
    bands = zip(names, report.band_chances, strict=True)
    return [chance_line(name, chance, report) for name, chance in bands]


def _ways(report: Report) -> Grid:
    most = max(ways for _, ways in report.ways)
    room = min(10, max(4, _COLUMNS_FOR_WAYS_AND_BAR - len(_count(most))))
    rows = (
        (str(total), _count(ways), percent(Fraction(ways, report.outcomes)), bar(ways / most, room))
        for total, ways in report.ways
    )
    return aligned(rows, ">>><")


def _count(ways: int) -> str:
    return str(ways) if ways < 10**15 else scientific(Fraction(ways))
