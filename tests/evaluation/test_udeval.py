"""Scores across different splittings agree with the official UD scorer's."""

import io
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

import wordclass
from wordclass.cli import main

LETTERS = "abcdefghijklmnopqrstuvwx"
ANALYSES = [
    "X/P/Case=Nom|Number=Sing/go",
    "X/Q/Number=Sing|Typo=Yes|Case=Nom/Go",
    "Y/P/Typo=Yes/_",
    "Y/P/_/go",
]


def official(gold, predicted):
    def load(path):
        """udeval needs trees, so each word hangs from the one before it."""
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n")]
        for row in rows:
            if row[0].isdecimal():
                row[6:8] = str(int(row[0]) - 1), "dep"
        return udeval.load_conllu(io.StringIO("\n".join(map("\t".join, rows))), path.name, {})

    return udeval.evaluate(load(gold), load(predicted))


def assert_agree(scores, theirs):
    for name in ("words", "sentences"):
        found, expected = scores.splitting.get(name), theirs[name.capitalize()]
        ours = (found.precision, found.recall, found.f1) if found else (100, 100, 100)
        assert ours == pytest.approx(
            [100 * expected.precision, 100 * expected.recall, 100 * expected.f1]
        )
    expected = [100 * theirs[name].f1 for name in ("UPOS", "XPOS")]
    assert [scores.upos, scores.xpos] == pytest.approx(expected)
    for name in ("UFeats", "Lemmas"):
        if (
            score := getattr(scores, {"UFeats": "ufeats", "Lemmas": "udeval_lemma"}[name])
        ) is not None:
            assert score == pytest.approx(100 * theirs[name].f1)


def conllu(*sentences):
    """Each sentence is a list of (form, words), and each word is form/UPOS/XPOS[/FEATS/lemma]."""
    lines = []
    for tokens in sentences:
        firsts = accumulate((len(words) for _, words in tokens), initial=1)
        for (form, words), first in zip(tokens, firsts, strict=False):
            if len(words) > 1:
                lines.append(f"{first}-{first + len(words) - 1}\t{form}" + "\t_" * 8)
            for number, word in enumerate(words, first):
                text, upos, xpos, feats, lemma, *_ = [*word.split("/"), "_", "_"]
                lines.append(f"{number}\t{text}\t{lemma}\t{upos}\t{xpos}\t{feats}" + "\t_" * 4)
        lines.append("")
    return "\n".join(lines) + "\n"


@st.composite
def splittings(draw):
    """LETTERS, cut at random into sentences, tokens and words."""
    cuts = draw(st.lists(st.integers(0, 3), min_size=len(LETTERS) - 1, max_size=len(LETTERS) - 1))

    def parts(start, end, strength):
        inside = [place for place in range(start + 1, end) if cuts[place - 1] >= strength]
        return pairwise([start, *inside, end])

    def words(start, end):
        forms = [LETTERS[slice(*span)] for span in parts(start, end, 1)]
        if len(forms) > 1 and draw(st.booleans()):  # as the French "du" is "de" and "le"
            forms = [draw(st.sampled_from(["de", "De", "le", form])) for form in forms]
        return [
            f"{form}/{draw(st.sampled_from(ANALYSES if start else ANALYSES[:2]))}" for form in forms
        ]

    return conllu(
        *(
            [(LETTERS[start:end], words(start, end)) for start, end in parts(*sentence, 2)]
            for sentence in parts(0, len(LETTERS), 3)
        )
    )


def check_files(folder, gold_text, predicted_text):
    gold, predicted = folder / "gold.conllu", folder / "predicted.conllu"
    gold.write_text(gold_text)
    predicted.write_text(predicted_text)
    scores = wordclass.evaluate(wordclass.read(predicted), gold)
    assert_agree(scores, official(gold, predicted))
    return scores


@settings(derandomize=True, deadline=None, max_examples=60)
@given(splittings(), splittings())
def test_any_two_splittings(tmp_path_factory, gold, predicted):
    scores = check_files(tmp_path_factory.mktemp("split"), gold, predicted)
    assert None not in (scores.ufeats, scores.lemma)


def test_words_that_are_not_pieces_of_their_token(tmp_path):
    gold = conllu([("du", ["de/ADP/P", "le/DET/D"]), ("10 000", ["10 000/NUM/C"])])
    predicted = conllu([("du", ["De/ADP/P", "u/DET/D"])], [("10000", ["10000/NUM/X"])])
    scores = check_files(tmp_path, gold, predicted)
    assert (scores.upos, scores.xpos) == pytest.approx((200 / 3, 100 / 3))


def test_a_model_on_raw_text(tmp_path):
    texts = ["We don't like it", "Dr. Lee's e-mail came. Really!", "Lunch", "It cannot fail."]
    sentences = [
        [("We", ["We/PRON/PRP"]), ("don't", ["do/AUX/VBP", "n't/PART/RB"])]
        + [(word, [f"{word}/VERB/VB"]) for word in ("like", "it")],
        [
            (word, [f"{word}/PROPN/NNP"])
            for word in ["Dr.", "Lee's", "e", "-", "mail", "came", ".", "Really", "!"]
        ],
        [("Lunch", ["Lunch/NOUN/NN"])],
        [(word, [f"{word}/PUNCT/."]) for word in ("It", "cannot", "fail", ".")],
    ]
    blocks = [f"# text = {text}\n{conllu(s)}" for text, s in zip(texts, sentences, strict=True)]
    gold, text, predicted = (tmp_path / name for name in ("gold.conllu", "in.txt", "out.conllu"))
    gold.write_text("".join(blocks[:3]) + "# newpar\n" + blocks[3])
    text.write_text(" ".join(texts[:3]) + "\n\n" + texts[3])
    assert main(["tag", str(text), "-o", str(predicted)]) == 0
    scores = wordclass.evaluate("en", gold, raw=True)
    assert 0 < scores.splitting["sentences"].f1 < scores.splitting["words"].f1 < 100
    assert_agree(scores, official(gold, predicted))


def test_raw_text_of_a_corpus_that_has_none():
    gold = [
        wordclass.Sentence(
            ["Dogs", "\u200b", "bark\u200e", "."], upos=["NOUN", "X", "VERB", "PUNCT"]
        )
    ]
    scores = wordclass.evaluate("en", gold, raw=True)
    assert (scores.splitting["words"].precision, scores.splitting["words"].recall) == (100, 75)
    assert "joined with spaces" in scores.notes[0]
