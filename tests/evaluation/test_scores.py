import json
import weakref

import pytest

import wordclass
from wordclass import Sentence, evaluate
from wordclass.cli import main
from wordclass.errors import InputError


def tagged(text):
    """A sentence from word/UPOS/XPOS, where _ is unlabelled."""
    words, *columns = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(words, *([None if tag == "_" else tag for tag in tags] for tags in columns))


GOLD = [
    tagged("We/PRON/PRP watch/VERB/VBP boats/NOUN/NNS ./PUNCT/."),
    tagged("It/PRON/PRP is/AUX/VBZ a/DET/DT watch/NOUN/NN"),
    tagged("Go/VERB/VB !/PUNCT/."),
]
PREDICTED = [
    tagged("We/PRON/PRP watch/NOUN/NN boats/NOUN/NNS ./PUNCT/."),
    tagged("It/PRON/PRP is/VERB/VBZ a/DET/DT watch/NOUN/NN"),
    tagged("Go/VERB/VBP !/PUNCT/."),
]


def test_accuracy_of_each_column_and_of_all():
    scores = evaluate(PREDICTED, GOLD)
    assert (scores.upos, scores.xpos, scores.feats, scores.accuracy) == (80, 80, None, 70)
    assert (scores.words, scores.sentences, scores.splitting, scores.notes) == (10, 3, {}, [])
    assert scores.columns["upos"].whole_sentences == pytest.approx(100 / 3)
    assert scores.columns["all"].whole_sentences == 0
    assert scores.columns["upos"].unseen is scores.calibration_error is None


def test_precision_recall_and_confusions():
    upos = evaluate(PREDICTED, GOLD).columns["upos"]
    noun, auxiliary = upos.tags["NOUN"], upos.tags["AUX"]
    assert (noun.precision, noun.recall, noun.f1) == pytest.approx((200 / 3, 100, 80))
    assert (auxiliary.precision, auxiliary.recall, auxiliary.f1) == (None, 0, 0)
    found = [(c.gold, c.predicted, c.count) for c in upos.confusions]
    assert found == [("AUX", "VERB", 1), ("VERB", "NOUN", 1)]
    assert upos.confusions[0].examples[0].sentence == 2
    assert "We [watch] boats ." in str(evaluate(PREDICTED, GOLD))


def test_unlabelled_gold_words_are_skipped_but_unlabelled_predictions_are_wrong():
    gold = [tagged("a/X/_ b/_/P c/X/P d/_/_")]
    scores = evaluate([tagged("a/X/Q b/Y/P c/X/_ d/Y/Q")], gold)
    assert (scores.upos, scores.xpos, scores.accuracy) == pytest.approx((100, 50, 200 / 3))
    assert "2 of the 4 words have a gold UPOS tag" in scores.notes[0]


@pytest.mark.parametrize(
    ("tagset", "accuracy"), [("penn", 80), ("universal12", 90), ("wordnet", 90)]
)
def test_tag_set_views(tagset, accuracy):
    scores = evaluate(PREDICTED, GOLD, tagset=tagset)
    assert (len(scores.columns), scores.accuracy) == (1, accuracy)


def test_gold_that_is_already_in_the_twelve_tags():
    gold = [Sentence(["Go", "!"], xpos=["VERB", "."])]
    assert evaluate(PREDICTED[2:], gold, tagset="universal12").accuracy == 100


def test_output_that_is_already_in_wordnets_letters():
    output = [Sentence(GOLD[0].words, xpos=[None, "v", None, None])]
    assert evaluate(output, GOLD[:1], tagset="wordnet").accuracy == 75


def test_says_when_tag_sets_barely_overlap():
    upos_in_xpos = [Sentence(sentence.words, xpos=sentence.upos) for sentence in GOLD]
    (note,) = evaluate(PREDICTED, upos_in_xpos).notes
    assert "barely overlap" in note and "never gives NOUN, PRON" in note
    (note,) = evaluate(upos_in_xpos, GOLD).notes
    assert "barely overlap" in note
    with pytest.raises(InputError, match="gives only XPOS"):
        evaluate(upos_in_xpos, GOLD, tagset="upos")


def test_features_in_any_order_and_only_in_files_that_have_them(tmp_path):
    def sentence(feats):
        return Sentence(["a"], upos=["X"], feats=feats and [feats])

    wordclass.write([sentence("A=1|B=2"), sentence(None)], tmp_path / "1.conllu")
    wordclass.write([sentence(None)], tmp_path / "2.conllu")
    scores = evaluate([sentence("B=2|A=1"), sentence("A=1"), sentence("A=1")], tmp_path)
    assert (scores.feats, scores.columns["feats"].words) == (50, 2)


@pytest.mark.parametrize(
    ("predicted", "gold", "options", "message"),
    [
        (PREDICTED, [], {}, "no sentences"),
        (PREDICTED, [Sentence(s.words) for s in GOLD], {}, "has no tags"),
        ([Sentence(s.words) for s in GOLD], GOLD, {}, "predicted sentences have no tags"),
        ([Sentence(["a"], upos=["X"])], [Sentence(["a"], xpos=["X"])], {}, "has XPOS, and no"),
        ([Sentence(["a"], upos=["X"])], GOLD, {"tagset": "penn"}, "gives only UPOS"),
        (PREDICTED, GOLD, {"tagset": "brown"}, "Choose from"),
        (PREDICTED, GOLD, {"raw": True}, "needs a model"),
        (PREDICTED[:2], GOLD, {}, "sentence 3.*'Go!'.*no more text"),
        (PREDICTED, GOLD[:2], {}, "no more text.*'Go!'"),
        (PREDICTED[::2], GOLD, {}, "sentence 2.*'Itisawatch'.*'Go!'"),
        (None, GOLD, {}, "expected a Tagger"),
    ],
)
def test_mistakes_get_a_message(predicted, gold, options, message):
    with pytest.raises(wordclass.Error, match=message):
        evaluate(predicted, gold, **options)


def test_memory_does_not_grow_with_the_corpus(monkeypatch):
    monkeypatch.setattr("wordclass.evaluation.evaluating._LOOK_AHEAD", 10)
    monkeypatch.setattr("wordclass.formats.inputs._LOOK_AHEAD", 10)
    monkeypatch.setattr("wordclass.evaluation.scorer._BATCH", 50)

    alive, counts = weakref.WeakValueDictionary(), []

    def side(tag):
        for number in range(1000):
            alive[tag, number] = sentence = tagged(f"w{number}/{tag}/P x/X/P")
            counts.append(len(alive))
            yield sentence

    assert evaluate(side("X"), side("Y")).sentences == 1000
    assert max(counts) < 300


def lemmatised(lemmas, feats=("_", "_", "_", "_")):
    return [Sentence(["We", "saw", "some", "geese"], ["X"] * 4, None, feats, lemmas=lemmas)]


@pytest.mark.parametrize("none", [None, "_"])
def test_a_word_without_a_gold_lemma_earns_nothing(none):
    scores = evaluate(lemmatised(list("abcd")), lemmatised([none, "see", none, none]))
    assert (scores.lemma, scores.udeval_lemma) == (0, 75)
    assert "UDEVAL_LEMMA" in str(scores) and "UDEVAL_LEMMA" in scores.to_html()
    whole = evaluate(lemmatised(list("abcd")), lemmatised(list("abcx")))
    assert (whole.lemma, whole.udeval_lemma) == (75, 75)
    assert "UDEVAL_LEMMA" not in str(whole)


def test_decomposed_accents_are_the_same_accents():
    one, other = (
        [Sentence([f"{e}t{e}"], xpos=[f"N{e}"], feats=[f"Mot={e}"], lemmas=[f"{e}t{e}"])]
        for e in ("\xe9", "e\u0301")
    )
    for scores in (evaluate(one, other), evaluate(other, one)):
        assert scores.xpos == scores.feats == scores.lemma == 100


def test_a_column_that_was_copied_from_the_gold_is_pointed_out():
    gold, copied = ([Sentence(["a"], [tag], feats=["A=B"])] * 20 for tag in "XY")
    assert "FEATS has no error, even where other tags are wrong" in evaluate(copied, gold).notes[-1]
    assert not evaluate(gold, gold).notes


def test_lemmas_stand_apart_from_the_tags():
    gold = lemmatised(["we", "see", None, "goose"])
    scores = evaluate(lemmatised(["we", "saw", "sum", "goose"]), gold)
    assert scores.lemma == scores.to_dict()["lemma"] == pytest.approx(200 / 3)
    assert scores.udeval_lemma == scores.to_dict()["udeval_lemma"] == 75
    assert (scores.columns["lemma"].words, scores.accuracy) == (3, 100)
    assert "1 of the 4 words have no gold lemma" in scores.notes[0]
    assert "We [saw] some" in str(scores) and "<mark>saw</mark>" in scores.to_html()
    assert evaluate(gold, lemmatised(None)).lemma is evaluate(lemmatised(None), gold).lemma is None
    assert evaluate(gold, gold, tagset="upos").lemma is None


def test_universal_features_get_a_row_only_where_they_score_otherwise():
    gold = lemmatised(None, ["Case=Nom", "Tense=Past|Typo=Yes", "_", "Number=Plur"])
    scores = evaluate(lemmatised(None, ["Case=Acc", "Tense=Past", "_", "Number=Plur"]), gold)
    assert (scores.feats, scores.ufeats, scores.accuracy) == (50, 75, 50)
    assert "UFEATS" in str(scores)
    assert evaluate(gold, gold).ufeats == 100 and "UFEATS" not in str(evaluate(gold, gold))


def test_only_the_commonest_lemma_errors_are_held(monkeypatch):
    monkeypatch.setattr("wordclass.evaluation.tally._ERRORS_HELD", 20)
    gold, predicted = (
        [Sentence(["saw", f"w{n}"], lemmas=[lemma, f"{lemma}{n}"]) for n in range(500)]
        for lemma in ("see", "saw")
    )
    scores = evaluate(predicted, gold)
    commonest, *others = scores.columns["lemma"].confusions
    assert (scores.accuracy, commonest.gold, commonest.count) == (0, "see", 500)
    assert len(others) <= 22 and str(scores).count("\n") < 20


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("words", [["(", "Yes", ")"], ["-LRB-", "Yes", "-RRB-"]])
@pytest.mark.parametrize("tags", [["(", "UH", ")"], ["-LRB-", "UH", "-RRB-"]])
def test_a_bracket_is_right_in_either_spelling(words, tags, raw):
    gold = [Sentence(words, xpos=tags)]
    assert evaluate("en", gold, raw=raw).xpos == 100
    assert evaluate(
        [Sentence(["(", "Yes", ")"], xpos=["(", "UH", "("])], gold
    ).xpos == pytest.approx(200 / 3)


def test_a_model_tells_unseen_and_ambiguous_words(toy_tagger):
    gold = [tagged("we/PRON/PRP watch/VERB/VBP the/DET/DT zebra/X/FW ./PUNCT/.")]
    upos = evaluate(toy_tagger, gold).columns["upos"]
    assert (upos.unseen, upos.unseen_words, upos.ambiguous, upos.ambiguous_words) == (0, 1, 100, 1)


def test_calibration_needs_every_column_of_the_model(toy_tagger, toy_corpus):
    scores = evaluate(toy_tagger, toy_corpus)
    tokens = [token for s in toy_tagger.tag_sentences(toy_corpus) for token in s]
    doubt = 100 * sum(1 - token.confidence for token in tokens) / len(tokens)
    assert (scores.feats, scores.accuracy) == (100, 100)
    assert scores.calibration_error == pytest.approx(doubt, abs=0.01)
    only_upos = evaluate(toy_tagger, [Sentence(s.words, upos=s.upos) for s in toy_corpus])
    assert (list(only_upos.columns), only_upos.calibration_error) == (["upos"], None)


def test_the_command_scores_a_model(toy_tagger, toy_corpus, tmp_path, capsys):
    model, gold, page = (str(tmp_path / n) for n in ("m.safetensors", "gold.conllu", "r.html"))
    toy_tagger.save(model)
    wordclass.write(toy_corpus, gold)
    assert main(["evaluate", gold, "-m", model, "--json", "--html", page]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["upos"], printed["words"]) == (100, 600)
    assert printed["columns"]["xpos"]["tags"]["NN"]["gold"] == 120
    assert "Confusion matrix" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_command_scores_an_output_in_another_format(tmp_path, capsys):
    gold, output = tmp_path / "gold.conllu", tmp_path / "out.txt"
    wordclass.write([tagged('"/PUNCT/`` (/PUNCT/-LRB- \x1b[2J/X/FW')], gold)
    output.write_text("``/`` -LRB-/-LRB- \x1b[2J/NN\n")
    command = ["evaluate", str(gold), "--predicted", str(output)]
    assert main(command) == 1
    assert "--predicted-from" in capsys.readouterr().err
    assert main([*command, "--predicted-from", "slash"]) == 0
    report = capsys.readouterr().out
    assert "66.67" in report and "\\x1b[2J" in report and "\x1b" not in report


@pytest.mark.parametrize("name", ["out.conllu", "out.jsonl", "out.csv"])
def test_a_corpus_that_was_tagged_again_scores_as_the_model_does(tmp_path, name):
    gold, output = tmp_path / "gold.conllu", tmp_path / name
    wordclass.write(lemmatised(["we", "saw", "some", "geese"], ["A=B"] * 4), gold)
    assert main(["tag", str(gold), "-o", str(output)]) == 0
    for scores in (evaluate(wordclass.read(output), gold), evaluate("en", gold)):
        assert (scores.feats, scores.lemma) == (0, 50)


def test_an_output_in_penn_spelling_may_also_split_differently():
    gold = [tagged("“/PUNCT/`` e/X/GW mail/NOUN/NN (/PUNCT/-LRB- ’s/PART/POS")]
    scores = evaluate([tagged("``/PUNCT/`` email/NOUN/NN -LRB-/PUNCT/-LRB- 's/X/POS")], gold)
    assert (scores.splitting["words"].recall, scores.splitting["words"].precision) == (60, 75)
    assert (scores.upos, scores.xpos) == pytest.approx((400 / 9, 600 / 9))
