"""Whatever holds whole numbers, as the arrays that the library reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def whole_numbers(values: ArrayLike, name: str) -> NDArray[np.int64]:
    """`values` itself, if it is such an array already. Floats pass if they are whole."""
    given: Any = values
    array = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)  # A tensor may be on a GPU.
    if array.dtype.kind == "f":
        broken = array[~(np.abs(array.astype(np.float64)) < 2**53) | (array != np.rint(array))]
        if broken.size:
            raise ValueError(f"{name}: expected whole numbers, got {broken[0]}")
    elif array.dtype.kind not in "iu":
        kind = array.dtype if isinstance(values, np.ndarray) else f"a {type(values).__name__} of {array.dtype}"
        raise ValueError(f"{name}: expected whole numbers, got {kind if array.ndim else repr(values)}")
    return np.asarray(array, np.int64, order="C")


def one_each(values: ArrayLike, count: int, name: str) -> NDArray[np.int64]:
    """A number for each of `count` positions."""
    array = whole_numbers(values, name)
    if array.shape != (count,):
        raise ValueError(f"{name}: expected one action for each position, of shape ({count},), got {array.shape}")
    return array


def one_action(value: ArrayLike) -> int:
    array = whole_numbers(value, "action")
    if array.size != 1:
        raise ValueError(f"action: expected one number, got the shape {array.shape}")
    return int(array.item())
