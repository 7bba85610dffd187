"""The term's pages and files. None of them writes anything."""

from collections.abc import Callable

from readback import api, messages
from readback.desk import grid
from readback.desk.hub import attempts_of
from readback.desk.quiz import not_to_return
from readback.desk.regrades import in_the_class
from readback.desk.state import Job
from readback.desk.visit import File, Visit
from readback.files import zipped
from readback.gradebook import copies
from readback.gradebook.database import marks_elsewhere
from readback.handins.policy import terms_in
from readback.marking.student import student_named
from readback.quiz.drawing import quizzes_in
from readback.submissions.origin import ORIGIN
from readback.submissions.submission import SECRET, TIMESTAMP


def home(visit: Visit) -> str:
    course, jobs = visit.course, [*visit.desk.jobs.values()]
    return visit.render(
        "home",
        stages=(stages := api.overview(course)),
        not_to_return=not_to_return(course, stages),
        quizzes=quizzes_in(course),
        people=[each for each in api.students(course) if not each.dropped],
        arranged=visit.arranged(),
        requests=sum(each.reply is None for each in in_the_class(course)),
        job=jobs[-1] if jobs else None,
        warnings=marks_elsewhere(course),
        copied=next(map(copies.made_at, copies.recent(course)), None),
    )


def chapter(visit: Visit) -> str:
    course, name = visit.course, visit.chapter
    stage, every = api.overview(course, name)[0], api.questions(course, name, tests=True)
    questions = [each for each in every if each.by_hand or stage.to_mark.get(each.id)]
    markers = {q.id: sorted({*visit.desk.claimed((name, q.id)).values()}) for q in questions}
    is_quiz, arranged = name in quizzes_in(course), visit.arranged()
    return visit.render(
        "chapter",
        terms=terms_in(arranged, name) if visit.is_on_a_hub and not is_quiz else None,
        is_quiz=is_quiz,
        arranged=arranged,
        shown=messages.SHOWN,
        stage=stage,
        questions=questions,
        markers=markers,
    )


def student(visit: Visit) -> str:
    """Their whole term, and one chapter of it if the address names one."""
    course, who = visit.course, visit["student"]
    person = student_named(course, who)
    work = api.student_work(course, who, visit.chapter) if visit["chapter"] else None
    return visit.render(
        "student",
        person=person,
        term=None if work else api.term_status(course, [who])[who],
        arranged=visit.arranged(who),
        chapters=course.assignments(),
        work=work,
        attempts=attempts_of(visit, who) if work and visit.is_on_a_hub else None,
        files=sorted(work.files.keys() - {SECRET, TIMESTAMP, ORIGIN}) if work else [],
    )


def handin(visit: Visit) -> File:
    files = api.student_work(visit.course, visit["student"], visit.chapter).files
    if (name := visit["file"]) not in files:
        raise api.Problem("That file is no longer in the hand-in.")
    return File(name.rpartition("/")[2], files[name])


def feedback(visit: Visit) -> File:
    pages = api.student_work(visit.course, visit["student"], visit.chapter).feedback
    if visit["notebook"] not in pages:
        raise api.Problem("That work is not graded yet.")
    return File("feedback.html", pages[visit["notebook"]].encode("utf-8", "replace"), show=True)


def handout(visit: Visit) -> File:
    folder = visit.course.path("release", visit.chapter)
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    if not files:
        raise api.Problem("This chapter has not been released.")
    if len(files) == 1:
        return next(File(path.name, path.read_bytes()) for path in files.values())
    return File(f"{visit.chapter}.zip", zipped({name: p.read_bytes() for name, p in files.items()}))


def job_of(visit: Visit) -> Job:
    if visit["job"] not in visit.desk.jobs:
        raise api.Problem(
            "The desk has restarted since then. What was finished is kept, and any step can be "
            "repeated."
        )
    return visit.desk.jobs[visit["job"]]


def job(visit: Visit) -> str:
    return visit.render("job", job=job_of(visit))


def made(visit: Visit) -> File:
    result = job_of(visit).result
    for path in (each for each in (result.files if result else ()) if each.name == visit["file"]):
        if not path.exists():
            raise api.Problem("That file is no longer kept. Make it again.")
        return File(path.name, path, show=path.suffix == ".html" and not visit["save"])
    raise api.Problem("That step made no such file.")


PAGES: dict[str, Callable[[Visit], str | File]] = {
    "": home,
    "class": grid.page,
    **{f.__name__: f for f in (chapter, student, handin, feedback, handout, job, made)},
}
