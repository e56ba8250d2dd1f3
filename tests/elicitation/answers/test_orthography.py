import pytest

from app.elicitation.answers.orthography import OrthographyNormalizer


@pytest.mark.parametrize(
    ("corpus_forms", "form", "expected"),
    [
        ("takin", "Ta-kin.", "takin"),
        ("takʼin takʼa ta’", "k'ata", "kʼata"),
        ("такӏин", "ТакIин", "такӏин"),
    ],
)
def test_typing_artifacts_are_removed(corpus_forms, form, expected):
    assert OrthographyNormalizer(corpus_forms.split()).normalize_form(form) == expected


@pytest.mark.parametrize(
    ("corpus_forms", "form"),
    [
        ("takin", "-ta"),
        ("takin", "=na"),
        ("takin", "Ta-wug"),
        ("ta-kin", "ki-ta"),
        ("taKin", "Nata"),
        ("ta55 ki35", "ta55-35"),
        ("takın kin", "Ita"),
    ],
)
def test_possible_orthographic_characters_are_preserved(corpus_forms, form):
    assert OrthographyNormalizer(corpus_forms.split()).normalize_form(form) == form
