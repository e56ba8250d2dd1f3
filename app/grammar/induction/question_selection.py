"""Ranking of the draft's questions, and merging of minor ones to limit their number."""

from collections.abc import Iterable, Sequence

from app.grammar.induction.models import (
    DraftAnswer,
    DraftQuestion,
    QuestionCandidate,
    QuestionGroup,
)
from app.grammar.induction.usages import STRONG_EVIDENCE_COUNT
from app.text_format import format_truncated_list

MIN_CELL_FRACTION = 0.05
MIN_TOKEN_FRACTION = 0.005
"""A question is minor if it affects less than these fractions of the cells and of the tokens."""
MIN_GROUP_SIZE = 3
MAX_LISTED_SUBJECT_COUNT = 100


def select_questions(
    candidates: Iterable[QuestionCandidate], cell_count: int, token_count: int
) -> tuple[DraftQuestion, ...]:
    """Rank `candidates` by impact, and merge the minor questions of each group into one.

    `cell_count` and `token_count` are the totals of the scheme and of the corpus's verbs.
    """
    ranked = sorted(candidates, key=lambda candidate: _get_rank_key(candidate.question))
    min_cell_count = MIN_CELL_FRACTION * cell_count
    min_token_count = max(STRONG_EVIDENCE_COUNT, MIN_TOKEN_FRACTION * token_count)
    minor_groups: dict[QuestionGroup, list[QuestionCandidate]] = {}
    for candidate in ranked:
        question = candidate.question
        if (
            candidate.group
            and question.cells < min_cell_count
            and question.tokens < min_token_count
        ):
            minor_groups.setdefault(candidate.group, []).append(candidate)
    minor_groups = {
        group: members for group, members in minor_groups.items() if len(members) >= MIN_GROUP_SIZE
    }
    merged_codes = {member.question.code for members in minor_groups.values() for member in members}
    return (
        *(question for question, _, _ in ranked if question.code not in merged_codes),
        *(_merge_questions(group, members) for group, members in minor_groups.items()),
    )


def _get_rank_key(question: DraftQuestion) -> tuple[int, str]:
    return -question.cells - question.tokens, question.key


def _merge_questions(group: QuestionGroup, members: Sequence[QuestionCandidate]) -> DraftQuestion:
    questions = [member.question for member in members]
    answers = []
    for index, (code, text) in enumerate(zip(group.answer_codes, group.answers, strict=True)):
        # A group may have more answers than its members do. Such an answer has no edits.
        edits = tuple(
            edit
            for question in questions
            if index < len(question.answers)
            for edit in question.answers[index].edits
        )
        if text:
            answers.append(DraftAnswer(code=code, text=text, edits=edits))
    subjects = [member.subject for member in members]
    subject_list = format_truncated_list(subjects, MAX_LISTED_SUBJECT_COUNT, "; ")
    return DraftQuestion(
        code=group.code,
        key=group.key,
        topic=questions[0].topic,
        text=group.text.format(len(members)),
        reason=f"Little hangs on each: {subject_list}.",
        answers=tuple(answers),
        cells=sum(question.cells for question in questions),
        tokens=sum(question.tokens for question in questions),
    )
