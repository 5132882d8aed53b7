"""A count in which some faces score twice, of dice that are each on their own."""

from collections.abc import Sequence
from dataclasses import replace

from core.dice.expression import DieRule, Explode, Successes
from core.dice.faces import Faces, Run, merged
from core.stats.distribution import Distribution
from core.stats.methods.one_die import Roll, plan_die, plan_faces
from core.stats.plans import Plan, Shape


def scored(die: Faces, successes: Successes) -> Faces:
    """What the die adds to the count."""
    if successes.double is None:
        return die.scored(successes.counting)
    succeeding, failing = die.split(successes.counting.success)
    double, single = succeeding.split(successes.double)
    runs: list[Run[int]] = [*double.scored(successes.counting).shifted(1).runs]
    for part in (single, failing):
        runs += part.scored(successes.counting).runs
    return Faces(merged(runs), die.outcomes, die.truncated)


def plan_scored_die(roll: Roll, rules: Sequence[DieRule], successes: Successes) -> Plan:
    if not any(isinstance(rule, Explode) for rule in rules):
        die = roll.fresh
        for rule in rules:
            die = roll.changed(die, rule)
        return plan_faces(scored(die, successes).reduced(), len(rules)).plan

    def measure(die: Faces) -> Distribution:
        return Distribution.of(scored(die, successes))

    single = plan_die(replace(roll, counting=successes.counting), rules).plan
    reach, span, _, _, bits, truncated = single.shape
    return Plan(
        Shape.within(2 * reach, 2 * span, 1, 2 * span + 1, bits, truncated),
        3 * single.seconds,
        2 * single.memory,
        lambda _: roll.follow(roll.fresh, rules, measure, roll.chain),
    )
