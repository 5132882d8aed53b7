"""The reply to /compare."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from bot.charts.kinds import Label, Totals, View
from bot.features.games.replies import CheckOdds, comparison_card
from bot.features.odds.replies import goal_lines
from bot.features.odds.views import series, view_buttons
from bot.kit.cards import Block, Card, Field, Reply, bold, line
from bot.kit.chances import (
    average_text,
    chance_line,
    chance_text,
    labelled,
    method_note,
    report_record,
    spread_figures,
)
from bot.kit.headings import label
from bot.kit.payloads import Payload
from bot.kit.records import Record, naming_record, rational
from bot.numbers import totals_between
from core.dice.expression import Part, Play, Request
from core.dice.odds import Method, Report, low_is_good
from core.dice.reading import describe, spell
from core.questions.compare import Contest
from core.text import shortened
from core.words import all_of, join, say, say_in

_LONGEST_NAME = 40
# Bounded figures that differ by less than this may well be equal.
_BOUNDED_SLACK = 1e-9


class ShowComparison(Payload, action="versus", choice="view"):
    spelling: str
    view: View


def compare_reply(parts: Sequence[Part], contest: Contest, view: View | None = None) -> Reply:
    labels, reports = distinct_labels(parts), contest.reports
    names = [each.text for each in labels]
    goals = _goals(names, parts, reports)
    # Where a roll is to pass or fail, or low is good, the highest total wins nothing.
    body = goals or _totals(names, contest)
    view = view or (View.AT_MOST if all(map(low_is_good, parts)) else _clearest_view(reports))
    chart = Totals(Label(say("Compared")), tuple(map(series, labels, reports)), view)
    fields = tuple(map(partial(_column, with_goal=not goals), names, parts, reports))
    note = method_note(*reports)
    if Method.ESTIMATED in (contest.method, *(report.method for report in reports)):
        note = say("Partly estimated: each estimate has its margin of error beside it")
    card = Card(join(" · ", names), tuple(body), fields, note, chart=chart)
    showing = partial(ShowComparison, spell(Request(tuple(parts))))
    return Reply((card,), buttons=view_buttons(showing, view))


def mixed_reply(request: Request, games: Sequence[CheckOdds], reports: Sequence[Report]) -> Reply:
    """A comparison in which there are checks of games."""
    labels = distinct_labels([*request.plays, *request.plain_parts])
    names, others = labels[: len(games)], [each.text for each in labels[len(games) :]]
    columns = list(map(partial(_column, with_goal=True), others, request.plain_parts, reports))
    plays = [(play.check, odds) for play, odds in games]
    return Reply((comparison_card(names, plays, columns),))


def _goals(names: Sequence[str], parts: Sequence[Part], reports: Sequence[Report]) -> list[Block]:
    """Empty unless the question is how each roll does against its target or bands."""
    if not all(part.goal for part in parts) and not any(map(low_is_good, parts)):
        return []
    lines: list[Block] = []
    if all(part.target for part in parts):
        slack = max(_slack(r.method is Method.EXACT, r.chance_margin) for r in reports)
        chances = [report.chance or Fraction(0) for report in reports]
        lines.append(labelled(say("Likeliest to succeed"), _leaders(names, chances, slack)))
    for name, part, each in zip(names, parts, reports, strict=True):
        if each.chance is not None:
            lines.append(chance_line(say("{name} succeeds", name=name), each.chance, each))
        elif part.goal:
            lines += [line(bold(name)), *goal_lines(part, each)]
    return lines


def _totals(names: Sequence[str], contest: Contest) -> list[Block]:
    reports = contest.reports
    mean_slack = max(_slack(r.mean_is_exact, r.mean_margin) for r in reports)
    # The error of a sampled variance is of the same order as that of a sampled chance.
    slack = max(_slack(r.mean_is_exact, 2 * r.chance_margin * r.variance) for r in reports)
    lines: list[Block] = [
        labelled(say("Best on average"), _leaders(names, [r.mean for r in reports], mean_slack)),
        labelled(say("Steadiest"), _leaders(names, [-r.variance for r in reports], slack)),
        line(),
    ]
    for name, chance in zip(names, contest.highest, strict=True):
        worded = chance_text(chance, contest.method, contest.margin)
        lines.append(labelled(say("{name} is highest", name=name), worded))
    tie = chance_text(contest.tie, contest.method, contest.margin * len(names))
    return [*lines, labelled(say("A tie for highest"), tie)]


def _slack(is_exact: bool, margin: float) -> float:
    return 0 if is_exact else _BOUNDED_SLACK + 2 * margin


def _leaders(names: Sequence[str], scores: Sequence[Fraction], slack: float) -> str:
    top = max(scores)
    leaders = [name for name, score in zip(names, scores, strict=True) if top - score <= slack]
    if len(leaders) < len(names):
        return all_of(leaders)
    return say("too close to call") if slack else say_in("no roll is better", "a tie")


def _clearest_view(reports: Sequence[Report]) -> View:
    """Beside a narrow roll, the chances of each total of a wide one lie flat on the axis."""
    peaks = [max(each.chance / (each.high - each.low + 1) for each in r.curve) for r in reports]
    return View.EXACTLY if min(peaks) > max(max(peaks) / 10, 1e-4) else View.AT_LEAST


def distinct_labels(parts: Sequence[Part | Play]) -> list[Label]:
    labels = [
        Label(shortened(each.text, _LONGEST_NAME), each.fallback) for each in map(label, parts)
    ]
    if len({each.text for each in labels}) == len(labels):
        return labels
    return [Label(f"({n}) " + text, f"({n}) {other}") for n, (text, other) in enumerate(labels, 1)]


def _column(name: str, part: Part, report: Report, *, with_goal: bool) -> Field:
    reading = describe(Part(part.expression, strike=part.strike))
    if part.comment or part.typed:
        reading = label(part).fallback + " (" + reading + ")"
    body = (
        line(reading),
        labelled(say("Average"), average_text(report)),
        line(say("Range: {totals}", totals=totals_between(report.minimum, report.maximum))),
        *map(line, spread_figures(report)),
    )
    return Field(name, (*body, *(goal_lines(part, report) if with_goal else ())))


def rolls_record(request: Request, games: Sequence[CheckOdds], reports: Sequence[Report]) -> Record:
    rolls = zip(request.plain_parts, reports, strict=True)
    plain = (naming_record(part) | report_record(each) for part, each in rolls)
    return {"rolls": request.in_order(plain, map(CheckOdds.record, games))}


def compare_record(request: Request, contest: Contest) -> Record:
    return rolls_record(request, (), contest.reports) | {
        "highest": list(map(rational, contest.highest)),
        "tie": rational(contest.tie),
        "method": str(contest.method),
    }
