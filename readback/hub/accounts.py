"""Unix accounts, through the system's own tools."""

import csv
import grp
import os
import pwd
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from readback import shipped
from readback.errors import Problem
from readback.files import replace_file
from readback.hub.layout import Hub
from readback.lms.spreadsheets import as_csv

FIRST_ORDINARY_UID, NOBODY = 1000, 65534
PATH = os.pathsep.join(
    [str(Path(sys.executable).parent), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"]
)
SHADOW = Path("/etc/shadow")
READBACK = (sys.executable, "-I", "-m", "readback")
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def find(account: str) -> pwd.struct_passwd | None:
    with suppress(KeyError):
        return pwd.getpwnam(account)
    return None


def members(group: str) -> list[str] | None:
    with suppress(KeyError):
        return grp.getgrnam(group).gr_mem
    return None


def is_ours(hub: Hub, account: str) -> bool:
    entry = find(account)
    return entry is not None and Path(entry.pw_dir) == hub.homes / account


def is_member(hub: Hub, account: str) -> bool:
    return account in (members(hub.group) or [])


def is_ordinary(account: str) -> bool:
    entry = find(account)
    return entry is not None and FIRST_ORDINARY_UID <= entry.pw_uid < NOBODY


def without_password() -> set[str]:
    """Accounts that never had one. A locked account still has its hash, and is not among them."""
    return {account for account, held in _hashes().items() if held in ("!", "!!")}


def _hashes() -> dict[str, str]:
    rows = (line.split(":") for line in SHADOW.read_text().splitlines())
    return {row[0]: row[1] for row in rows if row[1:]}


def acting_as(account: str) -> dict[str, Any]:
    """Options for a process of `account`'s, with nothing of root's environment or terminal."""
    entry = pwd.getpwnam(account)
    return {
        "env": {"PATH": PATH, "HOME": entry.pw_dir, "USER": account, "LANG": "C.UTF-8"},
        "user": entry.pw_uid,
        "group": entry.pw_gid,
        "extra_groups": os.getgrouplist(account, entry.pw_gid),
        "umask": 0o022,
        "start_new_session": True,
    }


def attempt(
    *command: str | Path, account: str = "root", cwd: Path = Path("/"), typed: str = ""
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=cwd,
            **acting_as(account),
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 126, "", str(error))


def run(*command: str | Path, account: str = "root", cwd: Path = Path("/"), typed: str = "") -> str:
    done = attempt(*command, account=account, cwd=cwd, typed=typed)
    if done.returncode:
        reason = (done.stderr.strip().splitlines() or ["it gave no reason"])[-1]
        raise Problem(f"{Path(command[0]).name} failed: {reason}. Mend that, and run this again.")
    return done.stdout


def create(hub: Hub, account: str, *options: str) -> None:
    home = hub.homes / account
    restored = home.exists()
    run("useradd", "-m", "-U", "-K", "UMASK=077", "-d", home, "-s", "/bin/bash", *options, account)
    if restored:
        run("chown", "-R", "-h", f"{account}:", home)
    home.chmod(0o700)


def create_member(hub: Hub, account: str) -> None:
    """It has no password yet."""
    create(hub, account, "-G", hub.group)
    give_pages(hub, account)


def pages_lacked(hub: Hub, account: str) -> list[str]:
    """Of the notebooks that every learner gets."""
    return [e for e in shipped.REFERENCE_PAGES if not os.path.lexists(hub.homes / account / e)]


def give_pages(hub: Hub, account: str) -> None:
    """As their owner, who can plant links in their home."""
    for name in pages_lacked(hub, account):
        page = shipped.reference_pages()[name].decode()
        run("tee", hub.homes / account / name, account=account, typed=page)


def give_password(hub: Hub, account: str) -> str:
    """A new one, noted in the private list before it takes effect."""
    if (held := _hashes().get(account, "")).startswith("!") and held.strip("!"):
        raise Problem(
            f"{account} is locked, and a new password would unlock it. Nothing was changed. "
            f"To let them in again, first run `usermod --unlock {account}`."
        )
    password = "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(3))
    person = hub.people[account]
    rows = [["login", "password", "id", "name", "email"]]
    if hub.passwords.exists():
        with hub.passwords.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = [row for row in csv.reader(file) if row[:1] != [account]]
    rows.append([account, password, person.id, person.name, person.email])
    replace_file(hub.passwords, as_csv(rows))
    hub.passwords.chmod(0o600)
    run("chpasswd", typed=f"{account}:{password}\n")
    return password
