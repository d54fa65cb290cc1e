"""A user's network with the library's searches and self-play."""

import copy
import pickle
import threading

import gymnasium
import numpy as np
import torch
from common import SMALL, SOURCE, Case, random_positions
from modules import mlp

import kalaha
import kalaha.torch
from kalaha import Agent, Game, SelfPlay

POSITIONS = random_positions(Game(), 300)


def even(positions):
    return np.zeros((len(positions), positions.shape[1] // 2 - 1)), np.zeros(len(positions))


class FromNetwork(Case):
    def test_our_network_plays_as_in_floats_with_each_search(self):
        network = kalaha.torch.load("pretrained:size=small")
        for keys in ("search=tuned", "search=gumbel", "search=puct", "search=one-ply", "sims=0", "sims=16,table=12"):
            ours = Agent.from_network(network, keys).search(POSITIONS)
            named = Agent(f"pretrained:size=small,precision=float,{keys}")
            theirs = named.search(POSITIONS)
            np.testing.assert_array_equal(theirs.actions, named(POSITIONS))
            self.assertLessEqual((ours.actions != theirs.actions).sum(), 2, keys)
            self.assertLess(np.median(np.abs(ours.values - theirs.values)), 1e-3, keys)

    def test_an_outcome_network_keeps_its_units(self):
        torch.manual_seed(1)
        network = kalaha.torch.Network(value="outcome", doubt=True)
        theirs = network.agent("precision=float").search(POSITIONS)
        for given in (Agent.from_network(network), Agent.from_network(lambda rows: network.with_doubt(rows), value="outcome")):
            self.assertLess(np.median(np.abs(given.search(POSITIONS).values - theirs.values)), 1e-4)
        self.assertEqual(Agent.from_network(even, value="outcome").search("0,0,0,0,0,1,40,1,0,0,0,0,0,6").values, 1)
        self.refuses("margin was asked for, but the network has outcome", Agent.from_network, network, value="margin")

    def test_a_search_gives_arrays(self):
        found = Agent.from_network(even, "sims=20,search=puct").search(POSITIONS)
        legal = Game().legal(POSITIONS)
        self.assertEqual([part.shape for part in found], [(300,), (300, 6), (300,), (300, 6)])
        self.assertTrue(legal[np.arange(300), found.actions].all() and (found.visits[~legal] == 0).all())
        np.testing.assert_allclose(found.policy, found.visits / 20, atol=1e-6)
        self.assertEqual(Agent("pretrained").search(Game().start).policy.shape, (6,))
        for name in ("minimax:2", "pretrained:level=2"):
            self.refuses("only a network", Agent(name).search, POSITIONS)

    def test_a_value_is_the_stones_still_to_be_won(self):
        position = "0,2,1,0,3,1,20,2,0,1,1,0,2,15"
        self.assertEqual(Agent.from_network(even, "table=14").search(position).values, kalaha.solve(position).value - 5)

    def test_it_gets_whole_positions_in_large_batches_on_the_callers_thread(self):
        batches, threads = [], set()

        def network(positions):
            batches.append(positions)
            threads.add(threading.get_ident())
            return even(positions)

        for keys, least in (("sims=8", 1000), ("sims=8,search=gumbel", 1000), ("search=one-ply", 1000)):
            batches.clear()
            kalaha.blunders(Agent.from_network(network, keys), threads=2)
            self.assertGreater(max(map(len, batches)), least)
        Agent.from_network(network, "time=5ms")(POSITIONS[:3])
        self.assertEqual(threads, {threading.get_ident()})
        self.assertTrue(all(batch.dtype == np.uint8 and len(batch) > 0 and (batch.sum(1) == 48).all() for batch in batches))

    def test_it_follows_weights_that_change(self):
        favourite = [0]

        def network(positions):
            return np.tile(np.eye(6)[favourite[0]], (len(positions), 1)), np.full(len(positions), favourite[0])

        for keys in ("sims=0", "sims=1,search=puct", "time=1e-9"):
            agent, found = Agent.from_network(network, keys), []
            for favourite[0] in (0, 4):
                found.append(agent.search(Game().start).values)
            self.assertEqual(found[1], Agent.from_network(network, keys).search(Game().start).values)
            self.assertNotEqual(*found)

    def test_a_module_plays_in_eval_mode_and_is_left_as_it_was(self):
        module = mlp()
        module.layers[4].eval()
        before = copy.deepcopy(module.state_dict())
        agent = Agent.from_network(module, "sims=8")
        np.testing.assert_array_equal(agent.search(POSITIONS).values, agent.search(POSITIONS).values)
        self.assertEqual([module.training, module.layers[1].training, module.layers[4].training], [True, True, False])
        self.assertTrue(all(torch.equal(before[name], tensor) for name, tensor in module.state_dict().items()))

    def test_it_is_an_agent_like_any_other(self):
        agent = Agent.from_network(mlp(pits=4), "sims=8,name=mine", SMALL)
        positions = random_positions(SMALL, 50)
        for other in (pickle.loads(pickle.dumps(agent)), copy.deepcopy(agent)):
            np.testing.assert_array_equal(other(positions), agent(positions))
        self.assertEqual(agent.analyze(SMALL.start).action, agent(SMALL.start))
        self.assertEqual(kalaha.match(agent, "random", games=20).agent, "mine")
        self.assertIn(kalaha.certify(Agent.from_network(even, "sims=4", SMALL)).worst, ("loss", "draw", "win"))
        env = gymnasium.make("kalaha:Kalaha-v0", opponent=agent, seat="second")
        self.assertEqual(env.reset(seed=1)[0].shape, (10,))
        self.refuses("another game|other rules", kalaha.blunders, agent, Game())
        self.refuses("another game", Agent.from_network, kalaha.torch.Network(SMALL), "", Game())
        self.assertEqual(Agent.from_network(kalaha.torch.Network(SMALL)).game, SMALL)
        with self.assertWarnsRegex(UserWarning, "12"):
            Agent.from_network(kalaha.torch.Network(), "", Game(stones=12))

    def test_a_subclass_is_played_by_its_own_forward(self):
        class Reversed(kalaha.torch.Network):
            def forward(self, positions):
                logits, values = super().forward(positions)
                return -logits, values

        network = Reversed(doubt=True)
        np.testing.assert_array_equal(Agent.from_network(network, "sims=0")(POSITIONS[:1]), network.policy(POSITIONS[:1]))

    def test_illegal_moves_may_have_any_logit(self):
        for filler in (np.nan, np.inf, -np.inf, 1e9):
            agent = Agent.from_network(lambda rows, odd=filler: (np.where(rows[:, :6] > 0, 0, odd), np.zeros((len(rows), 1))), "sims=8")
            np.testing.assert_array_equal(agent(POSITIONS), Agent.from_network(even, "sims=8")(POSITIONS))

    def test_an_exception_leaves_no_trace_in_the_next_search(self):
        calls = []

        def network(positions):
            calls.append(1)
            return even(positions)[0], positions[:, 0] * (1 / (len(calls) != fatal))

        for keys in ("search=tuned", "search=gumbel", "search=puct", "search=one-ply", "without=flat"):
            fatal = 2 if "one-ply" in keys else 9
            calls.clear()
            agent = Agent.from_network(network, keys)
            self.assertRaises(ZeroDivisionError, agent.search, POSITIONS)
            for ours, fresh in zip(agent.search(POSITIONS[:40]), Agent.from_network(network, keys).search(POSITIONS[:40]), strict=True):
                np.testing.assert_array_equal(ours, fresh)

    def test_a_slip_is_named(self):
        def playing(network, keys=""):
            return Agent.from_network(network, keys)(POSITIONS)

        self.refuses(r"logits must have the shape \(11, 6\), not \(11, 7\)", playing, lambda rows: (np.zeros((len(rows), 7)), even(rows)[1]))
        self.refuses(r"values must have the shape \(11,\), not \(11, 6\)", playing, lambda rows: (even(rows)[0], even(rows)[0]))
        self.refuses(r"logits must have the shape \(\d+, 6\), not \(11, 6\)", playing, lambda rows: even(POSITIONS[:11]))
        self.refuses(r"must return \(logits, values\), and it returned a ndarray", playing, lambda rows: even(rows)[0])
        self.refuses(r"the value NaN for the position \d+,", playing, lambda rows: (even(rows)[0], even(rows)[1] * np.nan))
        self.refuses("the logit inf for", playing, lambda rows: (even(rows)[0] + np.inf, even(rows)[1]))
        self.refuses("the doubt -1 for", playing, lambda rows: (*even(rows), even(rows)[1] - 1))
        self.refuses("expected a module or a function", playing, "pretrained")
        self.refuses(r"make one with Network\(\)", playing, kalaha.torch.Network)
        self.refuses("threads must be 1", playing, even, "time=1ms,threads=2")
        self.refuses("precision is for a model file", playing, even, "precision=float")
        self.refuses("value: .*margin", Agent.from_network, even, value="win")
        self.refuses("a guide must be a model", kalaha.solve, guide=Agent.from_network(even))


class Playing(Case):
    def test_every_shipped_recipe_gives_samples(self):
        for recipe in SOURCE.glob("configs/*.yaml"):
            if recipe.stem == "tournament":
                continue
            games = SelfPlay(even, config=recipe.stem, set={"selfplay.parallel_games": 8})
            samples = games.play(10)
            np.testing.assert_array_equal(samples.legal, games.game.legal(samples.positions))
            np.testing.assert_allclose(samples.policy.sum(1), 1, atol=1e-3)
            self.assertTrue((samples.policy[~samples.legal] == 0).all() and len(samples) > 10 and samples.value.any(), recipe)

    def test_results_are_in_the_units_of_the_network(self):
        self.assertEqual(set(SelfPlay(even, SMALL).play(200).value), {-1, 0, 1})
        margins = SelfPlay(even, SMALL, value="margin").play(1)
        after, gain, following = SMALL.play(np.tile(margins.positions[-1], (margins.legal[-1].sum(), 1)), margins.legal[-1].nonzero()[0])
        self.assertIn(margins.value[-1], gain[following == kalaha.OVER], after)
        self.assertEqual(SelfPlay(kalaha.torch.Network(SMALL)).value, "margin")
        self.refuses("outcome was asked for, but the network has margin", SelfPlay, kalaha.torch.Network(), value="outcome")
        self.refuses("game.rules: kalaha was asked for, but the network has kalah", SelfPlay, kalaha.torch.Network(SMALL), Game())

    def test_the_games_depend_on_the_seed_and_not_on_the_calls(self):
        whole, parts, other = (SelfPlay(even, SMALL, "quick", seed) for seed in (1, 1, 2))
        joined = kalaha.Samples.join([parts.play(count) for count in (1, 0, 600, 99)])
        np.testing.assert_array_equal(whole.play(700).policy, joined.policy)
        self.assertEqual(parts.games, 700)
        self.assertFalse(np.array_equal(other.play(700).positions[:50], joined.positions[:50]))

    def test_the_first_games_are_no_shorter_than_later_ones(self):
        games = SelfPlay(even, SMALL, "td")
        self.assertAlmostEqual(len(games.play(200)) / 200, len(games.play(4000)) / 4000, delta=1.5)

    def test_it_goes_on_after_an_exception(self):
        calls = []

        def network(positions):
            calls.append(1)
            if len(calls) == 30:
                raise ZeroDivisionError("mine")
            return even(positions)

        games = SelfPlay(network, SMALL)
        with self.assertRaisesRegex(ZeroDivisionError, "mine"):
            games.play(100)
        self.assertEqual(len(calls), 30)
        self.assertTrue(len(games.play(100)) > 100 == games.games)

    def test_bad_settings_are_named(self):
        self.refuses("the shipped configs are .*alphazero", SelfPlay, even, config="alpha")
        self.refuses("selfplay.simulation", SelfPlay, even, set={"selfplay.simulation": 3})
        self.refuses("certify_every works only in a training run", SelfPlay, even, set={"selfplay": {"certify_every": 10}})
        self.refuses("games: ", SelfPlay(even).play, -1)
