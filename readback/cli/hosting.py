"""Commands for whoever hosts the course: on a Hub, or as a static site."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib.util import find_spec
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TextIO

import click

from readback.cli.common import (
    EXISTING_FILE,
    PATH,
    PORT,
    api,
    commands,
    encoding,
    here,
    id_column,
    messages,
    tell,
)
from readback.cli.progress import bars
from readback.errors import Problem
from readback.hub.layout import RECORD, Hub, is_hub, read_hub, with_options
from readback.hub.logins import LTI, OIDC, PASSWORD, with_login

DEFAULT = Path("/srv/readback")
HUB_FOLDER = click.Path(path_type=Path, resolve_path=True)
hub_folder = click.option(
    "--dir",
    "root",
    type=HUB_FOLDER,
    default=DEFAULT,
    show_default=True,
    help="The folder that holds the whole Hub.",
)


def _require_root() -> None:
    """Call it before importing `hub.accounts`, or what uses that: they load only on Unix."""
    if sys.platform != "linux":
        raise Problem("A Hub needs Linux. Here, hand chapters out through an LMS.")
    if os.geteuid() != 0:
        raise Problem("A Hub makes and uses Unix accounts. Run this again with sudo.")


@commands.group()
def hub() -> None:
    """Set up and start a classroom on JupyterHub. On one machine, it needs Linux and root.

    \b
    Example:
      sudo readback hub setup class.csv --instructor kim
      sudo readback hub start
    """


@hub.command()
@click.argument("roster", required=False, type=EXISTING_FILE)
@hub_folder
@click.option("--instructor", metavar="ID", multiple=True, help="Gets the desk and Admin.")
@click.option("--ta", metavar="ID", multiple=True, help="A teaching assistant: the desk.")
@click.option("--student", metavar="ID", multiple=True, help="One more student, or former staff.")
@click.option("--remove", metavar="ID", multiple=True, help="Staff who have left.")
@click.option("--name", help="The course's id, which also names its accounts.  [default: readback]")
@click.option("--ip", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port", type=click.IntRange(1, 65531), help="Also takes the next four.  [default: 8000]"
)
@click.option("--url", help="Where people go, such as https://hub.example.edu.")
@click.option("--login", type=click.Choice([PASSWORD, OIDC, LTI]), help="[default: password]")
@click.option("--issuer", metavar="URL", help="The OpenID provider, or the LMS.")
@click.option("--client-id", metavar="ID", help="What that calls this Hub.")
@click.option("--secret-file", type=click.File(), help="oidc: the client's secret, or it is asked.")
@click.option("--authorize-url", metavar="URL", help="lti: the LMS's authorization URL.")
@click.option("--keys-url", metavar="URL", help="lti: the LMS's key set URL.")
@click.option("--context", metavar="ID", help="lti: the LMS's id for the course.")
@click.option("--claim", help="What is looked up in the roster.  [oidc: email; lti: custom_login]")
@click.option("--use-existing", is_flag=True, help="Ids may name accounts that exist already.")
@id_column
@encoding
@click.option("--dry-run", is_flag=True, help="Show the changes and stop.")
@click.option("--yes", is_flag=True, help="Make the changes without asking.")
def setup(
    roster: Path | None,
    root: Path,
    instructor: tuple[str, ...],
    ta: tuple[str, ...],
    student: tuple[str, ...],
    remove: tuple[str, ...],
    name: str | None,
    ip: str | None,
    port: int | None,
    url: str | None,
    login: str | None,
    secret_file: TextIO | None,
    use_existing: bool,
    id_column: str | None,
    encoding: str | None,
    dry_run: bool,
    yes: bool,
    **provider: str | None,
) -> None:
    """Make the accounts, the course, the exchange and the config, after showing every change.

    Run it again for late enrolments, and after an upgrade. It remembers its options, deletes
    nothing, and changes no password and no config that you have edited.

    \b
    Example:
      sudo readback hub setup class.csv --instructor kim --ta sam
    """
    _require_root()
    from readback.gradebook import people
    from readback.hub import machine, members, plan
    from readback.hub.probing import broken_promises
    from readback.lms.rosters import Roster, read_roster

    machine.require_software()
    plan.require_own_folder(root)
    before = read_hub(root) if (root / "private" / RECORD).exists() else None
    wanted = with_options(root, before, name, ip, port, url)
    wanted.login = with_login(wanted.login, login, **provider)
    listed = read_roster(roster, id_column, encoding) if roster else Roster([], [])
    named = {people.STUDENT: student, people.ASSISTANT: ta, people.INSTRUCTOR: instructor}
    roles = members.roles_given({**named, members.REMOVED: remove})
    try:
        enrolled = members.in_the_gradebook(wanted)
    except Problem as problem:
        enrolled = []
        click.echo(f"Warning: nobody who was enrolled at the desk is added. {problem}")
    wanted.people |= members.place_students(wanted, enrolled, use_existing=use_existing)[0]
    wanted.people = members.with_people(wanted, listed.people, roles, use_existing=use_existing)

    changes = plan.changes(wanted, before, _secret(wanted, before, secret_file, ask=not dry_run))
    steps = [change.make for change in changes if change.make]
    tell([*listed.remarks, "This will:" if steps else "There is nothing to change."])
    tell(f"  {change.words}" for change in changes)
    if wanted.url.startswith("http://"):
        click.echo("Warning: without TLS, logins cross the network unencrypted. Set it up first.")
    if dry_run or (steps and not yes and not click.confirm("Go ahead?")):
        click.echo("Nothing was changed.")
        return
    os.umask(0o022)
    with bars() as monitor:
        for step in monitor.each(steps, "setting up"):
            step()
    tell(f"Warning: {each}" for some in broken_promises(wanted).values() for each in some)
    students = {each.id: each for each in enrolled}
    students |= {wanted.people[each].id: wanted.people[each] for each in wanted.students}
    tell(f"Warning: {each}" for each in members.obstacles(wanted, [*students.values()]))
    tell(_how_to_log_in(wanted))
    if before:
        click.echo("A change of people holds at once. After any other change, restart the Hub.")
    option = "" if root == DEFAULT else f" --dir {root}"
    click.echo(f"To start it: readback hub start{option}")


def _secret(wanted: Hub, before: Hub | None, file: TextIO | None, *, ask: bool) -> str:
    """A new one for the OpenID client, or nothing. On a command line, anybody could read it."""
    if wanted.login.kind != OIDC:
        if file:
            raise Problem("Only --login oidc takes --secret-file.")
        return ""
    client = attrgetter("login.kind", "login.issuer", "login.client_id")
    kept = before and client(before) == client(wanted) and wanted.secret.exists()
    if not file and (kept or not ask):
        return ""
    typed: str = file.read() if file else click.prompt("The client's secret", hide_input=True)
    if not typed.strip():
        raise Problem("The client's secret is empty. Nothing was changed.")
    return typed.strip()


def _how_to_log_in(hub: Hub) -> Iterator[str]:
    yield f"The Hub's address is {hub.origin}"
    if not hub.url:
        yield "If a web server passes other machines on to it, give their address with --url."
    if hub.login.kind == OIDC:
        yield f"Give your provider the redirect URL {hub.origin}/hub/oauth_callback"
    elif hub.login.kind == LTI:
        yield f"Give your LMS the login URL {hub.origin}/hub/lti13/oauth_login"
        yield f"  the redirect URL {hub.origin}/hub/lti13/oauth_callback"
        yield f"  and the target link {hub.origin}/hub"
        if not hub.login.context:
            yield "Then follow the link in the LMS's course. It shows the id to give as --context."
    elif hub.passwords.exists():
        yield f"Logins and passwords are in {hub.passwords}"


@hub.command()
@hub_folder
def start(root: Path) -> None:
    """Check the permissions, then run the Hub until Ctrl+C.

    \b
    Example:
      sudo readback hub start
    """
    _require_root()
    from readback.hub import starting

    found = read_hub(root)
    tell(f"Warning: {each}" for each in starting.require_sound(found))
    click.echo(f"Starting on {found.ip}, port {found.port}. Everyone goes to {found.origin}")
    starting.start(found)


@hub.command()
@click.argument("login")
@hub_folder
def password(login: str, root: Path) -> None:
    """Give somebody a new password, and print it.

    \b
    Example:
      sudo readback hub password ada
    """
    _require_root()
    from readback.hub import accounts, members

    account = members.with_password(found := read_hub(root), login)
    click.echo(f"{account} {accounts.give_password(found, account)}")


@hub.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--course", metavar="ID", multiple=True, help="Add a course.  [default: readback]")
@click.option("--remove", metavar="ID", multiple=True, help="Take a course off the Hub.")
@click.option("--registry", metavar="HOST/PATH", help="Where you will push the two images.")
@click.option("--url", metavar="https://HOST", help="The Hub's address.")
def kubernetes(
    folder: Path,
    course: tuple[str, ...],
    remove: tuple[str, ...],
    registry: str | None,
    url: str | None,
) -> None:
    """Write the files for a Zero to JupyterHub cluster: values, manifests and Dockerfiles.

    It needs no root, and does not touch the cluster. Run it again to add a course, and after an
    upgrade. It remembers its options, and changes no file that you have edited.

    \b
    Example:
      readback hub kubernetes cluster --course cs101 --registry registry.example.edu/teaching
    """
    from readback.hub.kubernetes import EXAMPLE_REGISTRY, EXAMPLE_URL, write

    done = write(folder.expanduser(), add=course, remove=remove, registry=registry, url=url)
    tell(f"Wrote {name}" for name in done.wrote)
    tell(f"Removed {name}" for name in done.removed)
    for name in done.to_merge:
        click.echo(f"You edited {name}, so it is left. Merge {name}.new into it, and delete that.")
    tell(f"You edited {name}, so it is left. It is no longer needed." for name in done.left_over)
    if done.cluster.registry == EXAMPLE_REGISTRY:
        click.echo("Warning: the images' registry is only an example. Give yours with --registry.")
    if done.cluster.url == EXAMPLE_URL:
        click.echo("Warning: the Hub's address is only an example. Give yours with --url.")
    for each in done.cluster.courses:
        click.echo(f"Staff will go to {done.cluster.desk_of(each)}/services/staff-{each}/readback/")
    click.echo(f"Next, in {folder}, with your authenticator in lti.yaml or a file in its place:")
    tell(f"  {command}" for command in done.commands)


@hub.command()
@click.option("--ip", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=PORT, required=True, help="The port for it.")
@click.option("--students", metavar="GROUP", multiple=True, help="[default: COURSE-students]")
@click.option("--staff", metavar="GROUP", multiple=True, help="[default: COURSE-staff]")
def serve(ip: str, port: int, students: tuple[str, ...], staff: tuple[str, ...]) -> None:
    """Run this course's service, which takes hand-ins and grades them. A Hub starts it.

    The Hub's groups say who is a student, and who is staff.

    \b
    Example:
      readback hub serve --port 8889
    """
    if not find_spec("jupyterhub"):
        raise Problem("The service needs JupyterHub. Install Readback with its `hub` extra.")
    from readback.service import server

    server.serve(Path.cwd(), ip, port, students, staff)


@commands.command()
@click.argument("chapter")
@click.option(
    "--show",
    type=click.Choice(["receipt", "marks", "diagnoses"]),
    help="The most that a student sees before their deadline.",
)
@click.option("--attempts", metavar="N|none", help="How many hand-ins each student gets.")
@click.option("--regrade-days", type=int, metavar="N", help="How long a regrade can be asked for.")
def results(chapter: str, show: str | None, attempts: str | None, regrade_days: int | None) -> None:
    """Show or set what students are told when they hand a chapter in on a Hub.

    \b
    Example:
      readback results 1 --show marks --attempts 3
    """
    from readback.handins.policy import attempts_in
    from readback.quiz.drawing import quizzes_in

    held = api.terms(course := here(), chapter)
    if (is_quiz := course.assignment(chapter) in quizzes_in(course)) and (show or attempts):
        raise api.Problem("A quiz is sat once, and shows nothing until it is returned.")
    most = held.attempts if attempts is None else attempts_in(attempts)
    days = held.regrade_days if regrade_days is None else regrade_days
    if (wanted := api.Terms(show or held.shown, most, days)) != held:
        api.set_terms(course, chapter, wanted)
    click.echo(messages.terms(wanted, is_quiz=is_quiz))


@commands.command()
@click.option("--hub", "root", type=HUB_FOLDER, help="A Hub's folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def doctor(root: Path | None, as_json: bool) -> None:
    """Check the install, the course in this folder, and a Hub's permissions.

    With --hub, or as root outside a course folder on a machine with a Hub in /srv/readback, it
    checks the Hub and its course, and tries each private path as every student.
    Exits with 1 if anything fails.

    \b
    Examples:
      readback doctor
      sudo readback doctor --hub /srv/readback
    """
    from readback import doctor as examining
    from readback.course.config import CONFIG

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    in_course = Path(CONFIG).exists()
    root = root or (DEFAULT if is_root and is_hub(DEFAULT) and not in_course else None)
    if root:
        _require_root()
        findings = examining.examine_hub(root)
    else:
        course = examining.examine_course(Path.cwd()) if in_course else ()
        findings = chain(examining.examine_install(), course)
    if as_json:
        found = [asdict(each) for each in findings]
        click.echo(json.dumps(examining.FORMAT.stamp({"findings": found}), indent=2))
        raise SystemExit(any(each["state"] == "FAIL" for each in found))
    failures = 0
    for finding in findings:
        click.echo(finding)
        failures += finding.state == "FAIL"
    if not root and is_hub(DEFAULT):
        click.echo(f"To check the Hub's permissions: sudo readback doctor --hub {DEFAULT}")
    if failures:
        raise Problem(f"{failures} of these failed. The remedy is beside each.")


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--handouts", is_flag=True, help="This course's released handouts, and no solution.")
@click.option("--url", default="", help="The site's address. Adds editions for Colab and the like.")
def site(folder: Path, handouts: bool, url: str) -> None:
    """Build the browser edition: a static site, with nothing to install.

    \b
    Examples:
      readback site public
      readback site public --handouts --url https://example.org/course/
    """
    if not find_spec("jupyterlite_core"):
        raise Problem('This needs the site extra. In a clone of Readback: pip install ".[site]"')
    from readback.site import contents
    from readback.site.build import build

    held = contents.handouts(here()) if handouts else contents.self_study()
    build(folder.expanduser().resolve(), held, url, click.echo)
    if handouts:
        click.echo(f"Built {folder}, with {', '.join(held.notebooks)}")
    else:
        click.echo(f"Built {folder} for self-study. It has the solutions: see --handouts.")
    if not url:
        click.echo("It has no editions for Colab, as those need the site's address: see --url.")
    click.echo(f'To try it: python -m http.server --bind 127.0.0.1 --directory "{folder}"')
