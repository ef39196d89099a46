"""Files through the pipeline: the calling thread reads, and a worker does the rest of each job."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeVar

from wordclass.core.batch import Batch, Provenance
from wordclass.core.threads import batches, in_order
from wordclass.errors import InputError
from wordclass.formats.catalogue import RAW, RECORDS, module_of
from wordclass.formats.drawing import Prose, trace
from wordclass.formats.items import Heading, Item, Record, Text
from wordclass.formats.known_tags import settled
from wordclass.formats.notes import Notes
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input
from wordclass.pipeline.languages import installed_model, tokenizer_of
from wordclass.pipeline.stages import BATCH_CHARACTERS, Part, Pipeline
from wordclass.splitting import Tokenizer
from wordclass.splitting.pieces import Piece, cut

R = TypeVar("R")
File = tuple[Input, str, str | None]  # with its format and, where there are several, its name
Job = Callable[[], Sequence[Item]]
# Looks at a corpus that is already split, and gives the pipeline for it, and its batches again.
Chooser = Callable[[Input, Iterator[Batch]], tuple[Pipeline, Iterator[Batch]]]


def splitting(options: Reading) -> Pipeline:
    """The pipeline for those who have no model. English is split as the bundled one splits it."""
    if options.splitter:
        return Pipeline(options.splitter)
    if options.tokenizer == "english":
        return Pipeline(lambda: tokenizer_of(installed_model("en")))
    return Pipeline(partial(Tokenizer, options.tokenizer))


def by_file(
    pipeline: Pipeline,
    files: Iterable[File],
    options: Reading,
    finish: Callable[[int, Sequence[Item]], R],
    threads: int = 1,
    choose: Chooser | None = None,
) -> Iterator[tuple[int, R]]:
    """What `finish`, in the worker, makes of each job's items, after the number of their file.

    An empty job parts the files, and stands where a slow pipe pauses. Then nothing is held back.
    """
    jobs = (
        job and (number, job)
        for number, file in enumerate(files)
        for own in chain([list] * bool(number), _jobs(pipeline, options, file, choose, threads))
        for job in ([own] if own else [list, None])
    )
    return in_order(lambda job: (job[0], finish(job[0], job[1]())), jobs, threads)


def _jobs(
    pipeline: Pipeline, options: Reading, file: File, choose: Chooser | None, threads: int
) -> Iterator[Job | None]:
    """None stands where the input pauses."""
    source, format, origin = file
    if options.field is not None:
        for records in source.bursts(records_in(source, format, options, origin)):
            for some in batches(records, BATCH_CHARACTERS, _size):
                yield partial(_with_results, pipeline, some)
            yield from source.pause()
    elif format == "xml":
        yield from module_of(format).jobs(pipeline, source, options, origin)
    elif format in (*RAW, "html", "markdown"):
        yield from _raw_jobs(pipeline, source, format, origin, threads)
    else:
        corpus = batches_in(source, format, options, origin)
        if choose:
            pipeline, corpus = choose(source, corpus)
        paused = chain.from_iterable(chain([own], source.pause()) for own in corpus)
        for one, run in (
            pipeline.suited(paused, _spelt) if pipeline.predictor else [(pipeline, paused)]
        ):
            yield from (partial(_tagged, one, own) if own else None for own in run)


def _spelt(batch: Batch) -> str:
    return " ".join([*batch.words.values(), ""])


def _tagged(pipeline: Pipeline, batch: Batch) -> list[Batch]:
    return [pipeline.again(batch)]


def _raw_jobs(
    pipeline: Pipeline, source: Input, format: str, origin: str | None, threads: int
) -> Iterator[Job | None]:
    prose = None if format in RAW else Prose()
    texts = module_of(format).pieces(source, prose) if prose else source.pieces()
    chosen = pipeline

    def parts() -> Iterator[str | None]:
        nonlocal chosen
        paused = chain.from_iterable(chain([part], source.pause()) for part in texts)
        for one, own in pipeline.suited(paused, str):
            chosen = one
            yield from own

    try:
        layout = format if format in RAW else "text"
        for piece in cut(lambda: chosen.tokenizer(), parts(), layout, threads):
            own = piece and prose and prose.part(piece.start, piece.start + len(piece.text))
            yield piece and partial(_passage, chosen, piece, own, source.document, origin)
    except InputError as error:
        if str(error).startswith(source.name):
            raise
        raise InputError(f"{source.name}: {error}") from None


def _passage(
    pipeline: Pipeline, piece: Piece, prose: Prose | None, document: str | None, origin: str | None
) -> list[Batch]:
    batch = pipeline.passage(piece)
    if prose:
        trace(batch, [(-piece.start, prose)])
    batch.provenance = Provenance(document, origin)
    if origin is not None and not piece.resumes:
        batch.provenance.sources[0] = Notes(origin=origin)
    return [batch] * (len(batch.bounds) > 1)


def batches_in(source: Input, format: str, options: Reading, origin: str | None) -> Iterator[Batch]:
    """Those of a corpus that is already split."""
    document = file = source.document
    corpora = module_of(format).read(
        source, replace(options, splitter=splitting(options).tokenizer)
    )
    if format != "conllu":  # which says what each column is, and has one mark for no value
        corpora = settled(source, corpora, options.input_tags)
    source.margins.format = format
    for number, corpus in enumerate(corpora):
        if not number:
            (notes := corpus.first_notes()).margins, notes.origin = source.margins, origin
        names = {0: document} | {at: name or file for at, name in corpus.declared.items()}
        corpus.name_documents(names)
        corpus.file, document = origin, [*names.values()][-1]
        yield corpus.batch()


def records_in(
    source: Input, format: str, options: Reading, origin: str | None
) -> Iterator[Record | Heading]:
    if format not in RECORDS:
        raise InputError(
            f"{source.name}: --field is for records, not {format}. Give --from jsonl or --from csv"
        )
    source.margins.format = format
    for number, item in enumerate(module_of(format).records(source, options), 1):
        record = item.record if isinstance(item, Heading) else item
        record.number, record.file = number, origin
        record.margins = source.margins if number == 1 else None
        for text in record.texts if options.markup else ():
            try:
                _draw(text, options)
            except InputError as error:
                raise InputError(f"{source.name}, record {number}: {error}") from None
        yield item


def _draw(text: Text, options: Reading) -> None:
    assert options.markup
    text.was_html = options.html
    if text.text:
        module_of(options.markup).draw(text.text, prose := Prose())
        text.text = prose.taken()
        text.prose = prose if options.markdown or options.in_source else None


def _traced(parts: Iterator[Part], prose: Prose) -> Iterator[Part]:
    for batch, first, last in parts:
        origin = batch.origins
        assert batch.spans and isinstance(origin, int)
        trace(batch, [(origin, prose.part(-origin, len(batch.spans.text) - origin))])
        yield batch, first, last


def _size(record: Record | Heading) -> int:
    return record.size() if isinstance(record, Record) else 0


def _with_results(pipeline: Pipeline, records: list[Record | Heading]) -> Sequence[Item]:
    """A long text is left to stream as it is written, so that it takes no more than a file."""
    groups = [record.texts for record in records if isinstance(record, Record)]
    fields = list(chain.from_iterable(groups))
    texts = [own.text or "" for own in fields]
    contexts = texts
    if len(fields) > len(groups):  # a record has one language
        joined = (" ".join(own.text or "" for own in group) for group in groups)
        contexts = [text for text, group in zip(joined, groups, strict=True) for _ in group]
    short = [text * (len(text) <= 4 * BATCH_CHARACTERS) for text in texts]
    drawn: dict[Batch, list[tuple[int, Prose]]] = {}
    for own, text, part in zip(fields, texts, pipeline.texts(short, contexts), strict=True):
        if len(text) > 4 * BATCH_CHARACTERS:
            parts = pipeline.parts([text])
            own.result = _traced(parts, own.prose) if own.prose else parts
            continue
        own.result, (batch, first, last) = [part], part
        if own.prose and first < last:
            drawn.setdefault(batch, []).append((batch.origin(first) or 0, own.prose))
    for batch, sources in drawn.items():
        trace(batch, sources)
    return records
