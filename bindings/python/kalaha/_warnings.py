"""How the library's warnings reach Python."""

import inspect
import warnings


def warn(message: str) -> None:
    """Names the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
