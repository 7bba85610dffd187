"""The config files of a Hub and of a cluster, which have some templates in common."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from readback import shipped

TEMPLATES = shipped.PACKAGE / "templates" / "hub"
_environment = Environment(
    loader=FileSystemLoader([TEMPLATES, TEMPLATES.with_name("kubernetes")]),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **facts: object) -> bytes:
    return _environment.get_template(template).render(facts).encode()
