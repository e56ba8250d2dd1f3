"""A project's problems, without those that the user has dismissed."""

from app.coverage.problems import Problem, find_problems
from app.events.scheme import ReviewResolvedEvent
from app.grammar.codes import format_code, parse_code
from app.state.cache import project_cache
from app.state.snapshot import Snapshot


def list_open_problems(snapshot: Snapshot) -> list[Problem]:
    """Return the problems that are not dismissed. They are found once for each analysis."""
    analysis = snapshot.analysis
    problems = project_cache.get_or_build(
        snapshot.project,
        "problems",
        analysis.fingerprint,
        lambda: find_problems(
            analysis.counted_corpus.word_frequencies,
            analysis.scheme,
            analysis.verb_analysis,
            analysis.scheme_draft if analysis.is_drafted else None,
        ),
    )
    dismissed = {
        subject
        for event in snapshot.event_log.list_events(ReviewResolvedEvent)
        for subject in _parse_subjects(event.settles)
    }
    return [
        problem
        for problem in problems
        if not (problem.dismissible and _parse_subjects(format_dismissal(problem)) <= dismissed)
    ]


def format_dismissal(problem: Problem) -> str:
    """Return the `ReviewResolvedEvent.settles` that dismisses `problem`.

    It names the class or labels, so that a doubt about another class or label is still shown.
    """
    return format_code(problem.code, *(problem.labels or [problem.verb_class or ""]))


def _parse_subjects(dismissal: str) -> set[tuple[str, str]]:
    """Return the code of `dismissal`, paired with each class or label that it names."""
    code, *names = parse_code(dismissal)
    return {(code, name) for name in names}
