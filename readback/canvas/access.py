"""Which Canvas a course is on, and the token for it."""

import os
import re
from contextvars import ContextVar
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from readback.errors import Problem
from readback.remedies import advice

VARIABLE = "CANVAS_TOKEN"
SERVICE = "readback-canvas"
EXAMPLE = 'c.Readback.canvas_course = "https://canvas.example.edu/courses/1234"'
NEW_TOKEN = "Make one in Canvas under Account, Settings, New Access Token."
_withheld: dict[str, str] = {}
_lent: dict[tuple[str, str], str] = {}
ASKER = ContextVar("asker", default="")
"""Who this work is for, where several people share one process, as at a desk."""


@dataclass(frozen=True)
class Address:
    site: str
    course: int


@dataclass(frozen=True)
class Token:
    """It is passed around in this, so that no traceback shows it."""

    secret: str = field(repr=False)

    def tidied(self) -> "Token":
        token = Token(self.secret.strip().strip("\"'"))
        if not re.fullmatch(r"[\w~.+/=-]+", token.secret, re.ASCII):
            raise Problem("That token has spaces or odd characters, or is empty. Copy it again.")
        return token


def site_of(url: str) -> str:
    """The scheme, host and port, spelt one way. Empty unless `url` is a plain web address."""
    try:
        parts = urlsplit(url)
        port = {"http": 80, "https": 443}[parts.scheme]
        plain = re.fullmatch(r"[\w.-]+(:\d+)?", parts.netloc, re.ASCII)
        other = f":{parts.port}" * (parts.port not in (None, port))
    except (ValueError, KeyError):
        return ""
    return f"{parts.scheme}://{parts.hostname}{other}" if plain else ""


def address_in(setting: str) -> Address:
    """From the address of any page of the course. It is never quoted, as it may hold a secret."""
    text = setting.strip()
    text = text if "://" in text else f"https://{text}"
    site, course = site_of(text), re.match(r"\w+://[^/?#]+/courses/(\d+)([/?#]|$)", text)
    if not (site and course):
        raise Problem(f"Give nbgrader_config.py the address of your course in Canvas: {EXAMPLE}")
    if not re.match(r"https:|http://(127\.0\.0\.1|localhost)(:|$)", site):
        raise Problem("c.Readback.canvas_course must begin with https://, to protect the token.")
    return Address(site, int(course[1]))


def withhold_token() -> None:
    """Keep the token for this process, and out of the kernels and terminals that it starts."""
    if VARIABLE in os.environ:
        _withheld[VARIABLE] = os.environ.pop(VARIABLE)


def lend_token(site: str, token: Token) -> None:
    """In memory, and for the asker alone. An empty one takes it back."""
    _lent[site, ASKER.get()] = token.secret


def token_for(site: str) -> Token:
    """One that the asker lent, or the environment's, or else the keyring's for this site."""
    lent = _lent.get((site, ASKER.get()))
    token = Token(lent or os.environ.get(VARIABLE) or _withheld.get(VARIABLE) or _kept(site))
    if not token.secret:
        cause = f"There is no token for {site} here or in an open keyring. {NEW_TOKEN}"
        raise Problem(advice(cause, "canvas-token"))
    return token.tidied()


def _kept(site: str) -> str:
    import keyring

    try:
        return keyring.get_password(SERVICE, site) or ""
    except keyring.errors.KeyringError:
        return ""


def keep_token(site: str, token: Token) -> None:
    import keyring

    try:
        keyring.set_password(SERVICE, site, token.secret)
    except keyring.errors.KeyringError:
        raise Problem(f"This system has no open keyring. Put the token in {VARIABLE}.") from None
