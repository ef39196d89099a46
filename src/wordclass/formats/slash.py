"""word/TAG: a sentence a line, as in the Brown corpus, or the Penn Treebank's .pos layout."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, pairwise

from wordclass.core.tagsets import PENN
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.cells import CellError, blank_separated, encoded
from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.known_tags import KNOWN_TAGS
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Reading, Writing
from wordclass.formats.sheets import Sheet, Step, headings
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE, Input, excerpt, previewed
from wordclass.formats.templates import Each, Template
from wordclass.formats.writer import Writer

_SEPARATORS = "/_|"  # recognised unasked; the earlier wins a tie
_PREVIEW_LINES = 50
_PREVIEW_TOKENS = 10_000  # of each line
_CHUNK_BRACKETS = ("[", "]")
_CLOSERS = ("''", ")", "-RRB-")
_RULE = re.compile(r"\s*={5,}\s*")
_TOKEN = re.compile(r"[^ \t]++(?:(?<=\\) [^ \t]*+)*")
# Backslashes are special only before a slash, a star or a space, where a pair stands for one.
_ESCAPE = re.compile(r"(\\++)([/* ]?)")


def _tokens(line: str) -> Iterable[str]:
    """Those of a long line come one by one, so that a sentence past the limit is soon refused."""
    if "\\ " in line or len(line) > LONGEST_SENTENCE:
        return (token[0] for token in _TOKEN.finditer(line.strip()))
    return blank_separated(line)


def _first_tokens(line: str) -> list[str]:
    return list(islice(_tokens(line), _PREVIEW_TOKENS))


def _tag_of(token: str, separator: str) -> str:
    """What follows the last separator that has something on both sides; "" if none has."""
    place = token.rfind(separator, 1, -4 if token.endswith("/#N/A") else -1)
    return token[place + 1 :] if place > 0 else ""


def _evidence(tokens: list[str], separator: str) -> tuple[int, int]:
    """How many tokens `separator` gives a tag, and then how many of those tags are well known."""
    tags = [_tag_of(token, separator) for token in tokens]
    return sum(map(bool, tags)), sum(_first_choice(tag) in KNOWN_TAGS for tag in tags)


def _hides_a_token(word: str, separator: str) -> bool:
    """Whether a no-break space follows a tag, as in text that was copied from a web page."""
    return any(_tag_of(part, separator) in KNOWN_TAGS for part in word.split("\xa0")[:-1])


def _unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda run: run[1][: len(run[1]) // 2] + run[2] if run[2] else run[0], word)


def _escaped(word: str) -> str:
    if "\\" in word:
        word = _ESCAPE.sub(lambda run: run[1] + run[0] if run[2] else run[0], word)
    return word.replace(" ", "\\ ")


def _first_choice(tag: str, chunked: bool = False) -> str:
    """JJ of JJ|NN. Other tag sets use the bar inside a tag, which stays whole."""
    choices = tag.split("|")
    return choices[0] if choices[0] and (chunked or all(map(PENN.__contains__, choices))) else tag


def _is_tagged(line: str, separator: str) -> bool:
    """Whether a line is data. A title can have a slash too: in a date, an address or "and/or"."""
    tokens = _first_tokens(line)
    tags = [_tag_of(token, separator) for token in tokens]
    named = sum(tag[:1] != "" and not tag[0].isdigit() for tag in tags)
    return all(tags) or 2 * named > len(tags) or tokens[0] == "[" or bool(KNOWN_TAGS & set(tags))


def _is_chunked(sample: list[str], separator: str) -> bool:
    """Whether lines have the .pos layout: chunk brackets, or a rule that underlines no title."""
    data = [line for line in sample if line.strip() and _is_tagged(line, separator)]
    return any("[" in _first_tokens(line) for line in data) or any(
        _RULE.fullmatch(line) and (not above.strip() or above in data)
        for above, line in pairwise(["", *sample])
    )


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    preview, lines = previewed(source.lines(), _PREVIEW_LINES)
    sample = [line for _, line in preview]
    seen = [token for line in sample for token in _first_tokens(line)]
    separator = options.separator or max(_SEPARATORS, key=partial(_evidence, seen))
    chunked = _is_chunked(sample, separator)
    words: list[str] = []
    tags: list[str] = []
    first = size = 0
    ended = False  # whether the next word that closes nothing starts a sentence

    def finish() -> Iterator[Parsed]:
        nonlocal words, tags, size, ended
        if words:
            yield Parsed(words, {"tag": tags}, line=first)
        words, tags, size, ended = [], [], 0, False

    for number, line in source.below_title(
        lines, lambda line: _RULE.fullmatch(line) or _is_tagged(line, separator)
    ):
        if _RULE.fullmatch(line):
            yield from finish()
            continue
        for token in _tokens(line):
            if token in _CHUNK_BRACKETS:
                chunked = True
                continue
            if not (tag := _tag_of(token, separator)):
                raise source.error(
                    number,
                    f"{excerpt(token)} is not of the form word{separator}TAG. Add its tag, or give "
                    "--separator for another symbol before tags, or --from for another format",
                )
            word = token[: -len(tag) - 1]
            if "\xa0" in word and _hides_a_token(word, separator):
                problem = f"{excerpt(token)} has a no-break space after a tag"
                raise source.error(number, f"{problem}. Replace it with a plain space")
            tag = _first_choice(tag, chunked) if "|" in tag else tag
            if ended and tag not in (*_CLOSERS, "."):
                yield from finish()
            first, size = first if words else number, size + len(token)
            words.append(_unescaped(word) if "\\" in word else word)
            tags.append(tag)
            ended = ended or (chunked and tag == ".")
            if len(words) > LONGEST_SENTENCE or size > LONGEST_LINE:
                raise source.too_long(first)
        if not chunked:
            yield from finish()
    yield from finish()


@cache
def _steps(separator: str) -> tuple[Step, Step]:
    """How a word is spelt, and how its tag is."""

    def word_step(word: str) -> str:
        if "\xa0" in word and _hides_a_token(word, separator):
            raise CellError("the no-break space in", word)
        return _escaped(word)

    def tag_step(tag: str) -> str:
        if separator in tag[:-1]:
            raise CellError("the tag", tag, "Choose another separator, or write conllu")
        if " " in tag or tag.endswith("\\") or _first_choice(tag) != tag:
            raise CellError("the tag", tag, "Write conllu instead")
        return tag

    return word_step, tag_step


def line_of(sheet: Sheet, separator: str | None) -> Each:
    word, tag = _steps(separator := separator or "/")
    parts = *sheet.words(word), encoded(separator), sheet.tags("tag", tag)
    return sheet.each_word(*parts, between=b" ")


class SlashWriter(Writer):
    usual_columns = ()

    def __init__(self, format: str, options: Writing) -> None:
        if not options.is_one_tag:
            raise InputError("slash has room for one tag a word. For more, write vertical")
        super().__init__(format, options)

    def kind(self, sentence: Sentence) -> bool:
        return True

    def template(self, sheet: Sheet) -> Template:
        openings = {at: self.opening(notes_of(own).origin) for at, own, _ in self.noted(sheet)}
        return [*headings(sheet, openings), line_of(sheet, self.options.separator), b"\n"]


writer = SlashWriter
