"""Tagged sentences for reading in a browser or a notebook. Output only, and without scripts."""

import html
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordclass.core.bio import Element, Range, nested
from wordclass.core.storage import fitted, predictor_of, spacing_of
from wordclass.core.strings import unwrapped
from wordclass.core.views import Sentence
from wordclass.display import style
from wordclass.display.style import (
    UNCERTAIN,
    WORDS_CSS,
    Badge,
    badges,
    meaning,
    spans_shown,
    telling_lemmas,
)

_NOTEBOOK_WORDS = 5000  # a notebook stores its output, and slows down under much more

# The legend is known last, so it is written last, and the grid shows it beside the first lines.
_LEGEND_CSS = """\
body.wordclass{display:grid;grid-template-columns:minmax(0,1fr) 19rem;gap:1rem 2.5rem}
main h2{margin:1.6em 0 .2em;font-size:1rem;color:var(--faint);overflow-wrap:anywhere}
.legend{position:sticky;top:1rem;align-self:start;box-sizing:border-box;max-height:94vh;
overflow:auto;padding:.9rem 1.1rem;border-radius:.7rem;background:var(--panel)}
.legend table{width:100%;border-spacing:0}
.legend td{padding:.12rem 0;font-size:.8rem;vertical-align:baseline}
.legend td+td{padding-left:.6rem}
.legend td:last-child{text-align:right;color:var(--faint)}
.legend .tag{display:block;font-size:.7rem;overflow-wrap:normal}
.legend p{margin:.7rem 0 0;font-size:.8rem;color:var(--faint)}
@media (max-width:48rem){body.wordclass{grid-template-columns:minmax(0,1fr);padding:1rem}
.legend{position:static;order:-1;max-height:30vh}}
"""


def escaped(text: str) -> str:
    """`text` as it can stand in an element or a quoted attribute."""
    return html.escape(style.visible(text))


def opening(title: str, css: str) -> str:
    """A page up to its body. The browser is told to load nothing and run nothing."""
    return (
        '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width,initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{title}</title>\n<style>\n{style.PAGE_CSS}{css}</style>\n</head>\n"
    )


def page(
    sentences: Iterable[Sentence],
    tagset: str | None = None,
    heading: Callable[[Sentence], str | None] = lambda _: None,
    columns: Sequence[str] | None = None,
) -> Iterator[str]:
    """One self-contained page, a sentence at a time."""
    yield opening("Tagged text", WORDS_CSS + _LEGEND_CSS) + '<body class="wordclass">\n<main>\n'
    seen: Counter[Badge] = Counter()
    predicted = False
    for sentence in filter(None, sentences):
        if name := heading(sentence):
            yield f"<h2>{escaped(name)}</h2>\n"
        seen.update(shown := badges(sentence, tagset))
        predicted = predicted or sentence[0].confidence is not None
        yield _sentence(sentence, shown, spans_shown(sentence, columns))
    yield f"</main>\n{_legend(seen, predicted)}</body>\n</html>\n"


def fragment(sentences: Sequence[Sentence]) -> str:
    """The same view for a notebook, whose own styles it leaves alone."""
    parts, room = [], _NOTEBOOK_WORDS
    for number, sentence in enumerate(map(fitted, sentences)):
        if room <= 0:
            parts.append(f"<p>… and {len(sentences) - number:,} more sentences</p>")
            break
        predicted = own.columns if (own := predictor_of(sentence)) else None
        spans = spans_shown(sentence, None) | spans_shown(sentence, predicted)
        parts.append(_sentence(sentence, badges(sentence, None), spans))
        room -= len(sentence)
    return f'<div class="wordclass"><style>\n{WORDS_CSS}</style>\n{"".join(parts)}</div>'


def _sentence(sentence: Sentence, shown: list[Badge], spans: dict[str, list[Range]]) -> str:
    words, spacing = [], spacing_of(sentence)
    texts = unwrapped(sentence.words) if spacing else sentence.words
    specific = badges(sentence, "xpos")
    lemmas = telling_lemmas(sentence) or [""] * len(shown)
    for token, text, (tag, family, sense), xpos, lemma in zip(
        sentence, texts, shown, specific, lemmas, strict=True
    ):
        tags = {tag: "", token.upos: meaning(token.upos), xpos.tag: xpos.meaning, token.feats: ""}
        tags[tag] = sense
        lines = [f"{own}: {it}" if it else own for own, it in tags.items() if own and own != "_"]
        lines += [f"lemma: {token.lemma}"] if token.lemma else []
        classes = f"word {family}"
        if (confidence := token.confidence) is not None:
            lines.append(f"confidence {confidence:.1%}")
            classes += " uncertain" * (confidence < UNCERTAIN)
        tip = f' data-tip="{"&#10;".join(map(escaped, lines))}"' if lines else ""
        label = f' <span class="tag">{escaped(tag)}</span>' if tag else ""
        label += f' <small dir="auto">{escaped(lemma)}</small>' if lemma else ""
        words.append(f'<span class="{classes}"{tip}><bdi>{escaped(text)}</bdi>{label}</span>')
    tokens: dict[int, range] = {}
    if spacing and spacing.forms:
        for form, places, _ in spacing.tokens(sentence.words):
            if places.start in spacing.forms:
                opening = f'<span class="token"><b dir="auto">{escaped(form)}</b> '
                words[places[0]] = opening + words[places[0]]
                words[places[-1]] += "</span>"
                tokens |= dict.fromkeys(places, places)
    elements = (Element(a, b, name, kind) for name in sorted(spans) for a, b, kind in spans[name])
    for first, last, name, kind in reversed(nested(elements, tokens, yielding="chunk")):
        words[first] = f'<mark class="span {name}">{words[first]}'
        words[last - 1] += f" <i>{escaped(kind)}</i></mark>"
    return f'<p class="sentence"{_direction(sentence)}>{" ".join(words)}</p>\n'


def _direction(sentence: Sentence) -> str:
    """That of the first letter. dir="auto" would skip the words, in <bdi>, and follow the tags."""
    kinds = (unicodedata.bidirectional(letter) for word in sentence.words for letter in word)
    first = next((kind for kind in kinds if kind in ("L", "R", "AL")), "L")
    return "" if first == "L" else ' dir="rtl"'


def _legend(seen: Counter[Badge], predicted: bool) -> str:
    counts: Counter[str] = Counter()
    usual: dict[str, Badge] = {}
    for badge, count in seen.most_common():
        if badge.tag:
            counts[badge.tag] += count
            usual.setdefault(badge.tag, badge)
    rows = "".join(
        f'<tr class="{usual[tag].family}"><td><span class="tag">{escaped(tag)}</span></td>'
        f"<td>{escaped(usual[tag].meaning)}</td><td>{counts[tag]:,}</td></tr>\n"
        for tag in sorted(counts, key=lambda tag: (style.FAMILIES.index(usual[tag].family), tag))
    )
    key = (
        f'<p class="uncertain"><bdi>Marked</bdi> words are under {UNCERTAIN:.0%} confidence. '
        "Point at a word for more.</p>"
    )
    return (
        f'<aside class="legend"><table>\n{rows}</table>{key * predicted}</aside>\n' if rows else ""
    )
