"""Lists every pending token with its suggested analyses, as `paraquest suggest` prints them."""

from collections.abc import Sequence

from pydantic import BaseModel

from app.errors import UserError
from app.jobs import ProgressFactory, retry_failed_jobs, run_pending_jobs
from app.project import Project
from app.services.models.training import QUICK_MODEL_JOB
from app.services.queries.suggestion_queue import CandidateAnalysis, get_suggestion_queue
from app.services.queries.unglossed_words import list_unglossed_words
from app.services.suggestions.jobs import CROSS_CHECK_JOB, SUGGESTION_JOB
from app.state.snapshot import Snapshot, get_snapshot


class WordSuggestion(BaseModel, frozen=True):
    text: str
    """The text's title."""
    unit: int
    """The 1-based unit number, as in the verbs export."""
    form: str
    analyses: Sequence[CandidateAnalysis]
    new_stem: str


def refresh_suggestions(project: Project, on_job_start: ProgressFactory) -> None:
    """Run only the jobs that suggestions depend on, in this process. This imports torch.

    Raises UserError if a job fails.
    """
    if not list_unglossed_words(get_snapshot(project)):
        return
    retry_failed_jobs(project)
    # The cross-check fits the weights that calibrate the suggestions' probabilities.
    job_specs = [QUICK_MODEL_JOB, CROSS_CHECK_JOB, SUGGESTION_JOB]
    for job in run_pending_jobs(project, job_specs, on_job_start):
        raise UserError(f"{job.label} failed. {job.error}")


def list_word_suggestions(snapshot: Snapshot) -> list[WordSuggestion]:
    """Return an item for each pending token, in corpus order."""
    suggestion_queue = get_suggestion_queue(snapshot)
    corpus = snapshot.analysis.counted_corpus
    texts = {text.key: (text_index, text) for text_index, text in enumerate(corpus.texts)}
    suggestions_by_token = {}
    for pending in suggestion_queue.pending_suggestions.values():
        candidates = suggestion_queue.list_candidates(pending.suggestion)
        for position in pending.positions:
            text_index, text = texts[position.text]
            token_index = text.get_unit_slice(position.unit).start + (position.position or 0)
            suggestions_by_token[text_index, token_index] = WordSuggestion(
                text=text.title,
                unit=position.unit + 1,
                form=corpus.vocabulary[int(text.word_ids[token_index])].form,
                analyses=candidates,
                new_stem=pending.suggestion.new_stem,
            )
    return [suggestions_by_token[token_index] for token_index in sorted(suggestions_by_token)]
