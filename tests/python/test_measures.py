"""Agents and policies, and how they are measured."""

import copy
import dataclasses
import json
import multiprocessing
import pickle
import traceback

import numpy as np
from common import (
    SMALL,
    SOURCE,
    Case,
    flags,
    last_pit,
    program,
    random_positions,
    run_program,
)

import kalaha

LAST_PIT = """#!/usr/bin/env python3
import sys
for line in sys.stdin:
    numbers = line.split(",")
    print(max(pit + 1 for pit in range(len(numbers) // 2 - 1) if numbers[pit] != "0"), flush=True)
"""


def figures(match):
    fields = dataclasses.asdict(match) if dataclasses.is_dataclass(match) else match
    untimed = {name: fields[name]["forfeits"] for name in ("agent_conduct", "opponent_conduct")}
    return fields | untimed | {"agent": None}


class SameAsTheCommandLine(Case):
    def test_blunders_by_name_as_an_agent_and_as_a_plain_function(self):
        for name, game in (("pretrained:8", kalaha.Game()), ("minimax:3", kalaha.Game("kalah"))):
            expected = program("eval", name, "--suite", "reference", *flags(game))["suite"]
            agent = kalaha.Agent(name, game)
            for player in (name, agent, agent.__call__):
                self.assertEqual(dataclasses.asdict(kalaha.blunders(player, game)), expected)

    def test_a_suite_or_a_model_brings_its_game_and_the_seed_its_dice(self):
        suite = self.folder / "små ☃.tsv"
        program("suite", "--out", suite, "--positions", 60, *flags(SMALL))
        expected = program("eval", "random", "--suite", suite, "--seed", 5)["suite"]
        self.assertEqual(dataclasses.asdict(kalaha.blunders("random", suite=suite, seed=5)), expected)
        self.refuses("is for another game", kalaha.blunders, last_pit, kalaha.Game(), suite=suite)
        self.assertEqual(kalaha.Agent(SOURCE / "models/pretrained/kalah.safetensors").game, kalaha.Game("kalah"))
        with self.assertWarnsRegex(UserWarning, "trained with 3, 4, 5, 6 stones a pit, not 7") as caught:
            kalaha.Agent(SOURCE / "models/pretrained/kalah-small.safetensors", kalaha.Game("kalah", stones=7))
        self.assertEqual(caught.filename, __file__)

    def test_an_agent_brings_its_game_and_is_refused_for_other_rules(self):
        agent = kalaha.Agent("pretrained:0", kalaha.Game("kalah"))
        self.assertEqual(kalaha.blunders(agent), kalaha.blunders("pretrained:0", kalaha.Game("kalah")))
        self.refuses("the agent pretrained:0 is for another game", kalaha.blunders, agent, kalaha.Game())
        self.refuses("the agent greedy is for another game", kalaha.match, agent, kalaha.Agent("greedy"))
        self.refuses("for another game", kalaha.solve, "0,1,0,0,0,1,9,1,1,0,0,0,0,9", kalaha.Game(), policy=agent)

    def test_matches_on_any_number_of_threads(self):
        expected = program("eval", "pretrained:8", "--against", "mcts:20", "--games", 60, "--seed", 3)["matches"][0]
        agent = kalaha.Agent("pretrained:8")
        for player, threads in (("pretrained:8", None), (agent, 1), (agent.__call__, 1), (agent.__call__, 5)):
            result = kalaha.match(player, "mcts:20", kalaha.Game(), games=60, seed=3, threads=threads)
            self.assertEqual(figures(result), figures(expected))

    def test_certificates(self):
        for seat in ("first", "second"):
            expected = program("certify", "perfect", "--seat", seat, *flags(SMALL))
            agent = kalaha.Agent("perfect", SMALL)
            self.assertEqual(dataclasses.asdict(kalaha.certify(agent, seat=seat)), expected)
            self.assertEqual(kalaha.certify(agent.__call__, SMALL, seat).worst, expected["worst"])

    def test_a_policy_and_an_outside_program_that_move_alike(self):
        bot = self.folder / "bot"
        bot.write_text(LAST_PIT)
        bot.chmod(0o755)
        certificate = kalaha.certify(last_pit, SMALL)
        self.assertEqual(dataclasses.asdict(certificate), program("certify", f"exec:{bot},time=20s", *flags(SMALL)))
        self.assertEqual(certificate.worst, "loss")
        position = SMALL.start
        for action in certificate.actions:
            position = SMALL.play(position, action).position
        self.assertTrue(SMALL.is_over(position))
        positions = random_positions(SMALL, 50)
        np.testing.assert_array_equal(kalaha.Agent(f"exec:{bot},time=20s", SMALL)(positions), last_pit(positions))

    def test_solutions_and_analyses(self):
        positions = [*random_positions(SMALL, 20).tolist(), [1, 1, 1, 1, 0, 0, 0, 0, 0, 7]]
        lines = run_program("solve", "-", "--json", *flags(SMALL), text="".join(f"{p}\n" for p in positions)).stdout
        expected = [json.loads(line) | {"played": None} for line in lines.splitlines()]
        self.assertEqual([dataclasses.asdict(each) for each in kalaha.solve_many(positions, SMALL)], expected)
        self.assertEqual(dataclasses.asdict(kalaha.solve(positions[0], SMALL)), expected[0])
        self.assertEqual(kalaha.solve(game=kalaha.Game(stones=3), best_only=True).value, 0)
        analysis = kalaha.Agent("pretrained").analyze(kalaha.Game().start)
        self.assertEqual(dataclasses.asdict(analysis), program("analyze"))
        self.assertEqual((analysis.move, analysis.action, analysis.moves[0].action), (3, 2, 0))

    def test_a_proof_with_any_guide(self):
        game, position = kalaha.Game(), "0,0,1,2,2,1,15,1,0,11,1,0,1,13"
        expected = program("solve", position, "--at-least", 1, "--threads", 1)
        proof = kalaha.prove(position, at_least=1, threads=1)
        self.assertEqual(dataclasses.asdict(proof) | {"seconds": 0}, expected | {"seconds": 0})
        self.assertEqual((proof.proven, proof.move in (5, 6), proof.low), (True, True, 2))
        for guide in ("none", "pretrained", kalaha.Agent("pretrained:0", game), SOURCE / "models/pretrained/kalaha.safetensors"):
            self.assertIs(kalaha.prove(position, at_least=3, guide=guide).proven, False)
            self.assertEqual(kalaha.solve(position, guide=guide).value, 2)
        self.refuses("guide", kalaha.solve, game=game, guide=kalaha.Agent("greedy", game))
        self.refuses("another game", kalaha.solve, game=game, guide=kalaha.Agent("pretrained", kalaha.Game("kalah")))
        self.refuses("at_least", kalaha.prove, game=game, at_least=0.5)

    def test_the_command_line_goes_on_with_a_proof_whose_time_ran_out(self):
        game, state = kalaha.Game(stones=8), self.folder / "tilstand ☃"
        first = kalaha.prove(game=game, at_least=1, table=6, state=state, time=0.3)
        self.assertEqual((first.proven, first.finished, first.move), (None, False, None))
        second = program("solve", "--at-least", 1, "--table", 6, "--state", state, "--time", "300ms", *flags(game))
        self.assertGreater(second["seconds"], first.seconds)
        self.refuses("another question", kalaha.prove, game=game, at_least=2, state=state)


MEASURES = {
    "blunders": lambda policy: kalaha.blunders(policy, threads=3),
    "match": lambda policy: kalaha.match(policy, "minimax:2", games=1000, openings="random:6", threads=3),
    "opponent": lambda policy: kalaha.match("minimax:2", policy, games=1000, openings="random:6", threads=3),
    "certify": lambda policy: kalaha.certify(policy, threads=3),
    "solve": lambda policy: kalaha.solve_many(random_positions(SMALL, 100), SMALL, policy=policy),
}


class Policies(Case):
    def test_a_policy_gets_batches_of_open_positions(self):
        for name, measure in MEASURES.items():
            batches = []
            measure(lambda positions, batches=batches: batches.append(positions) or last_pit(positions))
            self.assertGreater(np.mean([len(batch) for batch in batches]), 5 if name == "certify" else 50, name)
            for batch in batches:
                self.assertTrue(batch.dtype == np.uint8 and len(batch) and batch[:, : batch.shape[1] // 2 - 1].any(1).all())

    def test_its_exception_reaches_the_caller_whole_and_it_is_not_called_again(self):
        class Particular(BaseException):
            pass

        def failing(positions):
            raised.append(Particular(len(raised)))
            raise raised[-1] from KeyError("cause")

        for name, measure in MEASURES.items():
            raised = []
            try:
                measure(failing)
            except Particular as error:
                self.assertEqual(raised, [error], name)
                self.assertIsInstance(error.__cause__, KeyError)
                self.assertEqual(traceback.extract_tb(error.__traceback__)[-1].name, "failing")
            else:
                self.fail(name)

    def test_an_answer_that_is_no_list_of_actions_is_refused(self):
        for measure in MEASURES.values():
            self.refuses("one action for each position", measure, lambda positions: positions[:, :6])
            self.refuses("one action for each position", measure, lambda positions: 0)
            self.refuses("a tuple of arrays", measure, lambda positions: (last_pit(positions), None))
            self.refuses("whole numbers, got None", measure, lambda positions: None)
            self.refuses("whole numbers, got 0.5", measure, lambda positions: np.full(len(positions), 0.5))

    def test_an_illegal_action_is_treated_as_an_outside_programs_is(self):
        def beyond(positions):
            return [6] * len(positions)

        with self.assertWarnsRegex(UserWarning, "no legal answer in 6000 positions.*from 0 to 5"):
            self.assertEqual(kalaha.blunders(beyond).blunder_rate, 1)
        with self.assertWarnsRegex(UserWarning, "beyond forfeited 20 games against greedy"):
            result = kalaha.match(beyond, "greedy", games=20)
        self.assertEqual((result.score, result.agent_conduct.forfeits), (0, 20))
        self.refuses("cannot certify beyond: .*illegal action '6'", kalaha.certify, beyond)
        self.refuses("illegal action '6'", kalaha.solve, game=SMALL, policy=beyond)
        with self.assertRaisesRegex(UserWarning, "no legal answer"):
            kalaha.blunders(beyond)

    def test_a_policy_that_throws_dice_is_not_certified_and_no_time_gives_unknown(self):
        self.refuses("not a function of the position", kalaha.certify, kalaha.Agent("random").__call__)
        with self.assertWarnsRegex(UserWarning, "the time budget ran out"):
            certificate = kalaha.certify(kalaha.Agent("pretrained").__call__, time=0.3)
        self.assertEqual((certificate.worst, certificate.actions), ("unknown", None))

    def test_solve_tells_what_a_policy_played(self):
        positions = np.vstack([random_positions(SMALL, 30), [1, 1, 1, 1, 0, 0, 0, 0, 0, 7]])
        *solutions, finished = kalaha.solve_many(positions, SMALL, policy=last_pit)
        self.assertEqual([each.played.action for each in solutions], last_pit(positions[:-1]).tolist())
        self.assertTrue(any(each.played.value < each.value for each in solutions))
        self.assertIsNone(finished.played)
        self.assertEqual(kalaha.solve_many([], policy=last_pit), [])
        self.assertTrue(all(each.played.value == each.value for each in kalaha.solve_many(positions[:-1], SMALL, policy="perfect")))


class Agents(Case):
    def test_it_answers_in_the_shape_that_it_was_asked_in(self):
        agent, positions = kalaha.Agent("minimax:3", SMALL), random_positions(SMALL, 12)
        actions = agent(positions)
        self.assertEqual([agent(position) for position in positions], actions.tolist())
        np.testing.assert_array_equal(agent(positions.reshape(3, 4, 10)), actions.reshape(3, 4))
        self.assertEqual(agent(positions[:0]).shape, (0,))
        self.refuses("row 1: the game is over", agent, [SMALL.start, [1] + [0] * 9])
        self.refuses("has 10 numbers, and this has 14", agent, kalaha.Game().start)

    def test_it_can_be_copied_and_sent_to_other_processes(self):
        model = (SOURCE / "models/pretrained/kalah.safetensors").read_bytes()
        positions = random_positions(kalaha.Game("kalah"), 40)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            for agent in (kalaha.Agent("pretrained:8,table=6", kalaha.Game("kalah")), kalaha.Agent.from_bytes(model, "8")):
                np.testing.assert_array_equal(pickle.loads(pickle.dumps(agent))(positions), agent(positions))
                np.testing.assert_array_equal(pool.apply(copy.deepcopy(agent), (positions,)), agent(positions))
