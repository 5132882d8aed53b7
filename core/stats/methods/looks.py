"""Plans that put the dice of a pool or a group through the walk of `sets`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import prod
from typing import NamedTuple

from core.dice.expression import (
    Count,
    Expression,
    Measured,
    Pool,
    RolledPool,
    Selection,
    staying_ranks,
)
from core.stats.convolution import multisets
from core.stats.methods.joint import outline, pool_source, pool_steps
from core.stats.methods.named import Table, TablePlan
from core.stats.methods.sets import (
    SECONDS_A_STEP,
    Hand,
    Look,
    Source,
    group_source,
    looked_at,
    walk_steps,
)
from core.stats.named_trees import use_in
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline


class SourcePlan(NamedTuple):
    die: Shape  # of any one of its dice
    dice: int
    bits: float
    steps: Callable[[Sequence[Look]], float]
    run: Callable[[Deadline], Source]
    inputs: Sequence[Plan] = ()


def of_pool(pool: Pool, tolerance: float) -> SourcePlan:
    die, dice, _ = outline(pool, tolerance)
    steps = partial(pool_steps, pool, tolerance=tolerance)
    return SourcePlan(die, dice, die.bits * dice, steps, partial(pool_source, pool, tolerance))


def of_rolled_pool(
    node: RolledPool, count: Plan, sides: Plan | None, tolerance: float
) -> SourcePlan:
    def run(deadline: Deadline) -> Source:
        counts, sizes = count.run(deadline), sides.run(deadline) if sides else None
        outcomes = counts.outcomes * (sizes.outcomes if sizes else 1)
        hands: dict[Hand, Fraction] = defaultdict(Fraction)
        for dice, ways in counts:
            for size, more in sizes or [(None, 1)]:
                source = pool_source(node.pool(dice, size), tolerance, deadline)
                for hand, chance in source.hands.items():
                    hands[hand] += chance * Fraction(ways * more, outcomes)
        return Source(hands, source.selections)

    largest, inputs = of_pool(node.like, tolerance), [count, sides] if sides else [count]
    cases = prod(each.shape.size for each in inputs)
    return largest._replace(
        steps=lambda looks: cases * largest.steps(looks), run=run, inputs=inputs
    )


def of_group(members: Sequence[tuple[Plan, int]], selections: Sequence[Selection]) -> SourcePlan:
    def run(deadline: Deadline) -> Source:
        return group_source([(plan.run(deadline), count) for plan, count in members], selections)

    shapes = [(plan.shape, count) for plan, count in members]
    reach, size = max(each.reach for each, _ in shapes), sum(each.size for each, _ in shapes)
    die = Shape.within(reach, 2 * reach, 1, size, 0, any(each.truncated for each, _ in shapes))
    dice, bits = sum(count for _, count in shapes), sum(each.bits * count for each, count in shapes)
    steps = partial(walk_steps, shapes, selections)
    return SourcePlan(die, dice, bits, steps, run, [plan for plan, _ in members])


def plan_look(source: SourcePlan, look: Look) -> Plan:
    shape, seconds, memory, doubtful = _price(source, [look])
    return Plan(
        shape,
        seconds,
        memory,
        lambda deadline: looked_at(source.run(deadline), [look], deadline).alone(),
        doubtful,
    )


def plan_looks(source: SourcePlan, nodes: Sequence[Expression]) -> TablePlan:
    """Each node is a use of the source's name, or a measure of one."""
    looks = [
        Look(use.selections, node.measure if isinstance(node, Measured) else None)
        for node in nodes
        if (use := use_in(node))
    ]

    def run(deadline: Deadline) -> Table:
        return Table.of(nodes, looked_at(source.run(deadline), looks, deadline))

    shape, seconds, memory, doubtful = _price(source, looks)
    return TablePlan(shape, seconds, memory, run, doubtful)


def _price(source: SourcePlan, looks: Sequence[Look]) -> tuple[Shape, float, float, float]:
    """The shape, the seconds, the memory and the doubtful seconds."""
    die, reach, size = source.die, 0, 1
    for selections, measure in looks:
        dice = len(staying_ranks(source.dice, selections))
        most = die.reach if measure is None else 2 if isinstance(measure, Count) else 1
        reach = max(reach, dice * most)
        size *= dice * (die.span if measure is None else most) + 1
    size = min(size, multisets(die.size + 1, source.dice), 10**9)
    shape = Shape(reach, 2 * reach, 1, size, source.bits, die.truncated)
    walking = source.steps(looks) * SECONDS_A_STEP
    return (
        shape,
        walking + sum(plan.seconds for plan in source.inputs),
        sum(plan.memory for plan in source.inputs),
        walking + sum(plan.doubtful_seconds for plan in source.inputs),
    )
