"""What Readback adds to a Hub's config, edited or not. A Hub's `with_service.py` calls this."""

import sys
from pathlib import Path
from typing import Any

from jupyterhub.app import JupyterHub

from readback.gradebook.people import ASSISTANT, INSTRUCTOR
from readback.hub.access import Access
from readback.hub.authenticators import RosterOnly, desk_address, use_institution
from readback.hub.layout import DESK, VARIABLE, Hub, read_hub
from readback.hub.logins import PASSWORD

USUAL_SCOPES = {"user": ["self"], "server": ["users:activity!user", "access:servers!server"]}


def configure(c: Any, root: Path) -> None:
    hub = read_hub(root)
    _add_service(c, hub)
    _separate_origins(c, hub)
    access = Access(hub, _staff_by_group(c, hub))
    if hub.login.kind == PASSWORD:
        chosen = c.JupyterHub.get("authenticator_class", "pam")
        setting: Any = JupyterHub.class_traits()["authenticator_class"]  # It knows "pam" by name.
        bases: tuple[type, ...] = (RosterOnly, setting.validate(None, chosen))
    else:
        bases = (use_institution(c, hub),)
    c.JupyterHub.authenticator_class = type("CourseLogin", bases, {"access": access})
    _land_staff_at_the_desk(c, access)


def _add_service(c: Any, hub: Hub) -> None:
    """Anybody's server may call it, and it goes by their group."""
    programs, name = Path(sys.executable).parent, f"readback-{hub.name}"
    reach = {"READBACK_SERVICES": f"{hub.name}={hub.service}"}
    c.Spawner.environment.update(reach)
    for each in c.JupyterHub.services:
        each.setdefault("environment", {}).update({**reach, VARIABLE: str(hub.root)})
    c.JupyterHub.services.append(
        {
            "name": name,
            "command": [str(programs / "readback"), "hub", "serve", f"--port={hub.port + 4}"],
            "user": hub.grader,
            "cwd": str(hub.course),
            "environment": {
                "PATH": f"{programs}:/usr/local/bin:/usr/bin:/bin",
                "LANG": "C.UTF-8",
                "JUPYTER_CONFIG_PATH": str(hub.root / "config" / "grader"),
            },
        }
    )
    roles = c.JupyterHub.load_roles
    for kind, scopes in USUAL_SCOPES.items():
        if not (role := next((each for each in roles if each["name"] == kind), None)):
            roles.append(role := {"name": kind})
        role["scopes"] = [*role.get("scopes", scopes), f"access:services!service={name}"]


def _separate_origins(c: Any, hub: Hub) -> None:
    """The Hub, the desk and each person's server get a host each. Ports would share cookies."""
    origin = hub.url or c.JupyterHub.get("subdomain_host") or hub.origin
    c.JupyterHub.subdomain_host = origin if "://" in origin else f"https://{origin}"
    if not origin.startswith("http://"):  # Then no host can set a login cookie for another.
        c.JupyterHub.cookie_host_prefix_enabled = True
        for each in c.JupyterHub.services:  # JupyterHub passes that on to people's servers alone.
            each["environment"]["JUPYTERHUB_COOKIE_HOST_PREFIX_ENABLED"] = "1"


def _staff_by_group(c: Any, hub: Hub) -> set[str]:
    """A role by name would hold until a restart. Returns who else the config names."""
    groups = {"staff": f"{hub.name}-staff", "instructor": f"{hub.name}-instructors"}
    named = {*c.Authenticator.get("admin_users", ())}
    for role in c.JupyterHub.load_roles:
        named.update(role.get("users", ()))
        if group := groups.get(role["name"]):
            role["users"] = [each for each in role.get("users", ()) if each not in hub.people]
            role["groups"] = [*role.get("groups", ()), group]
    return named - hub.people.keys()


def _land_staff_at_the_desk(c: Any, access: Access) -> None:
    others = c.JupyterHub.get("default_url", "")

    def landing(handler: Any) -> str:
        user, desk = handler.current_user, desk_address(handler)
        if user and desk and access.role(user.name) in (INSTRUCTOR, ASSISTANT):
            return f"{desk}{handler.base_url}services/{DESK}/readback/"
        return str(others(handler) or "") if callable(others) else str(others)

    c.JupyterHub.default_url = landing
