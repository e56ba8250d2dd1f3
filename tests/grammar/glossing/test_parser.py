import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.grammar.glossing.arguments import parse_argument
from app.grammar.glossing.parser import parse_gloss


@pytest.mark.parametrize(
    ("gloss", "labels"),
    [
        ("1SG>3PL", "1SG.A 3PL.P"),
        ("SG>3SG.M.IO:PST", "SG.A 3SG.M.IO PST"),
        ("2|3SG", "2|3SG"),
        ("1/2", "1|2"),
        ("2SG/3SG", "2|3SG"),
        ("3sgA", "3SG.A"),
        ("3SG.SBJ", "3SG.S"),
        ("OBJ.1SG", "1SG.P"),
        ("A3S", "3SG.A"),
        ("1PL.INCL", "1PL.INCL"),
        ("1pe", "1PL.EXCL"),
        ("3ms", "3SG.M"),
        ("3dl.nfut", "3DU NFUT"),
        ("Imp.Sg", "IMP SG"),
        ("α", "α"),
        ("3SG.A.3.O", "3SG.A 3.P"),
        ("2.S/A.SUBJ", "2.S/A SUBJ"),
        ("3(I)Sbj.Sc.I", "3.I.S SC I"),
        ("3PL.ERG", "3PL.A"),
        ("ERG.PL", "ERG PL"),
        ("[F.SG]", "F.SG"),
        ("HPL", "H.PL"),
        ("Nmlz(4)", "NMLZ"),
        ("PST_PFV", "PST PFV"),
        ("MID", "MID"),
        ("Ø", ""),
        ("$1pl.in.$real", "1PL.INCL REAL"),
        ("1PL.INC", "1PL.INCL"),
        ("INC", "INC"),
        ("2NPST", "2 NPST"),
        ("3SG>3'", "3SG.A 3.OBV.P"),
        ("SM1", "CL1.S"),
        ("7.OM", "CL7.P"),
        ("SM.1SG", "1SG.S"),
        ("B3SG", "3SG.S/P"),
        ("1PL.B", "1PL.S/P"),
    ],
)
def test_label_spellings_are_normalized(gloss, labels):
    assert parse_gloss(gloss, is_affix=True).labels == tuple(labels.split())


@pytest.mark.parametrize(
    ("gloss", "words", "labels"),
    [
        ("fall.asleep", "fall_asleep", ""),
        ("fall asleep", "fall_asleep", ""),
        (r"become\IPFV", "become", "IPFV"),
        ("3s.go.ind", "go", "3SG IND"),
        ("<HSG>go(PFV)", "go", "H.SG PFV"),
        ("pass.by", "pass_by", ""),
        ("come.and.go", "come_and_go", ""),
        ("speak_Wugish", "speak_Wugish", ""),
        ("***", "", ""),
    ],
)
def test_root_gloss_splits_into_words_and_labels(gloss, words, labels):
    assert parse_gloss(gloss) == (words, tuple(labels.split()))


ATOMS = ["1", "2|3", "SG", "pl", "NSG", "M", "II", "7", "A", "obj", "INCL", "ERG", "PST", "go"]
GLOSSES = st.lists(st.sampled_from([*ATOMS, *".:>-/()\\_ "])).map("".join) | st.text()


@given(GLOSSES, st.booleans())
def test_arbitrary_gloss_parses_to_canonical_agreement_labels(gloss, is_affix):
    for label in parse_gloss(gloss, is_affix).labels:
        argument = parse_argument(label)
        assert label
        assert argument is None or argument.canonical_label == label
