"""Self-play for a learner of the user's own."""

from . import _core
from ._config import (
    Config,
    Settings,
    agreed,
    assignments,
    config_text,
    flattened,
    game_in,
    settings_of,
)
from ._game import Game
from ._lock import ProcessLock
from ._network import AnyNetwork, Callback, game_settings, own_settings
from ._samples import Samples


class SelfPlay:
    """A network's games against itself, as a training run plays them. It always uses the network's present weights.

    Args:
        network: A PyTorch module, or a JAX or NumPy function, as for `Agent.from_network`.
        game: Left out, the network's own, or else the config's.
        config: The recipe: a YAML file, or a shipped one such as "alphazero", "gumbel", "td" or "quick".
        seed: Left out, the config's.
        value: "margin" or "outcome". Left out, the network's own kind, or else the config's.
        set: Keys of the config to change, such as {"selfplay.simulations": 32}.
    """

    def __init__(
        self,
        network: AnyNetwork,
        game: Game | None = None,
        config: Config = "alphazero",
        seed: int | None = None,
        *,
        value: str | None = None,
        set: Settings | None = None,
    ) -> None:
        text = config_text(config)
        named = {key: given for key, given in (("seed", seed), ("network.value", value)) if given is not None}
        given = agreed(text, flattened(set), game_settings(game) | named, "the argument")
        own = own_settings(network)
        if given.get("game.stones") in getattr(network, "_trained_stones", []):  # It may know several starts.
            del own["game.stones"]
        given = agreed(text, given, own)
        settings = settings_of(text, given)
        self.game = game_in(settings)
        self.value: str = settings["network.value"]
        """The kind of the values that it expects and gives."""
        self.games = 0
        """Those whose samples it has given."""
        self._network = Callback(network, self.game)
        self._native = _core.SelfPlay(text, assignments(given, {"network.doubt": self._network.has_doubt}), self._network)
        self._lock = ProcessLock()

    @property
    def simulations(self) -> int:
        """All that its searches have made."""
        return self._native.simulations()

    def play(self, games: int) -> Samples:
        """The samples of that many more games, in the order in which those began. Others are under way for the next call."""
        with self._lock, self._network.evaluating():
            samples = Samples(*self._native.play(str(games)))
            self.games += int(games)
        return samples
