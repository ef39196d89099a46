"""A section of mark-up with its <s>, <w> and <pc>."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.bio import Element
from wordclass.core.columns import Coded
from wordclass.core.strings import as_array
from wordclass.formats.spelling import attribute, attributes, is_punctuation
from wordclass.formats.xml.elements import ATTRIBUTE, NAME
from wordclass.formats.xml.given import units_of
from wordclass.formats.xml.marked import Marked
from wordclass.formats.xml.names import name_edits
from wordclass.formats.xml.weaving import Edits, Loom, outermost, woven

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.formats.xml.weaving import Strings


def _punctuation(passage: Marked) -> NDArray[np.bool_]:
    """[words]"""
    batch = passage.batch
    if upos := batch.column("upos"):
        by_tag = np.array([tag == "PUNCT" for tag in upos.table], np.bool_)
        return by_tag.take(as_array(upos.numbers))
    return np.array(list(map(is_punctuation, batch.words.values())))


def _with_attributes(tag: str, new: dict[str, str], replaced: set[str]) -> str:
    """An old word's start tag. Each of the `new` is whole, with the space before it."""
    name = NAME.match(tag)
    assert name
    pieces, at = [name[0]], name.end()
    while old := ATTRIBUTE.match(tag, at):
        own = new.pop(old[1], None)
        pieces.append(old[0] if own is None or old[1] not in replaced else own)
        at = old.end()
    return "".join([*pieces, *new.values(), tag[at:]])


def _retagged(passage: Marked, spelt: dict[str, Strings]) -> Edits:
    predictor, rows = passage.batch.predictor, []
    if passage.given and predictor:
        replaced = {"pos", *predictor.replaces, *["msd"] * ("feats" in predictor.replaces)}
        for place, inlines in passage.given.words.items():
            for inline in inlines:
                new = {name: column[place] for name, column in spelt.items()}
                tag = _with_attributes(inline.element.tag, new, replaced)
                rows.append((inline.start, inline.start + len(inline.element.tag), tag))
    starts, ends, tags = zip(*rows, strict=True) if rows else ((), (), ())
    return Edits(np.array(starts, np.int64), np.array(ends, np.int64), np.array(tags, object))


def tagged_markup(passage: Marked, columns: dict[str, Coded], elements: list[Element]) -> str:
    """`columns` are by the attributes' names."""
    section, spans, given = passage.section, passage.batch.spans, passage.given
    if not spans:
        return section.markup
    prefix = section.prefix
    spelt = {  # each [words]
        name: np.array(attributes(name, coded.table), object)[as_array(coded.numbers)]
        for name, coded in columns.items()
    }
    kinds = _punctuation(passage).astype(np.intp)
    openings = np.array([f"<{prefix}w", f"<{prefix}pc"], object)[kinds]  # [words]
    closings = np.array([f"</{prefix}w>", f"</{prefix}pc>"], object)[kinds]  # [words]
    after_names = sum(spelt.values(), np.full(len(kinds), "", object))  # [words]

    units = units_of(spans)
    if spans.respelt is not None:
        # A token holds an empty element for each word that it stands for, as in ParlaMint.
        for unit in np.unique(units.searchsorted(spans.respelt.nonzero()[0], "right") - 1).tolist():
            first, beyond = units[unit : unit + 2].tolist()
            inner = [
                f"{openings[place]}{attribute('norm', word)}{after_names[place]}/>"
                for place, word in enumerate(passage.batch.values("word")[first:beyond], first)
            ]
            openings[first], after_names[first] = f"<{prefix}w", ""
            closings[first] = "".join(inner) + f"</{prefix}w>"

    starts, ends = spans.starts[units[:-1]], spans.ends[units[1:] - 1]
    loom = Loom(section, starts, ends)
    words = loom.ranges(starts, ends)
    sentences = loom.ranges(spans.starts[spans.bounds[:-1]], spans.ends[spans.bounds[1:] - 1])
    opened, closed = name_edits(section, elements, units, words) if elements else ([], [])
    if given:
        words = words.only(~np.isin(units[words.owners], list(given.words)))
        sentences = sentences.only(~given.sentences[sentences.owners])
    old = [(own.start, own.end) for own in section.inlines if own.element.name == "s"]
    sentences = outermost(sentences, old)  # TEI lets none nest, so those of a note may go unmarked

    places = units[words.owners]
    word_ends = closings[places]
    for part in (places[:-1] == places[1:]).nonzero()[0].tolist():  # only the last holds words
        word_ends[part] = word_ends[part][word_ends[part].rindex("</") :]
    word_starts = openings[places] + after_names[places] + words.parts + ">"
    edits = [
        Edits(words.ends, words.ends, word_ends),
        *closed,
        Edits(
            sentences.ends, sentences.ends, np.full(len(sentences.ends), f"</{prefix}s>", object)
        ),
        Edits(sentences.starts, sentences.starts, f"<{prefix}s" + sentences.parts + ">"),
        *opened,
        Edits(words.starts, words.starts, word_starts),
        _retagged(passage, spelt),
    ]
    return woven(section.markup, edits)
