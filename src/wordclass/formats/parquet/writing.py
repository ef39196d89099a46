"""Records with their results, or a corpus. The input's own columns stay Arrow's, untouched."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordclass.core.bio import as_bio
from wordclass.core.columns import COLUMNS, SPAN_COLUMNS
from wordclass.core.storage import stated
from wordclass.core.stretches import stretches
from wordclass.core.tagsets import DERIVED
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats import span_lists
from wordclass.formats.cells import CellError
from wordclass.formats.items import Heading, Item, Record, as_text, flattened
from wordclass.formats.notes import notes_of
from wordclass.formats.parquet import spark
from wordclass.formats.parquet.arrays import TYPES, arrays_of
from wordclass.formats.parquet.opening import Rows
from wordclass.formats.parquet.reading import RowValues, Stored
from wordclass.formats.roles import confidence_name
from wordclass.formats.values import Number
from wordclass.formats.writer import Writer

GROUP_SIZE = 500_000  # words and rows, unless the input's own row group ends first
_SIZE_AT_ONCE = 30_000  # that are held as Python's objects
# Other writers keep a copy of the schema under these keys, which would hide the new columns.
_STALE = (spark.SCHEMA_KEY, b"parquet.avro.schema", b"avro.schema")

_SPANS = pa.list_(
    pa.struct(
        dict.fromkeys(("text", "label"), pa.string())
        | dict.fromkeys(("start", "end"), pa.int64())
        | {"places": pa.list_(pa.int64())}
    )
)

Place = tuple[Rows, int]


class _Sink(io.BytesIO):
    """Hands on what was written, and still counts from the start of the file."""

    _taken = 0

    def tell(self) -> int:
        return self._taken + super().tell()

    def take(self) -> bytes:
        written = self.getvalue()
        self._taken += len(written)
        self.seek(0)
        self.truncate()
        return written


def _places(unit: Record | Sentence) -> list[Place]:
    if isinstance(unit, Record):
        return (
            [(unit.values.rows, unit.values.number)] if isinstance(unit.values, RowValues) else []
        )
    notes = notes_of(unit)
    fits = isinstance(notes, Stored) and (notes.has_lists or len(notes.places) == len(unit))
    return notes.places if isinstance(notes, Stored) and fits else []


def _table_of(places: Iterable[Place]) -> pa.Table:
    batches = []
    for rows, own in groupby(places, lambda place: place[0]):
        numbers = [number for _, number in own]
        is_run = numbers == list(range(numbers[0], numbers[-1] + 1))
        batches.append(
            rows.batch[numbers[0] : numbers[-1] + 1] if is_run else rows.batch.take(numbers)
        )
    return pa.Table.from_batches(batches)


def _with(table: pa.Table, columns: dict[str, Any]) -> pa.Table:
    for name, column in columns.items():
        if name in table.column_names:
            table = table.set_column(table.column_names.index(name), name, column)
        else:
            table = table.append_column(name, column)
    return table


def _lists(column: pa.Array, sizes: Iterable[int], nulls: list[bool] | None = None) -> pa.Array:
    offsets = pa.array(list(accumulate(sizes, initial=0)), pa.int32())
    return pa.ListArray.from_arrays(offsets, column, mask=pa.array(nulls) if nulls else None)


def _numeric(value: Any) -> Any:
    """With floats for the numbers that kept their spelling."""
    if isinstance(value, list):
        return list(map(_numeric, value))
    if isinstance(value, dict):
        return {name: _numeric(own) for name, own in value.items()}
    return float(value.spelling) if isinstance(value, Number) else value


def _inferred(values: list[Any], settled: pa.DataType | None) -> pa.Array:
    """Values of mixed kinds become text, as do those that Parquet has no type for."""
    try:
        column = pa.array(plain := _numeric(values))
        if (
            settled is None
            and "struct<>" not in str(column.type)
            and column.null_count < len(column)
        ):
            return column
        if settled not in (None, pa.string()):
            schemas = [pa.schema({"own": kind}) for kind in (settled, column.type)]
            fits = pa.unify_schemas(schemas, promote_options="permissive") == schemas[0]
            return pa.array(plain, settled) if fits else column
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array([None if value is None else as_text(value) for value in values], pa.string())


class ParquetWriter(Writer):
    """The first row group settles the columns and their types."""

    _schema: pa.Schema | None = None
    _read: Rows | None = None  # the first that came from Parquet
    _added: list[str] | None = None  # the columns that a stored corpus gains
    _confidence = "confidence"  # the name of our column there
    _spans: list[str] | None = None  # the columns of spans that it has

    def _columns(self, sentences: list[Sentence], with_tag: bool = False) -> dict[str, pa.Array]:
        """Each [words]. The one tag a word is worked out only for a file that has it so."""
        names = ["word", *filter(self.options.shows, COLUMNS), *TYPES]
        columns, tagset = arrays_of([*stretches(sentences)], names), self.options.tagset
        if self._spans is None and not self.options.columns:
            self._spans = [n for n in SPAN_COLUMNS if any(stated(own, n) for own in sentences)]
        for name in self._spans or filter(self.options.asks_for, SPAN_COLUMNS):
            lists = (self.column(own, name) or [None] * len(own) for own in sentences)
            columns[name] = pa.array([*chain.from_iterable(lists)], pa.string())
        if with_tag or tagset:  # which refuses a tag set that is out of reach
            tags = pa.array([*chain.from_iterable(map(self.tags, sentences))], pa.string())
            columns |= {"tag": tags} if with_tag else {}
            columns |= {tagset: tags} if tagset in DERIVED else {}
        return columns

    def _listed(self, sentences: list[Sentence], name: str) -> pa.Array:
        pairs = ((own, self.column(own, name)) for own in sentences)
        return pa.array(
            [span_lists.listed(s, own, True) if own else None for s, own in pairs], _SPANS
        )

    def _results(self, records: list[Record]) -> dict[str, pa.Array]:
        columns = {}
        for texts in zip(*(record.texts for record in records), strict=True):
            sentences = [sentence for text in texts for sentence in text.sentences()]
            sizes, own = list(map(len, sentences)), self._columns(sentences)
            names = [(COLUMNS | SPAN_COLUMNS | {"word": "words"}).get(name, name) for name in own]
            lists = [
                self._listed(sentences, name) if name in SPAN_COLUMNS else _lists(column, sizes)
                for name, column in own.items()
            ]
            structs = pa.StructArray.from_arrays(lists, names)
            counts = (sum(last - first for _, first, last in text.result) for text in texts)
            columns[texts[0].result_name] = _lists(structs, counts, [t.text is None for t in texts])
        for name in records[0].added:
            columns[name] = pa.array([record.added.get(name) for record in records], pa.string())
        return columns

    def _afresh(self, sentences: list[Sentence]) -> pa.Table:
        documents: list[str | None] = []
        numbers: list[int] = []
        for number, sentence in enumerate(sentences, self.count + 1):
            documents += [self.document(notes_of(sentence)) or sentence.document] * len(sentence)
            numbers += [number] * len(sentence)
        own = {
            "document": pa.array(documents, pa.string()),
            "sentence": pa.array(numbers, pa.int64()),
        }
        return pa.table(own | self._columns(sentences)).drop_columns(["start", "end"])

    def _as_read(self, sentences: list[Sentence], stored: Stored) -> pa.Table:
        table = _table_of(chain.from_iterable(map(_places, sentences)))
        columns, names = self._columns(sentences, "tag" in stored.roles), table.column_names
        if self._added is None and "confidence" in names:
            own = table["confidence"].combine_chunks()
            own = own.flatten() if hasattr(own, "flatten") and stored.has_lists else own
            cells = own.drop_null()[:100].to_pylist() if own.type == pa.float32() else []
            self._confidence = confidence_name(names, [round(cell, 4) for cell in cells])
        columns[self._confidence] = columns.pop("confidence")
        if self._added is None:
            is_tagged = columns[self._confidence].null_count < len(columns["word"])
            self._added = [
                name
                for name, own in columns.items()
                if name not in ("tag", "start", "end", *stored.roles)
                and (own.null_count < len(own) or name in COLUMNS)
                and (is_tagged or name in (*DERIVED, *SPAN_COLUMNS))
            ]
        if stored.has_lists:
            columns = {name: _lists(own, map(len, sentences)) for name, own in columns.items()}
        held = {names[at]: columns[role] for role, at in stored.roles.items() if role in columns}
        for name in stored.roles.keys() & SPAN_COLUMNS.keys() & columns.keys():
            old = table[names[stored.roles[name]]].combine_chunks()
            held[names[stored.roles[name]]] = self._span_column(sentences, name, old, stored)
        if table[word := names[stored.roles["word"]]].to_pylist() == held[word].to_pylist():
            del held[word]  # and so its type stays too
        return _with(table, held | {name: columns[name] for name in self._added})

    def _span_column(
        self, sentences: list[Sentence], name: str, old: pa.Array, stored: Stored
    ) -> pa.Array:
        """Labels that mean the same stay as they are spelt."""
        cells = iter(old.to_pylist())
        lists = []
        for own in sentences:
            read = next(cells) if stored.has_lists else [*islice(cells, len(own))]
            labels = self.column(own, name)
            lists.append(labels if labels and as_bio(read or ()) != labels else read)
        if stored.has_lists:
            return pa.array(lists, pa.list_(pa.string()))
        return pa.array([*chain.from_iterable(lists)], pa.string())

    def _table(self, units: list[Any]) -> pa.Table:
        if isinstance(units[0], Sentence):
            notes = notes_of(units[0])
            if isinstance(notes, Stored) and _places(units[0]):
                return self._as_read(units, notes)
            return self._afresh(units)
        if _places(units[0]):
            return _with(_table_of(chain.from_iterable(map(_places, units))), self._results(units))
        return pa.table(self._results(units))

    def _with_fields(self, results: pa.Table, fields: list[dict[str, Any]]) -> pa.Table:
        """The fields of records that came from another format, and then their results."""
        settled = {own.name: own.type for own in self._schema or ()}
        names = dict.fromkeys(chain(settled, *fields))
        columns = {
            name: results[name]
            if name in results.column_names
            else _inferred([own.get(name) for own in fields], settled.get(name))
            for name in names
        }
        return _with(pa.table(columns), {name: results[name] for name in results.column_names})

    def _groups(self, items: Iterable[Item]) -> Iterator[pa.Table]:
        units: list[Any] = []
        tables: list[pa.Table] = []
        fields: list[dict[str, Any]] = []
        size = held = 0
        latest: object = None
        for unit in chain(_units(items), [None]):
            is_row = isinstance(unit, Record | Sentence)
            place = _places(unit)[:1] if isinstance(unit, Record | Sentence) else []
            kind = (type(unit), place and place[0][0].file)
            opens = any(rows.opens_group and not number for rows, number in place)
            ends_group = opens or kind != latest or size >= GROUP_SIZE
            if units and (ends_group or held >= _SIZE_AT_ONCE):
                tables.append(self._table(units))
                self.count, units, held = self.count + len(units), [], 0
            if tables and ends_group:
                table = pa.concat_tables(tables)
                yield self._with_fields(table, fields) if fields else table
                tables, fields, size = [], [], 0
            latest = kind
            if not self._read and (
                own := _places(unit.record) if isinstance(unit, Heading) else place
            ):
                self._read = own[0][0]
            if isinstance(unit, Heading):
                results = {name: own[:0] for name, own in self._results([unit.record]).items()}
                yield _with(pa.Table.from_batches([_places(unit.record)[0][0].batch]), results)
            elif is_row:
                if isinstance(unit, Record) and not place:
                    fields.append(unit.fields())
                units.append(unit)
                weight = _weight(unit)
                size, held = size + weight, held + weight

    def _begun(self, sink: _Sink, schema: pa.Schema) -> pq.ParquetWriter:
        kept = {key: own for key, own in (schema.metadata or {}).items() if key not in _STALE}
        if self._read:
            kept |= spark.brought_up_to_date(schema, self._read.batch.schema)
        as_int96 = bool(self._read and self._read.has_int96_nanoseconds)  # Spark reads no others
        return pq.ParquetWriter(
            sink, schema.with_metadata(kept), use_deprecated_int96_timestamps=as_int96
        )

    def encoded(self, jobs: Iterable[Sequence[Item]], threads: int = 1) -> Iterator[bytes]:
        sink, file = _Sink(), None
        try:
            for table in self._groups(chain.from_iterable(jobs)):
                if not file:
                    file, self._schema = self._begun(sink, table.schema), table.schema
                elif not table.schema.equals(self._schema):
                    raise self._other_columns(table.schema)
                file.write_table(table, row_group_size=max(1, len(table)))
                yield sink.take()
            file = file or pq.ParquetWriter(sink, self._afresh([]).schema)
        except UnicodeEncodeError as error:
            refusal = CellError("the lone surrogate", error.object[error.start])
            raise refusal.at(self.count + 1, self.format) from None
        except pa.ArrowException as error:
            raise InputError(
                f"parquet cannot hold the rows ({error}). Write jsonl instead"
            ) from None
        finally:
            if file:
                file.close()
        yield sink.take()

    def _other_columns(self, schema: pa.Schema) -> InputError:
        assert self._schema
        odd = [own for own in schema if own not in self._schema] or [*self._schema][len(schema) :]
        names = ", ".join(f"{own.name} ({own.type})" for own in odd or schema)[:200]
        return InputError(
            f"the first rows settle a Parquet file's columns, and later ones differ in: {names}. "
            "Write jsonl instead or, for several files, give -o a FOLDER/"
        )


def _units(items: Iterable[Item]) -> Iterator[Record | Heading | Sentence]:
    for item in items:
        if isinstance(item, Record):
            for text in item.texts:
                text.result = list(text.result)
        yield from [item] if isinstance(item, Record | Heading) else flattened([item])


def _weight(unit: Any) -> int:
    if not isinstance(unit, Record):
        return 1 + len(unit)
    parts = (part for text in unit.texts for part in text.result)
    return 1 + sum(batch.bounds[last] - batch.bounds[first] for batch, first, last in parts)
