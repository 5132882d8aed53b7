"""/stats of a sweep: as one table and one chart, as CSV and as JSON."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bot.charts.kinds import Chart, HeatMap, Label, Lines
from bot.kit.cards import PHONE_COLUMNS, Block, Card, File, Grid, Reply, aligned, bold, line
from bot.kit.chances import counted_note
from bot.kit.context import Context
from bot.kit.declaring import on_press
from bot.kit.payloads import Button, Payload
from bot.kit.records import Record, naming_record, rational
from bot.numbers import decimal
from bot.work.jobs import Job
from core.dice.expression import Bands, Play
from core.dice.odds import Method, at_least_once
from core.dice.reading import band_names, describe
from core.parser import mentions, unfinished_check
from core.parser.saved_names import supplied
from core.questions.sweeps import At, Cell, Sweep, naming, sweep
from core.words import join, numeral, say, say_in

_GAP = "–"
_ALMOST_ONE, _ALMOST_NONE = 0.999999999999, 1e-300


class SweptDice(Payload, action="sweep"):
    """With the saved rolls that it may name, since whoever clicks for the CSV has other ones."""

    saved: dict[str, str]
    typed: str


async def answer_sweep(context: Context, typed: str) -> None:
    saved = await context.saved_rolls()
    wanted = await context.work(partial(_from_sheet, typed, saved)) if saved else ()
    named = {key: saved[key] for key in (*mentions(typed, saved), *wanted) if key in saved}
    dice = SweptDice(named, typed.strip())
    swept = await worked_out(context, dice)
    wording = partial(sweep_reply, swept, Button("CSV", dice))
    await context.send(await context.work(wording), lambda: [sweep_record(swept)])


def _from_sheet(typed: str, saved: dict[str, str]) -> list[str]:
    found = unfinished_check(typed, saved)
    return [supplied(name) for name in found[0].from_sheet] if found else []


@on_press(SweptDice)
async def send_sweep_csv(context: Context, pressed: SweptDice) -> None:
    context.require_files()
    swept = await worked_out(context, pressed)
    file = File("sweep.csv", await context.work(partial(sweep_csv, swept)))
    await context.send(Reply((Card(swept.text, footer=_method(swept)),), (file,)))


async def worked_out(context: Context, dice: SweptDice) -> Sweep:
    """One job, reading included."""
    work = partial(sweep, dice.typed, platonic=context.platonic, saved=dice.saved)
    return await context.calculate(Job(work, is_simple=False, reads_dice=True))


class _Column(NamedTuple):
    key: str  # in the CSV
    name: Label
    values: Mapping[At, Fraction]
    is_chance: bool = True

    def text(self, at: At) -> str:
        if (value := self.values.get(at)) is None:
            return _GAP
        if not self.is_chance:
            return decimal(value)
        if 0 < value < Fraction(1, 1000):
            return numeral("<0.1")
        if Fraction(999, 1000) < value < 1:
            return numeral(">99.9")
        figure = decimal(value * 100, 1)
        return figure if "." in figure or value in (0, 1) else numeral(f"{round(value * 100)}.0")


def sweep_reply(sweep: Sweep, csv_button: Button) -> Reply:
    chances, outcomes, totals = _chances(sweep), _outcomes(sweep), _totals(sweep)
    title = Label(sweep.text, " × ".join(map(str, sweep.ranges)))
    if not (chances or outcomes or totals):
        advice = say("These have no outcome, and no score to average. Add a target.")
        return Reply((Card(sweep.text, (line(advice),)),))
    if len(sweep.ranges) > 1:
        body, chart = _grid(sweep, title, (chances or outcomes or totals)[0])
    elif chances or outcomes:
        # Of two outcomes, one is the success and the other is the rest.
        listed = outcomes if outcomes[2:] or not chances else []
        body, chart = _list(sweep, title, [*chances, *listed], listed or chances)
    else:
        body, chart = _list(sweep, title, totals, totals)
    at, last = max(sweep.cells.items())
    sentence = say("With {values}, this is {roll}.")
    body.append(line(sentence.format(values=naming(sweep.ranges, at), roll=describe(last.part))))
    if not isinstance(last.part, Play) and last.part.strike and last.part.repeats > 1:
        body.append(line(say("The damage is that of each roll, and not of all together.")))
    if sweep.gaps:
        at, fault = min(sweep.gaps.items())
        sentence = say("{dash} cannot be rolled. With {values}: {fault}")
        body.append(line(sentence.format(dash=_GAP, values=naming(sweep.ranges, at), fault=fault)))
    card = Card(sweep.text, tuple(body), (), _method(sweep), chart=chart, spells_out_chart=True)
    return Reply((card,), buttons=(csv_button,))


def outcome_names(sweep: Sweep) -> list[tuple[str, str]]:
    """The key and the name of each outcome, from worst to best."""
    parts = [cell.part for cell in sweep.cells.values() if cell.outcomes]
    if parts and isinstance(last := parts[-1], Play):
        return [(key, last.check.outcome_name(key)) for key in last.check.outcomes]
    goals = (part.goal for part in parts if not isinstance(part, Play))
    names = zip(*(band_names(goal) for goal in goals if isinstance(goal, Bands)), strict=False)
    return [
        (f"band_{number}", each[0] if len(set(each)) == 1 else _band(number))
        for number, each in enumerate(names, 1)
    ]


def _band(number: int) -> str:
    return say_in("a stretch of totals", "Band {number}", number=number)


def _chances(sweep: Sweep) -> list[_Column]:
    cells = sweep.cells
    chances = {at: cell.chance for at, cell in cells.items() if cell.chance is not None}
    if not chances:
        return []
    if all(cell.part.repeats == 1 for cell in cells.values()):
        name = say("Any success") if any(c.outcomes for c in cells.values()) else say("Success")
        return [_Column("chance", Label(name), chances)]
    once = {at: at_least_once(each, cells[at].part.repeats)[0] for at, each in chances.items()}
    return [
        _Column("chance_at_least_once", Label(say("At least one success")), once),
        _Column("chance", Label(say("Success of one roll")), chances),
    ]


def _outcomes(sweep: Sweep) -> list[_Column]:
    """The best first. Of a game's, none that never happens."""
    columns = []
    for place, (key, name) in enumerate(outcome_names(sweep)):
        chances = {at: cell.outcomes[place] for at, cell in sweep.cells.items() if cell.outcomes}
        if any(chances.values()) or not isinstance(sweep.cells[min(chances)].part, Play):
            columns.append(_Column(key, Label(name, _band(place + 1)), chances))
    return columns[::-1]


def _totals(sweep: Sweep) -> list[_Column]:
    means = {at: cell.mean for at, cell in sweep.cells.items() if cell.mean is not None}
    middles = {at: cell.middle_90 for at, cell in sweep.cells.items() if cell.middle_90}
    low, high = ({at: Fraction(ends[end]) for at, ends in middles.items()} for end in (0, 1))
    columns = [
        _Column("mean", Label(say("Mean")), means, is_chance=False),
        _Column("middle_90_low", Label(say_in("range of totals", "From")), low, is_chance=False),
        _Column("middle_90_high", Label(say_in("range of totals", "To")), high, is_chance=False),
    ]
    return columns if means else []


def _list(
    sweep: Sweep, title: Label, columns: Sequence[_Column], drawn: Sequence[_Column]
) -> tuple[list[Block], Chart]:
    (swept,) = sweep.ranges
    is_chance, heads = columns[0].is_chance, [column.name.text for column in columns]
    caption = say("Chance, in %") if is_chance else say("Mean, and the middle 90%")
    body: list[Block] = [line(bold(caption))]
    if is_chance and columns[1:]:
        numbers = [f"({number})" for number, _ in enumerate(heads, 1)]
        body += (line(bold(each), " ", head) for each, head in zip(numbers, heads, strict=True))
        heads = numbers
    rows = [[str(at[0]), *(column.text(at) for column in columns)] for at in sweep.places]
    body += _narrow([["", *heads], *rows])
    lines = tuple(
        (column.name, tuple((at[0], float(value)) for at, value in column.values.items()))
        for column in drawn
    )
    if is_chance:
        return body, Lines(title, str(swept), lines, is_chance=True)
    return body, Lines(title, str(swept), lines[:1], middle=(lines[1][1], lines[2][1]))


def _grid(sweep: Sweep, title: Label, column: _Column) -> tuple[list[Block], Chart]:
    """The longer range goes down the page."""
    first, second = sweep.ranges
    axes = [(str(each), each.values) for each in sweep.ranges]
    if first.values == second.values:
        axes[0] = say("1st {range}", range=str(first)), first.values
        axes[1] = say("2nd {range}", range=str(second)), second.values
    order = -1 if len(second.values) > len(first.values) else 1
    down, across = axes[::order]
    places = {(x, y): (y, x)[::order] for y in down[1] for x in across[1]}
    rows = [[str(y), *(column.text(places[x, y]) for x in across[1])] for y in down[1]]
    caption = [column.name.text, say("Chance, in %")] if column.is_chance else [column.name.text]
    body: list[Block] = [
        line(bold(join(" · ", caption))),
        line(say("Down: {rows}. Across: {columns}.", rows=down[0], columns=across[0])),
        *_narrow([["", *map(str, across[1])], *rows]),
    ]
    values = {xy: float(column.values[at]) for xy, at in places.items() if at in column.values}
    return body, HeatMap(title, column.name, across, down, values, column.is_chance)


def _narrow(rows: Sequence[Sequence[str]]) -> Iterator[Grid]:
    """A table in as many pieces as a phone needs, each with the first column."""
    first, *columns = zip(*rows, strict=True)
    widest = max(len(cell) for column in columns for cell in column)
    room = max(1, (PHONE_COLUMNS - max(map(len, first))) // (widest + 1))
    pieces = -(-len(columns) // room)
    for piece in range(pieces):
        shown = columns[len(columns) * piece // pieces : len(columns) * (piece + 1) // pieces]
        yield aligned(zip(first, *shown, strict=True))


def _method(sweep: Sweep) -> str:
    rough = [cell for cell in sweep.cells.values() if cell.method is Method.ESTIMATED]
    if not rough:
        return counted_note(sweep.method)
    on_chance = decimal(100 * max(cell.chance_margin for cell in rough))
    notes = [
        say("Estimated cells: {some} of {all}", some=len(rough), all=len(sweep.cells)),
        say("margin of error ± {margin} points on one roll's chances", margin=on_chance),
    ]
    if on_mean := max(cell.mean_margin for cell in rough):
        notes.append(say("margin of error ± {margin} on a mean", margin=decimal(on_mean)))
    return join(" · ", notes)


def sweep_csv(sweep: Sweep) -> bytes:
    """No header holds a user's words, which a spreadsheet could take for a formula."""
    columns = [*_chances(sweep), *_outcomes(sweep)[::-1], *_totals(sweep)]
    file = io.StringIO()
    table = csv.writer(file)
    names = [f"value_{number}" for number in range(1, len(sweep.ranges) + 1)]
    table.writerow([*names, *(column.key for column in columns), "method"])
    for at in sweep.places:
        method = sweep.cells[at].method if at in sweep.cells else ""
        table.writerow([*at, *(_csv_figure(column, at) for column in columns), method])
    return file.getvalue().encode()


def _csv_figure(column: _Column, at: At) -> str:
    if (value := column.values.get(at)) is None:
        return ""
    if value.denominator == 1:
        return str(value)
    figure = min(max(float(value), _ALMOST_NONE), _ALMOST_ONE) if column.is_chance else float(value)
    return f"{figure:.12g}"


def sweep_record(sweep: Sweep) -> Record:
    names = outcome_names(sweep)
    cells = [
        {"values": list(at)}
        | (_cell(sweep.cells[at], names) if at in sweep.cells else {"error": sweep.gaps[at]})
        for at in sweep.places
    ]
    ranges = [list(each.values) for each in sweep.ranges]
    return {"sweep": sweep.text, "ranges": ranges, "cells": cells, "method": str(sweep.method)}


def _cell(cell: Cell, names: Sequence[tuple[str, str]]) -> Record:
    record = naming_record(cell.part) | {"method": str(cell.method)}
    if cell.chance is not None:
        record["chance"] = rational(cell.chance)
        if cell.part.repeats > 1:
            once = at_least_once(cell.chance, cell.part.repeats)[0]
            record["chance_at_least_once"] = rational(once)
    outcomes = list(zip(names, map(rational, cell.outcomes), strict=False))
    if outcomes and isinstance(cell.part, Play):
        record["outcomes"] = {key: chance for (key, _), chance in outcomes}
    elif outcomes:
        record["bands"] = [{"band": name, "chance": chance} for (_, name), chance in outcomes]
    if cell.mean is not None and cell.middle_90:
        record |= {"mean": rational(cell.mean), "middle_90": list(cell.middle_90)}
    if cell.method is Method.ESTIMATED:
        record["chance_margin"] = f"{cell.chance_margin:.3g}"
        if not isinstance(cell.part, Play):
            record["mean_margin"] = f"{cell.mean_margin:.3g}"
    return record
