"""The Gymnasium environment, alone and as a vector."""

import subprocess
import sys

import gymnasium
import numpy as np
from common import SMALL, Case, last_pit
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import kalaha

NAME = "kalaha:Kalaha-v0"


def episode(env, policy, seed=None):
    position, info = env.reset(seed=seed)
    rewards, over = [], False
    while not over:
        np.testing.assert_array_equal(info["action_mask"], env.unwrapped.game.legal(position))
        position, reward, over, truncated, info = env.step(policy(position[None])[0])
        assert not truncated and position in env.observation_space
        rewards.append(reward)
    return position.astype(int), rewards, info


class Single(Case):
    def test_it_passes_gymnasiums_check(self):
        for options in (
            {},
            {"opponent": "random", "seat": "random", "opening": 3, "reward": "margin", "render_mode": "ansi"},
            {"opponent": kalaha.Agent("mcts:10", SMALL), "seat": "second"},
            {"opponent": last_pit, "pits": 2, "stones": 12},
        ):
            with self.subTest(options):
                check_env(gymnasium.make(NAME, **options).unwrapped, skip_render_check=bool(options))

    def test_perfect_play_earns_the_games_value_from_either_seat(self):
        value, perfect = kalaha.solve(game=SMALL).value, kalaha.Agent("perfect", SMALL)
        self.assertGreater(value, 0)
        for seat, margin in (("first", value), ("second", -value)):
            position, rewards, info = episode(gymnasium.make(NAME, opponent=perfect, seat=seat, reward="margin"), perfect)
            self.assertEqual((sum(rewards), position[4] - position[9], info["illegal_action"]), (margin, margin, False))
            _, rewards, _ = episode(gymnasium.make(NAME, opponent=perfect, seat=seat), perfect)
            self.assertEqual(rewards, [0] * (len(rewards) - 1) + [np.sign(margin)])

    def test_an_empty_pit_loses_by_every_stone_and_one_off_the_board_is_an_error(self):
        for reward, total in (("result", -1), ("margin", -48)):
            env = gymnasium.make(NAME, reward=reward)
            _, rewards, info = episode(env, lambda positions: [2])
            self.assertEqual((len(rewards), sum(rewards), info["illegal_action"]), (2, total, True))
            self.assertRaises(gymnasium.error.ResetNeeded, env.step, 0)
            env.reset()
            self.refuses("from 0 to 5", env.step, 6)
            self.assertEqual(env.step(2)[0].tolist(), [4, 4, 0, 5, 5, 5, 1, 4, 4, 4, 4, 4, 4, 0])
            self.assertEqual(env.unwrapped.action_masks().tolist(), [True, True, False, True, True, True])

    def test_the_seed_decides_the_seat_the_opening_and_the_opponents_dice(self):
        env = gymnasium.make(NAME, opponent="random", seat="random", opening=2, reward="margin")
        games = [episode(env, last_pit, seed) for seed in range(20)]
        self.assertEqual({info["seat"] for _, _, info in games}, {0, 1})
        self.assertGreater(len({tuple(rewards) for _, rewards, _ in games}), 17)
        self.assertEqual(episode(env, last_pit, 7)[1], games[7][1])

    def test_a_failing_opponent_leaves_the_game_as_it_was(self):
        answers = iter([KeyError("once"), [9], [0]])

        def opponent(positions):
            if isinstance(answer := next(answers), KeyError):
                raise answer
            return answer

        env = kalaha.gymnasium.KalahaEnv(opponent)
        env.reset()
        self.assertRaises(KeyError, env.step, 0)
        self.refuses("the opponent chose the illegal action '9'", env.step, 0)
        self.assertEqual(env.step(0)[0].tolist(), [0, 5, 5, 5, 5, 4, 0, 0, 5, 5, 5, 5, 4, 0])

    def test_stable_baselines_takes_it_by_name_and_only_drawing_pixels_is_refused(self):
        with self.assertWarnsRegex(UserWarning, "rgb_array"):
            model = PPO("MlpPolicy", NAME, n_steps=64, device="cpu")
        self.assertEqual(model.learn(64).num_timesteps, 64)
        self.refuses("expected ansi or human", kalaha.gymnasium.KalahaEnv(render_mode="rgb_array").render)

    def test_what_wrappers_scale_is_kept_as_they_scaled_it(self):
        start = kalaha.Game().start
        np.testing.assert_allclose(gymnasium.wrappers.RescaleObservation(gymnasium.make(NAME), *np.float32([0, 1])).reset()[0], start / 48, 1e-6)
        envs = VecNormalize(make_vec_env(lambda: gymnasium.make(NAME), 2))
        seen = PPO("MlpPolicy", envs, n_steps=32, device="cpu").learn(64).rollout_buffer.observations
        self.assertTrue(-10 <= seen.min() < -0.5 and seen.max() <= 10)
        observation = gymnasium.make(NAME).reset()[0]
        for policy in (kalaha.Agent("pretrained"), kalaha.torch.load().policy):
            self.assertEqual(policy(observation), policy(start))

    def test_an_old_gymnasium_is_told_which_is_needed(self):
        script = "import gymnasium, kalaha; del gymnasium.vector.AutoresetMode; gymnasium.make('Kalaha-v0')"
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
        self.assertIn("ImportError: kalaha needs Gymnasium 1.1 or later", done.stderr)

    def test_bad_settings_are_refused(self):
        for env in (gymnasium.make(NAME), gymnasium.make_vec(NAME, 2)):
            self.refuses("unknown option 'positon'", env.reset, options={"positon": [0]})
        for key, value in {"seat": "third", "reward": "stones", "opening": -1}.items():
            self.refuses(f"{key}: expected", kalaha.gymnasium.KalahaEnv, **{key: value})
        self.refuses("either game or pits", kalaha.gymnasium.KalahaEnv, game=SMALL, pits=3)
        self.assertEqual(gymnasium.make_vec(NAME, rules="kalah", pits=4, stones=3).game, SMALL)
        self.refuses("before the learner's first move", gymnasium.make(NAME, game=kalaha.Game(pits=1), seat="second").reset)


class Vector(Case):
    def test_the_native_form_gives_what_many_single_ones_do_in_each_mode(self):
        options = {"opponent": "minimax:2", "game": SMALL, "seat": "second", "reward": "margin"}
        for mode in AutoresetMode:
            native = gymnasium.make_vec(NAME, 9, autoreset_mode=mode, **options)
            self.assertIsInstance(native, kalaha.gymnasium.KalahaVectorEnv)
            plain = gymnasium.vector.SyncVectorEnv([lambda: kalaha.gymnasium.KalahaEnv(**options)] * 9, autoreset_mode=mode)
            self.assertEqual((native.observation_space, native.action_space), (plain.observation_space, plain.action_space))
            dice, endings = np.random.default_rng(1), set()
            info = native.reset()[1]
            np.testing.assert_equal(info, plain.reset()[1])
            for _ in range(100):
                actions = (dice.random((9, 4)) + 0.7 * info["action_mask"]).argmax(axis=1)
                *ours, info = native.step(actions)
                *theirs, their_info = plain.step(actions)
                ended = ours[2]
                np.testing.assert_equal(ours, theirs)
                self.assertEqual(set(info), set(their_info))
                np.testing.assert_equal(info["action_mask"], their_info["action_mask"])
                endings |= set(info.get("final_info", info)["illegal_action"][ended])
                if "final_obs" in info:
                    np.testing.assert_equal(info["final_obs"][info["_final_obs"]], np.stack(their_info["final_obs"][ended]))
                if mode == AutoresetMode.DISABLED and ended.any():
                    positions, info = native.reset(options={"reset_mask": ended})
                    np.testing.assert_equal(positions, plain.reset(options={"reset_mask": ended})[0])
            self.assertEqual(endings, {True, False})

    def test_seeds_and_a_limit_in_steps_work_as_in_gymnasiums_own_form(self):
        options = {"opponent": "random", "game": SMALL, "seat": "random", "opening": 2, "max_episode_steps": 6}
        for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP):
            native = gymnasium.make_vec(NAME, 3, autoreset_mode=mode, **options)
            plain = gymnasium.make_vec(NAME, 3, "sync", {"autoreset_mode": mode}, **options)
            endings = set()
            for seed in (7, [5, 2**70, 5], [None, 1, None], None):
                positions = native.reset(seed=seed)[0]
                np.testing.assert_equal(positions, plain.reset(seed=seed)[0])
                for _ in range(40):
                    ours, theirs = native.step(last_pit(positions))[:4], plain.step(last_pit(positions))[:4]
                    np.testing.assert_equal(ours, theirs)
                    positions = ours[0]
                    endings |= set(zip(ours[2], ours[3], strict=True))
            self.assertEqual(len(endings), 4)
        for seed in ([1], [1, 2, -3], "abc", 1.5):
            self.refuses("seed: expected", native.reset, seed=seed)
        self.refuses("max_episode_steps: expected", gymnasium.make_vec, NAME, 2, max_episode_steps=0)

    def test_games_differ_repeat_under_a_seed_and_suit_gymnasiums_wrappers(self):
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(NAME, 64, opponent="random", opening=6))
        positions = envs.reset(seed=1)[0]
        self.assertGreater(len(np.unique(positions, axis=0)), 50)
        np.testing.assert_equal(envs.reset(seed=1)[0], positions)
        returns = []
        for _ in range(60):
            positions, _, ended, _, info = envs.step(last_pit(positions))
            returns += list(info["episode"]["r"][ended]) if ended.any() else []
        self.assertGreater(len(returns), 64)
        self.assertLessEqual({-1, 1}, set(returns))
