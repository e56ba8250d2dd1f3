"""Dismisses problems that the user has checked."""

from app.coverage.problems import ProblemCode
from app.errors import UserError
from app.events.log import append_event
from app.events.scheme import ReviewResolvedEvent
from app.state.problems import format_dismissal, list_open_problems
from app.state.snapshot import Snapshot
from app.text_format import format_alternatives


def dismiss_problems(snapshot: Snapshot, code: str, verb_class: str | None = None) -> int:
    """Dismiss the open problems with `code`, in `verb_class` or any class. Return their number.

    Raises UserError if `code` is unknown, or if its problem can only be fixed.
    """
    if code not in ProblemCode:
        codes = format_alternatives(list(ProblemCode))
        raise UserError(f'"{code}" is not the code of a problem. Choose {codes}.')
    problems = [
        problem
        for problem in list_open_problems(snapshot)
        if problem.code == code and problem.affects_class(verb_class)
    ]
    for problem in problems:
        if not problem.dismissible:
            raise UserError(f"This cannot be dismissed. {problem.message} {problem.fix}")
        note = f"Checked and dismissed: {problem.message}"
        event = ReviewResolvedEvent(settles=format_dismissal(problem), note=note)
        append_event(snapshot.project, event)
    return len(problems)
