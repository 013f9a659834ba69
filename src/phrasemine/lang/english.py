"""English words that shape a phrase without naming anything, and words that mean the same."""

ARTICLES = "a an the"
PRONOUNS = """i me my mine myself you your yours yourself yourselves he him his himself she her hers
    herself it its itself we us our ours ourselves they them their theirs themselves"""
HELPERS = "do does did will would shall should can could may might must"  # they take a bare verb
AUXILIARIES = "am is are was were be been being has have had having"
NEGATIONS = """no not never without nothing neither nor cannot can't couldn't won't wouldn't don't
    doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't shouldn't mustn't ain't dont
    doesnt didnt isnt wasnt cant wont"""
PARTICLES = "up down out off away back apart"
REPORTING = "said says 's"
DEGREES = "very so too quite really rather pretty extremely just even also still"
NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion percent cent"""
LINKS = (
    "of in at is are was were"  # "war in Vietnam" is "Vietnam war"; "staff was rude", "rude staff"
)
TITLES = "mr mrs ms messrs dr"
IN_NAMES = "of and & the for on in at to with from de la le du des van von der 's s"
FIRM_ENDINGS = "inc corp co ltd plc llc gmbh"
CALENDAR = """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
OTHER_FUNCTION_WORDS = """
    this that these those some any each every either both all another other others such many much
    more most less least few several own same one ones none who whom whose which what whatever
    whoever whichever when whenever where wherever why how there here then now than as if unless
    whether because since while whilst although though and or but yet & of in on at by for with to
    from into onto upon about above below over under between among amongst through throughout
    during before after until till against across along around behind beside besides beyond near
    toward towards within via per despite like unlike including regarding concerning however
    therefore thus hence moreover furthermore nevertheless otherwise indeed perhaps maybe almost
    already always often ever only else etc e.g. i.e. vs someone anyone everyone somebody anybody
    everybody something anything everything get gets got getting say saying doing done oh yes yeah
    i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll we're
    we've we'll we'd they're they've they'll they'd that's there's here's what's who's let's im ive
    s t re ve ll"""
FUNCTION_WORDS = " ".join(
    [ARTICLES, PRONOUNS, HELPERS, AUXILIARIES, NEGATIONS, PARTICLES, DEGREES, OTHER_FUNCTION_WORDS]
)

# Forms of one word that the stemmer keeps apart: irregular plurals, spellings and ordinals.
SAME_WORD = """
    child children; man men; woman women; foot feet; tooth teeth; person people;
    programme program; colour color; labour labor; centre center; defence defense; theatre theater;
    favourite favorite; behaviour behavior; neighbour neighbor; organisation organization;
    first 1st; second 2nd; third 3rd; fourth 4th; fifth 5th"""

# They report or link, whatever the subject is.
EMPTY = """go goes going went gone come comes coming came make makes making made take takes taking
    took taken give gives giving gave given put tell tells told ask asks asked asking know knows
    knew known think thinks thought want wants wanted need needs needed seem seems seemed try tries
    tried trying let thing things stuff way lot lots bit kind sort finally actually probably
    basically unfortunately please thanks thank hi hello ok okay well sure able gotten mean means
    guess writes wrote later ago dear sir madam ladies gentlemen"""
# They say when or how long, and not what.
TIMES = """minute minutes hour hours day days week weeks month months year years time times morning
    afternoon evening today yesterday tomorrow next last again twice soon eventually immediately"""

# The words of a page's furniture. Each is furniture only in the position that its comment gives.
POINTERS = "figure figures fig figs table tables eq equation page pages pp vol"  # before a number
CITING = "et al; op cit; ibid"  # anywhere
DATE_STAMPS = """jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs
    fri sat sun est cst cdt cet"""  # beside a number
TIME_ZONES = "gmt utc edt pst pdt"  # with no other word
LINK_VERBS = "read click view see continue learn download subscribe"  # at the start of a label
