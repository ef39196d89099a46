"""What each kind of XML means by its elements' names.

An element that its vocabulary does not list is inline where it stands among text, and otherwise a
block, as the fields of a record are.
"""

from __future__ import annotations

from typing import NamedTuple

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


WORDS = names("w pc")
ROOTS = names("TEI TEI.2 teiCorpus teiCorpus.2")
NOT_PROSE = names("teiHeader facsimile standOff binaryObject egXML script style math svg")


class Vocabulary(NamedTuple):
    paragraphs: frozenset[str]  # blocks that hold text
    blocks: frozenset[str]
    styles: frozenset[str]  # always inline, and no break in a word even beside another element
    apart: frozenset[str] = frozenset()  # never part of the word that they touch
    asides: frozenset[str] = frozenset()  # among text, read after their paragraph
    unread: frozenset[str] = frozenset()  # the sentence runs on past them
    unread_blocks: frozenset[str] = frozenset()

    def joined(self, other: Vocabulary) -> Vocabulary:
        return Vocabulary._make(map(frozenset.union, self, other))


TEI = Vocabulary(
    paragraphs=names("p ab head"),
    blocks=names(
        "addrLine body byline caption castItem cell closer dateline div item lg list opener row "
        "salute signed sp table trailer"
    ),
    styles=names("hi emph"),
    apart=names("bibl cit label idno code gi att ident val tag locus"),
    asides=names("note noteGrp figure stage witDetail cit/bibl cit/biblStruct cit/ref"),
    unread=names(
        "del desc ellipsis figDesc formula fw gap incident index kinesic rp rt speaker vocal "
        "certainty precision respons interp interpGrp span spanGrp fs"
    ),
)
# Editors' marks inside a word. They are inline only among text.
WITHIN_WORDS = WORDS | names(
    "abbr add am app c choice corr damage ex expan g lem m mod orig rdg reg restore retrace rhyme "
    "ruby rb s seg sic subst supplied surplus unclear"
)

XHTML = Vocabulary(
    paragraphs=names("p li td th dt dd h1 h2 h3 h4 h5 h6"),
    blocks=names("blockquote body caption div figure ol pre section table tr ul"),
    styles=names("b i u em strong span small sub sup"),
    unread=names("html/head rp rt"),
)

JATS = Vocabulary(
    paragraphs=names("p title td th term verse-line"),
    blocks=names("body caption def def-item def-list disp-quote list list-item sec table tr"),
    styles=names("bold italic monospace overline roman sans-serif sc strike sub sup underline"),
    apart=names("xref label surname given-names aff/sup corresp/sup ext-link uri email break"),
    asides=names("boxed-text fig fig-group fn supplementary-material table-wrap"),
    unread=names(
        "alt-text article-id counts custom-meta-group history index-term institution-id "
        "journal-id object-id pub-date pub-id contrib-id processing-meta tex-math"
    ),
    unread_blocks=names("preformat"),
)
FOOTNOTE_MARKS = names("fn table-fn aff corresp author-notes")  # as the ref-type of an <xref>

DOCBOOK = Vocabulary(
    paragraphs=names("para simpara title subtitle term entry"),
    blocks=names(
        "blockquote caution example important informalexample informaltable itemizedlist "
        "listitem literallayout note orderedlist row section simplelist table tip variablelist "
        "warning"
    ),
    styles=names("emphasis subscript superscript"),
    apart=names("citation firstname surname quote xref member"),
    asides=names("footnote figure"),
    unread=names("annotation imageobject indexterm remark titleabbrev"),
    unread_blocks=names("cmdsynopsis funcsynopsis programlisting screen synopsis"),
)

# An <article> may be either, and the two hardly disagree.
_ARTICLE = JATS.joined(DOCBOOK)
# Only the names that seldom mean anything else. Its `unread` are so only among text.
UNKNOWN = Vocabulary(
    paragraphs=(TEI.paragraphs - {"head"}) | XHTML.paragraphs | {"para"},
    blocks=TEI.blocks | (XHTML.blocks - {"figure"}) | names("head listitem sec speaker"),
    styles=frozenset(),
    apart=names("xref cit bibl"),
    asides=TEI.asides | names("fn footnote"),
    unread=names("del figDesc formula fw gap incident index indexterm kinesic rp rt vocal"),
)
ALWAYS_INLINE = WORDS | names("s l hi emph em strong span italic bold emphasis lb pb cb br")


def vocabulary_of(root: str, tag: str, prolog: str) -> Vocabulary:
    """From the root element's name and start tag, and all that stands before it."""
    told = f"{prolog} {tag}".lower()
    if root in ROOTS or TEI_NAMESPACE in tag:
        return TEI
    if root == "html":
        return XHTML
    if "docbook" in told:
        return DOCBOOK
    if root == "pmc-articleset" or any(sign in told for sign in ("//nlm//", "dtd-version=")):
        return JATS
    return _ARTICLE if root in ("article", "book", "chapter", "refentry", "sect1") else UNKNOWN
