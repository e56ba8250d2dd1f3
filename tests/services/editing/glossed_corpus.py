"""A scheme and a corpus builder that can produce unplaced tokens and draft questions."""

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from tests.support import toy

SCHEME_YAML = """
words: {categories: [verb]}
dimensions:
  subject: {values: [1SG, 2SG, 3SG], roles: [S]}
  tam: {values: [PST, FUT, IMP, HAB]}
classes:
  plain:
    dimensions: [subject, tam]
    values: {tam: [PST, FUT, IMP]}
    lexemes: [go]
    exclude: [{tam: [IMP], subject: [1SG, 3SG]}]
  fixed: {dimensions: [], closed: true, when: {labels: [STAT]}}
"""


def upload_glosses(project, *glosses, stem="kin"):
    """Upload a text with one verb per gloss. A gloss is a root followed by suffix labels."""
    words = [
        Word(f"{stem}o", (Morph(stem, root, "verb"), *(Morph("-o", label) for label in labels)))
        for root, *labels in map(str.split, glosses)
    ]
    text = Text("", tuple(Unit((word,), translation="So it went.") for word in words))
    toy.upload_files(project, {f"{stem}.eaf": write_elan(text)})
