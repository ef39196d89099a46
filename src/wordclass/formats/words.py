"""One sentence a line, already split at spaces."""

from collections.abc import Iterator

from wordclass.core.views import Sentence
from wordclass.formats.cells import CellError, blank_separated
from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Reading
from wordclass.formats.streams import LONGEST_SENTENCE, Input
from wordclass.formats.writer import Writer


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    for number, line in source.lines():
        words = blank_separated(line)
        if len(words) > LONGEST_SENTENCE:
            raise source.too_long(number)
        if words:
            yield Parsed(words, {}, line=number)


class WordsWriter(Writer):
    usual_columns = ()

    def sentence(self, sentence: Sentence) -> str:
        words = self.words(sentence)
        for word in words:
            if " " in word:
                raise CellError("the space in", word, "Write conllu, vertical or slash instead")
        return f"{self.opening(notes_of(sentence).origin)}{' '.join(words)}\n"


writer = WordsWriter
