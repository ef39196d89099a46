"""A dictionary of forms: compiled, carried, and taken as evidence for every column."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass
from wordclass import Sentence, native
from wordclass.annotating.lemmas import Lemmas
from wordclass.errors import ModelError
from wordclass.models import dictionary
from wordclass.models.dictionary import Dictionary, without_yo
from wordclass.models.parts import Part
from wordclass.tagger import model_of
from wordclass.training.morphology.listings import Listing, read_listings
from wordclass.training.morphology.paradigms import compiled, decompiled

chance = random.Random(1)
# Nothing in a stem's spelling, or in its sentence, says whether it is a noun or a verb.
STEMS = sorted({"".join(chance.choices("bdgklmnpr", k=6)) for _ in range(400)})
chance.shuffle(STEMS)
NOUNS, VERBS = STEMS[::2], STEMS[1::2]
GENDERS = {stem: chance.choice(["Gender=Fem", "Gender=Masc"]) for stem in NOUNS}
FIRST, SECOND, THIRD = (f"Person={n}|VerbForm=Fin" for n in (1, 2, 3))
LINES = [f"{stem}o\tNOUN\t{stem}\t{GENDERS[stem]}" for stem in NOUNS] + [
    f"{stem}{end}\tVERB\t{stem}ar\t{feats}"
    for stem in VERBS
    for end, feats in (("o", FIRST), ("as", SECOND), ("a", THIRD))
]
LINES += ["voy\tVERB\tir\t" + FIRST, "haeuser\tNOUN\thaus\tGender=Masc"]
LINES += ["creo\tVERB\tcrear\t" + THIRD, "creo\tVERB\tcreer\t" + FIRST]
QUICK = {"hidden": 32, "tokenizer": "generic", "progress": False}


def sentence(before, word, upos, lemma, feats):
    return Sentence([before, word], ["X", upos], None, ["_", feats], lemmas=[before, lemma])


def corpus(nouns, verbs):
    """It has no second person."""
    found = [sentence(b, s + "o", "NOUN", s, GENDERS[s]) for s in nouns for b in ("yo", "el")]
    found += [sentence("yo", s + "o", "VERB", s + "ar", FIRST) for s in verbs]
    found += [sentence("el", s + "a", "VERB", s + "ar", THIRD) for s in verbs]
    random.Random(2).shuffle(found)
    return found


TRAIN, NEW = corpus(NOUNS[:150], VERBS[:150]), corpus(NOUNS[150:], VERBS[150:])


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    (path := tmp_path_factory.mktemp("dictionary") / "words.tsv").write_text("\n".join(LINES))
    return path


@pytest.fixture(scope="module")
def tagger(lines):
    return wordclass.train(TRAIN, dictionary=lines, **QUICK)


@pytest.fixture(scope="module")
def bare():
    return wordclass.train(TRAIN, **QUICK)


def last(tagger, *words):
    return tagger.tag_words(words)[-1]


def test_it_is_evidence_for_the_tags_and_features_of_new_words(tagger, bare):
    ours, theirs = (wordclass.evaluate(own, NEW) for own in (tagger, bare))
    assert min(ours.upos, ours.feats, ours.lemma) > 99
    assert theirs.upos < 95 and theirs.feats < 90


def test_features_that_the_corpus_never_had_come_from_it(tagger):
    token = last(tagger, "el", VERBS[-1] + "as")
    assert (token.upos, token.feats) == ("VERB", SECOND)


def test_the_features_choose_among_its_lemmas(tagger):
    lexicon = {"tags": {"creo": "VERB"}}
    own = pickle.loads(pickle.dumps(tagger))
    own = wordclass.load(own, lexicon=lexicon)
    assert [last(own, before, "creo").lemma for before in ("yo", "el")] == ["creer", "crear"]


@pytest.mark.parametrize(
    ("word", "tag", "lemma", "source"),
    [
        ("voy", "VERB", "ir", "the dictionary"),
        ("V\xadOY", "VERB", "ir", "the dictionary"),
        ("xyzzy-voy", "VERB", "xyzzy-ir", "last part"),
        ("krankenhaeuser", "NOUN", "krankenhaus", "last part"),
        ("zizifo", "VERB", "zizifar", "a rule for the word's ending"),
        ("zizif", "VERB", "zizif", "the word itself"),
    ],
)
def test_explain_says_where_a_lemma_came_from(tagger, word, tag, lemma, source):
    told = wordclass.load(tagger, lexicon={"tags": {word: tag}}).explain(["yo", word], 1)
    assert told.lemma == lemma and source in told.lemma_source and source in str(told)


def test_without_one_an_irregular_word_makes_no_rule():
    odd = [("veut", "vouloir"), ("peut", "pouvoir"), ("dicen", "decir"), ("piden", "pedir")]
    more = [sentence("el", word, "VERB", lemma, THIRD) for word, lemma in odd]
    own = wordclass.train(TRAIN + 6 * more, **QUICK)
    new = ["zeut", "tixen", "repeut"]
    own = wordclass.load(own, lexicon={"tags": dict.fromkeys([*new, "veut"], "VERB")})
    assert own.tag_words(["veut", *new]).lemmas == ["vouloir", "zeut", "tixen", "repouvoir"]


def test_stress_marks_and_yo_leave_a_lexeme_one_lemma():
    pairs = [("ежа", "еж"), ("ёж", "еж"), ("ёлки", "елка"), ("ёлка", "ёлка"), ("города", "город")]
    pairs += [("перевесе" + end, "перевес") for end in "абвгдежзиклмноп"]
    more = [sentence("el", word, "NOUN", lemma, "Gender=Fem") for word, lemma in pairs]
    words = ["ёжа", "ёлка", "елки", "го\u0301рода"]
    own = wordclass.train(TRAIN + more, **QUICK)
    own = wordclass.load(own, lexicon={"tags": dict.fromkeys(words, "NOUN")})
    assert own.tag_words(words).lemmas == ["еж", "елка", "елка", "город"]


def test_it_travels_with_the_model(tagger, tmp_path):
    import spacy

    tagger.save(tmp_path / "model")
    adapted = wordclass.train(TRAIN, init=tmp_path / "model", epochs=1, progress=False)
    for own in (wordclass.load(tmp_path / "model"), pickle.loads(pickle.dumps(tagger)), adapted):
        assert last(own, "yo", "voy").lemma == "ir"
    (nlp := spacy.blank("xx")).add_pipe("wordclass", config={"model": str(tmp_path / "model")})
    nlp.to_disk(tmp_path / "nlp")
    (tmp_path / "model").unlink()
    assert spacy.load(tmp_path / "nlp")("yo voy")[1].lemma_ == "ir"


def test_more_lines_overrule_it_and_leave_the_tags_alone(tagger, tmp_path):
    words = ["voy", VERBS[-1] + "o", NOUNS[-1] + "o", "quux"]
    (more := tmp_path / "more.csv").write_text("voy,VERB,andar\nquux,VERB,x\nquux,NOUN,x\n")
    own = wordclass.train(TRAIN[:5], init=tagger, columns="lemma", dictionary=more, progress=False)
    before, after = ([last(one, "yo", word) for word in words] for one in (tagger, own))
    assert [t.confidence for t in before] == [t.confidence for t in after]
    assert [t.lemma for t in after] == ["andar", VERBS[-1] + "ar", NOUNS[-1], "x"]


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_line_replaces_the_old_readings_of_its_tag(tagger, cli, tmp_path, is_compiled):
    cli("dictionary a.tsv -o a.dictionary", {"a.tsv": f"creo\tVERB\tcrecer\t{SECOND}\n"})
    more = tmp_path / ("a.dictionary" if is_compiled else "a.tsv")
    own = wordclass.train(TRAIN[:5], init=tagger, columns="lemma", dictionary=more, progress=False)
    assert last(own, "yo", "creo").confidence == last(tagger, "yo", "creo").confidence
    own = wordclass.load(own, lexicon={"tags": {"creo": "VERB"}})
    found = [last(own, "yo", word) for word in ("creo", "voy")]
    assert [(t.lemma, t.feats) for t in found] == [("crecer", SECOND), ("ir", FIRST)]


def test_a_lines_lemma_keeps_its_own(tmp_path):
    (more := tmp_path / "more.tsv").write_text("wounded\tVERB\twound\n")
    corpus = wordclass.load().tag("It rains.").sentences
    own = wordclass.train(corpus, init="en", columns="lemma", dictionary=more, progress=False)
    assert own.tag("He wound the clock.")[1].lemma == "wind"


def test_a_correction_wins_over_the_features_choice(tagger):
    own = wordclass.load(tagger, lexicon={"tags": {"creo": "VERB"}})
    fixed = sentence("yo", "creo", "VERB", "crear", FIRST)
    own = wordclass.train([fixed], init=own, columns="lemma", progress=False)
    assert last(own, "yo", "creo").lemma == "crear"


def test_features_in_another_notation_are_passed_over(tmp_path):
    (path := tmp_path / "words").write_text(
        "form,tag,lemma,morph\n# a, b, c, d\noxen,NOUN,ox,nom.pl\n"
    )
    with pytest.warns(UserWarning, match="line 3: features"):
        assert read_listings(path, [("NOUN", None, None)], None) == [("oxen", "NOUN", "ox", ())]


def test_a_packages_own_file_can_be_replaced(tagger, cli, lines, tmp_path):
    (path := tmp_path / "xx.safetensors").write_bytes(
        model_of(tagger).without_dictionary().to_bytes()
    )
    with pytest.raises(wordclass.Error, match=r"xx\.dictionary: no such file"):
        wordclass.load(path)
    assert not cli(f"dictionary {lines} -o xx.dictionary").status
    assert last(wordclass.load(path), "yo", "voy").lemma == "ir"
    listed = cli("dictionary xx.safetensors").out
    assert {*LINES} <= {*listed.splitlines()} and listed == cli("dictionary xx.dictionary").out
    files = {"new.tsv": listed.replace("voy\tVERB\tir", "voy\tVERB\tandar")}
    assert not cli("dictionary new.tsv -o xx.dictionary", files).status
    wordclass.load(path).save(tmp_path / "whole")
    (tmp_path / "xx.dictionary").unlink()
    assert last(wordclass.load(tmp_path / "whole"), "yo", "voy").lemma == "andar"
    assert "is also an input" in cli("dictionary whole -o whole").err


@pytest.mark.parametrize(
    "text",
    [
        "oxen\tNOUN\tox\tCase=Acc,Nom|Number=Plur\n",
        "oxen|NOUN|ox|Number=Plur|Case=Acc,Nom\r\n",
        "form|tag|lemma|feats\noxen|NOUN|ox|Case=Acc,Nom|Number=Plur\n",
        'oxen,NOUN,ox,"Case=Acc,Nom | Number=Plur"\n',
        "Features;Lemma;POS;Form;Note\nCase=Acc,Nom|Number=Plur;ox;noun;oxen;rare\n",
    ],
)
def test_features_are_read_however_they_were_saved(text, tmp_path):
    (path := tmp_path / "words").write_text(text, newline="")
    expected = "oxen", "NOUN", "ox", ("Case=Acc,Nom|Number=Plur",)
    assert read_listings(path, [("NOUN", None, None)], None) == [expected]


WORDS = st.text("abAёе😀-ß", min_size=1, max_size=7)
LISTINGS = st.lists(
    st.builds(Listing, WORDS, st.sampled_from("NV"), WORDS, st.just(())), min_size=1, max_size=9
)


@given(LISTINGS, LISTINGS, st.lists(WORDS))
def test_compiling_loses_nothing_and_c_finds_what_python_does(first, second, others):
    part = compiled(second, compiled(first))
    old, new = ({(without_yo(s.form.lower()), *s[1:3]) for s in own} for own in (first, second))
    listed = new | {own for own in old if own[:2] not in {one[:2] for one in new}}
    forms = Dictionary(part).forms
    assert {own[1:] for own in listed} == {own[1:3] for own in decompiled(part)}
    words = [own[0] for own in listed] + others
    matches = dictionary.look_up(forms, words)
    assert [*matches] == [*native.REFERENCES["look_up"](forms, words)]
    for word, match in zip(words, matches, strict=True):
        lemmas = {forms.lemma(word, own) for own in forms.readings_of(match // 2)}
        if not match % 2 and word == without_yo(word):
            assert {own[2] for own in listed if own[0] == word} == lemmas


def test_c_lemmatises_as_python_does(tagger, monkeypatch):
    model, pieces = (
        model_of(tagger),
        [*STEMS[:9], "o", "as", "voy", "-", "haeuser", "creo", "R", "ar"],
    )
    words = ["".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(2000)]
    labels = np.array([chance.randrange(len(model.labels)) for _ in words], np.uint16)
    lemmas = Lemmas(model.part("lemmas"), model.labels, {}, None, model.dictionary)
    found = lemmas.of_pairs(words, labels)
    monkeypatch.setattr("wordclass.annotating.lemmatiser.lemmatise", native.REFERENCES["lemmatise"])
    assert lemmas.of_pairs(words, labels) == found and len({*found[1]}) >= 6


@given(st.data())
def test_a_damaged_one_is_refused_or_harmless(tagger, data):
    model = model_of(tagger)
    description, arrays = model.part("dictionary")
    name = data.draw(st.sampled_from(sorted(arrays)))
    broken = arrays[name].copy()
    at, most = data.draw(st.integers(0, broken.size - 1)), np.iinfo(broken.dtype).max
    broken.flat[at] = data.draw(st.integers(0, most))
    try:
        own = wordclass.Tagger(
            model.with_part("dictionary", Part(description, arrays | {name: broken}))
        )
        assert all(all(s.lemmas) and all(s.feats) for s in own.tag_sentences(s.words for s in NEW))
    except ModelError as error:
        assert "damaged" in str(error)
