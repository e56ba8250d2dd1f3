"""Account management for a shared server.

Only an account's holder sets its password, through a one-time link. `Account` is re-exported for
the web layer, which may not import `app.store`.
"""

from sqlalchemy import Connection

from app.errors import ConflictError, NotFoundError, UserError
from app.services.names import casefold_name, validate_name
from app.store import accounts, credentials
from app.store.accounts import Account as Account
from app.store.credentials import CredentialKind
from app.store.database import Store


def list_accounts(store: Store) -> list[Account]:
    with store.begin_read() as db:
        return list(accounts.load_accounts(db).values())


def create_setup_link(store: Store) -> str | None:
    """Return a link that creates the administrator, or None if an account exists.

    Any earlier setup link is revoked.
    """
    with store.begin_write() as db:
        credentials.delete_account_credentials(db, None)
        return None if accounts.load_accounts(db) else _create_join_link(db, None)


def invite_user(store: Store, name: str) -> str:
    """Create the account `name`, and return the one-time link that sets its password.

    If the account exists but has no password yet, its link is replaced.
    """
    name = validate_name(name)
    with store.begin_write() as db:
        existing = find_account(db, name)
        if existing and existing.has_password:
            raise ConflictError(f'"{existing.name}" has an account already. Choose another name.')
        return _reset_credentials(db, existing or accounts.insert_account(db, name, is_admin=False))


def reset_password(store: Store, name: str) -> str:
    """Revoke the password, sessions and tokens of account `name`, and return a one-time link."""
    with store.begin_write() as db:
        return _reset_credentials(db, get_account(db, name))


def remove_account(store: Store, name: str) -> None:
    """Delete the account `name`, unless it is the administrator's.

    Its events keep the name as their author. The administrator becomes the owner of any project
    that is left without one.
    """
    with store.begin_write() as db:
        account = get_account(db, name)
        if account.is_admin:
            raise UserError("The administrator's account cannot be removed.")
        accounts.delete_account(db, account.id)


def find_account(db: Connection, name: str) -> Account | None:
    """Return the account called `name`, ignoring case, or None."""
    for account in accounts.load_accounts(db).values():
        if casefold_name(account.name) == casefold_name(name):
            return account
    return None


def get_account(db: Connection, name: str) -> Account:
    """Return the account called `name`, ignoring case, or raise NotFoundError."""
    account = find_account(db, name)
    if account is None:
        raise NotFoundError(f'No account is called "{name}". The administrator can add one.')
    return account


def _reset_credentials(db: Connection, account: Account) -> str:
    accounts.set_password_hash(db, account.id, None)
    credentials.delete_account_credentials(db, account.id)
    return _create_join_link(db, account.id)


def _create_join_link(db: Connection, account_id: int | None) -> str:
    """Return a relative URL, since a server behind a proxy does not know its public origin."""
    return f"/join?key={credentials.issue_credential(db, account_id, CredentialKind.LINK)}"
