"""Paths that users give: clear errors for them, and output that appears only once it is whole."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from wordclass.errors import ArgumentTypeError, Error, FileAccessError, InputError, MissingFileError

PathLike = str | os.PathLike[str]
STANDARD = "-"  # as a path: standard input or output
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")

_COMPRESSED = rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P)|\xfd7zXZ|\x28\xb5\x2f\xfd"


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError(f"expected a path, not {type(path).__name__}")
    name = os.fsdecode(path)
    if isinstance(path, Path) and "~" not in name and "\0" not in name:
        return path
    if "\0" in name:
        raise InputError(f"{name!r} cannot be a path: it has a NUL character")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own refuses "~draft.txt")


def names_below(given: Iterable[PathLike], paths: Iterable[PathLike]) -> list[Path]:
    """Each of `paths`, from the folder that all that was `given` has in common."""

    def absolute(path: PathLike) -> Path:
        return Path(os.path.abspath(as_path(path)))  # noqa: PTH100 (a link keeps its own name)

    kept = [absolute(path) for path in given if str(path) != STANDARD]
    pipes = {path for path in kept if not (path.is_file() or path.is_dir())}
    tops = [path for path in kept if path not in pipes]
    levels = zip(*((top if top.is_dir() else top.parent).parts for top in tops), strict=False)
    depth = len(list(takewhile(lambda names: len({*names}) == 1, levels)))
    return [Path(*own.parts[-1 if own in pipes else depth or 1 :]) for own in map(absolute, paths)]


@contextmanager
def reading(path: PathLike) -> Iterator[Path]:
    """Gives the system's complaints about `path` as our own errors."""
    try:
        yield as_path(path)
    except Error:
        raise
    except FileNotFoundError:
        raise MissingFileError(f"{path}: no such file") from None
    except OSError as error:
        if error.errno == errno.EBADF and str(path) == STANDARD:
            raise FileAccessError("standard input is closed. Name a file to read") from None
        raise FileAccessError(f"{path}: cannot be read: {error.strerror or error}") from None


def decompressed(raw: Any) -> Any:
    """Plain files do without xopen, which is slow to import and takes all "BZh" for bzip2."""
    head = raw.peek(10) if hasattr(raw, "peek") else b""
    if not (re.match(_COMPRESSED, head) or str(getattr(raw, "name", "")).endswith(COMPRESSIONS)):
        return raw
    from xopen import xopen

    return xopen(raw, "rb", threads=0)


def _unwritable(path: PathLike, error: OSError) -> Error:
    if isinstance(error, FileNotFoundError):
        return MissingFileError(f"{path}: cannot be written, because its folder does not exist")
    return FileAccessError(f"{path}: cannot be written: {error.strerror or error}")


def _real(path: Path) -> Path:
    """Where a link leads. Unlike `Path.resolve`, it accepts a loop."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path.absolute()


def is_same(path: Path, other: os.stat_result | None) -> bool:
    """Whether `path` is the file that has this status, under whatever name."""
    return other is not None and path.exists() and os.path.samestat(path.stat(), other)


@contextmanager
def _draft_of(path: PathLike) -> Iterator[Path | None]:
    """An empty file beside `path`, or None for a device or a pipe, which cannot be replaced."""
    target = as_path(path)
    try:
        if target.is_dir():
            raise IsADirectoryError(None, "it is a folder; give a file's name")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(None, "it is read-only")
        if target.exists() and not target.is_file():
            yield None
            return
        # The name ends as the target's does, because the suffix chooses the compression.
        draft = _real(target).with_name(f".{os.urandom(4).hex()}.{target.name[-50:]}")
        try:
            draft.touch(exist_ok=False)
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except (Error, BrokenPipeError):
        raise
    except OSError as error:
        raise _unwritable(path, error) from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise FileAccessError(f"{path}: cannot be a folder, because it is a file") from None
    except OSError as error:
        raise _unwritable(path, error) from None


def check_writable(path: PathLike) -> None:
    """Fails now, rather than after the long work whose result goes to `path`."""
    with _draft_of(path):
        pass


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` only if the block succeeds."""
    target = as_path(path)
    with _draft_of(path) as draft:
        mode = (target if target.exists() or not draft else draft).stat().st_mode
        yield draft or target
        if draft:
            draft.chmod(mode)
            draft.replace(_real(target))
