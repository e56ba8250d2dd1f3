"""The `train` and `inflect` commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import MAX_SEED, ModelOption, ProjectNameArgument, SeedOption
from app.cli.terminal import open_project, print_message, show_progress_bars
lazy from app.jobs import retry_failed_jobs, run_pending_jobs
lazy from app.services.job_registry import ALL_JOBS, MODEL_JOBS
lazy from app.services.models.table_inflection import inflect_table
lazy from app.services.models.training import set_model_choice


class TrainingScope(StrEnum):
    MODEL = "model"


def run_train_command(
    project_name: ProjectNameArgument,
    only: Annotated[
        TrainingScope | None, typer.Option(help="Stop once the model is trained.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=MAX_SEED, help="The project's seed from now on.")
    ] = None,
) -> None:
    """Do the worker's pending work in the foreground."""
    project = open_project(project_name)
    set_model_choice(project, seed=seed)
    retry_failed_jobs(project)
    with show_progress_bars() as start_progress:
        failed_jobs = run_pending_jobs(project, MODEL_JOBS if only else ALL_JOBS, start_progress)
    for job in failed_jobs:
        print_message(f"{job.label} failed. {job.error}")
    raise typer.Exit(1 if failed_jobs else 0)


def run_inflect_command(
    training: Annotated[
        Path, typer.Argument(metavar="TRAIN", exists=True, help="Lemma, form and features.")
    ],
    queries: Annotated[
        Path, typer.Argument(exists=True, help="Lemma and features. Any form is ignored.")
    ],
    model: ModelOption = None,
    seed: SeedOption = 0,
) -> None:
    """Train the full model on one tab-separated table, and inflect the rows of another."""
    with show_progress_bars() as start_progress:
        rows = inflect_table(
            training, queries, model, seed, start_progress("Training the full model")
        )
    for lemma, form, features, probability in rows:
        print(lemma, form, features, f"{probability:.4f}", sep="\t")
