"""The question generators that a course can use: ours, and those in its `generators` folder.

That folder is outside `source`, so nothing in it is handed out or goes into the basis of a mark.
"""

from pathlib import Path

from lab import chapters, quiz
from lab._lesson import own
from lab.quiz import Generator
from readback.course.folder import GENERATORS, Course
from readback.errors import Problem


def generators(course: Course) -> dict[str, Generator]:
    """By id, in the order of the chapters. This runs the course's own files."""
    found = {each.id: each for chapter in chapters.ids() for each in quiz.of_chapter(chapter)}
    for path, each in own_generators(course):
        if found.setdefault(each.id, each) != each:
            raise Problem(f"{path}: another generator has the id {each.id!r}. Rename this one.")
    return dict(sorted(found.items(), key=lambda item: item[1].chapter))


def own_generators(course: Course) -> list[tuple[Path, Generator]]:
    """Those that the instructor wrote, each with its file."""
    folder = course.root / GENERATORS
    paths = sorted(folder.glob("[!.]*.py"))
    known = sorted({*chapters.ids(), *course.assignments()}) if paths else []
    found = []
    try:
        files = own.files_in(folder, *(path.stem for path in paths))
        for path in paths:
            if path.name not in files or "." in path.stem:
                raise Problem(f"{path} cannot be imported under that name. Rename the file.")
            module = own.imported(path.stem, folder, files)
            found += [(path, each) for each in quiz.generators_in(module)]
    except (own.Unloadable, OSError) as error:
        raise Problem(str(error)) from None
    for path, each in found:
        if each.chapter not in known:
            raise Problem(
                f"{path}: the generator {each.id!r} names the chapter {each.chapter!r}. "
                f"The chapters are: {', '.join(known)}."
            )
    return found
