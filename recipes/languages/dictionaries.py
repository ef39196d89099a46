"""Rewrites a ready language's dictionary in UD's tags and in its treebank's conventions.

It writes the lines that `wordclass dictionary` compiles. Only the open classes are kept: the
treebank knows the others better.
"""

import argparse
import gzip
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from build import Treebank

import wordclass
from wordclass.models.dictionary import without_yo

Entry = tuple[str, str, str, str]  # a form, UPOS, a lemma, and sets of features between spaces
Table = dict[str, str]


def table(text: str) -> Table:
    """From such as "Case NOM:Nom GEN:Gen; Number SIN:Sing"."""
    parts = (own.split() for own in text.split(";"))
    pairs = ((name, own.partition(":")) for name, *values in parts for own in values)
    return {theirs: f"{name}={ours or theirs}" for name, (theirs, _, ours) in pairs}


def joined(*features: str) -> str:
    return "|".join(sorted({*"|".join(features).split("|")} - {""}, key=str.lower))


def finite(mood: str, tense: str = "") -> str:
    return joined("VerbForm=Fin", f"Mood={mood}", tense and f"Tense={tense}")


def lines_of(path: Path) -> Iterator[list[str]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        yield from (cells for line in file if len(cells := line.rstrip("\n").split("\t")) == 3)


PERSON = table("Person 1 2 3")
PAST_PARTICIPLE = "Tense=Past|VerbForm=Part"
GERMAN = PERSON | {
    "PRÄ": finite("Ind", "Pres"),
    "PRT": finite("Ind", "Past"),
    "EIZ": "VerbForm=Inf",
}
GERMAN |= {"KJ1": finite("Sub", "Pres"), "KJ2": finite("Sub", "Past"), "IMP": finite("Imp")}
GERMAN |= table(
    "Case NOM:Nom GEN:Gen DAT:Dat AKK:Acc; Number SIN:Sing PLU:Plur; VerbForm INF:Inf PA1:Part "
    "PA2:Part; Gender MAS:Masc FEM:Fem NEU:Neut; Degree GRU:Pos KOM:Cmp SUP:Sup"
)
GERMAN_TAGS = {"SUB": "NOUN", "EIG": "PROPN", "VER": "VERB", "ADV": "ADV", "INJ": "INTJ"}
GERMAN_TAGS |= dict.fromkeys(("ADJ", "PA1", "PA2"), "ADJ")


def german(folder: Path) -> Iterator[Entry]:
    @cache
    def reading(tag: str) -> tuple[str | None, str]:
        kind, *parts = tag.split(":")
        found = [GERMAN.get(own, "") for own in parts if own != "INF" or kind == "VER"]
        return GERMAN_TAGS.get(kind), joined(*found, "Person=2" * ("IMP" in parts))

    lines = list(lines_of(folder / "dictionary.tsv.xz"))
    forms = {form for form, _, _ in lines}
    for form, lemma, tags in lines:
        swiss = {form.replace("ß", "ss")} - forms
        for upos, feats in dict.fromkeys(map(reading, tags.split())):
            if upos and (upos != "VERB" or form.islower()):  # a capitalised infinitive is a noun
                for spelt in (form, *swiss):
                    yield spelt, upos, lemma, feats


GENDER, NUMBER = table("Gender M:Masc F:Fem"), table("Number S:Sing P:Plur SG:Sing PL:Plur")
EAGLES_TAGS = {"NC": "NOUN", "NP": "PROPN", "AQ": "ADJ", "AO": "ADJ", "RG": "ADV", "I": "INTJ"}
SPANISH_VERBS = {"IP": finite("Ind", "Pres"), "II": finite("Ind", "Imp"), "IC": finite("Cnd")}
SPANISH_VERBS |= {"IS": finite("Ind", "Past"), "IF": finite("Ind", "Fut"), "M0": finite("Imp")}
SPANISH_VERBS |= {"SP": finite("Sub", "Pres"), "SI": finite("Sub", "Imp"), "P0": PAST_PARTICIPLE}
SPANISH_VERBS |= {"SF": finite("Sub", "Fut"), "N0": "VerbForm=Inf", "G0": "VerbForm=Ger"}


@cache
def from_eagles(tag: str) -> tuple[str | None, str]:
    """The tags of the Spanish and Italian dictionaries, where each place is a feature."""
    own = tag.ljust(7, "0")
    if own[0] == "V":
        agreed = PERSON.get(own[4], ""), NUMBER.get(own[5], ""), GENDER.get(own[6], "")
        return "VERB" if own[2:4] in SPANISH_VERBS else None, joined(
            SPANISH_VERBS.get(own[2:4], ""), *agreed
        )
    upos, at = EAGLES_TAGS.get(tag[:2]), 3 if own[0] == "A" else 2
    if upos in ("NOUN", "ADJ"):
        return upos, joined(GENDER.get(own[at], ""), NUMBER.get(own[at + 1], ""))
    return upos, ""


def in_eagles(path: Path) -> Iterator[Entry]:
    for form, lemma, tags in lines_of(path):
        for upos, feats in dict.fromkeys(map(from_eagles, tags.split())):
            if upos:
                yield form, upos, lemma, feats


def as_adjective(form: str, feats: str, endings: str) -> Entry:
    """A participle's lemma is then its masculine singular."""
    agreed = [own for own in feats.split("|") if own.startswith(("Gender", "Number"))]
    return form, "ADJ", re.sub(f"({endings})$", "o", form), joined(*agreed, "VerbForm=Part")


def with_own_feminine(form: str, upos: str, lemma: str, feats: str) -> Entry:
    """To the treebanks, "menina" is no form of "menino"."""
    is_own = upos == "NOUN" and "Fem" in feats and lemma != form and re.search("as?$", form)
    return form, upos, form.removesuffix("s") if is_own else lemma, feats


def spanish(folder: Path) -> Iterator[Entry]:
    for entry in in_eagles(folder / "dictionary.tsv.xz"):
        if entry[:3] != ("ve", "VERB", "ver") or "Imp" not in entry[3]:  # that command is of "ir"
            yield with_own_feminine(*entry)
        if "VerbForm=Part" in entry[3]:
            yield as_adjective(entry[0], entry[3], "[oa]s?")


ITALIAN_VERBS = {
    **{"indicative/present": finite("Ind", "Pres"), "indicative/imperfect": finite("Ind", "Imp")},
    **{"indicative/pasthistoric": finite("Ind", "Past"), "indicative/future": finite("Ind", "Fut")},
    **{"subjunctive/present": finite("Sub", "Pres"), "subjunctive/imperfect": finite("Sub", "Imp")},
    **{"conditional/present": finite("Cnd", "Pres"), "imperative": finite("Imp", "Pres")},
    **{"infinitive": "VerbForm=Inf", "gerund": "VerbForm=Ger", "pastparticiple": PAST_PARTICIPLE},
    "presentparticiple": "Number=Sing|Tense=Pres|VerbForm=Part",
}
# These imperatives double their clitic's consonant, which the treebanks leave with them: dim + mi.
ITALIAN_DOUBLING = {
    "dire": "dim dic dil",
    "dare": "dam dac",
    "fare": "fam fac fal fat",
    "stare": "stam",
    "andare": "vac vat",
}
ITALIAN_ENDINGS = {"o": "MS", "a": "FS", "i": "MP", "e": "FP"}


def italian(folder: Path) -> Iterator[Entry]:
    def listed() -> Iterator[Entry]:
        for form, upos, lemma, feats in in_eagles(folder / "dictionary.tsv.xz"):
            if (
                upos != "ADJ"
                or not re.search("[aeir]re$", lemma)
                or form[:-1].startswith(lemma[:-1])
            ):
                yield form, upos, lemma, feats
            elif form[:-1].endswith("nt"):  # it gives a participle its verb
                yield form, upos, form[:-1] + "e", feats
        for form, lemma, tags in lines_of(folder / "verbs.tsv.xz"):
            for tag in tags.split() if form.isalpha() and not lemma.endswith("si") else ():
                kind, number, person = re.fullmatch(r"(.*?)(?:/([sp])(\d))?", tag).groups("")  # type: ignore[union-attr]
                feats = joined(
                    ITALIAN_VERBS[kind], NUMBER.get(number.upper(), ""), PERSON.get(person, "")
                )
                if kind == "pastparticiple" and form[-1] == "o":  # it lists only the masculine
                    for ending, (gender, number) in ITALIAN_ENDINGS.items():
                        agreed = joined(feats, GENDER[gender], NUMBER[number])
                        yield form[:-1] + ending, "VERB", lemma, agreed
                        yield as_adjective(form[:-1] + ending, agreed, "[oaie]")
                    continue
                yield form, "VERB", lemma, feats
                if kind == "infinitive":  # as it is before a clitic
                    yield (
                        re.sub("r?e$", "", form) + "r" * (not form.endswith("rre")),
                        "VERB",
                        lemma,
                        feats,
                    )

    for lemma, forms in ITALIAN_DOUBLING.items():
        feats = joined(ITALIAN_VERBS["imperative"], "Number=Sing|Person=2")
        yield from ((form, "VERB", lemma, feats) for form in forms.split())
    for form, *rest in listed():
        yield form, *rest
        if bare := dict(zip("àèéìòù", "aeeiou", strict=True)).get(form[-1]):
            yield form[:-1] + bare + "'", *rest  # as a keyboard without accents has it


FRENCH_VERBS = {"ipre": finite("Ind", "Pres"), "iimp": finite("Ind", "Imp"), "infi": "VerbForm=Inf"}
FRENCH_VERBS |= {
    "ipsi": finite("Ind", "Past"),
    "ifut": finite("Ind", "Fut"),
    "ppas": PAST_PARTICIPLE,
}
FRENCH_VERBS |= {"spre": finite("Sub", "Pres"), "simp": finite("Sub", "Imp")}
FRENCH_VERBS |= {"cond": finite("Cnd", "Pres"), "impe": finite("Imp", "Pres")}
FRENCH_VERBS |= {"ppre": "Tense=Pres|VerbForm=Part"}
FRENCH_AGREEMENT = table("Gender mas:Masc fem:Fem; Number sg:Sing pl:Plur")
FRENCH_TAGS = {"nom": "NOUN", "adj": "ADJ", "adv": "ADV", "interj": "INTJ"}
FRENCH_TAGS |= dict.fromkeys(("npr", "prn", "patr"), "PROPN")


def french(folder: Path) -> Iterator[Entry]:
    lines = [
        (form, lemma, [own[3:].rstrip("!") for own in tags.split()])
        for form, lemma, tags in lines_of(folder / "dictionary.tsv.xz")
    ]
    # It gives a participle its verb, and a feminine its own form or its masculine.
    masculine = {
        (lemma, "ppas" in parts): form
        for form, lemma, parts in lines
        if {"mas", "epi"} & {*parts} and {"sg", "inv"} & {*parts}
    }
    for form, lemma, parts in lines:
        agreed = joined(*(FRENCH_AGREEMENT.get(own, "") for own in parts))
        persons = [
            joined(PERSON[p[0]], FRENCH_AGREEMENT[p[1:]])
            for p in parts
            if re.fullmatch("[123](sg|pl)", p)
        ]
        found = []
        for kind in filter(FRENCH_VERBS.__contains__, parts):
            others = persons if "Fin" in FRENCH_VERBS[kind] else [agreed * (kind == "ppas")]
            found += [("VERB", lemma, joined(FRENCH_VERBS[kind], own)) for own in others]
        for upos in dict.fromkeys(filter(None, map(FRENCH_TAGS.get, parts))):
            own = lemma
            if upos == "ADJ" or "ppas" in parts or "mas" in parts:
                own = masculine.get((lemma, "ppas" in parts), lemma)
            if upos == "NOUN" and "fem" in parts and "epi" not in parts:
                own = (
                    form.removesuffix("s")
                    if "pl" in parts and "-" not in form
                    else form
                    if "sg" in parts
                    else own
                )
            found.append((upos, own, agreed * (upos in ("NOUN", "ADJ"))))
        for spelt, own in product(dict.fromkeys([form, form.replace("œ", "oe")]), found):
            yield spelt, *own


PORTUGUESE = PERSON | GENDER | NUMBER | {"PRS": finite("Ind", "Pres"), "IMP": finite("Imp")}
PORTUGUESE |= {"PRF": finite("Ind", "Past"), "IMPF": finite("Ind", "Imp"), "COND": finite("Cnd")}
PORTUGUESE |= {"FUT": finite("Ind", "Fut"), "PQP": finite("Ind", "Pqp"), "PTPST": "VerbForm=Part"}
PORTUGUESE |= {"SBJR": finite("Sub", "Pres"), "SBJP": finite("Sub", "Imp"), "GRD": "VerbForm=Ger"}
PORTUGUESE |= {"SBJF": finite("Sub", "Fut"), "INF": "VerbForm=Inf"}
PORTUGUESE_TAGS = {"N": "NOUN", "A": "ADJ", "V": "VERB", "ADV": "ADV"}


def portuguese(folder: Path) -> Iterator[Entry]:
    @cache
    def reading(tag: str) -> tuple[str | None, str]:
        kind, *parts = tag.split("+")
        is_derived = not {"DIM", "AUG", "SUPER"}.isdisjoint(parts)  # the treebank's own lemmas
        return None if is_derived else PORTUGUESE_TAGS.get(kind), joined(
            *(PORTUGUESE.get(own, "") for own in parts)
        )

    for form, lemma, tags in lines_of(folder / "dictionary.tsv.xz"):
        for upos, feats in dict.fromkeys(map(reading, tags.split())):
            if upos:
                yield with_own_feminine(form, upos, lemma, feats)
            if "VerbForm=Part" in feats:
                yield as_adjective(form, feats, "[oa]s?")
            if feats.endswith("Person=3|Tense=Past|VerbForm=Fin") and "Plur" in feats:
                yield form, "VERB", lemma, feats.replace("|Tense=Past", "")  # also the pluperfect


RUSSIAN = table(
    "Case nomn:Nom gent:Gen datv:Dat accs:Acc ablt:Ins loct:Loc voct:Voc gen2:Gen acc2:Acc "
    "loc2:Loc;"
    "Number sing:Sing plur:Plur; Gender masc:Masc femn:Fem neut:Neut; Animacy anim:Anim inan:Inan;"
    "Aspect perf:Perf impf:Imp; Tense pres:Pres past:Past futr:Fut; Mood indc:Ind impr:Imp;"
    "Person 1per:1 2per:2 3per:3 excl:2 incl:1; Voice pssv:Pass; Variant ADJS:Short PRTS:Short;"
    "VerbForm VERB:Fin INFN:Inf PRTF:Part PRTS:Part GRND:Conv"
) | {"PRTS": "Variant=Short|VerbForm=Part"}
RUSSIAN_TAGS = {"NOUN": "NOUN", "ADVB": "ADV", "INTJ": "INTJ"}
RUSSIAN_TAGS |= dict.fromkeys(("ADJF", "ADJS", "COMP"), "ADJ")
RUSSIAN_TAGS |= dict.fromkeys(("VERB", "INFN", "PRTF", "PRTS", "GRND"), "VERB")


def russian(_: Path) -> Iterator[Entry]:
    import pymorphy3

    @cache
    def reading(tag: str, is_reflexive: bool) -> tuple[str | None, str]:
        parts = set(re.split("[, ]", tag))
        upos = next(filter(None, map(RUSSIAN_TAGS.get, parts)), None)
        if parts & {"Apro", "Cmp2", "Erro", "Dist", "Init", "Abbr", "Arch", "V-oy", "V-ey"}:
            return None, ""
        found = [RUSSIAN.get(own, "") for own in parts]
        if upos == "VERB" and "pssv" not in parts:
            found.append("Voice=Mid" if is_reflexive else "Voice=Act")
        if upos == "ADJ":
            degree = "Cmp" if "COMP" in parts else "Sup" if "Supr" in parts else "Pos"
            found = [own for own in found if not own.startswith("Aspect")] + [f"Degree={degree}"]
        is_name = upos == "NOUN" and parts & {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
        return "PROPN" if is_name else upos, joined(*found) * (upos not in ("ADV", "INTJ"))

    known = pymorphy3.MorphAnalyzer().dictionary
    for form, tag, lemma, _, _ in known.iter_known_words():
        upos, feats = reading(str(tag), lemma.endswith(("ся", "сь")))
        if upos == "PROPN":
            form, lemma = form.title(), lemma.title()
        if upos:
            yield form, upos, without_yo(lemma), feats


LANGUAGES = {
    "de": german,
    "es": spanish,
    "fr": french,
    "it": italian,
    "pt": portuguese,
    "ru": russian,
}
Lexeme = tuple[str, str]  # UPOS and lemma


def respellings(found: dict[str, dict[Lexeme, set[str]]], treebank: Treebank) -> dict[Lexeme, str]:
    """The treebank's name for each lexeme that it always calls otherwise."""
    votes: dict[Lexeme, Counter[str]] = defaultdict(Counter)
    for sentence in wordclass.read(treebank.train):
        for token in (own for own in sentence if own.lemma):
            listed = found.get(token.text) or found.get(token.text.lower(), {})
            lemmas = [lemma for upos, lemma in listed if upos == token.upos]
            if token.lemma in lemmas or len(lemmas) == 1:
                own = token.lemma if token.lemma in lemmas else lemmas[0]
                is_telling = token.lemma in lemmas or token.lemma != token.text
                votes[token.upos, own][without_yo(token.lemma)] += is_telling
    best = {lexeme: (*own.most_common(1)[0], own.total()) for lexeme, own in votes.items()}
    return {
        lexeme: name
        for lexeme, (name, count, total) in best.items()
        if count >= max(2, 0.8 * total)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=LANGUAGES)
    parser.add_argument("source", type=Path, help="the folder with its dictionary and its text")
    parser.add_argument("treebank", type=Path, help="the folder that corpora.py wrote")
    arguments = parser.parse_args()
    treebank = Treebank.within(arguments.treebank)
    found: dict[str, dict[Lexeme, set[str]]] = defaultdict(dict)
    for form, upos, lemma, feats in LANGUAGES[arguments.code](arguments.source):
        if " " not in form and len(form) < 50:
            found[form].setdefault((upos, lemma), set()).add(feats)
    names = respellings(found, treebank)

    # Of two lemmas, the one that is used more comes first. Only forms that have one lemma tell.
    with gzip.open(arguments.source / "text.txt.gz", "rt", encoding="utf-8") as file:
        words = Counter(re.findall(r"\w+", file.read()))
    uses: Counter[str] = Counter()
    for word, count in words.items():
        if len(lemmas := {lemma for _, lemma in found.get(word, ())}) == 1:
            uses[lemmas.pop()] += count
    for sentence in wordclass.read(treebank.train):
        uses.update(10 * (sentence.lemmas or []))
    with (arguments.treebank / "dictionary.tsv").open("w", encoding="utf-8") as file:
        for form, lexemes in found.items():
            usual = max((uses[lemma] for upos, lemma in lexemes if upos == "VERB"), default=0)
            for upos, lemma in sorted(lexemes, key=lambda own: (own[0], -uses[own[1]])):
                if upos == "VERB" and uses[lemma] < 2 and usual >= 5 + 10 * uses[lemma]:
                    continue  # a verb that nobody uses would only steal a common one's form
                feats = " ".join(sorted(lexemes[upos, lemma] - {""})) or "_"
                file.write(f"{form}\t{upos}\t{names.get((upos, lemma), lemma)}\t{feats}\n")


if __name__ == "__main__":
    main()
