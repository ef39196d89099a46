"""A search through files. A worker tags a job, matches it, and keeps only what is shown."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS
from wordclass.core.stretches import Run, Stretch, stretches
from wordclass.core.strings import take
from wordclass.core.tagsets import PENN, UPOS
from wordclass.errors import InputError
from wordclass.formats.catalogue import TAGGED
from wordclass.formats.items import Item, unpacked
from wordclass.formats.jobs import File, by_file
from wordclass.formats.notes import UNLABELLED
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input
from wordclass.pipeline.stages import Pipeline
from wordclass.search.excerpts import columns_in, lacking, written
from wordclass.search.matcher import Matcher
from wordclass.search.pattern import ATTRIBUTES
from wordclass.splitting.wraps import without_wraps


class Found(NamedTuple):
    """The matches in a run of one document's sentences."""

    file: str
    document: str | None  # where it is not the whole file
    sentences: int
    numbers: list[int]  # [matches]: each one's sentence in the run, from 0
    rows: list[tuple[str, ...]]  # [matches]: any left, match and right; then any columns
    words: int


def columns_listed(given: str) -> list[str]:
    """Those of a user's list, such as "word%c,pos", each with its %c."""
    names = {**ATTRIBUTES, **{plural: name for name, plural in COLUMNS.items()}, "words": "word"}
    listed = {}
    for own in given.lower().replace(" %", "%").replace(",", " ").split() or [""]:
        if (name := own.removesuffix("%c")) not in names:
            raise InputError(f"there is no column {own!r}. Choose from: {', '.join(ATTRIBUTES)}")
        listed[names[name]] = names[name] + own[len(name) :]
    return list(listed.values())


class Search:
    """`context` is the words to show at each side of a match; with None, no text is shown."""

    def __init__(self, matcher: Matcher, context: int | None, columns: Sequence[str]) -> None:
        self.matcher, self._context, self.columns = matcher, context, columns
        named = [*matcher.columns, *(name.removesuffix("%c") for name in columns)]
        self._needed = tuple(name for name in COLUMNS if name in named)
        self._supplied: set[tuple[str, ...]] = set()  # what the user has been told of
        self.words = self.matches = 0

    def through(
        self, pipeline: Pipeline, files: list[File], options: Reading, threads: int
    ) -> Iterator[list[Found]]:
        """What each job found."""
        pipeline = pipeline.only(None)
        splitter = pipeline.splitter()
        is_raw = options.field is not None or any(own not in TAGGED for _, own, _ in files)

        def for_corpus(source: Input, corpus: Iterator[Batch]) -> tuple[Pipeline, Iterator[Batch]]:
            missing, corpus = self._missing(source, corpus, pipeline)
            return pipeline.only(missing) if missing else splitter, corpus

        def finish(number: int, items: Sequence[Item]) -> list[Found]:
            source, parts = files[number][0], stretches(unpacked(items))
            return [found for own in parts for found in self._in_stretch(source, own)]

        needed = self._needed if is_raw else ()
        # The model replaces nothing, since XML may bring tags of its own.
        for_text = pipeline.only(needed, replacing=False) if needed else splitter
        for _, found in by_file(for_text, files, options, finish, threads, for_corpus):
            self.words += sum(own.words for own in found)
            self.matches += sum(len(own.rows) for own in found)
            yield found

    def hints(self) -> Iterator[str]:
        """Where nothing was found, the tags that may have been mistyped."""
        for number in sorted(self.matcher.never_held) if self.words and not self.matches else ():
            column, holds, text = self.matcher.comparisons[number]
            if column == "feats" and text.startswith("feats="):
                yield f"no word has {text}. For one feature among others, write feats contains"
            elif column == "xpos" and any(map(holds, UPOS)):
                yield f"no word has {text}. For a universal tag, write upos"
            elif column == "upos" and any(map(holds, PENN)):
                yield f"no word has {text}. For a Penn Treebank tag, write xpos"
            elif column not in ("word", "lemma"):
                yield f"no word has {text}"

    def _missing(
        self, source: Input, corpus: Iterator[Batch], pipeline: Pipeline
    ) -> tuple[tuple[str, ...], Iterator[Batch]]:
        """The columns that the model must supply. A corpus's own are never mixed with a model's."""
        missing, taken = lacking(map(Run, corpus), self._needed)
        corpus = chain((own.batch for own in taken if isinstance(own, Run)), corpus)
        if "upos" in missing and _has_upos_as_xpos(taken):
            missing.remove("upos")
            corpus = map(_with_upos, corpus)
        if not missing or not (held := columns_in(taken)):
            return tuple(missing), corpus
        assert pipeline.predictor
        for name in set(missing) - set(pipeline.predictor.columns):
            raise InputError(
                f"{source.name} has no {name}, and nor has the model. "
                f"Search by {', '.join(['word', *held])}, or name another model with -m"
            )
        if tuple(missing) not in self._supplied:
            self._supplied.add(tuple(missing))
            names = " or ".join(missing)
            warnings.warn(f"{source.name} has no {names}, so the model's is used", stacklevel=1)
        return tuple(missing), corpus

    def _in_stretch(self, source: Input, stretch: Stretch) -> Iterator[Found]:
        runs = stretch.documents()
        numbers, firsts, lasts = self.matcher.matches(stretch)
        cells: list[list[str]] = []  # [columns, matches]
        if len(numbers) and self._context is not None:
            text, starts, ends = written(stretch, numbers)
            lefts = np.maximum(firsts - self._context, stretch.bounds[numbers])
            rights = np.minimum(lasts + self._context, stretch.bounds[numbers + 1])
            cuts = np.array([starts[lefts], starts[firsts], ends[lasts - 1], ends[rights - 1]])
            for part in range(3):
                places = zip(*cuts[part : part + 2].tolist(), strict=True)
                parts = (without_wraps(text[start:end]) for start, end in places)
                cells.append([" ".join(own.split()) for own in parts])
        for name in self.columns if len(numbers) else ():
            coded = stretch.filled(name.removesuffix("%c"))
            places = zip(firsts.tolist(), lasts.tolist(), strict=True)
            joined = [" ".join([own or UNLABELLED for own in take(*coded, *at)]) for at in places]
            cells.append([value.lower() for value in joined] if name.endswith("%c") else joined)
        rows = list(zip(*cells, strict=True))
        edges = np.cumsum([0, *(count for _, count in runs)])
        cut, words = numbers.searchsorted(edges).tolist(), np.diff(stretch.bounds[edges]).tolist()
        for run, (document, count) in enumerate(runs):
            own = slice(cut[run], cut[run + 1])
            document = None if document == source.document else document
            within = (numbers[own] - edges[run]).tolist()
            yield Found(source.document or "-", document, count, within, rows[own], words[run])


def _has_upos_as_xpos(stretches: list[Stretch]) -> bool:
    tags = {tag for stretch in stretches for tag in stretch.values("xpos") if tag}
    return bool(tags) and tags <= UPOS.keys()


def _with_upos(batch: Batch) -> Batch:
    batch.coded["upos"] = batch.column("xpos")
    return batch
