import re
import sqlite3
from contextlib import closing
from functools import partial
from gettext import NullTranslations

import pytest

from core.callers import Caller
from core.errors import LimitError, NotAllowedError, StaleError
from core.randomizers import SeededRandomizer
from core.store import migrations, tables
from core.store.table_rows import pack
from core.tables import TableError, draw, read_choices, read_table
from core.tables.building import build_table
from core.tables.draft import Draft, Row
from core.tables.drawing import Drawer
from core.tables.spans import Span
from core.tables.table import MAX_TABLES
from core.words import Language, said
from tests.support.enumeration import Scripted, every_result

AUTHOR, MEMBER, MODERATOR = Caller(1, 9), Caller(2, 9), Caller(3, 9, is_moderator=True)


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("PRAGMA foreign_keys = ON")
        for step in migrations.MIGRATIONS:
            for statement in step:
                statement(connection) if callable(statement) else connection.execute(statement)
        yield connection


def save(db, name, text="a\nb", caller=AUTHOR, replace=False, hidden=False):
    tables.check_may_save(db, caller, name, replace=replace)
    old = tables.find(db, caller, name)
    packed = pack(read_table(text))
    return tables.save(db, caller, name, packed, replacing=old and old.version, hidden=hidden).name


def load(db, name):
    stored = tables.require(db, AUTHOR, name)
    return stored.name, tables.load(db, stored)


def drawn(db, name, caller=AUTHOR, **options):
    ((_, drawing),) = tables.draw(db, caller, name, Drawer(**options))
    return drawing


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a: 1/9\nb: 0\nc: 8/9", {"count": 2, "unique": True}),
        ("2d4\n2-3 a\n5,8 b\n6 c", {"count": 2, "unique": True, "modifier": 1}),
        ("d20-15\n-14 to -10: a\n-9 to -1: b\n0+: c", {"modifier": -2}),
    ],
)
def test_a_stored_table_is_the_same_and_draws_the_same(db, text, options):
    table = read_table(text)
    save(db, "T", text)
    name, loaded = load(db, "t")
    assert (name, loaded, loaded.notes) == ("T", table, table.notes)
    stored = every_result(lambda randomizer: drawn(db, "t", randomizer=randomizer, **options))
    assert stored == every_result(lambda randomizer: draw(table, randomizer=randomizer, **options))


def test_weights_beyond_64_bits(db):
    tables.save(db, AUTHOR, "t", pack(read_choices("a: 1e30, b: 1, c: 1e30")))
    scripts = (Scripted([10**30 + step]) for step in (-1, 0, 1))
    assert [drawn(db, "t", randomizer=each).draws[0].text for each in scripts] == ["a", "b", "c"]


def test_a_draw_does_not_scan_the_entries(db):
    def steps(entries):
        save(db, "t", "\n".join(f"thing {n}" for n in range(entries)), replace=True)
        counted = []
        db.set_progress_handler(partial(counted.append, 1), 1)
        drawn(db, "t", randomizer=Scripted([entries // 2]))
        db.set_progress_handler(None, 1)
        return len(counted)

    assert steps(2000) < 2 * steps(4)


def test_names_ignore_case_in_any_script(db):
    save(db, " Straße  ΩΣ ")
    assert load(db, "ＳＴＲＡＳＳＥ ως")[0] == "Straße ΩΣ"
    with pytest.raises(TableError, match="already"):
        save(db, "strasse ως")


@pytest.mark.parametrize("name", ["", " ", "x" * 51, "a]]b", "a\u202eb", "a\0"])
def test_unusable_names(db, name):
    with pytest.raises(TableError, match="name"):
        save(db, name)


def test_only_the_author_or_a_moderator_changes_a_table(db):
    assert save(db, "Loot") == "Loot"
    with pytest.raises(NotAllowedError):
        save(db, "loot", caller=MEMBER, replace=True)
    with pytest.raises(NotAllowedError):
        tables.delete(db, MEMBER, "loot")
    assert save(db, "loot", "1-3 x\n4 y", MODERATOR, replace=True) == "Loot"
    assert [(t.name, t.entries, t.dice) for t in tables.listing(db, AUTHOR)] == [("Loot", 2, "1d4")]
    assert tables.delete(db, AUTHOR, "LOOT") == "Loot"
    for child in ("table_entries", "table_slots"):
        assert db.execute(f"SELECT count(*) FROM {child}").fetchone() == (0,)


def test_places_are_apart(db):
    save(db, "loot", "gold", Caller(1))
    save(db, "chest", "[[table:loot]]")
    assert drawn(db, "chest").draws[0].text == "loot"
    with pytest.raises(TableError, match="no table named"):
        load(db, "loot")


def test_finding_names(db):
    for name in ("Weather", "bad weather", "100% loot"):
        save(db, name)
    assert tables.names(db, AUTHOR, "WEA", 25) == ["Weather", "bad weather"]
    assert tables.names(db, AUTHOR, "%", 25) == ["100% loot"]
    assert tables.names(db, AUTHOR, "", 2) == ["100% loot", "bad weather"]
    with pytest.raises(TableError, match="Did you mean “Weather”"):
        tables.require_owner(db, AUTHOR, "wether")


def test_the_limits_of_a_place(db):
    for number in range(MAX_TABLES):
        save(db, f"t{number}")
    with pytest.raises(LimitError, match="200 tables"):
        save(db, "one more")
    db.execute("UPDATE tables SET bytes = 100000")
    tables.check_may_save(db, AUTHOR, "t0", replace=True, size=2**20)
    db.execute("UPDATE tables SET bytes = 104000")
    with pytest.raises(LimitError, match="20 MB"):
        tables.check_may_save(db, AUTHOR, "t0", replace=True, size=2**20)


def test_links_are_followed(db):
    save(db, "chest", "[[table:Coin]]+[[table: coin]]")
    save(db, "coin", "h\nt")
    texts = every_result(lambda randomizer: drawn(db, "chest", randomizer=randomizer).draws[0].text)
    assert texts == dict.fromkeys(("h+h", "h+t", "t+h", "t+t"), 0.25)


def test_cycles_are_refused(db):
    save(db, "a", "[[table:b]]")
    save(db, "b", "[[table:c]]")
    with pytest.raises(TableError, match=r"back to itself.*“c”, “a” and “b”"):
        save(db, "c", "fine\n[[table:A]]")
    with pytest.raises(TableError, match="back to itself"):
        save(db, "b", "[[table:b]]", replace=True)
    assert drawn(db, "a").draws[0].text == "c"


@pytest.mark.parametrize(("links", "depth", "cause"), [(10, 5, "multiply"), (1, 25, "deep")])
def test_draws_that_go_too_far(db, links, depth, cause):
    for level in range(depth):
        save(db, f"t{level}", f"[[table:t{level + 1}]]" * links)
    with pytest.raises(LimitError, match=cause):
        drawn(db, "t0")


def test_only_the_version_that_was_read_is_replaced(db):
    save(db, "loot", "Gold\nIron")
    opened = tables.require(db, AUTHOR, "loot").version
    save(db, "loot", "Gems\nDust", replace=True)
    for version in (opened, None):
        with pytest.raises(StaleError):
            tables.save(db, AUTHOR, "loot", pack(read_table("Late")), replacing=version)
    assert load(db, "loot")[1].entries[0].text == "Gems"


def test_a_page_reads_only_its_rows(db):
    def steps_for_a_page(entries):
        save(db, "t", "\n".join(f"thing {n}" for n in range(entries)), replace=True)
        steps = []
        db.set_progress_handler(lambda: steps.append(1), 1)
        page = tables.load(db, tables.require(db, AUTHOR, "t"), range(15, 30))
        db.set_progress_handler(None, 1)
        assert [entry.text for entry in page.entries] == [f"thing {n}" for n in range(15, 30)]
        return len(steps)

    assert steps_for_a_page(2000) < 1.2 * steps_for_a_page(50)


def test_cells_and_overlaps_are_stored(db):
    rows = [Row(1, "", (Span(1, 3),), cells=("a", "")), Row(2, "", (Span(2, 4),), cells=("b", "c"))]
    table = build_table(Draft(rows, "d4", columns=("X", "Y"), overlaps=True), None, False)
    tables.save(db, AUTHOR, "t", pack(table))
    assert load(db, "t")[1] == table
    texts = [
        [each.text for each in drawn(db, "t", randomizer=Scripted([n])).draws] for n in range(4)
    ]
    both = ["X: a", "X: b · Y: c"]
    assert texts == [both[:1], both, both, both[1:]]


def test_a_link_draws_as_often_as_its_dice_say(db):
    save(db, "loot", "Gold\nGems")
    save(db, "chest", "[[1d4 table:loot]] and [[2 table:loot]]")
    text = drawn(db, "chest", randomizer=SeededRandomizer(1)).draws[0].text
    assert re.fullmatch(r"(Gold|Gems)(, (Gold|Gems)){0,3} and (Gold|Gems), (Gold|Gems)", text)
    save(db, "one", "x")
    save(db, "many", "[[1d4 table:one]]")
    texts = {
        each.text for each in drawn(db, "many", count=100, randomizer=SeededRandomizer(1)).draws
    }
    assert texts == {"x", "x, x", "x, x, x", "x, x, x, x"}


def test_commas_name_several_tables_unless_one_has_that_name(db):
    save(db, "action", "Seek")
    save(db, "theme", "Ruin")
    assert [name for name, _ in tables.draw(db, MEMBER, "Theme , action", Drawer())] == [
        "theme",
        "action",
    ]
    save(db, "action, theme", "Both")
    assert drawn(db, "action, theme").draws[0].text == "Both"


def test_a_hidden_table_is_one_that_does_not_exist(db):
    def seen():
        refusals = []
        for name in ("secret", "secrets", "secret, secret"):
            with pytest.raises(TableError) as refused:
                tables.draw(db, MEMBER, name, Drawer())
            refusals.append(refused.value.message)
        return refusals, tables.listing(db, MEMBER), tables.names(db, MEMBER, "", 25)

    before = seen()
    save(db, "secret", "Vampire", hidden=True)
    save(db, "secret", "Duke", replace=True)
    assert seen() == before
    assert [drawn(db, "secret", who).draws[0].text for who in (AUTHOR, MODERATOR)] == ["Duke"] * 2
    with pytest.raises(NotAllowedError):
        save(db, "secret", caller=MEMBER, replace=True)
    tables.set_hidden(db, AUTHOR, "secret", False)
    assert drawn(db, "secret", MEMBER).draws[0].text == "Duke"


def test_a_link_to_a_hidden_table_needs_both_its_writer_and_its_drawer(db):
    save(db, "secret", "Vampire")
    save(db, "own", "[[table:secret]]")
    save(db, "direct", "[[table:secret]]", caller=MEMBER)
    save(db, "roundabout", "[[table:own]]", caller=MEMBER)
    save(db, "lured", "[[table:direct]]")
    tables.set_hidden(db, AUTHOR, "secret", True)
    shown = {
        (name, who)
        for name in ("own", "direct", "roundabout", "lured")
        for who in (AUTHOR, MEMBER, MODERATOR)
        if drawn(db, name, who).draws[0].text == "Vampire"
    }
    assert shown == {("own", AUTHOR), ("own", MODERATOR)}


def test_a_cycle_through_a_hidden_table_is_refused_only_when_it_is_shown(db):
    save(db, "secret", "[[table:mine]]", hidden=True)
    save(db, "mine", "[[table:secret]]", caller=MEMBER)
    assert drawn(db, "secret").draws[0].text == "secret"
    with pytest.raises(TableError, match="cycle"):
        tables.set_hidden(db, AUTHOR, "secret", False)


def test_links_that_lead_nowhere_are_reported(db):
    save(db, "secret", hidden=True)
    save(db, "gems")
    save(db, "t", "[[table:gems]] [[table:secret]] [[2 table:lost]]", caller=MEMBER)
    saved = [tables.require(db, MEMBER, "t")]
    (note,) = tables.link_notes(db, MEMBER, saved)
    assert note.endswith("“lost” and “secret”.")


@pytest.mark.parametrize(
    "hide",
    [
        lambda db: save(db, "loot", "plot\ntwist", MODERATOR, replace=True, hidden=True),
        lambda db: tables.set_hidden(db, MODERATOR, "loot", True),
    ],
)
@pytest.mark.parametrize("was_hidden", [False, True])
def test_what_a_moderator_hides_is_hidden_from_its_old_author(db, hide, was_hidden):
    save(db, "loot", hidden=was_hidden)
    hide(db)
    assert tables.find(db, AUTHOR, "loot") is None
    assert tables.find(db, MODERATOR, "loot").author_id == MODERATOR.user_id


@pytest.mark.parametrize(("is_edit", "author"), [(True, AUTHOR), (False, MODERATOR)])
def test_an_edit_leaves_a_hidden_table_with_its_author(db, is_edit, author):
    save(db, "plot", hidden=True)
    old, new = tables.find(db, AUTHOR, "plot"), pack(read_table("c\nd"))
    saved = tables.save(
        db, MODERATOR, "plot", new, replacing=old.version, hidden=is_edit, is_edit=is_edit
    )
    assert saved.author_id == author.user_id


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Weight\nrare,{'9' * 79}\n" + "".join(f"no. {n},1\n" for n in range(2_000)),
        "".join(f"{'word ' * 205}{n}x\n" for n in range(300)),
        "Имя|Нрав\n" + "".join(f"Ив {n}|{'добр' * 20}\n" for n in range(2_000)),
    ],
    ids=["a long weight", "rows just over a quarter of a page", "cells"],
)
def test_the_quota_counts_what_is_stored(db, text):
    def file_size():
        return 4096 * db.execute("PRAGMA page_count").fetchone()[0]

    before = file_size()
    save(db, "t", text)
    counted = tables.require(db, AUTHOR, "t").size
    assert counted == pytest.approx(file_size() - before, rel=0.25)

    db.execute("UPDATE tables SET bytes = 1")
    db.execute(*migrations.MIGRATIONS[2])
    assert tables.require(db, AUTHOR, "t").size == counted


def test_a_full_place_takes_a_smaller_table_and_a_newcomers(db):
    save(db, "big", "a\nb\nc")
    save(db, "other")
    db.execute("UPDATE tables SET bytes = 21 << 20 WHERE name = 'other'")
    save(db, "big", replace=True)
    with pytest.raises(LimitError, match="20 MB"):
        save(db, "more")
    for number in range(5):
        save(db, f"t{number}", caller=MEMBER)
    with pytest.raises(LimitError, match="20 MB"):
        save(db, "more", caller=MEMBER)


def test_stored_notes_can_be_said_in_another_language(db):
    save(db, "t", "Sky\na: 33.3%\nb: 66.6%\nc: 0")

    class German(NullTranslations):
        def gettext(self, message):
            return message.replace("line", "Zeile")

    german = Language("de", German(), signs={ord("."): ","})
    notes = " ".join(said(note, german) for note in load(db, "t")[1].notes)
    assert ("Zeile 4" in notes, "99,9%" in notes) == (True, True)

    db.execute("""UPDATE tables SET notes = '["As an {older} program wrote it."]'""")
    assert load(db, "t")[1].notes == ("As an {older} program wrote it.",)
