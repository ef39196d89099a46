"""Training spans, and scoring them."""

import json
import random

import pytest
from seqeval.metrics import classification_report
from spans.named import TEXT, conllu, found, iob2, sentences

import wordclass
from wordclass import Sentence
from wordclass.training.corpus import read_tagged

NAMES = [("Ada Byron", "PER"), ("New York", "LOC"), ("Kim", "PER")]


def columns(tagger):
    return [(t.upos, t.xpos, t.feats, t.lemma, t.confidence) for t in tagger.tag(TEXT)]


def test_init_replaces_the_entities_and_nothing_else(cli, model, tagger):
    files = {"a.iob2": iob2(100).replace("-LOC", "-CITY")}
    assert not cli(f"train a.iob2 --init {model} -o own.model --quiet", files).status
    doc = (own := wordclass.load("own.model")).tag(TEXT)
    assert found(doc.entities) == [NAMES[0], ("New York", "CITY"), NAMES[2]]
    assert columns(own) == columns(wordclass.load())
    assert doc.noun_phrases == tagger.tag(TEXT).noun_phrases


def test_trees_teach_noun_phrases_and_say_nothing_of_names(tmp_path):
    (tmp_path / "trees.conllu").write_text(conllu(300, misc=lambda label: "_"))
    (tmp_path / "names.iob2").write_text(iob2(60, seed=1))
    files = [tmp_path / "trees.conllu", tmp_path / "names.iob2"]
    tagger = wordclass.train(files, preset="word-linear", tokenizer="english", progress=False)
    assert tagger.columns == ("upos", "chunk", "entity")
    assert found(tagger.tag(TEXT).entities) == NAMES
    assert tagger.tag(TEXT).noun_phrases[2].text == "The old firm"


def test_a_sentence_without_labels_counts_only_if_its_file_leaves_out_o(tmp_path):
    bare = "1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"
    (tmp_path / "all.conllu").write_text(bare + conllu(5) + bare)
    (tmp_path / "some.conllu").write_text(bare + conllu(5).replace("NER=O", "_") + bare)
    for name, count in (("all.conllu", 5), ("some.conllu", 7)):
        assert len(read_tagged(tmp_path / name, None, {}).spanned["entity"]) == count


@pytest.mark.parametrize("flags", ["", "--vectors en"])
def test_spans_alone_make_a_model(cli, flags):
    files = {"a.iob2": iob2(100), "a.txt": TEXT, "b.iob2": iob2(20, seed=5)}
    assert not cli(f"train a.iob2 -o own.model --tokenizer english --quiet {flags}", files).status
    tagger = wordclass.load("own.model")
    assert found(tagger.tag(TEXT).entities) == NAMES
    assert (tagger.columns, columns(tagger)[0]) == (("entity",), (None,) * 5)
    assert cli("tag a.txt -m own.model").out.startswith("Ada\tB-PER\n")
    assert cli("tag a.iob2 -m own.model -o a.iob2").status
    assert json.loads(cli("evaluate b.iob2 -m own.model --json").out)["entity"] == 100
    assert not cli("info own.model").status


def test_offsets_teach_too(tmp_path):
    lines = (
        {"text": " ".join(own.words), "label": [[0, len(span.text), "WHO"]]}
        for own in sentences(100)
        if not (span := own.entities[0]).places.start
    )
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    tagger = wordclass.train(tmp_path / "a.jsonl", init="en", progress=False)
    assert found(tagger.tag("Ada Byron visited Paris.").entities) == [("Ada Byron", "WHO")]


def test_scores_are_seqevals():
    chance, labels = random.Random(0), ["O", "O", "B-A", "I-A", "B-B", "I-B"]
    gold = [chance.choices(labels, k=8) for _ in range(200)]
    predicted = [
        [own if chance.random() < 0.8 else chance.choice(labels) for own in s] for s in gold
    ]
    sides = ([Sentence([*"abcdefgh"], entity_labels=s) for s in side] for side in (predicted, gold))
    scores = wordclass.evaluate(*sides).spans["entity"]
    theirs = classification_report(gold, predicted, output_dict=True)
    for name, own in (scores.labels | {"micro avg": scores}).items():
        expected = [100 * theirs[name][key] for key in ("precision", "recall", "f1-score")]
        assert [own.precision, own.recall, own.f1] == pytest.approx(expected)


def test_errors_are_told_apart():
    gold, predicted = (
        [Sentence([*"abcdefghi"], entity_labels=labels.split())]
        for labels in ("B-A O O B-A O B-A I-A O B-A", "O O B-A B-B O B-A O O B-A")
    )
    scores = wordclass.evaluate(predicted, gold)
    own = scores.spans["entity"]
    assert (own.missed, own.spurious, own.wrong_label, own.wrong_bounds) == (1, 1, 1, 1)
    assert scores.entity == scores.accuracy == 25 and own.examples["wrong_bounds"][0].word == "f g"
    assert "wrong label" in str(scores) and "wrong label" in scores.to_html()


def test_spans_are_scored_across_another_splitting():
    gold = [Sentence(["Jean-Luc", "met", "AT&T"], entity_labels=["B-A", "O", "B-B"])]
    words, labels = "Jean - Luc met AT & T", "B-A I-A I-A O B-B O O"
    own = wordclass.evaluate([Sentence(words.split(), entity_labels=labels.split())], gold)
    assert (own.entity, own.spans["entity"].wrong_bounds) == (50, 1)


def test_a_tree_that_was_copied_is_not_scored(cli, model):
    cli(f"tag a.conllu -m {model} -o b.conllu", {"a.conllu": conllu(30, 7, lambda label: "_")})
    assert json.loads(cli("evaluate a.conllu --predicted b.conllu --json").out)["chunk"] is None
    for flags in ("", "--raw"):
        assert json.loads(cli(f"evaluate a.conllu -m {model} --json {flags}").out)["chunk"] > 95


def test_compare_ranks_by_f1(tagger, spanless):
    listed = wordclass.load(spanless, lexicon={"entities": {"Kim": "PER", "Paris": "LOC"}})
    result = wordclass.compare({"trained": tagger, "listed": listed}, sentences(300, seed=9))
    (difference,) = result.differences
    assert (result.column, difference.better, difference.significant) == ("entity", "trained", True)
    assert difference.interval[0] < difference.points < difference.interval[1]
    assert result.rows[1].spans["entity"].precision == 100 and "spurious" in str(result)
