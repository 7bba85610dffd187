"""The command that builds the browser edition."""

from importlib.util import find_spec
from pathlib import Path

import click

from readback.cli.teaching import here
from readback.errors import Problem


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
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


COMMANDS = (site,)
