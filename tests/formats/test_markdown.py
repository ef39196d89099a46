import json
import random

import pytest
from markdown_it import MarkdownIt

import wordclass
from wordclass.cli import main
from wordclass.formats import markdown


@pytest.fixture
def prose(parsed):
    return lambda content: ["|".join(sentence.words) for sentence in parsed(content, "markdown")]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("# A title #\nText\n\nMore\n---", ["A|title", "Text", "More"]),
        (
            "- one\n- two\n  three\n\n1. [x] four\n> five\nsix",
            ["one", "two|three", "four", "five|six"],
        ),
        ("| a | b \\| c |\n|--|--|\n| `d\\|e` | a |", ["a", "b|||c", "d|e", "a"]),
        ("It was **not** _un_**real**, ~~no~~.", ["It|was|not|unreal|,|no|."]),
        ("A [link](http://a.b 'c') ![an image](d.png) <http://e.f> [g][h]\n\n[h]: i", ["A|link|g"]),
        ("Run `pip install -U x`. `y` works.", ["Run|pip install -U x|.", "y|works|."]),
        ("A\n\n```py\nx = 1\n```\n\n    y = 2\n\nB", ["A", "B"]),
        ("---\ntitle: Old\n---\nText", ["Text"]),
        ("+++\ntitle = 'Old'\n+++\nText", ["Text"]),
        ("---\nA rule\n\n---\nText", ["A|rule", "Text"]),
        ("Caf&eacute; \\* 2 * 3 <!-- no --><b>x</b><br>y[^1]", ["Café|*|2|*|3|x|y"]),
        ("<div>\n<!-- a\nb -->Seen <i\nc>it</i>\n</div>\n\n<script>\nx\n</script>", ["Seen|it"]),
        ("", []),
    ],
)
def test_prose(prose, given, wanted):
    assert prose(given) == prose("\ufeff" + given.replace("\n", "\r\n")) == wanted


PARTS = [
    *"ab",
    "old",
    "boat",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "*",
    "**",
    "_",
    "`",
    "[",
    "](a)",
    "]",
    "!",
]
PARTS += ["\n- ", "\n> ", "\n# ", "\t", "  \n", "|", "\n|-|-|\n", "\\", "~~", "    ", "\n1. "]


def test_any_file_has_the_words_that_it_renders_and_each_is_where_it_says(parsed):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    for seed in range(300):
        source = "".join(random.Random(seed).choices(PARTS, k=40))
        tokens = [own for block in parser.parse(source) for own in block.children or ()]
        shown = "".join(own.content for own in tokens if own.type in ("text", "code_inline"))
        found = [*wordclass.find("[]", parsed(source, "markdown"))]
        words = "".join(own.tokens[0].text for own in found)
        assert [*filter(str.isalpha, words)] == [*filter(str.isalpha, shown)], source
        for own in found:
            written, word = (
                source[own.start : own.end].lstrip("\\"),
                own.tokens[0].text.lstrip("\\"),
            )
            assert (written[:1], written[-1:]) == (word[:1], word[-1:]), source
            assert own.line == 1 + source.count("\n", 0, own.start)


PASSIVE = '[lemma="be"] [upos="ADV"]? [xpos="VBN"]'
PAGE = "# Use\n\n```\nit was run\n```\n\n- It *was*\n  **seen**.\n- `a b` is [often used](x).\n"


@pytest.mark.parametrize("repeats", [1, 14_000])
def test_a_search_points_into_the_file_or_the_field(saved, capsys, repeats):
    page = PAGE * repeats
    record = saved(json.dumps({"body": "`x`"}) + "\n" + json.dumps({"body": page}), "r.jsonl")
    for given in ([saved(page, "a.MD")], [record, "--field", "body", "--from", "markdown"]):
        assert main(["find", PASSIVE, *map(str, given), "--to", "jsonl"]) == 0
        *_, first, last = rows = [*map(json.loads, capsys.readouterr().out.splitlines())]
        assert len(rows) == 2 * repeats
        assert (first["match"], last["left"], last["line"]) == ("was seen", "a b", 9 * repeats)
        assert page[first["start"] : first["end"]] == "was*\n  **seen"


def test_a_tagged_record_keeps_its_markdown(saved, capsys):
    record = saved(json.dumps({"body": "Use `a;b` **now**."}), "r.jsonl")
    assert main(["tag", str(record), "--field", "body", "--markdown"]) == 0
    ((field, body), (_, (found,))) = json.loads(capsys.readouterr().out).items()
    assert (field, found["upos"][:2], found["lemmas"][1]) == ("body", ["VERB", "PROPN"], "a;b")
    assert [body[a:b] for a, b in zip(found["start"], found["end"], strict=True)] == found["words"]


def test_limits(prose, monkeypatch):
    assert prose("> " * 90 + "Deep") == ["Deep"]
    with pytest.raises(wordclass.Error, match="line 2: the blocks nest"):
        prose("A\n" + "> " * 5000 + "Deep")
    monkeypatch.setattr(markdown, "LONGEST", 100)
    with pytest.raises(wordclass.Error, match="corpus: the Markdown passes the limit"):
        prose("word " * 100)
