"""Files through the pipeline: the calling thread reads, and a worker does the rest of each job."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import inf
from typing import TypeVar

from wordclass.core.storage import set_document, source_of
from wordclass.core.threads import batches, in_order
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.catalogue import RAW, RECORDS, module_of
from wordclass.formats.items import Heading, Item, Passage, Record, as_text
from wordclass.formats.known_tags import settled
from wordclass.formats.notes import annotate
from wordclass.formats.options import Reading
from wordclass.formats.roles import places_of_ids
from wordclass.formats.streams import Input
from wordclass.pipeline.stages import BATCH_CHARACTERS, BATCH_WORDS, Pipeline, Words
from wordclass.splitting import Tokenizer
from wordclass.splitting.pieces import Piece, cut

R = TypeVar("R")
File = tuple[Input, str, str | None]  # with its format and, where there are several, its name
Job = Callable[[], Sequence[Item]]
# Looks at a corpus that is already split, and gives the pipeline for it, and its sentences again.
Chooser = Callable[[Input, Iterator[Sentence]], tuple[Pipeline, Iterator[Sentence]]]


def splitting(options: Reading) -> Pipeline:
    """The pipeline for those who have no model."""
    return Pipeline(partial(Tokenizer, options.tokenizer))


def through(
    pipeline: Pipeline,
    files: Iterable[File],
    options: Reading,
    finish: Callable[[Sequence[Item]], R],
    threads: int = 1,
) -> Iterator[R]:
    """What `finish`, in the worker, makes of each job's items. A slow pipe holds nothing back."""
    return (
        done
        for _, done in by_file(pipeline, files, options, lambda _, items: finish(items), threads)
    )


def by_file(
    pipeline: Pipeline,
    files: Iterable[File],
    options: Reading,
    finish: Callable[[int, Sequence[Item]], R],
    threads: int = 1,
    choose: Chooser | None = None,
) -> Iterator[tuple[int, R]]:
    """Like `through`, with the number of each job's file. An empty job parts the files."""
    jobs = (
        job and (number, job)
        for number, file in enumerate(files)
        for job in chain([list] * bool(number), _jobs(pipeline, options, file, choose))
    )
    return in_order(lambda job: (job[0], finish(job[0], job[1]())), jobs, threads)


def _jobs(
    pipeline: Pipeline, options: Reading, file: File, choose: Chooser | None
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
    elif format in (*RAW, "html"):
        yield from _raw_jobs(pipeline, source, format, origin)
    else:
        corpus = sentences_in(source, format, options, origin)
        if choose:
            pipeline, corpus = choose(source, corpus)
        lists = chain.from_iterable(
            chain(batches(burst, BATCH_WORDS), _pause(source)) for burst in source.bursts(corpus)
        )
        suited = pipeline.suited(lists, _spelt) if pipeline.predictor else [(pipeline, lists)]
        for one, run in suited:
            yield from (partial(_tagged, one, own) if own else None for own in run)


def _pause(source: Input) -> Iterator[None]:
    yield from source.pause()


def _spelt(sentences: list[Sentence]) -> str:
    return " ".join([*chain.from_iterable(own.words for own in sentences), ""])


def _raw_jobs(
    pipeline: Pipeline, source: Input, format: str, origin: str | None
) -> Iterator[Job | None]:
    texts = source.pieces() if format in RAW else module_of(format).pieces(source)
    chosen = pipeline

    def parts() -> Iterator[str | None]:
        nonlocal chosen
        paused = chain.from_iterable(chain([part], source.pause()) for part in texts)
        for one, own in pipeline.suited(paused, str):
            chosen = one
            yield from own

    try:
        for piece in cut(lambda: chosen.tokenizer(), parts(), format if format in RAW else "text"):
            yield piece and partial(_passage, chosen, piece, source.document, origin)
    except InputError as error:
        if str(error).startswith(source.name):
            raise
        raise InputError(f"{source.name}: {error}") from None


def _passage(
    pipeline: Pipeline, piece: Piece, document: str | None, origin: str | None
) -> list[Passage]:
    return [Passage(pipeline.passage(piece), document, None if piece.resumes else origin)]


def sentences_in(
    source: Input, format: str, options: Reading, origin: str | None
) -> Iterator[Sentence]:
    """Those of a corpus that is already split."""
    document = file = source.document
    sentences = module_of(format).read(source, options)
    if format != "conllu":  # which says what each column is, and has one mark for no value
        sentences = settled(source, sentences, options.input_tags is not None)
    source.margins.format = format
    for number, sentence in enumerate(sentences):
        if not number:
            annotate(sentence).margins = source.margins
        if not number and origin is not None:
            annotate(sentence).origin = origin
        if (declared := getattr(source_of(sentence), "document", None)) is not None:
            document = declared or file
        set_document(sentence, document, origin)
        yield sentence


def _tagged(pipeline: Pipeline, sentences: list[Sentence]) -> list[Sentence]:
    if not pipeline.predictor:
        return sentences
    (job := Words()).fill(sentences, inf)
    return list(pipeline.sentences(job))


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
        record.file, record.margins = origin, source.margins if number == 1 else None
        for text in record.texts if options.html else ():
            text.text, text.was_html = text.text and module_of("html").prose(text.text), True
        own = (record.values[at] for at in places_of_ids(tuple(record.names)) if record is item)
        ids = (as_text(value).strip() for value in own if value is not None and value == value)
        record.origin = next(filter(None, ids), f"{origin}:{number}" if origin else str(number))
        yield item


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
    documents = pipeline.documents(short, contexts)
    for own, text, document in zip(fields, texts, documents, strict=True):
        own.result = document.sentences if document.text == text else pipeline.stream([text])
    return records
