"""What needs no learning: the layout of lists and headings, and citations that treebanks lack.

A verdict names the signs that it needs at some places around a gap: one of `A | B`, and none of
`~(A | B)`. The first that fits decides, and the classifier decides where none does. Training
drops any that the treebank contradicts, and stores the rest in the model.
"""

from __future__ import annotations

from typing import NamedTuple

from wordclass.splitting.ends import signs as s
from wordclass.splitting.ends.contexts import ABBREVIATES, ENDS, JOINS, LONE, MODEST, SHORT, slot
from wordclass.splitting.ends.judge import Clause
from wordclass.splitting.sentences import Closing, Opening

Signs = int | tuple[int, ...]  # all of a tuple must hold


class Verdict(NamedTuple):
    name: str
    outcome: int
    needs: dict[str, Signs]

    def clauses(self) -> list[Clause]:
        return [
            (slot(place, "signs"), max(signs, ~signs), signs > 0)
            for place, needs in self.needs.items()
            for signs in (needs if isinstance(needs, tuple) else (needs,))
        ]


def _opens(*openings: int) -> int:
    return sum(1 << s.OPENINGS + opening for opening in openings)


def _closes(*closings: int) -> int:
    return sum(1 << s.CLOSINGS + closing for closing in closings)


def _joins(name: str, **needs: Signs) -> Verdict:
    return Verdict(name, JOINS, needs)


def _ends(name: str, **needs: Signs) -> Verdict:
    return Verdict(name, ENDS, needs)


def _abbreviates(name: str, **needs: Signs) -> Verdict:
    return Verdict(name, ABBREVIATES, needs)


_LINE = s.STARTS_LINE
_MARKER = s.BULLET | s.HYPHEN | s.ITEM
_UNFINISHED = s.LEADER | s.COMMA
_KNOWN = _closes(Closing.ABBREVIATION)  # to the tokenizer's rules, or to the user's lexicon
_LABEL = _closes(Closing.LABEL)
_PAUSE = _closes(Closing.PAUSE)
_TITLE = _closes(Closing.NONE)  # of a chunk with a stop: "Dr."
_STOP = _closes(Closing.STOP, Closing.GUARDED_STOP)
_STARTER = s.STARTER | _opens(Opening.STARTER)
_STOPPED = s.DOTTED | s.ACRONYM
_REFERENCE = s.NUMBER | s.CODE | s.SECTION

_ITEM_LINE = {"first": _MARKER, "last": ~(_UNFINISHED | s.DOTTED)}
_LAYOUT = [
    _ends("heading", next=_LINE, first=s.HEADING),
    _ends("marked line", next=(_LINE, s.HEADING | s.BULLET)),
    _joins("in a heading", first=s.HEADING, sentence=MODEST),
    # A hyphen or a number can also start a line of wrapped prose, so it needs more to go on.
    _ends("next item", next=(_LINE, _MARKER), first=_MARKER),
    _ends("next item", next=(_LINE, s.LETTER), first=s.LETTER, last=~_UNFINISHED),
    _ends("item after a stop", next=(_LINE, _MARKER), last=_STOP | s.COLON),
    _ends("item after a stop", next=(_LINE, s.LETTER), last=s.COLON),
    _ends("more items", next=(_LINE, s.HYPHEN), lines=s.HYPHEN),
    _ends("more items", next=(_LINE, s.ITEM), lines=s.ITEM),
    _ends("more items", next=(_LINE, s.LETTER), lines=s.LETTER, last=~(_UNFINISHED | s.INITIAL)),
    _ends(
        "only item",
        next=(_LINE, s.HYPHEN),
        second=s.CAPITAL,
        last=~_UNFINISHED,
        sentence=~s.HAS_DASH,
    ),
    _joins("marker alone", sentence=LONE, last=_MARKER | s.LETTER),
    _joins("box to tick", first=s.HYPHEN, last=(_PAUSE, s.CLOSES_BRACKET, ~s.FINAL), next=~_LINE),
    _ends("after a list", next=(_LINE, s.CAPITAL, ~s.INDENTED), sentence=SHORT, **_ITEM_LINE),
    _ends(
        "after a list",
        next=(_LINE, s.CAPITAL, ~(s.INDENTED | s.NAME)),
        sentence=~_LINE,
        **_ITEM_LINE,
    ),
    _ends("ruled line", next=(_LINE, s.CAPITAL, ~s.NAME), last=s.RULED),
]

_QUOTED_CRY: dict[str, Signs] = {"last": (s.CRY, s.CLOSES_QUOTE), "sentence": ~s.OPENS_QUOTE}
_SPEAKER = (s.CAPITAL, ~(s.OPENS_QUOTE | s.STARTER))
_MANNER = (s.LOWER, ~(s.VERB | s.FINAL))  # as in "Owen softly asked."
_ASIDES = [
    _joins("cry in dashes", last=s.CRY, next=s.DASH, sentence=s.HAS_DASH, second=~s.STARTER),
    _joins("cry in dashes", last=s.CRY, next=s.DASH, sentence=s.HAS_DASH, second=s.LOWER),
    _joins("cry and dash", last=s.CRY, next=s.DASH, second=s.LOWER, first=s.CAPITAL),
    _joins("closed cry", last=(s.CRY, s.CLOSES_QUOTE | s.CLOSES_BRACKET), next=s.LOWER),
    _joins("speaker", **_QUOTED_CRY, next=(*_SPEAKER, ~s.FINAL), second=s.SPEECH),
    _joins("speaker", **_QUOTED_CRY, next=_SPEAKER, second=(s.CAPITAL, ~_STOP), third=s.SPEECH),
    _joins("speaker", **_QUOTED_CRY, next=_SPEAKER, second=_MANNER, third=(s.SPEECH, s.FINAL)),
    _ends("footnote", last=(s.FOOTNOTE, ~(s.CLIPPED | s.NUMBER)), next=s.CAPITAL, sentence=~LONE),
    _ends("footnote", last=s.FOOTNOTE, before=s.LOWER, next=(s.CAPITAL, _STARTER)),
]

_CLIPPED = (s.DOTTED, s.CLIPPED)
_NAME = (s.CAPITAL, ~(s.COMMON | _STARTER))
_UNKNOWN = (s.DOTTED, ~s.PLAIN)
_ABBREVIATIONS = [
    _joins("title", last=(_STOPPED, _TITLE), next=~_STARTER),
    _joins("known", last=(s.FINAL, _KNOWN), next=s.LOWER | s.NUMBER),
    _joins("label", last=_LABEL, next=_REFERENCE),
    _abbreviates("label", last=(s.DOTTED, s.LABEL), next=_REFERENCE),
    _abbreviates("ampersand", last=_STOPPED, next=s.AMPERSAND, second=s.CAPITAL),
    _abbreviates("section", last=(_STOPPED, s.CAPITAL), next=s.SECTION),
    _abbreviates("verse", last=(s.DOTTED, s.CAPITAL, s.BRIEF), next=s.VERSE),
    _abbreviates("clipped", last=_CLIPPED, next=_REFERENCE | s.AMPERSAND),
    _abbreviates("clipped", last=_CLIPPED, next=(s.LOWER, ~s.STARTER)),
    _abbreviates("clipped", last=_CLIPPED, next=s.LOWER, first=s.CAPITAL),
    _abbreviates("clipped", last=(*_CLIPPED, s.CAPITAL), next=s.INITIAL, second=~s.NAME),
    _abbreviates("clipped", last=(*_CLIPPED, s.LOWER), before=s.COMMA, next=_NAME, ahead=s.COMMA),
    _abbreviates("clipped title", last=(*_CLIPPED, s.CAPITAL, ~(s.PLAIN | _KNOWN)), next=_NAME),
    _abbreviates("clipped", last=(*_CLIPPED, s.CAPITAL, s.COMMON, ~_KNOWN), next=_NAME),
    _abbreviates("clipped", last=(*_CLIPPED, s.CAPITAL, ~s.PLAIN), next=(_LABEL, s.CLIPPED)),
    _abbreviates("clipped", last=(*_CLIPPED, s.OPENS_BRACKET), next=~_STARTER),
    _abbreviates(
        "clipped",
        last=(*_CLIPPED, s.CAPITAL, ~(s.PLAIN | _KNOWN)),
        next=s.LETTERED,
        second=_REFERENCE,
    ),
    _abbreviates("unknown", last=_UNKNOWN, next=(s.LOWER | s.YEAR, ~s.STARTER), first=s.CAPITAL),
    _abbreviates("unknown", last=(*_UNKNOWN, s.BRIEF), next=_REFERENCE | s.AMPERSAND),
    # A writer who opened with a capital would have used another, and there is no verb yet.
    _abbreviates(
        "too soon",
        last=(s.DOTTED, s.BRIEF),
        next=(s.LOWER, ~s.STARTER),
        first=(s.CAPITAL, _STARTER, ~s.VERB),
        sentence=~(s.VERB | LONE),
    ),
]

# Legal citations are chains: "Fed. R. Civ. P. 12", "Tex. Penal Code § 22".
_CITED = (_STOPPED, s.CAPITAL)
_LINK = (s.CAPITAL, ~(_STARTER | _LABEL))
_CHAINS: list[dict[str, Signs]] = [
    {"next": (*_LINK, *_CLIPPED), "second": ~_STARTER},
    {"next": (*_LINK, s.INITIAL), "second": _REFERENCE | s.CLIPPED},
    {"next": (*_LINK, s.DOTTED), "second": s.AMPERSAND},
    {"next": (*_LINK, ~s.FINAL), "second": s.SECTION},
    {"next": _LINK, "second": s.CAPITAL | s.AMPERSAND, "third": s.SECTION | s.CLIPPED},
    {"next": _LINK, "before": (_STOPPED, ~_TITLE), "second": _REFERENCE | s.CLIPPED},
]
_CITATIONS = [
    *(_abbreviates("citation", last=(*_CITED, s.CLIPPED | _KNOWN), **c) for c in _CHAINS),
    *(_abbreviates("unknown", last=(*_CITED, ~s.PLAIN), **c) for c in _CHAINS),
    _abbreviates("citation", before=_CLIPPED, last=(s.DOTTED, s.BRIEF), next=_REFERENCE),
    _abbreviates(
        "citation",
        before=_STOPPED | s.AMPERSAND,
        last=(*_CITED, s.BRIEF),
        next=(*_LINK, ~s.FINAL),
        second=s.SECTION,
    ),
]

# A capital on a word that has none inside a sentence shows a start, even after an abbreviation.
_COMMON = (s.CAPITAL, s.COMMON, ~(s.OFFICIAL | s.OPENS_BRACKET | s.OPENS_QUOTE))
_CLAUSES = {"sentence": s.VERB, "ahead": s.VERB}
_AFTER_ABBREVIATIONS = [
    _ends("lettered", last=s.INITIAL, before=s.LETTERED, next=(s.CAPITAL, ~s.INITIAL)),
    _ends("letter", last=s.INITIAL, before=~s.NAME, next=_COMMON, second=s.LOWER, sentence=s.VERB),
    _joins("initial", last=s.INITIAL, next=_NAME),
    _joins("initial", last=s.INITIAL, before=(s.CAPITAL, s.NAME), next=(s.CAPITAL, ~_STARTER)),
    _joins("date", last=(s.ACRONYM, s.LOWER), next=s.DATE, ahead=~s.VERB),
    _joins("official", last=(s.ACRONYM, s.CAPITAL), next=(s.OFFICIAL, ~_STARTER)),
    _ends(
        "time",
        last=(s.ACRONYM, s.LOWER),
        before=s.NUMBER,
        next=(s.CAPITAL, ~(s.DATE | s.CODE | s.OPENS_BRACKET)),
        **_CLAUSES,
    ),
    _ends("acronym", last=(s.ACRONYM, s.LOWER, ~_TITLE), next=_COMMON, second=~s.CAPITAL),
    _ends("acronym", last=(s.ACRONYM, ~_TITLE), next=_COMMON, second=s.LOWER, sentence=s.VERB),
    _ends("firm", last=(s.DOTTED, _KNOWN), before=s.NAME, next=_COMMON, second=s.LOWER, **_CLAUSES),
]

# Such as "<" or "=", after which "2." is no list's number.
_SIGN = ~(
    (s.LOWER | s.CAPITAL | s.NUMBER | s.RUNS_ON | s.FINAL | s.COLON | s.COMMA)
    | (s.BULLET | s.HYPHEN | s.DASH | s.HEADING | s.RULED | s.CLOSES_BRACKET | s.CLOSES_QUOTE)
)

# Some treebanks keep a quotation whole, which must not cost a plain stop its sentence.
_STOPS = [
    _ends("stop", last=(_closes(Closing.STOP), s.DOTTED, s.PLAIN, ~s.CLIPPED), next=s.CAPITAL),
    _ends("stop", last=(_closes(Closing.STOP), ~s.CLIPPED), next=(s.CAPITAL, s.COMMON | _STARTER)),
    _ends("stop", last=(_LABEL, s.STARTER), next=s.CAPITAL),
    _ends("stop", last=(s.DOTTED, _STOP | _KNOWN | _LABEL), next=_opens(Opening.STARTER)),
    _ends("starter", last=(s.DOTTED, _KNOWN), next=(s.CAPITAL, s.STARTER, ~s.OPENS_BRACKET)),
    _ends("stop", last=_closes(Closing.ITEM), before=(s.LOWER, s.RUNS_ON), next=s.CAPITAL),
    _ends(
        "operand",
        last=(_closes(Closing.ITEM), ~_LINE),
        before=_SIGN,
        earlier=s.RUNS_ON,
        next=s.CAPITAL,
    ),
]

# What a language's orthography marks. No treebank overrules the first three.
TOLD = "told"
_CLOSER = (_opens(Opening.TRAILER), s.CLOSES_QUOTE)
_TOLD = [
    _joins(TOLD, last=_closes(Closing.TITLE)),
    _joins(TOLD, next=_CLOSER),
    _joins(TOLD, last=s.CLOSES_QUOTE, next=(_opens(Opening.TRAILER), ~(_LINE | s.CAPITAL))),
    _ends("spaced closer", last=(*_CLOSER, ~(s.COMMA | s.COLON)), before=s.FINAL, next=s.CAPITAL),
]

VERDICTS = [
    *_LAYOUT,
    *_TOLD,
    *_ASIDES,
    *_ABBREVIATIONS,
    *_CITATIONS,
    *_AFTER_ABBREVIATIONS,
    *_STOPS,
]
