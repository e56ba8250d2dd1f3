from itertools import product

from app.elicitation.selection.ranking import RankingCandidate, SelectionGoal, rank_candidates
from app.elicitation.selection.reasons import describe_selection
from app.inflection.interface import InflectionQuery

VERBS, PERSONS, TENSES = ("kin", "mol", "tep", "rus"), "1234", ("PST", "PRS", "FUT", "IRR")


def build_query(verb, person, tense):
    return InflectionQuery(verb, verb, (f"subject:{person}", f"tam:{tense}"))


def select_queries(candidates, known_queries, limit, goal=SelectionGoal.TEACH):
    return [
        candidates[selection.candidate_index].query
        for selection in rank_candidates(candidates, known_queries, limit, goal)
    ]


ALL_QUERIES = [build_query(*parts) for parts in product(VERBS, PERSONS, TENSES)]


def test_ranking_without_model_covers_every_verb_person_and_tense():
    selected = select_queries([RankingCandidate(query) for query in ALL_QUERIES], [], 4)
    assert {query.lexeme for query in selected} == set(VERBS)
    assert len({tag for query in selected for tag in query.tags}) == 8


def test_unseen_tense_ranks_first_and_is_the_reason():
    known_queries = [query for query in ALL_QUERIES[::3] if "tam:FUT" not in query.tags]
    (first,) = rank_candidates(
        [RankingCandidate(query) for query in ALL_QUERIES if query not in known_queries],
        known_queries,
        1,
    )
    assert describe_selection(first) == "No known form has tam FUT"


def test_pending_query_affects_selection_but_not_known_form_count():
    (first,) = rank_candidates(
        [RankingCandidate(query) for query in ALL_QUERIES[1:]],
        [],
        1,
        pending_queries=ALL_QUERIES[:1],
    )
    assert set(ALL_QUERIES[1:][first.candidate_index].tags).isdisjoint(ALL_QUERIES[0].tags)
    assert first.known_form_count == 0


def test_uncertain_tense_is_selected_in_distinct_cells():
    candidates = [
        RankingCandidate(query, 0.1 if "tam:IRR" in query.tags else 0.95) for query in ALL_QUERIES
    ]
    selected = select_queries(candidates, [], 4)
    assert all("tam:IRR" in query.tags for query in selected)
    assert len({query.cell_tags for query in selected}) == 4


def test_teach_goal_prefers_shared_features_and_document_goal_low_confidence():
    isolated_query = InflectionQuery("fal", "fal", ("tam:INF",))
    candidates = [
        RankingCandidate(isolated_query, 0.01),
        *(RankingCandidate(query, 0.5) for query in ALL_QUERIES),
    ]
    assert select_queries(candidates, [], 1, SelectionGoal.TEACH) != [isolated_query]
    assert select_queries(candidates, [], 1, SelectionGoal.DOCUMENT) == [isolated_query]


def test_zero_weight_candidate_ranks_last_and_selections_are_unique():
    candidates = [
        RankingCandidate(ALL_QUERIES[0], weight=0),
        *(RankingCandidate(query, 0.5) for query in ALL_QUERIES[1:]),
    ]
    selected = select_queries(candidates, [], 1000)
    assert sorted(selected) == sorted(ALL_QUERIES)
    assert selected[-1] == ALL_QUERIES[0]


def test_zero_weight_uncertainty_does_not_promote_shared_features():
    candidates = [
        RankingCandidate(query, 0.1, weight=0)
        if "tam:IRR" in query.tags
        else RankingCandidate(query, 0.5)
        for query in ALL_QUERIES
    ]
    plausible_candidate = RankingCandidate(build_query("fal", "1", "IRR"), 0.5)
    assert plausible_candidate.query not in select_queries(
        [plausible_candidate, *candidates], [], 2
    )


def test_query_without_tags_can_be_ranked():
    untagged_query = InflectionQuery("kin", "", ())
    assert select_queries([RankingCandidate(untagged_query)], [], 3) == [untagged_query]
