"""Spark's own ways with Parquet: its timestamps, and its copy of the schema."""

from __future__ import annotations

import json
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

SCHEMA_KEY = b"org.apache.spark.sql.parquet.row.metadata"
_NAMES = {"int32": "integer", "int64": "long", "date32[day]": "date"}
_LATEST = np.iinfo(np.int64).max // 1000  # microseconds that nanoseconds can count: to 2262


def _leaves(column: pa.Array) -> list[pa.Array]:
    if pa.types.is_struct(column.type):
        return [leaf for own in column.flatten() for leaf in _leaves(own)]
    return _leaves(column.values) if pa.types.is_nested(column.type) else [column]


def needs_nanoseconds(raw: IO[bytes]) -> bool:
    """Whether its INT96 timestamps use them, and all lie in the years that they can count.

    Spark's are whole microseconds, and its "9999-12-31" would wrap round to 1816.
    """
    fine, coarse = (pq.ParquetFile(raw, coerce_int96_timestamp_unit=own) for own in ("ns", "us"))
    names = [one.name for one in fine.schema_arrow if one not in coarse.schema_arrow]
    if not names or SCHEMA_KEY in (fine.schema_arrow.metadata or {}):
        return False
    used = False
    for batches in zip(*(own.iter_batches(columns=names) for own in (fine, coarse)), strict=True):
        for pair in zip(*(_leaves(own.to_struct_array()) for own in batches), strict=True):
            if pair[0].type != pair[1].type:
                nano, micro = (own.drop_null().cast(pa.int64()).to_numpy() for own in pair)
                if (abs(micro) >= _LATEST).any():
                    return False
                used |= bool((nano != 1000 * micro).any())
    return used


def _as_instants(field: pa.Field, is_int96: list[bool]) -> pa.Field:
    """`is_int96` has the leaves that are left, the next one last."""
    kind = field.type
    if pa.types.is_struct(kind):
        kind = pa.struct([_as_instants(own, is_int96) for own in kind])
    elif pa.types.is_map(kind):
        kind = pa.map_(*(_as_instants(own, is_int96) for own in (kind.key_field, kind.item_field)))
    elif pa.types.is_list(kind):
        kind = pa.list_(_as_instants(kind.value_field, is_int96))
    elif is_int96.pop():
        kind = pa.timestamp(kind.unit, "UTC")
    return field.with_type(kind)


def with_instants(file: pq.ParquetFile) -> pa.Schema:
    """Its schema. An INT96 timestamp is in UTC, unless Arrow wrote it and noted its type."""
    schema = file.schema_arrow
    is_int96 = [file.schema.column(at).physical_type == "INT96" for at in range(len(file.schema))]
    if not any(is_int96) or b"ARROW:schema" in (file.metadata.metadata or {}):
        return schema
    is_int96.reverse()
    return pa.schema([_as_instants(own, is_int96) for own in schema], schema.metadata)


def _described(kind: pa.DataType) -> Any:
    """For the types that we add."""
    if pa.types.is_struct(kind):
        return {"type": "struct", "fields": list(map(_field, kind))}
    if pa.types.is_list(kind):
        return {"type": "array", "elementType": _described(kind.value_type), "containsNull": True}
    return _NAMES.get(str(kind), str(kind))


def _field(field: pa.Field) -> dict[str, Any]:
    return {"name": field.name, "type": _described(field.type), "nullable": True, "metadata": {}}


def brought_up_to_date(schema: pa.Schema, read: pa.Schema) -> dict[bytes, bytes]:
    """Spark's copy of the schema `read`, with our columns, which it would otherwise hide.

    Only there does it note intervals, vectors and the columns' comments.
    """
    try:
        copy = json.loads((read.metadata or {})[SCHEMA_KEY])
        known = {own["name"]: own for own in copy["fields"]}
    except (KeyError, TypeError, ValueError):
        return {}
    fields = [(own in read and known.get(own.name)) or _field(own) for own in schema]
    return {SCHEMA_KEY: json.dumps(copy | {"fields": fields}).encode()}
