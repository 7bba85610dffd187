"""Which of the notebooks in a student's folder are the chapter's, whatever they are called now."""

import io
import zipfile
from collections.abc import Collection
from pathlib import Path

from readback.handins.work import Handout, origin_of
from readback.reading.notebook import read_notebook
from readback.student import client


def copies_in(folder: Path, course: str, chapter: str, names: Collection[str]) -> dict[Path, str]:
    """Each with the one of the released `names` that it is a copy of. The last saved is first."""
    paths = (each for each in folder.glob("[!.]*.ipynb") if each.is_file())
    theirs = sorted(paths, key=lambda each: (-each.stat().st_mtime, each.name))
    if all(each.name in names for each in theirs):
        return {each: each.name for each in theirs}
    with zipfile.ZipFile(io.BytesIO(client.call(course, "handout", chapter))) as released:
        books = {n: read_notebook(released.read(n)) for n in released.namelist() if n in names}
    handout = Handout(chapter, books, is_quiz=False)
    origins = {each: origin_of(each.name, each.read_bytes(), handout) for each in theirs}
    return {path: name for path, name in origins.items() if name}
