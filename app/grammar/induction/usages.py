"""`VerbUsage`, the unit of evidence in induction, and the statistics that the steps share."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from app.grammar.aggregation import MIN_EXPECTED_COUNT
from app.grammar.analysis.lexeme_resolver import LexemeResolver
from app.grammar.analysis.verb_parser import ParsedVerb, SlotLabel
from app.grammar.glossing.arguments import VerbArgument
from app.grammar.glossing.features import is_table_row
from app.grammar.labeling.models import TAM

ACTOR = "actor"
UNDERGOER = "undergoer"
RECIPIENT = "recipient"
GENDER = "gender"
UNMARKED = "unmarked"

MIN_TOKEN_COUNT = 3
"""A pattern with fewer occurrences than this may be a glossing error."""
STRONG_EVIDENCE_COUNT = 2 * MIN_EXPECTED_COUNT
"""The stricter count for decisions with large effects, such as creating a class."""


@dataclass(slots=True, eq=False)
class VerbUsage:
    """A distinct combination of lexeme, stem, labels and category.

    The induction steps populate `values` and `arguments`, both keyed by dimension. Significance
    tests count usages rather than tokens, because a repeated form is not independent evidence.
    """

    lexeme: str
    stem: str
    slot_labels: tuple[SlotLabel, ...]
    category: str = ""
    token_count: int = 1
    values: dict[str, str] = field(default_factory=dict)
    arguments: dict[str, VerbArgument] = field(default_factory=dict)
    is_non_finite: bool = False
    is_imperative: bool = False

    @property
    def tam_value(self) -> str:
        return self.values.get(TAM, UNMARKED)

    def has_dimension(self, dimension: str) -> bool:
        return dimension in self.values or dimension in self.arguments


def collect_usages(verbs: Iterable[ParsedVerb], resolver: LexemeResolver) -> list[VerbUsage]:
    """Aggregate `verbs` into sorted usages.

    Table rows get an empty category: a table tags every verb V, which does not indicate its class.
    """
    token_counts: Counter[tuple[str, str, tuple[SlotLabel, ...], str]] = Counter()
    for verb in verbs:
        category = "" if is_table_row(verb.word) else verb.category
        lexeme = resolver.resolve_name(verb)
        token_counts[lexeme, verb.stem, verb.slot_labels, category] += verb.token_count
    return [VerbUsage(*key, count) for key, count in sorted(token_counts.items())]


def count_tokens(usages: Iterable[VerbUsage]) -> int:
    return sum(usage.token_count for usage in usages)


def group_usages[Key](
    usages: Iterable[VerbUsage], key: Callable[[VerbUsage], Key]
) -> dict[Key, list[VerbUsage]]:
    groups: dict[Key, list[VerbUsage]] = {}
    for usage in usages:
        groups.setdefault(key(usage), []).append(usage)
    return groups
