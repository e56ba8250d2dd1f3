from app.grammar.scheme.list_edits import apply_list_edits
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_regular_corpus,
    expand_template,
)

RARE_TAMS = [f"PST{n}" for n in range(30)]


def test_rare_value_questions_merge_into_one():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["PST", "FUT", "PRS", "OPT", "IRR"])
    drafted = DraftedCorpus(counts + expand_template("1SG-go-{}", RARE_TAMS))
    question = drafted.find_question("30 rare values of tam")
    spaces = [
        apply_list_edits(drafted.scheme, answer.edits).cell_spaces["verb"]
        for answer in question.answers
    ]
    assert len(drafted.draft.questions) == 1
    assert all(value in question.reason for value in RARE_TAMS)
    sizes = [(len(space.cells), len(space.doubtful)) for space in spaces]
    assert sizes == [(6 * 35, 0), (6 * 5, 0), (6 * 5, 6 * 30)]


def test_only_minor_merge_questions_are_grouped():
    counts = build_regular_corpus() + expand_template(
        "{}-{}-PST", PERSONS, ["run", "fly"], morphs="a-lu-u", token_count=5
    )
    for stem in "kam", "pim", "sur":
        counts += expand_template(f"1SG-{stem}{{}}-PST", "ab", morphs=f"a-{stem}-u", token_count=3)
    single_question, group_question = DraftedCorpus(counts).draft.questions
    assert single_question.text == "Are ‘fly’ and ‘run’ one verb?"
    assert "‘pima’ and ‘pimb’" in group_question.reason
    assert [answer.edits for answer in group_question.answers] == [()]
