import pickle

import pytest
from text.splitting import shown

import wordclass
from wordclass.errors import Error, InputError, MissingFileError
from wordclass.splitting import TOKENIZERS, Tokenizer
from wordclass.splitting.lexicon import read_lexicon

FILE = """# ours
keep = ["Wi-Fi", "New  York ", ""]
Abbreviations = ["intl"]

[tags]
Xerox = "PROPN"
"go-to" = ["ADJ", "NN VB"]
"""


@pytest.mark.parametrize(
    "saved", [FILE, "\ufeff" + FILE, FILE.replace("\n", " \r\n"), FILE.strip()], ids=range(4)
)
def test_a_file_reads_as_its_dict_does(saved, tmp_path):
    path = tmp_path / "lexicon.toml"
    path.write_bytes(saved.encode())
    lexicon = read_lexicon(path)
    assert lexicon.keep == ("Wi-Fi", "New York", "Xerox", "go-to")
    assert lexicon.tags == {"Xerox": ("PROPN",), "go-to": ("ADJ", "NN", "VB")}
    parts = {"keep": ["Wi-Fi", "New York"], "abbreviations": "intl", "tags": lexicon.tags}
    assert lexicon == read_lexicon(parts) == pickle.loads(pickle.dumps(lexicon))


def test_tags_hold_for_either_spelling_of_an_accent():
    assert set(read_lexicon({"tags": {"é": "X"}}).tags) == {"é", "e\u0301"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\nXerox\tPROPN", "line 2.*TOML"),
        (b'\nkeep = ["\xe9"]', "line 2: not UTF-8"),
        (b'Xerox = "PROPN"', "'xerox' is not a part"),
        (b"keep = [1]", "expected strings"),
        (b'tags = ["NOUN"]', "each word its tags"),
        (b"[tags]\nXerox = []", "has no tags"),
        (b'[tags]\nNode.js = "PROPN"', "put quotes"),
        (b'keep = ["%s"]' % (b"a" * 201), "over 200"),
        (b'multiwords = ["du"]', "each token its words"),
        (b'[multiwords]\ndu = "de"', "two words or more"),
        (b'[multiwords]\na.b = "a b"', "put quotes"),
        (b"keep = " + b"[" * 5000, "TOML"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named(content, message, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(content)
    with pytest.raises(Error, match=f"mine.toml.*{message}"):
        read_lexicon(path)


def test_missing_and_huge_files(tmp_path, monkeypatch):
    path = tmp_path / "mine.toml"
    with pytest.raises(MissingFileError):
        read_lexicon(path)
    monkeypatch.setattr("wordclass.splitting.lexicon.LARGEST_FILE", 10)
    path.write_text(FILE)
    with pytest.raises(InputError, match="at most"):
        read_lexicon(path)


@pytest.mark.parametrize("name", TOKENIZERS)
def test_kept_strings_are_one_token(name):
    tokenizer = Tokenizer(name, ["Wi-Fi", "New York", "New York City", "Yahoo!", "café-bar"])
    batch = tokenizer.split("(Wi-Fi), Wi-Fix New York City, New Yorker Yahoo! cafe\u0301-bar")
    assert "|".join(batch.words.values()) == (
        "(|Wi-Fi|)|,|Wi|-|Fix|New York City|,|New|Yorker|Yahoo!|cafe\u0301-bar"
    )
    assert len(batch.bounds) == 2


@pytest.mark.parametrize("name", TOKENIZERS)
def test_abbreviations_end_no_sentence(name):
    text = "Intl. Trade and intl. Law"
    assert shown(text, Tokenizer(name, abbreviations=["intl"])) == text
    assert shown(text, Tokenizer(name)) == "Intl . | Trade and intl . | Law"


def test_kept_strings_break_nothing_else():
    tokenizer = Tokenizer("english", ["wound", "Wi-Fi", "."])
    assert shown("See www.a.org/wound now. Wi-Fi's wound's", tokenizer) == (
        "See www.a.org/wound now . | Wi-Fi+'s wound+'s"
    )


def test_a_tagger_keeps_and_tags_the_lexicons_words_and_no_other_tagger_does(tmp_path):
    text = "My go-to diner in New\nYork runs an intl. Menu"
    parts = {"abbreviations": ["intl"], "tags": {"go-to": "UH", "New York": "X", "runs": "NOUN"}}
    tagger = pickle.loads(pickle.dumps(wordclass.load(lexicon=parts)))
    (sentence,) = tagger.tag(text).sentences
    tokens = {text[token.start : token.end]: token for token in sentence}
    assert list(tokens) == [
        "My",
        "go-to",
        "diner",
        "in",
        "New\nYork",
        "runs",
        "an",
        "intl.",
        "Menu",
    ]
    assert (tokens["go-to"].upos, tokens["New\nYork"].upos) == ("INTJ", "X")
    assert tagger.tag_words(["She", "runs", "."]).upos[1] == "NOUN"
    wordclass.write([sentence], tmp_path / "out.tsv")
    assert next(wordclass.read(tmp_path / "out.tsv")).words[4] == "New York"

    assert "go-to" not in wordclass.tag(text).sentences[0].words
    assert wordclass.load().tag_words(["She", "runs", "."]).upos[1] == "VERB"


def test_several_tags_leave_the_choice_to_the_model():
    tagger = wordclass.load(lexicon={"tags": {"blick": ["NOUN", "VERB"]}})
    tagged = tagger.tag_texts(["We must blick it.", "We saw a blick."])
    assert [t.upos for doc in tagged for t in doc.tokens if t.text == "blick"] == ["VERB", "NOUN"]


def test_a_kept_phrase_crosses_no_paragraph():
    tokenizer = Tokenizer("english", ["New York"])
    assert shown("New\n\nYork", tokenizer) == "New | York"
    assert shown("New\nYork", tokenizer, "paragraphs") == "New | York"
    assert shown("New\nYork\nis", tokenizer) == "New\nYork is"


def test_a_tag_that_the_model_lacks_is_named():
    with pytest.raises(InputError, match="'NOUNS', which the model lacks"):
        wordclass.load(lexicon={"tags": {"a": "NOUNS"}})
    with pytest.raises(InputError, match=r"move its line above \[tags\]"):
        wordclass.load(lexicon={"tags": {"keep": ["Wi-Fi"]}})


@pytest.mark.parametrize("content", ['[tags]\nferry = "NUON"', "keep = " + "9" * 5000, "keep = 1"])
def test_a_bad_lexicon_is_named(tmp_path, content):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(wordclass.Error, match=r"mine\.toml: "):
        wordclass.load(lexicon=tmp_path / "mine.toml")


def test_a_saved_model_keeps_its_lexicons_and_takes_more(tmp_path):
    lexicons = [{"keep": "Wi-Fi", "lemmas": {"kine": "ox"}}, {"lemmas": {"kine": "cow"}}]
    wordclass.load(lexicon=lexicons).save(tmp_path / "mine")
    tagger = wordclass.load(tmp_path / "mine", lexicon={"tags": {"go-to": "ADJ"}})
    (sentence,) = tagger.tag("The go-to Wi-Fi kine").sentences
    assert (sentence.upos[1], sentence.words[2], sentence.lemmas[3]) == ("ADJ", "Wi-Fi", "cow")


@pytest.mark.parametrize("words", [["de", "le"], "de  le"])
def test_a_lexicon_adds_multiword_tokens(words):
    tagger = wordclass.load(lexicon={"multiwords": {"du": words, "y'all": ["y'", "all"]}})
    tokens = list(tagger.tag("Du (du), dude y'all").sentences[0])
    assert " ".join(token.text for token in tokens) == "De le ( de le ) , dude y' all"
    ranges = [(token.start, token.end) for token in tokens]
    assert (ranges[3:5], ranges[-2:]) == ([(4, 6), (4, 6)], [(14, 16), (16, 19)])
