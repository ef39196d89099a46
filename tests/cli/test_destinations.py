"""Where the output goes: to a folder, and never over or into what is read."""

import gzip
import sys
from pathlib import Path

import pytest

import wordclass

TEXTS = {"in/a.txt": "Boats sink.", "in/sub/b.txt": "We left. It rained.", "in/sub/empty.txt": ""}
CORPUS = "1\tGo" + "\t_" * 8 + "\n\n"


def tree(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.mark.parametrize("threads", [1, 2])
def test_a_folder_gets_a_file_for_each_input_in_the_same_tree(cli, threads):
    texts = TEXTS | {"in/long.txt": "The ferry left.\n\n" * 30_000}
    assert cli(f"tag in -o new/out/ --threads {threads}", texts) == (0, "", "")
    assert tree("new/out") == {name[3:]: cli(f"tag {name}").out for name in texts}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("in/sub --to conllu", ["b.conllu", "empty.conllu"]),
        ("in/a.txt", ["a.txt"]),
        ("in/a.txt in/sub/b.txt --to csv", ["a.csv", "sub/b.csv"]),
        ("in/sub c.conllu", ["c.conllu", "in/sub/b.txt", "in/sub/empty.txt"]),
        ("c.conllu --to slash", ["c.pos"]),
        ("v.1 v.2 --to jsonl", ["v.1.jsonl", "v.2.jsonl"]),
    ],
)
def test_the_names_in_the_folder(cli, arguments, expected):
    files = TEXTS | {"c.conllu": CORPUS, "v.1": "Go.", "v.2": "Go."}
    assert cli(f"tag {arguments} -o out/", files).status == 0
    assert list(tree("out")) == expected


def test_each_file_in_the_folder_is_whole_and_names_its_document(cli):
    Path("c.txt.gz").write_bytes(gzip.compress(b"Go."))
    assert cli("convert in c.txt.gz -o out/ --to conllu", TEXTS).status == 0
    assert gzip.decompress(Path("out/c.conllu.gz").read_bytes()).startswith(b"# newdoc id = c.txt")
    sentences = list(wordclass.read("out/in/sub/b.conllu"))
    assert [sentence.document for sentence in sentences] == ["in/sub/b.txt"] * 2
    assert "# sent_id = 1" in sentences[0].comments


def test_records_keep_their_own_table(cli):
    assert cli("tag a.tsv --field t -o out/", {"a.tsv": "id\tt\n7\tGo"}).status == 0
    assert tree("out") == {"a.tsv": "\ufeffid\tt\tt_tagged\n7\tGo\tGo/VB\n"}


@pytest.mark.parametrize("output", ["in/tagged/", "in/all.conllu", "in/all.txt"])
def test_an_output_inside_the_input_is_not_read_on_the_next_run(cli, output):
    assert cli(f"tag in -o {output}", TEXTS) == (0, "", "")
    first = tree("in")
    status, _, message = cli(f"tag in -o {output}")
    assert (status, tree("in")) == (0, first)
    assert "skipped the output" in message


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag in -o in/", "also an input"),
        ("tag in -o in/a.txt", "is the output, and one of its folder's inputs"),
        ("tag in/a.txt in/sub/b.txt -o in/a.txt", "also an input"),
        ("tag in/a.txt -m m -o ./m", "also an input"),
        ("tag in/a.txt --lexicon m -o m", "also an input"),
        ("tag in/a.txt in/a.pos --to csv -o out/", "would both be written to out/a.csv"),
        ("tag in/a.txt -o m/", "cannot be a folder"),
        ("evaluate c.conllu --html c.conllu", "also an input"),
        ("train c.conllu -o ./c.conllu", "also an input"),
        ("tag -o out/", "standard input has no name"),
        ("tag in/a.txt -o all.json", "no format by the extension .json"),
        ("tag c.conllu -o all.json.gz", "no format by the extension .json"),
        ("tag in/a.txt -o all.conll", "no format by the extension .conll"),
        ("tag in/a.txt -o all.rtf", "not plain text"),
    ],
)
def test_what_is_refused_changes_no_file(cli, command, message):
    cli("tags NN", TEXTS | {"in/a.pos": "Go/VB", "c.conllu": CORPUS})
    Path("m").write_bytes(b"")
    before = tree(".")
    status, _, said = cli(command)
    assert (status, tree(".")) == (1, before)
    assert message in said


@pytest.mark.parametrize(
    "command",
    [
        "tag a.txt -o a.txt",
        "convert c.conllu d.conllu -o c.conllu",
        "tag c.conllu -o out.conll",
        "tag a.json --from jsonl -o b.json",
        "tag a.txt --to jsonl -o b.json",
    ],
)
def test_what_was_plainly_meant_is_written(cli, command):
    files = {"a.txt": "Go", "c.conllu": CORPUS, "d.conllu": CORPUS, "a.json": '{"words": ["Go"]}'}
    assert cli(command, files) == (0, "", "")
    assert Path(command.split()[-1]).read_text() not in ("", *files.values())


@pytest.mark.parametrize("arguments", ["in/a.txt", "in", "-"])
def test_standard_output_is_never_added_to_an_input(cli, monkeypatch, arguments):
    cli("tags NN", TEXTS)
    path = Path("in/a.txt")
    with path.open("a") as out, path.open() as source, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stdin", source)
        assert cli(f"tag {arguments}").status == 1
    assert Path("in/a.txt").read_text() == TEXTS["in/a.txt"]


def test_a_folder_leaves_out_the_file_that_the_shell_has_just_made_in_it(cli, monkeypatch):
    expected = cli("tag in", TEXTS).out
    with Path("in/z.txt").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        assert cli("tag in").status == 0
    assert Path("in/z.txt").read_text() == expected


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("bad", [b"caf\xe9", b"Fine.\n\n" * 20_000 + b"caf\xe9"], ids=len)
def test_a_bad_file_costs_none_of_those_before_it(cli, threads, bad):
    cli("tags NN", TEXTS)
    Path("in/sub/z.txt").write_bytes(bad)
    Path("in/sub/y.txt").write_text("Go.")
    status, _, said = cli(f"tag in -o out/ --threads {threads}")
    assert status == 1 and "z.txt" in said
    assert list(tree("out")) == ["a.txt", "sub/b.txt", "sub/empty.txt", "sub/y.txt"]


@pytest.mark.parametrize("flags", [f"--to {to}" for to in ("conllu", "cwb", "csv", "xml", "html")])
@pytest.mark.parametrize("inputs", ["{0}/in", "{0}/in/a.txt", "{0}/in/a.txt in/sub/../sub"])
def test_no_output_shows_where_the_inputs_lie(cli, tmp_path, inputs, flags):
    inputs = inputs.format(tmp_path)
    out = cli(f"tag {inputs} {flags}", TEXTS).out + cli(f"find [] {inputs} --to csv").out
    assert "a.txt" in out and "in/" not in out and tmp_path.name not in out
    assert ("sub/b.txt" in out) != inputs.endswith("a.txt")


def test_all_the_prose_in_a_folder_is_read(cli):
    names = ["a.txt", "b.md", "c", "d.2019", "e.RST", "f.pos"]
    others = {"in/README.md": "No", "in/run.py": "import os"}
    cli(
        "tags NN", {f"in/{name}": "Go/VB" if "pos" in name else "We go." for name in names} | others
    )
    Path("in/song.mp3").write_bytes(b"ID3\0\0\xff\xfb\0" * 9)
    with pytest.warns(UserWarning, match="skipped (notes: README.md|files .*: run.py, song.mp3)$"):
        assert [sentence.document for sentence in wordclass.read("in")] == names
