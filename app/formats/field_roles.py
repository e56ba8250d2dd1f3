"""Inference of the role of each tier, marker or column from overrides, names and content."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from app.formats.base import FieldRole, FieldSummary

# The first entry with a keyword in the name wins: `morph-gls` is a gloss, and `word_id` is ignored.
_ROLE_KEYWORDS = [
    (
        FieldRole.TITLE,
        "text_id text_number text_name text_title title story file filename document recording",
    ),
    (
        FieldRole.LABEL,
        "utterance_id sentence_id sent_id unit_id sentence_number sentence_no segnum",
    ),
    (
        FieldRole.IGNORED,
        "note notes comment comments nt cm cmt com date dt type types hn lit id count",
    ),
    (
        FieldRole.TRANSLATION,
        "phrase_gls translation translated transl tns free ft fe fte ftn tr xe",
    ),
    (FieldRole.TRANSLATION, "traduction traducción tradução übersetzung перевод terjemahan"),
    (
        FieldRole.CATEGORY,
        "pos ps upos msa part_of_speech category cat word_class wordclass graid rx",
    ),
    (FieldRole.GLOSS, "gloss glosses glossing gls gl ge gn meaning definition sense"),
    (FieldRole.GLOSS, "glosa glosas glose gloses glosse glossen глосса глоссы"),
    (FieldRole.FEATURES, "features feats tags msd cell unimorph"),
    (FieldRole.LEMMA, "lemma lexeme headword citation_form cf lx lex infinitive stem root"),
    (
        FieldRole.MORPH,
        "morph morphs morpheme morphemes mb mr mph segmented segmentation underlying",
    ),
    (FieldRole.MORPH, "analyzed analysed morfema morfemas morphème morphèmes морфемы"),
    (FieldRole.WORD, "word words wd gword wordform form forms token tokens verb mot palabra слово"),
    (FieldRole.SPEAKER, "speaker participant elanparticipant spk who"),
    (FieldRole.TRANSCRIPTION, "tx txt text transcription transcript utterance sentence phrase xv"),
    (FieldRole.TRANSCRIPTION, "orthography vernacular example texto texte transcripción текст"),
    (FieldRole.LABEL, "ref reference uid unit line number"),
    (FieldRole.TRANSLATION, "english eng en español spanish french français russian"),
]
_ROLES_BY_EXACT_NAME = {
    "id": FieldRole.LABEL,
    "ts": FieldRole.TRANSCRIPTION,
    "po": FieldRole.TRANSCRIPTION,
    "t": FieldRole.TRANSCRIPTION,
    "m": FieldRole.MORPH,
    "g": FieldRole.GLOSS,
    "p": FieldRole.CATEGORY,
    "f": FieldRole.TRANSLATION,
}
_PREFERRED_NAME_PATTERN = re.compile(r"_(en|eng|english|ge|ft|fte|gloss|orth|lemma|lexeme)_")

_GRAMMATICAL_LABEL_PATTERN = re.compile(
    r"(?<![^\W\d])([A-Z]{2,}|(?<!\w)[123](?i:sg|pl|du|[spd]))(?![a-z])"
)
_CATEGORY_PATTERN = re.compile(
    r"(?i)[-=]?(n|v|v[it]r?|adj|adv|pro|pron|noun|verb|part|prt|ptc|det|dem|num|conj|prep|postp|adp"
    r"|aux|sfx|pfx|suf|pref|сущ|гл|#.*|\S+:(pred|s|a|p))([-=].*)?$"
)
_FEATURES_PATTERN = re.compile(r"[A-Z][A-Z.]*;\S+$|[A-Z]\w+=\w+(\|\S+)?$")
_SEGMENTED_PATTERN = re.compile(r"\w[-=]|[-=]\w")
_REFERENCE_PATTERN = re.compile(r"(\S*[\W_])?[a-zA-Z]?\d+[a-z]?$|\S*\d{3}$")
_AFFIX_PATTERN = re.compile(r"-\w|.*\w-$")

_SAMPLE_SIZE = 120
_MAX_SUMMARY_SAMPLE_COUNT = 4
_MAX_SUMMARY_SAMPLE_LENGTH = 80
_MIN_AFFIX_FRACTION = 0.1
_MIN_SENTENCE_FRACTION = 0.3
_MIN_RELATIVE_COMPLETENESS = 0.8


class SourceColumn(NamedTuple):
    """A tier, marker or column of a source, with all its values."""

    name: str
    values: Sequence[str]
    alternate_name: str = ""
    """A fallback name for role inference, such as an ELAN tier's linguistic type."""

    def sample_values(self) -> list[str]:
        """Return the first `_SAMPLE_SIZE` non-blank values."""
        return list(islice(filter(str.strip, self.values), _SAMPLE_SIZE))

    def to_field_summary(self, role: FieldRole) -> FieldSummary:
        distinct_values = list(dict.fromkeys(self.sample_values()))[:_MAX_SUMMARY_SAMPLE_COUNT]
        samples = tuple(value[:_MAX_SUMMARY_SAMPLE_LENGTH] for value in distinct_values)
        return FieldSummary(self.name, role, samples)

    @property
    def role_from_name(self) -> FieldRole | None:
        """The role that the name implies. A `sentence` column of numbers is a reference."""
        role = infer_role_from_name(self.name) or infer_role_from_name(self.alternate_name)
        return FieldRole.LABEL if role is FieldRole.TRANSCRIPTION and self.has_references else role

    @property
    def nonempty_count(self) -> int:
        return sum(map(bool, self.values))

    @property
    def has_affixes(self) -> bool:
        fraction = _compute_match_fraction(_AFFIX_PATTERN.match, self.sample_values())
        return fraction > _MIN_AFFIX_FRACTION

    @property
    def has_sentences(self) -> bool:
        fraction = _compute_match_fraction(
            lambda value: " " in value.strip() or "\t" in value, self.sample_values()
        )
        return fraction > _MIN_SENTENCE_FRACTION

    @property
    def has_references(self) -> bool:
        return self.matches_role(FieldRole.LABEL)

    def matches_role(self, role: FieldRole) -> bool:
        """Return whether the values alone indicate `role`.

        >>> SourceColumn("x", ["dog-PL", "3SG-run"]).matches_role(FieldRole.GLOSS)
        True
        """
        return self.score_role(role) > 1

    def score_role(self, role: FieldRole) -> float:
        """Return the fraction of sampled tokens that match `role`, divided by its threshold."""
        predicate, min_fraction = _CONTENT_DETECTORS[role]
        tokens = " ".join(self.sample_values()).split(maxsplit=_SAMPLE_SIZE)[:_SAMPLE_SIZE]
        return _compute_match_fraction(predicate, tokens) / min_fraction


# For each role, a token predicate and the fraction of tokens that must satisfy it. Roles are
# assigned in this order, most distinctive first.
_CONTENT_DETECTORS: dict[FieldRole, tuple[Callable[[str], object], float]] = {
    FieldRole.FEATURES: (_FEATURES_PATTERN.match, 0.7),
    FieldRole.CATEGORY: (_CATEGORY_PATTERN.match, 0.45),
    FieldRole.GLOSS: (_GRAMMATICAL_LABEL_PATTERN.search, 0.12),
    FieldRole.LABEL: (_REFERENCE_PATTERN.match, 0.95),
    FieldRole.MORPH: (_SEGMENTED_PATTERN.search, 0.12),
}


def collect_columns(named_values: Iterable[tuple[str, str]]) -> list[SourceColumn]:
    """Group (field name, value) pairs into columns, in order of first occurrence."""
    values_by_name = defaultdict(list)
    for name, value in named_values:
        values_by_name[name].append(value)
    return [SourceColumn(name, values) for name, values in values_by_name.items()]


def count_grammatical_labels(line: str) -> int:
    """Count the grammatical labels, such as `PST` and `3sg`, in `line`."""
    return len(_GRAMMATICAL_LABEL_PATTERN.findall(line))


def _compute_match_fraction(predicate: Callable[[str], object], values: Sequence[str]) -> float:
    return len(list(filter(predicate, values))) / max(len(values), 1)


def _normalize_field_name(name: str) -> str:
    spaced_name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold()
    return "_" + "_".join(re.findall(r"[^\W\d_]+", spaced_name)) + "_"


@lru_cache(maxsize=1024)
def infer_role_from_name(name: str) -> FieldRole | None:
    """Return the conventional role of a field called `name`, or None if the name is unknown.

    >>> [infer_role_from_name(name) for name in ("morph-gls-en", "Free Translation", "xyz")]
    [<FieldRole.GLOSS: 'glosses'>, <FieldRole.TRANSLATION: 'translation'>, None]
    """
    normalized_name = _normalize_field_name(name)
    matches = (
        role
        for role, keywords in _ROLE_KEYWORDS
        if any(f"_{keyword}_" in normalized_name for keyword in keywords.split())
    )
    return _ROLES_BY_EXACT_NAME.get(normalized_name.strip("_")) or next(matches, None)


def assign_roles(
    columns: Iterable[SourceColumn],
    target_roles: Collection[FieldRole],
    overrides: Mapping[str, FieldRole],
    positional_roles: Sequence[FieldRole] = (),
    structural_roles: Mapping[str, FieldRole] | None = None,
) -> dict[str, FieldRole]:
    """Assign each of `target_roles` to at most one column, and return every column's role by name.

    In order of precedence, a role comes from the user's `overrides`, the `structural_roles` that
    the format implies, the column's name, and its content. Any `positional_roles` that remain are
    assigned in order to the unrecognized columns.
    """
    columns = list(columns)
    roles = {column.name: overrides[column.name] for column in columns if column.name in overrides}
    roles = {
        name: role for name, role in (structural_roles or {}).items() if role not in roles.values()
    } | roles
    unassigned_columns = [
        column for column in columns if column.name not in roles and column.sample_values()
    ]
    unrecognized_columns = [
        column for column in unassigned_columns if infer_role_from_name(column.name) is None
    ]

    def iter_unassigned_roles(candidate_roles: Iterable[FieldRole]) -> Iterator[FieldRole]:
        return (
            role for role in candidate_roles if role in target_roles and role not in roles.values()
        )

    def assign_role(role: FieldRole, candidates: Iterable[SourceColumn]) -> None:
        for column in candidates:
            if column.name not in roles:
                roles[column.name] = role
                return

    for role in iter_unassigned_roles(target_roles):
        named_columns = [column for column in unassigned_columns if column.role_from_name is role]
        assign_role(role, rank_columns(named_columns))
    for role in iter_unassigned_roles(_CONTENT_DETECTORS):
        # Hyphens do not indicate segmentation in a text without glosses.
        if role is not FieldRole.MORPH or FieldRole.GLOSS in roles.values():
            matching_columns = (
                column
                for column in unrecognized_columns
                if column.name not in roles and column.matches_role(role)
            )
            assign_role(role, sorted(matching_columns, key=lambda column: -column.score_role(role)))
    for role in iter_unassigned_roles(positional_roles):
        nonempty_threshold = max((column.nonempty_count for column in columns), default=0) / 3
        populated_columns = (
            column
            for column in unrecognized_columns
            if column.nonempty_count > nonempty_threshold
            and column.role_from_name is not FieldRole.IGNORED
        )
        assign_role(role, populated_columns)
    return {column.name: roles.get(column.name, FieldRole.IGNORED) for column in columns}


def rank_columns(candidates: list[SourceColumn]) -> list[SourceColumn]:
    """Sort columns that compete for a role, such as glosses in several languages, best first.

    Prefer a nearly complete column, then a recognized name, then a preferred one such as English.
    """
    if len(candidates) < 2:
        return candidates
    max_nonempty_count = max(column.nonempty_count for column in candidates)
    return sorted(
        candidates,
        key=lambda column: (
            column.nonempty_count < _MIN_RELATIVE_COMPLETENESS * max_nonempty_count,
            infer_role_from_name(column.name) is None,
            not _PREFERRED_NAME_PATTERN.search(_normalize_field_name(column.name)),
        ),
    )


def summarize_fields(
    columns: Iterable[SourceColumn], roles: Mapping[str, FieldRole]
) -> tuple[FieldSummary, ...]:
    """Summarize the non-empty `columns` for the import report."""
    fields = (
        column.to_field_summary(roles.get(column.name, FieldRole.IGNORED)) for column in columns
    )
    return tuple(field for field in fields if field.samples)
