"""The reply to /compare."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from bot.charts.kinds import Label, Totals, View
from bot.features.games.replies import CheckOdds, comparison_card
from bot.features.odds.replies import goal_lines
from bot.features.odds.views import series, view_buttons
from bot.kit.cards import Block, Card, Field, Reply, bold, line
from bot.kit.chances import average_text, chance_text, method_note, report_record
from bot.kit.headings import label
from bot.kit.payloads import Payload
from bot.kit.records import Record, naming_record, rational
from bot.numbers import decimal, totals_between, whole
from core.dice.expression import Part, Play, Request
from core.dice.reading import describe, spell
from core.odds import Method, Report, low_is_good
from core.questions.compare import Contest
from core.text import shortened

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
    chart = Totals(Label("Compared"), tuple(map(series, labels, reports)), view)
    fields = tuple(map(partial(_column, with_goal=not goals), names, parts, reports))
    card = Card(" · ".join(names), tuple(body), fields, _note(contest), chart=chart)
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
        lines.append(line(_likeliest(names, reports)))
    for name, part, each in zip(names, parts, reports, strict=True):
        if each.chance is not None:
            chance = chance_text(each.chance, each.method, each.chance_margin)
            lines.append(line(f"{name} succeeds: ", bold(chance)))
        elif part.goal:
            lines += [line(bold(name)), *goal_lines(part, each)]
    return lines


def _totals(names: Sequence[str], contest: Contest) -> list[Block]:
    lines: list[Block] = [line(_verdict(names, contest.reports)), line()]
    for name, chance in zip(names, contest.highest, strict=True):
        worded = chance_text(chance, contest.method, contest.margin)
        lines.append(line(f"{name} is highest: ", bold(worded)))
    tie = chance_text(contest.tie, contest.method, contest.margin * len(names))
    return [*lines, line("A tie for highest: ", bold(tie))]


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
    return [Label(f"({n}) {text}", f"({n}) {other}") for n, (text, other) in enumerate(labels, 1)]


def _column(name: str, part: Part, report: Report, *, with_goal: bool) -> Field:
    low, high = report.middle_90
    about = "about " if report.method is Method.ESTIMATED else ""
    reading = describe(Part(part.expression, strike=part.strike))
    return Field(
        name,
        (
            line(f"{label(part).fallback} ({reading})" if part.comment or part.typed else reading),
            line("Average: ", bold(average_text(report))),
            line(f"Range: {totals_between(report.minimum, report.maximum)}"),
            line(f"Standard deviation: {about}{decimal(report.standard_deviation)}"),
            line(f"Middle 90%: {about}{whole(low)} to {whole(high)}"),
            *(goal_lines(part, report) if with_goal else ()),
        ),
    )


def _verdict(names: Sequence[str], reports: Sequence[Report]) -> str:
    better, steadier = ("better", "steadier") if len(names) == 2 else ("best", "steadiest")
    mean_slack = max(0 if r.mean_is_exact else _BOUNDED_SLACK + 2 * r.mean_margin for r in reports)
    # The error of a sampled variance is of the same order as that of a sampled chance.
    variance_slack = max(
        0 if r.variance_is_exact else _BOUNDED_SLACK + 4 * r.chance_margin * float(r.variance)
        for r in reports
    )
    best = _leaders(names, [report.mean for report in reports], mean_slack)
    calmest = _leaders(names, [-report.variance for report in reports], variance_slack)
    if best and best == calmest:
        return f"{_subject(best)} {better} on average, and {steadier} too."
    about = "about " if any(report.method is Method.ESTIMATED for report in reports) else ""
    average = f"{_subject(best)} {better} on average" if best else f"They average {about}the same"
    spread = f"{_subject(calmest)} {steadier}" if calmest else f"they are {about}equally steady"
    return f"{average}, and {spread}."


def _likeliest(names: Sequence[str], reports: Sequence[Report]) -> str:
    slack = max(
        0 if r.method is Method.EXACT else _BOUNDED_SLACK + 2 * r.chance_margin for r in reports
    )
    likeliest = _leaders(names, [report.chance or Fraction(0) for report in reports], slack)
    if not likeliest:
        return f"They are {'about ' if slack else ''}equally likely to succeed."
    return f"{_subject(likeliest)} {'more' if len(names) == 2 else 'most'} likely to succeed."


def _leaders(names: Sequence[str], scores: Sequence[Fraction], slack: float) -> list[str]:
    """Those with the top score, or none if that is all of them."""
    top = max(scores)
    leaders = [name for name, score in zip(names, scores, strict=True) if top - score <= slack]
    return leaders if len(leaders) < len(names) else []


def _subject(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"


def _note(contest: Contest) -> str:
    roughest = max(contest.reports, key=lambda report: report.method.roughness)
    if Method.ESTIMATED in (contest.method, roughest.method):
        return "Partly estimated: each estimate has its margin of error beside it"
    return method_note(roughest)


def mixed_record(request: Request, games: Sequence[CheckOdds], reports: Sequence[Report]) -> Record:
    plain = (
        naming_record(part) | report_record(each)
        for part, each in zip(request.plain_parts, reports, strict=True)
    )
    return {"rolls": request.in_order(plain, map(CheckOdds.record, games))}


def compare_record(parts: Sequence[Part], contest: Contest) -> Record:
    rolls = zip(parts, contest.reports, strict=True)
    return {
        "rolls": [naming_record(part) | report_record(report) for part, report in rolls],
        "highest": list(map(rational, contest.highest)),
        "tie": rational(contest.tie),
        "method": str(contest.method),
    }
