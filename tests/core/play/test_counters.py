import random
from contextlib import closing
from functools import partial

import pytest

from core.callers import Caller
from core.errors import DicestatError, ExpiredError, LimitError, NotAllowedError
from core.parser import parse
from core.play import initiative
from core.play.changes import CHANNEL, DOUBLE, HALF, NONE, WHOLE, Change, Holder, Receipt
from core.play.counters import Act, Adjustment, Wish, adjusted, counter, read_wishes
from core.play.fight import Fight, Score
from core.play.formulas import for_rolling
from core.play.sheets import Sheet, read_sheet
from core.randomizers import SeededRandomizer
from core.store import Database, characters, fights, receipts, retention
from core.store.channels import Scene
from core.store.stage import Stage
from core.systems import all_games, replay

GM, ANN, BOB = (Caller(700_000 + n, 9) for n in range(3))
MODERATOR = Caller(5, 9, is_moderator=True)


@pytest.mark.parametrize(
    ("typed", "wishes"),
    [
        ("hp -2d6+3", [("hp", Act.LOWER, "2d6+3")]),
        ("hp−7 hunger+1", [("hp", Act.LOWER, "7"), ("hunger", Act.RAISE, "1")]),
        ("slots1 -1; hp 20", [("slots1", Act.LOWER, "1"), ("hp", Act.SET, "20")]),
        ("hp 2d6-1", [("hp", Act.SET, "2d6-1")]),
        ("hp: level*2", [("hp", Act.SET, "level*2")]),
        ("-3 hp, +1 stress", [("hp", Act.LOWER, "3"), ("stress", Act.RAISE, "1")]),
        ("gold -1,000", [("gold", Act.LOWER, "1,000")]),
        ("hp -max(1d4, str)", [("hp", Act.LOWER, "max(1d4, str)")]),
        ("The alarm 0/6", [("The alarm", Act.SET, "0/6")]),
        ("Floor 2 alarm 0/4", [("Floor 2 alarm", Act.SET, "0/4")]),
        ("Half-elf plot +1", [("Half-elf plot", Act.RAISE, "1")]),
        ("hp -2d6 +3", [("hp", Act.LOWER, "2d6 +3")]),
        ("hp 20 temp 5", [("hp", Act.SET, "20"), ("hp", Act.TEMPORARY, "5")]),
        ("gold 12/-", [("gold", Act.DEFINE, "12")]),
        ("hp MAX", [("hp", Act.FILL, "0")]),
        *(
            (each, [("hp", Act.TEMPORARY, "5")])
            for each in ("temp 5", "temp hp +5", "5 temp hp", "hp +5 temp")
        ),
    ],
)
def test_changes_as_they_are_typed(typed, wishes):
    assert read_wishes(typed) == [Wish(*each) for each in wishes]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((f"hp {each}", "damage or healing") for each in ("7 damage", "2d6[fire]", "7 # axe")),
        ("hp -2d6-3", "second minus"),
        ("7 hp", "Give a counter"),
        ("temp -3", "temporary"),
        ("a +1," * 21, "20 changes"),
    ],
)
def test_what_may_be_misread_is_refused(typed, cause):
    with pytest.raises(DicestatError, match=cause):
        read_wishes(typed)


def test_temporary_points_go_first_and_do_not_add_up():
    entry, seen = counter("hp", 10, 12), []
    steps = (Act.TEMPORARY, 5), (Act.TEMPORARY, 3), (Act.LOWER, 2), (Act.RAISE, 9), (Act.LOWER, 7)
    for step in (*steps, (Act.LOWER, 99)):
        entry = adjusted(entry, Adjustment("hp", *step))
        seen.append((entry.gauge.now, entry.gauge.temporary))
    assert seen == [(10, 5), (10, 5), (10, 3), (12, 3), (8, 0), (0, 0)]


@pytest.fixture
def database(tmp_path):
    fight = initiative.add(Fight("key", GM.user_id), GM, "Orc", [Score(9)], [sheet("hp 30/30")])
    with closing(Database.open(tmp_path / "d.db")) as opened:
        for player, name in ((ANN, "Mira"), (BOB, "Bram")):
            opened.write(characters.save, player, Sheet(name, sheet("hp 20/20, str 1")), None)
        opened.write(fights.start, Scene(GM, 1, 0), initiative.join(fight, ANN, "Mira", Score(5)))
        yield opened


def sheet(text):
    entries, bad = read_sheet(text, {}, {})
    assert not bad
    return entries


def staged(database, caller, act):
    return database.write(lambda connection: act(Stage(connection, Scene(caller, 1, 0))))


def track(database, caller, by, who=""):
    def act(stage):
        changes = stage.typed([Adjustment.by("hp", by)], who)
        return stage.make(Receipt(str(random.random()), caller.user_id, changes))

    return staged(database, caller, act)


def hit(database, caller, whom, amount):
    def act(stage):
        (target,) = (each for each in stage.fight.order if each.name == whom)
        change = Change(Holder.of(target, "hp"), Adjustment.by("hp", -amount), is_aimed=True)
        return stage.make(Receipt(str(random.random()), caller.user_id, [change]))

    return staged(database, caller, act)


def rescale(database, caller, receipt, halves):
    stored = database.read(receipts.look, Scene(caller, 1, 0), receipt.key)
    staged(database, caller, lambda stage: stage.rescale(stored, halves))


def points(database):
    return [each.hp.now for each in database.read(fights.look, Scene(GM, 1, 0)).order]


def test_a_combatant_and_their_character_have_one_set_of_hit_points(database):
    track(database, ANN, -3)
    track(database, GM, -4, "Mira")
    assert points(database) == [30, 13]
    assert database.read(characters.find, ANN).entries["hp"].gauge.now == 13


def test_half_double_and_undo_each_count_once_whatever_came_since(database):
    blow, seen = hit(database, ANN, "Orc", 9), []
    track(database, GM, -1, "Orc")
    for caller, halves in ((ANN, HALF), (GM, DOUBLE), (ANN, NONE), (MODERATOR, WHOLE)):
        rescale(database, caller, blow, halves)
        with pytest.raises(DicestatError, match="already"):
            rescale(database, caller, blow, halves)
        seen.append(points(database)[0])
    assert seen == [25, 11, 29, 20]
    with pytest.raises(NotAllowedError):
        rescale(database, BOB, blow, NONE)


def test_a_change_by_hand_is_not_halved_and_the_refusal_says_why(database):
    receipt = track(database, GM, -8, "Orc")
    for halves in (HALF, DOUBLE):
        with pytest.raises(DicestatError, match="aimed roll"):
            rescale(database, GM, receipt, halves)
    assert points(database)[0] == 22


def by_the_rules(steps):
    """Hit points out of 20, and temporary ones."""
    now, temporary = 20, 0
    for act, amount in steps:
        if act is Act.LOWER:
            now, temporary = max(now + min(temporary - amount, 0), 0), max(temporary - amount, 0)
        elif act is Act.TEMPORARY:
            temporary = max(temporary, amount)
        else:
            now = min(amount + now * (act is Act.RAISE), 20)
    return now, temporary


@pytest.mark.parametrize("seed", range(12))
def test_after_an_undo_all_is_as_if_that_change_alone_had_not_been_made(database, seed):
    chance, made = random.Random(seed), {}
    for key in "abcdefghij":
        act = chance.choice([Act.LOWER, Act.LOWER, Act.RAISE, Act.SET, Act.TEMPORARY])
        made[key] = act, chance.randint(1, 15)
        change = Change(Holder("Mira", ANN.user_id, "Mira"), Adjustment("hp", *made[key]))
        maker = chance.choice([GM, ANN])
        staged(database, maker, partial(Stage.make, receipt=Receipt(key, maker.user_id, [change])))
    for key in chance.sample(list(made), len(made)):
        rescale(database, GM, Receipt(key, 0, []), NONE)
        del made[key]
        gauge = database.read(characters.find, ANN).entries["hp"].gauge
        assert (gauge.now, gauge.temporary) == by_the_rules(made.values())


def test_an_undo_reaches_past_more_changes_than_are_replayed(database):
    first = track(database, GM, -9, "Orc")
    for n in range(receipts.MOST_REPLAYED + 5):
        track(database, GM, 1 if n % 2 else -1, "Orc")
    rescale(database, GM, first, NONE)
    assert points(database)[0] == 29


def test_an_offer_counts_from_when_it_is_applied_and_can_be_withdrawn(database):
    cure, blow = hit(database, BOB, "Mira", -5), hit(database, BOB, "Mira", 9)
    track(database, ANN, -7)
    rescale(database, ANN, cure, WHOLE)
    rescale(database, BOB, blow, NONE)
    with pytest.raises(NotAllowedError):
        rescale(database, ANN, blow, WHOLE)
    assert points(database) == [30, 18]


def test_only_its_player_its_game_master_and_moderators_change_a_character(database):
    for caller, who in ((BOB, "Mira"), (ANN, "Orc")):
        with pytest.raises(NotAllowedError):
            track(database, caller, -1, who)
    offer = hit(database, BOB, "Mira", 5)
    with pytest.raises(NotAllowedError):
        rescale(database, BOB, offer, WHOLE)
    assert points(database) == [30, 20]
    rescale(database, ANN, offer, WHOLE)
    assert points(database) == [30, 15]

    with pytest.raises(NotAllowedError):
        rescale(database, GM, track(database, BOB, -1), NONE)
    blow = hit(database, GM, "Mira", 5)
    with pytest.raises(NotAllowedError):
        rescale(database, ANN, blow, NONE)
    database.write(fights.end, Scene(GM, 1, 0))
    with pytest.raises(NotAllowedError):
        rescale(database, GM, blow, NONE)


def test_a_forgotten_game_master_leaves_characters_to_their_players(database):
    database.write(retention.forget_user, GM.user_id)
    with pytest.raises(NotAllowedError):
        track(database, BOB, -1, "Mira")


def test_a_forgotten_game_master_leaves_a_player_the_hit_points_that_the_fight_keeps(database):
    def joined(fight):
        return initiative.join(fight, BOB, "Owl", Score(1))

    database.write(fights.change, Scene(BOB, 1, 0), joined, SeededRandomizer(1))
    database.write(retention.forget_user, GM.user_id)
    with pytest.raises(NotAllowedError):
        track(database, ANN, -1, "Owl")


def test_an_undo_cannot_reach_the_monster_of_a_later_fight(database):
    blow = hit(database, GM, "Orc", 9)
    database.write(fights.end, Scene(GM, 1, 0))
    later = initiative.add(Fight("next", GM.user_id), GM, "Imp", [Score(1)], [sheet("hp 1/30")])
    database.write(fights.start, Scene(GM, 1, 0), later)
    with pytest.raises(ExpiredError):
        rescale(database, GM, blow, NONE)


def test_one_refused_change_leaves_all_unmade(database):
    def make(names):
        wanted = [Adjustment(name, Act.DEFINE, 1, 6) for name in names]
        staged(
            database, BOB, lambda it: it.make(Receipt(names[0], 1, it.typed(wanted, shared=True)))
        )

    make([f"a{n}" for n in range(20)])
    with pytest.raises(LimitError):
        make([f"b{n}" for n in range(6)])
    assert len(staged(database, BOB, lambda stage: stage.counters(CHANNEL))) == 20


@pytest.mark.parametrize(
    ("typed", "values", "settings"),
    [
        ("v5 7", "hunger 2/5", {"hunger": 2}),
        ("v5 7 hunger 0", "hunger 2/5", {"hunger": 0}),
        ("raw:v5 7", "hunger 2/5", {"hunger": 0}),
        ("v5 7", "[rolls]\nhunger = 2", {"hunger": 0}),
        ("bite", "dex 3, hunger 4/5, bite = v5 dex+2", {"pool": 5, "hunger": 4}),
        ("coc sanity 1/1d6", "sanity 61/99", {"sanity": 61}),
        ("shaken", "stress 3/9, shaken = alien panic", {"stress": 3}),
        ("w5 rage", "rage 3/5", {"checks": 1}),
        ("ironsworn 7 progress", "momentum 5/10", {"momentum": 0}),
    ],
)
def test_a_check_takes_what_is_left_out_from_the_sheet(typed, values, settings):
    (play,) = parse(typed, saved=for_rolling(sheet(values))).plays
    assert settings.items() <= play.check.settings.items()


@pytest.mark.parametrize("values", ["hunger 7", "hunger 1d4"])
def test_a_value_that_the_game_cannot_take_is_named(values):
    with pytest.raises(LimitError, match="sheet's hunger"):
        parse("v5 7", saved=for_rolling(sheet(values)))


@pytest.mark.parametrize(
    ("typed", "faces", "taken", "changes"),
    [
        ("v5 rouse", [5], "", {"hunger": 1}),
        ("v5 rouse", [6], "", {}),
        ("v5 1", [2, 9], "willpower", {"willpower": -1}),
        ("alien 1", [2, 3, 4], "push", {"stress": 1}),
        ("coc sanity 50 1/1d6", [70, 4], "", {"sanity": -4}),
        ("blades 0 push", [3], "", {"stress": 2}),
        ("blades vice 2", [2, 5], "", {"stress": -5}),
        ("t2k d6 d6 mental", [1, 3, 1], "push", {"stress": 2}),
        ("bladerunner d6 d6 physical", [1, 3, 4], "push", {"health": -1}),
        ("coc 50", [5, 7], "spend", {"luck": -7}),
        ("daggerheart", [3, 9], "", {"shared fear": 1}),
        ("daggerheart", [5, 5], "", {"hope": 1, "stress": -1}),
        ("blades resist 1", [2], "", {"stress": 4}),
        ("savage d4", [2, 2, 3, 3, 2, 3], "benny benny", {"bennies": -2}),
        ("wrath 2", [1, 6, 4], "reroll", {"wrath_points": -1, "shared glory": 1}),
    ],
)
def test_what_a_check_costs_and_earns(typed, faces, taken, changes):
    check = parse(typed).plays[0].check
    owed = check.changes(replay(check, faces, taken).state)
    assert {"shared " * key[1] + key[0]: by for key, by in owed.items() if by} == changes


def test_each_games_counters_can_be_on_a_sheet_without_hiding_the_game():
    for game in all_games().values():
        names = {*game.from_sheet, *(name for name, is_shared in game.counters if not is_shared)}
        saved = for_rolling(sheet("\n".join(f"{name} 1/5" for name in names)))
        assert parse(game.examples[0], saved=saved).plays[0].check.key == game.key
