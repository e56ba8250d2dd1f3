"""A finished study small enough to verify by hand. Its labels contain HTML, to test escaping."""

from datetime import date

from app.grammar.scheme.cells import ParadigmAxis
from app.reports.study_report import StudyReport
from app.study.results import (
    CellResult,
    CorpusSize,
    CoverageScore,
    StudyOptions,
    StudyResult,
    VerbClassResult,
    VerbTrajectory,
)

MARKUP_LEXEME = "=<img src=x onerror=alert(1)>"
CELL_RESULTS = {
    "actor=1SG;tam=PST": CellResult(tokens=50, accuracy=0.2),
    "actor=2|3SG;tam=PST": CellResult(tokens=30, accuracy=0.4),
    "actor=1SG;tam=FUT": CellResult(tokens=15, accuracy=0.5),
    "actor=2|3SG;tam=FUT": CellResult(tokens=5, accuracy=0.6),
    "actor=2SG;tam=<b>IMP": CellResult(tokens=0, accuracy=1),
}
PLAIN_CLASS_STUDY = VerbClassResult(
    name="plain",
    axes=(
        ParadigmAxis("actor", ("1SG", "2SG", "3SG"), {"2|3SG": ("2SG", "3SG")}),
        ParadigmAxis("tam", ("PST", "FUT", "<b>IMP")),
    ),
    cells=CELL_RESULTS,
    trajectories=[
        VerbTrajectory(
            lexeme=MARKUP_LEXEME,
            per_thousand_words=2,
            first_units=dict(zip(CELL_RESULTS, (2000, 4000), strict=False)),
        ),
    ],
    tested_verbs=["wug"],
    measured=True,
    is_sole_verb=False,
    scores=[
        CoverageScore(training_forms=100 * step, coverage=step / 20, deviation=0.02)
        for step in (1, 2, 3)
    ],
)
STUDY = StudyResult(
    options=StudyOptions(seed=7),
    size=CorpusSize(texts=9, units=5000, words=20_000, forms=500, dev=100),
    dev_accuracy={100: 0.1, 200: 0.2, 300: 0.3},
    classes=[PLAIN_CLASS_STUDY],
)
REPORT = StudyReport(
    project="toy",
    invented=True,
    drafted=False,
    revision=12,
    data_stamp="",
    day=date(2023, 5, 6),
    study=STUDY,
)
