"""Orders work in every language at once, and ordinary labels in any of them are left alone.

`labels.tsv` has only names, with the public repository of game data that each was taken from.
"""

import csv
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from core.dice.reading import spell
from core.errors import DicestatError, SecrecyError
from core.parser import parse
from core.parser.words import entries
from tests.support.parsing import refusal

LABELS = Path(__file__).parents[2] / "cases" / "labels.tsv"
DICE_FOR = {
    "skill": ("d20+3", "d100<=60", "coc 60"),
    "spell": ("d20+5", "8d6"),
    "weapon": ("d20+5", "1d8+3"),
    "damage": ("2d6",),
}
WORDS = [(language, sense, " ".join(said.split())) for language, sense, said in entries()]
IN_FULL = ("de", "es", "fr", "pt", "ru", "ja")

MEANINGS = {
    "2d20kh1+5 vs 15": [
        *["1W20+5 mit Vorteil gegen SG 15", "1d20+5 con ventaja CD 15", "1d20+5 有利 難易度15"],
        *["1d20+5 avec avantage contre 15", "1к20+5 с преимуществом против 15"],
    ],
    "2d20kh1+5 vs ac 15": ["1d20+5 com vantagem contra CA 15"],
    "4d6dl1": [
        *["4W6 ohne den niedrigsten", "4W6 den niedrigsten streichen", "4d6 sin el menor"],
        *["4d6 quitando el mas bajo", "4d6 sans le plus bas", "4d6 descartar o menor"],
        *["4к6 без наименьшего", "4d6 最低値を除く"],
    ],
    "4d6kh3": ["4d6 garder les 3 meilleurs", "4W6 die hoechsten drei behalten"],
    "2d20kl1 vs <=12": ["d20<=12 Vorteil"],
    "dnd +5 adv vs 15": ["dnd +5 mit Vorteil gegen 15"],
    "v5 7 hunger 2 vs 3": ["v5 7 ansia 2 dificultad 3", "v5 7 голод 2 сложность 3"],
    "coc 60 hard": ["coc 60 schwierig"],
}


def unaccented(text):
    letters = unicodedata.normalize("NFD", text.replace("ł", "l"))
    return unicodedata.normalize(
        "NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f")
    )


@pytest.mark.parametrize(("typed", "meant"), [(t, m) for m, ts in MEANINGS.items() for t in ts])
def test_orders_and_targets(typed, meant):
    assert spell(parse(typed)) == meant


@pytest.mark.parametrize("language", [*IN_FULL, "en", "zh", "ko", "it", "pl"])
@pytest.mark.parametrize(("sense", "meant"), [("adv", "2d20kh1+2"), ("dis", "2d20kl1+2")])
def test_advantage_in_any_case_and_with_or_without_accents(language, sense, meant):
    phrases = [said for *which, said in WORDS if which == [language, sense]]
    assert phrases
    for said in phrases:
        for typed in (said, said.upper(), unaccented(said)):
            assert spell(parse(f"1d20+2 {typed}")) == meant, typed


@pytest.mark.parametrize("language", [*IN_FULL, "en"])
def test_every_word_for_secrecy_stops_the_roll(language):
    phrases = [said for *which, said in WORDS if which == [language, "secret"]]
    assert phrases
    for said in phrases:
        assert refusal(f"1d20+2 {said}", SecrecyError).dice.startswith("1d20+2")


@pytest.mark.parametrize(
    "words", ["sin ventaja", "sem adv", "kein Vorteil", "有利なし", "没有优势"]
)
def test_advantage_that_is_denied_is_a_comment(words):
    assert spell(parse(f"1d20 {words}")) == f"1d20 # {words}"


@pytest.mark.parametrize(
    "typed", ["1d20 Vortiel", "1d20 ventaga", "1d20 con bentaja", "1d20 攻撃有利", "1d20 유리"]
)
def test_what_is_nearly_advantage_is_asked_about(typed):
    assert refusal(typed).offers[0].startswith("2d20kh1")


def test_a_private_character_cannot_pass_for_a_sense():
    for code in range(0xE300, 0xE380):
        assert spell(parse(f"1d20 {chr(code)}")) == f"1d20 # {chr(code)}"


def test_each_file_has_only_known_senses_and_gives_a_phrase_one():
    senses = defaultdict(set)
    for language, sense, said in WORDS:
        senses[language, unaccented(said.casefold())].add(sense)
    assert {phrase: its for phrase, its in senses.items() if len(its) > 1} == {}
    english = {sense for language, sense, _ in WORDS if language == "en"}
    assert {sense for _, sense, _ in WORDS} - english == {"lacking"}


def test_few_labels_bring_a_question_and_none_changes_the_dice():
    with LABELS.open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    asked, alone = (
        set(),
        {dice: parse(dice).parts[0] for each in DICE_FOR.values() for dice in each},
    )
    for number, label in enumerate(labels):
        for dice in DICE_FOR[label["kind"]]:
            try:
                (part,) = parse(f"{dice} {label['name']}").parts
            except DicestatError:
                asked.add(number)
            else:
                own = spell(replace(part, comment="")).removesuffix(label["name"])
                assert own == spell(alone[dice]), label
    assert len(labels) >= 1_000
    assert len(asked) < 0.02 * len(labels)
