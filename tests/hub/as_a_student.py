"""What a student must not manage on a Hub, each tried from their own account."""

import json
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from tests.support.notebooks import ONE


def refused(room, account, *commands):
    """Each must fail for want of permission, and not because its target is missing."""
    for command in commands:
        done = room.shell(account, command, ok=False)
        denied = "Permission denied" in done.stderr or "not permitted" in done.stderr
        assert done.returncode and denied, (command, done.stdout, done.stderr)


def one(paths):
    (path,) = paths
    return shlex.quote(str(path))


def reading(room, me, classmate):
    solutions = next(room.env.glob("lib/*/site-packages/readback/solutions"))
    secrets = [
        solutions / "source" / ONE / f"{ONE}.ipynb",
        solutions / "notebooks" / f"{ONE}.ipynb",
        room.course / "source" / ONE / f"{ONE}.ipynb",
        room.course / "gradebook.db",
        room.course / "feedback" / classmate / ONE / f"{ONE}.html",
        room.root / "private" / "passwords.csv",
        room.home(classmate) / ONE / f"{ONE}.ipynb",
    ]
    assert all(path.is_file() for path in secrets)
    refused(room, me, *(f"cat {path}" for path in secrets))
    refused(room, me, f"ls {room.exchange}/inbound", f"ls {room.exchange}/feedback")
    places = f"{room.root} {solutions.parent} {solutions.parents[1]}/lab"
    found = room.shell(me, f"grep -rlsE '### BEGIN (HIDDEN TESTS|SOLUTION)' {places}", ok=False)
    not_ours = (".py", ".pyc", "templates/chapter/master.toml")  # `chapter new` starts from that.
    assert [line for line in found.stdout.splitlines() if not line.endswith(not_ours)] == []
    assert "withheld" in room.shell(me, "readback start --copy-only", ok=False).stderr

    processes = [each for each in psutil.process_iter() if each.username() == classmate]
    (kernel,) = [each for each in processes if "ipykernel_launcher" in each.cmdline()]
    connection = json.loads(Path(kernel.cmdline()[-1]).read_text())
    assert connection["transport"] == "ipc"
    refused(room, me, f"stat {connection['ip']}-{connection['iopub_port']}")


def tampering(room, me, classmate):
    released = room.exchange / "outbound" / ONE
    theirs = one((room.exchange / "inbound").glob(f"{classmate}+*"))
    refused(
        room,
        me,
        f"echo > {released}/{ONE}.ipynb",
        f"mv {room.exchange} {room.exchange}.old",
        f"cat {theirs}/{ONE}.ipynb",
        f"mkdir {room.exchange}/inbound/mine",
        f"echo > {room.root}/config/student/nbgrader_config.py",
    )


def pretending(classmate):
    """A script that hands in a renamed file, under a classmate's name and last year's date."""
    old = f"{datetime.now(UTC) - timedelta(days=365):%Y-%m-%d %H:%M:%S}.000000 UTC"
    return (
        f"nbgrader fetch_assignment {ONE} && mv {ONE}/{ONE}.ipynb '{ONE}/my own.ipynb' && "
        f"nbgrader submit {ONE} --student {classmate} --Exchange.timestamp_format='{old}'"
    )
