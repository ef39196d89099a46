"""Help that starts with an example, and errors that point to what was meant."""

import shlex
from pathlib import Path

import pytest

import wordclass
from wordclass.cli import COMMANDS, _parse
from wordclass.core.feats import FEATURES

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_opens_with_an_example_that_the_command_takes(cli, name):
    _, program, *arguments = shlex.split(cli(f"{name} --help").out.splitlines()[0])
    assert (program, arguments[0]) == ("wordclass", name)
    assert _parse(arguments)[0].__name__.endswith(name)


@pytest.mark.parametrize(("name", "size"), [("train", 192), ("compare", 192), ("distill", 128)])
def test_settings_show_their_defaults(cli, name, size):
    shown = " ".join(cli(f"{name} --help").out.split())
    assert f"the hidden layers; 0 for none (default: {size})" in shown


@pytest.mark.parametrize(
    ("name", "code"),
    [("german", "de"), ("Français", "fr"), ("pt-BR", "pt"), ("en_core_web_sm", "en")],
)
def test_another_name_of_a_language_leads_to_its_code(cli, name, code):
    status, _, said = cli(f"tag a.txt -m {name}", {"a.txt": "Yes."})
    assert status == 1 and f"-m {code}" in said
    wordclass.load().save(name)
    assert cli(f"tag a.txt -m {name}").status == 0


def test_text_in_place_of_a_file_leads_to_a_pipe(cli):
    assert "| wordclass tag" in cli("tag The cat sat.").err
    assert "pipe" not in cli("tag a.txt b.txt").err
    assert cli("tag one two", {"one": "Yes.", "two": "No."}).status == 0


def test_a_list_of_texts_leads_to_tag_texts():
    with pytest.raises(TypeError, match="tag_texts"):
        wordclass.tag(["a text", "another"])


def test_a_flag_that_is_recommended_is_taken_or_explained(cli):
    files = {"r.csv": "id,text\n1,The cat sat on the mat and the cat slept. It was a cat.\n"}
    assert "--field" in cli("pretrain r.csv -o v.txt", files).err
    assert cli("pretrain r.csv --field text -o v.txt").status == 0
    assert "\ncat " in Path("v.txt").read_text()
    assert "has no --field" in cli("evaluate r.csv").err


def test_features_are_explained(cli):
    assert cli("tags voice=pass").out.split("  ")[:3] == ["Voice=Pass", "feats", "voice: passive"]
    assert len(cli("tags Case=Acc,Nom|Person=1 Voice").out.splitlines()) == 6
    assert "no feature 'Voice=Loud'" in cli("tags Voice=Loud").err


def test_the_manual_and_the_command_know_every_feature_of_the_sample(cli):
    sample = wordclass.tag((ROOT / "examples/sample/text.txt").read_text("utf-8"))
    assert cli(" ".join(["tags", *{token.feats for token in sample} - {"_"}])).status == 0
    page = (ROOT / "docs/features.md").read_text("utf-8").splitlines()
    for name, (_, values) in FEATURES.items():
        (row,) = (line for line in page if line.startswith(f"| `{name}` "))
        assert name == "ExtPos" or all(f"`{value}`" in row for value in values)
