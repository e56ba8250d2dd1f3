"""Questions about the grammar: items that test whether a scheme's doubtful regions exist."""

from collections import Counter
from functools import partial

from app.coverage.attestation import ParadigmCell
from app.elicitation.models import ElicitationItem
from app.elicitation.selection.doubtful_cells import list_doubtful_cells, select_most_typical_cell
from app.grammar.codes import format_legacy_region, format_region_code
from app.grammar.induction.models import QuestionKind
from app.grammar.scheme.components import Region
from app.grammar.scheme.descriptions import describe_region
from app.services.elicitation.candidates import CandidateScope, is_candidate_cell
from app.services.elicitation.ranking import build_item
from app.state.snapshot import Snapshot
from app.text_format import format_count


def list_grammar_items(snapshot: Snapshot, scope: CandidateScope) -> list[ElicitationItem]:
    """Return one item for each doubtful region that no sheet tests yet.

    Each item uses the most frequent verb in `scope` of a class that has the region. Items are
    sorted by descending number of cells that the region would add, summed over those classes.
    """
    scheme = snapshot.analysis.scheme
    asked_regions = {
        _build_region_key(entry.doubtful_region)
        for sheet in snapshot.sheets_by_number.values()
        for entry in sheet.entries
        if entry.item.doubt and not entry.is_skipped
    }
    most_frequent_keys = {
        key.verb_class: key for key in reversed(scope.list_paradigm_keys(snapshot))
    }
    cell_counts: Counter[str] = Counter()
    questions: dict[str, tuple[Region, ParadigmCell]] = {}
    for key in reversed(most_frequent_keys.values()):
        for region in scheme.classes[key.verb_class].doubtful:
            code = format_region_code(QuestionKind.DOUBT, region)
            if _build_region_key(region) in asked_regions:
                continue
            cells = list_doubtful_cells(scheme, key, region, partial(is_candidate_cell, snapshot))
            if cells:
                cell = select_most_typical_cell(cells, snapshot.known_paradigms[key].forms)
                questions.setdefault(code, (region, (key, cell)))
                cell_counts[code] += len(cells)
    return [
        _build_grammar_item(snapshot, code, *questions[code], cell_count)
        for code, cell_count in cell_counts.most_common()
    ]


def _build_region_key(region: Region) -> frozenset[tuple[str, str]]:
    """Return a key that is independent of the order of dimensions and values."""
    return frozenset((dimension, value) for dimension in region for value in region[dimension])


def _build_grammar_item(
    snapshot: Snapshot, code: str, region: Region, paradigm_cell: ParadigmCell, cell_count: int
) -> ElicitationItem:
    reason = (
        f"Does {describe_region(region)} exist? It would add {format_count(cell_count, 'cell')}"
    )
    item = build_item(snapshot, paradigm_cell, reason, stored=None)
    return item.model_copy(update={"doubt": format_legacy_region(region), "doubt_code": code})
