"""Selection of the cell that best tests whether a doubtful region of a scheme exists."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import prod

from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.grammar.scheme.cells import Cell, parse_cell
from app.grammar.scheme.components import Region
from app.grammar.scheme.models import Scheme


def list_doubtful_cells(
    scheme: Scheme, key: ParadigmKey, region: Region, is_eligible: Callable[[ParadigmCell], bool]
) -> list[Cell]:
    """Return the doubtful cells of the paradigm `key` in `region` that satisfy `is_eligible`.

    Cells that also lie in another doubtful region are omitted unless no others remain, because
    a rejection of such a cell does not identify the region at fault.
    """
    table = scheme.cell_tables[key.verb_class]
    confirmed_cells = set(scheme.cell_spaces[key.verb_class].cells)
    cells = [
        cell
        for cell in table.list_cells_in(region)
        if cell not in confirmed_cells and is_eligible((key, cell))
    ]
    other_regions = (other for other in scheme.classes[key.verb_class].doubtful if other != region)
    overlapping_cells = {cell for other in other_regions for cell in table.list_cells_in(other)}
    return [cell for cell in cells if cell not in overlapping_cells] or cells


def select_most_typical_cell(cells: Iterable[Cell], known_cells: Iterable[Cell]) -> Cell:
    """Return the member of `cells` whose values are most frequent in `known_cells`.

    The doubtful combination is then the only unfamiliar part of the question.

    >>> select_most_typical_cell(["actor=1SG;tam=IRR", "actor=3SG;tam=IRR"], ["actor=3SG;tam=PST"])
    'actor=3SG;tam=IRR'
    """
    value_counts = Counter(value for cell in known_cells for value in parse_cell(cell).items())
    return max(
        cells, key=lambda cell: prod(value_counts[value] + 1 for value in parse_cell(cell).items())
    )
