import subprocess
import sys

import pytest

from bot.charts import draw
from bot.charts.kinds import Label, View, Zone
from bot.charts.picture import drawable
from bot.replies.chart_text import alt_text, bars
from bot.replies.unstyled import blocks_text, cards_text
from tests.support.messages import reply_to

# A letter that the font lacks, or a layout that does not fit, is only a warning to matplotlib.
pytestmark = pytest.mark.filterwarnings("error")


def chart_of(dice):
    return reply_to(f"/stats {dice}").cards[0].chart


@pytest.mark.parametrize(
    "dice",
    ["5", "1d2", "3d6*100", "2d6-20 # $x^$", "1d6!", "100d100 vs 5000", "2d6 vs 7,10 # 攻撃🎲"],
)
def test_awkward_shapes_and_labels_are_drawn(dice):
    assert draw(chart_of(dice)).startswith(b"\x89PNG")


@pytest.mark.parametrize("view", View)
def test_a_comparison_names_every_roll(view):
    chart = reply_to("/compare 2d6 # _axe; 1d6! # 剣; 7; 20d50").cards[0].chart
    svg = draw(chart._replace(view=view), "svg").decode()
    assert all(f"<!-- {name} -->" in svg for name in ("_axe", "1d6!", "7", "20d50"))


def test_the_mean_the_typical_roll_and_the_target_are_marked():
    chart = chart_of("1d20+5 vs 15")
    assert chart.zones == (Zone("At least 15", 15, None),)
    svg = draw(chart, "svg").decode()
    assert all(
        text in svg for text in ("Mean 15.5", f"Typical roll {chart.mark.total}", "At least")
    )


def test_a_label_gives_way_only_where_the_font_lacks_it():
    assert drawable(Label("Меч é", "2d6"), 20) == "Меч é"
    assert drawable(Label("剣", "2d6[剣]"), 20) == "2d6[]"


def test_alt_text():
    assert "2d6: shown from 2 to 12, highest at 7, mean 7." in alt_text(chart_of("2d6"))


def test_text_bars_reach_100_percent_only_where_that_is_so():
    def figures(dice, view):
        return [row.split()[1] for row in bars(chart_of(dice)._replace(view=view))[1].rows]

    assert figures("1d4", View.AT_LEAST) == ["100%", "75%", "50%", "25%"]
    assert figures("1d4", View.AT_MOST) == ["25%", "50%", "75%", "100%"]
    assert figures("20d2", View.AT_LEAST)[:2] == ["100%", ">99.99%"]
    assert "100%" not in figures("1d6!", View.AT_MOST)


def test_long_text_bars_are_merged_evenly():
    assert " 1 to 2 6.67%" in blocks_text(bars(chart_of("1d30")))


@pytest.mark.parametrize(
    ("dice", "sentence"),
    [
        ("2d6 # sword; 1d12 # axe", "sword is better on average, and steadier too."),
        ("1d12; 1d4", "1d12 is better on average, and 1d4 is steadier."),
        ("1d6; 1d6", "They average the same, and they are equally steady."),
        ("2d6; 7; 1d4", "2d6 and 7 are best on average, and 7 is steadiest."),
        ("1d20 adv vs 15 # adv; 1d20+2 vs 15", "adv is more likely to succeed."),
    ],
)
def test_the_sentence_of_a_comparison(dice, sentence):
    assert sentence in cards_text(reply_to(f"/compare {dice}").cards)


def test_the_bot_itself_never_loads_matplotlib():
    script = "import sys, bot.serve; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


def test_a_table_is_drawn_with_its_chances(tmp_path):
    (tmp_path / "loot").write_text("$x^$: 3\n剣: 1\nNothing: 0", encoding="utf-8")
    chart = reply_to(f"/table show file:{tmp_path / 'loot'}").cards[0].chart
    svg = draw(chart, "svg").decode()
    assert all(f"<!-- {text} -->" in svg for text in ("$x^$", "75%", "Entry 2", "25%", "0%"))
    assert "剣 25%" in alt_text(chart)
