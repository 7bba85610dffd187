"""The group that every command joins, and the options and helpers that several of them use."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from readback.errors import Problem, in_words, is_open_elsewhere

NOT_ALL_GRADED = 3
PATH = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(dir_okay=False, exists=True, path_type=Path)
PORT = click.IntRange(1, 65535)
id_column = click.option("--id-column", metavar="NAME", help="The column that holds the ids.")
encoding = click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1250.")
no_browser = click.option(
    "--no-browser", is_flag=True, help="Print the address instead of opening it."
)


class OnFirstUse:
    """A module that takes a second to import, which `--help` and learners should not wait for."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    from readback import api as api
    from readback import messages as messages
else:
    api, messages = OnFirstUse("readback.api"), OnFirstUse("readback.messages")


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
            said = f"{in_words(error)}. Check the path, its permissions and the room on its disk."
            if is_open_elsewhere(error):
                said = (
                    f"{error.filename} seems to be open in another program. Close it there, and "
                    "try again. If it is not open, check its permissions."
                )
            raise click.ClickException(said) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="readback-course")
def commands() -> None:
    """A notebook course on how a chat model seems to remember, and its grader.

    \b
    To learn:  readback start
    To teach:  readback init my-course
    To see a term in a minute:  readback demo
    """


def here() -> "api.Course":
    return api.Course(Path.cwd())


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
