"""The user's declarations, merged into one for each reading of a label."""

from collections.abc import Iterable, Iterator
from typing import get_args

from app.grammar.glossing.labels import Slot
from app.grammar.labeling.models import (
    AGREEMENT,
    STANDARD_DIMENSIONS,
    LabelDeclaration,
    LabelKey,
    LabelKind,
    normalize_atom,
)

_DIMENSIONS_BY_NAME = {
    **{name: name for name in STANDARD_DIMENSIONS},
    **dict.fromkeys(["actor", "undergoer", "recipient", "gender"], AGREEMENT),
    **{name: f"{name} dimension" for name in ["class", *LabelKind]},
}
"""The names that a scheme uses for something else. The draft names those of agreement itself."""


class DeclarationTable:
    """Of two `declarations` with one key, the later one's non-empty fields win."""

    def __init__(self, declarations: Iterable[LabelDeclaration]) -> None:
        self._declarations: dict[LabelKey, LabelDeclaration] = {}
        for declaration in declarations:
            key = declaration.key
            fields = declaration.model_dump(exclude_defaults=True)
            if dimension := declaration.dimension.strip():
                fields["dimension"] = _DIMENSIONS_BY_NAME.get(dimension.lower(), dimension)
                fields.setdefault("kind", LabelKind.INFLECTION)
            if fields.get("kind", LabelKind.INFLECTION) is not LabelKind.INFLECTION:
                fields["dimension"] = ""
            self._declarations[key] = self[key].model_copy(update=fields)

    def __getitem__(self, key: LabelKey) -> LabelDeclaration:
        return self._declarations.get(key) or LabelDeclaration(label=key.label, slot=key.slot)

    def __iter__(self) -> Iterator[LabelKey]:
        return iter(self._declarations)

    def __len__(self) -> int:
        return len(self._declarations)

    def __contains__(self, key: object) -> bool:
        return key in self._declarations

    def get_applicable(self, key: LabelKey) -> LabelDeclaration:
        """Return the declaration of `key`, or else that of its label in every slot."""
        return self[key if key in self else LabelKey(key.label)]

    def get_key(self, label: str, slot: Slot | None) -> LabelKey:
        """Return the key of the declaration that applies to `label` in `slot`."""
        return key if (key := LabelKey(label, slot)) in self else LabelKey(label)

    def list_readings(self, label: str) -> list[LabelDeclaration]:
        """Return the resolved declaration of `label` for every slot, and then those for one."""
        slot_keys = (LabelKey(label, slot) for slot in get_args(Slot))
        return [
            self.resolve(key) for key in (LabelKey(label), *filter(self.__contains__, slot_keys))
        ]

    def list_synonym_chain(self, key: LabelKey) -> list[LabelKey]:
        """Return `key` and the keys that its `same_as` leads to. A cycle ends at its least key."""
        chain = [key]
        while same_as := self.get_applicable(chain[-1]).same_as:
            target = self.get_key(normalize_atom(same_as), key.slot)
            if target in chain:
                return chain[: chain.index(min(chain[chain.index(target) :], key=str)) + 1]
            chain.append(target)
        return chain

    def resolve(self, key: LabelKey) -> LabelDeclaration:
        """Return the declaration of `key`, completed from the labels that it is the same as."""
        declarations = list(map(self.get_applicable, self.list_synonym_chain(key)))
        classified = next((item for item in reversed(declarations) if item.kind), declarations[0])
        meaning = next((item.meaning for item in reversed(declarations) if item.meaning), "")
        return classified.model_copy(
            update={"meaning": meaning, "same_as": declarations[0].same_as}
        )
