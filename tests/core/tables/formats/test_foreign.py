import pytest

from core.tables import TableError, read_table
from tests.support.tables import read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Perchance", "// Pets\n\noutput = [pet]\n\npet\n\tcat\n\tdog"),
        ("Perchance", "pet\n  cat\n  dog^2"),
        ("YAML", "name: Pets\nentries:\n  - cat:\n    - purrs\n  - dog"),
        ("YAML", "- text: cat\n  weight: 2\n- text: dog\n  weight: 1"),
        ("YAML", "pets:\n  - cat\n  - dog\nfoes:\n  - orc"),
        ("YAML", "pets: [cat, dog]"),
        ("reStructuredText", "=== ====\nd2  Pet\n=== ====\na   cat\nb   dog\n=== ===="),
        ("reStructuredText", ".. list-table:: Pets\n\n   * - 1\n     - cat"),
        ("reStructuredText", "+----+-----+\n| d2 | Pet |\n+====+=====+\n| 1  | cat |"),
        ("HTML", "<table>\n<tr><td>1</td><td>cat</td></tr>\n</table>"),
        ("XML", "<pets>\n  <pet>cat</pet>\n</pets>"),
        ("TOML", '[[entry]]\ntext = "cat"'),
        ("INI", "[Pets]\n1=cat\n2=dog"),
        ("LaTeX", "\\begin{tabular}{ll}\n1 & cat \\\\\n\\end{tabular}"),
        ("BBCode", "[list]\n[*]cat\n[*]dog\n[/list]"),
        ("wiki", '{| class="wikitable"\n|-\n| 1 || cat\n|}'),
        ("source code", 'const pets = [\n  "cat",\n];'),
        ("source code", 'PETS = [\n  "cat",\n]'),
        ("JSON", '[\n"cat",\n"dog"'),
        ("JSON", '{"pets": {"cat": 1}}'),
    ],
)
def test_refused_by_name(name, text):
    with pytest.raises(TableError, match=name):
        read_table(text)


@pytest.mark.parametrize(
    "text",
    [
        "Goblins: 3\nOrcs: 1",
        "goblins: 3\norcs: 1",
        "Monsters:\n- Goblins: 3\n- Orcs: 1",
        "monsters:\n  - goblins\n  - orcs",
        "title: Pets\nentries:\n- cat\n- dog",
        "==  ======\nd2  Result\n==  ======\n1   cat\n2   dog\n==  ======",
        "  goblins\n  orcs",
        "- Goblins\n  with spears\n- Orcs",
        "Trap: a pit\nFoe: an orc",
        "<name> is here\n<name> is gone",
        "||A secret||\n||Another||",
        "import duties rise\nlet sleeping dogs lie",
        "---\ntitle: Pets\ntags:\n  - x\n---\n\n| d2 | Pet |\n|-|-|\n| 1 | cat |\n| 2 | dog |",
    ],
)
def test_ordinary_lists_are_not_caught(text):
    assert len(read_table(text).entries) == 2


def test_the_extension_counts_unless_the_list_is_flat():
    assert read("- cat\n- dog", filename="pets.yml") == "1/2 cat | 1/2 dog"
    with pytest.raises(TableError, match="YAML"):
        read_table("cat: purrs\ndog: barks", filename="Pets.YML")
