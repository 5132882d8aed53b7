"""The fairness benchmark leaves out nothing that a member can send, and can report a miss."""

import pytest
from discord.app_commands import Command

from benchmarks.fairness import SCENARIOS, row
from bot.cogs import COGS
from bot.kit.payloads import Payload, SubmitSheet, SubmitTable


def registered():
    for cog in COGS:
        for command in cog().walk_app_commands():
            if isinstance(command, Command):
                name = f"/{command.qualified_name}"
                yield name
                yield from (f"type {name} {p.name}" for p in command.parameters if p.autocomplete)
    for kind in Payload.__subclasses__():
        yield (
            f"submit {kind.action}"
            if kind in (SubmitTable, SubmitSheet)
            else f"press {kind.action}"
        )


def test_every_command_button_and_autocomplete_has_a_scenario():
    names = [scenario.name for scenario in SCENARIOS]
    assert len(set(names)) == len(names)
    assert {name.partition(":")[0] for name in names} == set(registered())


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
