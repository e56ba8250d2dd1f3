"""A form keeps its status in every view, filter and export, and a download equals its page.

The modes, styles, layouts and formats come from the application's enums, so a new one is tested.
"""

import csv
import io
import json
import re
from dataclasses import dataclass
from itertools import product
from urllib.parse import unquote
from zipfile import ZipFile

import pycldf
import pytest
from fastapi.testclient import TestClient
from lxml import etree, html
from python_calamine import CalamineWorkbook

from app.coverage.attestation import FormStatus
from app.inflection import registry
from app.project import Project
from app.reports.grid.layout import AxisPosition
from app.reports.grid.slots import DisplayMode, DisplayStyle
from app.reports.grid.tables import TABLE_WRITERS
from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB
from app.services.exports.datasets import ExportFormat
from app.services.projects import create_project, open_store
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.paralex_package import read_zipped_tables
from tests.support.shared_server import create_workerless_app
from tests.support.status_project import (
    CALIBRATION,
    MISMATCH_CELL,
    PREDICTED_CELL,
    REJECTED_GUESS_CELL,
    ConcatenativeModel,
    answer_cell,
    populate_status_project,
)

API = "/api/projects/toy"
EVIDENCE = (
    # Cell, form, status, and the (speaker, text) of each source. A sheet has no text.
    ("subject=1SG;tam=PST", "nakinta", "attested", [("AB", "story.eaf"), ("CD", "song.eaf")]),
    ("subject=3SG;tam=PST", "yokinta", "attested", [("AB", "story.eaf")]),
    ("subject=2SG;tam=FUT", "kikinmu", "attested", [("AB", "story.eaf")]),
    ("subject=3SG;tam=HAB", "yokinzo", "elicited", [("CD", "list.eaf")]),
    ("subject=2SG;tam=PST", "kikinta", "elicited", [("EF", None)]),
    ("subject=1SG;tam=FUT", "nakinmu", "accepted", [("AB", None)]),
    ("subject=1SG;tam=PST", "nakinte", "accepted", [("CD", None)]),
    ("subject=2SG;tam=PST", "kikinte", "rejected", [("AB", None)]),
    ("subject=1SG;tam=HAB", "", "rejected", [("CD", None)]),
    (REJECTED_GUESS_CELL, "yokinmu", "rejected", [("EF", None)]),
)
FILTERS = (
    {},
    *({"speaker": speaker} for speaker in ("AB", "CD", "EF")),
    *({"text": text} for text in ("song.eaf", "list.eaf")),
    {"speaker": "AB", "text": "song.eaf"},
)
LAYOUTS = (["columns", "rows"], *(["rows", position.value] for position in AxisPosition))
MODE_NAMES = {
    "both": "Corpus and model",
    "corpus": "Corpus",
    "model": "Model",
    "differences": "Where they differ",
}


@dataclass
class Scenario:
    project: Project
    client: TestClient
    is_calibrated: bool

    def list_evidence(self, speaker=None, text=None):
        """Return the expected (cell, form, status) triples under a filter."""
        return {
            (cell, form, status)
            for cell, form, status, sources in EVIDENCE
            if any(speaker in (None, s) and text in (None, t) for s, t in sources)
        }

    def fetch_response(self, path, **query):
        return self.client.get(path, params=query).raise_for_status()

    def fetch_page(self, path="paradigm", **query):
        return html.fromstring(self.fetch_response(f"/p/toy/{path}", **query).text)

    def assert_statuses(self, triples, expected_evidence):
        """Assert that `triples` are `expected_evidence`, plus predictions of other forms."""
        assert {triple for triple in triples if triple[2] != "predicted"} == expected_evidence
        evidence = {(cell, form) for cell, form, _ in self.list_evidence()}
        for cell, form, status in triples:
            assert status != "predicted" or not {(cell, form), (cell, "")} & evidence


@pytest.fixture(scope="module", autouse=True)
def use_trivial_model():
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(registry, "load_model", lambda path: ConcatenativeModel())
        yield


def build_scenario(store, is_calibrated):
    project = create_project(store, "toy")
    populate_status_project(project, CALIBRATION if is_calibrated else None)
    client = TestClient(create_workerless_app(store), base_url="http://127.0.0.1")
    return Scenario(project, client, is_calibrated)


@pytest.fixture(scope="module", params=[False, True], ids=["uncalibrated", "calibrated"])
def scenario(request, tmp_path_factory):
    """Shared by the tests of this module, which must not record events in it."""
    store = open_store(tmp_path_factory.mktemp("data"))
    yield build_scenario(store, request.param)
    store.close()


def parse_page_slot(element):
    """Return the (text, status, note) of each line of the grid slot `element`, as it is read."""
    markup = html.tostring(element, encoding="unicode", with_tail=False)
    lines = []
    for line in filter(None, re.sub(r"</?td[^>]*>", "", markup).split("<br>")):
        text, note = (
            re.sub(r"<[^>]+>", "", part).strip() for part in line.partition("<small>")[::2]
        )
        if "<bdi>" not in line:
            lines.append((f"{text} {note}".strip(), None, ""))
        elif text.startswith("?"):
            lines.append((text[1:], "predicted", note))
        else:
            status = "attested" if note.isdigit() else note.split()[0]
            assert text.startswith("*") == (status == "rejected")
            lines.append((text.removeprefix("*"), status, ""))
    return lines


def parse_download_slot(text):
    """Return the lines of a downloaded table's cell, in the format of `parse_page_slot`."""
    lines = []
    for line in filter(None, re.split(r", (?![^(]*\))", text)):
        if match := re.fullmatch(r"\(predicted(?:, (.+))?: (.+)\)", line):
            lines.append((match[2], "predicted", match[1] or ""))
        elif match := re.fullmatch(r"\*?(\w*) \((\w+).*\)", line):
            lines.append((match[1], match[2], ""))
        elif re.fullmatch(r"[a-z]{2,}", line):
            lines.append((line, "attested", ""))
        else:
            lines.append((line.strip("()"), None, ""))
    return lines


def parse_download(extension, content):
    """Return the captions of a downloaded grid, and the text of each cell that is no heading."""
    text = content.decode("utf-8-sig")
    match extension:
        case "csv":
            blocks = [list(csv.reader(block.splitlines())) for block in text.strip().split("\n\n")]
            tables = [
                (caption, [[value.removeprefix("'") for value in row] for row in rows])
                for (caption,), *rows in blocks
            ]
        case "html":
            tables = [
                (table.getprevious().text, [[cell.text or "" for cell in row] for row in table])
                for table in html.fromstring(text).iter("table")
            ]
        case "tex":
            text = re.sub(r"\{([*/])\}", r"\1", text).replace(r"\%", "%")
            tables = [
                (
                    re.search(r"\\caption\{(.*)\}", block)[1],
                    [row.split(" & ") for row in re.findall(r"^(.*) \\\\", block, re.MULTILINE)],
                )
                for block in text.strip().split("\n\n")
            ]
        case _:
            pytest.fail(f"parse_download has no parser for extension={extension!r}")
    cells = [value for _, rows in tables for row in rows[1:] for value in row[1:]]
    return [caption for caption, _ in tables], cells


def read_grid(page):
    """Return the (cell, form, status, note) of each form in the grid of `page`."""
    return {
        (element.get("data-cell"), form, status, note)
        for element in page.xpath("//td[@data-cell]")
        for form, status, note in parse_page_slot(element)
        if status
    }


def read_entries(cells):
    return {
        (cell["cell"], entry["form"], entry["status"])
        for cell in cells
        for entry in cell["entries"]
    }


def test_scenario_has_form_of_each_status(scenario):
    grid = read_grid(scenario.fetch_page(lexeme="go"))
    assert {status for _, _, status, _ in grid} == set(FormStatus)


@pytest.mark.parametrize("mode", DisplayMode)
def test_grid_keeps_statuses_under_every_filter(scenario, mode):
    for grid_filter in FILTERS:
        evidence = scenario.list_evidence(**grid_filter)
        grid = read_grid(scenario.fetch_page(lexeme="go", show=mode.value, **grid_filter))
        # The Model view repeats a known form that the model produces, and then gives its status.
        repeated = {line for line in grid if "also" in line[3]}
        assert {(c, f, re.search(r"also (\w+)", n)[1]) for c, f, _, n in repeated} <= evidence
        triples = {line[:3] for line in grid - repeated}
        predicted_cells = {cell for cell, _, status, _ in grid if status == "predicted"}
        expected_evidence = {
            DisplayMode.BOTH: evidence,
            DisplayMode.CORPUS: evidence,
            DisplayMode.MODEL: {triple for triple in evidence if triple[2] == "rejected"},
            DisplayMode.DIFFERENCES: {item for item in evidence if item[0] == MISMATCH_CELL},
        }[mode]
        scenario.assert_statuses(triples, expected_evidence)
        assert (PREDICTED_CELL in predicted_cells) == (mode in ("both", "model"))


def test_filter_marks_cells_that_only_others_filled(scenario):
    page = scenario.fetch_page(lexeme="go", speaker="EF")
    own_cells = {cell for cell, *_ in scenario.list_evidence(speaker="EF")}
    expected_cells = {cell for cell, *_ in scenario.list_evidence()} - own_cells
    assert set(page.xpath("//td[. = 'elsewhere']/@data-cell")) == expected_cells
    assert page.xpath("//select[@name = 'speaker']/option/@value") == ["", "AB", "CD", "EF"]


def test_class_grid_keeps_statuses(scenario):
    for grid_filter in FILTERS:
        grid = read_grid(scenario.fetch_page(verb_class="plain", show="model", **grid_filter))
        evidence = scenario.list_evidence(**grid_filter)
        shown = {line[:3] for line in grid if "kin" in line[1]}
        assert shown <= {triple for triple in evidence if triple[2] != "rejected"}
        assert shown >= {triple for triple in evidence if triple[0] == "subject=3SG;tam=HAB"}


def test_heat_map_has_symbol_for_each_status(scenario):
    page = scenario.fetch_page(lexeme="go", style="heat", show="corpus")
    # The rows are PST, FUT and HAB, and the columns 1SG, 2SG and 3SG.
    expected = ["3 +", "e *", "1", "+", "1", "*", "*", "", "e"]
    assert [element.text_content() for element in page.xpath("//td[@data-cell]")] == expected


def test_collapsed_grid_counts_cells_by_status(scenario):
    page = scenario.fetch_page(lexeme="go", show="corpus", side=["collapsed", "rows"])
    assert [
        [text for text, *_ in parse_page_slot(slot)] for slot in page.xpath("//*[@id='grid']//td")
    ] == [
        ["2/3 attested", "1/3 elicited"],
        ["1/3 attested", "1/3 accepted guess", "1/3 rejected"],
        ["1/3 elicited", "1/3 rejected"],
    ]


@pytest.mark.parametrize(("mode", "style"), list(product(DisplayMode, DisplayStyle)))
def test_download_equals_page_and_names_its_view(scenario, mode, style):
    views = [*((f, layout) for f in FILTERS[:2] for layout in LAYOUTS), *product(FILTERS[2:], [[]])]
    for grid_filter, layout in views:
        query = {"show": mode.value, "style": style.value, "side": layout, **grid_filter}
        page = scenario.fetch_page(lexeme="go", **query)
        page_slots = list(map(parse_page_slot, page.xpath("//*[@id='grid']//td")))
        urls = page.xpath("//*[@id='take']//a/@href")
        assert len(urls) == len(TABLE_WRITERS)
        names = [f"{MODE_NAMES[mode]} view"]
        names += [value.removesuffix(".eaf") for value in grid_filter.values()] or ["all speakers"]
        for url in urls:
            response = scenario.client.get(url).raise_for_status()
            filename = unquote(response.headers["Content-Disposition"])
            captions, cells = parse_download(filename.rpartition(".")[2], response.content)
            assert list(map(parse_download_slot, cells)) == page_slots, url
            assert all(name in label for name in names for label in (filename, *captions)), url


def test_class_download_ignores_mode_like_its_page(scenario):
    query = {"verb_class": "plain", "format": "csv"}
    downloads = {
        scenario.fetch_response(f"{API}/paradigm/table", show=mode.value, **query).text
        for mode in DisplayMode
    }
    assert len(downloads) == 1
    assert "nakinmu (accepted guess)" in downloads.pop()


def test_cell_detail_keeps_statuses_under_every_filter(scenario):
    cells = [*{cell for cell, *_ in scenario.list_evidence()}, PREDICTED_CELL]
    for grid_filter in FILTERS:
        evidence = scenario.list_evidence(**grid_filter)
        details = [
            scenario.fetch_response(
                f"{API}/paradigm/cell", lexeme="go", cell=cell, **grid_filter
            ).json()
            for cell in cells
        ]
        scenario.assert_statuses(read_entries(details), evidence)
        known = {triple[:2] for triple in evidence if triple[2] != "rejected"}
        guesses = {(detail["cell"], form) for detail in details for form, _ in detail["guesses"]}
        scenario.assert_statuses({(*guess, "predicted") for guess in guesses - known}, set())
        for cell, form, status in evidence:
            panel = scenario.fetch_page("paradigm/cell", lexeme="go", cell=cell, **grid_filter)
            lines = panel.xpath("//h3[. = 'From speakers']/following-sibling::ul[1]/li")
            (note,) = (line[1].text for line in lines if line[0].text.lstrip("*") == form)
            assert [name for name in FormStatus if name in note] == [status]


def test_cell_detail_sorts_texts(scenario):
    detail = scenario.fetch_response(
        f"{API}/paradigm/cell", lexeme="go", cell="subject=1SG;tam=PST"
    ).json()
    assert detail["filling"][1][0]["texts"] == ["song.eaf", "story.eaf"]


def test_api_lists_statuses(scenario):
    cells = scenario.fetch_response(f"{API}/paradigm", lexeme="go").json()["cells"]
    scenario.assert_statuses(read_entries(cells), scenario.list_evidence())
    summaries = {cell["cell"]: (cell["state"], cell["forms"]) for cell in cells}
    assert summaries["subject=1SG;tam=PST"] == ("attested", ["nakinta"])
    assert summaries["subject=1SG;tam=FUT"] == ("accepted", ["nakinmu"])
    assert summaries["subject=1SG;tam=HAB"] == ("rejected", [])
    assert summaries[REJECTED_GUESS_CELL] == ("predicted", ["yokinmi"])


def test_paradigm_command_keeps_statuses(scenario, monkeypatch):
    monkeypatch.setenv("PARAQUEST_DATA", str(scenario.project.store.directory))
    monkeypatch.setenv("COLUMNS", "200")
    expected = scenario.fetch_response(f"{API}/paradigm", lexeme="go").json()
    assert json.loads(run_cli("paradigm", "toy", "go", "--json").stdout) == expected
    table = run_cli("paradigm", "toy", "go").stdout
    for cell, form, status in scenario.list_evidence():
        (row,) = (line for line in table.splitlines() if cell in line)
        assert f"{form} ({status})" in row or re.search(rf"{status}\W+{form}", row)
    assert ("%" in table) == scenario.is_calibrated
    assert ("too little data" in table) != scenario.is_calibrated


def read_export(export_format, content, directory):
    """Return the (cell, form, status) triples of 'go' in an export."""
    match export_format:
        case ExportFormat.VERBS | ExportFormat.XLSX:
            if export_format is ExportFormat.XLSX:
                workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
                header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
            else:
                header, *rows = csv.reader(content.decode().splitlines(), delimiter="\t")
            tokens = (dict(zip(header, row, strict=True)) for row in rows)
            return {(t["cell"], t["form"], t["evidence"]) for t in tokens if t["lexeme"] == "go"}
        case ExportFormat.UNIMORPH:
            pattern = r"^kin\t(\w+)\tV;(HAB;)?SG;(\d);?(PST|FUT)?;?(\w*)"
            text = content.decode().replace("LGSPEC99", "ELICITED")
            return {
                (f"subject={person}SG;tam={tense or aspect[:-1]}", form, tag.lower() or "attested")
                for form, aspect, person, tense, tag in re.findall(pattern, text, re.MULTILINE)
            }
        case ExportFormat.PARADIGMS:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
            (header, *rows), (headings, *table_rows) = (
                workbook.get_sheet_by_index(index, load_merged_cells=False).to_python()
                for index in (0, 1)
            )
            forms = (dict(zip(header, row, strict=True)) for row in rows)
            triples = {(f["cell"], f["form"], f["status"]) for f in forms if f["lexeme"] == "go"}
            assert triples == {
                (f"subject={row[0]};tam={row[1]}", form, status)
                for row in table_rows
                for form, status, _ in parse_download_slot(row[headings.index("kin ‘go’")])
            }
            return triples
        case ExportFormat.PARALEX:
            tables = read_zipped_tables(content)
            cells = {row["cell_id"]: row["label"] for row in tables["cells"]}
            rows = [
                *(
                    {**row, "form": row["orth_form"].replace("#DEF#", "")}
                    for row in tables["forms"]
                ),
                *({**row, "form": row["rejected_form"]} for row in tables["rejected"]),
            ]
            return {
                (cells[row["cell"]], row["form"], row.get("epistemic_tag", "rejected"))
                for row in rows
                if row["lexeme"] == "kin"
            }
        case ExportFormat.FLEXTEXT:
            return {
                (
                    "subject={};tam={}".format(*word.findtext("item[@type='gls']").split("-go-")),
                    word.findtext("item[@type='txt']"),
                    "elicited" if "Elicited" in "".join(text.itertext()) else "attested",
                )
                for text in etree.fromstring(content)
                for word in text.xpath(".//word[.//morph/item = 'go']")
            }
        case ExportFormat.CLDF:
            ZipFile(io.BytesIO(content)).extractall(directory)
            dataset = pycldf.Dataset.from_metadata(next(directory.glob("*.json")))
            assert dataset.validate()
            (go_id,) = (row["ID"] for row in dataset["ParameterTable"] if row["Name"] == "go")
            for row in dataset["FormTable"]:
                assert row["State"] != "rejected"
                assert row["State"] in (row["Comment"] or "attested")
            return {
                (row["Cell"], row["Form"] or "", row["State"])
                for row in (*dataset["FormTable"], *dataset["rejected.csv"])
                if row["Parameter_ID"] == go_id
            }
    pytest.fail(f"read_export has no parser for export_format={export_format!r}")


@pytest.mark.parametrize("include_predictions", [False, True])
@pytest.mark.parametrize("export_format", sorted({*ExportFormat} - {ExportFormat.UNIMORPH_KEY}))
def test_export_keeps_statuses(scenario, export_format, include_predictions, tmp_path):
    query = {"format": export_format.value, "predictions": include_predictions}
    triples = read_export(
        export_format, scenario.fetch_response(f"{API}/export", **query).content, tmp_path
    )
    expected = {line[:3] for line in read_grid(scenario.fetch_page(lexeme="go"))}
    omitted_statuses = set() if include_predictions else {"predicted"}
    if export_format is ExportFormat.UNIMORPH:
        omitted_statuses |= {"rejected"} if include_predictions else {"rejected", "accepted"}
    elif export_format in (ExportFormat.VERBS, ExportFormat.XLSX, ExportFormat.FLEXTEXT):
        expected = {item[:3] for item in EVIDENCE if any(text for _, text in item[3])}
    assert triples == {triple for triple in expected if triple[2] not in omitted_statuses}


def test_probability_needs_calibration_and_unrejected_best_guess(scenario):
    def has_probability(cell):
        query = {"lexeme": "go", "cell": cell}
        (element,) = scenario.fetch_page(lexeme="go").xpath("//td[@data-cell = $cell]", cell=cell)
        guesses = scenario.fetch_response(f"{API}/paradigm/cell", **query).json()["guesses"]
        assert guesses
        (result,) = {
            "%" in element.text_content(),
            "%" in scenario.fetch_page("paradigm/cell", **query).text_content(),
            *(probability is not None for _, probability in guesses),
        }
        return result

    assert has_probability(PREDICTED_CELL) == scenario.is_calibrated
    assert not has_probability(REJECTED_GUESS_CELL)
    rows = scenario.fetch_response(
        f"{API}/export", format="unimorph", predictions=True
    ).text.splitlines()
    assert [
        row.split("\t")[1] for row in rows if row.startswith("kin") and not row.endswith("\t")
    ] == (["kikinzo"] if scenario.is_calibrated else [])


def test_page_and_download_explain_missing_probabilities(scenario):
    query = {"lexeme": "go", "cell": PREDICTED_CELL}
    page = scenario.fetch_page(**query)
    texts = [page.get_element_by_id(name).text_content() for name in ("grid", "cell")]
    texts.append(scenario.fetch_response(f"{API}/paradigm/table", format="csv", **query).text)
    assert {"too little data" in text for text in texts} == {not scenario.is_calibrated}


def test_elicitation_list_has_probabilities_only_if_calibrated(scenario):
    toy.run_jobs(scenario.project, [ELICITATION_SAMPLE_JOB])
    for scope in {}, {"lexeme": "go"}:
        items = scenario.fetch_response(f"{API}/elicit", **scope).json()["items"]
        page = scenario.fetch_page("elicit", guesses=True, **scope)
        assert all(item["guess"] for item in items)
        assert {
            *(item["probability"] is not None for item in items),
            *("% sure" in item["reason"] for item in items),
            "%" in page.get_element_by_id("list").text_content(),
        } == {scenario.is_calibrated}


def test_rejection_adds_nothing_to_model_coverage_and_is_not_offered_again(store):
    scenario = build_scenario(store, is_calibrated=True)

    def fetch_model_coverage():
        return scenario.fetch_response(f"{API}/coverage").json()["classes"][0]["model_coverage"]

    cells = scenario.fetch_response(f"{API}/paradigm", lexeme="go").json()["cells"]
    (predicted,) = (cell for cell in cells if cell["cell"] == PREDICTED_CELL)
    # Of nine cells, six are known, two have a rejection, and one is predicted.
    assert fetch_model_coverage() == pytest.approx((6 + predicted["probability"]) / 9)
    # The capital is a typing artifact, which must not keep the rejection from matching.
    answer_cell(scenario.project, PREDICTED_CELL, "*Kikinzo", "AB")
    assert fetch_model_coverage() == pytest.approx(6 / 9)

    answer_cell(scenario.project, PREDICTED_CELL, "?", "CD")
    *_, last_sheet = sorted(
        scenario.fetch_response(f"{API}/sheets").json(), key=lambda s: s["number"]
    )
    item = last_sheet["entries"][0]["item"]
    assert (item["guess"], item["probability"]) == (None, None)
