"""One sentence a line, already split at spaces."""

import re
from collections.abc import Iterator
from itertools import islice

from wordclass.core.views import Sentence
from wordclass.formats.cells import CellError
from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Reading
from wordclass.formats.streams import LONGEST_SENTENCE, Input
from wordclass.formats.writer import Writer

_WORD = re.compile(r"[^ \t]+")


def blank_separated(line: str) -> list[str]:
    """Only spaces and tabs separate: a no-break space is there to keep a word whole.

    It stops one word past the limit on a sentence, for which the line will be refused.
    """
    if len(line) > 2 * LONGEST_SENTENCE:
        return [word[0] for word in islice(_WORD.finditer(line.strip()), LONGEST_SENTENCE + 1)]
    return list(filter(None, line.strip().replace("\t", " ").split(" ")))


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    for number, line in source.lines():
        words = blank_separated(line)
        if len(words) > LONGEST_SENTENCE:
            raise source.too_long(number)
        if words:
            yield Parsed(words, {})


class WordsWriter(Writer):
    usual_columns = ()

    def sentence(self, sentence: Sentence) -> str:
        words = self.words(sentence)
        for word in words:
            if " " in word:
                raise CellError("the space in", word, "Write conllu, vertical or slash instead")
        return f"{self.opening(notes_of(sentence).origin)}{' '.join(words)}\n"


writer = WordsWriter
