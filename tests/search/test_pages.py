"""The lists' pages and their charts, in a real browser."""

import json
from pathlib import Path

import pytest

MARKUP = "<script>alert(1)</script><img/src=x>"


@pytest.fixture
def shown(command, visit):
    def show(line):
        command(f"{line} -o out.html")
        return visit(Path("out.html").read_text("utf-8"))

    return show


def widths(tab, selector):
    return [own.bounding_box()["width"] for own in tab.locator(selector).all()]


def records(*rows):
    Path("r.jsonl").write_text("".join(json.dumps({"g": g, "t": t}) + "\n" for g, t in rows))


def test_keywords_have_bars_as_long_as_their_measure_above_the_table(shown, command):
    Path("k.txt").write_text("Cats purr. " * 6 + "Dogs bark. " * 3)
    line = "keywords k.txt --reference a.txt --min-count 3"
    rows, tab = command(f"{line} --to jsonl"), shown(line)
    assert tab.locator("tbody td:first-child").all_inner_texts() == [own["lemma"] for own in rows]
    bars, measures = widths(tab, "svg rect"), [own["log_likelihood"] for own in rows]
    assert len({*measures}) > 1
    assert bars == pytest.approx([bars[0] * own / measures[0] for own in measures], abs=1)
    assert tab.locator("svg").bounding_box()["y"] < tab.locator("table").bounding_box()["y"]


def test_years_get_a_line_and_other_groups_bars(shown):
    line = """find '"cat"' r.jsonl --field t --by g"""
    records((2001, "a cat b c"), (2002, "cat cat b c"), (2004, "a b"))
    points = [own.bounding_box() for own in shown(line).locator("circle").all()]
    (x1, y1), (x2, y2), (x4, y4) = ((own["x"], own["y"]) for own in points)
    assert (x4 - x2, y4 - y2) == pytest.approx((2 * (x2 - x1), 2 * (y4 - y1)), abs=1)
    records(("news", "a cat b c"), ("talk", "cat cat b c"))
    news, talk = widths(shown(line), "figure:first-of-type rect")
    assert talk == pytest.approx(2 * news, abs=1)


def test_a_strip_shows_where_the_matches_fall(shown):
    Path("s.txt").write_text("cat " + "and so on . " * 50 + "cat")
    tab = shown("""find '"cat"' s.txt""")
    track = tab.locator(".track").bounding_box()
    hits = [own.bounding_box()["x"] - track["x"] for own in tab.locator(".hit").all()]
    assert [own / track["width"] for own in hits] == pytest.approx([0, 1], abs=0.02)


@pytest.mark.parametrize(
    "line",
    [
        "find [] m.words --from words --count word",
        """collocates '"cat"' m.words --from words --count word --with []""",
        "keywords m.words --from words --reference other.txt --count word --min-count 1",
        "find [] r.jsonl --field t --by g",
    ],
)
def test_users_text_stays_text_in_tables_and_charts(shown, line):
    Path("m.words").write_text(f"cat {MARKUP}\n" * 3)
    records((MARKUP, "A cat."), ("b", "A dog."))
    tab = shown(line)
    assert MARKUP in tab.inner_text("table")
    assert MARKUP in tab.locator("svg").first.text_content()
    assert not tab.locator("script, img").count()
