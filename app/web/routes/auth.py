"""Login, logout, invitations and password changes on a shared server."""

import re

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from app.services.auth import authentication
from app.web.authentication import SESSION_COOKIE_NAME
from app.web.dependencies import CurrentAccount, StoreDependency
from app.web.forms import FormString
from app.web.responses import render_template

page_router = APIRouter(include_in_schema=False)

_LOCAL_PATH_PATTERN = re.compile(r"/(\w[!-~]*)?")


@page_router.get("/login")
def render_login_page(request: Request, back: str = "/") -> HTMLResponse:
    return render_template(request, "accounts/login.html", return_url=back)


@page_router.post("/login")
def handle_login_form(
    request: Request,
    store: StoreDependency,
    name: FormString = "",
    password: FormString = "",
    back: FormString = "/",
) -> RedirectResponse:
    session_token = authentication.create_session(store, name, password, _get_client_ip(request))
    return _build_login_response(
        request, session_token, back if _LOCAL_PATH_PATTERN.fullmatch(back) else "/"
    )


@page_router.post("/logout")
def handle_logout_form(request: Request, store: StoreDependency) -> RedirectResponse:
    authentication.revoke_session(store, request.cookies.get(SESSION_COOKIE_NAME, ""))
    response = RedirectResponse("/login", 303)
    response.delete_cookie(SESSION_COOKIE_NAME)
    return response


@page_router.get("/join")
def render_join_page(request: Request, store: StoreDependency, key: str = "") -> HTMLResponse:
    return render_template(
        request,
        "accounts/join.html",
        invitation_key=key,
        invited_account=authentication.get_invited_account(store, key),
        min_password_length=authentication.MIN_PASSWORD_LENGTH,
    )


@page_router.post("/join")
def handle_join_form(
    request: Request,
    store: StoreDependency,
    key: FormString = "",
    name: FormString = "",
    password: FormString = "",
) -> RedirectResponse:
    session_token = authentication.accept_invitation(
        store, key, name, password, _get_client_ip(request)
    )
    return _build_login_response(request, session_token, "/")


@page_router.post("/account/password")
def handle_password_form(
    request: Request,
    store: StoreDependency,
    account: CurrentAccount,
    old: FormString = "",
    new: FormString = "",
) -> RedirectResponse:
    session_token = authentication.change_password(
        store, account.name, old, new, _get_client_ip(request)
    )
    return _build_login_response(request, session_token, "/account?changed=true")


def _get_client_ip(request: Request) -> str:
    return request.client.host if request.client else ""


def _build_login_response(
    request: Request, session_token: str, redirect_url: str
) -> RedirectResponse:
    response = RedirectResponse(redirect_url, 303)
    lifetime = authentication.CREDENTIAL_LIFETIMES[authentication.CredentialKind.LOGIN]
    response.set_cookie(
        SESSION_COOKIE_NAME,
        session_token,
        max_age=int(lifetime.total_seconds()),
        httponly=True,
        # The Origin header is correct even behind a proxy that does not forward the scheme.
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
    )
    return response
