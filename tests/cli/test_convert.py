import gzip
import json
from pathlib import Path

import pytest

FILES = {"a.pos": "Go/VB !/.\n", "a.mrg": "(S (VB Go) (. !))", "a.tsv": "Go\tVB\n!\t.\n\n"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("a.tsv", FILES["a.tsv"]),
        ("a.mrg", FILES["a.pos"]),
        ("a.tsv a.pos", "Go/VB !/.\n\nGo/VB !/.\n"),
        ("a.mrg --to VERTICAL", FILES["a.tsv"]),
        ("--tagset universal12 a.mrg --output-separator _", "Go_VERB !_.\n"),
        ("a.tsv --from words --to lines", "Go VB\n! .\n"),
    ],
)
def test_formats_and_their_defaults(cli, command, expected):
    assert cli(f"convert {command}", FILES) == (0, expected, "")


def test_the_output_is_named_by_its_extension_or_else_by_the_input(cli):
    assert cli("convert a.pos -o out.tsv.gz", FILES)[:2] == (0, "")
    assert cli("convert a.tsv -o out.txt") == (0, "", "")
    assert gzip.decompress(Path("out.tsv.gz").read_bytes()).decode() == FILES["a.tsv"]
    assert Path("out.txt").read_text() == FILES["a.tsv"]


def test_the_output_may_be_an_input(cli):
    cli("convert a.pos --tagset wordnet -o a.pos", FILES)
    assert Path("a.pos").read_text() == "Go/v !/_\n"


def test_input_tags(cli):
    out = cli("convert a.pos --input-tags upos --to jsonl", {"a.pos": "Go/VERB"}).out
    assert json.loads(out) == {"words": ["Go"], "upos": ["VERB"]}


def test_raw_text_is_split(cli):
    assert cli("convert a.txt --to words", {"a.txt": "Don't. Go!"}).out == "Do n't .\nGo !\n"


def test_a_skipped_title_is_reported(cli):
    assert cli("convert a.pos", {"a.pos": "Notes\nGo/VB"}) == (
        0,
        "Notes\nGo/VB\n",
        "wordclass: a.pos, line 1: skipped 'Notes' as a title above the data\n",
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("a.mrg --tagset upos", "use `wordclass tag`"),
        ("a.txt", "a.txt: read as text, it has no tags"),
        ("a.pos gone.pos", "gone.pos: no such file"),
        ("a.pos -o gone/out.pos", "its folder does not exist"),
        ("a.pos -o .", "a.pos is also an input"),
        ("a.pos -o out.mrg", "'penn' is not a format that can be written"),
        ("a.conll", "Give --from"),
        ("a.pos --field text --to words", "--field is for records"),
        ("a.pos --separator ab", "one symbol"),
        ("a.tsv --word-column 0", "columns count from 1"),
    ],
)
def test_a_mistake_gets_one_message(cli, command, message):
    status, out, err = cli(f"convert {command}", FILES | {"a.txt": "Go!", "a.conll": "Go VB"})
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err
