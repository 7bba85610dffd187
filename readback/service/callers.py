"""Who is calling, by the Hub's word, and whether they call too often."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass

from jupyterhub.services.auth import HubAuth
from tornado import web

from readback.errors import Problem

A_MINUTE = {"hand-ins": 10, "requests": 300}
TRUSTED_SECONDS = 60


class Denied(Exception):
    def __init__(self, status: int, words: str) -> None:
        super().__init__(words)
        self.status = status


@dataclass(frozen=True)
class Caller:
    login: str
    is_student: bool


class Callers:
    def __init__(self, students: Collection[str], staff: Collection[str]) -> None:
        if not ((name := os.getenv("JUPYTERHUB_SERVICE_NAME")) and os.getenv("JUPYTERHUB_API_URL")):
            raise Problem(
                "The service must know its Hub. Let the Hub start it, or set JUPYTERHUB_API_URL "
                "and JUPYTERHUB_SERVICE_NAME."
            )
        scopes = {f"access:services!service={name}"}
        self._hub = HubAuth(access_scopes=scopes, cache_max_age=TRUSTED_SECONDS)
        self._students, self._staff = set(students), set(staff)
        self._recent: dict[tuple[str, str], deque[float]] = defaultdict(deque)

    async def identify(self, authorization: str) -> Caller:
        """Only by a token in the header, so no page can make a browser call in its user's name."""
        found = self._hub.auth_header_pat.match(authorization)
        try:
            user = found and await self._hub.user_for_token(found[1], sync=False)
        except web.HTTPError:
            raise Denied(503, "The Hub did not say who you are. Try again in a minute.") from None
        if not user or user["kind"] != "user":
            raise Denied(401, "The Hub does not know your token. Restart your server.")
        if not self._hub.check_scopes(self._hub.access_scopes, user):
            raise Denied(403, "Your token may not use this course. Restart your server.")
        groups = set(user.get("groups", ()))
        if groups.isdisjoint(self._students | self._staff):
            raise Denied(403, "The Hub does not list you in this course. Ask your instructor.")
        return Caller(user["name"], groups.isdisjoint(self._staff))

    def count(self, caller: Caller, kind: str) -> None:
        recent, now = self._recent[caller.login, kind], time.monotonic()
        while recent and now - recent[0] > 60:
            recent.popleft()
        if len(recent) >= A_MINUTE[kind]:
            raise Denied(429, f"The limit is {A_MINUTE[kind]} {kind} a minute. Wait a little.")
        recent.append(now)
