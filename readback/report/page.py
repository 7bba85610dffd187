"""`readback report`: what a class believes, got wrong and still needs, on one page."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.flags import Flag, flag
from readback.gradebook.chapters import chapters_with_work, class_status
from readback.gradebook.database import marks_elsewhere
from readback.gradebook.enrolling import students
from readback.grading.feedback import TEMPLATES, page_styles
from readback.masters.quiz import FIRST_WEEK, LAST_WEEK
from readback.monitor import UNWATCHED, Monitor
from readback.remedies import advice
from readback.report.data import ReportData, gather
from readback.report.quizzes import Learning, counted, learning


@dataclass(frozen=True)
class Report:
    """`chapters` has one entry for each notebook, and `people` each student's name by id."""

    chapters: list[ReportData]
    people: dict[str, str]
    path: Path | None
    warnings: list[Flag]
    learning: Learning | None = None


def report(
    course: Course,
    chapter: str | int | None = None,
    *,
    to: Path | str | None = None,
    names: bool = True,
    monitor: Monitor = UNWATCHED,
) -> Report:
    """Beliefs, mistakes and marks, for one chapter or for all that are graded. No mark is changed.

    With `to`, the page is also written there. Without `names`, it tells nobody apart.
    """
    assignment, path = (
        course.assignment(chapter) if chapter else "",
        Path(to).expanduser() if to else None,
    )
    if path and (path.suffix.lower() not in (".html", ".htm") or path.is_dir()):
        raise Problem(f"{path} is not the name of a web page. End it with .html")
    graded = [name for name in chapters_with_work(course) if assignment in ("", name)]
    if assignment and course.students("submitted", assignment):
        graded = [assignment]
    if not graded:
        raise Problem(advice("Nothing is graded yet.", "grade", chapter=assignment or "CHAPTER"))
    people = {each.id: each.name for each in students(course) if not each.dropped}
    chapters, warnings = [], marks_elsewhere(course)
    for name in graded:
        everyone = class_status(course, name)
        chapters += [gather(everyone, master, monitor) for master in everyone.masters]
        if not everyone.masters:
            warnings.append(flag("no-master", chapter=name))
    learnt = _learning(course, chapters)
    if path:
        page = TEMPLATES.get_template("report.html").render(
            course=course.directory.course_id,
            today=datetime.now(),
            styles=page_styles("report.css"),
            chapters=chapters,
            people=people if names else {},
            names=names,
            warnings=warnings,
            learning=learnt,
        )
        replace_file(path, page.encode("utf-8", "replace"))
    return Report(chapters, people, path, warnings, learnt)


def _learning(course: Course, chapters: list[ReportData]) -> Learning | None:
    """A report on the last week's quiz alone reads the first week's too."""
    papers = {each.master.assignment: counted(each.master, each.papers) for each in chapters}
    if LAST_WEEK in papers and FIRST_WEEK in {*chapters_with_work(course)} - papers.keys():
        everyone = class_status(course, FIRST_WEEK)
        for master in everyone.masters:
            papers[FIRST_WEEK] = counted(master, gather(everyone, master).papers)
    return learning(papers.get(FIRST_WEEK, {}), papers.get(LAST_WEEK, {}))


def usual_place(course: Course, chapter: str | None, *, names: bool) -> Path:
    parts = ["report", chapter and course.assignment(chapter), "" if names else "no-names"]
    return course.root / f"{'-'.join(filter(None, parts))}.html"
