"""Follows the tutorial: adds its search, its network and its loss to a copy of the sources, and trains with them."""

import json
import os
import struct

from program import CC, CXX, KALAHA, LIBRARIES, InFolder, examples


def apply(diff, root):
    """A diff names its file in the first line, and parts its changes with @@."""
    name, body = diff.removeprefix("--- ").split("\n", 1)
    text = (root / name).read_text()
    for change in body.split("@@\n"):
        old, new = ("".join(line[1:] for line in change.splitlines(keepends=True) if line[0] != other) for other in "+-")
        assert text.count(old) == 1, f"{name} does not have {old!r} once"
        text = text.replace(old, new)
    (root / name).write_text(text)


def first_number(model, tensor):
    data = model.read_bytes()
    (length,) = struct.unpack_from("<Q", data)
    return struct.unpack_from("<f", data, 8 + length + json.loads(data[8 : 8 + length])[tensor]["data_offsets"][0])[0]


class Tutorial(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        copy = cls.copy_of_sources()
        network, search = examples("how-it-learns.md", "cpp")
        (copy / "training/torch/networks/residual.cpp").write_text(network)
        (copy / "agents/search/uct.cpp").write_text(search)
        for diff in examples("how-it-learns.md", "diff"):
            apply(diff, copy)
        cls.environment["CCACHE_BASEDIR"] = str(copy)  # So that only what has changed is compiled.
        options = (f"-DCMAKE_C_COMPILER={CC}", f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_PREFIX_PATH={LIBRARIES}")
        options += (f"-DCMAKE_BUILD_RPATH={LIBRARIES}/lib", "-DKALAHA_WERROR=ON", "-DKALAHA_TESTS=OFF")
        cls.output("cmake", "-S", copy, "-B", copy / "build", "-G", "Ninja", *options)
        cls.output("cmake", "--build", copy / "build", "-j", os.cpu_count(), "--target", "kalaha")
        cls.program = copy / "build/kalaha"

    def train(self, run, *settings):
        small = ("game.pits=4", "stop.games=3000", "learner.batch_size=256", "evaluation.opponents=none")
        return json.loads(self.output(self.program, "train", "quick", "--set", *small, *settings, "--out", run, "--json"))

    def score(self, agent):
        result = self.output(self.program, "eval", agent, "--against", "greedy", "--json")
        return json.loads(result)["matches"][0]["score"]

    def test_the_network_learns_and_so_does_its_new_output(self):
        self.train("residual", "network.type=residual")
        self.assertGreater(self.score("residual:0"), self.score("residual/checkpoints/round-000000000:0") + 0.2)
        before, after = (
            first_number(self.folder / folder / "model.safetensors", "confidence.bias")
            for folder in ("residual/checkpoints/round-000000000", "residual")
        )
        self.assertGreater(after, max(before, 0))  # Weight decay alone would only shrink it.
        self.assertIn("no network of the type 'residual'", self.attempt(KALAHA, "eval", "residual").stderr)

    def test_the_search_plays_and_trains_beside_the_changed_loss(self):
        self.train("uct", "selfplay.search=uct")
        self.assertGreater(self.score("uct:200,search=uct"), 0.7)
