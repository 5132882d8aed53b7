"""The odds of a pool by the slowest sound way: a chance for each sorted handful of values.

It reaches pools whose draws are too many to enumerate, and shares no code with the engine.
"""

from collections import defaultdict
from functools import cache

from core.dice.expression import Clamp, Drop, Explosion, Keep, Reroll, kept_ranks


class TooManyHandfulsError(Exception):
    pass


def pool_chances(pool, negligible=1e-13, most_work=10**6):
    """Float chances by total. Handfuls less likely than `negligible` are forgotten."""
    table = _Table(pool.die.faces, negligible, most_work)
    handfuls = {(): 1}
    for _ in range(pool.count):
        handfuls = table.joined(handfuls, _showing(pool.die.faces, pool.die.sides))
    for rule in pool.modifiers:
        handfuls = table.after(handfuls, rule)
    score = pool.counting.score if pool.counting else int
    return _gathered((sum(map(score, handful)), p) for handful, p in handfuls.items())


def _gathered(cases):
    chances = defaultdict(float)
    for case, chance in cases:
        chances[case] += chance
    return chances


def _showing(values, sides):
    return _gathered(((value,), 1 / sides) for value in values)


class _Table:
    def __init__(self, faces, negligible, most_work):
        self.faces, self.negligible, self.work_left = faces, negligible, most_work

    def joined(self, left, right):
        self.work_left -= len(left) * len(right)
        if self.work_left < 0:
            raise TooManyHandfulsError
        return _gathered(
            (tuple(sorted(first + second)), p * q)
            for first, p in left.items()
            for second, q in right.items()
            if p * q > self.negligible
        )

    def after(self, handfuls, rule):
        if isinstance(rule, Keep | Drop):
            return _gathered(
                (tuple(handful[rank] for rank in kept_ranks(rule, len(handful))), chance)
                for handful, chance in handfuls.items()
            )
        fate = cache(lambda value: self.fate(value, rule))
        cases = []
        for handful, chance in handfuls.items():
            becomes = {(): chance}
            for value in handful:
                becomes = self.joined(becomes, fate(value))
            cases += becomes.items()
        return _gathered(cases)

    def fate(self, value, rule):
        if isinstance(rule, Clamp):
            return {(rule.apply(value),): 1}
        if isinstance(rule, Reroll):
            allowed = [face for face in self.faces if rule.once or not rule.matches(face)]
            return _showing(allowed, len(allowed)) if rule.matches(value) else {(value,): 1}
        if not rule.condition.matches(value):
            return {(value,): 1}
        if rule.kind is Explosion.COMPOUND:
            return _gathered(((value + sum(added),), p) for added, p in self.chains(rule))
        return _gathered(((value, *added), p) for added, p in self.chains(rule))

    def chains(self, rule):
        loss, sides = rule.kind is Explosion.PENETRATE, len(self.faces)
        goes_on = rule.kind is not Explosion.ONCE
        exploding = [face for face in self.faces if goes_on and rule.condition.matches(face)]
        again = _showing([face - loss for face in exploding], sides)
        ending = _showing([face - loss for face in self.faces if face not in exploding], sides)
        while ending:
            yield from ending.items()
            ending = self.joined(ending, again)
