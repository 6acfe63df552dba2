"""Addresses, keys and the contact, from the environment. No message shows a value: it may be a secret."""

import os
import re
from importlib.metadata import version

from songform.errors import InputError

CONTACT = "SONGFORM_CONTACT"

_ADDRESS = re.compile(r"https?://(?:[^\s/@]+@)?(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?")


def address(variable: str, default: str, path: str = "") -> str:
    """A service's address followed by `path`. The setting may be given with or without that path."""
    root = _setting(variable) or default
    if not _ADDRESS.fullmatch(root):
        raise InputError(f"{variable} is not an address: set it to one such as {default}")
    return root.rstrip("/").removesuffix(path) + path


def secret(variable: str, issuer: str) -> str:
    """A key that the user has to bring."""
    if value := _setting(variable):
        return value
    raise InputError(f"{variable} is not set: set it to the key that you get at {issuer}")


def user_agent() -> str:
    """songform's name and version, and how a service can reach the user."""
    contact = _setting(CONTACT)
    return f"songform/{version('songform')}" + (f" ( {contact} )" if contact else "")


def _setting(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not (value.isascii() and value.isprintable()):  # requests would quote a bad header in its error
        raise InputError(f"{variable} holds a line break or a character outside ASCII: set it again")
    return value
