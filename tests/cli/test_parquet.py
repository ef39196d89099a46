import gzip
import json
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

import wordclass

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

TEXTS = ["Boats sink. We left.", None, "", "Go", "It works"]
TABLE = pa.table(
    {
        "id": pa.array([1, 2, None, 4, 2**64 - 1], pa.uint64()),
        "body": pa.array(TEXTS, pa.large_string()),
        "kind": pa.array(list("aabab")).dictionary_encode(),
        "when": pa.array(range(5), pa.timestamp("ns", "UTC")),
        "day": [date(2020, 1, 2)] * 5,
        "price": [Decimal("1.50")] * 5,
        "blob": [b"\xff"] * 5,
        "nested": [{"a": [0.5, float("inf")]}] * 5,
    },
    metadata={"mine": "kept", "org.apache.spark.sql.parquet.row.metadata": "{}"},
)


def test_records_keep_their_columns_and_row_groups(cli):
    pq.write_table(TABLE, "a.parquet", row_group_size=2)
    given = pq.read_table("a.parquet")
    for _ in range(2):  # the results are replaced
        assert cli("tag a.parquet --field body --field kind -o a.parquet --threads 2") == (
            0,
            "",
            "",
        )
        tagged = pq.read_table("a.parquet")
        assert tagged.drop_columns(["body_tagged", "kind_tagged"]).equals(given)
        assert tagged.schema.metadata == {b"mine": b"kept"}
        assert pq.ParquetFile("a.parquet").num_row_groups == 3
    results = tagged["body_tagged"].to_pylist()
    assert [own and len(own) for own in results] == [2, None, [], 1, 1]
    assert results[0][1]["words"] == ["We", "left", "."]
    assert (results[0][1]["xpos"], results[0][1]["start"]) == (["PRP", "VBD", "."], [12, 15, 19])


def test_a_file_without_rows_gets_the_same_columns(cli):
    for name, table in (("none", TABLE[:0]), ("some", TABLE)):
        pq.write_table(table, f"{name}.parquet")
    assert cli("tag none.parquet some.parquet --field body --html -o out/") == (0, "", "")
    assert pq.read_schema("out/none.parquet") == pq.read_schema("out/some.parquet")
    assert cli("tag none.parquet some.parquet --field body -o all.parquet") == (0, "", "")
    assert pq.read_table("all.parquet")["document"].to_pylist() == ["some.parquet"] * 5
    assert cli("tag none.parquet --field body --to conllu") == (0, "", "")


def test_records_go_to_other_formats(cli):
    pq.write_table(TABLE, "a.parquet")
    Path("b.parquet.gz").write_bytes(gzip.compress(Path("a.parquet").read_bytes()))
    out = cli("tag a.parquet --field body --to jsonl").out
    assert out == cli("tag b.parquet.gz --field body --to jsonl").out
    record = json.loads(out.splitlines()[1])
    assert [record[name] for name in ("day", "price", "blob")] == ["2020-01-02", "1.50", "/w=="]
    assert record["when"] == "1970-01-01T00:00:00.000000001Z"
    assert record["nested"] == {"a": [0.5, None]}
    assert [own.document for own in wordclass.read("a.parquet", field="body")][:3] == [
        "1",
        "1",
        "4",
    ]


def test_records_come_from_other_formats(cli, monkeypatch):
    lines = [{"n": 1, "t": "Go", "odd": 1}, {"n": 1.5, "t": None, "odd": "x", "more": [{"a": 1}]}]
    files = {"a.jsonl": "\n".join(map(json.dumps, lines)).replace("1.5", "1.50")}
    assert cli("tag a.jsonl --field t -o a.parquet", files) == (0, "", "")
    table = pq.read_table("a.parquet")
    assert table.column_names == ["n", "t", "odd", "more", "t_tagged"]
    assert table.drop_columns("t_tagged").to_pylist() == [
        {"n": 1.0, "t": "Go", "odd": "1", "more": None},
        {"n": 1.5, "t": None, "odd": "x", "more": [{"a": 1}]},
    ]
    monkeypatch.setattr("wordclass.formats.parquet.writing.GROUP_SIZE", 1)
    status, _, err = cli("tag a.jsonl --field t -o b.parquet")
    assert status and "differ in: n (double)" in err and not Path("b.parquet").exists()


def test_a_corpus_is_a_token_a_row(cli):
    assert cli("tag a.txt -o a.parquet", {"a.txt": "Boats sink. Go"}) == (0, "", "")
    table = pq.read_table("a.parquet")
    assert table.select(["document", "sentence", "word", "xpos"]).to_pylist()[-1] == {
        **{"document": "a.txt", "sentence": 2, "word": "Go", "xpos": "VB"}
    }
    assert cli("convert a.parquet --to slash").out == "Boats/NNS sink/VBP ./.\nGo/VB\n"
    wordclass.write([], "none.parquet")
    assert pq.read_schema("none.parquet") == table.schema and not [*wordclass.read("none.parquet")]


@pytest.mark.parametrize(
    ("columns", "tags"),
    [
        ({"tokens": [["Boats", "sink"], []], "pos_tags": [[1, 2], []]}, [["NNS", "VBP"], []]),
        ({"sent_id": ["a", "a"], "word": ["Boats", "sink"], "n": [1, 2]}, ["NNS", "VBP"]),
    ],
)
def test_a_corpus_that_is_tagged_again_keeps_its_columns(cli, columns, tags):
    pq.write_table(pa.table(columns), "a.parquet", row_group_size=1)
    assert cli("tag a.parquet -o b.parquet") == (0, "", "")
    tagged = pq.read_table("b.parquet").to_pydict()
    assert {name: tagged[name] for name in columns} == columns and tagged["xpos"] == tags


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize(
    ("pos", "tag", "upos", "xpos"),
    [
        (["PROPN", "VERB"], ["NNP", "VBZ"], ["PROPN", "VERB"], ["NNP", "VBZ"]),
        (["NNP", "VBZ"], ["B-geo", "O"], None, ["NNP", "VBZ"]),
        ([1, 2], [" NNP", "VBZ "], None, ["NNP", "VBZ"]),
    ],
)
def test_tags_are_read_as_in_any_table(tmp_path, lists, pos, tag, upos, xpos):
    columns = {"word": ["Oslo", "sleeps"], "pos": pos, "tag": tag}
    table = {k: [v] for k, v in columns.items()} if lists else columns | {"sentence": [1, 1]}
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    (sentence,) = wordclass.read(tmp_path / "a.parquet")
    assert (sentence.upos, sentence.xpos) == (upos, xpos)


def test_whole_texts_are_not_taken_for_words(cli):
    table = {"sent_id": [1, 2], "text": ["Fine", "We left the harbour."], "tag": ["good", "bad"]}
    pq.write_table(pa.table(table), "a.parquet")
    status, _, err = cli("tag a.parquet --to jsonl")
    assert status and "row 2: 'We left the harbour.' seems to be a whole text" in err
    assert not cli("tag a.parquet --word-column text --to jsonl").status


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag a.parquet --field nope", "a.parquet: no column 'nope', only id, body"),
        ("tag a.parquet --field day", "'day' holds date32[day], not a text"),
        ("tag a.parquet", "raw text with --field"),
        ("tag cut.parquet --field body", "cut.parquet: not Parquet, or damaged"),
        ("tag spoilt.parquet --field body", "spoilt.parquet: not Parquet, or damaged"),
        ("tag a.parquet b.parquet --field body", "give -o a FOLDER/"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, command, message):
    pq.write_table(TABLE, "a.parquet")
    pq.write_table(TABLE.select(["body"]), "b.parquet")
    whole = Path("a.parquet").read_bytes()
    Path("cut.parquet").write_bytes(whole[:-20])
    Path("spoilt.parquet").write_bytes(whole[:4] + b"\xff" * 200 + whole[204:])
    status, _, err = cli(f"{command} -o out.parquet")
    assert status and message in err and not Path("out.parquet").exists()


def test_without_pyarrow_the_extra_is_named(tmp_path):
    program = "import sys, wordclass as w; sys.modules['pyarrow'] = None; w.write([], 'a.parquet')"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert b"MissingExtraError" in done.stderr and b"'parquet' extra" in done.stderr


def test_int96_timestamps_keep_far_years_and_nanoseconds(cli):
    far = pa.array([datetime(9999, 12, 31), datetime(1, 1, 1), None], pa.timestamp("us"))
    fine = pa.array([1, 1_600_000_000_123_456_789, None], pa.timestamp("ns"))
    for name, times in (("far", far), ("fine", fine)):
        table = pa.table(
            {"body": ["Go"] * 3, "t": times, "ts": pa.ListArray.from_arrays([0, 3, 3, 3], times)}
        )
        pq.write_table(table, f"{name}.parquet", use_deprecated_int96_timestamps=True)
        assert cli(f"tag {name}.parquet --field body -o out.parquet") == (0, "", "")
        assert pq.read_table("out.parquet").drop_columns("body_tagged").equals(table)
    assert pq.ParquetFile("out.parquet").schema.column(1).physical_type == "INT96"
    first = json.loads(cli("tag far.parquet --field body --to jsonl").out.splitlines()[0])
    assert first["t"] == first["ts"][0] == "9999-12-31T00:00:00"


def test_partition_folders_become_columns_unless_they_stay_folders(cli):
    parts = {
        "year": [2020, None],
        "zip": ["007", "12"],
        "day": [date(2020, 1, 2)] * 2,
        "path": ["a/b c=d", "é"],
    }
    table = pa.table({"body": ["Go", "Stop"], "words": [["Go"], ["Stop"]]} | parts)
    pq.write_to_dataset(table, "run=1/t", list(parts))
    for flags in ("--field body", ""):
        assert cli(f"tag run=1/t {flags} -o all.parquet") == (0, "", "")
        tagged = pq.read_table("all.parquet")
        assert tagged.select(list(parts)).to_pydict() == parts
        assert "run" not in tagged.column_names
    first = json.loads(cli("tag run=1/t --field body --to jsonl").out.splitlines()[0])
    assert [first[name] for name in parts] == [2020, "007", "2020-01-02", "a/b c=d"]
    assert cli("tag run=1/t --field body -o out/") == (0, "", "")
    names = [pq.read_schema(path).names for path in Path("out").glob("year=*/*/*/*/*.parquet")]
    assert names == [["body", "words", "body_tagged"]] * 2
