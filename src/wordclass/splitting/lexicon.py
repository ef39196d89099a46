"""A user's lexicon: strings to keep whole or to split, abbreviations, tags, lemmas and names."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from wordclass.errors import ArgumentTypeError, InputError
from wordclass.files.access import PathLike, reading
from wordclass.models.parts import Part, damaged
from wordclass.splitting.rules import spellings

LONGEST_ENTRY = 200  # characters
LARGEST_FILE = 64 << 20  # bytes

_EXAMPLE = (
    'keep = ["Wi-Fi"], abbreviations = ["dept."], tags = {"café" = "NOUN"} and '
    'lemmas = {"kine" = "cow"}'
)
_ENTITY_EXAMPLE = 'entities = {"New York" = "LOC", ORG = ["Acme", "Acme Labs"]}'
_MULTIWORD_EXAMPLE = 'multiwords = {du = ["de", "le"]}'


@dataclass(frozen=True)
class Lexicon:
    keep: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    tags: dict[str, tuple[str, ...]] = field(default_factory=dict)  # UPOS or XPOS, by exact word
    multiwords: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each token's words
    lemmas: dict[str, dict[str, str]] = field(default_factory=dict)  # by word, then by tag or ""
    entities: dict[str, str] = field(default_factory=dict)  # each name's label

    def __or__(self, later: "Lexicon") -> "Lexicon":
        """Both. Where they differ on a word, the later one counts."""
        lemmas = {word: self.lemmas.get(word, {}) | own for word, own in later.lemmas.items()}
        return Lexicon(
            tuple(dict.fromkeys(self.keep + later.keep)),
            tuple(dict.fromkeys(self.abbreviations + later.abbreviations)),
            self.tags | later.tags,
            self.multiwords | later.multiwords,
            self.lemmas | lemmas,
            self.entities | later.entities,
        )

    def as_part(self) -> Part:
        stored = {name: own for name, own in vars(self).items() if own}
        return Part({}, {"json": np.frombuffer(json.dumps(stored).encode(), np.uint8)})

    @classmethod
    def from_part(cls, part: Part | None) -> "Lexicon":
        try:
            stored = json.loads(part.array("json", np.uint8, None).tobytes()) if part else {}
            return cls() | _lexicon(dict(stored), "its lexicon")
        except (ValueError, TypeError, RecursionError):
            raise damaged("its lexicon is unreadable") from None


Source = PathLike | Mapping[str, Any]


def read_lexicon(source: Source | Sequence[Source]) -> Lexicon:
    """Reads TOML files, or dicts of the same form. A word that has tags is also kept whole."""
    if isinstance(source, Sequence) and not isinstance(source, str | bytes):
        return reduce(or_, map(read_lexicon, source), Lexicon())
    if isinstance(source, Mapping):
        return _lexicon(source, "the lexicon")
    import tomllib

    with reading(source) as path, path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"{source}: a lexicon can have at most {LARGEST_FILE >> 20} MB")
    try:
        parts = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: not UTF-8. Save the lexicon as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: {error}. A lexicon is TOML, such as {_EXAMPLE}") from None
    return _lexicon(parts, str(source))


def _lexicon(given: Mapping[str, Any], name: str) -> Lexicon:
    parts = {str(key).strip().lower(): value for key, value in given.items()}
    if unknown := parts.keys() - vars(Lexicon()).keys():
        raise InputError(f"{name}: {min(unknown)!r} is not a part. The parts are like {_EXAMPLE}")
    if not isinstance(listed := parts.get("tags", {}), Mapping):
        raise ArgumentTypeError(f"{name}: 'tags' must give each word its tags, as in {_EXAMPLE}")
    tags: dict[str, tuple[str, ...]] = {}
    for word, allowed in listed.items():
        if isinstance(allowed, Mapping):
            raise InputError(
                f"{name}: put quotes around the word under 'tags' that starts {word!r}"
            )
        found = " ".join(_entries(allowed, f"{name}: the tags of {word!r}")).split()
        if not found:
            raise InputError(f"{name}: {word!r} has no tags. Give it one, or remove it")
        for entry in _entries([word], f"{name}: 'tags'"):
            tags.update(dict.fromkeys(spellings(entry), tuple(found)))
    keep = _entries(parts.get("keep", ()), f"{name}: 'keep'")
    abbreviations = _entries(parts.get("abbreviations", ()), f"{name}: 'abbreviations'")
    multiwords = _multiwords(parts.get("multiwords", {}), name)
    lemmas = _lemmas(parts.get("lemmas", {}), name)
    entities = _entities(parts.get("entities", {}), name)
    return Lexicon((*keep, *sorted(tags)), abbreviations, tags, multiwords, lemmas, entities)


def _entities(listed: Any, name: str) -> dict[str, str]:
    """A name has its label, or a label has a list of names."""
    if not isinstance(listed, Mapping):
        raise ArgumentTypeError(f"{name}: 'entities' must be like {_ENTITY_EXAMPLE}")
    entities: dict[str, str] = {}
    for key, given in listed.items():
        if isinstance(given, Mapping):
            raise InputError(
                f"{name}: put quotes around the name under 'entities' that starts {key!r}"
            )
        names, label = (key, given) if isinstance(given, str) else (given, key)
        if not (labels := _entries([label], f"{name}: 'entities'")) or not labels[0].isprintable():
            raise InputError(f"{name}: {key!r} needs a label, as in {_ENTITY_EXAMPLE}")
        for entry in _entries(names, f"{name}: the names of {label!r}"):
            entities.update(dict.fromkeys(spellings(entry), labels[0]))
    return entities


def _lemmas(listed: Any, name: str) -> dict[str, dict[str, str]]:
    """A word has a lemma, or a table of them by tag."""
    if not isinstance(listed, Mapping):
        raise ArgumentTypeError(f"{name}: 'lemmas' must give each word its lemma, as in {_EXAMPLE}")
    lemmas: dict[str, dict[str, str]] = {}
    for word, given in listed.items():
        for tag, lemma in (given if isinstance(given, Mapping) else {"": given}).items():
            if not (found := _entries([lemma], f"{name}: the lemma of {word!r}")):
                raise InputError(f"{name}: {word!r} has no lemma. Give it one, or remove it")
            for entry in _entries([word], f"{name}: 'lemmas'"):
                lemmas.setdefault(entry, {})[str(tag).strip()] = found[0]
    return lemmas


def _multiwords(listed: Any, name: str) -> dict[str, tuple[str, ...]]:
    """A token also matches with a capital first letter, unless that has its own entry."""
    if not isinstance(listed, Mapping):
        raise ArgumentTypeError(
            f"{name}: 'multiwords' must give each token its words, as in {_MULTIWORD_EXAMPLE}"
        )
    exact: dict[str, tuple[str, ...]] = {}
    for token, given in listed.items():
        if isinstance(given, Mapping):
            raise InputError(
                f"{name}: put quotes around the token under 'multiwords' that starts {token!r}"
            )
        if isinstance(given, set | frozenset):
            raise ArgumentTypeError(f"{name}: the words of {token!r} need an order. Give a list")
        words = " ".join(_entries(given, f"{name}: the words of {token!r}")).split()
        if len(words) < 2:
            raise InputError(
                f"{name}: {token!r} needs two words or more, as in {_MULTIWORD_EXAMPLE}"
            )
        for entry in _entries([token], f"{name}: 'multiwords'"):
            exact.update(dict.fromkeys(spellings(entry), tuple(words)))
    capitalised = {
        token[0].upper() + token[1:]: (first[0].upper() + first[1:], *rest)
        for token, (first, *rest) in exact.items()
    }
    return capitalised | exact


def _entries(given: Any, where: str) -> tuple[str, ...]:
    """One string or several, each with single spaces. Empty ones are dropped."""
    strings = given if isinstance(given, list | tuple | set | frozenset) else [given]
    for string in strings:
        if not isinstance(string, str):
            raise ArgumentTypeError(f"{where}: expected strings, not {type(string).__name__}")
        if len(string) > LONGEST_ENTRY:
            raise InputError(f"{where}: {string[:30]!r}... has over {LONGEST_ENTRY} characters")
    return tuple(" ".join(string.split()) for string in strings if string.strip())
