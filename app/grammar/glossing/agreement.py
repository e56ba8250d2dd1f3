"""Assignment of a word's agreement labels to argument dimensions."""

from collections.abc import Collection, Iterable, Mapping

from app.grammar.glossing.arguments import VerbArgument
from app.grammar.glossing.labels import Slot


def unify_arguments(
    exponents: Iterable[tuple[VerbArgument, Slot]],
    roles: Mapping[str, Collection[str]],
    reserved_slots: Collection[str] = (),
) -> dict[str, VerbArgument] | None:
    """Assign each of `exponents` to a dimension, and unify those that share one.

    `roles` maps each dimension to its roles and slots. An exponent with no role uses its slot if
    that is in `reserved_slots` (those that any dimension of the scheme lists), and S otherwise.
    Return None if an exponent has no dimension or conflicts with another.

    >>> from app.grammar.glossing.arguments import parse_argument
    >>> exponents = [(parse_argument("1PL.S/A"), "prefix"), (parse_argument("1PL.S/P"), "suffix")]
    >>> unify_arguments(exponents, {"actor": ["A", "S"]})["actor"].canonical_label
    '1PL.S'
    """
    arguments: dict[str, VerbArgument] = {}
    for argument, slot in exponents:
        target_roles = argument.roles or ({slot} if slot in reserved_slots else {"S"})
        candidates = [name for name in roles if not (target_roles - {"S"}).isdisjoint(roles[name])]
        candidates += [name for name in roles if "S" in target_roles and "S" in roles[name]]
        if not candidates:
            return None
        dimension = candidates[0]
        unified = arguments.get(dimension, VerbArgument()).unify_with(argument)
        if unified is None:
            return None
        arguments[dimension] = unified
    return arguments
