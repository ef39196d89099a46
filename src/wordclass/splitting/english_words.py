"""The words that the English rules treat specially. Lower case, unless said otherwise."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that lead to a name or an example, so they never end a sentence.
TITLES = _words("""
    mr mrs ms messrs mme mlle dr drs prof profs rev fr hon pres gov sen sens lt sgt capt cpl pvt
    cmdr adm brig supt insp vs cf viz e.g i.e eg ie approx esp incl attn a.k.a p.s p.p.s
""")
ABBREVIATIONS = TITLES | _words("""
    etc inc corp ltd co bros plc llc jr sr esq st mt ft ave blvd rd hwy dept univ assn govt
    jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri vol vols pp eds ca
    ext tel lb lbs oz tbsp tsp yrs hrs mins misc avg ph.d m.sc b.sc ibid eq eqs ch pg sq pt wk
    calif fla ariz colo conn mich minn okla tenn wis spp resp div
""")
# In another case, these are words or names.
CASED_ABBREVIATIONS = _words("al v Gen Col Maj Rep Reps Ed Va Ga Pa La Ky Md Ph PS")
# Abbreviations before a number, and otherwise words that may end a sentence. Case matters.
LABELS = _words("No Nos Fig Figs fig Sec Art Op Apt Para Mon Wed Sat Sun Mar p c b d")

# A hyphen after these stays inside the word.
PREFIXES = _words("""
    e non pre anti mid re post co over pro multi ex sub semi cross neo psycho socio arch counter
    intra inter vice micro macro un mis de bi tri pan mini ultra pseudo quasi hyper mega bio
    geo electro neuro meta trans uni mono
""")

# Words written as one, with the lengths of their parts before the last.
FUSED = {
    word.replace("|", ""): [len(part) for part in word.split("|")[:-1]]
    for word in _words("""
        can|not gon|na wan|na got|ta out|ta lem|me gim|me du|n|no c'm|on y'|all 't|is 't|was
        do|nt does|nt did|nt wo|nt ca|nt ai|nt is|nt are|nt was|nt were|nt has|nt have|nt had|nt
        could|nt would|nt should|nt i|m i|ve you|re you|ve you|ll they|re they|ve they|ll we|ve
        it|ll that|s there|s what|s he|s she|s could|ve would|ve should|ve
    """)
}

# Words that start with an apostrophe.
ELISIONS = _words("s m d ll re ve em til till cause tis twas n bout")

# With a capital, these nearly always start a sentence.
STARTERS = _words("""
    the this that these those there here it he she we they you my our your his her their its
    a an and but or so yet however also then now thus therefore still instead meanwhile
    if when while although though because since after before as in on at for from with to by of
    what why how where who which is are was were do does did can could would should have has
    please thanks thank let not no yes some many most all any each every both such one just
    i maybe perhaps once during unlike despite according
""")

# After a full stop, these make a domain's or a file's name.
NAME_ENDINGS = _words("""
    com org net edu gov mil info biz io uk ca au de fr nz eu nl ru jp cn ch tv
    doc docx xls xlsx ppt pptx pdf txt rtf csv htm html php asp xml json yml yaml md js py cpp
    jpg jpeg gif png bmp svg mp3 mp4 wav zip gz exe dll wpd
""")
