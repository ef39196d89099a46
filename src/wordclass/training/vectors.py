"""Word vectors, and the text files of word2vec and GloVe that hold them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordclass.errors import InputError
from wordclass.files.access import PathLike, as_path, reading
from wordclass.formats.streams import Input, writing
from wordclass.models import is_name, scheme
from wordclass.models.file import Model
from wordclass.tagger import Tagger, model_of
from wordclass.training.word_types import extract_all

MOST_WORDS = 200_000  # kept from the head of a file; past that, only the corpus's own words
MOST_DIMENSIONS = 4096
_FORM = "Vectors are a text file of word2vec or GloVe: a word and its numbers on each line"


@dataclass
class Vectors:
    """A frozen table. Words that differ only in case or digits share a row; row 0 is zeros."""

    keys: NDArray[np.uint64]  # [rows], sorted
    values: NDArray[np.float32]  # [rows, size]
    words: list[str]  # [rows]

    @classmethod
    def of(cls, words: list[str], values: NDArray[np.floating]) -> Vectors:
        """The first of the words that share a row gives it. The scale becomes about 1/2."""
        keys = np.append(np.uint64(0), extract_all(words).keys[:, scheme.WORD])
        keys, first = np.unique(keys, return_index=True)
        kept = values[first[1:] - 1].astype(np.float32)
        kept /= 2 * max(float(np.sqrt(np.square(kept, dtype=np.float64).mean())), 1e-30)
        return cls(keys, np.pad(kept, ((1, 0), (0, 0))), ["", *(words[i - 1] for i in first[1:])])

    @classmethod
    def within(cls, model: Model, table: str) -> Vectors:
        return cls(model.arrays[f"{table}.keys"], model.dequantised(table), model.words(table))


def load_vectors(
    source: PathLike | Tagger, wanted: Collection[str], encoding: str | None = None
) -> Vectors:
    """From a text file, or from a model. `wanted` has the corpus's words, in lower case."""
    if not (isinstance(source, Tagger) or _names_a_model(source)):
        try:
            return _read(source, wanted, None)
        except InputError:
            if not encoding:
                raise
        return _read(source, wanted, encoding)  # the corpus's, which vectors seldom share
    model = model_of(source)
    for table in ("vectors", "word"):
        if table in model.layout.tables:
            return Vectors.within(model, table)
    raise InputError(f"{model.path or 'the model'} has only sparse features, and no word vectors")


def _names_a_model(source: PathLike) -> bool:
    """A model may have any name. It starts with its header's length, in 8 bytes, and then JSON."""
    with reading(source) as path:
        if is_name(source) or path.suffix == ".safetensors":
            return True
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return file.read(9)[4:] == b"\0\0\0\0{"


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _numbered_lines(path: PathLike, encoding: str | None) -> Iterator[tuple[int, str]]:
    if ".bin" in as_path(path).suffixes:
        raise InputError(f"{path} is a binary file. {_FORM}, such as fastText's .vec")
    lines = Input(path, encoding).lines()
    return ((number, line.rstrip(" \t\r\n")) for number, line in lines if line.strip())


def _read(path: PathLike, wanted: Collection[str], encoding: str | None) -> Vectors:
    lines = _numbered_lines(path, encoding)
    number, line = next(lines, (1, ""))
    fields, promised = line.split(), 0
    if len(fields) == 2 and all(
        field.isascii() and field.isdecimal() and len(field) < 12 for field in fields
    ):
        promised, size = map(int, fields)
    else:
        size = next(
            (i for i, field in enumerate(fields[:0:-1]) if not _is_number(field)), len(fields) - 1
        )
        lines = chain([(number, line)], lines)
    if not 0 < size <= MOST_DIMENSIONS:
        raise InputError(
            f"{path}, line {number}: expected 1 to {MOST_DIMENSIONS:,} numbers. {_FORM}"
        )
    heads = {head for word in wanted for head in word.split()[:1]}  # a word may hold spaces
    words, rows, count = [], [], 0
    for count, (number, line) in enumerate(lines, 1):
        if count > MOST_WORDS and line.split(None, 1)[0].lower() not in heads:
            continue
        fields = line.rsplit(None, size)
        if len(fields) == size and line[0].isspace():  # a word such as the no-break space
            continue
        try:
            row = np.array(fields[1:], np.float32)
        except ValueError:
            row = np.zeros(0, np.float32)
        # A word may hold spaces, but one that ends in a decimal is a row that is too long.
        spilt = fields[0].split()[1:][-1:]
        if (
            len(row) != size
            or not np.isfinite(row).all()
            or any("." in f and _is_number(f) for f in spilt)
        ):
            raise InputError(f"{path}, line {number}: expected a word and {size} numbers. {_FORM}")
        words.append(fields[0].strip())
        rows.append(row)
    if count < promised or not rows:
        raise InputError(f"{path} is cut short: it has {count:,} of its {promised:,} vectors")
    return Vectors.of(words, np.stack(rows))


def write_vectors(path: PathLike, words: list[str], values: NDArray[np.floating]) -> None:
    """In word2vec's text format. Its words cannot hold spaces, so those become "_"."""
    with writing(path) as file:
        file.write(f"{len(words)} {values.shape[1]}\n".encode())
        numbers = " %.4g" * values.shape[1] + "\n"
        for word, row in zip(words, values, strict=True):
            line = "_".join(word.split()) + numbers % tuple(row.tolist())
            file.write(line.encode(errors="replace"))
