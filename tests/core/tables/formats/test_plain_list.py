import pytest

from tests.support.tables import notes, read


@pytest.mark.parametrize(
    "lines",
    [
        ["Dwarf, hill", "Elf, high", "Gnome, rock"],
        ["10 gold pieces", "3 rats", "50 arrows"],
        ["1,000 gp", "2,500 gp", "a rat"],
        ["2d4 wolves", "1d6 bats", "A bear"],
        ["1d2 wolves", "A bat", "A bear"],
        ["1-4 wolves", "A bat", "A bear"],
        ["Roll twice, and add", "Sword, broken", "Shield, dented"],
        ["[[2d4]] wolves", "Fear: of spiders", "Meet at 10:30"],
        ["Room 1", "Room 2", "Room 3"],
        ["10", "20", "50"],
        ["1 goblin", "2 orcs", "A dragon"],
        ["1 goblin", "a dragon", "2 orcs"],
        ["A dragon", "1 goblin", "2 orcs"],
        ["Levels 1-4", "Levels 5-8", "Levels 9-12"],
        ["1/2 a map", "1/4 of a pie", "3/4 of a mile"],
        ["1", "2", "3"],
        ["3 rats", "1 orc", "2 bats"],
    ],
)
def test_each_line_is_an_entry(lines):
    assert read("\n".join(lines)) == " | ".join(f"1/3 {line}" for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        "- Rats\n- Orcs",
        "1. Rats\n1. Orcs",
        "Cellar\n• Rats\n• Orcs",
        "# Cellar\nRats\nOrcs",
        "Cellar:\nRats\nOrcs",
        "Cellar\n\nRats\nOrcs",
        'Name\n"Rats"\n"Orcs"',
    ],
)
def test_titles_and_bullets(text):
    assert read(text) == "1/2 Rats | 1/2 Orcs"


@pytest.mark.parametrize(
    "text",
    [
        "Rats: 3\nOrcs",
        "Rats: 3, Orcs",
        "Rats: 0,75\nOrcs: 0,25",
        "- Rats: 3/4\n- Orcs: 1/4",
        "Cellar\nRats: 75%\nOrcs: 25%",
        "Rats 3/4\nOrcs 1/4",
        "0.75 Rats\n0.25 Orcs",
        "Result   Weight\nRats     3\nOrcs     1",
        "Weight Result\n3 Rats\n1 Orcs",
        "75% Rats\n25% Orcs",
        "Rats (75%)\nOrcs (25%)",
        "Rats 75,0%\nOrcs 25,0%",
    ],
)
def test_weights(text):
    assert read(text) == "3/4 Rats | 1/4 Orcs"


def test_ranges_after_the_text():
    assert read("Rats: 1-3\nOrcs: 4") == "1d4 | 1-3 Rats | 4 Orcs"
    assert read("Rats 1-3\nOrcs 4") == "1d4 | 1-3 Rats | 4 Orcs"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_weight_on_only_one_line(separator):
    assert (
        read(f"Rats{separator}3\nOrcs\nBats\nOwls") == "1/2 Rats | 1/6 Orcs | 1/6 Bats | 1/6 Owls"
    )


def test_numbers_that_may_be_meant_as_weights_get_a_note():
    assert "kept as text. A weight follows a colon: “Rats: 3”" in notes("Rats (3)\nOrcs (1)")


def test_a_title_with_dice():
    assert read("2d2 Moods\nIll\nWary\nKind") == "2d2 | 2 Ill | 3 Wary | 4 Kind"
    assert notes("2d2 Moods\nIll\nWary\nKind") == "The entries were numbered in order, for 2d2."
    assert "The dice were not used" in notes("d6 Encounter\nRats\nOrcs")
