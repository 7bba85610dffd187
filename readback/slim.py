"""Slim wheels, derived from this install, for places that must get no solution and no JupyterLab.

A wheel is a dict of files by path. To make a fuller one, merge dicts and name what they need:

    files = package("lab") | package("readback")
    wheel("readback-student", files, [*LAB_NEEDS, "click"])
"""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from jupyter_core.paths import jupyter_path

from readback import shipped
from readback.errors import Problem

INSTALL = Path(__file__).resolve().parents[1]
SOLUTIONS = "readback/solutions/"
LAB_NEEDS = ("comm>=0.1.3", "ipython", "ipywidgets>=7.7", "jinja2>=3.1", "pygments")
EXTENSION = "labextensions/readback-unroll"


@dataclass(frozen=True)
class Wheel:
    filename: str
    content: bytes


def package(name: str) -> dict[str, bytes]:
    """The files of `lab`, `readback` or a folder in either. Never a solution or a notebook."""
    return {
        where: path.read_bytes()
        for where, path in _paths(INSTALL / name, name).items()
        if not where.startswith(SOLUTIONS) and path.suffix != ".ipynb"
    }


def _paths(folder: Path, place: str) -> dict[str, Path]:
    """A folder's files, less hidden ones and caches, by their paths if it were at `place`."""
    inside = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        f"{place}/{where.as_posix()}": path
        for where, path in sorted(inside.items())
        if not any(part.startswith((".", "__pycache__")) for part in where.parts)
    }


def wheel(
    name: str, files: Mapping[str, bytes], needs: Iterable[str] = (), version: str = ""
) -> Wheel:
    """A pure wheel, with the same bytes for the same files. Its version is Readback's by default.

    A path that starts with `.data/` or `.dist-info/` goes in that folder of the wheel. So
    `.data/data/share/jupyter/…` installs under the prefix.
    """
    version = version or metadata.version("readback-course")
    stem = f"{name.replace('-', '_')}-{version}"
    about = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    about += [f"Requires-Dist: {each}" for each in needs]
    kind = ["Wheel-Version: 1.0", "Generator: readback", "Root-Is-Purelib: true"]
    described = {
        **files,
        ".dist-info/METADATA": "\n".join([*about, ""]).encode(),
        ".dist-info/WHEEL": "\n".join([*kind, "Tag: py3-none-any", ""]).encode(),
    }
    placed = {(stem + at if at.startswith(".") else at): raw for at, raw in described.items()}
    record = f"{stem}.dist-info/RECORD"
    placed[record] = _record(placed, record)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, raw in placed.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, raw, zipfile.ZIP_DEFLATED)
    return Wheel(f"{stem}-py3-none-any.whl", buffer.getvalue())


def _record(files: Mapping[str, bytes], own: str) -> bytes:
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    for path, raw in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(raw).digest()).rstrip(b"=").decode()
        table.writerow([path, f"sha256={digest}", len(raw)])
    table.writerow([own, "", ""])
    return text.getvalue().encode()


def student_wheel() -> Wheel:
    """Readback for a student's server on a Hub. Even the sample chapter's solution is left out."""
    sample = "readback/templates/chapter/"
    files = {path: raw for path, raw in _for_a_hub().items() if not path.startswith(sample)}
    version = f"{metadata.version('readback-course')}+student"
    return wheel("readback-course", files, _hub_needs(), version)


def staff_wheel() -> Wheel:
    """All of Readback, solutions included, with what its `hub` extra needs."""
    paths = {f"{SOLUTIONS}constraints.txt": shipped.constraints()}
    for name in ("source", "notebooks", "tests/chapters/cases"):
        paths |= _paths(shipped.folder(name), SOLUTIONS + name)
    solutions = {where: path.read_bytes() for where, path in paths.items()}
    return wheel("readback-course", _for_a_hub() | solutions, _hub_needs())


def _for_a_hub() -> dict[str, bytes]:
    extension = _paths(built_extension(), f".data/data/share/jupyter/{EXTENSION}")
    enabling = (shipped.PACKAGE / "desk" / "readback.json").read_bytes()
    return {
        **package("lab"),
        **package("readback"),
        **{where: path.read_bytes() for where, path in extension.items()},
        ".data/data/etc/jupyter/jupyter_server_config.d/readback.json": enabling,
        ".dist-info/entry_points.txt": b"[console_scripts]\nreadback = readback.cli:main\n",
    }


def built_extension() -> Path:
    for folder in (INSTALL / "extension" / "prebuilt", *map(Path, jupyter_path(EXTENSION))):
        if folder.is_dir():
            return folder
    raise Problem("Readback's JupyterLab extension is not installed. Install Readback again.")


def _hub_needs() -> list[str]:
    listed = (each.partition(";") for each in metadata.requires("readback-course") or [])
    return [
        need if "extra" in marker or not marker else f"{need};{marker}"
        for need, _, marker in listed
        if "extra" not in marker or marker.replace('"', "'").strip() == "extra == 'hub'"
    ]
