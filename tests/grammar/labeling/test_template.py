from tests.support.synthetic_corpora import PERSONS, VERBS, DraftedCorpus, expand_template


def list_slots(counts):
    return [(slot.position, set(slot.labels)) for slot in DraftedCorpus(counts).draft.template]


def test_slots_follow_order_of_morphs_and_exclusion():
    counts = expand_template(
        "{}{}-{}{}-{}{}",
        ["", "NEG-"],
        PERSONS,
        VERBS,
        ["", "-CAUS", "-PASS"],
        ["PST", "FUT"],
        ["", "=Q"],
    )
    assert list_slots(counts) == [
        (-2, {"NEG"}),
        (-1, set(PERSONS)),
        (0, set()),
        (1, {"CAUS", "PASS"}),
        (2, {"PST", "FUT"}),
        (3, {"Q"}),
    ]
    assert DraftedCorpus(counts).draft.template[-1].is_clitic


def test_labels_of_one_morph_share_slot():
    counts = expand_template("{}.{}-{}.{}", VERBS, ["PFV", "IPFV"], ["PST", "FUT"], PERSONS[:2])
    assert list_slots(counts) == [(0, {"PFV", "IPFV"}), (1, {"PST", "FUT", "1SG", "2SG"})]


def test_row_has_position_morphs_and_examples():
    counts = expand_template("{}-go-PST", ["1SG"], token_count=3, morphs="ta-kim-u")
    counts += expand_template("{}-see-PST", ["2SG"], morphs="no-sol-o")
    row = DraftedCorpus(counts).rows["PST"]
    assert (row.tokens, row.position, row.morphs, row.meaning) == (4, 1, ("-u", "-o"), "past")
    assert [example.gloss_line for example in row.examples] == ["1SG-go-PST", "2SG-see-PST"]
