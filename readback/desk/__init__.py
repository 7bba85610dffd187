"""The instructor's desk: a Jupyter server extension at /readback/, thin over `readback.api`."""

from pathlib import Path
from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Only a server that is started in a course folder, or serves one, has a desk."""
    folders = (Path(server.root_dir), Path.cwd())
    if root := next((each for each in folders if (each / "nbgrader_config.py").is_file()), None):
        from readback.desk.server import add_desk

        add_desk(server, root)
