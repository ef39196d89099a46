"""What is known of some English words before any text is read. Training adds it to the model."""

from wordclass.splitting.ends import signs

# Abbreviations that lead to a number or to more of their phrase. Many are words or names too.
_REFERENCES = """
    abbr abbrev abr abs abstr anon app appx append bk bks bibl ch chap chaps chs col cols comp diag
    diss doc docs ed edn eds eq eqn eqns eqs ex exh exs ff fig figs fn fol fols frag illus intro
    introd ll ln ms mss nos nr num pl pls pg pgs pp para paras pref prop pt pts pub publ ref refs
    repr rev sc sch sched sec secs sect ser subch subd subsec supp suppl tab tabs tbl thm lem cor
    def defn alg trans transl tr ver vers vol vols vv op cit loc seq fasc fl est estd ca circ
"""
_SCRIPTURE = """
    gen exod lev deut josh judg sam kgs chr chron neh esth ps pss psa prov eccl eccles isa jer lam
    ezek dan hos obad mic nah hab zeph hag zech mal matt mt mk lk jn rom gal eph phil thess tim tit
    philem phlm heb jas macc ecclus wisd
"""
_LAW = """
    admin amend ann assoc auth bankr bus cert cir civ cl cmt comm cong const constr corp crim ct ctr
    cty cnty dist div dom econ educ elec enf envtl evid exec fam fed fin gov govt ins jud juris
    legis liab litig ltd mag mun ord proc prob prof pub reg regs rel rep res resp rptr sess stat
    stats subp sup super transp treas util veh welf ala ariz ark cal calif colo conn del fla ga haw
    ill ind kan ky la md mich minn mo mont neb nev mass miss wash okla ont pa tenn tex va vt wis wyo
"""
_TRADES = """
    acad acct accts acctg adj adv advt agcy agric alt amer amt approx appt apt arch assn assoc asst
    atm attn atty aux avg bal biol bldg blk bot bros bur capt cath chem clin coll conc conf cont
    contd coord cu deg dept depts dev diam dia dir distrib doz elev eng engg engr equip equiv esp
    excl exp ext fem freq ft fwd geog geol govt hist hosp hr hrs ht imp incl info init inst int intl
    inv jr lang lat lib lit lon maint masc math max mdse meas mech med mfg mfr mgmt mgr mil min mins
    misc mkt mktg mos mtg mtn nat natl neg nom obj obs occ opp opt org orig oz pct perf pharm phys
    pkg pkt pop pos pred prep prev prod pron psych qt qtr qty recd req reqd sci secy sep sing soc
    spec sq std subj svc svcs syn sys tbs tbsp tech tel temp tot tsp univ usu vel vet wk wks wt yd
    yds yr yrs mi km kg gm gr lb lbs fl aff cf cv sp spp ssp subsp subg var
"""
_SPEECH = """
    added agreed announced answered asked asks barked bawled begged bellowed blurted boomed breathed
    called calls challenged cheered chirped chorused complained continued cried cries croaked
    demanded demands echoed enquired exclaimed exclaims gasped groaned growled grumbled grunted
    hissed hollered howled inquired insisted interjected interrupted joked moaned mumbled murmured
    mused muttered offered ordered panted persisted pleaded pressed prompted protested queried
    questioned rasped remarked repeated replied replies responded retorted roared said says scoffed
    screamed screams screeched shouted shouts shrieked snapped snarled sneered sobbed spluttered
    sputtered squeaked squealed stammered suggested teased thundered urged ventured wailed warned
    whimpered whined whispered whispers wondered wonders yelled yells yelped
"""
# These are abbreviations only before a number.
_LABELS = "art arts c l n no p r s st v"
# Before a single letter, these show that it is no initial.
_LETTERED = """
    annex appendix block building category class clause column drive exhibit factor figure form gate
    grade group hepatitis influenza item letter level model option panel part phase plan platform
    point protein ray row schedule section series size stage step table team terminal type unit
    variable vitamin vitamins war zone
"""
# After "U.S." and the like, these go on with a name.
_OFFICIAL = """
    administration agency air ambassador army attorney border bureau census code constitution
    council court department district embassy federal government military navy open patent postal
    president program representative secretary security senate senator treasury
"""
_DATES = """
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
    fridays saturdays sundays mon tue tues wed thu thur thurs fri sat sun january february march
    april may june july august september october november december jan feb apr aug sept oct nov dec
    eastern central mountain pacific greenwich
"""

WORD_SIGNS = {
    signs.CLIPPED: f"{_REFERENCES} {_SCRIPTURE} {_LAW} {_TRADES}".split(),
    signs.LABEL: _LABELS.split(),
    signs.SPEECH: _SPEECH.split(),
    signs.LETTERED: _LETTERED.split(),
    signs.OFFICIAL: _OFFICIAL.split(),
    signs.DATE: _DATES.split(),
}
