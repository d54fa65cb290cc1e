"""A training config, with the keys that a caller sets and those that follow from their network."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._agent import name_or_path
from ._game import Game

Config: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""A YAML file, the name of a shipped one such as "quick", or what such a file would hold."""
Settings: TypeAlias = Mapping[str, Any]
"""Values by their keys, such as {"stop.games": 20_000}."""


def config_text(config: Config) -> _core.ConfigText:
    if isinstance(config, Mapping):
        return _core.ConfigText(_yaml(dict(config)), "config")
    return _core.ConfigText.named(name_or_path(config, "config"))


def flattened(settings: Settings | None, section: str = "") -> dict[str, Any]:
    """{"stop": {"games": 1}} as {"stop.games": 1}."""
    if settings is not None and not isinstance(settings, Mapping):
        raise ValueError(f'set: expected a dict such as {{"stop.games": 1000}}, got {settings!r}')
    flat: dict[str, Any] = {}
    for key, value in (settings or {}).items():
        flat |= flattened(value, f"{section}{key}.") if isinstance(value, Mapping) else {f"{section}{key}": value}
    return flat


def assignments(*layers: Settings) -> list[str]:
    """As the command line's, in which the last of a key counts."""
    return [f"{key}={_text(value)}" for layer in layers for key, value in layer.items()]


def settings_of(text: _core.ConfigText, *layers: Settings) -> dict[str, Any]:
    """Every key's value."""
    return dict(json.loads(text.settings(assignments(*layers))))


def agreed(text: _core.ConfigText, given: Settings, facts: Settings, whose: str = "the network") -> dict[str, Any]:
    """Both together. Facts count for more than the config's file, but the caller may not contradict them."""
    wanted, actual = settings_of(text, facts, given), settings_of(text, given, facts)
    for key in facts:
        if wanted[key] != actual[key]:
            raise ValueError(f"{key}: {_text(wanted[key])} was asked for, but {whose} has {_text(actual[key])}")
    return {**given, **facts}


def game_in(settings: Settings) -> Game:
    return Game(settings["game.rules"], settings["game.pits"], settings["game.stones"])


def _text(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    return "none" if value is None else _yaml(value)


def _yaml(value: Any) -> str:
    """JSON is YAML too."""

    def plain(odd: Any) -> Any:
        if isinstance(odd, np.generic | np.ndarray):
            return odd.tolist()
        return list(odd) if isinstance(odd, range) else os.fsdecode(odd) if isinstance(odd, os.PathLike) else str(odd)

    return json.dumps(value, default=plain, ensure_ascii=False)
