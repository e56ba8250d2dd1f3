import json

import pytest
from plotly.graph_objects import Figure

from app.demo.corpus import generate_wugish_files
from app.errors import UserError
from app.events.texts import TextUse
from app.services.models.forecasts import build_forecast, build_growth_charts
from app.services.models.learning_curve import LEARNING_CURVE_JOB
from app.services.models.training import CALIBRATION_JOB, QUICK_MODEL_JOB
from app.services.queries.summary import compute_class_coverage
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.cli_runner import run_cli


def test_empty_project_summary_prompts_for_text(empty_project):
    forecast = build_forecast(get_snapshot(empty_project))
    assert forecast.classes == [] and "Add a glossed text" in forecast.summary


def test_fully_covered_class_forecasts_no_new_cells(project):
    forecast = build_forecast(get_snapshot(project), 10)
    (class_forecast,) = forecast.classes
    assert "no new cells" in forecast.summary
    assert (
        class_forecast.attested,
        class_forecast.low,
        class_forecast.high,
        class_forecast.chance_of_new,
    ) == (6, 6, 6, 0)
    assert (class_forecast.verb.lexeme, class_forecast.verb.attested) == ("go", 3)
    assert 3 < class_forecast.verb.expected <= 6


def test_single_text_forecast_has_warning_and_unknown_full_coverage(empty_project):
    toy.upload_files(empty_project, {"story.eaf": toy.build_eaf(toy.STORY_SENTENCES)})
    forecast = build_forecast(get_snapshot(empty_project))
    assert "Doubling the corpus (another 8 units" in forecast.summary
    assert "single text" in forecast.summary
    assert forecast.classes[0].needs[-1].verdict == "unknown"


def test_elicited_text_does_not_change_forecast(project):
    expected_forecast = build_forecast(get_snapshot(project), 4, "eat")
    elicited_content = toy.build_eaf(["eat 2SG FUT", "eat 3SG FUT", "eat 1SG PST"], speaker="EF")
    toy.upload_files(project, {"asked.eaf": elicited_content}, use=TextUse.ELICITED)
    assert build_forecast(get_snapshot(project), 4, "eat") == expected_forecast


@pytest.mark.parametrize("scale_factor", [0.5, -1, 1e6, float("nan")])
def test_out_of_range_scale_factor_raises_user_error(project, scale_factor):
    with pytest.raises(UserError, match="1 to 1,000 times"):
        build_forecast(get_snapshot(project), scale_factor)


def test_cli_json_has_documented_keys(project):
    (class_forecast,) = json.loads(run_cli("forecast", "toy", "--times", 4, "--json").stdout)[
        "classes"
    ]
    assert [class_forecast[key] for key in ("name", "attested", "expected", "low", "high")] == [
        "plain",
        6,
        6,
        6,
        6,
    ]


def test_learning_curve_enables_model_forecast(empty_project):
    toy.upload_files(empty_project, dict(generate_wugish_files(scale=0.007)))
    toy.run_jobs(empty_project, [QUICK_MODEL_JOB, CALIBRATION_JOB, LEARNING_CURVE_JOB])
    snapshot = get_snapshot(empty_project)
    class_forecast = build_forecast(snapshot, 4).classes[0]
    class_coverage = compute_class_coverage(snapshot)[0]
    assert (
        class_coverage.corpus_coverage
        <= class_forecast.model.today
        <= class_forecast.model.expected
        <= 1
    )
    figure = Figure(json.loads(build_growth_charts(snapshot, 30)[class_forecast.name].json))
    (model_trace,) = (trace for trace in figure.data if trace.mode == "lines+markers")
    assert model_trace.x[-1] == snapshot.analysis.counted_corpus.unit_count
    assert figure.layout.shapes[-1].label.text == "speculation"
