"""Proves the file formats with their makers' own readers."""

import json

import numpy as np
from program import InFolder
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


class Formats(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.folder / "small.yaml").write_text("game: {pits: 4, stones: 3}\nstop: {games: 3000}\n")
        cls.kalaha("train", "small.yaml", "--out", "run")
        cls.kalaha("train", "--resume", "run", "--set", "stop.games=6000")
        cls.model = cls.folder / "run/model.safetensors"

    def test_tensorboard_gives_back_each_logged_value_once_across_a_resume(self):
        rows = [json.loads(line) for line in (self.folder / "run/metrics.jsonl").read_text().splitlines()]
        events = EventAccumulator(str(self.folder / "run/tensorboard")).Reload()
        names = {name for row in rows for name in row} - {"format_version", "games", "unix_seconds"}
        self.assertEqual(set(events.Tags()["scalars"]), names)
        self.assertIn("policy_loss", names)
        for name in names:
            logged = [(row["games"], np.float32(row[name])) for row in rows if name in row]
            self.assertEqual([(event.step, event.value) for event in events.Scalars(name)], logged)

    def test_a_model_saved_again_by_safetensors_plays_the_same(self):
        with safe_open(self.model, "np") as file:
            metadata = file.metadata()
        self.assertEqual(metadata["game"], "rules=kalaha pits=4 stones=3")
        self.assertEqual(metadata["format_version"], "1")
        save_file(load_file(self.model), self.folder / "again.safetensors", metadata)
        self.assertEqual(self.kalaha("analyze", "--agent", "again.safetensors"), self.kalaha("analyze", "--agent", "run"))

    def test_a_checkpoint_is_a_safetensors_file(self):
        newest = max((self.folder / "run/checkpoints").iterdir())
        state = load_file(newest / "state.safetensors")
        weights = sum(tensor.size for tensor in load_file(self.model).values())
        self.assertEqual(state["optimizer.first_moment"].shape, (weights,))
        self.assertEqual(state["replay"].shape[1], 32)
