import subprocess
import sys

import pytest
from training.corpora import DEV, TRAIN, weights

import wordclass
from wordclass.training import loop

pytestmark = pytest.mark.usefixtures("corpus_files")
QUICK = "--preset window-linear --epochs 2 --batch-size 100"


def names(folder):
    return {path.name for path in folder.iterdir()} - {"train.conllu", "dev.conllu"}


def test_train_reports_on_stderr_and_leaves_only_the_model(cli, tmp_path):
    status, out, err = cli(f"train train.conllu --dev dev.conllu -o model {QUICK}")
    assert (status, out, names(tmp_path)) == (0, "", {"model"})
    score = wordclass.evaluate(tmp_path / "model", DEV).upos
    assert "epoch 2 of 2: dev UPOS" in err
    assert f"The quantised model of the best epoch: dev UPOS {score:.2f}" in err


def test_the_card_s_command_rebuilds_the_model(cli, tmp_path):
    wordclass.write(DEV, tmp_path / "more.conllu")
    flags = "--dev dev.conllu --dev more.conllu --hidden 8,6 --encoder 0 --epochs 1 --seed 7"
    assert cli(f"train train.conllu more.conllu -o first -q {flags}")[:2] == (0, "")
    first = wordclass.load(tmp_path / "first")
    cli(first._model.card["command"].removeprefix("wordclass") + " -o second")
    assert weights(wordclass.load(tmp_path / "second")) == weights(first)


@pytest.mark.filterwarnings("always")
def test_a_folder_s_other_files_are_reported_once(cli):
    status, _, err = cli(f"train . -o model -q {QUICK}", {"notes.md": "Mine"})
    assert (status, err.count("skipped files with other extensions: notes.md")) == (0, 1)


def test_other_formats_train_the_same_model(cli, tmp_path):
    wordclass.write(TRAIN, tmp_path / "train.pos.gz")
    cli(f"train train.pos.gz --tokenizer generic -o first {QUICK}")
    cli(f"train train.conllu --columns xpos --tokenizer generic -o second {QUICK}")
    first, second = (wordclass.load(tmp_path / name) for name in ("first", "second"))
    assert weights(first) == weights(second)


def test_ctrl_c_keeps_the_old_model_and_the_same_command_resumes(cli, tmp_path, monkeypatch):
    command, save = f"train train.conllu -o model {QUICK}", loop.checkpoints.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    wordclass.load().save(tmp_path / "model")
    old = (tmp_path / "model").read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr(loop.checkpoints, "save", save_and_stop)
        assert cli(command).status == 130
    assert (tmp_path / "model").read_bytes() == old
    status, _, err = cli(command)
    assert (status, names(tmp_path)) == (0, {"model"})
    assert "Resuming" in err
    assert "epoch 1 of" not in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.conllu -o model", "missing.conllu: no such file"),
        ("train.conllu --dev missing.conllu -o model", "missing.conllu: no such file"),
        ("train.conllu -o nowhere/model", "its folder does not exist"),
        ("train.conllu -o .", "it is a folder"),
        ("train.conllu -o train.conllu", "is also an input"),
        ("train.conllu --about notes.txt -o notes.txt", "is also an input"),
        ("notes.txt -o model", "Give --from"),
        ("notes.txt --from text -o model", "notes.txt has no tags"),
        ("broken.conllu -o model", "broken.conllu, line 2"),
        ("latin.conllu -o model", "--encoding"),
        ("train.conllu -o model --init notes.txt", "not a whole wordclass model"),
        ("train.conllu -o model --vectors notes.txt", "notes.txt, line 1"),
        ("train.conllu -o model --config notes.txt", "TOML"),
        ("train.conllu -o model --hidden wide", "expected sizes such as"),
    ],
)
def test_bad_input_gets_one_line_before_any_training(cli, tmp_path, arguments, message):
    files = {"notes.txt": "Some notes.\n", "broken.conllu": "1\ta" + "\t_" * 8 + "\n2\tb\n"}
    (tmp_path / "latin.conllu").write_bytes(b"1\tcaf\xe9" + b"\t_" * 8)
    status, out, err = cli(f"train {arguments}", files)
    assert (bool(status), out, err.count("\n")) == (True, "", 1)
    assert message in err
    assert names(tmp_path) == {*files, "latin.conllu"}


def test_without_pytorch_the_extra_is_named_and_counting_still_works(tmp_path):
    script = (
        "import sys; sys.modules['torch'] = None; from wordclass.cli import main\n"
        "print([main(command.split()) for command in sys.argv[1:]])"
    )
    pretrain = "pretrain train.conllu -q -o vectors.txt"
    commands = ["train train.conllu -o model", f"{pretrain} --objective ranking", pretrain]
    done = subprocess.run(
        [sys.executable, "-c", script, *commands], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.strip() == "[1, 1, 0]"
    assert done.stderr.count("'train' extra") == done.stderr.count("\n") == 2


def test_a_preset_flag_beats_the_config_file(cli):
    files = {"c.toml": 'preset = "word-linear"'}
    cli("train train.conllu -o model --config c.toml --preset default --epochs 1", files)
    assert '"hidden": [\n      192' in cli("info -m model --json").out


@pytest.mark.parametrize("flag", ["--exclude", "--finish-on", "--about", "--text"])
def test_distill_never_writes_over_an_input(cli, flag):
    status, _, err = cli(
        f"distill train.conllu --text t.txt {flag} dev.conllu -o dev.conllu", {"t.txt": "Hi"}
    )
    assert (status, "is also an input" in err) == (1, True)


def test_info_names_the_bundled_teacher_and_gives_its_credits_once(cli):
    shown = cli("info").out
    assert "model_labelled_words" in shown
    assert shown.count("## Licence and sources") == 1


def test_a_full_disk_gets_one_message(cli, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        status, _, err = cli(f"train train.conllu --dev dev.conllu -o model -q {QUICK}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, names(tmp_path)) == (1, set())
    assert "model.checkpoint: cannot be written: File too large" in err.splitlines()[-1]
