"""The look that the terminal and the pages share: a colour for each family of tags."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from wordclass.core.bio import Range, ranges_in
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.storage import stated
from wordclass.core.strings import unwrapped
from wordclass.core.tagsets import choose, describe, tags_in, universal12
from wordclass.core.views import Sentence, column_of

UNCERTAIN = 0.8  # a word of less confidence is marked

# Family: UPOS, universal and WordNet tags, terminal colour (SGR), hue and chroma (OKLCH).
_FAMILIES = {
    "noun": ("NOUN PROPN n", "34", 255, 1),
    "verb": ("VERB AUX v", "31", 25, 1),
    "adjective": ("ADJ a", "32", 150, 1),
    "adverb": ("ADV r", "35", 320, 1),
    "pronoun": ("PRON", "36", 200, 0.8),
    "determiner": ("DET NUM", "33", 85, 0.9),
    "linker": ("ADP CCONJ SCONJ CONJ PART PRT", "95", 290, 0.6),
    "other": ("PUNCT . SYM X INTJ", "2", 260, 0.1),
}
_FAMILY_OF = {tag: name for name, (tags, *_) in _FAMILIES.items() for tag in tags.split()}
FAMILIES = tuple(_FAMILIES)
TERMINAL_COLOURS = {name: code for name, (_, code, *_) in _FAMILIES.items()}

# Controls, line separators, the overrides of text direction, and halves of surrogate pairs.
_UNSHOWABLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def visible(text: str) -> str:
    """`text` with whatever could steer a terminal, or cannot be encoded, spelt out."""
    if text.isprintable():
        return text
    return re.sub(_UNSHOWABLE, lambda found: ascii(found[0])[1:-1], text)


class Badge(NamedTuple):
    tag: str | None
    family: str
    meaning: str


def badges(sentence: Sentence, tagset: str | None) -> list[Badge]:
    """What to show under each word."""
    tagset = tagset or choose(sentence, None)
    tags = tags_in(sentence, tagset)
    given = list(filter(None, tags))
    # Another language's tag set may share a few names with ours, but not their meanings.
    if 2 * sum(bool(meaning(tag)) for tag in given) > len(given):
        return [Badge(tag, _family(universal12(tag) or tag), meaning(tag, tagset)) for tag in tags]
    universal = tags_in(sentence, "upos")
    return [Badge(tag, _family(upos or tag), "") for tag, upos in zip(tags, universal, strict=True)]


def spans_shown(sentence: Sentence, columns: Sequence[str] | None) -> dict[str, list[Range]]:
    """Those of the `columns`, or with None the corpus's own."""
    read = column_of if columns else stated
    lists = {name: read(sentence, name) for name in SPAN_COLUMNS if name in (columns or [name])}
    return {name: ranges_in(labels) for name, labels in lists.items() if labels}


def telling_lemmas(sentence: Sentence) -> list[str]:
    """Each lemma, or "" where it would only repeat its word."""
    pairs = zip(unwrapped(sentence.words), sentence.lemmas or (), strict=False)
    return [lemma if lemma and lemma.lower() != word.lower() else "" for word, lemma in pairs]


def meaning(tag: str | None, tagset: str | None = None) -> str:
    described = describe(tag or "", tagset)
    return described[0] if described else ""


def _family(tag: str | None) -> str:
    """A tag that we do not know gets a colour by chance, but always the same one."""
    known = _FAMILY_OF.get(tag or "X")
    return known or FAMILIES[crc32(ascii(tag).encode()) % (len(FAMILIES) - 1)]


# Every rule is under .wordclass, and shades are mixed from the colour of the text around it, so a
# fragment suits a notebook's light or dark theme and leaves the notebook alone.
_HUES = "".join(
    f".wordclass .{name}{{--hue:oklch(.62 {0.19 * chroma:.3f} {hue})}}\n"
    for name, (_, _, hue, chroma) in _FAMILIES.items()
)
WORDS_CSS = (
    _HUES
    + """\
.wordclass{font:16px/1.35 system-ui,"Segoe UI",Roboto,sans-serif}
.wordclass .sentence{display:flex;flex-wrap:wrap;gap:.6em .35em;margin:0;padding:.7em 0}
.wordclass .sentence+.sentence{border-top:1px solid #8883}
.wordclass .word{display:flex;flex-direction:column;align-items:center;gap:.15em;max-width:100%}
.wordclass .word bdi{font-size:1.1em;white-space:pre-wrap;overflow-wrap:anywhere}
.wordclass .tag{box-sizing:border-box;min-width:100%;padding:.1em .45em;border-radius:.35em;
font:600 .7em/1.5 ui-monospace,Menlo,Consolas,monospace;text-align:center;overflow-wrap:anywhere;
border:1px solid transparent;color:color-mix(in oklab,var(--hue) 65%,currentColor);
background:color-mix(in oklab,var(--hue) 16%,transparent)}
.wordclass .word small{opacity:.7;font-style:italic;overflow-wrap:anywhere}
.wordclass .token{display:flex;gap:.35em;align-items:flex-start;padding:0 .35em .2em;
border-radius:.4em;outline:1px solid #8885}
.wordclass .token>b{font-size:1.1em}
.wordclass .span{display:flex;flex-wrap:wrap;gap:.35em;align-items:flex-start;padding:0 .35em .2em;
border-radius:.4em;color:inherit;background:#8882}
.wordclass .span.entity{background:#f5b80040}
.wordclass .span>i{align-self:center;font:600 .7em ui-monospace,Menlo,Consolas,monospace;opacity:.8}
.wordclass .uncertain .tag{border:1px dashed;background:none}
.wordclass .uncertain bdi{text-decoration:underline wavy #d9822b 1px;text-underline-offset:.15em}
.wordclass .word:hover .tag{border-color:currentColor}
.wordclass .word[data-tip]:hover{anchor-name:--wordclass;cursor:default}
.wordclass .word[data-tip]:hover::after{content:attr(data-tip);position:absolute;z-index:9;
margin-top:3em;width:max-content;max-width:min(22em,80vw);padding:.5em .75em;border-radius:.5em;
font-size:.8em;line-height:1.5;white-space:pre-line;color:#f4f5f7;background:#272c36;
box-shadow:0 4px 14px #0004;pointer-events:none}
@supports (position-area:bottom){.wordclass .word[data-tip]:hover::after{position:fixed;
position-anchor:--wordclass;position-area:bottom;position-try:flip-block;margin:.4em}}
"""
)
PAGE_CSS = """\
:root{color-scheme:light dark;--paper:#fff;--ink:#1d222b;--faint:#636b78;--panel:#f5f6f8}
@media (prefers-color-scheme:dark){
:root{--paper:#15181e;--ink:#e6e8ec;--faint:#9aa2af;--panel:#1e222a}}
body{max-width:72rem;margin:0 auto;padding:1.5rem 2rem;color:var(--ink);background:var(--paper);
font:16px/1.45 system-ui,"Segoe UI",Roboto,sans-serif}
"""
