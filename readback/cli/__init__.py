"""The `readback` command. Each subcommand imports what it needs when it runs, to start quickly."""

import gc
import sys
from typing import Any

import click

from readback.cli import authoring, canvas, hosting, learning, marking, publishing, teaching
from readback.errors import Problem, in_words


class Commands(click.Group):
    """Shows an error that the user can put right as one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            raise click.ClickException(
                f"{in_words(error)}. Check the path, its permissions and the room on its disk."
            ) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="readback-course")
def commands() -> None:
    """A notebook course on how a chat model seems to remember, and its grader.

    \b
    To learn:  readback start
    To teach:  readback init my-course
    To see a term in a minute:  readback demo
    """


for part in (learning, teaching, marking, canvas, authoring, hosting, publishing):
    for command in part.COMMANDS:
        commands.add_command(command)


def main() -> None:
    # jsonschema, which nbformat imports, spends two seconds building these optional parsers for
    # web addresses and durations. Nothing here validates one.
    for name in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # Importing and grading make many objects, and hardly any garbage.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    commands(prog_name="readback")
