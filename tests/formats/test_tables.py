"""jsonl and csv as corpora. Their records are tested with the commands."""

import csv
import io
import json

import pandas
import pytest

from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.jobs import records_in
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input

SENTENCES = [
    Sentence(["Café", ",", '"'], ["NOUN", "PUNCT", None], ["NN", ",", "''"]),
    Sentence(["Go"]),
]


def test_pandas_reads_our_csv(written):
    table = pandas.read_csv(io.BytesIO(written(SENTENCES, "csv").encode()), keep_default_na=False)
    assert list(table.columns) == ["sentence", "word", "upos", "xpos", "feats", "lemma"]
    assert table.word.tolist() == ["Café", ",", '"', "Go"]
    assert table.sentence.tolist() == [1, 1, 1, 2]


def test_a_spreadsheet_finds_no_formula_and_we_find_the_words(written, parsed):
    words = ["=1+1", "+1", "-3", "@home", "'=x", "'s"]
    sentences = [Sentence(words, xpos=["-LRB-"] * 6)]
    text = written(sentences, "csv")
    assert text.startswith("\ufeffsentence,") and text.endswith("\r\n")
    rows = list(csv.reader(io.StringIO(text)))[1:]
    assert [row[1] for row in rows] == ["'=1+1", "'+1", "'-3", "'@home", "''=x", "'s"]
    assert parsed(text, "csv") == sentences


@pytest.mark.parametrize(
    "text",
    [
        'word,tag\nHi,UH\n",",","\n,\nGo,VB\n',
        "Token;POS\nHi;UH\n,;,\n\nGo;VB\n",
        "sep=|\nPOS|Word\nUH|Hi\n,|,\n|\nVB|Go\n",
        'text, xpos,\nHi, UH,\n",", "," \n\nGo, VB\n',
        'Sentence #,Word,POS,Tag\nS1,Hi,UH,O\n\n,",",",",O\nS2,Go,VB,O\n',
        "doc\tsentence\tword\ttag\na\t1\tHi\tUH\na\t1\t,\t,\nb\t1\tGo\tVB\n",
        'sentence_id,sentence,token,xpos\n1,x,Hi,UH\n1,x,",",","\n2,x,Go,VB\n',
        '"My\ncorpus"\n"row\nnumber",word,tag,"checked\n\nby"\n1,Hi,UH\n2,",",","\n\n3,Go,VB\n',
    ],
)
@pytest.mark.filterwarnings("ignore:.*as a title")
def test_csv_as_people_save_it(pairs, text):
    assert pairs(text, "csv") == ["Hi UH|, ,", "Go VB"]


def test_csv_without_a_header_needs_its_columns_chosen(pairs):
    assert pairs("UH;Hi\nVB;go\n", "csv", word_column=2, tag_column=1) == ["Hi UH|go VB"]
    with pytest.raises(InputError, match=r"line 1: .*--word-column.*--field"):
        pairs("UH;Hi\nVB;go\n", "csv")


def test_other_columns_and_fields_are_written_back(parsed, written):
    table = "\ufeffSentence,Word,POS,score\r\ns7,Hi,UH,-1.5\r\n"
    assert written(parsed(table, "csv"), "csv") == table
    line = '{"id": 7, "tokens": ["Hi"], "pos_tags": ["UH"], "ner": [0]}\n'
    assert written(parsed(line, "jsonl"), "jsonl") == line
    assert parsed(line, "jsonl", input_tags="upos") == [Sentence(["Hi"], upos=["UH"])]


@pytest.mark.parametrize(
    ("format", "text", "texts"),
    [
        ("csv", 'id,text,"How was\nit?"\n1,Hi,good\n', ["Hi"]),
        ("csv", 'id\ttext\n1\t"Hi" I said\n2\tGo\n', ['"Hi" I said', "Go"]),
        ("csv", 'id\ttext\n1\t"Hi\n2\tGo"\n3\t"No\n', ['"Hi', 'Go"', '"No']),
        ("csv", 'id\ttext\n1\t"Hi\n""you"""\n', ['Hi\n"you"']),
        ("csv", 'text\nHi, you\nNo; go\n"So, ""go"""\n', ["Hi, you", "No; go", 'So, "go"']),
        ("jsonl", '{"text": "42"}\n{"text": NaN}\n', ["42", None]),
    ],
)
def test_records_as_people_save_them(saved, format, text, texts):
    records = records_in(Input(saved(text)), format, Reading(field="text"), None)
    assert [record.texts[0].text for record in records] == texts


def test_a_title_may_be_the_fields_name(parsed):
    with pytest.warns(UserWarning, match="line 1: skipped 'Text'"):
        assert parsed("Text\n\nid,text\n1,Hi\n", "csv", field="text")[0].words == ["Hi"]


def test_class_numbers_can_be_passed_over(parsed, written):
    line = '{"tokens": ["Hi"], "pos_tags": [22]}\n'
    with pytest.raises(InputError, match=r"line 1: .*--word-column alone"):
        parsed(line, "jsonl")
    assert written(parsed(line, "jsonl", word_column="tokens"), "jsonl") == line


def test_jsonl_holds_any_word(written, parsed):
    sentences = [
        Sentence(["", "a\nb", "\ud800", "\u2028"], xpos=["A", None, "B C", "X"]),
        Sentence([]),
    ]
    text = written(sentences, "jsonl")
    assert [json.loads(line)["words"] for line in text.splitlines()] == [sentences[0].words, []]
    assert parsed(text, "jsonl") == sentences


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("csv", "word,tag\na,DT\n,,,\n,,PUNCT\n", "line 4: the row has 3 cells"),
        ("csv", 'word,tag\na,DT\n",X\nb,NN\n', "line 3: a quotation mark"),
        ("csv", 'word,tag\n",X\nb,NN\n",X\n', "line 2: a quotation mark"),
        ("csv", 'word,tag\n"a"b,X\n', "line 2: a cell goes on after its closing quotation mark"),
        ("csv", "word,tag\na,DT\n,NN\n", "line 3: column 1 has no word"),
        ("csv", "text,tags\nIt is a day.,news\n", "line 2: .* a whole text. Give --field"),
        ("jsonl", '{"words": ["a"]}\n{"words": [', "line 2: not valid JSON"),
        ("jsonl", '["a"]', "line 1: each line must be one JSON object"),
        ("jsonl", '{"text": "a"}', "line 1: no list of words.*--field"),
        ("jsonl", '{"words": [1]}', "line 1: 'words' must be a list of strings"),
        ("jsonl", '{"words": ["a"], "upos": []}', "line 1: 'upos' must hold"),
        pytest.param("jsonl", '{"a":' * 100_000, "line 1: .* nested too deeply", id="deep"),
    ],
)
def test_a_malformed_row_is_named(parsed, format, text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, format)


@pytest.mark.parametrize("format", ["csv", "vertical", "jsonl"])
@pytest.mark.parametrize(
    ("pos", "tag", "upos", "xpos"),
    [
        ("PROPN VERB", "NNP VBZ", ["PROPN", "VERB"], ["NNP", "VBZ"]),
        ("NNP VBZ", "B-geo O", None, ["NNP", "VBZ"]),
        ("NNP VBZ", "place none", None, ["NNP", "VBZ"]),
        ("1 2", "NNP VBZ", None, ["NNP", "VBZ"]),
    ],
)
def test_the_cells_tell_pos_from_tag(parsed, format, pos, tag, upos, xpos):
    table = {"word": ["Oslo", "sleeps"], "POS": pos.split(), "Tag": tag.split()}
    rows = [table, *zip(*table.values(), strict=True)]
    text = "\n".join(map(("," if format == "csv" else "\t").join, rows))
    (sentence,) = parsed(json.dumps(table) if format == "jsonl" else text, format)
    assert (sentence.upos, sentence.xpos) == (upos, xpos)
