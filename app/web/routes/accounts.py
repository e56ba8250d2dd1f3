"""The Account page: the user's sessions and API tokens, and account administration."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from app.services.auth import accounts, authentication
from app.services.auth.accounts import Account
from app.services.projects import Store
from app.web.dependencies import CurrentAccount, StoreDependency, require_account, require_admin
from app.web.forms import BodyString, FormString
from app.web.responses import render_template

ADMIN_DEPENDENCIES = [Depends(require_account), Depends(require_admin)]
page_router = APIRouter(prefix="/account", include_in_schema=False)
api_router = APIRouter(prefix="/api/accounts", dependencies=ADMIN_DEPENDENCIES)


@page_router.get("")
def render_account_page(
    request: Request, store: StoreDependency, account: CurrentAccount, changed: bool = False
) -> HTMLResponse:
    return _render_account_template(request, store, account, is_password_changed=changed)


@page_router.post("/tokens")
def handle_token_form(
    request: Request,
    store: StoreDependency,
    account: CurrentAccount,
    label: FormString = "",
) -> HTMLResponse:
    return _render_account_template(
        request, store, account, new_token=authentication.issue_token(store, account, label)
    )


@page_router.post("/revoke")
def handle_revoke_form(
    store: StoreDependency, account: CurrentAccount, id: Annotated[int, Form()]
) -> RedirectResponse:
    authentication.revoke_credential(store, account, id)
    return RedirectResponse("/account", 303)


@page_router.post("/invite", dependencies=ADMIN_DEPENDENCIES)
def handle_invite_form(
    request: Request,
    store: StoreDependency,
    account: CurrentAccount,
    name: FormString = "",
) -> HTMLResponse:
    server_url = request.headers.get("origin", str(request.base_url).rstrip("/"))
    return _render_account_template(
        request, store, account, invitation_url=server_url + accounts.invite_user(store, name)
    )


@page_router.post("/remove", dependencies=ADMIN_DEPENDENCIES)
def handle_remove_account_form(store: StoreDependency, name: FormString = "") -> RedirectResponse:
    accounts.remove_account(store, name)
    return RedirectResponse("/account", 303)


@api_router.get("")
def list_account_names(store: StoreDependency) -> list[str]:
    return [account.name for account in accounts.list_accounts(store)]


@api_router.post("", status_code=201)
def add_account(store: StoreDependency, name: BodyString) -> str:
    """Create an account, and return the path of the link at which its password is set."""
    return accounts.invite_user(store, name)


@api_router.delete("/{name}", status_code=204)
def delete_account(store: StoreDependency, name: str) -> None:
    accounts.remove_account(store, name)


def _render_account_template(
    request: Request,
    store: Store,
    account: Account,
    *,
    new_token: str = "",
    invitation_url: str = "",
    is_password_changed: bool = False,
) -> HTMLResponse:
    """Render the Account page. `new_token` and `invitation_url` are displayed only this once."""
    return render_template(
        request,
        "accounts/account.html",
        credentials=authentication.list_credentials(store, account),
        accounts=accounts.list_accounts(store) if account.is_admin else [],
        min_password_length=authentication.MIN_PASSWORD_LENGTH,
        new_token=new_token,
        invitation_url=invitation_url,
        is_password_changed=is_password_changed,
    )
