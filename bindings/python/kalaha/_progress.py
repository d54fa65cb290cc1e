"""One line of progress, in a notebook, a terminal or a log."""

import shutil
import sys
import time
from typing import Any


class Progress:
    """In a notebook or a terminal the line is rewritten in place. Elsewhere a new one comes every few seconds."""

    def __init__(self) -> None:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._in_notebook = hasattr(shell, "kernel")
        self._in_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._shown_at = time.monotonic()
        self._output: Any = None
        self._line = self._shown = ""
        self._is_on_screen = False

    def show(self, line: str) -> None:
        self._line = line
        if time.monotonic() - self._shown_at >= (0.25 if self._in_notebook or self._in_terminal else 3):
            self._write()

    def make_room(self) -> None:
        """For what somebody else is about to print."""
        if self._is_on_screen:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_on_screen = False

    def finish(self) -> None:
        """The last line stays. A log gets none for work that was too quick to show any."""
        if self._line and (self._shown or self._in_notebook or self._in_terminal):
            self._write()
        if self._is_on_screen:
            print(file=sys.stderr)

    def _write(self) -> None:
        self._shown, self._shown_at = self._line, time.monotonic()
        if self._in_notebook and self._output is None:
            self._output = sys.modules["IPython.display"].display({"text/plain": self._line}, raw=True, display_id=True)
        elif self._in_notebook:
            self._output.update({"text/plain": self._line}, raw=True)
        elif self._in_terminal:
            print(f"\r{self._line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_on_screen = True
        else:
            print(self._line, file=sys.stderr, flush=True)
