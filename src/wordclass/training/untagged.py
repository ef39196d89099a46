"""Reads the words and lines of untagged text, which training learns from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wordclass.formats import read, read_pieces
from wordclass.formats.catalogue import RAW
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer

_LONGEST_LINE = 1_000_000  # characters


def lines_in(paths: Iterable[Path], encoding: str | None) -> Iterator[str]:
    """A very long line comes in parts."""
    for path in paths:
        rest = ""
        for piece in read_pieces(path, encoding):
            *lines, rest = (rest + piece).split("\n")
            yield from lines
            if len(rest) > _LONGEST_LINE:
                yield rest
                rest = ""
        yield rest


def word_lists(
    path: Path, tokenizer: Tokenizer, format: str, encoding: str | None
) -> Iterator[list[str]]:
    """Each sentence's words. Raw text goes without the notes that `read` would make."""
    if format not in RAW:
        yield from (sentence.words for sentence in read(path, format, encoding=encoding))
        return
    sentences = Pipeline(lambda: tokenizer).stream(read_pieces(path, encoding), format)
    yield from (sentence.words for sentence in sentences)
