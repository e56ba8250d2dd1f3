from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import CellSpace
from app.inflection.features import build_example, build_query

SPACE = CellSpace("transitive", (), ())
HIT = Lexeme("hit", "hit", ("kin", "gomu"), traits=("II",))


def test_label_is_tagged_separately_per_role():
    tags = build_query(HIT, SPACE, "actor=1SG;undergoer=3SG.F").tags
    assert {"actor:SG", "undergoer:SG", "undergoer:F"} <= set(tags)
    assert "actor:F" not in tags


def test_traits_change_tags_but_not_cell_tags():
    plain = build_query(Lexeme("see", "see", ("pol",)), SPACE, "tam=PST")
    marked = build_query(HIT, SPACE, "tam=PST")
    assert marked.tags != plain.tags
    assert marked.cell_tags == plain.cell_tags
    assert marked.verb_class == "transitive"


def test_unsegmented_form_gets_best_matching_stem():
    assert build_example(HIT, SPACE, "tam=PST", "tagomra").query.lemma == "gomu"
