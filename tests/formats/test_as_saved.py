"""Every reader, on files as people save them."""

import unicodedata

import pytest

from wordclass.core.views import Sentence

WORDS = [["The", "café", "closed", "."], ["We", "left", "."]]
TAGS = [["DT", "NN", "VBD", "."], ["PRP", "VBD", "."]]
PAIRS = [list(zip(*both, strict=True)) for both in zip(WORDS, TAGS, strict=True)]


def laid_out(token, between_tokens, sentence="{}\n"):
    return "".join(
        sentence.format(between_tokens.join(token.format(*p, i) for i, p in enumerate(pairs, 1)), n)
        .replace("$", str(n))
        for n, pairs in enumerate(PAIRS)
    )  # fmt: skip


TAGGED = {
    "conllu": laid_out("{2}\t{0}\t_\t_\t{1}\t_\t_\t_\t_\t_", "\n", "# sent_id = $\n{}\n\n"),
    "vertical": laid_out("{0}\t{1}", "\n", "{}\n\n"),
    "slash": laid_out("{0}/{1}", " "),
    "penn": laid_out("({1} {0})", "\n\t", "(S {})\n"),
    "csv": "sentence,word,xpos\n" + laid_out("$,{0},{1}", "\n"),
    "jsonl": "".join(
        f'{{"words":\t{words}, "xpos": {tags}}}\n'.replace("'", '"')
        for words, tags in zip(WORDS, TAGS, strict=True)
    ),
}
UNTAGGED = {
    "words": laid_out("{0}", " "),
    "lines": "The café closed.\nWe left.\n",
    "paragraphs": "The café closed. We\tleft.\n",
    "text": "The café\nclosed.\n\nWe left.\n",
}
CLEAN = TAGGED | UNTAGGED

FORMS = {
    "clean": lambda text: text,
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\t\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "a space for a tab": lambda text: text.replace("\t", " "),
    "spaces for a tab": lambda text: text.replace("\t", "    "),
}


def expected(format, words=WORDS):
    tags = TAGS if format in TAGGED else [None, None]
    return [Sentence(own, xpos=xpos) for own, xpos in zip(words, tags, strict=True)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("format", CLEAN)
def test_the_result_is_that_of_a_clean_file(parsed, format, form):
    assert parsed(FORMS[form](CLEAN[format]), format) == expected(format)


@pytest.mark.parametrize("format", CLEAN)
def test_decomposed_accents_stay_in_their_word_as_they_were(parsed, format):
    words = [[unicodedata.normalize("NFD", word) for word in own] for own in WORDS]
    assert parsed(unicodedata.normalize("NFD", CLEAN[format]), format) == expected(format, words)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("format", CLEAN)
def test_another_encoding(parsed, format, encoding):
    assert parsed(CLEAN[format].encode(encoding), format, encoding=encoding) == expected(format)


@pytest.mark.parametrize(
    "title", ["Corpus\n", "Harbour corpus\n\n", "My corpus (v2)\nSaved on 01/02/2024\n\n"]
)
@pytest.mark.parametrize("format", TAGGED)
def test_a_title_is_skipped_but_not_silently(parsed, format, title):
    with pytest.warns(UserWarning, match=r"corpus, line \d: skipped '.*' as a title"):
        assert parsed(title + TAGGED[format], format) == expected(format)


@pytest.mark.filterwarnings("ignore:.*skipped")
@pytest.mark.parametrize(
    ("format", "header"),
    [
        ("conllu", "ID\tFORM\tLEMMA\tUPOS\tXPOS\tFEATS\tHEAD\tDEPREL\tDEPS\tMISC\n"),
        ("vertical", "Word\tPOS\n"),
        ("vertical", "Corpus\t\n"),
        ("vertical", "Harbour corpus\t\n\t\nWord\tPOS\n"),
        ("vertical", "Harbour corpus\tversion 2\nSaved\t2024-02-01\n\t\nWord\tPOS\n"),
        ("vertical", "Corpus\tHarbour\ntoken\ttag\n"),
        ("slash", "Texts from the A/B test\n# see https://example.org/corpus\n"),
        ("slash", "*x*x*x*x*\n*x* Copyright: the Harbour/Ferry Board *x*\n\n==========\n"),
        ("csv", "Harbour corpus,,\n,,\n"),
    ],
)
def test_a_header(parsed, format, header):
    assert parsed(header + TAGGED[format], format) == expected(format)


@pytest.mark.parametrize("content", ["", "\ufeff", "\n \n"])
@pytest.mark.parametrize("format", CLEAN)
def test_empty_input_gives_nothing(parsed, format, content):
    assert parsed(content, format) == []
