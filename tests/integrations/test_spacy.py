import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

import wordclass

TEXTS = ["The dog didn't bark. Book a table!", "", " \n", "A  well-known\ncat.\n\nIt slept", "Hi"]


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("wordclass", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def tags(doc):
    return [(token.text, token.tag_, token.pos_) for token in doc]


def test_it_needs_no_import_and_costs_other_pipelines_little():
    code = """
import sys, spacy
nlp = spacy.blank("xx")
print(*sorted(name for name in sys.modules if name.startswith("wordclass")))
nlp.add_pipe("wordclass")
print(nlp("the")[0].tag_)
"""
    out = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert out.splitlines() == [
        "wordclass wordclass.core wordclass.errors wordclass.former wordclass.integrations"
        " wordclass.integrations.spacy",
        "DT",
    ]


def test_whitespace_gets_spacys_tags_and_is_no_context(nlp):
    assert tags(nlp(" They  can\nswim")) == [
        (" ", "_SP", "SPACE"),
        ("They", "PRP", "PRON"),
        (" ", "_SP", "SPACE"),
        ("can", "MD", "AUX"),
        ("\n", "_SP", "SPACE"),
        ("swim", "VB", "VERB"),
    ]


def test_it_finds_sentences_without_marking_them(nlp):
    doc = nlp("They like to\n\nbook\n\nShe wants a\n\nbook")
    assert doc[4].tag_ == doc[-1].tag_ == wordclass.tag("book").tokens[0].xpos
    assert not doc.has_annotation("SENT_START")


def test_it_follows_the_sentences_that_a_doc_has(nlp):
    words = ["They", "like", "to", "book", "She", "wants", "a", "book"]
    starts = [word in ("They", "She", "book") for word in words]
    apart = nlp(Doc(nlp.vocab, words=words, sent_starts=starts))
    assert apart[3].tag_ == apart[7].tag_
    together = nlp(Doc(nlp.vocab, words=words))
    assert (together[3].tag_, together[7].tag_) == ("VB", "NN")


@pytest.mark.parametrize("n_process", [1, 2])
def test_pipe_tags_as_single_calls_do(nlp, n_process):
    piped = nlp.pipe(TEXTS * 3, batch_size=4, n_process=n_process)
    assert list(map(tags, piped)) == [tags(nlp(text)) for text in TEXTS * 3]
    assert all(token.tag_ and token.pos_ for text in TEXTS for token in nlp(text))


def test_a_users_model_and_lexicon_are_saved_with_the_pipeline(own_model, tmp_path):
    (folder := tmp_path / "sources").mkdir()
    (folder / "words.toml").write_text('tags = {kala = "v", waso = "n"}')
    nlp = pipeline("xx", model=shutil.copy(own_model, folder), lexicon=str(folder / "words.toml"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(folder)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for each in (nlp, spacy.load(tmp_path / "saved"), rebuilt):
        assert each.pipe_labels == {"wordclass": ["m", "n", "p", "v", "z"]}
        doc = each("mi kala e waso")
        assert [token.tag_ for token in doc] == ["p", "v", "m", "n"]
        assert [token.pos_ for token in doc] == ["PRON", "VERB", "X", "NOUN"]
        assert [str(token.morph) for token in doc] == ["Person=1", "", "", "Number=Sing"]

    assert str(folder) not in (tmp_path / "saved/config.cfg").read_text()
    assert str(folder).encode() not in nlp.to_bytes()
    (tmp_path / "saved/wordclass/lexicon.json").write_text("{")
    with pytest.raises(wordclass.Error, match=r"lexicon\.json is damaged"):
        spacy.load(tmp_path / "saved")


def test_a_missing_model_is_named():
    with pytest.raises(wordclass.Error, match=r"absent\.model: no such file"):
        pipeline("xx", model="absent.model")("Hello")


def test_evaluate_scores_the_tags(nlp):
    gold = {"tags": ["DT", "VB"], "pos": ["DET", "NOUN"]}
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("the dog"), gold)])
    assert (scores["tag_acc"], scores["pos_acc"]) == (0.5, 1)


def test_the_error_handler_hears_of_a_batch_that_fails():
    nlp, heard = spacy.blank("en"), []
    nlp.add_pipe("wordclass", name="tags", config={"model": "absent.model"})
    with pytest.raises(FileNotFoundError):
        list(nlp.pipe(["One"]))
    nlp.set_error_handler(lambda name, _, docs, error: heard.append((name, len(docs), str(error))))
    assert list(nlp.pipe(["One", "Two", "Three"], batch_size=2)) == []
    assert heard == [("tags", size, "absent.model: no such file") for size in (2, 1)]
