import pytest

from wordclass.core import tagsets
from wordclass.core.views import Sentence
from wordclass.errors import InputError

BOTH = Sentence(
    ["Cats", "can", "not", "swim", "far", "!"],
    upos=["NOUN", "AUX", "PART", "VERB", "ADV", "PUNCT"],
    xpos=["NNS", "MD", "RB", "VB", "RB", "."],
)


def test_the_twelve_universal_tags():
    groups = {
        "VERB": "VB VBD VBG VBN VBP VBZ MD",
        "NOUN": "NN NNS NNP NNPS",
        "PRON": "PRP PRP$ WP WP$",
        "ADJ": "JJ JJR JJS",
        "ADV": "RB RBR RBS WRB",
        "ADP": "IN",
        "CONJ": "CC",
        "DET": "DT EX PDT WDT",
        "NUM": "CD",
        "PRT": "POS RP TO",
        "X": "FW LS SYM UH ADD AFX GW",
        ".": ". , : `` '' ( ) -LRB- -RRB- # $ HYPH NFP",
    }
    expected = {tag: group for group, tags in groups.items() for tag in tags.split()}
    assert {tag: tagsets.universal12(tag) for tag in tagsets.PENN} == expected
    assert tagsets.UNIVERSAL12.keys() == groups.keys()
    assert tagsets.universal12("nn-tl") is tagsets.universal12(None) is None


def test_wordnet_follows_penn_tags_or_else_upos():
    assert tagsets.tags_in(BOTH, "wordnet") == ["n", None, "r", "v", "r", None]
    assert [tagsets.wordnet(tag, "other") for tag in ("PROPN", "ADJ", "DET")] == ["n", "a", None]


def test_every_example_marks_one_word():
    assert len(tagsets.UPOS) == 17
    for name, glossary in tagsets.GLOSSARIES.items():
        assert all(tagsets.describe(tag, name)[1].count("*") == 2 for tag in glossary)
    assert tagsets.describe("VBZ")[0] == "verb, present, third person singular"
    assert tagsets.describe("ZZZ") is None


def test_one_tag_formats_show_xpos_or_else_upos(written):
    assert written([BOTH], "slash").startswith("Cats/NNS can/MD")
    assert written([BOTH], "slash", tagset="universal12").startswith("Cats/NOUN can/VERB")
    assert written([BOTH], "slash", tagset="wordnet").startswith("Cats/n can/_")
    stray = Sentence(BOTH.words, BOTH.upos, ["NNS", *[None] * 5])
    assert written([stray, BOTH], "slash").count("Cats/NOUN can/AUX") == 2


@pytest.mark.parametrize("format", ["slash", "vertical", "conllu", "jsonl", "csv", "html"])
@pytest.mark.parametrize(
    ("sentence", "tagset", "mend"),
    [
        (Sentence(["Go"], xpos=["VB"]), "upos", "`wordclass tag`"),
        (Sentence(["Go"], xpos=["VERB"]), "upos", "To predict them"),
        (Sentence(["Go"], xpos=["VERB"]), "wordnet", "To predict them"),
        (Sentence(["Go"], xpos=["vb"]), "universal12", "`wordclass tag`"),
        (Sentence(["Go"], upos=["VERB"]), "penn", "`wordclass tag`"),
    ],
)
def test_a_mapping_that_does_not_exist_is_refused(written, format, sentence, tagset, mend):
    with pytest.raises(InputError, match=f"no mapping .*{mend}"):
        written([sentence], format, tagset=tagset)
