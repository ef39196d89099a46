from itertools import product

import nltk
import pytest
from nltk.corpus.reader import ConllCorpusReader

from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats import read

CONLL_2003 = """\
-DOCSTART- -X- -X- O

Tickets NNS B-NP O
cost VBP B-VP O
# # B-NP O
4 CD I-NP O
. . O O

# # B-NP O
5 CD I-NP O

"""
SKETCH = """\
<doc id="a&amp;b">
<s>
Boats\tNNS\tboat
<hi rend="x>y">
sink\tVVP\tsink
</hi>
<g/>
.\tSENT\t.
</s>
<s>
<\tSYM\t<unknown>
<s>\tSYM\t<unknown>
</s>
</doc>
"""


def test_conll_2003(pairs):
    assert pairs(CONLL_2003, "vertical") == ["Tickets NNS|cost VBP|# #|4 CD|. .", "# #|5 CD"]


def test_nltk_agrees_on_what_we_read_and_write(parsed, written, saved, monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    sentences = parsed(CONLL_2003, "vertical")
    fresh = written([Sentence(s.words, xpos=s.xpos) for s in sentences], "vertical")
    for text in (CONLL_2003, fresh):
        reader = ConllCorpusReader(str(tmp_path), [saved(text).name], ["words", "pos"])
        theirs = list(filter(None, reader.tagged_sents()))
        assert theirs == [[(t.text, t.xpos) for t in sentence] for sentence in sentences]


def test_markup(pairs, parsed, written):
    assert pairs(SKETCH, "vertical") == ["Boats NNS|sink VVP|. SENT", "< SYM|<s> SYM"]
    conllu = written(parsed(SKETCH, "vertical"), "conllu")
    assert conllu.startswith("# newdoc id = a&b\n# sent_id = 1\n# text = Boats sink.\n")


@pytest.mark.parametrize(
    "text", [CONLL_2003, SKETCH, "ID\tWord\tUPOS\tNote\n# sent_id = 1\n1\tHi\tINTJ\tok\n\n"]
)
def test_other_columns_and_markup_are_written_back(parsed, written, text):
    assert written(parsed(text, "vertical"), "vertical") == text


def test_treetagger_without_markup_ends_sentences_at_sent(pairs):
    text = "Go\tVV\tgo\n!\tSENT\t!\nStop\tVV\tstop\n"
    assert pairs(text, "vertical") == ["Go VV|! SENT", "Stop VV"]


def test_chosen_columns(pairs):
    text = "1\tThe\tthe\tDT\n2\tboats\tboat\tNNS\n3\tsank\tsink\tVBD\n"
    assert pairs(text, "vertical", word_column=2, tag_column=4) == ["The DT|boats NNS|sank VBD"]
    with pytest.raises(InputError, match=r"line 1: column 1 seems to number the words.*--word-col"):
        pairs(text, "vertical")
    with pytest.raises(InputError, match="has no column 5"):
        pairs(text, "vertical", tag_column=5)


def test_a_header_names_the_columns(parsed):
    text = "Sentence\tLemma\tToken\tXPOS\tUPOS\n1\tgo\tGo\tVB\tVERB\n2\tno\tNo\tUH\tINTJ\n"
    assert parsed(text, "vertical") == [
        Sentence(["Go"], ["VERB"], ["VB"], lemmas=["go"]),
        Sentence(["No"], ["INTJ"], ["UH"], lemmas=["no"]),
    ]


def test_an_unknown_header_is_not_taken_for_a_word(pairs):
    text = "Wort\tWortart\nDer\tART\nHund\tNN\n"
    with pytest.raises(InputError, match=r"line 1: .* may be a title or a header"):
        pairs(text, "vertical")
    assert pairs(text, "vertical", word_column="wort", tag_column="Wortart") == ["Der ART|Hund NN"]


def test_a_first_token_that_looks_like_a_header_survives(parsed, written):
    sentences = [Sentence(["word", "s"], xpos=["POS", "X"])]
    assert parsed(written(sentences, "vertical"), "vertical") == sentences


def test_cells_as_a_spreadsheet_saves_them(pairs):
    text = 'so\t\n""""\t``\n","\t","\nNew York\t\n"\t\'\'\n\t\nEnd\tNN\t\n'
    assert pairs(text, "vertical") == ["so None|\" ``|, ,|New York None|\" ''", "End NN"]


@pytest.mark.parametrize("delimiter", ",;")
def test_columns_that_were_saved_as_csv(pairs, delimiter):
    text = "word|tag\nGo|VB\n!|.\n\nNo|UH\n".replace("|", delimiter)
    assert pairs(text, "vertical") == ["Go VB|! .", "No UH"]


def test_a_short_csv_under_a_long_title(pairs):
    text = "My own corpus\nSecond draft\nNot for print\nword,tag\nGo,VB\nhome,NN\n"
    with pytest.warns(UserWarning, match="as a title"):
        assert pairs(text, "vertical") == ["Go VB|home NN"]


def test_one_column_is_words_alone(parsed):
    expected = [Sentence(["word", "#", "New York"]), Sentence(["Go"])]
    assert parsed("word\n#\nNew York\n\nGo\n", "vertical") == expected


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_comments(parsed, gap):
    text = "# made by hand\n# text = #\n#|#\n#tag|NN\n4|CD\n".replace("|", gap)
    (sentence,) = parsed(text, "vertical")
    assert sentence.words == ["#", "#tag", "4"]
    assert sentence.comments == ["# made by hand", "# text = #"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("comment", ["# a b", "# newdoc", "# 12", "#note", "# of the day\t"])
@pytest.mark.parametrize("times", [1, 5, 300])
@pytest.mark.parametrize(
    "data",
    ["Go VB\n# SYM\n", "Go VB O\n# SYM O\n", "Go\tVB\n# SYM\n", "POS\tword\nVB\tGo\nSYM\t#\n"],
)
def test_comments_have_no_say_in_the_layout(pairs, data, times, comment):
    comments = f"{comment}\n" * times
    text = comments + data.replace("\n", "\n" + comments)
    assert pairs(text, "vertical") == ["Go VB|# SYM"]


def test_a_hash_with_a_tag_in_lower_case_is_a_word_among_such_tags(pairs):
    assert pairs("# sym\ngo vb\n# sym\n", "vertical") == ["# sym|go vb|# sym"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# a b\n# a b\nGo\t\nNew York\t\n!\t\n", "Go None|New York None|! None"),
        ("Go VB O\t\n# # O\t\n# a\t\n", "Go VB|# #"),
        ('Go\n""""\n#tag\n', 'Go None|" None|#tag None'),
    ],
)
def test_without_tabs_between_columns_a_last_tab_means_nothing(pairs, text, expected):
    assert pairs(text, "vertical") == [expected]


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_what_is_read_is_written_so_that_it_reads_the_same(parsed, written):
    accepted = 0
    for lines in product(["Go", "# a b", "# #", "New York\t", "up to it\t", "a\tDT"], repeat=3):
        try:
            sentences = parsed("\n".join(lines), "vertical")
        except InputError:
            continue
        assert parsed(written(sentences, "vertical"), "vertical") == sentences, lines
        accepted += 1
    assert accepted > 100


@pytest.mark.parametrize("line", ["dog", "up to it\t", "New York NNP"])
def test_a_line_with_other_columns(parsed, line):
    with pytest.raises(InputError, match=r"line 3: .* does not have 2 columns"):
        parsed(f"a DT\nb NN\n{line}\nc NN\n", "vertical")


def test_a_chosen_column_has_no_other_role(pairs, parsed):
    assert pairs("1\tGo\n2\ton\n", "vertical", word_column=2) == ["Go None|on None"]
    assert pairs("VB\tGo\nRP\ton\n", "vertical", tag_column=1) == ["Go VB|on RP"]
    assert pairs("sent\ttag\nGo\tVB\non\tRP", "vertical", word_column="sent") == ["Go VB|on RP"]
    with pytest.raises(InputError, match="cannot both be in column 2"):
        parsed("1\tGo\n", "vertical", word_column=2, tag_column=2)


@pytest.mark.parametrize("choice", [{"word_column": 1}, {"tag_column": 2}])
@pytest.mark.parametrize(("format", "gap"), [("vertical", "\t"), ("csv", ";")])
def test_the_column_that_is_not_chosen_keeps_its_place(pairs, format, gap, choice):
    assert pairs("Go|VB\non|RP\n".replace("|", gap), format, **choice) == ["Go VB|on RP"]


def test_lemmas_are_not_taken_for_tags(pairs):
    text = "The\tthe\tDT\nboats\tboat\tNNS\nsank\tsink\tVBD\ntoday\ttoday\tNN\n"
    assert pairs(text, "vertical") == pairs(text, "vertical", tag_column=3)
    assert pairs(text, "vertical") == ["The DT|boats NNS|sank VBD|today NN"]


def test_a_table_of_texts_is_not_taken_for_tokens(saved):
    path = saved("id\tbody\n1\tWe left at six.\n2\tThe boat was late.\n", "posts.tsv")
    with pytest.raises(InputError, match=r"line 1: .* whole texts.*--field"):
        list(read(path))
    assert [s.words[0] for s in read(path, field="body")] == ["We", "The"]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_joined_files_may_repeat_their_header(pairs, gap):
    text = f"word{gap}tag\nGo{gap}VB\non{gap}RP\n"
    assert pairs(2 * text, "vertical") == 2 * ["Go VB|on RP"]


def test_a_token_that_would_read_as_a_repeated_header_is_refused(written):
    with pytest.raises(InputError, match="cannot hold as a token"):
        written([Sentence(["word"], xpos=["tag"])], "vertical")


@pytest.mark.parametrize(
    "prose",
    [
        "The old man was seen",
        "The old man was seen\n" * 12,
        "Then I left the house.\nBack in the day, nobody did.\nIt rained.",
        "Hello there.",
    ],
)
def test_prose_between_markup_is_not_taken_for_columns(parsed, prose, recwarn):
    with pytest.raises(InputError, match=r"seems to be prose.*--from text"):
        parsed(f"<text>\n{prose}\n</text>\n", "vertical")


@pytest.mark.parametrize("columns", ["The at\nman nn", "The at the\nman nn man", "The DT the det"])
def test_columns_in_lower_case_are_not_taken_for_prose(parsed, columns):
    assert parsed(columns, "vertical")[0].xpos == [line.split()[1] for line in columns.split("\n")]


@pytest.mark.parametrize("title", ["'a > b'", '"a > b"', "'5\" wide'", '"it\'s"', "it's"])
def test_korps_elements_and_any_quoted_attribute(pairs, parsed, written, title):
    text = (
        f"<text title={title}>\n<paragraph>\n<sentence id='1'>\nGo\tVB\n</sentence>\n"
        "<sentence>\nStay\tVB\n</sentence>\n</paragraph>\n</text>\n"
    )
    assert pairs(text, "vertical") == ["Go VB", "Stay VB"]
    assert written(parsed(text, "vertical"), "vertical") == text
