"""Conversion of LaTeX markup to text, with small capitals as capitals."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from app.formats.encoding import REPLACEMENT_CHARACTER
from app.formats.latex.macros import COMMENT_MARK, match_braces

_SMALL_CAPITALS_DECLARATION_PATTERN = re.compile(
    r"\\(?:sc|scshape)(?![A-Za-z])\s*(?:\{\})?([^{}]*)"
)
_INDEX_PATTERN = re.compile(r"\$_\{?[ijk*/,]+\}?\$|\\(?:textsubscript|sub)\{[ijk*/,]+\}")
_BRACKET_LABEL_PATTERN = re.compile(r"(?<=[\[\]])(?:\$_[^$]*\$|\\textsubscript\{[^{}]*\})")
_COMMAND_PATTERN = re.compile(r"\\([A-Za-z]+)\s*(\{\}|(?=(\{))|)|\\.")
_TIPA_LETTERS = str.maketrans(
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ@0123456789:"', "ɑβɕðɛɸɣɦɪʝʁʎɱŋɔʔʕɾʃθʊʋɯχʏʒəʉɨʌɜɥɐɒɤɵɘːˈ"
)
# The person and number commands of the leipzig package. Its others are named after their labels.
_PERSON_LABELS = {"First": "1", "Second": "2", "Third": "3"} | {
    initial + number: person + number.upper()
    for initial, person in zip("FST", "123", strict=True)
    for number in ("sg", "du", "pl")
}
_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textasteriskcentered": "*",
    "ast": "*",
    "sim": "~",
    "langle": "<",
    "rangle": ">",
    "varnothing": "∅",
    "textbari": "ɨ",
    "textbaru": "ʉ",
    "textepsilon": "ɛ",
    "textopeno": "ɔ",
    "textesh": "ʃ",
    "textyogh": "ʒ",
    "textltailn": "ɲ",
    "textlengthmark": "ː",
}
_LAYOUT_COMMANDS = (
    "it bf em rm sl sf tt itshape upshape bfseries mdseries normalfont rmfamily sffamily small "
    "footnotesize scriptsize normalsize large hfill noindent nobreak relax xspace protect par "
    "newline linebreak newpage clearpage pagebreak nopagebreak largerpage smallskip medskip "
    "bigskip glend trailingcitation textup textsf texttt textsuperscript textsubscript mbox llap"
)
# The signatures of the commands whose arguments are not part of the text.
_OMITTED_COMMAND_SIGNATURES = (
    dict.fromkeys(("footnote", "footnotetext", "todo", "is", "il", "ia", "index"), "[{")
    | dict.fromkeys(("label", "ref", "hphantom", "phantom", "vphantom", "color"), "{")
    | dict.fromkeys(("textcolor", "jambox", "hspace", "vspace"), "*[{")
    | dict.fromkeys(("cite", "citep", "citet", "citealt", "citeyear", "parencite"), "*[[{")
    | {"langinfo": "{{{", "footnotemark": "["}
)


def _convert_argument(transform: Callable[[str], str]) -> Callable[..., str]:
    def convert_node(node: Any, l2tobj: Any) -> str:
        return transform(l2tobj.nodelist_to_text(node.nodeargd.argnlist if node.nodeargd else []))

    return convert_node


def _build_contexts() -> tuple[Any, Any]:
    transforms: dict[str, Callable[[str], str]] = {
        "textsc": str.upper,
        "textipa": lambda text: text.translate(_TIPA_LETTERS),
    }
    signatures = _OMITTED_COMMAND_SIGNATURES | dict.fromkeys(transforms, "{")
    signatures |= dict.fromkeys(_LAYOUT_COMMANDS.split(), "")
    parser_context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, signature) for name, signature in signatures.items()]
    parser_context.add_context_category("examples", macros=macros, prepend=True)
    replacements: dict[str, object] = {
        **dict.fromkeys(signatures, ""),
        **_SYMBOLS,
        **_PERSON_LABELS,
    }
    replacements |= {name: _convert_argument(transform) for name, transform in transforms.items()}
    text_context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, value) for name, value in replacements.items()]
    text_context.add_context_category("examples", macros=macros, prepend=True)
    return parser_context, text_context


_PARSER_CONTEXT, _TEXT_CONTEXT = _build_contexts()
_CONVERTER = latex2text.LatexNodes2Text(_TEXT_CONTEXT)


def _is_undefined_symbol(match: re.Match[str]) -> bool:
    """Return whether `match` is an unknown command with no argument. Others only format theirs."""
    return bool(match[1]) and not match[3] and _TEXT_CONTEXT.get_macro_spec(match[1]) is None


def list_undefined_commands(latex: str) -> list[str]:
    """Return the names of the commands in `latex` whose text is unknown."""
    matches = _COMMAND_PATTERN.finditer(_replace_declarations(latex))
    return [match[1] for match in matches if _is_undefined_symbol(match)]


def _replace_declarations(latex: str) -> str:
    return _SMALL_CAPITALS_DECLARATION_PATTERN.sub(r"\\textsc{\1}", latex)


def split_words(latex: str) -> list[str]:
    r"""Split a line as TeX does: not within braces, nor at the space that ends a command name.

    >>> split_words(r"{go away} a\ng a")
    ['{go away}', 'a\\ng a']
    """
    latex = re.sub(f"{COMMENT_MARK}\\s*", "", latex)
    ends = match_braces(latex)
    words, start, group_end = [], 0, 0
    for match in re.finditer(r"\\[A-Za-z]+\s*|\\.|\{|\s+", latex):
        if match.start() >= group_end:
            group_end = ends.get(match.start(), 0)
            if match[0].isspace():
                words.append(latex[start : match.start()])
                start = match.end()
    return list(filter(None, [*words, latex[start:]]))


def convert_gloss(latex: str, boundary_commands: frozenset[str]) -> str:
    r"""Convert a gloss. An undefined command is a label, or `>` between two persons.

    >>> convert_gloss(r"\Tsg{}-{\sc pst}-1\acts{}2-go-\Fut", frozenset())
    '3SG-PST-1>2-go-FUT'
    """

    def replace_command(match: re.Match[str]) -> str:
        is_between_persons = re.search(
            r"[^-=.:{]$", match.string[: match.start()][-1:]
        ) and re.match(r"(\\textsc\{)?[1-4]", match.string[match.end() : match.end() + 10])
        if match[1] in boundary_commands:
            return "-"
        return ">" if is_between_persons else match[1].upper()

    return convert_markup(_replace_undefined_commands(latex, replace_command))


def convert_form(latex: str, boundary_commands: frozenset[str] = frozenset()) -> str:
    """Convert a form. An undefined command is a lost letter, unless in `boundary_commands`."""
    return convert_markup(
        _replace_undefined_commands(
            _BRACKET_LABEL_PATTERN.sub("", latex),
            lambda match: "-" if match[1] in boundary_commands else REPLACEMENT_CHARACTER,
        )
    )


def _replace_undefined_commands(latex: str, replace: Callable[[re.Match[str]], str]) -> str:
    return _COMMAND_PATTERN.sub(
        lambda match: f"{{{replace(match)}}}" if _is_undefined_symbol(match) else match[0],
        _replace_declarations(latex),
    )


@lru_cache(maxsize=1 << 14)
def convert_markup(latex: str) -> str:
    r"""Return the text of `latex`, on one line.

    >>> convert_markup(r"m\"ana\textsubscript{i} \textbf{\v{s}a}\footnote{A note.}")
    'mäna ša'
    """
    latex = _INDEX_PATTERN.sub("", re.sub(f"{COMMENT_MARK}\\s*", "", latex))
    if re.search(r"[\\{}$~]|--|``|''", latex):
        # The parser stops at a brace that closes a group of the enclosing example.
        matched_ends = set(match_braces(latex).values())
        latex = re.sub(
            r"\\.|\}",
            lambda match: "" if match[0] == "}" and match.end() not in matched_ends else match[0],
            _replace_declarations(latex),
        )
        latex = _CONVERTER.latex_to_text(latex, latex_context=_PARSER_CONTEXT)
    return " ".join(latex.split())
