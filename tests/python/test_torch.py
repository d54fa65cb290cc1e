"""Model files as torch modules, and back."""

import copy
import pickle

import numpy as np
import torch
from common import SMALL, SOURCE, Case, program, random_positions

import kalaha
import kalaha.torch


class RoundTrip(Case):
    def test_a_model_comes_back_as_the_same_bytes_and_plays_the_same_moves(self):
        path = self.folder / "back.safetensors"
        for source in (*(SOURCE / "models/pretrained").glob("*.safetensors"), SOURCE / "tests/data/format-1/run"):
            network = kalaha.torch.load(source)
            kalaha.torch.save(network, path)
            self.assertEqual(path.read_bytes(), (source / "model.safetensors" if source.is_dir() else source).read_bytes())
            positions = random_positions(network.game, 200)
            for agent in (kalaha.Agent(f"{path}:16"), network.agent("16")):
                np.testing.assert_array_equal(agent(positions), kalaha.Agent(f"{source}:16")(positions))

    def test_weights_from_a_16_bit_file_are_not_rounded_once_they_have_changed(self):
        path = self.folder / "changed.safetensors"
        network = kalaha.torch.load(SOURCE / "models/pretrained/kalah-small.safetensors")
        with torch.no_grad():
            network.head["bias"] += 1e-6
        kalaha.torch.save(network, path)
        self.assertTrue(torch.equal(kalaha.torch.load(path).head["bias"], network.head["bias"]))

    def test_the_shipped_model_is_saved_as_the_program_exports_it(self):
        saved, exported = self.folder / "saved.safetensors", self.folder / "exported.safetensors"
        kalaha.torch.save(kalaha.torch.load(), saved)
        program("export", "pretrained", "--out", str(exported))
        self.assertEqual(saved.read_bytes(), exported.read_bytes())

    def test_the_module_computes_what_the_library_does(self):
        torch.manual_seed(1)
        fresh = kalaha.torch.Network(SMALL, 32, 2, "outcome", more_stones=(5,))
        for network in (kalaha.torch.load(), kalaha.torch.load("pretrained", kalaha.Game("kalah")), fresh):
            agent, positions = network.agent("0,precision=float"), random_positions(network.game, 200)
            np.testing.assert_array_equal(network.policy(positions), agent(positions))
            logits, values = network(torch.from_numpy(positions))
            for position, policy, value in zip(positions.astype(int), logits.softmax(1).tolist(), values.tolist(), strict=True):
                view = agent.analyze(position)
                np.testing.assert_allclose([policy[move.action] for move in view.moves], [m.prior for m in view.moves], atol=1e-4)
                if view.value_of == "position" and abs(value) < position[: network.game.pits].sum():
                    lead = position[network.game.pits] - position[-1]
                    self.assertAlmostEqual(value, view.outcome if network is fresh else view.value - lead, delta=1e-3)

    def test_a_network_trained_here_gets_the_programs_search_certificates_and_page(self):
        torch.manual_seed(1)
        network = kalaha.torch.Network(SMALL, 16, 1)
        positions = random_positions(SMALL, 256)
        optimizer = torch.optim.Adam(network.parameters(), 0.02)
        for _ in range(60):
            optimizer.zero_grad()
            logits, values = network(positions)
            (torch.nn.functional.cross_entropy(logits, torch.tensor((positions[:, :4] > 0).argmax(1))) + values.square().mean()).backward()
            optimizer.step()
        self.assertTrue(all(weights.grad.any() for weights in network.parameters()))
        path = self.folder / "mine.safetensors"
        kalaha.torch.save(copy.deepcopy(pickle.loads(pickle.dumps(network))).double(), path)
        np.testing.assert_array_equal(kalaha.Agent(f"{path}:0")(positions), (positions[:, :4] > 0).argmax(1))
        self.assertEqual(program("certify", path)["line"], kalaha.certify(network.agent()).line)
        self.assertEqual(program("export", path, "--out", self.folder / "mine.html")["game"], "rules=kalah pits=4 stones=3")

    def test_the_doubt_is_that_of_the_library(self):
        torch.manual_seed(1)
        for value in ("margin", "outcome"):
            network = kalaha.torch.Network(SMALL, 32, 2, value, doubt=True)
            agent, positions = network.agent("0,precision=float"), random_positions(SMALL, 50)
            doubts = network.with_doubt(positions)[2].tolist()
            np.testing.assert_allclose(doubts, [agent.analyze(position).doubt for position in positions], rtol=1e-4)
        plain = kalaha.torch.Network(SMALL)
        self.assertIsNone(plain.agent().analyze(positions[0]).doubt)
        self.refuses("no doubt", plain.with_doubt, positions)

    def test_a_doubt_that_training_left_behind_is_not_saved(self):
        for outputs, keeps_doubt in ((2, False), (3, True)):
            network = kalaha.torch.load(SOURCE / "tests/data/format-4/model.safetensors")
            positions = random_positions(network.game, 50)
            self.assertIsNotNone(network.agent().analyze(positions[0]).doubt)
            optimizer = torch.optim.AdamW(network.parameters())
            sum(output.mean() for output in network.with_doubt(positions)[:outputs]).backward()
            optimizer.step()
            self.assertEqual(network.agent().analyze(positions[0]).doubt is not None, keeps_doubt)

    def test_what_no_file_can_hold_is_refused_and_the_old_file_stays(self):
        path, network = self.folder / "model.safetensors", kalaha.torch.Network(SMALL)
        path.write_text("old")
        self.refuses("not a Linear", kalaha.torch.save, torch.nn.Linear(1, 1), path)
        self.refuses("none", kalaha.torch.save, network, self.folder / "none/model.safetensors")
        network.head["bias"].data[0] = torch.nan
        self.refuses("not finite", kalaha.torch.save, network, path)
        network.head["bias"] = torch.zeros(9)
        self.refuses("'head.bias'", kalaha.torch.save, network, path)
        self.assertEqual(path.read_text(), "old")
        self.refuses("cannot use the model", kalaha.torch.load, path)
        self.refuses("not a network", kalaha.torch.load, "minimax")
        other_type = SOURCE / "tests/data/format-3/conv.safetensors"
        self.refuses("cannot hold a network of the type conv", kalaha.torch.load, other_type)
        self.refuses("only in LibTorch", kalaha.Agent, str(other_type))
        self.refuses("multiple of 16", kalaha.torch.Network, width=40)
