"""A character's sheet as text: read from what people type or paste, and written to read back."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from core.budget import expect
from core.dice.expression import Part
from core.dice.trees import constant
from core.errors import DicestatError, LimitError
from core.parser import RAW, folded, name_key, parse
from core.parser.names import word_at
from core.parser.saved_names import number_of
from core.play.counters import NO_MAXIMUM, held
from core.play.formulas import MOST_DEPTH, Entry, Formula, Gauge, circular, part_named, work_out
from core.play.saving import (
    NOT_YET,
    NotYetError,
    read_formula,
    read_with_arguments,
    stand_ins,
    with_meaning_kept,
)
from core.play.sheet_lines import BLANK, BadLine, Line, as_a_counter, lines_of
from core.words import say

MOST_ENTRIES = 200
MOST_TEXT = 20_000
LONGEST_NAME = 40

# An export with no such line is from before the table of doubts, and so is read as after `raw:`.
_FORMAT = "# sheet format 2"
_ENTRY = r"(?m)^(>* ?\S+ = )"
_UNMARKED_EXPORT = re.compile(
    r"character: .*\n\n\[values\]\n(?:\S+ = .*\n)*+\n\[rolls\]\n(?:.+\n)*+"
)

_A_NUMBER = re.compile(r"[-+]?[0-9]+")
_A_WORD = re.compile(r"\?|\b(?!d[0-9])[^\W0-9]\w*")
_SECONDS_A_CHARACTER = 30e-6
_WORDS_AFTER_A_NUMBER = re.compile(r"[0-9]+ [^-+*/×÷−]")


class Sheet(NamedTuple):
    name: str
    entries: dict[str, Entry]


class Reading(NamedTuple):
    entries: dict[str, Entry]
    bad_lines: list[BadLine]


def version_of(entries: Mapping[str, Entry], keys: Sequence[str]) -> str:
    """It changes whenever one of these entries does."""
    shown = [entries[key].as_json if key in entries else None for key in keys]
    return sha256(json.dumps(shown).encode()).hexdigest()[:12]


def character_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not name_key(name) or len(name) > LONGEST_NAME:
        raise DicestatError(say("A name has from 1 to {most} characters.", most=LONGEST_NAME))
    return name


def check_size(sheet: Sheet) -> None:
    text = sheet_text(sheet).replace(f"{_FORMAT}\n", "", 1)
    if max(len(sheet.entries), _copies_in(text)) > MOST_ENTRIES or len(text) > MOST_TEXT:
        raise too_large()


def _copies_in(text: str) -> int:
    return sum(1 for line in text.splitlines() if line.lstrip().startswith(">"))


def too_large() -> LimitError:
    room = say("A sheet holds {most} values and rolls and {most} copies, in {length:,} characters.")
    return LimitError(room.format(most=MOST_ENTRIES, length=MOST_TEXT))


def sheet_text(sheet: Sheet, *, titled: bool = True) -> str:
    lines = [f"character: {sheet.name}", _FORMAT, ""] if titled else []
    for heading, is_value in (("[values]", True), ("\n[rolls]", False)):
        lines.append(heading)
        for entry in sheet.entries.values():
            if entry.gauge and is_value:
                lines.append(f"{entry.name} = {counter_text(entry.gauge, entry.formula.dice)}")
            elif entry.is_value == is_value:
                lines += _written(entry.name, entry.formula, sheet.entries, is_value=is_value)
        if is_value:
            asked = (key for entry in sheet.entries.values() for key in entry.formula.values)
            lines += (
                f"{key} = {BLANK}" for key in dict.fromkeys(asked) if key not in sheet.entries
            )
    return "\n".join(lines) + "\n"


def text_to_keep(sheet: Sheet, *, titled: bool = True) -> str:
    """With `raw:` before any roll that a newer name on the sheet would have read otherwise."""
    entries = sheet.entries
    if doubted := {
        key: it
        for key, it in entries.items()
        if not it.gauge and any(map(_has_other_words, it.formula.within()))
    }:
        text = sheet_text(Sheet("", doubted))
        expect(len(text) * _SECONDS_A_CHARACTER)
        again = read_sheet(text, {k: it for k, it in entries.items() if k not in doubted}, {})[0]
        raw = {
            key: it._replace(formula=_as_raw(it.formula))
            for key, it in doubted.items()
            if again.get(key) != it
        }
        before, after = work_out(entries), work_out(entries | raw)
        entries = entries | {k: raw[k] for k in raw if after[k].removeprefix(RAW) == before[k]}
    return sheet_text(sheet._replace(entries=entries), titled=titled)


def _has_other_words(formula: Formula) -> bool:
    """Than those of its values. A roll that names nothing is stored in its canonical spelling."""
    dice, values, _ = formula
    words = _A_WORD.findall(name_key(dice).partition("#")[0]) if formula.has_names else []
    return not (dice.startswith(RAW) or {*words} <= {*values, "hit", "vs"})


def _as_raw(formula: Formula) -> Formula:
    """Written out, or with its label after `#`, as that may since have become a name."""
    if not formula.followed and not (plain := work_out({"": Entry("", formula)})).broken:
        return with_meaning_kept(Formula(str(plain[""])))
    dice = formula.dice
    if _has_other_words(formula):
        dice = RAW + dice
        with suppress(DicestatError):
            names = stand_ins(formula)
            label = parse(dice, saved=names, is_amount=True).parts[-1].comment
            if label and "#" not in dice and folded(label) not in names and f" {label}" in dice:
                dice = "".join(dice.rsplit(f" {label}", 1)) + f" # {label}"
    copies = tuple((key, _as_raw(copy)) for key, copy in formula.copies)
    return Formula(dice, formula.values, copies)


def counter_text(gauge: Gauge, most: str) -> str:
    temporary = f" temp {gauge.temporary}" if gauge.temporary else ""
    rest = f" {gauge.rest} rest{' clears' * gauge.clears}" if gauge.rest else ""
    return f"{gauge.now}/{most}{temporary}{rest}"


def _written(
    name: str,
    formula: Formula,
    entries: Mapping[str, Entry],
    depth: int = 0,
    *,
    is_value: bool = False,
) -> Iterator[str]:
    """A copy is written under its roll, unless the sheet has the same roll by that name."""
    is_a_division = bool(as_a_counter(formula.dice.partition(" #")[0], is_value))
    yield f"{'>' * depth} {name} = {RAW * is_a_division}{formula.dice}".lstrip()
    for key, copy in formula.copies:
        entry = entries.get(key)
        if entry is None or entry.is_value or entry.formula != copy:
            yield from _written(key, copy, entries, depth + 1)


def read_sheet(text: str, kept: Mapping[str, Entry], beneath: Mapping[str, Entry]) -> Reading:
    """The entries that are `kept`, and those of the text. It may copy the rolls `beneath`."""
    if len(text.replace(f"{_FORMAT}\n", "", 1)) > MOST_TEXT:
        raise too_large()
    return _read_old_export(text, kept, beneath) or _read(text, kept, beneath)


def _read_old_export(
    text: str, kept: Mapping[str, Entry], beneath: Mapping[str, Entry]
) -> Reading | None:
    """Whoever types a sheet hardly ever lays it out, and spells each roll, as an export does."""
    text = "".join(" ".join(line.split()) + "\n" for line in text.strip().splitlines())
    if not _UNMARKED_EXPORT.fullmatch(text):
        return None
    entries, bad = _read(re.sub(_ENTRY, rf"\1{RAW}", text), kept, beneath)
    for key in lines_of(text)[0].keys() & entries.keys():
        entries[key] = entries[key]._replace(formula=with_meaning_kept(entries[key].formula))
    written = sheet_text(Sheet("", entries)).replace(RAW, "")
    given, again = (set(it.replace(" vs >=", " vs ").splitlines()[1:]) for it in (text, written))
    return Reading(entries, []) if not bad and given <= again else None


def _read(text: str, kept: Mapping[str, Entry], beneath: Mapping[str, Entry]) -> Reading:
    given, bad = lines_of(text, kept)
    lines = {key: line for key, line in given.items() if not line.is_blank}
    blanks = given.keys() - lines.keys()
    for key in lines.keys() & kept.keys():
        _keep_counting(line := lines[key], kept[key])
        if line.is_value is None and not kept[key].is_value and _A_NUMBER.fullmatch(line.dice):
            bad.append(line.with_error(needs_its_dice(line, kept[key].formula.dice)))
    if max(len(lines), len(blanks), _copies_in(text)) > MOST_ENTRIES:
        raise too_large()
    entries, waiting, awaits = dict(kept), dict(lines), dict[str, str]()
    for _ in range(MOST_DEPTH):
        # Each round reads the lines that name only what earlier rounds have read.
        scope = entries | {key: entry for key, entry in beneath.items() if key not in entries}
        saved, unread = work_out(scope), set(waiting)
        for key, line in list(waiting.items()):
            # Its own name may be the roll as it was, or a word, as in `rouse = v5 rouse`.
            awaited = unread if key in scope and scope[key].is_value else unread - {key}
            try:
                entries[key] = _entry(line, scope, saved | dict.fromkeys(awaited, NOT_YET), blanks)
                if key in entries[key].formula.values:
                    raise circular([key, key])
            except NotYetError as other:
                awaits[key] = other.args[0]
                continue
            except DicestatError as error:
                saved.explain(error)
                is_itself = key not in scope and name_key(word_at(error)) == key
                bad.append(line.with_error(circular([key, key]) if is_itself else error))
                # So that the lines which name it are not blamed as well.
                entries[key] = Entry(line.name, Formula("1"), line.is_value is not False)
            del waiting[key]
        if not waiting:
            break
    for key, line in waiting.items():
        path = [key]
        while path[-1] in waiting and path[-1] not in path[:-1]:
            path.append(awaits[path[-1]])
        bad.append(line.with_error(circular(path)))
    entries = {key: entries[key] for key in (*kept, *lines) if key in entries}
    broken = work_out(entries).broken
    bad += [
        line.with_error(DicestatError(broken[key]))
        for key, line in lines.items()
        if key in broken and entries[key].is_value
    ]
    for key in [] if bad else [key for key, entry in entries.items() if entry.gauge]:
        try:
            entries[key] = _with_maximum(entries[key], entries, is_typed=key in lines)
        except DicestatError as error:
            blamed = lines.get(key) or next(iter(lines.values()), Line(1, "", "", "", None))
            bad.append(blamed.with_error(error))
    return Reading(entries, sorted(bad, key=lambda each: each.number))


def needs_its_dice(line: Line, dice: str) -> DicestatError:
    need = say("{name} is the roll {dice}. Give all of its dice, and not only a number.")
    return DicestatError(need.format(name=line.name, dice=dice))


def _keep_counting(line: Line, old: Entry) -> None:
    """A line that says only some things of a counter leaves the rest as they are."""
    if old.gauge and line.dice.isascii() and line.dice.isdecimal() and not line.gauge:
        line.gauge, line.dice = old.gauge._replace(now=int(line.dice)), old.formula.dice
    elif old.gauge and line.gauge and not line.gauge.rest:
        line.gauge = line.gauge._replace(rest=old.gauge.rest, clears=old.gauge.clears)


def _with_maximum(entry: Entry, entries: Mapping[str, Entry], *, is_typed: bool) -> Entry:
    """Worked out here, so that changing a counter takes only arithmetic."""
    assert entry.gauge is not None
    most, needed = None, _needed(entry.formula, entries)
    if others := [each.name for each in needed.values() if each.gauge]:
        refusal = say("The maximum of {counter} cannot follow the counter {other}.")
        raise DicestatError(refusal.format(counter=entry.name, other=others[0]))
    if entry.formula.dice != NO_MAXIMUM:
        part = part_named("", needed | {"": Entry("", entry.formula, True)})
        if not part.is_bare or (number := number_of(part.expression)) is None:
            refusal = say("The maximum of {counter} must be a number, with no dice.")
            raise DicestatError(refusal.format(counter=entry.name))
        most = max(number, 0)
    elif entry.gauge.rest and not entry.gauge.clears:
        raise DicestatError(say("{name} has no maximum for a rest to restore.", name=entry.name))
    if is_typed and most is not None and entry.gauge.now > most:
        refusal = say("That is above its maximum of {most}. A division needs brackets.", most=most)
        raise DicestatError(refusal)
    return entry._replace(gauge=held(entry.gauge._replace(most=most)))


def _entry(line: Line, scope: dict[str, Entry], dice: dict[str, str], blanks: set[str]) -> Entry:
    if line.gauge:
        entry = Entry(line.name, Formula(NO_MAXIMUM), True)
        if _WORDS_AFTER_A_NUMBER.match(line.dice):
            form = say("After a counter come only temp and its rest: {example}.")
            raise DicestatError(form.format(example="32/44 temp 5 long rest"))
        if line.dice != NO_MAXIMUM:
            entry = _entry(replace(line, is_value=True, gauge=None), scope, dice, blanks)
        return entry._replace(gauge=line.gauge)
    copies = {name_key(each.name): _entry(each, scope, dice, blanks) for each in line.copies}
    scope, dice = scope | copies, dict(dice)
    for key, copy in copies.items():
        dice[key] = work_out(_needed(copy.formula, scope) | {"": copy})[""]
    as_a_roll = partial(read_with_arguments, line.dice, scope, blanks=blanks)
    try:
        if line.is_value is False:
            return Entry(line.name, as_a_roll(dice))
        formula = read_formula(line.dice, scope, dice)
    except DicestatError:
        # A roll that fails only with today's numbers, such as a pool of none, is still kept.
        ones = {key: "1" for key, it in scope.items() if it.is_value and dice[key] != NOT_YET}
        with suppress(DicestatError):
            if not line.is_value:
                return Entry(line.name, as_a_roll(dice if line.is_value is None else dice | ones))
        raise
    first, *others = parse(line.dice, saved=dice, is_amount=True).parts
    words = [word for word in first.comment.split(", ") if word and folded(word) not in dice]
    is_plain = isinstance(first, Part) and first.is_bare and not (others or words)
    if line.is_value and not (is_plain and not formula.copies):
        raise DicestatError(say("A value is only a number or dice. Put this under [rolls]."))
    if words and isinstance(first, Part) and constant(first.expression) is not None:
        raise DicestatError(say("Words follow this number. Put a comma between two values."))
    return Entry(line.name, formula, is_plain and not formula.copies)


def _needed(formula: Formula, scope: Mapping[str, Entry]) -> dict[str, Entry]:
    """The values that it follows, and those that they follow."""
    keys = formula.followed
    for key in keys:
        if key in scope:
            keys += [each for each in scope[key].formula.values if each not in keys]
    return {key: scope[key] for key in keys if key in scope}
