"""How people prove who they are: a password, an OpenID provider or a link in the LMS."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from readback.errors import Problem
from readback.gradebook.people import STUDENT, Person

PASSWORD, OIDC, LTI = "password", "oidc", "lti"
USUAL_CLAIM = {OIDC: "email", LTI: "custom_login"}
NEEDED = {
    PASSWORD: (),
    OIDC: ("issuer", "client_id"),
    LTI: ("issuer", "client_id", "authorize_url", "keys_url"),
}
OPTIONAL = {PASSWORD: (), OIDC: ("claim",), LTI: ("claim", "context")}
EDITABLE = r"(given_|family_|middle_|nick|preferred_user)?name|profile|picture|website|phone_number"
SESSION_SECONDS = 24 * 3600
"""How long the institution's word for somebody holds."""
STAFF_SECONDS = 4 * 3600
"""How long an LMS's word for staff holds. It never says who has left, and only its link renews."""
CLOCK_SECONDS = 60
"""How far an LMS's clock may be from the Hub's."""
DISCOVERY = "/.well-known/openid-configuration"
LTI_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEACHING = {f"{_MEMBER}#Instructor", f"{_MEMBER}/Instructor#TeachingAssistant"}
LEARNING = f"{_MEMBER}#Learner"


@dataclass(frozen=True)
class Login:
    """`claim` is the field, in what the provider says of a person, that is looked up in the roster.

    The client's secret is kept apart from this.
    """

    kind: str = PASSWORD
    issuer: str = ""
    client_id: str = ""
    claim: str = ""
    context: str = ""
    authorize_url: str = ""
    keys_url: str = ""
    token_url: str = ""
    userinfo_url: str = ""
    basic_auth: bool = True


def with_login(before: Login, kind: str | None, **options: str | None) -> Login:
    """The login that is asked for. What is not given stays, unless the kind changes."""
    if kind and kind != before.kind:
        before = Login(kind, claim=USUAL_CLAIM.get(kind, ""))
    given: dict[str, Any] = {name: value.strip() for name, value in options.items() if value}
    login = replace(before, **given)
    if others := sorted(given.keys() - {*NEEDED[login.kind], *OPTIONAL[login.kind]}):
        raise Problem(f"--login {login.kind} takes no {_flags(others)}.")
    if missing := [name for name in NEEDED[login.kind] if not getattr(login, name)]:
        raise Problem(f"--login {login.kind} also needs {_flags(missing)}.")
    if re.fullmatch(EDITABLE, login.claim):
        raise Problem(
            f"People may be able to change their own {login.claim}, and so pass for another. "
            "Give a --claim that only your institution sets."
        )
    if login.kind == OIDC and "issuer" in given:
        login = _discovered(login)
    for address in (login.authorize_url, login.keys_url, login.token_url, login.userinfo_url):
        if address:
            _require_tls(address)
    return login


def _flags(names: list[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in names)


def _require_tls(address: str) -> None:
    if not re.match(r"https://\w|http://(127\.0\.0\.1|localhost)(:\d+)?(/|$)", address):
        raise Problem(f"{address!r} must begin with https://, or a login could be forged.")


def _discovered(login: Login) -> Login:
    """With the addresses that the provider publishes."""
    import requests

    _require_tls(login.issuer)
    issuer = login.issuer.removesuffix(DISCOVERY).rstrip("/")  # Providers show either address.
    address = issuer + DISCOVERY
    try:
        reply = requests.get(address, timeout=30, allow_redirects=False)
        reply.raise_for_status()
        found = reply.json()
        if found["issuer"].rstrip("/") != issuer:
            raise Problem(f"That provider calls itself {found['issuer']!r}. Give that as --issuer.")
        methods = found.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        return replace(
            login,
            issuer=found["issuer"],
            authorize_url=found["authorization_endpoint"],
            token_url=found["token_endpoint"],
            userinfo_url=found["userinfo_endpoint"],
            basic_auth="client_secret_basic" in methods,
        )
    except (requests.RequestException, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Problem(
            f"No OpenID provider answered at {address} ({type(error).__name__}). Check --issuer."
        ) from None


def claimed(login: Login, claims: Mapping[str, Any]) -> str:
    """The name that the provider vouches for."""
    name = login.claim
    if login.kind == LTI:
        context = (claims.get(f"{LTI_CLAIM}context") or {}).get("id")
        if not login.context or context != login.context:
            raise Problem(
                f"This Hub is not set up for the LMS's course {context}. If it should be, its "
                "administrator gives that id to “readback hub setup --context”."
            )
        if name.startswith("custom_"):
            claims, name = claims.get(f"{LTI_CLAIM}custom") or {}, name.removeprefix("custom_")
    if type(value := claims.get(name)) not in (str, int) or value == "":
        sent = ", ".join(sorted(each for each in claims if claims[each] and "/" not in each))
        kind = "claim" if name == login.claim else "custom parameter"
        raise Problem(
            f"Your login did not tell this Hub your {name}. Tell your instructor: it must send "
            f"that {kind}, or the Hub needs another --claim. The {kind}s sent: {sent or 'none'}."
        )
    if login.kind == LTI and str(value).startswith("$"):
        raise Problem(
            f"The LMS sent {value} as it was typed, and not your {name}. Tell your instructor: "
            "that variable is misspelt, or the tool's privacy settings hold it back."
        )
    if (login.kind, name) == (OIDC, "email") and claims.get("email_verified") not in (True, "true"):
        raise Problem(
            f"Your institution has not verified that {value} is your address. Verify it there, or "
            "tell your instructor."
        )
    return str(value)


def account_for(name: str, people: Mapping[str, Person]) -> str:
    """Whose whole id or address this is. Staff come first, since staff can edit the students."""
    typed = name.encode(errors="replace").lower()  # As bytes, so no other letter turns into ours.
    found = [
        account
        for account, each in people.items()
        if typed in (each.id.encode().lower(), each.email.encode().lower())
    ]
    found = [each for each in found if people[each].role != STUDENT] or found
    if len(found) != 1:
        fault = "is on this course's roster twice" if found else "is not on this course's roster"
        raise Problem(f"You logged in as {name}, who {fault}. Ask your instructor.")
    return found[0]


def is_unknown_to(login: Login, person: Person) -> bool:
    """Whether the roster lacks what this login would find them by."""
    return login.claim == "email" and not (person.email or "@" in person.id)
