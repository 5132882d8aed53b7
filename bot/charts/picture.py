"""Each kind of chart, drawn on a sheet of its own.

The colours are Okabe and Ito's, which colour-blind readers can tell apart; lines and marks also
differ in shape.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, assert_never

from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from bot.charts.kinds import (
    CAPTIONS,
    Chart,
    HeatMap,
    Label,
    Lines,
    Series,
    Shares,
    Totals,
    View,
    Zone,
    spacing,
)
from bot.charts.sheet import INK, MUTED, PAPER, Key, Point, Scale, Sheet
from bot.numbers import decimal, percent, totals_between
from core.dice.odds import Curve
from core.words import Language, numeral, say, say_in, say_n

_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00")
_DASHES = ((), (3, 1), (1, 1), (6.4, 1.6, 1, 1.6), (6, 1.5), (3, 1, 1, 1, 1, 1))
_MARKERS = "osD^vP"
_MIDDLE = "#3a5f78"

_MEAN: dict[str, Any] = {"color": INK, "ls": "--", "lw": 1.6}
_MARK: dict[str, Any] = {"color": INK, "ls": "", "marker": "v", "mec": PAPER, "ms": 12}

# In points.
_SHARE_HEIGHT, _BEFORE_A_FIGURE = 21.6, 5
_HEAT_ROW, _HEAT_HEIGHT, _HEAT_TYPE = 24, 340, 10

_MOST_LINES = 12
_MOST_SEPARATE_BARS = 60
_MOST_MARKED_POINTS = 32
# A bar narrower than this share of the axis would vanish on a phone.
_THINNEST_BAR = 1 / 250
_DIGITS_ALONG_AXIS = 36


def sheet_of(chart: Chart, language: Language) -> Sheet:
    match chart:
        case Totals():
            return _compared(chart, language) if chart.series[1:] else _bars(chart, language)
        case Shares():
            return _shares(chart, language)
        case Lines():
            return _lines(chart, language)
        case HeatMap():
            return _heat_map(chart, language)
        case _:
            assert_never(chart)


def _lines(chart: Lines, language: Language) -> Sheet:
    names, lines = zip(*chart.lines[:_MOST_LINES], strict=True)
    edge = [*chart.middle[0], *reversed(chart.middle[1])] if chart.middle else []
    places, values = zip(*edge, *(point for line in lines for point in line), strict=True)
    keys = []
    for place, (name, line) in enumerate(zip(names, lines, strict=True)):
        lap, turn = divmod(place, len(_COLOURS))
        keys.append(_line_key(name, turn, _DASHES[lap], len(line)))
    keys += [_swatch(say("Middle 90%"), _MIDDLE)] if edge else []
    keys += [Key(chart.mark.caption, _MARK)] if chart.mark else []
    low, high = float(min(values)) if edge else 0, float(max(values))
    if chart.is_chance:
        up = _chance_scale(max(high, 1e-6), say("Chance"))
    else:
        margin = (high - low) * 0.1 or 1
        low, high = low - margin if edge else 0, high + margin
        up = Scale(low, high, {at: decimal(at) for at in _round_values(low, high, 6)})
    sheet = Sheet(language, chart.title, _whole_scale(chart.axis, places), up, keys)
    sheet.grid()
    if edge:
        sheet.shapes([[(at, float(value)) for at, value in edge]], [_MIDDLE])
    for line, key in zip(lines, keys, strict=False):
        sheet.line(line, **key.style)
    if chart.mark:
        sheet.line([(chart.mark.at, dict(lines[0])[chart.mark.at] + 0.05 * high)], **_MARK)
    return sheet


def _heat_map(chart: HeatMap, language: Language) -> Sheet:
    """Viridis grows lighter all the way, so it needs no sense of colour."""
    values = chart.values
    low, high = min(values.values()), max(values.values())

    def colour(value: float) -> str:
        return to_hex(colormaps["viridis"]((value - low) / (high - low or 1)))

    def written(value: float) -> str:
        if not chart.is_chance:
            return decimal(value, 1)
        return "<1" if 0 < value < 0.01 else ">99" if 0.99 < value < 1 else f"{value * 100:.0f}"

    steps = sorted({low, (low + high) / 2, high})
    keys = [_swatch(percent(at) if chart.is_chance else written(at), colour(at)) for at in steps]
    rising, rows = _whole_scale(*chart.down), len(chart.down[1])
    caption = Label(*(name + " · ↓ " + chart.down[0] for name in chart.name))
    down = Scale(rising.end, rising.start, rising.ticks, caption)
    height = max(min(_HEAT_ROW * rows, _HEAT_HEIGHT), 3 * _HEAT_ROW)
    sheet = Sheet(language, chart.title, _whole_scale(*chart.across), down, keys, height)
    cells = [_box(x - 0.5, x + 0.5, y - 0.5, y + 0.5) for x, y in values]
    sheet.shapes(cells, list(map(colour, values.values())))
    widest = sheet.lettering(max(map(written, values.values()), key=len), size=_HEAT_TYPE).width
    if height / rows > _HEAT_TYPE + 2 and widest + 3 < sheet.plot_width / len(chart.across[1]):
        for at, value in values.items():
            figure = sheet.lettering(written(value), size=_HEAT_TYPE)
            sheet.note(at, figure, 0.5, "black" if value - low > 0.45 * (high - low) else "white")
    return sheet


def _shares(chart: Shares, language: Language) -> Sheet:
    names, chances = zip(*chart.chances, strict=True)
    up = Scale(len(names) - 0.5, -0.5, dict(enumerate(names)))
    sheet = Sheet(language, chart.title, Scale(0, 1, {}), up, height=_SHARE_HEIGHT * len(names))
    figures = [sheet.lettering(percent(chance)) for chance in chances]
    # The longest bar leaves room for its figure.
    gap = _BEFORE_A_FIGURE / sheet.plot_width
    longest = 1 - gap - max(figure.width for figure in figures) / sheet.plot_width
    ends = [longest * float(chance / (max(chances) or 1)) for chance in chances]
    bars = [_box(0, end, row - 0.35, row + 0.35) for row, end in enumerate(ends)]
    sheet.shapes(bars, _COLOURS[:1])
    for row, (end, figure) in enumerate(zip(ends, figures, strict=True)):
        sheet.note((end + gap, row), figure)
    return sheet


def _bars(chart: Totals, language: Language) -> Sheet:
    curve, mean, mark = chart.series[0].curve, float(chart.series[0].mean), chart.mark
    keys = [
        _swatch(Label(zone.name, totals_between(zone.low, zone.high)), colour)
        for zone, colour in zip(chart.zones, _COLOURS, strict=False)
        if len(chart.zones) <= len(_COLOURS)
    ]
    keys.append(Key(say("Mean {number}", number=decimal(chart.series[0].mean)), _MEAN))
    keys += [Key(mark.caption, _MARK)] if mark else []
    (low, high), room, caption = _span(chart), spacing(curve), CAPTIONS[chart.view]
    if chart.view is View.EXACTLY and _is_binned(curve):
        caption = say_n("Chance per {count:,} total", "Chance per {count:,} totals", room)
    tallest = max(map(chart.view.chance, curve))
    across, up = _totals_scale(chart), _chance_scale(tallest, caption)
    sheet = Sheet(language, chart.title, across, up, keys)
    sheet.grid()

    crowded = (curve[-1].low - curve[0].low) // room >= _MOST_SEPARATE_BARS
    half = max(room * (1 if crowded else 0.85), (high - low) * _THINNEST_BAR) / 2
    # Bins are never split by a zone's edge, so each goes to the zone of its middle.
    tops = {(totals.low + totals.high) / 2: chart.view.chance(totals) for totals in curve}
    bars = [_box(at - half, at + half, 0, top) for at, top in tops.items()]
    sheet.shapes(bars, [_colour_of(at, chart.zones) for at in tops])
    if across.start <= mean <= across.end:
        sheet.line([(mean, 0), (mean, up.end)], **_MEAN)
    if mark:
        under = (chart.view.chance(each) for each in curve if each.low <= mark.at <= each.high)
        sheet.line([(mark.at, next(under, 0) + 0.055 * tallest)], **_MARK)
    return sheet


def _colour_of(total: float, zones: tuple[Zone, ...]) -> str:
    for place, zone in enumerate(zones):
        if (zone.low is None or total >= zone.low) and (zone.high is None or total <= zone.high):
            return _COLOURS[place % len(_COLOURS)]
    return MUTED if zones else _COLOURS[0]


def _compared(chart: Totals, language: Language) -> Sheet:
    lines = [_points(series, chart.view, *_span(chart)) for series in chart.series]
    keys = [
        _line_key(series.label, place, _DASHES[place], len(series.curve))
        for place, series in enumerate(chart.series)
    ]
    up = _chance_scale(max(chance for line in lines for _, chance in line), CAPTIONS[chart.view])
    sheet = Sheet(language, chart.title, _totals_scale(chart), up, keys)
    sheet.grid()
    for series, line, key in zip(chart.series, lines, keys, strict=True):
        possible = {totals.low for totals in series.curve if totals.low == totals.high}
        sheet.line(line, **key.style, markevery=[total in possible for total, _ in line])
    return sheet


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


def _line_key(name: Label, place: int, dashes: Sequence[float], points: int) -> Key:
    marker = _MARKERS[place] if points <= _MOST_MARKED_POINTS else ""
    style = {"color": _COLOURS[place], "dashes": dashes, "lw": 2.2, "marker": marker, "ms": 5}
    return Key(name, style)


def _swatch(name: str | Label, colour: str) -> Key:
    return Key(name, {"color": colour, "ls": "", "marker": "s", "ms": 10})


def _box(left: float, right: float, bottom: float, top: float) -> list[Point]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _chance_scale(tallest: float, name: str) -> Scale:
    top = tallest * 1.14
    ticks = (at for at in _round_values(0, top, 6) if at <= 1)
    return Scale(0, top, {at: numeral(f"{at * 100:.3g}%") for at in ticks}, name)


def _whole_scale(name: str, values: Sequence[int]) -> Scale:
    low, high = min(values), max(values)
    step = 1 if high - low < 12 else 2 if high - low < 24 else 5 if high - low < 60 else 10
    ticks = (at for at in range(low, high + 1) if at % step == 0)
    return Scale(low - 0.5, high + 0.5, {at: str(at) for at in ticks}, name)


def _totals_scale(chart: Totals) -> Scale:
    low, high = _span(chart)
    step = min(spacing(series.curve) for series in chart.series)
    margin = max(step * (0.7 if high > low else 2), (high - low) * 0.02)
    room = max(2, _DIGITS_ALONG_AXIS // (max(len(str(low)), len(str(high))) + 1))
    ticks: Sequence[float] = range(low, high + 1, step)
    if chart.series[1:] or _is_binned(chart.series[0].curve) or len(ticks) > room:
        # Totals of fifteen digits that lie close together are given no round values.
        ticks = _round_values(low - margin, high + margin, room, whole=True) or (low, high)
    name = chart.axis or say_in("what the dice come to", "Total")
    return Scale(low - margin, high + margin, {at: decimal(at) for at in ticks}, name)


def _round_values(low: float, high: float, most: int, *, whole: bool = False) -> list[float]:
    steps = [1, 2, 5, 10] if whole else [1, 2, 2.5, 5, 10]
    values = MaxNLocator(most, integer=whole, steps=steps).tick_values(low, high)
    return [float(value) for value in values if low <= value <= high]


def _span(chart: Totals) -> tuple[int, int]:
    seen = [total for each in chart.series for total in (each.curve[0].low, each.curve[-1].high)]
    seen += [chart.mark.at] if chart.mark else []
    return min(seen), max(seen)


def _is_binned(curve: Curve) -> bool:
    return any(totals.low != totals.high for totals in curve)
