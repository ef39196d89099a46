"""What earlier releases left on users' disks still opens. Never remake the files in released/."""

import shutil
from pathlib import Path

import pytest

import wordclass

RELEASED = Path(__file__).parent / "released"
COMMAND = (
    "train corpus.slash --from slash --dev corpus.slash --vectors vectors.txt -o model "
    "--preset deep --word-size 4 --hidden 8 --second-stage 8 --epochs 30 --batch-size 8"
)


@pytest.mark.parametrize("checkpoint", ["version-1.checkpoint"])
def test_a_released_checkpoint_resumes_with_released_vectors(cli, tmp_path, checkpoint):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    (tmp_path / checkpoint).rename(tmp_path / "model.checkpoint")  # stopped after epoch 29
    status, _, err = cli(COMMAND)
    assert status == 0
    assert "epoch 30 of" in err
    assert "epoch 29 of" not in err
    corpus = wordclass.read(RELEASED / "corpus.slash", "slash")
    assert wordclass.evaluate(tmp_path / "model", corpus).accuracy > 90
