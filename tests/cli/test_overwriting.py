"""An output never destroys what it does not contain, and an earlier run's is replaced."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

import wordclass
from wordclass.errors import InputError
from wordclass.formats.catalogue import WRITABLE


def treebank(*words, lemma="_"):
    return "".join(f"1\t{word}\t{lemma}\tVERB\tVB\t_\t0\troot\t_\t_\n\n" for word in words)


FILES = {
    "c/a.txt": "The cat sat.",
    "c/sub/a.txt": "The dog sat.",
    "d/x.pos": "Go/VB",
    "d/sub/x.pos": "Stay/VB",
    "ja.txt": "船が出た。",
    "notes.md": "# Notes\n\nKeep and/or print these.",
    "p.html": "<!doctype html>\n<p>Boats <b>sink</b>.</p>",
    "b.xml": "<doc><p>Boats sink.</p></doc>",
    "other.xml": "<doc><p>Ships float.</p></doc>",
    "x.csv": "id,body,stars\n1,It works.,5\n",
    "y.csv": "id,body,stars\n2,It broke.,1\n",
    "flags.csv": "id,is_tagged,body\n2,no,It broke.\n",
    "ages.tsv": "name\tage\nKim\t7\nLee\t9\n",
    "x.jsonl": '{"id": 1, "body": "It works."}\n',
    "t.mrg": "(S (NP (NNS Boats)) (VP (VBP sink)))",
    "own.csv": "Wort,Art\nGo,VB\n",
    "chunks.txt": "Boats NNS B-NP\nsink VBP B-VP\n",
    "train.conllu": treebank("Go", "Stay"),
    "test.conllu": treebank("Run", "Walk"),
    "words.toml": 'keep = ["C++"]',
    "lemmas.tsv": "went\tVBD\tgo\n",
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def folder(cli):
    cli("tags NN", FILES)
    Path("link.conllu").symlink_to("c/a.txt")
    os.link("x.csv", "hard.pos")
    Path("z.txt.gz").write_bytes(gzip.compress(b"The ferry left."))
    Path("paper.pdf").write_bytes(b"%PDF-1.4\n")
    Path("kept").mkdir()
    for name in ("m", "kept/default-seed1.safetensors"):
        shutil.copy(Path(__file__).parents[1] / "released/f9a38e1/whole.model", name)


@pytest.mark.parametrize(
    "command",
    [
        "tag c -o c/sub/",
        "tag c/sub -o c/",
        "convert c/sub -o c/ --to lines",
        "tag d -o d/sub/",
        "tag d/sub -o d/",
        "tag c/a.txt -o c/sub/a.txt",
        "tag c/a.txt -o ja.txt",
        "tag c/a.txt -o z.txt.gz",
        "tag c/a.txt -o notes.md",
        "tag c/a.txt -o link.conllu",
        "tag c/a.txt -o m",
        "tag c/a.txt -o test.conllu",
        "tag c/a.txt -o p.html",
        "tag c/a.txt -o b.xml",
        "tag c/a.txt -o x.csv",
        "tag c/a.txt -o flags.csv",
        "tag c/a.txt -o ages.tsv",
        "tag c/a.txt -o x.jsonl",
        "tag c/a.txt -o words.toml --to slash",
        "tag p.html -o p.html",
        "tag p.html -o c/../p.html --to conllu",
        "tag b.xml -o b.xml --to slash",
        "tag b.xml -o other.xml",
        "tag x.csv --field body --to slash -o x.csv",
        "tag x.csv --field body -o hard.pos",
        "tag x.csv --field body -o y.csv",
        "tag x.jsonl --field body --to conllu -o x.jsonl",
        "tag -o test.conllu train.conllu",
        "convert train.conllu --to slash -o train.conllu",
        "convert train.conllu test.conllu --to csv -o train.conllu",
        "convert t.mrg --to slash -o t.mrg",
        "find [] c/a.txt -o c/sub/a.txt",
        "find [] c/a.txt -o x.csv",
        "find [] c/a.txt -o d/x.pos --to text",
        "evaluate train.conllu --html test.conllu",
        "evaluate train.conllu --html p.html",
        "train -o test.conllu train.conllu",
        "train train.conllu --dev test.conllu -o test.conllu",
        "train train.conllu --dictionary lemmas.tsv -o lemmas.tsv",
        "train train.conllu --init m -o ./m",
        "train train.conllu --vectors m -o m",
        "distill train.conllu --text c -o test.conllu",
        "distill train.conllu --text c --init m -o m",
        "pretrain -o c/a.txt c/sub/a.txt",
        "pretrain c -o m",
        "compare train.conllu -m default,kept/default-seed1.safetensors --keep kept",
        "compare train.conllu -m default --vectors kept/default-seed1.safetensors --keep kept",
        "compare train.conllu -m m --plot paper.pdf",
    ],
)
def test_what_would_be_lost_is_refused(cli, folder, command):
    before = contents()
    status, out, said = cli(command)
    assert (status, out, contents()) == (1, "", before)
    assert "would be lost" in said


@pytest.mark.parametrize(
    "command",
    [
        *(f"tag c/a.txt ja.txt --to {to} -o out" for to in WRITABLE),
        *(f"tag c --to {to} -o c/new/" for to in WRITABLE),
        *(f"tag x.csv --field body -o out.{to}" for to in ("csv", "tsv", "jsonl", "parquet")),
        *(f"find [] c --to {to} -o out" for to in ("text", "csv", "jsonl", "html")),
        *(f"find [] c --count word --to {to} -o out" for to in ("text", "csv", "jsonl", "html")),
        *(f"find [] ja.txt --context {words} -o out.txt" for words in (0, 1000)),
        "tag c/a.txt -o out.txt.gz --output-separator #",
        "tag c/sub -o ./",
        "tag d -o d/new/",
        "tag train.conllu -o out.conllu",
        "tag train.conllu b.xml p.html -o out/",
        "tag b.xml -o out.xml",
        "convert b.xml -o out.xml",
        "convert x.csv --field body -o out.csv",
        "tag flags.csv --field BODY -o out.csv",
        "tag x.csv --field body -o x.csv",
        "tag own.csv --word-column Wort --tag-column Art -o out.csv",
        "tag chunks.txt --from vertical -o out.txt",
        "convert train.conllu -o train.conllu",
        "evaluate train.conllu --html out.html",
        *(f"compare train.conllu -m en --plot out.{kind}" for kind in ("png", "svg", "pdf")),
    ],
)
def test_a_command_runs_again_over_its_own_output(cli, folder, command):
    if "parquet" in command or "--plot" in command:
        pytest.importorskip("pyarrow" if "parquet" in command else "matplotlib")
    before = contents()
    assert cli(command).status == 0
    assert contents() != before or command.startswith("convert train")
    status, _, said = cli(command)
    assert status == 0, said


def test_an_edited_text_is_tagged_again(cli):
    for text in ("Boats sink.", "We left."):
        assert cli("tag in -o in/tagged/", {"in/a.txt": text}).status == 0
    assert Path("in/tagged/a.txt").read_text() == "We/PRP left/VBD ./.\n"


LATE = {
    "a.conllu": treebank("Go") * 3000 + treebank("leaves", lemma="leaf"),
    "b.conllu": treebank("Go") + "1\tleaves\t_\tNOUN\tNNS\tNumber=Plur\t_\t_\t_\t_\n\n",
    "a.csv": "sentence,word,xpos,lemma\n1,Go,VB,\n2,leaves,NNS,leaf\n",
    "a.jsonl": '{"words": ["Go"]}\n{"words": ["leaves"], "lemmas": ["leaf"]}\n',
    "a.vert": "<text>\n<s>\nleaves\tNNS\tleaf\n</s>\n</text>\n",
    "a.xml": '<doc><p>Go.</p><p><w lemma="leaf">leaves</w></p></doc>',
}


@pytest.mark.parametrize("name", LATE)
def test_in_place_lemmas_and_features_are_replaced_only_by_name(cli, name):
    status, _, said = cli(f"tag {name} -o ./{name}", {name: LATE[name]})
    assert (status, Path(name).read_text()) == (1, LATE[name])
    assert "--columns" in said
    assert cli(f"tag {name} -o {name} --columns xpos").status == 0
    last = list(wordclass.read(name))[-1]
    assert last.lemmas == ["leaf"] or last.feats == ["Number=Plur"]
    assert cli(f"tag {name} -o {name} --columns xpos,feats,lemma").status == 0


def test_in_place_a_corpus_without_them_gains_them(cli):
    assert cli("tag a.conllu -o a.conllu", {"a.conllu": treebank("went")}) == (0, "", "")
    assert next(wordclass.read("a.conllu")).lemmas == ["go"]


def test_python_calls_are_guarded_too(folder):
    tagger, before = wordclass.load(), contents()
    for name in ("test.conllu", "c/a.txt"):
        with pytest.raises(InputError, match="would be lost"):
            tagger.save(name)
    for name, field in [("p.html", None), ("b.xml", None), ("x.csv", "body"), ("x.jsonl", "body")]:
        with pytest.raises(InputError, match="would be lost"):
            wordclass.write(wordclass.read(name, field=field), name)
    for name in ("m", "train.conllu"):
        with pytest.raises(InputError, match="would be lost"):
            wordclass.write(wordclass.read("train.conllu"), name, "slash")
    assert contents() == before
    tagger.save("m")
    assert wordclass.load("m").tag("We left.").sentences == tagger.tag("We left.").sentences
