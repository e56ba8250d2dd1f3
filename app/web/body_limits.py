"""The limits on the size of a request body, and the response to a body over its limit."""

from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import UserError
from app.web.error_handlers import handle_error

DEFAULT_MAX_BODY_BYTES = 10_000_000
"""The limit of every route that states no other. Such a body is parsed in memory."""
MAX_UPLOAD_BYTES = 1_000_000_000
MAX_UPLOAD_FILE_COUNT = 5000
MAX_MEDIA_UPLOAD_BYTES = 50_000_000_000
"""The limit on a recording or an archive, which is streamed to the disk."""

_ADVICE_BY_LIMIT = {
    MAX_UPLOAD_BYTES: "Add the files in several goes.",
    MAX_MEDIA_UPLOAD_BYTES: (
        "Compress a recording first, and import an archive with `paraquest import-archive`."
    ),
}


async def reject_oversized_body(request: Request) -> None:
    """Refuse a request whose Content-Length is over its route's limit.

    Starlette checks only when the body is read or the response starts, so a route with no body
    parameter would take effect before it was refused.
    """
    content_length = request.headers.get("content-length", "")
    if content_length.isdecimal() and int(content_length) > request.scope[MAX_BODY_SIZE_SCOPE_KEY]:
        raise HTTPException(HTTPStatus.CONTENT_TOO_LARGE)


class BodyLimitMessageMiddleware:
    """Replace the response to a body over a route's `max_body_size` with one that states the limit.

    An exception handler cannot do so: if Content-Length is over the limit, Starlette discards the
    handler's response and sends the plain text "Content Too Large".
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exceeded_limit = None

        async def send_unless_too_large(message: Message) -> None:
            nonlocal exceeded_limit
            if message.get("status") == HTTPStatus.CONTENT_TOO_LARGE:
                exceeded_limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
            if exceeded_limit is None:
                await send(message)

        await self._app(scope, receive, send_unless_too_large)
        if exceeded_limit is not None:
            error = UserError(_format_limit_message(exceeded_limit))
            await handle_error(Request(scope), error)(scope, receive, send)


def _format_limit_message(limit_bytes: int) -> str:
    size = f"{limit_bytes / 1e9:g} GB" if limit_bytes >= 1e9 else f"{limit_bytes / 1e6:g} MB"
    advice = _ADVICE_BY_LIMIT.get(limit_bytes, "Nothing was changed. Send it in smaller parts.")
    return f"That is more than {size} at once. {advice}"
