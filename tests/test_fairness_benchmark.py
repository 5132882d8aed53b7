"""The fairness benchmark leaves out nothing that a member can send, and can report a miss."""

import pytest

from benchmarks.fairness import HOSTILE, SCENARIOS, declared, row
from bot.features import commands
from bot.kit.declaring import Command, Face
from bot.kit.payloads import KINDS


def test_every_button_has_a_scenario_and_every_scenario_has_its_target():
    names = [scenario.name for scenario in SCENARIOS]
    assert len(set(names)) == len(names)
    sent = {each.name for command in commands(Face.DISCORD) for each in declared(command)}
    pressed = {f"press {action}" for action, kind in KINDS.items() if not issubclass(kind, Command)}
    targets = {name.partition(":")[0].replace("submit ", "press ") for name in names}
    assert targets == sent | pressed


def test_a_command_that_needs_options_has_an_example_or_a_hostile_load():
    hostile = {scenario.name for scenario in HOSTILE}
    for command in commands(Face.DISCORD):
        if any(each.is_required for each in command.options(Face.DISCORD)):
            assert command.examples or f"/{command.slash_name}" in hostile, command


@pytest.mark.parametrize(
    ("waits", "expected"),
    [
        ([0.01, 0.02, 0.9], "met"),
        ([0.01, 0.02, 1.1], "MISSED"),
        ([0.01, 0.02, None], "MISSED"),
        ([0.01, 0.04, 0.04], "MISSED"),
    ],
)
def test_each_target_counts(waits, expected):
    assert row("/roll", 0.01, waits, 80).endswith(f"| {expected} |")
