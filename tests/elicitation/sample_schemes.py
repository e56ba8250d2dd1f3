"""Schemes shared by the prompt and plausibility tests."""

from app.demo.grammar import load_wugish_scheme
from app.grammar.scheme.serialization import parse_scheme

WUGISH_SCHEME = load_wugish_scheme()
GENDER_SCHEME = parse_scheme("""
dimensions:
  actor: {values: [1SG, 2PL, 3SG, 3PL], roles: [A]}
  gender: {values: [M, F, N, 2PL, unmarked], roles: [suffix], long_names: {N: samting}}
  tam: {values: [unmarked, PST, IMP, PROH]}
  polarity: {values: [AFF, NEG]}
classes:
  verb:
    dimensions: [actor, gender, tam, polarity]
    absent: {actor: 3SG, gender: unmarked, tam: unmarked, polarity: AFF}
    doubtful: [{tam: PROH, actor: 3SG}]
  impersonal:
    dimensions: [gender, tam]
""")


def build_cell(actor, undergoer, tam, direction="neutral"):
    return f"actor={actor};undergoer={undergoer};tam={tam};direction={direction}"
