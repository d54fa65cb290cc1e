"""What knows its game or its weights keeps them, through every call, copy and worker."""

import contextlib
import copy
import functools
import multiprocessing
import os
import pickle
import shutil
import time

import gymnasium
import numpy as np
import torch
from common import SMALL, SOURCE, Case, last_pit, random_positions, run_program

import kalaha
import kalaha.torch

KALAH = kalaha.Game("kalah")


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


class OwnGame(Case):
    def test_a_networks_policy_is_measured_in_the_networks_game_however_it_is_wrapped(self):
        network = kalaha.torch.load("pretrained:size=small", KALAH)
        right = kalaha.blunders(network.policy, KALAH)
        for policy in (network.policy, functools.partial(network.policy), torch.no_grad()(network.policy)):
            self.assertEqual(kalaha.blunders(policy), right)
        self.assertEqual(kalaha.match(network.policy, "minimax:4").pairs, kalaha.match(network.policy, "minimax:4", KALAH).pairs)
        self.assertEqual(kalaha.solve("1,0,0,1,0,0,20,0,0,3,0,0,1,22", policy=network.policy).game, "rules=kalah pits=6 stones=4")
        self.assertEqual(kalaha.gymnasium.KalahaEnv(network.policy).game, KALAH)
        self.refuses("the policy 'policy' is for another game", kalaha.blunders, network.policy, kalaha.Game())
        self.refuses("another game", kalaha.match, network.policy, kalaha.Agent("greedy"))

    def test_a_function_that_hides_a_players_game_is_refused_until_the_game_is_given(self):
        for player in (kalaha.torch.load("pretrained:size=small", KALAH).policy, kalaha.Agent("greedy", kalaha.Game(stones=6))):
            hidden = functools.partial(lambda player, positions: player(positions), player)
            self.refuses("give the game", kalaha.blunders, hidden)
            self.assertEqual(kalaha.blunders(hidden, getattr(player, "__self__", player).game), kalaha.blunders(player))

    def test_stones_that_were_chosen_for_either_player_are_played_with(self):
        six = kalaha.Game(stones=6)
        chosen, right = kalaha.Agent("minimax:3", six), kalaha.match("greedy", "minimax:3", six).pairs
        for other in (kalaha.Agent("greedy"), pickled(kalaha.Agent("greedy")), "greedy"):
            self.assertEqual(kalaha.match(other, pickled(chosen)).pairs, right)
        self.refuses("give the game", kalaha.match, kalaha.Agent("greedy", kalaha.Game(stones=3)), chosen)

    def test_a_subclass_of_agent_and_a_guide_bring_their_game(self):
        class Own(kalaha.Agent):
            pass

        self.assertEqual(kalaha.blunders(Own("greedy", KALAH)), kalaha.blunders("greedy", KALAH))
        proof = kalaha.prove("1,0,0,1,0,0,20,0,0,3,0,0,1,22", at_least=0, guide=kalaha.Agent("pretrained", KALAH))
        self.assertIn("rules=kalah ", proof.game)

    def test_a_network_is_loaded_for_the_stones_that_are_asked_for_if_it_has_learned_them(self):
        six = kalaha.Game(stones=6)
        network, positions = kalaha.torch.load("pretrained", six), random_positions(six, 100)
        self.assertEqual((network.game, network.agent().game), (six, six))
        np.testing.assert_array_equal(network.agent("0")(positions), kalaha.Agent("pretrained:0", six)(positions))
        self.refuses("not learned 9", kalaha.torch.load, SOURCE / "models/pretrained/kalaha-small.safetensors", kalaha.Game(stones=9))
        for call in (kalaha.torch.load, kalaha.Agent, kalaha.certify):
            self.refuses("kalaha train house-rules .* --stones 12", call, "pretrained", kalaha.Game(stones=12))

    def test_a_network_that_is_not_the_plain_one_is_never_saved_or_searched_as_if_it_were(self):
        class Contrary(kalaha.torch.Network):
            def forward(self, positions):
                logits, values = super().forward(positions)
                return logits, -values

        class Helped(kalaha.torch.Network):
            def describe(self):
                return "a network"

        larger, hooked, watched = (kalaha.torch.Network(SMALL) for _ in range(3))
        larger.more = torch.nn.Linear(2, 2)
        hooked.register_forward_hook(lambda module, inputs, outputs: (outputs[0], outputs[1] + 1))
        watched.register_forward_hook(lambda module, inputs, outputs: None)
        for network, cause in ((Contrary(SMALL), "its own forward"), (larger, "'more.bias'"), (hooked, "a hook")):
            self.refuses(cause, network.agent)
            self.refuses(cause, kalaha.torch.save, network, self.folder / "model.safetensors")
        self.assertEqual([network.agent().game for network in (Helped(SMALL), watched)], [SMALL, SMALL])

    def test_an_agents_seed_counts_wherever_it_plays(self):
        def episode(opponent):
            env = kalaha.gymnasium.KalahaVectorEnv(20, opponent, seat="second")
            return env.reset(seed=1)[0].tolist()

        for measure in (lambda agent: kalaha.match(agent, "minimax:2").pairs, lambda agent: kalaha.blunders(agent).stones_lost, episode):
            results = [str(measure(kalaha.Agent("pretrained:level=3", seed=seed))) for seed in (1, 2, 3, 3)]
            self.assertEqual((len(set(results)), results[2]), (3, results[3]))
            self.assertEqual(results[0], str(measure("pretrained:level=3")))


class Copies(Case):
    def test_a_copy_has_the_weights_that_were_read_wherever_it_is_opened(self):
        self.enterContext(contextlib.chdir(self.folder))
        kalaha.torch.save(kalaha.torch.load("pretrained:size=small"), "frozen.safetensors")
        agent, positions = kalaha.Agent("frozen.safetensors:8,search=puct"), random_positions(kalaha.Game(), 200)
        env = kalaha.gymnasium.KalahaVectorEnv(50, "frozen.safetensors:0", seat="second", opening=4)
        kalaha.torch.save(kalaha.torch.Network(), "frozen.safetensors")
        for duplicate in (copy.copy, copy.deepcopy, pickled):
            np.testing.assert_array_equal(duplicate(agent)(positions), agent(positions))
            np.testing.assert_array_equal(duplicate(env).reset(seed=1)[0], env.reset(seed=1)[0])
            self.assertEqual(repr(duplicate(agent)), repr(agent))
            os.chdir("/")

    def test_a_copy_of_a_program_starts_where_the_original_did(self):
        shutil.copy(SOURCE / "docs/example-bot.sh", self.folder / "bot")
        with contextlib.chdir(self.folder):
            agents = [kalaha.Agent("exec:bot,time=30s"), kalaha.Agent("exec:bash,args=bot,time=30s")]
        for agent in agents:
            self.assertEqual([player("1,9,1,1,1,1,0,4,4,4,4,4,4,0") for player in (agent, pickled(agent))], [1, 1])

    def test_a_copy_goes_on_with_the_same_dice(self):
        agent, positions = kalaha.Agent("random", seed=5), random_positions(kalaha.Game(), 50)
        agent(positions)
        np.testing.assert_array_equal(pickled(agent)(positions), agent(positions))

    def test_a_copy_of_an_environment_goes_on_by_itself_from_the_same_position(self):
        def play(env, positions, steps):
            seen = []
            for _ in range(steps):
                positions, reward, over, *_ = env.step(last_pit(np.atleast_2d(positions)).reshape(positions.shape[:-1]))
                positions = env.reset()[0] if over is True else positions
                seen.append((positions, reward))
            return seen

        options = {"opponent": "random", "seat": "random", "opening": 2}
        for duplicate in (copy.deepcopy, pickled):
            for env in (gymnasium.make("kalaha:Kalaha-v0", **options), gymnasium.make_vec("kalaha:Kalaha-v0", 3, **options)):
                positions = play(env, env.reset(seed=1)[0], 3)[-1][0]
                np.testing.assert_equal(play(duplicate(env), positions, 80), play(env, positions, 80))

            games = kalaha.VectorEnv(SMALL, 70)
            for _ in range(3):
                other = duplicate(games)
                for _ in range(10):
                    np.testing.assert_equal(*[(env.margins, env.step(env.random_actions()), env.positions) for env in (other, games)])


inherited = {}


def ask_inherited(positions):
    return inherited["agent"](positions)


class Workers(Case):
    def tearDown(self):
        inherited.clear()

    def test_workers_do_not_keep_the_lock_of_a_table_that_was_being_built(self):
        inherited["agent"] = kalaha.Agent("pretrained:time=10ms,table=18")
        while not list(self.folder.glob("cache/tables/*/.lock")):
            time.sleep(0.001)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(run_program("solve", "--table", 14, "2,2,2,2,2,0,0,2,2,0,0,0,1,0").returncode, 0)
            self.assertIn(pool.apply(ask_inherited, (kalaha.Game().start,)), range(6))

    def test_each_worker_starts_a_program_of_its_own_and_leaves_the_parents_alone(self):
        agent = inherited["agent"] = kalaha.Agent(f"exec:{SOURCE}/docs/example-bot.sh,time=30s")
        positions = random_positions(kalaha.Game(), 120)
        right = agent(positions)
        with multiprocessing.get_context("fork").Pool(3) as pool:
            np.testing.assert_array_equal(np.concatenate(pool.map(ask_inherited, np.split(positions, 12))), right)
        np.testing.assert_array_equal(agent(positions), right)
