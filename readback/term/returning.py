"""`readback return`: up-to-date feedback, sent back the way that each student's work came."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath

import nbformat

from readback.course import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.grading.feedback import feedback_page
from readback.progress import with_bar
from readback.submissions.origin import read_origin
from readback.submissions.submission import SECRET, read_receipt, read_submission
from readback.term import exchange
from readback.term.standing import standings

HOW = {
    "canvas": "On the assignment's page in Canvas, choose Re-Upload Submissions.",
    "moodle": "In the Moodle assignment, choose Upload multiple feedback files in a zip.",
    "folder": "They cannot fetch from the exchange, so send each their own page.",
}


def return_feedback(course: Course, assignment: str) -> list[str]:
    """Returns what was done, in words."""
    with course.lock():
        pages, waiting = _fresh_pages(course, assignment)
        if not pages:
            raise Problem(f"Nothing is graded yet. Run `readback grade {assignment}` first.")
        through_exchange = exchange.in_use(course)
        if through_exchange:
            exchange.run(exchange.step(course, "release_feedback", assignment), "Returning")
        bundles: dict[str, dict[str, dict[str, Path]]] = {}
        fetching = 0
        for student, theirs in pages.items():
            folder = course.path("submitted", assignment, student)
            origin = read_origin(folder)
            if origin or not (through_exchange and _can_fetch(course, assignment, student)):
                system = origin.system if origin else "folder"
                name = origin.name if origin and system != "folder" else student
                bundles.setdefault(system, {})[PurePosixPath(name).name] = theirs
            else:
                fetching += 1
        lines = [f"{fetching} students can now fetch their feedback."] * bool(fetching)
        for system, bundle in sorted(bundles.items()):
            path = course.returned / f"{assignment}-{system.replace('folder', 'pages')}.zip"
            files = {
                k: v
                for name, theirs in bundle.items()
                for k, v in _files(system, name, theirs).items()
            }
            replace_file(path, _zipped(files))
            lines.append(f"Feedback for {len(bundle)} students is in {path}. {HOW[system]}")
    if waiting:
        lines.append(f"{waiting} have answers not marked yet. Mark them, and run this again.")
    return lines


def _fresh_pages(course: Course, assignment: str) -> tuple[dict[str, dict[str, Path]], int]:
    """Each student's pages by notebook, and how many students wait for a hand mark."""
    pages: dict[str, dict[str, Path]] = {}
    waiting = set()
    excluded = course.directory.student_id_exclude.split(",")
    for standing in standings(course, assignment):
        master = standing.master
        for student, marks in with_bar(standing.marks.items(), f"Returning {master.name}"):
            folder = course.path("feedback", assignment, student)
            page = folder / f"{master.name}.html"
            if outcome := standing.outcome(student):
                text = feedback_page(master, student, outcome, marks)
                replace_file(page, text.encode("utf-8", "replace"))
                for name, content in read_receipt(
                    course.path("autograded", assignment, student)
                ).items():
                    replace_file(folder / name, content)
            if page.is_file() and student not in excluded:
                pages.setdefault(student, {})[master.name] = page
                waiting |= {student} if marks.unmarked else set()
    return pages, len(waiting)


def _can_fetch(course: Course, assignment: str, student: str) -> bool:
    """nbgrader finds feedback by the submission's secret, for notebooks outside any subfolder."""
    folder = course.path("submitted", assignment, student)
    handed = read_submission(folder, student, course.settings.submission_mb).files
    at_top = any(name.endswith(".ipynb") and "/" not in name for name in handed)
    return at_top and bool(handed.get(SECRET))


def _files(system: str, name: str, pages: dict[str, Path]) -> dict[str, bytes]:
    """One student's part of a zip, named as the system wants it."""
    if system != "canvas":
        folder = f"{name}_assignsubmission_file_" if system == "moodle" else name
        return {f"{folder}/{each}-feedback.html": path.read_bytes() for each, path in pages.items()}
    # Canvas attaches the file under the name of the student's own, so it must be of that kind.
    if name.lower().endswith(".zip"):
        return {name: _zipped(_files("folder", "feedback", pages))}
    texts = [path.read_text(encoding="utf-8") for path in pages.values()]
    return {
        name: (_as_notebook(texts) if name.lower().endswith(".ipynb") else "".join(texts)).encode()
    }


def _as_notebook(pages: list[str]) -> str:
    bodies = [
        re.sub(r"(?s)\A.*?(<style>.*?</style>).*?<body>|</body>.*", r"\1", page) for page in pages
    ]
    outputs = [nbformat.v4.new_output("display_data", {"text/html": body}) for body in bodies]
    cell = nbformat.v4.new_code_cell("# Your feedback. There is nothing to run.", outputs=outputs)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata=kernel)))


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return buffer.getvalue()
