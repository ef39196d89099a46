"""Real Spark, with two executors that are processes of their own."""

import datetime
import os
import runpy
import shutil
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.find_spark_home import _find_spark_home
from pyspark.sql import SparkSession, functions

import wordclass
from wordclass.cli import main

TEXTS = ["The dog didn't bark. It slept.", None, "", "😀 Café prices rose."] * 4
# These jobs are too short to repay the optimising compiler.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def spark(program, tmp_path_factory):
    program("java")
    settings = {
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.sql.execution.arrow.maxRecordsPerBatch": 3,
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.driver.extraJavaOptions": QUICK_JVM,
        "spark.executor.extraJavaOptions": QUICK_JVM,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", _find_spark_home())
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def texts(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for part in range(4):
        rows = {"id": range(part, len(TEXTS), 4), "text": pa.array(TEXTS[part::4], pa.string())}
        pq.write_table(pa.table(rows), folder / f"{part}.parquet")
    return folder


def local(text):
    if text is None:
        return None
    table = wordclass.table(wordclass.tag(text))
    return pa.table(table).drop_columns(["document"]).to_pylist()


def test_texts_get_the_local_tags_and_a_worker_loads_the_model_once(spark, texts):
    frame = spark.read.parquet(str(texts)).repartition(6)
    rows = [row.asDict(recursive=True) for row in wordclass.tag_spark(frame, "text").collect()]
    assert sorted(rows, key=lambda row: row["id"]) == [
        {"id": number, "text": text, "tokens": local(text)} for number, text in enumerate(TEXTS)
    ]

    def census(batches):
        from wordclass.integrations.spark_worker import _tagger

        list(batches)
        reuses, loads, *_ = _tagger.cache_info()
        yield pa.RecordBatch.from_pylist([{"pid": os.getpid(), "reuses": reuses, "loads": loads}])

    workers = set(frame.mapInArrow(census, "pid long, reuses long, loads long").collect())
    assert os.getpid() not in {worker.pid for worker in workers}
    assert max(worker.loads for worker in workers) == 1
    assert max(worker.reuses for worker in workers) >= 1


def test_offsets_count_as_sparks_substring_does(spark):
    tagged = wordclass.tag_spark(spark.sql("SELECT '😀 Café prices' AS text"), "text")
    tokens = tagged.selectExpr("text", "inline(tokens)").where("word != 'Café'")
    found = tokens.selectExpr("substring(text, start + 1, end - start)").collect()
    assert found == [("😀",), ("prices",)]


def test_a_users_model_reaches_the_workers_without_its_file(spark, own_model, tmp_path):
    path = Path(shutil.copy(own_model, tmp_path))
    frame = spark.sql("VALUES (array('mi', NULL, 'soweli')), (NULL), (array()) AS t(words)")
    tagged = wordclass.tag_spark(frame, "words", output="tagged", model=path)
    path.unlink()
    [first, gap, last], null, empty = (row.tagged for row in tagged.collect())
    assert first[:4] == ("mi", "PRON", "p", "Person=1")
    assert last[:4] == ("soweli", "NOUN", "n", "Number=Sing")
    assert (gap, null, empty) == (None, None, [])


def test_other_columns_pass_through_whatever_their_names(spark):
    frame = spark.sql(
        """SELECT 1 AS a, 2.50 AS a, date'2020-02-29' AS `b.c`, map('k', array(1)) AS `d``e`,
        named_struct('body', 'the dog') AS review, cast(x'61ff62' AS string) AS `raw.text`"""
    )
    tagged = wordclass.tag_spark(frame, "review.body")
    tagged = wordclass.tag_spark(tagged, "raw.text", output="mended")
    assert tagged.schema.fields[:-2] == frame.schema.fields
    [row] = tagged.collect()
    assert row[:5] == (1, 2.5, datetime.date(2020, 2, 29), {"k": [1]}, ("the dog",))
    assert [token.xpos for token in row.tokens] == ["DT", "NN"]
    assert "".join(token.word for token in row.mended) == "a\ufffdb"


@pytest.mark.skipif(not hasattr(functions, "arrow_udf"), reason="needs Spark 4.1")
def test_a_column_that_arrow_cannot_hold_is_left_alone(spark):
    frame = spark.sql(
        """SELECT interval '1-2' year to month, array(make_interval(1, 2, 0, 3)), array(),
        named_struct('a', 1, 'a', 2), 'the dog' AS text"""
    )
    tagged = wordclass.tag_spark(frame, "text")
    assert tagged.schema.fields[:-1] == frame.schema.fields
    shown = tagged.toDF(*"abcdef").selectExpr("string(a)", "string(b)", "string(d)", "f.xpos")
    assert shown.collect() == [
        ("INTERVAL '1-2' YEAR TO MONTH", "[1 years 2 months 3 days]", "{1, 2}", ["DT", "NN"])
    ]


def test_rows_stay_in_step_where_a_batch_is_cut_into_pieces(spark):
    frame = spark.range(5, numPartitions=1).selectExpr(
        "id", "repeat('dog ', int(id)) || repeat(' ', 600000) AS text"
    )
    found = wordclass.tag_spark(frame, "text").selectExpr("id", "size(tokens)").collect()
    assert found == [(number, number) for number in range(5)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"column": "body"}, "does not name one column among id, text"),
        ({"column": "*"}, "does not name one column"),
        ({"column": "id"}, "is bigint, and must be string or array<string>"),
        ({"column": 1}, "must be names"),
        ({"column": "text", "output": "ID"}, "there is a column 'ID' already"),
        ({"column": "text", "model": "absent.model"}, "no such file"),
        ({"column": "text", "frame": pd.DataFrame()}, "expected a Spark DataFrame, not pandas"),
    ],
)
def test_mistakes_are_found_on_the_driver(spark, arguments, message):
    frame = spark.range(1).selectExpr("id", "'a' AS text")
    with pytest.raises(wordclass.Error, match=message):
        wordclass.tag_spark(**{"frame": frame} | arguments)


def test_the_parquet_example(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["spark_parquet.py", str(texts), str(tmp_path / "tagged")])
    monkeypatch.setattr(SparkSession, "stop", lambda self: None)  # the other tests share it
    runpy.run_path(Path(__file__).parents[2] / "examples/spark_parquet.py")
    written = pq.read_table(tmp_path / "tagged").sort_by("id")
    assert written["tokens"].to_pylist() == list(map(local, TEXTS))


def test_a_table_comes_back_from_the_command_line_as_it_was(spark, tmp_path):
    spark.sql(
        """select 'Boats sink.' body, timestamp'9999-12-31 12:00:00.999999' far,
        timestamp'0001-01-02' old, timestamp_ntz'9999-12-31' local, date'0001-01-01' day,
        array(named_struct('at', timestamp'9999-12-31')) nested,
        map('k', timestamp'2500-01-01') map, interval 3 days span, 1.50 price,
        2020 + cast(id as int) year, 'a/b c=d' path from range(2)"""
    ).coalesce(1).write.partitionBy("year", "path").parquet(str(tmp_path / "table"))
    given = spark.read.parquet(str(tmp_path / "table"))
    spelt = [f"cast({name} as string)" for name in given.columns]
    expected = sorted(given.selectExpr(*spelt).collect())
    for output in ("all.parquet", "parts/"):
        assert main(["tag", f"{tmp_path}/table", "--field=body", f"-o{tmp_path}/{output}"]) == 0
        back = spark.read.parquet(str(tmp_path / output))
        assert back.select(given.columns).dtypes == given.dtypes
        assert sorted(back.selectExpr(*spelt).collect()) == expected
        assert back.first().body_tagged[0].upos == ["NOUN", "VERB", "PUNCT"]


def test_spans_come_on_request(spark, spanless):
    tagger = wordclass.load(lexicon={"entities": {"Ada Byron": "PER"}})
    frame = spark.createDataFrame([("Ask Ada Byron.",)], "body string")
    assert "entity" not in wordclass.tag_spark(frame, "body", model=tagger).schema.simpleString()
    (row,) = wordclass.tag_spark(frame, "body", model=tagger, columns="upos,entity").collect()
    assert [own.entity for own in row.tokens] == ["O", "B-PER", "I-PER", "O"]
    with pytest.raises(wordclass.Error, match="To train it"):
        wordclass.tag_spark(frame, "body", model=spanless, columns="chunk")
