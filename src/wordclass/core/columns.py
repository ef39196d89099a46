"""The named columns that a word can have."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from wordclass.core.strings import Buffer, Numbering, Strings, take
from wordclass.errors import ArgumentTypeError, InputError

# Each column's name, which is also a Token's attribute, and the name of a Sentence's list.
COLUMNS = {"upos": "upos", "xpos": "xpos", "feats": "feats", "lemma": "lemmas"}
Tags = list[str | None]

# The network chooses one label, which settles these columns at once.
LABEL_COLUMNS = ("upos", "xpos", "feats")
Label = tuple[str | None, str | None, str | None]


def columns_named(given: str | Iterable[str]) -> tuple[str, ...]:
    """The columns in a user's list, in its order."""
    if not isinstance(given, Iterable):
        raise ArgumentTypeError(f"columns must be a str or a list, not {type(given).__name__}")
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    names = {plural: name for name, plural in COLUMNS.items()}
    found = tuple(dict.fromkeys(names.get(own := str(name).lower(), own) for name in listed))
    if not found or set(found) - set(COLUMNS):
        raise InputError(f"columns must be some of {','.join(COLUMNS)}, not {given!r}")
    return found


def tag_spellings(labels: Iterable[Label]) -> dict[str, str]:
    """Each UPOS and XPOS tag, under its own spelling and in capitals, for what users type."""
    known = sorted({tag for label in labels for tag in label[:2] if tag})
    return {tag.upper(): tag for tag in known} | {tag: tag for tag in known}


class Coded(NamedTuple):
    """A column of a batch: word i has `table[numbers[i]]`."""

    table: Any  # a tuple or a list of str or None, or else Strings
    numbers: Buffer  # bytes of uint16, or an array of uint16 or uint32

    @classmethod
    def of(cls, strings: list[str]) -> "Coded":
        table = Strings()
        return cls(table, table.add(strings))

    def values(self) -> list[Any]:
        count = len(self.numbers) // 2 if isinstance(self.numbers, bytes) else len(self.numbers)
        return take(self.table, self.numbers, 0, count)

    def compact(self) -> "Coded":
        """With a table that is short enough to go through. A vocabulary's is not."""
        if not isinstance(self.table, Strings):
            return self
        numbers, used, _ = Numbering().number(self.numbers)
        return Coded([] if used is None else Coded(self.table, used).values(), numbers)


class Alternative(NamedTuple):
    """A label that a word could have had, and its probability."""

    upos: str | None
    xpos: str | None
    feats: str | None
    probability: float


def ranked(labels: Sequence[Label], probabilities: list[float], k: int) -> list[Alternative]:
    """The `k` most probable labels, without those that are ruled out."""
    order = sorted(range(len(labels)), key=lambda label: -probabilities[label])[:k]
    return [Alternative(*labels[i], probabilities[i]) for i in order if probabilities[i] > 0]
