"""Training runs from Python."""

import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import torch
from common import SMALL, Case, program, random_positions, run_program
from modules import cross_entropy_and_error, mlp, same_weights

import kalaha
import kalaha.torch
from kalaha._fused import fused_outputs

BRIEF = {
    "stop.games": 1500,
    "threads": 2,
    "selfplay.parallel_games": 64,
    "learner": {"batch_size": 256, "warmup_steps": 2},
    "evaluation": {"every": 500, "games": 4, "opponents": ["greedy"], "suite": None, "simulations": 4, "reference_opponent": "greedy"},
}

KILLED = """import json, os, signal, sys, kalaha, modules
def kill(row):
    if row["games"] >= 1000:
        os.kill(os.getpid(), int(sys.argv[3]))
kalaha.train("quick", "killed", game=kalaha.Game("kalah", 4, 3), set=json.loads(sys.argv[1]), on_metrics=kill,
             network=modules.mlp(pits=4) if sys.argv[2] == "module" else None)"""


class InFolder(Case):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))

    def train(self, out="run", more=None, **options):
        return kalaha.train("quick", out, game=SMALL, set=BRIEF | (more or {}), progress=False, **options)

    def status(self, run="run"):
        return json.loads(Path(run, "status.json").read_text())

    def model(self, run):
        return Path(run, "model.safetensors").read_bytes()


class Runs(InFolder):
    def test_our_network_makes_an_ordinary_run(self):
        rows = []
        run = self.train(on_metrics=rows.append)
        self.assertEqual(rows, run.metrics)
        self.assertEqual(rows, [json.loads(line) for line in (run.path / "metrics.jsonl").read_text().splitlines()])
        self.assertTrue(run.finished and rows[-1]["games"] == 1500 and rows[-1]["policy_loss"] < rows[0]["policy_loss"])
        self.assertTrue((run.path / "report.html").exists() and "srcdoc" in run._repr_html_())
        self.assertEqual(run.agent("sims=16").analyze(SMALL.start).move, program("analyze", "--agent", "run:16")["move"])
        self.assertEqual(program("train", "--resume", "run", "--set", "stop.games=1600")["games"], 1600)
        hardware = json.loads((run.path / "provenance.json").read_text())["hardware"]  # So timed runs of the two get no verdict.
        self.assertEqual(sorted(each["processor"].endswith("from Python") for each in hardware), [False, True])

    def test_a_round_learns_what_the_program_does(self):
        for value, optimizer in (("margin", "muon"), ("outcome", "adamw")):
            settings = ("learner.reuse=3", "evaluation.opponents=[]", "evaluation.suite=none", f"network.value={value}")
            program("train", "quick", "--out", value, "--set", "stop.games=3000", f"learner.optimizer={optimizer}", *settings)
            before = kalaha.torch.load(value).state_dict()
            shutil.copytree(value, f"{value}-python")
            program("train", "--resume", value, "--set", "stop.games=3001", "learner.warmup_steps=0")
            run = kalaha.train(resume=f"{value}-python", set={"stop.games": 3001, "learner.warmup_steps": 0}, progress=False)
            theirs, ours = kalaha.torch.load(value).state_dict(), run.network().state_dict()
            for name in before:
                self.assertLess((ours[name] - theirs[name]).norm(), 0.02 * (theirs[name] - before[name]).norm(), name)
            for name in ("steps", "policy_loss", "value_loss", "policy_entropy"):
                self.assertAlmostEqual(run.metrics[-1][name] / kalaha.Run(value).metrics[-1][name], 1, delta=1e-3)

    def test_the_fused_layers_give_the_outputs_and_gradients_of_the_module(self):
        for game, count, shape in (
            (kalaha.Game(), 300, {"doubt": True}),
            (kalaha.Game(pits=7), 129, {"width": 80, "blocks": 1, "value": "outcome", "doubt": True}),
            (kalaha.Game("avalanche", 3), 1, {"width": 16, "blocks": 0}),
        ):
            torch.manual_seed(1)
            network, positions = kalaha.torch.Network(game, **shape), torch.as_tensor(random_positions(game, count))
            for weight in network.parameters():
                torch.nn.init.normal_(weight, std=0.05)
            legal, results = torch.as_tensor(game.legal(positions)), []
            plain = network.with_doubt if network.shape.doubt else network
            for logits, *others in (plain(positions), fused_outputs(network, positions)):
                outputs = torch.cat([logits[legal], *others])
                results.append([outputs, *torch.autograd.grad(outputs.sin().mean(), list(network.parameters()))])
            torch.testing.assert_close(*results, rtol=1e-3, atol=1e-5)

    def test_our_network_learns_alike_in_doubles_which_have_no_fused_layers(self):
        rows = []
        for kind in (torch.float32, torch.float64):
            torch.manual_seed(1)
            network = kalaha.torch.Network(SMALL).to(kind)
            rows.append(kalaha.train("quick", str(kind), network=network, set=BRIEF, progress=False).metrics[-1])
        self.assertAlmostEqual(rows[0]["value_loss"] / rows[1]["value_loss"], 1, delta=0.25)

    def test_a_module_is_trained_in_place_and_pytorch_is_left_as_it_was(self):
        module, threads = mlp(pits=4).eval(), set()
        module.register_forward_hook(lambda *_: threads.add(threading.get_ident()))
        state = (torch.get_rng_state(), torch.get_num_threads())
        run = self.train(network=module, more={"threads": 1, "selfplay.certify_every": 700})
        self.assertTrue(torch.equal(state[0], torch.get_rng_state()) and state[1] == torch.get_num_threads() and not module.training)
        self.assertEqual(threads, {threading.get_ident()})
        self.assertTrue(same_weights(module, run.network()) and not same_weights(module, mlp(pits=4)) and module.scale == 0.25)
        self.assertLess(run.metrics[-1]["value_loss"], run.metrics[1]["value_loss"])

        positions, agent = random_positions(SMALL, 100), run.agent("sims=4")
        found = kalaha.Agent.from_network(module, "sims=4", SMALL).search(positions).values
        module.load_state_dict(mlp(pits=4).state_dict())
        for stored in (agent, run.agent("sims=4"), kalaha.Run("run", mlp(7, pits=4)).agent("sims=4")):
            np.testing.assert_array_equal(stored.search(positions).values, found)

    def test_whatever_lacks_the_module_says_so(self):
        self.train(network=mlp(pits=4))
        for words in (("eval", "run"), ("train", "--resume", "run"), ("export", "run", "--out", "a.onnx"), ("play", "run")):
            done = run_program(*words)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn("needs the module", done.stderr)
        for function in (kalaha.Agent, kalaha.torch.load, lambda run: kalaha.Run(run).agent(), lambda run: kalaha.train(resume=run)):
            self.refuses("needs the module", function, "run")
        self.assertEqual(program("report", "run")["rows"][0]["parameters"], sum(t.numel() for t in mlp(pits=4).state_dict().values()))
        self.assertEqual(self.status()["state"], "finished")

        wider = mlp(pits=4, width=48)
        with self.assertWarnsRegex(UserWarning, "its class or its layers differ"):
            self.refuses(r"'head.weight' is \[5, 32\] in the run, and \[5, 48\] in the module", kalaha.train, resume="run", network=wider)
        self.assertTrue(same_weights(wider, mlp(pits=4, width=48)))
        with self.assertWarnsRegex(UserWarning, "its class or its layers differ"):
            kalaha.Run("run", mlp(pits=4, activation=torch.nn.Tanh)).agent()

    def test_a_plain_network_of_ours_keeps_its_game_and_shape_and_needs_no_module(self):
        network = kalaha.torch.Network(SMALL, width=32, blocks=1, value="outcome")
        run = kalaha.train("quick", "run", set=BRIEF, network=network, progress=False)
        self.assertTrue(run.game == SMALL and same_weights(network, kalaha.torch.load("run")))
        self.refuses("network.width: 64 was asked for, but the network has 32", self.train, "b", {"network.width": 64}, network=network)

    def test_a_loss_of_ones_own_is_used_recorded_and_asked_for_again(self):
        def only_the_value(module, samples):
            self.assertEqual((samples.positions.dtype, samples.legal.dtype, len(samples)), (torch.uint8, torch.bool, 256))
            return (module(samples.positions)[1] - samples.value).square().mean()

        network = kalaha.torch.Network(SMALL, doubt=True)
        run = self.train(network=network, loss=only_the_value)
        last = run.metrics[-1]
        self.assertAlmostEqual(last["own_loss"], last["value_loss"], delta=1e-3)
        self.assertTrue(network.head["bias"][:4].abs().max() < 1e-6 < network.doubt["bias"].abs())  # The doubt is fitted all the same.
        self.assertIn("needs the loss 'only_the_value()'", run_program("train", "--resume", "run").stderr)
        self.assertEqual(kalaha.train(resume="run", progress=False).config["learner.loss"], "only_the_value()")
        with self.assertWarnsRegex(UserWarning, "goes on with the usual one"):
            self.assertNotIn("own_loss", kalaha.train(resume="run", set={"stop.games": 1700}, progress=False).metrics[-1])

    def test_a_report_has_a_row_for_each_architecture(self):
        runs = [self.train(f"{width}-{seed}", {"stop.games": 300}, network=mlp(seed, pits=4, width=width), seed=seed) for width, seed in ((32, 1), (48, 2), (32, 2), (48, 1))]
        report = kalaha.report(runs, out="table.md")
        self.assertEqual([row["seeds"] for row in report.rows], [2, 2])
        self.assertEqual(report.rows, program("report", *(run.path for run in runs))["rows"])
        self.assertEqual(Path("table.md").read_text(), str(report))
        self.refuses("table.md", kalaha.report, runs, out="table.md")
        self.refuses("the extension must be", kalaha.report, runs, out="table.xls")

    def test_a_terminal_gets_one_line_of_progress(self):
        class Terminal(io.StringIO):
            def isatty(self):
                return True

        with contextlib.redirect_stderr(Terminal()) as terminal:
            kalaha.train({"game": vars(SMALL), "stop": {"time": "1.5s"}, "learner": {"warmup_steps": 0, "batch_size": 64}})
        self.assertRegex(terminal.getvalue(), r"^(\r[^\n\r]+\x1b\[K)*\r[\d.]+k? games[^\n\r]+\x1b\[K\n$")
        self.assertEqual(len(list(Path("runs").glob("run-*/model.safetensors"))), 1)

    def test_bad_requests_leave_no_folder(self):
        self.refuses("give a config, or else resume", kalaha.train)
        self.refuses("conv exists only in C.*torch.nn.Module", self.train, more={"network.type": "conv"})
        self.refuses("expected a torch.nn.Module", self.train, network=lambda positions: positions)
        self.refuses(r"logits must have the shape \(11, 4\)", self.train, network=type("Odd", (torch.nn.Module,), {"forward": lambda _, rows: (rows, rows)})())
        self.refuses("nothing to learn", self.train, network=mlp(pits=4).requires_grad_(False))
        self.refuses("network.width has no effect", self.train, more={"network.width": 32}, network=mlp(pits=4))
        self.refuses("cuda was asked for, but the module is on cpu", self.train, more={"device": "cuda"}, network=mlp(pits=4))
        hashed = mlp(pits=4)
        hashed.register_buffer("keys", torch.tensor([2**40 + 1]))
        self.refuses("'keys' are too large", self.train, network=hashed)
        self.assertEqual(os.listdir(), [])


class Faults(InFolder):
    def test_a_killed_run_resumes_to_the_same_weights(self):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *map(os.path.abspath, sys.path)])}
        cases = (("ours", signal.SIGKILL, "10ms"), ("module", signal.SIGKILL, "10ms"), ("module", signal.SIGTERM, "1h"))
        for kind, number, every in cases:
            settings = BRIEF | {"checkpoint.every": every, "learner": {"batch_size": 2048, "warmup_steps": 2, "reuse": 4}}
            done = subprocess.run([sys.executable, "-c", KILLED, json.dumps(settings), kind, str(int(number))], env=environment, check=False)
            self.assertEqual(done.returncode, -number)
            self.assertGreater(len(os.listdir("killed/checkpoints")), 1)
            Path("killed/metrics.jsonl").write_text("damaged\n" * 2)
            first, other = (mlp(seed, pits=4) if kind == "module" else None for seed in (1, 5))
            kalaha.train(resume="killed", network=other, progress=False)
            self.assertEqual(self.model("killed"), self.model(self.train(f"{kind}-{every}", settings, network=first)))
            shutil.rmtree("killed")

    def test_ctrl_c_and_exceptions_lose_no_round(self):
        whole = self.train("whole", network=mlp(pits=4), loss=cross_entropy_and_error)
        for error, state in ((KeyboardInterrupt, "stopped"), (ZeroDivisionError, "failed")):
            module, calls = mlp(pits=4), []

            def loss(module, samples, calls=calls, error=error):
                calls.append(1)
                if len(calls) == 20 and error is KeyboardInterrupt:
                    signal.raise_signal(signal.SIGINT)
                return cross_entropy_and_error(module, samples) * (1 / (len(calls) != 20))

            self.assertRaises(error, self.train, state, network=module, loss=loss)
            self.assertEqual(self.status(state)["state"], state)
            self.assertTrue(same_weights(module, kalaha.Run(state, mlp(pits=4)).network()) and not same_weights(module, mlp(pits=4)))
            kalaha.train(resume=state, network=module, loss=cross_entropy_and_error, progress=False)
            self.assertEqual(self.model(state), self.model(whole))
        self.assertRaises(ZeroDivisionError, self.train, "watched", on_metrics=lambda row: 1 / 0)
        self.assertIn("ZeroDivisionError", self.status("watched")["cause"])
        resumed, unbroken = kalaha.train(resume="watched", progress=False), self.train()
        self.assertEqual([row["games"] for row in resumed.metrics], [row["games"] for row in unbroken.metrics])

    def test_a_bad_loss_is_named_and_the_checkpoint_is_whole(self):
        cases = (
            (RuntimeError, "NaN or infinite by step 1; check your loss", lambda loss: loss * float("nan")),
            (ValueError, r"one number.*shape \(3,\)", lambda loss: loss.expand(3)),
            (ValueError, "it is a float", lambda loss: loss.item()),
            (ValueError, "no gradient", lambda loss: loss.detach()),
        )
        for number, (error, words, spoil) in enumerate(cases):
            module = mlp(pits=4)
            with self.assertRaisesRegex(error, words):
                self.train(str(number), network=module, loss=lambda *given, spoil=spoil: spoil(cross_entropy_and_error(*given)))
            self.assertTrue(same_weights(module, mlp(pits=4)))
            self.assertTrue(kalaha.train(resume=str(number), network=module, loss=cross_entropy_and_error, progress=False).finished)
        self.assertEqual(self.model("0"), self.model("1"))

    def test_a_nan_from_the_network_is_named(self):
        module, calls = mlp(pits=4), []
        hook = module.register_forward_hook(lambda _, given, outputs: calls.append(1) or (outputs[0], outputs[1] * (float("nan") if len(calls) > 5 else 1)))
        self.refuses("the value NaN for the position", self.train, network=module)
        self.assertIn("NaN", self.status()["cause"])
        hook.remove()
        self.assertTrue(kalaha.train(resume="run", network=module, progress=False).finished)


class Command(InFolder):
    def command(self, *words, status=0, text=""):
        done = subprocess.run([sys.executable, "-m", "kalaha", *words], input=text, capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout if status == 0 else done.stderr

    def test_it_is_the_program(self):
        for words in (("--help",), ("completion", "bash"), ("config", "quick"), ("perft", "4", "--json"), ("analyze", "-", "--json")):
            text = "4,4,0,5,5,5,1,4,4,4,4,4,4,0\n"
            self.assertEqual(self.command(*words, text=text), run_program(*words, text=text).stdout)
        self.assertEqual(self.command("evl", status=2), run_program("evl").stderr)
        self.assertGreater(json.loads(self.command("bench", "--time", "10ms", "--set", "selfplay.evaluator=libtorch", "--json"))["train_samples"], 0)
        self.assertRegex(self.command("train", "quick", "--set", "network.type=mlp", status=2), "only in C.*network=module")

    def test_it_sweeps(self):
        settings = ("stop.games=600", "evaluation.opponents=[]", "learner.batch_size=256", "--pits", "4", "--stones", "3")
        result = json.loads(self.command("sweep", "quick", "--seeds", "2", "--out", "sweep", "--json", "--set", *settings))
        self.assertEqual((result["finished"], result["rows"][0]["seeds"]), (True, 2))

    def test_ctrl_c_saves(self):
        words = [sys.executable, "-m", "kalaha", "train", "quick", "--out", "run"]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if " games " in line)
            process.send_signal(signal.SIGINT)
            self.assertRegex(process.stderr.read(), r"Saved at [\d,]+ games. To go on:\n  kalaha train --resume ./run\n$")
        self.assertEqual((process.returncode, self.status()["state"]), (130, "stopped"))
