"""A toy language small enough to count by hand: six verbs, two tenses and three persons.

Its two texts contain 14 units and 28 words. All 14 verb tokens are placed.
"""

from app.corpus.models import Morph, Text, Unit, Word
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.formats.discovery import discover_uploaded_sources
from app.formats.elan.writer import write_elan
from app.grammar.scheme.serialization import parse_scheme
from app.jobs import run_pending_jobs
from app.progress import ignore_progress
from app.services.imports.importer import import_files
from app.services.job_registry import ALL_JOBS

STEMS = {"go": "kin", "eat": "mol", "see": "tep", "sit": "rus", "run": "fal", "sing": "dom"}
PERSONS = {"1SG": "na", "2SG": "ki", "3SG": "yo"}
TENSES = {"PST": "ta", "FUT": "mu"}
SCHEME_YAML = """
words: {categories: [verb]}
dimensions:
  subject: {values: [1SG, 2SG, 3SG], roles: [S]}
  tam: {values: [PST, FUT]}
classes:
  plain: {dimensions: [subject, tam]}
"""
STORY_SENTENCES = [
    "go 1SG PST",
    "go 1SG PST",
    "go 3SG PST",
    "eat 1SG FUT",
    "go 2SG FUT",
    "see 3SG PST",
    "eat 3SG PST",
    "sit 2SG PST",
]
SONG_SENTENCES = [
    "sing 1SG FUT",
    "sing 3SG FUT",
    "go 1SG PST",
    "run 2SG FUT",
    "see 1SG FUT",
    "eat 2SG PST",
]


def build_verb(gloss, person, tense):
    prefix, stem, suffix = PERSONS[person], STEMS[gloss], TENSES.get(tense, "zo")
    morphs = Morph(f"{prefix}-", person), Morph(stem, gloss, "verb"), Morph(f"-{suffix}", tense)
    return Word(prefix + stem + suffix, morphs)


def build_unit(description, speaker="AB"):
    """Build a unit of an adverb and the verb in `description`, such as "go 1SG PST"."""
    words = Word("wabo", (Morph("wabo", "today", "adverb"),)), build_verb(*description.split())
    return Unit(words, " ".join(word.form for word in words), f"Today: {description}.", speaker)


def build_eaf(descriptions, speaker="AB"):
    return write_elan(
        Text("", tuple(build_unit(description, speaker) for description in descriptions))
    )


def upload_files(project, files, **options):
    return import_files(project, discover_uploaded_sources(files.items()), **options)


def populate_project(project):
    """Import the two toy texts into `project`, and set its scheme to `SCHEME_YAML`."""
    upload_files(
        project,
        {
            "story.eaf": build_eaf(STORY_SENTENCES),
            "song.eaf": build_eaf(SONG_SENTENCES, speaker="CD"),
        },
    )
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(SCHEME_YAML)))


def run_jobs(project, job_specs=ALL_JOBS):
    """Run the pending jobs among `job_specs` in this process, and return their labels in order."""
    labels = []

    def record_label(label):
        labels.append(label)
        return ignore_progress

    run_pending_jobs(project, job_specs, record_label)
    return labels
