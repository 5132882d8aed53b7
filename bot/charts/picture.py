"""A chart as PNG or SVG. Each call has a figure of its own; pyplot is never used.

Discord shows a picture about 350 pixels wide on a phone, so the type is large for the canvas.
The canvas is opaque, and so reads the same on the light theme and the dark. The colours are
Okabe and Ito's, which colour-blind readers can tell apart; lines and marks also differ in shape.
"""

import io
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, assert_never

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bot.charts.kinds import Chart, Label, Series, Shares, Totals, Trend, View, Zone, spacing
from bot.numbers import decimal, percent
from core.odds import Curve
from core.text import shortened

FONT = "DejaVu Sans"
CANVAS = "#2b2d31"
INK = "#f2f3f5"
MUTED = "#6d727c"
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
WIDTH, HEIGHT = 5.2, 3.4

SETTINGS: dict[Any, Any] = {
    "figure.facecolor": CANVAS,
    "figure.dpi": 150,
    "figure.constrained_layout.h_pad": 0.07,
    "font.family": FONT,
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,
    "axes.facecolor": CANVAS,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "grid.color": "#45484f",
    "xtick.color": INK,
    "ytick.color": INK,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 11.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.borderpad": 0,
    "svg.hashsalt": "dicestat",
}

_TITLE_COLUMNS = 34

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


def drawable(label: Label, most: int) -> str:
    """The label if the font has all of its letters, and never more than `most` columns of it."""
    text = " ".join(unicodedata.normalize("NFC", label.text).split())
    if not all(letter.isprintable() and ord(letter) in _letters() for letter in text):
        text = "".join(letter for letter in label.fallback if ord(letter) in _letters())
    return shortened(text, most)


@cache
def _letters() -> frozenset[int]:
    regular, heavy = (
        font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=FONT, weight=weight))
        ).get_charmap()
        for weight in ("normal", "bold")
    )
    return frozenset(regular) & frozenset(heavy)


def picture(chart: Chart, file_format: str) -> bytes:
    # "default" first, so that a host's own matplotlibrc changes nothing.
    with matplotlib.style.context(["default", SETTINGS]):
        figure = Figure(figsize=(WIDTH, HEIGHT), layout="constrained")
        axes = figure.add_subplot()
        title = drawable(chart.title, _TITLE_COLUMNS)
        figure.suptitle(title, x=0.02, ha="left", size=13, weight="bold")
        match chart:
            case Totals():
                _draw_totals(figure, axes, chart)
            case Trend():
                _draw_trend(axes, chart)
            case Shares():
                _draw_shares(figure, axes, chart)
            case _:
                assert_never(chart)
        drawn = io.BytesIO()
        figure.savefig(drawn, format=file_format)
    return drawn.getvalue()


def _draw_trend(axes: Axes, chart: Trend) -> None:
    places, values = zip(*((at, float(value)) for at, value in chart.points), strict=True)
    chosen = values[places.index(chart.chosen)]
    axes.plot(
        places, values, color=COLOURS[0], lw=2.5, marker="o" if len(places) < 40 else None, ms=5
    )
    axes.plot(chart.chosen, chosen, "D", color=COLOURS[1], ms=10, mec=CANVAS)
    on_the_right = chart.chosen > places[0] + 0.8 * (places[-1] - places[0])
    axes.annotate(
        decimal(dict(chart.points)[chart.chosen]),
        (chart.chosen, chosen),
        xytext=(0 if on_the_right else 6, 10),
        textcoords="offset points",
        ha="right" if on_the_right else "left",
        color=COLOURS[1],
        weight="bold",
    )
    axes.set_ylim(0, max(values) * 1.2 or 1)
    axes.set_xlabel(chart.axis)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")


def _draw_shares(figure: Figure, axes: Axes, chart: Shares) -> None:
    labels, chances = zip(*chart.chances, strict=True)
    lengths = list(map(float, chances))
    figure.set_figheight(0.7 + 0.3 * len(labels))
    drawn = axes.barh(range(len(labels)), lengths, color=COLOURS[0], height=0.7)
    axes.bar_label(drawn, [percent(chance) for chance in chances], padding=4)
    axes.set_yticks(range(len(labels)), [drawable(label, 18) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlim(0, max(lengths) * 1.4 or 1)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)


def _draw_totals(figure: Figure, axes: Axes, chart: Totals) -> None:
    curves = [series.curve for series in chart.series]
    seen = [total for curve in curves for total in (curve[0].low, curve[-1].high)]
    seen += [chart.mark.total] if chart.mark else []
    low, high, step = min(seen), max(seen), min(map(spacing, curves))
    margin = max(step * (0.7 if high > low else 2), (high - low) * 0.02)
    axes.set_xlim(low - margin, high + margin)
    if len(curves) == 1:
        _bars(axes, chart, (high - low) * _THINNEST_BAR)
        _marks(axes, chart)
    else:
        _lines(axes, chart, low, high)
    _axes(axes, chart, low, high, step)
    entries = len(axes.get_legend_handles_labels()[1])
    longest = max(map(len, axes.get_legend_handles_labels()[1]))
    columns = min(entries, 3 if longest <= 11 else 2 if longest <= 20 else 1)
    legend = figure.legend(loc="outside lower center", ncols=columns, handlelength=1.6)
    if len(curves) > 1:
        # Set afterwards, because matplotlib leaves out a label that starts with an underscore.
        for text, series in zip(legend.get_texts(), chart.series, strict=True):
            text.set_text(drawable(series.label, 20))
    figure.set_figheight(HEIGHT + 0.25 * (-(-entries // columns) - 1))


def _is_binned(curve: Curve) -> bool:
    return any(totals.low != totals.high for totals in curve)


def _bars(axes: Axes, chart: Totals, thinnest: float) -> None:
    curve = chart.series[0].curve
    room = spacing(curve)
    crowded = (curve[-1].low - curve[0].low) // room >= _MOST_SEPARATE_BARS
    width = max(room * (1 if crowded else 0.85), thinnest)
    # Bins are never split by a zone's edge, so each goes to the zone of its middle.
    left = {(totals.low + totals.high) / 2: chart.view.chance(totals) for totals in curve}
    for place, zone in enumerate(chart.zones):
        inside = {total: left.pop(total) for total in list(left) if _holds(zone, total)}
        colour = COLOURS[place % len(COLOURS)]
        _draw_bars(axes, inside, width, colour)
        if len(chart.zones) <= len(COLOURS):
            axes.plot([], [], "s", color=colour, ms=10, label=zone.name)
        if place and zone.low is not None:
            axes.axvline(zone.low - 0.5, color=MUTED, lw=1)
    _draw_bars(axes, left, width, MUTED if chart.zones else COLOURS[0])


def _draw_bars(axes: Axes, heights: dict[float, float], width: float, colour: str) -> None:
    """As one collection: 400 separate patches would take most of a second."""
    shapes = [
        [(at - width / 2, 0), (at - width / 2, top), (at + width / 2, top), (at + width / 2, 0)]
        for at, top in heights.items()
    ]
    axes.add_collection(PolyCollection(shapes, color=colour, lw=0.4), autolim=False)


def _holds(zone: Zone, total: float) -> bool:
    return (zone.low is None or total >= zone.low) and (zone.high is None or total <= zone.high)


def _marks(axes: Axes, chart: Totals) -> None:
    mean, written = chart.series[0].mean, _notation(chart)
    axes.axvline(float(mean), color=INK, ls="--", lw=1.6, label=f"Mean {written(mean)}")
    if chart.mark is None:
        return
    name, total = chart.mark
    curve = chart.series[0].curve
    under = [totals for totals in curve if totals.low <= total <= totals.high]
    top = chart.view.chance(under[0]) if under else 0
    lift = 0.055 * max(map(chart.view.chance, curve))
    label = f"{name} {written(total)}"
    axes.plot(total, top + lift, "v", color=INK, mec=CANVAS, ms=12, label=label)


def _lines(axes: Axes, chart: Totals, low: int, high: int) -> None:
    for place, series in enumerate(chart.series):
        totals, chances = _points(series, chart.view, low, high)
        few = len(series.curve) <= _MOST_MARKED_POINTS and not _is_binned(series.curve)
        marked = [totals.index(each.low) for each in series.curve] if few else []
        axes.plot(
            totals,
            chances,
            color=COLOURS[place],
            ls=DASHES[place],
            lw=2.2,
            marker=MARKERS[place] if few else None,
            markevery=marked,
            ms=5.5,
            label="x" * len(drawable(series.label, 20)),
        )


def _points(series: Series, view: View, low: int, high: int) -> tuple[list[float], list[float]]:
    """Bins of different widths are compared by their chance for each total."""
    curve = series.curve
    if view is View.EXACTLY:
        step = spacing(curve)
        each = step if _is_binned(curve) else 1
        line = {(totals.low + totals.high) / 2: totals.chance / each for totals in curve}
        for earlier, later in pairwise(curve):
            if later.low - earlier.low > step:
                line |= {earlier.low + step: 0, later.low - step: 0}
        return sorted(line), [line[total] for total in sorted(line)]
    rising = view is View.AT_MOST
    points = [(totals.high if rising else totals.low, view.chance(totals)) for totals in curve]
    first, last = (0, 1) if rising else (1, 0)
    before = [(low, first), (curve[0].low - 1, first)] if low < curve[0].low else []
    after = [(curve[-1].high + 1, last), (high, last)] if high > curve[-1].high else []
    totals, chances = zip(*before, *points, *after, strict=True)
    return list(totals), list(chances)


def _axes(axes: Axes, chart: Totals, low: int, high: int, step: int) -> None:
    curve, several = chart.series[0].curve, len(chart.series) > 1
    if several:
        top = max(max(_points(series, chart.view, low, high)[1]) for series in chart.series)
    else:
        top = max(map(chart.view.chance, curve))
    axes.set_ylim(0, top * 1.14)
    ticks = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top * 1.14)
    axes.set_yticks([tick for tick in ticks if tick <= min(1, top * 1.14)])
    axes.yaxis.set_major_formatter(FuncFormatter(lambda chance, _: f"{chance * 100:.3g}%"))
    axes.grid(axis="y")

    grouped = chart.view is View.EXACTLY and not several and _is_binned(curve)
    axes.set_ylabel(_CHANCE_OF[chart.view])
    axes.set_xlabel(f"{chart.axis}, {_short(step)} to a bar" if grouped else chart.axis)
    written = _notation(chart)
    room = max(2, _DIGITS_ALONG_AXIS // (max(len(written(low)), len(written(high))) + 1))
    if (high - low) // step <= room and not several and not _is_binned(curve):
        axes.set_xticks(range(low, high + 1, step))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(room, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda total, _: written(total)))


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
