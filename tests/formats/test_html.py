import pytest

import wordclass
from wordclass.errors import InputError
from wordclass.formats import html, streams
from wordclass.formats.drawing import Prose

PAGES = [
    ("<h1>Title</h1><p>One<p>Tw<b>o</b> <a href='>'>it</a>", ["Title", "One", "Two it"]),
    ("<p>caf&eacute; &amp; AT&T &#8364;5 &lt;b&gt;&nbsp;x &amp", ["café & AT&T € 5 < b > x &"]),
    ("<title>T</title><script>a<b; '<p>'</script><style>p{}</style>Seen<!-- not -->", ["Seen"]),
    ("<svg><svg><text>a</text></svg>b</svg>Seen<svg/> too<template><p>c</template>", ["Seen too"]),
    ("<P>one\n\n two<BR>three<br/> <br>four", ["one two three", "four"]),
    ("<pre>one\n\ntwo</pre><td>a</td><td>b", ["one", "two", "a", "b"]),
    ("<ruby>kan<rp>(<rt>x</ruby>ji", ["kanji"]),
    ("<![if !IE]><![odd]>Seen <![endif]>", ["Seen"]),
    ("<p>I <3 it <!-- never closed", ["I <3 it"]),
    ("<p>Seen<script>never closed", ["Seen"]),
    ("<p>A<!-- x --!> b<!--> c<!---> d <!-- -- > -->e", ["A b c d e"]),
    ("<title>1 < 2 <b <!-- </TITLE ><p>Seen", ["Seen"]),
    ("<p title=it's>A <a b = \"x>y\" c='>'>b</a><textarea><i>c</textarea>", ["A b", "< i > c"]),
    ("<p>" + "word &amp; " * 30, [" ".join(["word &"] * 30)]),
]


@pytest.mark.parametrize("block", [3, 1000])
@pytest.mark.parametrize(("page", "wanted"), PAGES)
def test_a_page_reads_as_what_a_browser_shows(parsed, monkeypatch, page, wanted, block):
    monkeypatch.setattr(streams, "_PIECE_BYTES", block)
    assert [" ".join(sentence.words) for sentence in parsed(page, "html")] == wanted


@pytest.mark.parametrize(
    "page",
    [
        b"<meta charset=iso-8859-1>caf\xe9\x85",
        b'<META http-equiv="Content-Type" content="text/html; charset=windows-1252">caf\xe9\x85',
        "\ufeff<meta charset=latin1>café…".encode(),
        "<meta charset=utf-16>café…".encode(),
        "<!-- <meta charset=latin1> --><meta charset=utf-8>café…".encode(),
        "café…".encode("utf-16"),
    ],
)
def test_a_page_is_in_the_encoding_that_it_declares(parsed, page):
    assert [sentence.words for sentence in parsed(page, "html")] == [["café", "…"]]


def test_a_field_without_tags_keeps_its_paragraphs_and_its_text():
    def prose(field):
        html.draw(field, drawn := Prose())
        return drawn.taken()

    assert prose("<p>図書\n  館で New\nYork</p>") == "図書館で New York"
    assert prose("One\n\ntwo, if a <b and") == "One\n\ntwo, if a <b and"
    assert prose("<p>One\n\ntwo</p>") == "One two"


def test_a_tag_that_never_ends_has_a_limit(parsed, monkeypatch):
    monkeypatch.setattr(html, "LONGEST_MARKUP", 100_000)
    with pytest.raises(InputError, match="line 2: a tag or a comment passes"):
        parsed("<p>\n<!--" + "x" * 500_000, "html")


@pytest.mark.parametrize("label", ["Shift_JIS", "x-sjis", "windows-31j"])
def test_shift_jis_is_what_browsers_take_it_for(parsed, label):
    for format, head in {
        "html": "<meta charset={}>",
        "xml": "<?xml version='1.0' encoding='{}'?>",
    }.items():
        (sentence,) = parsed(f"{head.format(label)}<p>① 髙</p>".encode("cp932"), format)
        assert sentence.words == ["①", "髙"]


@pytest.mark.parametrize("block", [7, 1000])
def test_offsets_and_lines_point_into_the_page(parsed, monkeypatch, block):
    monkeypatch.setattr(streams, "_PIECE_BYTES", block)
    page = "<h1>Caf&eacute;</h1>\n<!--\n-->\n<p>Tw<b>o</b>  old\n boats &amp; I.</p>\n" * 9
    sentences = parsed(page.replace("\n", "\r\n"), "html")
    found = [(page[own.start : own.end], own.line) for own in wordclass.find("[]", sentences[-2:])]
    words = ["Caf&eacute;", "Tw<b>o", "old", "boats", "&amp;", "I", "."]
    assert found == [*zip(words, [41, 44, 44, 45, 45, 45, 45], strict=True)]
