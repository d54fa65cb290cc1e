"""Proves the ONNX export in ONNX Runtime."""

import random
import sys

import numpy as np
import onnx
import onnxruntime
from program import InFolder, examples
from safetensors.numpy import load_file


def scattered_positions(pits, stones, count):
    """From a few stones spread thin to heaps that go round the board."""
    rng = random.Random(1)
    positions = []
    while len(positions) < count:
        weights = [rng.random() ** 3 for _ in range(2 * pits + 2)]
        weights[pits] = weights[-1] = 2 * rng.random()
        places = rng.choices(range(2 * pits + 2), weights, k=2 * pits * stones)
        position = [places.count(place) for place in range(2 * pits + 2)]
        if sum(position[:pits]) > 0 and sum(position[pits + 1 : -1]) > 0:
            positions.append(position)
    return positions


class Onnx(InFolder):
    def trained(self, name, game, network="value: margin"):
        config = f"game: {game}\nstop: {{games: 2000}}\nnetwork: {{{network}}}\nevaluation: {{suite: none, opponents: []}}"
        config += "\nlearner: {batch_size: 256}"
        (self.folder / f"{name}.yaml").write_text(config)
        self.kalaha("train", f"{name}.yaml", "--out", name)
        return f"./{name}"

    def compare(self, model, rules, pits=6, stones=4, has_doubt=True):
        self.kalaha("export", model, "--rules", rules, "--out", "model.onnx", "--force")
        onnx.checker.check_model(self.folder / "model.onnx", full_check=True)
        session = onnxruntime.InferenceSession(self.folder / "model.onnx")
        self.assertEqual(session.get_modelmeta().custom_metadata_map["game"], f"rules={rules} pits={pits} stones={stones}")

        positions = scattered_positions(pits, stones, 1000)
        lines = "".join(",".join(map(str, position)) + "\n" for position in positions)
        answers = self.answers("analyze", "-", "--rules", rules, "--agent", f"{model}:0,precision=float", text=lines)
        expected = np.zeros((len(positions), pits))
        for row, answer in zip(expected, answers, strict=True):
            for move in answer["moves"]:
                row[move["pit"] - 1] = move["probability"]
        names = [output.name for output in session.get_outputs() if output.name != "doubt"]
        policy, value, *rest = session.run(names, {"position": np.array(positions, dtype=np.int32)})
        self.assertEqual((policy.dtype, value.dtype, value.shape), (np.float32, np.float32, (1000,)))
        np.testing.assert_allclose(policy, expected, rtol=0, atol=1e-4)
        np.testing.assert_allclose(value, np.array([answer["value"] for answer in answers], dtype=float), rtol=0, atol=1e-4)
        self.assertFalse(policy[np.array(positions)[:, :pits] == 0].any())

        # With a side emptied, the game is over, and the rules say who gets the rest.
        ended = np.array(positions[:100], dtype=np.int32)
        ended[:50, :pits] = ended[50:, pits + 1 : -1] = 0
        lines = "".join(",".join(map(str, position)) + "\n" for position in ended)
        margins = [answer["value"] for answer in self.answers("analyze", "-", "--rules", rules, "--agent", model, text=lines)]
        policy, value, *outcome = session.run(names, {"position": ended})
        self.assertEqual((policy.any(), value.tolist()), (False, margins))
        np.testing.assert_array_equal(outcome, [np.sign(margins)] * len(rest))

        self.assertEqual((len(session.get_outputs()) > len(names), answers[0]["doubt"] is not None), (has_doubt, has_doubt))
        if has_doubt:
            (doubt,) = session.run(["doubt"], {"position": np.array([*positions, ended[0]], dtype=np.int32)})
            np.testing.assert_allclose(doubt, [*(answer["doubt"] for answer in answers), 0], rtol=1e-3)
        return session, rest

    def test_each_preset_matches_the_float_network(self):
        self.compare("pretrained", "kalah")
        self.compare(self.trained("empty", "{rules: kalah-empty-capture}"), "kalah-empty-capture")
        session, _ = self.compare("pretrained", "kalaha")
        finished = np.array([[0] * 6 + [30] + [0] * 6 + [18], [0, 1, 0, 0, 0, 9, 22] + [0] * 6 + [16]], dtype=np.int32)
        policy, value = session.run(["policy", "value"], {"position": finished})
        self.assertEqual((policy.sum(), *value), (0, 12, -4))

    def test_other_boards_match_too(self):
        self.compare(self.trained("four", "{pits: 4, stones: 5}"), "kalaha", 4, 5)
        self.compare(self.trained("seven", "{pits: 7, stones: 3}"), "kalaha", 7, 3)

    def test_a_network_without_doubt_has_no_output_for_it(self):
        self.compare(self.trained("sure", "{pits: 3, stones: 3}", "doubt: false"), "kalaha", 3, 3, has_doubt=False)

    def test_an_outcome_network_gives_its_view_in_a_third_output(self):
        _, (outcome,) = self.compare(self.trained("outcome", "{pits: 3, stones: 3}", "value: outcome"), "kalaha", 3, 3)
        leads = [position[3] - position[7] for position in scattered_positions(3, 3, 1000)]
        self.assertLessEqual(abs(outcome).max(), 1)
        self.assertGreater(np.corrcoef(leads, outcome)[0, 1], 0.3)

    def test_safetensors_loads_an_export(self):
        self.kalaha("export", "pretrained", "--out", "kalaha.safetensors")
        self.assertEqual(load_file(self.folder / "kalaha.safetensors")["head.bias"].shape, (7,))

    def test_the_python_example_of_the_manual(self):
        self.kalaha("export", "pretrained", "--out", "kalaha.onnx")
        view = self.kalaha("analyze", "--agent", "pretrained:0,precision=float")
        printed = self.output(sys.executable, "-c", examples("export.md", "python")[0])
        self.assertEqual(printed, f"pit {view['move']}, margin {view['value']:.1f}\n")
