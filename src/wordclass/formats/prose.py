"""Writes raw text: `text`, `paragraphs` and `lines`. Reading it is the pipeline's work."""

from wordclass.core.storage import spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.notes import notes_of
from wordclass.formats.writer import Writer


class ProseWriter(Writer):
    usual_columns = ()
    _between_sentences = " "
    _marks_paragraphs = False  # if the input does not, each sentence is one

    def _text(self, sentence: Sentence) -> str:
        """The sentence on one line, with spaces where its text had any."""
        if spacing := spacing_of(sentence):
            tokens = spacing.tokens(self.words(sentence))
            return "".join(form + " " * (not touches) for form, _, touches in tokens).rstrip(" ")
        for comment in notes_of(sentence).comments:
            if comment.startswith("# text = "):
                return comment.removeprefix("# text = ").strip()
        return " ".join(self.words(sentence))

    def sentence(self, sentence: Sentence) -> str:
        spacing, notes = spacing_of(sentence), notes_of(sentence)
        if self.format == "lines":
            return f"{self.opening(notes.origin)}{self._text(sentence)}\n"
        opens = any(comment.startswith("# newpar") for comment in notes.comments)
        opens = spacing.opens_paragraph if spacing else opens
        self._marks_paragraphs |= opens
        if opens or not self._marks_paragraphs or (notes.document, notes.origin) != (None, None):
            self._between_sentences = "\n\n" if self.format == "text" else "\n"
        text = self._between_sentences * bool(self.count) + self._text(sentence)
        self._between_sentences = "" if spacing and spacing.touches_next[-1] else " "
        return text

    def end(self) -> str:
        return "\n" if self.count and self.format != "lines" else ""


writer = ProseWriter
