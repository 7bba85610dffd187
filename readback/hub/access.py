"""Inside a running Hub: keeps its groups, sessions and servers in step with the roster."""

import asyncio
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from readback.errors import Problem
from readback.gradebook.people import ASSISTANT, INSTRUCTOR, STUDENT, Person
from readback.hub import accounts, class_list, members
from readback.hub.layout import Hub, read_hub
from readback.hub.logins import LTI, STAFF_SECONDS
from readback.limits import MB

EVERY_SECONDS, PATIENCE_SECONDS = 5, 60
GROUPS = {STUDENT: ["students"], ASSISTANT: ["staff"], INSTRUCTOR: ["staff", "instructors"]}


class Access:
    """`guests` are on no roster, and are let in because the Hub's own config names them."""

    def __init__(self, hub: Hub, guests: Collection[str]) -> None:
        self.hub, self.guests = hub, guests
        self.login = hub.login
        """The one in force. A change of provider waits for a restart, as the authenticator does."""
        self.people = members.admitted(hub, [])
        self.trouble = "The roster has not been read yet."
        self.launched: dict[str, float] = {}
        """When each of the staff last came from the LMS as staff."""
        self._students: list[Person] | None = None
        self._applied: dict[str, str] = {}
        self._reader: asyncio.subprocess.Process | None = None
        self._reading, self._enrolling = asyncio.Lock(), asyncio.Lock()
        self._read_at = 0.0
        self._publish()

    async def refresh(self) -> None:
        """While the gradebook cannot be read, its last students stand."""
        asked = time.monotonic()
        async with self._reading:
            if self._read_at > asked:  # A class that logs in at once shares a reading.
                return
            self._read_at, students = time.monotonic(), self._students
            try:
                students, self.trouble = class_list.students_in(await self._ask()), ""
            except Problem as problem:
                self.trouble = str(problem)
            if ((hub := read_hub(self.hub.root)), students) != (self.hub, self._students):
                self.hub, self._students = hub, students
                if (hub.login.kind, hub.login.issuer) == (self.login.kind, self.login.issuer):
                    self.login = hub.login
                self.people = members.admitted(hub, students or [])
                self._publish()

    async def _ask(self) -> bytes:
        try:
            self._reader = self._reader or await asyncio.create_subprocess_exec(
                *class_list.COMMAND,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                cwd=self.hub.course,
                limit=50 * MB,
                **accounts.acting_as(self.hub.grader),
            )
            assert self._reader.stdin and self._reader.stdout
            self._reader.stdin.write(b"\n")
            return await asyncio.wait_for(self._reader.stdout.readuntil(), PATIENCE_SECONDS)
        except (OSError, EOFError, asyncio.LimitOverrunError):
            if self._reader:
                with suppress(ProcessLookupError):
                    self._reader.kill()
            self._reader = None
            return b""

    def _publish(self) -> None:
        """The desk reads this copy of the record, to say who has no login yet."""
        descriptor, name = tempfile.mkstemp(dir=self.hub.root)
        with os.fdopen(descriptor, "wb") as file:
            file.write(self.hub.stored())
        shutil.chown(name, self.hub.grader)
        Path(name).replace(self.hub.staffs_copy)

    def role(self, account: str) -> str:
        """Empty for somebody who has no access."""
        role = self.people[account].role if account in self.people else ""
        if self.login.kind == LTI and role != STUDENT:
            last = self.launched.get(account)
            return role if last and time.time() - last < STAFF_SECONDS else ""
        return role

    @property
    def knows_students(self) -> bool:
        return self._students is not None

    async def give_account(self, account: str) -> None:
        """At a first login. It is recorded first, so that it can never pass to somebody else."""
        async with self._enrolling:
            hub, person = read_hub(self.hub.root), self.people[account]
            if account not in hub.people:
                members.check_account(hub, account, allowed=False)
                hub.people[account] = person
                hub.save()
            if not accounts.find(account):
                await asyncio.to_thread(accounts.create_member, hub, account)
            members.check_account(hub, account, allowed=accounts.is_member(hub, account))

    def set_groups(self, user: Any) -> None:
        ours = {f"{self.hub.name}-{group}" for some in GROUPS.values() for group in some}
        theirs = [f"{self.hub.name}-{group}" for group in GROUPS.get(self.role(user.name), [])]
        user.sync_groups([*{group.name for group in user.groups} - ours, *theirs])
        self._applied.pop(user.name, None)

    async def keep(self, app: Any) -> None:
        """Runs as long as the Hub does."""
        said = ""
        while True:
            try:
                await self.refresh()
            except Exception as error:
                self.trouble = str(error)
            if self.trouble and self.trouble != said:
                app.log.error("Access goes by the roster as it was last read. %s", self.trouble)
            said = self.trouble
            try:
                await self._apply(app)
            except Exception:
                app.log.exception("Access could not be brought up to date. It is tried again.")
            await asyncio.sleep(EVERY_SECONDS)

    async def _apply(self, app: Any) -> None:
        from jupyterhub import orm

        leaving = []
        for (name,) in app.db.query(orm.User.name).all():
            recorded = self.hub.people.get(name)
            undecided = not self.knows_students and recorded and recorded.role == STUDENT
            if undecided or self._applied.get(name) == (role := self.role(name)):
                continue
            user = app.users[name]
            was_staff = f"{self.hub.name}-staff" in {group.name for group in user.groups}
            self.set_groups(user)
            # Staff who become students always log in again, however soon the gradebook has them.
            if (role and not (was_staff and role == STUDENT)) or name in self.guests:
                self._applied[name] = role
            else:
                user.orm_user.cookie_id = secrets.token_hex(16)
                for each in (*user.api_tokens, *user.oauth_codes):
                    app.db.delete(each)
                app.db.commit()
                leaving.append(user)
        await asyncio.gather(*(self._stop_servers(app, user) for user in leaving))

    async def _stop_servers(self, app: Any, user: Any) -> None:
        """One that is still starting is left for the next round."""
        for name, spawner in list(user.spawners.items()):
            if spawner.ready:
                app.log.info("Stopping the server of %s, who is no longer in the class", user.name)
                await app.proxy.delete_user(user, name)
                await user.stop(name)
        if not any(each.active for each in user.spawners.values()):
            self._applied[user.name] = ""
