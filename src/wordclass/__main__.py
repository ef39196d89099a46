"""The command as a process of its own, which may set what a library must leave alone."""

import gc
import os
import signal
import sys
from importlib import import_module

from wordclass.cli import COMMANDS, main

_LEARNING = {"train", "compare", "pretrain", "distill"}


def _fill_closed_streams() -> None:
    """Otherwise the next file opened gets a closed one's number, and all that is meant for it.

    Input and output are opened the wrong way round, so that they fail only where they are used.
    """
    for name, flags in (("stdin", os.O_WRONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            mode = "r" if name == "stdin" else "w"
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode, errors="replace"))


class _Ended(BaseException):
    """Unwinds the stack as Ctrl-C does, which removes any draft."""


def _end(number: int, _: object) -> None:
    raise _Ended(number)


def _import_command(name: str) -> None:
    """A short job is mostly imports, whose objects are never garbage."""
    if name not in _LEARNING:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start one for each core
    gc.disable()
    import_module(f"wordclass.cli.{name}")
    gc.freeze()
    gc.enable()
    gc.set_threshold(50_000)  # a job's records all live until it is written


def run() -> int:
    _fill_closed_streams()
    for name in ("SIGTERM", "SIGHUP"):  # Windows has no SIGHUP, and nohup ignores it
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _end)
    try:
        if sys.argv[1:] and sys.argv[1] in COMMANDS:
            _import_command(sys.argv[1])
        return main()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except _Ended as ended:
        signal.signal(ended.args[0], signal.SIG_DFL)
        signal.raise_signal(ended.args[0])
        raise
    finally:
        gc.freeze()  # spares the collections on the way out


if __name__ == "__main__":
    sys.exit(run())
