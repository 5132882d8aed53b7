"""A chart for those who cannot see the picture: as bars of text, and as alt text."""

from collections.abc import Sequence
from itertools import groupby
from typing import assert_never

from bot.charts.kinds import CAPTIONS, Chart, HeatMap, Lines, Series, Shares, Totals, View, spacing
from bot.kit.cards import Block, Grid, aligned, bold, line
from bot.kit.unstyled import printable
from bot.numbers import bar, decimal, percent, totals_between, whole
from core.dice.odds import Bin, Curve
from core.text import shortened
from core.words import commas, join, say

_MOST_ROWS = 26
_MOST_MERGED_ROWS = 18
_BAR_COLUMNS = 12
# A float cannot tell a chance that is nearly 0 or 1 from one that is exactly so.
_TRACE = 1e-15


def bars(chart: Chart) -> list[Block]:
    match chart:
        case Totals():
            return [block for series in chart.series for block in _series(chart, series)]
        case Shares():
            named = [(shortened(printable(name.text), 24), share) for name, share in chart.chances]
            return [_grid([(name, percent(share), float(share)) for name, share in named])]
        case Lines():
            rows = [(str(at), decimal(value), float(value)) for at, value in chart.lines[0][1]]
            return [line(bold(chart.title.text)), _grid(rows)]
        case HeatMap():
            # A sweep's card has its table already.
            return []
        case _:
            assert_never(chart)


def alt_text(chart: Chart) -> str:
    match chart:
        case Totals():
            details = [CAPTIONS[chart.view], *map(_described, chart.series)]
            details += [say("Shaded: {totals}", totals=zone.name) for zone in chart.zones]
            details += [chart.mark.caption] if chart.mark else []
        case Shares():
            details = [shortened(name.text, 40) + " " + percent(p) for name, p in chart.chances]
        case Lines():
            details = [commas(shortened(name.text, 40) for name, _ in chart.lines)]
        case HeatMap():
            details = [chart.name.text]
        case _:
            assert_never(chart)
    return join(" · ", [say("Chart: {title}", title=shortened(chart.title.text, 100)), *details])


def _grid(rows: Sequence[tuple[str, str, float]]) -> Grid:
    """Each row is a name, a figure, and the size of its bar."""
    longest = max(size for _, _, size in rows) or 1
    return aligned(((*texts, bar(size / longest, _BAR_COLUMNS)) for *texts, size in rows), ">><")


def _series(chart: Totals, series: Series) -> list[Block]:
    view, rows = chart.view, []
    for totals in _merged(series.curve):
        reaches_low = view is View.AT_MOST or totals.low == series.minimum
        reaches_high = view is View.AT_LEAST or totals.high == series.maximum
        chance = view.chance(totals)
        shown = 1 if reaches_low and reaches_high else min(max(chance, _TRACE), 1 - _TRACE)
        rows.append((_span(totals, view), percent(shown), chance))
    name = series.label.text if chart.series[1:] else chart.axis
    return [line(bold(name + " · " + CAPTIONS[view] if name else CAPTIONS[view])), _grid(rows)]


def _merged(curve: Curve) -> list[Bin]:
    """Into stretches of one width, or the bars could not be compared."""
    if len(curve) <= _MOST_ROWS:
        return list(curve)
    first, step = curve[0].low, spacing(curve)
    width = step * ((curve[-1].low - first) // step // _MOST_MERGED_ROWS + 1)
    runs = [list(run) for _, run in groupby(curve, lambda totals: (totals.low - first) // width)]
    return [
        Bin(run[0].low, run[-1].high, sum(b.chance for b in run), run[0].at_least, run[-1].at_most)
        for run in runs
    ]


def _span(totals: Bin, view: View) -> str:
    if view is View.EXACTLY and totals.low != totals.high:
        return totals_between(totals.low, totals.high)
    return whole(totals.high if view is View.AT_MOST else totals.low)


def _described(series: Series) -> str:
    curve = series.curve
    peak = max(curve, key=lambda totals: totals.chance)
    sentence = say("{roll}: shown from {low} to {high}, highest at {peak}, mean {mean}")
    if curve[1:] and all(abs(totals.chance / peak.chance - 1) < 1e-6 for totals in curve):
        sentence = say("{roll}: shown from {low} to {high}, all equally likely, mean {mean}")
    return sentence.format(
        roll=series.label.text,
        low=whole(curve[0].low),
        high=whole(curve[-1].high),
        peak=_span(peak, View.EXACTLY),
        mean=decimal(series.mean),
    )
