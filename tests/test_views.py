"""Tagged text and reports as people see them: on a terminal, and in a real browser."""

import re
from itertools import islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordclass
from wordclass import Sentence
from wordclass.display import pages
from wordclass.display.style import UNCERTAIN
from wordclass.display.terminal import aligned, cells

MARKUP = ["<script>document.title='x'</script>", '"><img src=x>', "</style>&amp;", "'"]
DOUBTFUL = "The dog barks. Blick flurm that zorp like well back round ish light off."
COLOUR = re.compile(r"\x1b\[\d+m")


def shown(sentences, **options):
    return "".join(aligned(sentences, **options))


def test_tags_stand_under_wide_and_combining_characters():
    sentence = Sentence(["東京都", "cafe\u0301", "👩‍👩‍👧", "a"], xpos=["NNP", "NN", "X", None])
    assert shown([sentence]) == "東京都 cafe\u0301 👩‍👩‍👧 a\nNNP    NN   X  _\n\n"


def test_lines_wrap_and_a_long_word_gets_its_own():
    sentence = Sentence(
        ["a", "dog", "antidisestablishment", "it"], upos=["DET", "NOUN", "X", "PRON"]
    )
    expected = "a   dog\nDET NOUN\nantidisestablishment\nX\nit\nPRON\n\n"
    assert shown([sentence], width=8) == expected


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text(st.characters(max_codepoint=0xE000), max_size=4), min_size=1))
def test_any_words_stay_text_and_fit(words):
    sentence = Sentence([*words, "\x1b[2J\x9b\u202e\ud800"], xpos=[*words, "\x1b]0;"])
    plain = shown([sentence], width=40)
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e\ud800-\udfff]", plain)
    assert COLOUR.sub("", shown([sentence], width=40, colour=True)).split() == plain.split()
    assert all(0 <= cells(line) <= 40 for line in plain.split("\n"))


def test_colour_marks_families_and_uncertain_words():
    doc = wordclass.tag(DOUBTFUL)
    coloured = shown(doc.sentences, colour=True, tagset="upos")
    uncertain = [token.text for token in doc.tokens if token.confidence < UNCERTAIN]
    assert uncertain and re.findall(r"\x1b\[4m(.*?)\x1b", coloured) == uncertain
    assert "\x1b[34mNOUN" in coloured


def test_another_languages_tags_get_no_english_meanings():
    swedish = Sentence(["Aj", "då", "!"], upos=["INTJ", "ADV", "PUNCT"], xpos=["IN", "AB", "MAD"])
    page = "".join(pages.page([swedish]))
    assert "interjection" in page and "preposition" not in page


def test_a_tip_explains_both_tags_whichever_is_shown():
    page = "".join(pages.page([Sentence(["dogs"], ["NOUN"], ["NNS"])], "upos"))
    assert 'data-tip="NOUN: common noun&#10;NNS: noun, plural"' in page


def test_the_page_streams():
    endless = repeat(Sentence(["dog"], xpos=["NN"]))
    assert "".join(islice(pages.page(endless), 4)).count(">dog<") == 3


def test_a_notebook_shows_the_start_of_a_long_document():
    assert "and 7 more sentences" in pages.fragment([Sentence(["a"] * 1000)] * 12)


def style(element, name, pseudo=None):
    return element.evaluate("(e, [n, p]) => getComputedStyle(e, p)[n]", [name, pseudo])


def test_the_page_has_a_legend_tips_and_marks(visit):
    doc = wordclass.tag(DOUBTFUL)
    tab = visit("".join(pages.page(doc.sentences)))
    assert tab.locator("main bdi").all_inner_texts() == [token.text for token in doc.tokens]
    assert tab.locator("main .tag").all_inner_texts() == [token.xpos for token in doc.tokens]
    assert sorted(tab.locator(".legend .tag").all_inner_texts()) == sorted(
        {t.xpos for t in doc.tokens}
    )
    assert "determiner" in tab.inner_text(".legend")
    assert tab.locator(".legend").bounding_box()["y"] < 50

    dog = tab.locator(".word").nth(1)
    assert style(dog, "content", "::after") == "none"
    dog.hover()
    tip = style(dog, "content", "::after")
    assert "common noun" in tip and f"confidence {doc.tokens[1].confidence:.1%}" in tip

    marks = [style(word, "textDecorationStyle") == "wavy" for word in tab.locator("main bdi").all()]
    assert marks == [token.confidence < UNCERTAIN for token in doc.tokens]


@pytest.mark.parametrize("view", [pages.fragment, lambda sentences: "".join(pages.page(sentences))])
def test_markup_stays_text(visit, view):
    tab = visit(view([Sentence([*MARKUP, "\ud800"], xpos=[*MARKUP, None])]))
    assert tab.locator(".sentence bdi").all_inner_texts() == [*MARKUP, "\\ud800"]
    assert tab.locator(".word").nth(1).get_attribute("data-tip") == MARKUP[1]
    assert not tab.locator("script, img").count()


def test_a_narrow_screen_needs_no_sideways_scrolling(visit):
    tab = visit("".join(pages.page([Sentence(["w" * 300, *["dog"] * 50], xpos=["NN"] * 51)])))
    tab.set_viewport_size({"width": 360, "height": 600})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_hebrew_runs_from_right_to_left(visit):
    tab = visit("".join(pages.page([Sentence(["שלום", "עולם"], upos=["INTJ", "NOUN"])])))
    first, second = (word.bounding_box()["x"] for word in tab.locator(".word").all())
    assert first > second


def test_a_notebook_keeps_its_styles_and_its_theme(visit):
    fragment = wordclass.tag("Dogs bark.")._repr_html_()
    tab = visit(
        f'<span id=own class="tag word">a</span><div id=light style="color:black">{fragment}</div>'
        f'<div id=dark style="color:white">{fragment}</div>'
    )
    assert style(tab.locator("#own"), "display") == "inline"
    assert style(tab.locator("#dark bdi").first, "color") == "rgb(255, 255, 255)"
    on_light, on_dark = (
        float(re.match(r"oklab\((\S+)", style(tab.locator(f"#{theme} .tag").first, "color"))[1])
        for theme in ("light", "dark")
    )
    assert on_light < 0.5 and on_dark > 0.7


def test_the_reports_matrix_leads_to_errors_in_context(visit):
    tags = [*MARKUP, "A", "B", "C"]
    words = [f"{markup}{number}" for number, markup in enumerate(tags)]
    gold = [Sentence(words, xpos=tags)] * 3
    tab = visit(wordclass.evaluate([Sentence(words, xpos=["A"] * 7)] * 3, gold).to_html())
    assert tab.inner_text(".cards b") == "14.29"
    assert not tab.locator("script, img").count()
    row = tab.locator(".matrix tbody tr").last
    assert row.locator("td").all_inner_texts() == ["", "", "", "", "3", "", "0"]
    error = tab.locator("mark", has_text="C6")
    assert not error.is_visible()
    row.locator("a").click()
    assert error.is_visible() and " ".join(words) in " ".join(tab.inner_text(":target").split())
