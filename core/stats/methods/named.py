"""Named rolls: a table with a row for each way that they can look, and a case for each effect.

Whatever in the body follows from the names alone is worked out a column at a time. Rows that agree
in all of that are one case, since the dice that are still to roll cannot tell them apart.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import reduce
from itertools import repeat
from math import prod
from typing import NamedTuple

from core.dice.expression import Check, Expression, Group, Measured, Number, children
from core.roller import measured
from core.stats import prices
from core.stats.column_arithmetic import Arithmetic, kept_from, totals_from
from core.stats.distribution import Distribution
from core.stats.methods.cases import mixed, plan_cases
from core.stats.methods.sets import Joint
from core.stats.named_trees import given, observations
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, OverBudgetError

_SECONDS_A_CELL = 2e-7
_BYTES_A_CELL = 60
_HOPELESS_ROWS = 10**8

# A smaller table is worked through sooner than it is made smaller.
_FEW_ROWS = 2000


class Table(NamedTuple):
    """What each of some nodes comes to in each row, and the ways for that row."""

    columns: Mapping[Expression, Sequence[int]]
    ways: Sequence[int]
    outcomes: int

    @classmethod
    def of(cls, nodes: Sequence[Expression], joint: Joint) -> Table:
        columns = zip(nodes, zip(*joint.ways, strict=True), strict=True)
        return cls(dict(columns), list(joint.ways.values()), joint.outcomes)

    def beside(self, other: Table) -> Table:
        """Every row with every row of an independent table."""
        columns = {
            node: [total for total in column for _ in other.ways]
            for node, column in self.columns.items()
        }
        columns |= {node: [*column] * len(self.ways) for node, column in other.columns.items()}
        ways = [mine * theirs for mine in self.ways for theirs in other.ways]
        return Table(columns, ways, self.outcomes * other.outcomes)

    def joint(self, nodes: Sequence[Expression]) -> Joint:
        tally: dict[tuple[int, ...], int] = defaultdict(int)
        for row, ways in zip(zip(*map(self._column, nodes), strict=True), self.ways, strict=True):
            tally[row] += ways
        return Joint(tally, self.outcomes)

    def distribution(self, node: Expression) -> Distribution:
        tally: dict[int, int] = defaultdict(int)
        for total, ways in zip(self._column(node), self.ways, strict=True):
            tally[total] += ways
        return Distribution.tallied(
            tally, self.outcomes, sum(self.ways) < self.outcomes
        ).shortened()

    def _column(self, node: Expression) -> Iterable[int]:
        if isinstance(node, Number):
            return repeat(node.value, len(self.ways))
        if (known := self.columns.get(node)) is not None:
            return known
        if isinstance(node, Arithmetic):
            return totals_from(node, [self._column(child) for child in children(node)])
        assert isinstance(node, Measured)
        assert isinstance(node.source, Group)
        kept = kept_from(node.source, [self._column(member) for member in node.source.members])
        return (measured(node.measure, values) for values in kept)


class TablePlan(NamedTuple):
    """Like a `Plan`, with the number of rows as the size of its shape."""

    shape: Shape
    seconds: float
    memory: float
    run: Callable[[Deadline], Table]
    doubtful_seconds: float


def plan_table(look: Expression, roll: Plan) -> TablePlan:
    """For a name that is looked at in only one way, which comes to `roll`."""

    def run(deadline: Deadline) -> Table:
        totals = roll.run(deadline)
        return Table({look: totals.totals}, totals.ways, totals.outcomes)

    return TablePlan(roll.shape, roll.seconds, roll.memory, run, roll.doubtful_seconds)


def plan_named(
    tables: Mapping[str, TablePlan],
    body: Expression,
    plan: Callable[[Expression], Plan],
    price: Callable[[Expression], Plan],
) -> Plan:
    """The names are of independent rolls. `price` plans a body as if they were known."""
    cells = 4 + _cells(body)
    inputs = list(tables.values())
    if len(inputs) > 1 and prod(each.shape.size for each in inputs) > _FEW_ROWS:
        inputs = [_condensed(each, _seen(body, {name}), cells) for name, each in tables.items()]
    if (rows := prod(each.shape.size for each in inputs)) > _HOPELESS_ROWS:
        raise OverBudgetError
    seen = _seen(body, tables)

    def run(deadline: Deadline) -> Distribution:
        found = [each.run(deadline) for each in inputs]
        size = prod(len(table.ways) for table in found)
        deadline.check(size * (3 + len(seen)) * _BYTES_A_CELL, size * cells * _SECONDS_A_CELL / 2)
        table = reduce(Table.beside, found)
        if seen == [body]:
            return table.distribution(body)
        effects = table.joint(seen)
        cases = (
            (ways, plan(given(body, dict(zip(seen, row, strict=True)))))
            for row, ways in effects.ways.items()
        )
        return mixed(cases, effects.outcomes, deadline)

    bits = sum(each.shape.bits for each in inputs)
    seconds = 1e-4 + rows * cells * _SECONDS_A_CELL + prices.passing(rows, bits)
    first = Plan(
        Shape(0, 0, 1, _most_rows(seen, rows), bits, any(each.shape.truncated for each in inputs)),
        seconds + sum(each.seconds for each in inputs),
        sum(each.memory for each in inputs),
        run,
        seconds + sum(each.doubtful_seconds for each in inputs),
    )
    return plan_cases(first, price(body), run, 1 if seen == [body] else None)


def _condensed(table: TablePlan, seen: Sequence[Expression], cells: int) -> TablePlan:
    """With a row only for each effect that its name has."""

    def run(deadline: Deadline) -> Table:
        return Table.of(seen, table.run(deadline).joint(seen))

    shape = table.shape._replace(size=_most_rows(seen, table.shape.size))
    seconds = table.seconds + table.shape.size * cells * _SECONDS_A_CELL
    return table._replace(shape=shape, seconds=seconds, run=run)


def _seen(body: Expression, names: Container[str]) -> list[Expression]:
    return list(dict.fromkeys(observations(body, names)))


def _most_rows(seen: Sequence[Expression], rows: int) -> int:
    return min(rows, prod(2 if isinstance(node, Check) else rows for node in seen))


def _cells(node: Expression) -> int:
    """The work for one row, where a plain node is 1."""
    own = 20 if isinstance(node, Measured) and isinstance(node.source, Group) else 1
    return own + sum(map(_cells, children(node)))
