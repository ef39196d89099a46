"""A release's documented names are still offered, and what it left on users' disks opens whole.

record.py made each release's folder. Never remake one: a new release adds its own.
"""

import inspect
import json
import pickle
import re
from pathlib import Path

import pytest
from released.record import HERE, TRAINING, enter, seen_in
from test_public_surface import surface

import wordclass
from wordclass.cli import main
from wordclass.tagger import model_of

RELEASES = [path.parent.name for path in sorted(HERE.glob("*/seen.jsonl"))]
SEEN = {
    (release, name): seen
    for release in RELEASES
    for name, seen in map(json.loads, (HERE / release / "seen.jsonl").read_bytes().splitlines())
}
# A name or a flag, then its parameters, its choices and its default.
LINE = re.compile(r"(.*?)(?:\((.*)\))?(?: \{(.*)\})?(?: = (.*))?")


@pytest.fixture
def release(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    enter(HERE / request.param)
    return request.param


def assert_holds(now, recorded):
    """The same, but that a dict may have gained keys, and a float may round otherwise."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_holds(now[key], value)
    elif isinstance(recorded, list):
        for pair in zip(now, recorded, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(recorded, abs=1e-3) if type(recorded) is float else recorded)


def still_takes(now, recorded):
    """Whether each call that fits the recorded parameters fits them today."""
    now, recorded = (inspect.signature(eval(f"lambda {p}: 0")).parameters for p in (now, recorded))
    placed = [name for name, own in recorded.items() if own.kind == own.POSITIONAL_OR_KEYWORD]
    added = [own for name, own in now.items() if name not in recorded]
    return (
        list(now)[: len(placed)] == placed
        and all(name in now for name in recorded)
        and all(own.default is not own.empty or own.kind == own.VAR_KEYWORD for own in added)
    )


@pytest.mark.parametrize("release", RELEASES, indirect=True)
def test_every_name_argument_and_flag_is_still_offered(release):
    offered = {name: rest for name, *rest in (LINE.fullmatch(s).groups("") for s in surface())}
    for line in Path("public-surface.txt").read_text("utf-8").splitlines():
        name, parameters, choices, _ = LINE.fullmatch(line).groups("")
        own_parameters, own_choices, _ = offered[name]
        assert still_takes(own_parameters, parameters), line
        assert not own_choices or set(own_choices.split(",")) >= set(choices.split(",")), line


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True)
def test_a_model_with_every_part_gives_the_same_and_saves_again(release):
    wordclass.load("whole.model").save("again.model")
    for name in ("whole.model", "again.model"):
        assert_holds(seen_in("whole", wordclass.load(name)), SEEN[release, "whole"])


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True)
def test_pretrained_vectors_are_trained_on(release):
    corpus = list(wordclass.read("corpus.slash", "slash"))
    quick = {"preset": "bilinear", "epochs": 1, "progress": False}
    tagger = wordclass.train(corpus[:8], dev=corpus[8:], vectors="pretrained.vectors", **quick)
    rows = Path("pretrained.vectors").read_text("utf-8").splitlines()[1:]
    assert len(model_of(tagger).arrays["vectors.keys"]) == 1 + len(rows)


@pytest.mark.parametrize(
    ("release", "name"),
    [
        (release, name)
        for release, name in SEEN
        if (HERE / release / "pickles" / name).exists() and name != "spacy"
    ],
    indirect=["release"],
)
def test_a_pickle_opens_whole_and_pickles_again(release, name):
    thing = pickle.loads(Path("pickles", name).read_bytes())
    again = pickle.loads(pickle.dumps(thing))
    assert_holds([seen_in(name, thing), seen_in(name, again)], [SEEN[release, name]] * 2)


@pytest.mark.parametrize("release", RELEASES, indirect=True)
def test_a_spacy_pipeline_opens_without_the_files_that_it_was_made_from(release):
    import spacy

    for path in (*Path().glob("*.model"), Path("lexicon.toml")):
        path.unlink()
    nlp = spacy.load(Path("spacy"))
    for name in ("spacy", "spacy_whole"):
        if (release, name) in SEEN:
            assert seen_in(name, nlp) == SEEN[release, name]
    if Path("pickles/spacy").exists():
        component = pickle.loads(Path("pickles/spacy").read_bytes())
        assert (
            seen_in("spacy", lambda text: component(nlp.make_doc(text))) == SEEN[release, "spacy"]
        )


@pytest.mark.parametrize("release", RELEASES, indirect=True)
def test_a_checkpoint_resumes_with_its_vectors(release, capsys):
    assert main(TRAINING.split()) == 0
    progress = capsys.readouterr().err
    assert "epoch 30 of" in progress
    assert "epoch 29 of" not in progress
    assert wordclass.evaluate("model", "corpus.slash", format="slash").accuracy > 90
