"""Queries on accounts, project roles and failed login attempts."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from app.store.database import get_utc_now
from app.store.tables import accounts, login_attempts, members


class ProjectRole(StrEnum):
    """In ascending order: each role has the permissions of those before it."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    def includes_role(self, other: ProjectRole) -> bool:
        return list(ProjectRole).index(self) >= list(ProjectRole).index(other)


class Account(NamedTuple):
    id: int
    name: str
    is_admin: bool
    has_password: bool


class LoginAttempt(NamedTuple):
    name: str
    address: str


def insert_account(db: Connection, name: str, *, is_admin: bool) -> Account:
    statement = insert(accounts).values(name=name, is_admin=is_admin).returning(accounts.c.id)
    return Account(db.execute(statement).scalar_one(), name, is_admin, has_password=False)


def load_accounts(db: Connection) -> dict[int, Account]:
    """Return all accounts by id, sorted by name."""
    rows = db.execute(select(accounts).order_by(accounts.c.name))
    return {
        row.id: Account(row.id, row.name, row.is_admin, bool(row.password_hash)) for row in rows
    }


def delete_account(db: Connection, account_id: int) -> None:
    db.execute(delete(accounts).where(accounts.c.id == account_id))


def get_password_hash(db: Connection, account_id: int) -> str | None:
    password_hash: str | None = db.scalar(select(accounts.c.password_hash).filter_by(id=account_id))
    return password_hash


def set_password_hash(db: Connection, account_id: int, password_hash: str | None) -> None:
    db.execute(
        update(accounts).where(accounts.c.id == account_id).values(password_hash=password_hash)
    )


def load_roles(db: Connection, project_id: int) -> dict[int, ProjectRole]:
    """Return the roles in `project_id` by account id."""
    rows = db.execute(select(members).where(members.c.project_id == project_id))
    return {row.account_id: ProjectRole(row.role) for row in rows}


def set_role(db: Connection, project_id: int, account_id: int, role: ProjectRole | None) -> None:
    """Set the role of `account_id` in `project_id`, or remove it if `role` is None."""
    member = {"project_id": project_id, "account_id": account_id}
    db.execute(delete(members).filter_by(**member))
    if role:
        db.execute(insert(members).values(role=role, **member))


def insert_login_attempt(db: Connection, attempt: LoginAttempt) -> None:
    db.execute(insert(login_attempts).values(made_at=get_utc_now(), **attempt._asdict()))


def prune_and_list_login_attempts(db: Connection, since: datetime) -> list[LoginAttempt]:
    """Delete the attempts made before `since`, and return the rest."""
    db.execute(delete(login_attempts).where(login_attempts.c.made_at < since))
    return [
        LoginAttempt(*row) for row in db.execute(select(*login_attempts.c[LoginAttempt._fields]))
    ]


def delete_login_attempts(db: Connection, name: str) -> None:
    db.execute(delete(login_attempts).where(login_attempts.c.name == name))
