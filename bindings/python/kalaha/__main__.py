"""The `kalaha` command, and `python -m kalaha`."""

import json
import os
import signal
import sys
from typing import Any

from . import _core
from ._train import has_torch


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # As in any other command; Python ignores it.
    # A sweep starts this command for each run. -P keeps files in the current folder from being imported.
    again = [sys.executable, *(["-P"] if sys.version_info >= (3, 11) else []), "-m", "kalaha"]
    try:
        return _core.run_as_command([os.fsencode(word) for word in sys.argv], again, _make_learner if has_torch() else None)
    except (ImportError, RuntimeError, ValueError) as error:
        print(f"kalaha: {error}", file=sys.stderr)
        return 1


def _make_learner(config: str, wants_gpu: bool) -> Any:
    import torch

    from ._learner import Learner

    torch.set_num_threads(1)  # The threads are the library's to share out.
    return Learner(json.loads(config), wants_gpu)


if __name__ == "__main__":
    sys.exit(main())
