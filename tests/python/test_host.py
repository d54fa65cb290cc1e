"""How the library behaves inside an interpreter: its threads, its signals and its locale."""

import gc
import locale
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import gymnasium
import numpy as np
import torch
from common import SMALL, Case, last_pit, random_positions

import kalaha

HUGE = kalaha.Game(pits=7, stones=12)
# None of these would end in a lifetime, so only the signal can make them.
ENDLESS = {
    "move": lambda: kalaha.Agent("minimax:60", HUGE)(HUGE.start),
    "analyze": lambda: kalaha.Agent("minimax:60", HUGE).analyze(HUGE.start),
    "blunders": lambda: kalaha.blunders("minimax:60"),
    "match": lambda: kalaha.match(last_pit, "minimax:60", HUGE),
    "policy": lambda: kalaha.match(lambda positions: time.sleep(1e6), "greedy"),
    "nested": lambda: kalaha.match(kalaha.Agent("minimax:60", HUGE).__call__, "greedy", HUGE),
    "certify": lambda: kalaha.certify("minimax:60", HUGE, time=None),
    "solve": lambda: kalaha.solve(game=kalaha.Game(), table=0, memory="1MB"),
    "opponent": lambda: gymnasium.make("Kalaha-v0", opponent="minimax:60", game=HUGE, seat="second").reset(),
}

DAEMONS = """import threading, time, kalaha
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.3)  # So that the threads meet the interpreter as it ends.
def restless(positions):
    while True: time.sleep(0.001)
for call in (
    lambda: kalaha.match("minimax:60", "greedy"),
    lambda: kalaha.Agent("minimax:60")(kalaha.Game().start),
    lambda: kalaha.blunders(restless),
):
    threading.Thread(target=call, daemon=True).start()
time.slow = Slow()
time.sleep(0.3)
"""


class Host(Case):
    def setUp(self):
        super().setUp()
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))

    def test_ctrl_c_ends_each_long_call_and_the_next_one_works(self):
        for name, call in ENDLESS.items():
            # The timer is a Python thread, so it runs only if the call has released the GIL.
            with self.subTest(name), self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()
        self.assertEqual(kalaha.solve(game=kalaha.Game(stones=3), best_only=True).value, 0)

    def test_ctrl_c_leaves_the_work_of_other_threads_alone(self):
        interrupted = threading.Event()
        with ThreadPoolExecutor() as threads:
            other = threads.submit(kalaha.blunders, lambda positions: interrupted.wait() and last_pit(positions))
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                ENDLESS["match"]()
            interrupted.set()
        self.assertEqual(other.result(), kalaha.blunders(last_pit))

    def test_a_handler_that_raises_nothing_runs_and_lets_the_work_go_on(self):
        heard = []
        signal.signal(signal.SIGINT, lambda *_: heard.append(True))
        timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        self.assertEqual(kalaha.match("minimax:time=10ms", "minimax:time=10ms", games=2).games, 2)
        timer.join()
        self.assertEqual(heard, [True])

    def test_a_program_may_end_while_daemon_threads_are_in_calls(self):
        done = subprocess.run([sys.executable, "-c", DAEMONS], capture_output=True, text=True, timeout=100, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_policy_runs_on_the_callers_thread_with_its_settings(self):
        seen = set()

        def policy(positions):
            seen.add((threading.get_ident(), torch.is_grad_enabled()))
            return torch.as_tensor(last_pit(positions))

        with torch.no_grad():
            kalaha.match(policy, policy, threads=4)
        self.assertEqual(seen, {(threading.get_ident(), False)})

    def test_threads_may_share_an_agent(self):
        agent, positions = kalaha.Agent("pretrained:16"), random_positions(kalaha.Game(), 400)
        with ThreadPoolExecutor(4) as threads:
            actions = np.concatenate(list(threads.map(agent, np.split(positions, 40))))
        np.testing.assert_array_equal(actions, agent(positions))

    def test_an_environment_keeps_its_opponent_and_is_collected_with_it(self):
        class Trainer:
            def __call__(self, positions):
                return last_pit(positions)

        trainer = Trainer()
        env = trainer.env = kalaha.gymnasium.KalahaEnv(trainer, SMALL, "second")
        alive = weakref.ref(trainer)
        del trainer
        gc.collect()
        self.assertEqual(env.reset()[0].tolist(), [4, 4, 3, 3, 0, 3, 3, 3, 0, 1])
        del env
        gc.collect()
        self.assertIsNone(alive())

    def test_a_host_with_a_decimal_comma_changes_no_number(self):
        (self.folder / "comma").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
        # It complains of the parts that are left out, and writes this one all the same.
        subprocess.run(["localedef", "-c", "-i", self.folder / "comma", self.folder / "xx"], capture_output=True, check=False)
        self.enterContext(mock.patch.dict(os.environ, LOCPATH=str(self.folder)))
        self.addCleanup(locale.setlocale, locale.LC_NUMERIC, "C")
        locale.setlocale(locale.LC_NUMERIC, "xx")
        self.assertEqual(locale.str(0.5), "0,5")
        analysis = kalaha.Agent("pretrained:8,search=puct,c_puct=1.5").analyze(kalaha.Game().start)
        locale.setlocale(locale.LC_NUMERIC, "C")
        self.assertEqual(analysis, kalaha.Agent("pretrained:8,search=puct").analyze(kalaha.Game().start))
