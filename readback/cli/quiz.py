"""Commands for quizzes. They work on the course in the current folder."""

from pathlib import Path

import click

from readback.cli.common import FILE, api, commands, here, messages, tell
from readback.cli.progress import bars

name = click.argument("name", metavar="ID")


@commands.group()
def quiz() -> None:
    """Set a quiz in which each student has a paper of their own.

    \b
    Examples:
      readback quiz new midterm --chapters 1-5 --questions 10
      readback quiz schedule midterm --opens now --closes "2027-03-01 11:00 UTC" --minutes 30
    """


@quiz.command()
@name
@click.option("--chapters", default="", metavar="1-5", help="The chapters that it is about.")
@click.option("--questions", type=int, metavar="N", help="How many. [default: 10]")
def new(name: str, chapters: str, questions: int | None) -> None:
    """Start a quiz in source/. The ids first-week and last-week need no options.

    \b
    Example:
      readback quiz new midterm --chapters 1-5 --questions 10
    """
    click.echo(f"Wrote {api.new_quiz(here(), name, chapters, questions)}")
    click.echo(f"See a paper with `readback quiz preview {name}`. Then, on a Hub, give it a time")
    click.echo("with `readback quiz schedule`, or write it for an LMS with `readback quiz export`.")


@quiz.command()
@name
@click.argument("student", required=False, default="")
@click.option("--to", "path", type=FILE, help="The web page to write.")
def preview(name: str, student: str, path: Path | None) -> None:
    """Write a student's paper, or a sample, with its keys.

    \b
    Example:
      readback quiz preview midterm ada
    """
    from readback.quiz.for_lms import refuse_handed_out

    page = api.preview_paper(course := here(), name, student)
    path = path or course.root / f"report-{course.assignment(name)}-paper.html"
    if path.suffix.lower() not in (".html", ".htm"):
        raise api.Problem(f"{path} is not the name of a web page. End it with .html")
    refuse_handed_out(course, path)
    path.write_text(page, encoding="utf-8")
    click.echo(f"Wrote {path}")


@quiz.command()
@name
@click.option("--opens", metavar="TIME|now", help="When it can first be started.")
@click.option("--closes", metavar="TIME", help="When it ends for everybody.")
@click.option("--minutes", type=float, help="A student's time, from when they start.")
@click.option("--code", metavar="TEXT", help='A room code to start with. "" removes it.')
def schedule(
    name: str, opens: str | None, closes: str | None, minutes: float | None, code: str | None
) -> None:
    """Release a quiz on a Hub, or change its times. What is not given stays as it is.

    \b
    Example:
      readback quiz schedule midterm --opens now --closes "2027-03-01 11:00 UTC" --minutes 30
    """
    with bars() as monitor:
        times = api.schedule_quiz(
            course := here(),
            name,
            opens=opens,
            closes=closes,
            minutes=minutes,
            code=code,
            monitor=monitor,
        )
    click.echo(messages.scheduled(times, course.settings.timezone))
    click.echo("Students sit it on a Hub. If you have none, use `readback quiz export`.")


@quiz.command("extra-time")
@click.argument("student")
@click.argument("percent", type=float)
def extra_time(student: str, percent: float) -> None:
    """Give a student more time in every quiz. 0 takes it back.

    \b
    Example:
      readback quiz extra-time ada 50
    """
    api.give_extra_time(here(), student, percent)
    click.echo(f"{student} has {percent:g}% extra time in every quiz.")


@quiz.command("take-out")
@name
@click.argument("question")
@click.option("--back", is_flag=True, help="Put it back in.")
def take_out(name: str, question: str, back: bool) -> None:
    """Make a bad question worth nothing, and mark everyone again.

    \b
    Example:
      readback quiz take-out midterm 3
    """
    with bars() as monitor:
        api.take_out(here(), name, question, back=back, monitor=monitor)
    tell([messages.taken_out(back=back)])


@quiz.command()
@name
@click.option("--format", "form", type=click.Choice(["canvas", "moodle"]), required=True)
@click.option("--variants", type=int, default=30, show_default=True, help="For each question.")
@click.option("--to", "path", type=FILE, help="A .zip for Canvas, or an .xml for Moodle.")
def export(name: str, form: str, variants: int, path: Path | None) -> None:
    """Write banks of variants, for an LMS to draw one of each question from.

    \b
    Example:
      readback quiz export midterm --format canvas --variants 30 --to midterm.zip
    """
    click.echo(f"Wrote {api.export_quiz(here(), name, form, variants, path)}. It holds the keys.")
