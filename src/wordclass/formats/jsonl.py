"""JSON Lines: a sentence an object, or records that hold a text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wordclass.core.bio import OUTSIDE, as_bio
from wordclass.core.columns import COLUMNS, SPAN_COLUMNS, Tags
from wordclass.core.stretches import any_in
from wordclass.core.tagsets import DERIVED
from wordclass.core.views import Sentence
from wordclass.formats import span_lists
from wordclass.formats.cells import one_line, spelling, spelt_tags, tag_cell
from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.items import Record, Text, as_text
from wordclass.formats.notes import OURS, Notes, notes_of
from wordclass.formats.offsets import OffsetReader, listed_in, text_in
from wordclass.formats.options import Reading
from wordclass.formats.roles import confidence_name, find, named_roles, with_tags_told_apart
from wordclass.formats.sheets import Sheet, headings, strings
from wordclass.formats.streams import LONGEST_SENTENCE, Input
from wordclass.formats.surface import implied_text
from wordclass.formats.table import COLUMN_ROLES
from wordclass.formats.templates import Cells, Numbers, Template, when
from wordclass.formats.values import from_json, to_json
from wordclass.formats.writer import Writer

_SAMPLE = 200  # cells
_EXAMPLE = '{"words": ["Hello"], "xpos": ["UH"]}'


@dataclass(slots=True, kw_only=True)
class Entry(Notes):
    fields: dict[str, Any]
    names: dict[str, str]  # the field that has each role

    def attributes(self) -> dict[str, Any]:
        own = {name: value for name, value in self.fields.items() if not isinstance(value, list)}
        return Notes.attributes(self) | own


def _objects(source: Input) -> Iterator[tuple[int, str, dict[str, Any]]]:
    lines = source.below_title(source.lines(), lambda line: line.lstrip()[0] in "{[")
    for number, line in lines:
        if not (line := line.strip()):
            continue
        try:
            value = from_json(line)
        except RecursionError:
            raise source.error(number, "the JSON is nested too deeply. Flatten it") from None
        except ValueError as error:
            cause = getattr(error, "msg", error)
            raise source.error(
                number, f"not valid JSON ({cause}). Write one whole object on each line"
            ) from None
        if not isinstance(value, dict):
            raise source.error(number, f"each line must be one JSON object, such as {_EXAMPLE}")
        yield number, line, value


def _is_list_of(value: object, *kinds: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(kinds)


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _sampled(source: Input, samples: dict[str, list[Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects, with each list's first cells in `samples`. A lone "O" may be a tag or a span."""
    held = []
    for number, _, fields in _objects(source):
        for name, own in fields.items():
            if isinstance(own, list) and len(samples.setdefault(name, [])) < _SAMPLE:
                samples[name] += own[:_SAMPLE]
        held.append((number, fields))
        short = (own for own in samples.values() if 0 < len(own) < _SAMPLE)
        if len(held) == _SAMPLE or not any(own.count(OUTSIDE) == len(own) for own in short):
            yield from held
            held.clear()
    yield from held


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    document, by_offsets = None, None
    samples: dict[str, list[Any]] = {}
    for number, fields in _sampled(source, samples):
        lists = [name for name, value in fields.items() if isinstance(value, list)]
        spans = None if "words" in fields else listed_in(fields)
        if spans is not None or (by_offsets and text_in(fields) is not None):
            split = named_roles([own for own in lists if _is_list_of(fields[own], str)], options)
            if options.splitter and not split:
                by_offsets = by_offsets or OffsetReader(source, options.splitter())
                yield from by_offsets.sentences(number, fields, spans)
                continue
        if not (roles := named_roles(lists, options)) or max(roles.values()) >= len(lists):
            raise source.error(
                number,
                f"no list of words, as in {_EXAMPLE}, among the fields {', '.join(fields)[:200]}. "
                "Name the lists with --word-column and --tag-column, or a raw text with --field",
            )
        roles = with_tags_told_apart(roles, lists, options, [samples[n] for n in lists].__getitem__)
        names = {role: lists[place] for role, place in roles.items()}
        words = fields[names["word"]]
        if not _is_list_of(words, str):
            raise source.error(number, f"{names['word']!r} must be a list of strings")
        if len(words) > LONGEST_SENTENCE:
            raise source.too_long(number)
        columns: dict[str, list[str]] = {}
        for role, name in SPAN_COLUMNS.items():
            if names.get(role) == name and not fields[name]:
                del names[role]
            for own in (name, OURS + name):
                if (labels := span_lists.labels_in(fields.get(own), len(words))) is not None:
                    names[role], columns[role] = own, [label or "" for label in labels]
        for role in (own for own in COLUMN_ROLES if own in names and own not in columns):
            tags = fields[names[role]]
            if options.word_column and not options.tag_column and tags and _is_list_of(tags, int):
                del names[role]  # class numbers, as Hugging Face's datasets have
                continue
            if not _is_list_of(tags, str, type(None)) or len(tags) != len(words):
                if role == "lemma" or role in SPAN_COLUMNS:  # a user's list, which passes through
                    del names[role]
                    continue
                problem = f"{names[role]!r} must hold a string or null for each of the words"
                mend = "Give tags by name, or give --word-column alone to pass over numbers"
                raise source.error(number, f"{problem}. {mend}")
            cells = [tag or "" if role == "lemma" else (tag or "").strip() for tag in tags]
            columns[role] = cells
        entry = Entry(fields=fields, names=names)
        if _is_list_of(comments := fields.get("comments"), str):
            entry.comments = [c if c.startswith("#") else f"# {c}" for c in comments or ()]
        if fields.get("document") not in (None, document):
            document = fields["document"]
            entry.document = as_text(document)
        yield Parsed(words, columns, entry, number)
    if by_offsets:
        by_offsets.give_notice()


def records(source: Input, options: Reading) -> Iterator[Record]:
    wanted = options.fields
    for number, line, fields in _objects(source):
        names = list(fields)
        texts = {}
        for name in wanted:
            if (place := find(name, names)) is None:
                problem = f"the record has no field {name!r}, only {', '.join(names)[:200]}"
                mend = "Check --field, or give the record a null there"
                raise source.error(number, f"{problem}. {mend}")
            text = fields[names[place]]
            if text != text:  # NaN, which pandas has for a missing text
                text = None
            if not isinstance(text, str) and text is not None:
                problem = f"{names[place]!r} holds a {type(text).__name__}, not a text"
                raise source.error(number, f"{problem}. For a list of words, use --word-column")
            texts[place] = Text(names[place], text)
        yield Record(names, list(fields.values()), list(texts.values()), line)


def as_json(value: object) -> str:
    # Python's splitlines(), and readers like it, would break a line at these.
    text = to_json(value)
    for character in () if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _string(value: str | None) -> str:
    return as_json(value).encode(errors="backslashreplace").decode()  # which is JSON's own escape


def _inside(value: str) -> str:
    return _string(value)[1:-1]


def _tag(tag: str | None) -> str | None:
    return tag and tag_cell(tag)


class JsonlWriter(Writer):
    errors = "backslashreplace"
    _confidence: str | None = None  # the name of our field, once an entry has had one so named

    def _lists(self, sheet: Sheet, in_document: bool = False) -> Template:
        def listed(name: str, part: Cells | Numbers) -> Template:
            return [b', "%s": [' % name.encode(), sheet.each_word(part, between=b", "), b"]"]

        words = Cells(*sheet.own("word"), spelling(_string), is_quoted=True)
        parts: Template = [b'"words": [', sheet.each_word(words, between=b", "), b"]"]
        for name in filter(self.options.shows, COLUMNS):
            # A lemma, like a word, can be any string.
            spell = spelling(_string) if name == "lemma" else spelling(_tag, _string)
            cells = Cells(*sheet.own(name), spell, is_quoted=True)
            parts += when(sheet.stretch.held(name), *listed(COLUMNS[name], cells))
        for name, lists in sheet.span_labels.items():
            found = (
                labels
                and as_json(span_lists.listed(sheet.stretch.sentence(at), labels, in_document))
                for at, labels in enumerate(lists)
            )
            texts = [f', "{SPAN_COLUMNS[name]}": {own}' if own else "" for own in found]
            parts.append(strings([own.encode(errors=self.errors).decode() for own in texts]))
        if (derived := self.options.tagset) in DERIVED:
            parts += listed(derived, Cells(*sheet.own(derived), spelling(_string), is_quoted=True))
        confidences = sheet.confidences(b"null")
        is_tagged = any_in(confidences.values >= 0, sheet.bounds)
        return parts + when(is_tagged, *listed("confidence", confidences))

    def kind(self, sentence: Sentence) -> bool | None:
        return None if isinstance(notes_of(sentence), Entry) else True

    def template(self, sheet: Sheet) -> Template:
        documents, counts, comments = [], [], {}
        for number, sentence, count in self.noted(sheet):
            document = self.document(notes := notes_of(sentence))
            documents.append("{" if document is None else f'{{"document": {_string(document)}, ')
            counts.append(count)
            if notes.comments:
                comments[number] = f'"comments": [{", ".join(map(_string, notes.comments))}], '
        text = when(sheet.spacings.is_known, b'"text": "', sheet.text(_inside), b'", ')
        if sheet.span_labels:  # whose offsets count in it
            lacking = (at for at, known in enumerate(sheet.spacings.is_known) if not known)
            implied = {at: implied_text(sheet.stretch.sentence(at), one_line)[0] for at in lacking}
            text += headings(sheet, {at: f'"text": {_string(s)}, ' for at, s in implied.items()})
        heads: Template = [strings(documents, counts), *headings(sheet, comments)]
        return [*heads, *text, *self._lists(sheet), b"}\n"]

    def result(self, sheet: Sheet) -> Template:
        starts, ends = (
            sheet.each_word(Numbers(own), between=b", ") for own in sheet.stretch.offsets()
        )
        return [
            b"{",
            *self._lists(sheet, True),
            b', "start": [',
            starts,
            b'], "end": [',
            ends,
            b"]}",
        ]

    def _places(self, entry: Entry) -> dict[str, str]:
        """The field for each result. One that is the user's own is spared."""
        fields = entry.fields
        if "confidence" in fields and not self._confidence:
            cells = fields["confidence"] if isinstance(fields["confidence"], list) else []
            self._confidence = confidence_name(list(fields), cells)
        taken = {role: OURS + own for role, own in COLUMNS.items() if fields.get(own) is not None}
        return taken | entry.names | {"confidence": self._confidence or "confidence"}

    def sentence(self, sentence: Sentence) -> str:
        entry = notes_of(sentence)
        assert isinstance(entry, Entry)
        document, places = self.document(entry), self._places(entry)
        fields: dict[str, Any] = {} if document is None else {"document": document}
        fields |= entry.fields | {entry.names["word"]: sentence.words}
        results: dict[str, Any] = self.named_columns(sentence)
        for name in results.keys() - {"lemma"}:
            spelt_tags(results[name], len(sentence))
        if confidences := self.confidences(sentence):
            results["confidence"] = confidences
        if "tag" in entry.names:
            fields[entry.names["tag"]] = self.tags(sentence)
            results = results if confidences else {}  # not tagged again, it has only that column
        results = {name: own for name, own in results.items() if name not in SPAN_COLUMNS}
        fields |= {places.get(name, COLUMNS.get(name, name)): own for name, own in results.items()}
        for name in SPAN_COLUMNS:
            if labels := self.column(sentence, name):
                fields |= _with_spans(entry, sentence, name, labels)
        return as_json(fields) + "\n"

    def record(self, record: Record) -> Iterator[bytes]:
        before, *rest = _with_gaps(record).encode(errors=self.errors).split(b"\0")
        pieces = [before]
        while rest:
            text, after = record.texts[int(rest.pop(0))], rest.pop(0)
            pieces.append(b"null" if text.text is None else b"[")
            for number, lines in enumerate(self.results(text)):
                if number:  # a long text is not held whole
                    yield b"".join(pieces)
                    pieces = [b", "]
                pieces.append(b", ".join(lines))
            pieces.append(after if text.text is None else b"]" + after)
        yield b"".join([*pieces, b"\n"])


def _with_spans(entry: Entry, sentence: Sentence, name: str, labels: Tags) -> dict[str, Any]:
    """The field that changes, if any. Spans keep the form that the entry gave them."""
    field = SPAN_COLUMNS[name]
    field = entry.names.get(name) or (field if entry.fields.get(field) is None else OURS + field)
    if (old := entry.fields.get(field)) and _is_list_of(old, str, type(None)):
        return {} if as_bio(old) == labels else {field: labels}
    if span_lists.labels_in(old, len(labels)) == labels:
        return {}
    return {field: span_lists.listed(sentence, labels, in_document=False)}


@lru_cache(64)
def _gaps(names: tuple[str, ...], *fields: str) -> str | None:
    """What follows a record's own fields, if none of those can be an earlier run's."""
    if any(name.removeprefix(OURS).startswith(f"{own}_") for name in names for own in fields):
        return None
    return "".join(f", {as_json(f'{own}_tagged')}: \0{at}\0" for at, own in enumerate(fields))


def _with_gaps(record: Record) -> str:
    """The record's JSON. In place of each result, its number stands between two NULs."""
    line = record.line if record.line and "\0" not in record.line else None
    gaps = line and _gaps(tuple(record.names), *[own.field for own in record.texts])
    if line and gaps and not (record.file or record.texts[0].was_html):
        return f"{line[:-1].rstrip()}{gaps}}}"
    fields = {own.result_name: f"\0{place}\0" for place, own in enumerate(record.texts)}
    fields |= {name: as_json(value) for name, value in record.added.items()}
    if line and fields.keys().isdisjoint(record.names):
        opening = f"{line[:-1].rstrip()}, "
    else:
        opening = "{"
        fields = {name: as_json(value) for name, value in record.fields().items()} | fields
    return opening + ", ".join(f"{as_json(name)}: {value}" for name, value in fields.items()) + "}"


writer = JsonlWriter
