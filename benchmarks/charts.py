"""New charts a second, today's code beside an earlier commit's, by processor time in one run.

python -m benchmarks.charts
"""

import json
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from bot.charts.kinds import Chart
from bot.terminal.sitting import Sitting
from bot.terminal.typed_commands import read_command

BASELINE = "520f4aa"
TARGET = 2
ROUNDS = 3
REPEATS = 4
ROOT = Path(__file__).resolve().parent.parent

# `n` differs each time, so that no chart is drawn twice.
COMMANDS = {
    "Bars": "/stats 3d6+{n}",
    "Bars with a target": "/stats 1d20+{n} adv vs 15",
    "Bars with bands": "/stats 2d6+{n} vs 7,10",
    "Many bars": "/stats 100d100+{n}",
    "Lines": "/compare 2d6+{n} # sword; 1d12+{n} # axe; 3d4+{n} # darts",
    "Damage and trend": "/attack bonus:5 ac:15 damage:1d8+{n}",
    "Shares": "/table show file:table",
}

# Run with either code on the path. The baseline has the same kinds of chart under another name.
MEASURE = """
import importlib.util, json, pickle, sys, time
from bot.charts import draw

if not importlib.util.find_spec("bot.charts.kinds"):
    sys.modules["bot.charts.kinds"] = sys.modules["bot.charts.model"]
seconds = {}
for name, (first, *charts) in pickle.load(sys.stdin.buffer).items():
    draw(first)
    started = time.process_time()
    for chart in charts:
        draw(chart)
    seconds[name] = (time.process_time() - started) / len(charts)
print(json.dumps(seconds))
"""


def charts_of(command: str) -> list[Chart]:
    charts = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for n in range(REPEATS + 1):
            Path("table").write_text("\n".join(f"Thing {n}{at}: {n + at}" for at in range(1, 11)))
            sitting = Sitting()
            reply = sitting.run(read_command(command.format(n=n)).answer(sitting)).reply
            charts += [card.chart for card in reply.cards]
    return charts


def unpack_baseline(folder: Path) -> None:
    try:
        archive = subprocess.run(
            ["git", "archive", BASELINE], cwd=ROOT, capture_output=True, check=True
        )
    except FileNotFoundError:
        sys.exit(f"This benchmark needs git, to fetch commit {BASELINE}.")
    except subprocess.CalledProcessError:
        sys.exit(f"This benchmark needs a clone whose history has commit {BASELINE}.")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def one_round(code: Path, charts: bytes) -> dict[str, float]:
    printed = subprocess.check_output(
        [sys.executable, "-c", MEASURE],
        input=charts,
        cwd=code,
        env=os.environ | {"PYTHONPATH": str(code)},
    )
    seconds: dict[str, float] = json.loads(printed)
    return seconds


def medians(rounds: tuple[dict[str, float], ...]) -> dict[str, float]:
    return {name: statistics.median(each[name] for each in rounds) for name in COMMANDS}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        unpack_baseline(Path(folder))
        charts = pickle.dumps({name: charts_of(command) for name, command in COMMANDS.items()})
        rounds = [(one_round(Path(folder), charts), one_round(ROOT, charts)) for _ in range(ROUNDS)]
    old, new = map(medians, zip(*rounds, strict=True))
    print(f"| New charts a second | {BASELINE} | Today | Ratio |\n|---|---|---|---|")
    for name in COMMANDS:
        print(
            f"| {name} | {1 / old[name]:.1f} | {1 / new[name]:.1f} | {old[name] / new[name]:.1f} |"
        )
    before, now = (1 / statistics.mean(seconds.values()) for seconds in (old, new))
    print(f"| The mix | {before:.1f} | {now:.1f} | {now / before:.1f} |")
    verdict = "met" if now >= TARGET * before else "MISSED"
    print(f"\nTarget, {TARGET} times the rate of {BASELINE}: {verdict}")


if __name__ == "__main__":
    main()
