"""Request authentication, which runs before routing. Authorization is in `dependencies`."""

import re

from starlette.requests import Request

from app.errors import UserError
from app.services.auth.accounts import Account, list_accounts
from app.services.auth.authentication import (
    AuthenticationError,
    CredentialKind,
    find_account_by_secret,
)
from app.services.permissions import ForbiddenError

LOOPBACK_HOSTS = frozenset({"127.0.0.1", "localhost", "::1"})
SESSION_COOKIE_NAME = "paraquest-login"
PUBLIC_PATH_PATTERN = re.compile(r"/healthz|/login|/join|/static/.+")
_PROXY_HEADER_PATTERN = re.compile(
    r"forwarded|x-forwarded-.*|x-real-ip|via|.*-(client|connecting)-ip"
)


def authenticate_request(request: Request) -> Account | None:
    """Return the account of `request`, or None in local mode and for a public path.

    Raise a `UserError` if a login is required and missing, or if a request in local mode is not
    local.
    """
    store = request.app.state.store
    if not (request.app.state.shared or list_accounts(store)):
        _require_local_request(request)
        return None
    # `request.url` is unsafe here, because it is built from the client's Host header.
    path = request.scope["path"]
    if PUBLIC_PATH_PATTERN.fullmatch(path):
        return None
    auth_scheme, _, token = request.headers.get("authorization", "").partition(" ")
    # Tokens are valid only for the API, so they cannot create tokens or change a password.
    if auth_scheme.lower() == "bearer" and path.startswith("/api/"):
        account = find_account_by_secret(store, CredentialKind.TOKEN, token)
    else:
        account = find_account_by_secret(
            store, CredentialKind.LOGIN, request.cookies.get(SESSION_COOKIE_NAME, "")
        )
    if account is None:
        raise AuthenticationError(
            "You are not signed in. Sign in, or from a script send an API token."
        )
    return account


def _require_local_request(request: Request) -> None:
    # By default nginx adds no proxy header, but it uses HTTP/1.0, which no browser does.
    if request.scope["http_version"] == "1.0" or any(
        map(_PROXY_HEADER_PATTERN.fullmatch, request.headers)
    ):
        raise ForbiddenError(
            "This request came through a proxy, and Paraquest has no accounts. "
            "To share it, start it with `paraquest serve --shared`."
        )
    host = request.headers.get("host", "")
    hostname = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if hostname.lower() not in LOOPBACK_HOSTS:
        # In DNS rebinding, a site resolves its name to 127.0.0.1 but cannot change the Host header.
        raise UserError("Open Paraquest at 127.0.0.1 or localhost.")
