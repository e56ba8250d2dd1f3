"""Sends at least one request to each API route that modifies a project, and times it.

A page's form calls the same service as its API route, so forms are not timed separately.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import httpx2

from app.elicitation.sheet_io.writer import format_row_id
from app.grammar.labeling.models import TAM
from app.project import Project
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.openapi import get_sample_parameters

API_PREFIX = "/api/projects/{project}"
NEW_TEXT_KEY = "new.txt"
UNKNOWN_LABEL = "ZZZ"


class WriteWorkload:
    """A sequence of writes to `project`, which must have a sheet 1 with at least three items."""

    def __init__(self, client: httpx2.Client, project: Project) -> None:
        self._client = client
        self._project = project
        self._sample_parameters = get_sample_parameters(project)
        self.seconds_by_route: dict[tuple[str, str], float] = {}
        """By method and route, the duration of the first write plus a load of the overview page."""

    def send_all_writes(self) -> None:
        for send_group in (
            self._edit_sheets,
            self._separate_speakers,
            self._edit_scheme,
            self._edit_texts,
            self._resolve_review_items,
            self._correct_gloss_errors,
            self._administer_project,
        ):
            send_group()

    def _send_timed_write(
        self,
        method: str,
        route: str,
        path_params: Mapping[str, object] = {},
        **request_options: Any,
    ) -> Any:
        route = route if route.startswith("/") else f"{API_PREFIX}/{route}".rstrip("/")
        url = route.format(**self._sample_parameters | dict(path_params))
        with Stopwatch() as stopwatch:
            response = self._client.request(method, url, **request_options)
            if response.is_error:
                raise RuntimeError(f"{method} {route}: {response.text}")
            self._client.get(f"/p/{self._project.name}/")
        self.seconds_by_route.setdefault((method, route), stopwatch.seconds)
        return response.json() if response.content else None

    def _send_get(self, route: str, **query: str | int) -> httpx2.Response:
        url = f"{API_PREFIX}/{route}".format(**self._sample_parameters)
        return self._client.get(url, params=query).raise_for_status()

    def _edit_sheets(self) -> None:
        self._send_timed_write(
            "put", "sheet/answer", params={"sheet": 1, "number": 1}, json={"answer": "wa"}
        )
        self._send_timed_write("delete", "sheet/item", params={"sheet": 1, "number": 2})
        sheet_content = self._send_get("sheet/file", sheet=1, format="csv").content
        self._send_timed_write("post", "answers", files={"file": ("sheet.csv", sheet_content)})
        self._send_timed_write("put", "elicit/accepted", json={"train": True})
        first_item, *other_items = self._send_get("elicit").json()["items"]
        self._send_timed_write("post", "sheets", json={"items": other_items})
        sheet_number = max(get_snapshot(self._project).sheets_by_number)
        cell = {
            "lexeme": first_item["lexeme"],
            "verb_class": first_item["class"],
            "cell": first_item["cell"],
        }
        self._send_timed_write("post", "sheet/items", params=cell | {"sheet": sheet_number})
        self._send_timed_write("delete", "sheet", params={"sheet": sheet_number})

    def _separate_speakers(self) -> None:
        """Upload two speakers' sheets under one file name, then keep both."""
        entry = get_snapshot(self._project).sheets_by_number[1].entries[2]
        row_id = format_row_id(entry.sheet, entry.number, entry.item)
        for form in "wo", "wu":
            sheet_file = ("speaker.csv", f"id,answer\n{row_id},{form}\n".encode())
            self._send_timed_write("post", "answers", files={"file": sheet_file})
        self._send_timed_write(
            "post", "answers/keep-both", params={"file": "speaker.csv"}, json={"speaker": "B"}
        )

    def _edit_scheme(self) -> None:
        self._send_timed_write("put", "scheme/verb-labels", json={"labels": None})
        label_change = {"label": self._find_inflectional_label(), "kind": "derivation"}
        self._send_timed_write("patch", "labels", json={"labels": [label_change]})
        self._send_timed_write("patch", "labels", json={"labels": [label_change | {"kind": ""}]})
        question = self._send_get("review/questions").json()[0]
        answer = {"key": question["key"], "answer": question["answers"][0]["text"]}
        for route in "review/preview/answer", "review/answer":
            self._send_timed_write("post", route, json=answer)
        self._send_timed_write("post", "problems/dismiss", json={"code": "unsure_labels"})
        self._send_timed_write("post", "scheme/accept")
        abbreviations = f"{label_change['label']} = a tense of its own".encode()
        self._send_timed_write("post", "labels/file", files={"file": ("list.txt", abbreviations)})
        for route in "labels/apply/preview", "labels/apply":
            self._send_timed_write("post", route)
        for route in "scheme/preview", "scheme":
            self._send_timed_write("post", route, json={"yaml": self._send_get("scheme/yaml").text})
        self._send_timed_write("put", "letters", json={"old": "ÿ", "new": "y"})

    def _edit_texts(self) -> None:
        form, text_params = self._find_attested_verb()["form"], {"key": NEW_TEXT_KEY}
        self._send_timed_write(
            "post", "texts", files={"files": (NEW_TEXT_KEY, f"{form} {form} wug".encode())}
        )
        token = {"word": form, "place": asdict(TokenPosition(NEW_TEXT_KEY, 0, 0))}
        self._send_timed_write(
            "post", "suggestions/accept", json=token | {"analysis": self._find_attested_verb()}
        )
        token["place"] = asdict(TokenPosition(NEW_TEXT_KEY, 0, 1))
        self._send_timed_write("post", "suggestions/reject", json=token)
        self._send_timed_write("put", "text/place", params=text_params, json={"place": 1})
        self._send_timed_write(
            "put", "text/recording", params=text_params, files={"file": ("new.wav", b"RIFF")}
        )
        for last_word in "wo", "wu":
            list_file = ("list.txt", f"wa wa\nwi wi\n{last_word}\n".encode())
            report = self._send_timed_write("post", "texts", files={"files": list_file})
        self._send_timed_write(
            "post", "source/keep-both", params={"id": report["files"][0]["source"]}
        )
        self._send_timed_write("patch", "roles", json={"no such tier": "glosses"})

    def _resolve_review_items(self) -> None:
        """Gloss a word of the new text with `UNKNOWN_LABEL`, then resolve that in review."""
        token_params = asdict(TokenPosition(NEW_TEXT_KEY, 0, 2))
        verb_categories = get_snapshot(self._project).analysis.scheme.words.categories or ("v",)
        lines = {"form": "wuga", "segmented": "wug-a", "gloss": f"wug-{UNKNOWN_LABEL}"}
        self._send_timed_write(
            "put",
            "word",
            params=token_params,
            json={"analysis": lines | {"category": verb_categories[0]}},
        )
        cause = self._find_cause(UNKNOWN_LABEL)
        replacement = {"reason": cause["reason"], "old": UNKNOWN_LABEL, "new": UNKNOWN_LABEL * 2}
        for route in "review/preview/glosses", "review/glosses":
            self._send_timed_write("post", route, json=replacement)
        cause = self._find_cause(UNKNOWN_LABEL * 2)
        quick_fix = {"reason": cause["code"], "remedy": "classify_label:tam"}
        for route in "review/preview/remedy", "review/remedy":
            self._send_timed_write("post", route, json=quick_fix)
        self._send_timed_write(
            "post", "lexeme", json={"action": "rename", "lexeme": "wug", "name": "wag"}
        )
        self._send_timed_write(
            "put", "text/use", params={"key": NEW_TEXT_KEY}, json={"use": "left_out"}
        )
        orphaned_event = self._send_get("review/leftovers").json()[0]
        self._send_timed_write("post", "review/dismiss", json={"key": orphaned_event["key"]})

    def _correct_gloss_errors(self) -> None:
        verb = self._find_attested_verb()
        self._send_timed_write("post", "slips/irregular", json=verb)
        event_params = self._send_timed_write("post", "slips/form", json=verb | {"new_form": "wug"})
        self._send_timed_write("put", "history/{decision}", event_params, json={"undone": True})
        cells = get_snapshot(self._project).cell_spaces[verb["class"]].cells
        other_cell = next(cell for cell in cells if cell != verb["cell"])
        cell_correction = {"new_class": verb["class"], "new_cell": other_cell}
        self._send_timed_write("post", "slips/cell", json=verb | cell_correction)

    def _administer_project(self) -> None:
        self._send_timed_write("put", "model", json={"name": "transducer"})
        self._send_timed_write("post", "activity/retry")
        self._send_timed_write("post", "study", json={})
        self._send_timed_write("delete", "study")
        backup = self._send_timed_write("post", "backups")
        copy_params = {
            "project": self._send_timed_write("post", "backups/copy", json={"backup": backup})
        }
        self._send_timed_write("delete", "", copy_params)
        self._send_timed_write("post", "undelete", copy_params)
        text_params = {"key": NEW_TEXT_KEY}
        self._send_timed_write(
            "post", "text/erase", copy_params, params=text_params, json={"confirm": NEW_TEXT_KEY}
        )
        self._send_timed_write(
            "post", "erase", copy_params, json={"confirm": copy_params["project"]}
        )
        archive = {"archive": ("project.zip", self._send_get("archive").content)}
        self._send_timed_write("post", "/api/archives", files=archive, data={"name": "unpacked"})
        self._send_timed_write("post", "/api/projects", json={"name": "empty"})

    def _find_inflectional_label(self) -> str:
        """Return the most frequent label of TAM."""
        rows = get_snapshot(self._project).analysis.scheme_draft.labels
        return max((row for row in rows if row.dimension == TAM), key=lambda row: row.tokens).label

    def _find_attested_verb(self) -> dict[str, str]:
        """Return an attested form of the sample lexeme that equals its word's surface form."""
        analysis = get_snapshot(self._project).analysis
        verb = next(
            verb
            for word, verb in analysis.verb_tokens.placements.items()
            if verb.lexeme == self._sample_parameters["lexeme"] and verb.cell
            if verb.form == analysis.counted_corpus.vocabulary[word].form
        )
        return {
            "lexeme": verb.lexeme,
            "class": verb.verb_class,
            "cell": verb.cell,
            "form": verb.form,
        }

    def _find_cause(self, label: str) -> Any:
        """Return the first cause of unplaced tokens whose reason contains `label`."""
        page_count = self._send_get("review/causes").json()["pages"]
        pages = (self._send_get("review/causes", p=index + 1).json() for index in range(page_count))
        return next(cause for page in pages for cause in page["items"] if label in cause["reason"])
