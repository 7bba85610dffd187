"""Setting a quiz, watching it being sat, and putting it right."""

from readback import api, messages
from readback.desk.state import Output
from readback.desk.visit import SAVED, File, Reply, Visit, link, number, start, whole_number
from readback.gradebook.chapters import class_status
from readback.grading.sitting import sittings_of
from readback.masters.quiz import FIRST_WEEK, LAST_WEEK, question_title
from readback.quiz.bank import generators
from readback.quiz.drawing import quiz_master, quizzes_in
from readback.quiz.export import SUFFIXES
from readback.quiz.for_lms import USUAL_VARIANTS
from readback.term.quiz_times import refuse_open_quiz, schedule_in, time_left


def not_to_return(course: api.Course, stages: list[api.Stage]) -> dict[str, str]:
    """Why the feedback of each such quiz should wait, though there is some."""
    quizzes, why = quizzes_in(course), {}
    for name in (e.assignment for e in stages if e.to_return and e.assignment in quizzes):
        try:
            refuse_open_quiz(class_status(course, name))
        except api.Problem:
            why[name] = "is still open. Return its feedback once it has closed."
    is_last_sat = any(e.assignment == LAST_WEEK and e.graded for e in stages)
    if any(e.assignment == FIRST_WEEK and e.to_return for e in stages) and (
        LAST_WEEK in why or not is_last_sat
    ):
        why[FIRST_WEEK] = f"would teach the answers of {LAST_WEEK}. Return it only after that."
    return why


def quizzes(visit: Visit) -> str:
    arranged = visit.arranged()
    return visit.render(
        "quizzes",
        schedules={name: schedule_in(arranged, name) for name in quizzes_in(visit.course)},
        extra={
            s: row.amount for (kind, _, s), row in arranged.rows.items() if kind == "extra time"
        },
        people=[each for each in api.students(visit.course) if not each.dropped],
    )


def quiz(visit: Visit) -> str:
    master, zone = quiz_master(visit.course, visit.chapter), visit.course.settings.timezone
    known, times = generators(visit.course), api.quiz_schedule(visit.course, visit.chapter)

    return visit.render(
        "quiz",
        master=master,
        questions=[
            (cell, question_title(cell), known[name].title if name in known else name)
            for cell, name in master.generators.items()
        ],
        times=times,
        is_released=bool(times) and visit.course.path("release", master.assignment).is_dir(),
        said=times and messages.scheduled(times, zone),
        people=[each for each in api.students(visit.course) if not each.dropped],
        variants=USUAL_VARIANTS,
    )


def sitting(visit: Visit) -> Reply:
    """How many are at it now."""
    name, arranged = visit.chapter, visit.arranged()
    everyone = sittings_of(visit.course, name)
    left = [time_left(arranged, name, student, e) for student, e in everyone.items()]
    return {"html": visit.render("sitting", started=len(left), left=[*filter(None, left)])}


def paper(visit: Visit) -> File:
    page = api.preview_paper(visit.course, visit.chapter, visit["student"])
    return File("paper.html", page.encode("utf-8", "replace"), show=True)


def newquiz(visit: Visit) -> Reply:
    name = visit["name"].strip()
    api.new_quiz(visit.course, name, visit["chapters"].strip(), whole_number(visit["questions"]))
    return {"go": link("quiz", chapter=name)}


def schedule(visit: Visit) -> Reply:
    opens, closes = (visit[name].strip() or None for name in ("opens", "closes"))
    api.schedule_quiz(
        visit.course,
        visit.chapter,
        opens=opens,
        closes=closes,
        minutes=number(visit["minutes"]),
        code=visit["code"],
        by=visit.who,
    )
    return SAVED


def extratime(visit: Visit) -> Reply:
    percent = number(visit["percent"].replace("%", "")) or 0
    api.give_extra_time(visit.course, visit["student"], percent, visit.who)
    return SAVED


def takeout(visit: Visit) -> Reply:
    back = bool(visit["back"])

    def work(monitor: api.Monitor) -> Output:
        api.take_out(visit.course, visit.chapter, visit["question"], back=back, monitor=monitor)
        return Output([messages.taken_out(back=back)])

    return start(visit, "Put a question back in" if back else "Take a question out of", work)


def banks(visit: Visit) -> Reply:
    form, variants = visit["form"], whole_number(visit["variants"])
    path = visit.desk.uploads.new(f"{visit.chapter}-{form}{SUFFIXES.get(form, '')}")

    def work(_: api.Monitor) -> Output:
        count = USUAL_VARIANTS if variants is None else variants
        api.export_quiz(visit.course, visit.chapter, form, count, path)
        return Output(["This file holds the keys."], [path])

    return start(visit, "Question banks for", work)


PAGES = {page.__name__: page for page in (quizzes, quiz, paper)}
ACTS = {act.__name__: act for act in (newquiz, schedule, sitting, extratime, takeout, banks)}
