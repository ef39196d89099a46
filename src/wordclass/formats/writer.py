"""What every format's writer shares: counting, choosing tags, and handing work to threads.

Sentences are written many at a time, from a template. Only those that keep their file's own
columns or mark-up are written one by one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import cast

from wordclass.core import tagsets
from wordclass.core.batch import Batch
from wordclass.core.bio import as_bio, respelt
from wordclass.core.columns import ALL_COLUMNS, COLUMNS, SPAN_COLUMNS, Tags
from wordclass.core.storage import confidences_of, predictor_of, spacing_of, stated
from wordclass.core.stretches import Run, Stretch, runs
from wordclass.core.threads import batches, in_order
from wordclass.core.views import Sentence
from wordclass.formats.catalogue import RECORDS
from wordclass.formats.cells import CellError, checked_cells, encoded, one_line, spelt_tags
from wordclass.formats.items import Item, Record, Text, unpacked
from wordclass.formats.notes import Notes, notes_of, one_tag_of
from wordclass.formats.options import Writing
from wordclass.formats.sheets import Sheet
from wordclass.formats.streams import Margins
from wordclass.formats.templates import Template, item_of, render

Piece = bytes | Callable[[], bytes]  # the latter is for any thread to work out
_WORDS_AT_ONCE = 30_000
_BOM = "\ufeff".encode()


def checked(sentences: Iterable[Sentence], tagset: str | None) -> Iterator[Sentence]:
    """The sentences, once the first has shown that its tags lead to `tagset`."""
    for number, sentence in enumerate(sentences):
        if not number and any(tagsets.tags_in(sentence, None)):
            tagsets.choose(sentence, tagset)
        yield sentence


def _rendered(template: Template, count: int) -> Iterator[bytes]:
    """All at once; or, where a cell is refused, a sentence at a time up to that one."""
    try:
        yield render(template, 0, count)
    except CellError:
        yield from (item_of(template, number) for number in range(count))


class _CutShortError(Exception):
    """The sentences before a refused one are still owed."""

    def __init__(self, done: bytes, fault: Exception) -> None:
        self.done, self.fault = done, fault


class Writer:
    """Turns sentences into one output's bytes."""

    errors = "strict"  # what becomes of a lone surrogate
    usual_columns: Iterable[str] = COLUMNS  # beside its one tag, unless others are named

    def __init__(self, format: str, options: Writing) -> None:
        self.format, self.options = format, options
        self.count = 0  # the sentences or records written so far
        # One tag a word is shown as `tagset` says, or else from the one tag column that is named.
        named = [name for name in options.columns or () if name in ("upos", "xpos")]
        self.asked = options.tagset or (named[0] if len(named) == 1 else None)
        self._tagset: str | None = None
        self._documents = 0
        self._margins: list[Margins] = []
        self._document: str | None = None

    def kind(self, sentence: Sentence) -> Hashable:
        """Neighbours of one kind share a `template`. None is for `sentence`."""
        return None

    def template(self, sheet: Sheet) -> Template:
        raise NotImplementedError

    def finished(self, sheet: Sheet, body: bytes) -> bytes:
        """The last step with a template's bytes, on any thread."""
        return body

    def sentence(self, sentence: Sentence) -> str:
        raise NotImplementedError

    def record(self, record: Record) -> Iterable[bytes]:
        """For the formats in RECORDS: the record again, with its texts' `results`."""
        raise NotImplementedError

    def result(self, sheet: Sheet) -> Template:
        """A line for each sentence of a record's text."""
        raise NotImplementedError

    def opening(self, origin: str | None) -> str:
        """What stands before a file's first sentence, where there are several files."""
        return "\n" if self.count and origin is not None else ""

    def end(self) -> str:
        """What stands after the last sentence."""
        return ""

    def encoded(self, jobs: Iterable[Sequence[Item]], threads: int = 1) -> Iterator[bytes]:
        """The whole output, in pieces of whole characters. An empty job says that input pauses."""
        try:
            pieces = chain.from_iterable(self.pieces(job) if job else [None] for job in jobs)
            yield from in_order(lambda own: own() if callable(own) else own, pieces, threads)
        except _CutShortError as cut:
            yield cut.done
            raise cut.fault from None
        except CellError as error:
            raise error.at(self.count + 1, self.format) from None
        yield (self.end() + "".join(own.postscript for own in self._margins)).encode()

    def pieces(self, job: Sequence[Item]) -> Iterator[Piece]:
        if isinstance(job[0], Record) and self.format in RECORDS:
            yield from map(b"".join, batches(self._records(cast("Sequence[Record]", job)), 1 << 20))
            return
        for key, own in groupby(self._keyed(runs(unpacked(job))), itemgetter(0)):
            parts = map(itemgetter(1), own)
            if key is None:
                yield from map(b"".join, batches(map(self._one, parts), 1 << 20))
                continue
            for some in batches(parts, _WORDS_AT_ONCE):
                stretch = some[0] if isinstance(some[0], Run) else Stretch(some)
                yield self._piece(Sheet(stretch, self.options, key[0], self.count), key[1])

    def _keyed(self, parts: Iterable[Run | Sentence]) -> Iterator[tuple[Hashable, Run | Sentence]]:
        """Each with what it must share with its neighbours, to be written with them."""
        files = 0
        for part in parts:
            if isinstance(part, Run):
                empty = (part.bounds[1:] == part.bounds[:-1]).any()
                if not empty and (kind := self.kind(part.sentence(0))):
                    yield (self.tagset_of_run(part), kind, object()), part
                    continue
            for own in part.sentences if isinstance(part, Run) else [part]:
                if len(own) or self.format == "jsonl":
                    files += bool(notes_of(own).margins)
                    yield (kind := self.kind(own)) and (self.tagset_of(own), kind, files), own

    def _piece(self, sheet: Sheet, kind: Hashable) -> Piece:
        sheet.kind, title = kind, self._title(notes_of(sheet.stretch.sentence(0)).margins)
        piece = partial(self._filled, sheet, self.template(sheet), title)
        self.count = sheet.first + len(sheet)
        return piece

    def _filled(self, sheet: Sheet, template: Template, title: str) -> bytes:
        done, fault = [], None
        try:
            for own in _rendered(template, len(sheet)):
                done.append(own)
        except CellError as error:
            fault = error.at(sheet.first + len(done) + 1, self.format)
        body = self.finished(sheet, b"".join(done))
        body = self._marked(body, title, not sheet.first) if done else b""
        if fault:
            raise _CutShortError(body, fault)
        return body

    def _one(self, sentence: Sentence) -> bytes:
        title, body = self._title(notes_of(sentence).margins), self.sentence(sentence)
        body_bytes = self._marked(encoded(body, self.errors), title, not self.count)
        self.count += 1
        return body_bytes

    def _records(self, records: Iterable[Record]) -> Iterator[bytes]:
        for record in records:
            title, is_first = self._title(record.margins), not self.count
            for piece in self.record(record):
                yield self._marked(piece, title, is_first) if is_first or 0xEF in piece else piece
                title, is_first = "", False
            self.count += 1

    def results(self, text: Text) -> Iterator[list[bytes]]:
        """The lines of its sentences, some at a time."""
        for batch, first, last in text.result:
            if first < last:
                if "lines" not in batch.listed:  # its other texts are soon to come
                    batch.listed["lines"] = self._result_lines(batch)
                if len(lines := batch.listed["lines"][first:last]) < last - first:
                    raise batch.listed["fault"][0]
                yield lines

    def _result_lines(self, batch: Batch) -> list[bytes]:
        sheet, lines = Sheet(run := Run(batch), self.options, self.tagset_of_run(run), 0), []
        try:
            for own in _rendered([*self.result(sheet), b"\n"], len(sheet)):
                lines += own.split(b"\n")[:-1]
        except CellError as error:
            batch.listed["fault"] = [error]
        return lines

    def _title(self, margins: Margins | None) -> str:
        """The lines that the reader of a file passed over, if they are to be written."""
        if not margins:
            return ""
        self._margins += [margins] * (margins.format == self.format)
        if margins.format == self.format and not self.count:
            return margins.title.replace("\n", "\r\n") if self.format == "csv" else margins.title
        if re.search(r"(?m)\s[.!?]\s*$", margins.title):
            mend = "Give its words the tag _, or delete it"
            raise CellError("the untagged first sentence", margins.title.strip(), mend)
        return ""

    def _marked(self, body: bytes, title: str, is_first: bool) -> bytes:
        """Readers drop a byte order mark at the start of a file, and one on each line."""
        body = title.encode() + body if title else body
        if _BOM[:1] in body:
            body = _BOM * (body.startswith(_BOM) * (1 + is_first)) + body.replace(
                b"\n" + _BOM, b"\n" + 2 * _BOM
            )
        return _BOM + body if is_first and self.format == "csv" else body  # for Excel

    def noted(self, sheet: Sheet) -> Iterator[tuple[int, Sentence, int]]:
        """Each sentence that may have notes, after its number; and the count of it and the plain
        ones that follow. Meanwhile `count` is as if those before it were written."""
        firsts = sheet.stretch.noted()
        for first, last in zip(firsts, [*firsts[1:], len(sheet)], strict=True):
            self.count = sheet.first + first
            yield first, sheet.stretch.sentence(first), last - first
        self.count = sheet.first

    def document(self, notes: Notes) -> str | None:
        """The name of the document that the next sentence is in, if the input has documents."""
        if notes.document is not None or notes.origin is not None:
            self._documents += 1
            name = notes.document or notes.origin or str(self._documents)
            # A reader sees a new document only where the name changes.
            self._document = f"{name} ({self._documents})" if name == self._document else name
        return self._document

    def tagset_of(self, sentence: Sentence, opens_file: bool = False) -> str | None:
        """That of the one tag a word to show. The first tagged sentence settles it for all."""
        if not self.asked and (own := one_tag_of(sentence)) and getattr(sentence, own):
            return own  # a file of one tag a word keeps its tag set
        opens_file = opens_file or bool(notes_of(sentence).margins)
        if opens_file and not any(tagsets.tags_in(sentence, self._tagset)):
            self._tagset = self.asked and self._tagset  # the next file may have another
        if not self._tagset and any(tagsets.tags_in(sentence, None)):
            self._tagset = tagsets.choose(sentence, self.asked)
        if self.asked or not predictor_of(sentence) or any(tagsets.tags_in(sentence, self._tagset)):
            return self._tagset
        return "xpos" if sentence.xpos else "upos"  # another language's model

    def tagset_of_run(self, run: Run) -> str | None:
        first = run.sentence(0)
        if first.upos or first.xpos:
            return self.tagset_of(first)
        tagged = int((run.held("upos") | run.held("xpos")).argmax())
        return self.tagset_of(run.sentence(tagged), bool(notes_of(first).margins))

    # The rest is for sentences that are written one by one.

    def tags(self, sentence: Sentence) -> Tags:
        return tagsets.tags_in(sentence, self.tagset_of(sentence))

    def column(self, sentence: Sentence, name: str) -> Tags | None:
        """Tags that are mapped from others stand for XPOS."""
        if name == "xpos" and self.options.tagset in tagsets.DERIVED:
            return self.tags(sentence)
        if name in SPAN_COLUMNS and not self.options.columns:
            return stated(sentence, name)
        return getattr(sentence, ALL_COLUMNS[name]) if self.options.shows(name) else None

    def span_cells(self, sentence: Sentence, name: str, old: list[str]) -> list[str]:
        """For a file's own column. Labels that mean the same stay as they are spelt."""
        labels = self.column(sentence, name)
        if not labels or (any(map(respelt, old)) and as_bio(old) == labels):
            return [cell or "_" for cell in old]
        return spelt_tags(labels, len(old))

    def named_columns(self, sentence: Sentence) -> dict[str, Tags]:
        """For the formats that name their columns: those that are shown, and any mapped tags."""
        shown, names = self.tags(sentence), filter(self.options.shows, COLUMNS)
        columns = {name: tags for name in names if (tags := getattr(sentence, COLUMNS[name]))}
        columns |= {name: own for name in SPAN_COLUMNS if (own := self.column(sentence, name))}
        if self.options.tagset in tagsets.DERIVED:
            columns[self.options.tagset] = shown
        return columns

    def words(self, sentence: Sentence) -> list[str]:
        if not "".join(sentence.words).isprintable() and spacing_of(sentence):
            return list(map(one_line, sentence.words))
        return checked_cells(sentence.words)

    def roles(self, sentence: Sentence, roles: dict[str, int]) -> dict[str, int]:
        """Those of its file. A named column takes the place of the one tag only if it is that."""
        own = self.options.columns and not self.options.tagset and one_tag_of(sentence)
        own = own if own and any(getattr(sentence, own) or ()) and own not in roles else "tag"
        return {own if role == "tag" else role: place for role, place in roles.items()}

    def confidences(self, sentence: Sentence) -> list[float | None]:
        return [value and round(value, 4) for value in confidences_of(sentence)]
