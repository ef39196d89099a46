"""Where TEI P5 lets <s>, <w> and <pc> stand, and what it lets them hold.

The names are those of the classes in each element's specification, as of release 4.
"""

from wordclass.formats.xml.vocabularies import names

_GLOBAL = names(  # model.global
    "addSpan alt altGrp anchor cb certainty damageSpan delSpan ellipsis fLib figure fs fvLib fw "
    "gap gb incident index interp interpGrp join joinGrp kinesic lb link linkGrp listTranspose "
    "metamark milestone notatedMusic note noteGrp pause pb precision respons shift space span "
    "spanGrp substJoin timeline vocal witDetail writing app"
)
_EDITS = names(  # model.pPart.edit
    "abbr add am choice corr damage del ex expan handShift mod orig redo reg restore retrace secl "
    "sic subst supplied surplus unclear undo"
)
_IN_PC = _EDITS | {"g", "c"}
_IN_W = _IN_PC | _GLOBAL | names("seg w m pc caesura rhyme hi q")
_IN_S = _IN_W | names(  # macro.phraseSeq, as for <phr> and the names too
    "addName address affiliation att binaryObject bloc catchwords cit cl climate code country date "
    "depth dim dimensions distinct district email emph eventName foreign forename formula "
    "genName geo geogFeat geogName gi gloss graphic height heraldry ident idno lang location locus "
    "locusGrp material measure measureGrp media mentioned name nameLink num oRef objectName "
    "objectType offset orgName origDate origPlace pRef persName persPronouns phr placeName "
    "population ptr quote ref region roleName rs ruby s said secFol settlement signatures "
    "soCalled specDesc specList stamp state surname tag term terrain time title trait unit val "
    "watermark width"
)
SENTENCE, WORD, MARK = 1, 2, 4  # as bits: <s>, <w> and <pc>
ALL = SENTENCE | WORD | MARK

# These hold text, but none of the three.
TEXT_ONLY = names(
    "activity age altIdent am att authority c catDesc channel classCode code collection "
    "constitution creation defaultVal depth derivation dim domain ex f factuality funder g geo gi "
    "height ident idno institution interaction langKnown language locale locus m mapping "
    "measureGrp meeting metSym msName oRef pRef postBox postCode preparedness principal "
    "purpose repository resp series sponsor string tag val valDesc width witness xenoData"
)
# And these hold only elements.
ELEMENTS_ONLY = names(
    "address app biblFull biblStruct choice cit climate dimensions location locusGrp population "
    "rdgGrp respStmt ruby state subst terrain trait"
)


def barred(name: str) -> int:
    """Those of the three that may not hold an element of this name."""
    return SENTENCE * (name not in _IN_S) | WORD * (name not in _IN_W) | MARK * (name not in _IN_PC)
