"""What the acts of `readback.api` return, as the lines that the command prints."""

from collections import defaultdict

from readback.api import (
    BackUp,
    DryRun,
    Enrolment,
    Exported,
    MarkSheet,
    NewTerm,
    Released,
    Returned,
    Schedule,
    Summary,
    Terms,
)
from readback.course.deadlines import in_words
from readback.flags import Flag
from readback.lms.systems import SYSTEMS
from readback.naming import listing, some_of
from readback.remedies import advice, safe
from readback.text import printable


def enrolled(done: Enrolment, source: str = "this file") -> list[str]:
    kept = [f"{typed} as {known}" for typed, known in done.matched.items()]
    return [
        f"{len(done.students)} students: {len(done.new)} new, {len(done.updated)} updated.",
        *listing("Known already, and kept under their earlier ids", kept),
        *listing(f"Not in {source}, and kept", done.unlisted),
        *(
            advice(each, "take-back")
            for each in listing("Dropped, and still left out", done.dropped)
        ),
        *listing("Staff, who are not graded", done.staff),
        *done.flags,
    ]


def released(done: Released) -> list[str]:
    if done.is_quiz:
        return [advice(f"{done.assignment} is a quiz, so its handout has no questions.", "quiz")]
    how = "is released" if done.through_exchange else "is ready; this course has no exchange"
    return [
        f"{done.assignment} {how}. For an LMS, upload what is in {done.folder}",
        f"Due {in_words(done.deadline)}." if done.deadline else "It has no deadline.",
        *(flag.after("Warning: ") for flag in done.flags),
    ]


def graded(done: Summary) -> list[str]:
    mean = sum(done.totals.values()) / max(len(done.totals), 1)
    lines = [
        f"{done.assignment}: {len(done.graded)} graded, "
        f"{len(done.totals) - len(done.graded)} unchanged, {len(done.late)} late."
        + (f" Mean so far: {mean:.1f} of {done.points:g}." if done.totals else ""),
        *(warning.after("Warning: ") for warning in done.warnings),
    ]
    if done.untimed and done.has_deadline:
        lines.append(
            f"A download has no times, so {len(done.untimed)} get no late penalty here. "
            "Use the LMS's late policy."
        )
    lines += map(safe, listing("Nothing from", done.missing))
    if done.ungraded:
        cause = f"Not graded yet: {len(done.ungraded)}, for the reasons below."
        may_pass = any(each.kind != "cannot-confine" for each in done.ungraded.values())
        lines.append(advice(cause, "grade-again", chapter=done.assignment) if may_pass else cause)
    if done.waiting:
        then = "mark-then-push" if done.pulled else "mark-then-return"
        lines.append(
            advice(f"To mark by hand: {len(done.waiting)}.", then, chapter=done.assignment)
        )
    if done.unsure:
        lines.append(f"Answers that could not be placed, and wait for a marker: {done.unsure}.")
    lines.append(f"Need attention: {len(done.flags)}" if done.flags else "Nobody is flagged.")
    alike: dict[Flag, list[str]] = defaultdict(list)  # It may well be the whole class.
    for student, flags in sorted(done.flags.items()):
        for flag in flags:
            if flag.kind == "cannot-confine":
                alike[flag].append(student)
            else:
                lines.append(safe(flag.after(f"  {student}: ")))
    return lines + [safe(flag.after(f"  {some_of(some)}: ")) for flag, some in alike.items()]


def would_change(done: DryRun) -> list[str]:
    summary, changes = done.summary, done.changes
    first = {s: each.after for s, each in changes.items() if each.before is None}
    lines = [
        f"{summary.assignment}, a dry run: {len(changes) - len(first)} would change, {len(first)} "
        f"would get a first mark, {len(summary.totals) - len(changes)} would stay as they are.",
        *(warning.after("Warning: ") for warning in summary.warnings),
    ]
    for student, change in changes.items():
        lines.append(f"  {student}: {_step(change.before, change.after)} of {summary.points:g}")
        if student not in first:
            several = len({each.notebook for each in change.cells}) > 1
            for each in change.cells:
                name = f"{each.notebook}, {each.cell}" if several else each.cell
                lines.append(f"    {name}: {_step(each.before, each.after)}. {each.why}".rstrip())
            if change.penalty_before != change.penalty_after:
                lines.append(
                    f"    late penalty: {_step(change.penalty_before, change.penalty_after)}."
                )
    if summary.flags:
        lines.append(f"Would need attention: {len(summary.flags)}")
    for student, flags in sorted(summary.flags.items()):
        lines += [flag.after(f"  {student}: ") for flag in flags]
    return [*map(safe, lines), "Nothing was changed."]


def _step(*marks: float | None) -> str:
    return " -> ".join("no mark" if each is None else f"{round(each, 2):g}" for each in marks)


def returned(done: Returned) -> list[str]:
    who = f"{len(done.fetching)} students" if done.fetching[1:] else "1 student"
    lines = [f"{who} can now fetch their feedback."] if done.fetching else []
    for each in done.bundles:
        how = SYSTEMS[each.system].HOW_TO_RETURN
        count = f"{len(each.students)} students" if each.students[1:] else "1 student"
        lines.append(f"Feedback for {count} is in {each.path}. {how}")
    if done.waiting:
        cause = (
            f"{len(done.waiting)} {'have' if done.waiting[1:] else 'has'} answers not marked yet."
        )
        lines.append(advice(cause, "mark-then-return", chapter=done.assignment))
    if done.ungraded:
        lines.append("Any page in the exchange for work that waits to be graded now says so.")
    return [*lines, *done.flags]


def exported(done: Exported) -> list[str]:
    wrote = f"Wrote the grades for {', '.join(done.points)} to {done.path}"
    why = "has students who lack a mark in another chapter. Import it too."
    return [wrote, *(f"{each.name} {why}" for each in done.more), *done.flags, *_kept(done)]


def marks_exported(done: MarkSheet) -> list[str]:
    how = "Fill in `mark` and `comment`, leave `key` as it is, and import the file."
    return [f"Wrote {done.answers} answers to {done.path}", how, *_kept(done)]


def marks_imported(done: MarkSheet) -> list[str]:
    lines = [f"{done.changed} of {done.answers} rows had a new mark or comment."]
    if done.outdated:
        lines.append(
            "These rows are as they were exported, but their answers have been marked since, and "
            f"that stays: {some_of([*map(str, done.outdated)])}. To change one, export again."
        )
    return lines


def carried_over(done: NewTerm) -> list[str]:
    lines = [
        f"Next term's course is in {done.folder}",
        f"Chapters: {len(done.chapters)}. Rubrics: {done.rubrics}. Saved comments: "
        f"{done.comments}. Nobody is enrolled, and nothing is released.",
    ]
    if done.deadlines:
        where = done.zone or "this machine's time zone"
        lines.append(f"Deadlines have moved by {done.shift_days} days, in {where}:")
        lines += [f"  {name}: {in_words(due, done.zone)}" for name, due in done.deadlines.items()]
    numbers = [f"line {each}" for each in done.config_lines]
    lines += listing("Left out of the config, as it is about this term", numbers)
    lines += [f"Left behind, as it names a student: {each}" for each in done.naming]
    lines += [f"A name was taken out of a rubric, in {each}" for each in done.rubric_items]
    lines += listing("Also left behind. Copy any that holds nothing of a student's", done.unknown)
    return [*map(safe, lines)]


def backed_up(done: BackUp) -> list[str]:
    wrote = f"Wrote the course's {done.files:,} files to {done.path}"
    links = listing("Left out, as they are links", [printable(str(each)) for each in done.links])
    return [wrote, *links, "It holds marks, work and solutions, so keep it private."]


def restored(done: BackUp) -> list[str]:
    kept = [f"What it replaced is kept in {done.kept}"] if done.kept else []
    return [f"Restored {done.path}", *kept]


def _kept(done: Exported | MarkSheet) -> list[str]:
    return [f"The file that was there is kept as {done.kept}"] if done.kept else []


SHOWN = {
    "receipt": "only a receipt",
    "marks": "the automatic marks",
    "diagnoses": "the automatic marks, and what went wrong",
}


def terms(chosen: Terms, *, is_quiz: bool = False) -> str:
    most = f"Attempts: {chosen.attempts}." if chosen.attempts else "Attempts are not limited."
    days = chosen.regrade_days
    regrades = f"Days to ask for a regrade: {days}." if days else "No regrade can be asked for."
    if is_quiz:
        return f"A quiz is sat once, and students see no mark until it is returned. {regrades}"
    return f"Before their deadline, students see {SHOWN[chosen.shown]}. {most} {regrades}"


def scheduled(times: Schedule, zone: str) -> str:
    opens, closes = (in_words(each, zone) for each in (times.opens, times.closes))
    code = f"The room code is {times.code}" if times.code else "There is no room code."
    return f"It opens {opens}, and closes {closes}. Minutes: {times.minutes:g}. {code}"


def taken_out(*, back: bool) -> str:
    done = "counts again" if back else "now counts for nobody"
    skipped = " Whoever skipped it or never had it waits for your mark at the desk." * back
    return (
        f"The question {done}, and all are marked again.{skipped} "
        "If you had returned the quiz, do so again."
    )
