"""Selection and ordering of the rows of a CLDF `ExampleTable`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.formats.base import FieldRole
from app.formats.interlinear.judgments import format_judgment_warnings
from app.formats.tabular.column_roles import RowByRole
from app.text_format import format_count, format_truncated_list

EXAMPLE_TERMS = ("exampleReference", "grammaticalityJudgement", "languageReference", "position")
"""The CLDF terms of the fields of `Example` that follow `row`."""

_MAX_POSITION_DIGITS = 18


class Example(NamedTuple):
    row: RowByRole
    main_example_id: str
    judgment: str
    language_id: str
    position: str

    @property
    def label(self) -> str:
        return f"example {self.row.get(FieldRole.LABEL, '')}"

    @property
    def is_empty(self) -> bool:
        return not (self.row.get(FieldRole.MORPH) or self.row.get(FieldRole.TRANSLATION))


def select_examples(title: str, examples: list[Example]) -> tuple[list[Example], list[str]]:
    """Return the `examples` that attest something, and warnings on the others.

    Drop second translations, ungrammatical examples and, if they are rare, empty rows.
    """
    examples = [
        example
        for example in examples
        if not example.main_example_id or example.row.get(FieldRole.MORPH)
    ]
    judged_labels = [example.label for example in examples if example.judgment.strip()]
    warnings = list(format_judgment_warnings(title, judged_labels))
    examples = [example for example in examples if not example.judgment.strip()]
    empty_examples = [example for example in examples if example.is_empty]
    # If over 1% of the rows are empty, the corpus is partly unanalyzed, and they are real units.
    if len(empty_examples) > len(examples) / 100:
        return examples, warnings
    warnings += [
        f"{title}: {example.label} has neither an analysis nor a translation, and was left out."
        for example in empty_examples
    ]
    return [example for example in examples if not example.is_empty], warnings


def select_main_language(
    title: str, examples: list[Example], glottocodes: Mapping[str, str], column_name: str
) -> tuple[list[Example], list[str]]:
    """Return the `examples` in their commonest language, and a warning on any others.

    Language IDs with the same value in `glottocodes` are varieties of one language.
    """

    def get_language(example: Example) -> str:
        return glottocodes.get(example.language_id) or example.language_id

    language_counts = Counter(filter(None, map(get_language, examples)))
    if len(language_counts) < 2:
        return examples, []
    ((main_language, _),) = language_counts.most_common(1)
    selected, omitted_counts = [], Counter[str]()
    for example in examples:
        if get_language(example) in (main_language, ""):
            selected.append(example)
        else:
            omitted_counts[example.language_id] += 1
    main_id = next(example.language_id for example in selected if example.language_id)
    warning = (
        f"{title} has several languages, and only the commonest, {main_id}, was read. Left out: "
        f"{format_count(omitted_counts.total(), 'example')} in "
        f"{format_truncated_list(list(omitted_counts))}. To read each language as a text, give "
        f"{column_name} the role “{FieldRole.TITLE}”."
    )
    return selected, [warning]


def order_example_rows(examples: Sequence[Example], default_title: str) -> list[RowByRole]:
    """Return the rows of `examples` text by text, by `position` in a text where all have one."""
    examples_by_title = defaultdict(list)
    for example in examples:
        examples_by_title[example.row.get(FieldRole.TITLE) or default_title].append(example)
    rows = []
    for title, text_examples in examples_by_title.items():
        if all(map(_parse_position, text_examples)):
            text_examples.sort(key=_parse_position)
        rows += [example.row | {FieldRole.TITLE: title} for example in text_examples]
    return rows


def _parse_position(example: Example) -> list[int]:
    """Return the number at each level of the position, or [] if it is missing or invalid."""
    levels = example.position.split()
    is_valid = all(level.isdecimal() and len(level) <= _MAX_POSITION_DIGITS for level in levels)
    return list(map(int, levels)) if is_valid else []
