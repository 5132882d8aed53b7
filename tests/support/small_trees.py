"""Trees small enough to roll in every possible way, with modifiers in any order."""

from hypothesis import strategies as st

from core.dice.expression import (
    FATE,
    Absolute,
    Check,
    Clamp,
    Comparison,
    Condition,
    Count,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Extreme,
    Group,
    If,
    Keep,
    KeepMiddle,
    Labelled,
    Let,
    Limited,
    Matches,
    Measured,
    Negation,
    Number,
    OfAKind,
    Pool,
    Product,
    Quotient,
    Remainder,
    Reroll,
    RolledPool,
    Rounding,
    Sorted,
    Straight,
    Sum,
    Unique,
    Use,
    adds_dice,
)
from core.dice.trees import measuring

DICE = [*map(Die.numbered, (2, 3, 4)), FATE, Die((1, 1, 4)), Die((-2, 0, 6))]

ends = st.sampled_from(End)
comparisons = st.sampled_from(Comparison)
selections = st.builds(Keep, ends, st.integers(1, 3)) | st.builds(Drop, ends, st.integers(1, 2))


def conditions(die):
    """Conditions that some faces meet and some do not."""
    every = [Condition(comparison, face) for comparison in Comparison for face in die.faces]
    return st.sampled_from([c for c in every if 0 < sum(map(c.matches, die.faces)) < die.sides])


@st.composite
def pools(draw, endless=False, most_dice=3, most_modifiers=4):
    die = draw(st.sampled_from(DICE))
    kinds = st.sampled_from(Explosion) if endless else st.just(Explosion.ONCE)
    modifier = st.one_of(
        selections,
        st.builds(Reroll, st.tuples(conditions(die)), st.booleans() if endless else st.just(True)),
        st.builds(Clamp, ends, st.sampled_from(die.faces)),
        st.builds(Explode, kinds, conditions(die)),
    )
    modifiers = draw(st.lists(modifier, max_size=most_modifiers))
    counting = st.builds(Count, conditions(die), st.none() | conditions(die))
    return Pool(draw(st.integers(1, most_dice)), die, tuple(modifiers), draw(st.none() | counting))


def _branches(operands):
    several = st.lists(operands, min_size=2, max_size=3).map(tuple)
    divisors = st.sampled_from([Number(2), Number(3), Negation(Number(2)), Pool(1, DICE[1])])
    return st.one_of(
        st.builds(Sum, several),
        st.builds(Product, several),
        st.builds(Negation, operands),
        st.builds(Absolute, operands),
        st.builds(Labelled, operands, st.just("fire")),
        st.builds(Quotient, operands, divisors, st.sampled_from(Rounding)),
        st.builds(Extreme, ends, several),
        st.builds(Group, several, st.lists(selections, max_size=2).map(tuple)),
        st.builds(Check, operands, comparisons, operands),
    )


def expressions(endless=False):
    leaves = pools(endless, most_dice=2, most_modifiers=1) | st.builds(Number, st.integers(0, 9))
    return st.recursive(leaves, _branches, max_leaves=4)


@st.composite
def joint_pools(draw, most_modifiers=3):
    """Uncounted, and with no explosion that could go on for ever."""
    die = draw(st.sampled_from(DICE))
    rerolls = st.builds(Reroll, st.tuples(conditions(die)), st.booleans())
    explosions = st.builds(Explode, st.sampled_from(Explosion), conditions(die))
    modifier = st.one_of(
        selections | st.builds(KeepMiddle, st.integers(1, 2)),
        st.builds(Limited, rerolls | explosions, st.integers(1, 2)),
        st.builds(Clamp, ends, st.sampled_from(die.faces)),
        st.just(Unique()),
    )
    count = most = draw(st.integers(1, 3))
    modifiers = []
    for each in draw(st.lists(modifier, max_size=most_modifiers)):
        most += each.limit if adds_dice(each) else 0
        if each != Unique() or most <= len(set(die.faces)):
            modifiers.append(each)
    return Pool(count, die, tuple(modifiers))


@st.composite
def rolled_pools(draw):
    like = draw(joint_pools(most_modifiers=1))
    count = Sum((Pool(1, Die.numbered(like.count + 1)), Negation(Number(1))))
    if like.die.is_numbered and Unique() not in like.modifiers and draw(st.booleans()):
        return RolledPool(
            draw(st.sampled_from([count, Number(like.count)])), Pool(1, like.die), like
        )
    return RolledPool(count, None, like)


@st.composite
def wider_expressions(draw):
    """Rolled counts, measures, branches, remainders and names."""
    met = conditions(DICE[2])
    measures = st.one_of(
        st.builds(Count, met, st.none() | met, st.none() | met),
        st.builds(Matches, st.integers(2, 3), st.none() | met),
        st.sampled_from([OfAKind(), Straight()]),
    )
    some_selections = st.lists(selections, max_size=1).map(tuple)
    small = st.builds(Pool, st.just(1), st.sampled_from(DICE)) | st.builds(
        Number, st.integers(0, 4)
    )
    groups = st.builds(Group, st.lists(small, min_size=2, max_size=3).map(tuple), some_selections)
    source = draw(joint_pools(most_modifiers=2) | rolled_pools() | groups)
    uses = st.builds(Use, st.just("p"), st.just(source), some_selections)
    looks = uses | st.builds(Measured, uses, measures)
    divisors = st.sampled_from([Number(3), Negation(Number(3)), Pool(1, DICE[1])])
    bodies = st.one_of(
        st.builds(Sum, st.tuples(looks, st.builds(Negation, looks))),
        st.builds(Product, st.tuples(looks, looks)),
        st.builds(If, looks | st.builds(Check, looks, comparisons, small), small, looks),
        st.builds(Remainder, looks, divisors),
    )
    measured = st.builds(measuring, st.just(source), measures)
    named = st.builds(Let, st.just("p"), st.just(source), bodies)
    whole = (
        st.just(source) if isinstance(source, Group) else st.builds(Sorted, st.just(source), ends)
    )
    return draw(whole | measured | named)
