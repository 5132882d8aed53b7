"""Pools whose modifiers come in any order, as the chances of each census of kinds of dice.

A census says how many dice there are of each kind. Dice of one kind are alike and independent.

A reroll or a clamp changes the kinds. An explosion splits each kind into those that stand and those
that explode, and adds kinds of its own. Only a keep or drop forces the values into the open: each
value becomes a kind that always shows it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import groupby
from math import log2

from core.dice.expression import DieRule, Explode, Explosion, Keep, adds_dice, rolls_again
from core.dice.faces import Faces
from core.stats import plans
from core.stats.convolution import multisets
from core.stats.distribution import Distribution
from core.stats.methods.one_die import Roll, added_faces, chain_length, plan_die, values_on
from core.stats.methods.walk import Census, Kind, State, chain_counts, dice_counts, walk, walk_price
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, OverBudgetError
from core.stats.simplify import Cut, Rule, Window, die_rules

# A whole handful of dice is one total to the walk: a digit in this base for each value.
_BASE = 1_000_003

# No budget reaches this many censuses.
_HOPELESS_CASES = 10**7


def _census_bytes(kinds: int) -> int:
    """What one census takes up, with its copies on the way through a walk."""
    return 900 + 30 * kinds


def _stages(modifiers: Iterable[Rule]) -> list[DieRule | list[Cut]]:
    """The modifiers, with neighbouring keeps and drops gathered together."""
    gathered: list[DieRule | list[Cut]] = []
    for _, run in groupby(modifiers, key=lambda rule: isinstance(rule, Cut)):
        rules = list(run)
        selections = [rule for rule in rules if isinstance(rule, Cut)]
        gathered += [selections] if selections else die_rules(rules)
    return gathered


def _leaves_one(selections: Sequence[Cut]) -> bool:
    """Whether any dice at all are cut down to exactly one."""
    return all(isinstance(rule, Keep) for rule in selections) and selections[-1].count == 1


def by_census(
    roll: Roll,
    count: int,
    ranked: Sequence[Rule],
    afterwards: Sequence[DieRule],
    deadline: Deadline,
) -> Distribution:
    """The total of a pool. `ranked` ends with its last keep or drop."""
    *earlier, last = _stages(ranked)
    assert isinstance(last, list)
    pool = _Pool(roll, deadline, [(roll.fresh, False)], {(count,): Fraction(1)})
    for stage in earlier:
        if isinstance(stage, list):
            pool = pool.selected(stage)
        elif isinstance(stage, Explode) and adds_dice(stage):
            pool = pool.unchained().exploded(stage)
        else:
            pool = (pool.unchained() if isinstance(stage, Explode) else pool).changed(stage)
    return pool.total(last, lambda value: roll.worth(Faces.showing(value), afterwards))


@dataclass(frozen=True, slots=True)
class _Pool:
    roll: Roll
    deadline: Deadline
    kinds: list[tuple[Faces, bool]]  # each with whether it is chained, as in the walk
    chances: dict[Census, Fraction]

    def total(
        self, selections: Sequence[Cut], worth: Callable[[int], Distribution]
    ) -> Distribution:
        starts: dict[State, Fraction] = {}
        if any(chained for _, chained in self.kinds):
            fixed = [place for place, (_, chained) in enumerate(self.kinds) if not chained]
            fewest = min(sum(census[place] for place in fixed) for census in self.chances)
            window = Window.among_at_least(fewest, selections)
            if window is None:
                return self.unchained().total(selections, worth)
            starts = {(census, window): chance for census, chance in self.chances.items()}
        else:
            end = Window.among(max(map(sum, self.chances)), selections).end
            among = cache(lambda size: Window.among(size, selections, end))
            starts = {(census, among(sum(census))): p for census, p in self.chances.items()}
        kinds = [Kind(Distribution.of(faces), chained) for faces, chained in self.kinds]
        return walk(kinds, starts, worth, self.roll.tolerance, self.deadline)

    def selected(self, selections: Sequence[Cut]) -> _Pool:
        if _leaves_one(selections) and all(map(any, self.chances)):
            # A lone die has no other to be told from, so its value can stay hidden.
            die = self.total(selections, Distribution.constant).as_die()
            return self._with([(die, False)], [((1,), Fraction(1))])
        values = values_on(faces for faces, _ in self.kinds)
        digits = {value: _BASE**place for place, value in enumerate(values)}
        handfuls = self.total(selections, lambda value: Distribution.constant(digits[value]))
        counts = ([code // digit % _BASE for digit in digits.values()] for code in handfuls.totals)
        cases = zip(counts, (Fraction(w, handfuls.outcomes) for w in handfuls.ways), strict=True)
        return self._with([(Faces.showing(value), False) for value in values], cases)

    def changed(self, rule: DieRule) -> _Pool:
        kinds = [(self.roll.changed(faces, rule), chained) for faces, chained in self.kinds]
        return self._with(kinds, self.chances.items())

    def exploded(self, rule: Explode) -> _Pool:
        again, last = added_faces(rule, self.roll.fresh)
        added = [(last.given(), False), (again, True)]
        if rule.kind is Explosion.ADD and self.kinds == [(self.roll.fresh, False)]:
            # The first die of a chain is like any other, so each die simply starts a chain.
            return self._with(added, ((census * 2, p) for census, p in self.chances.items()))
        parts = [faces.split(rule.condition) for faces, _ in self.kinds]
        kinds = [(part.given(), False) for pair in parts for part in pair]
        return self._with(kinds + added, self._explosions(parts))

    def _explosions(
        self, parts: Sequence[tuple[Faces, Faces]]
    ) -> Iterator[tuple[Sequence[int], Fraction]]:
        """How many of each kind explode and stand, then how many last dice and chains that adds."""

        @cache
        def splits(place: int, dice: int) -> list[tuple[int, Fraction]]:
            exploding, standing = parts[place]
            weight = exploding.weight + standing.weight
            uncut = Fraction(weight, exploding.outcomes) ** dice
            chances = dice_counts(dice, Fraction(exploding.weight, weight))
            return [(count, chance * uncut) for count, chance in enumerate(chances) if chance]

        for census, chance in self.chances.items():
            cases: list[tuple[Census, Fraction]] = [((), chance)]
            for place, dice in enumerate(census):
                self.deadline.check(len(cases) * (dice + 1) * _census_bytes(2 * len(parts)))
                cases = [
                    ((*so_far, count, dice - count), p * share if dice else p)
                    for so_far, p in cases
                    for count, share in splits(place, dice)
                ]
            for counts, p in cases:
                chains = sum(counts[::2])
                yield (*counts, chains, chains), p

    def unchained(self) -> _Pool:
        """With a case for each number of dice in the chains, as far as the tolerance."""
        for place, (faces, chained) in enumerate(self.kinds):
            if chained:
                kinds = [*self.kinds[:place], (faces.given(), False), *self.kinds[place + 1 :]]
                return self._with(kinds, self._lengths(place))
        return self

    def _lengths(self, place: int) -> Iterator[tuple[Census, Fraction]]:
        faces, _ = self.kinds[place]
        allowance = self.roll.tolerance / len(self.chances)
        for census, chance in self.chances.items():
            unassigned = chance
            for links, share in enumerate(
                chain_counts(census[place], Fraction(faces.weight, faces.outcomes))
            ):
                yield (*census[:place], links, *census[place + 1 :]), chance * share
                unassigned -= chance * share
                if unassigned < allowance:
                    break

    def _with(
        self, kinds: Sequence[tuple[Faces, bool]], cases: Iterable[tuple[Sequence[int], Fraction]]
    ) -> _Pool:
        """A pool of these kinds, with equal ones merged and empty ones left out."""
        places: dict[tuple[Faces, bool], int] = {}
        moves = [
            (old, places.setdefault((faces.reduced(), chained), len(places)))
            for old, (faces, chained) in enumerate(kinds)
            if faces.runs
        ]
        chances: dict[Census, Fraction] = {}
        for counts, chance in cases:
            self.deadline.check(len(chances) * _census_bytes(len(places)))
            merged = [0] * len(places)
            for old, new in moves:
                merged[new] += counts[old]
            census = tuple(merged)
            chances[census] = chances[census] + chance if census in chances else chance
        return _Pool(self.roll, self.deadline, list(places), chances)


def plan_census(
    roll: Roll, count: int, ranked: Sequence[Rule], afterwards: Sequence[DieRule]
) -> Plan:
    *earlier, last = _stages(ranked)
    assert isinstance(last, list)
    outline = _Outline(roll, count)
    for stage in earlier:
        if isinstance(stage, list):
            outline.select(stage)
        else:
            outline.apply(stage)
    shape, memory = outline.finish(last, afterwards)
    run = partial(by_census, roll, count, ranked, afterwards)
    return Plan(shape, outline.seconds, memory, run, outline.seconds - outline.sure_seconds)


class _Outline:
    """Follows the census through its stages, keeping only the sizes of things."""

    def __init__(self, roll: Roll, count: int) -> None:
        self.roll = roll
        self.seconds = self.sure_seconds = 8e-4
        self.fewest = self.most = count
        self.censuses = 1
        self.memory = 0.0
        self.varied_kinds = 1  # those with more than one value
        self.is_chained = False
        self.chain_values = 1  # how many values a die that prolongs a chain can have
        self.rules: list[DieRule] = []  # those that bear on the values of a die
        self.die = plan_die(replace(roll, counting=None), []).plan
        self.bits = count * self.die.shape.bits

    def apply(self, rule: DieRule) -> None:
        face_bits = log2(self.roll.fresh.outcomes)
        if isinstance(rule, Explode):
            self._unchain()
        if isinstance(rule, Explode) and adds_dice(rule):
            self._add_dice(rule)
        else:
            self.rules.append(rule)
            if rolls_again(rule) and self.is_chained:
                self.chain_values = self.die.shape.size
            self.die = plan_die(replace(self.roll, counting=None), self.rules).plan
            self.sure_seconds += self.die.seconds
            self.seconds += self.die.seconds * 2
            if rolls_again(rule):
                self.varied_kinds = max(self.varied_kinds, 1)
        self.bits += self.fewest * face_bits
        self._spend(self.censuses * (1e-5 + min(self.die.shape.size, 100) * 2e-7))

    def select(self, selections: Sequence[Cut]) -> None:
        window, kept = self._window(selections)
        handfuls = multisets(self.die.shape.size, kept) * (kept if window.take is None else 1)
        self._walk(window, kept, Shape.within(0, handfuls, 1, handfuls, self.bits))
        self.censuses, self.varied_kinds, self.is_chained = handfuls, 0, False
        if _leaves_one(selections):
            self.censuses, self.varied_kinds, handfuls = 1, 1, 1
        self.fewest, self.most = min(self.fewest, kept), kept
        self.memory = max(self.memory, handfuls * _census_bytes(self.die.shape.size))
        self._spend(handfuls * (1e-5 + self.die.shape.size * 5e-7))

    def finish(
        self, selections: Sequence[Cut], afterwards: Sequence[DieRule]
    ) -> tuple[Shape, float]:
        window, kept = self._window(selections)
        worth = plan_die(self.roll, [*self.rules, *afterwards])
        one = worth.plan.shape
        span = (one.span + 1) * kept if window.take else one.reach * 2 * kept
        if one.truncated:
            span = min(span, plans.unrounded_span(one, worth.deviation, kept))
        bits = self.bits + (kept * one.bits if afterwards else 0)
        shape = Shape.within(one.reach * kept, span, 1, span + 1, bits, one.truncated)
        self._walk(window, kept, shape)
        if afterwards:
            self.seconds += min(self.die.shape.size * kept, 1000) * worth.plan.seconds / 4
            self.sure_seconds += worth.plan.seconds
        if any(map(rolls_again, afterwards)):
            self._spend(kept * kept * plans.adding(shape, one)[1].seconds)
        memory = worth.plan.memory + self.die.memory + self.die.shape.size * 400 * self.varied_kinds
        return shape, self.memory + memory + walk_price(0, 0, 0, shape, 1).memory

    def _add_dice(self, rule: Explode) -> None:
        again, _ = added_faces(rule, self.roll.fresh)
        is_first = self.censuses == 1 and not self.rules and rule.kind is Explosion.ADD
        if not is_first:
            splits = multisets(min(self.varied_kinds, 3) + 1, self.most)
            self.censuses *= splits
            self.varied_kinds += 1
        if again.size > 1:
            self.varied_kinds += 1
        self.is_chained, self.chain_values = bool(again.runs), again.size
        if self.is_chained:
            chance = again.weight / again.outcomes
            usual = self.most * chance / (1 - chance)
            longest = chain_length(chance, self.roll.tolerance)
            self.most += int(usual + 2 * (usual * longest) ** 0.5) + longest
        else:
            self.most *= 2

    def _unchain(self) -> None:
        if self.is_chained:
            self.censuses *= self.most - self.fewest + 1
            self.is_chained = False
            self._spend(self.censuses * 3e-5)

    def _window(self, selections: Sequence[Cut]) -> tuple[Window, int]:
        window = Window.among_at_least(self.fewest, selections) if self.is_chained else None
        if window is None:
            self._unchain()
            window = Window.among(self.most, selections)
        return window, max(self.most - window.skip if window.take is None else window.take, 1)

    def _walk(self, window: Window, kept: int, result: Shape) -> None:
        depth = min(window.depth or self.fewest, self.most)
        values = self.die.shape.size
        states = self.censuses * multisets(self.varied_kinds + 1, depth - 1)
        branches = min(depth, self.fewest) / 2 + 1.5
        if self.censuses > 1:
            # Many censuses soon run together, and each holds only a small part of the result.
            states, branches = states // 3 + 1, branches / 2
            result = result._replace(size=min(result.size, 20 * result.size // self.censuses + 20))
        steps = values * max(self.varied_kinds, 1)
        self._spend(walk_price(steps, min(states, 10**12), branches, result, 1).seconds)
        if self.is_chained and window.take is None:
            # After the first value that a chain can show, its length is part of the state.
            links = self.most - self.fewest
            passes = 1 + (self.chain_values - 1) * links / self.fewest
            self._spend(walk_price(passes, states, links, result, 1).seconds)
        self.sure_seconds += values * 5e-5

    def _spend(self, seconds: float) -> None:
        if self.censuses > _HOPELESS_CASES:
            raise OverBudgetError
        self.seconds += seconds
