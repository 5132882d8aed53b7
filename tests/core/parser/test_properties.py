"""What holds for every request."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from core.dice.bounds import bounds
from core.dice.reading import describe, spell
from core.errors import DicestatError
from core.parser import parse
from core.roller import roll_once
from tests.support.grammar import accepted, jumbles, requests


@given(accepted(requests))
def test_the_canonical_spelling_parses_back_to_the_same_tree(text):
    request = parse(text)
    assert parse(spell(request)) == request


@given(accepted(requests), st.integers())
def test_a_roll_lies_within_the_bounds(text, seed):
    for part in parse(text).parts:
        low, high = bounds(part.expression)
        total = roll_once(part, Random(seed)).total
        assert low is None or low <= total
        assert high is None or total <= high


@settings(max_examples=400)
@given(jumbles | st.text() | requests, st.booleans())
def test_any_text_gives_a_tree_or_a_refusal_whose_offers_parse(text, platonic):
    try:
        outcome = parse(text, platonic=platonic)
    except DicestatError as error:
        outcome = error
    if isinstance(outcome, DicestatError):
        start, end = outcome.span
        assert outcome.text == text
        assert 0 <= start <= end <= len(text)
        assert all(parse(offer, platonic=platonic).parts for offer in outcome.offers)
    else:
        assert describe(outcome)
