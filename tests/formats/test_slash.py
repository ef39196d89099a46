import nltk
import pytest
from nltk.corpus.reader import ChunkedCorpusReader, TaggedCorpusReader
from nltk.tag import str2tuple

from wordclass.core.views import Sentence
from wordclass.errors import InputError

POS = r"""
======================================

[ The/DT ferry/NN ]
was/VBD sold/VBN|JJ for/IN
[ $/$ 2/CD 1\/2/CD million/CD ]
./.


[ The/DT crew/NN ]

[ that/WDT ]
stayed/VBD (/( briefly/RB )/) said/VBD ``/`` no/UH ./.
''/''
======================================
[ A/DT headline/NN ]
======================================
Stop/VB ./. Go/VB
"""
BROWN = """
\tThe/at Harbor/nn-tl didn't/dod* sell/vb its/pp$ 2-1/2/cd boats/nns ./.


\t``/`` It's/pps+bez late/jj ''/'' ./.
"""


def test_the_pos_layout(pairs):
    assert pairs(POS, "slash") == [
        "The DT|ferry NN|was VBD|sold VBN|for IN|$ $|2 CD|1/2 CD|million CD|. .",
        "The DT|crew NN|that WDT|stayed VBD|( (|briefly RB|) )|said VBD|`` ``|no UH|. .|'' ''",
        "A DT|headline NN",
        "Stop VB|. .",
        "Go VB",
    ]


def test_the_pos_layout_is_known_before_its_first_bracket(pairs):
    assert pairs("Then/RB\n\n[ it/PRP ]\nsank/VBD ./.\n", "slash") == [
        "Then RB|it PRP|sank VBD|. ."
    ]


def test_brown_is_read_as_nltk_reads_it(parsed):
    expected = [list(map(str2tuple, line.split())) for line in BROWN.split("\n") if line]
    sentences = parsed(BROWN, "slash")
    assert [[(t.text, t.xpos.upper()) for t in sentence] for sentence in sentences] == expected
    assert sentences[0].xpos[:3] == ["at", "nn-tl", "dod*"]


def test_otherwise_a_line_is_a_sentence_whatever_its_tags(pairs):
    assert pairs("Hi/UH ./. Go/VB\nnow/RB\n", "slash") == ["Hi UH|. .|Go VB", "now RB"]


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_an_underlined_title_is_not_the_pos_layout(pairs):
    assert pairs("Harbour\n=======\nHi/UH\nGo/VB\n", "slash") == ["Hi UH", "Go VB"]


@pytest.mark.parametrize("separator", "/_|")
def test_the_separator_is_recognised(pairs, separator):
    text = "1/2 CD,a_b NN,/ SYM,_ NFP,| NFP,and CC"
    line = " ".join(token.replace(" ", separator) for token in text.split(","))
    assert pairs(line, "slash") == [text.replace(",", "|")]


def test_any_other_separator_is_named(pairs, written):
    assert pairs("a#DT C##NNP", "slash", separator="#") == ["a DT|C# NNP"]
    assert (
        written([Sentence(["a", "b"], xpos=["S/N", None])], "slash", separator="_") == "a_S/N b__\n"
    )


def test_a_bar_inside_a_tag_of_another_tag_set_stays(parsed):
    assert parsed("hus/NN|NEU|SIN old/JJ|NN", "slash")[0].xpos == ["NN|NEU|SIN", "JJ"]


def test_only_what_would_be_misread_is_escaped(written, parsed):
    sentence = Sentence(["1/2", "New York", "\\", "C:\\x", "a\\/b"], xpos=["X"] * 5)
    text = written([sentence], "slash")
    assert text == r"1/2/X New\ York/X \/X C:\x/X a\\/b/X" + "\n"
    assert parsed(text, "slash") == [sentence]


@pytest.mark.parametrize("tag", ["S/NP", "a b", "JJ|NN", "a\\"])
def test_a_tag_that_would_be_misread_is_refused(written, tag):
    with pytest.raises(InputError, match="sentence 1: slash cannot hold the tag"):
        written([Sentence(["a"], xpos=[tag])], "slash")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a/DT\nthe/DT dog", "line 2: 'dog' is not of the form word/TAG"),
        ("the/DT dog barks\na/DT", "line 1: 'dog'"),
        ("a/DT\ndog/", "line 2: 'dog/'"),
        ("Just prose.\nMore of it.", "line 1: 'Just'"),
    ],
)
def test_a_word_without_a_tag(parsed, text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, "slash")


@pytest.mark.parametrize("text", ["1/2_CD", "1/2|CD", "1/2/CD|JJ"])
def test_known_tags_settle_a_tie_between_separators(pairs, text):
    assert pairs(text, "slash") == ["1/2 CD"]


def test_a_no_break_space_stays_in_a_word_but_hides_no_token(pairs, written):
    assert pairs("1\xa01/2/CD", "slash") == ["1\xa01/2 CD"]
    with pytest.raises(InputError, match=r"line 1: .* no-break space after a tag"):
        pairs("a/DT\xa0dog/NN", "slash")
    with pytest.raises(InputError, match="cannot hold the no-break space"):
        written([Sentence(["a/DT\xa0dog"], xpos=["NN"])], "slash")


def test_nltk_reads_the_same_from_the_pos_layout_and_from_what_we_write(
    parsed, written, saved, monkeypatch, tmp_path
):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    text = "[ The/DT ferry/NN ]\ncost/VBD\n[ $/$ 2/CD ]\n./.\n\n[ 1/2/CD ]\n(/( sank/VBD )/) ./.\n"
    sentences = parsed(text, "slash")
    ours = [[(token.text, token.xpos) for token in sentence] for sentence in sentences]
    chunked = ChunkedCorpusReader(str(tmp_path), [saved(text).name])
    assert list(chunked.tagged_words()) == ours[0] + ours[1]
    flat = TaggedCorpusReader(str(tmp_path), [saved(written(sentences, "slash")).name])
    assert list(flat.tagged_sents()) == ours
