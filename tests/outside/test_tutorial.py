"""Follows the tutorial: adds its search, its network and its loss to a copy of the sources, and trains with them."""

import json
import os
import shutil
import struct

from program import CC, CXX, KALAHA, LIBRARIES, InFolder, examples

SLIPS = """
namespace kalaha {
struct Slips : NetworkModule {
  explicit Slips(const Sizes& sizes) : slip(sizes.key("slip")), noise(sizes.key("noise")), head(sizes.inputs, sizes.outputs()), norm(sizes.inputs) {
    if (slip != 1) register_module("head", head);
    if (slip == 2) sizes.key("heads");
    register_module("norm", norm);
  }
  Outputs forward(const Inputs& inputs) override {
    const Tensor all = head(torch::dropout(norm(slip == 3 ? inputs.counts.t() : inputs.counts), noise, is_training()));
    if (slip == 4) return {all, all};
    return outputs_of(slip == 5 ? all.narrow(1, 0, 5) : all, 4);
  }
  double slip, noise;
  nn::Linear head;
  nn::BatchNorm1d norm;
};
std::shared_ptr<NetworkModule> make_slips(const Sizes& sizes) { return std::make_shared<Slips>(sizes); }
}
"""
MORE_CHANGES = (
    '--- training/torch/networks/list.h\n+  NETWORK("slips", make_slips, {"slip", 0, 0, 5, "Which."}, {"noise", 0.2, 0.0, 1.0, "Dropout."}) \\\n   NETWORK("mlp", make_mlp) \\\n',
    "--- training/torch/networks/gated.cpp\n-    return torch::addmm(hidden, halves[0].relu() * halves[1], out_weight);\n+    return hidden;\n",
)
SMALL = ("game.pits=4", "stop.games=3000", "learner.batch_size=256", "evaluation.opponents=none")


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
        (copy / "training/torch/networks/residual.cpp").write_text(network + SLIPS)
        (copy / "agents/search/uct.cpp").write_text(search)
        for diff in (*examples("how-it-learns.md", "diff"), *MORE_CHANGES):
            apply(diff, copy)
        cls.environment["CCACHE_BASEDIR"] = str(copy)  # So that only what has changed is compiled.
        options = (f"-DCMAKE_C_COMPILER={CC}", f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_PREFIX_PATH={LIBRARIES}")
        options += (f"-DCMAKE_BUILD_RPATH={LIBRARIES}/lib", "-DKALAHA_WERROR=ON", "-DKALAHA_TESTS=OFF")
        cls.output("cmake", "-S", copy, "-B", copy / "build", "-G", "Ninja", *options)
        cls.output("cmake", "--build", copy / "build", "-j", os.cpu_count(), "--target", "kalaha")
        cls.program = copy / "build/kalaha"

    def train(self, run, *settings):
        return json.loads(self.output(self.program, "train", "quick", "--set", *SMALL, *settings, "--out", run, "--json"))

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

    def test_the_search_plays_and_trains(self):
        self.train("uct", "selfplay.search=uct", "network.type=mlp")
        self.assertGreater(self.score("uct:200,search=uct"), 0.7)

    def test_dropout_and_buffers_resume_to_the_same_bytes(self):
        self.train("whole", "network.type=slips", "checkpoint.every=1us")
        shutil.copytree(self.folder / "whole", self.folder / "resumed")
        for checkpoint in sorted(self.folder.glob("resumed/checkpoints/*"))[-2:]:
            shutil.rmtree(checkpoint)
        (self.folder / "resumed/model.safetensors").unlink()
        self.output(self.program, "train", "--resume", "resumed")
        whole, resumed = (self.folder / run / "model.safetensors" for run in ("whole", "resumed"))
        self.assertEqual(resumed.read_bytes(), whole.read_bytes())
        self.assertGreater(first_number(whole, "norm.running_mean"), 0.1)

    def test_each_slip_is_named_before_anything_is_written(self):
        slips = ("register_module", "key heads", "does not run", "shape [11, 4]", "network.doubt is false")
        causes = {f"network.slip={slip}": cause for slip, cause in enumerate(slips, 1)}
        for setting, cause in (causes | {"network.type=gated": "twins would run in its place"}).items():
            done = self.attempt(self.program, "train", "quick", "--set", *SMALL, "network.type=slips", setting, "--out", "refused")
            self.assertEqual((done.returncode, (self.folder / "refused").exists()), (2, False))
            self.assertIn(cause, done.stderr)
