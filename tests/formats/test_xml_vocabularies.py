"""TEI, JATS and DocBook are read as their readers see them, and valid TEI stays valid."""

import gzip
import io
import json
import random
import sys
from xml.etree import ElementTree

import pytest
from formats.test_xml import OURS, short

import wordclass
from wordclass.cli import main
from wordclass.formats.xml import reading


def tei(body):
    return f"<TEI><text><body>{body}</body></text></TEI>"


@pytest.fixture
def run(saved, capsys):
    def command(name, content, flags="", file="a.xml"):
        assert main([*name.split(), str(saved(content, file)), *flags.split()]) == 0
        out, command.said = capsys.readouterr()
        return out

    return command


@pytest.fixture
def prose(parsed):
    return lambda content: [" ".join(sentence.words) for sentence in parsed(content, "xml")]


JATS = '<article dtd-version="1.3"><body><p>{}</p></body></article>'
DOCBOOK = '<chapter xmlns="http://docbook.org/ns/docbook"><para>{}</para></chapter>'


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (
            JATS.format("By <name><surname>Lund</surname><given-names>AB</given-names></name>"),
            ["By Lund AB"],
        ),
        (JATS.format('They divide<xref ref-type="fn">a</xref> it'), ["They divide it"]),
        (JATS.format('As shown<sup><xref ref-type="bibr">12</xref></sup> it'), ["As shown 12 it"]),
        (
            JATS.format(
                "H<sub>2</sub><italic>O</italic> <fig><caption><p>A cup</p></caption></fig>is wet"
            ),
            ["H2O is wet", "A cup"],
        ),
        (DOCBOOK.format("Geese<indexterm><primary>birds</primary></indexterm> fly"), ["Geese fly"]),
        (
            DOCBOOK.format(
                "Type<screen>ls -l</screen>to see<footnote><para>Or not</para></footnote>"
            ),
            ["Type", "to see", "Or not"],
        ),
        ("<book><para>Geese<indexterm>birds</indexterm></para></book>", ["Geese"]),
        ("<r>By <a>Ann</a><b>Lee</b> of c<y>a</y>ts</r>", ["By Ann Lee of cats"]),
        (
            tei("<p>An exam-\n<lb/>ple of well-<lb/>known pre-<lb/>and post-<pb/>War men</p>"),
            ["An example of well - known pre - and post-War men"],
        ),
        (
            tei(
                '<p>non<pc force="strong">-</pc><lb break="no"/>stop '
                'un<pc force="weak">-</pc><lb/>til</p>'
            ),
            ["non-stop until"],
        ),
        (tei('<p>non-\n<lb break="no" rend="keep-hyphen"/>stop</p>'), ["non-stop"]),
        (
            tei("<p>He said <cit><quote>go home</quote><bibl>Smith</bibl></cit> twice</p>"),
            ["He said go home twice", "Smith"],
        ),
        (
            tei(
                "<sp><speaker>ANN</speaker><l>I saw</l><stage>Aside</stage>"
                "<l>the boat.</l><l>It sank</l></sp><sp><l>No</l></sp>"
            ),
            ["I saw the boat .", "It sank", "Aside", "No"],
        ),
    ],
)
def test_prose(prose, run, given, wanted):
    found = prose(given)
    assert found == wanted
    assert prose(tagged := run("convert", given)) == found
    assert run("convert", tagged) == tagged


def test_a_japanese_line_break_is_no_space(run):
    assert "# text = 図書館図書館 本\n" in run(
        "convert", tei("<p>図書\n 館<lb/>図書<lb/>\n館 本</p>"), "--to conllu"
    )


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("<p>Go <stage>Up</stage> now</p>", "<p>[I:{Go}] <stage>[{Up}]</stage> [F:{now}]</p>"),
        ("<p>See <bibl>Lee</bibl>.</p>", "<p>[I:{See}] <bibl>[M:{Lee}]</bibl>[F:{.}]</p>"),
        ("<p>Go <q>now</q>.</p>", "<p>[{Go} <q>{now}</q>{.}]</p>"),
        ("<p><name>Ann</name>s</p>", "<p>[<name>{I:Ann}</name>{F:s}]</p>"),
        (
            "<p>Is <idno>A 1</idno> <c>a</c> <c>O</c>ne</p>",
            "<p>[{Is} <idno>A 1</idno> {<c>a</c>} {<c>O</c>ne}]</p>",
        ),
        ("<p><code>x</code></p>", "<p>[<code>x</code>]</p>"),
        ("<lg><l>I saw</l><l>it.</l></lg>", "<lg><l>[I:{I} {saw}]</l><l>[F:{it}{.}]</l></lg>"),
    ],
)
def test_new_elements_are_cut_where_tei_asks(run, given, wanted):
    assert short(run("convert", tei(given))) == tei(wanted)


PHRASES = ["rs", "name", "persName", "emph", "foreign", "title", "num", "ref", "date"]
INTER, CLOSED = ["stage", "bibl", "label", "desc"], ["idno", "code", "gi", "val", "g", "c", "locus"]
TEXTS = ["The", "boats", "Ann", "Lee", "don't", " ", " ", " ", ". ", "..", "-", "<lb/>", "<pb/>"]


def random_tei(chance, depth=0):
    parts = []
    for _ in range(chance.randint(0, 7)):
        name = chance.choice([*PHRASES, *INTER, *CLOSED, "hi", "hi", "q", "note", "cit", "subst"])
        if depth > 2 or chance.random() < 0.7:
            parts.append(chance.choice(TEXTS))
        elif name in CLOSED:
            parts.append(f"<{name}>{''.join(chance.choices(TEXTS[:-2], k=2))}</{name}>")
        elif name in ("cit", "subst"):
            child = "quote" if name == "cit" else "add"
            inner = (f"<{child}>{random_tei(chance, depth + 1)}</{child}>" for _ in range(2))
            parts.append(f"<{name}>{''.join(inner)}</{name}>")
        else:
            parts.append(f"<{name}>{random_tei(chance, depth + 1)}</{name}>")
    return "".join(parts)


def test_any_tei_keeps_to_the_content_models(run):
    chance = random.Random(1)
    given = tei(
        "".join(f"<p>{random_tei(chance)}</p><l>{random_tei(chance)}</l>" for _ in range(400))
    )
    assert OURS.sub("", run("convert", given)) == given
    barred = {
        "s": {*INTER, "l", "s"},
        "phr": {*INTER, "l", "s"},
        "w": {*PHRASES, *INTER, "l", "cit"},
    }
    barred |= {"pc": barred["w"] | {"hi", "lb", "pb", "note"}}
    barred |= {name: {"s", "w", "pc", "phr"} for name in (*CLOSED, "cit", "subst")}
    columns = ",".join(wordclass.load().columns)
    for element in ElementTree.fromstring(run("tag", given, f"-m en --columns {columns}")).iter():
        assert barred.get(element.tag, set()).isdisjoint(child.tag for child in element)


PARLAMINT = tei(
    '<s>\n<w lemma="cena" msd="UPosTag=NOUN|Case=Nom" join="right">Cena</w>\n'
    '<pc msd="UPosTag=PUNCT">,</pc><w>du\n'
    '<w norm="de" msd="UPosTag=ADP"/><w norm="le" msd="UPosTag=DET"/></w>\n'
    '<pc msd="UPosTag=PUNCT" join="left">!</pc></s>'
)


def test_parlamint_is_read_and_keeps_its_convention(run, parsed):
    (sentence,) = parsed(PARLAMINT, "xml")
    assert sentence.upos == ["NOUN", "PUNCT", "ADP", "DET", "PUNCT"]
    assert sentence.feats[:2] == ["Case=Nom", "_"]
    assert "# text = Cena, du!\n" in run("convert", PARLAMINT, "--to conllu")
    assert 'msd="UPosTag=PUNCT" pos=","' in run("tag", PARLAMINT, "-m en")


def test_both_tags_are_written_when_both_are_named(run, parsed):
    for file, content in {"a.xml": tei("<p>Boats sink</p>"), "a.txt": "Boats sink"}.items():
        (sentence,) = parsed(run("tag", content, "--columns upos,xpos --to xml", file), "xml")
        assert (sentence.upos, sentence.xpos, sentence.feats) == (
            ["NOUN", "VERB"],
            ["NNS", "VBP"],
            None,
        )


def test_find_reads_the_files_own_universal_tags(run):
    given = tei('<s><w pos="VERB">The</w> <w pos="ADJ">boat</w></s>')
    for pattern in ('[pos="VERB"]', '[pos="V.*"]', '[upos="VERB"]'):
        assert json.loads(run(f"find {pattern}", given, "--to jsonl"))["match"] == "The"
        assert not run.said
    assert "boat" in run('find [xpos="NN"]', given) and "has no xpos" in run.said


def test_multiword_tokens_and_spacing_go_to_xml_and_back(run):
    rows = ["1-2 du _", "1 de _", "2 le _", "3-4 dirlo SpaceAfter=No", "3 dir _", "4 lo _", "5 ! _"]
    lines = ["\t".join([*row.split()[:2], *"_" * 7, row.split()[2]]) + "\n" for row in rows]
    xml = run("convert", "".join(lines), "--to xml", "a.conllu")
    assert "".join(lines) in run("convert", xml, "--to conllu")


def test_xml_is_known_by_its_declaration(run, monkeypatch, capsys):
    given = "<?xml version='1.0'?><r>A <b>boat</b></r>"
    for file, content in {
        "a.nxml": given[21:],
        "a.txt": given.encode("utf-16"),
        "a.gz": gzip.compress(given.encode()),
    }.items():
        assert run("convert", content, "--to words", file) == "A boat\n"
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(given.encode())))
    )
    assert main(["convert", "--to", "words"]) == 0
    assert capsys.readouterr().out == "A boat\n"


def test_offsets_and_lines_point_into_the_file(saved, monkeypatch):
    monkeypatch.setattr(reading, "PIECE_CHARACTERS", 100)
    head = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE r [<!ENTITY e 'two\nwords'>]>\n"
    body = "<p>&e; old\n<![CDATA[old < old]]> <![CDATA[]]>old<note>old</note> o-\n<lb/>f old</p>\n"
    text = f"{head}<r>{body * 9}</r>"
    found = [*wordclass.find('"old"', wordclass.read(saved(text.replace("\n", "\r\n"), "a.xml")))]
    assert [text[own.start : own.end] for own in found] == ["old"] * 54
    assert all(own.line == 1 + text.count("\n", 0, own.start) for own in found)


def test_a_long_note_is_read_in_jobs(saved):
    note = f"<p>A<note>{'The boats left early. ' * 50_000}</note> cat</p>"
    sizes = [
        len(own.markup) for own in reading.sections_of(wordclass.formats.streams.Input(saved(note)))
    ]
    assert max(sizes) < 400_000


def test_a_long_field_is_cut_to_the_line_that_cwb_takes(run):
    record = json.dumps({"id": 1, "notes": "é&" * 30_000, "year": 1990, "text": "Go."})
    line = run("convert", record, "--field text --to cwb", "r.jsonl").partition("\n")[0]
    assert 65_500 < len(line.encode()) < 65_534 and line.endswith('year="1990">')
    assert "notes are cut" in run.said
