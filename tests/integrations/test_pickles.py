"""A new pickle names only what later releases keep: public names, and the entry point."""

import copy
import io
import pickle
import subprocess
import sys

import pytest
import spacy

import wordclass


def names_in(thing):
    """The classes and functions of ours that its pickle names, apart from its Tagger's."""
    found = set()

    class Pickler(pickle.Pickler):
        def persistent_id(self, part):
            return "tagger" if isinstance(part, wordclass.Tagger) else None

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, _):
            return wordclass.load()

        def find_class(self, module, name):
            found.add(f"{module}.{name}")
            return super().find_class(module, name)

    Pickler(stream := io.BytesIO()).dump(thing)
    Unpickler(io.BytesIO(stream.getvalue())).load()
    return {name for name in found if name.startswith("wordclass")}


def test_the_nltk_tagger_pickles_as_the_call_that_made_it():
    assert names_in(wordclass.nltk_tagger()) == {"wordclass.nltk_tagger"}


def test_the_spacy_component_pickles_as_its_entry_point():
    component = spacy.blank("en").add_pipe("wordclass", name="tags")
    assert names_in(component) == {"wordclass.integrations.spacy.make_component"}
    program = """
import pickle, sys, spacy
component = pickle.load(sys.stdin.buffer)
print(component.name, *(token.tag_ for token in component(spacy.blank("en")("We left"))))"""
    shown = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(component))
    assert shown.split() == [b"tags", b"PRP", b"VBD"]


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_the_spacy_component_can_be_copied(copied):
    nlp = spacy.blank("en")
    component = copied(nlp.add_pipe("wordclass"))
    assert [token.tag_ for token in component(nlp.make_doc("We left"))] == ["PRP", "VBD"]


def test_a_pickled_component_still_reports_its_missing_model():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("wordclass", config={"model": "absent.model"})
    with pytest.raises(wordclass.Error, match=r"absent\.model"):
        pickle.loads(pickle.dumps(component))(nlp.make_doc("We left"))


def test_results_pickle_under_the_package_s_own_name():
    tagger = wordclass.load()
    (sentence,) = tagger.tag("We left early.").sentences
    gold = [wordclass.Sentence(sentence.words, upos=["PRON", "NOUN", "ADV", "PUNCT"])]
    results = [sentence[1].alternatives(), tagger.explain(sentence.words, 1)]
    results += [list(wordclass.find("[]", sentence)), wordclass.evaluate(tagger, gold)]
    results.append(wordclass.compare(["en", tagger], gold))
    assert len(names := names_in(results)) > 8
    assert {name.rpartition(".")[0] for name in names} == {"wordclass"}
