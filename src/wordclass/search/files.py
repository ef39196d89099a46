"""A search through files. A worker tags a job, searches it, and keeps only what is wanted."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from wordclass.core.batch import Batch
from wordclass.core.stretches import Run
from wordclass.core.tagsets import UPOS
from wordclass.errors import InputError
from wordclass.formats.catalogue import TAGGED
from wordclass.formats.items import Item, Record
from wordclass.formats.jobs import File, by_file
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input
from wordclass.pipeline.stages import Pipeline
from wordclass.search.needs import Needs, Supplier, columns_in
from wordclass.search.passages import Passage, passages_in

R = TypeVar("R")


class Files:
    """`advance` is told of the words that have been searched."""

    def __init__(
        self,
        pipeline: Pipeline,
        files: list[File],
        options: Reading,
        threads: int = 1,
        advance: Callable[[int], object] = int,
    ) -> None:
        self._pipeline, self._files, self._options = pipeline.only(None), files, options
        self._threads, self._advance = threads, advance
        self._has = pipeline.predictor.columns if pipeline.predictor else ()
        self._supplied: set[tuple[str, ...]] = set()  # what the user has been told of

    def through(self, needs: Needs, work: Callable[[Passage], R]) -> Iterator[R]:
        pipeline, files, options = self._pipeline, self._files, self._options
        splitter, supplier = pipeline.splitter(), Supplier(lambda: pipeline, needs.columns)
        are_raw = [options.field is not None or own not in TAGGED for _, own, _ in files]

        def for_corpus(source: Input, corpus: Iterator[Batch]) -> tuple[Pipeline, Iterator[Batch]]:
            missing, corpus = self._missing(source, corpus, needs)
            return pipeline.only(missing) if missing else splitter, corpus

        def searched(number: int, items: Sequence[Item]) -> Iterator[tuple[int, R]]:
            for passage in passages_in(items, files[number][0].document):
                if not are_raw[number]:
                    supplier.complete(passage)
                elif passage.given:
                    tags = {"upos" if own == "universal" else own for own in needs.columns} - {
                        "pos"
                    }
                    self._tell(files[number][0], tuple(sorted(tags - {*passage.given})))
                yield passage.size, work(passage)

        def finish(number: int, items: Sequence[Item]) -> Iterable[tuple[int, R]]:
            """A long record is left to stream."""
            texts = (text for own in items if isinstance(own, Record) for text in own.texts)
            is_held = all(isinstance(own.result, list) for own in texts)
            return list(searched(number, items)) if is_held else searched(number, items)

        wanted = [*needs.columns, *(name for name in needs.welcome if name in self._has)]
        needed = needs.of_model(wanted, self._has) if any(are_raw) else ()
        # The model replaces nothing, since XML may bring tags of its own.
        for_text = pipeline.only(needed, replacing=False) if needed else splitter
        for _, results in by_file(for_text, files, options, finish, self._threads, for_corpus):
            for words, result in results:
                self._advance(words)
                yield result
        for matcher in needs.matchers:
            matcher.check()

    def _missing(
        self, source: Input, corpus: Iterator[Batch], needs: Needs
    ) -> tuple[tuple[str, ...], Iterator[Batch]]:
        """The columns that the model must supply for the whole corpus."""
        lacking, taken = needs.lacking(map(Passage, map(Run, corpus)))
        corpus = chain((own.stretch.batch for own in taken if isinstance(own.stretch, Run)), corpus)
        if "upos" in lacking and _has_upos_as_xpos(taken):
            lacking.remove("upos")
            corpus = map(_with_upos, corpus)
        missing = needs.of_model(lacking, self._has)
        if not missing or not (held := columns_in(taken)):
            return missing, corpus
        for name in set(missing) - set(self._has):
            raise InputError(
                f"{source.name} has no {name}, and nor has the model. "
                f"Search by {', '.join(['word', *held])}, or name another model with -m"
            )
        self._tell(source, missing)
        return missing, corpus

    def _tell(self, source: Input, missing: tuple[str, ...]) -> None:
        if missing and missing not in self._supplied:
            self._supplied.add(missing)
            names = " or ".join(missing)
            warnings.warn(f"{source.name} has no {names}, so the model's is used", stacklevel=1)


def _has_upos_as_xpos(passages: list[Passage]) -> bool:
    tags = {tag for own in passages for tag in own.column("xpos").values() if tag}
    return bool(tags) and tags <= UPOS.keys()


def _with_upos(batch: Batch) -> Batch:
    batch.coded["upos"] = batch.column("xpos")
    return batch
