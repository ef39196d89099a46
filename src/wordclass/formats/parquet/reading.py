"""Rows stay Arrow's own. Only the columns that something reads become Python's objects."""

from __future__ import annotations

import base64
import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wordclass.errors import Error, InputError
from wordclass.formats.catalogue import extension_of
from wordclass.formats.columns import COLUMN_ROLES, TAG_ROLES, whole_text
from wordclass.formats.items import Heading, Record, Text, as_text
from wordclass.formats.notes import Notes, sentence_of
from wordclass.formats.options import Reading
from wordclass.formats.roles import find, may_be_texts, named_roles, with_tags_told_apart
from wordclass.formats.streams import LONGEST_SENTENCE, STANDARD, Input
from wordclass.plumbing import files
from wordclass.results.views import Sentence

_BYTES_AT_ONCE = 4 << 20
_MOST_ROWS_AT_ONCE = 16_384
_PREVIEW_ROWS = 200


def _plain(value: Any) -> Any:
    """What JSON can hold of a value."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {name: _plain(own) for name, own in value.items()}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


@dataclass(eq=False)
class Rows:
    """Part of a row group."""

    batch: pa.RecordBatch
    file: str
    first: int  # the number of its first row in the file, from 1
    opens_group: bool
    _columns: dict[int, list[Any]] = field(default_factory=dict)

    def column(self, place: int) -> list[Any]:
        if place not in self._columns:
            column = self.batch.column(place)
            try:
                if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
                    column = pc.replace_substring(column.cast(pa.string()), " ", "T")
                elif getattr(column.type, "unit", "") == "ns":  # finer than Python's own times
                    is_duration = pa.types.is_duration(column.type)
                    column = column.cast(pa.int64() if is_duration else pa.string())
                self._columns[place] = list(map(_plain, column.to_pylist()))
            except (pa.ArrowException, ValueError, OverflowError) as error:
                name = self.batch.schema.names[place]
                raise InputError(
                    f"{self.file}: the column {name!r} cannot be read ({error})"
                ) from None
        return self._columns[place]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.file}, row {self.first + row}: {problem}")


class Row(Sequence[Any]):
    """A record's values."""

    def __init__(self, rows: Rows, number: int) -> None:
        self.rows, self.number = rows, number

    def __len__(self) -> int:
        return int(self.rows.batch.num_columns)

    def __getitem__(self, place: Any) -> Any:
        return self.rows.column(place)[self.number]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


@dataclass(slots=True, kw_only=True)
class Stored(Notes):
    """A corpus's sentence: one row that holds lists, or a row for each word."""

    places: list[tuple[Rows, int]]
    roles: dict[str, int]
    has_lists: bool


@contextmanager
def _opened(source: Input) -> Iterator[pq.ParquetFile]:
    with files.reading(source.path) as path, ExitStack() as stack:
        if str(path) != STANDARD and path.is_file() and path.suffix.lower() == extension_of(path):
            raw: IO[bytes] = stack.enter_context(path.open("rb"))
        else:  # a file is read from its end, which a pipe or a decompressor cannot give
            raw = stack.enter_context(tempfile.TemporaryFile())
            raw.writelines(source.blocks())
            raw.seek(0)
        try:
            yield pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            if isinstance(error, Error) or getattr(error, "errno", None):
                raise
            cause = " ".join(str(error).split())
            raise InputError(f"{source.name}: not Parquet, or damaged ({cause})") from None


def _rows_in(source: Input, file: pq.ParquetFile) -> Iterator[Rows]:
    first = 1
    for group in range(file.num_row_groups):
        about, start = file.metadata.row_group(group), first
        size = _BYTES_AT_ONCE * about.num_rows // max(1, about.total_byte_size)
        size = max(1, min(size, _MOST_ROWS_AT_ONCE))
        for batch in file.iter_batches(size, [group], use_threads=False):
            yield Rows(batch, source.name, first, opens_group=first == start)
            first += batch.num_rows


def _holds_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return str(kind) in ("string", "large_string", "string_view", "null")


def _is_list(kind: pa.DataType) -> bool:
    return str(kind).startswith(("list<", "large_list<", "fixed_size_list<"))


def _fields(source: Input, schema: pa.Schema, options: Reading) -> list[int]:
    places = []
    for name in options.fields:
        if (place := find(name, schema.names)) is None:
            names = ", ".join(schema.names)[:200]
            raise InputError(f"{source.name}: no column {name!r}, only {names}. Check --field")
        if not _holds_text(kind := schema.field(place).type):
            problem = f"{name!r} holds {kind}, not a text. For a list of words, use --word-column"
            raise InputError(f"{source.name}: {problem}")
        places.append(place)
    return list(dict.fromkeys(places))


def records(source: Input, options: Reading) -> Iterator[Record | Heading]:
    with _opened(source) as file:
        schema = file.schema_arrow
        names, places = schema.names, _fields(source, schema, options)
        if not file.metadata.num_rows:
            empty = pa.RecordBatch.from_arrays(
                [pa.nulls(0, own.type) for own in schema], schema=schema
            )
            texts = [Text(names[place], None) for place in places]
            yield Heading(Record(names, Row(Rows(empty, source.name, 1, True), 0), texts))
        for rows in _rows_in(source, file):
            columns = [(names[place], rows.column(place)) for place in places]
            for number in range(rows.batch.num_rows):
                texts = [Text(name, column[number]) for name, column in columns]
                yield Record(names, Row(rows, number), texts)


def _first_cells(source: Input, file: pq.ParquetFile, place: int) -> list[Any]:
    rows = next(_rows_in(source, file), None)
    cells = rows.column(place)[:_PREVIEW_ROWS] if rows else []
    return [own for cell in cells for own in (cell if isinstance(cell, list) else [cell])]


def _roles(source: Input, file: pq.ParquetFile, options: Reading) -> tuple[dict[str, int], bool]:
    """Each role's column, and whether they hold lists. Numbers are classes, and no tags."""
    schema = file.schema_arrow
    roles = named_roles(schema.names, options) or {}
    has_lists = any(_is_list(own.type) for at, own in enumerate(schema) if at == roles.get("word"))
    alike = [own.name if _is_list(own.type) == has_lists else "" for own in schema]
    roles = with_tags_told_apart(roles, alike, options, partial(_first_cells, source, file))
    kinds = {role: schema.field(at).type for role, at in roles.items() if at < len(schema)}
    for role in ("word", *COLUMN_ROLES):
        kind = kinds.get(role)
        if (
            not kind
            or _is_list(kind) != has_lists
            or not _holds_text(kind.value_type if has_lists else kind)
        ):
            if role in roles and role == "tag" and options.tag_column is not None:
                raise InputError(
                    f"{source.name}: column {options.tag_column!r} has no tags by name"
                )
            roles.pop(role, None)
    if "word" not in roles:
        raise InputError(
            f"{source.name}: no column of words among {', '.join(schema.names)[:200]}. "
            "Name one with --word-column, or a column of raw text with --field"
        )
    return roles, has_lists


def _sentence(stored: Stored, options: Reading) -> Sentence:
    rows, row = stored.places[0]
    columns: dict[str, list[str]] = {}
    for role in filter(stored.roles.__contains__, ("word", *COLUMN_ROLES)):
        cells = [own.column(stored.roles[role])[number] for own, number in stored.places]
        if (cells := cells[0] if stored.has_lists else cells) is not None or role == "word":
            is_tag = role in TAG_ROLES
            columns[role] = [(cell or "").strip() if is_tag else cell or "" for cell in cells or ()]
    if any(len(cells) != len(columns["word"]) for cells in columns.values()):
        raise rows.error(row, "the lists of words and of tags differ in length. Mend the row")
    if not all(columns["word"]):
        raise rows.error(row, "a word of the sentence that starts here is empty. Mend or delete it")
    return sentence_of(columns["word"], columns, stored, options.input_tags)


def read(source: Input, options: Reading) -> Iterator[Sentence]:
    """A sentence ends where its row does, or where the sentence or document column changes."""
    with _opened(source) as file:
        roles, has_lists = _roles(source, file, options)
        if not has_lists and "sentence" not in roles:
            raise InputError(
                f"{source.name}: no column says where sentences end. Number them in one named "
                "`sentence`, or give --field if the rows hold whole texts"
            )
        doubtful = not has_lists and may_be_texts(roles, file.schema_arrow.names, options)
        stored: Stored | None = None
        document = sentence = None
        for rows in _rows_in(source, file):
            none = [None] * rows.batch.num_rows
            keys = (
                rows.column(roles[own]) if own in roles else none
                for own in ("document", "sentence")
            )
            for number, (own_document, own_sentence) in enumerate(zip(*keys, strict=True)):
                if doubtful and (doubt := whole_text(rows.column(roles["word"])[number] or "")):
                    raise rows.error(number, doubt)
                opens = own_document not in (None, document)
                if not stored or has_lists or opens or own_sentence not in (None, sentence):
                    if stored:
                        yield _sentence(stored, options)
                    stored = Stored(places=[], roles=roles, has_lists=has_lists)
                    stored.document = as_text(own_document) if opens else None
                    document, sentence = own_document if opens else document, own_sentence
                stored.places.append((rows, number))
                size = (
                    len(rows.column(roles["word"])[number] or ())
                    if has_lists
                    else len(stored.places)
                )
                if size > LONGEST_SENTENCE:
                    problem = f"the sentence passes the limit of {LONGEST_SENTENCE:,} words"
                    raise rows.error(number, f"{problem}. Mark where its sentences end")
        if stored:
            yield _sentence(stored, options)
