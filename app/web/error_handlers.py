"""Conversion of exceptions to error responses: HTML for browsers, and JSON for other clients."""

import errno
import logging
from urllib.parse import quote, urlencode

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException

from app.errors import ConflictError, CorruptDatabaseError, DiskError, NotFoundError, UserError
from app.services.auth.authentication import AuthenticationError, RateLimitError
from app.services.permissions import ForbiddenError
from app.web.responses import render_template

STATUS_CODES_BY_ERROR = {
    AuthenticationError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    RateLimitError: 429,
    CorruptDatabaseError: 500,
    DiskError: 507,
}
INTERNAL_ERROR_MESSAGE = (
    "Paraquest ran into a fault of its own. Your texts and decisions are safe. Try again, and if "
    "it keeps happening, send server.log from the data folder to whoever maintains Paraquest."
)
_HANDLED_ERROR_TYPES = (
    UserError,
    RequestValidationError,
    HTTPException,
    OSError,
    UnicodeError,
    Exception,
)
_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
logger = logging.getLogger(__name__)


def register_error_handlers(app: FastAPI) -> None:
    for error_type in _HANDLED_ERROR_TYPES:
        app.add_exception_handler(error_type, handle_error)


def handle_error(request: Request, error: Exception) -> Response:
    """Return the response for `error`. An unauthenticated page view redirects to the login page."""
    status_code, message = _get_status_and_message(error)
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if status_code >= 500:
        logger.error("%s %r failed", request.method, path, exc_info=error)
    if path.startswith("/api/") or not request.headers.get("accept", "").startswith("text/html"):
        headers = {"WWW-Authenticate": "Bearer"} if status_code == 401 else None
        return JSONResponse({"detail": message}, status_code, getattr(error, "headers", headers))
    if status_code == 401 and request.method == "GET":
        return_url = f"{quote(path)}?{query}".removesuffix("?")
        return RedirectResponse(f"/login?{urlencode({'back': return_url})}", 303)
    return render_template(request, "error.html", status_code, message=message)


def _get_status_and_message(error: BaseException) -> tuple[int, str]:
    match error:
        case UserError():
            # The message may quote user input that has a lone surrogate.
            return _get_status_code(error), str(error).encode(errors="replace").decode()
        case RequestValidationError():
            return 422, " ".join(
                f"{field_error['loc'][-1]}: {field_error['msg']}." for field_error in error.errors()
            )
        case UnicodeEncodeError(reason="surrogates not allowed"):
            return 400, "The request holds half of a character. Send it as valid Unicode."
        case OSError() if error.errno in _DISK_FULL_ERRNOS:
            return _get_status_and_message(DiskError())
        case HTTPException(__cause__=OSError() as cause):
            # FastAPI wraps errors in body parsing, such as an upload that fills the disk.
            return _get_status_and_message(cause)
        case HTTPException(status_code=404):
            return 404, "There is no such page."
        case HTTPException():
            return error.status_code, error.detail
        case _:
            return 500, INTERNAL_ERROR_MESSAGE


def _get_status_code(error: UserError) -> int:
    for error_type, status_code in STATUS_CODES_BY_ERROR.items():
        if isinstance(error, error_type):
            return status_code
    return 400
