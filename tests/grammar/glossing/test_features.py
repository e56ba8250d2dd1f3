import pytest

from app.grammar.glossing.features import convert_features_to_gloss
from app.grammar.glossing.parser import parse_gloss


@pytest.mark.parametrize(
    ("features", "labels"),
    [
        ("V;PST;3;SG;FEM", "3SG.F PST"),
        ("V;ARGABS3;ARGABSSG;INFM;FEM;IND", "3SG.S/P IND ALLOCF"),
        ("V.PTCP;PRS", "PTCP PRS"),
        ("V;ARGERG1;ARGERGPL;ARGABS3;ARGABSSG;IND", "3SG.S/P 1PL.A IND"),
        ("V;FUT;NOM(1,SG);ACC(2,PL)", "2PL.P 1SG.S/A FUT"),
        ("Aspect=Imp|Number=Plur|Person=2,3|Tense=Past|VerbClass=2", "2|3PL IPFV PST"),
        ("Mood=Imp|Number[obj]=Sing|Person[obj]=1|Person[subj]=2", "1SG.P 2.S IMP"),
    ],
)
def test_features_convert_to_canonical_labels(features, labels):
    gloss = convert_features_to_gloss(features)
    assert parse_gloss(gloss, is_affix=True).labels == tuple(labels.split())
