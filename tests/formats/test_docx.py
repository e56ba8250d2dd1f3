import pytest

from app.errors import UserError
from app.formats import docx
from app.formats.base import NoTextsError
from tests.support.document_builders import (
    build_docx,
    build_paragraph,
    build_paragraphs,
    build_run,
    build_table,
)
from tests.support.file_builders import STORY, list_interlinear_lines, list_units, read_content

FIRST_EXAMPLE = "mäna\tta-kin-ra\n\tdog\t3SG-go-PST\n\t‘The dog went.’"
SECOND_EXAMPLE = "nu-söl=me\tibo\n\t1SG-see=Q\t\ttree\n\t‘Do I see the tree?’"
STYLES = (
    '<w:style w:styleId="Caps"><w:rPr><w:smallCaps/></w:rPr></w:style>'
    '<w:style w:styleId="Label"><w:basedOn w:val="Caps"/></w:style>'
    '<w:style w:styleId="H1"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
)


def read_docx(*body):
    return read_content(build_docx("".join(body), STYLES), "paper.docx")


@pytest.mark.parametrize(
    "body",
    [
        build_paragraphs(f"(1)\t{FIRST_EXAMPLE}\n(2)\t{SECOND_EXAMPLE}"),
        build_paragraph("Tense", properties='<w:pStyle w:val="H1"/>')
        + build_paragraph(FIRST_EXAMPLE, properties="<w:numPr/>")
        + build_paragraph(SECOND_EXAMPLE, properties="<w:numPr/>"),
        build_table(
            ["(1)", "a.", "mäna", "ta-kin-ra", ""],
            ["", "", "dog", "3SG-go-PST", ""],
            ["", "", "‘The dog went.’"],
            ["", "b.", "nu-söl=me", "ibo", ""],
            ["", "", "1SG-see=Q", "tree", ""],
            ["", "", "‘Do I see the tree?’"],
        ),
        build_table(["(1)", "mäna\ndog", "ta-kin-ra\n3SG-go-PST"])
        + build_paragraph("The dog went.")
        + build_table(["(2)", "nu-söl=me ibo\n1SG-see=Q tree\nDo I see the tree?"]),
    ],
    ids=["tabs", "automatic numbers", "word per cell", "lines in cells"],
)
def test_layouts_give_same_examples(body):
    result = read_docx(body)
    assert (list_interlinear_lines(result), result.warnings) == (STORY[:2], ())
    assert [unit.translation for unit in list_units(result)] == [
        "The dog went.",
        "Do I see the tree?",
    ]


def test_formatting_and_tracked_changes_are_applied():
    result = read_docx(
        build_paragraph(
            "mäna",
            build_run("i", '<w:vertAlign w:val="subscript"/>'),
            f"<w:moveFrom>{build_run(' ulu')}</w:moveFrom>",
            build_run(" hidden", "<w:vanish/>"),
            f"<w:ins>{build_run(' ta-kin-ra')}</w:ins>",
        ),
        build_paragraph(
            build_run("dog ", '<w:rStyle w:val="Label"/><w:smallCaps w:val="0"/>'),
            build_run("3sg", "<w:smallCaps/>"),
            "-go-",
            build_run("pst", '<w:rStyle w:val="Label"/>'),
        ),
    )
    assert list_interlinear_lines(result) == STORY[:1]


def test_empty_gloss_cell_does_not_shift_glosses():
    result = read_docx(build_table(["mäna", "ulu", "ta-kin"], ["the dog", "", "3SG-go"]))
    assert [word[2] for word in list_interlinear_lines(result)[0]] == ["the dog", "", "3SG-go"]


def test_prose_and_paradigm_tables_are_omitted_and_reported():
    result = read_docx(
        build_paragraphs(f"We begin with the past.\n(1)\t{FIRST_EXAMPLE}\nThe forms follow."),
        build_table(
            ["", "PST", "FUT"], ["1SG", "nu-kin-ra", "nu-kin-mi"], ["3SG", "ta-kin-ra", "x"]
        ),
    )
    assert list_interlinear_lines(result) == STORY[:1]
    assert "‘The forms follow.’" in result.warnings[0]


def test_document_without_examples_raises():
    with pytest.raises(NoTextsError, match="no examples with glosses"):
        read_docx(build_paragraphs("I agree to be recorded.\nSigned: Ana"))


def test_part_over_size_limit_raises(monkeypatch):
    monkeypatch.setattr(docx, "MAX_FILE_BYTES", 500)
    with pytest.raises(UserError, match="limit for one file"):
        read_docx(build_paragraphs(FIRST_EXAMPLE) * 9)
