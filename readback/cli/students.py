"""Commands for all that a course holds on one student."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from readback.cli.common import FILE, commands, here, tell
from readback.errors import Problem
from readback.text import printable

if TYPE_CHECKING:
    from readback.privacy.holdings import Holdings


@commands.group()
def student() -> None:
    """Export or erase all that the course holds on one student.

    \b
    Example:
      readback student export ada --to ../ada.zip
      readback student erase ada
    """


@student.command()
@click.argument("id")
@click.option("--to", type=FILE, required=True, help="The .zip file to write.")
def export(id: str, to: Path) -> None:
    """Write their marks, rows and files into a zip, with nothing of any other student's.

    \b
    Example:
      readback student export ada --to ../ada.zip
    """
    from readback.privacy.export import export_student

    done = export_student(here(), id, to)
    click.echo(f"Wrote {done.path}. Files in it: {done.files:,}.")
    click.echo(
        "Read it before you pass it on: it has staff's reasons and marks that are not returned "
        "yet, and a graded notebook may show hidden tests."
    )
    _out_of_reach("Not in it", done.holdings)


@student.command()
@click.argument("id")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(id: str, yes: bool) -> None:
    """List every place that holds something of theirs, and then remove it for good.

    If it is stopped, run it again to finish.

    \b
    Example:
      readback student erase ada
    """
    from readback.privacy.erase import erase_student
    from readback.privacy.holdings import shown, student_holdings

    held = student_holdings(course := here(), id)
    who = printable(f"{held.name} ({id})" if held.name else id)
    if not held.places:
        _out_of_reach("Out of Readback's reach", held)
        raise Problem(f"There is nothing on {who} for Readback to erase. Check the id.")
    for title, whole in (("To be deleted", True), ("To be taken out of shared files", False)):
        lines = [
            printable(
                f"  {shown(course, each.path) if each.path else 'the gradebook'}: {each.what}"
            )
            for each in held.places
            if each.whole == whole
        ]
        tell([f"{title}:", *lines] if lines else [])
    _out_of_reach("Out of Readback's reach, and left for you", held)
    if not yes:
        click.confirm(f"Erase {who}? It cannot be undone", abort=True)
    erase_student(course, id)
    click.echo(f"Erased {who}. A roster or a download that still has them would bring them back.")


def _out_of_reach(title: str, held: "Holdings") -> None:
    tell([f"{title}:", *(f"  {each}" for each in held.out_of_reach)])
