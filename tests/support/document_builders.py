"""Builders of Word documents."""

from xml.sax.saxutils import escape

from tests.support.file_builders import build_zip

_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def build_run(text, properties=""):
    content = escape(text).replace("\t", "</w:t><w:tab/><w:t>").replace("\n", "</w:t><w:br/><w:t>")
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{content}</w:t></w:r>'


def build_paragraph(*runs, properties=""):
    """Build a paragraph. Each of `runs` is XML or plain text."""
    content = "".join(run if run.startswith("<w:") else build_run(run) for run in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def build_paragraphs(text):
    return "".join(map(build_paragraph, text.split("\n")))


def build_table(*rows):
    cells = ("".join(f"<w:tc>{build_paragraphs(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def build_docx(body, styles=""):
    return build_zip(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {_NAMESPACE}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {_NAMESPACE}>{styles}</w:styles>",
        }
    )
