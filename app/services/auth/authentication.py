"""Authentication by password, one-time link, session or API token.

`CredentialKind` and `CREDENTIAL_LIFETIMES` are re-exported for the web layer, which may not import
`app.store`.
"""

import threading
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection

from app.errors import NotFoundError, UserError
from app.services.auth.accounts import find_account
from app.services.names import casefold_name, validate_name
from app.store import accounts, credentials
from app.store.accounts import Account, LoginAttempt
from app.store.credentials import CREDENTIAL_LIFETIMES as CREDENTIAL_LIFETIMES
from app.store.credentials import Credential
from app.store.credentials import CredentialKind as CredentialKind
from app.store.database import Store, get_utc_now

MIN_PASSWORD_LENGTH = 10
RATE_LIMIT_WINDOW_MINUTES = 15
MAX_ATTEMPTS_PER_NAME = 10
MAX_ATTEMPTS_PER_IP = 30
MAX_CONCURRENT_HASH_COUNT = 2
"""Each Argon2 hash allocates 64 MB, so further requests wait."""

_hasher = PasswordHasher()
_hash_semaphore = threading.Semaphore(MAX_CONCURRENT_HASH_COUNT)


class AuthenticationError(UserError):
    """The request's credentials are missing or invalid."""


class RateLimitError(UserError):
    """There were too many login attempts for one account name or from one IP address."""


def find_account_by_secret(store: Store, kind: CredentialKind, secret: str) -> Account | None:
    with store.begin_read() as db:
        credential = credentials.find_credential(db, kind, secret)
        return _get_credential_account(db, credential) if credential else None


def create_session(store: Store, name: str, password: str, client_ip: str) -> str:
    """Verify the `password` of account `name`, and return the secret of a new session."""
    account, password_hash = _verify_password(store, name, password, client_ip)
    with store.begin_write() as db:
        if accounts.get_password_hash(db, account.id) != password_hash:
            raise AuthenticationError(
                "That password has just been changed. Sign in with the new one."
            )
        accounts.delete_login_attempts(db, casefold_name(name))
        return credentials.issue_credential(db, account.id, CredentialKind.LOGIN, client_ip)


def revoke_session(store: Store, secret: str) -> None:
    with store.begin_write() as db:
        if session := credentials.find_credential(db, CredentialKind.LOGIN, secret):
            credentials.delete_credential(db, session.id)


def get_invited_account(store: Store, secret: str) -> Account | None:
    """Return the account of the one-time link `secret`, or None for the setup link.

    Raises NotFoundError if the link is unknown, used or expired.
    """
    with store.begin_read() as db:
        return _resolve_invitation(db, secret)


def accept_invitation(store: Store, secret: str, name: str, password: str, client_ip: str) -> str:
    """Consume the one-time link `secret`, set `password`, and return a new session's secret.

    `name` is used only by the setup link, which creates the administrator.
    """
    get_invited_account(store, secret)  # Reject an invalid link before the costly hash.
    password_hash = _hash_password(password)
    with store.begin_write() as db:
        account = _resolve_invitation(db, secret) or accounts.insert_account(
            db, validate_name(name), is_admin=True
        )
        credentials.delete_account_credentials(db, None)
        return _set_password(db, account, password_hash, client_ip)


def change_password(
    store: Store, name: str, old_password: str, new_password: str, client_ip: str
) -> str:
    """Set `new_password`, revoke all sessions and tokens, and return a new session's secret."""
    password_hash = _hash_password(new_password)
    account, _ = _verify_password(store, name, old_password, client_ip)
    with store.begin_write() as db:
        return _set_password(db, account, password_hash, client_ip)


def issue_token(store: Store, account: Account, label: str) -> str:
    """Create an API token for `account`, and return its secret."""
    with store.begin_write() as db:
        return credentials.issue_credential(
            db, account.id, CredentialKind.TOKEN, validate_name(label)
        )


def list_credentials(store: Store, account: Account) -> list[Credential]:
    with store.begin_read() as db:
        return credentials.list_account_credentials(db, account.id)


def revoke_credential(store: Store, account: Account, credential_id: int) -> None:
    if credential_id not in (credential.id for credential in list_credentials(store, account)):
        raise NotFoundError("You have no such login or token. It may have ended already.")
    with store.begin_write() as db:
        credentials.delete_credential(db, credential_id)


def _verify_password(store: Store, name: str, password: str, client_ip: str) -> tuple[Account, str]:
    """Return the account and its password hash, or raise AuthenticationError or RateLimitError."""
    with store.begin_write() as db:
        # Record the attempt first, so that concurrent attempts count towards the limit.
        _record_login_attempt(db, LoginAttempt(casefold_name(validate_name(name)), client_ip))
        account = find_account(db, name)
        password_hash = accounts.get_password_hash(db, account.id) if account else None
    with _hash_semaphore:
        try:
            if account and password_hash and _hasher.verify(password_hash, password):
                return account, password_hash
            _hasher.hash(password)  # Equalize timing, which would reveal which names exist.
        except VerificationError:
            pass
    raise AuthenticationError(
        "The name or the password is wrong. The administrator can reset a password."
    )


def _record_login_attempt(db: Connection, attempt: LoginAttempt) -> None:
    """Store `attempt`. Raise RateLimitError if its name or IP address has reached the limit."""
    recent_attempts = accounts.prune_and_list_login_attempts(
        db, get_utc_now() - timedelta(minutes=RATE_LIMIT_WINDOW_MINUTES)
    )
    if (
        sum(other.name == attempt.name for other in recent_attempts) >= MAX_ATTEMPTS_PER_NAME
        or sum(other.address == attempt.address for other in recent_attempts) >= MAX_ATTEMPTS_PER_IP
    ):
        raise RateLimitError(
            f"Too many wrong passwords. Try again in {RATE_LIMIT_WINDOW_MINUTES} minutes."
        )
    accounts.insert_login_attempt(db, attempt)


def _resolve_invitation(db: Connection, secret: str) -> Account | None:
    link = credentials.find_credential(db, CredentialKind.LINK, secret)
    if link is None:
        raise NotFoundError("This link has been used or has expired. Ask for a new one.")
    return _get_credential_account(db, link)


def _get_credential_account(db: Connection, credential: Credential) -> Account | None:
    """Return the account of `credential`, or None for the setup link, which has none."""
    return accounts.load_accounts(db)[credential.account_id] if credential.account_id else None


def _hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise UserError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    with _hash_semaphore:
        return _hasher.hash(password)


def _set_password(db: Connection, account: Account, password_hash: str, client_ip: str) -> str:
    """Store `password_hash`, revoke all credentials, and return the secret of a new session."""
    accounts.set_password_hash(db, account.id, password_hash)
    accounts.delete_login_attempts(db, casefold_name(account.name))
    credentials.delete_account_credentials(db, account.id)
    return credentials.issue_credential(db, account.id, CredentialKind.LOGIN, client_ip)
