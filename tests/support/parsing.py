"""Shortcuts for tests of the parser."""

import pytest

from core.dice.expression import only_part
from core.errors import DicestatError
from core.parser import parse


def expression(text):
    return only_part(parse(text)).expression


def refusal(text, kind=DicestatError, *, platonic=False):
    with pytest.raises(kind) as caught:
        parse(text, platonic=platonic)
    return caught.value


def pointed_at(error):
    return error.text[slice(*error.span)]
