"""The canonical spelling of a tree, which parses back to that very tree.

Nothing is spelt in a way that depends on its surroundings: a count is always `cs`, and a test
takes `vs` wherever a bare comparison could be taken for one.
"""

import re
from typing import assert_never

from core.expression import (
    D20,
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
    keeps,
    pools,
)
from core.faces import lowest_face, top_face
from core.reading.game_forms import spell_check


def spell(dice: Dice) -> str:
    if isinstance(dice, Request):
        return "; ".join(map(_part, dice.parts))
    return _part(dice) if isinstance(dice, Part | Play) else _expression(dice, False)


def _part(part: Part | Play) -> str:
    text = spell_check(part.check) if isinstance(part, Play) else _with_goal(part)
    if part.repeats > 1:
        text = f"{part.repeats}x {text}"
    if not part.comment:
        return text
    # `6 # 4d6` would be a repeat.
    return f"({text}) # {part.comment}" if text.isdigit() else f"{text} # {part.comment}"


def _with_goal(part: Part) -> str:
    text = _expression(part.expression, False)
    match part.goal:
        case None:
            pass
        case Target():
            text += _versus(part.goal.comparison) + _target(part.goal.against)
        case Bands():
            text += " vs " + ",".join(map(str, part.goal.thresholds))
            if part.goal.names:
                text += " as " + ", ".join(part.goal.names)
        case _:
            assert_never(part.goal)
    return text


def _target(against: Expression) -> str:
    text = _expression(against, False)
    # `vs 7-9` could be a band.
    return f"({text})" if re.fullmatch("[0-9]+-[0-9]+", text) else text


def _expression(node: Expression, rounded: bool) -> str:
    """`rounded` holds inside a rounding function, where every division must name its own."""
    match node:
        case Number():
            return str(node.value)
        case Pool():
            return _pool(node)
        case Sum():
            first, *rest = node.terms
            return _inside(first, rounded, Sum) + "".join(_term(term, rounded) for term in rest)
        case Negation():
            return "-" + _inside(node.operand, rounded, Sum, Product, Quotient)
        case Labelled():
            operand = _inside(node.operand, rounded, Sum, Product, Quotient, Negation, Labelled)
            return f"{operand}[{node.label}]"
        case Product():
            first, *rest = node.factors
            later = [_inside(factor, rounded, Sum, Product, Quotient) for factor in rest]
            return "*".join([_inside(first, rounded, Sum, Product), *later])
        case Quotient():
            return _quotient(node, rounded)
        case Absolute():
            return f"abs({_expression(node.operand, rounded)})"
        case Extreme():
            name = "max" if node.end is End.HIGHEST else "min"
            return f"{name}({_members(node.members, rounded)})"
        case Group():
            selections = "".join(map(_selection, node.selections))
            return f"{{{_members(node.members, rounded)}}}{selections}"
        case Check():
            return _check(node, rounded)
        case _:
            assert_never(node)


def _inside(node: Expression, rounded: bool, *looser: type[Expression]) -> str:
    """An operand, in parentheses if it is of a kind that binds more loosely than its place."""
    text = _expression(node, rounded)
    is_function = isinstance(node, Quotient) and _names_rounding(node, rounded)
    return f"({text})" if isinstance(node, looser) and not is_function else text


def _term(term: Expression, rounded: bool) -> str:
    if isinstance(term, Negation):
        return "-" + _inside(term.operand, rounded, Sum)
    return "+" + _inside(term, rounded, Sum)


def _members(members: tuple[Expression, ...], rounded: bool) -> str:
    return ",".join(_expression(member, rounded) for member in members)


def _names_rounding(node: Quotient, rounded: bool) -> bool:
    # A plain fraction is refused as a factor unless it says that it rounds.
    is_fraction = next(pools(node), None) is None
    return rounded or node.rounding is not Rounding.DOWN or is_fraction


def _quotient(node: Quotient, rounded: bool) -> str:
    named = _names_rounding(node, rounded)
    dividend = _inside(node.dividend, named, Sum)
    text = f"{dividend}/{_inside(node.divisor, named, Sum, Product, Quotient)}"
    return f"{node.rounding}({text})" if named else text


def _check(node: Check, rounded: bool) -> str:
    left = node.left
    last = left.terms[-1] if isinstance(left, Sum) else left
    ends_in_number = isinstance(last.operand if isinstance(last, Negation) else last, Number)
    is_one_die = isinstance(left, Pool) and left == Pool(1, left.die)
    test = node.comparison if ends_in_number or is_one_die else _versus(node.comparison)
    return f"({_expression(left, rounded)}{test}{_expression(node.right, rounded)})"


def _versus(comparison: Comparison) -> str:
    return " vs " if comparison is Comparison.AT_LEAST else f" vs {comparison}"


def _pool(pool: Pool) -> str:
    text = f"{pool.count}d{_size(pool.die)}"
    for modifier in pool.modifiers:
        if isinstance(modifier, Explode) and text.endswith("!"):
            # Or else `!` and `!` would run together into `!!`.
            text += _condition(Condition(Comparison.EQUAL, top_face(pool.die)))
        text += _modifier(modifier, pool.die)
    return text if pool.counting is None else text + _count(pool.counting, pool)


def _size(die: Die) -> str:
    if die.is_numbered:
        return str(die.sides)
    return "F" if die == FATE else "{" + ",".join(map(str, die.faces)) + "}"


def _modifier(modifier: Modifier, die: Die) -> str:
    match modifier:
        case Keep() | Drop():
            return _selection(modifier)
        case Reroll():
            name = "ro" if modifier.once else "rr"
            return "".join(name + _condition(condition) for condition in modifier.conditions)
        case Explode():
            on_top_face = modifier.condition == Condition(Comparison.EQUAL, top_face(die))
            return modifier.kind.value + ("" if on_top_face else _condition(modifier.condition))
        case Clamp():
            return f"{'mi' if modifier.end is End.LOWEST else 'ma'}{modifier.limit}"
        case _:
            assert_never(modifier)


def _selection(selection: Selection) -> str:
    action = "k" if keeps(selection) else "d"
    return f"{action}{'h' if selection.end is End.HIGHEST else 'l'}{selection.count}"


def _count(count: Count, pool: Pool) -> str:
    success, failure = count.success, count.failure
    text = f"cs{success.comparison}{success.number}"
    if pool.die == D20 and (pool.count == 1 or pool.modifiers):
        # `cs` is refused on a single d20, and `t` is not.
        text = "t" + text.removeprefix("cs").removeprefix(">=")
    if failure is None:
        return text
    if failure == Condition(Comparison.EQUAL, lowest_face(pool.die)):
        return f"{text}f{_condition(failure)}"
    return f"{text}f{failure.comparison}{failure.number}"


def _condition(condition: Condition) -> str:
    if condition.comparison is Comparison.EQUAL and condition.number >= 0:
        return str(condition.number)
    return f"{condition.comparison}{condition.number}"
