"""Keeps and drops among any other modifiers, by marking the dice beyond each threshold.

Going backwards, each value has a worth: the polynomial of all that a die with that value will
bring to the total. Rerolls, clamps and explosions only mix and multiply worths.

A keep of k tries each value as the threshold. The dice above it are given a mark, the rest are
worth nothing, and the earlier modifiers are asked for the pool's polynomial. Its terms with j < k
marks are filled up with k - j dice at the threshold. Those in which even the dice at the
threshold are too few are what the next threshold finds, and are taken away again. No handful of
values is ever listed, so the work grows with the sides to the power of the keeps and drops.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import groupby, pairwise
from math import inf, log2
from operator import add
from typing import NamedTuple

from core.dice.expression import Drop, End, Explode, Explosion, Keep, adds_dice, rolls_again
from core.dice.faces import Faces
from core.stats import prices
from core.stats.distribution import Distribution
from core.stats.methods.one_die import Roll, added_faces, chain_length, traits, values_on
from core.stats.methods.polynomials import (
    MOST_BINOMIAL_DICE,
    ROUNDED_WIDTH,
    Exact,
    Marked,
    Marks,
    P,
    Rounded,
    Slots,
)
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, OverBudgetError
from core.stats.simplify import Cut, Rule, die_rules, one_sided, sizes

# Longer chains of modifiers are not even priced.
_MOST_RULES = 12

# The chance at which a tail rounds to nothing.
_VANISHING = 2.0**-88

# Python's own part in one sum or product of polynomials.
_OPERATION_SECONDS = 3e-6


class _Stage(NamedTuple):
    rule: Rule
    values: list[int]  # that a die can have before it, rising
    fates: dict[int, Faces]  # of the values that it changes, if it adds and removes no dice


def by_marking(roll: Roll, count: int, rules: Sequence[Rule], deadline: Deadline) -> Distribution:
    stages, values = _stages(roll, rules, deadline)
    scores = {value: roll.counting.score(value) if roll.counting else value for value in values}
    pool = _Pool(roll.fresh, count, deadline)
    if _is_endless(rules):
        slots = Slots(deadline)
        rounded = {value: Rounded.showing(score, slots) for value, score in scores.items()}
        inverses = {value: Rounded.showing(-score, slots) for value, score in scores.items()}
        return pool.total(stages, rounded, Rounded.showing(0, slots), inverses).distribution()
    outcomes = 1
    for sides, dice in _draws(roll.fresh, count, rules):
        outcomes *= sides**dice
    exact = {value: Exact.showing(score, outcomes) for value, score in scores.items()}
    opposites = {value: Exact.showing(-score, outcomes) for value, score in scores.items()}
    return pool.total(stages, exact, Exact.showing(0, outcomes), opposites).distribution(outcomes)


def _is_endless(rules: Iterable[Rule]) -> bool:
    return any(isinstance(rule, Explode) and rule.kind is not Explosion.ONCE for rule in rules)


def _draws(fresh: Faces, count: int, rules: Sequence[Rule]) -> Iterator[tuple[int, int]]:
    """For each time that a finite pool is rolled: the faces to choose from, and the most dice."""
    yield fresh.outcomes, count
    for rule, (_, most) in zip(rules, sizes(count, rules), strict=False):
        if not isinstance(rule, Cut) and rolls_again(rule):
            yield traits(rule).last_faces(fresh), int(most)


def _stages(
    roll: Roll, rules: Sequence[Rule], deadline: Deadline
) -> tuple[list[_Stage], list[int]]:
    """The stages, and the values that a die can end with."""
    stages, values = [], values_on([roll.fresh])
    for rule in rules:
        stage = _Stage(rule, values, {})
        stages.append(stage)
        if isinstance(rule, Explode) and adds_dice(rule):
            values = sorted({*values, *values_on(added_faces(rule, roll.fresh))})
        elif not isinstance(rule, Cut):
            runs = 0
            for value in values:
                deadline.check(runs * 200)
                if (fate := roll.changed(Faces.showing(value), rule)) != Faces.showing(value):
                    stage.fates[value] = fate
                    runs += len(fate.runs)
            values = sorted({*values} - {*stage.fates} | {*values_on({*stage.fates.values()})})
    return stages, values


@dataclass(frozen=True, slots=True)
class _Pool:
    fresh: Faces
    count: int
    deadline: Deadline

    def total(
        self,
        stages: Sequence[_Stage],
        worth: Mapping[int, P],
        one: P,
        inverses: Mapping[int, P] | None = None,
    ) -> P:
        """The pool's polynomial. Worths have `inverses` while each is a single total."""
        if not stages:
            return self._average(self.fresh, worth, one).repeat(self.count)
        *earlier, (rule, values, fates) = stages
        if isinstance(rule, Cut):
            return self._selected(earlier, rule, values, worth, one, inverses)
        if isinstance(rule, Explode) and adds_dice(rule):
            chain, matches = self._chain(rule, worth, one), rule.condition.matches
            before = {at: worth[at] * chain if matches(at) else worth[at] for at in values}
        else:
            average = cache(lambda fate: self._average(fate, worth, one))
            before = {at: average(fates[at]) if at in fates else worth[at] for at in values}
        return self.total(earlier, before, one)

    def _selected(
        self,
        earlier: Sequence[_Stage],
        rule: Cut,
        values: Sequence[int],
        worth: Mapping[int, P],
        one: P,
        inverses: Mapping[int, P] | None,
    ) -> P:
        """A drop marks the dice that go. Too few marks then mean dice to take back out."""
        keeps = isinstance(rule, Keep)
        filler = worth if keeps else inverses
        # Where drops come just before, taking their dice back out takes their marks out too.
        spare = _dropped_last(earlier) if inverses else 0
        marks = Marks(rule.count + spare if filler else inf, one, self.deadline)
        # It makes no difference which of several neighbours of equal worth is the threshold.
        order = reversed(values) if rule.end is End.HIGHEST else values
        thresholds = [list(alike) for _, alike in groupby(order, key=worth.__getitem__)]

        def marked(worths: Mapping[int, P], passed: int, mark: int) -> dict[int, Marked[P]]:
            found: dict[int, Marked[P]] = {}
            for place, alike in enumerate(thresholds):
                beyond = place < passed
                term = marks.on(worths[alike[0]] if beyond == keeps else one, mark if beyond else 0)
                found |= dict.fromkeys(alike, term)
            return found

        def pool(passed: int) -> Marked[P]:
            undoing = marked(inverses, passed, -1) if inverses and spare else None
            return self.total(earlier, marked(worth, passed, 1), marks.one, undoing)

        pools = map(pool, range(len(thresholds) + 1))
        total = zero = one - one
        for (value, *_), (before, after) in zip(thresholds, pairwise(pools), strict=True):
            if filler:
                powers = range(rule.count)
                found, too_few = (_horner(p, powers, filler[value], zero) for p in (before, after))
                total += (found - too_few) * filler[value]
            else:
                # With no inverse, every mark is counted, and those beyond the drop are put back.
                powers = range(max([0, *before.terms, *after.terms]), rule.count - 1, -1)
                found, earlier_too = (
                    _horner(p, powers, worth[value], zero) for p in (after, before)
                )
                total += found - earlier_too
        small_pools = (term for dice, term in after.terms.items() if dice < rule.count)
        return reduce(add, small_pools, total)

    def _chain(self, rule: Explode, worth: Mapping[int, P], one: P) -> P:
        again, chain = (self._average(part, worth, one) for part in added_faces(rule, self.fresh))
        while again:
            self.deadline.check()
            chain, again = chain + chain * again, again * again
        return chain

    def _average(self, die: Faces, worth: Mapping[int, P], one: P) -> P:
        self.deadline.check()
        total = one - one
        for low, high, ways in die.runs:
            for term, alike in groupby(map(worth.__getitem__, range(low, high + 1))):
                total += term.scaled(ways * len(list(alike)), die.outcomes)
        return total


def _dropped_last(stages: Sequence[_Stage]) -> int:
    if stages and isinstance(rule := stages[-1].rule, Drop):
        return rule.count + _dropped_last(stages[:-1])
    return 0


def _horner(pool: Marked[P], powers: Iterable[int], factor: P, zero: P) -> P:
    """Those terms of the pool, each times `factor` once for every one that follows it."""
    total = zero
    for power in powers:
        total = total * factor + pool.terms.get(power, zero)
    return total


def plan_marking(roll: Roll, count: int, modifiers: Sequence[Rule]) -> Plan:
    rules = one_sided(count, modifiers)
    if len(rules) > _MOST_RULES:
        raise OverBudgetError
    endless, fresh = _is_endless(rules), roll.fresh
    limits = [value for rule in die_rules(rules) for value in traits(rule).new_values]
    ends = [fresh.runs[0].low - 1, fresh.runs[-1].high, *limits]
    face = max(*ends, 0) - min(*ends, 0)
    bits = 64 if endless else sum(dice * log2(sides) for sides, dice in _draws(fresh, count, rules))

    # Before each rule: the values that a die can have, and the dice whose chance is not nothing.
    values, dice, rolls = [fresh.size], [count], count
    for rule, (_, most) in zip(rules, sizes(count, rules)[1:], strict=True):
        links = _links(roll, rule, dice[-1])
        compounds = isinstance(rule, Explode) and not adds_dice(rule)
        values.append(values[-1] + (face * links // 2 if compounds else 1))
        dice.append(int(min(dice[-1] + (links if adds_dice(rule) else 0), most)))
        rolls = min(rolls, dice[-1]) if isinstance(rule, Keep) and values[-1] < 2 * face else rolls
        rolls += links
    span = 2 * dice[-1] if roll.counting else rolls * face
    shape = Shape.within(span, span, 1, span + 1, bits, endless)
    if span > 10**7:
        raise OverBudgetError
    length = (span / 3 + 1) * (ROUNDED_WIDTH if endless else bits)

    # Going backwards: how often the earlier rules are asked, and the terms in their polynomials.
    asked, terms, pairs, seconds = 1.0, 1.0, 1.0, 5e-3
    product = _OPERATION_SECONDS + prices.gmp_multiplying(length)
    by_one_die = _OPERATION_SECONDS + prices.gmp_multiplying(length) / 4
    for place, rule in reversed(list(enumerate(rules))):
        if isinstance(rule, Cut):
            is_last = place == len(rules) - 1
            is_undone = is_last or (place == len(rules) - 2 and isinstance(rules[-1], Cut))
            marks = rule.count if isinstance(rule, Keep) or is_undone else dice[place]
            asked *= 4 if is_last and roll.counting else values[place] * (1 if asked == 1 else 0.6)
            seconds += asked * 2 * marks * terms * by_one_die
            terms, pairs = terms * marks, pairs * marks * (marks + 1) / 2
            continue
        seconds += values[place] * 2e-5 + asked * values[place + 1] * _OPERATION_SECONDS * 2
        if isinstance(rule, Explode):
            matching = fresh.split(rule.condition)[0].size
            seconds += asked * matching * values[place + 1] * _OPERATION_SECONDS
            if adds_dice(rule) and _is_endless([rule]):
                seconds += asked * pairs * by_one_die
    first = next(place for place, rule in enumerate(rules) if isinstance(rule, Cut))
    is_binomial = count <= MOST_BINOMIAL_DICE and not any(map(adds_dice, rules[:first]))
    repeating = 4 * terms * by_one_die if is_binomial else pairs * product * log2(count + 1) / 2
    seconds += asked * (repeating + fresh.size * _OPERATION_SECONDS * 2)
    memory = (terms * 8 + max(values)) * length / 2 + max(values) * 2000 + 3 * shape.memory
    run = partial(by_marking, roll, count, rules)
    return Plan(shape, seconds, memory, run, doubtful_seconds=seconds)


def _links(roll: Roll, rule: Rule, dice: int) -> int:
    """How many rolls an explosion can add to so many dice, before the chance of it vanishes."""
    if not isinstance(rule, Explode):
        return 0
    again, _ = added_faces(rule, roll.fresh)
    if not again.runs:
        return dice
    chance = again.weight / again.outcomes
    return chain_length(chance, _VANISHING) + int(3 * dice * chance / (1 - chance))
