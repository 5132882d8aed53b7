"""What a spreadsheet shows where a formula has failed: `#REF!`, or in German `#BEZUG!`."""

import re

from core.tables.errors import TableError, quoted

# By name, since `#YOLO!` has the same shape.
_NAMES = (
    "REF|RÉF|BEZUG|RIF|VERW|ADR|ODKAZ|HIV|BAŞV|VIITTAUS|REFERENCE|REFERENS|ССЫЛКА"
    "|VALUE|VALEUR|WERT|VALOR|VALORE|WAARDE|ARG|WARTOŚĆ|HODNOTA|ÉRTÉK|DEĞER|ARVO|VÆRDI|VERDI"
    "|VÄRDEFEL|ЗНАЧ|NAME|NOM|NOMBRE|NOME|NAAM|NAZWA|NÁZEV|NÉV|AD|NIMI|NAVN|NAMN|ИМЯ"
    "|NUM|NÚM|ZAHL|GETAL|LICZBA|ČÍSLO|SZÁM|SAYI|LUKU|OGILTIGT|ЧИСЛО|ZÉRÓOSZTÓ|DĚLENÍ_NULOU"
    "|NULL|NUL|NULO|NULLO|LEEG|ПУСТО|SPILL|ÜBERLAUF|CALC|KALK|ERROR|FIELD|BLOCKED|CONNECT|BUSY"
    "|UNKNOWN|PUUTTUU|SAKNAS"
)
_ERROR = re.compile(
    rf"#[¡¿]?(?:{_NAMES}|\w{{2,10}}/0) ?[!?]"
    # "Not available" has no mark at its end in most languages.
    r"|#(?:[NIН][/.][A-ZД][.!]?|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|GETTING_DATA)"
    r"|(?:Err|Fehler|Erro|Fout|Błąd|Ошибка) ?:5[0-4]\d"
)
# A roll, a bullet or a weight may stand beside it.
_NO_WORDS = r"[-–—+*•.:=()\[\]/% \d]*+"
# Spreadsheets put no quotes round an error, and our exports put them round all text.
_IN_A_LINE = re.compile(
    rf'"[^"\n]*+"|(?P<lead>(?<![^,;\t|\n])(?:\d++ to )?{_NO_WORDS}|[:(] *+)'
    rf"(?P<error>{_ERROR.pattern})(?P<rest>{_NO_WORDS})(?![^,;\t|\n])"
)


def is_error(cell: str) -> bool:
    return _ERROR.fullmatch(cell) is not None


def failed(place: str, error: str, advice: str = "") -> TableError:
    return TableError(f"{place} holds the spreadsheet error {quoted(error)}. Mend it.{advice}")


def failed_cell(row: int, column: int, error: str, advice: str = "") -> TableError:
    """Rows count from 1, and columns from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return failed(f"Cell {letters}{row}", error, advice)


def refuse_errors(text: str) -> None:
    for found in _IN_A_LINE.finditer(text):
        if error := found["error"]:
            advice = " If it is meant as text, put it in quotes."
            if (found["lead"] + found["rest"]).strip():
                number = text.count("\n", 0, found.start()) + 1
                raise failed(f"Line {number}", error, advice)
            *above, before = re.sub(r'"[^"]*+"', "", text[: found.start()]).split("\n")
            column = before.lstrip("|").count(before[-1]) if before else 0
            raise failed_cell(len(above) + 1, column, error, advice)
