"""AlphaZero (Silver et al., 2018) in one file: `./run python examples/alphazero.py [GENERATIONS]`.

`kalaha.SelfPlay` plays the games, with the paper's search. The network, the replay, the loss and the optimiser are all
here, for you to change. Each generation plays some games with the present weights, and then learns from the latest ones.
"""

import sys
from collections import deque

import torch
from torch import Tensor, nn

import kalaha

GENERATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
GAMES = 300  # A generation.
KEPT_GENERATIONS = 10
STEPS = 40  # A generation.
BATCH = 512
GAME = kalaha.Game()


class Network(nn.Module):
    """From positions to a logit for each pit, and the expected result: -1 for a loss, up to 1 for a win."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(len(GAME.start), width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.policy = nn.Linear(width, GAME.pits)
        self.value = nn.Linear(width, 1)

    def forward(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.body(positions.float() / 4 - 1)
        return self.policy(hidden), self.value(hidden).tanh().squeeze(1)


def loss_of(network: Network, batch: kalaha.Samples) -> Tensor:
    """The policy learns the search's share of visits, and the value learns the game's result."""
    logits, values = network(batch.positions)
    policy_loss = nn.functional.cross_entropy(logits.masked_fill(~batch.legal, -1e4), batch.policy)
    return policy_loss + nn.functional.mse_loss(values, batch.value)


torch.manual_seed(1)
network = Network()
optimiser = torch.optim.AdamW(network.parameters(), lr=0.01)
schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, GENERATIONS)
games = kalaha.SelfPlay(network, GAME, config="alphazero", seed=1)
agent = kalaha.Agent.from_network(network, "sims=64,search=puct", GAME, value="outcome")
replay: deque[kalaha.Samples] = deque(maxlen=KEPT_GENERATIONS)

for generation in range(GENERATIONS):
    if generation % 20 == 0:
        print(f"{games.games:6} games: blunders {kalaha.blunders(agent).blunder_rate:.1%}", flush=True)
    replay.append(games.play(GAMES))
    samples = kalaha.Samples.join(replay).tensors()
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss_of(network, samples[torch.randint(len(samples), (BATCH,))]).backward()
        optimiser.step()
    schedule.step()

print(f"{games.games:6} games: blunders {kalaha.blunders(agent).blunder_rate:.1%}")
print(f"It scores {kalaha.match(agent, 'minimax:4').score:.0%} against minimax:4")
