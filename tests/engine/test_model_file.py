import json
from pathlib import Path

import numpy as np
import pytest
from engine.tiny import SHAPES, random_sentences, tiny_model
from safetensors.numpy import save

import wordclass
from wordclass import native
from wordclass.models import file as model_file
from wordclass.models.file import _checksum, read_model
from wordclass.models.parts import Part

MODEL = tiny_model("student")


@pytest.fixture
def refusal(tmp_path):
    """The message for a model file with the given bytes."""

    def load(content):
        (path := tmp_path / "model").write_bytes(content)
        with pytest.raises(wordclass.Error) as caught:
            wordclass.load(path)
        assert isinstance(caught.value, ValueError)
        assert str(path) in str(caught.value)
        return str(caught.value)

    return load


def rewritten(description=None, arrays=None):
    """A changed model with a right checksum, as a faulty exporter would write it."""
    description = json.loads(json.dumps(MODEL.description | (description or {})))
    arrays = {k: v for k, v in (MODEL.arrays | (arrays or {})).items() if v is not None}
    description["checksum"] = _checksum(description, arrays)
    return save(arrays, {"wordclass": json.dumps(description)})


@pytest.mark.parametrize("shape", SHAPES)
def test_a_saved_model_is_the_same_model(shape, tmp_path):
    tagger, sentences = wordclass.Tagger(tiny_model(shape)), random_sentences(4)
    tagger.save(tmp_path / "model")
    loaded = wordclass.load(tmp_path / "model")
    assert list(loaded.tag_sentences(sentences)) == list(tagger.tag_sentences(sentences))
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()


def test_parts_are_saved_replaced_and_dropped(tmp_path, refusal):
    part = Part({"size": 3}, {"a.keys": np.array([5, 2, 7], np.int32)})
    whole = MODEL.with_part("one", part).with_part("two", Part({}, {})).to_bytes()
    (tmp_path / "parts").write_bytes(whole)
    model = read_model(tmp_path / "parts")
    assert (model.description["format"], model.part("three")) == (3, None)
    assert model.part("one").description == {"size": 3}
    assert model.part("one").array("a.keys", np.int32, None).tolist() == [5, 2, 7]
    with pytest.raises(wordclass.Error, match="damaged"):
        model.part("one").array("a.keys", np.int32, 4)
    assert model.with_part("one", Part({}, {})).part("one").arrays == {}
    plain = model.with_part("one", None).with_part("two", None)
    assert (plain.description["format"], plain.arrays.keys()) == (3, MODEL.arrays.keys())
    altered = whole.replace(part.arrays["a.keys"].tobytes(), bytes(12))
    assert "was altered" in refusal(altered)
    assert "damaged" in refusal(rewritten(arrays={"nobody/keys": np.zeros(1)}))


def test_cut_short(refusal):
    whole = MODEL.to_bytes()
    for size in (0, 5, 8, 100, len(whole) // 2, len(whole) - 1):
        assert "cut short" in refusal(whole[:size])


def test_any_altered_byte_is_noticed(refusal):
    whole = MODEL.to_bytes()
    for place in range(0, len(whole), len(whole) // 150):
        refusal(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
    assert "was altered" in refusal(whole.replace(b"X18", b"X99"))


def test_foreign_files(refusal):
    assert "another kind of file" in refusal(b"1\tThe\tthe\tDET\n" * 50)
    assert "not a wordclass model" in refusal(save({"weight": np.zeros(3)}))
    assert "not a wordclass model" in refusal(save({"weight": np.zeros(3)}, {"format": "pt"}))
    for text in ("", "[]", "{}", "[" * 100_000):
        assert "damaged" in refusal(save({"weight": np.zeros(3)}, {"wordclass": text}))


@pytest.mark.parametrize("version", ["format", "features"])
def test_a_newer_file_asks_for_an_upgrade_whatever_else_changed(refusal, version):
    assert "Upgrade" in refusal(rewritten({version: 4, "architecture": {"attention": 8}}))


def test_the_rewriter_of_these_tests_makes_sound_files(tmp_path):
    (tmp_path / "model").write_bytes(rewritten())
    assert wordclass.load(tmp_path / "model").columns == ("upos", "xpos")


@pytest.mark.parametrize(
    "change",
    [
        {"labels": []},
        {"labels": [["A", "B", None]]},
        {"labels": [["A\tB", None, None]] * 19},
        {"labels": [[None, None, None]] * 19},
        {"steps": [0, 1]},
        {"sharpness": [1, float("nan")]},
        {"card": None},
        {"tokenizer": 3},
        {"tokenizer": "klingon"},
        {"format": 0},
        {"parts": []},
        {"parts": {"lemmas": 3}},
        {"architecture": MODEL.description["architecture"] | {"window": 7}},
        {"architecture": MODEL.description["architecture"] | {"hidden": [10**9]}},
        {"architecture": MODEL.description["architecture"] | {"colour": "red"}},
    ],
)
def test_an_impossible_description(refusal, change):
    assert "damaged" in refusal(rewritten(change))


@pytest.mark.parametrize("name", sorted(MODEL.arrays))
def test_an_array_that_is_missing_or_does_not_fit(refusal, name):
    array = MODEL.arrays[name]
    shorter = [] if name.endswith(".words") else [array[:-1]]
    for wrong in (None, array.astype(np.float64), array[None], *shorter):
        assert "damaged" in refusal(rewritten(arrays={name: wrong}))


def test_numbers_that_the_engine_cannot_hold(refusal):
    for name, value in (("bias", np.nan), ("edges", np.inf), ("first0.weights", -64)):
        array = np.full_like(MODEL.arrays[name], value)
        assert "out of range" in refusal(rewritten(arrays={name: array}))
    backwards = MODEL.arrays["word.keys"][::-1].copy()
    assert "out of order" in refusal(rewritten(arrays={"word.keys": backwards}))


def test_a_file_past_the_limit_is_not_read(refusal, monkeypatch):
    monkeypatch.setattr(model_file, "MOST_BYTES", 1000)
    assert "at most" in refusal(MODEL.to_bytes())


def test_paths_that_hold_no_model(tmp_path):
    for path, kind in (
        (tmp_path / "none", FileNotFoundError),
        ("~no such user's model", FileNotFoundError),
        (tmp_path, OSError),
        ("a\0b", ValueError),
        (None, TypeError),
    ):
        with pytest.raises(wordclass.Error) as caught:
            wordclass.load(path)
        assert isinstance(caught.value, kind)


@pytest.mark.parametrize("engine", native.available_engines())
@pytest.mark.parametrize("name", ["format-1", "format-1-viterbi", "format-2-narrow"])
def test_files_of_every_released_format_still_give_their_tags(name, engine, monkeypatch):
    """These have random weights. Never write them again: a new format adds files."""
    monkeypatch.setenv(native.ENGINE_VARIABLE, engine)
    stem = Path(__file__).parents[1] / "released" / "random" / name
    tagger = wordclass.load(stem.with_suffix(".safetensors"))
    for expected in map(json.loads, stem.with_suffix(".jsonl").read_text().splitlines()):
        sentence = tagger.tag_words(expected["words"])
        assert sentence.xpos == expected["xpos"]
        assert [t.confidence for t in sentence] == pytest.approx(expected["confidences"], abs=1e-4)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_older_file_is_saved_in_the_newest_format(name, tmp_path):
    old = wordclass.load(Path(__file__).parents[1] / "released" / "random" / f"{name}.safetensors")
    old.save(tmp_path / "model")
    assert read_model(tmp_path / "model").description["format"] == model_file.FORMAT_VERSION
    words = random_sentences(4)
    assert list(wordclass.load(tmp_path / "model").tag_sentences(words)) == list(
        old.tag_sentences(words)
    )


@pytest.mark.parametrize("engine", native.available_engines())
def test_a_file_of_format_3_still_gives_its_corrections_and_sealed_lemmas(engine, monkeypatch):
    monkeypatch.setenv(native.ENGINE_VARIABLE, engine)
    path = Path(__file__).parents[1] / "released" / "random" / "format-3.safetensors"
    own = wordclass.load(path).tag_words(["Zbigniewowi", "very", "very", "."])
    assert (own.upos[1:3], own.feats[2]) == (["NOUN", "ADV"], "Degree=Pos")
    assert (own.lemmas[0], own.lemmas[2]) == ("Wojciechowski", "much")


@pytest.mark.parametrize("engine", native.available_engines())
def test_a_file_with_every_part_still_gives_its_words_features_and_lemmas(engine, monkeypatch):
    """It was trained on made-up languages. Never write it again."""
    monkeypatch.setenv(native.ENGINE_VARIABLE, engine)
    path = Path(__file__).parents[1] / "released" / "random" / "format-2.safetensors"
    assert set(read_model(path).parts) == {"features", "lemmas", "splitter", "sure"}
    tagger = wordclass.load(path, lexicon={"keep": ["'s"]})
    for expected in map(json.loads, path.with_suffix(".jsonl").read_bytes().splitlines()):
        sentences = tagger.tag(expected["text"]).sentences
        for sentence, tokens in zip(sentences, expected["sentences"], strict=True):
            for t, (*columns, confidence) in zip(sentence, tokens, strict=True):
                assert [t.text, t.start, t.end, t.xpos, t.feats, t.lemma] == columns
                assert t.confidence == pytest.approx(confidence, abs=1e-3)
