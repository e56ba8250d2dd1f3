"""Conversion of UniMorph and CoNLL-U features to glosses, so that one parser handles both."""

import re
from functools import lru_cache

from app.corpus.models import Word

_PARTS_OF_SPEECH = {"V", "N", "ADJ", "ADV", "PRO", "AUX", "NUM", "DET", "ADP"}
_UNIMORPH_ROLES = {"NO": "NOM", "AC": "ACC", "AB": "ABS", "ER": "ERG", "DA": "IO", "BE": "IO"}
_UNIMORPH_NUMBERS = {"S": ".SG", "P": ".PL"}
_UNIMORPH_ARGUMENT_PATTERN = re.compile(r"ARG(ABS|ERG|IO|NO|AC|AB|ER|DA|BE)(.+)")
_UD_AGREEMENT_FEATURES = ["Person", "Number", "Clusivity", "Gender", "NounClass", "Animacy"]
_UD_ROLES = {"subj": "SBJ", "obj": "OBJ", "iobj": "IO", "io": "IO", "psor": "POSS"}
_UD_LABELS = {
    **{"Sing": "SG", "Dual": "DU", "Plur": "PL", "Neut": "N", "In": "INCL", "Ex": "EXCL"},
    **{"Past": "PST", "Pres": "PRS", "Tense=Imp": "IMPF", "Aspect=Imp": "IPFV"},
    **{"Aspect=Perf": "PFV", "Sub": "SBJV", "Cnd": "COND", "Part": "PTCP", "Conv": "CVB"},
    **{"Vnoun": "NMLZ", "Cau": "CAUS", "Rcp": "RECP", "Fin": "", "Pos": "", "Act": ""},
    **{"Gender=Com": "COMM"},
}


def is_table_row(word: Word) -> bool:
    """Return whether `word` is a verb with a lemma and UniMorph features, but no gloss."""
    is_glossed = word.morphs or word.gloss or "=" in word.features
    return word.category == "V" and bool(word.lemma and word.features) and not is_glossed


def extract_category(features: str) -> str:
    """Return the part of speech among the UniMorph `features`, or "" if there is none.

    >>> extract_category("V.PTCP;PST")
    'V'
    """
    tags = (tag.partition(".")[0] for tag in features.split(";"))
    return next((tag for tag in tags if tag in _PARTS_OF_SPEECH), "")


@lru_cache(maxsize=1 << 14)
def convert_features_to_gloss(features: str) -> str:
    """Convert UniMorph or Universal Dependencies `features` to a gloss, with agreement first.

    >>> convert_features_to_gloss("V;3;PST;SG;ARGAC1P")
    '3.SG.1.PL.ACC.PST'
    >>> convert_features_to_gloss("Number=Sing|Person=1|Person[obj]=3|Tense=Past")
    '1.SG.SBJ.3.OBJ.PST'
    """
    layers, labels = (
        _parse_ud_features(features) if "=" in features else _parse_unimorph_features(features)
    )
    if layers.get("") and len(layers) > 1 and "=" in features:
        layers[""].append("SBJ")
    agreement = [label for role in sorted(layers) for label in [*layers[role], role]]
    return ".".join(filter(None, [*agreement, *labels]))


def _parse_unimorph_features(features: str) -> tuple[dict[str, list[str]], list[str]]:
    """Return the agreement labels by role ("" for no role), and the other labels."""
    layers: dict[str, list[str]] = {}
    labels = []
    # UniMorph 4 writes an argument as NOM(3,SG).
    for tag in re.findall(r"[^;(]+(?:\([^)]*\))?", features):
        if match := _UNIMORPH_ARGUMENT_PATTERN.fullmatch(tag):
            label = re.sub(r"(?<=\d)[SP]$", lambda short: _UNIMORPH_NUMBERS[short[0]], match[2])
            if label in ("INFM", "FORM"):
                labels.append(label)
            else:
                layers.setdefault(_UNIMORPH_ROLES.get(match[1], match[1]), []).append(label)
        elif match := re.fullmatch(r"(\w+)\((\d.*)\)", tag):
            layers[match[1]] = re.split("[,;]", match[2])
        elif re.fullmatch(r"[1-4]|SG|DU|PL|INCL|EXCL|MASC|FEM|NEUT", tag):
            layers.setdefault("", []).append(tag.replace("NEUT", "N"))
        elif tag not in _PARTS_OF_SPEECH:
            labels.append(tag.removeprefix("V."))
    # If the arguments have their own tags, a gender next to INFM is the addressee's (allocutive).
    if len(layers) > 1 and "INFM" in labels and layers.get("") in (["MASC"], ["FEM"]):
        labels = [*(label for label in labels if label != "INFM"), f"ALLOC{layers.pop('')[0][0]}"]
    return layers, labels


def _parse_ud_features(features: str) -> tuple[dict[str, list[str]], list[str]]:
    """Return the agreement labels by role ("" for no role), and the other labels."""
    layers: dict[str, dict[str, str]] = {}
    labels = []
    for name, layer, values in re.findall(r"(\w+)(?:\[(\w+)\])?=([^|]+)", features):
        label = "|".join(_convert_ud_feature(name, value) for value in values.split(","))
        if name in _UD_AGREEMENT_FEATURES:
            layers.setdefault(_UD_ROLES.get(layer, layer.upper()), {})[name] = label
        else:
            labels.append(f"{label}{layer.upper()}" if label else "")
    ordered_layers = {
        role: [layer_labels[name] for name in _UD_AGREEMENT_FEATURES if name in layer_labels]
        for role, layer_labels in layers.items()
    }
    return ordered_layers, labels


def _convert_ud_feature(name: str, value: str) -> str:
    """Return the label for `name=value`, or "" if the feature is irrelevant to cells.

    A numeric value of any feature other than Person is a lexical class, and is dropped.
    """
    if value.isdigit() and name != "Person":
        return ""
    label = (name if value == "Yes" else value).upper()
    return _UD_LABELS.get(f"{name}={value}", _UD_LABELS.get(value, label))
