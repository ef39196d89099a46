"""What counts as the right answer in each column."""

from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from wordclass.core import tagsets
from wordclass.core.columns import COLUMNS, Tags
from wordclass.core.views import Sentence
from wordclass.evaluation.figures import LEMMA, UDEVAL_LEMMA, UFEATS, VARIANTS
from wordclass.formats.penn import BRACKETS
from wordclass.training import labels

# Those that `udeval` scores, which are fewer than Universal Dependencies now defines.
_UNIVERSAL = frozenset(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice""".split()  # noqa: SIM905
)
_LONGEST_COMPOSED = 500  # characters; composing takes quadratic time on a heap of accents


def sources_of(name: str) -> tuple[str, ...]:
    """The columns that a score is worked out from."""
    mapped = {"universal12": ("xpos",), "wordnet": ("xpos", "upos")}
    return mapped.get(name, (VARIANTS.get(name, name),))


def tags_of(sentence: Sentence, name: str, sources: Sequence[str] = ()) -> Tags:
    """A column, or a tag set that is mapped from the columns `sources`."""
    return [tag and composed(tag) for tag in _as_spelt(sentence, name, sources)]


def composed(text: str) -> str:
    """One spelling of what looks the same: accents are composed, and soft hyphens are gone."""
    if text.isascii() or len(text) > _LONGEST_COMPOSED:
        return text
    return normalize("NFC", text.replace("\xad", "") or text)


def _as_spelt(sentence: Sentence, name: str, sources: Sequence[str]) -> Tags:
    if name in (LEMMA, UDEVAL_LEMMA):
        pairs = zip(sentence.words, labels.values_of(sentence, LEMMA), strict=True)
        return [None if lemma == "_" != word else lemma for word, lemma in pairs]
    if name in ("feats", UFEATS):
        return [
            tag and _features(tag, name == UFEATS) for tag in labels.values_of(sentence, "feats")
        ]
    if name in COLUMNS:
        return labels.values_of(sentence, name)
    return [_mapped(name, upos, xpos) for upos, xpos, _ in labels.tags_of(sentence, sources)]


def paired(
    gold: Sentence, predicted: Sentence, name: str, sources: Sequence[str] = ()
) -> tuple[Tags, Tags]:
    """Both sides' tags, spelt so that a right one equals the gold one."""
    ours, theirs = (tags_of(sentence, name, sources) for sentence in (gold, predicted))
    pairs = zip(ours, theirs, strict=True)
    if name == "wordnet":  # a file of these letters leaves the other words bare
        theirs = [tag or "none" for tag in theirs]
    elif name == UDEVAL_LEMMA:  # any lemma is right where the gold has none
        theirs = ["_" if own in (None, "_") else tag for own, tag in pairs]
        ours = [own or "_" for own in ours]
    elif name == "xpos":  # treebanks write the tag of a bracket as "(" or as "-LRB-"
        theirs = [own if _bracket(own) == _bracket(tag) else tag for own, tag in pairs]
    return ours, theirs


def _bracket(tag: str | None) -> str | None:
    return tag and BRACKETS.get(tag, tag)


@lru_cache(maxsize=1 << 14)
def _features(tag: str, universal: bool) -> str:
    """In one order, as theirs means nothing."""
    kept = [own for own in tag.split("|") if not universal or own.partition("=")[0] in _UNIVERSAL]
    return "|".join(sorted(kept, key=str.lower)) or "_"


def _mapped(tagset: str, upos: str | None, xpos: str | None) -> str | None:
    if xpos in tagsets.GLOSSARIES[tagset]:  # the corpus was mapped already
        return xpos
    if tagset == "universal12":
        return tagsets.universal12(xpos)
    return tagsets.wordnet(upos, xpos) or ("none" if upos or xpos in tagsets.PENN else None)
