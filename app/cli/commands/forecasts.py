"""The `forecast` and `study` commands."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import JsonOption, ModelOption, ProjectNameArgument, SeedOption
from app.cli.terminal import (
    open_project,
    print_json,
    print_message,
    print_table,
    show_progress_bars,
)
lazy from app.cli.status_warnings import (
    format_share,
    print_problems,
    print_scheme_warning,
    print_withholding_notice,
)
lazy from app.inflection.interface import TrainingEffort
lazy from app.inflection.registry import DEFAULT_MODEL_NAME
lazy from app.jobs import run_pending_jobs
lazy from app.services.models import forecasts
lazy from app.services.models.study import (
    STUDY_JOB,
    prepare_study_directory,
    request_study,
    save_study,
    stop_study,
)
lazy from app.state.snapshot import get_snapshot
lazy from app.study.results import SamplingStrategy, StudyOptions
lazy from app.text_format import format_duration


def run_forecast_command(
    project_name: ProjectNameArgument,
    times: Annotated[float, typer.Option(help="The size, as a multiple of today's.")] = 2,
    verb: Annotated[str | None, typer.Option(help="In place of the commonest.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Project the cells that a larger corpus would attest, with 80% intervals."""
    snapshot = get_snapshot(open_project(project_name))
    result = forecasts.build_forecast(snapshot, times, verb)
    print_scheme_warning(snapshot)
    problems = print_problems(snapshot)
    if as_json:
        print_json(result)
        return
    headers = [
        "class",
        "cells",
        "verb",
        "attested",
        f"at {times:g} times",
        "low",
        "high",
        "next is new",
    ]
    rows = (
        [
            class_forecast.name,
            class_forecast.cells,
            projection.lexeme or "any",
            projection.attested,
            projection.expected,
            projection.low,
            projection.high,
            format_share(projection.chance_of_new, class_forecast.name, problems),
        ]
        for class_forecast in result.classes
        for projection in (class_forecast, class_forecast.verb)
        if projection
    )
    if not problems:
        print(result.summary, end="\n\n")
    print_table(headers, rows)
    print_withholding_notice(problems)


def run_study_command(
    project_name: ProjectNameArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the report and its CSV files.")],
    verb: Annotated[list[str] | None, typer.Option(help="A verb to follow. Repeatable.")] = None,
    random: Annotated[bool, typer.Option("--random", help="Sample forms at random.")] = False,
    model: ModelOption = None,
    full: Annotated[bool, typer.Option("--full", help="Train each model in full.")] = False,
    seed: SeedOption = 0,
) -> None:
    """Run the paper's experiment on a project, and write its report."""
    project = open_project(project_name)
    # Fail before the training, not after it, if the output directory cannot be used.
    prepare_study_directory(project, out)
    options = StudyOptions(
        verbs=tuple(verb or ()),
        sampling=SamplingStrategy.RANDOM if random else SamplingStrategy.ZIPFIAN,
        model=model or DEFAULT_MODEL_NAME,
        effort=TrainingEffort.FULL if full else TrainingEffort.QUICK,
        seed=seed,
    )
    print_problems(get_snapshot(project))
    estimated_seconds = request_study(get_snapshot(project), options)
    print_message(f"Training will take {format_duration(estimated_seconds)}.")
    try:
        with show_progress_bars() as start_progress:
            run_pending_jobs(project, [STUDY_JOB], start_progress)
    except KeyboardInterrupt:
        # Otherwise the next `serve` or `train` would restart the study.
        stop_study(project)
        raise
    print(save_study(get_snapshot(project), out))
