"""The scripts that prepare what the English model learns from."""

import runpy
from pathlib import Path

import pytest

import wordclass
from wordclass import Sentence

RECIPE = Path(__file__).parents[1] / "recipes" / "english"


def printed(script, capsys, *arguments):
    runpy.run_path(str(RECIPE / script))["main"](*map(str, arguments))
    return capsys.readouterr().out


def test_a_form_goes_to_the_commonest_word_that_can_have_it(tmp_path, capsys):
    senses = {
        "noun": {"leaf": 1, "leave": 2, "lens": 1, "calorie": 1, "louse": 1, "elf": 1},
        "verb": {"star": 2, "stare": 1, "bath": 0, "bathe": 1, "sing": 1, "singe": 0},
        "adj": {},
        "adv": {},
    }
    exceptions = {
        "noun": "leaves leaf leave\nlice louse\nelves elf\n",
        "verb": "starred star\nstarring star\nsang sing\n",
    }
    for kind, words in senses.items():
        index = (f"{word} x 2 1 @ 2 {met} 1 2\n" for word, met in words.items())
        (tmp_path / f"index.{kind}").write_text("".join(index))
        (tmp_path / f"data.{kind}").write_text("".join(f"1 2 x 01 {w} 0\n" for w in words))
        (tmp_path / f"{kind}.exc").write_text(exceptions.get(kind, ""))
    seen = Sentence(["elves", "sang"], xpos=["NNS", "VBD"], lemmas=["elve", "sing"])
    wordclass.write([seen], treebank := tmp_path / "train.conllu")
    rows = map(str.split, printed("wordnet.py", capsys, tmp_path, treebank).splitlines())
    found = {f"{form}/{tag}": lemma for form, tag, lemma in rows}
    wanted = {
        "stared/VBD": "stare",
        "starred/VBD": "star",
        "singed/VBN": "singe",
        "singing/VBG": "sing",
        "bathing/VBG": "bathe",
        "leaves/NNS": "leaf",
        "lenses/NNS": "lens",
        "calories/NNS": "calorie",
        "lice/NN": "louse",
        "elves/NNS": "elf",
        "sang/VBD": None,
    }
    assert {form: found.get(form) for form in wanted} == wanted


def test_a_contracted_clause_keeps_its_lemma_and_gets_a_singular_subject(tmp_path, capsys):
    def clause(verb, lemma, last, tag):
        words, upos = ["We", verb, last], ["PRON", "AUX", "VERB"]
        return Sentence(words, upos, ["PRP", "VBP", tag], lemmas=["we", lemma, "go"])

    clauses = [("have", "have", "gone", "VBN"), ("are", "be", "going", "VBG")]
    corpus = [clause(*own) for own in (*clauses, ("do", "do", "go", "VB"))]
    wordclass.write(corpus, treebank := tmp_path / "train.conllu")
    (made := tmp_path / "made.conllu").write_text(printed("contracted.py", capsys, treebank))
    assert [(s.words, s.lemmas[1]) for s in wordclass.read(made)] == [
        (["she", "'s", "gone"], "have"),
        (["she", "'s", "going"], "be"),
    ]


@pytest.mark.parametrize(
    ("kind", "text", "wanted"),
    [
        ("command", "You should open the door.", "Open/VB the/DT door/NN ./."),
        ("headline", "He opened the door.", "Kim/NNP opens/VBZ door/NN"),
        ("query", "They want to close the window.", "close/VB window/NN"),
        ("contracted", "The water is boiling.", "The/DT water/NN 's/VBZ boiling/VBG"),
        ("possessive", "We met at my mother's house.", "at/IN my/PRP$ mother/NN 's/POS ./."),
    ],
)
def test_reworded_sentences_keep_their_labels(monkeypatch, kind, text, wanted):
    monkeypatch.syspath_prepend(RECIPE)
    from rewording import Rewriter, Word

    class Lexicon:
        def inflected(self, lemma, tag):
            return lemma + "s" * (tag == "VBZ")

    words = [Word(t.text, t.upos, t.xpos, 0, t.lemma, t.feats) for t in wordclass.tag(text)]
    rewriter = Rewriter(Lexicon(), [Word("Kim", "PROPN", "NNP", 0)])
    made = [getattr(rewriter, kind)(words) for _ in range(9)]
    assert wanted in [" ".join(f"{own.text}/{own.xpos}" for own in new) for new in made]


def test_wikigold_is_cut_by_article_into_iob2_without_misc(tmp_path, capsys):
    article = "Ann I-PER\nLee I-PER\nRome I-LOC\nRoman I-MISC\n\n"
    (source := tmp_path / "all.conll").write_text("-DOCSTART- O\n\n".join([article] * 3))
    printed("wikigold.py", capsys, source, *(parts := [tmp_path / f"{n}.iob2" for n in "ab"]))
    labels = [[own.entity_labels for own in wordclass.read(part)] for part in parts]
    assert labels == [[["B-PER", "I-PER", "B-LOC", "O"]] * count for count in (2, 1)]
