"""Real jobs under Open MPI. They talk through shared memory or loopback."""

import json
import os
import signal
import subprocess
import time

from mpi import CONFIG, MPIRUN, UnderMpi
from program import KALAHA

NOTE_PID = ("sh", "-c", 'echo $$ > "pid-$OMPI_COMM_WORLD_RANK"; exec "$@"', "sh")


class Mpi(UnderMpi):
    def signalled(self, run, rank, number, config=("small.yaml",), **environment):
        """Starts two ranks, signals one after a few checkpoints, and gives the status and the messages."""
        command = [*MPIRUN, "-n", "2", *NOTE_PID, KALAHA, "train", *config, "--out", run]
        options = {"cwd": self.folder, "env": self.environment | environment, "stdin": subprocess.DEVNULL}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as job:
            while job.poll() is None and len(list((self.folder / run).glob("checkpoints/round-*"))) < 3:
                time.sleep(0.005)
            os.kill(int((self.folder / f"pid-{rank}").read_text()), number)
            try:
                messages = job.communicate(timeout=120)[1]
            finally:
                job.terminate()
        return job.returncode, messages

    def test_two_ranks_learn_with_the_same_weights_and_one_set_of_metrics(self):
        self.assertEqual((self.summary["games"], self.summary["ranks"]), (12000, 2))
        self.assertGreater(self.summary["exchange"]["steps"], 100)
        self.assertEqual(self.summary["exchange"]["rounds_out_of_step"], 0)
        rows = [json.loads(line) for line in (self.folder / "unbroken/metrics.jsonl").read_text().splitlines()]
        self.assertEqual([row["games"] for row in rows], sorted({row["games"] for row in rows}))
        before, after = (
            self.kalaha("eval", f"{model}:0", "--against", "minimax:2")["matches"][0]["score"]
            for model in ("unbroken/checkpoints/round-000000000", "unbroken")
        )
        self.assertGreater(after, before + 0.2)

    def test_a_killed_rank_ends_the_job_and_the_resume_gives_the_unbroken_model(self):
        for rank in (0, 1):
            status, _ = self.signalled(f"killed-{rank}", rank, signal.SIGKILL)
            self.assertNotEqual(status, 0)
            self.assertNotEqual(self.model(f"killed-{rank}"), self.model("unbroken"))
            self.train(2, "--resume", f"killed-{rank}")
            self.assertEqual(self.model(f"killed-{rank}"), self.model("unbroken"))

    def test_each_recipe_resumes_to_the_model_of_its_unbroken_run(self):
        small = "game.pits=4 game.stones=3 threads=1 stop.games=12000 checkpoint.every=50ms network.width=32"
        small += " selfplay.parallel_games=128 learner.batch_size=256 learner.window=20000 evaluation.games=2"
        for recipe in ("alphazero", "gumbel", "td"):
            config = (recipe, *(word for setting in small.split() for word in ("--set", setting)))
            self.assertEqual(self.train(2, *config, "--out", f"whole-{recipe}")["exchange"]["rounds_out_of_step"], 0)
            self.assertNotEqual(self.signalled(f"killed-{recipe}", 1, signal.SIGKILL, config)[0], 0)
            self.train(2, "--resume", f"killed-{recipe}")
            self.assertEqual(self.model(f"killed-{recipe}"), self.model(f"whole-{recipe}"))

    def test_a_network_that_is_only_a_module_keeps_in_step_and_resumes_too(self):
        config = ("small.yaml", "--set", "network.type=mlp", "stop.games=3000", "checkpoint.every=50ms")
        self.assertEqual(self.train(2, *config, "--out", "whole-mlp")["exchange"]["rounds_out_of_step"], 0)
        self.assertNotEqual(self.signalled("killed-mlp", 1, signal.SIGKILL, config)[0], 0)
        self.train(2, "--resume", "killed-mlp")
        self.assertEqual(self.model("killed-mlp"), self.model("whole-mlp"))

    def test_a_request_to_stop_one_rank_saves_for_all_and_other_counts_go_on(self):
        status, messages = self.signalled("stopped", 1, signal.SIGTERM)
        self.assertEqual(status, 130)
        self.assertIn("Saved at", messages)
        self.assertEqual(self.train(3, "--resume", "stopped", "--set", "stop.games=13000")["games"], 13000)
        self.assertEqual(self.kalaha("train", "--resume", "stopped", "--set", "stop.games=14000")["games"], 14000)

    def test_a_limit_in_time_ends_all_ranks_in_the_middle_of_a_round(self):
        for name, *slow in (("selfplay.simulations=100000", "selfplay.moves_per_round=1000"), ("learner.reuse=1000", "learner.batch_size=2")):
            summary = self.train(2, "small.yaml", "--out", name, "--set", "stop.time=1s", "game.pits=6", name, *slow)
            self.assertTrue(summary["finished"])

    def test_a_hang_up_saves_though_mpi_has_a_handler_of_its_own(self):
        status, messages = self.signalled("hung-up", 0, signal.SIGHUP)
        self.assertEqual(status, 130)
        self.assertIn("Saved at", messages)

    def test_a_process_that_is_told_of_more_ranks_than_mpi_finds_refuses_to_train(self):
        done = self.attempt("env", "OMPI_COMM_WORLD_SIZE=2", KALAHA, "train", "small.yaml", "--out", "apart")
        self.assertEqual((done.returncode, (self.folder / "apart").exists()), (2, False))
        self.assertIn("OMPI_COMM_WORLD_SIZE=2", done.stderr)

    def test_a_frozen_rank_ends_the_job(self):
        status, messages = self.signalled("frozen", 1, signal.SIGSTOP, KALAHA_MPI_TIMEOUT="10s")
        self.assertNotEqual(status, 0)
        self.assertIn("has not answered", messages)

    def test_ranks_with_different_configs_refuse_to_start(self):
        (self.folder / "other.yaml").write_text(CONFIG + "seed: 7\n")
        rank = ("-n", "1", KALAHA, "train", "--out", "refused")
        done = self.attempt(*MPIRUN, *rank, "small.yaml", ":", *rank, "other.yaml")
        self.assertEqual(done.returncode, 2)
        self.assertIn("rank 1 has 'seed: 7', and rank 0 has 'seed: 1'", done.stderr)
        self.assertFalse((self.folder / "refused").exists())
