"""A sentence knows its document."""

import os
import pickle
import re
from pathlib import Path

import pytest

import wordclass
from wordclass.cli import main
from wordclass.errors import FileAccessError, MissingFileError

WORD = "1\tGo" + "\t_" * 8 + "\n\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def documents(*arguments, **options):
    return [sentence.document for sentence in wordclass.read(*arguments, **options)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Go. Stay.", ["a.txt", "a.txt"]),
        ("a.pos", "Go/VB\nStay/VB", ["a.pos", "a.pos"]),
        ("a.mrg", "(VB Go)(VB Stay)", ["a.mrg", "a.mrg"]),
        (
            "a.conllu",
            f"{WORD}# newdoc id = x\n{WORD}{WORD}# newdoc\n{WORD}",
            ["a.conllu", "x", "x", "a.conllu"],
        ),
        ("a.vrt", "<doc id='x'>\nGo\tVB\n\nGo\tVB\n<text id=\"y\">\nGo\tVB", ["x", "x", "y"]),
        ("a.csv", "doc,sent,word\nx,1,Go\nx,2,Go\ny,3,Go", ["x", "x", "y"]),
        ("a.jsonl", '{"document": 7, "words": ["Go"]}\n' * 2, ["7", "7"]),
        ("a.xml", '<TEI xml:id="x"><text xml:id="y"><p>Go.</p></text></TEI>', ["a.xml"]),
        (
            "a.xml",
            '<teiCorpus><TEI xml:id="x"><p>Go<note>So.</note></p></TEI><TEI>Go</TEI></teiCorpus>',
            ["x", "x", "a.xml:2"],
        ),
        (
            "a.xml",
            '<c><doc id="e"/><doc id="a&amp;b"><p><w pos="VB">Go</w></p></doc><p>Go</p>'
            '<text id="y">Go</text></c>',
            ["a&b", "a.xml", "y"],
        ),
    ],
)
def test_the_file_is_the_document_unless_it_names_its_own(saved, name, content, expected):
    saved(content, name)
    assert documents(name) == expected
    tagged = list(wordclass.load().tag_sentences(wordclass.read(name)))
    assert [sentence.document for sentence in pickle.loads(pickle.dumps(tagged))] == expected


@pytest.mark.parametrize("output", ["b.conllu", "b.vrt", "b.vert", "b.jsonl", "b.csv"])
def test_the_documents_of_an_xml_file_reach_the_output_wherever_its_jobs_end(
    saved, monkeypatch, output
):
    texts = (f'<text id="t{n}">\n{"<p>Go home.</p>" * n}</text>\n' for n in range(1, 5))
    saved(f"<corpus>{''.join(texts)}</corpus>", "a.xml")
    for size in (1, 20, 45, 1000):
        monkeypatch.setattr("wordclass.formats.xml.reading.PIECE_CHARACTERS", size)
        assert not main(["tag", "a.xml", "-o", output])
        assert documents(output) == [f"t{n}" for n in range(1, 5) for _ in range(n)]


def test_a_text_in_memory_has_none():
    assert wordclass.tag("Go.").sentences[0].document is None
    assert wordclass.Sentence(["Go"]).document is None


def test_a_record_keeps_its_own_id(saved, written):
    saved('{"ID": 0, "t": "Go. Stay."}\n{"id": null, "t": "Go."}\n{"doc_id": "x", "t": "Go."}', "a")
    assert documents("a", "jsonl", field="t") == ["0", "0", "2", "x"]
    assert documents(["a", "a"], "jsonl", field="t") == ["0", "0", "a:2", "x"] * 2
    assert '<doc id="x">' in written(wordclass.read("a", "jsonl", field="t"), "vertical")
    saved("user_id,post_id,CommentId,t\nu,p,c,Go\nu,p,,Go\nu,,,Go", "b.csv")
    assert documents("b.csv", field="t") == ["c", "p", "3"]


@pytest.mark.parametrize("format", ["conllu", "vertical", "jsonl", "csv"])
def test_sentences_that_were_picked_out_are_written_under_their_own_documents(saved, format):
    paths = [saved("Go/VB\nStay/VB\nStay/VB", name).name for name in ("a.pos", "b.pos")]
    picked = [sentence for sentence in wordclass.read(paths) if sentence.words == ["Stay"]]
    wordclass.write(picked, "out", format)
    assert documents("out", format) == ["a.pos", "a.pos", "b.pos", "b.pos"]


def test_a_subfolder_that_cannot_be_read_is_an_error(saved, monkeypatch):
    Path("in/locked").mkdir(parents=True)
    saved("Go.", "in/a.txt")
    listdir = os.listdir

    def refusing(path):  # permissions do not bind the superuser, as whom tests may run
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refusing)
    with pytest.raises(FileAccessError, match="locked: cannot be read: Permission denied"):
        wordclass.read("in")


def test_links_in_a_folder_are_never_dropped_in_silence(saved):
    saved("Go.", "cats.txt")
    Path("loop").symlink_to(".")
    with pytest.warns(UserWarning, match="skipped links to folders.*: loop"):
        assert documents(".") == ["cats.txt"]
    Path("loop").unlink()
    Path("b.txt").symlink_to("gone.txt")
    with pytest.raises(MissingFileError, match=r"b\.txt: no such file"):
        wordclass.read(".")


def test_a_page_has_a_heading_for_each_document(saved, written):
    paths = [saved("Go. Stay.", name).name for name in ("a&b.txt", "c.txt")]
    page = written(wordclass.read(paths), "html")
    assert re.findall("<h2>(.*?)</h2>", page) == ["a&amp;b.txt", "c.txt"]
