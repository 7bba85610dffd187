"""What the term's forms do."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from readback import api, messages
from readback.desk.grid import lookforwork
from readback.desk.marking import question_of, seen_in
from readback.desk.pages import job_of
from readback.desk.state import Output
from readback.desk.visit import SAVED, Reply, Visit, number, start
from readback.gradebook import database
from readback.report.page import usual_place
from readback.term.export import usual_name
from readback.term.next_term import A_YEAR
from readback.term.release import deadline_in


def _made(visit: Visit, lines: list[str], *files: Path) -> Output:
    return Output(lines, visit.desk.uploads.as_made(*files))


def release(visit: Visit) -> Reply:
    due = visit["due"].strip() or None
    deadline_in(visit.course, due)  # So that a slip is shown beside its field.

    def work(monitor: api.Monitor) -> Output:
        return Output(
            messages.released(api.release(visit.course, visit.chapter, due, monitor=monitor))
        )

    return start(visit, "Release", work)


def grade(visit: Visit) -> Reply:
    download, sheet = (visit.upload(n) if visit[n] else None for n in ("download", "worksheet"))

    def work(monitor: api.Monitor) -> Output:
        done = (api.dry_run if visit["preview"] else api.grade)(
            visit.course,
            visit.chapter,
            force=bool(visit["force"]),
            download=download,
            worksheet=sheet,
            monitor=monitor,
        )
        if isinstance(done, api.DryRun):
            form = {name: visit[name] for name in ("chapter", "force", "download", "worksheet")}
            return Output(messages.would_change(done), confirm=form)
        known = {each.id for each in api.students(visit.course)}
        flagged = sorted(done.flags.keys() & known)
        return Output(messages.graded(done), students=flagged, unfinished=bool(done.ungraded))

    return start(visit, "Preview grading" if visit["preview"] else "Grade", work)


def giveback(visit: Visit) -> Reply:
    def work(monitor: api.Monitor) -> Output:
        done = api.return_feedback(visit.course, visit.chapter, monitor=monitor)
        return _made(visit, messages.returned(done), *(each.path for each in done.bundles))

    return start(visit, "Return", work)


def report(visit: Visit) -> Reply:
    chapter, names = visit["chapter"] or None, not visit["no_names"]
    path = usual_place(visit.course, chapter, names=names)

    def work(monitor: api.Monitor) -> Output:
        api.report(visit.course, chapter, to=path, names=names, monitor=monitor)
        return _made(visit, [], path)

    return start(visit, "Report", work)


def export(visit: Visit) -> Reply:
    form, zeros = visit["form"], bool(visit["zeros"])
    chapters, out_of = [visit.chapter] if visit["chapter"] else [], number(visit["out_of"])

    def work(monitor: api.Monitor) -> Output:
        path = visit.course.root / usual_name(form)
        done = api.export(
            visit.course, chapters, to=path, form=form, zeros=zeros, out_of=out_of, monitor=monitor
        )
        return _made(visit, messages.exported(done), path, *done.more)

    return start(visit, "Export", work)


def sheetout(visit: Visit) -> Reply:
    path = visit.course.root / f"marks-{visit.chapter}.{'csv' if visit['csv'] else 'xlsx'}"

    def work(_: api.Monitor) -> Output:
        done = api.export_marks(visit.course, visit.chapter, path, names=not visit["no_names"])
        return _made(visit, messages.marks_exported(done), path)

    return start(visit, "Spreadsheet for", work)


def sheetin(visit: Visit) -> Reply:
    done = api.import_marks(visit.course, visit.chapter, visit.upload("marks"), visit.who)
    return {"reload": visit.in_words(*messages.marks_imported(done))}


def backup(visit: Visit) -> Reply:
    path = visit.desk.uploads.new(f"{visit.desk.root.name}-{date.today()}.zip")

    def work(monitor: api.Monitor) -> Output:
        done = api.back_up(visit.course, path, monitor=monitor)
        return Output(messages.backed_up(done), [path])

    return start(visit, "Back up", work)


def newterm(visit: Visit) -> Reply:
    if not (name := visit["folder"].strip()):
        raise api.Problem("Name a folder for next term's course.")
    folder, days = visit.course.root.parent / Path(name).expanduser(), number(visit["days"])
    if days is not None and days % 1:
        raise api.Problem("Deadlines move by a whole number of days.")

    def work(monitor: api.Monitor) -> Output:
        shift = A_YEAR if days is None else int(days)
        done = api.new_term(visit.course, folder, shift_days=shift, monitor=monitor)
        return Output(messages.carried_over(done))

    return start(visit, "Next term", work)


def bringback(visit: Visit) -> Reply:
    """Only while the gradebook is lost, so that a page left open cannot undo later marks."""
    try:
        database.check(visit.course)
    except api.GradebookLost as lost:
        if lost.copy is None:
            raise
        api.restore_back_up(visit.desk.root, lost.copy)
    return {"reload": "The gradebook is back."}


def progress(visit: Visit) -> Reply:
    job = job_of(visit)
    if visit["cancel"]:
        job.cancel.set()
    return {"html": visit.render("progress", job=job)} if job.running else {"reload": ""}


def override(visit: Visit) -> Reply:
    for seen in seen_in(visit, question_of(visit)):
        api.override(visit.course, seen, number(visit["score"]), visit["reason"], visit.who)
    return SAVED


ACTS: dict[str, Callable[[Visit], Reply]] = {
    act.__name__: act
    for act in (
        *(release, grade, giveback, report, export, sheetout, sheetin, progress),
        *(override, backup, bringback, newterm, lookforwork),
    )
}
