"""Commands for instructors. All but `init` work on the course in the current folder."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder: masters, nbgrader's config and a local exchange.

    Run on an existing course, it adds what is missing and changes nothing else.

    \b
    Example:
      readback init my-course
    """
    from readback.newcourse import create

    added = create(folder.expanduser().resolve())
    click.echo(f"{folder} is ready: {len(added)} files added. Change into it to release a chapter.")


@click.command()
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a file is out of date.")
def build(check: bool) -> None:
    """Rebuild notebooks/ and release/ from source/.

    \b
    Example:
      readback build
    """
    from readback.editions.build import rebuild
    from readback.errors import Problem

    changed = rebuild(Path.cwd(), write=not check)
    if check and changed:
        raise Problem(f"Out of date: {', '.join(changed)}. Run `readback build`.")
    click.echo("\n".join(f"Wrote {name}" for name in changed) or "Everything is up to date.")


@click.command()
@click.argument("chapter")
@click.option("--force", is_flag=True, help="Also regrade submissions that have not changed.")
def grade(chapter: str, force: bool) -> None:
    """Collect and grade a chapter, and write feedback.

    Marks go into nbgrader's gradebook. Marks and comments given by hand are never changed.

    \b
    Example:
      readback grade 01-no-memory
    """
    from readback.course import Course
    from readback.grading.run import grade_class

    course = Course(Path.cwd())
    click.echo(grade_class(course, course.assignment(chapter), force=force))


COMMANDS = (init, build, grade)
