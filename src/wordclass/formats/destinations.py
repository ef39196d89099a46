"""Where output goes: in a folder, a file for each input."""

import os
from pathlib import Path

from wordclass.errors import InputError
from wordclass.files.access import as_path
from wordclass.formats.catalogue import RAW, extension_for, extension_of, format_of
from wordclass.formats.jobs import File
from wordclass.formats.streams import COMPRESSIONS, STANDARD


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (output != STANDARD and os.path.isdir(as_path(output)))  # noqa: PTH112


def _renamed(name: str, read_as: str, format: str) -> str:
    """An extension that says nothing of the format, as in "report.v2", is part of the name."""
    extension, own = extension_of(name), extension_for(format)
    if format == read_as or (extension == ".txt" and format == "slash"):  # as concordancers open
        return name
    compression = suffix if (suffix := Path(name).suffix).lower() in COMPRESSIONS else ""
    stem = name.removesuffix(compression)
    if extension == ".txt" or format_of(name):
        stem = stem[: -len(extension)]
    return (
        stem
        + (".txt" if format == "slash" and read_as in (*RAW, "html", "markdown") else own)
        + compression
    )


def mirrored(folder: str, inputs: list[File], formats: list[str]) -> list[Path]:
    """Each input's output: its path below the inputs' common folder, but under `folder`."""
    sources: dict[Path, str] = {}
    for (source, read_as, _), format in zip(inputs, formats, strict=True):
        if source.document is None:
            raise InputError(
                f"standard input has no name to take in {folder}. Give -o a file's name"
            )
        target = (
            as_path(folder) / source.below.parent / _renamed(source.below.name, read_as, format)
        )
        if target in sources:
            both = f"{sources[target]} and {source.name}"
            raise InputError(f"{both} would both be written to {target}. Rename or leave out one")
        sources[target] = source.name
    return list(sources)
