"""What the features of Universal Dependencies mean: all those that a ready model gives."""

from wordclass.core.tagsets import UPOS

_PERSONS = {"1": "first", "2": "second", "3": "third"}
_NUMBERS = {"Sing": "singular", "Plur": "plural"}
_GENDERS = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"}
_PHRASES = {tag: meaning for tag, (meaning, _) in UPOS.items() if tag not in ("PUNCT", "SYM", "X")}

# Each feature's meaning, and each value's. After a colon, an example has its word in asterisks.
FEATURES: dict[str, tuple[str, dict[str, str]]] = {
    "Abbr": ("abbreviation", {"Yes": "yes: *Dr.* Lee"}),
    "AdpType": ("kind of adposition", {"Prep": "preposition: *mit* mir"}),
    "AdvType": ("kind of adverb", {"Tim": "of time: el *lunes*"}),
    "Animacy": ("animacy", {"Anim": "living: *кот*", "Inan": "not living: *стол*"}),
    "Aspect": ("aspect", {"Imp": "imperfective: *писать*", "Perf": "perfective: *написать*"}),
    "Case": (
        "case",
        {
            "Nom": "nominative: *she* left",
            "Acc": "accusative: ask *her*",
            "Gen": "genitive: *her* boat",
            "Dat": "dative: mit *ihm*",
            "Ins": "instrumental: *ножом*",
            "Loc": "locative: в *доме*",
            "Par": "partitive: чашка *чаю*",
            "Voc": "vocative: *Боже*",
            "Com": "comitative: *conmigo*",
        },
    ),
    "Clitic": ("clitic", {"Yes": "yes: *lo* vedo"}),
    "Definite": ("definiteness", {"Def": "definite: *the* boat", "Ind": "indefinite: *a* boat"}),
    "Degree": (
        "degree",
        {
            "Pos": "positive: *wide*",
            "Cmp": "comparative: *wider*",
            "Sup": "superlative: *widest*",
            "Abs": "absolute superlative: *bellissimo*",
            "Dim": "diminutive: *casita*",
        },
    ),
    "Emph": ("emphatic pronoun", {"Yes": "yes: avec *moi*", "No": "no: il *me* voit"}),
    "ExtPos": ("role of the fixed phrase that it begins", _PHRASES),
    "Foreign": ("foreign word", {"Yes": "yes"}),
    "Gender": ("gender", _GENDERS | {"Unknown": "not known"}),
    "Gender[psor]": ("the possessor's gender", _GENDERS),
    "InflClass": ("class of inflection", {"Ind": "indeclinable: *пальто*"}),
    "Mood": (
        "mood",
        {
            "Ind": "indicative: it *works*",
            "Imp": "imperative: *stop* it",
            "Sub": "subjunctive: if I *were* you",
            "Cnd": "conditional: je *voudrais*",
        },
    ),
    "NameType": (
        "kind of name",
        {
            "Giv": "given name",
            "Pat": "patronymic",
            "Sur": "surname",
            "Prs": "person",
            "Geo": "place",
            "Com": "company or organisation",
            "Pro": "product",
        },
    ),
    "Number": ("number", _NUMBERS | {"Ptan": "plural only: *clothes*"}),
    "Number[psor]": ("the possessor's number", _NUMBERS),
    "NumForm": (
        "how a number is written",
        {
            "Word": "as a word: *four*",
            "Digit": "in digits: *4*",
            "Roman": "in Roman numerals: *IV*",
            "Combi": "in digits and letters: *4th*",
        },
    ),
    "NumType": (
        "kind of number",
        {
            "Card": "cardinal: *two*",
            "Ord": "ordinal: *second*",
            "Mult": "multiplicative: *twice*",
            "Frac": "fraction: *half*",
            "Range": "range: *2-5*",
            "Sets": "collective: *двое*",
        },
    ),
    "Person": ("person", _PERSONS),
    "Person[psor]": ("the possessor's person", _PERSONS),
    "Polarity": ("polarity", {"Pos": "affirmative: *yes*", "Neg": "negative: *not*"}),
    "Polite": ("politeness", {"Form": "formal: *usted*"}),
    "Poss": ("possessive", {"Yes": "yes: *my* boat"}),
    "PrepCase": (
        "a pronoun's form",
        {"Pre": "after a preposition: para *mí*", "Npr": "elsewhere: *me* ve"},
    ),
    "PronType": (
        "kind of pronoun or determiner",
        {
            "Prs": "personal: *she*",
            "Art": "article: *the*",
            "Dem": "demonstrative: *this*",
            "Int": "interrogative: *who* called?",
            "Rel": "relative: the man *who* called",
            "Ind": "indefinite: *someone*",
            "Neg": "negative: *nobody*",
            "Tot": "total: *everyone*",
            "Rcp": "reciprocal: *each* other",
            "Emp": "emphatic: I did it *myself*",
            "Exc": "exclamative: *qué* bonito",
        },
    ),
    "PunctSide": ("side of paired punctuation", {"Ini": "opening", "Fin": "closing"}),
    "PunctType": (
        "kind of punctuation",
        {
            "Peri": "full stop",
            "Comm": "comma",
            "Colo": "colon",
            "Semi": "semicolon",
            "Qest": "question mark",
            "Excl": "exclamation mark",
            "Quot": "quotation mark",
            "Brck": "bracket",
            "Dash": "dash",
        },
    ),
    "Reflex": ("reflexive", {"Yes": "yes: she hurt *herself*"}),
    "Style": (
        "style",
        {
            "Arch": "archaic: *thou*",
            "Coll": "colloquial: get *'em*",
            "Expr": "expressive: *sooo* good",
            "Slng": "slang",
            "Vrnc": "vernacular: *y'all*",
        },
    ),
    "Tense": (
        "tense",
        {
            "Pres": "present: it *sinks*",
            "Past": "past: it *sank*",
            "Fut": "future: je *partirai*",
            "Imp": "imperfect: je *partais*",
            "Pqp": "pluperfect: ele *partira*",
        },
    ),
    "Typo": ("misspelt", {"Yes": "yes: *teh* boat"}),
    "Variant": ("variant of a form", {"Short": "short: он *готов*"}),
    "VerbForm": (
        "form of a verb",
        {
            "Fin": "finite: it *sinks*",
            "Inf": "infinitive: it will *sink*",
            "Part": "participle: it has *sunk*",
            "Ger": "gerund: *rowing* is fun",
            "Conv": "converb: *читая*",
        },
    ),
    "Voice": (
        "voice",
        {
            "Act": "active: он *строит*",
            "Pass": "passive: it was *built*",
            "Mid": "middle: он *моется*",
        },
    ),
}


def explained(feats: str) -> list[tuple[str, str, str]]:
    """Each value's name, meaning and example, for "Voice", "Voice=Pass" or "Case=Nom|Person=1".

    Empty if any is unknown.
    """
    rows, names = [], {name.lower(): name for name in FEATURES}
    for feature in feats.lower().split("|"):
        key, _, wanted = (own.strip() for own in feature.partition("="))
        about, values = FEATURES.get(name := names.get(key, ""), ("", {}))
        chosen = [own for own in values if not wanted or own.lower() in wanted.split(",")]
        if len(chosen) <= wanted.count(","):
            return []
        for value in chosen:
            meaning, _, example = values[value].partition(": ")
            rows.append((f"{name}={value}", f"{about}: {meaning}", example))
    return rows
