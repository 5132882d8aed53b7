"""How a roll was read, in words, and what else a reply should say of it.

Anything that could be grouped two ways is put in parentheses, and each condition is turned into
the faces that meet it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import assert_never

from core.dice.expression import (
    FATE,
    Absolute,
    Bands,
    Check,
    Clamp,
    Comparison,
    Condition,
    Count,
    Dice,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Expression,
    Extreme,
    Group,
    If,
    Keep,
    KeepMiddle,
    Labelled,
    Let,
    Limited,
    Matches,
    Measure,
    Measured,
    Modifier,
    Negation,
    Number,
    OfAKind,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Remainder,
    Request,
    Reroll,
    RolledPool,
    Rounding,
    Selection,
    Sorted,
    Straight,
    Strike,
    Sum,
    Target,
    Unique,
    Use,
)
from core.dice.faces import ENDLESS, matched_by, matching_faces
from core.dice.reading.game_forms import describe_check
from core.dice.trees import children, is_plain_sum, pools
from core.words import all_of, commas, join, one_of, say, say_in, say_n

_COMPARISONS = {
    Comparison.EQUAL: say_in("roll's reading", "exactly {total}"),
    Comparison.BELOW: say_in("roll's reading", "less than {total}"),
    Comparison.AT_MOST: say_in("roll's reading", "at most {total}"),
    Comparison.ABOVE: say_in("roll's reading", "more than {total}"),
    Comparison.AT_LEAST: say_in("roll's reading", "at least {total}"),
}
_QUOTIENTS = {
    Rounding.DOWN: say_in("roll's reading", "{dividend} divided by {divisor}, rounded down"),
    Rounding.UP: say_in("roll's reading", "{dividend} divided by {divisor}, rounded up"),
    Rounding.NEAREST: say_in(
        "roll's reading", "{dividend} divided by {divisor}, rounded to the nearest (halves up)"
    ),
}
_EXTREMES = {
    End.HIGHEST: say_in("roll's reading", "the highest of {rolls}"),
    End.LOWEST: say_in("roll's reading", "the lowest of {rolls}"),
}
_ORDERS = {
    End.HIGHEST: say_in("roll's reading", "{dice}, shown highest first"),
    End.LOWEST: say_in("roll's reading", "{dice}, shown lowest first"),
}
_CLAMPS = {
    End.HIGHEST: say_in("roll's reading", "treating any face above {limit} as {limit}"),
    End.LOWEST: say_in("roll's reading", "treating any face below {limit} as {limit}"),
}
_EXPLOSIONS = {
    Explosion.ADD: say_in("roll's reading", "exploding on {faces}"),
    Explosion.COMPOUND: say_in("roll's reading", "exploding on {faces} into the same die"),
    Explosion.PENETRATE: say_in("roll's reading", "exploding on {faces} with 1 off each added die"),
    Explosion.ONCE: say_in("roll's reading", "exploding once on {faces}"),
}
_ONE_SELECTED = {
    (Keep, End.HIGHEST): say_in("roll's reading", "keeping the highest"),
    (Keep, End.LOWEST): say_in("roll's reading", "keeping the lowest"),
    (Drop, End.HIGHEST): say_in("roll's reading", "dropping the highest"),
    (Drop, End.LOWEST): say_in("roll's reading", "dropping the lowest"),
    (KeepMiddle, None): say_in("roll's reading", "keeping the middle one"),
}
_SEVERAL_SELECTED = {
    (Keep, End.HIGHEST): say_in("roll's reading", "keeping the highest {number}"),
    (Keep, End.LOWEST): say_in("roll's reading", "keeping the lowest {number}"),
    (Drop, End.HIGHEST): say_in("roll's reading", "dropping the highest {number}"),
    (Drop, End.LOWEST): say_in("roll's reading", "dropping the lowest {number}"),
    (KeepMiddle, None): say_in("roll's reading", "keeping the middle {number}"),
}
# Sizes that some books write for several d6 read as digits.
_DIGIT_DICE = {
    Die.numbered(66): say("A d66 has 66 sides here. For two d6 read as digits, roll 1d6*10+1d6."),
    Die.numbered(666): say(
        "A d666 has 666 sides here. For three d6 read as digits, roll 1d6*100+1d6*10+1d6."
    ),
}

# More faces than this are named by their ends.
_MOST_NAMED = 3
# Three lines on a phone.
_LONGEST_GLOSS = 120
# A longer one stays English: as words, it could be nested too deep to be pickled.
_LONGEST_WORDED_OPERAND = 250


def describe(dice: Dice) -> str:
    """The reading of everything but the comments."""
    if isinstance(dice, Request):
        return join("; ", map(_part, dice.parts))
    return _part(dice) if isinstance(dice, Part | Play) else _expression(dice)


def describe_target(target: Target) -> str:
    return _COMPARISONS[target.comparison].format(total=_expression(target.against))


def band_names(bands: Bands) -> tuple[str, ...]:
    """From the lowest band to the highest."""
    return bands.names or _band_totals(bands.thresholds)


def _band_totals(thresholds: tuple[int, ...]) -> tuple[str, ...]:
    edges = -ENDLESS, *thresholds, ENDLESS + 1
    return tuple(_between(low, above - 1) for low, above in pairwise(edges))


def _between(low: float, high: float) -> str:
    if high == ENDLESS:
        return say("{total} or more", total=low)
    if low == -ENDLESS:
        return say("{total} or less", total=high)
    return str(low) if low == high else say("{low} to {high}", low=low, high=high)


def _part(part: Part | Play) -> str:
    roll = describe_check(part.check) if isinstance(part, Play) else _with_goal(part)
    if (times := part.repeats) == 1:
        return roll
    return say_n(
        "{count} separate roll of {roll}", "{count} separate rolls of {roll}", times, roll=roll
    )


def _strike(strike: Strike) -> str:
    if strike.is_save:
        opening = say(
            "a save of {roll} against DC {target}, "
            "for one roll of {damage} damage, halved on a success"
        )
    elif strike.against is None:
        opening = say("an attack of {roll}, for {damage} damage")
    else:
        opening = say("an attack of {roll} against AC {target}, for {damage} damage")
    roll, damage = _expression(strike.roll), _expression(strike.damage)
    opening = opening.format(roll=roll, target=strike.against, damage=damage)
    if strike.is_save:
        return opening
    critical = say_in("roll's reading", "critical on a natural {faces}")
    if strike.extra or strike.is_full:
        critical = say_in("roll's reading", "critical on a natural {faces} for {damage}")
    faces = _between(strike.crit, 20)
    return commas(
        [opening, critical.format(faces=faces, damage=_expression(strike.critical_damage))]
    )


def _with_goal(part: Part) -> str:
    if part.strike:
        return _strike(part.strike)
    roll = _expression(part.expression)
    match part.goal:
        case None:
            return roll
        case Target():
            at_least = describe_target(part.goal)
            return say_in(
                "roll's reading", "{roll}, needing {at_least}", roll=roll, at_least=at_least
            )
        case Bands(thresholds, names):
            bands = _band_totals(thresholds)
            if names:
                bands = tuple(f"{name} (" + it + ")" for name, it in zip(names, bands, strict=True))
            return say_in(
                "roll's reading", "{roll}, in the bands {bands}", roll=roll, bands=all_of(bands)
            )
        case _:
            assert_never(part.goal)


def _expression(node: Expression) -> str:
    match node:
        case Number():
            return str(node.value)
        case Pool():
            return _pool(node, _dice(node.count, node.die), node.die)
        case Sum():
            return _sum(node)
        case Negation(Number(value)):
            return f"-{value}"
        case Negation():
            return _term(node)
        case Labelled():
            return _operand(node.operand) + f" [{node.label}]"
        case Product():
            return join(say_in("between two factors", " times "), map(_operand, node.factors))
        case Quotient() | Remainder():
            remainder = say_in("roll's reading", "the remainder of {dividend} divided by {divisor}")
            pattern = _QUOTIENTS[node.rounding] if isinstance(node, Quotient) else remainder
            return pattern.format(dividend=_operand(node.dividend), divisor=_operand(node.divisor))
        case Absolute(roll):
            return say_in("roll's reading", "the absolute value of {roll}", roll=_operand(roll))
        case Extreme():
            return _EXTREMES[node.end].format(rolls=all_of(map(_operand, node.members)))
        case Group(members, ()):
            return say_in("roll's reading", "the total of {rolls}", rolls=_repeated(members))
        case Check():
            return say_in("roll's reading", "1 if {test}, otherwise 0", test=_test(node))
        case _:
            return _compound(node)


def _compound(node: Group | RolledPool | If | Let | Use | Measured | Sorted) -> str:
    match node:
        case Group():
            rolls = _repeated(node.members)
            totals = say_in("roll's reading", "the separate totals of {rolls}", rolls=rolls)
            return commas([totals, *map(_selection, node.selections)])
        case RolledPool(like=like):
            return _pool(like, _rolled_dice(node), like.die if node.sides is None else None)
        case If(test, yes, no):
            pattern = say_in("roll's reading", "if {test}, then {yes}, otherwise {no}")
            return pattern.format(test=_test(test), yes=_operand(yes), no=_operand(no))
        case Let(name, value, body):
            pattern = say_in("roll's reading", "with ${name} as one roll of {roll}: {result}")
            return pattern.format(name=name, roll=_operand(value), result=_bounded(body))
        case Use():
            return commas([f"${node.name}", *map(_selection, node.selections)])
        case Measured(source, measure):
            if isinstance(source, Pool):
                return _pool(source, _dice(source.count, source.die), source.die, measure)
            return commas([_compound(source), _measure(measure, None)])
        case Sorted():
            return _ORDERS[node.end].format(dice=_expression(node.operand))
        case _:
            assert_never(node)


def _test(node: Expression) -> str:
    if not isinstance(node, Check):
        return say_in("roll's reading", "{roll} is not 0", roll=_operand(node))
    roll = _operand(node.left)
    at_least = _COMPARISONS[node.comparison].format(total=_operand(node.right))
    return say_in("roll's reading", "{roll} is {at_least}", roll=roll, at_least=at_least)


def _sum(node: Sum) -> str:
    first, *rest = node.terms
    text = _expression(first) if isinstance(first, Pool | Negation) else _operand(first)
    if isinstance(first, Pool) and not _is_simple(first):
        text += ","
    return join(" ", [text, *map(_term, rest)])


def _term(term: Expression) -> str:
    if isinstance(term, Negation):
        return say_in("roll's reading", "minus {term}", term=_operand(term.operand))
    return say_in("roll's reading", "plus {term}", term=_operand(term))


def _repeated(members: tuple[Expression, ...]) -> str:
    runs = ((roll, len(list(run))) for roll, run in groupby(map(cache(_operand), members)))
    return all_of(
        say_n("{count} roll of {roll}", "{count} rolls of {roll}", n, roll=roll) if n > 1 else roll
        for roll, n in runs
    )


def _operand(node: Expression) -> str:
    return _bounded(node) if _is_simple(node) else "(" + _bounded(node) + ")"


def _bounded(node: Expression) -> str:
    text = _expression(node)
    return text if len(text) <= _LONGEST_WORDED_OPERAND else str(text)


def _is_simple(node: Expression) -> bool:
    if isinstance(node, Pool):
        return not node.modifiers and node.counting is None
    if isinstance(node, Use):
        return not node.selections
    return isinstance(node, Number | Labelled)


def _pool(pool: Pool, dice: str, die: Die | None, measure: Measure | None = None) -> str:
    clauses = [dice]
    # Once a die can count as something that is not on it, its faces no longer tell the story.
    for modifier in pool.modifiers:
        clauses.append(_modifier(modifier, die))
        if _leaves_faces(modifier, pool.die):
            die = None
    return commas([*clauses, *(_measure(each, die) for each in (pool.counting, measure) if each)])


def _dice(count: int, die: Die) -> str:
    if die.is_numbered:
        return say_n(
            "{count} size-{sides} die", "{count} size-{sides} dice", count, sides=die.sides
        )
    if die == FATE:
        return say_n("{count} Fate die", "{count} Fate dice", count)
    faces = _own_faces(die)
    return say_n(
        "{count} die with faces {faces}", "{count} dice with faces {faces}", count, faces=faces
    )


def _rolled_dice(node: RolledPool) -> str:
    die, roll = node.like.die, _operand(node.count)
    if node.sides is not None:
        dice = say("as many dice as the roll of {roll},", roll=roll)
        if isinstance(node.count, Number):
            dice = say_n("{count} die", "{count} dice", node.count.value)
        return say("{dice} sized by one roll of {roll}", dice=dice, roll=_operand(node.sides))
    if die.is_numbered:
        return say("as many size-{sides} dice as the roll of {roll}", sides=die.sides, roll=roll)
    if die == FATE:
        return say("as many Fate dice as the roll of {roll}", roll=roll)
    faces = _own_faces(die)
    return say("as many dice with faces {faces} as the roll of {roll}", faces=faces, roll=roll)


def _own_faces(die: Die) -> str:
    if isinstance(die.faces, range):
        return say("{low} to {high}", low=die.faces[0], high=die.faces[-1])
    return f"{{{', '.join(map(str, die.faces))}}}"


def _measure(measure: Measure, die: Die | None) -> str:
    match measure:
        case Count(success, failure, double):
            wording = (
                (say_in("roll's reading", "counting a success for each {face}"), success),
                (say_in("roll's reading", "twice if it is {face}"), double),
                (say_in("roll's reading", "taking one away for each {face}"), failure),
            )
            return commas(it.format(face=one_of(_faces([met], die))) for it, met in wording if met)
        case Matches(least, condition):
            if condition is None:
                return say_in(
                    "roll's reading", "counting the sets of {size} or more alike", size=least
                )
            sets = say_in(
                "roll's reading", "counting the sets of {size} or more alike that show {face}"
            )
            return sets.format(size=least, face=one_of(_faces([condition], die)))
        case OfAKind():
            return say_in("roll's reading", "counting the most that are alike")
        case Straight():
            return say_in("roll's reading", "counting the longest run of numbers in a row")
        case _:
            assert_never(measure)


def _selection(selection: Selection) -> str:
    patterns = _ONE_SELECTED if selection.count == 1 else _SEVERAL_SELECTED
    end = None if isinstance(selection, KeepMiddle) else selection.end
    return patterns[type(selection), end].format(number=selection.count)


def _modifier(modifier: Modifier, die: Die | None) -> str:
    match modifier:
        case Keep() | Drop() | KeepMiddle():
            return _selection(modifier)
        case Unique():
            return say_in("roll's reading", "rerolling repeats until all differ")
        case Limited(rule, limit):
            once = say_in("roll's reading", "at most once for the whole pool")
            often = say_n(
                "at most {count} time for the whole pool",
                "at most {count} times for the whole pool",
                limit,
            )
            order = [say_in("roll's reading", "lowest first")] if isinstance(rule, Reroll) else []
            return (
                _modifier(rule, die) + " (" + commas([once if limit == 1 else often, *order]) + ")"
            )
        case Reroll():
            faces = all_of(_faces(modifier.conditions, die))
            if modifier.once:
                return say_in("roll's reading", "rerolling {faces} once", faces=faces)
            return say_in("roll's reading", "rerolling {faces} every time", faces=faces)
        case Explode():
            return _EXPLOSIONS[modifier.kind].format(faces=all_of(_faces(modifier.conditions, die)))
        case Clamp():
            return _CLAMPS[modifier.end].format(limit=modifier.limit)
        case _:
            assert_never(modifier)


def _leaves_faces(modifier: Modifier, die: Die) -> bool:
    match modifier:
        case Keep() | Drop() | KeepMiddle() | Reroll() | Unique():
            return False
        case Limited():
            return _leaves_faces(modifier.rule, die)
        case Clamp():
            return modifier.limit not in die.faces
        case Explode():
            return modifier.kind in (Explosion.COMPOUND, Explosion.PENETRATE)
        case _:
            assert_never(modifier)


def _faces(conditions: Sequence[Condition], die: Die | None) -> Iterable[str]:
    return dict.fromkeys(name for condition in conditions for name in _names(condition, die))


def _names(condition: Condition, die: Die | None) -> list[str]:
    faces = matching_faces(die, condition) if die else ()
    if isinstance(faces, list):
        faces = list(dict.fromkeys(faces))
    if len(faces) > _MOST_NAMED:
        return [_between(faces[0], faces[-1])]
    return list(map(str, faces)) or [_between(*matched_by(condition))]


def gloss(expression: Expression) -> str:
    """What is worth saying under a roll: nothing that is harder to read than the dice are."""
    if is_plain_sum(expression):
        return ""
    first, *others = children(expression) or (Number(0),)
    leads = isinstance(expression, Sum) and isinstance(first, Pool)
    if not isinstance(expression, Check) and all(
        map(_is_simple, others if leads else [first, *others])
    ):
        words = _expression(expression)
    else:
        words = join("; ", dict.fromkeys(map(cache(_expression), _with_rules(expression))))
    return words if len(words) <= _LONGEST_GLOSS else ""


def _with_rules(node: Expression) -> Iterator[Expression]:
    """The outermost dice that are not simply added up."""
    if not isinstance(node, Pool | RolledPool | Measured | Sorted | Use):
        for child in children(node):
            yield from _with_rules(child)
    elif not _is_simple(node):
        yield node


def remarks(part: Part) -> tuple[str, ...]:
    """Sentences about anything that the player may have meant in another way."""
    dice = [pool.die for expression in part.expressions for pool in pools(expression)]
    return tuple(remark for die, remark in _DIGIT_DICE.items() if die in dice)
