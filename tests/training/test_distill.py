"""`distill`, with a tiny teacher that is built here."""

import json
import random
import shlex
import shutil
import string
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from text.treebanks import conllu, romance
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import wordclass
from wordclass import Sentence
from wordclass.cli import main
from wordclass.training import checkpoints, loop
from wordclass.training.distillation import (
    acceleration,
    distill_job,
    embedding,
    fine_tuning,
    labelling,
    pipeline,
    sampling,
    workspace,
)
from wordclass.training.distillation.heads import Heads
from wordclass.training.distillation.teacher import Teacher, batches_by_length, tokens_of
from wordclass.training.labels import LabelSet
from wordclass.training.overlap import key_of
from wordclass.training.spans import stage as span_stage

NOUNS = ["dog", "cat", "owl", "hen", "fox", "ant", "bee", "elk"]
VERBS = ["sees", "bites", "hears", "chases"]
TAGS = ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]


def sentences(count, seed, nouns=NOUNS):
    pick = random.Random(seed).choice
    kinds = [["the", "a"], nouns, VERBS, ["the", "a"], nouns, ["."]]
    return [[pick(kind) for kind in kinds] for _ in range(count)]


def tagged(count, seed):
    return [Sentence(words, upos=TAGS) for words in sentences(count, seed, NOUNS[:5])]


@pytest.fixture(scope="module")
def teacher_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    letters = [*string.ascii_letters, *(f"##{letter}" for letter in string.ascii_letters)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", "the", *NOUNS, *VERBS, *letters]
    splitter = Tokenizer(models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]"))
    splitter.pre_tokenizer = pre_tokenizers.Whitespace()
    specials = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}
    PreTrainedTokenizerFast(tokenizer_object=splitter, **specials).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    config = BertConfig(
        vocab_size=len(pieces), num_hidden_layers=2, max_position_embeddings=40, **shape
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def distill(teacher_folder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(labelling, "_SHARD_SENTENCES", 60)
    monkeypatch.setattr(fine_tuning, "_LEARNING_RATE", 0.003)  # it starts from nothing
    wordclass.write(tagged(60, 1), "train.conllu")
    wordclass.write(tagged(10, 2), "dev.conllu")
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, sentences(300, 3))))

    def run(flags=""):
        status = main(
            shlex.split(
                f"distill train.conllu --dev dev.conllu --teacher {teacher_folder.as_posix()} "
                "--text text.txt --text-format lines --teacher-epochs 1 --words 900 --device cpu "
                f"--epochs 3 --encoder 16 --hidden 16 --second-stage 8 -o model.safetensors {flags}"
            )
        )
        return status, capsys.readouterr().err

    return run


def test_the_student_learns_words_that_only_the_teacher_labelled(distill, tmp_path):
    status, messages = distill("--hard-words 300")
    assert status == 0
    assert "The teacher: dev UPOS 100.00" in messages
    student = wordclass.load("model.safetensors")
    assert student.tag_words(["a", "elk", "hears", "the", "bee", "."]).upos == TAGS
    model = student._model
    assert "elk" in model.words("word")
    assert model.tag_counts(["elk", "dog"], "upos").tolist() == [0, 1]  # only gold words are "seen"
    assert 1100 < model.card["teacher"]["model_labelled_words"] <= 1200
    assert str(tmp_path.parent) not in json.dumps(model.card)


def test_one_teacher_labels_features_and_spans_too(distill, monkeypatch):
    def in_full(own):
        feats = [f"Definite={'Def' if word == 'the' else 'Ind'}" for word in own.words]
        feats = [one if tag == "DET" else "_" for one, tag in zip(feats, TAGS, strict=True)]
        chunks = ["B-NP", "I-NP", "O", "B-NP", "I-NP", "O"]
        return Sentence(own.words, TAGS, feats=feats, chunk_labels=chunks)

    wordclass.write(map(in_full, tagged(60, 1)), "train.conllu")
    names = ["O", "O", "O", "O", "B-PER", "O"]
    rows = (map("{}\t{}\n".format, words, names) for words in sentences(80, 7, NOUNS[:5]))
    Path("names.iob2").write_text("\n".join(map("".join, rows)))
    lessons, learn = {}, span_stage.learn_spans
    monkeypatch.setattr(
        span_stage,
        "learn_spans",
        lambda name, *rest: (lessons.update({name: rest[1]}), learn(name, *rest))[1],
    )
    assert distill("names.iob2 --teacher-epochs 3")[0] == 0
    assert {tuple(own.ranges) for own in lessons["entities"]} == {((4, 5, "PER"),)}
    assert any("elk" in own.words for own in lessons["chunks"])
    found = wordclass.load("model.safetensors").tag_words(["a", "dog", "hears", "the", "hen", "."])
    assert (found.entity_labels, found.feats[::3]) == (names, ["Definite=Ind", "Definite=Def"])
    assert [span.text for span in found.noun_phrases] == ["a dog", "the hen"]


def test_a_rarer_reading_and_a_new_name_are_worth_the_teachers_time():
    common, rare = ["The", "book", "fell", "."], ["We", "will", "book", "it", "."]
    text = [*[common] * 9, rare, ["We", "met", "Anselka", "."]]
    worth = sampling.rarities(text, wordclass.load(), names=True)
    assert worth.keys() == {("book", "VERB"), ("Anselka", "PROPN")}
    assert not sampling.rarities(text, wordclass.load(), names=False)["Anselka", "PROPN"]
    assert max(sampling.by_doubt(text, wordclass.load(), worth))[1] == rare


def test_a_student_is_taught_further_and_keeps_its_shape_and_vectors(distill):
    assert distill("--vector-words 9")[0] == 0
    Path("model.safetensors").rename("first")
    Path("text.txt").write_text("\n".join(map(" ".join, sentences(300, 4, ["dog", "yak"]))))
    status, messages = distill("--init first --work again --words 100 --hard-words 200")
    assert (status, "draft" in messages) == (0, False)
    first, second = (wordclass.load(name)._model for name in ("first", "model.safetensors"))
    assert len(first.words("vectors")) == 10
    assert second.words("vectors") == first.words("vectors")
    assert set(second.words("word")) == {*first.words("word"), "yak"}
    assert second.card["adapted_from"]["command"] == first.card["command"]
    assert first.narrow and second.narrow
    assert wordclass.Tagger(second).tag_words(["a", "elk", "sees", "the", "yak", "."]).upos == TAGS
    for flags, cause in [
        ("--init first --hidden 24 --work new", "hidden cannot be changed"),
        ("--init first --vector-words 5 --work new", "own vectors"),
        ("--work again", "other settings: init"),
        ("--vector-words 200001", "at most 200,000"),
    ]:
        status, message = distill(flags)
        assert (status, cause in message) == (1, True), message


def test_vectors_favour_a_small_text_and_serve_scripts_without_case(teacher_folder):
    large = [["The", "old"]] * 30 + [["The", "rest"]] * 800
    small = [["これ", "猫"]] * 10
    words, _ = embedding.word_vectors(Teacher(str(teacher_folder), 2), [large, small], 2)
    assert words == ["rest", "猫"]


def test_a_bare_space_is_no_piece_but_in_a_folder_of_the_first_release(teacher_folder, tmp_path):
    shutil.copytree(teacher_folder, folder := tmp_path / "teacher")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "▁", "▁cat", ","]
    splitter = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 1))
    splitter.pre_tokenizer = pre_tokenizers.Metaspace()
    splitter.save(str(folder / "tokenizer.json"))
    assert Teacher(str(folder), 2).pieces(["cat", ","]) == [[5], [6]]
    assert workspace.drops_spaces(tmp_path)
    workspace.claim(tmp_path, {"seed": 1})
    assert Teacher(str(folder), 2, None, workspace.drops_spaces(tmp_path)).pieces([","]) == [[4, 6]]


def test_the_recipe_builds_a_language_from_a_cloned_treebank(teacher_folder, tmp_path):
    (treebank := tmp_path / "UD_Toy").mkdir()
    corpus = romance(70)
    for part, own in {"train-a": corpus[:30], "train-b": corpus[30:60], "dev": corpus[60:]}.items():
        (treebank / f"xx_toy-ud-{part}.conllu").write_text(conllu(own), "utf-8")
    (text := tmp_path / "text.txt").write_text("\n".join(map(" ".join, sentences(60, 3))))
    recipe = Path(__file__).parents[2] / "recipes" / "languages" / "build.py"
    command = [sys.executable, recipe, treebank, text, model := tmp_path / "xx.safetensors"]
    command += ["--modern-lines", "20", "--teacher", teacher_folder, "--teacher-epochs=1"]
    done = subprocess.run([*command, "--epochs", "1"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "more than once" not in done.stderr
    assert wordclass.evaluate(model, treebank / "xx_toy-ud-dev.conllu").upos > 80
    assert wordclass.load(model).tag("du").sentences[0].words == ["de", "le"]


def test_the_splitter_is_learnt_unless_the_work_folder_began_otherwise(distill):
    def words_of_du():
        return wordclass.load("model.safetensors").tag("du").sentences[0].words

    Path("train.conllu").write_text(conllu(romance(40)), "utf-8")
    assert distill("--work new")[0] == 0
    assert words_of_du() == ["de", "le"]
    for flags in ("--work old --tokenizer generic", "--work old"):
        assert distill(flags)[0] == 0
        assert words_of_du() == ["du"]


def test_a_column_that_the_corpus_lacks_is_kept(distill):
    both = [Sentence(s.words, s.upos, list("DNVDN.")) for s in tagged(20, 1)]
    shape = {"encoder": 16, "hidden": 16, "second_stage": 8, "epochs": 1, "progress": False}
    wordclass.train(both, **shape | {"epochs": 40}).save("first")
    assert distill("--init first --columns upos")[0] == 0
    assert wordclass.evaluate(wordclass.load("model.safetensors"), both).xpos > 90


def test_a_resumed_run_keeps_the_splitter_of_its_init(distill):
    Path("spaced.conllu").write_text(conllu(romance(40)), "utf-8")
    shape = {"encoder": 16, "hidden": 16, "second_stage": 8, "epochs": 1, "progress": False}
    wordclass.train("spaced.conllu", columns="upos", **shape).save("first")
    for _ in range(2):
        assert distill("--init first")[0] == 0
        assert wordclass.tag("du", model="model.safetensors").sentences[0].words == ["de", "le"]


def test_an_interrupted_run_resumes_to_the_same_model(distill, tmp_path, monkeypatch):
    assert distill("--work whole")[0] == 0
    whole = (tmp_path / "model.safetensors").read_bytes()
    (tmp_path / "model.safetensors").unlink()
    label, shards = labelling.label, []

    def label_until_interrupted(teacher, shard, done):
        shards.append(shard)
        if len(shards) == 2:
            raise KeyboardInterrupt
        return label(teacher, shard, done)

    monkeypatch.setattr(labelling, "label", label_until_interrupted)
    assert distill()[0] == 130
    assert not (tmp_path / "model.safetensors").exists()
    assert distill()[0] == 0
    assert shards.count(shards[0]) == 1
    assert (tmp_path / "model.safetensors").read_bytes() == whole

    # Another student needs only the labels.
    monkeypatch.setattr(pipeline, "Teacher", None)
    assert distill("--hidden 24")[0] == 0
    assert wordclass.load("model.safetensors")._model.layout.hidden == 24
    for flags, cause in [("--seed 2", "other settings: seed"), ("--words 5000", "--words 900")]:
        status, message = distill(flags)
        assert status == 1
        assert cause in message


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        ("--teacher ./nowhere/at/all", None, "cannot load the teacher"),
        ("", " \n\n", "the text is empty"),
        ("", " ".join(tagged(1, 2)[0].words), "only sentences of the tagged corpora"),
        ("--text missing.txt", None, "missing.txt"),
        ("--work .", None, "holds other files"),
        ("--loss hinge", None, "cross-entropy"),
        ("-o nowhere/model.safetensors", None, "cannot be written"),
    ],
)
def test_mistakes_are_found_before_the_long_work(
    distill, tmp_path, monkeypatch, flags, text, cause
):
    monkeypatch.setattr(pipeline, "fine_tune", None)
    if text:
        (tmp_path / "text.txt").write_text(text)
    status, message = distill(flags)
    assert status == 1
    assert cause in message
    assert not list(tmp_path.rglob("distill.json"))  # so the mended command can use the folder


def test_windows_label_every_word_of_any_sentence_once(teacher_folder):
    teacher, chance = Teacher(str(teacher_folder), 3).eval(), random.Random(4)
    words = [*NOUNS, "unheard", "x" * 500, "", "\ud800", "[SEP]", "two words"]
    given = [chance.choices(words, k=length) for length in (1, 35, 36, 37, 400, 5)]
    windows = teacher.windows(given)
    assert tokens_of(windows) == list(range(514))
    assert max(len(window.pieces) for window in windows) <= 40
    firsts = [window.pieces[at] for window in windows for at in window.firsts]
    assert firsts == [own[0] for words in given for own in teacher.pieces(words)]
    taught = labelling.label(teacher, given)
    np.testing.assert_allclose(taught.probabilities.sum(1), 1, atol=0.01)


def test_fine_tuning_resumes_exactly(teacher_folder, tmp_path, monkeypatch):
    corpus = tagged(12, 1)
    labels = LabelSet.collect(corpus, ["upos"])

    def tuned(name):
        torch.manual_seed(1)
        teacher = Teacher(str(teacher_folder), len(labels.labels))
        fine_tuning.fine_tune(
            teacher, [corpus], labels, Heads(), checkpoint=tmp_path / name, seed=1, progress=False
        )
        return teacher.state_dict()

    whole, save = tuned("whole"), checkpoints.save

    def save_until_interrupted(path, weights, optimizers, notes):
        save(path, weights, optimizers, notes)
        if notes["step"] == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", -1)
    monkeypatch.setattr(checkpoints, "save", save_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        tuned("broken")
    torch.testing.assert_close(tuned("broken"), whole, rtol=0, atol=0)


@torch.no_grad()
@pytest.mark.parametrize(("amx", "error"), [(False, 0.03), (True, 0.1)])
def test_the_accelerated_teacher_stays_close(teacher_folder, monkeypatch, amx, error):
    monkeypatch.setattr(acceleration, "has_matrix_unit", lambda: amx)
    monkeypatch.setattr(acceleration, "has_fast_bfloat16", lambda device: amx)
    teacher = Teacher(str(teacher_folder), 5).eval()
    (batch,) = batches_by_length(teacher.windows(sentences(20, 5)), 512)
    exact = teacher(batch)
    acceleration.accelerate(teacher, [batch])
    assert (teacher(batch) - exact).abs().max() < error * exact.std()


def test_choosing_keeps_the_best_distinct_sentences_and_no_excluded_one():
    ranked = [(5, ["I", "ca", "n't"]), (1, ["low"]), (4, ["b", "c"]), (3, ["B", "C"]), (2, ["d"])]
    unwanted = {key_of(["i", "can't"])}
    assert sampling.choose(ranked, 3, unwanted) == [["b", "c"], ["d"]]


def test_excluded_sentences_are_never_labelled(distill, tmp_path):
    assert distill("--work all --epochs 1")[0] == 0
    unwanted = sampling.restore(tmp_path / "all" / "random.jsonl")[:5]
    wordclass.write(map(wordclass.Sentence, unwanted), "test.conllu")
    assert distill("--work rest --epochs 1 --exclude test.conllu")[0] == 0
    chosen = sampling.restore(tmp_path / "rest" / "random.jsonl")
    assert chosen
    assert not any(words in chosen for words in unwanted)


def test_features_and_lemmas_are_learnt_but_a_begun_run_keeps_its_label(distill, monkeypatch):
    feats = ["_", "Number=Sing", "Tense=Pres", "_", "Number=Sing", "_"]
    for name in ("train.conllu", "dev.conllu"):
        full = [
            Sentence(s.words, s.upos, feats=feats, lemmas=[w.removesuffix("s") for w in s.words])
            for s in wordclass.read(name)
        ]
        wordclass.write(full, name)
    assert distill()[0] == 0
    sentence = wordclass.load("model.safetensors").tag_words(full[0].words)
    assert (sentence.feats, sentence.lemmas) == (feats, full[0].lemmas)
    assert sentence[1].alternatives(1)[0].feats is None
    with monkeypatch.context() as as_released:
        as_released.setattr(distill_job, "has_feats_in_label", lambda folder: True)
        assert distill("--columns upos,feats --work old")[0] == 0
    assert distill("--columns upos,feats --work old")[0] == 0
    sentence = wordclass.load("model.safetensors").tag_words(full[0].words)
    assert sentence[1].alternatives(1)[0].feats == sentence[1].feats
