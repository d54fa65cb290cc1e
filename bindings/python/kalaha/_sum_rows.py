"""`embedding_bag`, with a gradient that is several times faster on a CPU. It would be a third of a learning step."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


def sum_rows(table: Tensor, rows: Tensor) -> Tensor:
    """For each line of `rows`, which is on the CPU, the sum of those rows of the table."""
    if table.device.type == "cpu" and table.requires_grad and torch.is_grad_enabled() and rows.numel() > 0:
        apply: Callable[[Tensor, Tensor], Tensor] = _SumRows.apply
        return apply(table, rows)
    return embedding_bag(rows.to(table.device), table, mode="sum")


class _SumRows(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(table: Tensor, rows: Tensor) -> Tensor:
        return embedding_bag(rows, table.detach(), mode="sum")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
        ctx.table_rows, ctx.rows = len(inputs[0]), inputs[1]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        """A row's gradient is the sum of those of the lines that name it, which is an `embedding_bag` too."""
        rows = ctx.rows.numpy()
        # With 16 bits NumPy sorts in linear time. No table has more rows than that holds.
        lines = np.argsort(rows.ravel().astype(np.int16), kind="stable") // rows.shape[1]
        counts = np.bincount(rows.ravel(), minlength=ctx.table_rows)
        starts = torch.from_numpy(counts.cumsum() - counts)
        return embedding_bag(torch.from_numpy(lines), gradient.contiguous(), starts, mode="sum"), None
