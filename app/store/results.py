"""Queries on derived results, each stored with the fingerprint of its input."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from app.store.tables import results


class ResultRow(NamedTuple):
    fingerprint: str
    body: str


def upsert_result(db: Connection, project_id: int, key: str, fingerprint: str, body: str) -> None:
    row = {"project_id": project_id, "key": key, "stamp": fingerprint, "body": body}
    db.execute(insert(results).prefix_with("OR REPLACE").values(row))


def get_result_row(db: Connection, project_id: int, key: str) -> ResultRow | None:
    row = db.execute(
        select(results.c.stamp, results.c.body).where(
            results.c.project_id == project_id, results.c.key == key
        )
    ).first()
    return ResultRow(*row) if row else None
