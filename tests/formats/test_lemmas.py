"""Lemmas through every format that has room for them."""

import json
import pickle

import pytest
from engine.tiny import tiny_model

import wordclass
from wordclass import Sentence, Tagger
from wordclass.display.terminal import aligned

GEESE = Sentence(
    ["Geese", "flew", "_", "south"],
    ["NOUN", "VERB", "SYM", "ADV"],
    ["NNS", "VBD", "NFP", "RB"],
    ["Number=Plur", "Tense=Past", "_", "_"],
    ["goose", "fly", "_", None],
)


def written(tmp_path, name, sentences=(GEESE,), **options):
    wordclass.write(sentences, tmp_path / name, **options)
    return (tmp_path / name).read_text("utf-8-sig")


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return list(wordclass.read(tmp_path / name))


@pytest.mark.parametrize("name", ["a.conllu", "a.csv", "a.jsonl", "a.vrt"])
def test_they_are_read_back_and_outlast_tagging(tmp_path, name):
    written(tmp_path, name, columns="xpos,lemma" if name == "a.vrt" else None)
    (back,) = wordclass.read(tmp_path / name)
    assert back.lemmas == pickle.loads(pickle.dumps(back)).lemmas == GEESE.lemmas
    assert Tagger(tiny_model("student")).tag_words(back)[0].lemma == "goose"


@pytest.mark.parametrize("name", ["a.conllu", "a.csv", "a.jsonl"])
def test_no_column_is_lost_because_the_first_sentence_lacks_it(tmp_path, name):
    written(tmp_path, name, [Sentence(["Go"]), GEESE])
    assert list(wordclass.read(tmp_path / name)) == [Sentence(["Go"]), GEESE]
    assert list(wordclass.read(tmp_path / name))[1].lemmas == GEESE.lemmas


def test_a_column_that_a_tables_header_lacks_is_refused_rather_than_lost(tmp_path):
    first, second = read(tmp_path, "a.csv", "sentence,word,xpos\n1,Go,VB\n2,Geese,NNS\n")
    with pytest.raises(wordclass.Error, match=r"sentence 2: .* column 'upos'"):
        written(tmp_path, "b.csv", [first, wordclass.load().tag_words(second)])


def test_columns_have_one_order(tmp_path):
    tagged = wordclass.tag("Geese flew").sentences
    order = ["upos", "xpos", "feats", "lemma", "confidence"]
    assert written(tmp_path, "a.csv", tagged).split()[0].split(",")[2:] == order
    assert [*wordclass.table(tagged)][3:8] == order
    order[3] = "lemmas"
    assert [*json.loads(written(tmp_path, "a.jsonl", tagged))][2:] == order
    assert '<w pos="NNS" msd="Number=Plur" lemma="goose">' in written(tmp_path, "a.xml", [GEESE])


def test_columns_choose_what_is_written(tmp_path):
    assert written(tmp_path, "a.tsv").startswith("Geese\tNNS\nflew")
    assert written(tmp_path, "a.tsv", columns=["Lemmas", "upos"]).startswith("Geese\tgoose\tNOUN\n")
    assert "1\tGeese\tgoose\t_\t_\t_\t" in written(tmp_path, "a.conllu", columns="lemma")
    assert written(tmp_path, "a.pos", columns="upos").startswith("Geese/NOUN ")
    with pytest.raises(wordclass.Error, match="slash has room for one tag"):
        written(tmp_path, "a.pos", columns="xpos,lemma")
    with pytest.raises(wordclass.Error, match="some of upos,xpos,feats,lemma"):
        written(tmp_path, "a.vrt", columns="stem")


def test_treetaggers_third_column_holds_lemmas_and_a_chunk_tag_does_not(tmp_path):
    text = "Boats\tNNS\tboat\nsank\tVVD\tsink\nglurb\tNN\t<unknown>\nagain\tRB\tagain\n\n"
    sentences = read(tmp_path, "a.vrt", text)
    assert sentences[0].lemmas == ["boat", "sink", None, "again"]
    assert written(tmp_path, "b.vrt", sentences) == text
    assert read(tmp_path, "a.vrt", "Boats NNS B-NP\nbob VBP B-VP\non IN O\n")[0].lemmas is None


def test_an_edited_lemma_is_written(tmp_path):
    for name in ("a.conllu", "a.csv", "a.jsonl"):
        written(tmp_path, name)
        (back,) = wordclass.read(tmp_path / name)
        back.lemmas[0] = "gander"
        assert "gander" in written(tmp_path, name, [back])


def test_equality_minds_every_column():
    assert Sentence(["a"], lemmas=["a"]) != Sentence(["a"])
    assert Sentence(["a"], lemmas=["a"]) != Sentence(["a"], lemmas=["b"])
    assert eval(repr(GEESE)).lemmas == GEESE.lemmas


def test_views_show_the_lemmas_that_differ_from_their_words(tmp_path):
    assert "".join(aligned([GEESE])) == "Geese flew _   south\nNNS   VBD  NFP RB\ngoose fly\n\n"
    assert "".join(aligned([GEESE], columns=["lemma"])) == "Geese flew _ south\ngoose fly  _ _\n\n"
    page = written(tmp_path, "a.html", [Sentence(["x"], ["X"], lemmas=["<b>"])])
    assert ">&lt;b&gt;</small>" in page and "<b>" not in page
