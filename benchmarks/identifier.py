"""How often the right language is chosen, for each treebank's dev sentences and documents.

    python benchmarks/identifier.py LANGUAGE=DEV.conllu...

Name a language that has no model as `none`.
"""

import sys
from collections import Counter
from itertools import groupby

import wordclass
from wordclass.models import READY
from wordclass.pipeline.identifier import identify


def chosen(text: str) -> str:
    """As with all eight languages installed."""
    language, is_plain = identify(text)
    return language if language in READY else "none" if is_plain and language != "en" else "en"


def text_of(sentence: wordclass.Sentence) -> str:
    given = (line[9:] for line in sentence.comments if line.startswith("# text = "))
    return next(given, " ".join(sentence.words))


for argument in sys.argv[1:]:
    language, path = argument.split("=")
    sentences = list(wordclass.read(path))
    kinds = {
        "sentences of ten words or more": [text_of(own) for own in sentences if len(own) >= 10],
        "shorter ones": [text_of(own) for own in sentences if len(own) < 10],
        "documents": [
            " ".join(map(text_of, own)) for _, own in groupby(sentences, lambda s: s.document)
        ],
    }
    for kind, texts in kinds.items():
        found = Counter(map(chosen, texts))
        right = found.pop(language, 0) / max(len(texts), 1)
        print(f"{language:5}{right:7.1%} of {len(texts):6,} {kind:31}", dict(found.most_common(4)))
