"""The learner's steps, in the installed PyTorch. The library draws the batches, and keeps the state between rounds."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from . import _core
from ._config import Settings, game_in
from ._fused import fused_outputs
from ._loss import doubt_loss, usual_loss
from ._network import Callback, Floats, checked_shapes, in_eval_mode
from ._optimizer import Muon
from ._samples import Loss, Samples
from ._weights import Weights
from .torch import Network

# Muon takes the steps for the matrices of a user's module that are at least this large both ways.
NARROWEST_FOR_MUON = 32
# The usual losses are only reported beside a user's, so a part of each batch is enough for them.
SAMPLES_FOR_METRICS = 256


class Learner:
    """The calls come from bindings/python/learner.cpp: `load`, `begin`, then for each step `find_gradient` and `step`."""

    def __init__(self, settings: Settings, wants_gpu: bool, module: nn.Module | None = None, loss: Loss | None = None) -> None:
        self.has_own_weights = module is not None
        is_ours = settings["network.type"] == "gated"
        self._module: Any = _network_of(settings, wants_gpu) if module is None else module
        self._loss = loss
        self._pits = settings["game.pits"]
        self._stones_per_unit = _core.stones_per_unit(settings["network.value"])
        self._value_weight = settings["learner.value_weight"]
        # Our network learns its doubt here, so that counts even if it has been left out of other training.
        forward: Any = self._module.with_doubt if is_ours and settings["network.doubt"] else None
        self.network = Callback(self._module, game_in(settings), forward)
        self._device = self.network.device
        self.device = str(self._device)
        self.is_thread_safe = is_ours and loss is None and self.device == "cpu"
        self._is_fused = self.is_thread_safe and all(weight.dtype == torch.float32 for weight in self._module.parameters())

        self._weights = Weights(self._module, is_ours)
        self.layout = self._weights.layout
        self.weights = self._weights.get
        matrices = _inner_matrices(self._module) if settings["learner.optimizer"] == "muon" else set()
        self._optimizer = Muon(self._weights, matrices, settings["learner.weight_decay"])
        if not self._optimizer.parameters:
            raise ValueError("network: the module has no parameter that requires a gradient, so it has nothing to learn")
        self._gradients: dict[int, list[Tensor | None]] = {}
        self._metrics: dict[int, Tensor] = {}

    def load(self, weights: Floats, seed: int | None = None) -> None:
        self._weights.set(weights)
        if seed is not None:  # To seed every device takes far longer.
            (torch.default_generator.manual_seed if self.device == "cpu" else torch.manual_seed)(seed)

    def begin(self, first_moment: Floats, second_moment: Floats) -> None:
        self._optimizer.load(first_moment, second_moment, self._device)
        self._module.train()

    def find_gradient(self, part: int, parts: int, arrays: tuple[Any, ...]) -> None:
        """Of one part of the batch. If `is_thread_safe`, several threads call it at once."""
        samples = Samples(*arrays).tensors(self._device)
        with torch.enable_grad():
            if self._loss is None:
                loss, metrics = self._usual_loss(samples)
                gradients = self._gradients_of(loss / parts)
                metrics = nn.functional.pad(metrics, (0, 1))
            else:
                gradients, metrics = self._with_own_loss(self._loss, samples)
        self._gradients[part], self._metrics[part] = gradients, metrics

    def step(self, parts: int, rate: float, number: int) -> list[float]:
        """Gives the batch's policy loss, value loss, entropy, and the user's loss."""
        self._optimizer.step([self._gradients.pop(part) for part in range(parts)], rate, number)
        return torch.stack([self._metrics[part] for part in range(parts)]).mean(0).tolist()

    def end(self) -> tuple[Floats, Floats]:
        self._module.eval()
        return self._optimizer.moments()

    def _usual_loss(self, samples: Samples) -> tuple[Tensor, Tensor]:
        if self._is_fused:
            outputs = fused_outputs(self._module, samples.positions)
        else:
            outputs = checked_shapes(self.network.forward(samples.positions), len(samples), self._pits)
        return usual_loss(outputs, samples, self._stones_per_unit, self._value_weight)

    def _gradients_of(self, loss: Tensor) -> list[Tensor | None]:
        return list(torch.autograd.grad(loss, list(self._optimizer.parameters.values()), allow_unused=True))

    def _with_own_loss(self, function: Loss, samples: Samples) -> tuple[list[Tensor | None], Tensor]:
        few = Samples(*(part[:SAMPLES_FOR_METRICS].clone() for part in vars(samples).values()))  # The loss may change its own.
        loss = function(self._module, samples)
        if not isinstance(loss, Tensor) or loss.numel() != 1:
            given = f"a tensor of the shape {tuple(loss.shape)}" if isinstance(loss, Tensor) else f"a {type(loss).__name__}"
            raise ValueError(f"the loss must be a tensor of one number, such as a mean over the samples, and it is {given}")
        if not loss.requires_grad:
            raise ValueError("the loss has no gradient: it must be computed from the module, with no detach or no_grad between")
        gradients = self._gradients_of(loss)
        with self.network.evaluating():
            metrics = self._usual_loss(few)[1]
        if isinstance(self._module, Network) and self.network.forward == self._module.with_doubt:
            # A doubt that the loss leaves out would mislead the search. It is fitted by itself, and changes no other weight.
            with torch.no_grad():
                _, values, hidden = self._module._run(few.positions)
            unit = self._stones_per_unit
            fitted = self._gradients_of(doubt_loss(unit * self._module._doubts(hidden), unit * (values - few.value)))
            gradients = [ours if theirs is None else theirs for theirs, ours in zip(gradients, fitted, strict=True)]
        return gradients, torch.cat([metrics, loss.detach().reshape(1).to(metrics)])

    @contextmanager
    def at_work(self, threads: int | None) -> Iterator[None]:
        """Afterwards the module's mode, and PyTorch's threads and random numbers, are as they were."""
        before = torch.get_num_threads()
        gpus = [self._device] if self._device.type == "cuda" else []
        with torch.random.fork_rng(gpus), in_eval_mode(self._module):
            torch.set_num_threads(threads or before)
            try:
                yield
            finally:
                torch.set_num_threads(before)


def _network_of(settings: Settings, wants_gpu: bool) -> Network:
    """The config's. Its weights are yet to be loaded."""
    width, blocks, value, doubt = (settings[f"network.{key}"] for key in ("width", "blocks", "value", "doubt"))
    with torch.random.fork_rng([]):
        network = Network(game_in(settings), width, blocks, value, tuple(settings["game.more_stones"]), doubt)
    return network.to("cuda" if wants_gpu and torch.cuda.is_available() else "cpu")


def _inner_matrices(module: nn.Module) -> set[str]:
    named = dict(module.named_parameters(remove_duplicate=False))
    if isinstance(module, Network):
        return {name for name, weight in named.items() if name.startswith("blocks.") and weight.ndim > 1}
    tables = {layer.weight for layer in module.modules() if isinstance(layer, nn.Embedding | nn.EmbeddingBag)}
    return {
        name
        for name, weight in named.items()
        if weight.ndim > 1 and min(weight.flatten(1).shape) >= NARROWEST_FOR_MUON and weight not in tables
    }
