"""User input is escaped in every page and download that is reachable by routes and links."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from itertools import product
from urllib.parse import parse_qs, quote, urlencode, urljoin, urlsplit

import lxml.etree
import lxml.html
import pytest

from app.corpus.models import Morph, Text, Unit, Word
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.formats.elan.writer import write_elan
from app.grammar.scheme.models import Scheme
from app.services.exports.backups import create_backup
from app.services.job_registry import ALL_JOBS
from app.services.models.learning_curve import LEARNING_CURVE_JOB
from app.services.models.study import request_study
from app.services.models.training import FULL_MODEL_JOB
from app.services.projects import create_project, set_project_deleted
from app.state.snapshot import get_snapshot
from app.study.results import StudyOptions
from benchmarks.support.openapi import build_full_openapi_schema, get_sample_parameters
from tests.support import toy
from tests.support.sample_project import append_all_event_types
from tests.support.shared_server import SharedServer

MARKUP_NAME = "@1+1\"'><xss>{{1337*1337}}"
MARKUP_TEXT = MARKUP_NAME + r"\evil%"
INJECTED_ELEMENT_XPATH = "//*[local-name() = 'xss' or local-name() = 'f']"
FORMULA_PATTERN = re.compile(r"[=+@]|-(?![\d.]+$)")
STEMS = [*toy.STEMS.values(), *(stem[::-1] for stem in toy.STEMS.values())]


def build_markup_verb(stem, person, tense):
    prefix, suffix = toy.PERSONS[person], toy.TENSES.get(tense, "zo")
    root = (
        Morph(MARKUP_TEXT, MARKUP_TEXT, "verb")
        if stem == STEMS[0]
        else Morph(stem, stem * 2, "verb")
    )
    morphs = Morph(f"{prefix}-", person), root, Morph(f"-{suffix}", tense)
    return Word(root.form + prefix + suffix, morphs)


def build_markup_text(number):
    noun = Word(MARKUP_TEXT, (Morph(MARKUP_TEXT, MARKUP_TEXT, MARKUP_TEXT),))
    cells = [*product(toy.PERSONS, toy.TENSES), ("1SG", MARKUP_TEXT)]
    verbs = [build_markup_verb(stem, *cell) for stem in STEMS[:1] * 2 + STEMS for cell in cells]
    units = [
        Unit((noun, verb), MARKUP_TEXT, MARKUP_TEXT, MARKUP_TEXT, MARKUP_TEXT)
        for verb in verbs[number::3]
    ]
    return write_elan(Text("", (*units, Unit((Word(MARKUP_TEXT),), MARKUP_TEXT))))


@pytest.fixture
def signed_in_client(store):
    shared_server = SharedServer(store)
    client = shared_server.create_signed_in_client(MARKUP_NAME)
    client.post("/account/tokens", data={"label": MARKUP_NAME})
    set_project_deleted(create_project(store, f"{MARKUP_NAME} deleted"), True)
    return client


@pytest.fixture
def markup_project(store):
    project = create_project(store, MARKUP_NAME)
    toy.upload_files(project, {f"{MARKUP_NAME}{n}.eaf": build_markup_text(n) for n in range(3)})
    dimensions = {
        f"{MARKUP_TEXT}s": {
            "values": list(toy.PERSONS),
            "roles": "S",
            "long_names": {"1SG": MARKUP_TEXT},
        },
        f"{MARKUP_TEXT}t": {
            "values": ["PST", "FUT", "IMP", "COND"],
            "long_names": {"PST": MARKUP_TEXT},
        },
    }
    classes = {MARKUP_TEXT: {"dimensions": list(dimensions)}}
    scheme = {"words": {"categories": "verb"}, "dimensions": dimensions, "classes": classes}
    append_event(project, SchemeChangeEvent(scheme=Scheme.model_validate(scheme)))
    append_all_event_types(project, MARKUP_TEXT)
    request_study(get_snapshot(project), StudyOptions())
    toy.run_jobs(
        project, [job for job in ALL_JOBS if job not in (FULL_MODEL_JOB, LEARNING_CURVE_JOB)]
    )
    toy.upload_files(project, {f"{MARKUP_NAME}.eaf": b"<ANNOTATION_DOCUMENT><xss>"})
    create_backup(store)
    return project


def iter_get_urls(app, sample_values):
    """Yield URLs for each GET route: every combination of choices, and markup in each field."""
    schema = build_full_openapi_schema(app)
    for path, methods in schema["paths"].items():
        fields = [
            parameter
            for parameter in methods.get("get", {}).get("parameters", [])
            if parameter["in"] == "query"
        ]
        path = path.replace("{project}", quote(sample_values["project"], safe=""))
        default_query = {
            field["name"]: sample_values[field["name"]]
            for field in fields
            if field["name"] in sample_values
        }
        choices_by_name = {
            field["name"]: field_choices
            for field in fields
            if (field_choices := list_choices(field["schema"], schema))
        }
        queries = [
            default_query | dict(zip(choices_by_name, combination, strict=True))
            for combination in product(*choices_by_name.values())
        ]
        queries += [queries[0] | {field["name"]: MARKUP_TEXT} for field in fields]
        if "get" in methods:
            yield from (f"{path}?{urlencode(query)}" for query in [{}, *queries])


def list_choices(field, schema):
    definition = schema["components"]["schemas"].get(
        field.get("$ref", "").rpartition("/")[2], field
    )
    return [False, True] if field.get("type") == "boolean" else definition.get("enum")


def find_escaping_errors(name, content, is_dataset=False):
    """List the unescaped input in `content`. `name` is its file name or its media type.

    A dataset is read by programs, for which an apostrophe before a formula would be a letter.
    """
    if content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as files:
            member_names = [
                member for member in files.namelist() if not member.startswith("sources/")
            ]
            return [
                f"{member}: {error}"
                for member in member_names
                for error in find_escaping_errors(member, files.read(member), is_dataset)
            ]
    text = content.decode("utf-8-sig", "replace")
    errors = ["a template ran"] if "1787569" in text else []
    if name.endswith("html"):
        page = lxml.html.document_fromstring(content + b"<p>")
        errors += ["markup"] * (
            "<xss" in text or bool(page.xpath("//@*[starts-with(name(), 'on')]"))
        )
        charts = page.xpath("//@data-chart")
        errors += ["markup in a chart"] * any(
            re.search(r"(<|\\u003c)xss", chart) for chart in charts
        )
    elif name.endswith(("xml", "eaf")):
        errors += ["markup or a formula"] * bool(
            lxml.etree.XML(content).xpath(INJECTED_ELEMENT_XPATH)
        )
    elif name.endswith(("csv", "tsv", "tab-separated-values")) and not is_dataset:
        rows = csv.reader(io.StringIO(text), delimiter="," if name.endswith("csv") else "\t")
        errors += [
            f"formula {cell}" for row in rows for cell in row if FORMULA_PATTERN.match(cell)
        ][:1]
    elif name.endswith("tex"):
        errors += ["a LaTeX command"] * (r"\evil" in text or "{{1337" in text)
    return errors


def iter_linked_requests(url, page):
    """Yield a request for each link of `page`, and for each form with markup in its text fields."""
    root = lxml.html.document_fromstring(page + b"<p>")
    for link in root.xpath("//a/@href"):
        yield "GET", urljoin(url, link), {}
    for form in root.xpath("//form[@method = 'post']"):
        text_field_names = form.xpath(
            ".//input[not(@type) or @type = 'text']/@name | .//textarea/@name"
        )
        submit_button = [
            (button.get("name"), button.get("value"))
            for button in form.xpath(".//button[@name]")[:1]
        ]
        fields = defaultdict(list)
        for name, value in form.form_values() + submit_button:
            fields[name].append(MARKUP_TEXT if name in text_field_names else value)
        if text_field_names:
            yield "POST", urljoin(url, form.get("action", "")), fields


def get_request_signature(method, url, fields):
    parts = urlsplit(url)
    return (
        method,
        parts.path,
        frozenset([*parse_qs(parts.query), *fields]),
        str(fields.get("action")),
    )


@pytest.mark.filterwarnings("ignore:Duplicate Operation ID")
def test_user_input_is_escaped_in_every_page_chart_and_export(signed_in_client, markup_project):
    pending_requests = [
        ("GET", url, {})
        for url in iter_get_urls(signed_in_client.app, get_sample_parameters(markup_project))
    ]
    seen_signatures, errors, checked_types = (
        {get_request_signature(*request) for request in pending_requests},
        {},
        set(),
    )
    for method, url, fields in pending_requests:
        response = signed_in_client.request(
            method, url, data=fields, headers={"Accept": "text/html"}, follow_redirects=True
        )
        media_type = response.headers.get("Content-Type", "").partition(";")[0]
        media_type = (
            "tex" if re.search("=(gb4e|ExPex)", url) and response.is_success else media_type
        )
        is_dataset = bool(re.search("/export.*format=(cldf|paralex|unimorph)", url))
        errors[method, url] = (
            find_escaping_errors(media_type, response.content, is_dataset)
            + ["5xx"] * response.is_server_error
        )
        checked_types |= (
            {media_type} if b"1337" in response.content or response.content[:2] == b"PK" else set()
        )
        for request in (
            iter_linked_requests(url, response.content) if media_type == "text/html" else ()
        ):
            if (
                request[1].startswith("/")
                and get_request_signature(*request) not in seen_signatures
            ):
                seen_signatures.add(get_request_signature(*request))
                pending_requests.append(request)
    assert {"text/html", "text/csv", "application/zip", "tex"} <= checked_types
    assert sum(method == "POST" for method, _ in errors) > 10
    assert {request: messages for request, messages in errors.items() if messages} == {}


def test_escaping_check_detects_unescaped_input_in_each_format():
    unescaped = {"a.html": "<p>{}", "a.eaf": "<a><xss/></a>", "a.csv": "a,{}", "a.tex": "{}"}
    for name, template in unescaped.items():
        assert find_escaping_errors(name, template.format(MARKUP_TEXT).encode()), name
