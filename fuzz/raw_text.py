"""The tokenizers, with tagging and writing. Offsets are exact, and a stream splits as the whole.

The input's first three bytes choose the options, and the rest is the text.
"""

from functools import cache
from pathlib import Path
from unittest.mock import patch

import wordclass
from wordclass.core.spans import Spans
from wordclass.formats.items import flattened
from wordclass.formats.options import Writing
from wordclass.formats.output import writer_for
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer, pieces

TOKENS = [
    *" \n\0\xa0\xad\u0301\u200b\u200d\u2029\ufe0f\ufeff’“”…。😀🇫🏽",
    *["\n\n", "\r\n", "n't", "'s", "cannot", "Dr.", "etc.", "U.S.", "No.", ". The ", "1. "],
    *["http://", "www.", ".com", "a@b", ":-)", "[1]", "non-", "New York", "Wi-Fi", "intl."],
]
_LEXICON = {"keep": ["New York", "a\\/b", "!."], "abbreviations": ["intl"], "tags": {"Wi-Fi": "NN"}}
_LAYOUTS = ("text", "paragraphs", "lines")
_FORMATS = ("conllu", "slash", "vertical", "cwb", "jsonl", "csv")


def seeds() -> list[bytes]:
    texts = [
        "I can't pay $1,200.50, Dr. Lee (jo@example.org). “Why?” she asked :-)\n\n1. See a.com/b",
        "Wi-Fi in New\nYork, intl. etc. The cafe\u0301 👩‍🍳 東京。次 \ud800 co\xadop",
    ]
    return [
        bytes([choice, choice, 0]) + text.encode(errors="surrogatepass")
        for text in texts
        for choice in range(9)
    ]


@cache
def _setups() -> list[tuple[wordclass.Tagger, Pipeline]]:
    plain, own = wordclass.load(), wordclass.load(lexicon=_LEXICON)
    generic = Pipeline(lambda: Tokenizer("generic"), plain._pipeline.predictor)
    return [(plain, plain._pipeline), (own, own._pipeline), (plain, generic)]


def _sentences(spans: Spans) -> list[object]:
    excerpts = map(spans.excerpt, range(len(spans.bounds) - 1))
    return [(e.text, e.starts.tolist(), e.ends.tolist(), e.opens_paragraph[0]) for e in excerpts]


def check(data: bytes, folder: Path) -> None:
    first, second, repeats = data.ljust(3)[:3]
    (tagger, pipeline), layout = _setups()[first % 3], _LAYOUTS[first // 3 % 3]
    try:
        text = data[3:].decode(errors="surrogatepass")
    except UnicodeDecodeError:
        text = data[3:].decode(errors="surrogateescape")
    if repeats > 250:  # long enough to pass the limits on a chunk and on a sentence
        text = text[:10] * 1100 + text

    document = tagger.tag(text)
    done = 0
    for token in document.tokens:
        assert done <= token.start < token.end and text[token.start : token.end] == token.text
        assert not any(c.isprintable() for c in text[done : token.start].replace(" ", ""))
        assert token.upos and 0 < token.confidence <= 1.001
        done = token.end
    for sentence in document.sentences[:2]:
        assert tagger.tag_words(sentence.words).xpos == sentence.xpos

    with patch.object(pieces, "PIECE_CHARACTERS", 4 + second + len(text) // 8):
        batches = list(map(pipeline.passage, pieces.cut(pipeline.tokenizer, [text], layout)))
    streamed = [sentence for batch in batches for sentence in _sentences(batch.spans)]
    assert streamed == _sentences(pipeline.tokenizer().split(text, layout).spans)

    whole, apart = (
        b"".join(writer_for(_FORMATS[second % 6], Writing()).encoded([items]))
        for items in (batches, [*flattened(batches)])
    )
    assert whole == apart
