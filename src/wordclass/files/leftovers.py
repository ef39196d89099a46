"""Files that must not outlive their use, even if the program is told to end."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# These end a program on the spot, and run no `finally`. Windows has no SIGHUP.
_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_owners: dict[Path, int] = {}  # a forked child leaves its parent's files alone


def _remove_and_end(number: int, _: object) -> None:
    for path, owner in list(_owners.items()):
        if owner == os.getpid():
            with suppress(OSError):
                path.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _restore(number: int) -> None:
    if signal.getsignal(number) is _remove_and_end:
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """A new, empty file. A signal that the program handles or ignores (`nohup`) stays its own."""
    with ExitStack() as stack:
        for number in _SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:
                with suppress(ValueError):  # only the main thread may take a signal
                    signal.signal(number, _remove_and_end)
                    stack.callback(_restore, number)
        _owners[path] = os.getpid()
        stack.callback(_owners.pop, path, None)
        path.touch(exist_ok=False)
        stack.callback(path.unlink, missing_ok=True)
        yield path
