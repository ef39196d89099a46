"""Rows stay Arrow's own. Only the columns that something reads become Python's objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from wordclass.errors import InputError
from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.items import Heading, Record, Text, as_text
from wordclass.formats.notes import Notes
from wordclass.formats.options import Reading
from wordclass.formats.parquet.opening import ParquetInput, Rows, opened
from wordclass.formats.roles import find, may_be_texts, named_roles, with_tags_told_apart
from wordclass.formats.streams import LONGEST_SENTENCE, Input
from wordclass.formats.table import COLUMN_ROLES, TAG_ROLES, whole_text

_PREVIEW_ROWS = 200


class RowValues(Sequence[Any]):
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

    def attributes(self) -> dict[str, Any]:
        (rows, number), taken = self.places[0], self.roles.values()
        names = enumerate(rows.batch.schema.names)
        return {name: rows.column(at)[number] for at, name in names if at not in taken}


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
    with opened(source) as file:
        schema = file.schema
        names, places = schema.names, _fields(source, schema, options)
        if file.is_empty:
            empty = pa.RecordBatch.from_arrays(
                [pa.nulls(0, own.type) for own in schema], schema=schema
            )
            texts = [Text(names[place], None) for place in places]
            yield Heading(Record(names, RowValues(Rows(empty, source.name, 1, True), 0), texts))
        for rows in file.rows():
            columns = [(names[place], rows.column(place)) for place in places]
            for number in range(rows.batch.num_rows):
                texts = [Text(name, column[number]) for name, column in columns]
                yield Record(names, RowValues(rows, number), texts)


def _first_cells(file: ParquetInput, place: int) -> list[Any]:
    rows = next(file.rows(), None)
    cells = rows.column(place)[:_PREVIEW_ROWS] if rows else []
    return [own for cell in cells for own in (cell if isinstance(cell, list) else [cell])]


def _roles(source: Input, file: ParquetInput, options: Reading) -> tuple[dict[str, int], bool]:
    """Each role's column, and whether they hold lists. Numbers are classes, and no tags."""
    schema = file.schema
    roles = named_roles(schema.names, options) or {}
    has_lists = any(_is_list(own.type) for at, own in enumerate(schema) if at == roles.get("word"))
    alike = [own.name if _is_list(own.type) == has_lists else "" for own in schema]
    roles = with_tags_told_apart(roles, alike, options, partial(_first_cells, file))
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


def _sentence(stored: Stored) -> Parsed:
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
    return Parsed(columns["word"], columns, stored)


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    """A sentence ends where its row does, or where the sentence or document column changes."""
    with opened(source) as file:
        roles, has_lists = _roles(source, file, options)
        if not has_lists and "sentence" not in roles:
            raise InputError(
                f"{source.name}: no column says where sentences end. Number them in one named "
                "`sentence`, or give --field if the rows hold whole texts"
            )
        doubtful = not has_lists and may_be_texts(roles, file.schema.names, options)
        stored: Stored | None = None
        document = sentence = None
        for rows in file.rows():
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
                        yield _sentence(stored)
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
            yield _sentence(stored)
