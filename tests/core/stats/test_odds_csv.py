import csv
from fractions import Fraction

import pytest

from core.parser import parse
from core.stats import analyze
from core.stats.odds_csv import distribution_csv


def rows(text, most_bytes=None):
    table = distribution_csv(analyze(parse(text)), most_bytes)
    assert most_bytes is None or len(table) <= most_bytes
    return list(csv.DictReader(table.decode().splitlines()))


def test_2d4():
    table = rows("2d4")
    assert [Fraction(row["chance"]) * 16 for row in table] == [1, 2, 3, 4, 3, 2, 1]
    assert table[1] == {"total": "3", "chance": "0.125", "at_least": "0.9375", "at_most": "0.1875"}


def test_no_chance_is_rounded_to_0_or_1():
    first, second, *_, last = rows("500d6")
    assert abs(Fraction(first["chance"]) * 6**500 - 1) < 1e-6
    assert first["at_least"] == last["at_most"] == "1"
    assert Fraction(second["at_least"]) < 1
    assert Fraction(rows("1d6!")[-1]["at_most"]) < 1


def test_totals_are_grouped_to_fit():
    table = rows("1d10000", most_bytes=5000)
    assert (table[0]["from"], table[-1]["to"]) == ("1", "10000")
    assert sum(float(row["chance"]) for row in table) == pytest.approx(1)
