"""The terms of a sum and the modifiers of a pool, in the plainest form that means the same.

Every method for independent dice gets a pool's modifiers from `simplified`, so that is the one
place that turns away a modifier that acts on the dice jointly.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple, TypeAlias, TypeGuard

from core.dice.expression import (
    Acts,
    Clamp,
    DieRule,
    Drop,
    End,
    Explode,
    Explosion,
    Expression,
    Keep,
    KeepMiddle,
    Modifier,
    Negation,
    Pool,
    Selection,
    acts,
    adds_dice,
    are_die_rules,
    kept_ranks,
    staying_ranks,
)

# The modifiers that the exact methods understand.
Cut: TypeAlias = Keep | Drop
Rule: TypeAlias = DieRule | Cut


def are_rules(modifiers: Sequence[Modifier]) -> TypeGuard[Sequence[DieRule | Selection]]:
    return Acts.JOINTLY not in map(acts, modifiers)


def die_rules(rules: Sequence[Rule]) -> list[DieRule]:
    return [rule for rule in rules if not isinstance(rule, Cut)]


def gathered(terms: Sequence[Expression]) -> list[Expression]:
    """With like dice as one pool, where each die is on its own: `d6+2d6` is `3d6`."""
    others: list[Expression] = []
    alike: dict[tuple[object, ...], tuple[Pool, bool, int]] = {}
    for term in terms:
        pool = term.operand if isinstance(term, Negation) else term
        if isinstance(pool, Pool) and are_die_rules(pool.modifiers):
            key = pool.die, pool.modifiers, pool.counting, pool is term
            alike[key] = pool, pool is term, pool.count + (alike[key][2] if key in alike else 0)
        else:
            others.append(term)
    for pool, is_added, count in alike.values():
        whole = Pool(count, pool.die, pool.modifiers, pool.counting)
        others.append(whole if is_added else Negation(whole))
    return others


def simplified(pool: Pool) -> list[Rule] | None:
    """`None` if the dice act jointly, or a middle is kept of an unknown number of them."""
    if not are_rules(pool.modifiers):
        return None
    modifiers: list[Rule] = []
    size: tuple[int, float] = pool.count, pool.count
    for modifier in pool.modifiers:
        place = len(modifiers)
        if isinstance(modifier, KeepMiddle):
            if size[0] != size[1]:
                return None
            ranks = kept_ranks(modifier, size[0])
            drops = Drop(End.LOWEST, ranks.start), Drop(End.HIGHEST, size[0] - ranks.stop)
            modifiers += [drop for drop in drops if drop.count]
            size = len(ranks), len(ranks)
            continue
        if isinstance(modifier, Clamp):
            # A clamp never changes the order of the dice, so it may come before a keep or drop.
            while place and isinstance(modifiers[place - 1], Cut):
                place -= 1
        elif isinstance(modifier, Keep) and modifier.count >= size[1]:
            continue
        size = _size_after(modifier, *size)
        modifiers.insert(place, modifier)
    last = modifiers[-1] if modifiers else None
    if isinstance(last, Explode) and last.kind is Explosion.COMPOUND and pool.counting is None:
        # Nothing is left to tell one large die from several small ones.
        modifiers[-1] = replace(last, kind=Explosion.ADD)
    return modifiers


def opposite(end: End) -> End:
    return End.LOWEST if end is End.HIGHEST else End.HIGHEST


def one_sided(count: int, modifiers: Sequence[Rule]) -> list[Rule]:
    """With a keep for each drop from a known number of dice, and like neighbours as one."""
    rules: list[Rule] = []
    for rule, (fewest, most) in zip(modifiers, sizes(count, modifiers), strict=False):
        if isinstance(rule, Drop) and fewest == most > rule.count:
            rule = Keep(opposite(rule.end), fewest - rule.count)
        match rules[-1:], rule:
            case [Keep(end, first)], Keep(other_end, second) if end is other_end:
                rules[-1] = Keep(end, min(first, second))
            case [Drop(end, first)], Drop(other_end, second) if end is other_end:
                rules[-1] = Drop(end, first + second)
            case _:
                rules.append(rule)
    return rules


def sizes(count: int, modifiers: Sequence[Rule]) -> list[tuple[int, float]]:
    """The fewest and the most dice before each modifier, and then at the end."""
    found: list[tuple[int, float]] = [(count, count)]
    for modifier in modifiers:
        found.append(_size_after(modifier, *found[-1]))
    return found


def _size_after(modifier: Rule, fewest: int, most: float) -> tuple[int, float]:
    match modifier:
        case Keep():
            return min(fewest, modifier.count), min(most, modifier.count)
        case Drop():
            return max(fewest - modifier.count, 0), max(most - modifier.count, 0)
        case Explode(Explosion.ONCE):
            return fewest, 2 * most
        case _:
            return fewest, inf if adds_dice(modifier) else most


class Window(NamedTuple):
    """Counting from `end`, pass over `skip` dice and keep `take`, or all the rest if `None`."""

    end: End
    skip: int
    take: int | None

    @classmethod
    def among(cls, size: int, selections: Sequence[Selection], end: End | None = None) -> Window:
        """For a known number of dice, counted from the nearer end unless one is given."""
        ranks = staying_ranks(size, selections)
        below, above = ranks.start, size - ranks.stop
        end = end or (End.HIGHEST if above <= below else End.LOWEST)
        return cls(end, above if end is End.HIGHEST else below, len(ranks))

    @classmethod
    def among_at_least(cls, fewest: int, selections: Sequence[Cut]) -> Window | None:
        """For a number of dice with no upper limit, or `None` if that number matters."""
        end, skip = selections[0].end, 0
        for place, selection in enumerate(selections):
            if selection.end is not end:
                break
            if isinstance(selection, Drop):
                skip += selection.count
                continue
            rest = selections[place + 1 :]
            if rest and skip + selection.count > fewest:
                break
            inner = cls.among(selection.count, rest, end)
            return cls(end, skip + inner.skip, inner.take)
        else:
            return cls(end, skip, None)
        return None

    @property
    def depth(self) -> int | None:
        """How many dice it takes to fill the window."""
        return None if self.take is None else self.skip + self.take

    def after(self, dice: int) -> tuple[int, Window]:
        """How many of the next `dice` are kept, and the window that is left."""
        skip, kept = max(self.skip - dice, 0), max(dice - self.skip, 0)
        if self.take is None:
            return kept, Window(self.end, skip, None)
        kept = min(kept, self.take)
        return kept, Window(self.end, skip, self.take - kept)
