"""The English model, and finding any language's model by its name.

A language is a package that holds NAME.safetensors, and an entry point NAME that leads to it.
"""

import os
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TypeGuard

from wordclass.errors import MissingFileError, ModelError
from wordclass.files.access import PathLike

AUTO = "auto"  # in place of a model: the installed language that each text is in
_OURS = {"en": __name__}
READY = ("de", "es", "fr", "it", "ja", "pt", "ru")  # packages in the repository's languages/
# What else people call them: in English, in the language itself, and in ISO 639-2.
_ALSO_CALLED = {
    "en": "english eng",
    "de": "german deutsch deu ger",
    "es": "spanish español espanol castellano spa",
    "fr": "french français francais fra fre",
    "it": "italian italiano ita",
    "ja": "japanese 日本語 jpn jp",
    "pt": "portuguese português portugues por",
    "ru": "russian русский rus",
}
_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)


def _packages() -> dict[str, str]:
    from importlib.metadata import entry_points  # slow, so English and files do without it

    return {own.name.lower(): own.module for own in entry_points(group="wordclass.models")} | _OURS


def _package(name: str) -> str | None:
    if name in READY and (spec := find_spec(f"wordclass_{name}")) and spec.origin:
        return spec.name  # what its entry point says, without the slow search
    return _OURS.get(name) or _packages().get(name)


def _how_to_install(name: str) -> str:
    """From where wordclass itself was installed, if pip recorded that (PEP 610)."""
    import json
    import shlex
    from importlib.metadata import distributions
    from subprocess import list2cmdline
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    command = list2cmdline if os.name == "nt" else shlex.join
    for own in distributions(name="wordclass"):
        origin = json.loads(own.read_text("direct_url.json") or "{}")
        if repository := origin.get("vcs_info"):
            url = f"{repository['vcs']}+{origin['url']}@{repository['commit_id']}"
            return command(["pip", "install", f"{url}#subdirectory=languages/{name}"])
        if "dir_info" in origin:
            folder = Path(url2pathname(urlsplit(origin["url"]).path), "languages", name)
            if folder.is_dir():
                return command(["pip", "install", str(folder)])
    return f"pip install ./languages/{name} (in a clone of wordclass's repository)"


def no_model_for(language: str) -> str:
    """What to do about text in a language that is not installed."""
    if language in READY:
        how = _how_to_install(language)
        return f"the text seems to be in {language}, which is not installed. Install it: {how}"
    return (
        "the text is in none of the installed languages. Install a package for its language, or "
        "make a model with `wordclass train`"
    )


def installed() -> list[str]:
    return sorted(_packages())


def is_name(model: object) -> TypeGuard[str]:
    """Whether it can mean only a language. A file of that name comes first, but for ours."""
    if not (isinstance(model, str) and _NAME.fullmatch(model)):
        return False
    return model in ("en", AUTO) or os.path.isdir(model) or not os.path.lexists(model)  # noqa: PTH112


def is_language(model: object) -> bool:
    """Whether it names a language that is installed, or that is ready to be."""
    name = str(model).lower()
    return is_name(model) and bool(name in READY or _package(name))


def _check_spelling(model: object) -> None:
    """For "German", "de-AT" or spaCy's "de_core_news_sm", where no file or package is so named."""
    if not (isinstance(model, str) and re.fullmatch(r"[\w-]+", model)) or os.path.lexists(model):
        return
    first = re.split("[-_]", name := model.lower())[0]
    for code, others in _ALSO_CALLED.items():
        if name != code and first in (code, *others.split()) and not _package(name):
            raise MissingFileError(
                f"{model}: no such file. A language is named by its code: give -m {code}, or "
                f'"{code}" in Python'
            )


def locate(model: PathLike) -> PathLike:
    """The file of a language, or else `model` itself."""
    _check_spelling(model)
    if not is_name(model):
        return model
    name = "en" if model == AUTO else str(model).lower()
    if not (package := _package(name)):
        if name in READY:
            raise MissingFileError(
                f"{model}: no such file, and that language is not installed. Install it: "
                + _how_to_install(name)
            )
        if os.path.isdir(model):  # noqa: PTH112 (Path's own fails on a name that is too long)
            return model
        raise MissingFileError(
            f"{model}: no such file, and no such language among those installed "
            f"({', '.join(installed())}). Train a model on a treebank of that language, and give "
            f"its file: wordclass train TREEBANK.conllu -o {model}.safetensors"
        )
    try:
        folders = import_module(package).__path__
    except (ImportError, AttributeError) as error:
        raise ModelError(f"the language {name} is broken ({error}). Install it again") from None
    return Path(next(iter(folders)), f"{name}.safetensors")
