"""The odds of an attack or a save: what /attack, /stats and the Odds button say of one."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from bot.charts.kinds import Label, Lines, Mark, Totals, Zone
from bot.features.odds.views import odds_chart, this_roll
from bot.kit.cards import Card, Field, Line, Reply, aligned, bold, figure, joined, line
from bot.kit.chances import (
    average_text,
    chance_line,
    chance_text,
    labelled,
    method_note,
    report_record,
    spread_text,
)
from bot.kit.headings import heading
from bot.kit.payloads import Audience, Button, RollAgain
from bot.kit.records import Record, rational
from bot.numbers import decimal, totals_between, whole
from core.dice.expression import Part
from core.dice.odds import Report
from core.dice.reading import spell
from core.dice.strikes import lacks_armour_class
from core.questions.attack import Attack, AttackOdds, SaveOdds
from core.words import join, say, say_in

StrikeOdds: TypeAlias = AttackOdds | SaveOdds

_ENDS = say_in("attack", "Miss"), say_in("attack", "Hit"), say_in("attack", "Critical")


def attack_reply(attack: Attack, odds: AttackOdds) -> Reply:
    (part, hp), damage, ac = attack, odds.damage, attack.strike.against or 0
    body = [
        line(say("A critical hit deals {dice}.", dice=spell(attack.strike.critical_damage))),
        labelled(say("Average damage per round"), average_text(damage)),
    ]
    chart = odds_chart(part, damage)._replace(title=Label(say("Damage per round")))
    if hp is not None and damage.chance is not None:
        name = say("Chance to drop {hp:,} HP in a round", hp=hp)
        body.append(chance_line(name, damage.chance, damage))
        chart = chart._replace(zones=(Zone(say("Drops {hp:,} HP", hp=hp), hp, None),))
    others = _means(odds, [ac - 2, ac - 1, ac + 1, ac + 2])
    trend = _trend(odds)._replace(mark=Mark(_means(odds, [ac]), ac))
    armour = Card(say("Against other armour"), (line(others),), chart=trend)
    roll = Button(say("Roll it"), RollAgain(spell(part), Audience()))
    return Reply((_card(part, odds, body, chart, method_note(damage)), armour), buttons=(roll,))


def strike_card(part: Part, each: Report, odds: StrikeOdds, rolled: int | None = None) -> Card:
    """`each` is the report of one of its repeats, and `rolled` the damage dealt, if it was."""
    if isinstance(odds, AttackOdds) and lacks_armour_class(part):
        trend, note = _trend(odds), method_note(odds.damage)
        rows = aligned((_armour(ac), decimal(mean)) for ac, mean in odds.mean_by_ac)
        table = line(bold(trend.title.text)), line(_means(odds, [12, 15, 18])), rows
        return Card(heading(part), table, footer=note, chart=trend, spells_out_chart=True)
    body, chart = [labelled(say("Average damage"), average_text(each))], odds_chart(part, each)
    if part.repeats > 1:
        body = [
            labelled(say("Average damage of each"), average_text(each)),
            labelled(say("Of all {rolls} together", rolls=part.repeats), average_text(odds.damage)),
        ]
    if rolled is not None:
        body.append(line(say("This roll dealt {damage}.", damage=whole(rolled))))
        chart = odds_chart(part, odds.damage, mark=this_roll(rolled))
        chart = chart._replace(title=Label(heading(part), spell(part)))
    return _card(part, odds, body, chart, method_note(each, odds.damage))


def _card(part: Part, odds: StrikeOdds, body: Sequence[Line], chart: Totals, note: str) -> Card:
    damage = odds.damage
    fields = (
        figure(say("Range of the total damage"), totals_between(damage.minimum, damage.maximum)),
        Field(say("Spread of the total damage"), (line(spread_text(damage)),), inline=False),
    )
    return Card(heading(part), (_chances(odds), *body), fields, note, chart=chart)


def _chances(odds: StrikeOdds) -> Line:
    if isinstance(odds, SaveOdds):
        name = say_in("the chance that a saving throw succeeds", "Saves")
        return chance_line(name, odds.save.chance or Fraction(0), odds.save)
    ends = (
        (name, " ", bold(chance_text(each, odds.chances_method, odds.damage.chance_margin)))
        for name, each in zip(_ENDS, odds.chances, strict=True)
    )
    return line(*joined(" · ", ends))


def _trend(odds: AttackOdds) -> Lines:
    title = say("Mean damage per round, by AC")
    return Lines(Label(title), say("Armour class"), ((Label(say("Mean")), odds.mean_by_ac),))


def _means(odds: AttackOdds, acs: Sequence[int]) -> str:
    means = (_armour(ac) + ": " + decimal(mean) for ac, mean in odds.mean_by_ac if ac in acs)
    return join(" · ", means)


def _armour(ac: int) -> str:
    return say_in("armour class", "AC {ac}", ac=ac)


def attack_record(odds: AttackOdds) -> Record:
    chances = {name: rational(chance) for name, chance in odds.chances._asdict().items()}
    means = [{"ac": ac, "mean": rational(mean)} for ac, mean in odds.mean_by_ac]
    return chances | report_record(odds.damage) | {"by_ac": means}


def strike_odds_record(part: Part, odds: StrikeOdds) -> Record:
    """What the statistics of an attack or a save have besides those of any roll."""
    whole = {"round": report_record(odds.damage)} if part.repeats > 1 else {}
    if isinstance(odds, SaveOdds):
        return {"save": rational(odds.save.chance or Fraction(0))} | whole
    attack = attack_record(odds)
    if lacks_armour_class(part):
        return {key: attack[key] for key in ("crit", "by_ac")}
    return {key: attack[key] for key in ("miss", "hit", "crit", "by_ac")} | whole
