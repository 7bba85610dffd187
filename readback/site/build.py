"""Putting the site together."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from lab._lesson.formats import Format
from readback import slim
from readback.errors import Problem
from readback.files import replace_file, sha256
from readback.site import editions, python
from readback.site.contents import Contents
from readback.site.fetching import Say, fetch
from readback.site.lite import build_lite

MANIFEST = "readback-site.json"
FORMAT = Format("site")
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
}


def build(folder: Path, contents: Contents, url: str = "", say: Say = lambda _: None) -> None:
    """Build the site in `folder`, or bring it up to date. Other files there are left alone.

    `url` is where it will be published. Without it there are no editions for hosted notebooks.
    """
    if url and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~%/+@-]*)?", url, re.ASCII):
        raise Problem(f"--url {url!r} is not a site's address, such as https://example.org/course/")
    url = url and url.rstrip("/") + "/"
    if folder.is_file():
        raise Problem(f"{folder} is a file. Name a folder.")
    if any(folder.glob("[!.]*")) and not (folder / MANIFEST).is_file():
        raise Problem(f"{folder} has other files in it. Name a new folder, or an earlier site's.")
    if not contents.for_class and _is_for_a_class(folder):
        raise Problem(
            f"{folder} is a class's site, and this would put the solutions in it. Add --handouts, "
            "or name another folder."
        )
    fetched, extension = fetch(say), slim.built_extension()
    wheels = [*python.libraries(fetched), python.ours(contents.trusted)]
    files, kernel = python.python(fetched.pyodide, wheels)
    course = editions.in_browser(contents, url)
    files |= {f"course/{at}": raw for at, raw in course.items()}
    files |= editions.hosted(contents, url) if url else {}
    # The page compares this with its own, to learn that the browser has cached an older site.
    program = sha256(json.dumps(kernel).encode() + (extension / "package.json").read_bytes())[:16]
    listed = {at: sha256(raw)[:16] for at, raw in sorted(course.items())}
    files[MANIFEST] = json.dumps(FORMAT.stamp({"program": program, "files": listed})).encode()
    files[".nojekyll"] = b""
    page = {
        "appName": "Readback",
        "readbackSite": program,
        "enableMemoryStorage": True,
        "exposeAppInBrowser": True,
        "settingsOverrides": SETTINGS,
    }
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "site"
        extensions = [fetched.wheels[name] for name in python.EXTENSIONS]
        build_lite(built, [*extensions, extension], kernel, page)
        for at, raw in files.items():
            replace_file(built / at, raw)
        _move_in(built, folder)


def _is_for_a_class(folder: Path) -> bool:
    """Only handouts have a folder each."""
    return any(folder.glob("course/*/*.ipynb"))


def _move_in(built: Path, folder: Path) -> None:
    """The manifest goes first, so that a folder left half done is still known as a site."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(folder / editions.HOSTED, ignore_errors=True)
    for each in sorted(built.iterdir(), key=lambda path: path.name != MANIFEST):
        if (folder / each.name).is_dir():
            shutil.rmtree(folder / each.name)
        shutil.move(each, folder / each.name)
