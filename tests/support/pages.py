"""Seeded pages that use all of the rules language on few, small dice; and every draw of a check."""

from collections import Counter
from fractions import Fraction
from math import prod

from core.dice.odds import Method
from core.parser import parse
from core.questions.pages import read_pages
from core.systems import with_pages
from tests.support.enumeration import Scripted

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")


def check_on(page, typed):
    return with_pages(tuple(read_pages(page).values()), parse, typed).plays[0].check


class Writer:
    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice
        self.rolls, self.names, self.symbolic = [], ["n", "on"], set()

    def some(self, rolls=None):
        roll = self.pick(rolls or self.rolls)
        if roll in self.symbolic and self.chance.random() < 0.5:
            return f"{roll} has {self.pick(('sun', 'moon'))}"
        bound = self.pick((1, 2, 2, 3, 3, 5, self.pick(self.names)))
        test = f" {self.pick(COMPARISONS)} {bound}"
        return roll + self.pick(("", test, test, " = 2..3"))

    def value(self, depth=2):
        def inner():
            return self.value(depth - 1)

        leaves = (
            lambda: str(self.chance.randint(-1, 4)),
            lambda: self.pick(self.names),
            lambda: self.pick(self.names[-3:]),
            lambda: f"{self.pick(('count', 'count', 'sum', 'ofakind'))}({self.some()})",
            lambda: f"{self.pick(('highest', 'lowest'))}({self.some()}, {self.pick('112n')})",
        )
        branches = (
            lambda: f"({inner()} {self.pick('++--*/%')} {inner()})",
            lambda: f"({inner()} {self.pick('+-*/%')} {self.pick('23')})",
            lambda: f"({self.test(depth - 1)})",
            lambda: f"{self.pick(('min', 'max'))}({inner()}, {inner()})",
            lambda: f"if({self.test(depth - 1)}, {inner()}, {inner()})",
            lambda: f"{self.pick(('abs', 'before', 'best', '-'))}({inner()})",
        )
        return self.pick(leaves + branches * 2 if depth > 0 else leaves)()

    def test(self, depth=1):
        if depth > 0 and self.chance.random() < 0.4:
            joint = self.pick(("and", "or", "and not"))
            return f"{self.test(depth - 1)} {joint} {self.test(depth - 1)}"
        against = self.pick(("1", "2", "3", "4", "vs", self.value(0)))
        return f"{self.value(depth)} {self.pick(COMPARISONS)} {against}"

    def roll(self, name, count):
        die = self.pick(("2", "3", "3", "4", "{-1..1}", "{0, 2, 2}", "{omen}"))
        endless = ("!", "!!", "ro<=1!", "ro<=1!!") if die in "34" else ()
        dice = f"{count}d{die}{self.pick(('', '', '', '', 'ro<=1', *endless))}"
        self.symbolic |= {name} if die == "{omen}" else set()
        self.rolls.append(name)
        self.names.append(name)
        return f"roll {name} = {dice}{self.pick(('', '', '', ', 1d2', ', typed'))}"

    def action(self, rolls):
        count = self.pick(("1", "2", "highest 1", f"({self.value(0)})"))
        added = self.pick(("1", f"(min({self.value(0)}, 1))"))
        some = self.some(rolls)
        return self.pick(
            (f"reroll {some}", f"reroll {count} of {some}", f"add {added} to {rolls[0]}")
        )


def generated_page(chance):
    """The page, and a check of it."""
    write, pick = Writer(chance), chance.choice
    lines = ["game trial: Trial", "takes n 0..2", "flag on", "option vs 0..6"]
    lines += ["option typed dice = 0", "die omen = sun, 1 sun moon, 2 moon moon"]
    lines += [write.roll(name, pick(("1", "2", "(n)"))) for name in "ab"[: pick((1, 1, 2))]]
    first = [*write.rolls]
    if chance.random() < 0.3:
        test = write.test(0).replace("vs", "2")
        lines.append(f"{write.roll('c', 1)} if {test}")
    write.names += ["pushed", "one"]
    lines += [f"let x = {write.value()}", f"score = {write.value(1)} + {pick(('x', '0'))}"]
    write.names += ["x", "score"]
    lines += [f"fail worst if {write.test()}", f"fail bad if {write.test()}", "pass good"]
    write.names.append("bad")
    lines += [f"event odd if {write.test()}", "push worst, bad", "repeat one"]
    for key, test in (("one", write.test(0)), ("two", "1")):
        actions = ", ".join(write.action(first) for _ in range(pick((0, 1, 1, 1, 2))))
        lines.append(f"button {key} if {test}{': ' * bool(actions)}{actions}")
    lines += ["ceiling 6"] * pick((0, 0, 1))
    # Only a sum has any use for a number among typed dice.
    lines.append(f"let sums = {' + '.join(write.rolls)}")
    options = pick(("", "vs 2", "vs 3 push", "on vs 1 push", "typed 1-1d2 vs 2 push"))
    return "\n".join(lines), f"trial {pick('0122')} {options}"


def tally_of(roll, rarest=200_000):
    """The chance of each verdict. Chains have no end, so the rarest paths are left out."""
    paths, waiting = Counter(), [[]]
    while waiting:
        given = waiting.pop()
        draws = Scripted(given)
        paths[roll(draws).verdict, prod(draws.stops)] += 1
        for at in range(len(given), len(draws.stops)):
            if prod(draws.stops[: at + 1]) <= rarest:
                waiting += ([*draws.script[:at], other] for other in range(1, draws.stops[at]))
    tally = Counter()
    for (verdict, one_in), count in paths.items():
        tally[verdict] += Fraction(count, one_in)
    return tally


def disagreement(tally, found):
    """Raises if the odds are not those of the draws. Returns the chance left unexplored."""
    outcomes, events, scores = Counter(), Counter(), Counter()
    for (outcome, score, happened), chance in tally.items():
        outcomes[outcome] += chance
        scores[score if None in (score, found.ceiling) else min(score, found.ceiling)] += chance
        events.update(dict.fromkeys(happened, chance))
    unexplored, slack = 1 - tally.total(), 0 if found.method is Method.EXACT else 1e-12
    assert found.method is not Method.ESTIMATED
    for seen, told in (outcomes, found.outcomes), (events, found.events), (scores, found.scores):
        if None in seen:
            assert not told
        elif told or not unexplored:
            for key in {*seen, *told}:
                assert -slack <= told.get(key, 0) - seen[key] <= unexplored + slack, key
    return unexplored
