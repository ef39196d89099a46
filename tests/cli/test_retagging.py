"""Tagging a corpus again loses nothing but its old tags."""

import csv
import json
from pathlib import Path

import pandas
import pytest

import wordclass

LINE = "1\tGo\t_\t_\tNN\t_\t_\t_\t_\t_\n\n"
pytestmark = pytest.mark.filterwarnings("ignore:.*skipped")


def text_of(name):
    return Path(name).read_text("utf-8-sig")


def records(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if name.endswith("csv") else map(json.loads, file))


@pytest.mark.parametrize("title", ["The ferry left .\n", "Harbour corpus\nof 2024 AD\n\n"])
@pytest.mark.parametrize(
    ("name", "flags", "data"),
    [
        ("a.pos", "", "Go/NN\n"),
        ("a.tsv", "", "Go\tNN\n\n"),
        ("a.vert", "", "<text id='a'>\n<s>\nGo\tNN\n</s>\n</text>\n"),
        ("a.conllu", "", LINE),
        ("a.csv", "", "word,xpos\nGo,NN\n"),
        ("a.csv", "--field body", "id,body\n1,Go\n"),
        ("a.jsonl", "", '{"words": ["Go"]}\n'),
        ("a.jsonl", "--field body", '{"body": "Go"}\n'),
    ],
)
def test_a_title_stays(cli, title, name, flags, data):
    cli(f"tag {name} -o clean-{name} {flags}", {name: data})
    assert cli(f"tag {name} -o titled-{name} {flags}", {name: title + data}).status == 0
    assert text_of(f"titled-{name}") == title + text_of(f"clean-{name}")
    assert "VB" in text_of(f"titled-{name}")


@pytest.mark.parametrize(
    ("name", "first", "data"),
    [("a.pos", "We left .\n", "Go/VB\n"), ("a.tsv", "We\nleft\n.\n\n", "Go\tVB\nnow\tRB\n\n")],
)
def test_an_untagged_first_sentence_stays_or_is_refused(cli, name, first, data):
    assert cli(f"tag {name} -o {name}", {name: first + data}).status == 0
    assert text_of(name) == first + data
    status, _, message = cli(f"tag {name} -o b.conllu")
    assert status and "untagged first sentence 'We" in message


def test_comments_after_the_last_sentence_stay(cli):
    assert cli("convert a.conllu", {"a.conllu": LINE + "# end\n"}).out == LINE + "# end\n"


@pytest.mark.parametrize("name", ["a.vert", "a.tsv"])
@pytest.mark.parametrize(
    "order", ["lemma,xpos", "upos,xpos,lemma", "xpos,upos,lemma", "upos,xpos,feats,lemma"]
)
def test_each_column_is_replaced_by_its_own_kind(cli, name, order):
    cli(f"tag a.txt -o {name} --columns {order}", {"a.txt": "The geese flew to Rome. We left."})
    right = text_of(name)
    assert (
        cli(f"tag {name}", {name: right.replace("VBD", "NN").replace("VERB", "ADJ")}).out == right
    )


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.pos", "We/{} left/{}\n"),
        ("a.tsv", "We\t{}\nleft\t{}\n\n"),
        ("a.vert", '<text id="a">\n<s>\nWe\t{}\twe\nleft\t{}\tleave\n</s>\n</text>\n'),
    ],
)
def test_universal_tags_are_replaced_by_universal_tags(cli, name, layout):
    out = cli(f"tag {name}", {name: layout.format("NOUN", "ADJ")}).out
    assert out == layout.format("PRON", "VERB")


def test_xml_keeps_universal_tags_too(cli):
    assert 'pos="VERB"' in cli("tag a.xml", {"a.xml": '<p><w pos="NOUN">Go</w></p>'}).out


@pytest.mark.parametrize(("tag", "named", "new"), [("ADJ", "xpos", "VB"), ("JJ", "upos", "VERB")])
def test_a_named_column_does_not_take_the_place_of_another(cli, tag, named, new):
    out = cli(f"tag a.tsv --columns {named}", {"a.tsv": f"Go\t{tag}\n"}).out
    assert out == f"Go\t{tag}\t{new}\n\n"


def test_joined_files_with_other_tag_sets_lose_no_tags(cli):
    files = {"a.pos": "Go/VB\n", "b.pos": "Va/VERB\n", "c.conllu": "1\tVai\t_\tAUX" + "\t_" * 6}
    assert cli("convert a.pos b.pos c.conllu", files).out.split() == ["Go/VB", "Va/VERB", "Vai/AUX"]
    out = cli("convert d.conllu c.conllu --to slash", {"d.conllu": LINE}).out
    assert out.split() == ["Go/NN", "Vai/AUX"]


@pytest.mark.parametrize("own", ["high", "", "3", "0.9", "1"])
def test_a_users_confidence_stays(cli, own):
    entry = {"words": ["Go"], "xpos": ["NN"], "confidence": [own]}
    files = {"a.csv": f"word,xpos,confidence\nGo,NN,{own}\n", "a.jsonl": json.dumps(entry)}
    for name, expected in (("csv", own), ("jsonl", [own])):
        cli(f"tag a.{name} -o b.{name}", files)
        (row,) = records(f"b.{name}")
        assert row["confidence"] == expected and row["wordclass_confidence"]
        assert cli(f"tag b.{name} -o c.{name}").status == 0 and records(f"c.{name}") == [row]


@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_our_own_confidence_is_replaced(cli, name):
    cli(f"tag a.txt -o a.{name}", {"a.txt": "We left"})
    own = f"{wordclass.tag('We left').tokens[1].confidence:.4f}".rstrip("0")
    cli(f"tag b.{name} -o c.{name}", {f"b.{name}": text_of(f"a.{name}").replace(own, "0.1234")})
    assert "0.1234" in text_of(f"b.{name}") and records(f"c.{name}") == records(f"a.{name}")


@pytest.mark.parametrize("in_lists", [False, True])
@pytest.mark.parametrize("own", ["high", 0.125])
def test_parquet_spares_a_users_confidence_and_replaces_ours(cli, own, in_lists):
    row = {"word": "Go", "xpos": "NN", "confidence": own}
    row = {name: [cell] for name, cell in row.items()} if in_lists else row | {"sentence": 1}
    pandas.DataFrame([row]).to_parquet("a.parquet")
    cli("tag a.parquet -o b.parquet")
    table = pandas.read_parquet("b.parquet")
    assert list(table.confidence.explode()) == [own] and "wordclass_confidence" in table
    pandas.DataFrame([row]).drop(columns="confidence").to_parquet("a.parquet")
    cli("tag a.parquet -o b.parquet")
    assert cli("tag b.parquet -o c.parquet").status == 0
    assert [*pandas.read_parquet("c.parquet")] == [*pandas.read_parquet("b.parquet")]


def test_a_table_in_the_earlier_order_is_read_and_keeps_that_order(cli):
    text = "sentence,word,upos,xpos,feats,confidence,lemma\n1,Go,X,FW,A=B,0.1234,goo\n"
    cli("tag a.csv -o b.csv", {"a.csv": text})
    assert [*wordclass.read("a.csv")] == [
        wordclass.Sentence(["Go"], ["X"], ["FW"], ["A=B"], ["goo"])
    ]
    (row,) = records("b.csv")
    assert [*row] == [*records("a.csv")[0]]
    assert row["lemma"] == "go" and float(row["confidence"]) > 0.5


def test_a_field_that_only_shares_a_results_name_stays(cli):
    cli("tag a.jsonl -o b.jsonl", {"a.jsonl": '{"words": ["Geese"], "lemmas": "see notes"}'})
    (row,) = records("b.jsonl")
    assert (row["lemmas"], row["wordclass_lemmas"]) == ("see notes", ["goose"])


def test_a_table_with_no_header_keeps_its_other_columns(cli):
    cli("tag a.csv -o b.csv --word-column 1 --tag-column 2", {"a.csv": "Go,NN,my note\n"})
    assert [*records("b.csv")[0].values()][:3] == ["Go", "VB", "my note"]


@pytest.mark.parametrize("again", ["--html", ""])
@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_the_prose_of_a_field_follows_its_edits(cli, name, again):
    cli(f"tag in.csv -o a.{name} --field t --html", {"in.csv": "t\n<b>Go</b>\n"})
    edited = text_of(f"a.{name}").replace("<b>Go</b>", "Stop")
    cli(f"tag a.{name} -o b.{name} --field t {again}", {f"a.{name}": edited})
    (row,) = records(f"b.{name}")
    assert ([*row], row["t_text"].strip()) == (["t", "t_tagged", "t_text"], "Stop")


@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_a_users_field_of_that_name_stays(cli, name):
    cli(f"tag in.csv -o a.{name} --field t --html", {"in.csv": "t,t_text\n<b>Go</b>,mine\n"})
    cli(f"tag a.{name} -o b.{name} --field t --html")
    (row,) = records(f"b.{name}")
    assert (row["t_text"], row["wordclass_t_text"].strip()) == ("mine", "Go")


def test_a_records_other_results_follow_its_edits(cli):
    cli("tag in.csv -o a.csv --field t --columns xpos,lemma", {"in.csv": "t\nGeese\n"})
    cli("tag a.csv -o b.csv --field t", {"a.csv": text_of("a.csv").replace("Geese", "Boats", 1)})
    assert records("b.csv") == [{"t": "Boats", "t_tagged": "Boats/NNS", "t_lemma": "boat"}]
