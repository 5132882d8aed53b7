import io
import sys
import zipfile

import pytest

from core.tables import TableError, read_table, read_tables
from tests.support.tables import notes, read, summary

PERCENT, DATE, GOLD = 1, 2, 3
STYLES = (
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0&quot; gp&quot;"/></numFmts><cellXfs>'
    '<xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/>'
    "</cellXfs></styleSheet>"
)
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return output.getvalue()


def cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c r="{place}" s="{style}"><v>{number}</v></c>'


def xlsx(extra="", **sheets):
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/styles.xml": STYLES,
    }
    listed = related = ""
    for name, rows in sheets.items():
        listed += f'<sheet name="{name}" r:id="{name}"/>'
        related += f'<Relationship Id="{name}" Type="{RELATIONS}/worksheet" '
        related += f'Target="worksheets/{name}.xml"/>'
        body = ""
        for number, row in enumerate(rows, start=1):
            cells = (cell(f"{'ABC'[at]}{number}", value) for at, value in enumerate(row))
            body += f'<row r="{number}">{"".join(cells)}</row>'
        body = f"<worksheet><sheetData>{body}{extra}</sheetData></worksheet>"
        parts[f"xl/worksheets/{name}.xml"] = body
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>'
    )
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{related}</Relationships>"
    return zipped(parts)


def test_a_table_for_each_sheet():
    book = xlsx(
        Foes=[["d4", "Result"], ["1-3", "Rats, big"], [4, "Orcs"]],
        Blank=[],
        Pets=[["Cat, black"], ["Dog, white"]],
    )
    assert [(table.name, summary(table)) for table in read_tables(book)] == [
        ("Foes", "1d4 | 1-3 Rats, big | 4 Orcs"),
        ("Pets", "1/2 Cat, black | 1/2 Dog, white"),
    ]
    assert "“Pets”" in notes(book)


def test_numbers_as_the_sheet_shows_them():
    rows = [["Chance", "Result"], [(0.07, PERCENT), (50, GOLD)], [(0.93, PERCENT), (0.1, PERCENT)]]
    assert read(xlsx(Pay=rows)) == "7/100 50 gp | 93/100 10%"


def test_a_range_that_became_a_date():
    third_of_january_2024 = (45294, DATE)
    with pytest.raises(TableError, match=r"Row 2.*1-3 into the date 2024-01-03"):
        read_table(xlsx(Foes=[["d4", "Result"], [third_of_january_2024, "Rats"], [4, "Orcs"]]))


def test_open_document():
    rows = "".join(
        '<table:table-row><table:table-cell office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell>"
        f'<table:table-cell office:value-type="percentage" office:value="0.{share}">'
        f"<text:p>{share}%</text:p></table:table-cell></table:table-row>"
        for text, share in [("Sun", 25), ("Rain", 75)]
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="Sky">{rows}</table:table>',
    }
    table = read_table(zipped(parts))
    assert (table.name, summary(table)) == ("Sky", "1/4 Sun | 3/4 Rain")
    assert table.entries[0].weight == "25%"


@pytest.mark.parametrize("place", ["Z20000", "XFD1048576"])
def test_one_far_cell(place):
    if place.startswith("XFD") and sys.platform != "linux":
        pytest.skip("Only Linux is known to keep to the limit on memory.")
    with pytest.raises(TableError, match="too large"):
        read_table(xlsx(f"<row>{cell(place, 1)}</row>", Far=[["a"]]))


def test_the_unpacked_size():
    with pytest.raises(TableError, match="24 MB unpacked"):
        read_table(xlsx(" " * 25 * 2**20, Padded=[["a"]]))


def test_another_kind_of_archive():
    with pytest.raises(TableError, match="a document"):
        read_table(zipped({"word/document.xml": "<document/>"}))
