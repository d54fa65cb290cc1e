"""What goes into a paper, in the programs that read it: Graphviz and Python's own CSV reader."""

import csv
import json
import shutil
import sys
from xml.etree import ElementTree

from program import KALAHA, ROOT, InFolder, examples

NAMES = ["=cmd|' !A0", "[a]_b^c~#$%&{}\\end{table}", '*<img src="x">--`é æøå Þ 中 😀', "@SUM(1,2)", "\\undefined"]


class Papers(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for name in NAMES:
            shutil.copytree(ROOT / "tests/data/format-1/run", cls.folder / name)

    def test_the_csv_has_the_fields_of_the_json_and_no_formula(self):
        rows = self.kalaha("report", *NAMES, "--out", "table.csv")["rows"]
        with open(self.folder / "table.csv", newline="", encoding="utf-8") as file:
            table = list(csv.DictReader(file))
        self.assertEqual([row["name"].removeprefix("'") for row in table], NAMES)
        self.assertEqual(set(table[0]), set(rows[0]) - {"settings"})
        self.assertAlmostEqual(float(table[1]["stones_lost"]), rows[1]["stones_lost"])
        self.assertFalse([cell for row in table for cell in row.values() if cell.startswith(tuple("=+-@"))])

    def test_graphviz_draws_each_node_of_a_tree_and_the_name_as_it_is(self):
        name = 'a"];\\N &lt; <b>'
        for extension in ("dot", "json"):
            self.kalaha("analyze", "--agent", f"pretrained:40,name={name}", "--tree", f"tree.{extension}")
        picture = ElementTree.fromstring(self.output("dot", "-Tsvg", "tree.dot"))
        kinds = [element.get("class") for element in picture.iter()]
        nodes = json.loads((self.folder / "tree.json").read_text())["nodes"]
        self.assertEqual((kinds.count("node"), kinds.count("edge"), len(nodes)), (41, 40, 41))
        self.assertIn(name, "".join(picture.itertext()))

    def test_the_python_bot_of_the_manual_plays_is_measured_and_is_certified(self):
        shutil.copy(ROOT / "docs/example-bot.py", self.folder / "bot.py")
        self.assertEqual(examples("evaluation.md", "python")[0], (self.folder / "bot.py").read_text())
        bot = f"exec:{sys.executable},time=30s,args=bot.py"
        results = [self.kalaha("eval", f"{bot} {depth}", "--against", "random", "--suite", "reference") for depth in (1, 6)]
        self.assertEqual([result["matches"][0]["agent_conduct"]["forfeits"] for result in results], [0, 0])
        self.assertLess(results[1]["suite"]["stones_lost"], results[0]["suite"]["stones_lost"])
        self.assertIn("loss", self.output(KALAHA, "certify", bot))
