"""The draft's questions. Each remains open until an active event resolves it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from app.errors import NotFoundError, UserError
from app.events.lexemes import LexemeEditEvent
from app.events.scheme import ReviewResolvedEvent
from app.grammar.aggregation import remove_duplicates
from app.grammar.induction.models import DraftAnswer, DraftQuestion, QuestionKind
from app.grammar.labeling.models import LabelDeclaration, LabelKey
from app.grammar.lexicon.identity import LexemeReference, LexiconVersion
from app.grammar.lexicon.operations import MergeLexemeOperation
from app.grammar.scheme.cells import find_cells_within
from app.grammar.scheme.components import Region
from app.grammar.scheme.descriptions import describe_region
from app.grammar.scheme.identity import SchemeTranslator, SchemeVersion
from app.grammar.scheme.operations.lists import EditListsOperation, translate_list_edit
from app.grammar.scheme.operations.registry import apply_scheme_operation
from app.services.editing.label_changes import (
    can_apply_declaration,
    find_words_with_label,
    is_label_settled,
    matches_draft,
    propose_declaration,
)
from app.services.editing.lexemes import build_lexeme_event
from app.services.editing.proposed_changes import (
    FixPreview,
    ProposedChange,
    preview_change,
    propose_event,
    propose_operation,
)
from app.services.editing.word_samples import WordSample, sample_words
from app.state.snapshot import Snapshot
from app.text_format import format_truncated_list

QUESTION_SAMPLE_COUNT = 4


def get_resolved_keys(snapshot: Snapshot) -> set[str]:
    """Return the `settles` values of active events, which identify questions or orphaned events."""
    return {
        *(event.settles for event in snapshot.analysis.scheme_history.events_by_id.values()),
        *(event.settles for event in snapshot.event_log.list_events(LexemeEditEvent)),
        *(event.settles for event in snapshot.event_log.list_events(ReviewResolvedEvent)),
    }


def list_open_questions(snapshot: Snapshot) -> list[DraftQuestion]:
    """Return the unresolved questions whose answers all still apply, most consequential first."""
    return [
        question
        for question in _list_unresolved_questions(snapshot)
        if all(_is_answer_applicable(snapshot, question, answer) for answer in question.answers)
    ]


def list_question_labels(question: DraftQuestion) -> list[str]:
    """Return the gloss labels that the answers to `question` would reclassify."""
    return [key.label for key in _list_label_keys(question)]


def sample_question_words(snapshot: Snapshot, question: DraftQuestion) -> list[WordSample]:
    """Return the most frequent words of each label, lexeme or region that `question` is about."""
    placements = snapshot.analysis.verb_analysis.placements
    groups = [find_words_with_label(snapshot, key) for key in _list_label_keys(question)]
    groups += [
        [word for word in placements if placements[word].lexeme == name]
        for name in _resolve_lexeme_names(snapshot, _list_merged_lexemes(snapshot, question))
    ]
    doubtful_cells = {
        (edit.path[1], cell)
        for edit in question.answers[0].edits
        if edit.path[-1] == "doubtful" and edit.path[1] in snapshot.cell_spaces
        for cell in find_cells_within(snapshot.cell_spaces[edit.path[1]], cast(Region, edit.item))
    }
    if doubtful_cells:
        groups.append(
            [w for w, item in placements.items() if (item.verb_class, item.cell) in doubtful_cells]
        )
    return [
        sample
        for words in groups
        for sample in sample_words(snapshot, words, QUESTION_SAMPLE_COUNT // len(groups))
    ]


def answer_question(snapshot: Snapshot, question_id: str, answer_id: str) -> None:
    """Apply an answer to an unresolved question, as one event.

    `question_id` is the question's code or key, and `answer_id` is the answer's code or text.
    """
    _propose_answer(snapshot, *_get_answer(snapshot, question_id, answer_id)).apply()


def preview_answer(snapshot: Snapshot, question_id: str, answer_id: str) -> FixPreview:
    question, answer = _get_answer(snapshot, question_id, answer_id)
    return preview_change(
        _propose_answer(snapshot, question, answer),
        f"{question.text} {answer.text}",
        sample_question_words(snapshot, question),
    )


def _get_answer(
    snapshot: Snapshot, question_id: str, answer_id: str
) -> tuple[DraftQuestion, DraftAnswer]:
    for question in _list_unresolved_questions(snapshot):
        if question_id in (question.code, question.key):
            for answer in question.answers:
                if answer_id in (answer.code, answer.text):
                    return question, answer
    raise NotFoundError("That question is no longer open, or has no such answer.")


def _list_unresolved_questions(snapshot: Snapshot) -> list[DraftQuestion]:
    """Return the draft's questions that no event resolves, under the scheme's current names."""
    analysis = snapshot.analysis
    # Events store a question's `code`, except that those written by 0.4.0 store its `key`.
    resolved_keys = get_resolved_keys(snapshot)
    separate_pairs = {
        event.settles: frozenset(_resolve_lexeme_names(snapshot, event.lexemes))
        for event in snapshot.event_log.list_events(ReviewResolvedEvent)
        if event.lexemes
    }
    translator = SchemeTranslator(
        SchemeVersion.from_draft(analysis.scheme_draft.scheme),
        analysis.scheme_history.current.version,
    )
    resolved_keys -= separate_pairs.keys()
    questions = []
    for question in analysis.scheme_draft.questions:
        pair = frozenset(_resolve_lexeme_names(snapshot, _list_merged_lexemes(snapshot, question)))
        if (
            resolved_keys.isdisjoint((question.code, question.key))
            and pair not in separate_pairs.values()
            and not any(is_label_settled(snapshot, key) for key in _list_label_keys(question))
        ):
            with suppress(UserError):
                questions.append(_translate_question(snapshot, question, translator))
    return questions


def _translate_question(
    snapshot: Snapshot, question: DraftQuestion, translator: SchemeTranslator
) -> DraftQuestion:
    """Return `question` under the current names, without answers that need a missing dimension."""
    answers = [
        answer.model_copy(
            update={"edits": [translate_list_edit(edit, translator) for edit in answer.edits]}
        )
        for answer in question.answers
        if not answer.declaration
        or _confirms_accepted_scheme(snapshot, answer.declaration)
        or can_apply_declaration(snapshot, answer.declaration)
    ]
    text = question.text
    if question.code.startswith(f"{QuestionKind.DOUBT}:"):
        edits = answers[0].edits
        class_list = format_truncated_list([edit.path[1] for edit in edits])
        text = f"Does {describe_region(cast(Region, edits[0].item))} exist, in {class_list}?"
    return question.model_copy(update={"answers": answers, "text": text})


def _list_merged_lexemes(snapshot: Snapshot, question: DraftQuestion) -> list[LexemeReference]:
    """Return the source and the target of the merge that `question` proposes, if it does."""
    merge = _extract_merge(question.answers[0])
    names = (merge.lexeme, merge.into) if merge else ()
    return [_build_draft_reference(snapshot, name) for name in names]


def _build_draft_reference(snapshot: Snapshot, name: str) -> LexemeReference:
    """Return a reference to the draft's lexeme `name`, which the scheme may give to a homonym."""
    index = snapshot.analysis.lexeme_history.root_index
    entry = snapshot.analysis.scheme_draft.scheme.lexemes.get(name)
    if entry and (match := re.fullmatch(r"(.*) \((.*)\)", entry.roots[0])):
        reference = LexemeReference(name=name, root=(match[1], match[2]))
        # The draft identifies a root by its lemma if the source gives one, and that is no stem.
        if index.find_lexeme(reference, LexiconVersion()):
            return reference
    return LexemeReference(name=name, root=min(index.get_roots(name), default=None))


def _resolve_lexeme_names(
    snapshot: Snapshot, references: Iterable[LexemeReference]
) -> list[str | None]:
    history = snapshot.analysis.lexeme_history
    return [history.resolve_name(reference, event_id=None) for reference in references]


def _propose_answer(
    snapshot: Snapshot, question: DraftQuestion, answer: DraftAnswer
) -> ProposedChange:
    note = f"{question.text} {answer.text}"
    references = _list_merged_lexemes(snapshot, question)
    if _extract_merge(answer):
        source, target = _resolve_lexeme_names(snapshot, references)
        merge = MergeLexemeOperation(lexeme=source or "", into=target or "")
        return propose_event(snapshot, lambda: build_lexeme_event(snapshot, merge, question.code))
    if answer.declaration and not _confirms_accepted_scheme(snapshot, answer.declaration):
        return propose_declaration(snapshot, answer.declaration, question.code)
    if answer.edits:
        operation = EditListsOperation(edits=answer.edits, note=note)
        return propose_operation(snapshot, operation, question.code)
    event = ReviewResolvedEvent(settles=question.code, note=note, lexemes=tuple(references))
    return propose_event(snapshot, lambda: event)


def _list_label_keys(question: DraftQuestion) -> tuple[LabelKey, ...]:
    return remove_duplicates(item.declaration.key for item in question.answers if item.declaration)


def _confirms_accepted_scheme(snapshot: Snapshot, declaration: LabelDeclaration) -> bool:
    """For an unsettled label, on which the scheme agrees with the draft."""
    return not snapshot.analysis.is_drafted and matches_draft(snapshot, declaration)


def _extract_merge(answer: DraftAnswer) -> MergeLexemeOperation | None:
    """Return the lexeme merge that `answer` makes, if any.

    A merge is recorded as a lexeme edit, because a scheme change would freeze the draft.
    """
    for edit in answer.edits:
        match edit.path:
            case ("lexemes", target_lexeme, "roots"):
                return MergeLexemeOperation(lexeme=str(edit.item), into=target_lexeme)
    return None


def _is_answer_applicable(snapshot: Snapshot, question: DraftQuestion, answer: DraftAnswer) -> bool:
    """Return False if the user's own edits have made `answer` redundant or invalid."""
    analysis = snapshot.analysis
    if _extract_merge(answer):
        names = set(_resolve_lexeme_names(snapshot, _list_merged_lexemes(snapshot, question)))
        return len(names & snapshot.lexemes.keys()) == 2
    if not answer.edits or not analysis.scheme_history.events_by_id:
        return True
    try:
        operation = EditListsOperation(edits=answer.edits, note="")
        return apply_scheme_operation(analysis.scheme, operation) != analysis.scheme
    except UserError:
        return False
