import pytest

from core.callers import Caller
from core.dice.reading import spell
from core.errors import DicestatError, LimitError, NotAllowedError, PlatonicError
from core.parser import parse
from core.play import effects, initiative
from core.play.aiming import HarmOrHelpError, Target, aim, shoot
from core.play.counters import Act
from core.play.effects import Sway, name_and_changes, read_changes
from core.play.fight import Combatant, Effect, Fight, Rank, Score
from core.play.initiative import end_turn, undo
from core.play.sheets import read_sheet
from core.randomizers import SeededRandomizer

GM, ANN, BOB = (Caller(700_000 + n, 9) for n in range(3))
CASTER = "dex 9, dc 14, int 3, blast = d20+dex vs dc save 2d6+int, ray = d20 vs dc save 1d6 # con"


def effect(changes):
    return Effect(0, "E", read_changes(changes, platonic=False, saved={}))


def target(values, changes="", player_id=None):
    who = Combatant("T", Rank(0, 0, -1), player_id, read_sheet(values, {}, {}).entries)
    return Target(who, [effect(changes)] if changes else [])


def aimed(typed, *targets, platonic=False):
    entries = read_sheet(CASTER.replace(", ray", "\nray"), {}, {}).entries
    return aim(typed, entries, [], targets, platonic=platonic, is_by_a_player=True)


def rolled(typed, *targets):
    return [spell(each).partition(" #")[0] for each in aimed(typed, *targets).rolled.parts]


def test_an_attack_takes_each_targets_armour_and_shows_none():
    targets = target("ac 15"), target("dex 2, ac = 10+dex", "ac +5"), target("hp 1/1")
    assert rolled("d20+7 hit 2d6", *targets) == [
        "1d20+7 vs 15 hit 2d6",
        "1d20+7 vs 17 hit 2d6",
        "1d20+7 hit 2d6",
    ]
    assert spell(aimed("d20+7 hit 2d6", *targets).shots[0].shown) == "1d20+7 hit 2d6"
    assert rolled("d20+7 vs 19 hit 2d6", targets[0]) == ["1d20+7 vs 19 hit 2d6"]
    assert rolled("d20+7 vs ac hit 2d6", targets[0]) == ["1d20+7 vs 15 hit 2d6"]
    assert rolled("3x 1d4+1", *targets) == ["1d4+1"] * 3
    assert rolled("pf2 +9 hit 2d6", targets[0]) == ["pf2 hit +9 damage 2d6 vs 15"]


@pytest.mark.parametrize(
    "typed",
    [
        "blast",
        "dex vs dc save 2d6+int",
        "Dexterity save dc 14 save 2d6+3",
        "dex_save vs 14 save 2d6+3",
        "1d20 + dex vs 14 save 2d6+3",
        "1d20 vs 14 save 2d6+3 # dex",
        "4x d20+dex vs 14 save 2d6+3",
    ],
)
def test_a_save_takes_each_ones_own_bonus_and_never_the_casters(typed):
    sheets = "dex -1", "dex 1, dex_save 4", "dex 1, prof 2, dex_save = d20+dex+prof", "str 5"
    assert rolled(typed, *map(target, sheets)) == [
        f"1d20{bonus} vs 14 save 2d6+3" for bonus in ("-1", "+4", "+1+2", "")
    ]


def test_a_save_reads_no_other_value_and_keeps_what_was_typed():
    ogre = target("ac 17, loot 500, con 3", "saves dis")
    assert rolled("d20+ac vs 9 save 1d6", ogre) == ["2d20kl1 vs 9 save 1d6"]
    assert rolled("d20+2 vs 9 save 1d6", ogre) == ["2d20kl1+2 vs 9 save 1d6"]
    assert rolled("con+2 adv vs 9 save 1d6", ogre) == ["1d20+2+3 vs 9 save 1d6"]
    assert rolled("con vs 12", ogre) == ["2d20kl1+3 vs 12"]
    assert rolled("dex vs 9 save 1d6", target("dex_save = d20+5 adv")) == [
        "2d20kh1+5 vs 9 save 1d6"
    ]
    assert rolled("ray", ogre) == ["2d20kl1+3 vs 14 save 1d6"]
    assert rolled("ray # empowered", ogre) == ["2d20kl1+3 vs 14 save 1d6"]


def test_a_saved_save_keeps_the_dice_that_it_copied():
    entries = read_sheet("[rolls]\nluck = 1d4\ntrap = 1d20+luck vs 15 save 2d6", {}, {}).entries
    shots = aim("trap", entries, [], [target("dex 1")], platonic=False, is_by_a_player=True)
    assert spell(shots.rolled).startswith("1d20+1d4 vs 15 save 2d6")


def test_those_who_save_share_one_roll_of_the_damage():
    (shot,) = aimed("dex vs 30 save 1d999", target("dex 99"), target("dex -99")).shots
    (saved,), (failed,) = shoot(shot, SeededRandomizer(1))
    assert saved.total == failed.total // 2 > 0


@pytest.mark.parametrize(
    ("typed", "act"),
    [
        ("2d6+3", Act.LOWER),
        ("7", Act.LOWER),
        ("-1d20", Act.LOWER),
        ("2d6 # curare dart", Act.LOWER),
        ("1d8 # Heilige Flamme", Act.LOWER),
        ("2d6 # Schaden, temporär blind", Act.LOWER),
        ("2d6 # daño de tormentas temporales", Act.LOWER),
        ("2d6 # セーヴなし", Act.LOWER),
        ("+2d4+2", Act.RAISE),
        ("2d4+2 Healing Word", Act.RAISE),
        ("1d8[heal]", Act.RAISE),
        ("1d4+4 temp", Act.TEMPORARY),
        ("1d4+4 # temporäre TP", Act.TEMPORARY),
        *(
            (f"2d4 # {words}", Act.RAISE)
            for words in ("self-heal", "HEILUNG", "Heiltrank", "curacion", "Лечение", "HP回復量")
        ),
    ],
)
def test_plain_dice_hurt_or_help(typed, act):
    whom = target("ac 1", player_id=BOB.user_id if act is Act.RAISE else None)
    assert aimed(typed, whom).shots[0].act is act


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1d20+7", "can be aimed"),
        ("2d6 vs 7", "can be aimed"),
        ("v5 7", "has an AC"),
        ("2d6", "damage or healing"),
        ("2d6 healing", "damage or healing"),
        ("8d6 save", "can be aimed"),
        ("blast; 1d4", "by itself"),
        ("d20+dex+int vs 15 save 8d6", "one bonus"),
        ("dex save dc 15 8d6", "dex vs 15 save 8d6"),
        ("3x d20 hit 1d6", "repeat it 2x"),
        ("d20 hit 4000d6", "too many dice"),
    ],
)
def test_what_cannot_be_aimed(typed, cause):
    with pytest.raises(DicestatError, match=cause):
        aimed(typed, target("ac 1"), target("ac 1", player_id=BOB.user_id))


@pytest.mark.parametrize(
    "words",
    [
        "can't heal",
        "Goodberry",
        "keine Heilung",
        "sans soins",
        "回復不可",
        "зелье",
        "治癒阻止",
        "heilt sich",
        *["healed", "cures", "hit points back", "geheilt", "исцеляет"],
        *["regeneration", "recovers", "false life", "Regenerierung", "再生"],
    ],
)
def test_even_the_game_master_is_asked_about_what_may_not_heal(words):
    with pytest.raises(HarmOrHelpError):
        aim(f"2d4 # {words}", {}, [], [target("ac 1")], platonic=False, is_by_a_player=False)


def test_the_platonic_rule_holds_for_bonuses_and_effects():
    for each in (target("dex 1d7"), target("dex 1", "+1d7")):
        with pytest.raises(PlatonicError):
            aimed("dex vs 9 save 1d6", each, platonic=True)


@pytest.mark.parametrize(
    ("typed", "changes", "result"),
    [
        ("d20+5 vs 12", "+1d4-1", "1d20+5+1d4-1 vs 12"),
        ("d20+5 adv", "dis", "1d20+5"),
        ("d20+5 adv", "adv, dis", "1d20+5"),
        ("d20 vs <=12", "adv", "2d20kl1 vs <=12"),
        ("d20+5 hit 1d8", "attacks adv, damage +1d6, saves -2", "2d20kh1+5 hit 1d8+1d6"),
        ("d20+5", "+2 to attacks, ac +2", "1d20+5"),
        ("d20+2 # dex save", "saves +1d4, checks dis", "1d20+2+1d4 # dex save"),
        ("d20 # Rettungswurf", "saves +1, checks +2", "1d20+1 # Rettungswurf"),
        ("d20 # jet d'attaque", "attacks +1, checks +2", "1d20+1 # jet d'attaque"),
        ("d20 to hit", "attacks +1, checks +2", "1d20+1 # to hit"),
        ("d20 Zauberangriff", "attacks +1, checks +2", "1d20+1 # Zauberangriff"),
        ("d20 命中判定", "attacks +1, checks +2", "1d20+1 # 命中判定"),
        ("d20 vs ac 15", "attacks +1, checks +2", "1d20+1 vs ac 15"),
        ("d20 gegen RK 15", "attacks +1, checks +2", "1d20+1 vs ac 15"),
        ("d20 # avoid getting hit", "attacks +1, checks +2", "1d20+2 # avoid getting hit"),
        ("d20 vs dc 15", "attacks +1, checks +2", "1d20+2 vs 15"),
        ("d20 adv dis", "dis, +1", "1d20+1"),
        ("d20 adv dis hit 1d6", "adv, +1", "1d20+1 hit 1d6"),
        ("2d6+3; 3d20", "+1d4", "2d6+3; 3d20"),
        ("5x d20 vs 9 save 1d6", "+1d4", "5x 1d20 vs 9 save 1d6"),
        ("dnd +5; v5 3", "+1d4+1, adv", "dnd +6+1d4 adv; v5 3"),
    ],
)
def test_an_effect_changes_the_rolls_that_it_is_for(typed, changes, result):
    sway = Sway(platonic=False)
    assert spell(sway.request(parse(typed), [effect(changes)])) == result
    assert bool(sway.used) == (result != spell(parse(typed)))


@pytest.mark.parametrize("saved", [{}, {"ac": "12"}])
@pytest.mark.parametrize("target", ["9", "-3", "1d4+9", "(7-9)", "max(1d4,2)", "<=9", "9,15"])
def test_a_saved_attack_is_one_against_any_target(target, saved):
    request = parse(f"axe vs {target}", saved={"axe": "1d20 vs ac 15", **saved})
    swayed = Sway(platonic=False).request(request, [effect("attacks +1, checks +2")])
    assert parse(spell(swayed), saved=saved) == parse(f"1d20+1 vs {target} # axe")


@pytest.mark.parametrize("typed", ["1d4", "ac adv", "ac +1d4", "+2d6kh1", "+100", "speed +10"])
def test_an_unclear_change_is_refused(typed):
    with pytest.raises(DicestatError, match="A change is"):
        effect(typed)


def test_a_change_after_the_name_is_no_part_of_it():
    assert name_and_changes("Shield of Faith ac +2", "") == ("Shield of Faith", "ac +2")
    assert name_and_changes("Half-cover", "") == ("Half-cover", "")


def three():
    fight = initiative.join(Fight("key", GM.user_id), ANN, "Ann", Score(20))
    return initiative.join(initiative.add(fight, GM, "Orc", [Score(10)]), BOB, "Bob", Score(5))


def lasting(fight, rounds, whom=0):
    new = Effect(0, "Bless", ends=effects.ending_after(fight, rounds))
    return effects.affect(fight, GM, new, [fight.order[whom]])


@pytest.mark.parametrize("begun", range(5))
@pytest.mark.parametrize("rounds", [1, 3])
def test_an_effect_lasts_its_rounds_and_an_undo_brings_it_back(begun, rounds):
    fight = three()
    for _ in range(begun):
        fight = end_turn(fight, GM)
    fight, turns = lasting(fight, rounds), 0
    while fight.effects_on(fight.order[0]):
        fight, turns = end_turn(fight, GM), turns + 1
    assert turns == 3 * rounds + (not begun)
    assert undo(lasting(fight, 1, whom=2), GM).effects_on(fight.order[0])


def test_an_effect_ends_even_if_whoever_began_it_has_left():
    fight = lasting(end_turn(end_turn(three(), GM), GM), 1)
    fight = end_turn(initiative.remove(fight, GM, fight.current), GM)
    assert (fight.current.name, len(fight.effects_on(fight.order[0]))) == ("Ann", 1)
    assert not end_turn(fight, GM).effects_on(fight.order[0])


def test_an_effect_on_another_player_waits_for_them():
    fight = effects.affect(fight := three(), ANN, Effect(0, "Bane"), fight.order)
    assert [len(fight.effects_on(each)) for each in fight.order] == [1, 1, 0]
    with pytest.raises(DicestatError):
        effects.accept(fight, ANN, "Bane")
    fight = effects.accept(fight, BOB, "Bane")
    assert fight.effects_on(fight.order[2])
    with pytest.raises(NotAllowedError):
        effects.clear(fight, ANN, "bane", fight.order)
    for n in range(9):
        fight = effects.affect(fight, GM, Effect(0, f"E{n}"), fight.order)
    with pytest.raises(NotAllowedError):
        effects.clear(fight, ANN, "E1", fight.order[1:2])
    with pytest.raises(LimitError):
        effects.affect(fight, GM, Effect(0, "One more"), fight.order)
