import random
from xml.etree import ElementTree

import pytest

from wordclass import Sentence
from wordclass.errors import InputError

CORPUS = """\
<text id="a" year="1&amp;2">
<p>
<s n="1">
#\tSYM\t#\tO
AT&amp;T\tNNP\tAT&amp;T\tB&apos;
<g/>
&lt;\t&lt;\t__UNDEF__\tO
</s>
<s>
boats\tNNS\tboat\tO
</s>
</p>
</text>
"""


def test_raw_text_gets_its_structure(parsed, written):
    assert written(parsed("Go, A&B!\n\n<s> On", "text"), "cwb").split("\n")[1:] == [
        *["<p>", "<s>", "Go\t_\t_", "<g/>", ",\t_\t_", "A&amp;B\t_\t_", "<g/>", "!\t_\t_", "</s>"],
        *["</p>", "<p>", "<s>", "&lt;\t_\t_", "<g/>", "s\t_\t_", "<g/>", "&gt;\t_\t_", "On\t_\t_"],
        *["</s>", "</p>", "</text>", ""],
    ]


@pytest.mark.parametrize(
    "content",
    [CORPUS, CORPUS.replace("\n", " \r\n\r\n"), CORPUS.replace("\t", " "), f"\ufeff{CORPUS}"[:-1]],
)
def test_reading_undoes_the_escapes(parsed, written, content):
    first, second = sentences = parsed(content, "cwb")
    assert (first.words, first.xpos) == (["#", "AT&T", "<"], ["SYM", "NNP", "<"])
    assert (first.lemmas, second.lemmas, second.document) == (["#", "AT&T", None], ["boat"], "a")
    assert written(sentences, "text") == "# AT&T< boats\n"
    assert written(sentences, "cwb") == CORPUS.replace("__UNDEF__", "_")


def test_a_file_without_structure_gains_it(parsed, written):
    sentences = parsed("Go\tVV\n.\tSENT\nOn\tRB\n", "cwb")
    assert written(sentences, "cwb").split("\n")[1:] == [
        *["<s>", "Go\tVV", ".\tSENT", "</s>", "<s>", "On\tRB", "</s>", "</text>", ""]
    ]


@pytest.mark.parametrize("format", ["cwb", "vertical"])
def test_the_numbers_of_words_are_not_taken_for_tags(pairs, format):
    content = "<s>\nNews\t1\tNN\n</s>\n<s>\nWe\t1\tPRP\nleft\t2\tVBD\n.\t3\t.\n</s>\n"
    with pytest.raises(InputError, match=r"line 2: column 2 seems to number .* --tag-column"):
        pairs(content, format)
    assert pairs(content, format, tag_column=3) == ["News NN", "We PRP|left VBD|. ."]


def test_lemmas_before_tags_are_not_misread(parsed):
    content = "<s>\nboats\tboat\tNNS\nsink\tsink\tVBP\nslowly\tslowly\tRB\n</s>\n"
    (sentence,) = parsed(content, "cwb")
    assert parsed(content, "cwb", tag_column=3) == [sentence]
    assert (sentence.xpos[0], sentence.lemmas[0]) == ("NNS", "boat")


def test_any_word_stays_text_and_comes_back(parsed, written):
    chance = random.Random(0)
    odd = ["<s>", "</text>", "<g/>", "&amp;", "&", '"a"', "#", "word", "-DOCSTART-", "a b", "&#60;"]
    sentences = [Sentence(["boats"], xpos=["NNS"], lemmas=["boats"])]
    for _ in range(50):
        words = chance.choices(odd, k=chance.randint(1, 5))
        sentences.append(Sentence(words, xpos=chance.choices(odd, k=len(words)), lemmas=words))
    text = written(sentences, "cwb")
    assert len(ElementTree.fromstring(text).findall("s")) == len(sentences)
    again = parsed(text, "cwb")
    assert again == sentences and all(sentence.lemmas for sentence in again)


def test_fields_whose_names_fall_together_are_all_kept(parsed, written):
    table = "id,автор,год,Year,year,body\n7,A,B,C,D,Go"
    top = written(parsed(table, "csv", field="body"), "cwb").partition("\n")[0]
    assert top == '<text id="7" _="A" __3="B" year="C" year_5="D">'
