"""`readback start`: a learner's own copy of the course, opened in JupyterLab.

The ledger, `.readback.json`, has a hash of each notebook as it was copied. Without it, every file
counts as the learner's work.
"""

import json
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat.sign import NotebookNotary

from lab._lesson.formats import Format
from lab._lesson.notebooks import by_chapter
from lab._lesson.overview import progress
from readback import shipped
from readback.errors import Problem, refusing_newer
from readback.files import FileUpdate, notebook_bytes, replace_file, sha256
from readback.learner.launching import become_jupyter
from readback.reading.notebook import read_notebook

START = "start.ipynb"
LEDGER = ".readback.json"
FORMAT = Format("ledger")
TABLE_CELL = ["import", "lab", "lab.progress()"]


def prepare(folder: Path) -> list[str]:
    """Copy in new chapters, and update those never touched. Returns remarks for the learner."""
    edition = shipped.folder("notebooks")
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file. Name a folder, new or existing.")
    if folder == edition:
        raise Problem(f"{folder} is the course's own copy. Name another folder to work in.")
    copied, remarks, held = _read_ledger(folder), [], by_chapter(folder)
    # The start page goes last, since it reports on the others.
    for original in sorted(edition.glob("*.ipynb"), key=lambda path: path.name == START):
        copy, last = folder / original.name, copied.get(original.name)
        if copy.name == START:
            update = FileUpdate(copy, _start_page(original, folder), last, _hash_of_sources)
        else:  # A chapter's outputs count as work, since they hold answers.
            update = FileUpdate(copy, original.read_bytes(), last)
        if update.held is None and copy.stem in held and not (last and update.is_new):
            continue  # It was renamed, and there is no newer edition to put beside it.
        if not update.edited:
            update.apply()
            copied[copy.name] = update.digest
            continue
        if copy.name == START:
            _redraw_edited(copy)
        if last and update.is_new:
            remarks.append(
                f"{copy.name} has a newer edition. Yours is kept; rename it to get the new one too."
            )
    ledger = FORMAT.stamp({"copied": copied})
    replace_file(folder / LEDGER, json.dumps(ledger, indent=1).encode())
    return remarks


def _hash_of_sources(page: bytes) -> str:
    """Outputs are no edit, and nor is the empty cell that Shift+Enter adds at the end."""
    sources = [each.source for each in read_notebook(page).cells if each.source.strip()]
    return sha256(json.dumps(sources).encode())


def _read_ledger(folder: Path) -> dict[str, str]:
    """What was copied in before. Without a ledger, every file counts as the learner's work."""
    try:
        with refusing_newer(folder / LEDGER):
            return dict(FORMAT.read(json.loads((folder / LEDGER).read_bytes()))["copied"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _start_page(original: Path, folder: Path) -> bytes:
    """The start page with today's progress already drawn, trusted so that its styles apply."""
    page = nbformat.read(original, 4)
    for chapter, paths in by_chapter(folder).items():
        if not (folder / f"{chapter}.ipynb").exists():  # It has another name by now.
            link = f"]({quote(paths[0].relative_to(folder).as_posix())})"
            page.cells[0].source = page.cells[0].source.replace(f"]({chapter}.ipynb)", link)
    _draw_progress(page, folder)
    NotebookNotary().sign(page)
    return notebook_bytes(page)


def _redraw_edited(path: Path) -> None:
    """Redraw the table on a start page that has the learner's own notes, and change no more."""
    try:
        page = nbformat.read(path, 4)
        nbformat.validate(page)
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return
    notary = NotebookNotary()
    trusted = notary.check_signature(page)
    if _draw_progress(page, path.parent):
        if trusted:  # Signing would vouch for its other outputs too.
            notary.sign(page)
        replace_file(path, notebook_bytes(page))


def _draw_progress(page: nbformat.NotebookNode, folder: Path) -> bool:
    """Returns whether the page has a cell for the table."""
    cells = [c for c in page.cells if c.cell_type == "code" and c.source.split() == TABLE_CELL]
    for cell in cells:
        table = progress(folder)._repr_mimebundle_()
        cell.outputs = [nbformat.v4.new_output("display_data", table)]
    return bool(cells)


def open_lab(folder: Path, *, browser: bool, port: int | None) -> None:
    """Become JupyterLab, on the start page."""
    no_instructors_menus = shipped.PACKAGE / "templates" / "learner"
    address = [f"--{app}.default_url=/lab/tree/{START}" for app in ("LabApp", "ServerApp")]
    become_jupyter(folder, address, no_instructors_menus, browser=browser, port=port)
