import itertools
import random
from contextlib import closing
from dataclasses import replace

import pytest

from bot.features.fights.replies import tracker
from bot.gateway.embeds import Abilities, message
from bot.kit.cards import length
from core.callers import Caller
from core.errors import DicestatError, ExpiredError, LimitError, NotAllowedError
from core.parser import parse
from core.play import fight_dice, initiative
from core.play.initiative import Fight, Harm, Score, add, end_turn, join, remove, undo
from core.randomizers import SeededRandomizer
from core.store import Database, fights, retention
from core.store.fights import Scene

GM, ANN, BOB = (Caller(700_000 + n, 9) for n in range(3))
MODERATOR = Caller(5, 9, is_moderator=True)
DAY = 24 * 3600


def skirmish():
    fight = join(Fight("key", GM.user_id), ANN, "Ann", Score(20))
    fight = add(fight, GM, "Orc", [Score(10)], [15])
    return join(fight, BOB, "Bob", Score(5))


@pytest.mark.parametrize("seed", range(60))
def test_coming_and_going_never_skips_or_repeats_a_turn(seed):
    """Beside a plain list of those still to act, and a twin fight that has hidden monsters too."""
    chance, fight, twin = random.Random(seed), Fight("key", GM.user_id), Fight("key", GM.user_id)
    scores, waiting, acting, round_ = {}, [], None, 0
    for step in range(120):
        act, score = chance.random(), Score(chance.randint(1, 4), chance.randint(0, 1))
        moves_on = False
        if act < 0.1:
            twin = add(twin, GM, f"m{step + 1}", [score], hidden=True)
        elif act < 0.35 or len(scores) < 2:
            name = f"m{step}"
            fight, twin = (add(each, GM, name, [score]) for each in (fight, twin))
            scores[name] = (-score.total, -score.bonus, step)
            if acting and scores[name] > scores[acting]:
                waiting = sorted([*waiting, name], key=scores.get)
        elif act < 0.55:
            name = chance.choice(list(scores))
            fight, twin = (remove(each, GM, each.find(ANN, name)) for each in (fight, twin))
            del scores[name]
            waiting, moves_on = [each for each in waiting if each != name], name == acting
        else:
            assert undo(end_turn(fight, GM), GM).turn == fight.turn
            fight, twin, moves_on = end_turn(fight, GM), end_turn(twin, GM), True
        if moves_on:
            if not waiting:
                waiting, round_ = sorted(scores, key=scores.get), round_ + 1
            acting = waiting.pop(0)
        assert (fight.current and fight.current.name, fight.turn.round) == (acting, round_)
        assert tracker(twin) == tracker(fight)


def test_the_game_master_is_told_once_a_round_of_each_hidden_turn():
    fight = add(skirmish(), GM, "Imp", [Score(30), Score(15), Score(1)], hidden=True)
    told = []
    for _ in range(4):
        fight = end_turn(fight, GM)
        assert initiative.announce(fight, MODERATOR) == (fight, [])
        fight, due = initiative.announce(fight, GM)
        told.append([each.name for each in due])
    assert told == [["Imp 1"], ["Imp 2"], [], ["Imp 3", "Imp 1"]]
    assert initiative.announce(undo(end_turn(fight, ANN), ANN), GM)[1] == []


def test_a_player_ends_and_takes_back_only_their_own_turn():
    fight = end_turn(skirmish(), MODERATOR)
    with pytest.raises(NotAllowedError):
        end_turn(fight, BOB)
    fight = end_turn(fight, ANN)
    with pytest.raises(NotAllowedError):
        undo(fight, BOB)
    assert undo(fight, ANN).current.name == "Ann"


@pytest.mark.parametrize(
    ("dice", "bonus"), [("1d20+3-1", 2), ("2d20kh1+2*2+1d4", 4), ("-1", -1), ("+2", 2), ("17", 0)]
)
def test_the_bonus_is_what_is_added_to_the_dice(dice, bonus):
    part = fight_dice.one_for_each(parse(fight_dice.initiative_dice(dice)), 1)
    assert fight_dice.roll_scores(part, SeededRandomizer(1))[0].bonus == bonus


def test_a_sign_is_for_all_that_follows_it():
    assert fight_dice.read_harm("-2d6+3") == (Harm.DAMAGE, "2d6+3")
    assert fight_dice.read_harm("+5") == (Harm.HEAL, "5")
    assert fight_dice.read_harm("2d6-1") == (Harm.SET, "2d6-1")
    with pytest.raises(DicestatError, match="second minus"):
        fight_dice.read_harm("-2d6-3")


@pytest.mark.parametrize("name", ["*" * 32, "🐉" * 32, "@a" * 16, "discord.gg" * 3, "Goblin"])
def test_a_full_fight_fits_a_message_with_the_turn_in_view(name):
    fight = add(Fight("key", GM.user_id), GM, name, [Score(10**15 - n) for n in range(100)])
    with pytest.raises(LimitError):
        join(fight, ANN, "Ann", Score(1))
    for number in range(1, 101):
        fight = end_turn(fight, GM)
        if number % 11 == 1:
            sent = message(tracker(fight), Abilities())
            (embed,) = sent["embeds"]
            assert length(embed.description) <= 4096
            assert not sent["files"]
            (marked,) = (row for row in embed.description.splitlines() if "▶" in row)
            assert marked.endswith(f" {number}**")
            plain = message(tracker(fight), Abilities(embeds=False))["content"]
            assert length(plain) <= 2000
            assert plain.splitlines()[0].endswith(f" {number}**")


@pytest.fixture
def database(tmp_path):
    with closing(Database.open(tmp_path / "d.db")) as opened:
        opened.write(fights.start, Scene(GM, 1, 0), end_turn(skirmish(), GM))
        yield opened


def test_a_fight_outlasts_a_pause_and_expires_when_abandoned(database):
    database.write(retention.expire, 29 * DAY)
    assert database.read(fights.look, Scene(ANN, 1, 29 * DAY)) == end_turn(skirmish(), GM)
    assert database.read(fights.game_master, GM.place, 1, 29 * DAY) == GM.user_id
    assert database.read(fights.game_master, GM.place, 2, 0) is None
    database.write(retention.expire, 30 * DAY)
    with pytest.raises(ExpiredError):
        database.read(fights.look, Scene(ANN, 1, 0))


def test_a_fight_goes_on_without_those_who_are_forgotten(database):
    for caller in (ANN, GM):
        database.write(retention.forget_user, caller.user_id)
    stored = database.read(lambda connection: "".join(connection.iterdump()))
    assert not any(trace in stored for trace in ("Ann", str(ANN.user_id), str(GM.user_id)))
    change = database.write(fights.change, Scene(BOB, 1, 0), lambda fight: end_turn(fight, BOB))
    assert (change.before.current.name, change.after.current.name) == ("Someone", "Orc")
    assert not change.after.confides_in(BOB)


@pytest.mark.parametrize("typed", ["7 damage", "2d4+2 healing", "2d6[fire]", "7 # axe"])
def test_words_never_set_hit_points(typed):
    with pytest.raises(DicestatError, match="damage or healing"):
        fight_dice.read_harm(typed)


def hit_points(typed, harm=Harm.SET):
    part = fight_dice.one_for_each(fight_dice.hit_points(parse(typed), harm), 1)
    return fight_dice.roll_scores(part, SeededRandomizer(0))[0].total


@pytest.mark.parametrize(
    ("typed", "points"),
    [("32/32", 32), ("25 / 40", 25), ("０／７", 0), ("2/3", 2), ("30/2", 15), ("(20+5)/40", 25)],
)
def test_a_maximum_is_no_divisor(typed, points):
    assert hit_points(typed) == points


@pytest.mark.parametrize("typed", ["45/40", "5/4", "25/40+5", "2d8+2/11", "25/40/5"])
def test_what_may_be_a_maximum_is_asked_about(typed):
    with pytest.raises(DicestatError, match="division"):
        hit_points(typed)


@pytest.mark.parametrize(
    ("caller", "after", "back", "is_late"),
    [
        (ANN, -0.01, False, True),
        (ANN, 0.01, False, False),
        (GM, 0.9, False, True),
        (GM, 1.1, False, False),
        (GM, 0.1, True, False),
        (GM, -0.01, True, True),
        (BOB, 0.1, False, False),
        (BOB, -0.01, False, True),
    ],
)
def test_a_command_that_crosses_a_move_was_meant_for_the_turn_before(caller, after, back, is_late):
    bobs_turn = end_turn(end_turn(end_turn(skirmish(), GM), GM), GM)
    fight = replace(bobs_turn, moved_at=100, moved_by=ANN.user_id)
    assert initiative.crosses_last_move(fight, caller, 100 + after, back=back) == is_late
    assert initiative.forget(fight, ANN.user_id).moved_by is None


def test_a_revealed_monster_tells_nothing_of_the_others():
    fight = add(skirmish(), GM, "Assassin", [Score(3), Score(2), Score(1)], hidden=True)
    fight = add(fight, GM, "Agent 2", [Score(0)], hidden=True)
    fight = remove(fight, GM, fight.find(GM, "Assassin 2"))
    for name in ("Assassin 3 (hidden)", "Assassin 1 (hidden)", "Agent"):
        fight = initiative.reveal(fight, fight.find(GM, name))
    assert [each.name for each in fight.in_view[3:]] == ["Assassin 2", "Assassin", "Agent 2"]


def test_damage_can_still_be_divided():
    assert [hit_points(typed, Harm.DAMAGE) for typed in ("3/2", "30d1/5")] == [1, 6]


def test_being_forgotten_wins_a_player_no_more_room():
    fight = skirmish()
    for _ in range(12):
        for wolf in "abcdefghi":
            fight = join(fight, ANN, wolf, Score(1))
        fight = initiative.forget(fight, ANN.user_id)
    assert len(fight.order) == 12


def test_one_player_cannot_fill_a_fight():
    fight = skirmish()
    for wolf in "abcdefghi":
        fight = join(fight, ANN, wolf, Score(1))
    with pytest.raises(LimitError, match="10 combatants"):
        join(fight, ANN, "one more", Score(1))
    assert len(join(fight, BOB, "Owl", Score(1)).order) == 13


def test_one_member_cannot_take_all_of_a_servers_fights(tmp_path):
    channels = itertools.count()

    def start(connection, caller, count):
        for channel in itertools.islice(channels, count):
            fights.start(connection, Scene(caller, channel, 0), Fight("key", caller.user_id))

    with closing(Database.open(tmp_path / "d.db")) as database:
        for _ in range(5):
            database.write(start, ANN, 20)
            with pytest.raises(LimitError, match="20 fights"):
                database.write(start, ANN, 1)
            database.write(retention.forget_user, ANN.user_id)
        database.write(start, MODERATOR, 100)
        with pytest.raises(LimitError, match="100 fights"):
            database.write(start, BOB, 1)
