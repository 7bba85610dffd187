"""Commands for marking by hand: the desk, and spreadsheets."""

from pathlib import Path

import click

from readback.cli.common import (
    EXISTING_FILE,
    FILE,
    PORT,
    api,
    commands,
    encoding,
    here,
    messages,
    no_browser,
    tell,
)
from readback.learner.launching import become_jupyter


@commands.command()
@no_browser
@click.option("--port", type=PORT, help="The port for the desk.")
def desk(no_browser: bool, port: int | None) -> None:
    """Open the instructor's desk: the whole term, and marking, in a browser.

    \b
    Example:
      readback desk
    """
    from readback.course.config import load_config

    load_config(Path.cwd())
    click.echo("Starting the desk. To stop it, press Ctrl+C here.")
    arguments = [
        *(f"--{app}.default_url=/readback/" for app in ("LabApp", "ServerApp")),
        "--ServerApp.jpserver_extensions=readback.desk=True",
    ]
    become_jupyter(Path.cwd(), arguments, None, browser=not no_browser, port=port)


@commands.group()
def marks() -> None:
    """Mark written answers in a spreadsheet.

    \b
    Example:
      readback marks export 1 --to marks.xlsx
      readback marks import 1 marks.xlsx
    """


@marks.command("export")
@click.argument("chapter")
@click.option("--to", type=FILE, required=True, help="The .xlsx or .csv file to write.")
@click.option("--no-names", is_flag=True, help="Leave out the students' ids.")
def export(chapter: str, to: Path, no_names: bool) -> None:
    """Write a chapter's written answers, with the marks and comments that they have.

    \b
    Example:
      readback marks export 1 --to marks.xlsx
    """
    tell(messages.marks_exported(api.export_marks(here(), chapter, to, names=not no_names)))


@marks.command("import")
@click.argument("chapter")
@click.argument("file", type=EXISTING_FILE)
@click.option("--by", metavar="NAME", help="Who gave the marks. By default, your login.")
@encoding
def import_(chapter: str, file: Path, by: str | None, encoding: str | None) -> None:
    """Take in the marks and comments that were changed in the file.

    If any row is stale or out of range, nothing is imported.

    \b
    Example:
      readback marks import 1 marks.xlsx
    """
    import psutil

    by = by or psutil.Process().username()
    tell(messages.marks_imported(api.import_marks(here(), chapter, file, by, encoding=encoding)))
