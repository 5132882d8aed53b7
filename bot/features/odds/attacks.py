"""The reply to /attack."""

from bot.charts.kinds import Label, Totals, Trend, Zone
from bot.features.odds.views import series
from bot.kit.cards import Block, Card, Reply, bold, figure, line
from bot.kit.chances import average_text, chance_text, method_note, report_record
from bot.kit.payloads import Audience, Button, RollAgain
from bot.kit.records import Record, rational
from bot.numbers import decimal, plural, whole
from core.dice.reading import spell
from core.dice.strikes import d20_and_bonus
from core.questions.attack import Attack, AttackOdds

_EDGES = {
    "2d20kh1": " with advantage",
    "2d20kl1": " with disadvantage",
    "3d20kh1": " with three-dice advantage",
}


def attack_reply(attack: Attack, odds: AttackOdds) -> Reply:
    damage, strike = odds.damage, attack.strike
    split, ac = d20_and_bonus(strike.roll), strike.against or 0
    assert split is not None
    bonus, d20 = spell(split[1]), split[0]
    title = f"{'' if bonus.startswith('-') else '+'}{bonus} against AC {ac}"
    crits = "20" if strike.crit == 20 else f"{strike.crit} to 20"
    dealt = f"{plural(attack.part.repeats, 'attack')} for {spell(strike.damage)}"
    if strike.critical_damage != strike.damage:
        dealt += f", or {spell(strike.critical_damage)} on a natural {crits}"
    body: list[Block] = [
        line(dealt),
        line("Average damage per round: ", bold(average_text(damage))),
    ]
    zones: tuple[Zone, ...] = ()
    if attack.hp is not None and damage.chance is not None:
        drop = chance_text(damage.chance, damage.method, damage.chance_margin)
        body.append(
            line(f"Chance to drop {plural(attack.hp, 'hit point')} in a round: ", bold(drop))
        )
        zones = (Zone(f"Drops {whole(attack.hp)} HP", attack.hp, None),)
    low, high = damage.middle_90
    fields = (
        *(
            figure(name, chance_text(chance, odds.chances_method, damage.chance_margin))
            for name, chance in zip(("Miss", "Hit", "Crit"), odds.chances, strict=True)
        ),
        figure("Maximum", "No maximum" if damage.maximum is None else whole(damage.maximum)),
        figure("Standard deviation", decimal(damage.standard_deviation)),
        figure("Middle 90%", f"{whole(low)} to {whole(high)}"),
    )
    name = Label("Damage per round")
    spread = Totals(name, (series(name, damage),), zones=zones, axis="Damage")
    trend = Trend(Label("Mean damage per round, by AC"), "Armour class", odds.mean_by_ac, ac)
    return Reply(
        (
            Card(
                title + _EDGES.get(spell(d20), ""),
                tuple(body),
                fields,
                method_note(damage),
                chart=spread,
            ),
            Card("Against other armour", (line(_around(ac, odds)),), chart=trend),
        ),
        buttons=(Button("Roll it", RollAgain(spell(attack.part), Audience())),),
    )


def _around(target: int, odds: AttackOdds) -> str:
    near = [(ac, mean) for ac, mean in odds.mean_by_ac if abs(ac - target) in (1, 2)]
    return " · ".join(f"AC {ac}: {decimal(mean)}" for ac, mean in near)


def attack_record(odds: AttackOdds) -> Record:
    chances = {name: rational(chance) for name, chance in odds.chances._asdict().items()}
    means = [{"ac": ac, "mean": rational(mean)} for ac, mean in odds.mean_by_ac]
    return chances | report_record(odds.damage) | {"by_ac": means}
