"""JSON Lines: a sentence an object, or records that hold a text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wordclass.core.columns import COLUMNS
from wordclass.core.storage import offsets_of, spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.columns import COLUMN_ROLES
from wordclass.formats.items import Record, Text, as_text
from wordclass.formats.notes import OURS, Notes, notes_of, sentence_of
from wordclass.formats.options import Reading
from wordclass.formats.roles import confidence_name, find, named_roles, with_tags_told_apart
from wordclass.formats.streams import LONGEST_SENTENCE, Input
from wordclass.formats.values import from_json, to_json
from wordclass.formats.writer import Writer

_EXAMPLE = '{"words": ["Hello"], "xpos": ["UH"]}'


@dataclass(slots=True, kw_only=True)
class Entry(Notes):
    fields: dict[str, Any]
    names: dict[str, str]  # the field that has each role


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


def read(source: Input, options: Reading) -> Iterator[Sentence]:
    document = None
    for number, _, fields in _objects(source):
        lists = [name for name, value in fields.items() if isinstance(value, list)]
        if not (roles := named_roles(lists, options)) or max(roles.values()) >= len(lists):
            raise source.error(
                number,
                f"no list of words, as in {_EXAMPLE}, among the fields {', '.join(fields)[:200]}. "
                "Name the lists with --word-column and --tag-column, or a raw text with --field",
            )
        roles = with_tags_told_apart(roles, lists, options, [fields[n] for n in lists].__getitem__)
        names = {role: lists[place] for role, place in roles.items()}
        words = fields[names["word"]]
        if not _is_list_of(words, str):
            raise source.error(number, f"{names['word']!r} must be a list of strings")
        if len(words) > LONGEST_SENTENCE:
            raise source.too_long(number)
        columns = {}
        for role in filter(names.__contains__, COLUMN_ROLES):
            tags = fields[names[role]]
            if options.word_column and not options.tag_column and tags and _is_list_of(tags, int):
                del names[role]  # class numbers, as Hugging Face's datasets have
                continue
            if not _is_list_of(tags, str, type(None)) or len(tags) != len(words):
                if role == "lemma":  # some other list of the user's, which passes through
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
        yield sentence_of(words, columns, entry, options.input_tags)


def records(source: Input, options: Reading) -> Iterator[Record]:
    for number, line, fields in _objects(source):
        names = list(fields)
        texts = {}
        for name in options.fields:
            if (place := find(name, names)) is None:
                problem = f"the record has no field {name!r}, only {', '.join(names)[:200]}"
                mend = "Check --field, or give the record a null there"
                raise source.error(number, f"{problem}. {mend}")
            text = fields[names[place]]
            if text != text:  # NaN, which pandas has for a missing text
                text = None
            if not isinstance(text, str | None):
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


class JsonlWriter(Writer):
    errors = "backslashreplace"  # which is JSON's own escape
    _confidence: str | None = None  # the name of our field, once an entry has had one so named

    def _results(self, sentence: Sentence, names: dict[str, str], **more: Any) -> dict[str, Any]:
        """Each under the name that the input gave it, if any."""
        results: dict[str, Any] = self.named_columns(sentence)
        for name in results.keys() - {"lemma"}:  # which, like a word, can be any string
            self.spelt(results[name], len(sentence))
        if confidences := self.confidences(sentence):
            more = {"confidence": confidences} | more
        return {names.get(k, COLUMNS.get(k, k)): v for k, v in (results | more).items()}

    def _places(self, entry: Entry) -> dict[str, str]:
        """The field for each result. One that is the user's own is spared."""
        fields = entry.fields
        if "confidence" in fields and not self._confidence:
            cells = fields["confidence"] if isinstance(fields["confidence"], list) else []
            self._confidence = confidence_name(list(fields), cells)
        taken = {role: OURS + own for role, own in COLUMNS.items() if fields.get(own) is not None}
        return taken | entry.names | {"confidence": self._confidence or "confidence"}

    def sentence(self, sentence: Sentence) -> str:
        notes = notes_of(sentence)
        document = self.document(notes)
        fields: dict[str, Any] = {} if document is None else {"document": document}
        results = self._results(sentence, self._places(notes) if isinstance(notes, Entry) else {})
        if not isinstance(notes, Entry):
            fields |= {"comments": notes.comments} if notes.comments else {}
            fields |= {"text": self.text(sentence)} if spacing_of(sentence) else {}
            return as_json(fields | {"words": sentence.words} | results) + "\n"
        fields |= notes.fields | {notes.names["word"]: sentence.words}
        if "tag" in notes.names:
            fields[notes.names["tag"]] = self.tags(sentence)
            if not self.confidences(sentence):  # not tagged again, so that column is all there is
                return as_json(fields) + "\n"
        return as_json(fields | results) + "\n"

    def record(self, record: Record) -> Iterator[str]:
        before, *rest = _with_gaps(record).split("\0")
        for place, after in zip(rest[::2], rest[1::2], strict=True):
            text = record.texts[int(place)]
            yield before + ("null" if text.text is None else "[")
            for number, sentence in enumerate(text.result):
                own = {"words": sentence.words} | self._results(
                    sentence, {}, **offsets_of(sentence)
                )
                yield ", " * bool(number) + as_json(own)
            before = "]" * (text.text is not None) + after
        yield before + "\n"


def _with_gaps(record: Record) -> str:
    """The record's JSON. In place of each result, its number stands between two NULs."""
    fields = {own.result_name: f"\0{place}\0" for place, own in enumerate(record.texts)}
    fields |= {name: as_json(value) for name, value in record.added.items()}
    if record.line and "\0" not in record.line and fields.keys().isdisjoint(record.names):
        opening = f"{record.line[:-1].rstrip()}, "
    else:
        opening = "{"
        fields = {name: as_json(value) for name, value in record.fields().items()} | fields
    return opening + ", ".join(f"{as_json(name)}: {value}" for name, value in fields.items()) + "}"


writer = JsonlWriter
