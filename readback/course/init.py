"""`readback init`: a course folder of the instructor's own."""

import re
from pathlib import Path

from readback import shipped
from readback.course import bases
from readback.errors import Problem
from readback.files import replace_file

PRIVATE = (
    *("/autograded/", "/exchange/", "/feedback/", "/returned/", "/submitted/", ".earlier/"),
    *("/gradebook.db*", "/*.csv", "/*.xlsx", "/*.zip", "/*-moodle.xml", "/report*.html"),
    *("*.answers.jsonl", ".*.lock", "/.readback-secret"),
)
GITIGNORE = "".join(f"{line}\n" for line in PRIVATE).encode()


def course_id_for(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", folder.name).strip("-") or "readback"


def create(folder: Path) -> list[Path]:
    """Add whatever a course needs and `folder` lacks. Returns the files that were added."""
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file. Name a folder, new or existing.")
    masters = bases.installed()
    course_id = course_id_for(folder)
    config = (shipped.PACKAGE / "templates" / "nbgrader_config.py.txt").read_text(encoding="utf-8")
    files = {
        folder / "nbgrader_config.py": config.replace('"readback"', f'"{course_id}"').encode(),
        folder / ".gitignore": GITIGNORE,
        **{folder / "source" / name: master for name, master in masters.items()},
    }
    added = [path for path in files if not path.exists()]
    for name in (name for name in masters if folder / "source" / name in added):
        replace_file(folder / bases.TAKEN / name, masters[name])
    for path in added:
        replace_file(path, files[path])
    for name in ("exchange", "submitted"):
        (folder / name).mkdir(exist_ok=True)
    return added
