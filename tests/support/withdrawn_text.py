"""A text in which every string contains `MARKER`, and searches for it in bytes."""

import io
import zipfile

from app.corpus.models import Morph, Text, Unit, Word
from app.events.lexemes import WordExclusionEvent
from app.events.log import append_event
from app.events.suggestions import IrregularityEvent, RejectionEvent
from app.formats.elan.writer import write_elan
from app.services.editing.corrections import correct_tokens, correct_words, get_word_at
from app.services.imports.recordings import attach_recording
from app.services.imports.text_commands import move_text
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.support import toy

MARKER = "qzxqzx"
"""Too long to occur by chance in compressed or random bytes."""
TITLE = f"{MARKER}title"
KEY = f"{TITLE}.eaf"
TWO_TEXT_TOOLBOX = (
    f"\\id first\n\\ref 1\n\\tx {MARKER}form\n\\mb {MARKER}form\n\\ge {MARKER}gloss\n\n"
    "\\id second\n\\ref 2\n\\tx wabo\n\\mb wabo\n\\ge today\n\\ps adverb\n"
).encode()


def build_marked_verb(name):
    morphs = Morph("na-", "1SG"), Morph(MARKER + name, f"{MARKER}gloss{name}", "verb")
    return Word(f"na{MARKER}{name}ta", (*morphs, Morph("-ta", "PST")))


def build_marked_eaf(names):
    """Return an ELAN file with a unit for each of `names`, which also has a toy verb."""
    units = (
        Unit(
            (build_marked_verb(name), toy.build_verb("go", "1SG", "PST")),
            f"{MARKER}transcription {name}",
            f"{MARKER}translation {name}",
            f"{MARKER}speaker",
        )
        for name in names
    )
    return write_elan(Text("", tuple(units)))


def add_marked_text(project, client):
    """Add two versions of the text `KEY` to the toy project, and events that quote from both."""
    toy.upload_files(project, {KEY: build_marked_eaf(["a", "b", "c", "d", "old"])})
    _correct_every_token(project, build_marked_verb("old"), f"{MARKER}older")
    toy.upload_files(project, {KEY: build_marked_eaf(["a", "b", "c", "d", "e"])})
    attach_recording(project, KEY, f"{MARKER}.wav", io.BytesIO(f"RIFF{MARKER}".encode()))
    move_text(project, KEY, 1)
    move_text(project, "song.eaf", 1)
    corrected_word = _correct_every_token(project, build_marked_verb("a"), f"{MARKER}first")
    _correct_every_token(project, corrected_word, f"{MARKER}second")
    snapshot = get_snapshot(project)
    story_position = TokenPosition("story.eaf", 0, 0)
    changes = {
        TokenPosition(KEY, 1, 1): toy.build_verb("go", "2SG", "PST"),
        story_position: get_word_at(snapshot, story_position)._replace(form="wabbo"),
    }
    correct_tokens(snapshot, changes, f"Corrected {KEY} and story.eaf")
    excluded_words = build_marked_verb("b"), toy.build_verb("sit", "2SG", "PST")
    append_event(project, WordExclusionEvent(words=excluded_words, are_verbs=True))
    append_event(project, IrregularityEvent(words=(build_marked_verb("c"),)))
    append_event(project, RejectionEvent(word=build_marked_verb("c").form))
    rename = {"action": "rename", "lexeme": f"{MARKER}glossd", "name": f"{MARKER}name"}
    client.post(f"/api/projects/{project.name}/lexeme", json=rename).raise_for_status()


def list_marked_files(directory):
    """Return the files under `directory` whose name or bytes contain `MARKER`."""
    return [
        path.relative_to(directory).as_posix()
        for path in directory.rglob("*")
        if path.is_file() and contains_marker(path.name.encode() + path.read_bytes())
    ]


def contains_marker(content):
    """Return whether `content` or, if it is a zip, any of its members contains `MARKER`."""
    if MARKER.encode() in content:
        return True
    if not content.startswith(b"PK"):
        return False
    archive = zipfile.ZipFile(io.BytesIO(content))
    return any(contains_marker(archive.read(name)) for name in archive.namelist())


def _correct_every_token(project, word, form):
    corrected_word = word._replace(form=form)
    correct_words(get_snapshot(project), {word: corrected_word}, f"Analysed {word.form} as {form}")
    return corrected_word
