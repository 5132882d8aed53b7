"""How a roll was read, in words, and what else a reply should say of it.

Anything that could be grouped two ways is put in parentheses, and each condition is turned into
the faces that meet it.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import assert_never

from core.expression import (
    FATE,
    Absolute,
    Bands,
    Check,
    Clamp,
    Comparison,
    Condition,
    Dice,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Expression,
    Extreme,
    Group,
    Keep,
    Labelled,
    Modifier,
    Negation,
    Number,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Request,
    Reroll,
    Rounding,
    Selection,
    Sum,
    Target,
    children,
    keeps,
    pools,
)
from core.faces import ENDLESS, matched_by, matching_faces
from core.reading.game_forms import describe_check

_COMPARISONS = {
    Comparison.EQUAL: "exactly",
    Comparison.BELOW: "less than",
    Comparison.AT_MOST: "at most",
    Comparison.ABOVE: "more than",
    Comparison.AT_LEAST: "at least",
}
_ROUNDINGS = {
    Rounding.DOWN: "rounded down",
    Rounding.UP: "rounded up",
    Rounding.NEAREST: "rounded to the nearest (halves up)",
}

# More faces than this are named by their ends.
_MOST_NAMED = 3
# Three lines on a phone.
_LONGEST_GLOSS = 120

_EXPLOSIONS = {
    Explosion.ADD: "exploding on {}",
    Explosion.COMPOUND: "exploding on {} into the same die",
    Explosion.PENETRATE: "exploding on {} with 1 off each added die",
    Explosion.ONCE: "exploding once on {}",
}

# Sizes that some books write for several d6 read as digits.
_DIGIT_DICE = {
    Die.numbered(66): "A d66 has 66 sides here. For two d6 read as digits, roll 1d6*10+1d6.",
    Die.numbered(666): (
        "A d666 has 666 sides here. For three d6 read as digits, roll 1d6*100+1d6*10+1d6."
    ),
}


def describe(dice: Dice) -> str:
    """The reading of everything but the comments."""
    if isinstance(dice, Request):
        return "; ".join(map(_part, dice.parts))
    return _part(dice) if isinstance(dice, Part | Play) else _expression(dice)


def describe_target(target: Target) -> str:
    return f"{_COMPARISONS[target.comparison]} {_expression(target.against)}"


def band_names(bands: Bands) -> tuple[str, ...]:
    """From the lowest band to the highest."""
    return bands.names or _band_totals(bands.thresholds)


def _band_totals(thresholds: tuple[int, ...]) -> tuple[str, ...]:
    between = [
        str(low) if low + 1 == above else f"{low} to {above - 1}"
        for low, above in pairwise(thresholds)
    ]
    return f"{thresholds[0] - 1} or less", *between, f"{thresholds[-1]} or more"


def _part(part: Part | Play) -> str:
    text = describe_check(part.check) if isinstance(part, Play) else _with_goal(part)
    return f"{part.repeats} separate rolls of {text}" if part.repeats > 1 else text


def _with_goal(part: Part) -> str:
    text = _expression(part.expression)
    match part.goal:
        case None:
            pass
        case Target():
            text += f", needing {describe_target(part.goal)}"
        case Bands():
            bands = _band_totals(part.goal.thresholds)
            if names := part.goal.names:
                bands = tuple(f"{name} ({each})" for name, each in zip(names, bands, strict=True))
            text += f", in the bands {_listed(bands)}"
        case _:
            assert_never(part.goal)
    return text


def _expression(node: Expression) -> str:
    match node:
        case Number():
            return str(node.value)
        case Pool():
            return _pool(node)
        case Sum():
            return _sum(node)
        case Negation(Number(value)):
            return f"-{value}"
        case Negation():
            return f"minus {_operand(node.operand)}"
        case Labelled():
            return f"{_operand(node.operand)} [{node.label}]"
        case Product():
            return " times ".join(map(_operand, node.factors))
        case Quotient():
            division = f"{_operand(node.dividend)} divided by {_operand(node.divisor)}"
            return f"{division}, {_ROUNDINGS[node.rounding]}"
        case Absolute():
            return f"the absolute value of {_operand(node.operand)}"
        case Extreme():
            return f"the {node.end} of {_members(node.members)}"
        case Group():
            whole = "the separate totals of" if node.selections else "the total of"
            selections = [_selection(selection) for selection in node.selections]
            return ", ".join([f"{whole} {_members(node.members)}", *selections])
        case Check():
            test = f"{_COMPARISONS[node.comparison]} {_operand(node.right)}"
            return f"1 if {_operand(node.left)} is {test}, otherwise 0"
        case _:
            assert_never(node)


def _sum(node: Sum) -> str:
    first = node.terms[0]
    text = _expression(first) if isinstance(first, Pool | Negation) else _operand(first)
    if isinstance(first, Pool) and not _is_simple(first):
        text += ","
    for term in node.terms[1:]:
        if isinstance(term, Negation):
            text += f" minus {_operand(term.operand)}"
        else:
            text += f" plus {_operand(term)}"
    return text


def _members(members: tuple[Expression, ...]) -> str:
    return _listed([_operand(member) for member in members])


def _operand(node: Expression) -> str:
    text = _expression(node)
    return text if _is_simple(node) else f"({text})"


def _is_simple(node: Expression) -> bool:
    if isinstance(node, Pool):
        return not node.modifiers and node.counting is None
    return isinstance(node, Number | Labelled)


def _pool(pool: Pool) -> str:
    clauses = [_dice(pool.count, pool.die)]
    # Once a die can count as something that is not on it, its faces no longer tell the story.
    die: Die | None = pool.die
    for modifier in pool.modifiers:
        clauses.append(_modifier(modifier, die))
        if _leaves_faces(modifier, pool.die):
            die = None
    if pool.counting:
        clauses.append(f"counting a success for each {_faces([pool.counting.success], die, 'or')}")
        if failure := pool.counting.failure:
            clauses.append(f"taking one away for each {_faces([failure], die, 'or')}")
    return ", ".join(clauses)


def _selection(selection: Selection) -> str:
    action = "keeping" if keeps(selection) else "dropping"
    amount = "" if selection.count == 1 else f" {selection.count}"
    return f"{action} the {selection.end}{amount}"


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _dice(count: int, die: Die) -> str:
    noun = "die" if count == 1 else "dice"
    if die.is_numbered:
        return f"{count} size-{die.sides} {noun}"
    if die == FATE:
        return f"{count} Fate {noun}"
    return f"{count} {noun} with faces {{{', '.join(map(str, die.faces))}}}"


def _modifier(modifier: Modifier, die: Die | None) -> str:
    match modifier:
        case Keep() | Drop():
            return _selection(modifier)
        case Reroll():
            often = "once" if modifier.once else "every time"
            return f"rerolling {_faces(modifier.conditions, die)} {often}"
        case Explode():
            return _EXPLOSIONS[modifier.kind].format(_faces([modifier.condition], die))
        case Clamp():
            side = "below" if modifier.end is End.LOWEST else "above"
            return f"treating any face {side} {modifier.limit} as {modifier.limit}"
        case _:
            assert_never(modifier)


def _leaves_faces(modifier: Modifier, die: Die) -> bool:
    match modifier:
        case Keep() | Drop() | Reroll():
            return False
        case Clamp():
            return modifier.limit not in die.faces
        case Explode():
            return modifier.kind in (Explosion.COMPOUND, Explosion.PENETRATE)
        case _:
            assert_never(modifier)


def _faces(conditions: Sequence[Condition], die: Die | None, conjunction: str = "and") -> str:
    names = [name for condition in conditions for name in _names(condition, die)]
    return _listed(list(dict.fromkeys(names)), conjunction)


def _names(condition: Condition, die: Die | None) -> list[str]:
    faces = matching_faces(die, condition) if die else ()
    if isinstance(faces, list):
        faces = list(dict.fromkeys(faces))
    if len(faces) > _MOST_NAMED:
        return [f"{faces[0]} to {faces[-1]}"]
    if faces:
        return [str(face) for face in faces]
    low, high = matched_by(condition)
    if low == high:
        return [str(low)]
    return [f"{low} or more" if high == ENDLESS else f"{high} or less"]


def is_plain_sum(expression: Expression) -> bool:
    """Whether this only adds and subtracts numbers and unmodified numbered dice."""
    if isinstance(expression, Pool):
        return expression.die.is_numbered and not expression.modifiers and not expression.counting
    if isinstance(expression, Number | Sum | Negation | Labelled):
        return all(map(is_plain_sum, children(expression)))
    return False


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
        ruled = (pool for pool in pools(expression) if not _is_simple(pool))
        words = "; ".join(dict.fromkeys(map(_pool, ruled)))
    return words if len(words) <= _LONGEST_GLOSS else ""


def counts_successes(expression: Expression) -> bool:
    """Whether the total is a number of successes: counted dice, perhaps with some added."""
    if isinstance(expression, Pool):
        return expression.counting is not None
    if not isinstance(expression, Sum | Negation | Labelled):
        return False
    rolled = [term for term in children(expression) if any(pools(term))]
    return bool(rolled) and all(map(counts_successes, rolled))


def remarks(part: Part) -> tuple[str, ...]:
    """Sentences about anything that the player may have meant in another way."""
    dice = [pool.die for expression in part.expressions for pool in pools(expression)]
    return tuple(remark for die, remark in _DIGIT_DICE.items() if die in dice)
