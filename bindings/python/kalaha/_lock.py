"""A lock for objects that are copied, pickled, and inherited by forked workers."""

import os
import threading


class ProcessLock:
    """Keeps out the other threads of this process. A copy is free, even if the original was held as it was made."""

    def __init__(self) -> None:
        self._by_process: dict[int, threading.Lock] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return ProcessLock, ()

    def __enter__(self) -> None:
        process = os.getpid()
        (self._by_process.get(process) or self._by_process.setdefault(process, threading.Lock())).acquire()

    def __exit__(self, *_: object) -> None:
        self._by_process[os.getpid()].release()
