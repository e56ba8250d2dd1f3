"""Properties of the readers of typed examples: plain text, scription, LaTeX and Word."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import UserError
from tests.support.document_builders import build_docx, build_paragraphs
from tests.support.file_builders import list_interlinear_lines, read_content

# For each format, the file name, the header and the template of an example.
TEMPLATES = {
    "plain": ("a.txt", "", "({number}) {morphs}\n{glosses}\n‘It happened.’\n"),
    "scription": ("a.txt", "\\m\n\\gl\n\\tln\n\n", "# {number}\n{morphs}\n{glosses}\nSo.\n\n"),
    "LaTeX": ("a.tex", "", "\\ea\\gll {morphs}\\\\\n{glosses}\\\\\n\\glt `So.'\\z\n"),
    "Word": ("a.docx", "", "{number}.\t{morphs}\n{glosses}\nIt happened.\n"),
}
FRAGMENTS = [
    *"\n\n\t {}[]*?#%$~-–‘’",
    *("(1) ", "a. ", "1\t", "ta-kin", "3SG-go", "ibo", "n v", "Title: ", "---", "\\\\", "//"),
    *[
        r"\gll",
        r"\glll",
        r"\glt",
        r"\ex",
        r"\exg.",
        r"\z",
        r"\begingl",
        r"\gla",
        r"\glb",
        r"\textsc",
        r"\sc",
        r"\m",
        r"\tln",
        r"\def\x",
        r"\x",
        r"\'",
    ],
]
STEMS = st.text("ptkmaiuŋä", min_size=2, max_size=6)
WORDS = st.tuples(STEMS, st.sampled_from([("", "dog"), ("-ra", "go-PST"), ("=me", "see=Q")]))
EXAMPLES = st.lists(st.tuples(st.booleans(), st.lists(WORDS, max_size=5)), max_size=5)


def read_text(text, name):
    return read_content(build_docx(build_paragraphs(text)) if name == "a.docx" else text, name)


@pytest.mark.parametrize(("name", "header", "template"), TEMPLATES.values(), ids=TEMPLATES)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(examples=EXAMPLES)
def test_every_word_is_read_or_reported(name, header, template, examples):
    text, expected = header, []
    for number, (is_starred, words) in enumerate([(False, []), *examples], 1):
        pairs = [*((stem + affix, gloss) for stem, (affix, gloss) in words), ("ta-kin", "3SG-go")]
        morphs, glosses = (" ".join(line) for line in zip(*pairs, strict=True))
        text += template.format(number=number, morphs="*" * is_starred + morphs, glosses=glosses)
        expected += [] if is_starred else [pairs]
    result = read_text(text, name)
    assert [[word[1:] for word in unit] for unit in list_interlinear_lines(result)] == expected
    starred_count = sum(is_starred for is_starred, _ in examples)
    assert len(result.warnings) == bool(starred_count)
    assert all(f"left out {starred_count} example" in warning for warning in result.warnings)


@pytest.mark.parametrize(("name", "header", "template"), TEMPLATES.values(), ids=TEMPLATES)
@settings(derandomize=True, max_examples=100, deadline=None)
@given(parts=st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=12), min_size=3, max_size=3))
def test_arbitrary_markup_is_read_or_raises_user_error(name, header, template, parts):
    number, morphs, glosses = map("".join, parts)
    text = header + template.format(number=number, morphs=morphs, glosses=glosses)
    try:
        units = list_interlinear_lines(read_text(text, name))
    except UserError as error:
        assert name in str(error)
    else:
        assert all(form for unit in units for form, _, _ in unit)
