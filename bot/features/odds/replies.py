"""The odds of one roll: /stats, and the Odds button under a roll."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from bot.charts.kinds import Label, Mark, Zone
from bot.features.games.replies import CheckOdds
from bot.features.odds.strikes import StrikeOdds, strike_card, strike_odds_record
from bot.features.odds.views import odds_chart, series
from bot.kit.cards import (
    PHONE_COLUMNS,
    Block,
    Card,
    Field,
    Grid,
    Reply,
    Span,
    bold,
    figure,
    folded,
    line,
)
from bot.kit.chances import (
    average_text,
    chance_text,
    exact_average,
    method_note,
    repeats_record,
    report_record,
    spread_text,
    success_fields,
)
from bot.kit.headings import heading, label, quotation
from bot.kit.records import Record, naming_record, rational
from bot.kit.working import working, working_length
from bot.numbers import bar, decimal, percent, scientific, whole
from core.dice.expression import Bands, Part, Target
from core.dice.outcome import Outcome
from core.dice.reading import band_names, describe, describe_target, gloss, remarks
from core.dice.trees import pools
from core.odds import Report, at_least_as_well, at_least_once, low_is_good
from core.stats import Summary

_ROOM_IN_TITLE = 70
_ROOM_FOR_TYPICAL_DICE = 200

_MOST_TOTALS = 10
_MOST_WAYS, _MOST_EQUAL_WAYS = 16, 8
_DUEL = (Zone("Lose", None, -1), Zone("Tie", 0, 0), Zone("Win", 1, None))


class Sample(NamedTuple):
    """A typical roll of a part, and the figures that are known before its odds are."""

    part: Part
    total: int
    dice: tuple[Span, ...]
    summary: Summary | None

    @classmethod
    def of(cls, rolled: Outcome, summary: Summary | None) -> "Sample":
        dice = working(rolled.rolled)
        is_short = working_length(dice) <= _ROOM_FOR_TYPICAL_DICE
        is_shown = rolled.dice and is_short and not rolled.blow
        return cls(rolled.part, rolled.total, (*dice, " = ") if is_shown else (), summary)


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
        fields = [*_range(report.minimum, average_text(report), report.maximum), _typical(sample)]
        fields.append(Field("Spread", (line(spread_text(report)),), inline=False))
        has_ways = lead is None and _is_worth_listing(report)
        if has_ways:
            name = f"Ways to get each total, out of {_count(report.outcomes)}"
            fields.append(Field(name, (_ways(report),), inline=False))
        fields += success_fields(report.chance, part.repeats, report.method)
        footer = " · ".join([method_note(report), *remarks(part)])
        body, chart = (*goal_lines(part, report), *reading), odds_chart(part, report)
        if lead is not None:
            body = (*_duel_lines(lead), *body)
            chart = chart._replace(series=(series(Label("Lead"), lead),), zones=_DUEL, axis="Lead")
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

        def worded(total: int, chance: Fraction) -> tuple[str, str]:
            direction = "less" if low_is_good(part) else "more"
            chance_words = chance_text(chance, report.method, report.chance_margin)
            return f"Rolling {whole(total)} or {direction}: ", chance_words

        best_first = at_least_as_well(part, totals, report)[:_MOST_TOTALS]
        body = goal_lines(part, own) if own else []
        body += [
            line(words, bold(chance)) for words, chance in (worded(*each) for each in best_first)
        ]
        if len(set(totals)) > _MOST_TOTALS:
            body.append(line(f"Those are the best {_MOST_TOTALS} totals."))
        body.append(line(f"The average is {average_text(report)}."))
        mark = Mark("This roll" if len(totals) == 1 else "Best roll", best_first[0][0])
        chart = odds_chart(part, report, mark=mark)
        return Card(label(part).fallback, tuple(body), footer=method_note(report), chart=chart)


def odds_reply(results: Sequence[RollOdds | Standing | CheckOdds]) -> Reply:
    return folded(Reply(tuple(each.card() for each in results)))


def summary_reply(samples: Sequence[Sample]) -> Reply | None:
    """What is known at once, to show while the rest is worked out. None if too little is."""
    cards = []
    for sample in samples:
        if (summary := sample.summary) is None:
            return None
        fields = (
            *_range(summary.minimum, exact_average(summary.mean), summary.maximum),
            figure("Standard deviation", decimal(sqrt(summary.variance))),
            _typical(sample),
        )
        cards.append(Card(*_heading(sample.part), fields, "Working out the chances…"))
    return folded(Reply(tuple(cards)))


def _duel_lines(lead: Report) -> Iterator[Block]:
    for zone, chance in reversed(list(zip(_DUEL, lead.band_chances, strict=True))):
        yield line(f"{zone.name}: ", bold(chance_text(chance, lead.method, lead.chance_margin)))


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
        return f"{title} ({reading})", comment
    words = gloss(part.expression)
    return title, (*comment, line(words)) if words else comment


def _range(minimum: int | None, average: str, maximum: int | None) -> tuple[Field, ...]:
    return (
        figure("Minimum", "No minimum" if minimum is None else whole(minimum)),
        figure("Average", average),
        figure("Maximum", "No maximum" if maximum is None else whole(maximum)),
    )


def _typical(sample: Sample) -> Field:
    return Field("Typical roll", (line(*sample.dice, bold(whole(sample.total))),))


def goal_lines(part: Part, report: Report) -> list[Block]:
    def worded(chance: Fraction, margin: float = report.chance_margin) -> str:
        return chance_text(chance, report.method, margin)

    if isinstance(part.goal, Bands):
        bands = zip(band_names(part.goal), report.band_chances, strict=True)
        return [line(f"{name}: ", bold(worded(chance))) for name, chance in bands]
    if not isinstance(part.goal, Target) or report.chance is None:
        return []
    aim = f"success ({describe_target(part.goal)})"
    if any(pools(part.goal.against)):
        aim = f"success (a tie {'succeeds' if part.goal.comparison.holds(0, 0) else 'fails'})"
    lines: list[Block] = [line(f"Chance of {aim}: ", bold(worded(report.chance)))]
    if part.repeats > 1:
        chance, margin = at_least_once(report.chance, part.repeats, report.chance_margin)
        lines.append(line(f"At least once in {part.repeats} rolls: ", bold(worded(chance, margin))))
    return lines


def _ways(report: Report) -> Grid:
    most = max(ways for _, ways in report.ways)
    cells = [
        (str(total), _count(ways), percent(Fraction(ways, report.outcomes)))
        for total, ways in report.ways
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    room = min(10, max(4, PHONE_COLUMNS - sum(widths) - len(widths)))
    return Grid(
        tuple(
            " ".join([*map(str.rjust, row, widths), bar(ways / most, room)])
            for row, (_, ways) in zip(cells, report.ways, strict=True)
        )
    )


def _count(ways: int) -> str:
    return str(ways) if ways < 10**15 else scientific(Fraction(ways))
