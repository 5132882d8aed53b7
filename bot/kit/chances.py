"""Reports as words and charts, with no more certainty than their method gives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from bot.charts.kinds import Label, Mark, Series, Totals, View, Zone
from bot.kit.cards import Card, File, Reply, line
from bot.kit.chart_text import VIEW_WORDS, bars
from bot.kit.headings import heading, label
from bot.kit.payloads import Button, Payload, SendCsv, ShowOdds
from bot.numbers import chance_in_full, decimal, percent, whole
from core.dice.bounds import bounds
from core.dice.expression import Bands, Part, Request, Target
from core.dice.reading import band_names, counts_successes, describe_target, spell
from core.odds import Method, Report
from core.stats.odds_csv import is_grouped
from core.stats.statistics import successes

BOUNDED_NOTE = "Bounded: explosions are followed until less than 1e-12 of the chance is left"

# Explosions are cut off at 1e-12, so a bounded chance near that size has no good digits.
_SMALLEST_BOUNDED = Fraction(1, 10**9)


def chance_text(chance: Fraction, method: Method, margin: float = 0.0) -> str:
    if chance in (0, 1) or method is Method.EXACT:
        return chance_in_full(chance)
    if method is Method.ESTIMATED:
        return _estimate(chance, margin)
    if chance < _SMALLEST_BOUNDED:
        return f"{percent(chance)} (under 1 in a billion)"
    if 1 - chance < _SMALLEST_BOUNDED:
        return f"{percent(chance)} (all but under 1 in a billion)"
    return chance_in_full(chance, exact=False)


def method_note(report: Report) -> str:
    if report.method is Method.EXACT:
        return "Exact"
    if report.method is Method.BOUNDED:
        return BOUNDED_NOTE
    source = f"{whole(report.samples)} rolls" if report.samples else "the normal curve"
    known = "; the average is known exactly" if report.mean_is_exact else ""
    margin = decimal(100 * report.chance_margin)
    return f"Estimated from {source}: margin of error ± {margin} points on any chance{known}"


def _estimate(chance: Fraction, margin: float) -> str:
    """Within its margin of 0 or of 1, all that an estimate shows is a bound."""
    if chance < margin < 1 - chance:
        return f"under {percent(chance + Fraction(margin)).lstrip('<')} (estimated)"
    if 1 - chance < margin < chance:
        return f"over {percent(chance - Fraction(margin)).lstrip('>')} (estimated)"
    return f"{percent(chance)} (estimated, ± {decimal(100 * margin)} points)"


def series(name: Label, report: Report) -> Series:
    return Series(name, report.curve, report.mean, report.minimum, report.maximum)


def odds_chart(
    part: Part, report: Report, view: View = View.EXACTLY, mark: Mark | None = None
) -> Totals:
    spelling = label(part).fallback
    title = Label(heading(replace(part, repeats=1)), spelling)
    axis = "Number of successes" if counts_successes(part.expression) else "Total"
    axis = "Damage" if part.strike else axis
    return Totals(title, (series(Label(spelling), report),), view, _zones(part), mark, axis)


def in_view(reply: Reply, view: View) -> Reply:
    """The same reply, with its charts of totals switched to `view`."""
    cards = tuple(
        card._replace(chart=card.chart._replace(view=view), spells_out_chart=False)
        if isinstance(card.chart, Totals) and card.chart.view is not view
        else card
        for card in reply.cards
    )
    return reply._replace(cards=cards)


def view_buttons(showing: Callable[[View], Payload], current: View) -> tuple[Button, ...]:
    return tuple(
        Button(words.capitalize(), showing(view), prominent=view is current)
        for view, words in VIEW_WORDS.items()
    )


def odds_buttons(parts: Sequence[Part], current: View = View.EXACTLY) -> tuple[Button, ...]:
    spelling = spell(Request(tuple(parts)))
    return (*view_buttons(partial(ShowOdds, spelling), current), Button("CSV", SendCsv(spelling)))


def view_reply(parts: Sequence[Part], reports: Sequence[Report], view: View) -> Reply:
    cards = []
    for part, report in zip(parts, reports, strict=True):
        chart = odds_chart(part, report, view)
        title, note = label(part).fallback, method_note(report)
        cards.append(Card(title, tuple(bars(chart)), (), note, chart=chart, spells_out_chart=True))
    return Reply(tuple(cards), buttons=odds_buttons(parts, view))


def csv_reply(parts: Sequence[Part], tables: Sequence[tuple[Method, bytes]]) -> Reply:
    names = [f"odds-{n}.csv" for n in range(1, len(parts) + 1)] if parts[1:] else ["odds.csv"]
    lines = []
    for name, part, (method, table) in zip(names, parts, tables, strict=True):
        grouped = ", with totals grouped so that the file fits" if is_grouped(table) else ""
        dice = label(part).fallback if part.strike else spell(part.expression)
        lines.append(line(f"{name}: {dice} ({method}{grouped})"))
    files = tuple(File(name, table) for name, (_, table) in zip(names, tables, strict=True))
    return Reply((Card("The chance of each total", tuple(lines)),), files)


def _zones(part: Part) -> tuple[Zone, ...]:
    goal = part.goal
    if isinstance(goal, Bands):
        edges = pairwise([None, *goal.thresholds, None])
        return tuple(
            Zone(name, low, None if above is None else above - 1)
            for name, (low, above) in zip(band_names(goal), edges, strict=True)
        )
    against = _constant(goal) if isinstance(goal, Target) else None
    if not isinstance(goal, Target) or against is None:
        return ()
    return (Zone(describe_target(goal).capitalize(), *successes(goal.comparison, against)),)


def _constant(target: Target) -> int | None:
    """A target that is itself rolled has no one place on the axis."""
    low, high = bounds(target.against)
    return low if low == high else None
