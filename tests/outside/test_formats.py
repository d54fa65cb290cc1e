"""Proves the file formats with their makers' own readers."""

import itertools
import json

import numpy as np
from program import InFolder, examples
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.backend.event_processing.plugin_event_accumulator import (
    EventAccumulator as PluginAccumulator,
)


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
        names = {name for row in rows for name in row} - {"kind", "format_version", "games", "unix_seconds"}
        self.assertEqual(set(events.Tags()["scalars"]), names)
        self.assertIn("policy_loss", names)
        for name in names:
            logged = [(row["games"], np.float32(row[name])) for row in rows if name in row]
            self.assertEqual([(event.step, event.value) for event in events.Scalars(name)], logged)

    def test_a_loader_that_stays_open_across_resumes_draws_the_history_once(self):
        self.kalaha("train", "small.yaml", "--out", "watched", "--set", "stop.games=2000")
        folder = str(self.folder / "watched/tensorboard")
        scalars, tensors = EventAccumulator(folder).Reload(), PluginAccumulator(folder).Reload()
        for games in (3000, 3100):
            self.kalaha("train", "--resume", "watched", "--set", f"stop.games={games}")
            logged = [json.loads(line)["games"] for line in (self.folder / "watched/metrics.jsonl").read_text().splitlines()]
            self.assertEqual([event.step for event in scalars.Reload().Scalars("positions")], logged)
            self.assertEqual([event.step for event in tensors.Reload().Tensors("positions")], logged)

    def test_the_manuals_mapping_of_open_spiels_board_gives_its_moves(self):
        manual = {}
        exec(examples("rules.md", "python")[0], manual)  # noqa: S102
        # Its board before and after actions 6 and 13, as its rules give them, and who moves then.
        boards = [([0, 4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4], 0), ([0, 4, 4, 4, 4, 4, 0, 1, 5, 5, 5, 4, 4, 4], 1)]
        boards.append(([1, 5, 5, 5, 4, 4, 0, 1, 5, 5, 5, 4, 4, 0], 0))
        for action, (before, after) in zip((6, 13), itertools.pairwise(boards), strict=True):
            moves = self.kalaha("analyze", manual["position_of"](*before), "--rules", "kalah")["moves"]
            reached = [move["after"] for move in moves if manual["action_of"](move["pit"], before[1]) == action]
            self.assertEqual(reached, [manual["position_of"](*after)])

    def test_a_model_saved_again_by_safetensors_plays_the_same(self):
        with safe_open(self.model, "np") as file:
            metadata = file.metadata()
        self.assertEqual(metadata["game"], "rules=kalaha pits=4 stones=3")
        self.assertEqual(metadata["format_version"], "4")
        save_file(load_file(self.model), self.folder / "again.safetensors", metadata)
        self.assertEqual(self.kalaha("analyze", "--agent", "again.safetensors"), self.kalaha("analyze", "--agent", "run"))

    def test_a_checkpoint_is_a_safetensors_file(self):
        newest = max((self.folder / "run/checkpoints").iterdir())
        state = load_file(newest / "state.safetensors")
        weights = sum(tensor.size for tensor in load_file(self.model).values())
        self.assertEqual(state["optimizer.first_moment"].shape, (weights,))
        self.assertEqual(state["replay"].shape[1], 32)
