"""The folder where each stage of a distillation leaves its result."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wordclass.core.columns import LABEL_COLUMNS
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.files.access import check_writable, make_folder, reading, replacing
from wordclass.training.settings import SPLITTERS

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


def recorded(folder: Path) -> dict[str, Any]:
    """The settings of the run that began in the folder, if any did."""
    with reading(record := folder / _RECORD):
        try:
            return dict(json.loads(record.read_bytes())) if record.is_file() else {}
        except (ValueError, TypeError):
            raise InputError(f"{record} is damaged. Give --work a new folder") from None


def has_feats_in_label(folder: Path) -> bool:
    return "feats" in str(recorded(folder).get("columns"))


def drops_spaces(folder: Path) -> bool | None:
    """None for a folder of release 0.1, whose teacher learnt to read bare spaces as pieces."""
    return began.get("drops-spaces") if (began := recorded(folder)) else True


def teaches_only_tags(folder: Path) -> bool:
    """Whether a run began there with a teacher that has no other heads."""
    return bool(began := recorded(folder)) and not began.get("other-columns")


def check(folder: Path, settings: Mapping[str, Any]) -> None:
    """Refuses a folder whose results came from other `settings`, or that holds other files."""
    make_folder(folder)
    check_writable(folder / _RECORD)
    began, wanted = recorded(folder), {"version": _VERSION, **settings}
    if not began and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds other files. Give --work a new or an empty folder")
    if began and (changed := [name for name, value in wanted.items() if began.get(name) != value]):
        raise InputError(
            f"{folder} was left by a run with other settings: {', '.join(changed)}. "
            "Repeat that run's, or give --work a new folder"
        )


def recorded_tokenizer(folder: Path) -> str | None:
    name: str | None = recorded(folder).get("tokenizer")
    return name if name in SPLITTERS else None


def save_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2), "ascii")


def claim(folder: Path, settings: Mapping[str, Any]) -> None:
    save_json(folder / _RECORD, {"version": _VERSION, **settings})
