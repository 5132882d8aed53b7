"""Results as JSON objects. Scripts depend on these keys: add to them, and never change one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from bot.features.odds.replies import Sample
from bot.features.odds.sweeps import outcome_names
from bot.kit.repeats import success_counts
from core.coins import HEADS, TAILS
from core.dice.expression import Bands, Part, Play, Request
from core.dice.outcome import Landing, Outcome, Rolled
from core.dice.reading import band_names, describe, spell
from core.dice.strikes import lacks_armour_class, subtotals
from core.errors import DicestatError
from core.odds import Method, Report, at_least_once
from core.parser.other_readings import Reading
from core.questions.attack import AttackOdds, SaveOdds
from core.questions.compare import Contest
from core.questions.doubles import Doubles
from core.questions.sweeps import Cell, Sweep
from core.systems import GameOdds, Played
from core.tables import Drawing, Entry, Table

Record: TypeAlias = dict[str, Any]

# Python reads no integer of more than 4,300 digits, so `Fraction` could not take a longer one.
_LONGEST = 10**4_000
# Rounding toward 0 keeps a chance that is short of 1 from becoming 1.
_FORTY_DIGITS = Context(prec=40, rounding=ROUND_DOWN)


def rational(number: Fraction) -> str:
    """A string that `Fraction` reads: exact, or 40 digits where that would be too long."""
    if max(abs(number.numerator), number.denominator) < _LONGEST:
        return str(number)
    return str(_FORTY_DIGITS.divide(Decimal(number.numerator), Decimal(number.denominator)))


def error_record(error: DicestatError) -> Record:
    return {"error": error.message, "offers": list(error.offers)}


def with_also(records: Iterable[Record], readings: Sequence[Reading]) -> list[Record]:
    also = {"also": [each.spelling for each in readings]} if readings else {}
    return [record | also for record in records]


def roll_records(request: Request, results: Sequence[Sequence[Any]]) -> list[Record]:
    return [
        _played(part, each) if isinstance(part, Play) else roll_record(each)
        for part, rolled in zip(request.parts, results, strict=True)
        for each in rolled
    ]


def _played(part: Play, played: Played) -> Record:
    outcome, score, events = played.verdict
    dice = [
        {"kind": die.kind.key, "sides": die.kind.sides, "face": die.face, "kept": die.kept}
        | ({"symbol": die.kind.shown(die.face)} if die.kind.symbols else {})
        for die in played.dice
    ]
    record = {"system": part.check.key, "outcome": outcome, "events": list(events), "dice": dice}
    return _naming(part) | record | {"total": score, "pushed": bool(played.taken)}


def game_odds_record(part: Play, odds: GameOdds) -> Record:
    record = _naming(part) | {"system": part.check.key, "method": str(odds.method)}
    for name, chances in (
        ("outcomes", odds.outcomes),
        ("events", odds.events),
        ("totals", odds.scores),
    ):
        record[name] = {str(key): rational(chance) for key, chance in chances.items()}
    if odds.success is not None:
        record["chance"] = rational(odds.success)
        record |= _repeated(odds.success, part.repeats)
    if odds.scores and max(odds.scores) != part.check.ceiling:
        record |= {
            "min": min(odds.scores),
            "max": max(odds.scores),
            "mean": rational(odds.mean_score),
        }
    if odds.method is Method.ESTIMATED:
        record["chance_margin"] = f"{odds.margin:.3g}"
    return record


def mixed_record(request: Request, games: Sequence[GameOdds], reports: Sequence[Report]) -> Record:
    plain = (
        _naming(part) | report_record(each)
        for part, each in zip(request.plain_parts, reports, strict=True)
    )
    return {"rolls": request.in_order(plain, map(game_odds_record, request.plays, games))}


def roll_record(outcome: Outcome) -> Record:
    record = _naming(outcome.part) | {"total": outcome.total, "dice": _dice(outcome.rolled)}
    if outcome.against is not None:
        record |= {
            "success": outcome.success,
            "margin": outcome.margin,
            "target": outcome.against.total,
            "target_dice": _dice(outcome.against),
        }
    if (blow := outcome.blow) and (strike := outcome.part.strike):
        record |= {"outcome": str(blow.landing), "roll": blow.roll.total}
        if strike.against is not None:
            success = blow.landing not in (Landing.MISS, Landing.FAILED)
            record |= {"target": strike.against, "success": success}
        if blow.damage:
            record |= {"damage": max(blow.damage.total, 0), "by_label": subtotals([blow.damage])}
    if isinstance(outcome.part.goal, Bands) and outcome.band is not None:
        record["band"] = band_names(outcome.part.goal)[outcome.band]
    return record


def stats_record(sample: Sample, report: Report, lead: Report | None) -> Record:
    part = sample.part
    record = _naming(part) | report_record(report) | {"sample": sample.total}
    if lead is not None:
        record |= zip(("lose", "tie", "win"), map(rational, lead.band_chances), strict=True)
    if report.chance is not None:
        record |= _repeated(report.chance, part.repeats)
    if isinstance(part.goal, Bands):
        bands = zip(band_names(part.goal), report.band_chances, strict=True)
        record["bands"] = [{"band": name, "chance": rational(chance)} for name, chance in bands]
    return record


def strike_odds_record(part: Part, odds: AttackOdds | SaveOdds | None) -> Record:
    """What the statistics of an attack or a save have besides those of any roll."""
    if odds is None:
        return {}
    whole = {"round": report_record(odds.damage)} if part.repeats > 1 else {}
    if isinstance(odds, SaveOdds):
        return {"save": rational(odds.save.chance or Fraction(0))} | whole
    attack = attack_record(odds)
    if lacks_armour_class(part):
        return {key: attack[key] for key in ("crit", "by_ac")}
    return {key: attack[key] for key in ("miss", "hit", "crit", "by_ac")} | whole


def _repeated(chance: Fraction, repeats: int) -> Record:
    if repeats == 1:
        return {}
    return {
        "chance_at_least_once": rational(at_least_once(chance, repeats)[0]),
        "successes": list(map(rational, success_counts(chance, repeats))),
    }


def sweep_record(sweep: Sweep) -> Record:
    names = outcome_names(sweep)
    cells = [
        {"values": list(at)}
        | (_cell(sweep.cells[at], names) if at in sweep.cells else {"error": sweep.gaps[at]})
        for at in sweep.places
    ]
    ranges = [list(each.values) for each in sweep.ranges]
    method = max((cell.method for cell in sweep.cells.values()), key=lambda each: each.roughness)
    return {"sweep": sweep.text, "ranges": ranges, "cells": cells, "method": str(method)}


def _cell(cell: Cell, names: Sequence[tuple[str, str]]) -> Record:
    record = _naming(cell.part) | {"method": str(cell.method)}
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


def report_record(report: Report) -> Record:
    record: Record = {
        "min": report.minimum,
        "max": report.maximum,
        "mean": rational(report.mean),
        "variance": rational(report.variance),
        "median": report.median,
        "modes": list(report.modes),
        "middle_90": list(report.middle_90),
        "method": str(report.method),
    }
    if report.chance is not None:
        record["chance"] = rational(report.chance)
    if report.method is Method.ESTIMATED:
        record["mean_margin"] = f"{report.mean_margin:.3g}"
        record["chance_margin"] = f"{report.chance_margin:.3g}"
    return record


def compare_record(parts: Sequence[Part], contest: Contest) -> Record:
    rolls = zip(parts, contest.reports, strict=True)
    return {
        "rolls": [_naming(part) | report_record(report) for part, report in rolls],
        "highest": list(map(rational, contest.highest)),
        "tie": rational(contest.tie),
        "method": str(contest.method),
    }


def attack_record(odds: AttackOdds) -> Record:
    chances = {name: rational(chance) for name, chance in odds.chances._asdict().items()}
    means = [{"ac": ac, "mean": rational(mean)} for ac, mean in odds.mean_by_ac]
    return chances | report_record(odds.damage) | {"by_ac": means}


def doubles_record(result: Doubles) -> Record:
    return {
        "rolls": result.pairs,
        "doubles": result.positions,
        "count": result.count,
        "expected": rational(result.expected),
        "chance_at_most": rational(result.at_most),
        "chance_at_least": rational(result.at_least),
    }


def flip_record(sides: Sequence[str]) -> Record:
    return {"flips": list(sides), HEADS: sides.count(HEADS), TAILS: sides.count(TAILS)}


def table_record(table: Table) -> Record:
    record: Record = {
        "entries": list(map(_entry, table.entries)),
        "dice": table.dice,
        "notes": table.notes,
    }
    extras = {"columns": table.columns, "overlaps": table.overlaps, "other_way": table.other_way}
    return record | {key: value for key, value in extras.items() if value}


def draw_records(table: Table, drawing: Drawing) -> list[Record]:
    notes = (*table.notes, *drawing.notes)
    return [
        _entry(each.entry)
        | {"text": each.text, "entry": each.entry.text, "total": each.total, "notes": notes}
        for each in drawing.draws
    ]


def _entry(entry: Entry) -> Record:
    record: Record = {
        "text": entry.text,
        "chance": rational(entry.chance),
        "rolls": entry.rolls or None,
    }
    return record | {"cells": entry.cells} if entry.cells else record


def _naming(part: Part | Play) -> Record:
    record = {
        "expression": spell(replace(part, comment="")),
        "reading": describe(part),
    }
    return record | {"comment": part.comment} if part.comment else record


def _dice(rolled: Rolled) -> list[Record]:
    return [{"sides": die.sides, "face": die.face, "kept": die.kept} for die in rolled.throws()]
