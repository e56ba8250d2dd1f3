"""Login sessions, API tokens and one-time links.

Only the digest of each secret is stored, so a backup grants no access.
"""

import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from app.store.database import get_utc_now
from app.store.tables import credentials


class CredentialKind(StrEnum):
    LOGIN = "login"
    TOKEN = "token"
    LINK = "link"
    """A one-time link for setting a password."""


CREDENTIAL_LIFETIMES = {
    CredentialKind.LOGIN: timedelta(days=14),
    CredentialKind.TOKEN: timedelta(days=365),
    CredentialKind.LINK: timedelta(days=7),
}


class Credential(NamedTuple):
    id: int
    account_id: int | None
    """None for the link that creates the first account."""
    kind: str
    label: str
    made_at: datetime
    expires_at: datetime


def issue_credential(
    db: Connection, account_id: int | None, kind: CredentialKind, label: str = ""
) -> str:
    """Store a new credential and return its secret. Also deletes the expired credentials."""
    db.execute(delete(credentials).where(credentials.c.expires_at <= get_utc_now()))
    secret = secrets.token_urlsafe(32)
    db.execute(
        insert(credentials).values(
            account_id=account_id,
            kind=kind,
            label=label,
            made_at=get_utc_now(),
            expires_at=get_utc_now() + CREDENTIAL_LIFETIMES[kind],
            digest=_hash_secret(secret),
        )
    )
    return secret


def find_credential(db: Connection, kind: CredentialKind, secret: str) -> Credential | None:
    return next(iter(_list_unexpired_credentials(db, kind=kind, digest=_hash_secret(secret))), None)


def list_account_credentials(db: Connection, account_id: int) -> list[Credential]:
    return _list_unexpired_credentials(db, account_id=account_id)


def delete_credential(db: Connection, credential_id: int) -> None:
    db.execute(delete(credentials).filter_by(id=credential_id))


def delete_account_credentials(db: Connection, account_id: int | None) -> None:
    db.execute(delete(credentials).filter_by(account_id=account_id))


def _list_unexpired_credentials(db: Connection, **filters: object) -> list[Credential]:
    query = (
        select(*credentials.c[Credential._fields])
        .filter_by(**filters)
        .where(credentials.c.expires_at > get_utc_now())
    )
    return [Credential(*row) for row in db.execute(query.order_by(credentials.c.id))]


def _hash_secret(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
