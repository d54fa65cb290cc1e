"""The PettingZoo environment."""

import copy
import importlib.util
import unittest
import warnings

import numpy as np
from common import SMALL, Case

import kalaha


@unittest.skipUnless(importlib.util.find_spec("pettingzoo"), "PettingZoo is not installed")
class TwoPlayers(Case):
    def test_it_passes_pettingzoos_checks(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of its own example games, and of any observation with a mask.
            from pettingzoo.test import api_test, render_test, seed_test

            for game in (None, SMALL, kalaha.Game(pits=7, stones=12)):
                api_test(kalaha.pettingzoo.env(game), num_cycles=1000)
            seed_test(kalaha.pettingzoo.env)
            render_test(kalaha.pettingzoo.env)

    def test_an_extra_turn_keeps_the_player_and_each_sees_its_own_side(self):
        env = kalaha.pettingzoo.env()
        env.reset()
        env.step(2)
        self.assertEqual(env.agent_selection, "player_0")
        self.assertEqual(env.observe("player_1")["observation"].tolist(), [4, 4, 4, 4, 4, 4, 0, 4, 4, 0, 5, 5, 5, 1])
        self.assertEqual([env.observe(agent)["action_mask"].tolist() for agent in env.agents], [[1, 1, 0, 1, 1, 1], [0] * 6])
        env.step(5)
        self.assertEqual(env.agent_selection, "player_1")

    def test_a_copy_goes_on_by_itself_observations_are_floats_and_no_option_is_ignored(self):
        for env in (kalaha.pettingzoo.env(), kalaha.pettingzoo.raw_env()):
            env.reset()
            env.step(2)
            other = copy.deepcopy(env)
            np.testing.assert_equal(other.last(), env.last())
            other.step(5)
            self.assertEqual((env.agent_selection, other.agent_selection), ("player_0", "player_1"))
            self.assertEqual(env.last()[0]["observation"].dtype, np.float32)
            self.refuses("unknown option 'positon'", env.reset, options={"positon": [0]})

    def rewards(self, env, policy):
        env.reset()
        rewards = {}
        for agent in env.agent_iter():
            observation, rewards[agent], terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else policy(observation["observation"]))
        return rewards

    def test_the_winner_gets_1_and_an_empty_pit_costs_its_player_1(self):
        for game in (SMALL, kalaha.Game(pits=3, stones=2), kalaha.Game(pits=2, stones=3), kalaha.Game("kalah", 2, 2)):
            result = np.sign(kalaha.solve(game=game).value)
            rewards = self.rewards(kalaha.pettingzoo.env(game), kalaha.Agent("perfect", game))
            self.assertEqual(rewards, {"player_0": result, "player_1": -result})
        self.assertEqual(self.rewards(kalaha.pettingzoo.env(), lambda position: 2), {"player_0": -1, "player_1": 0})
