"""What setting up a Hub would change, as a list to show first and carry out after."""

import json
import os
import pwd
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path

from readback import shipped
from readback.errors import Problem
from readback.files import FileUpdate, replace_file
from readback.gradebook.people import ASSISTANT, INSTRUCTOR, STUDENT, Person
from readback.hub import accounts
from readback.hub.layout import EXCHANGE_FOLDERS, RECORD, Hub
from readback.hub.logins import PASSWORD
from readback.hub.members import REMOVED, needs_account
from readback.hub.templates import TEMPLATES, render
from readback.lms.spreadsheets import as_csv

SOLUTIONS_GROUP = "readback-solutions"
NEW_ROLE = {
    INSTRUCTOR: "Make {} an instructor",
    ASSISTANT: "Make {} a teaching assistant",
    STUDENT: "Make {} a student, and no longer staff",
    REMOVED: "Remove {} from the staff",
}


@dataclass(frozen=True)
class SetupStep:
    """One without `make` is only a remark."""

    words: str
    make: Callable[[], object] | None = None


def changes(hub: Hub, before: Hub | None, secret: str = "") -> list[SetupStep]:
    """In an order that leaves nothing open, and that a second run can finish."""
    files = list(_config_files(hub))
    found = [
        *_folder(hub.root, 0o755),
        *_folder(hub.private, 0o700),
        *_folder(hub.homes, 0o711),
        *_folder(hub.exchange, 0o1777),
    ]
    if secret:
        found.append(SetupStep(f"Write {hub.secret}", partial(_keep_secret, hub, secret)))
    if before is None or before.stored() != hub.stored():
        found.append(SetupStep(f"Write {hub.private / RECORD}", hub.save))
        found += map(SetupStep, _who_gets_in(hub, before or Hub(hub.root)))
    return [*found, *files, *_grader(hub), *_people(hub), *_class_list(hub, before)]


def _who_gets_in(hub: Hub, before: Hub) -> Iterator[str]:
    """What the new record changes about the login and the staff."""
    if (hub.login.kind, hub.login.claim) != (before.login.kind, before.login.claim):
        claim = f", by the claim {hub.login.claim}" if hub.login.claim else ""
        yield f"Change the login to {hub.login.kind}{claim}"
    for name in ("issuer", "client_id", "context", "authorize_url", "keys_url"):
        if (value := getattr(hub.login, name)) and value != getattr(before.login, name):
            yield f"Set the login's {name.replace('_', ' ')} to {value}"
    for account, person in sorted(hub.people.items()):
        was = before.people.get(account, Person(person.id))
        who = f"{person.id} <{person.email}>" if person.email else person.id
        if person.role != was.role:
            yield NEW_ROLE[person.role].format(who)
        elif person.role in (INSTRUCTOR, ASSISTANT) and person.email != was.email:
            yield f"Give {person.id} the address {person.email}"


def _keep_secret(hub: Hub, secret: str) -> None:
    replace_file(hub.secret, secret.encode())
    hub.secret.chmod(0o600)


def _folder(
    path: Path, mode: int, owner: str = "root", *, deep: bool = False
) -> Iterator[SetupStep]:
    """With `deep`, a new owner gets the contents too, as is needed after a restore."""

    def make() -> None:
        entry = pwd.getpwnam(owner)
        path.mkdir(0o700, exist_ok=True)
        folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            if deep and (former := os.fstat(folder).st_uid) != entry.pw_uid:
                # A hand-in that a student's account owns is theirs, and dated by its last change.
                own = [f"--from={former}"] if path.name == "inbound" else []
                accounts.run("chown", "-R", "-h", *own, f"{owner}:", path)
            os.fchown(folder, entry.pw_uid, entry.pw_gid)
            os.fchmod(folder, mode)
        finally:
            os.close(folder)

    if not _is(path, mode, owner):
        verb = "Set" if path.exists() else "Make"
        yield SetupStep(f"{verb} {path} (mode {mode:o}, owner {owner})", make)


def _is(path: Path, mode: int, owner: str) -> bool:
    entry = accounts.find(owner)
    status = path.lstat() if path.exists() else None
    return bool(
        entry and status and (status.st_uid, stat.S_IMODE(status.st_mode)) == (entry.pw_uid, mode)
    )


def _config_files(hub: Hub) -> Iterator[SetupStep]:
    """Also notes their hashes in `hub`. A file that somebody has edited is left alone."""
    for template in sorted(TEMPLATES.rglob("*.txt")):
        inside = template.relative_to(TEMPLATES).with_suffix("")
        path = (hub.root / "config" if inside.parent.name else hub.private) / inside
        name = inside.as_posix()
        content = render(f"{name}.txt", hub=hub, bin=Path(sys.executable).parent, quote=_quote)
        update = FileUpdate(path, content, hub.written.get(name))
        if not update.edited:
            hub.written[name] = update.digest
            if update.held != content:
                yield SetupStep(f"Write {path}", update.apply)
        elif name == "student/nbgrader_config.py" and b"readback.student" not in path.read_bytes():
            raise Problem(
                f"{path} has been edited, and students must now reach the course through its "
                "service. End that file with the two lines `from readback.student import "
                "configure` and `configure(c)`, and run this again. Nothing was changed."
            )
        elif path == hub.start_file and b"readback.hub.running" not in path.read_bytes():
            raise Problem(
                f"{path} has been edited, and the roster must now decide who gets in. Move your "
                f"changes to {hub.config.name}, delete it, and run this again. Nothing was changed."
            )
        elif update.is_new:
            yield SetupStep(f"{path} has been edited, so it is left as it is. Change it by hand.")


def _quote(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def _grader(hub: Hub) -> Iterator[SetupStep]:
    if not accounts.find(hub.grader):
        words = f"Add the account {hub.grader}, with no password, to own the course"
        yield SetupStep(words, partial(accounts.create, hub, hub.grader))
    else:
        yield from _folder(hub.homes / hub.grader, 0o700, hub.grader, deep=True)
    yield from _solutions(hub)
    yield from _folder(hub.exchange / hub.name, 0o700, owner=hub.grader)
    for name in EXCHANGE_FOLDERS:
        yield from _folder(hub.exchange / hub.name / name, 0o700, hub.grader, deep=True)
    if not (hub.course / "submitted").exists():  # The last thing that `init` makes.
        yield SetupStep(f"Make the course in {hub.course}", partial(_make_course, hub))


def _solutions(hub: Hub) -> Iterator[SetupStep]:
    """The graders of all Hubs on the machine share one group, which alone may read them."""

    def withhold() -> None:
        accounts.run("groupadd", "-f", "-r", SOLUTIONS_GROUP)
        accounts.run("usermod", "-a", "-G", SOLUTIONS_GROUP, hub.grader)
        accounts.run("chown", f"root:{SOLUTIONS_GROUP}", shipped.INSTALLED)
        shipped.INSTALLED.chmod(0o750)

    folder, readers = shipped.INSTALLED, accounts.members(SOLUTIONS_GROUP) or []
    if not (
        hub.grader in readers and _is(folder, 0o750, "root") and folder.group() == SOLUTIONS_GROUP
    ):
        words = f"Close {folder} to all but the group {SOLUTIONS_GROUP}, and put {hub.grader} in it"
        yield SetupStep(words, withhold)


def _make_course(hub: Hub) -> None:
    """As the grader, since staff can plant links in its home."""
    as_grader = partial(accounts.run, account=hub.grader)
    as_grader("mkdir", "-p", hub.course)
    if not (hub.course / "exchange").exists():
        as_grader("ln", "-s", hub.exchange, hub.course / "exchange")
    as_grader(*accounts.READBACK, "init", hub.course)


def _people(hub: Hub) -> Iterator[SetupStep]:
    group = accounts.members(hub.group)
    if group is None:
        words = f"Add the group {hub.group}, whose members may log in"
        yield SetupStep(words, partial(accounts.run, "groupadd", hub.group))
    unset = accounts.without_password()
    for account, person in sorted(hub.people.items()):
        who = f"{account} ({', '.join(filter(None, [person.name, person.role]))})"
        password = hub.login.kind == PASSWORD and person.role != REMOVED
        if not accounts.find(account):
            if needs_account(hub, account):
                words = f"Add the account {who}{', with a password' if password else ''}"
                yield SetupStep(words, partial(_add, hub, account, password=password))
        elif accounts.is_ours(hub, account):
            yield from _folder(hub.homes / account, 0o700, account, deep=True)
            if person.role != REMOVED and (lacked := accounts.pages_lacked(hub, account)):
                words = f"Give {who} {', '.join(lacked)}"
                yield SetupStep(words, partial(accounts.give_pages, hub, account))
            if password and account in unset:
                yield SetupStep(
                    f"Give {who} a password", partial(accounts.give_password, hub, account)
                )
        elif account not in (group or []):
            join = partial(accounts.run, "usermod", "-a", "-G", hub.group, account)
            yield SetupStep(f"Let the existing account {who} log in", join)


def _add(hub: Hub, account: str, *, password: bool) -> None:
    accounts.create_member(hub, account)
    if password:
        accounts.give_password(hub, account)


def _class_list(hub: Hub, before: Hub | None) -> Iterator[SetupStep]:
    """Only those who are new or changed, so that nobody who was erased comes back."""
    columns = ["id", "first_name", "last_name", "email", "lms_user_id", "section"]
    rows = [attrgetter(*columns)(hub.people[account]) for account in hub.students]
    imported = hub.private / "students.csv"
    # An earlier list has no column of sections, unless somebody had one.
    done = {*map(_bare, imported.read_bytes().splitlines())} if imported.exists() else set()
    if before and before.login.kind != PASSWORD:  # Whoever has logged in was in the gradebook.
        came = [attrgetter(*columns)(p) for name, p in before.people.items() if _came(name, p)]
        done |= {*map(_bare, as_csv([columns, *came]).splitlines())}
    news = [row for row in rows if _bare(as_csv([columns, row]).splitlines()[1]) not in done]

    def make() -> None:
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            Path(file.name).write_bytes(as_csv([columns, *news]))
            os.fchown(file.fileno(), pwd.getpwnam(hub.grader).pw_uid, -1)
            accounts.run(
                *accounts.READBACK, "roster", file.name, account=hub.grader, cwd=hub.course
            )
        replace_file(imported, as_csv([columns, *rows]))

    if news:
        yield SetupStep(f"Put {len(news)} students in the gradebook", make)


def _came(account: str, person: Person) -> bool:
    return person.role == STUDENT and bool(accounts.find(account))


def _bare(line: bytes) -> bytes:
    return line.rstrip(b",")


def require_own_folder(root: Path) -> None:
    """Refuses a folder that holds anything else, or that students could not reach."""
    ours = {"private", "home", "exchange", "config", "lost+found"}
    foreign = root.exists() and (not root.is_dir() or {p.name for p in root.iterdir()} - ours)
    if foreign and not (root / "private" / RECORD).exists():
        raise Problem(f"{root} holds other things. Give a new folder with --dir.")
    if not root.parent.is_dir():
        raise Problem(f"There is no folder {root.parent}. Make it, or give another --dir.")
    for parent in root.parents:
        if not parent.stat().st_mode & stat.S_IXOTH:
            raise Problem(f"Students could not get through {parent}. Give another --dir.")
