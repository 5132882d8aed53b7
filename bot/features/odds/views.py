"""The chart of a roll's totals, and the buttons that show it another way or as CSV."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from bot.charts.kinds import Label, Mark, Series, Totals, View, Zone
from bot.kit.cards import MOST_CARDS, Card, File, Reply, line
from bot.kit.chances import method_note
from bot.kit.chart_text import bars
from bot.kit.context import Context
from bot.kit.declaring import on_press
from bot.kit.headings import heading, label
from bot.kit.payloads import Button, Payload
from bot.numbers import whole
from bot.work.jobs import are_simple, csv_job, odds_job
from core.dice.bounds import bounds
from core.dice.expression import Bands, Part, Request
from core.dice.odds import Method, Report
from core.dice.reading import band_names, describe_target, spell
from core.dice.strikes import lacks_armour_class
from core.dice.trees import counts_successes
from core.stats.odds_csv import is_grouped
from core.stats.statistics import successes
from core.words import capitalized, say, say_in

# Under the 10 MiB that any server takes. A boosted one takes more, but nobody reads more.
MOST_CSV_BYTES = 8 * 2**20

_VIEWS = {
    View.EXACTLY: say_in("button: the chance of each total", "Exactly"),
    View.AT_LEAST: say_in("button: the chance of each total", "At least"),
    View.AT_MOST: say_in("button: the chance of each total", "At most"),
}
_FILES = {
    Method.EXACT: say("{file}: {dice} (exact)"),
    Method.BOUNDED: say("{file}: {dice} (bounded)"),
    Method.ESTIMATED: say("{file}: {dice} (estimated)"),
}


class ShowOdds(Payload, action="view", choice="view"):
    spelling: str
    view: View


class SendCsv(Payload, action="csv"):
    spelling: str


@on_press(ShowOdds, in_place=True)
async def show_odds(context: Context, pressed: ShowOdds) -> None:
    parts = (await context.reread(pressed.spelling)).plain_parts
    wording = partial(view_reply, parts, await context.calculate(odds_job(parts)), pressed.view)
    await context.send(await context.work(wording, small=are_simple(parts)), wait_for_charts=True)


@on_press(SendCsv)
async def send_csv(context: Context, pressed: SendCsv) -> None:
    parts = (await context.reread(pressed.spelling)).plain_parts
    context.require_files()
    tables = await context.calculate(csv_job(parts, min(context.file_bytes, MOST_CSV_BYTES)))
    lines, files = [], []
    for number, (part, (method, table)) in enumerate(zip(parts, tables, strict=True), 1):
        name = f"odds-{number}.csv" if parts[1:] else "odds.csv"
        dice = label(part).fallback if part.strike else spell(part.expression)
        files.append(File(name, table))
        lines.append(line(_FILES[method].format(file=name, dice=dice)))
        if is_grouped(table):
            lines.append(line(say("Its totals are grouped so that the file fits.")))
    await context.send(Reply((Card(say("The chance of each total"), tuple(lines)),), tuple(files)))


def this_roll(total: int) -> Mark:
    return Mark(say("This roll: {total}", total=whole(total)), total)


def series(name: Label, report: Report) -> Series:
    return Series(name, report.curve, report.mean, report.minimum, report.maximum)


def odds_chart(
    part: Part, report: Report, view: View = View.EXACTLY, mark: Mark | None = None
) -> Totals:
    spelling = label(part).fallback
    title = Label(heading(replace(part, repeats=1)), spelling)
    chart = Totals(title, (series(Label(spelling), report),), view, _zones(part), mark)
    if part.strike:
        return chart._replace(axis=say("Damage"))
    is_count = counts_successes(part.expression)
    return chart._replace(axis=say("Number of successes")) if is_count else chart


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
    return tuple(Button(_VIEWS[view], showing(view), prominent=view is current) for view in View)


def odds_buttons(parts: Sequence[Part], current: View = View.EXACTLY) -> tuple[Button, ...]:
    """None where there are no charts of totals to switch."""
    if not 0 < len(parts) <= MOST_CARDS or any(map(lacks_armour_class, parts)):
        return ()
    spelling = spell(Request(tuple(parts)))
    return (*view_buttons(partial(ShowOdds, spelling), current), Button("CSV", SendCsv(spelling)))


def view_reply(parts: Sequence[Part], reports: Sequence[Report], view: View) -> Reply:
    cards = []
    for part, report in zip(parts, reports, strict=True):
        chart = odds_chart(part, report, view)
        title, note = label(part).fallback, method_note(report)
        cards.append(Card(title, tuple(bars(chart)), (), note, chart=chart, spells_out_chart=True))
    return Reply(tuple(cards), buttons=odds_buttons(parts, view))


def _zones(part: Part) -> tuple[Zone, ...]:
    goal = part.goal
    if isinstance(goal, Bands):
        edges = pairwise([None, *goal.thresholds, None])
        return tuple(
            Zone(name, low, None if above is None else above - 1)
            for name, (low, above) in zip(band_names(goal), edges, strict=True)
        )
    if goal is None:
        return ()
    low, high = bounds(goal.against)
    # A target that is itself rolled has no one place on the axis.
    if low is None or low != high:
        return ()
    return (Zone(capitalized(describe_target(goal)), *successes(goal.comparison, low)),)
