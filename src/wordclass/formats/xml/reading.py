"""Stretches of XML through the pipeline. What comes out still has its mark-up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import attrgetter

from wordclass.core.storage import hand_down, set_document
from wordclass.core.views import Sentence
from wordclass.formats.items import Item, Passage
from wordclass.formats.known_tags import are_universal
from wordclass.formats.notes import annotate, notes_of, sentence_of
from wordclass.formats.options import Reading
from wordclass.formats.spelling import unescaped
from wordclass.formats.streams import Input
from wordclass.formats.xml.given import Given, overruled
from wordclass.formats.xml.stretches import Stretch, stretches_of
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting.chunks import NOT_INK
from wordclass.splitting.pieces import Piece

ATTRIBUTES = {"lemma": "lemma", "pos": "tag", "msd": "feats"}  # TEI's name for each column


@dataclass(slots=True, kw_only=True)
class Marked(Passage):
    """Writers of other formats take it for raw text."""

    stretch: Stretch
    given: Given | None
    one_tag: str  # the column that `pos` fills


@dataclass(slots=True)
class Annotated:
    """A passage not for writing in bulk: it has tags or documents of its own, or no words."""

    passage: Marked
    file: str | None

    def _in_documents(self) -> Iterator[Sentence]:
        spans, name = self.passage.batch.spans, self.passage.document
        if not spans:
            return
        starts = spans.starts[spans.bounds[:-1]]
        opened = {int(starts.searchsorted(at)): own for at, own in self.passage.stretch.documents}
        for number, sentence in enumerate(self.passage.sentences()):
            if number in opened:
                name = opened[number] or self.file
                annotate(sentence).origin = name or ""
            set_document(sentence, name, None)
            yield sentence

    def sentences(self) -> Iterable[Sentence]:
        batch, given = self.passage.batch, self.passage.given
        for number, sentence in enumerate(self._in_documents()):
            if not (given and given.words):
                yield sentence
                continue
            places = range(*batch.bounds[number : number + 2])
            held = [
                own[0].element.attributes() if own else {} for own in map(given.words.get, places)
            ]
            columns = {
                column: [" ".join(unescaped(own.get(name, "")).split()) for own in held]
                for name, column in (ATTRIBUTES | {"pos": self.passage.one_tag}).items()
            }
            original = sentence_of(sentence.words, columns, notes_of(sentence))
            set_document(original, sentence.document, None)
            hand_down(original, sentence, batch.predictor.replaces if batch.predictor else ())
            yield sentence


def _tagged(
    pipeline: Pipeline, stretch: Stretch, source: Input, options: Reading, origin: str | None
) -> list[Item]:
    batch = pipeline.tokenizer().split(stretch.text, "paragraphs", stretch.resumes)
    batch, given = overruled(batch, stretch)
    if has_words := batch.bounds[-1] > 0:
        pipeline.passage(Piece(stretch.text, batch=batch))
    else:
        batch.spans = None
    document = stretch.document or source.document
    words = islice(given.words.values(), 200) if given else ()
    is_upos = are_universal(own[0].element.attributes().get("pos") for own in words)
    one_tag = options.input_tags or ("upos" if is_upos else "xpos")
    passage = Marked(batch, document, origin, stretch=stretch, given=given, one_tag=one_tag)
    is_plain = has_words and not (given and given.words) and not stretch.documents
    return [passage if is_plain else Annotated(passage, source.document)]


def jobs(
    pipeline: Pipeline, source: Input, options: Reading, origin: str | None
) -> Iterator[Callable[[], Sequence[Item]]]:
    for one, stretches in pipeline.suited(stretches_of(source), attrgetter("text")):
        for stretch in stretches:
            yield partial(_tagged, one, stretch, source, options, origin)
            if origin is not None and stretch.text.strip(NOT_INK):
                origin = None
