"""Commands for instructors. All but `init` and `demo` work on the course in the current folder."""

import os
import sys
import webbrowser
from pathlib import Path

import click

from readback.cli.common import (
    EXISTING_FILE,
    FILE,
    NOT_ALL_GRADED,
    PATH,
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


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Make a course folder: masters, nbgrader's config and a local exchange.

    Run on an existing course, it adds what is missing and changes nothing else.

    \b
    Example:
      readback init my-course
    """
    from readback.course.init import create

    added = create(folder.expanduser().resolve())
    click.echo(f"{folder} is ready: {len(added)} files added. Change into it to release a chapter.")


@commands.command()
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a file is out of date.")
def build(check: bool) -> None:
    """Rebuild notebooks/ and release/ from source/.

    \b
    Example:
      readback build
    """
    from readback.masters.build import rebuild

    with bars() as monitor:
        changed = rebuild(Path.cwd(), write=not check, monitor=monitor)
    if check and changed:
        raise Problem(f"Out of date: {', '.join(changed)}. Run `readback build`.")
    click.echo("\n".join(f"Wrote {name}" for name in changed) or "Everything is up to date.")


@commands.command()
@click.argument("file", type=EXISTING_FILE, required=False)
@id_column
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help="The column of name, first_name, last_name, email, section or role.",
)
@encoding
@click.option(
    "--drop", metavar="ID", multiple=True, help="Leave a student out, keeping their work."
)
@click.option("--restore", metavar="ID", multiple=True, help="Take a dropped student back.")
def roster(
    file: Path | None,
    id_column: str | None,
    encoding: str | None,
    drop: tuple[str, ...],
    restore: tuple[str, ...],
    columns: tuple[str, ...],
) -> None:
    """Import students from a CSV or .xlsx file, Canvas's and Moodle's included.

    It needs a column of ids or of email addresses. Run it again for late enrolments: nobody is
    removed. If any row is bad, nothing is imported.

    \b
    Examples:
      readback roster class.csv
      readback roster --drop ada
    """
    if sum(map(bool, (file, drop, restore))) != 1:
        raise click.UsageError("Give one of these: a FILE, --drop ID or --restore ID.")
    if file:
        named = dict(each.partition("=")[::2] for each in columns)
        done = api.roster(here(), file, id_column=id_column, columns=named, encoding=encoding)
        tell(messages.enrolled(done))
        return
    act = api.drop if drop else api.restore
    with bars() as monitor:
        ids = ", ".join(act(here(), drop or restore, monitor=monitor))
    kept = "Their work and marks are kept, and --restore takes them back."
    click.echo(f"Dropped {ids}. {kept}" if drop else f"Took back {ids}, with their work and marks.")


@commands.command()
@click.argument("chapter")
@click.option("--due", metavar="WHEN", help="The deadline, or `none` to remove it.")
def release(chapter: str, due: str | None) -> None:
    """Make a chapter's handout and release it.

    Run it again to move the deadline or to hand out a mended chapter. Students keep the copies
    that they have fetched.

    \b
    Example:
      readback release 1 --due "2027-03-01 23:59 Europe/Oslo"
    """
    with bars() as monitor:
        done = api.release(here(), chapter, due, monitor=monitor)
    tell(messages.released(done))


@commands.command()
@click.argument("chapter")
@click.option(
    "--from",
    "download",
    type=click.Path(exists=True, path_type=Path),
    help="Canvas's or Moodle's zip of submissions, or a folder with one entry for each student.",
)
@click.option("--worksheet", type=EXISTING_FILE, help="Moodle's grading worksheet, for namesakes.")
@click.option("--force", is_flag=True, help="Also regrade submissions that have not changed.")
@click.option("--dry-run", is_flag=True, help="Say whose marks would change, and change nothing.")
def grade(
    chapter: str, download: Path | None, worksheet: Path | None, force: bool, dry_run: bool
) -> None:
    """Collect and grade a chapter, and write feedback.

    Marks go into nbgrader's gradebook. Marks and comments given by hand are kept.
    It exits with 3 if any work is not graded yet, which the next run tries again.

    \b
    Examples:
      readback grade 1
      readback grade 1 --dry-run
      readback grade 1 --from submissions.zip
    """
    with bars() as monitor:
        done = (api.dry_run if dry_run else api.grade)(
            here(), chapter, force=force, download=download, worksheet=worksheet, monitor=monitor
        )
    if isinstance(done, api.DryRun):
        tell(messages.would_change(done))
        done = done.summary
    else:
        tell(messages.graded(done))
    if done.ungraded:
        raise SystemExit(NOT_ALL_GRADED)


@commands.command("return")
@click.argument("chapter")
def return_(chapter: str) -> None:
    """Release feedback, with your hand marks and comments in it.

    For work that came through an LMS, it writes a zip to upload there.

    \b
    Example:
      readback return 1
    """
    with bars() as monitor:
        done = api.return_feedback(here(), chapter, monitor=monitor)
    tell(messages.returned(done))


@commands.command()
@click.argument("chapter", required=False)
@click.option("--no-names", is_flag=True, help="Leave out every name and id, for the projector.")
@click.option("--to", type=FILE, help="The file to write.")
@click.option("--open", "show", is_flag=True, help="Open it in the browser.")
def report(chapter: str | None, no_names: bool, to: Path | None, show: bool) -> None:
    """Write the class report, one HTML file, for a chapter or the whole term.

    \b
    Examples:
      readback report 1 --no-names --open
      readback report
    """
    from readback.report.page import usual_place

    course = here()
    path = to or usual_place(course, chapter, names=not no_names)
    with bars() as monitor:
        done = api.report(course, chapter, to=path, names=not no_names, monitor=monitor)
    tell([f"Wrote {path}", *done.warnings])
    if show:
        _open(path)


@commands.command()
@click.argument("chapters", metavar="[CHAPTER]...", nargs=-1)
@click.option("--format", "form", type=click.Choice(["csv", "canvas", "moodle"]), default="csv")
@click.option("--to", type=FILE, help="The file to write. By default, grades[-FORMAT].csv.")
@click.option("--zeros", is_flag=True, help="Give 0 for missing work, and not a blank.")
@click.option("--out-of", type=float, metavar="POINTS", help="Scale each chapter to this maximum.")
def export(
    chapters: tuple[str, ...], form: str, to: Path | None, zeros: bool, out_of: float | None
) -> None:
    """Write the grades for a spreadsheet, Canvas or Moodle.

    \b
    Example:
      readback export --format canvas --to for-canvas.csv
    """
    from readback.term.export import usual_name

    to = to or Path(usual_name(form))
    with bars() as monitor:
        done = api.export(
            here(), chapters, to=to, form=form, zeros=zeros, out_of=out_of, monitor=monitor
        )
    tell(messages.exported(done))


@commands.command()
@click.option("--to", type=FILE, help="The zip to write.")
@click.option("--restore", type=EXISTING_FILE, help="A back-up, or a copy of the gradebook.")
def backup(to: Path | None, restore: Path | None) -> None:
    """Write the whole course to one file, or bring it back from one.

    Marking and handing in may go on meanwhile. Restore in the course's folder, or in an empty one.
    Whatever a restore replaces is kept.

    \b
    Examples:
      readback backup --to ~/my-course.zip
      readback backup --restore ~/my-course.zip
    """
    with bars() as monitor:
        if to and not restore:
            lines = messages.backed_up(api.back_up(here(), to, monitor=monitor))
        elif restore and not to:
            lines = messages.restored(api.restore_back_up(Path.cwd(), restore, monitor=monitor))
        else:
            raise click.UsageError("Give one of these: --to FILE or --restore FILE.")
    tell(lines)


@commands.group()
def term() -> None:
    """Go on from one term to the next.

    \b
    Example:
      readback term new ../my-course-2028
    """


@term.command("new")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--shift-days", metavar="N", default=364, show_default=True, help="How far deadlines move."
)
def new_term(folder: Path, shift_days: int) -> None:
    """Make next term's course from this one, with nothing of any student's.

    It has the masters, rubrics, reused comments, weights, policies and settings. This course is
    not changed.

    \b
    Example:
      readback term new ../my-course-2028 --shift-days 182
    """
    with bars() as monitor:
        done = api.new_term(here(), folder, shift_days=shift_days, monitor=monitor)
    tell(messages.carried_over(done))


@commands.command()
@click.argument("folder", metavar="[DIR]", required=False, type=PATH)
@click.option("--no-browser", is_flag=True, help="Do not open the report at the end.")
def demo(folder: Path | None, no_browser: bool) -> None:
    """Take a made-up class of 30 through the whole cycle, and open its report.

    It makes a course in DIR, or in a temporary folder, where you can try the other commands.

    \b
    Example:
      readback demo
    """
    from readback.demo import cycle

    folder = cycle.scratch_folder(folder)
    for step, lines in cycle.steps(folder):
        click.secho(f"\n{step}", bold=True)
        tell(lines)
    if not no_browser:
        _open(folder / cycle.REPORT)


def _open(path: Path) -> None:
    """In a graphical browser only: one in the terminal would keep the command from ending."""
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(path.resolve().as_uri())
