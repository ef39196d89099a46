"""Spans in Python: from a model, from a lexicon, and in what keeps a sentence."""

import pickle
import random
from array import array

import numpy as np
import pytest
import spacy
from spans.named import TEXT, conllu, found

import wordclass
from wordclass import Sentence, Span, native
from wordclass.annotating import recurrence
from wordclass.annotating.span_finder import valid_links
from wordclass.core.bio import as_bio
from wordclass.models.parts import Part
from wordclass.tagger import Tagger, model_of

NAMES = [("Ada Byron", "PER"), ("New York", "LOC"), ("Kim", "PER")]


def test_spans_have_their_texts_offsets(tagger):
    doc = tagger.tag(TEXT)
    assert found(doc.entities) == NAMES
    assert [own.text for own in doc.noun_phrases] == [
        "Ada Byron",
        "New York",
        "The old firm",
        "Kim",
    ]
    assert all(TEXT[own.start : own.end] == own.text for own in doc.entities + doc.noun_phrases)
    span = doc.entities[1]
    assert (span.places, span.sentence, span.tokens) == (range(3, 5), doc.sentences[0], doc[3:5])
    assert [(own.entity, own.chunk) for own in doc[:3]] == [
        ("B-PER", "B-NP"),
        ("I-PER", "I-NP"),
        ("O", "O"),
    ]
    assert [found(own.entities) for own in tagger.tag_texts(["", TEXT], threads=2)] == [[], NAMES]
    split = tagger.tag_words(doc.sentences[0].words).entities[0]
    assert (split.text, split.start) == ("Ada Byron", None)


def test_without_the_column_there_is_none():
    doc = wordclass.load().tokenize(TEXT)
    assert doc.entities is doc.noun_phrases is doc[0].entity is doc.sentences[0].entities is None
    assert Sentence(["a"]).noun_phrases is wordclass.load().tokenize("").entities is None


def test_a_document_is_a_sequence_and_a_match_a_span():
    doc = wordclass.tag(TEXT)
    assert list(doc) == doc.tokens and len(doc) == 12 and doc[-2].text == "Kim"
    with pytest.raises(IndexError):
        doc[12]
    (match,) = wordclass.find('"old" []', doc)
    assert isinstance(match, Span) and TEXT[match.start : match.end] == match.text == "old firm"
    assert pickle.loads(pickle.dumps(match)) == match


def test_nobody_pays_for_spans_that_they_do_not_read(model, monkeypatch, tmp_path):
    monkeypatch.setattr(recurrence, "best_path", None)
    tagger = wordclass.load(model)
    doc = tagger.tag(TEXT)
    wordclass.table(doc), repr(doc.sentences), list(tagger.tag_sentences(doc.sentences))
    for name in ("a.conllu", "a.jsonl", "a.csv", "a.parquet", "a.xml", "a.vert", "a.html"):
        wordclass.write(doc, tmp_path / name)
    with pytest.raises(TypeError):
        _ = doc.entities


def test_a_pickle_keeps_them_and_they_still_are_not_written(tagger, tmp_path):
    doc = pickle.loads(pickle.dumps(tagger.tag(TEXT)))
    assert found(doc.entities) == NAMES and doc.entities[2].start == TEXT.index("Kim")
    assert pickle.loads(pickle.dumps(doc.entities)) == doc.entities
    wordclass.write(doc, tmp_path / "a.conllu")
    assert "NER" not in (tmp_path / "a.conllu").read_text()


@pytest.mark.parametrize("count", [1, 400])
def test_retagging_replaces_a_corpus_own_only_if_asked(tagger, read, count):
    corpus = read(conllu(count, misc=lambda label: "NER=B-ODD"), "a.conllu")
    for tagged in (tagger.tag_sentences(corpus), map(tagger.tag_words, corpus)):
        assert {span.label for own in tagged for span in own.entities} == {"ODD"}
    tagged = tagger.tag_sentences(corpus, columns="entity")
    assert "ODD" not in {span.label for own in tagged for span in own.entities}
    assert all(own.noun_phrases for own in wordclass.load().tag_sentences(corpus[::2]))


def test_any_words_get_a_valid_sequence_on_every_engine(model, monkeypatch):
    chance, words = random.Random(0), [*TEXT.split(), "", "😀", "zq", "Zq", ","]
    lists = [chance.choices(words, k=size) for size in (0, 1, 2, 30, 251, 700)]
    results = []
    for engine in native.available_engines():
        monkeypatch.setenv("WORDCLASS_ENGINE", engine)
        tagged = list(wordclass.load(model).tag_sentences(lists))
        spans = [own.entities + own.noun_phrases for own in tagged]
        results.append([own.entity_labels + own.chunk_labels for own in tagged])
        assert spans == [own.entities + own.noun_phrases for own in tagged]  # now from the lists
    assert all(own == results[0] for own in results)
    assert all(as_bio(labels) == labels for labels in results[0])


@pytest.mark.parametrize(("kinds", "units"), [(0, 1), (1, 64), (3, 64), (11, 37)])
def test_the_best_path_is_the_same_in_c(kinds, units):
    chance, states = np.random.default_rng(kinds), 4 * kinds + 1
    links = chance.normal(0, 1e6, (states + 2, states)).astype(np.float32)
    given = (
        chance.integers(-4095, 4096, (40, 5 * units), np.int16),
        chance.integers(-511, 512, (states, units), np.int16),
        chance.normal(0, 1e6, states).astype(np.float32),
        np.where(valid_links(kinds), links, recurrence.NEVER),
        chance.integers(0, 40, 300, np.uint32),
        array("q", [0, 0, 1, 50, 300]),
    )
    assert native.built.best_path(*given) == native.REFERENCES["best_path"](*given)
    for place, wrong in ((3, links[1:]), (4, given[4] + 40), (5, array("q", [0, 300]))):
        with pytest.raises(ValueError, match="do not fit"):
            native.built.best_path(*given[:place], wrong, *given[place + 1 :])


@pytest.mark.parametrize("lacking", ["links", "encoder.bias", "output.weights", "kinds"])
def test_a_damaged_part_is_named(tagger, lacking):
    model = model_of(tagger)
    part = Part(*({k: v for k, v in own.items() if k != lacking} for own in model.part("entities")))
    with pytest.raises(wordclass.Error, match="damaged"):
        _ = Tagger(model.with_part("entities", part)).tag(TEXT).entities


def test_a_lexicons_names_win_and_the_longest_among_them(model, tmp_path):
    (tmp_path / "own.toml").write_text(
        '[entities]\n"York" = "DUKE"\n"old firm" = "A"\n'
        'B = ["The old", "firm hired Kim", "Jean-Luc"]'
    )
    tagger = wordclass.load(model, lexicon=tmp_path / "own.toml")
    tagger.save(tmp_path / "own.model")
    expected = [("Ada Byron", "PER"), ("York", "DUKE"), ("The old", "B"), ("firm hired Kim", "B")]
    for own in (tagger, wordclass.load(tmp_path / "own.model"), pickle.loads(pickle.dumps(tagger))):
        assert found(own.tag(TEXT).entities) == expected
    assert tagger.tag_words(["Jean", "-", "Luc"]).entity_labels == ["B-B", "I-B", "I-B"]


def test_a_span_covers_a_multiword_token():
    lexicon = {"multiwords": {"du": ["de", "le"]}, "entities": {"Musée du Quai": "LOC"}}
    doc = wordclass.load(lexicon=lexicon).tag("Le Musée  du\nQuai ferme.")
    assert found(doc.entities) == [("Musée  du\nQuai", "LOC")]
    doc.sentences[0].entity_labels[:] = ["O", "O", "O", "B-LOC", "I-LOC", "O", "O"]
    (span,) = doc.entities
    assert doc.text[span.start : span.end] == span.text == "du\nQuai"


def test_a_table_has_them_on_request(tagger):
    doc = tagger.tag(TEXT)
    assert "entity" not in wordclass.table(doc)
    assert wordclass.table(doc, columns="upos,entity")["entity"] == [own.entity for own in doc]


def test_spacy_has_them_on_request(model, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("wordclass", config={"model": str(model)})
    assert not nlp(TEXT).ents and not nlp(TEXT).spans
    config = {"model": str(model), "entities": True, "noun_phrases": True}
    nlp.replace_pipe("wordclass", "wordclass", config=config)
    nlp.to_disk(tmp_path / "saved")
    for own in (nlp, spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        doc = own(TEXT)
        assert [(span.text, span.label_) for span in doc.ents] == NAMES
        assert doc.spans["noun_phrases"][2].text == "The old firm"
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "York"}])
    assert [span.text for span in nlp(TEXT).ents] == ["Ada Byron", "York", "Kim"]
