"""The folder where each stage of a distillation leaves its result."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wordclass.core.columns import LABEL_COLUMNS
from wordclass.core.views import Sentence
from wordclass.errors import FileAccessError, InputError
from wordclass.files.access import PathLike, as_path, check_writable, reading, replacing
from wordclass.training.splitting.splitter import CHOICES

_RECORD = "distill.json"
_VERSION = 1


def digest_of_sentences(sentences: Iterable[Sentence]) -> str:
    digest = hashlib.sha256()
    for sentence in sentences:
        digest.update(
            ascii([getattr(sentence, name) for name in ("words", *LABEL_COLUMNS)]).encode()
        )
    return digest.hexdigest()


def digest_of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with reading(path), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _read(record: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(record.read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{record} is damaged. Give --work a new folder") from None


def _recorded(folder: Path, setting: str) -> Any:
    with reading(record := folder / _RECORD):
        return _read(record).get(setting) if record.is_file() else None


def recorded_tokenizer(folder: Path) -> str | None:
    name: str | None = _recorded(folder, "tokenizer")
    return name if name in CHOICES else None


def has_feats_in_label(folder: Path) -> bool:
    return "feats" in str(_recorded(folder, "columns"))


def drops_spaces(folder: Path) -> bool | None:
    """None for a folder of release 0.1, whose teacher learnt to read bare spaces as pieces."""
    return _recorded(folder, "drops-spaces") if (folder / _RECORD).is_file() else True


def check(location: PathLike, settings: Mapping[str, Any]) -> Path:
    """Refuses a folder whose results came from other `settings`, or that holds other files."""
    folder = as_path(location)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileAccessError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    check_writable(record := folder / _RECORD)
    if not record.exists():
        if any(not path.name.startswith(".") for path in folder.iterdir()):
            raise InputError(f"{folder} holds other files. Give --work a new or an empty folder")
        return folder
    recorded = _read(record)
    wanted = {"version": _VERSION, **settings}
    if changed := [name for name, value in wanted.items() if recorded.get(name) != value]:
        raise InputError(
            f"{folder} was left by a run with other settings: {', '.join(changed)}. "
            "Repeat that run's, or give --work a new folder"
        )
    return folder


def claim(folder: Path, settings: Mapping[str, Any]) -> None:
    with replacing(folder / _RECORD) as draft:
        draft.write_text(json.dumps({"version": _VERSION, **settings}, indent=2), "ascii")
