"""What a spreadsheet shows where a formula has failed: `#REF!`, or in German `#BEZUG!`."""

import re

from core.tables.errors import TableError, quoted

_WORD = r"[^\W\d_a-zа-я]"
_ERROR = re.compile(
    rf"#[¡¿]?{_WORD}{{2,20}}+(?:[/_.](?:0|{_WORD}{{1,20}}+)){{0,2}}+ ?[!?]"
    # "Not available" has no mark at its end in most languages.
    rf"|#{_WORD}[/.]{_WORD}[.!]?|#(?:NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|GETTING_DATA)"
    r"|(?:Err|Fehler|Erro|Fout|Błąd|Ошибка) ?:5[0-4]\d"
)
# Spreadsheets put no quotes round an error, and our exports put them round all text.
_IN_A_LINE = re.compile(rf'"[^"\n]*+"|(?<![^,;\t|\n]) *+({_ERROR.pattern}) *+(?![^,;\t|\n])')


def is_error(cell: str) -> bool:
    return _ERROR.fullmatch(cell) is not None


def failed_cell(row: int, column: int, error: str, advice: str = "") -> TableError:
    """Rows count from 1, and columns from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return TableError(
        f"Cell {letters}{row} holds the spreadsheet error {quoted(error)}. Mend it.{advice}"
    )


def refuse_errors(text: str) -> None:
    for found in _IN_A_LINE.finditer(text):
        if found[1]:
            *above, before = re.sub(r'"[^"]*+"', "", text[: found.start()]).split("\n")
            column = before.lstrip("|").count(before[-1]) if before else 0
            advice = " If it is meant as text, put it in quotes."
            raise failed_cell(len(above) + 1, column, found[1], advice)
