"""Commands for learners."""

import json
from pathlib import Path

import click

DEFAULT_WORK = "~/readback-work"


@click.command()
@click.argument("folder", metavar="[DIR]", default=DEFAULT_WORK, type=click.Path(path_type=Path))
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port for JupyterLab.")
@click.option("--copy-only", is_flag=True, help="Prepare the folder, but do not start JupyterLab.")
def start(folder: Path, no_browser: bool, port: int | None, copy_only: bool) -> None:
    """Open the course in JupyterLab.

    Copies the chapters to DIR (default: ~/readback-work). A notebook that you have changed is
    never overwritten, so run the same command to carry on another day.

    \b
    Example:
      readback start my-notebooks
    """
    from readback import workfolder

    folder = folder.expanduser().resolve()
    for line in workfolder.prepare(folder):
        click.echo(line)
    click.echo(f"Your notebooks are in {folder}")
    if not copy_only:
        click.echo("Starting JupyterLab. To stop it, use File → Shut Down, or Ctrl+C here.")
        workfolder.open_lab(folder, browser=not no_browser, port=port)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--chapter", help="The chapter's id or number. Needed for a .py file.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def check(file: Path, chapter: str | None, as_json: bool) -> None:
    """Run the visible checks on a notebook or a .py file.

    Exits with 1 unless every check passes.

    \b
    Examples:
      readback check 01-no-memory.ipynb
      readback check chat.py --chapter 1 --json
    """
    from readback.check import check_file

    report = check_file(file, chapter)
    click.echo(json.dumps(report.as_data(), indent=2) if as_json else report.as_text())
    raise SystemExit(0 if report.passed else 1)


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--to", type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
def harness(folder: Path | None, to: Path | None) -> None:
    """Gather your own solutions into one importable harness.py.

    Reads the saved notebooks in DIR and writes DIR/harness.py, unless you have edited that
    file. DIR is the current folder or, if that has no chapters, ~/readback-work.

    \b
    Examples:
      readback harness
      readback check harness.py --chapter 3
    """
    from readback.harness.gathering import gather

    if folder is None:
        folder = Path() if any(Path().glob("[0-9][0-9]-*")) else Path(DEFAULT_WORK).expanduser()
    click.echo("\n".join(gather(folder, to or folder / "harness.py")))


COMMANDS = (start, check, harness)
