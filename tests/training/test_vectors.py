import gzip

import numpy as np
import pytest
from training.corpora import train

import wordclass
from wordclass import Sentence
from wordclass.training import vectors
from wordclass.training.vectors import load_vectors, write_vectors

GLOVE = "the 1 0.5 -2\ncafé 0 1e0 3\nhọc sinh 2 2 2\n1984 -1 0 0\n"
WORD2VEC = "4 3\n" + GLOVE


def table(tmp_path, content, name="vectors.txt", wanted=(), encoding=None):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    found = load_vectors(tmp_path / name, wanted, encoding)
    return dict(zip(found.keys.tolist(), found.values.tolist(), strict=True)), found.words


@pytest.mark.parametrize(
    "content",
    [
        WORD2VEC,
        "\ufeff" + WORD2VEC,
        "\ufeff" + GLOVE,
        WORD2VEC.replace("\n", " \r\n"),
        "\n" + GLOVE.replace("\n", "\n\n"),
        GLOVE.strip(),
        GLOVE.replace(" ", "\t").replace("c\ts", "c s"),
        GLOVE.replace("é", "e\u0301"),
        GLOVE + "The 9 9 9\n\u00a0 1 1 1\n",
        gzip.compress(WORD2VEC.encode()),
    ],
    ids=range(10),
)
def test_a_file_as_saved_equals_a_clean_one(content, tmp_path):
    assert table(tmp_path, content)[0] == table(tmp_path, GLOVE)[0]


def test_the_corpus_s_encoding_is_tried_after_utf_8(tmp_path):
    for content in (GLOVE, GLOVE.encode("utf-16")):
        assert table(tmp_path, content, encoding="utf-16") == table(tmp_path, GLOVE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1"),
        ("My vectors\n" + GLOVE, "line 1"),
        (GLOVE + "dog 1 2\n", "line 5: expected a word and 3 numbers"),
        (GLOVE + "dog 1.0 2 3 4\n", "line 5"),
        (GLOVE + "dog 1,5 2 3\n", "line 5"),
        (GLOVE + "dog nan 2 3\n", "line 5"),
        ("9 3\n" + GLOVE, "cut short: it has 4 of its 9"),
        ("1 999999999\n", "1 to 4,096 numbers"),
    ],
)
def test_a_malformed_file_is_named(content, message, tmp_path):
    with pytest.raises(wordclass.Error, match=f"vectors.txt.*{message}"):
        table(tmp_path, content)


def test_binary_vectors_are_refused(tmp_path):
    with pytest.raises(wordclass.Error, match="binary"):
        table(tmp_path, b"1 1\nthe \x00\x00\x80\xbf\n", "vectors.bin")


def test_past_the_limit_only_the_corpus_s_words_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_WORDS", 1)
    assert set(table(tmp_path, GLOVE, wanted={"học sinh"})[1]) == {"", "the", "học sinh"}


def test_words_that_the_treebank_lacks_keep_their_vectors(tmp_path):
    chance = np.random.default_rng(0)
    words = ["".join(chance.choice(list("abcdefgh"), 7)) for _ in range(200)]
    tags = ["NOUN", "VERB"] * 100
    values = np.eye(4)[[0, 1] * 100] + chance.normal(0, 0.1, (200, 4))
    write_vectors(tmp_path / "vectors.txt.gz", words, values)
    corpus = [Sentence([word], upos=[tag]) for word, tag in zip(words, tags, strict=True)]

    def accuracy(source):
        tagger = train(corpus[:100], dev=corpus[100:140], vectors=source, batch_size=10)
        return wordclass.evaluate(tagger, corpus[140:]).upos, tagger

    score, tagger = accuracy(tmp_path / "vectors.txt.gz")
    assert accuracy(None)[0] < 75 < 90 < score
    tagger.save(tmp_path / "model.safetensors")
    assert accuracy(tmp_path / "model.safetensors")[0] > 90


def test_a_model_is_known_by_its_content(small_tagger, tmp_path):
    whole = small_tagger._model.to_bytes()
    assert table(tmp_path, whole, "model")[1] == load_vectors(small_tagger, ()).words
    with pytest.raises(wordclass.Error, match="not a whole wordclass model"):
        table(tmp_path, whole[:100], "model")


def test_a_sparse_model_has_no_vectors_to_give():
    with pytest.raises(wordclass.Error, match="no word vectors"):
        train(vectors=train(preset="word-linear", epochs=1))
