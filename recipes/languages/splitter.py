"""Learns a language's splitter, with what orthography.toml tells it."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import wordclass
from wordclass.core.spans import LEARNT
from wordclass.models.dictionary import Dictionary
from wordclass.models.parts import Part
from wordclass.splitting.learnt.orthography import listed_clitics
from wordclass.splitting.learnt.stored import nested
from wordclass.training.splitting.fit_multiwords import learn_multiwords
from wordclass.training.splitting.fit_splitter import learn_splitter
from wordclass.training.splitting.fit_tokens import learn_tokens
from wordclass.training.splitting.joins import learn_joins
from wordclass.training.splitting.written import Written, written

KANA_WORDS, KANA_SHARE, LONGEST_CLAUSE = 9000, 0.15, 18
TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}


def orthography_of(code: str) -> Part | None:
    table = tomllib.loads(Path(__file__).with_name("orthography.toml").read_text("utf-8"))
    if code not in table:
        return None
    told: dict[str, Any] = {
        k: v.split() if isinstance(v, str) else v for k, v in table[code].items()
    }
    spelt = told.get("clitics", [])
    clitics = {own.replace("+", "") + "\t": own.lstrip("-").split("+") for own in spelt}
    for lost, _, own in (one.partition("+") for one in told.pop("shortening", [])):
        clitics[f"{own}\t{lost}"] = [own]
    for own, ending in product(spelt, told.pop("after_clitics", [])):
        clitics[f"{own}-{ending}\t{ending}"] = [own[1:]]
        for stressed, vowel in zip("áêi", "aei", strict=True) if re.match("-l[oa]", own) else ():
            clitics[f"{stressed}{own}-{ending}\t{vowel}r{ending}"] = [own[1:]]  # the r is lost
    hyphenated = {own[own.index("-") :].partition("\t")[0] for own in clitics if "-" in own}
    pairs = (own.split("=") for own in told.get("multiwords", []))
    told |= {"clitics": clitics, "multiwords": {token: own.split("+") for token, own in pairs}}
    return Part(told | {"inner": [*told.get("inner", []), *sorted(hyphenated)]}, {})


def in_kana(lines: list[str]) -> Iterator[list[str]]:
    """Clauses that UniDic has split, with words rewritten in hiragana, as people type them.

    Each common word is so in two clauses, which stand far apart.
    """
    import fugashi

    chance, tagger = random.Random(1), fugashi.Tagger()
    clauses: dict[str, list[list[tuple[str, str]]]] = defaultdict(list)
    for clause in (own for line in lines for own in re.findall("[ぁ-ー一-鿿]+[、。]", line)):
        words = []
        for word in tagger(clause):
            facts = word.feature
            is_content = facts.pos1 in "名詞 動詞 形容詞 副詞 形状詞 感動詞" and facts.goshu in (
                "和",
                "漢",
                "混",
            )
            is_common = is_content and facts.pos2 not in ("固有名詞", "数詞") and facts.kana
            words.append((word.surface, facts.kana.translate(TO_HIRAGANA) if is_common else ""))
        for kana in (
            {kana for _, kana in words if len(kana) > 1} if len(words) <= LONGEST_CLAUSE else ()
        ):
            clauses[kana].append(words)
    commonest = sorted(clauses, key=lambda kana: (-len(clauses[kana]), kana))[:KANA_WORDS]
    for _, wanted in product(range(2), commonest):
        words = chance.choice(clauses[wanted])
        yield [
            kana if kana == wanted or (len(kana) > 2 and chance.random() < KANA_SHARE) else word
            for word, kana in words
        ]


def followed_by(corpus: Written, sentences: Iterator[list[str]]) -> Written:
    """With more sentences, whose words have no spaces between them."""
    pieces, edges, size = [corpus.text], [], len(corpus.text)
    for words in sentences:
        pieces += [" ", *words]
        size += 1
        edges += [(size, size := size + len(word)) for word in words]
    starts, ends = np.array(edges).T
    starts, ends = np.append(corpus.starts, starts), np.append(corpus.ends, ends)
    return corpus._replace(text="".join(pieces), starts=starts, ends=ends)


def without_posts(sentences: list[wordclass.Sentence]) -> list[wordclass.Sentence]:
    """Leaves out the stretches whose "sentences" often hold several, as whole tweets do."""

    def holds_several(sentence: wordclass.Sentence) -> bool:
        return any(a in ".?!" and b.istitle() for a, b in pairwise(sentence.words))

    blocks = (sentences[at : at + 50] for at in range(0, len(sentences), 50))
    prose = [s for block in blocks if fmean(map(holds_several, block)) < 0.2 for s in block]
    return prose if 0 < len(prose) < 0.8 * len(sentences) else sentences


def splitter_for(
    code: str, sentences: list[wordclass.Sentence], lines: list[str], dictionary: Dictionary | None
) -> Part:
    """From the treebank's `sentences`, and the `lines` of untagged text."""
    corpus, orthography = written(sentences), orthography_of(code)
    part = nested(
        Part({}, {}),
        orthography=orthography,
        tokens=learn_tokens(followed_by(corpus, in_kana(lines)) if code == "ja" else corpus),
        joins=learn_joins(corpus),
        multiwords=learn_multiwords(corpus, sentences, listed_clitics(orthography, dictionary)),
    )
    return learn_splitter(without_posts(sentences), lines, LEARNT, part)
