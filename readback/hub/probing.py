"""What each student can really reach on a Hub, asked of the system under their own account."""

import json
import os
import pwd
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlparse

from readback import shipped
from readback.hub import accounts
from readback.hub.layout import EXCHANGE_FOLDERS, Hub
from readback.sandbox.policy import LAB

SET_UP = "Run `readback hub setup` again."
HOMES = "Students cannot enter a classmate's home folder"
VERBS = {os.R_OK: "read", os.W_OK: "change", os.X_OK: "enter"}


@dataclass(frozen=True)
class Probe:
    """`promise` holds if students have `access` to `path` exactly when it is `allowed`."""

    promise: str
    path: Path
    access: int
    remedy: str = SET_UP
    allowed: bool = False
    but: str = ""


def probes(hub: Hub) -> Iterator[Probe]:
    exchange = hub.exchange / hub.name
    promise = "Students can run Readback"
    yield Probe(promise, Path(sys.executable), os.X_OK, "Install it elsewhere.", allowed=True)

    promise = "Students cannot read solutions or hidden tests"
    yield Probe(promise, shipped.INSTALLED, os.X_OK)
    if origin := _installed_from():
        remedy = f"Readback was installed from there. Remove it, or: chmod go= {origin}"
        yield Probe(promise, origin, os.X_OK if origin.is_dir() else os.R_OK, remedy)
    yield Probe(promise, hub.course / "source", os.X_OK)

    promise = "Students cannot read the gradebook or the passwords"
    yield from (Probe(promise, path, os.X_OK) for path in (hub.course, hub.private))

    yield Probe("Students reach releases and hand-ins only through the service", exchange, os.X_OK)
    for entry in filter(None, map(accounts.find, hub.people)):
        remedy = f"Close it: chmod 700 {entry.pw_dir}"
        yield Probe(HOMES, Path(entry.pw_dir), os.X_OK, remedy, but=entry.pw_name)

    promise = "Students cannot change the settings or the software"
    fixed = [exchange, hub.root / "config", hub.homes, *(hub.root / "config").rglob("*")]
    fixed += [LAB, shipped.PACKAGE, Path(sys.executable).parent]
    for path in dict.fromkeys([*fixed, *(parent for each in fixed for parent in each.parents)]):
        if not (path.exists() and path.is_dir() and path.stat().st_mode & stat.S_ISVTX):
            yield Probe(promise, path, os.W_OK, f"Close it: chmod go-w {path}")


def _installed_from() -> Path | None:
    """The clone or wheel that pip was given, which has the solutions too."""
    with suppress(ValueError, KeyError, TypeError):
        url = urlparse(
            json.loads(distribution("readback-course").read_text("direct_url.json") or "")["url"]
        )
        return Path(unquote(url.path)) if url.scheme == "file" else None
    return None


def broken_promises(hub: Hub) -> dict[str, list[str]]:
    """For each promise, what breaks it. Without any student, the account `nobody` stands in."""
    asked = list(probes(hub))
    broken: dict[str, list[str]] = {probe.promise: [] for probe in asked}
    seen = set()
    for account in [each for each in hub.students if accounts.find(each)] or ["nobody"]:
        for probe, can in zip(asked, _access_of(account, asked), strict=True):
            if can != probe.allowed and probe.but != account and probe not in seen:
                seen.add(probe)
                verb = f"{'can' if can else 'cannot'} {VERBS[probe.access]}"
                broken[probe.promise].append(f"{account} {verb} {probe.path}. {probe.remedy}")
    folders = [hub.exchange / hub.name / name for name in EXCHANGE_FOLDERS]
    grader = getattr(accounts.find(hub.grader), "pw_uid", None)
    broken["The exchange belongs to the formgrader"] = [
        f"{each} does not. {SET_UP}"
        for each in folders
        if not each.is_dir() or each.stat().st_uid != grader
    ]
    return broken


def _access_of(account: str, asked: list[Probe]) -> list[bool]:
    """access() goes by the real ids, so root can lend them to a student and take them back."""
    entry = pwd.getpwnam(account)
    groups, uids, gids = os.getgroups(), os.getresuid(), os.getresgid()
    try:
        os.setgroups(os.getgrouplist(account, entry.pw_gid))
        os.setresgid(entry.pw_gid, -1, -1)
        os.setresuid(entry.pw_uid, -1, -1)
        return [os.access(probe.path, probe.access) for probe in asked]
    finally:
        os.setresuid(*uids)
        os.setresgid(*gids)
        os.setgroups(groups)
