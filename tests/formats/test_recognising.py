"""What a file's cells hold, where nothing names it."""

import json
from itertools import permutations

import pytest

import wordclass
from wordclass import Sentence
from wordclass.errors import InputError

WORDS = ["The", "geese", "flew", "over", "Rome", "."]
COLUMNS = {
    "upos": ["DET", "NOUN", "VERB", "ADP", "PROPN", "PUNCT"],
    "xpos": ["DT", "NNS", "VBD", "IN", "NNP", "."],
    "feats": ["PronType=Art", "Number=Plur", "Tense=Past", "_", "Number=Sing", "_"],
    "lemma": ["the", "goose", "fly", "over", "Rome", "."],
}
UPOS, XPOS = COLUMNS["upos"], COLUMNS["xpos"]
ONE_TAG = ("slash", "vertical", "cwb", "csv", "jsonl", "penn")


def one_tag(format, tags, words=WORDS):
    if format == "jsonl":
        return json.dumps({"tokens": words, "tags": tags}) + "\n"
    token, whole = {
        "slash": ("{}/{} ", "{}\n"),
        "vertical": ("{}\t{}\n", "{}\n"),
        "cwb": ("{}\t{}\n", "<s>\n{}</s>\n"),
        "csv": ("{},{}\n", "word,pos\n{}"),
        "penn": ("({1} {0})", "(S {})\n"),
        "xml": ('<w pos="{1}">{0}</w> ', "<p><s>{}</s></p>"),
    }[format]
    return whole.format("".join(map(token.format, words, tags)))


@pytest.mark.parametrize("format", [*ONE_TAG, "xml"])
def test_universal_tags_are_upos_unless_the_user_says_otherwise(parsed, format):
    assert parsed(one_tag(format, UPOS), format) == [Sentence(WORDS, upos=UPOS)]
    assert parsed(one_tag(format, UPOS), format, input_tags="xpos") == [Sentence(WORDS, xpos=UPOS)]
    assert parsed(one_tag(format, XPOS), format) == [Sentence(WORDS, xpos=XPOS)]


@pytest.mark.parametrize("case", [str.lower, str.title])
@pytest.mark.parametrize("format", ONE_TAG)
def test_universal_tags_may_be_in_any_case(parsed, format, case):
    assert parsed(one_tag(format, list(map(case, UPOS))), format) == [Sentence(WORDS, upos=UPOS)]


@pytest.mark.parametrize("empty", ["", "_"])
@pytest.mark.parametrize("format", ["vertical", "cwb"])
def test_tags_may_follow_an_empty_column(parsed, format, empty):
    def read(*columns):
        cells = ["\t".join([empty, *tags]) for tags in zip(*columns, strict=True)]
        return parsed(one_tag(format, cells), format)

    stts = ["ART", "NN", "VVFIN", "APPR", "NE", "$."]
    assert read(XPOS) == [Sentence(WORDS, xpos=XPOS)]
    assert read(stts) == [Sentence(WORDS, xpos=stts)]
    assert read(UPOS, XPOS) == [Sentence(WORDS, UPOS, XPOS)]
    names = ["O", "B-A", "I-A", "B-B", "I-B", "O"]
    assert read(names) == [Sentence(WORDS, entity_labels=names)]


def test_a_few_tags_of_any_set_before_words_are_refused(parsed):
    with pytest.raises(InputError, match="its tags seem to be words"):
        parsed("ART\tDer\nNN\tHund\nVVFIN\tsieht\nART\tdie\nNN\tKatze\n", "vertical")


def test_words_in_capitals_are_not_taken_for_lemmas(parsed):
    (own,) = parsed("RIO\tRio\tNE\nist\tsein\tVAFIN\nROM\tRom\tNE\n", "vertical")
    assert own.words == ["RIO", "ist", "ROM"]


def test_the_file_decides_and_not_one_sentence(parsed):
    stts = parsed("Ja/ADV\nDer/ART Hund/NN bellt/VVFIN\nSo/ADV\n", "slash")
    assert [own.upos for own in stts] == [None] * 3
    assert parsed("Dogs/NOUN ran/VERB off/PRT fast/ADV\n", "slash")[0].upos is None
    slipped = parsed("a/_\n" * 300 + "Dogs/NUON\n" + one_tag("slash", UPOS), "slash")
    assert [own.upos for own in slipped[-2:]] == [["NUON"], UPOS]


def test_pos_beside_xpos_is_upos_if_it_is_universal(parsed):
    assert parsed("word,pos,xpos\nGo,VERB,VB\n", "csv") == [Sentence(["Go"], ["VERB"], ["VB"])]
    assert parsed("word,pos,xpos\nGo,1,VB\n", "csv") == [Sentence(["Go"], xpos=["VB"])]


@pytest.mark.parametrize("cell", ["NA", "#N/A", "NaN", "NULL", "None", "#REF!"])
@pytest.mark.parametrize("format", ONE_TAG)
def test_a_missing_value_is_no_tag(parsed, format, cell):
    for name, tags in (("upos", UPOS), ("xpos", XPOS), ("xpos", ["ART", "NN", "VVFIN"] * 2)):
        found = parsed(one_tag(format, [tags[0], cell, *tags[2:]]), format)
        assert found == [Sentence(WORDS, **{name: [tags[0], None, *tags[2:]]})]


def test_missing_values_in_named_columns_and_words_that_look_like_them(parsed):
    text = "token,lemma,upos,xpos,feats\nNA,NA,PROPN,NA,NA\nnulls,null,NA,NA,A=B\nname,NA,X,NA,NA\n"
    (own,) = parsed(text, "csv")
    assert (own.words, own.lemmas) == (["NA", "nulls", "name"], ["NA", "null", None])
    assert (own.upos, own.xpos, own.feats) == (["PROPN", None, "X"], None, ["_", "A=B", "_"])


@pytest.mark.parametrize("format", ONE_TAG)
def test_na_stays_in_a_tag_set_that_has_it(parsed, format):
    for tags in (["NP", "JKS", "NA", "NNG", "VV", "SF"], ["LB", "NA", "VTHOG", "SVS", "NSE", "ZE"]):
        assert parsed(one_tag(format, tags), format)[0].xpos == tags


@pytest.mark.parametrize("format", ["vertical", "cwb"])
def test_tags_before_words_are_read_right(parsed, format):
    assert parsed(one_tag(format, WORDS, XPOS), format) == [Sentence(WORDS, xpos=XPOS)]
    assert parsed(one_tag(format, WORDS, UPOS), format) == [Sentence(WORDS, upos=UPOS)]


@pytest.mark.parametrize("format", ONE_TAG)
def test_words_are_never_taken_for_tags(parsed, format):
    words, tags = [f"mot{letter}" for letter in "abcdefghijklmnopqrstuvwx"], ["nc", "vb"] * 12
    with pytest.raises(InputError, match="its tags seem to be words, as 'mota' is the tag of 'nc'"):
        parsed(one_tag(format, words, tags), format)
    assert parsed(one_tag(format, words, tags), format, input_tags="xpos")[0].xpos == words


@pytest.mark.parametrize("format", ["vertical", "cwb"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_any_columns_that_we_write_are_read_back(parsed, written, format, count):
    whole = Sentence(WORDS, *COLUMNS.values())
    for names in permutations(COLUMNS, count):
        (own,) = parsed(written([whole], format, columns=names), format)
        expected = [COLUMNS[name] if name in names else None for name in COLUMNS]
        assert [own.upos, own.xpos, own.feats, own.lemmas] == expected, names


@pytest.mark.parametrize("xpos", [["ART", "NN", "VVFIN", "APPR", "NE", "$."], None])
def test_xpos_of_any_tag_set_is_known_by_its_place(parsed, written, xpos):
    whole = Sentence(WORDS, UPOS, xpos, lemmas=COLUMNS["lemma"])
    for columns in ("upos,xpos,lemma", "lemma,upos,xpos"):
        assert parsed(written([whole], "cwb", columns=columns), "cwb") == [whole]


def test_features_that_start_late_are_read(parsed, written):
    bare = Sentence(WORDS, UPOS, XPOS, lemmas=COLUMNS["lemma"])
    corpus = [*[bare] * 40, Sentence(WORDS, *COLUMNS.values())]
    assert parsed(written(corpus, "cwb", columns=list(COLUMNS)), "cwb") == corpus


@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}\n", "{2}\t{0}\t{1}\n"])
def test_lemmas_before_words_are_read_right(parsed, row):
    rows = [("the", "The", "DT"), ("boat", "boats", "NNS"), ("sink", "sank", "VBD")]
    (own,) = parsed("".join(row.format(*cells) for cells in rows), "vertical")
    assert (own.words, own.lemmas) == (["The", "boats", "sank"], ["the", "boat", "sink"])


def test_a_missing_sentence_number_means_as_above(pairs):
    assert pairs("sent,word,pos\n1,Go,VB\nNA,on,RP\n2,Go,VB\n", "csv") == ["Go VB|on RP", "Go VB"]


@pytest.mark.parametrize(
    "other", ["O O O O B-LOC O", "det nsubj root case obl punct", "les oies ont sur Rom !"]
)
def test_other_labels_in_that_place_are_left_alone(parsed, written, other):
    rows = zip(WORDS, UPOS, other.split(), COLUMNS["lemma"], strict=True)
    text = "".join("\t".join(row) + "\n" for row in rows) + "\n"
    assert written(wordclass.load().tag_sentences(parsed(text, "vertical")), "vertical") == text
