"""Tag sets: what each tag means, and the mappings that exist between them."""

from collections.abc import Sized
from typing import Any, Protocol

from wordclass.errors import InputError


class HasTags(Sized, Protocol):
    upos: Any
    xpos: Any


TAGSETS = ("upos", "xpos", "penn", "universal12", "wordnet")
DERIVED = ("universal12", "wordnet")  # no column holds these: they are mapped from the others

# Each tag's meaning, and an example with the word between asterisks.
UPOS = {
    "ADJ": ("adjective", "a *narrow* street"),
    "ADP": ("preposition or postposition", "*under* the bridge"),
    "ADV": ("adverb", "she left *early*"),
    "AUX": ("auxiliary verb or copula", "it *has* rained"),
    "CCONJ": ("coordinating conjunction", "salt *and* pepper"),
    "DET": ("determiner", "*the* ferry"),
    "INTJ": ("interjection", "*oh*, I see"),
    "NOUN": ("common noun", "the *ferry* sank"),
    "NUM": ("number", "*three* boats"),
    "PART": ("particle", "it is *not* late"),
    "PRON": ("pronoun", "*they* agreed"),
    "PROPN": ("proper noun", "we flew to *Lisbon*"),
    "PUNCT": ("punctuation", "Really*?*"),
    "SCONJ": ("subordinating conjunction", "ask *if* it is open"),
    "SYM": ("symbol", "a rise of 5 *%*"),
    "VERB": ("verb", "the dog *barked*"),
    "X": ("other: foreign words and fragments", "a certain *je* ne sais quoi"),
}

# The last item is the tag among the 12 of Petrov, Das and McDonald (2012).
_PENN = {
    "CC": ("coordinating conjunction", "salt *and* pepper", "CONJ"),
    "CD": ("cardinal number", "*three* boats", "NUM"),
    "DT": ("determiner", "*the* ferry", "DET"),
    "EX": ("existential there", "*there* is time", "DET"),
    "FW": ("foreign word", "a certain *je* ne sais quoi", "X"),
    "IN": ("preposition or subordinating conjunction", "*under* the bridge", "ADP"),
    "JJ": ("adjective", "a *narrow* street", "ADJ"),
    "JJR": ("adjective, comparative", "a *wider* street", "ADJ"),
    "JJS": ("adjective, superlative", "the *widest* street", "ADJ"),
    "LS": ("list item marker", "*b*) Add the flour", "X"),
    "MD": ("modal verb", "it *might* rain", "VERB"),
    "NN": ("noun, singular or mass", "the *ferry* is late", "NOUN"),
    "NNS": ("noun, plural", "the *ferries* are late", "NOUN"),
    "NNP": ("proper noun, singular", "we flew to *Lisbon*", "NOUN"),
    "NNPS": ("proper noun, plural", "across the *Alps*", "NOUN"),
    "PDT": ("predeterminer", "*half* the crew", "DET"),
    "POS": ("possessive ending", "the captain*'s* hat", "PRT"),
    "PRP": ("personal pronoun", "*they* agreed", "PRON"),
    "PRP$": ("possessive pronoun", "*their* boat", "PRON"),
    "RB": ("adverb", "she left *quietly*", "ADV"),
    "RBR": ("adverb, comparative", "row *faster*", "ADV"),
    "RBS": ("adverb, superlative", "the *most* useful tool", "ADV"),
    "RP": ("particle of a phrasal verb", "they gave *up*", "PRT"),
    "SYM": ("symbol", "2 *+* 2", "X"),
    "TO": ("to, before an infinitive", "we want *to* go", "PRT"),
    "UH": ("interjection", "*oh*, I see", "X"),
    "VB": ("verb, base form", "it will *sink*", "VERB"),
    "VBD": ("verb, past tense", "it *sank*", "VERB"),
    "VBG": ("verb, gerund or present participle", "it is *sinking*", "VERB"),
    "VBN": ("verb, past participle", "it has *sunk*", "VERB"),
    "VBP": ("verb, present, not third person singular", "they *sink*", "VERB"),
    "VBZ": ("verb, present, third person singular", "it *sinks*", "VERB"),
    "WDT": ("wh-determiner", "*which* boat?", "DET"),
    "WP": ("wh-pronoun", "*who* called?", "PRON"),
    "WP$": ("possessive wh-pronoun", "*whose* boat?", "PRON"),
    "WRB": ("wh-adverb", "*where* is it?", "ADV"),
    ".": ("punctuation that ends a sentence", "Really*?*", "."),
    ",": ("comma", "yes*,* please", "."),
    ":": ("colon, dash or other pause", "one thing*:* time", "."),
    "``": ("opening quotation mark", "*“*Stop”", "."),
    "''": ("closing quotation mark", "“Stop*”*", "."),
    "-LRB-": ("opening bracket", "*(*briefly)", "."),
    "-RRB-": ("closing bracket", "(briefly*)*", "."),
    "(": ("opening bracket, in older corpora", "*(*briefly)", "."),
    ")": ("closing bracket, in older corpora", "(briefly*)*", "."),
    "$": ("currency sign", "*$* 20", "."),
    "#": ("pound sign, in older corpora", "*#* 20", "."),
    "ADD": ("web or e-mail address", "see *example.org*", "X"),
    "AFX": ("affix that stands apart", "*pre*- and post-war", "X"),
    "GW": ("part of a word that was split by mistake", "*some* thing fell", "X"),
    "HYPH": ("hyphen", "a well*-*known song", "."),
    "NFP": ("emoticon or decorative punctuation", "thanks *:)*", "."),
}
PENN = {tag: (meaning, example) for tag, (meaning, example, _) in _PENN.items()}

UNIVERSAL12 = {
    "ADJ": UPOS["ADJ"],
    "ADP": PENN["IN"],
    "ADV": UPOS["ADV"],
    "CONJ": UPOS["CCONJ"],
    "DET": UPOS["DET"],
    "NOUN": ("common or proper noun", "the *ferry* sank"),
    "NUM": UPOS["NUM"],
    "PRON": UPOS["PRON"],
    "PRT": ("particle, possessive ending or to", "they gave *up*"),
    "VERB": ("verb, auxiliary or modal", "the dog *barked*"),
    "X": ("other: foreign words, interjections and symbols", "*oh*, I see"),
    ".": UPOS["PUNCT"],
}
WORDNET = {"n": ("noun", "the *ferry* sank"), "v": UPOS["VERB"], "a": UPOS["ADJ"], "r": UPOS["ADV"]}
GLOSSARIES = {"upos": UPOS, "penn": PENN, "universal12": UNIVERSAL12, "wordnet": WORDNET}

_WORDNET_OF_PENN = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_WORDNET_OF_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}


def check_name(tagset: str | None) -> None:
    if tagset not in (None, *TAGSETS):
        raise InputError(f"no tag set {tagset!r}. Choose from: {', '.join(TAGSETS)}")


def describe(tag: str, tagset: str | None = None) -> tuple[str, str] | None:
    """A tag's meaning and an example, from `tagset` or else the first set that has the tag."""
    for glossary in (GLOSSARIES.get(tagset or "", {}), *GLOSSARIES.values()):
        if tag in glossary:
            return glossary[tag]
    return None


def universal12(xpos: str | None) -> str | None:
    """The universal tag of a Penn Treebank tag; None for any other tag."""
    return _PENN[xpos][2] if xpos in _PENN else None


def wordnet(upos: str | None, xpos: str | None) -> str | None:
    """WordNet's letter, from the Penn Treebank tag where there is one, else from UPOS."""
    if xpos in _PENN:
        return _WORDNET_OF_PENN.get(xpos[:2])
    return _WORDNET_OF_UPOS.get(upos or "")


def tags_in(sentence: HasTags, tagset: str | None) -> list[str | None]:
    """Each word's tag in `tagset`, or None. Without a tag set: XPOS if there is any, else UPOS."""
    missing: list[str | None] = [None] * len(sentence)
    match tagset:
        case None:
            return sentence.xpos or sentence.upos or missing
        case "upos":
            return sentence.upos or missing
        case "xpos" | "penn":
            return sentence.xpos or missing
        case "universal12":
            return list(map(universal12, sentence.xpos or missing))
    check_name(tagset)
    return list(map(wordnet, sentence.upos or missing, sentence.xpos or missing))


def choose(sentence: HasTags, tagset: str | None) -> str:
    """The tag set to show for tags like this sentence's; an error if `tagset` is out of reach."""
    upos, xpos = (list(filter(None, tags or ())) for tags in (sentence.upos, sentence.xpos))
    if tagset is None:
        # A stray XPOS does not make a corpus one that has XPOS.
        return "xpos" if 2 * len(xpos) >= len(upos) else "upos"
    is_penn = 2 * sum(tag in PENN for tag in xpos) > len(xpos)
    reachable = {"upos": upos, "xpos": xpos, "wordnet": upos or is_penn}.get(tagset, is_penn)
    if reachable:
        return tagset
    held = f"XPOS tags such as {xpos[0]!r}" if xpos else "UPOS tags"
    mend = "To predict them, use `wordclass tag` with a model that has them"
    raise InputError(f"no mapping leads from {held} to {tagset} tags. {mend}")
