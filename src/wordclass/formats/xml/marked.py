"""Sections of XML through the pipeline. What comes out still has its mark-up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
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
from wordclass.formats.spelling import unescaped
from wordclass.formats.streams import Input
from wordclass.formats.xml.given import Given, overruled
from wordclass.formats.xml.sections import Section, sections_of
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting.chunks import NOT_INK
from wordclass.splitting.pieces import Piece

# Where several files are read, its own name; and that again if it opens the file.
Names = tuple[str | None, str | None]
ATTRIBUTES = {"pos": "tag", "msd": "feats", "lemma": "lemma"}  # TEI's name for each column


@dataclass(slots=True)
class Marked:
    """Writers of other formats take it for raw text, with any tags of its own."""

    batch: Batch
    section: Section
    given: Given | None
    one_tag: str  # the column that `pos` fills

    def parts(self) -> Iterable[Batch | Sentence]:
        batch, given = self.batch, self.given
        if not (given and given.words and batch.spans):
            return [batch] if batch.spans else []
        elements = map(given.words.get, range(batch.bounds[-1]))
        held = [own[0].element.attributes() if own else {} for own in elements]
        cells = {"word": batch.words.values()} | {
            column: [" ".join(unescaped(own.get(name, "")).split()) for own in held]
            for name, column in (ATTRIBUTES | {"pos": self.one_tag}).items()
        }
        coded = {role: Coded.of(own).compact() for role, own in cells.items()}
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
    opened = {int(starts.searchsorted(at)): name or file for at, name in section.documents}
    opened = {number: name for number, name in opened.items() if number < len(starts)}
    own.name_documents({0: section.document or file} | opened)
    own.sources = {0: Notes(origin=names[1])} if names[1] is not None else {}
    own.sources |= {number: Notes(origin=name or "") for number, name in opened.items()}
    return own


def _tagged(
    pipeline: Pipeline, section: Section, source: Input, options: Reading, names: Names
) -> list[Item]:
    batch = pipeline.tokenizer().split(section.text, "paragraphs", section.resumes)
    batch, given = overruled(batch, section)
    if batch.bounds[-1]:
        pipeline.passage(Piece(section.text, batch=batch))
        batch.provenance, batch.origins = _provenance(batch, section, source.document, names), None
    else:
        batch.spans = None
    words = islice(given.words.values(), 200) if given else ()
    is_upos = are_universal(own[0].element.attributes().get("pos") for own in words)
    return [Marked(batch, section, given, options.input_tags or ("upos" if is_upos else "xpos"))]


def jobs(
    pipeline: Pipeline, source: Input, options: Reading, origin: str | None
) -> Iterator[Callable[[], Sequence[Item]]]:
    file = origin
    for one, sections in pipeline.suited(sections_of(source), attrgetter("text")):
        for section in sections:
            yield partial(_tagged, one, section, source, options, (file, origin))
            if origin is not None and section.text.strip(NOT_INK):
                origin = None
