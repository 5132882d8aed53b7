"""Drives real code through every possible sequence of draws."""

from collections import defaultdict
from fractions import Fraction

from core.dice.expression import only_part
from core.roller import roll_once


class TooManyDrawsError(Exception):
    pass


class Scripted:
    """A randomizer that follows a script of draws, and then draws zeros."""

    def __init__(self, script=(), most_draws=None):
        self.script = list(script)
        self.stops = []
        self.most_draws = most_draws

    def randrange(self, stop):
        place = len(self.stops)
        if place == self.most_draws:
            raise TooManyDrawsError
        self.stops.append(stop)
        if place == len(self.script):
            self.script.append(0)
        return self.script[place]


def showing(*faces):
    """A randomizer under which numbered dice show these faces, in this order."""
    return Scripted([face - 1 for face in faces])


def every_result(action, most_draws=None):
    """The exact chance of each result of `action(randomizer)`.

    Sequences longer than `most_draws` are abandoned, so the chances then add up to less than 1.
    """
    ways = defaultdict(int)
    script = []
    while True:
        randomizer = Scripted(script, most_draws)
        try:
            result = action(randomizer)
        except TooManyDrawsError:
            pass
        else:
            ways[result, tuple(randomizer.stops)] += 1
        script = randomizer.script
        while script and script[-1] + 1 == randomizer.stops[len(script) - 1]:
            script.pop()
        if not script:
            break
        script[-1] += 1
    chances = defaultdict(Fraction)
    for (result, stops), count in ways.items():
        chance = Fraction(count)
        for stop in stops:
            chance /= stop
        chances[result] += chance
    return dict(chances)


def tally(dice, most_draws=None):
    """The chance of each total, according to the roller."""
    part = only_part(dice)
    return every_result(lambda randomizer: roll_once(part, randomizer).total, most_draws)
