"""Game and VectorEnv."""

import pickle

import numpy as np
import torch
from common import SMALL, SOURCE, Case, last_pit, random_positions, run_program

import kalaha

FOLLOWING = {"turn": kalaha.TURN, "again": kalaha.AGAIN, "over": kalaha.OVER}


class Rules(Case):
    def test_many_moves_at_once_are_those_of_one_at_a_time(self):
        game = kalaha.Game("avalanche")
        positions = random_positions(game, 60)
        actions = last_pit(positions)
        many = game.play(positions.reshape(6, 10, 14), actions.reshape(6, 10))
        for row, (position, action) in enumerate(zip(positions, actions, strict=True)):
            for all_rows, alone in zip(many, game.play(position, action), strict=True):
                np.testing.assert_array_equal(all_rows[row // 10, row % 10], alone)
        self.assertEqual(game.play(positions[:0], actions[:0]).position.shape, (0, 14))
        self.refuses(r"row 1: .*6", game.play, [game.start, game.start], [0, 6])
        self.refuses(r"one action for each position, of shape \(60,\)", game.play, positions, 0)

    def test_every_move_of_the_independent_implementation_matches(self):
        text = "".join((SOURCE / "tests/data" / name).read_text() for name in ("moves.tsv", "relay-moves.tsv"))
        rows = [line.split("\t") for line in text.splitlines() if line[0] != "#"]
        self.assertGreater(len(rows), 100)
        for rules, position, pit, after, following in rows:
            outcome = kalaha.Game(rules).play(position, int(pit) - 1)
            self.assertEqual((",".join(map(str, outcome.position)), outcome.following), (after, FOLLOWING[following]))

    def test_a_game_is_a_value_under_its_usual_name(self):
        game = kalaha.Game("capture=both,leftovers=owner", np.int64(4), 3)
        self.assertEqual(repr(game), "Game(rules='kalah', pits=4, stones=3)")
        self.assertEqual({pickle.loads(pickle.dumps(game)), SMALL}, {game})
        self.assertEqual(game.start.tolist(), [3, 3, 3, 3, 0, 3, 3, 3, 3, 0])

    def test_a_position_is_anything_that_holds_its_numbers(self):
        numbers = [1, 0, 3, 0, 5, 2, 2, 0, 1, 10]
        strided = np.repeat(numbers, 2)[::2]
        for form in (numbers, tuple(numbers), str(numbers), strided, np.float32(numbers), torch.tensor(numbers)):
            self.assertEqual(SMALL.position(form).tolist(), numbers)
            self.assertEqual(SMALL.legal(form).tolist(), [True, False, True, False])
        self.assertEqual(SMALL.legal([[numbers] * 2] * 3).shape, (3, 2, 4))
        self.assertEqual(SMALL.legal(np.zeros((0, 10), int)).shape, (0, 4))
        self.assertEqual(SMALL.legal([str(numbers), numbers]).tolist(), [[True, False, True, False]] * 2)
        self.assertFalse(SMALL.is_over(numbers))
        self.assertTrue(SMALL.is_over("1,1,1,1,0,0,0,0,0,0"))
        self.assertIn("| 10 ", SMALL.draw(numbers).replace("  ", " "))

    def test_bad_input_has_the_command_lines_message(self):
        for words, call in {
            ("solve", "--pits", "9"): lambda: kalaha.Game(pits=9),
            ("solve", "--stones", "2.5"): lambda: kalaha.Game(stones=2.5),
            ("solve", "--rules", "oware"): lambda: kalaha.Game("oware"),
            ("solve", "1,2,3"): lambda: kalaha.solve([1, 2, 3]),
            ("solve", "4,4,260,4,4,4,0,4,4,4,4,4,4,0"): lambda: kalaha.solve([4, 4, 260, 4, 4, 4, 0] + [4] * 6 + [0]),
            ("solve", "--threads", "0"): lambda: kalaha.solve(threads=0),
            ("solve", "--memory", "lots"): lambda: kalaha.solve(memory="lots"),
            ("eval", "minimix"): lambda: kalaha.Agent("minimix"),
            ("eval", "minimax:0"): lambda: kalaha.blunders("minimax:0"),
            ("eval", "greedy", "--seed", "-1"): lambda: kalaha.Agent("greedy", seed=-1),
            ("eval", "greedy", "--games", "0"): lambda: kalaha.match("greedy", "greedy", games=0),
            ("eval", "greedy", "--suite", "none.tsv"): lambda: kalaha.blunders("greedy", suite="none.tsv"),
            ("eval", "greedy", "--openings", "any"): lambda: kalaha.match("greedy", "greedy", openings="any"),
            ("certify", "greedy", "--seat", "third"): lambda: kalaha.certify("greedy", seat="third"),
            ("certify", "greedy", "--time", "0"): lambda: kalaha.certify("greedy", time=0),
            ("certify", "random"): lambda: kalaha.certify(kalaha.Agent("random")),
        }.items():
            with self.subTest(words), self.assertRaises(ValueError) as caught:
                call()
            self.assertEqual(run_program(*words).stderr.replace("kalaha: --", "kalaha: "), f"kalaha: {caught.exception}\n")

    def test_what_only_python_can_get_wrong_is_refused_too(self):
        start = SMALL.start
        self.refuses("got 0.5", SMALL.position, start + 0.5 * (start == 0))
        self.refuses("got nan", SMALL.position, [np.nan] * 10)
        self.refuses("got None", SMALL.position, None)
        self.refuses("got bool", SMALL.position, start > 0)
        self.refuses("just 3", SMALL.position, 3)
        self.refuses("one position", SMALL.is_over, [start, start])
        self.refuses("one number", SMALL.play, start, [0, 1])
        self.refuses("row 1: number 1 of", SMALL.legal, [start, -start.astype(int)])
        self.refuses("illegal action '4'.*from 0 to 3", SMALL.play, start, 4)
        self.refuses("the game is over", SMALL.play, "1,1,1,1,0,0,0,0,0,0", 0)
        self.refuses("expected a kalaha.Game", kalaha.VectorEnv, "kalah", 4)
        self.refuses("expected a kalaha.Game", kalaha.solve, start, "kalah")
        self.refuses("suite: expected a name", kalaha.blunders, "greedy", suite=None)
        self.refuses("size: expected", kalaha.VectorEnv, SMALL, 0)
        self.refuses("a policy or the name", kalaha.blunders, 3)


class Vector(Case):
    def test_it_plays_as_one_game_at_a_time_does(self):
        env, ended = kalaha.VectorEnv(SMALL, 70), 0
        for step in range(40):
            before, actions = env.positions, env.random_actions()
            np.testing.assert_array_equal(env.legal, SMALL.legal(before))
            gain, following = env.step((actions, actions.astype(np.int32), actions.tolist(), torch.tensor(actions))[step % 4])
            after, margins = env.positions, env.margins
            for i in range(len(env)):
                outcome = SMALL.play(before[i], actions[i])
                self.assertEqual((gain[i], following[i]), outcome[1:])
                self.assertEqual(margins[i], int(before[i, 4]) - int(before[i, 9]) + outcome.gain)
                np.testing.assert_array_equal(after[i], SMALL.start if following[i] == kalaha.OVER else outcome.position)
            ended += (following == kalaha.OVER).sum()
        self.assertGreater(ended, 70)

    def test_its_arrays_have_the_stated_types_and_are_the_callers_own(self):
        env = kalaha.VectorEnv(kalaha.Game(), 4096)
        positions, legal = env.positions, env.legal
        self.assertEqual((positions.dtype, positions.shape, legal.dtype, legal.shape), ("uint8", (4096, 14), bool, (4096, 6)))
        env.positions[:] = 0
        gain, following = env.step(np.full(4096, 2))
        env.step(np.zeros(8192, np.uint8)[::2])
        del env
        self.assertTrue((positions == kalaha.Game().start).all() and (gain == 1).all() and (following == kalaha.AGAIN).all())

    def test_a_bad_call_moves_no_game(self):
        env = kalaha.VectorEnv(SMALL, 3)
        env.reset([SMALL.start, [0, 1, 1, 1, 0, 1, 1, 1, 1, 0], SMALL.start])
        before = env.positions
        self.refuses("game 1: .*'0'.*that pit is empty", env.step, [0, 0, 0])
        self.refuses("game 2: .*'257'", env.step, [1, 1, 257])
        self.refuses(r"\(3,\), got \(3, 1\)", env.step, np.ones((3, 1), np.uint8))
        self.refuses("2 positions for 3 games", env.reset, [SMALL.start] * 2)
        self.refuses("row 2: the game is over", env.reset, [SMALL.start, SMALL.start, [1] + [0] * 9])
        np.testing.assert_array_equal(env.positions, before)
        env.reset()
        self.assertTrue((env.positions == SMALL.start).all())
