"""Exact odds where dice depend on each other, by the rules as they are written down.

It follows every row of values in order, and shares no code with the roller. An explosion must be
`xo` or have a limit.
"""

from collections import Counter
from fractions import Fraction
from itertools import count, product
from math import floor, prod

from core.dice import expression as tree
from core.dice.expression import End, Explosion
from core.dice.trees import children


def exact_chances(node):
    return _gathered((total, p) for (total, _), p in _rolls(node, {}).items())


def _gathered(cases):
    chances = Counter()
    for case, chance in cases:
        chances[case] += chance
    return dict(chances)


def _then(chances, step):
    return _gathered((new, p * q) for old, p in chances.items() for new, q in step(old).items())


def _any_of(cases):
    return _gathered((case, Fraction(1, len(cases))) for case in cases)


def _rolls(node, names):
    """The chance of each total with the values that it keeps."""
    match node:
        case tree.Pool():
            return _pool(node, node.count, node.die.faces)
        case tree.Let():
            named = _rolls(node.value, names)
            return _then(named, lambda roll: _rolls(node.body, names | {node.name: roll}))
        case tree.If():
            test = _rolls(node.test, names)
            return _then(test, lambda roll: _rolls(node.then if roll[0] else node.otherwise, names))
    together = product(*(_rolls(child, names).items() for child in children(node)))
    operands = _gathered(
        (tuple(roll for roll, _ in case), prod(p for _, p in case)) for case in together
    )
    if isinstance(node, tree.RolledPool):
        return _then(operands, lambda rolls: _rolled_pool(node, rolls))
    return _then(operands, lambda rolls: {_worked_out(node, rolls, names): 1})


def _rolled_pool(node, rolls):
    faces = node.like.die.faces if node.sides is None else range(1, rolls[1][0] + 1)
    return _pool(node.like, rolls[0][0], faces)


def _worked_out(node, rolls, names):
    totals = tuple(total for total, _ in rolls)
    match node:
        case tree.Number():
            return node.value, ()
        case tree.Sum():
            return sum(totals), ()
        case tree.Negation():
            return -totals[0], ()
        case tree.Product():
            return prod(totals), ()
        case tree.Check():
            return int(node.comparison.holds(*totals)), ()
        case tree.Remainder():
            return totals[0] - totals[1] * floor(Fraction(*totals)), ()
        case tree.Sorted():
            return rolls[0]
        case tree.Measured():
            return _measure(node.measure, rolls[0][1]), ()
        case tree.Use(selections=()):
            return names[node.name]
    values = names[node.name][1] if isinstance(node, tree.Use) else totals
    for selection in node.selections:
        values = _selected(values, selection)
    return sum(values), values


def _measure(measure, values):
    match measure:
        case tree.Count(success, failure, double):
            hits = [value for value in values if success.matches(value)]
            doubles = [value for value in hits if double and double.matches(value)]
            failures = [value for value in values if failure and failure.matches(value)]
            return len(hits) + len(doubles) - len(failures)
        case tree.Matches(least, condition):
            eligible = [value for value in values if not condition or condition.matches(value)]
            return len({value for value in eligible if eligible.count(value) >= least})
        case tree.OfAKind():
            return max(map(values.count, values), default=0)
        case tree.Straight():
            runs = (next(n for n in count() if start + n not in values) for start in values)
            return max(runs, default=0)


def _selected(values, selection):
    """Of equal values, the one further left counts as the lower."""
    places = sorted(range(len(values)), key=values.__getitem__)
    if isinstance(selection, tree.KeepMiddle):
        while len(places) > selection.count:
            places = places[:-1] if len(places) == selection.count + 1 else places[1:-1]
    else:
        places = places[::-1] if selection.end is End.HIGHEST else places
        is_keep = isinstance(selection, tree.Keep)
        places = places[: selection.count] if is_keep else places[selection.count :]
    return tuple(values[place] for place in sorted(places))


def _pool(pool, size, faces):
    rows = _any_of(list(product(faces, repeat=size)))
    for modifier in pool.modifiers:
        rows = _then(rows, lambda row, modifier=modifier: _after(row, modifier, faces))
    counted = pool.counting
    return _then(rows, lambda row: {(_measure(counted, row) if counted else sum(row), row): 1})


def _after(row, modifier, faces):
    match modifier:
        case tree.Unique():
            return _all_different((), row, faces)
        case tree.Clamp():
            return {tuple(map(modifier.apply, row)): 1}
        case tree.Limited(tree.Reroll() as rule, limit):
            return _rerolled(row, rule, limit, faces, frozenset())
        case tree.Limited(rule, limit):
            return _exploded((), row, rule, limit, faces)
        case tree.Reroll(once=True):
            return _rerolled(row, modifier, len(row), faces, frozenset())
        case tree.Explode(kind=Explosion.ONCE):
            return _exploded((), row, modifier, len(row), faces)
    return {_selected(row, modifier): 1}


def _all_different(done, rest, faces):
    if not rest:
        return {done: 1}
    options = [face for face in faces if face not in done] if rest[0] in done else rest[:1]
    return _then(_any_of(options), lambda value: _all_different((*done, value), rest[1:], faces))


def _rerolled(row, rule, limit, faces, spent):
    waiting = [at for at, value in enumerate(row) if rule.matches(value) and at not in spent]
    if not waiting or not limit:
        return {row: 1}
    at = min(waiting, key=row.__getitem__)
    spent = spent | {at} if rule.once else spent
    rows = _any_of([(*row[:at], face, *row[at + 1 :]) for face in faces])
    return _then(rows, lambda new: _rerolled(new, rule, limit - 1, faces, spent))


def _exploded(done, rest, rule, limit, faces, is_live=None):
    """`is_live` says whether the last die done is owed another."""
    if is_live and limit:

        def with_face(face):
            if rule.kind is Explosion.COMPOUND:
                row = (*done[:-1], done[-1] + face)
            else:
                row = (*done, face - 1 if rule.kind is Explosion.PENETRATE else face)
            again = rule.kind is not Explosion.ONCE and rule.condition.matches(face)
            return _exploded(row, rest, rule, limit - 1, faces, again)

        return _then(_any_of(faces), with_face)
    if not rest:
        return {done: 1}
    explodes = rule.condition.matches(rest[0])
    return _exploded((*done, rest[0]), rest[1:], rule, limit, faces, explodes)
