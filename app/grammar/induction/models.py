"""The output of scheme induction: a draft scheme, its evidence and its open questions."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from app.grammar.labeling.models import LabelDeclaration, LabelRow, TemplateSlot
from app.grammar.scheme.components import FrozenModel
from app.grammar.scheme.list_edits import ListEdit
from app.grammar.scheme.models import Scheme

DraftTopic = Literal["words", "labels", "lexemes", "dimensions", "classes", "cells"]


class DraftEvidence(FrozenModel):
    """One decision made during induction, and the corpus evidence for it."""

    topic: DraftTopic
    decision: str
    reason: str


class QuestionKind(StrEnum):
    """The kinds of `DraftQuestion.code`. A `_GROUP` kind combines several minor questions."""

    DOUBT = "doubt"
    DOUBT_GROUP = "doubt_group"
    LABEL = "label"
    MERGE = "merge"
    MERGE_GROUP = "merge_group"


class AnswerKind(StrEnum):
    """The kinds of `DraftAnswer.code`."""

    INCLUDE = "include"
    EXCLUDE = "exclude"
    KEEP_DOUBTFUL = "keep_doubtful"
    CLASSIFY_LABEL = "classify_label"
    MERGE = "merge"
    KEEP_SEPARATE = "keep_separate"


class DraftAnswer(FrozenModel):
    code: str
    """Unique among the answers to one question."""
    text: str
    edits: tuple[ListEdit, ...] = ()
    """The input to `apply_list_edits`. May be empty if the answer confirms the draft."""
    declaration: LabelDeclaration | None = None
    """What the answer says of a label. `edits` is then empty."""


class DraftQuestion(FrozenModel):
    code: str
    """Stable across drafts, so that an answered question can be filtered out."""
    key: str
    """The identifier that 0.4.0 stored in events. Its spelling must never change."""
    topic: DraftTopic
    text: str
    reason: str
    answers: tuple[DraftAnswer, ...]
    cells: int = 0
    tokens: int = 0
    """`cells` and `tokens` count the cells and tokens that the answer affects."""


class SchemeDraft(FrozenModel):
    scheme: Scheme = Scheme()
    evidence: tuple[DraftEvidence, ...] = ()
    questions: tuple[DraftQuestion, ...] = ()
    """In descending order of affected cells and tokens, followed by the grouped questions."""
    categories: tuple[tuple[str, int], ...] = ()
    """Each part of speech in the corpus with its token count, most frequent first."""
    labels: tuple[LabelRow, ...] = ()
    """First those on which most depends and of which the draft is least sure."""
    template: tuple[TemplateSlot, ...] = ()
    """From left to right."""


class QuestionGroup(NamedTuple):
    """The template of the single question that replaces several minor questions of one kind."""

    code: str
    key: str
    """Becomes `DraftQuestion.key`, so its spelling must never change."""
    text: str
    """A format string whose `{}` receives the number of merged questions."""
    answers: tuple[str, ...]
    """Each applies the answer at the same index of every member. An empty text omits it."""
    answer_codes: tuple[str, ...]
    """The code of each of `answers`."""


class QuestionCandidate(NamedTuple):
    """A question before `select_questions` decides whether to merge it into `group`."""

    question: DraftQuestion
    subject: str
    """Identifies the question in the merged question's list of members."""
    group: QuestionGroup | None


@dataclass
class InductionLog:
    """Accumulates the evidence and question candidates of the induction steps."""

    evidence: list[DraftEvidence] = field(default_factory=list)
    question_candidates: list[QuestionCandidate] = field(default_factory=list)

    def add_evidence(self, topic: DraftTopic, decision: str, reason: str) -> None:
        self.evidence.append(DraftEvidence(topic=topic, decision=decision, reason=reason))

    def add_question(
        self, question: DraftQuestion, subject: str, group: QuestionGroup | None
    ) -> None:
        self.question_candidates.append(QuestionCandidate(question, subject, group))
