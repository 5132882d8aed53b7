"""Importing a character again, over what its player has made of it since."""

from collections.abc import Mapping

from core.parser import name_key
from core.play.counters import held
from core.play.formulas import Entry, Formula
from core.play.sheets import Sheet, read_sheet, sheet_text


def updated(
    entries: Mapping[str, Entry], last: Mapping[str, Entry], new: Mapping[str, Entry]
) -> tuple[dict[str, Entry], list[Entry]]:
    """What the `last` import brought gives way to the `new`. What the player has changed stays.

    Gives the sheet's entries, and those of the file that were passed over for the player's own.
    """
    merged = {
        key: it for key, it in entries.items() if it.gauge or it != last.get(key) or key in new
    }
    passed_over, counters = [], {}
    for key, entry in new.items():
        own, is_news = merged.get(key), entry != last.get(key)
        if own and own.gauge:
            gauge = entry.gauge and held(own.gauge._replace(most=entry.gauge.most))
            if gauge and entry.formula != last.get(key, own).formula:
                counters[key] = entry._replace(gauge=gauge)
            elif is_news and entry.gauge and entry.gauge.now != own.gauge.now:
                passed_over.append(entry)
        elif own in (None, entry, last.get(key)) or not last or (is_news and entry.is_value):
            merged[key] = entry
        elif is_news:
            passed_over.append(entry)
    rolls = {
        (key, last[key].formula): it.formula
        for key, it in new.items()
        if key in last and not (it.is_value or last[key].is_value)
    }
    for key, own in merged.items():
        if not own.is_value and own != new.get(key):
            merged[key] = own._replace(formula=_renewed(own.formula, rolls))
    passed_over = [it for it in passed_over if merged[key := name_key(it.name)] == entries[key]]
    # Through their text, so that each maximum which follows a value is worked out again.
    merged, bad_lines = read_sheet(sheet_text(Sheet("", counters), titled=False), merged, {})
    if bad_lines:
        raise bad_lines[0].error
    return merged, passed_over


def _renewed(formula: Formula, rolls: Mapping[tuple[str, Formula], Formula]) -> Formula:
    """`rolls` has the new roll for each copy that is still the last import's."""
    copies = ((key, rolls.get((key, it)) or _renewed(it, rolls)) for key, it in formula.copies)
    return formula._replace(copies=tuple(copies))
