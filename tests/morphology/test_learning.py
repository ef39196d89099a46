import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from morphology.inflected import DEV, QUICK, STEMS, TRAIN, added, trained, without

import wordclass
from wordclass import Sentence
from wordclass.annotating.lemmatiser import Edit
from wordclass.errors import InputError
from wordclass.tagger import model_of
from wordclass.training.morphology.edits import edit_between
from wordclass.training.morphology.listings import read_listings

EVERY = ("upos", "xpos", "feats", "lemma")


def lemma(tagger, word):
    return tagger.tag_words([word, "very", STEMS[0] + "ed", "."]).lemmas[0]


def network(tagger):
    return {k: v.tobytes() for k, v in model_of(tagger).arrays.items() if "/" not in k}


def test_every_column_is_learnt_and_costs_the_tags_nothing():
    assert trained().columns == EVERY
    assert network(trained()) == network(trained("upos,xpos"))
    scores = wordclass.evaluate(trained(), DEV)
    assert min(scores.feats, scores.lemma) > 98


def test_parts_are_added_to_a_model_whose_tags_stay():
    grown = added(columns="feats,lemma")
    assert (grown.columns, network(grown)) == (EVERY, network(trained("upos,xpos")))
    assert list(grown.tag_sentences(DEV)) == list(trained().tag_sentences(DEV))
    assert added(to=grown, sentences=TRAIN[:5]).columns == EVERY


def test_files_with_only_some_columns_are_mixed(tmp_path):
    parts = {
        "tags": without(TRAIN[:150], "feats", "lemmas"),
        "feats": without(TRAIN[150:], "xpos", "lemmas"),
        "lemmas": without(TRAIN[150:], "upos", "xpos", "feats"),
    }
    for name, sentences in parts.items():
        wordclass.write(sentences, tmp_path / f"{name}.conllu")
    scores = wordclass.evaluate(wordclass.train(tmp_path, **QUICK), DEV)
    assert min(scores.feats, scores.lemma) > 96


def test_adapting_the_tags_keeps_features_and_lemmas_and_serves_a_new_label():
    new = [Sentence(s.words, s.upos, [tag.replace("N", "NEW") for tag in s.xpos]) for s in TRAIN]
    adapted = wordclass.train(new, init=trained(), epochs=4, learning_rate=0.05, progress=False)
    token = adapted.tag_words(["zuzoken", "very", STEMS[0] + "ed", "."])[0]
    assert (token.xpos, token.lemma) == ("NEW", "zuzok")
    assert token.feats in ("Number=Plur", "Number=Sing")


def test_a_correction_is_learnt_and_the_rest_is_kept():
    words = ["mice", "very", STEMS[3] + "ed", "."]
    old = trained().tag_words(words)
    feats = ["Number=Coll", "_", "Number=Sing|VerbForm=Fin", "_"]
    fixed = Sentence(words, old.upos, old.xpos, feats, lemmas=["mice", *old.lemmas[1:]])
    adapted = added([fixed], trained(), "feats,lemma")
    assert adapted.tag_words(words) == fixed
    others = [s.words for s in DEV if not {"mice", "Mice", words[2]} & set(s.words)]
    assert list(adapted.tag_sentences(others)) == list(trained().tag_sentences(others))


@given(*[st.text("abcä", min_size=1, max_size=9)] * 2)
def test_an_edit_turns_its_word_into_its_lemma(word, lemma):
    assert edit_between(word, lemma).applied(word) == lemma


def test_edits_generalise():
    assert edit_between("häuser", "haus").applied("bücher") == ""
    assert edit_between("häuser", "haus").applied("kräuter") == "kraut"
    assert edit_between("aufgemacht", "aufmachen").applied("zugelacht") == "zulachen"
    assert edit_between("legnagyobb", "nagy") == Edit(prefix="leg", suffix="obb")


def test_a_guess_prefers_a_known_word(tmp_path):
    assert lemma(trained(), "zuzaken") == "zuzak"
    (path := tmp_path / "words").write_text("x\tNOUN\tzuzaken\n")
    some = [Sentence([f"{s}ken"], ["NOUN"], ["N"], lemmas=[f"{s}ken"]) for s in STEMS[:6]]
    assert lemma(added(TRAIN + some), "zuzaken") == "zuzak"
    assert lemma(added(TRAIN + some, dictionary=path), "zuzaken") == "zuzaken"


@pytest.mark.parametrize(
    "text",
    [
        "oxen\tNOUN\tiOx\nmice\tN\tmousie\n",
        "\ufeffoxen\tnoun\tiOx\t\r\n\r\n\t\t\r\n# a note\r\nmice\tN\tmousie",
        'Form,Lemma,POS\n"oxen",iOx,NOUN\n,,\nmice, mousie, N\n",",",",PUNCT\n',
        "oxen\t\tNOUN\tiOx\nmice\t\tN\t\tmousie\n",
        "Lemma, POS, Word form\niOx, NOUN, oxen\nmousie, N, mice\n",
        "Lemma (base),POS,Word form (inflected)\niOx,NOUN,oxen\nmousie,N,mice\n",
        "Base form Part of speech Word form\niOx NOUN oxen\nmousie N mice\n",
        "# LEMMA; pos_tag; Wortform\niOx\tNOUN\toxen\nmousie\tN\tmice\n",
        "oxen,NA,x\noxen,N,#N/A\nmice,#N/A,#N/A\nmice,N,NA\noxen,NOUN,iOx\nmice,N,mousie\n",
        "# A list with each lemma and tag for a word\noxen\tNOUN\tiOx\nmice\tN\tmousie\n",
        "#\tlemma\tTag\tToken\n1\tiOx\tNOUN\toxen\n2\tmousie\tN\tmice\n",
        "oxen;NOUN;iOx\nmice;N;mousie\n",
        "n\tword\t\tPOS\tlemma\tnote\n1\toxen\t\tN\tiOx\n2\tmice\t\tN\tmousie\trare\n",
        'oxen  NOUN  iOx\nmice N mousie\n" PUNCT "\n',
    ],
)
def test_a_dictionary_adds_and_overrules_however_it_was_saved(text, tmp_path):
    (path := tmp_path / "words").write_text(text, newline="")
    tagger = added(dictionary=path)
    later = added(TRAIN[:1], tagger)
    for own in (tagger, later):
        assert [lemma(own, word) for word in ("oxen", "Oxen", "mice")] == ["iOx", "iOx", "mousie"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Infinitive,POS,Conjugated\ngo,VERB,went\n", "line 1: call the header's columns"),
        ("Word,POS,Inflection\ngo,VERB,went\n", "line 1: call the header's columns"),
        ("".join(f"{s},VERB,{s}{end}\n" for s in STEMS for end in ("s", "ed")), "reversed"),
    ],
    ids=["unknown names", "two forms", "no header"],
)
def test_a_dictionary_is_never_read_reversed(tmp_path, text, cause):
    (path := tmp_path / "words").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_listings(path, [("VERB", "VB", None), ("PART", "POS", None)], None)


def test_a_dictionarys_decomposed_accents_are_composed(tmp_path):
    (path := tmp_path / "words").write_text("cafe\u0301s\tNOUN\tcafe\u0301\n", "utf-8")
    assert read_listings(path, [("NOUN", None, None)], None) == [("cafés", "NOUN", "café", ())]


def test_a_corpus_with_decomposed_accents_gives_the_same_model():
    def model(form):
        def spelt(words):
            return [unicodedata.normalize(form, word.replace("a", "á")) for word in words]

        corpus = [Sentence(spelt(s.words), s.upos, s.xpos, lemmas=spelt(s.lemmas)) for s in TRAIN]
        return model_of(wordclass.train(corpus, **QUICK)).checksum

    assert model("NFD") == model("NFC")


@pytest.mark.parametrize("mark", "\xad\u200b\u200c\u200d\u200e\u202a\u2060\ufeff", ids=ascii)
def test_an_invisible_character_changes_no_column(mark):
    tagger = wordclass.load()
    marked = tagger.tag_words(["The", f"chil{mark}dren", f"{mark}were", f"run{mark}ning{mark}"])
    clean = tagger.tag_words(["The", "children", "were", "running"])
    assert (marked.xpos, marked.feats) == (clean.xpos, clean.feats)
    assert marked.lemmas == ["the", "child", "be", "run"]


def test_joiners_stay_where_they_are_part_of_the_spelling():
    words = ["\u0645\u06cc\u200c\u0631\u0648\u0645", "\U0001f469\u200d\U0001f4bb", "\u2764\ufe0f"]
    assert wordclass.load().tag_words(words).lemmas == words


def test_a_dictionary_alone_gives_lemmas_and_rules(tmp_path):
    (path := tmp_path / "words").write_text("".join(f"{s}en\tNOUN\t{s}\n" for s in STEMS))
    tagger = added(without(TRAIN, "lemmas"), columns="lemma", dictionary=path)
    assert tagger.tag_words(["zuzoken", "very", "."]).lemmas == ["zuzok", "very", "."]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("oxen\tNOUN", "a form, a tag and a lemma"),
        ("oxen\t\tox", "a form, a tag and a lemma"),
        ("oxen\tNOUN\tox\tmore", "a form, a tag and a lemma"),
        ("oxen\tNUON\tox", "no tag 'NUON'"),
        ("oxen\tox\tNOUN", "no tag 'ox'.* a header .* another order"),
        ("oxen\tNOUN\t" + "x" * 101, "at most 100 characters"),
    ],
)
def test_a_bad_dictionary_line_is_named(line, message, tmp_path):
    (path := tmp_path / "words.tsv").write_text(f"a\tN\ta\n\n{line}\nb\tN\tb\n")
    with pytest.raises(wordclass.Error, match=f"words.tsv, line 3: .*{message}"):
        added(dictionary=path)


def test_lemmas_need_tags():
    with pytest.raises(wordclass.Error, match="lemmas are predicted from tags"):
        wordclass.train(TRAIN, columns="lemma")
