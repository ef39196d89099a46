"""Tags a column of a Spark DataFrame. This is the driver's part; spark_worker.py is the rest."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from wordclass.core.columns import columns_named
from wordclass.errors import ArgumentTypeError, InputError, MissingExtraError
from wordclass.files.access import PathLike
from wordclass.tagger import Tagger, load, pipeline_of

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def _with_source(frame: DataFrame, column: str) -> DataFrame:
    """The frame, with `column` once more at its end."""
    from pyspark.errors import AnalysisException

    # A column's own name, dots and all, comes before a path into a struct.
    name = "`" + column.replace("`", "``") + "`" if column in frame.columns else column
    try:
        extended = frame.select("*", name)
        if len(extended.columns) == len(frame.columns) + 1:
            return extended
    except AnalysisException:
        pass
    raise InputError(f"{column!r} does not name one column among {', '.join(frame.columns)}")


def tag_spark(
    frame: DataFrame,
    column: str,
    *,
    output: str = "tokens",
    model: PathLike | Tagger = "en",
    columns: str | Iterable[str] | None = None,
) -> DataFrame:
    """A Spark DataFrame with one more column, which has an array of tagged tokens for each row.

    A token is a struct of word, the model's tags and confidence. Those of a text also have
    sentence, start and end, which count from 0. A null gives a null.

    Args:
        column: the name of a column of texts (string) or of sentences' words (array<string>).
        output: the name of the new column.
        model: a language or a model file on the driver, "auto" for each row's own language, or a
            Tagger. Spark sends it to the workers.
        columns: these in place of the model's tags. Name "chunk" or "entity" for spans.
    """
    for package in ("pyspark", "pyarrow", "pandas"):
        if not find_spec(package):
            raise MissingExtraError.naming("tag_spark", package, "spark")
    from pyspark.sql import functions, types
    from pyspark.sql.pandas.types import from_arrow_type

    from wordclass.integrations import spark_worker

    if not hasattr(frame, "mapInArrow"):
        kind = f"{type(frame).__module__}.{type(frame).__name__}"
        raise ArgumentTypeError(f"expected a Spark DataFrame, not {kind}")
    if not (isinstance(column, str) and isinstance(output, str)):
        raise ArgumentTypeError("column and output must be names, each a str")
    if output.lower() in map(str.lower, frame.columns):
        raise InputError(f"there is a column {output!r} already. Give another name as output=")
    extended = _with_source(frame, column)
    source = extended.schema[-1].dataType
    is_text = isinstance(source, types.StringType)
    if not is_text and not isinstance(getattr(source, "elementType", None), types.StringType):
        raise ArgumentTypeError(
            f"column {column!r} is {source.simpleString()}, and must be string or array<string>"
        )
    tagger = model if isinstance(model, Tagger) else load(model)

    named = () if columns is None else columns_named(columns)
    pipeline_of(tagger).only(named)  # which refuses what the model lacks
    tokens = types.ArrayType(from_arrow_type(spark_worker.token_type(tagger, is_text, named)))
    pickled = pickle.dumps(tagger)  # Spark itself broadcasts a function that is this large
    # Names may repeat or have dots, so the columns go by number.
    numbered = extended.toDF(*(f"_{number}" for number in range(len(extended.columns))))
    *passed, last = numbered.schema
    if hasattr(functions, "arrow_udf"):
        tag = functions.arrow_udf(spark_worker.tagging_arrays(pickled, is_text, named), tokens)
        # Otherwise a filter on the tokens would have every text tagged twice.
        tagged = numbered.withColumn(last.name, tag.asNondeterministic()(last.name))
    else:  # before Spark 4.1, every column has to go through Arrow
        work = partial(spark_worker.tag_batches, pickled, is_text, columns=named)
        tagged = numbered.mapInArrow(work, types.StructType(passed).add(last.name, tokens))
    return tagged.toDF(*frame.columns, output)
