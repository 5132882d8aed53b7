"""The page that a chart is drawn on: its title, scales and legend, and where each of them goes.

matplotlib's own axes, ticks, legend and layout engine take several times as long as the drawing,
so this places plain artists on a bare figure, with margins worked out from the width of the text.
Lengths are in points.

Discord shows a picture about 350 pixels wide on a phone, so the type is large for the page.
The page is opaque, and so reads the same on the light theme and the dark.
"""

import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple, TypeAlias

import matplotlib.style
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from bot.charts.kinds import Label
from core.text import shortened

# "default" first, so that a host's own matplotlibrc changes nothing.
matplotlib.style.use(["default", {"svg.hashsalt": "dicestat", "text.parse_math": False}])

PAPER = "#2b2d31"
INK = "#f2f3f5"
MUTED = "#6d727c"
GRID = "#45484f"

WIDTH = 374.4
EDGE = 7
GAP = 5
ROW = 18
PLOT_HEIGHT = 156

_FONT = "DejaVu Sans"
_TYPE_SIZE = 12
_TITLE_SIZE = 13
_CAPITALS = 0.73  # their height, as a share of the type's size
_TITLE_ROOM = 29
_TICK = 3.5
_SWATCH = 20
_MOST_COLUMNS = 3

Point: TypeAlias = tuple[float, float]


class Scale(NamedTuple):
    """One direction of the plot. `ticks` has the text to write at each value."""

    start: float
    end: float
    ticks: Mapping[float, str]
    name: str = ""

    def share(self, value: float) -> float:
        return (value - self.start) / (self.end - self.start or 1)


class Key(NamedTuple):
    """An entry of the legend. `style` is that of a matplotlib line."""

    name: str
    style: Mapping[str, Any]


class _Writing(NamedTuple):
    """`start` is the left end of the baseline."""

    text: str
    font: FontProperties
    colour: str
    start: Point
    degrees: float


class Sheet:
    """Making one draws all that surrounds the plot; its methods take values on the two scales."""

    def __init__(
        self,
        title: Label,
        across: Scale,
        up: Scale,
        keys: Sequence[Key] = (),
        height: float = PLOT_HEIGHT,
    ) -> None:
        across = _uncrowded(across, up)
        self._across, self._up, self._height = across, up, height
        self._left, self._right = _sides(across, up)
        columns = _columns(keys)
        legend_top = EDGE + ROW * ceil(len(keys) / len(columns)) if keys else EDGE
        self._bottom = legend_top + (ROW if across.name else 0) + (ROW + 2 if across.ticks else 0)
        top = self._bottom + height + _TITLE_ROOM

        self._figure = Figure(figsize=(WIDTH / 72, top / 72), dpi=150, facecolor=PAPER)
        self._points = Affine2D().scale(1 / 72) + self._figure.dpi_scale_trans
        self._writings: list[_Writing] = []
        heading = fitted(title, WIDTH - 2 * EDGE, _TITLE_SIZE, "bold")
        self._text((EDGE, top - 13), heading, size=_TITLE_SIZE, weight="bold")
        self._scales()
        self._legend(keys, columns, legend_top)

    def line(self, points: Iterable[Point], **style: Any) -> None:
        self._line([self._place(*point) for point in points], **style)

    def upright(self, at: float, **style: Any) -> None:
        if 0 <= self._across.share(at) <= 1:
            self.line([(at, self._up.start), (at, self._up.end)], **style)

    def grid(self) -> None:
        for at in self._up.ticks:
            ends = [(self._across.start, at), (self._across.end, at)]
            self.line(ends, color=GRID, lw=0.8, zorder=0)

    def boxes(self, corners: Iterable[tuple[Point, Point]], colours: Sequence[str]) -> None:
        """As one collection: 400 separate patches would take most of a second."""
        placed = ((self._place(*one), self._place(*opposite)) for one, opposite in corners)
        shapes = [[(x0, y0), (x0, y1), (x1, y1), (x1, y0)] for (x0, y0), (x1, y1) in placed]
        self._figure.add_artist(
            PolyCollection(shapes, color=colours, lw=0.4, transform=self._points)
        )

    def note(
        self, at: Point, text: str, offset: Point, colour: str = INK, weight: str = "normal"
    ) -> None:
        """Text that starts `offset` from a point, or further left if it would leave the page."""
        x, y = self._place(*at)
        x = min(x + offset[0], WIDTH - EDGE - width_of(text, weight=weight))
        self._text((x, y + offset[1]), text, colour=colour, weight=weight)

    def centred(self, at: Point, text: str, colour: str, size: float) -> None:
        self._text(self._place(*at), text, anchor=0.5, colour=colour, size=size)

    def area(self, outline: Iterable[Point], colour: str) -> None:
        shape = [self._place(*point) for point in outline]
        self._figure.add_artist(PolyCollection([shape], color=colour, transform=self._points))

    @property
    def plot_width(self) -> float:
        return self._right - self._left

    def saved(self, file_format: str) -> bytes:
        drawn = io.BytesIO()
        if file_format == "png":
            self._write_as_outlines()
            self._figure.savefig(drawn, format="png", pil_kwargs={"compress_level": 1})
        else:
            self._write_as_text()
            self._figure.savefig(drawn, format=file_format)
        return drawn.getvalue()

    def _write_as_outlines(self) -> None:
        """Setting type is the slowest part of a picture, and most words are in many charts."""
        outlines = [
            _outline(text, font).transformed(Affine2D().rotate_deg(degrees).translate(*start))
            for text, font, _, start, degrees in self._writings
        ]
        colours = [writing.colour for writing in self._writings]
        self._figure.add_artist(
            PathCollection(
                outlines, facecolors=colours, lw=0, snap=False, zorder=3, transform=self._points
            )
        )

    def _write_as_text(self) -> None:
        for text, font, colour, start, degrees in self._writings:
            written = Text(*start, text, color=colour, fontproperties=font, transform=self._points)
            written.set(rotation=degrees, rotation_mode="anchor")
            self._figure.add_artist(written)

    def _place(self, across: float, up: float) -> Point:
        return (
            self._left + self._across.share(across) * (self._right - self._left),
            self._bottom + self._up.share(up) * self._height,
        )

    def _line(self, points: Sequence[Point], **style: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self._figure.add_artist(Line2D(xs, ys, transform=self._points, **style))

    def _text(
        self,
        at: Point,
        text: str,
        *,
        anchor: float = 0,
        degrees: float = 0,
        colour: str = INK,
        size: float = _TYPE_SIZE,
        weight: str = "normal",
    ) -> None:
        """`at` is halfway up the capitals, and the share `anchor` of the way along the text."""
        if text:
            back = (-anchor * width_of(text, size, weight), -_CAPITALS * size / 2)
            x, y = Affine2D().rotate_deg(degrees).translate(*at).transform(back)
            self._writings.append(_Writing(text, _font(size, weight), colour, (x, y), degrees))

    def _scales(self) -> None:
        across, up, bottom = self._across, self._up, self._bottom
        for at, text in up.ticks.items():
            self._text((self._left - GAP, self._place(across.start, at)[1]), text, anchor=1)
        self._text((EDGE + GAP, bottom + self._height / 2), up.name, anchor=0.5, degrees=90)
        if across.ticks:
            self._line([(self._left, bottom), (self._right, bottom)], color=MUTED, lw=0.8)
        for at, text in across.ticks.items():
            x = self._place(at, up.start)[0]
            self._line([(x, bottom), (x, bottom - _TICK)], color=INK, lw=0.8)
            self._text((x, bottom - 13), text, anchor=0.5)
        self._text(((self._left + self._right) / 2, bottom - 12 - ROW), across.name, anchor=0.5)

    def _legend(self, keys: Sequence[Key], columns: Sequence[float], top: float) -> None:
        for place, key in enumerate(keys):
            row, column = divmod(place, len(columns))
            x = (WIDTH - sum(columns)) / 2 + sum(columns[:column]) + GAP
            y = top - ROW * (row + 0.6)
            swatch = [(x, y), (x + _SWATCH / 2, y), (x + _SWATCH, y)]
            self._line(swatch, **key.style, markevery=[1])
            name = fitted(Label(key.name), WIDTH - 2 * EDGE - _SWATCH - 3 * GAP)
            self._text((x + _SWATCH + GAP, y), name)


def _uncrowded(across: Scale, up: Scale) -> Scale:
    """With every other tick left out, until none runs into the next."""
    left, right = _sides(across, up)
    if all(
        (across.share(later) - across.share(earlier)) * (right - left)
        >= (width_of(across.ticks[earlier]) + width_of(across.ticks[later])) / 2 + GAP
        for earlier, later in pairwise(across.ticks)
    ):
        return across
    return _uncrowded(across._replace(ticks=dict(list(across.ticks.items())[::2])), up)


def _sides(across: Scale, up: Scale) -> Point:
    """The plot is as wide as the text beside it, and the text hanging out below it, allow."""
    left = EDGE + (ROW if up.name else 0) + max(map(width_of, up.ticks.values()), default=0) + GAP
    right = WIDTH - EDGE
    for at, text in across.ticks.items():
        share, half = across.share(at), width_of(text) / 2
        if share < 0.5:
            left = max(left, (EDGE + half - share * right) / (1 - share))
        else:
            right = min(right, left + (WIDTH - EDGE - half - left) / share)
    return left, right


def _columns(keys: Sequence[Key]) -> list[float]:
    """The width of each column of the legend, for as many columns as fit."""
    widths = [_SWATCH + 3 * GAP + width_of(key.name) for key in keys]
    for count in range(min(len(keys), _MOST_COLUMNS), 1, -1):
        columns = [max(widths[column::count]) for column in range(count)]
        if sum(columns) <= WIDTH - EDGE:
            return columns
    return [min(max(widths, default=0), WIDTH - 2 * EDGE)]


def fitted(label: Label, room: float, size: float = _TYPE_SIZE, weight: str = "normal") -> str:
    """As much of the label as can be drawn in `room` points."""
    # No letter is narrower than a fifth of the type's size, and accents take no room at all.
    text = drawable(label, int(5 * room / size))
    while len(text) > 1 and (width := width_of(text, size, weight)) > room:
        text = shortened(text, max(1, min(len(text) - 1, ceil(len(text) * room / width))))
    return text


def drawable(label: Label, most: int) -> str:
    """The label if the font has all of its letters, and never more than `most` columns of it."""
    text = " ".join(unicodedata.normalize("NFC", label.text).split())
    if not all(letter.isprintable() and ord(letter) in _letters() for letter in text):
        text = "".join(letter if ord(letter) in _letters() else "□" for letter in label.fallback)
    return shortened(text, most)


def width_of(text: str, size: float = _TYPE_SIZE, weight: str = "normal") -> float:
    box = Bbox.null()
    box.update_from_path(_outline(text, _font(size, weight)))
    return max(0, box.x1)


@lru_cache(maxsize=256)
def _outline(text: str, font: FontProperties) -> Path:
    vertices, codes = text_to_path.get_text_path(font, text)
    scale = font.get_size_in_points() / text_to_path.FONT_SCALE
    return Path(vertices, codes).transformed(Affine2D().scale(scale))


@cache
def _font(size: float, weight: str) -> FontProperties:
    return FontProperties(family=[_FONT], size=size, weight=weight)


@cache
def _letters() -> frozenset[int]:
    regular, heavy = (
        get_font(findfont(_font(_TYPE_SIZE, weight))).get_charmap() for weight in ("normal", "bold")
    )
    return frozenset(regular) & frozenset(heavy)
