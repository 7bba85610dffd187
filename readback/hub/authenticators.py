"""Inside a running Hub: any authenticator, made to let in only the people on the roster."""

import asyncio
import time
from inspect import isawaitable
from typing import Any, ClassVar
from urllib.parse import quote

import jwt
from jupyterhub.auth import Authenticator, PAMAuthenticator
from jupyterhub.handlers.base import BaseHandler
from jupyterhub.handlers.login import LoginHandler
from ltiauthenticator.lti13.auth import LTI13Authenticator
from ltiauthenticator.lti13.handlers import LTI13CallbackHandler
from oauthenticator.generic import GenericOAuthenticator
from tornado import web
from tornado.httpclient import HTTPClientError

from readback.errors import Problem
from readback.gradebook.people import STUDENT
from readback.hub import login_faults, logins
from readback.hub.access import Access
from readback.hub.layout import DESK, Hub

FROM_THE_LMS = "To log in, follow this course's link in your LMS."


def desk_address(handler: Any) -> str:
    """Its scheme and host. Empty if an edited config has no such service."""
    service = handler.services.get(DESK)
    return str(service.host) if service else ""


def _is_at_the_hub(handler: Any) -> bool:
    """The Hub also answers on students' hosts, where their pages could use a login."""
    return bool(handler.request.host_name == handler.domain)


class LoginPage(LoginHandler):
    async def get(self) -> None:
        if not _is_at_the_hub(self):
            self.redirect(self.subdomain_host + self.request.uri)
        elif isinstance(self.authenticator, Lti) and not self.current_user:
            raise web.HTTPError(403, FROM_THE_LMS, reason="Forbidden")
        else:
            await super().get()


class ToTheDesk(BaseHandler):
    """The desk's path on the Hub's own host, which is short to type and is in bookmarks."""

    def get(self, path: str) -> None:
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect(f"{desk_address(self)}{self.base_url}services/{DESK}/{quote(path)}{query}")


class RosterOnly(Authenticator):
    """It comes first among the bases of the Hub's authenticator."""

    access: ClassVar[Access]

    def get_handlers(self, app: Any) -> list[Any]:
        self._keeping = asyncio.ensure_future(self.access.keep(app))  # The Hub asks once, at start.
        theirs = [each for each in super().get_handlers(app) if each[1] is not LoginHandler]
        return [*theirs, ("/login", LoginPage), (f"/services/{DESK}/?(.*)", ToTheDesk)]

    async def get_authenticated_user(self, handler: Any, data: Any) -> Any:
        try:
            if not _is_at_the_hub(handler):
                raise Problem(f"Log in at {handler.subdomain_host}")
            await self.access.refresh()
            if isinstance(self, PAMAuthenticator) and data:
                ids = {each.id.casefold(): name for name, each in self.access.hub.people.items()}
                typed = data.get("username", "")
                data = {**data, "username": ids.get(typed.casefold(), typed.lower())}
            if found := await super().get_authenticated_user(handler, data):
                await self._admit(handler, found["name"])
            return found
        except Problem as problem:
            raise web.HTTPError(403, "%s", str(problem), reason="Forbidden") from None

    async def _admit(self, handler: Any, account: str) -> None:
        if self.access.role(account):
            await self.access.give_account(account)
        elif account not in self.access.guests:
            self._require_roster()
            known = self.access.hub.people.get(account)
            name = known.id if known else account
            raise Problem(f"{name} is not on this course's roster. Ask your instructor.")
        if not (user := handler.find_user(account)):
            user = handler.user_from_username(account)
            if isawaitable(adding := self.add_user(user)):
                await adding
        self.access.set_groups(user)
        if (earlier := handler.get_current_user_cookie()) and earlier.name != account:
            handler.clear_login_cookie()  # Or this browser would keep their desk or server.

    def _require_roster(self) -> None:
        if not self.access.knows_students:
            raise Problem("The course's roster cannot be read just now. Tell your instructor.")

    def account_in(self, claims: dict[str, Any]) -> str:
        name = logins.claimed(self.access.login, claims)
        try:
            return logins.account_for(name, self.access.people)
        except Problem:
            self._require_roster()
            raise


class Oidc(RosterOnly, GenericOAuthenticator):  # type: ignore[misc]
    async def authenticate(self, handler: Any, data: Any = None) -> dict[str, Any]:
        """The id token came straight from the provider over TLS, so it needs no signature."""
        try:
            state = (await super().authenticate(handler, data))["auth_state"]
        except (HTTPClientError, OSError) as error:
            raise Problem(login_faults.of_provider(error)) from None
        claims = state["oauth_user"]
        if self.access.login.claim not in claims and state["id_token"]:
            token = jwt.decode(state["id_token"], options={"verify_signature": False})
            # If neither has the claim, the refusal lists what both have.
            claims = token if self.access.login.claim in token else token | claims
        return {"name": self.account_in(claims)}


class Launch(LTI13CallbackHandler):  # type: ignore[misc]
    def decode_and_validate_launch_request(self) -> Any:
        try:
            return super().decode_and_validate_launch_request()
        except login_faults.BAD_LAUNCH as error:
            words = login_faults.of_launch(error, self.get_argument("id_token", ""))
            raise web.HTTPError(403, "%s", words, reason="Forbidden") from None


class Lti(RosterOnly, LTI13Authenticator):  # type: ignore[misc]
    callback_handler = Launch

    async def authenticate(self, handler: Any, data: Any = None) -> dict[str, Any]:
        """The roster gives a role, and the LMS must still agree with it."""
        account = self.account_in(data)
        roles = set(data[f"{logins.LTI_CLAIM}roles"])
        self.access.launched.pop(account, None)
        if roles & logins.TEACHING:
            self.access.launched[account] = time.time()
        elif self.access.people[account].role != STUDENT:
            raise Problem("You are staff on this Hub, but the LMS does not say that you teach.")
        elif logins.LEARNING not in roles:
            raise Problem("The LMS does not list you as a student of this course.")
        return {"name": account}


def use_institution(c: Any, hub: Hub) -> type[RosterOnly]:
    """Sets up the authenticator of `--login oidc` or `--login lti`, and returns it."""
    login, kind = hub.login, Lti if hub.login.kind == logins.LTI else Oidc
    c.JupyterHub.setdefault("cookie_max_age_days", logins.SESSION_SECONDS / 86400)
    own = c[kind.__name__]
    own.allow_all, own.authorize_url = True, login.authorize_url  # The roster decides.
    if kind is Lti:
        own.issuer, own.client_id, own.jwks_endpoint = (
            login.issuer,
            {login.client_id},
            login.keys_url,
        )
        c.LTI13LaunchValidator.setdefault("time_leeway", logins.CLOCK_SECONDS)
        own.uri_scheme = c.JupyterHub.subdomain_host.partition(":")[0]
    else:
        secret = hub.secret.read_text(encoding="utf-8").strip()
        own.client_id, own.basic_auth = login.client_id, login.basic_auth
        own.client_secret = quote(secret, safe="") if login.basic_auth else secret
        own.token_url, own.userdata_url = login.token_url, login.userinfo_url
        own.oauth_callback_url = f"{c.JupyterHub.subdomain_host}/hub/oauth_callback"
        own.username_claim, own.auto_login = "sub", True
        c.OAuthenticator.setdefault("scope", ["openid", "email", "profile"])
    return kind
