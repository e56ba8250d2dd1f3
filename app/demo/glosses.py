"""The glosses of the Wugish vocabulary, most frequent first. The seed determines only the forms."""


def _split_words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


POSITIONAL_VERBS = _split_words(
    "sit stand lie hang lean float crouch kneel hide perch sprawl squat"
)
MIDDLE_VERBS = _split_words("""
    speak walk return sleep run arrive laugh wait sing climb work dance shout rest paddle swim
    jump cry fall wake bathe listen play wander cough hurry crawl breathe whistle stumble dream
    shiver grow sneeze yawn argue dive smile travel whisper tremble snore sweat limp boast
""")
ANIMATE_OBJECT_VERBS = _split_words("""
    call tell hit follow help ask see find hear leave meet send hold feed teach chase push pull
    visit greet watch lead frighten wash lift touch catch bite scold trick praise warn thank
    forget remember invite heal paint tickle blame kick pinch guard pay answer choose
""")
INANIMATE_OBJECT_VERBS = _split_words("""
    take make carry eat plant cut cook bring gather throw tie dig burn break peel buy sell share
    drop split scrape roast dry cover count wrap steal pick fetch taste boil weigh shake squeeze
    crush store chop clean lose grind bury soak turn smell stack trade check measure chew mash
    slice rinse sort load drag roll pierce scatter smoke swallow bake heat cool save spoil
""")
REFERENCE_VERBS = {"positional": "balance", "middle": "march", "transitive": "sniff"}
"""The verb of each class's reference paradigm. These verbs occur in no text."""

MASCULINE_NOUNS = _split_words("man boy father uncle hunter brother chief grandfather stranger")
FEMININE_NOUNS = _split_words("woman girl mother aunt sister grandmother teacher widow")
INANIMATE_NOUNS = _split_words(
    "yam coconut banana taro root nut pumpkin melon seed egg crab mushroom"
)
LOCATION_NOUNS = _split_words(
    "village garden house forest river swamp road camp clearing school market hill"
)
ADJECTIVES = _split_words("big small old good other young tall")
FOOD_ADJECTIVES = _split_words("big small good other ripe heavy")
DISCOURSE_PARTICLES = _split_words("then so and but maybe")
ADVERBS = _split_words("again too alone anyway instead")
INTERJECTIONS = _split_words("yes no okay really enough oh")

IRREGULAR_ENGLISH_VERBS = {
    base: (past, participle)
    for base, past, participle in (
        verb.split("/")
        for verb in _split_words("""
            sit/sat/sat stand/stood/stood lie/lay/lain hang/hung/hung kneel/knelt/knelt
            hide/hid/hidden speak/spoke/spoken sleep/slept/slept run/ran/run sing/sang/sung
            swim/swam/swum fall/fell/fallen wake/woke/woken grow/grew/grown see/saw/seen
            tell/told/told hit/hit/hit find/found/found hear/heard/heard leave/left/left
            meet/met/met send/sent/sent hold/held/held feed/fed/fed teach/taught/taught
            lead/led/led catch/caught/caught bite/bit/bitten forget/forgot/forgotten pay/paid/paid
            choose/chose/chosen take/took/taken make/made/made eat/ate/eaten cut/cut/cut
            bring/brought/brought throw/threw/thrown dig/dug/dug break/broke/broken
            buy/bought/bought sell/sold/sold split/split/split steal/stole/stolen
            shake/shook/shaken lose/lost/lost grind/ground/ground
        """)
    )
}
"""The past tense and past participle, by base form."""
CONSONANT_DOUBLING_VERBS = _split_words(
    "sit squat run swim hit forget cut dig drop split wrap chop drag travel"
)
"""English verbs that double their final consonant before a suffix."""
