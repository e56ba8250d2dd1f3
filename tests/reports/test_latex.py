from app.corpus.models import Morph, Unit, Word
from app.reports.latex import ExampleFormat, format_example

UNIT = Unit(
    (Word("ŋ̃a", gloss="I"), Word("takin", (Morph("ta-", "1>3"), Morph("kin", "go_up")))),
    translation="100% \\input{x}",
)


def test_text_format_aligns_columns_with_combining_marks():
    assert format_example(UNIT, "tale, 3", ExampleFormat.TEXT).splitlines()[:2] == [
        "ŋ̃a  ta-kin",
        "I   1>3-go_up",
    ]


def test_gb4e_format_groups_words_and_escapes_commands():
    assert format_example(UNIT, "tale", ExampleFormat.GB4E).splitlines()[2:5] == [
        r"\gll {ŋ̃a} {ta-kin}\\",
        r"{I} {1\textgreater{}3-go\_up}\\",
        r"\glt `100\% \textbackslash{}input\{x\}' (tale)",
    ]


def test_expex_format_escapes_line_terminators():
    latex = format_example(
        Unit((Word("a", gloss="b"),), translation="x // y"), "", ExampleFormat.EXPEX
    )
    assert latex.count("//") == 3
