"""Training runs: the library's loop, with the installed PyTorch as its learner."""

import importlib.util
import json
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from . import _core
from ._agent import name_or_path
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
from ._network import Callback, Floats, game_settings, own_settings
from ._progress import Progress
from ._run import Run, module_checked, name_of, warn_if_another
from ._samples import Loss, Samples
from ._warnings import warn

OnMetrics = Callable[[dict[str, Any]], object]


def train(
    config: Config | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    set: Settings | None = None,
    network: Any = None,
    loss: Loss | None = None,
    on_metrics: OnMetrics | None = None,
    resume: str | os.PathLike[str] | None = None,
    game: Game | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> Run:
    """Trains by self-play and writes a run folder, as `kalaha train` does. Ctrl-C saves the run before it is raised.

    Args:
        config: A YAML file, a shipped one such as "quick", or a dict.
        out: The run's folder. Left out, a new one under runs/.
        set: Keys of the config to change, such as {"stop.games": 20_000}.
        network: A torch.nn.Module, as for `Agent.from_network`. It is trained in place, on its device. Left out, the config's.
        loss: From the module and `Samples` of tensors to one number. Left out, AlphaZero's.
        on_metrics: Called with each new line of metrics.
        resume: A run to go on with, in place of `config` and `out`. It needs its `network` and `loss` again.
        game: Left out, the network's own, or else the config's.
        seed: Left out, the config's.
        progress: Whether to show a line of progress.
    """
    if (config is None) == (resume is None) or (resume is not None and out is not None):
        raise ValueError("give a config, or else resume with no out")
    for name, function in (("loss", loss), ("on_metrics", on_metrics)):
        if function is not None and not callable(function):
            raise ValueError(f"{name}: expected a function, got {function!r}")
    if not has_torch():
        raise ModuleNotFoundError(f"cannot train: {_core.NO_TORCH}", name="torch")

    if resume is None:
        text, was_finished = config_text(config if config is not None else {}), False
        stem = config if isinstance(config, str | os.PathLike) else "run"
        folder = os.fspath(_core.new_run_folder(stem)) if out is None else name_or_path(out, "out")
    else:
        folder = name_or_path(resume, "resume")
        yaml, was_finished = _core.look_at_checkpoint(folder)
        text = _core.ConfigText(yaml, "config.yaml")
    given = agreed(text, flattened(set), game_settings(game) | ({} if seed is None else {"seed": seed}), "the argument")
    if network is not None:
        given = _with_network(text, given, module_checked(network), is_new=resume is None)
    if loss is not None:
        given = {"learner.loss": f"{getattr(loss, '__name__', type(loss).__name__)}()"} | given
    elif resume is not None and (earlier := settings_of(text)["learner.loss"]) != "usual" and "learner.loss" not in given:
        if was_finished and not set:
            loss = _missing_loss
        else:
            warn(f"the run was trained with the loss {earlier}; it goes on with the usual one")
            given["learner.loss"] = "usual"

    with _saving_on_termination(), _Session(network, loss, on_metrics, progress) as session:
        try:
            if resume is None:
                _core.start(session, folder, text, assignments(given))
            else:
                _core.resume(session, folder, assignments(given))
        except BaseException as error:
            if session.has_begun and hasattr(error, "add_note"):
                error.add_note(f"The run's last checkpoint is whole, and kalaha.train(resume={folder!r}, ...) goes on from it.")
            raise
    return Run(folder, network)


def has_torch() -> bool:
    return importlib.util.find_spec("torch") is not None


def _with_network(text: _core.ConfigText, given: Settings, module: Any, is_new: bool) -> dict[str, Any]:
    """Our own network makes an ordinary run, which every command can use. Any other has the type module."""
    from .torch import _is_plain

    given = agreed(text, given, own_settings(module))
    facts: dict[str, Any]
    defaults: dict[str, Any] = {"network.init": "none"} if is_new else {}
    if _is_plain(module):
        shape = module.shape
        facts = {"network.type": "gated", "network.width": shape.width, "network.blocks": shape.blocks}
        facts |= {"network.doubt": shape.doubt, "game.more_stones": shape.more_stones}
    else:
        facts = {"network.type": "module", "network.doubt": Callback(module, game_in(settings_of(text, given))).has_doubt}
        for key in given.keys() & {"network.width", "network.blocks"}:
            raise ValueError(f"{key} has no effect on a module of your own")
        if is_new:
            defaults["network.module"] = name_of(module)
        else:
            warn_if_another(module, settings_of(text, given))
    return defaults | agreed(text, given, facts)


def _missing_loss(module: Any, samples: Samples) -> None:
    raise ValueError("the run has a loss of its own; give it again")


class _Terminated(BaseException):
    """Its argument is the signal."""


@contextmanager
def _saving_on_termination() -> Iterator[None]:
    """A signal that would end the process stops the run as Ctrl-C does, and then ends the process."""

    def stop(number: int, frame: object) -> None:
        raise _Terminated(number)

    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in (signal.SIGTERM, signal.SIGHUP) if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, stop)
    try:
        try:
            yield
        finally:
            for number in taken:
                signal.signal(number, signal.SIG_DFL)
    except _Terminated as terminated:
        signal.raise_signal(terminated.args[0])
        raise


class _Session(ExitStack):
    """What bindings/python/training.cpp calls during one run."""

    def __init__(self, module: Any, loss: Loss | None, on_metrics: OnMetrics | None, progress: bool) -> None:
        super().__init__()
        self._module, self._loss, self._on_metrics = module, loss, on_metrics
        self.has_module, self.has_loss = module is not None, loss is not None
        self.has_begun = False
        self._progress = Progress()
        self.show = self._progress.show if progress else lambda line: None
        self.callback(self._progress.finish)

    def make_learner(self, config: str, wants_gpu: bool) -> Any:
        from ._learner import Learner

        settings = json.loads(config)
        self._learner = Learner(settings, wants_gpu, self._module, self._loss)
        # Our network is played by the library's threads. A module has them all to itself.
        threads = 1 if settings["network.type"] == "gated" else settings["threads"]
        self.enter_context(self._learner.at_work(None if threads == "auto" else threads))
        return self._learner

    def read(self, line: str) -> None:
        if self._on_metrics is not None:
            self._progress.make_room()
            self._on_metrics(json.loads(line))

    def leave(self, weights: Floats) -> None:
        """With the weights that the run ends with, if it has begun."""
        self.has_begun = True
        self._learner.load(weights)
