"""The Review page: unplaced tokens, questions about the draft scheme, and orphaned events."""

from fastapi.responses import HTMLResponse, RedirectResponse

from app.grammar.analysis.models import PlacementStatus, describe_reason
from app.grammar.induction.models import DraftQuestion
from app.services.editing import review
from app.services.editing.proposed_changes import FixPreview
from app.services.editing.questions import (
    answer_question,
    list_open_questions,
    list_question_labels,
    preview_answer,
    sample_question_words,
)
from app.services.editing.review import OrphanedEvent, ReasonCount, UnplacedGroup
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.examples import InterlinearExample
from app.services.queries.summary import compute_corpus_counts
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import BodyString, FormString

page_router, api_router = create_page_router(), create_api_router()


QUESTION_PAGE_SIZE = 10


@page_router.get("/review")
def render_review_page(
    page: CurrentPage, snapshot: CurrentSnapshot, p: int = 1, all_questions: bool = False
) -> HTMLResponse:
    questions = list_open_questions(snapshot)
    page_size = len(questions) + 1 if all_questions else QUESTION_PAGE_SIZE
    return page.render_template(
        "review/page.html",
        counts=compute_corpus_counts(snapshot),
        unplaced_groups=review.list_unplaced_groups(snapshot, p),
        questions=paginate_rows(questions, 1, page_size, list),
        list_question_labels=list_question_labels,
        sample_question_words=sample_question_words,
        orphaned_events=review.list_orphaned_events(snapshot),
        set_aside_reasons=review.list_reason_counts(snapshot, PlacementStatus.SET_ASIDE),
        snapshot=snapshot,
        page_query={"p": p if p > 1 else None, "all_questions": all_questions or None},
    )


@page_router.get("/review/tokens")
def render_tokens_page(
    page: CurrentPage, snapshot: CurrentSnapshot, reason: str, p: int = 1
) -> HTMLResponse:
    examples = review.list_examples_for_reason(snapshot, reason, p)
    return page.render_template(
        "review/tokens.html", reason=describe_reason(reason), examples=examples
    )


@page_router.post("/review/preview/remedy")
def preview_quick_fix_form(
    page: CurrentPage, snapshot: CurrentSnapshot, reason: FormString, remedy: FormString = ""
) -> HTMLResponse:
    preview = review.preview_quick_fix(snapshot, reason, remedy)
    return _render_preview_dialog(page, preview, "remedy", reason=reason, remedy=remedy)


@page_router.post("/review/preview/glosses")
def preview_gloss_replacement_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    reason: FormString,
    old: FormString = "",
    new: FormString = "",
) -> HTMLResponse:
    preview = review.preview_gloss_replacement(snapshot, reason, old, new)
    return _render_preview_dialog(page, preview, "glosses", reason=reason, old=old, new=new)


@page_router.post("/review/preview/answer")
def preview_question_form(
    page: CurrentPage, snapshot: CurrentSnapshot, key: FormString, answer: FormString
) -> HTMLResponse:
    preview = preview_answer(snapshot, key, answer)
    return _render_preview_dialog(page, preview, "answer", key=key, answer=answer)


@page_router.post("/review/remedy")
def handle_quick_fix_form(
    page: CurrentPage, snapshot: CurrentSnapshot, reason: FormString, remedy: FormString = ""
) -> RedirectResponse:
    review.apply_quick_fix(snapshot, reason, remedy)
    return _redirect_to_review(page)


@page_router.post("/review/glosses")
def handle_gloss_replacement_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    reason: FormString,
    old: FormString = "",
    new: FormString = "",
) -> RedirectResponse:
    review.replace_in_glosses(snapshot, reason, old, new)
    return _redirect_to_review(page)


@page_router.post("/review/answer")
def handle_question_form(
    page: CurrentPage, snapshot: CurrentSnapshot, key: FormString, answer: FormString
) -> RedirectResponse:
    answer_question(snapshot, key, answer)
    return _redirect_to_review(page)


@page_router.post("/review/dismiss")
def handle_dismiss_form(
    page: CurrentPage, snapshot: CurrentSnapshot, key: FormString
) -> RedirectResponse:
    review.dismiss_orphaned_event(snapshot, key)
    return _redirect_to_review(page)


@api_router.get("/review/causes")
def read_unplaced_groups(snapshot: CurrentSnapshot, p: int = 1) -> ResultPage[UnplacedGroup]:
    return review.list_unplaced_groups(snapshot, p)


@api_router.get("/review/set-aside")
def count_set_aside_tokens(snapshot: CurrentSnapshot) -> dict[str, int]:
    return review.count_tokens_by_reason(snapshot, PlacementStatus.SET_ASIDE)


@api_router.get("/review/set-aside-reasons")
def list_set_aside_reasons(snapshot: CurrentSnapshot) -> list[ReasonCount]:
    return review.list_reason_counts(snapshot, PlacementStatus.SET_ASIDE)


@api_router.get("/review/tokens")
def list_reason_tokens(
    snapshot: CurrentSnapshot, reason: str, p: int = 1
) -> ResultPage[InterlinearExample]:
    return review.list_examples_for_reason(snapshot, reason, p)


@api_router.post("/review/preview/remedy")
def preview_quick_fix(
    snapshot: CurrentSnapshot, reason: BodyString, remedy: BodyString
) -> FixPreview:
    return review.preview_quick_fix(snapshot, reason, remedy)


@api_router.post("/review/preview/glosses")
def preview_gloss_replacement(
    snapshot: CurrentSnapshot, reason: BodyString, old: BodyString, new: BodyString
) -> FixPreview:
    return review.preview_gloss_replacement(snapshot, reason, old, new)


@api_router.post("/review/preview/answer")
def preview_question_answer(
    snapshot: CurrentSnapshot, key: BodyString, answer: BodyString
) -> FixPreview:
    return preview_answer(snapshot, key, answer)


@api_router.post("/review/remedy", status_code=204)
def submit_quick_fix(snapshot: CurrentSnapshot, reason: BodyString, remedy: BodyString) -> None:
    review.apply_quick_fix(snapshot, reason, remedy)


@api_router.post("/review/glosses", status_code=204)
def submit_gloss_replacement(
    snapshot: CurrentSnapshot, reason: BodyString, old: BodyString, new: BodyString
) -> None:
    review.replace_in_glosses(snapshot, reason, old, new)


@api_router.get("/review/questions")
def list_draft_questions(snapshot: CurrentSnapshot) -> list[DraftQuestion]:
    return list_open_questions(snapshot)


@api_router.post("/review/answer", status_code=204)
def submit_question_answer(snapshot: CurrentSnapshot, key: BodyString, answer: BodyString) -> None:
    answer_question(snapshot, key, answer)


@api_router.get("/review/leftovers")
def read_orphaned_events(snapshot: CurrentSnapshot) -> list[OrphanedEvent]:
    return review.list_orphaned_events(snapshot)


@api_router.post("/review/dismiss", status_code=204)
def submit_dismissal(snapshot: CurrentSnapshot, key: BodyString) -> None:
    review.dismiss_orphaned_event(snapshot, key)


def _render_preview_dialog(
    page: CurrentPage, preview: FixPreview, route: str, **fields: str
) -> HTMLResponse:
    """Render `preview`, with a form that posts `fields` to `review/{route}`."""
    action_url = page.build_url(f"review/{route}") + page.build_query_string()
    return page.render_template(
        "review/preview.html", fix_preview=preview, action_url=action_url, fields=fields
    )


def _redirect_to_review(page: CurrentPage) -> RedirectResponse:
    """Redirect to the Review page with the query parameters of the form's action URL."""
    return RedirectResponse(
        page.build_url("review") + page.build_query_string(saved=1), status_code=303
    )
