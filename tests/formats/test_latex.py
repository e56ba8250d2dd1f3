import pytest

from app.errors import UserError
from app.formats.base import NoTextsError
from app.reports.latex import ExampleFormat, format_example
from tests.support.file_builders import STORY, list_interlinear_lines, list_units, read_content

MORPHS = r"m\"ana ta-kin-ra"
GLOSSES = r"dog \textsc{3sg}-go-\textsc{pst}"
LINES = rf"{MORPHS}\\ {GLOSSES}\\"
TRANSLATION = "`The dog went.'"
GLOSS = rf"\gll {LINES} \glt {TRANSLATION}"
EXPEX_GLOSS = rf"\begingl \gla {MORPHS}// \glb {GLOSSES}// \glft {TRANSLATION}// \endgl"


def read_latex(content):
    return read_content(content, "grammar.tex")


@pytest.mark.parametrize(
    "content",
    [
        rf"Prose. \begin{{exe}}\ex\label{{a}} {GLOSS} \end{{exe}} More prose.",
        rf"\begin{{exe}}\ex Past \begin{{xlist}}\ex[]{{{GLOSS}}}\end{{xlist}}\end{{exe}}",
        rf"\ea\langinfo{{Wugish}}{{}}{{Uli 2020}}\\ \ea {GLOSS}\footnote{{A note.}} \z\z Prose.",
        rf"\ea Wugish\\ \gll {LINES} {TRANSLATION} \z",
        rf"\ea \glll {LINES} N V\\ \glt {TRANSLATION} \z",
        rf"\ea \gll mäna\\ dog\\ \gll ta-kin-ra\\ 3SG-go-PST\\ \glt {TRANSLATION} \z",
        rf"\pex Past \a<one> {EXPEX_GLOSS} \xe",
        rf"\begingl \gla [ mäna ] + ta-kin-ra// \glb {GLOSSES}// \glft {TRANSLATION}//\endgl\xe",
        rf"\ex \begingl[glstyle=nlevel] mäna[dog] ta-kin-ra[3SG-go-PST] \glft {TRANSLATION}\endgl",
        f"\\exg. {LINES}\n{TRANSLATION}\n\nProse.",
        f"\\ex. \\ag. {LINES}\n\\glt {TRANSLATION}\n\nProse.",
        f"\\gll {MORPHS}\n{GLOSSES}\n\\glt {TRANSLATION}\n\\glend",
        f"% {GLOSS}\n\\gll {MORPHS}\\\\ % a comment\n%\n{GLOSSES}\\\\\n\\glt {TRANSLATION}",
        GLOSS.replace(GLOSSES, r"dog {\scshape 3sg}-go-{\sc pst}"),
        GLOSS.replace(MORPHS, r"[\textsubscript{NP}\textit{m\"{a}na}$_i$] ta-\textbf{kin}-ra"),
        r"\newcommand{\g}[1]{\textsc{#1}}\def\past{\g{pst}}\newleipzig{he}{3sg}{third}"
        + GLOSS.replace(GLOSSES, r"dog \He-go-\past"),
        rf"\newcommand{{\eg}}[3]{{\ea\gll #1\\ #2\\ \glt `#3'\z}}"
        rf"\eg{{{MORPHS}}}{{{GLOSSES}}}{{The dog went.}}",
    ],
)
def test_package_syntaxes_give_same_example(content):
    result = read_latex(content)
    assert (list_interlinear_lines(result), result.warnings) == (STORY[:1], ())
    assert list_units(result)[0].translation == "The dog went."


@pytest.mark.parametrize(
    "example",
    [
        rf"\ex[*]{{{GLOSS}}}",
        rf"\ex\label{{a}}[\#]{{{GLOSS}}}",
        rf"\ea *{GLOSS} \z",
        rf"\ex \gll {{*}}{LINES}",
        rf"\ex \gll \llap{{??}}{LINES}",
        rf"\exg. *{LINES}",
        rf"\ex \ljudge* {EXPEX_GLOSS} \xe",
        r"\ex " + EXPEX_GLOSS.replace(r"\gla", r"\gla \ljudge{?}"),
    ],
)
def test_example_with_judgment_is_omitted_and_reported(example):
    result = read_latex(f"\\ex {GLOSS}\n{example}")
    assert list_interlinear_lines(result) == STORY[:1]
    assert "ungrammatical or doubtful (line 2)" in result.warnings[0]


def test_braces_group_words_and_mark_gaps():
    result = read_latex(r"\gll ulu \textipa{Na} kin\\ {} {at last} {go away}\\")
    assert [(form, gloss) for form, _, gloss in list_interlinear_lines(result)[0]] == [
        ("ulu", ""),
        ("ŋa", "at last"),
        ("kin", "go away"),
    ]


def test_undefined_commands_are_guessed_and_reported():
    result = read_latex(r"\gll ki\red{}kin-ra\\ \Prog\red{}go-1\on{}2\\")
    assert list_interlinear_lines(result) == [[("kikinra", "ki-kin-ra", "PROG-go-1>2")]]
    assert r"\red on line 1, \Prog on line 1, \on on line 1" in result.warnings[0]


def test_example_without_gloss_or_translation_is_reported():
    assert "(line 2)" in read_latex(f"\\ea {GLOSS} \\z\n\\ea The dog went. \\z").warnings[0]


@pytest.mark.parametrize("example_format", [ExampleFormat.GB4E, ExampleFormat.EXPEX])
def test_exported_example_is_read_again(example_format):
    (unit,) = list_units(read_content("ki~kin ta-söl\nPROG~go 1>3[F]-see_it\n'Go.'"))
    result = read_latex(format_example(unit, "story 1", example_format))
    assert list_units(result)[0].words == unit.words


def test_document_without_examples_raises():
    with pytest.raises(NoTextsError, match="has no glossed examples"):
        read_latex(r"\section{Tense} Prose.")


def test_unbounded_macro_expansion_raises():
    with pytest.raises(UserError, match="macros expand"):
        read_latex(r"\def\x{" + r"\x" * 20 + r"}\x " + GLOSS)
