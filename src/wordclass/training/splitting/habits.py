"""How each word behaves near the ends of sentences, counted from text with no labels."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.strings import Strings, take
from wordclass.formats.surface import surface_tokens
from wordclass.splitting.chunks import find_chunks
from wordclass.splitting.ends import signs as s
from wordclass.splitting.ends.contexts import Habits, Outlines, read_chunks

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.views import Sentence

MOST_WORDS = 50_000
_FEWEST = 3  # uses of a word that is kept
_BATCH = 2_000_000  # characters
_NO_KEYS = np.zeros(0, np.uint32)

Counts = dict[str, "NDArray[np.int64]"]


def _batches(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for line in lines:
        held.append(line)
        size += len(line) + 1
        if size >= _BATCH:
            yield "\n".join(held)
            held, size = [], 0
    yield "\n".join(held)


def _events(signs: NDArray[np.uint32], new_line: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    """For each thing that is counted, the chunks [chunks] at which it happens."""

    def has(sign: int, offset: int = 0) -> NDArray[np.bool_]:
        bears: NDArray[np.bool_] = signs & sign != 0
        return np.roll(bears, -offset)

    capital, dotted = has(s.CAPITAL), has(s.DOTTED)
    inside = has(s.LOWER, -1) & has(s.RUNS_ON, -1) & ~new_line & ~has(s.OPENS_QUOTE)
    goes_on = has(s.LOWER | s.NUMBER | s.CODE, 1) & ~np.roll(new_line, -1)
    after_speaker = has(s.COMMA, -2) & has(s.CLOSES_QUOTE, -2) & has(s.CAPITAL, -1)
    return {
        "all": np.ones_like(capital),
        "inside": inside,
        "capital inside": capital & inside,
        "starts": capital & (has(s.FINAL, -1) | new_line),
        "ends": has(s.FINAL),
        "dotted": dotted,
        "goes on": dotted & goes_on,
        "speaks": after_speaker & has(s.LOWER) & has(s.FINAL),
        "official": capital & has(s.ACRONYM | s.INITIAL, -1) & has(s.CAPITAL, -1) & ~new_line,
    }


def _count(lines: Iterable[str]) -> tuple[NDArray[np.uint32], NDArray[np.uint32], Counts]:
    """Every word's key, in order; its ending, as `read_chunk` gives it; and its events."""
    strings, outlines, read = Strings(), Outlines(), bytearray()
    counts: Counts = defaultdict(lambda: np.zeros(0, np.int64))
    for text in _batches(lines):
        chunks, known = find_chunks(text), len(strings)
        numbers = np.asarray(strings.add(chunks.spelt(text))) - 1
        new = take(strings, np.arange(len(strings), dtype=np.uint32), known, len(strings))
        read += read_chunks(new, _NO_KEYS, outlines, s.fold)
        rows = np.array(read).view(np.uint32)[1::3]
        signs = np.array(outlines.traits, np.uint32)[::4][rows][numbers]
        for name, happens in _events(signs, chunks.line_breaks[:-1] > 0).items():
            more = np.bincount(numbers[happens], minlength=len(strings) - 1)
            more[: len(counts[name])] += counts[name]
            counts[name] = more
    records = np.frombuffer(read, np.uint32).reshape(-1, 3)
    keys, firsts, words = np.unique(records[:, 0], return_index=True, return_inverse=True)
    by_word = {name: np.bincount(words, own, len(keys)).astype(int) for name, own in counts.items()}
    return keys, records[firsts, 2], by_word


def _keys_of(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.frombuffer(read_chunks([*words], _NO_KEYS, Outlines(), s.fold), np.uint32)[::3]


def _tags(
    tagged: Iterable[Sentence], keys: NDArray[np.uint32], endings: NDArray[np.uint32]
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Each word's commonest tag, by its rank or else 0, and whether it is often a verb."""
    uses: Counter[tuple[str, str, bool]] = Counter()
    for sentence in tagged:
        coarse = sentence.upos or [""] * len(sentence)
        fine, at = sentence.xpos or coarse, 0
        for form, size, _ in surface_tokens(sentence):
            is_verb = not {"VERB", "AUX"}.isdisjoint(coarse[at : at + size])
            uses[form, "+".join(tag or "" for tag in fine[at : at + size]), is_verb] += 1
            at += size
    rows = dict(zip(keys.tolist(), range(len(keys)), strict=True))
    seen, verbs = np.zeros((2, len(keys)))
    tags: defaultdict[int, Counter[str]] = defaultdict(Counter)
    forms = _keys_of(form for form, _, _ in uses).tolist()
    for key, ((_, tag, is_verb), count) in zip(forms, uses.items(), strict=True):
        if row := rows.get(key):
            tags[row][tag] += count
            seen[row] += count
            verbs[row] += count * is_verb
    commonest = {row: own.most_common(1)[0][0] for row, own in tags.items() if seen[row] > 1}
    ranked = Counter(commonest.values()).most_common(255)
    ranks = {tag: rank for rank, (tag, _) in enumerate(ranked, 1)}
    classes = np.zeros(len(keys), np.uint8)
    classes[list(commonest)] = [ranks.get(tag, 0) for tag in commonest.values()]
    # A word that the corpus lacks is like the others that end as it does.
    alike = np.unique(endings >> 4, return_inverse=True)[1]
    shares = verbs / np.maximum(seen, 1)
    guesses = np.bincount(alike, shares) / (np.bincount(alike, seen > 0) + 2)
    return classes, np.where(seen > 0, shares > 0.2, guesses[alike] > 0.5)


def _graded(part: NDArray[np.int64], whole: NDArray[np.int64], *shares: float) -> NDArray[np.int64]:
    """0 where there is too little to go on."""
    return (1 + np.digitize(part / np.maximum(whole, 1), shares)) * (whole >= _FEWEST)


def learn_words(
    lines: Iterable[str], tagged: Iterable[Sentence], known: Mapping[int, Iterable[str]]
) -> Habits:
    """`known` has words that bear a sign, whatever the text says."""
    all_keys, all_endings, counts = _count(lines)
    given = {sign: _keys_of(words) for sign, words in known.items()}
    commonest = np.argsort(-counts["all"], kind="stable")[:MOST_WORDS]
    frequent = all_keys[commonest[counts["all"][commonest] >= _FEWEST]]
    keys = np.unique(np.concatenate([np.zeros(1, np.uint32), frequent, *given.values()]))
    counted = np.isin(keys, all_keys) & (keys > 0)
    places = np.where(counted, all_keys.searchsorted(keys), len(all_keys))
    n = {name: np.append(count, 0)[places] for name, count in counts.items()}
    endings = np.append(all_endings, np.uint32(0))[places]
    tags, verbs = _tags(tagged, keys, endings)

    total, capitals = n["all"], n["capital inside"] / np.maximum(n["inside"], 1)
    common = (n["inside"] - n["capital inside"] >= 2) & (capitals < 0.25)
    starter = common & (capitals < 0.05) & (n["starts"] >= np.maximum(5, 0.05 * total))
    always_dotted = n["dotted"] >= np.maximum(np.where(n["goes on"], _FEWEST, 8), 0.85 * total)
    often_goes_on = n["goes on"] >= np.maximum(_FEWEST, 0.4 * n["dotted"])
    found = {
        s.VERB: verbs,
        s.PLAIN: (total - n["dotted"] >= 2 + total.sum() // 3e6) & (n["dotted"] < 0.7 * total),
        s.COMMON: common,
        s.NAME: ~common & ((capitals > 0.5) | (n["inside"] == 0)),
        s.STARTER: starter,
        s.LEADER: (total >= 30) & (n["ends"] < 0.025 * total),
        s.CLIPPED: (always_dotted | often_goes_on) & (endings & 15 > 1) & (endings & 15 < 7),
        s.SPEECH: n["speaks"] >= np.maximum(_FEWEST, 0.01 * total),
        s.OFFICIAL: (n["official"] >= np.maximum(2, 0.05 * n["starts"])) & ~starter,
    }
    for sign, own in given.items():
        found[sign] = np.isin(keys, own) | found.get(sign, False)
    signs = sum((sign >> s.WORD_SIGNS) * bears for sign, bears in found.items())
    habits: list[NDArray[np.integer]] = [
        tags,
        _graded(n["capital inside"], n["inside"], 0.01, 0.04, 0.15, 0.4, 0.7, 0.93),
        _graded(n["starts"], total, 0.003, 0.015, 0.05, 0.12, 0.25, 0.5),
        _graded(n["ends"], total, 0.004, 0.02, 0.06, 0.12, 0.25, 0.6),
        _graded(n["goes on"], n["dotted"], 0.1, 0.3, 0.6),
    ]
    return Habits(keys, np.asarray(signs, np.uint16), np.stack(habits, 1).astype(np.uint8))
