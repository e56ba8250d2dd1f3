"""Interlinear examples as plain text or LaTeX. All user input is escaped in LaTeX."""

from collections.abc import Sequence
from enum import StrEnum

from rich.cells import cell_len

from app.corpus.models import Unit

_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a command or `\\`, these would be parsed as an optional argument or a star.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        # In ExPex, `//` terminates a line.
        "/": "{/}",
        "\n": " ",
    }
)


class ExampleFormat(StrEnum):
    TEXT = "text"
    GB4E = "gb4e"
    EXPEX = "ExPex"


def escape_latex(text: str) -> str:
    r"""
    >>> print(escape_latex(r"1SG>3\fall_asleep"))
    1SG\textgreater{}3\textbackslash{}fall\_asleep
    """
    return text.translate(_ESCAPES)


def format_example(unit: Unit, source: str, example_format: ExampleFormat) -> str:
    """Format `unit` as aligned morph and gloss lines, then its translation and `source`."""
    morphs = [word.morph_line for word in unit.words]
    glosses = [word.gloss_line for word in unit.words]
    if example_format is ExampleFormat.TEXT:
        widths = [max(map(cell_len, pair)) for pair in zip(morphs, glosses, strict=True)]
        lines = (_pad_columns(line, widths) for line in (morphs, glosses))
        return "\n".join([*lines, f"‘{unit.translation}’ ({source})"])
    morph_line, gloss_line = (
        " ".join(f"{{{escape_latex(item)}}}" for item in line) for line in (morphs, glosses)
    )
    translation_line = f"`{escape_latex(unit.translation)}' ({escape_latex(source)})"
    if example_format is ExampleFormat.GB4E:
        return (
            "\\begin{exe}\n\\ex\n"
            f"\\gll {morph_line}\\\\\n"
            f"{gloss_line}\\\\\n"
            f"\\glt {translation_line}\n"
            "\\end{exe}"
        )
    return (
        "\\ex\n\\begingl\n"
        f"\\gla {morph_line} //\n"
        f"\\glb {gloss_line} //\n"
        f"\\glft {translation_line} //\n"
        "\\endgl\n\\xe"
    )


def _pad_columns(items: Sequence[str], widths: Sequence[int]) -> str:
    padded = (
        item + " " * (width - cell_len(item)) for item, width in zip(items, widths, strict=True)
    )
    return "  ".join(padded).rstrip()
