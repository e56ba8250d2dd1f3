"""ASGI middleware that applies to every request."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import UserError
from app.project import acting_as
from app.services.permissions import ForbiddenError
from app.web.authentication import authenticate_request
from app.web.dependencies import SAFE_METHODS
from app.web.error_handlers import handle_error

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SecurityMiddleware:
    """Reject cross-site writes, authenticate the request and add `SECURITY_HEADERS`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, handler, account = Request(scope), self._app, None
        try:
            _reject_cross_site_write(request)
            request.state.account = account = await run_in_threadpool(authenticate_request, request)
        except UserError as error:
            handler = handle_error(request, error)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                if account:
                    # Private data must not remain in a proxy cache, or in a browser after logout.
                    headers.setdefault("Cache-Control", "no-store")
            await send(message)

        with acting_as(account.name if account else ""):
            return await handler(scope, receive, send_with_headers)


def _reject_cross_site_write(request: Request) -> None:
    """Raise `ForbiddenError` if the Origin or Sec-Fetch-Site header shows a cross-site write.

    Browsers send these headers. A request with neither, such as a script's, is allowed.
    """
    origin, host = request.headers.get("origin"), request.headers.get("host")
    is_cross_site = origin is not None and origin.partition("://")[2] != host
    is_cross_site |= request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if is_cross_site and request.method not in SAFE_METHODS:
        raise ForbiddenError("Another site tried to change your data, and was refused.")
