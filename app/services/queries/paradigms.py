"""Fills the paradigm of one verb, or of a whole class, with known forms and predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass as json_dataclass

from app.coverage.attestation import (
    FormStatus,
    Paradigm,
    ParadigmKey,
    Paradigms,
    build_paradigms,
    pool_paradigms,
)
from app.coverage.cell_states import CellContent, CellForm, CellState, build_cell_content
from app.coverage.predictions import CellPrediction
from app.errors import NotFoundError
from app.grammar.scheme.cells import Cell, CellSpace
from app.inflection.features import build_query
from app.inflection.similarity import find_similar_examples
from app.services.models.predictions import (
    ModelStatus,
    ParadigmPredictions,
    get_model_status,
    list_most_frequent_keys,
    load_predictions,
)
from app.services.pagination import ResultPage
from app.services.queries.concordance import SearchQuery, find_matching_rows, list_filter_options
from app.services.queries.examples import InterlinearExample, paginate_examples
from app.services.queries.suggestion_queue import get_suggested_cells
from app.services.queries.summary import VerbCoverage, compute_verb_coverage
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class ParadigmView:
    space: CellSpace
    key: ParadigmKey | None
    """None for the pooled paradigm of the class, which has the forms of all of its verbs."""
    search: SearchQuery
    """The query that matches the paradigm's tokens."""
    cell_contents: Mapping[Cell, CellContent]
    model_status: ModelStatus
    predictions: ParadigmPredictions
    coverage: VerbCoverage | None
    filter_description: str
    """Names the speaker and the text of `search`. Empty if it has neither."""


@json_dataclass(frozen=True, slots=True)
class CellListItem:
    verb_class: Annotated[str, Field(serialization_alias="class")]
    cell: Cell
    state: CellState
    forms: list[str]
    """The forms that speakers produced, else those that they accepted, else the prediction."""
    probability: float | None
    """None unless the cell is predicted, with a calibrated probability."""
    entries: list[CellForm]
    """Every form with its status, including the rejected ones."""


@dataclass(frozen=True, slots=True)
class SimilarForm:
    """A known form that is shown beside a prediction, as evidence by which to judge it."""

    lexeme: str
    verb_class: str
    cell: Cell
    form: str
    status: FormStatus


@dataclass(frozen=True, slots=True)
class CellDetail:
    cell: Cell
    filling: CellContent
    entries: Sequence[CellForm]
    guesses: Sequence[CellPrediction]
    alike: Sequence[SimilarForm]
    examples: ResultPage[InterlinearExample]


def build_paradigm_view(snapshot: Snapshot, search: SearchQuery) -> ParadigmView:
    """Return the paradigm of `search.lexeme`, else the pooled paradigm of `search.verb_class`.

    If both are empty, a default paradigm is chosen. If `search` names a text or a speaker, the
    known forms are limited to the matching tokens and to that speaker's answers. Its other filters
    are ignored.
    """
    key = _resolve_paradigm_key(snapshot, search)
    space = snapshot.get_cell_space(key.verb_class if key else search.verb_class)
    search = SearchQuery(
        lexeme=key.lexeme if key else "",
        verb_class=space.name,
        text=search.text,
        speaker=search.speaker,
    )
    model_status = get_model_status(snapshot)
    if key:
        paradigm = snapshot.known_paradigms[key]
        predictions = load_predictions(snapshot, key, model_status.serving)
        coverage = compute_verb_coverage(snapshot, key, model_status.serving, predictions)
    else:
        paradigm = snapshot.pooled_paradigms[space.name]
        predictions = ParadigmPredictions({}, is_pending=False)
        coverage = None
    filtered_paradigm = _build_filtered_paradigm(snapshot, search, key)
    cell_contents = _build_cell_contents(
        snapshot, space, key, paradigm, filtered_paradigm, predictions
    )
    filter_description = _describe_filter(snapshot, search)
    return ParadigmView(
        space, key, search, cell_contents, model_status, predictions, coverage, filter_description
    )


def list_paradigm_filter_options(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """Return the options of `list_filter_options`, plus the speakers who only answered sheets."""
    options = list_filter_options(snapshot)
    names = [name for name, _ in options["speaker"]]
    names += (name for sheet in snapshot.sheets_by_number.values() for name in sheet.speaker_names)
    return options | {"speaker": [(name, name) for name in dict.fromkeys(names)]}


def list_cells(snapshot: Snapshot, lexeme: str) -> list[CellListItem]:
    """Return every cell of `lexeme`, in each of its verb classes."""
    items = []
    for key in snapshot.find_paradigm_keys(lexeme):
        search = SearchQuery(lexeme=key.lexeme, verb_class=key.verb_class)
        for cell, content in build_paradigm_view(snapshot, search).cell_contents.items():
            items.append(_to_cell_list_item(key.verb_class, cell, content))
    return items


def get_cell_detail(snapshot: Snapshot, paradigm: ParadigmView, cell: Cell) -> CellDetail | None:
    """Return the details of `cell`, or None if `paradigm` lacks it, as after a scheme change."""
    content = paradigm.cell_contents.get(cell)
    if content is None:
        return None
    similar_forms = []
    if paradigm.key and content.state is CellState.PREDICTED:
        query = build_query(snapshot.lexemes[paradigm.key.lexeme], paradigm.space, cell)
        for example in find_similar_examples(query, snapshot.training_examples):
            key, example_cell = snapshot.example_origins[example]
            known_content = build_cell_content(snapshot.known_paradigms[key], example_cell)
            if status := known_content.find_known_status(example.form):
                similar_forms.append(SimilarForm(*key, example_cell, example.form, status))
    rows = find_matching_rows(snapshot, replace(paradigm.search, cell=cell))
    examples = paginate_examples(snapshot, rows)
    return CellDetail(
        cell, content, content.list_forms(), content.predictions, similar_forms, examples
    )


def _resolve_paradigm_key(snapshot: Snapshot, search: SearchQuery) -> ParadigmKey | None:
    if search.lexeme:
        keys = snapshot.find_paradigm_keys(search.lexeme)
        return next((key for key in keys if key.verb_class == search.verb_class), keys[0])
    if search.verb_class:
        return None
    if not snapshot.known_paradigms:
        raise NotFoundError("This project has no paradigms yet. Add some glossed texts.")
    # Prefer the most filled cells to the most tokens, which would often select the copula.
    return max(
        list_most_frequent_keys(snapshot), key=lambda key: len(snapshot.known_paradigms[key].forms)
    )


def _describe_filter(snapshot: Snapshot, search: SearchQuery) -> str:
    parts = [f"speaker {search.speaker}"] if search.speaker else []
    if search.text:
        titles = {text.key: text.title for text in snapshot.analysis.counted_corpus.texts}
        parts.append(f"text “{titles.get(search.text, search.text)}”")
    return " in ".join(parts)


def _build_filtered_paradigm(
    snapshot: Snapshot, search: SearchQuery, key: ParadigmKey | None
) -> Paradigm | None:
    """Return the evidence of the text and the speaker of `search`, or None if it has neither."""
    if not (search.text or search.speaker):
        return None
    tokens = snapshot.analysis.verb_tokens.select_rows(find_matching_rows(snapshot, search))
    paradigms: Paradigms = build_paradigms(tokens)
    if not search.text:
        paradigms = snapshot.merge_answers(paradigms, search.speaker)
    if key:
        return paradigms.get(key, Paradigm())
    class_keys = snapshot.paradigm_keys_by_class[search.verb_class]
    return pool_paradigms(paradigms[key] for key in class_keys if key in paradigms)


def _build_cell_contents(
    snapshot: Snapshot,
    space: CellSpace,
    key: ParadigmKey | None,
    paradigm: Paradigm,
    filtered_paradigm: Paradigm | None,
    predictions: ParadigmPredictions,
) -> dict[Cell, CellContent]:
    """Return the content of each cell of `space`, then of each other cell that has a form."""
    suggested_cells = get_suggested_cells(snapshot, key) if key else set()
    cell_contents = dict.fromkeys(space.cells, CellContent(CellState.IMPOSSIBLE))
    possible_cells = snapshot.get_possible_cells(key) if key else space.cells
    for cell in possible_cells:
        ranked = predictions.by_cell.get(cell, ())
        content = build_cell_content(paradigm, cell, ranked, filtered_paradigm)
        cell_contents[cell] = (
            content._replace(is_suggested=True) if cell in suggested_cells else content
        )
    visible = filtered_paradigm or paradigm
    for cell in sorted({*visible.forms, *visible.rejected_forms}.difference(possible_cells)):
        state = CellState.IMPOSSIBLE if cell in cell_contents else CellState.DOUBTFUL
        cell_contents[cell] = build_cell_content(visible, cell)._replace(state=state)
    return cell_contents


def _to_cell_list_item(verb_class: str, cell: Cell, content: CellContent) -> CellListItem:
    entries = content.list_forms()
    if content.state is CellState.PREDICTED:
        forms, probability = [content.predicted_form], content.probability
    else:
        produced_forms = [known for known in content.known_forms if not known.offered]
        forms, probability = [known.form for known in produced_forms or content.known_forms], None
    return CellListItem(verb_class, cell, content.state, forms, probability, entries)
