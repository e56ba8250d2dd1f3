"""The decisions on atomic labels, in the terms of a scheme: a spelling, and lists of labels."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from functools import cached_property

from app.grammar.aggregation import sum_counts
from app.grammar.glossing.arguments import CASE_ROLES, has_person, parse_argument, parse_atom
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import Slot, get_default_kind, get_label_meaning, is_imperative
from app.grammar.glossing.parser import list_label_atoms, normalize_label
from app.grammar.glossing.respelling import LABEL_JOINER, SLOT_MARK, get_spelling_key, mark_slot
from app.grammar.labeling.decisions import LabelDecision
from app.grammar.labeling.models import AGREEMENT, TAM, LabelKind, normalize_atom
from app.grammar.labeling.occurrences import LabelProfile, VerbLayout
from app.grammar.labeling.priors import LabelClass
from app.grammar.scheme.components import GlossSpelling, LabelLists

OBJECT = "object"
"""The dimension of an affix that marks the presence of an object, but not its person or number."""

MIN_FUSION_RATE = 0.85
"""A label implies another if they share a morph in this fraction of its tokens."""

_POSSESSIVE_LABEL = "POSS"
_STRUCTURAL_KINDS = MeaningKind.NON_FINITE, MeaningKind.FILLER
"""The parser acts on the standard labels of these kinds, whatever a scheme says of them."""


class LabelSystem:
    """Classifies the labels that `spelling` parses glosses into.

    `readings` has the standard spelling of agreement labels, and `word_spelling` is the spelling
    under which `decisions` were made.
    """

    def __init__(
        self,
        decisions: Sequence[LabelDecision],
        readings: Mapping[str, str],
        word_spelling: GlossSpelling,
    ) -> None:
        self._readings = readings
        self._layouts = {layout for decision in decisions for layout in decision.profile.layouts}
        self._unread_profiles = {
            decision.profile
            for decision in decisions
            if decision.label_class is LabelClass.AGREEMENT
            and decision.profile.key.label not in readings
        }
        self._decisions_by_label: defaultdict[str, list[LabelDecision]] = defaultdict(list)
        for decision in decisions:
            self._decisions_by_label[decision.profile.key.label].append(decision)
        self._decisions_by_token: dict[str, LabelDecision] = {}
        self._literal_atoms: set[str] = set()
        read_as = dict(word_spelling.read_as)
        # A synonym comes last, so that a parsed label belongs to the label that is spelled so.
        for label_decisions in sorted(
            self._decisions_by_label.values(), key=lambda items: bool(items[0].same_as)
        ):
            read_as |= self._respell_label(label_decisions, word_spelling.read_as)
        self.spelling = word_spelling.model_copy(
            update={
                "read_as": dict(sorted(read_as.items())),
                "not_agreement": sorted(self._literal_atoms),
            }
        )
        self._reader = self.spelling.get_reader()
        self._unlisted_counts: dict[str, int] = {}

    def _respell_label(
        self, decisions: Sequence[LabelDecision], word_respellings: Mapping[str, str]
    ) -> dict[str, str]:
        """Return the entries of `read_as` for the readings of one label."""
        label = decisions[0].profile.key.label
        earlier_keys = {key for key in (label, label.lower()) if key in word_respellings}
        replacements = {
            (key, slot): self._register_atom(decision, slot)
            for decision in decisions
            for spelling, slot in sorted(decision.profile.spellings)
            for key in {get_spelling_key(spelling).replace(LABEL_JOINER, "_"), *earlier_keys}
        }
        # A word is respelled only as an affix, because it may also be part of a root's gloss.
        is_lexical = any(decision.profile.lexical_count for decision in decisions)
        has_slots = is_lexical or len(set(replacements.values())) > 1
        return {
            f"{key}{SLOT_MARK}{slot}" if has_slots else key: replacement
            for (key, slot), replacement in replacements.items()
            if normalize_atom(replacement) != label
        }

    def _register_atom(self, decision: LabelDecision, slot: Slot) -> str:
        """Return what the label of `decision` is to be read as in `slot`, and record its class."""
        label = decision.same_as or decision.profile.key.label
        if decision.label_class is LabelClass.AGREEMENT:
            if reading := self._readings.get(label) or (label if parse_atom(label) else ""):
                return reading
            if not _is_redundant(decision.profile, self._unread_profiles, self._layouts):
                return f"CL#{re.sub(r'[\W_]', '', label) or 0}"
        atom = _choose_standard_label(decision, self._decisions_by_label) or label
        if self._needs_slot_mark(decision, atom):
            atom = mark_slot(atom, slot)
        elif self._decisions_by_label.get(label, [decision])[0].profile.is_lexical:
            # A word stays in lowercase, since it may name a lexeme.
            self._decisions_by_token.setdefault(atom, decision)
            return atom.lower()
        atom = atom.replace("_", LABEL_JOINER)
        for part in atom.split("."):
            is_role = part in CASE_ROLES and decision.label_class is not LabelClass.OUTER
            if parse_atom(part) or is_role:
                self._literal_atoms.add(part)
            self._decisions_by_token.setdefault(normalize_label(part), decision)
        return atom

    def _needs_slot_mark(self, decision: LabelDecision, atom: str) -> bool:
        """Return whether `atom` would be confused with agreement, or with another reading."""
        readings = self._decisions_by_label[decision.profile.key.label]
        primary = min(
            (item for item in readings if not item.same_as),
            key=lambda item: item.label_class is not LabelClass.AGREEMENT,
            default=decision,
        )
        is_numbered_case = has_person(atom) and atom[:3] in CASE_ROLES
        return is_numbered_case or (not decision.same_as and decision.outcome != primary.outcome)

    def include_tokens(self, token_counts: Mapping[str, int]) -> None:
        """Note the parsed labels of the verbs. Agreement is known only from these."""
        self._unlisted_counts = {
            token: count
            for token, count in token_counts.items()
            if token not in self._decisions_by_token
        }

    @cached_property
    def tokens_by_group(self) -> dict[str, set[str]]:
        """The parsed labels of each `LabelKind` but inflection, and of each dimension."""
        groups: dict[str, set[str]] = {TAM: set(), AGREEMENT: set()}
        for token, decision in self._decisions_by_token.items():
            is_redundant = decision.label_class is LabelClass.AGREEMENT
            kind = LabelKind.IGNORED if is_redundant else decision.label_class.kind
            name = decision.dimension if kind is LabelKind.INFLECTION else kind
            groups.setdefault(name, set()).add(token)
        arguments = {token: parse_argument(token) for token in sorted(self._unlisted_counts)}
        undergoer_count = sum(
            self._unlisted_counts[token]
            for token, argument in arguments.items()
            if argument and "P" in argument.roles
        )
        for token, argument in arguments.items():
            if argument:
                groups[AGREEMENT].add(token)
            elif role := parse_atom(token):
                is_frequent = self._unlisted_counts[token] > undergoer_count
                is_object = role.roles == {"P"} and len(token) > 1 and is_frequent
                groups.setdefault(OBJECT if is_object else LabelKind.IGNORED, set()).add(token)
        return groups

    @property
    def tokens_by_dimension(self) -> dict[str, set[str]]:
        """The parsed labels of each dimension that is no argument. TAM is always first."""
        return {
            name: tokens
            for name, tokens in self.tokens_by_group.items()
            if name != AGREEMENT and not isinstance(name, LabelKind)
        }

    @cached_property
    def fused_tokens(self) -> dict[str, set[str]]:
        """The other labels of its dimension that nearly always share a morph with each label."""
        tokens = {decision.profile: token for token, decision in self._decisions_by_token.items()}
        fused_tokens = {}
        for token, decision in self._decisions_by_token.items():
            profile = decision.profile
            fusion_counts = sum_counts(
                (tokens[other], layout.token_count)
                for layout in profile.layouts
                for labels in layout.profiles
                if profile in labels
                for other in labels
                if other in tokens
            )
            fused_tokens[token] = {
                other
                for other, count in fusion_counts.items()
                if count >= MIN_FUSION_RATE * profile.token_count
                and self._decisions_by_token[other].dimension == decision.dimension
            }
        return fused_tokens

    def get_tokens(self, group: str) -> set[str]:
        return self.tokens_by_group.get(group, set())

    def build_label_lists(self, other_outer_labels: Collection[str]) -> LabelLists:
        """Return the scheme's lists. A lexical gloss is omitted from derivation, its default."""
        lists = {kind: self.get_tokens(kind) for kind in LabelLists.model_fields}
        lists[LabelKind.OUTER] = {*lists[LabelKind.OUTER], *other_outer_labels}
        lists[LabelKind.DERIVATION] = {
            token
            for token in lists[LabelKind.DERIVATION]
            if not all(
                item.profile.is_lexical
                for item in self._decisions_by_label.get(token) or [self._decisions_by_token[token]]
            )
        }
        return LabelLists.model_validate(
            {kind: sorted(map(self.format_token, tokens)) for kind, tokens in lists.items()}
        )

    def is_declared_clitic(self, gloss: str) -> bool:
        """Return whether the user has said what a label of `gloss` is when it is a clitic.

        A declaration for every slot counts if it is of a person that verbs have only as a clitic.
        """
        return any(
            decision.declaration.slot == "clitic"
            or (
                decision.declaration.kind
                and decision.profile.has_person
                and decision.profile.key.slot is None
                and decision.profile.usual_slot == "clitic"
            )
            for atom in list_label_atoms(gloss, True)
            for decision in self._decisions_by_label.get(normalize_atom(atom), ())
        )

    def format_token(self, token: str) -> str:
        return self._reader.format_label(token)

    def name_token(self, token: str) -> str:
        """Return `token` as it is shown in the name of a value."""
        return self._reader.name_label(token)

    def is_non_finite(self, tokens: Collection[str]) -> bool:
        """Return whether a TAM value of `tokens` is non-finite. A case there forms a converb."""
        kinds = (MeaningKind.NON_FINITE, MeaningKind.NOMINAL)
        return any(
            decision.meaning_kind in kinds
            or (not decision.meaning_kind and decision.prior.get_probability(*kinds) > 1 / 2)
            for decision in map(self._decisions_by_token.__getitem__, tokens)
        )

    def is_imperative(self, tokens: Collection[str]) -> bool:
        meanings = (self._decisions_by_token[token].meaning for token in tokens)
        return any(meaning and is_imperative(".".join(meaning.labels)) for meaning in meanings)

    def get_meaning(self, token: str) -> str:
        """Return the name of the parsed label in a prompt, or "" if its meaning is unknown."""
        decision = self._decisions_by_token.get(token)
        return re.split(r"[(,;:]", decision.meaning_text)[0].strip() if decision else ""


def _is_redundant(
    profile: LabelProfile, rivals: Set[LabelProfile], layouts: Iterable[VerbLayout]
) -> bool:
    """Return whether the label goes with a person, and forms hardly ever differ in it alone.

    `rivals` are the other agreement labels that have no reading.
    """

    def get_context(layout: VerbLayout) -> frozenset[LabelProfile]:
        return frozenset(item for labels in layout.profiles for item in labels) - rivals - {profile}

    own_layouts = set(profile.layouts)
    other_contexts = {get_context(layout) for layout in layouts if layout not in own_layouts}
    redundant_count = sum(
        layout.token_count
        for layout in own_layouts
        if (context := get_context(layout)) not in other_contexts
        and any(item.has_person for item in context)
    )
    return 2 * redundant_count > profile.token_count


def _choose_standard_label(decision: LabelDecision, corpus_labels: Collection[str]) -> str:
    """Return the standard label to use where the parser or a prompt would misread the corpus's.

    INF for "inferential" would make a form non-finite, and PSR would not take its person along.
    """
    label, meaning = decision.profile.key.label, decision.meaning
    if decision.same_as or not meaning or not meaning.labels:
        return ""
    if decision.label_class is LabelClass.OUTER and meaning.name.startswith("possess"):
        return _POSSESSIVE_LABEL
    is_misread = (
        decision.prior.is_exact
        and get_label_meaning(label.rstrip("0123456789")) != meaning.name
        and (get_default_kind(label) in _STRUCTURAL_KINDS or is_imperative(label))
    )
    return meaning.labels[0] if is_misread and meaning.labels[0] not in corpus_labels else ""
