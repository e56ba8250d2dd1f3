"""Validates and compares project and account names, which are URL segments and ignore case."""

import re
import unicodedata

from app.errors import UserError

MAX_NAME_LENGTH = 60
_URL_UNSAFE_PATTERN = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]|^\.+$")


def validate_name(raw_name: str) -> str:
    """Return `raw_name` stripped and in NFC. Raise UserError if it is not a valid name."""
    name = _normalize_name(raw_name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or _URL_UNSAFE_PATTERN.search(name):
        raise UserError(f"A name needs 1 to {MAX_NAME_LENGTH} characters, and no slashes.")
    return name


def casefold_name(name: str) -> str:
    """Return the key by which `name` is compared with other names.

    >>> casefold_name(" Wugish") == casefold_name("WUGISH")
    True
    """
    return _normalize_name(name).casefold()


def _normalize_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()
