"""A fast twin of `kalaha.torch.Network`, for its learner on a CPU: operations for autograd from training/kernels/."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from . import _core
from .torch import Network, _layout


def fused_outputs(network: Network, positions: Tensor) -> list[Tensor]:
    """The logits, with none masked, the values and any doubts. The weights must be 32-bit floats."""
    rows, counts = map(torch.from_numpy, _layout(network.game, network.shape).encode(positions.numpy()))
    pits, unit = network.game.pits, network._stones_per_unit
    heads = [network.head, network.doubt] if network.shape.doubt else [network.head]
    padding = (0, -(pits + len(heads)) % _core.COLUMN_STEP)
    head, outputs = (pad(torch.cat([layer[part] for layer in heads], -1), padding) for part in ("weight", "bias"))
    outputs = outputs.expand(len(rows), -1)

    hidden = _add_product(_sum_rows(network.embedding["table"], rows), counts, network.embedding["slope"])
    block: Any
    for number, block in enumerate(network.blocks, 1):
        gated = _gate(hidden, block["in"]["weight"], block["in"]["bias"].view(1, -1))
        if number < len(network.blocks):
            hidden = _add_product(hidden, gated, block["out"]["weight"])
        else:  # Only the head reads what it adds, and the product of the two matrices is narrow.
            outputs = _add_product(outputs, gated, _add_product(None, block["out"]["weight"], head))
    outputs = _add_product(outputs, hidden, head)
    doubts = [outputs[:, pits + 1].exp() / unit] if network.shape.doubt else []
    return [outputs[:, :pits], _core.VALUE_SCALE / unit * outputs[:, pits], *doubts]


def _call(kernel: Callable[..., None], given: list[Tensor], *shapes: tuple[int, ...]) -> list[Tensor]:
    """The kernel's results, which have these shapes."""
    results = [torch.empty(shape, dtype=torch.float32, device="cpu") for shape in shapes]
    kernel(*(tensor.detach().contiguous().numpy() for tensor in (*given, *results)))
    return results


def _product(a: Tensor, b: Tensor, addend: Tensor | None = None) -> Tensor:
    """Unlike the other kernels, it takes a transposed matrix as it lies."""
    result = torch.empty((len(a), b.shape[1]), dtype=torch.float32, device="cpu")
    _core.small_product(*(tensor if tensor is None else tensor.detach().numpy() for tensor in (addend, a, b, result)))
    return result


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, rows: Tensor) -> Tensor:
        ctx.shape, ctx.rows = table.shape, rows
        return _call(_core.sum_rows, [table, rows], (len(rows), table.shape[1]))[0]

    @staticmethod
    def backward(ctx: Any, by_sums: Tensor) -> tuple[Tensor, None]:
        return _call(_core.sum_rows_backward, [ctx.rows, by_sums], ctx.shape)[0], None


class _AddProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, addend: Tensor | None, inputs: Tensor, weights: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, weights)
        return _product(inputs, weights, addend)

    @staticmethod
    def backward(ctx: Any, by_sums: Tensor) -> tuple[Tensor | None, Tensor | None, Tensor]:
        (inputs, weights), needed = ctx.saved_tensors, ctx.needs_input_grad
        return by_sums if needed[0] else None, _product(by_sums, weights.T) if needed[1] else None, _product(inputs.T, by_sums)


class _Gate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        count, columns = len(inputs), weights.shape[1]
        halves, gated = _call(_core.gate, [inputs, weights, bias], (count, columns), (count, columns // 2))
        ctx.save_for_backward(inputs, weights, halves)
        return gated

    @staticmethod
    def backward(ctx: Any, by_gated: Tensor) -> tuple[Tensor, ...]:
        inputs, weights, halves = ctx.saved_tensors
        shapes = inputs.shape, weights.shape, (1, weights.shape[1])
        return tuple(_call(_core.gate_backward, [inputs, weights.T, halves, by_gated], *shapes))


_sum_rows: Callable[[Tensor, Tensor], Tensor] = _SumRows.apply
_add_product: Callable[[Tensor | None, Tensor, Tensor], Tensor] = _AddProduct.apply
_gate: Callable[[Tensor, Tensor, Tensor], Tensor] = _Gate.apply
