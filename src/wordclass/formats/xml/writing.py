"""XML out: the input's own mark-up if it was XML, and otherwise a new TEI document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from wordclass.core.spans import Spacing
from wordclass.core.storage import spacing_of, views_of
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.items import Item, flattened
from wordclass.formats.notes import notes_of, opens_paragraph
from wordclass.formats.spelling import FORBIDDEN, attribute, attributes, escaped, is_punctuation
from wordclass.formats.writer import Writer
from wordclass.formats.xml.in_place import tagged_markup
from wordclass.formats.xml.reading import Annotated, Marked
from wordclass.formats.xml.vocabulary import TEI

_HEAD = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="{TEI}">
<teiHeader><fileDesc><titleStmt><title/></titleStmt><publicationStmt><p/></publicationStmt>\
<sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
"""


def _marked(item: Item) -> Marked | None:
    own = item.passage if isinstance(item, Annotated) else item
    return own if isinstance(own, Marked) else None


class XmlWriter(Writer):
    _in_place = False

    def _woven(self, passage: Marked) -> bytes:
        batch = passage.batch
        if batch.predictor:
            self.tags(next(views_of(batch)))  # which settles the tag set
        upos = batch.column("upos") if passage.one_tag == "upos" and not self.asked else None
        columns = {
            "pos": upos or (self.coded_tags(batch) if batch.predictor else None),
            "msd": self.coded(batch, "feats"),
            "lemma": self.coded(batch, "lemma"),
        }
        return tagged_markup(passage, {k: own for k, own in columns.items() if own}).encode()

    def prepared(self, items: Sequence[Item]) -> Sequence[Item]:
        for passage in filter(None, map(_marked, items)):
            passage.encoded = self._woven(passage)
        return items

    def encoded(self, items: Iterable[Item]) -> Iterator[bytes]:
        for item in items:
            passage = _marked(item)
            if passage and not (passage.stretch.opens_file and (self._in_place or self.count)):
                self._in_place = True
                yield passage.encoded or self._woven(passage)
            elif passage or self._in_place:
                raise InputError(
                    "an XML file keeps its own mark-up, so it cannot share an output with other "
                    "files. Give -o a FOLDER/, or choose another format with --to"
                )
            else:
                yield from self._one_by_one(flattened([item]))
        if not self._in_place:
            last = "</p>\n</div>\n" if self.count else f"{_HEAD}<p/>\n"
            yield f"{last}</body></text>\n</TEI>\n".encode()

    def _tokens(self, sentence: Sentence) -> Iterator[str]:
        words, none = sentence.words, [None] * len(sentence)
        columns = (
            attributes("pos", self.tags(sentence)),
            attributes("msd", self.column(sentence, "feats") or none),
            attributes("lemma", self.column(sentence, "lemma") or none),
        )
        spelt = list(map("".join, zip(*columns, strict=True)))
        names = [
            "pc" if (upos == "PUNCT" if upos else is_punctuation(word)) else "w"
            for word, upos in zip(words, sentence.upos or none, strict=True)
        ]
        spacing = spacing_of(sentence) or Spacing.apart(len(words))
        for form, places, touches in spacing.tokens(words):
            if form == "".join(words[places.start : places.stop]):
                yield from (
                    f"<{names[i]}{spelt[i]}>{escaped(words[i])}</{names[i]}>" for i in places
                )
            else:
                inner = (f"<{names[i]}{attribute('norm', words[i])}{spelt[i]}/>" for i in places)
                yield f"<w>{escaped(form)}{''.join(inner)}</w>"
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
            raise self.refusal("the character", found[0])
        return text
