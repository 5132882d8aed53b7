import json

import pytest

from core.tables import read_table, read_tables
from tests.support.tables import read, summary


def oracle(name, *rows, **more):
    numbered = [{"roll": {"min": n, "max": n}} | row for n, row in enumerate(rows, start=1)]
    return {"name": name, "dice": f"1d{len(rows)}", "rows": numbered, **more}


def test_the_older_rows_and_one_that_cannot_be_rolled():
    rows = [{"min": 1, "max": 100, "text": "__Crows__"}, {"min": None, "max": None, "text": "No"}]
    table = read_table(json.dumps({"name": "Omen", "rows": rows}))
    assert (table.name, summary(table)) == ("Omen", "1d100 | 1-100 Crows")
    assert "row 2" in table.notes[0]


def test_columns():
    rows = {"text": "Guild", "text2": "Traders"}, {"text": "Cult", "text2": None}
    labels = {"roll": "Roll", "text": "Kind", "text2": "Summary"}
    table = read_table(json.dumps(oracle("Faction", *rows, column_labels=labels)))
    assert table.columns == ("Kind", "Summary")
    assert [entry.cells for entry in table.entries] == [("Guild", "Traders"), ("Cult", "")]


def test_oracles_that_share_their_rolls_are_columns():
    contents = {name: oracle(name, {"text": f"{name} 1"}, {"text": "x"}) for name in ("A", "B")}
    names = {"name": "Names", "oracle_type": "table_shared_rolls", "contents": contents}
    table = read_table(json.dumps(names))
    assert (table.columns, table.entries[0].cells) == (("A", "B"), ("A 1", "B 1"))


@pytest.mark.parametrize(
    ("text", "roll", "entry"),
    [
        ("[Act](datasworn:a/act)!", {"oracle": "a/act", "auto": True}, "[[table:Act]]!"),
        ("Two", {"oracle": "a/act", "auto": True, "number_of_rolls": 2}, "Two: [[2 table:Act]]"),
        ("[Act](id:a/act)", {"oracle": "a/act", "auto": False}, "Act"),
        ("Roll twice", {"auto": True, "number_of_rolls": 2}, "Roll twice on this table"),
    ],
)
def test_further_rolls(text, roll, entry):
    given = oracle("Omen", {"text": "a"}, {"text": text, "oracle_rolls": [roll]})
    assert read(json.dumps(given)) == f"1d2 | 1 a | 2 {entry}"


def test_a_ruleset_tells_namesakes_apart():
    ice = oracle("Peril", {"text": "x", "template": {"text": "Icy {{text>sea/peril}}"}})
    sea = oracle("Peril", {"text": "Squall"}, _id="sea/peril")
    groups = {
        n: {"name": f"{n} Oracles", "contents": {"p": o}} for n, o in [("Ice", ice), ("Sea", sea)]
    }
    tables = read_tables(json.dumps({"type": "ruleset", "oracles": groups}))
    assert [(table.name, table.entries[0].text) for table in tables] == [
        ("Ice Peril", "Icy [[table:Sea Peril]]"),
        ("Sea Peril", "Squall"),
    ]
