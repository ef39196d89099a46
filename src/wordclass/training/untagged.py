"""Reads the words that `pretrain` and `distill` learn from."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from wordclass.formats import read, read_pieces
from wordclass.formats.catalogue import RAW
from wordclass.text import Tokenizer


def word_lists(
    path: Path, tokenizer: Tokenizer, format: str, encoding: str | None
) -> Iterator[list[str]]:
    """Each sentence's words. Raw text goes without the Sentences that `read` would make."""
    if format not in RAW:
        yield from (sentence.words for sentence in read(path, format, encoding=encoding))
        return
    for spans in tokenizer.stream(read_pieces(path, encoding), format):
        words, bounds = spans.words(0, len(spans.starts)), spans.bounds.tolist()
        yield from (words[first:last] for first, last in pairwise(bounds))
