"""Runs as they lie in their folders, and reports on them."""

import copy
import html
import json
import os
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core
from ._agent import Agent, limits, name_or_path
from ._config import Settings, game_in, settings_of
from ._network import check_is_callable, is_module
from ._warnings import warn


class Run:
    """A run's folder, from `kalaha.train` or from the command line. A notebook displays it as its charts.

    A run of your own module stores only weights. To play it, give a `network` of the same kind; that one stays as it is.
    """

    def __init__(self, path: str | os.PathLike[str], network: Any = None) -> None:
        self.path = Path(name_or_path(path, "path"))
        self._folder = self.path.absolute()
        yaml, metrics, finished = _core.look_at_run(self.path)
        self.config = settings_of(_core.ConfigText(yaml, "config.yaml"))
        """Every key's value."""
        self.game = game_in(self.config)
        self.metrics: list[dict[str, Any]] = json.loads(metrics)
        """The lines of metrics.jsonl."""
        self.finished = finished
        """Whether it has reached its limit."""
        self._module = None if network is None else module_checked(network)

    def __fspath__(self) -> str:
        return str(self.path if self.path.absolute() == self._folder else self._folder)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return report([self])._repr_html_()

    def network(self) -> Any:
        """A new module with the run's latest weights."""
        from ._weights import Weights
        from .torch import _is_plain, load

        if self._module is None or (self.config["network.type"] == "gated" and _is_plain(self._module)):
            return load(self._folder)
        module = copy.deepcopy(self._module)
        weights = Weights(module, is_ours=False)
        weights.set(_core.weights_of_module(self._folder, weights.layout))
        warn_if_another(module, self.config)
        return module

    def agent(self, keys: str = "") -> Agent:
        """The run's latest weights with a search. `keys` are an agent's, such as "sims=256"."""
        if self._module is None or self.config["network.type"] != "module":
            return Agent(f"{self._folder}:{keys}" if keys else self._folder)
        return Agent.from_network(self.network(), keys, self.game, value=self.config["network.value"])


@dataclass(frozen=True, repr=False)
class Report:
    """It prints as the results table, and a notebook displays it as that table and the charts."""

    rows: list[dict[str, Any]]
    """As `kalaha report --json` gives them. Runs that differ only in their seeds are one row."""
    _table: str = field(compare=False)
    _page: str = field(compare=False)

    def __repr__(self) -> str:
        return self._table

    def _repr_html_(self) -> str:
        frame = 'title="Charts" sandbox="allow-scripts allow-downloads" style="width: 100%; height: 720px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self._page)}"></iframe>'


def report(
    runs: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    force: bool = False,
) -> Report:
    """Compares runs or sweeps, as `kalaha report` does.

    `out` is a file to write: .html for the charts, or .csv, .md or .tex for the table. Unless `force`, the only file that
    it replaces is an earlier .html report.
    """
    folders = [name_or_path(run, "runs") for run in ([runs] if isinstance(runs, str | os.PathLike) else runs)]
    if not folders:
        raise ValueError("runs: expected at least one run")
    rows, table, page = _core.report(folders, None if out is None else name_or_path(out, "out"), bool(force), limits(None, None))
    return Report(json.loads(rows), table, page)


def module_checked(network: object) -> Any:
    check_is_callable(network)
    if is_module(network):
        return network
    raise ValueError(f"network: expected a torch.nn.Module, got {network!r}; kalaha.SelfPlay takes any function")


def name_of(module: Any) -> str:
    """Its class, and a checksum of its layers. Modules of one architecture get one name, and so one row in a report."""
    layers = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(module)) + str([tuple(weight.shape) for weight in module.parameters()])
    return f"{type(module).__name__}-{zlib.crc32(layers.encode()) & 0xFFFF:04x}"


def warn_if_another(module: Any, settings: Settings) -> None:
    """The same tensors can serve other layers, as when ReLU has become tanh."""
    stored = str(settings["network.module"])
    if re.fullmatch(r"\w+-[0-9a-f]{4}", stored) and stored != name_of(module):
        warn(f"the run was trained with {stored}, and this module is {name_of(module)}: its class or its layers differ")
