"""JSON: a roll table exported by Foundry VTT 9 to 13, or a simple list. Ranges outrank weights."""

import json
import re
from typing import Any

from core.tables.draft import Draft, Measure, Row, check_count, without_html
from core.tables.errors import TableError, numbered
from core.tables.spans import Span, read_spans
from core.tables.table import checked_name

_OPENING = re.compile(r'\A\s*+(?=[{\[])|(?=(?:\[\s*+)?\{\s*+")')
_RESULTS = re.compile(r'(?<!")"results" ?: ?\[')
_SURELY_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.?)*+"?)|,(?=\s*+[\]}])')
_YAML_RESULTS = re.compile(r"^results:\n *+- \w++:", re.MULTILINE)
_TEXT_FIELDS = ("name", "text", "result", "content", "item", "label")
# Numbers stay text, so that 0.1 is exact and a million digits cost nothing.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)

_DOCUMENT = re.compile(r"[@&](\w{1,20})\[([^\[\]]{1,200}+)\](?:\{([^{}]{1,200}+)\})?")
_ROLL = re.compile(
    r"\[\[/[a-z]{1,12} ((?:[^\[\]]|\[[^\[\]]{0,50}+\]){1,200}+)\]\](?:\{([^{}]{1,200}+)\})?"
)


def read_json(text: str) -> Draft | None:
    if _YAML_RESULTS.search(text):
        raise TableError("This is Foundry's YAML. Export the table from Foundry as JSON instead.")
    opening = _OPENING.search(text)
    if opening is None:
        return None
    start = opening.end()
    # Amid other text, only an export is known for certain.
    is_alone = not text[:start].strip()
    if not is_alone and not _RESULTS.search(text, start):
        return None
    # JSON that was edited by hand often has a comma after its last item.
    text = text[:start] + _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or " ", text[start:])
    try:
        data, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise TableError("This JSON is nested too deeply to be a table.") from None
    except json.JSONDecodeError as error:
        if _SURELY_JSON.match(text, start):
            raise TableError(f"Line {error.lineno}: this JSON is broken. {error.msg}.") from None
        return None
    if text[end:].strip() and not _SURELY_JSON.match(text, start):
        return None
    draft = Draft(measure=Measure.WEIGHT, unit="result")
    if not is_alone or text[end:].strip():
        lines = range(text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 2)
        draft.notes.append(f"The table was read from {numbered('line', lines)}.")
    results = _results(data, draft)
    check_count(len(results))
    draft.rows = [_row(draft, number, result) for number, result in enumerate(results, start=1)]
    if any(row.spans for row in draft.rows):
        for row in draft.rows:
            if not row.spans:
                raise draft.refusal(row.number, "it has no range, although others have.")
    return draft


def _results(data: Any, draft: Draft) -> list[Any]:
    if isinstance(data, list):
        if not (data and isinstance(data[0], dict) and "results" in data[0]):
            return data
        if len(data) > 1:
            draft.notes.append(f"This file has {len(data):,} tables. Only the first was read.")
        data = data[0]
    results = data.get("results", data.get("entries"))
    if not isinstance(results, list):
        raise TableError("This JSON has no list of results, so it is not a Foundry roll table.")
    draft.dice = _field(data, "formula") or None
    return results


def _row(draft: Draft, number: int, result: Any) -> Row:
    if isinstance(result, str):
        return Row(number, _without_markup(result))
    if not isinstance(result, dict):
        raise draft.refusal(number, "it is neither text nor a result with text.")
    return Row(number, _text(result), _spans(draft, number, result), _field(result, "weight"))


def _text(result: dict[str, Any]) -> str:
    """Up to version 12 it is in `text`. From 13 it is in `name`, `description` or both."""
    given = (_field(result, key) for key in _TEXT_FIELDS)
    name = _without_markup(next(filter(None, given), ""))
    description = _without_markup(_field(result, "description"))
    target = (_field(result, key) for key in ("collection", "documentCollection", "documentUuid"))
    is_text = _field(result, "type") in ("0", "text")
    if name and not is_text and any("rolltable" in each.lower() for each in target):
        name = _link_to(name)
    if description.startswith(name) or not description:
        return description or name
    return f"{name}: {description}"


def _spans(draft: Draft, number: int, result: dict[str, Any]) -> tuple[Span, ...]:
    given = result.get("range")
    if given in (None, [], [None, None]):
        return ()
    ends = given if isinstance(given, list) else [given]
    are_numbers = len(ends) <= 2 and all(isinstance(end, str) for end in ends)
    if are_numbers and (spans := read_spans(" to ".join(end.removesuffix(".0") for end in ends))):
        return spans
    raise draft.refusal(number, "its range is not two whole numbers.")


def _field(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return value.strip() if isinstance(value, str) else ""


def _without_markup(text: str) -> str:
    return _ROLL.sub(_roll, _DOCUMENT.sub(_document, without_html(text)))


def _link_to(name: str) -> str:
    """A link, or the bare name if no table could be saved under it."""
    try:
        return f"[[table:{checked_name(name)}]]"
    except TableError:
        return name


def _document(found: re.Match[str]) -> str:
    kind, target, label = found.groups()
    name = label or (target if kind == "RollTable" else target.rpartition(".")[2])
    return _link_to(name) if kind == "RollTable" or (label and "RollTable." in target) else name


def _roll(found: re.Match[str]) -> str:
    formula, label = found[1].partition("#")[0].strip(), found[2]
    if not found[0].startswith(("[[/r ", "[[/roll ", "[[/gmr", "[[/br ", "[[/blindroll ")):
        return label or formula
    # A label such as "2d4 days" holds the dice itself, and is rolled as any entry is.
    if label and re.search(r"d\d", label):
        return label
    return f"[[{formula}]] {label}" if label else f"[[{formula}]]"
