"""The files that paths stand for. Nothing in a folder is passed over in silence."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from io import IOBase
from pathlib import Path
from typing import Any

from wordclass.errors import InputError
from wordclass.files import access
from wordclass.files.access import PathLike
from wordclass.files.contents import CORPUS, RESULTS, SCRAP, TABLE, TEXT, contents_of
from wordclass.formats.catalogue import (
    MARKDOWN,
    NOT_TEXT,
    RAW,
    READABLE,
    SIDE_FILES,
    TAGGED,
    extension_of,
    format_of,
)
from wordclass.formats.streams import STANDARD

_ABOUT_A_CORPUS = re.compile(
    r"(?i:readme|licen[sc]e)(\.[^.]*)?|CONTENTS|COPYING|(?i:citation\.(bib|cff))"
    r"|(CHANGELOG|CONTRIBUTING)(\.md)?|Makefile"
)
_NLTKS_INDEX = "cats.txt"  # of the categories of a corpus whose files have no extension
_PROSE = (".txt", ".text", *MARKDOWN, ".rst")


def _entries(folder: Path, output: os.stat_result | None) -> Iterator[Path]:
    """All but hidden ones, in order of name. Only the folders that are entered are left out."""
    pending = [folder]
    while pending:
        path = pending.pop()
        with access.reading(path):
            is_subfolder = path.is_dir() and not path.is_symlink()
            if path is folder or (is_subfolder and not access.is_same(path, output)):
                names = sorted(os.listdir(path), key=os.path.normcase, reverse=True)  # noqa: PTH208
                pending += [path / name for name in names if name[0] != "."]
            else:
                yield path


def _without(folder: Path, paths: list[Path], skipped: list[Path], kind: str) -> list[Path]:
    if skipped:
        names = ", ".join(path.name for path in skipped[:3]) + (", ..." if skipped[3:] else "")
        warnings.warn(f"{folder}: skipped {kind}: {names}", stacklevel=2)
    unwanted = set(skipped)
    return [path for path in paths if path not in unwanted]


def _earlier_output(found: list[Path], output: os.stat_result | None, is_raw: bool) -> list[Path]:
    """The output, if it is among the others and surely not one of their kind."""
    own = [path for path in found if access.is_same(path, output)] if found[1:] else []
    for path in own:
        alike = [other for other in found if extension_of(other) == extension_of(path)]
        kind = contents_of(path) if path.is_file() and alike[1:] else None
        if kind and not (is_raw and not format_of(path) and kind in (CORPUS, RESULTS)):
            raise InputError(
                f"{path} is the output, and one of its folder's inputs. Write outside the folder, "
                "or delete it first if an earlier run left it"
            )
    return own


def _is_prose(path: Path) -> bool:
    """What follows the dot in "speech.2019" or "Mr. Smith" is no extension."""
    extension = extension_of(path)
    if extension in _PROSE or extension in NOT_TEXT or extension[1:].isalpha():
        return extension in _PROSE
    return contents_of(path) in (None, TEXT, SCRAP, TABLE)


def _fits(path: Path, wanted: tuple[str, ...]) -> bool:
    if wanted == ("markdown",) and extension_of(path) in MARKDOWN:
        return True
    if extension_of(path) == ".vrt":
        return "vertical" in wanted or "cwb" in wanted
    return format_of(path) in wanted or (
        extension_of(path) == ".txt" and not {*wanted} <= {*TAGGED}
    )


def _files_in(
    folder: Path, wanted: tuple[str, ...], output: os.stat_result | None, mixed: bool
) -> list[Path]:
    found = list(_entries(folder, output))
    is_raw = bool({*wanted} & {*RAW, "words"})
    found = _without(folder, found, _earlier_output(found, output, is_raw), "the output")
    # A broken link stays, to be reported if it is wanted.
    special = [path for path in found if not path.is_file() and os.path.exists(path)]  # noqa: PTH110
    if not (found := _without(folder, found, special, "links to folders, pipes and devices")):
        raise InputError(f"{folder}: the folder has no files")
    notes = [path for path in found if _ABOUT_A_CORPUS.fullmatch(path.name)]
    extensions = {path: extension_of(path) for path in found if path not in notes}
    texts = [path for path, extension in extensions.items() if extension == ".txt"]
    if [path.name for path in texts] == [_NLTKS_INDEX] and "" in extensions.values():
        notes += texts
    data = _without(folder, found, notes, "notes") if len(notes) < len(found) else found
    others = [path for path in data if not _fits(path, wanted)]
    side = {p for p in data if format_of(p) in SIDE_FILES and extension_of(p) != ".vrt"}
    side.update(others)
    if len(side) < len(data) and wanted[1:] and not mixed:
        others = sorted(side)
    if len(others) == len(data):
        others = [path for path in data if extension_of(path) in NOT_TEXT]
    elif is_raw:
        others = [path for path in others if not _is_prose(path)]
    return _without(folder, data, others * (others != data), "files with other extensions")


def listed(given: Any) -> Iterable[Any]:
    """One item or several. An open file counts as one: its lines are not paths."""
    one = isinstance(given, str | bytes | IOBase) or not isinstance(given, Iterable)
    return [given] if one else given


def expand(
    paths: PathLike | Iterable[PathLike],
    format: str | None = None,
    *,
    assume_text: bool = False,
    output: os.stat_result | None = None,
    mixed: bool = False,
) -> list[Path]:
    """Each file, and each folder's files in order: those whose extension fits, if any does.

    `output` is the file or folder that will be written, which a folder must not give back.
    Unless formats may be `mixed`, those in SIDE_FILES are taken only where no others fit.
    """
    wanted = (str(format).lower(),) if format else READABLE if assume_text else TAGGED
    expanded = []
    for given in listed(paths):
        if given == "":  # as an unset variable gives; Path would take it for the current folder
            raise InputError("a file's name is empty")
        with access.reading(given) as path:
            if str(path) != STANDARD:
                path.stat()
            expanded += _files_in(path, wanted, output, mixed) if path.is_dir() else [path]
    for path in expanded:  # a fault is reported before any work on the other files
        if str(path) != STANDARD and not os.access(path, os.R_OK):
            with access.reading(path):
                path.open("rb").close()
    return expanded
