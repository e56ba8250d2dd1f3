"""The evidence and the questions that report the table of labels."""

from collections.abc import Sequence

from app.grammar.codes import format_code
from app.grammar.induction.models import (
    AnswerKind,
    DraftAnswer,
    DraftQuestion,
    InductionLog,
    QuestionKind,
)
from app.grammar.induction.usages import MIN_TOKEN_COUNT
from app.grammar.labeling.models import (
    AGREEMENT,
    TAM,
    LabelDeclaration,
    LabelKind,
    LabelOption,
    LabelRow,
)
from app.text_format import format_truncated_list

MAX_UNSURE_CONFIDENCE = 0.8
MAX_QUESTION_COUNT = 5
"""Review asks about this many unsure labels. The Labels page has the rest."""
MAX_LISTED_LABEL_COUNT = 12

_KIND_NAMES = {
    LabelKind.DERIVATION: "derivation",
    LabelKind.OUTER: "outer material",
    LabelKind.INFLECTION_CLASS: "inflection class",
    LabelKind.IGNORED: "no meaning of its own",
}
_ANSWER_TEXTS = {
    LabelKind.DERIVATION: "It makes a verb of its own",
    LabelKind.OUTER: "It is added outside the verb",
    LabelKind.INFLECTION_CLASS: "It names a conjugation",
    LabelKind.IGNORED: "It is part of the form, and means nothing",
    TAM: "It is tense or aspect",
    AGREEMENT: "It is agreement",
}


def log_labels(rows: Sequence[LabelRow], induction_log: InductionLog) -> None:
    """Log evidence for the non-agreement labels, and a question for the first unsure `rows`."""
    groups: dict[str, list[LabelRow]] = {}
    for row in sorted(rows, key=lambda row: -row.tokens):
        if row.tokens and row.dimension != AGREEMENT:
            groups.setdefault(_name_classification(row), []).append(row)
    for name, group in groups.items():
        labels = [f"{row.label} ({row.tokens:,})" for row in group]
        induction_log.add_evidence(
            "labels",
            f"{format_truncated_list(labels, MAX_LISTED_LABEL_COUNT)}: {name}.",
            "The Labels page gives the reason for each.",
        )
    unsure_rows = [
        row
        for row in rows
        if row.confidence < MAX_UNSURE_CONFIDENCE
        and row.tokens >= MIN_TOKEN_COUNT
        and not row.same_as
    ]
    for row in unsure_rows[:MAX_QUESTION_COUNT]:
        induction_log.add_question(_build_question(row), row.label, group=None)


def _name_classification(row: LabelRow) -> str:
    return _KIND_NAMES.get(row.kind or LabelKind.INFLECTION, row.dimension)


def _build_question(row: LabelRow) -> DraftQuestion:
    subject = [row.label, *filter(None, [row.slot])]
    return DraftQuestion(
        code=format_code(QuestionKind.LABEL, *subject),
        key=" ".join(["label", *subject]),
        topic="labels",
        text=f"What does {' as a '.join(subject)} do?",
        reason=f"It was taken for {_name_classification(row)}. {row.reason}",
        answers=tuple(_build_answer(row, option) for option in row.options),
        tokens=row.tokens,
    )


def _build_answer(row: LabelRow, option: LabelOption) -> DraftAnswer:
    name = option.dimension or option.kind
    return DraftAnswer(
        code=format_code(AnswerKind.CLASSIFY_LABEL, name),
        text=_ANSWER_TEXTS.get(name, f"It marks {name}"),
        declaration=LabelDeclaration(
            label=row.label, slot=row.slot, kind=option.kind, dimension=option.dimension
        ),
    )
