"""A file as batches of Arrow's rows, with the columns that its folders' names hold."""

from __future__ import annotations

import base64
import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wordclass.errors import Error, InputError
from wordclass.files import access
from wordclass.formats.catalogue import extension_of
from wordclass.formats.parquet import spark
from wordclass.formats.streams import STANDARD, Input

_BYTES_AT_ONCE = 4 << 20
_MOST_ROWS_AT_ONCE = 16_384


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
    has_int96_nanoseconds: bool = False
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


class ParquetInput:
    def __init__(self, source: Input, raw: IO[bytes]) -> None:
        self._name, self._nanoseconds = source.name, spark.needs_nanoseconds(raw)
        self._file = pq.ParquetFile(
            raw,
            buffer_size=1 << 20,
            pre_buffer=False,
            coerce_int96_timestamp_unit="ns" if self._nanoseconds else "us",
        )
        self.is_empty = not self._file.metadata.num_rows
        self.schema = spark.with_instants(self._file)
        self._constants = []
        for name, kind, value in source.partitions:
            if name not in self.schema.names:
                self._constants.append(pa.scalar(value, pa.type_for_alias(kind)))
                self.schema = self.schema.append(pa.field(name, self._constants[-1].type))

    def rows(self) -> Iterator[Rows]:
        first = 1
        for group in range(self._file.num_row_groups):
            about, start = self._file.metadata.row_group(group), first
            size = _BYTES_AT_ONCE * about.num_rows // max(1, about.total_byte_size)
            size = max(1, min(size, _MOST_ROWS_AT_ONCE))
            for stored in self._file.iter_batches(size, [group], use_threads=False):
                columns = stored.columns + [pa.repeat(own, len(stored)) for own in self._constants]
                batch = pa.RecordBatch.from_arrays(columns, schema=self.schema)  # which casts them
                yield Rows(batch, self._name, first, first == start, self._nanoseconds)
                first += batch.num_rows


@contextmanager
def opened(source: Input) -> Iterator[ParquetInput]:
    with access.reading(source.path) as path, ExitStack() as stack:
        if str(path) != STANDARD and path.is_file() and path.suffix.lower() == extension_of(path):
            raw: IO[bytes] = stack.enter_context(path.open("rb"))
        else:  # a file is read from its end, which a pipe or a decompressor cannot give
            raw = stack.enter_context(tempfile.TemporaryFile())
            raw.writelines(source.blocks())
            raw.seek(0)
        try:
            yield ParquetInput(source, raw)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            if isinstance(error, Error) or getattr(error, "errno", None):
                raise
            cause = " ".join(str(error).split())
            raise InputError(f"{source.name}: not Parquet, or damaged ({cause})") from None
