import csv
import io
import json

from plotly.graph_objects import Figure

from app.reports.study_report import build_report_files, build_study_figures
from tests.support.sample_study import MARKUP_LEXEME, REPORT, STUDY


def test_charts_are_valid_plotly_figures():
    figures = build_study_figures(STUDY)
    coverage_figure, bubble_figure = (
        Figure(json.loads(chart.json))
        for chart in (figures.coverage_charts[0][1], figures.bubbles[0].chart)
    )
    assert coverage_figure.data[-1].x == (2000, 3000, 4000)
    assert bubble_figure.layout.yaxis.categoryarray == ("&lt;b&gt;IMP", "FUT", "PST")


def test_csv_export_escapes_formula_in_lexeme():
    text = build_report_files(REPORT)["figure-1-corpus.csv"].decode("utf-8-sig")
    rows = [
        (row["lexeme"], row["unit"], row["coverage"]) for row in csv.DictReader(io.StringIO(text))
    ]
    assert rows == [(f"'{MARKUP_LEXEME}", "2000", "0.2"), (f"'{MARKUP_LEXEME}", "4000", "0.4")]
