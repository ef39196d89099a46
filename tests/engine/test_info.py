import json

from engine.tiny import tiny_model

from wordclass import native
from wordclass.cli import main
from wordclass.models import locate
from wordclass.models.file import Model


def test_info_names_the_engine_and_the_bundled_model(capsys):
    assert main(["info", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["engine"], facts["model"]) == (
        native.chosen_engine(),
        str(locate("en").resolve()),
    )


def test_info_shows_a_checksum_and_a_card_that_stays_text(capsys, tmp_path):
    tiny = tiny_model("senna")
    card = {"about": "Ours\x1b[2J", "adapted_from": {"about": "Theirs"}, "dev": {"upos": 91.234}}
    model = Model(tiny.description | {"card": card}, tiny.arrays)
    (tmp_path / "model").write_bytes(model.to_bytes())
    assert main(["info", str(tmp_path / "model")]) == 0
    shown = capsys.readouterr().out
    assert all(part in shown for part in (model.checksum, "Ours", "Theirs", "upos 91.23"))
    assert "\x1b" not in shown
