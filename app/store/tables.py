"""The table definitions. A change here needs a migration, and a test fails until it has one.

Sources and events are the primary data: everything else in a project is derived from them. The
tables from `accounts` on are empty except on a shared server.
"""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _create_project_id_column(*, primary_key: bool = False) -> Column[int]:
    foreign_key = ForeignKey("projects.id", ondelete="CASCADE")
    return Column(
        "project_id", foreign_key, nullable=False, primary_key=primary_key, index=not primary_key
    )


projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("revision", Integer, nullable=False, default=0),
    Column("texts_revision", Integer, nullable=False, default=0),
    Column("results_revision", Integer, nullable=False, default=0),
    Column("changed_at", DateTime, nullable=False),
    Column("deleted_at", DateTime),
    sqlite_autoincrement=True,
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    _create_project_id_column(),
    Column("name", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("added_at", DateTime, nullable=False),
    Column("encoding", Text),
    Column("report", Text, nullable=False),
    Column("entries", Text, nullable=False),
    # The last column, so that SQLite reads the others without loading its overflow pages.
    Column("content", LargeBinary, nullable=False),
)

events = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    _create_project_id_column(),
    Column("kind", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("undone_by", Text),
    Column("undone_at", DateTime),
    Column("body", Text, nullable=False),
)

words = Table(
    "words",
    metadata,
    _create_project_id_column(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("word", Text, nullable=False),
)

texts = Table(
    "texts",
    metadata,
    Column("id", Integer, primary_key=True),
    _create_project_id_column(),
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("key", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("use", Text, nullable=False),
    Column("duration_ms", Integer, nullable=False),
    Column("words", LargeBinary, nullable=False),
    Column("unit_ends", LargeBinary, nullable=False),
    Column("sentences", LargeBinary, nullable=False),
    UniqueConstraint("project_id", "key"),
)

units = Table(
    "units",
    metadata,
    Column("text_id", ForeignKey("texts.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("transcription", Text, nullable=False),
    Column("translation", Text, nullable=False),
    Column("speaker", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("start_ms", Integer),
    Column("end_ms", Integer),
    sqlite_with_rowid=False,
)

results = Table(
    "results",
    metadata,
    _create_project_id_column(primary_key=True),
    Column("key", Text, primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("body", Text, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    _create_project_id_column(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("label", Text, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("progress", Float, nullable=False),
    Column("starts", Integer, nullable=False),
    Column("error", Text, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("is_admin", Boolean, nullable=False),
    Column("password_hash", Text),
    sqlite_autoincrement=True,
)

members = Table(
    "members",
    metadata,
    _create_project_id_column(primary_key=True),
    Column("account_id", ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
    Column("role", Text, nullable=False),
)

credentials = Table(
    "passes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id", ondelete="CASCADE")),
    Column("kind", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("expires_at", DateTime, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

login_attempts = Table(
    "attempts",
    metadata,
    Column("name", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
)
