"""A dictionary of word forms, as a model's part. docs/architecture.md has its arrays.

An automaton leads from a folded form to its entry, which says how to turn the form into each lemma.
So all the words that inflect alike share their entries, and a million forms take a megabyte or two.
"""

from __future__ import annotations

import json
import mmap
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from wordclass import native
from wordclass.core.strings import Buffer, all_plain, text_of
from wordclass.errors import ModelError
from wordclass.files.access import PathLike, reading
from wordclass.models.parts import Part, arrays_in, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

DICTIONARY_PART = "dictionary"
SUFFIX = ".dictionary"  # of a language's own, beside its model
KEYS = 8  # that the tags' network sees of a word's readings
LONGEST_WORD, SHORTEST_PART = 100, 4  # letters; the part is a compound's last
_FILE_KEY, _FILE_VERSION = "wordclass-dictionary", 1
_SPREADS = np.array([[0x9E3779B97F4A7C15], [0xD6E8FEB86659FD93]], np.uint64)  # of a word, of a part


class Case(IntEnum):
    """How a word is written, and how a lemma is to be."""

    LOWER = 0
    TITLE = 1
    UPPER = 2
    OWN = 3  # for a lemma: as its word is


def case_of(word: str, folded: str) -> Case:
    capitals = sum(map(str.__ne__, word, folded)) if len(word) == len(folded) else 1
    if not capitals:
        return Case.LOWER
    if capitals == 1 and word[0] != folded[0]:
        return Case.TITLE
    return Case.UPPER if 2 * capitals > len(word) else Case.OWN


def in_case(text: str, case: int) -> str:
    return text.capitalize() if case == Case.TITLE else text.upper() if case == Case.UPPER else text


def without_yo(text: str) -> str:
    """Russian is mostly written so."""
    return text.replace("\u0451", "\u0435").replace("\u0401", "\u0415")


def units_of(folded: str) -> Sequence[int]:
    """The labels of its arcs."""
    return np.frombuffer(without_yo(folded).encode("utf-16-le", "surrogatepass"), "<u2").tolist()  # type: ignore[no-any-return]


class Reading(NamedTuple):
    """One lemma of a form under one tag. The lemma is the form's middle, and then an ending."""

    ending: int
    cut: int  # letters off the form's end, under 128
    form_case: int
    lemma_case: int
    sense: int  # the tag, and the features that the form may have
    skipped: int  # letters off its start, under 16

    def packed(self) -> tuple[int, int]:
        cases = self.form_case << 2 | self.lemma_case
        return self.ending << 11 | self.cut << 4 | cases, self.sense << 4 | self.skipped

    @classmethod
    def unpacked(cls, first: int, second: int) -> Reading:
        return cls(first >> 11, first >> 4 & 127, first >> 2 & 3, first & 3, *divmod(second, 16))


class Forms(NamedTuple):
    """What native/dictionary.h reads, in its order."""

    labels: NDArray[np.uint16]  # [arcs]: a state's stand together, in order. 0 leads to an entry
    targets: NDArray[np.uint32]  # [arcs]: an earlier state times 2, plus 1 for its state's last
    entries: NDArray[np.uint32]  # [entries + 1]: where their readings start. Entry 0 has none
    readings: NDArray[np.uint32]  # [readings, 2]
    tags: NDArray[np.uint16]  # [senses]
    endings: NDArray[np.uint32]  # their characters, end to end
    ending_offsets: NDArray[np.uint32]  # [endings + 1]
    root: int

    def arcs(self, state: int) -> Iterator[tuple[int, int]]:
        """Each one's label and target."""
        for at in range(state, len(self.labels)):
            target, is_last = divmod(self.targets.item(at), 2)
            yield self.labels.item(at), target
            if is_last:
                return

    def entry_of(self, folded: str) -> int:
        if len(folded) > LONGEST_WORD or "\0" in folded:
            return 0
        state = self.root
        for unit in (*units_of(folded), 0):
            state = next((target for label, target in self.arcs(state) if label == unit), -1)
            if state < 0:
                return 0
        return state if state < len(self.entries) - 1 else 0

    def readings_of(self, entry: int) -> list[Reading]:
        first, last = self.entries[entry : entry + 2].tolist()
        return [Reading.unpacked(*own) for own in self.readings[first:last].tolist()]

    def ending(self, number: int) -> str:
        first, last = self.ending_offsets[number : number + 2].tolist()
        return text_of(self.endings[first:last])

    def lemma(self, folded: str, own: Reading) -> str:
        kept = folded[own.skipped : max(len(folded) - own.cut, 0)]
        return in_case(kept + self.ending(own.ending), own.lemma_case)


_NONE = np.zeros(0, np.uint32)
NO_FORMS = Forms(_NONE.view(np.uint16), _NONE, _NONE, _NONE, _NONE.view(np.uint16), _NONE, _NONE, 0)


@native.twin
def look_up(forms: Forms, folded: list[str]) -> Buffer:
    """uint32 [words]: 2 × each one's entry; else 2 × its longest last part's + 1; else 0."""

    def found(word: str) -> int:
        if (entry := forms.entry_of(word)) or len(word) > LONGEST_WORD:
            return 2 * entry
        parts = (forms.entry_of(word[start:]) for start in range(2, len(word) - SHORTEST_PART + 1))
        return next((2 * entry + 1 for entry in parts if entry), 0)

    return np.array(list(map(found, folded)), np.uint32)


def _rises_to(offsets: NDArray[np.uint32], last: int, most: int = 2**32) -> bool:
    sizes = np.diff(offsets.astype(np.int64))
    return len(offsets) > 1 and offsets[-1] == last and 0 <= sizes.min() <= sizes.max() <= most


class Dictionary:
    """Safe to share between threads. Its automaton is checked as it is walked."""

    def __init__(self, part: Part) -> None:
        self._part, labels = part, part.array("arcs.labels", np.uint16, None)
        self.tags: list[str] = part.description.get("tags", [])
        root = part.description.get("root")
        if not (type(root) is int and 0 <= root < len(labels) and isinstance(self.tags, list)):
            raise damaged("its dictionary is unreadable")
        self.forms = forms = Forms(
            labels,
            part.array("arcs.targets", np.uint32, len(labels)),
            part.array("entries.offsets", np.uint32, None),
            part.array("readings", np.uint32, None, 2),
            part.array("senses.tags", np.uint16, None),
            part.array("endings", np.uint32, None),
            part.array("endings.offsets", np.uint32, None),
            root,
        )
        # Words with the same senses have the same profile.
        self.profiles = part.array("entries.profiles", np.uint32, len(forms.entries) - 1)
        self._keys = part.array("profiles.keys", np.uint32, None, KEYS)
        self._offsets = part.array("senses.offsets", np.uint32, len(forms.tags) + 1)
        self._feats = part.array("senses.feats", np.uint32, None)
        if not (
            all(isinstance(tag, str) for tag in self.tags)
            and _rises_to(forms.entries, len(forms.readings))
            and _rises_to(forms.ending_offsets, len(forms.endings), LONGEST_WORD)
            and _rises_to(self._offsets, len(self._feats))
            and forms.readings[:, 0].max(initial=0) >> 11 < len(forms.ending_offsets) - 1
            and forms.readings[:, 1].max(initial=0) >> 4 < len(forms.tags)
            and forms.tags.max() < len(self.tags)
            and forms.endings.max(initial=0) <= 0x10FFFF
            and self.profiles.max() < len(self._keys)
        ):
            raise damaged("its dictionary has a number out of range")

    @cached_property
    def feats(self) -> list[str]:
        """Each set of features that a form has."""
        listed = (
            self._part.array("feats", np.uint8, None).tobytes().decode(errors="replace").split()
        )
        if len(self._feats) and self._feats.max() >= len(listed):
            raise damaged("its dictionary has a number out of range")
        return listed

    def feats_of(self, sense: int) -> list[str]:
        first, last = self._offsets[sense : sense + 2].tolist()
        return [self.feats[at] for at in self._feats[first:last].tolist()]

    def tag_of(self, sense: int) -> str:
        return self.tags[self.forms.tags[sense]]  # type: ignore[no-any-return]

    def matches(self, words: list[str]) -> NDArray[np.uint32]:
        """As `look_up` gives them."""
        return np.asarray(look_up(self.forms, list(map(str.lower, all_plain(words)))))

    def entries(self, words: list[str]) -> list[int]:
        return [0 if own % 2 else own // 2 for own in self.matches(words).tolist()]

    def keys(self, words: list[str]) -> NDArray[np.uint64]:
        """[words, KEYS], of which some are 0."""
        found = self.matches(words)
        own = self._keys.take(self.profiles.take(found >> 1), 0)
        keys: NDArray[np.uint64] = own * _SPREADS.take(found & 1, 0)
        return keys


def file_bytes(part: Part) -> bytes:
    from safetensors.numpy import save

    return save(part.arrays, {_FILE_KEY: json.dumps(part.description | {"format": _FILE_VERSION})})


def is_compiled(location: PathLike) -> bool:
    """Whether it is a safetensors file, as a model is too."""
    with reading(location) as path:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return file.read(9)[4:] == b"\0\0\0\0{"


def mapped(location: PathLike) -> Part:
    """A compiled dictionary, of which only the pages that words lead to are ever read."""
    with reading(location) as path, path.open("rb") as file:
        try:
            with safe_open(path, "np") as checked:
                description = json.loads(checked.metadata()[_FILE_KEY])
            is_newer = description.pop("format") > _FILE_VERSION
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            arrays = arrays_in(np.frombuffer(content, np.uint8))
        except (SafetensorError, ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(
                f"{path} is not a whole compiled dictionary. Make one with `wordclass dictionary`"
            ) from None
    if is_newer:
        raise ModelError(f"{path} was written by a newer wordclass than this. Upgrade wordclass")
    return Part(description, arrays)


def beside(model: Path) -> Path:
    return model.with_suffix(SUFFIX)
