"""Self-play PPO (Schulman et al., 2017), whole in one file: `./run python examples/ppo.py`.

One network moves for both players. Every position is seen by its player to move, so all that self-play changes in PPO
is a sign: after a change of turn, what is good for the next mover is bad for this one. See `advantages`.

Things to try: another `--lam` or `--entropy`; a reward only for the result, `np.sign(env.margins)` where a game is over;
or a network of your own, which is any module from positions to logits and values.
"""

import argparse
import time
from typing import NamedTuple

import torch
from torch import Tensor
from torch.distributions import Categorical

import kalaha
import kalaha.torch

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
parser.add_argument("--rules", default="kalaha", help="or kalah, or any other rules")
parser.add_argument("--updates", type=int, default=100, help="rounds of play, each followed by learning")
parser.add_argument("--games", type=int, default=1024, help="played side by side")
parser.add_argument("--moves", type=int, default=32, help="in each game for an update")
parser.add_argument("--epochs", type=int, default=2, help="passes over an update's moves")
parser.add_argument("--batch", type=int, default=2048, help="moves for a step of the optimiser")
parser.add_argument("--learning-rate", type=float, default=3e-3, help="at the start; it falls to 0")
parser.add_argument("--lam", type=float, default=0.4, help="GAE's lambda: 0 trusts the values, and 1 the whole game")
parser.add_argument("--clip", type=float, default=0.2, help="how far an update may move an action's probability")
parser.add_argument("--entropy", type=float, default=0.3, help="the reward for keeping the policy uncertain")
parser.add_argument("--seed", type=int, default=1, help="decides all that is random")
parser.add_argument("--out", help="a model file to write, such as ppo.safetensors")
settings = parser.parse_args()


class Moves(NamedTuple):
    """What was played, with a row for each move."""

    positions: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor


def advantages(gains: Tensor, following: Tensor, values: Tensor) -> Tensor:
    """Generalised advantage estimation for two players. All are [moves, games], and `values` has one move more."""
    # What the next position's value is worth to this mover: itself, its opposite, or nothing.
    sign = (following == kalaha.AGAIN).float() - (following == kalaha.TURN).float()
    result = gains + sign * values[1:] - values[:-1]
    for move in reversed(range(len(result) - 1)):
        result[move] += settings.lam * sign[move] * result[move + 1]
    return result


@torch.no_grad()
def play(network: kalaha.torch.Network, env: kalaha.VectorEnv) -> Moves:
    steps = []
    for _ in range(settings.moves):
        positions = torch.from_numpy(env.positions)
        logits, values = network(positions)  # An empty pit's logit is so low that it is never chosen.
        policy = Categorical(logits=logits)
        actions = policy.sample()
        gains, following = map(torch.from_numpy, env.step(actions))  # The reward is the gain in stones.
        steps.append((positions, actions, policy.log_prob(actions), values, gains, following))
    positions, actions, log_probabilities, values, gains, following = map(torch.stack, zip(*steps, strict=True))
    advantage = advantages(gains, following, torch.cat([values, network(env.positions)[1][None]]))
    return Moves(*(part.flatten(0, 1) for part in (positions, actions, log_probabilities, advantage, values + advantage)))


def loss(network: kalaha.torch.Network, moves: Moves) -> Tensor:
    logits, values = network(moves.positions)
    policy = Categorical(logits=logits)
    advantage = (moves.advantages - moves.advantages.mean()) / (moves.advantages.std() + 1e-8)
    ratio = (policy.log_prob(moves.actions) - moves.log_probabilities).exp()
    gain = torch.minimum(ratio * advantage, ratio.clamp(1 - settings.clip, 1 + settings.clip) * advantage)
    value_error = ((values - moves.returns) / 4) ** 2  # Stones are large beside the other terms.
    return torch.mean(value_error - gain - settings.entropy * policy.entropy())


def learn(network: kalaha.torch.Network, optimizer: torch.optim.Optimizer, moves: Moves) -> None:
    for _ in range(settings.epochs):
        for rows in torch.randperm(len(moves.actions)).tensor_split(max(1, len(moves.actions) // settings.batch)):
            optimizer.zero_grad()
            loss(network, Moves(*(part[rows] for part in moves))).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()


def main() -> None:
    torch.manual_seed(settings.seed)
    game = kalaha.Game(settings.rules)
    env = kalaha.VectorEnv(game, settings.games)
    network = kalaha.torch.Network(game)
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, settings.updates)

    start = time.monotonic()
    for update in range(settings.updates + 1):
        if update > 0:
            learn(network, optimizer, play(network, env))
            schedule.step()
        if update in (1, 2, 5, settings.updates) or update % 10 == 0:
            score = kalaha.blunders(network.policy, game)  # Only measured: nothing is learned from the suite.
            print(
                f"{time.monotonic() - start:5.1f} s {update * settings.games * settings.moves:>11,} moves"
                f"   blunders {score.blunder_rate:5.1%}   stones lost {score.stones_lost:.2f}",
                flush=True,
            )

    if settings.out:
        kalaha.torch.save(network, settings.out)
    print(f"Alone, it scores {kalaha.match(network.policy, 'minimax:4', game).score:.0%} against minimax:4.")
    print(f"With a search of 64 simulations it blunders in {kalaha.blunders(network.agent('64')).blunder_rate:.1%}.")


if __name__ == "__main__":
    main()
