"""Each kind of chart, drawn on a sheet of its own as PNG or SVG.

The colours are Okabe and Ito's, which colour-blind readers can tell apart; lines and marks also
differ in shape.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, assert_never

from matplotlib.ticker import MaxNLocator

from bot.charts.kinds import Chart, Series, Shares, Totals, Trend, View, Zone, spacing
from bot.charts.sheet import (
    EDGE,
    GAP,
    INK,
    MUTED,
    PAPER,
    WIDTH,
    Key,
    Point,
    Scale,
    Sheet,
    fitted,
    width_of,
)
from bot.numbers import decimal, percent
from core.odds import Curve

COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00")
DASHES: tuple[Any, ...] = (
    "-",
    (0, (3, 1)),
    (0, (1, 1)),
    "-.",
    (0, (6, 1.5)),
    (0, (3, 1, 1, 1, 1, 1)),
)
MARKERS = "osD^vP"

_MEAN: dict[str, Any] = {"color": INK, "ls": "--", "lw": 1.6}
_MARK: dict[str, Any] = {"color": INK, "ls": "", "marker": "v", "mec": PAPER, "ms": 12}

# In points. Two names of series fit side by side in the legend.
_SERIES_NAME_ROOM = 145
_SHARE_NAME_ROOM = 135
_SHARE_HEIGHT = 21.6
_TREND_HEIGHT = 172

_MOST_SEPARATE_BARS = 60
_MOST_MARKED_POINTS = 30
# A bar narrower than this share of the axis would vanish on a phone.
_THINNEST_BAR = 1 / 250
_DIGITS_ALONG_AXIS = 33
_CHANCE_OF = {
    View.EXACTLY: "Chance",
    View.AT_LEAST: "Chance of this or more",
    View.AT_MOST: "Chance of this or less",
}


def picture(chart: Chart, file_format: str) -> bytes:
    return _sheet(chart).saved(file_format)


def _sheet(chart: Chart) -> Sheet:
    match chart:
        case Totals():
            return _bars(chart) if len(chart.series) == 1 else _lines(chart)
        case Trend():
            return _trend(chart)
        case Shares():
            return _shares(chart)
        case _:
            assert_never(chart)


def _trend(chart: Trend) -> Sheet:
    points = [(at, float(value)) for at, value in chart.points]
    first, last = points[0][0], points[-1][0]
    margin = (last - first) * 0.05 or 1
    places = _round_values(first - margin, last + margin, 8, whole=True)
    across = Scale(first - margin, last + margin, {at: decimal(at) for at in places}, chart.axis)
    top = max(value for _, value in points) * 1.2 or 1
    up = Scale(0, top, {at: _short(at) for at in _round_values(0, top, 6)})
    sheet = Sheet(chart.title, across, up, height=_TREND_HEIGHT)
    sheet.grid()
    sheet.line(points, color=COLOURS[0], lw=2.5, marker="o" if len(points) < 40 else None, ms=5)
    value = dict(chart.points)[chart.chosen]
    chosen = (chart.chosen, float(value))
    sheet.line([chosen], marker="D", color=COLOURS[1], ms=10, mec=PAPER)
    sheet.note(chosen, decimal(value), (6, 15), colour=COLOURS[1], weight="bold")
    return sheet


def _shares(chart: Shares) -> Sheet:
    names = [fitted(label, _SHARE_NAME_ROOM) for label, _ in chart.chances]
    chances = [chance for _, chance in chart.chances]
    # The longest bar leaves room for its figure.
    room = WIDTH - 2 * EDGE - GAP - max(map(width_of, names))
    figure = GAP + max(width_of(percent(chance)) for chance in chances)
    across = Scale(0, float(max(chances)) * room / (room - figure) or 1, {})
    up = Scale(len(names) - 0.5, -0.5, dict(enumerate(names)))
    sheet = Sheet(chart.title, across, up, height=_SHARE_HEIGHT * len(names))
    bars = [((0, row - 0.35), (float(chance), row + 0.35)) for row, chance in enumerate(chances)]
    sheet.boxes(bars, COLOURS[:1])
    for row, chance in enumerate(chances):
        sheet.note((float(chance), row), percent(chance), (GAP, 0))
    return sheet


def _bars(chart: Totals) -> Sheet:
    curve, mean = chart.series[0].curve, chart.series[0].mean
    low, high = _span(chart)
    tallest = max(map(chart.view.chance, curve))
    sheet = _totals_sheet(chart, tallest, _bar_keys(chart))

    room = spacing(curve)
    crowded = (curve[-1].low - curve[0].low) // room >= _MOST_SEPARATE_BARS
    half = max(room * (1 if crowded else 0.85), (high - low) * _THINNEST_BAR) / 2
    # Bins are never split by a zone's edge, so each goes to the zone of its middle.
    tops = {(totals.low + totals.high) / 2: chart.view.chance(totals) for totals in curve}
    sheet.boxes(
        [((at - half, 0), (at + half, top)) for at, top in tops.items()],
        [_colour_of(at, chart.zones) for at in tops],
    )
    for zone in chart.zones[1:]:
        if zone.low is not None:
            sheet.upright(zone.low - 0.5, color=MUTED, lw=1)
    sheet.upright(float(mean), **_MEAN)
    if chart.mark:
        total = chart.mark.total
        under = (chart.view.chance(each) for each in curve if each.low <= total <= each.high)
        sheet.line([(total, next(under, 0) + 0.055 * tallest)], **_MARK)
    return sheet


def _bar_keys(chart: Totals) -> list[Key]:
    written = _notation(chart)
    named = chart.zones if len(chart.zones) <= len(COLOURS) else ()
    keys = [
        Key(zone.name, {"color": colour, "ls": "", "marker": "s", "ms": 10})
        for zone, colour in zip(named, COLOURS, strict=False)
    ]
    keys.append(Key(f"Mean {written(chart.series[0].mean)}", _MEAN))
    if chart.mark:
        keys.append(Key(f"{chart.mark.name} {written(chart.mark.total)}", _MARK))
    return keys


def _colour_of(total: float, zones: tuple[Zone, ...]) -> str:
    for place, zone in enumerate(zones):
        if (zone.low is None or total >= zone.low) and (zone.high is None or total <= zone.high):
            return COLOURS[place % len(COLOURS)]
    return MUTED if zones else COLOURS[0]


def _lines(chart: Totals) -> Sheet:
    lines = [_points(series, chart.view, *_span(chart)) for series in chart.series]
    keys = [_line_key(series, place) for place, series in enumerate(chart.series)]
    sheet = _totals_sheet(chart, max(chance for line in lines for _, chance in line), keys)
    for series, line, key in zip(chart.series, lines, keys, strict=True):
        possible = {totals.low for totals in series.curve}
        marked = [place for place, (total, _) in enumerate(line) if total in possible]
        sheet.line(line, **key.style, markevery=marked)
    return sheet


def _line_key(series: Series, place: int) -> Key:
    style = {"color": COLOURS[place], "ls": DASHES[place], "lw": 2.2}
    if len(series.curve) <= _MOST_MARKED_POINTS and not _is_binned(series.curve):
        style |= {"marker": MARKERS[place], "ms": 5.5}
    return Key(fitted(series.label, _SERIES_NAME_ROOM), style)


def _points(series: Series, view: View, low: int, high: int) -> list[Point]:
    """Bins of different widths are compared by their chance for each total."""
    curve = series.curve
    if view is View.EXACTLY:
        step = spacing(curve)
        each = step if _is_binned(curve) else 1
        line = {(totals.low + totals.high) / 2: totals.chance / each for totals in curve}
        for earlier, later in pairwise(curve):
            if later.low - earlier.low > step:
                line |= {earlier.low + step: 0, later.low - step: 0}
        return sorted(line.items())
    rising = view is View.AT_MOST
    points = [(totals.high if rising else totals.low, view.chance(totals)) for totals in curve]
    first, last = (0, 1) if rising else (1, 0)
    before = [(low, first), (curve[0].low - 1, first)] if low < curve[0].low else []
    after = [(curve[-1].high + 1, last), (high, last)] if high > curve[-1].high else []
    return [*before, *points, *after]


def _totals_sheet(chart: Totals, tallest: float, keys: list[Key]) -> Sheet:
    top = tallest * 1.14
    chances = {at: f"{at * 100:.3g}%" for at in _round_values(0, top, 5) if at <= 1}
    up = Scale(0, top, chances, _CHANCE_OF[chart.view])
    sheet = Sheet(chart.title, _totals_scale(chart), up, keys)
    sheet.grid()
    return sheet


def _totals_scale(chart: Totals) -> Scale:
    low, high = _span(chart)
    step = min(spacing(series.curve) for series in chart.series)
    margin = max(step * (0.7 if high > low else 2), (high - low) * 0.02)
    single, binned = len(chart.series) == 1, _is_binned(chart.series[0].curve)
    written = _notation(chart)
    room = max(2, _DIGITS_ALONG_AXIS // (max(len(written(low)), len(written(high))) + 1))
    ticks: Iterable[float]
    if single and not binned and (high - low) // step <= room:
        ticks = range(low, high + 1, step)
    else:
        # Totals of fifteen digits that lie close together are given no round values.
        ticks = _round_values(low - margin, high + margin, room, whole=True) or (low, high)
    grouped = chart.view is View.EXACTLY and single and binned
    name = f"{chart.axis}, {_short(step)} to a bar" if grouped else chart.axis
    return Scale(low - margin, high + margin, {at: written(at) for at in ticks}, name)


def _round_values(low: float, high: float, most: int, *, whole: bool = False) -> list[float]:
    steps = [1, 2, 5, 10] if whole else [1, 2, 2.5, 5, 10]
    values = MaxNLocator(most, integer=whole, steps=steps).tick_values(low, high)
    return [float(value) for value in values if low <= value <= high]


def _span(chart: Totals) -> tuple[int, int]:
    seen = [total for each in chart.series for total in (each.curve[0].low, each.curve[-1].high)]
    seen += [chart.mark.total] if chart.mark else []
    return min(seen), max(seen)


def _is_binned(curve: Curve) -> bool:
    return any(totals.low != totals.high for totals in curve)


def _notation(chart: Totals) -> Callable[[Fraction | float], str]:
    """Millions are written "5M", unless the totals differ only in their last digits."""
    low = min(series.curve[0].low for series in chart.series)
    high = max(series.curve[-1].high for series in chart.series)
    return _short if high - low >= max(abs(low), abs(high)) / 100 else decimal


def _short(number: Fraction | float) -> str:
    for size, suffix in ((10**12, "T"), (10**9, "B"), (10**6, "M")):
        if abs(float(number)) >= size:
            return decimal(number / size, 3) + suffix
    return decimal(number)
