"""The order of the items on a sheet."""

from collections.abc import Mapping, Sequence

from app.elicitation.models import ElicitationItem
from app.grammar.scheme.cells import CellSpace


def sort_sheet_items(
    items: Sequence[ElicitationItem], spaces: Mapping[str, CellSpace]
) -> tuple[ElicitationItem, ...]:
    """Sort the ranked `items` by lexeme, then class, then paradigm order.

    Lexemes are ordered by their best-ranked item. Questions about the grammar come last.
    """
    lexeme_names = dict.fromkeys(item.lexeme for item in items)
    lexeme_ranks = {name: rank for rank, name in enumerate(lexeme_names)}
    cell_indices = {
        (class_name, cell): index
        for class_name, space in spaces.items()
        for index, cell in enumerate(space.cells)
    }

    def get_sort_key(item: ElicitationItem) -> tuple[bool, int, str, int]:
        cell_index = cell_indices.get((item.verb_class, item.cell), len(cell_indices))
        return bool(item.doubt), lexeme_ranks[item.lexeme], item.verb_class, cell_index

    return tuple(sorted(items, key=get_sort_key))
