"""Queries on parsed texts. Each distinct word is stored once, and a text as an array of ids."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, insert, select, tuple_, update
from sqlalchemy.dialects.sqlite import insert as upsert

from app.corpus.index import IndexedText
from app.corpus.models import Morph, Unit, Word
from app.store.tables import texts, units, words

_INT32_DTYPE = np.dtype("<i4")
_UNIT_FIELDS = ("transcription", "translation", "speaker", "label", "start_ms", "end_ms")


class StoredText(NamedTuple):
    id: int
    source_id: int
    use: str
    """The use chosen at import. A TextUseEvent overrides it."""
    indexed_text: IndexedText


def insert_words(
    db: Connection, project_id: int, new_words: Sequence[Word], first_word_id: int
) -> None:
    rows = [
        {"project_id": project_id, "number": word_id, "word": json.dumps(word, ensure_ascii=False)}
        for word_id, word in enumerate(new_words, first_word_id)
    ]
    if rows:
        db.execute(insert(words), rows)


def load_vocabulary(db: Connection, project_id: int, first_word_id: int = 0) -> list[Word]:
    """Return the words from `first_word_id` on, in id order. Imports only append to them."""
    query = select(words.c.word).where(
        words.c.project_id == project_id, words.c.number >= first_word_id
    )
    rows = json.loads(f"[{','.join(db.scalars(query.order_by(words.c.number)))}]")
    return [Word(form, tuple(map(Morph._make, morphs)), *rest) for form, morphs, *rest in rows]


def replace_vocabulary(
    db: Connection, project_id: int, new_words: Sequence[Word], stored_texts: Sequence[StoredText]
) -> None:
    """Replace all words with `new_words`, which the word ids of `stored_texts` index."""
    db.execute(delete(words).where(words.c.project_id == project_id))
    insert_words(db, project_id, new_words, 0)
    for text in stored_texts:
        word_ids = text.indexed_text.word_ids.astype(_INT32_DTYPE).tobytes()
        db.execute(update(texts).where(texts.c.id == text.id).values(words=word_ids))


def upsert_text(
    db: Connection,
    project_id: int,
    source_id: int,
    use: str,
    text: IndexedText,
    text_units: Sequence[Unit],
    sentence_checksums: Collection[int],
) -> None:
    """Insert `text`, or replace the text with its key and keep that one's id and position."""
    values = {
        "source_id": source_id,
        "use": use,
        "title": text.title,
        "duration_ms": text.duration_ms,
        "words": text.word_ids.astype(_INT32_DTYPE).tobytes(),
        "unit_ends": text.unit_ends.astype(_INT32_DTYPE).tobytes(),
        "sentences": np.array(list(sentence_checksums), _INT32_DTYPE).tobytes(),
    }
    text_id = db.execute(
        upsert(texts)
        .values(project_id=project_id, key=text.key, **values)
        .on_conflict_do_update(["project_id", "key"], set_=values)
        .returning(texts.c.id)
    ).scalar_one()
    db.execute(delete(units).where(units.c.text_id == text_id))
    rows = [
        {"text_id": text_id, "number": unit_index}
        | {field_name: getattr(unit, field_name) for field_name in _UNIT_FIELDS}
        for unit_index, unit in enumerate(text_units)
    ]
    if rows:
        db.execute(insert(units), rows)


def list_stored_texts(db: Connection, project_id: int) -> list[StoredText]:
    """Return the texts of `project_id` in the order of their first import."""
    rows = db.execute(select(texts).where(texts.c.project_id == project_id).order_by(texts.c.id))
    return [
        StoredText(
            row.id,
            row.source_id,
            row.use,
            IndexedText(
                row.key,
                row.title,
                np.frombuffer(row.words, _INT32_DTYPE),
                np.frombuffer(row.unit_ends, _INT32_DTYPE),
                row.duration_ms,
            ),
        )
        for row in rows
    ]


def delete_texts(db: Connection, project_id: int, keys: Collection[str]) -> None:
    db.execute(delete(texts).where(texts.c.project_id == project_id, texts.c.key.in_(keys)))


def load_sentence_checksums(db: Connection, project_id: int) -> dict[str, list[int]]:
    """Return the checksums of each text's sentences, by text key."""
    rows = db.execute(
        select(texts.c.key, texts.c.sentences).where(texts.c.project_id == project_id)
    )
    return {key: np.frombuffer(checksums, _INT32_DTYPE).tolist() for key, checksums in rows}


def load_text_units(db: Connection, text_id: int) -> list[Unit]:
    """Return the units of `text_id`, without their words."""
    query = select(*units.c[_UNIT_FIELDS]).where(units.c.text_id == text_id)
    return [Unit((), *row) for row in db.execute(query.order_by(units.c.number))]


def load_units_by_position(
    db: Connection, positions: Collection[tuple[int, int]]
) -> dict[tuple[int, int], Unit]:
    """Return the units at `positions` (text id, unit index), without their words."""
    query = select(units).where(
        # Alone, the second condition makes SQLite scan the whole table.
        units.c.text_id.in_({text_id for text_id, _ in positions}),
        tuple_(units.c.text_id, units.c.number).in_(positions),
    )
    return {
        (text_id, unit_index): Unit((), *rest) for text_id, unit_index, *rest in db.execute(query)
    }


def load_speakers(db: Connection, project_id: int) -> dict[int, list[str]]:
    """Return the speaker of each unit, by text id."""
    query = select(units.c.text_id, units.c.speaker).join(texts)
    speakers_by_text: dict[int, list[str]] = {}
    for text_id, speaker in db.execute(
        query.where(texts.c.project_id == project_id).order_by(units.c.text_id, units.c.number)
    ):
        speakers_by_text.setdefault(text_id, []).append(speaker)
    return speakers_by_text
