"""What all that writes asks before it starts: an output never destroys what it does not contain.

It replaces no file that the same job reads, and no file of another kind than it writes.
"""

import os
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from wordclass.errors import InputError
from wordclass.files import access
from wordclass.files.access import STANDARD, PathLike
from wordclass.files.contents import contents_of


def status_of(path: PathLike, standard: IO[Any] | None = None) -> os.stat_result | None:
    """What identifies a file or folder under any name; None for a pipe, a device or nothing."""
    with suppress(OSError, ValueError):
        if standard and str(path) == STANDARD:
            status = os.fstat(standard.fileno())
        else:
            status = access.as_path(path).stat()
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            return status
    return None


def identity(path: PathLike, standard: IO[Any] | None = None) -> tuple[int, int] | None:
    status = status_of(path, standard)
    return status and (status.st_dev, status.st_ino)


def check_outputs(
    outputs: Sequence[PathLike],
    inputs: Iterable[PathLike | None],
    kinds: Collection[str],
    *,
    spared: Callable[[Path, str], bool | None] = lambda path, kind: None,
    separator: str | None = None,
    makes_folders: bool = False,
) -> None:
    """Refuses outputs that are `inputs`, that cannot be written, or that hold none of `kinds`.

    `spared` may know better, from a file's path and kind, whether it must stay.
    """
    existing = {identity(output, sys.stdout): output for output in outputs}
    existing.pop(None, None)
    for path in filter(None, inputs) if existing else ():
        if (output := existing.get(identity(path, sys.stdin))) is None:
            continue
        if str(output) == STANDARD:
            name = "standard input's file" if str(path) == STANDARD else path
            raise InputError(
                f"{name} is both read and, as standard output, written. Write elsewhere"
            )
        raise InputError(
            f"{output} is also an input, and would be lost. Give the output another name"
        )
    for output in (own for own in outputs if str(own) != STANDARD):
        path = access.as_path(output)
        if not makes_folders or os.path.lexists(path):
            access.check_writable(output)
        if path.is_file() and (kind := contents_of(path, separator)):
            verdict = spared(path, kind)
            if kind not in kinds if verdict is None else verdict:
                raise InputError(
                    f"{output} holds {kind}, which would be lost. "
                    "Give the output another name, or delete that file first"
                )
