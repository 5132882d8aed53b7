"""The choice of method for each part of a tree: tree in, priced plan out.

No distribution is worked out here.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import heapify, heappop, heappush
from math import prod
from operator import mod
from typing import Self, assert_never

from core.dice.expression import (
    Absolute,
    Check,
    Condition,
    Count,
    DieRule,
    Explode,
    Expression,
    Extreme,
    Group,
    If,
    Keep,
    Labelled,
    Let,
    Measure,
    Measured,
    Negation,
    Number,
    Pool,
    Product,
    Quotient,
    Remainder,
    RolledPool,
    Selection,
    Sorted,
    Sum,
    Use,
    adds_dice,
    are_die_rules,
    children,
    pools,
)
from core.dice.faces import ENDLESS, Faces, matched_by
from core.stats import named_trees, plans
from core.stats.methods import looks
from core.stats.methods.cases import plan_branches, plan_for_each, plan_rolled_count
from core.stats.methods.census import plan_census
from core.stats.methods.extremes import plan_extreme, plan_verdict
from core.stats.methods.joint import plan_joint
from core.stats.methods.keep import plan_keep
from core.stats.methods.marking import plan_marking
from core.stats.methods.named import TablePlan, plan_named, plan_table
from core.stats.methods.one_die import DiePlan, Roll, plan_die, plan_faces, traits
from core.stats.methods.sets import Look
from core.stats.methods.walk import plan_walk
from core.stats.plans import Plan
from core.stats.prices import MOST_BYTES, OverBudgetError
from core.stats.simplify import Rule, Window, are_rules, die_rules, gathered, opposite, simplified

# The chance that all the explosions of a roll may cut off between them. The rest of the promised
# 1e-12 is room for rounding, and for those who go on to combine a few distributions.
TOLERANCE = 2e-13

# Up to this many dice, the ways stay out of the number of rolls that a player would count.
_MOST_UNREDUCED = 20

# A census is worth this long, because it can be exact after an explosion, and marking cannot.
_QUICK_CENSUS_SECONDS = 0.3

# In units of the time that it takes to price one plain die, about 25 microseconds.
_MOST_EFFORT = 120


@dataclass(frozen=True, slots=True)
class Planner:
    tolerance: float  # for each chain of explosions
    # While the body of a `Let` is priced: how far from 0 a look at each name can be.
    reaches: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, expressions: Iterable[Expression], copies: int = 1) -> Self:
        alike = Counter(pool for roll in expressions for pool in pools(roll) if pool.modifiers)
        chains = sum(_chains(pool) * count for pool, count in alike.items())
        return cls(TOLERANCE / copies / max(chains, 1))

    def plan(self, node: Expression) -> Plan:
        """Raises `OverBudgetError` for work that no method or budget can take on."""
        match node:
            case Number():
                return plans.constant(node.value)
            case Pool():
                return _plan_pool(node, self.tolerance)
            case Labelled() | Sorted():
                return self.plan(node.operand)
            case Negation():
                return plans.scaled(self.plan(node.operand), -1)
            case Absolute():
                operand = self.plan(node.operand)
                return plans.mapped(operand, abs, operand.shape.reach, operand.shape.span)
            case Sum():
                return self._sum(node.terms)
            case Product():
                return self._product(node.factors)
            case Quotient():
                return self._quotient(node)
            case Check():
                return plan_verdict(self.plan(node.left), node.comparison, self.plan(node.right))
            case Extreme():
                return self._group(node.members, [Keep(node.end, 1)])
            case Group():
                return self._group(node.members, node.selections)
            case Remainder():
                return self._remainder(node)
        return self._in_stages(node)

    def _in_stages(self, node: If | RolledPool | Measured | Let | Use) -> Plan:
        match node:
            case If(Number(value)):
                return self.plan(node.then if value else node.otherwise)
            case If():
                return plan_branches(*map(self.plan, children(node)))
            case RolledPool():
                return self._rolled_pool(node)
            case Measured(source, measure):
                return (
                    self.plan(source)
                    if isinstance(source, Use)
                    else self._measured(source, measure)
                )
            case Let():
                narrowed = named_trees.narrowed(node)
                return self._named(narrowed) if isinstance(narrowed, Let) else self.plan(narrowed)
            case Use():
                return plans.unknown_constant(self.reaches[node.name])
            case _:
                assert_never(node)

    def _sum(self, terms: Sequence[Expression]) -> Plan:
        bonus = sum(term.value for term in terms if isinstance(term, Number))
        rolls = [self.plan(term) for term in gathered(terms) if not isinstance(term, Number)]
        if not rolls:
            return plans.constant(bonus)
        total = _smallest_first(rolls, plans.added)
        return plans.shifted(total, bonus) if bonus else total

    def _product(self, factors: Sequence[Expression]) -> Plan:
        scale = prod(factor.value for factor in factors if isinstance(factor, Number))
        alike = Counter(factor for factor in factors if not isinstance(factor, Number))
        rolls = [plans.product_of_like(self.plan(node), count) for node, count in alike.items()]
        if not rolls or not scale:
            return plans.constant(scale)
        product = _smallest_first(rolls, plans.multiplied)
        return product if scale == 1 else plans.scaled(product, scale)

    def _quotient(self, node: Quotient) -> Plan:
        dividend, divide = self.plan(node.dividend), node.rounding.divide
        reach, span = dividend.shape.reach, dividend.shape.span
        if not isinstance(node.divisor, Number):
            return plans.combined(dividend, self.plan(node.divisor), divide, reach, 2 * reach + 1)
        divisor = node.divisor.value
        reach, span = reach // abs(divisor) + 1, span // abs(divisor) + 1
        return plans.mapped(dividend, lambda total: divide(total, divisor), reach, span)

    def _remainder(self, node: Remainder) -> Plan:
        dividend, divisor = self.plan(node.dividend), self.plan(node.divisor)
        reach = divisor.shape.reach
        return plans.combined(dividend, divisor, mod, reach, 2 * reach)

    def _rolled_pool(self, node: RolledPool, measure: Measure | None = None) -> Plan:
        count = self.plan(node.count)

        def fixed(dice: int, sides: int | None) -> Plan:
            if not dice:
                return plans.constant(0)
            pool = node.pool(dice, sides)
            return self._measured(pool, measure) if measure else self.plan(pool)

        def of_size(sides: int | None) -> Plan:
            if isinstance(node.count, Number):
                return fixed(node.count.value, sides)
            if are_die_rules(node.like.modifiers) and measure is None:
                return plan_rolled_count(count, fixed(1, sides), node.like.count)
            return plan_for_each(count, fixed(node.like.count, sides), lambda n: fixed(n, sides))

        largest = of_size(None)
        return plan_for_each(self.plan(node.sides), largest, of_size) if node.sides else largest

    def _measured(self, source: Pool | RolledPool | Group, measure: Measure) -> Plan:
        match source, measure:
            case RolledPool(), _:
                return self._rolled_pool(source, measure)
            case Group(members, ()), Count():
                scores = [
                    plans.repeated(plans.mapped(self.plan(member), measure.score, 2, 3), count)
                    for member, count in Counter(members).items()
                ]
                return _smallest_first(scores, plans.added)
        return looks.plan_look(self._source(source), Look((), measure))

    def _source(self, node: Expression) -> looks.SourcePlan:
        match node:
            case Pool():
                return looks.of_pool(node, self.tolerance)
            case RolledPool():
                sides = self.plan(node.sides) if node.sides else None
                return looks.of_rolled_pool(node, self.plan(node.count), sides, self.tolerance)
            case Group():
                alike = Counter(node.members).items()
                return looks.of_group([(self.plan(each), n) for each, n in alike], node.selections)
        raise OverBudgetError

    def _named(self, body: Expression) -> Plan:
        """A `Let`, together with those just inside it whose rolls are independent of it."""
        tables: dict[str, TablePlan] = {}
        while isinstance(body, Let) and not any(
            named_trees.mentions(body.value, n) for n in tables
        ):
            tables[body.name], body = self._table(body), body.body
        reaches = {name: table.shape.reach for name, table in tables.items()}
        pricing = replace(self, reaches={**self.reaches, **reaches})
        return plan_named(tables, body, self.plan, pricing.plan)

    def _table(self, let: Let) -> TablePlan:
        first, *others = dict.fromkeys(named_trees.looks_at(let.name, let.body))
        if others:
            return looks.plan_looks(self._source(let.value), [first, *others])
        return plan_table(first, self.plan(named_trees.written_out(let, first)))

    def _group(self, members: Sequence[Expression], selections: Sequence[Selection]) -> Plan:
        window = Window.among(len(members), selections)
        if window.take == len(members):
            return self._sum(members)
        return _chosen(
            [(self.plan(node), count) for node, count in Counter(members).items()], window
        )


def _smallest_first(operands: Sequence[Plan], join: Callable[[Plan, Plan], Plan]) -> Plan:
    """Joining the two smallest each time keeps large distributions out of most of the steps."""
    if len(operands) == 1:
        return operands[0]
    waiting = [(plan.shape.size, place, plan) for place, plan in enumerate(operands)]
    heapify(waiting)
    for place in range(len(operands), 2 * len(operands) - 1):
        joined = join(heappop(waiting)[2], heappop(waiting)[2])
        heappush(waiting, (joined.shape.size, place, joined))
    return waiting[0][2]


def _chains(pool: Pool) -> float:
    """At least as many as the times that the pool is expected to have a tail cut."""
    explosions = [rule for rule in pool.modifiers if isinstance(rule, Explode)]
    if not explosions:
        return 0
    fresh = Faces.on(pool.die)
    dice = pool.count * prod(1 + traits(rule).expected_rolls(fresh) for rule in explosions[:-1])
    return (dice + 1) * len(explosions)


def _plan_pool(pool: Pool, tolerance: float) -> Plan:
    roll = Roll(Faces.on(pool.die), pool.counting, tolerance)
    if (modifiers := simplified(pool)) is None:
        return plan_joint(pool, tolerance)
    places = [place for place, rule in enumerate(modifiers) if isinstance(rule, Selection)]
    if not places:
        return _summed(roll, pool.count, die_rules(modifiers))
    ranked, afterwards = modifiers[: places[-1] + 1], die_rules(modifiers[places[-1] + 1 :])
    before, selections = modifiers[: places[0]], modifiers[places[0] :]
    if len(selections) == len(places) and not any(map(adds_dice, before)):
        rules = die_rules(before)
        window = Window.among(pool.count, [s for s in selections if isinstance(s, Selection)])
        if scored := _by_score(roll, rules, window):
            die, window = scored
            return _chosen([(die.plan, pool.count)], window, die.even_faces(window.end))
    return _in_any_order(roll, pool.count, ranked, afterwards)


def _in_any_order(
    roll: Roll, count: int, ranked: Sequence[Rule], afterwards: Sequence[DieRule]
) -> Plan:
    found = []
    with suppress(OverBudgetError):
        found.append(plan_census(roll, count, ranked, afterwards))
    if not found or found[0].seconds > _QUICK_CENSUS_SECONDS:
        with suppress(OverBudgetError):
            found.append(plan_marking(roll, count, [*ranked, *afterwards]))
    if not found:
        raise OverBudgetError
    return min(found, key=lambda plan: (plan.memory > MOST_BYTES, plan.seconds))


def _summed(roll: Roll, count: int, rules: Sequence[DieRule]) -> Plan:
    die = plan_die(roll, rules)
    if die.runs and count > _MOST_UNREDUCED and (rules or roll.counting):
        die = plan_faces(Faces(tuple(die.runs), 0).given(), len(rules))
    is_even = len(die.runs) == 1 and die.runs[0].ways == 1
    return plans.repeated(die.plan, count, is_even, die.deviation)


def _by_score(
    roll: Roll, rules: Sequence[DieRule], window: Window
) -> tuple[DiePlan, Window] | None:
    """The die as it is scored, if ranking the scores keeps the same ones as ranking the values."""
    if roll.counting is None:
        return plan_die(roll, rules), window
    runs = plan_die(replace(roll, counting=None), rules).runs
    direction = _direction(roll.counting, (runs[0].low, runs[-1].high) if runs else None)
    if not direction:
        return None
    if direction < 0:
        window = window._replace(end=opposite(window.end))
    return plan_die(roll, rules), window


def _direction(counting: Count, ends: tuple[int, int] | None) -> int:
    """1 if a higher value never scores less, -1 if it never scores more, and otherwise 0."""
    success, double, failure = (
        _side(each, ends) if each else None
        for each in (counting.success, counting.double, counting.failure)
    )
    return success if success and double in (None, success) and failure in (None, -success) else 0


def _side(condition: Condition, ends: tuple[int, int] | None) -> int:
    """1 if it is met from some value up, -1 if from some value down, and otherwise 0."""
    low, high = matched_by(condition)
    lowest, highest = ends if ends and low == high else (-ENDLESS, ENDLESS)
    upwards, downwards = high >= highest, low <= lowest
    if upwards == downwards:
        return 0
    return 1 if upwards else -1


def _chosen(members: Sequence[tuple[Plan, int]], window: Window, even_faces: int = 1) -> Plan:
    """The sum of a window of rolls, each given with how many there are of it.

    For like rolls, `even_faces` is how many at the window's end are known to be equally likely.
    """
    if window.take == 0:
        return plans.constant(0)
    if window.depth == 1:
        return plan_extreme(window.end, members)
    if len(members) > 1 or window.skip or window.take is None:
        return plan_walk(members, window)
    ((die, count),) = members
    kept = plan_keep(die, count, window.end, window.take, even_faces)
    if die.shape.slots < 4 * die.shape.size:
        return kept
    return min(kept, plan_walk(members, window), key=lambda plan: plan.seconds)


def is_slow_to_price(expressions: Iterable[Expression], share: float = 1) -> bool:
    """Whether even pricing these would hold up the caller, judged in one quick pass.

    `share` is for work that takes only part of the time that pricing does.
    """
    allowance = _MOST_EFFORT / share
    waiting = list(expressions)
    while waiting and allowance >= 0:
        node = waiting.pop()
        allowance -= _effort(node)
        waiting += gathered(node.terms) if isinstance(node, Sum) else children(node)
    return allowance < 0


def _effort(node: Expression) -> float:
    match node:
        case Number():
            return 0.1
        case Pool():
            return _effort_of_pool(node)
        case Sum() | Product() | Quotient() | Negation() | Absolute() | Labelled():
            return 0.7
        case Extreme() | Group() | Check() | Remainder() | If() | Sorted() | Use():
            return 0.7
        case Measured():
            return 3
        case RolledPool():
            return 4 + _effort_of_pool(node.like)
        case Let():
            # Its body is gone through several times.
            return 4 + _nodes(node) / 2
        case _:
            assert_never(node)


def _nodes(node: Expression) -> int:
    return 1 + sum(map(_nodes, children(node)))


def _effort_of_pool(pool: Pool) -> float:
    runs = 1 if isinstance(pool.die.faces, range) else pool.die.sides
    effort, branches = 1 + runs / 5 + (1 if pool.counting else 0), 1
    if not are_rules(pool.modifiers):
        return effort * (2 + 2 * len(pool.modifiers))
    for rule in pool.modifiers:
        # Each condition can split a run of faces, and each explosion splits the work.
        conditions = 1 if isinstance(rule, Selection) else len(traits(rule).conditions) or 1
        runs += conditions
        effort += branches * conditions * (1 + runs / 8)
        if isinstance(rule, Explode):
            effort, branches = effort + 3 * branches, min(2 * branches, 4)
        elif isinstance(rule, Selection):
            effort += 3
    return effort
