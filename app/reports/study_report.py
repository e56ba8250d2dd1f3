"""The study report: a standalone HTML file, and the data of its figures as CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

from app.formats.tabular.writer import write_csv
from app.reports.charts.base import PlotlyChart
from app.reports.charts.study import build_bubble_chart, build_coverage_chart, describe_bubble
from app.reports.template_environment import template_environment
from app.resources import get_resource_directory
from app.study.frequency_analysis import BubblePlot, iter_bubble_plots
from app.study.linear_extrapolation import DataRequirement, estimate_data_requirements
from app.study.results import StudyResult, VerbClassResult

REPORT_FILE_NAME = "report.html"
PLOTLY_SCRIPT_PATH = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
MAX_EXAMPLE_COUNT = 5


class StudyReport(BaseModel, frozen=True):
    """A study result, with the state of the project that it was computed from."""

    project: str
    invented: bool
    drafted: bool
    revision: int
    data_stamp: str
    day: date
    study: StudyResult


@dataclass(frozen=True, slots=True)
class BubbleFigure:
    verb_class: str
    plot: BubblePlot
    chart: PlotlyChart
    rare_high_accuracy: list[str]
    frequent_low_accuracy: list[str]


@dataclass(frozen=True, slots=True)
class StudyFigures:
    coverage_charts: list[tuple[VerbClassResult, PlotlyChart]]
    bubbles: list[BubbleFigure]
    """The first two correspond to Figures 2 and 3 of the paper."""
    table: list[DataRequirement]


def build_study_figures(study: StudyResult) -> StudyFigures:
    bubbles = [
        BubbleFigure(
            name,
            plot,
            build_bubble_chart(name, plot),
            [describe_bubble(bubble) for bubble in plot.rare_accurate_bubbles[:MAX_EXAMPLE_COUNT]],
            [
                describe_bubble(bubble)
                for bubble in plot.frequent_inaccurate_bubbles[:MAX_EXAMPLE_COUNT]
            ],
        )
        for name, plot in _list_bubble_plots(study)
    ]
    coverage_charts = [
        (class_result, build_coverage_chart(class_result, study.size))
        for class_result in study.classes
    ]
    return StudyFigures(coverage_charts, bubbles, estimate_data_requirements(study))


def render_report_html(report: StudyReport) -> bytes:
    """Render `report` with its styles and scripts inlined, so that it needs no network."""
    static_directory = get_resource_directory("static")
    stylesheets = [
        static_directory / "css" / f"{name}.css" for name in ("base", "controls", "charts")
    ]
    page = template_environment.get_template("study/report.html").render(
        report=report,
        figures=build_study_figures(report.study),
        stylesheet="\n".join(stylesheet.read_text("utf-8") for stylesheet in stylesheets),
        plotly_script=PLOTLY_SCRIPT_PATH.read_text("utf-8"),
        charts_script=(static_directory / "js" / "charts.js").read_text("utf-8"),
    )
    return page.encode()


def build_report_files(report: StudyReport) -> dict[str, bytes]:
    """Return the contents of the HTML report and of its CSV files, keyed by file name."""
    study = report.study
    return {
        REPORT_FILE_NAME: render_report_html(report),
        "figure-1-corpus.csv": write_csv(_iter_corpus_rows(study)),
        "figure-1-model.csv": write_csv(_iter_model_rows(study)),
        "figures-2-and-3.csv": write_csv(_iter_bubble_rows(study)),
        "table-1.csv": write_csv([DataRequirement._fields, *estimate_data_requirements(study)]),
    }


def _list_bubble_plots(study: StudyResult) -> list[tuple[str, BubblePlot]]:
    """Return the plots with their class names, in the paper's order.

    The class with the most attested cells comes first, starting with the plots of its first
    dimension against the others.
    """
    classes = sorted(
        study.classes,
        key=lambda class_result: -sum(cell.tokens > 0 for cell in class_result.cells.values()),
    )
    return [
        (class_result.name, plot)
        for class_result in classes
        for plot in sorted(
            iter_bubble_plots(class_result),
            key=lambda plot: (class_result.axes.index(plot.x_axis), -len(plot.y_values)),
        )
    ]


def _iter_corpus_rows(study: StudyResult) -> Iterator[tuple[object, ...]]:
    yield "class", "lexeme", "per_thousand_words", "unit", "cell", "coverage"
    for class_result in study.classes:
        for verb in class_result.trajectories:
            for count, (cell, unit) in enumerate(verb.first_units.items(), 1):
                fraction = count / len(class_result.cells)
                yield class_result.name, verb.lexeme, verb.per_thousand_words, unit, cell, fraction


def _iter_model_rows(study: StudyResult) -> Iterator[tuple[object, ...]]:
    yield "class", "basis", "training_forms", "units", "coverage", "deviation", "dev_accuracy"
    for class_result in study.classes:
        basis = "measured" if class_result.measured else "estimated"
        for score in class_result.scores:
            form_count = score.training_forms
            unit_count = round(study.size.convert_forms_to_units(form_count))
            dev_accuracy = study.dev_accuracy[form_count]
            yield (
                class_result.name,
                basis,
                form_count,
                unit_count,
                score.coverage,
                score.deviation,
                dev_accuracy,
            )


def _iter_bubble_rows(study: StudyResult) -> Iterator[tuple[object, ...]]:
    yield "class", "x_dimension", "y_dimension", "x", "y", "token_share", "accuracy", "possible"
    for name, plot in _list_bubble_plots(study):
        row_prefix = name, plot.x_axis.name, plot.y_axis.name
        yield from ((*row_prefix, *bubble, True) for bubble in plot.bubbles)
        yield from ((*row_prefix, *pair, None, None, False) for pair in plot.impossible_pairs)
