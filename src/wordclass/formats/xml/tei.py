"""XML out: the input's own mark-up if it was XML, and otherwise a new TEI document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, starmap

from wordclass.core.bio import Element, nested
from wordclass.core.columns import SPAN_COLUMNS, Coded
from wordclass.core.stretches import Run
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.cells import CellError
from wordclass.formats.items import Item
from wordclass.formats.notes import notes_of, opens_paragraph
from wordclass.formats.options import Writing
from wordclass.formats.sheets import Sheet
from wordclass.formats.spelling import FORBIDDEN, attribute, attributes, escaped, is_punctuation
from wordclass.formats.structures import elements_of, in_tei, tags_around
from wordclass.formats.surface import surface_tokens
from wordclass.formats.writer import Piece, Writer
from wordclass.formats.xml.attributes import msd_of
from wordclass.formats.xml.in_place import tagged_markup
from wordclass.formats.xml.marked import Marked
from wordclass.formats.xml.vocabularies import TEI_NAMESPACE

_Token = tuple[str, range, bool]  # as it is written, its words, and whether it touches the next

_HEAD = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="{TEI_NAMESPACE}">
<teiHeader><fileDesc><titleStmt><title/></titleStmt><publicationStmt><p/></publicationStmt>\
<sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
"""


def _has_both_tags(options: Writing) -> bool:
    return options.asks_for("upos") and options.asks_for("xpos") and options.tagset != "upos"


def _woven(passage: Marked, sheet: Sheet, options: Writing, is_upos: bool) -> bytes:
    batch = passage.batch
    is_tagged = batch.predictor and {"upos", "xpos"} & set(batch.predictor.columns)
    columns = {"pos": sheet.own("upos" if is_upos else "tag")} if is_tagged else {}
    for name, column in {"msd": "feats", "lemma": "lemma"}.items():
        if options.shows(column) and (coded := batch.column(column)):
            columns[name] = coded
    if is_tagged and _has_both_tags(options):
        feats = sheet.own("feats") if "msd" in columns else sheet.stretch.filled(None)
        columns["msd"] = Coded.of([*map(msd_of, batch.values("upos"), feats.values())])
    spans = {name: own.values() for name, own in sheet.span_columns.items()} if batch.spans else {}
    columns = {name: own.compact() for name, own in columns.items()}
    return tagged_markup(passage, columns, elements_of(spans, in_tei))


def _tokens_of(sentence: Sentence) -> list[_Token]:
    tokens = surface_tokens(sentence)
    if sum(own.words for own in tokens) != len(sentence):  # edited since it was read
        tokens = surface_tokens(Sentence(sentence.words))
    edges = pairwise(accumulate((own.words for own in tokens), initial=0))
    found, words = zip(tokens, starmap(range, edges), strict=True), sentence.words
    return [
        (own.form if own.words > 1 else words[at.start], at, own.touches_next) for own, at in found
    ]


class XmlWriter(Writer):
    _in_place = False

    def pieces(self, job: Sequence[Item]) -> Iterator[Piece]:
        passage = job[0] if isinstance(job[0], Marked) else None
        if passage and not (passage.section.opens_file and (self._in_place or self.count)):
            self._in_place, run = True, Run(passage.batch)
            sheet = Sheet(run, self.options, self.tagset_of_run(run) if len(run) else None, 0)
            is_free = not (self.asked or _has_both_tags(self.options))
            is_upos = passage.one_tag == "upos" and is_free and bool(run.column("upos"))
            yield partial(_woven, passage, sheet, self.options, is_upos)
        elif passage or self._in_place:
            raise InputError(
                "an XML file keeps its own mark-up, so it cannot share an output with other "
                "files. Give -o a FOLDER/, or choose another format with --to"
            )
        else:
            yield from super().pieces(job)

    def end(self) -> str:
        last = "</p>\n</div>\n" if self.count else f"{_HEAD}<p/>\n"
        return "" if self._in_place else f"{last}</body></text>\n</TEI>\n"

    def _elements(self, sentence: Sentence, tokens: list[_Token]) -> list[Element]:
        spans = {name: own for name in SPAN_COLUMNS if (own := self.column(sentence, name))}
        if not spans:
            return []
        words = sentence.words
        whole = (own for form, own, _ in tokens if form != "".join(words[own.start : own.stop]))
        return nested(elements_of(spans, in_tei), {at: own for own in whole for at in own}, "phr")

    def _tokens(self, sentence: Sentence) -> Iterator[str]:
        words, none = sentence.words, [None] * len(sentence)
        upos = (_has_both_tags(self.options) and sentence.xpos and sentence.upos) or none
        columns = (
            attributes("pos", self.tags(sentence)),
            attributes("msd", [*map(msd_of, upos, self.column(sentence, "feats") or none)]),
            attributes("lemma", self.column(sentence, "lemma") or none),
        )
        spelt = list(map("".join, zip(*columns, strict=True)))
        names = [
            "pc" if (upos == "PUNCT" if upos else is_punctuation(word)) else "w"
            for word, upos in zip(words, sentence.upos or none, strict=True)
        ]
        tokens = _tokens_of(sentence)
        before, after = tags_around(self._elements(sentence, tokens))
        for form, places, touches in tokens:
            if form == "".join(words[places.start : places.stop]):
                yield from (
                    f"{before[i]}<{names[i]}{spelt[i]}>{escaped(words[i])}</{names[i]}>{after[i]}"
                    for i in places
                )
            else:
                inner = (f"<{names[i]}{attribute('norm', words[i])}{spelt[i]}/>" for i in places)
                whole = f"<w>{escaped(form)}{''.join(inner)}</w>"
                yield before[places[0]] + whole + after[places[-1]]
            yield "" if touches or places.stop == len(words) else " "

    def sentence(self, sentence: Sentence) -> str:
        notes, before = notes_of(sentence), ""
        if not self.count or (notes.document, notes.origin) != (None, None):
            name = self.document(notes)
            before = "</p>\n</div>\n" if self.count else _HEAD
            before += f"<div{attribute('n', name) if name else ''}>\n<p>\n"
        elif opens_paragraph(sentence):
            before = "</p>\n<p>\n"
        self.words(sentence)
        text = f"{before}<s>{''.join(self._tokens(sentence))}</s>\n"
        if found := FORBIDDEN.search(text):
            raise CellError("the character", found[0])
        return text
