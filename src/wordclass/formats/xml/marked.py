"""Sections of XML through the pipeline. What comes out still has its mark-up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from operator import attrgetter

from wordclass.core.batch import Batch, Provenance
from wordclass.core.columns import COLUMNS, Coded
from wordclass.core.storage import set_column, values_of, views_of
from wordclass.core.views import Sentence
from wordclass.formats.corpora import Corpus
from wordclass.formats.items import Item
from wordclass.formats.known_tags import are_universal
from wordclass.formats.notes import Notes
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input
from wordclass.formats.xml.attributes import cells_of
from wordclass.formats.xml.flows import BREAK
from wordclass.formats.xml.given import Given, overruled
from wordclass.formats.xml.reading import sections_of
from wordclass.formats.xml.sections import Section
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting.chunks import NOT_INK
from wordclass.splitting.pieces import Piece

# Where several files are read, its own name; and that again if it opens the file.
Names = tuple[str | None, str | None]


@dataclass
class Marked:
    """Writers of other formats take it for raw text, with any tags of its own."""

    batch: Batch
    section: Section
    given: Given | None
    one_tag: str  # the column that `pos` fills

    @cached_property
    def own_cells(self) -> dict[str, Coded]:
        """The columns that the file has itself."""
        words = self.given.words if self.given else {}
        held = {at: cells_of(own[0].element, self.one_tag) for at, own in words.items()}
        names = [name for name in COLUMNS if any(own.get(name) for own in held.values())]
        rows = [held.get(at, {}) for at in range(self.batch.bounds[-1])] if names else []
        return {name: Coded.of([own.get(name, "") for own in rows]).compact() for name in names}

    def parts(self) -> Iterable[Batch | Sentence]:
        batch = self.batch
        if not (spans := batch.spans):
            return []
        batch.spans = spans._replace(in_source=self.section.in_source(spans.starts, spans.ends))
        if not self.own_cells:
            return [batch]
        coded = self.own_cells | {"word": batch.words.compact()}
        originals = Corpus(batch.bounds, coded.get, lambda _: None, {}).batch()
        replaced, sentences = (
            batch.predictor.replaces if batch.predictor else (),
            [*views_of(batch)],
        )
        for original, sentence in zip(views_of(originals), sentences, strict=True):
            for name in COLUMNS.keys() - replaced:
                if tags := values_of(original, name):
                    set_column(sentence, name, tags)
        return sentences


def _provenance(batch: Batch, section: Section, file: str | None, names: Names) -> Provenance:
    assert batch.spans
    starts, own = batch.spans.starts[batch.spans.bounds[:-1]], Provenance(file=names[0])
    documents = {int(starts.searchsorted(one.at)): one for one in section.documents}
    documents = {number: one for number, one in documents.items() if number < len(starts)}
    own.attributes = {number: one.attributes for number, one in documents.items()}
    opened = {
        n: one.name or file for n, one in documents.items() if n or one.name != section.document
    }
    own.name_documents({0: section.document or file} | opened)
    own.sources = {0: Notes(origin=names[1])} if names[1] is not None else {}
    own.sources |= {number: Notes(origin=name or "") for number, name in opened.items()}
    return own


def _tagged(
    pipeline: Pipeline, section: Section, source: Input, options: Reading, names: Names
) -> list[Item]:
    section.settle(pipeline.tokenizer().knows)
    batch = pipeline.tokenizer().split(section.text, "paragraphs", section.resumes)
    batch, given = overruled(batch, section)
    if batch.bounds[-1]:
        pipeline.passage(Piece(section.text, batch=batch))
        batch.provenance = _provenance(batch, section, source.document, names)
    else:
        batch.spans = None
    words = islice(given.words.values(), 200) if given else ()
    is_upos = are_universal(own[0].element.attribute("pos") for own in words)
    return [Marked(batch, section, given, options.input_tags or ("upos" if is_upos else "xpos"))]


def jobs(
    pipeline: Pipeline, source: Input, options: Reading, origin: str | None
) -> Iterator[Callable[[], Sequence[Item]]]:
    file = origin
    for one, sections in pipeline.suited(sections_of(source), attrgetter("text")):
        for section in sections:
            has_prose = bool(section.text.strip(NOT_INK + BREAK))
            yield partial(_tagged, one, section, source, options, (file, origin))
            origin = None if has_prose else origin
