import re
from random import Random
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.splitting import ENGLISH, GENERIC, shown

from wordclass.splitting.english import English
from wordclass.splitting.rules import Rules

TOKENS = {
    "I can't, won’t and cannot": "I ca+n't , wo+n’t and can+not",
    "They'd've gonna DON'T dont": "They+'d+'ve gon+na DO+N'T do+nt",
    "Ann's and my parents' van": "Ann+'s and my parents+' van",
    "'cats' at o'clock, O'Neill's nothin'": "' cats ' at o'clock , O'Neill+'s nothin'",
    "rock 'em in the '90s and 1980's": "rock 'em in the '90s and 1980's",
    "a two-bedroom non-stop non-U.S. e-mail": "a two - bedroom non-stop non - U.S. e-mail",
    "old—narrow--and...gone": "old — narrow -- and ... gone",
    "(see https://example.org/a_(b)?c=1).": "( see https://example.org/a_(b)?c=1 ) .",
    "<jo.b+x@mail.example.org>, example.com/a.": "< jo.b+x@mail.example.org > , example.com/a .",
    "@jo #monday #1 notes.txt AT&T's C++": "@jo #monday # 1 notes.txt AT&T+'s C++",
    "$1,200.50 is 5% or 40kg": "$ 1,200.50 is 5 % or 40 kg",
    "at 10:30pm on 3/14/2021, the 4th": "at 10:30 pm on 3/14/2021 , the 4th",
    "call 555-010-9999 from 9-5 and/or": "call 555-010-9999 from 9 - 5 and / or",
    "good😋😋 👩‍🍳 👍🏽 🇫🇷🇩🇪 ❤️ :-) <3": "good 😋 😋 👩‍🍳 👍🏽 🇫🇷 🇩🇪 ❤️ :-) <3",
    "_never_, __my_own__ _4th_ _isn't_": "_ never _ , __ my_own __ _ 4th _ _ is+n't _",
    "@jo_ jo_@example.org ^_^": "@jo_ jo_@example.org ^_^",
    "“Really?!” she said": "“ Really ?! ” she said",
    "warm, e.g. a scarf from the U.S.?": "warm , e.g. a scarf from the U.S. ?",
    "\ufeffThe\u200bco\xadoperative\xa0one\u200e.": "The co\xadoperative one .",
    "\u200dedge\u2060 (\ufeffword)": "edge ( word )",
}
SENTENCES = {
    "It rained. we left! Why? 3 came.": "It rained . | we left ! | Why ? | 3 came .",
    "Dr. Lee met John F. Kay. So do I. Our turn.": (
        "Dr. Lee met John F. Kay . | So do I . | Our turn ."
    ),
    "The U.S. Army is in the U.S. It stays.": "The U.S. Army is in the U.S . | It stays .",
    "Pens, ink, etc. are cheap, etc. Bob knows.": (
        "Pens , ink , etc. are cheap , etc . | Bob knows ."
    ),
    "See No. 5. No. Bob will.": "See No. 5 . | No . | Bob will .",
    "“Shut.” Nobody came. “Why?” he asked.": "“ Shut . ” | Nobody came . | “ Why ? ” he asked .",
    "1. Open it. 2. Shut it.": "1 . Open it . | 2 . Shut it .",
    "I mean . . . it is Henry V. He won.": "I mean . . . it is Henry V . | He won .",
    "Well... maybe... Tom left. :) Bye": "Well ... maybe ... | Tom left . :) | Bye",
    "Built in 1900.[1] Ann came. [2] It fell.": (
        "Built in 1900 . [ 1 ] | Ann came . [ 2 ] | It fell ."
    ),
}
UNICODE = {
    "Ég á 3,5 epli. L'été, ÉU-ban!": "Ég á 3,5 epli . | L'été , ÉU - ban !",
    "Das ist ca. zehn. „Gut.“ Ja? nein": "Das ist ca . zehn . | „ Gut . “ | Ja ? | nein",
    "यह घर है। वह नहीं।": "यह घर है । | वह नहीं ।",
    "你好。「好！」再见": "你 好 。 | 「 好 ！ 」 | 再 见",
    "don't 👩‍🍳": "don't 👩‍🍳",
}


@pytest.mark.parametrize(("text", "expected"), [*TOKENS.items(), *SENTENCES.items()])
def test_english(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(("text", "expected"), UNICODE.items())
def test_generic(text, expected):
    assert shown(text, GENERIC) == expected


@pytest.mark.parametrize("tokenizer", [ENGLISH, GENERIC])
def test_decomposed_accents_split_as_composed_ones_do(tokenizer):
    text = "É. Zola's café-crème, naïve (résumé's). Über josé@example.org. Ça va?"
    assert normalize("NFC", shown(normalize("NFD", text), tokenizer)) == shown(text, tokenizer)


_PARTS = re.findall(
    r"\S+",
    """cat dog bus CAT Cat Dog The the non etc com www mailto Mr Fig gonna ll til em th é s n t D
    1 20 90 555 . . , - ' ’ " ( ) [ ] : ; / & @ # * ? ... :// _""",
)
_WITH_SHORT_CUTS = English(["dog-cat", "#20"], ["bus"])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers().map(Random))
def test_short_cuts_agree_with_the_full_rules(random):
    for _ in range(200):
        chunk = "".join(random.choices(_PARTS, k=random.randint(1, 4)))
        assert _WITH_SHORT_CUTS.shape(chunk) == Rules.shape(_WITH_SHORT_CUTS, chunk), chunk


def test_the_short_way_gives_what_the_pattern_gives():
    from wordclass.splitting import english

    words = ["", "a", "I", "w", "www", "WWW", "com", "non", "Ph", "mailto", "cannot", "Dog", "em"]
    for chunk in filter(None, (word + mark for word in words for mark in ["", *".,?!"])):
        by_pattern = [match[0] for match in english._compiled(english._TOKEN).finditer(chunk)]
        assert list(english._pieces(chunk)) == by_pattern
