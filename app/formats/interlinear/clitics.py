"""Clitics that one line of an interlinear example counts as words, and another does not."""

import re
from itertools import compress, islice, pairwise, takewhile

from app.formats.interlinear.segmentation import split_morphs

_CLITIC_CATEGORY_PATTERN = re.compile(r"(?i)\b(cl|(en|pro)?clit(ic)?|(en|pro)cl)\b")
_INTERNAL_CLITIC_PATTERN = re.compile(r"(?<=[^=])=(?=[^=])")


def select_host_categories(forms: list[str], glosses: list[str], line: str) -> list[str] | None:
    r"""Return a part of speech for each of `forms`, if `line` also has entries for their clitics.

    Return None if it does not. Where `line` cannot be aligned with `forms`, the result is "".

    >>> select_host_categories(["ibo=me", "ni=kin"], ["tree=INS", "1SG=go"], "n\tpost\tpro\tv")
    ['n', 'v']
    """
    categories = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
    entry_counts = [1 + len(_INTERNAL_CLITIC_PATTERN.findall(form)) for form in forms]
    if len(categories) <= len(forms) or sum(entry_counts) == len(forms):
        return None
    if len(categories) == sum(entry_counts):
        remaining_categories = iter(categories)
        return [
            _select_host_category(form, gloss, list(islice(remaining_categories, entry_count)))
            for form, gloss, entry_count in zip(forms, glosses, entry_counts, strict=True)
        ]
    if "\t" not in line:
        return None  # A category may have a space, and the columns decide.
    # An enclitic ends a run on both lines, which confines a surplus or missing entry to its run.
    form_runs = _split_after([entry_count > 1 for entry_count in entry_counts], forms)
    clitic_flags = [bool(_CLITIC_CATEGORY_PATTERN.search(name)) for name in categories]
    host_flags = [not is_clitic for is_clitic in clitic_flags]
    host_categories = list(compress(categories, host_flags))
    if len(host_categories) == len(forms):
        return host_categories
    has_enclitic = list(compress([*clitic_flags[1:], False], host_flags))
    category_runs = _split_after(has_enclitic, host_categories)
    if len(form_runs) != len(category_runs):
        return [""] * len(forms)
    return [
        category
        for form_run, category_run in zip(form_runs, category_runs, strict=True)
        for category in (
            category_run if len(category_run) == len(form_run) else [""] * len(form_run)
        )
    ]


def _split_after(flags: list[bool], items: list[str]) -> list[list[str]]:
    """Split `items` after each one whose flag is true."""
    ends = [index for index, flag in enumerate(flags, 1) if flag]
    return [items[start:end] for start, end in pairwise([0, *ends, len(items)])]


def _select_host_category(form: str, gloss: str, categories: list[str]) -> str:
    """Return the category of the part with the lexical gloss, unless it is that of a clitic."""
    proclitics = takewhile(lambda morph: morph.form[:1] != "=", split_morphs(form, gloss))
    host_index = sum(morph.form.endswith("=") for morph in proclitics)
    candidates = [*categories[host_index:], *categories]
    return next(
        (name for name in candidates if not _CLITIC_CATEGORY_PATTERN.search(name)), candidates[0]
    )
