"""A section of mark-up with its <s>, <w> and <pc>."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.bio import Element
from wordclass.core.columns import Coded
from wordclass.core.strings import as_array
from wordclass.formats.spelling import attribute, attributes, is_punctuation
from wordclass.formats.templates import Cells, Each, Template, either, when
from wordclass.formats.xml.attributes import UPOS_IN_MSD, cells_of, msd_of
from wordclass.formats.xml.content_models import MARK, SENTENCE, WORD
from wordclass.formats.xml.elements import ATTRIBUTE, NAME
from wordclass.formats.xml.given import units_of
from wordclass.formats.xml.marked import Marked
from wordclass.formats.xml.names import name_edits
from wordclass.formats.xml.weaving import Edits, Loom, Ranges, outermost, woven

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.formats.source_map import Places


def _punctuation(passage: Marked) -> NDArray[np.bool_]:
    """[words]"""
    if upos := passage.batch.column("upos"):
        return upos.among({"PUNCT"})
    words = passage.batch.words.compact()
    return words.among({*filter(is_punctuation, words.table)})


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


def _retagged(passage: Marked, spelt: dict[str, Coded]) -> Edits:
    batch, rows = passage.batch, []
    if passage.given and (predictor := batch.predictor):
        replaced = {"pos", *predictor.replaces, *["msd"] * ("feats" in predictor.replaces)}
        values = {name: own.values() for name, own in spelt.items()}
        for place, inlines in passage.given.words.items():
            for inline in inlines:
                element, new = inline.element, {name: own[place] for name, own in values.items()}
                if has_upos := UPOS_IN_MSD in element.tag + new.get("msd", ""):
                    cells = cells_of(element, "xpos")
                    for name in {"upos", "feats"} & {*predictor.replaces}:
                        cells[name] = batch.values(name)[place]
                    new["msd"] = attribute("msd", msd_of(cells.get("upos"), cells["feats"]))
                tag = _with_attributes(
                    element.tag, new, replaced | {"msd"} if has_upos else replaced
                )
                rows.append((inline.start, inline.start + len(element.tag), tag))
    starts, ends, tags = zip(*rows, strict=True) if rows else ((), (), ())
    return Edits.of(np.array(starts, np.int64), np.array(ends, np.int64), [*tags])


def _word_tags(
    passage: Marked, spelt: dict[str, Coded], marks: NDArray[np.bool_], units: Places, words: Ranges
) -> tuple[Template, Template]:
    """Those that open the `words`, and those that close them."""
    prefix, spans = passage.section.prefix.encode(), passage.batch.spans
    assert spans
    firsts, beyond = units[words.owners], units[words.owners + 1]
    names = either(marks, b"<%spc" % prefix, b"<%sw" % prefix)
    cells = [Cells(table, as_array(numbers), str.encode) for table, numbers in spelt.values()]
    is_plain = np.ones(len(firsts), np.bool_)
    inner: Template = []
    if spans.respelt is not None:
        # A token's last part holds an empty element for each of its words, as in ParlaMint.
        respelt = np.append(0, spans.respelt.cumsum())
        is_plain = respelt[firsts] == respelt[beyond]
        is_last = np.diff(words.owners, append=-1) != 0
        table, numbers = passage.batch.words.compact()
        norms = Cells([attribute("norm", own) for own in table], numbers, str.encode)
        inner = when(~is_plain & is_last, Each(firsts, beyond, [names, norms, *cells, b"/>"]))
    opening = [Each(firsts, firsts + is_plain, [names, *cells]), *when(~is_plain, b"<%sw" % prefix)]
    closing = either(marks[firsts] & is_plain, b"</%spc>" % prefix, b"</%sw>" % prefix)
    return [*opening, words.parts(), b">"], [*inner, closing]


def tagged_markup(passage: Marked, columns: dict[str, Coded], elements: list[Element]) -> bytes:
    """`columns` are by the attributes' names."""
    section, spans, given = passage.section, passage.batch.spans, passage.given
    if not spans:
        return section.markup.encode()
    spelt = {name: Coded(attributes(name, own.table), own.numbers) for name, own in columns.items()}
    units, marks = units_of(spans), _punctuation(passage)
    starts, ends = spans.starts[units[:-1]], spans.ends[units[1:] - 1]
    loom = Loom(section, starts, ends)
    words = loom.ranges(starts, ends, np.where(marks[units[:-1]], MARK, WORD))
    starts, ends = spans.starts[spans.bounds[:-1]], spans.ends[spans.bounds[1:] - 1]
    sentences = loom.ranges(starts, ends, np.full(len(starts), SENTENCE))
    opened, closed = name_edits(section, elements, units, words) if elements else ([], [])
    if given:
        words = words.only(~np.isin(units[words.owners], list(given.words)))
        sentences = sentences.only(~given.sentences[sentences.owners])
    old = [(own.start, own.end) for own in section.inlines if own.element.name == "s"]
    sentences = outermost(sentences, old)  # TEI lets none nest, so those of a note may go unmarked
    opening, closing = _word_tags(passage, spelt, marks, units, words)
    prefix = section.prefix.encode()
    edits = [
        Edits(words.ends, words.ends, closing),
        *closed,
        Edits(sentences.ends, sentences.ends, [b"</%ss>" % prefix]),
        Edits(sentences.starts, sentences.starts, [b"<%ss" % prefix, sentences.parts(), b">"]),
        *opened,
        Edits(words.starts, words.starts, opening),
        _retagged(passage, spelt),
    ]
    return woven(section.markup, edits)
