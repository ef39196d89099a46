"""XML, HTML and `cwb` at the command line, and fields that are several or hold HTML."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import wordclass

FILES = {
    "in/a.xml": "<doc><p>Boats <hi>sink</hi>.</p></doc>",
    "in/b.xml": "<doc><title>We left</title></doc>",
    "c.html": "<p>Boats&nbsp;sink.<script>x</script>",
    "r.jsonl": '{"id": 7, "My Name": "a\\"<b>", "title": "Go", "body": "<p>Boats &amp; we</p>"}\n',
    "r.csv": "title,n,body\nGo,1,Boats sink\n",
}


def test_xml_is_tagged_in_place_by_default(cli):
    status, out, err = cli("tag in/a.xml", FILES)
    assert (status, err) == (0, "")
    assert [w.get("pos") for w in ElementTree.fromstring(out).iter("w")] == ["NNS", "VBP"]
    assert cli("tag in -o out/ --threads 2") == cli("tag in/a.xml -o in/a.xml") == (0, "", "")
    assert Path("out/a.xml").read_text() == Path("in/a.xml").read_text() == out
    assert cli("tag out/a.xml").out == out
    assert cli("convert out/a.xml --to slash").out == "Boats/NNS sink/VBP ./.\n"


def test_markup_is_prose_for_other_outputs(cli):
    wanted = "Boats/NNS sink/VBP ./.\n"
    assert cli("tag in/a.xml --to slash", FILES).out == cli("tag c.html").out == wanted
    out = cli("tag in --to conllu").out
    assert "# newdoc id = a.xml\n" in out and "# newdoc id = b.xml\n" in out
    assert [sentence.document for sentence in wordclass.read("in")] == ["a.xml", "b.xml"]


@pytest.mark.parametrize("files", ["in", "in/a.xml c.html", "c.html in/a.xml"])
def test_xml_files_cannot_share_an_xml_output(cli, files):
    status, _, err = cli(f"tag {files} -o all.xml", FILES)
    assert status and "-o a FOLDER/" in err and not Path("all.xml").exists()


def test_nothing_is_half_written(cli):
    files = {"bad.xml": f"<doc>{'<p>Go on.</p>' * 30_000}\n<p></doc>", "out.xml": "as it was"}
    status, _, err = cli("convert bad.xml -o out.xml", files)
    assert status and "bad.xml, line 2: the XML is malformed" in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_vert_and_vrt_are_cwb(cli):
    assert cli("tag r.jsonl --field title -o a.vert", FILES) == (0, "", "")
    text = ElementTree.parse("a.vert").getroot()
    assert (text.get("id"), text.get("my_name")) == ("7", 'a"<b>')
    assert text.find("p/s").text.split()[:2] == ["Go", "VB"]
    assert cli("tag r.jsonl --field title -o a.vrt") == (0, "", "")
    assert Path("a.vrt").read_text() == Path("a.vert").read_text()


@pytest.mark.parametrize("flags", ["", "--to vertical", "--to cwb"])
@pytest.mark.parametrize("inputs", ["a.pos", "a.pos b.pos"])
def test_a_vrt_is_read_back_whether_it_is_plain_or_not(cli, flags, inputs):
    words = ["&amp;", "AT&T", "<", '"a"', "#", "&lt;"]
    text = " ".join(f"{word}/NN" for word in words)
    assert cli(f"convert {inputs} {flags} -o a.vrt.gz", {"a.pos": text, "b.pos": text}).status == 0
    assert cli("convert a.vrt.gz -o a.vrt.gz").status == 0
    assert [s.words for s in wordclass.read("a.vrt.gz")] == [words] * len(inputs.split())


def test_every_field_is_tagged(cli):
    record = json.loads(cli("tag r.jsonl --field title --field body --field Title", FILES).out)
    assert list(record)[4:] == ["title_tagged", "body_tagged"]
    assert record["title_tagged"][0]["words"] == ["Go"]
    for _ in range(2):  # the results are replaced
        assert cli("tag r.csv --field body --field title -o r.csv") == (0, "", "")
        assert list(csv.reader(Path("r.csv").read_text("utf-8-sig").splitlines())) == [
            ["title", "n", "body", "body_tagged", "title_tagged"],
            ["Go", "1", "Boats sink", "Boats/NNS sink/VBP", "Go/VB"],
        ]
    sentences = list(wordclass.read("r.csv", field=["title", "body"]))
    assert [sentence.words for sentence in sentences] == [["Go"], ["Boats", "sink"]]
    assert sentences[0].comments == ["# meta::n = 1"]
    for name in ("r.csv", "r.jsonl"):
        assert "'nope'" in cli(f"tag {name} --field title --field nope").err


@pytest.mark.parametrize("flag", ["--html", "--from html"])
def test_a_field_can_hold_html(cli, flag):
    record = json.loads(cli(f"tag r.jsonl --field body {flag}", FILES).out)
    assert (record["body"], record["body_text"]) == ("<p>Boats &amp; we</p>", "Boats & we")
    (sentence,) = record["body_tagged"]
    assert (sentence["words"], sentence["start"]) == (["Boats", "&", "we"], [0, 6, 8])
    assert next(wordclass.read("r.jsonl", field="body", html=True)).words == sentence["words"]
    assert "--field" in cli("tag r.jsonl --html").err


def test_a_folder_gives_its_markup_beside_texts_only_to_a_folder_or_a_search(cli):
    status, out, err = cli("tag in", FILES | {"in/c.txt": "Boats", "in/d.html": "<p>Boats"})
    assert (status, out) == (0, "Boats/NNS\n") and "other extensions: a.xml, b.xml, d.html" in err
    assert cli("tag in -o out/") == (0, "", "")
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "a.xml",
        "b.xml",
        "c.txt",
        "d.txt",
    ]
    for folder in ("in", "out/a.xml out/b.xml in/c.txt in/d.html"):
        assert len(cli(f'find "Boats" {folder}').out.splitlines()) == 3
    assert "Boats & we" in " ".join(cli('find "&" r.jsonl --field body --html').out.split())


def test_a_search_of_tagged_xml_goes_by_its_own_tags(cli):
    files = {"a.xml": '<p><s><w pos="OWN">Boats</w></s> We left.</p>'}
    out = cli('find [xpos="OWN|VBD"] a.xml --to jsonl --count word', files).out
    assert sorted(json.loads(line)["word"] for line in out.splitlines()) == ["Boats", "left"]
