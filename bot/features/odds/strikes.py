"""The odds of an attack or a save: what /stats and the Odds button say of one."""

from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from bot.charts.kinds import Label, Mark, Trend
from bot.features.odds.attacks import attack_record
from bot.features.odds.views import odds_chart
from bot.kit.cards import Card, Field, Grid, Line, bold, figure, line
from bot.kit.chances import average_text, chance_text, method_note, report_record, spread_text
from bot.kit.headings import heading
from bot.kit.records import Record, rational
from bot.numbers import decimal, totals_between, whole
from core.dice.expression import Part
from core.dice.strikes import lacks_armour_class
from core.odds import Report
from core.questions.attack import AttackOdds, SaveOdds

StrikeOdds: TypeAlias = AttackOdds | SaveOdds


def strike_card(part: Part, each: Report, odds: StrikeOdds, rolled: int | None = None) -> Card:
    """`each` is the report of one of its repeats, and `rolled` the damage dealt, if it was."""
    if isinstance(odds, AttackOdds) and lacks_armour_class(part):
        return _by_armour_class(part, odds)
    body = [_chances(odds)]
    if part.repeats > 1:
        body.append(line("Average damage of each: ", bold(average_text(each))))
        body.append(line(f"Of all {part.repeats} together: ", bold(average_text(odds.damage))))
    else:
        body.append(line("Average damage: ", bold(average_text(each))))
    chart = odds_chart(part, each)
    if rolled is not None:
        body.append(line(f"This roll dealt {whole(rolled)}."))
        chart = odds_chart(part, odds.damage, mark=Mark("This roll", rolled))
        chart = chart._replace(title=Label(heading(replace(part, comment=""))))
    of_what = " of all together" if part.repeats > 1 else ""
    fields = (
        figure(f"Range{of_what}", totals_between(odds.damage.minimum, odds.damage.maximum)),
        Field(f"Spread{of_what}", (line(spread_text(odds.damage)),), inline=False),
    )
    roughest = max(each, odds.damage, key=lambda report: report.method.roughness)
    return Card(heading(part), tuple(body), fields, method_note(roughest), chart=chart)


def _chances(odds: StrikeOdds) -> Line:
    if isinstance(odds, SaveOdds):
        save = odds.save
        assert save.chance is not None
        return line("Saves: ", bold(chance_text(save.chance, save.method, save.chance_margin)))
    miss, hit, critical = (
        bold(chance_text(each, odds.chances_method, odds.damage.chance_margin))
        for each in odds.chances
    )
    return line("Miss ", miss, " · Hit ", hit, " · Critical ", critical)


def _by_armour_class(part: Part, odds: AttackOdds) -> Card:
    means = odds.mean_by_ac
    name = "Mean damage" if part.repeats == 1 else f"Mean damage of all {part.repeats}"
    usual = " · ".join(f"AC {ac}: {decimal(mean)}" for ac, mean in means if ac in (12, 15, 18))
    rows = tuple(f"AC {ac:2} {decimal(mean):>8}" for ac, mean in means)
    chart = Trend(Label(f"{name}, by AC"), "Armour class", means, None)
    body = line(f"{name}: {usual}"), Grid(rows)
    note = method_note(odds.damage)
    return Card(heading(part), body, footer=note, chart=chart, spells_out_chart=True)


def strike_odds_record(part: Part, odds: StrikeOdds) -> Record:
    """What the statistics of an attack or a save have besides those of any roll."""
    whole = {"round": report_record(odds.damage)} if part.repeats > 1 else {}
    if isinstance(odds, SaveOdds):
        return {"save": rational(odds.save.chance or Fraction(0))} | whole
    attack = attack_record(odds)
    if lacks_armour_class(part):
        return {key: attack[key] for key in ("crit", "by_ac")}
    return {key: attack[key] for key in ("miss", "hit", "crit", "by_ac")} | whole
