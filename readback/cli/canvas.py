"""`readback canvas`: a course in Canvas, through its API."""

import os

import click

from readback.cli.common import NOT_ALL_GRADED, api, commands, here, messages, tell
from readback.cli.progress import bars


@commands.group()
def canvas() -> None:
    """Bring the roster and the work from Canvas, and send marks and feedback back.

    It needs the course's address in nbgrader_config.py, as c.Readback.canvas_course, and an
    access token, in the system's keyring or in CANVAS_TOKEN.

    \b
    Example:
      readback canvas token
      readback canvas roster
      readback canvas pull 1
      readback grade 1
      readback canvas push 1
    """


@canvas.command()
def token() -> None:
    """Ask for an access token, try it, and keep it in the system's keyring.

    Make one in Canvas under Account, Settings, New Access Token.

    \b
    Example:
      readback canvas token
    """
    from readback.canvas.access import VARIABLE, address_in

    site = address_in((course := here()).settings.canvas_course).site
    name = api.canvas_token(course, click.prompt(f"Token for {site}", hide_input=True))
    click.echo(f"The token opens {name}, and is now in the system's keyring.")
    if os.environ.get(VARIABLE):
        click.echo(f"{VARIABLE} is set, and is used in its place until you unset it.")


@canvas.command()
def roster() -> None:
    """Import the students and their sections, and name the staff. Nobody is removed.

    \b
    Example:
      readback canvas roster
    """
    tell(messages.enrolled(api.canvas_roster(here()), "Canvas"))


@canvas.command()
@click.argument("chapter")
def pull(chapter: str) -> None:
    """Download new attempts, with their times and each student's due date.

    It exits with 3 if Canvas did not give somebody's work, which the next run tries again.

    \b
    Example:
      readback canvas pull 1
    """
    from readback.canvas import messages as canvas_messages

    with bars() as monitor:
        done = api.canvas_pull(course := here(), chapter, monitor=monitor)
    tell(canvas_messages.pulled(done, course.settings.timezone))
    if done.failed:
        raise SystemExit(NOT_ALL_GRADED)


@canvas.command()
@click.argument("chapter")
@click.option("--dry-run", is_flag=True, help="Show what would change, and send nothing.")
@click.option("--yes", is_flag=True, help="Show what will change, and send it without asking.")
@click.option(
    "--overwrite", metavar="ID", multiple=True, help="Replace this student's mark in Canvas."
)
def push(chapter: str, dry_run: bool, yes: bool, overwrite: tuple[str, ...]) -> None:
    """Show what would change in Canvas, ask, and send marks and feedback.

    A mark that was changed in Canvas stays, and work that is waiting is not sent. It exits with 3
    if anyone is held back.

    \b
    Examples:
      readback canvas push 1
      readback canvas push 1 --overwrite ada
    """
    from readback.canvas import messages as canvas_messages

    with bars() as monitor:
        shown = api.canvas_preview(course := here(), chapter, overwrite=overwrite, monitor=monitor)
    tell(canvas_messages.would_push(shown))
    done = shown
    if shown.changes and not dry_run and (yes or click.confirm("Send these to Canvas?")):
        with bars() as monitor:
            done = api.canvas_push(
                course, chapter, overwrite=overwrite, key=shown.key, monitor=monitor
            )
        tell(canvas_messages.pushed(done))
    else:
        click.echo("Nothing was sent.")
    if done.held:
        raise SystemExit(NOT_ALL_GRADED)
