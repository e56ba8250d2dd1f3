"""Warnings that commands print with their results, equivalent to the notices on pages."""

import shlex
from collections.abc import Iterable, Sequence

from app.cli.terminal import print_message
from app.coverage.problems import Problem, ProblemCode
from app.services.models.predictions import get_model_status
from app.state.problems import list_open_problems
from app.state.snapshot import Snapshot
from app.text_format import format_percent

_FIX_HINTS = {
    ProblemCode.FEW_VERBS: "the Scheme page, or `words` in `paraquest scheme {project}`",
    ProblemCode.UNPAIRED_MORPHS: "the Texts page",
    ProblemCode.UNSEGMENTED_GLOSSES: "the Texts page",
    ProblemCode.MANY_UNPLACED: "the Review page, or `paraquest labels {project}`",
}
_DEFAULT_FIX_HINT = "`paraquest labels {project}`"


def print_problems(snapshot: Snapshot) -> list[Problem]:
    """Print each open problem with its fix, and return them."""
    problems = list_open_problems(snapshot)
    project_name = shlex.quote(snapshot.project.name)
    for problem in problems:
        hint = _FIX_HINTS.get(problem.code, _DEFAULT_FIX_HINT).format(project=project_name)
        print_message(f"Problem ({problem.code}): {problem.message}\n  {problem.fix} See {hint}.")
        if problem.dismissible:
            command = f"paraquest coverage {project_name} --dismiss {problem.code}"
            print_message(f"  If it is right as it is, run `{command}`.")
    return problems


def format_share(fraction: float | None, verb_class: str, problems: Iterable[Problem]) -> str:
    """Format `fraction` as a percentage, unless one of `problems` affects `verb_class`."""
    if fraction is not None and any(problem.affects_class(verb_class) for problem in problems):
        return "withheld"
    return format_percent(fraction)


def print_withholding_notice(problems: Sequence[Problem]) -> None:
    """Say on standard output why a table lacks percentages, since it may be saved on its own."""
    if problems:
        codes = ", ".join(dict.fromkeys(problem.code for problem in problems))
        print(f"\nPercentages that rest on a problem are withheld: {codes}.")


def print_scheme_warning(snapshot: Snapshot) -> None:
    """Warn if no verb is placed in a cell, or if the scheme is an unaccepted draft."""
    if not snapshot.known_paradigms:
        print_message("No verb is in a cell yet. Import glossed texts, or see the Review page.")
    elif snapshot.analysis.is_drafted:
        print_message(
            "This rests on a drafted scheme. Read it with `paraquest scheme` before you quote it."
        )


def print_model_warning(snapshot: Snapshot) -> None:
    """Warn if the project has training examples but no model, or if its model is stale."""
    status = get_model_status(snapshot)
    if status.serving is None and snapshot.training_examples:
        print_message("There is no model yet, and so no predictions. `paraquest train` makes one.")
    elif status.is_behind:
        print_message(
            "The model has not yet learned from your latest changes. Run `paraquest train`."
        )
