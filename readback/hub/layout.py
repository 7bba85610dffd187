"""A Hub's folder, and the record of what was set up in it.

`private/hub.json` has the fields of `Hub`, with its `address`, `instructors` and `assistants`.
Version 3 added `url`, `login` and the role `removed`; earlier ones read as passwords with no `url`.
A running Hub keeps a copy in its own folder, which only the course's account reads.
`with_service.py` names `readback.hub.running.configure`, so that name is stored data.
"""

import ipaddress
import json
import re
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lab._lesson.formats import Format
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.gradebook.people import ASSISTANT, INSTRUCTOR, STUDENT, Person
from readback.hub.logins import Login

RECORD = "hub.json"
DESK = "formgrader"
"""The Hub's name for the staff's server."""
VARIABLE = "READBACK_HUB"
"""It tells the staff's server where its Hub's folder is."""
LOOPBACK = ("127.0.0.1", "::1")
"""Where a browser looks for any name that ends in .localhost."""
EXCHANGE_FOLDERS = ("outbound", "inbound", "feedback")
COURSE_NAME = r"[a-z][a-z0-9-]{0,23}[a-z0-9]"
FORMAT = Format(
    "record of a Hub",
    (dict, lambda old: {**old, "url": "", "login": {}}),  # In version 1 nobody has a section.
)


@dataclass
class Hub:
    """`people` is by Unix account. `written` has a hash of each config file as we last wrote it."""

    root: Path
    name: str = "readback"
    ip: str = "127.0.0.1"
    port: int = 8000
    people: dict[str, Person] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    url: str = ""
    login: Login = field(default_factory=Login)

    def __post_init__(self) -> None:
        self.grader = f"{self.name}-grader"
        """The account that owns the course and runs the formgrader. Nobody logs in as it."""
        self.group = f"{self.name}-class"
        """The Unix group whose members may log in."""
        self.private = self.root / "private"
        self.passwords = self.private / "passwords.csv"
        self.secret = self.private / "client_secret"
        self.staffs_copy = self.root / RECORD
        self.config = self.private / "jupyterhub_config.py"
        self.start_file = self.private / "with_service.py"
        """It loads `config`, which may have been edited, and adds the service and the login."""
        self.homes = self.root / "home"
        self.course = self.homes / self.grader / self.name
        self.exchange = self.root / "exchange"

    @property
    def address(self) -> str:
        return f"http://{f'[{self.ip}]' if ':' in self.ip else self.ip}:{self.port}"

    @property
    def origin(self) -> str:
        """Where people go. The desk and each person's server are on names under it."""
        return self.url or f"http://{self.name}.localhost:{self.port}"

    @property
    def service(self) -> str:
        return f"http://127.0.0.1:{self.port + 4}"

    def accounts(self, role: str) -> list[str]:
        return sorted(account for account, each in self.people.items() if each.role == role)

    @property
    def students(self) -> list[str]:
        return self.accounts(STUDENT)

    def stored(self) -> bytes:
        """The Hub's config reads its address from this, and an edited one the lists of staff."""
        data = {name: value for name, value in asdict(self).items() if name != "root"}
        staff = {"instructors": self.accounts(INSTRUCTOR), "assistants": self.accounts(ASSISTANT)}
        return json.dumps(
            FORMAT.stamp({"address": self.address, **staff, **data}), indent=1
        ).encode()

    def save(self) -> None:
        replace_file(self.private / RECORD, self.stored())


def with_options(
    root: Path,
    before: Hub | None,
    name: str | None,
    ip: str | None,
    port: int | None,
    url: str | None = None,
) -> Hub:
    """The Hub that is asked for. What is not given stays as it was, or takes its default."""
    hub = deepcopy(before) or Hub(root, name or Hub.name)
    if name and name != hub.name:
        raise Problem(f"This Hub is called {hub.name}. For another course, give another --dir.")
    if not re.fullmatch(COURSE_NAME, hub.name):
        raise Problem("--name takes 2 to 25 lower-case letters, digits and inner hyphens.")
    try:
        hub.ip = str(ipaddress.ip_address(ip or hub.ip))
    except ValueError:
        raise Problem(f"--ip {ip!r} is not an address. 0.0.0.0 means every network.") from None
    hub.port = port or hub.port
    hub.url = hub.url if url is None else url and origin_in(url)
    if not hub.url and hub.ip not in LOOPBACK:
        raise Problem(
            f"A Hub that listens on {hub.ip} needs a host name, so that the desk and each "
            "student's server can have their own under it. Add --url https://hub.example.edu, and "
            "point both that name and *.hub.example.edu at this machine."
        )
    return hub


def origin_in(url: str) -> str:
    """As a browser spells it, since a login's address must match to the letter."""
    found = re.fullmatch(r"(https?)://((?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*)(:\d{1,5})?/?", url.lower())
    if not found:
        raise Problem(
            f"--url {url!r} will not do. Give a host name and no path, as in "
            "https://hub.example.edu. An IP address can have no names under it."
        )
    scheme, host, port = found.groups("")
    usual = ":443" if scheme == "https" else ":80"
    return f"{scheme}://{host}{port.removesuffix(usual)}"


def is_hub(root: Path) -> bool:
    return (root / "private").is_dir() and (root / "home").is_dir()


def read_hub(root: Path, *, staffs_copy: bool = False) -> Hub:
    path = root / RECORD if staffs_copy else root / "private" / RECORD
    try:
        with refusing_newer(path):
            data = FORMAT.read(json.loads(path.read_bytes()))
        people = {account: Person(**each) for account, each in data["people"].items()}
        plain = {name: data[name] for name in ("name", "ip", "port", "written", "url")}
        return Hub(root, people=people, login=Login(**data["login"]), **plain)
    except FileNotFoundError:
        raise Problem(
            f"There is no Hub in {root}. Run `readback hub setup`, or give --dir."
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Problem(f"{path} is damaged. Restore it from a back-up.") from None
