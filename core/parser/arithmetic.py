"""Reads an expression by recursive descent.

    sum    = term (("+" | "-") term)*
    term   = factor (("*" | "/" | "x") factor)*
    factor = sign* (decimal | atom label?)
    atom   = saved roll | pool | number | brackets | function

Spellings of the same roll give the same tree: signs cancel, a term of 0 is left out, and a sum
that is added needs no brackets.
"""

import re

from core.expression import (
    Absolute,
    Check,
    Comparison,
    End,
    Expression,
    Extreme,
    Group,
    Labelled,
    Number,
    Pool,
    Rounding,
    Sum,
    Target,
)
from core.limits import MAX_NESTING
from core.parser import leftovers
from core.parser.ambiguities import AFTER_COUNTS, AFTER_OTHERS, OPENS_INNER, Standing
from core.parser.cursor import (
    COMPARISON,
    DIE,
    DIE_LETTER,
    FUNCTIONS,
    NEXT_COMPARISON,
    WORD_END,
    Cursor,
    versus,
)
from core.parser.pools import read_pool, read_selections
from core.parser.products import Factor, Products, Ratio, bare, is_zero, negated, stray_decimal
from core.parser.saved_names import SavedNames
from core.parser.size import too_deep

# Every factor is followed by a look for what joins it to the next, so all those share a pattern.
# `-L` and `-H` drop a die.
_JOINT = re.compile(
    rf"\s*(?:(\+|-(?!\s*[lh](?!\w)))|(\\?\*|/|x(?=\s*(?:\.?[0-9]|[({{]|-[0-9]|{DIE})))|(\[))"
)
_ATOM = re.compile(
    rf"""\s*(?:
        (?P<count>[0-9]*){DIE_LETTER}(?P<size>[0-9]+|[%f{{])
      | (?P<whole>[0-9]*)\.(?P<decimals>[0-9]+)
      | (?P<number>[0-9]+)
      | (?P<signs>[+-][\s+-]*)
      | (?P<bracket>[({{])
      | (?P<word>[^\W0-9]+)
    )""",
    re.VERBOSE,
)
_LABEL = re.compile(r"([^\[\]]*)\]")
_TEST = re.compile(rf"\s*(?:vs{WORD_END}\.?\s*({COMPARISON})?|({COMPARISON}))")
_SELECTION = re.compile(r"[kd][hl]?[0-9]|[kd][hl]")
_OPEN = re.compile(r"\s*\(")
_AFTER_MEMBER = re.compile(r"\s*([,)}])")

_CLOSING = {"(": ")", "{": "}"}
_EXTREMES = {"max": End.HIGHEST, "min": End.LOWEST}


class Arithmetic:
    __slots__ = ("_cursor", "_depth", "_names", "_platonic", "_products")

    def __init__(self, cursor: Cursor, platonic: bool, names: SavedNames | None) -> None:
        self._cursor = cursor
        self._platonic = platonic
        self._names = names
        self._products = Products(cursor)
        self._depth = 0

    def read_sum(self, standing: Standing) -> Expression:
        terms: list[Expression] = []
        subtracting = False
        while True:
            term, joint = self._term(standing)
            signed = negated(term) if subtracting else term
            if isinstance(signed, Sum):
                terms += signed.terms
            elif not is_zero(signed):
                terms.append(signed)
            if joint is None:
                break
            self._cursor.at = joint.end()
            subtracting = joint[1] == "-"
            if standing is not AFTER_OTHERS:
                standing = AFTER_COUNTS if _is_count(term) else AFTER_OTHERS
        if len(terms) > 1:
            return Sum(tuple(terms))
        return terms[0] if terms else Number(0)

    def read_target(self) -> Target | None:
        test = self._cursor.take(_TEST)
        if test is None:
            return None
        comparison = Comparison(test[1] or test[2] or Comparison.AT_LEAST)
        return Target(comparison, self.read_sum(OPENS_INNER))

    def _term(self, standing: Standing) -> tuple[Expression, re.Match[str] | None]:
        """A term, and the plus or minus that follows it, not yet taken."""
        cursor = self._cursor
        start = cursor.at
        value, joint = self._factor(standing)
        if joint is None or joint[1]:
            if isinstance(value, Ratio):
                raise stray_decimal(cursor, start, cursor.at)
            return value, joint
        factors = [Factor(value, False, start, cursor.at)]
        while joint and joint[2]:
            operator = joint
            cursor.at = operator.end()
            value, joint = self._factor(AFTER_OTHERS)
            if operator[2] == "x" and not _is_bare_number(value):
                message = "The letter x multiplies only by a plain number. Write * for this."
                raise cursor.refusal(message, *operator.span(2), "*")
            factors.append(Factor(value, operator[2] == "/", operator.start(), cursor.at))
        return self._products.join(factors), joint

    def _factor(self, standing: Standing) -> tuple[Expression | Ratio, re.Match[str] | None]:
        """A factor, and the operator that follows it, not yet taken."""
        cursor = self._cursor
        value: Expression | Ratio | None = self._names.take_term() if self._names else None
        if value is None:
            found = cursor.take(_ATOM)
            if found is None:
                raise leftovers.missing_term(cursor)
            if found.lastgroup == "signs":
                return self._signed(found, standing)
            value = self._atom(found, standing)
        joint = cursor.peek(_JOINT)
        if joint and joint[3]:
            value = self._labelled(value, joint)
            joint = cursor.peek(_JOINT)
            if joint and joint[3]:
                raise cursor.refusal("A term takes one label.", *joint.span())
        return value, joint

    def _signed(
        self, signs: re.Match[str], standing: Standing
    ) -> tuple[Expression | Ratio, re.Match[str] | None]:
        minuses = signs[0].count("-")
        if minuses + signs[0].count("+") > MAX_NESTING:
            raise self._cursor.place(too_deep(), *signs.span())
        if minuses % 2 == 0:
            return self._factor(standing)
        if standing is not AFTER_COUNTS:
            standing = AFTER_OTHERS
        value, joint = self._factor(standing)
        if isinstance(value, Ratio):
            return Ratio(-value.numerator, value.denominator), joint
        return negated(value), joint

    def _atom(self, found: re.Match[str], standing: Standing) -> Expression | Ratio:
        match found.lastgroup:
            case "size":
                return read_pool(self._cursor, found, standing, self._platonic)
            case "number":
                return Number(self._cursor.number(found, "number"))
            case "decimals":
                return Ratio.of(found["whole"], found["decimals"])
            case "bracket":
                return self._bracketed(found["bracket"], found.start("bracket"))
            case _:
                return self._word(found["word"], found.start("word"))

    def _labelled(self, value: Expression | Ratio, opening: re.Match[str]) -> Labelled:
        cursor = self._cursor
        if isinstance(value, Ratio):
            raise cursor.refusal("A decimal cannot take a label.", *opening.span())
        cursor.at = opening.end()
        found = cursor.take(_LABEL)
        if found is None or not found[1].strip():
            message = "A label is some text between square brackets, as in 2d6[fire]."
            raise cursor.refusal(message, opening.start(), cursor.at, has_example=True)
        if isinstance(value, Pool) and value.count > 1:
            self._check_no_comparison()
        return Labelled(value, cursor.quoted(*found.span(1)))

    def _word(self, word: str, start: int) -> Expression:
        if word in FUNCTIONS and self._cursor.take(_OPEN):
            return self._function(word, start)
        if self._names and (refusal := self._names.misspelt(start)):
            raise refusal
        raise leftovers.unknown_word(self._cursor, start, is_function=word in FUNCTIONS)

    def _function(self, name: str, start: int) -> Expression:
        cursor = self._cursor
        earlier_divisions = len(self._products.unrounded)
        members = self._members("(", start)
        if name in _EXTREMES:
            if len(members) == 1:
                message = f"{name}() chooses among two or more rolls. For one die of a pool, use k."
                raise cursor.refusal(message, start, cursor.at)
            return Extreme(_EXTREMES[name], members)
        if len(members) > 1:
            raise cursor.refusal(f"{name}() takes one roll, with no comma.", start, cursor.at)
        if name == "abs":
            return Absolute(members[0])
        return self._products.rounded(members[0], Rounding(name), earlier_divisions, start)

    def _bracketed(self, bracket: str, start: int) -> Expression:
        members = self._members(bracket, start)
        if len(members) == 1:
            # Roll20 applies what follows such braces to each die inside, so nothing may follow.
            if bracket == "{":
                self._check_no_comparison()
                self._check_no_selection(members[0], start)
            return members[0]
        selections, kept = read_selections(self._cursor, len(members))
        if kept > 1:
            self._check_no_comparison()
        return Group(members, selections)

    def _members(self, bracket: str, start: int) -> tuple[Expression, ...]:
        cursor = self._cursor
        opened = cursor.at
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise cursor.place(too_deep(), start, opened)
        members = []
        while True:
            member = self.read_sum(OPENS_INNER)
            test = self.read_target()
            members.append(Check(member, test.comparison, test.against) if test else member)
            after = cursor.peek(_AFTER_MEMBER)
            if after is None or after[1] not in (",", _CLOSING[bracket]):
                raise leftovers.unclosed(cursor, opened - 1, _CLOSING[bracket])
            cursor.at = after.end()
            if after[1] != ",":
                self._depth -= 1
                return tuple(members)

    def _check_no_selection(self, member: Expression, start: int) -> None:
        cursor = self._cursor
        if isinstance(member, Pool) and cursor.peek(_SELECTION):
            message = "To keep or drop dice of one pool, leave out the braces."
            raise cursor.refusal(message, start, cursor.at, cursor.quoted(start + 1, cursor.at - 1))

    def _check_no_comparison(self) -> None:
        if comparison := self._cursor.peek(NEXT_COMPARISON):
            message = "Other tools would count successes here. To test the total, write vs."
            raise self._cursor.refusal(message, *comparison.span(), versus(comparison[1]))


def _is_count(term: Expression) -> bool:
    term = bare(term)
    return isinstance(term, Pool) and term.counting is not None


def _is_bare_number(value: Expression | Ratio) -> bool:
    return isinstance(value.operand if isinstance(value, Labelled) else value, Number | Ratio)
