"""What the acts of `readback.api` return, as the lines that the command prints."""

from readback.api import DryRun, Enrolment, Exported, MarkSheet, Released, Returned, Summary, Terms
from readback.course.deadlines import in_words
from readback.lms.systems import SYSTEMS
from readback.naming import listing
from readback.text import printable


def enrolled(done: Enrolment, source: str = "this file") -> list[str]:
    kept = [f"{typed} as {known}" for typed, known in done.matched.items()]
    return [
        f"{len(done.students)} students: {len(done.new)} new, {len(done.updated)} updated.",
        *listing("Known already, and kept under their earlier ids", kept),
        *listing(f"Not in {source}, and kept", done.unlisted),
        *listing("Dropped, and still left out (--restore takes them back)", done.dropped),
        *listing("Staff, who are not graded", done.staff),
        *done.flags,
    ]


def released(done: Released) -> list[str]:
    how = "is released" if done.through_exchange else "is ready; this course has no exchange"
    return [
        f"{done.assignment} {how}. For an LMS, upload what is in {done.folder}",
        f"Due {in_words(done.deadline)}." if done.deadline else "It has no deadline.",
        *(f"Warning: {flag}" for flag in done.flags),
    ]


def graded(done: Summary) -> list[str]:
    mean = sum(done.totals.values()) / max(len(done.totals), 1)
    lines = [
        f"{done.assignment}: {len(done.graded)} graded, "
        f"{len(done.totals) - len(done.graded)} unchanged, {len(done.late)} late. "
        f"Mean so far: {mean:.1f} of {done.points:g}.",
        *(f"Warning: {warning}" for warning in done.warnings),
    ]
    if done.untimed and done.has_deadline:
        lines.append(
            f"A download has no times, so {len(done.untimed)} get no late penalty here. "
            "Use the LMS's late policy."
        )
    lines += map(printable, listing("Nothing from", done.missing))
    if done.ungraded:
        lines.append(
            f"Not graded yet: {len(done.ungraded)}, for the reasons below. "
            f"Run `readback grade {done.assignment}` again."
        )
    if done.waiting:
        lines.append(
            f"To mark by hand, at `readback desk`: {len(done.waiting)}. "
            f"Then run `readback {'canvas push' if done.pulled else 'return'} {done.assignment}`."
        )
    lines.append(f"Need attention: {len(done.flags)}" if done.flags else "Nobody is flagged.")
    for student, flags in sorted(done.flags.items()):
        lines += [printable(f"  {student}: {flag}") for flag in flags]
    return lines


def would_change(done: DryRun) -> list[str]:
    summary, changes = done.summary, done.changes
    first = {s: each.after for s, each in changes.items() if each.before is None}
    lines = [
        f"{summary.assignment}, a dry run: {len(changes) - len(first)} would change, {len(first)} "
        f"would get a first mark, {len(summary.totals) - len(changes)} would stay as they are.",
        *(f"Warning: {warning}" for warning in summary.warnings),
    ]
    for student, change in changes.items():
        lines.append(f"  {student}: {_step(change.before, change.after)} of {summary.points:g}")
        if student not in first:
            several = len({each.notebook for each in change.cells}) > 1
            for each in change.cells:
                name = f"{each.notebook}, " * several + each.cell
                lines.append(f"    {name}: {_step(each.before, each.after)}. {each.why}".rstrip())
            if change.penalty_before != change.penalty_after:
                lines.append(
                    f"    late penalty: {_step(change.penalty_before, change.penalty_after)}."
                )
    lines += [f"Would need attention: {len(summary.flags)}"] * bool(summary.flags)
    for student, flags in sorted(summary.flags.items()):
        lines += [f"  {student}: {flag}" for flag in flags]
    return [*map(printable, lines), "Nothing was changed."]


def _step(*marks: float | None) -> str:
    return " -> ".join("no mark" if each is None else f"{round(each, 2):g}" for each in marks)


def returned(done: Returned) -> list[str]:
    lines = [f"{len(done.fetching)} students can now fetch their feedback."] * bool(done.fetching)
    for each in done.bundles:
        how = SYSTEMS[each.system].HOW_TO_RETURN
        lines.append(f"Feedback for {len(each.students)} students is in {each.path}. {how}")
    if done.waiting:
        count = len(done.waiting)
        lines.append(f"{count} have answers not marked yet. Mark them, and run this again.")
    return [*lines, *done.flags]


def exported(done: Exported) -> list[str]:
    wrote = f"Wrote the grades for {', '.join(done.points)} to {done.path}"
    return [wrote, *done.flags, *_kept(done)]


def marks_exported(done: MarkSheet) -> list[str]:
    how = "Fill in `mark` and `comment`, leave `key` as it is, and import the file."
    return [f"Wrote {done.answers} answers to {done.path}", how, *_kept(done)]


def marks_imported(done: MarkSheet) -> list[str]:
    return [f"{done.changed} of {done.answers} rows had a new mark or comment."]


def _kept(done: Exported | MarkSheet) -> list[str]:
    return [f"The file that was there is kept as {done.kept}"] if done.kept else []


SHOWN = {
    "receipt": "only a receipt",
    "marks": "the automatic marks",
    "diagnoses": "the automatic marks, and what went wrong",
}


def terms(chosen: Terms) -> str:
    most = f"Attempts: {chosen.attempts}." if chosen.attempts else "Attempts are not limited."
    return f"Before their deadline, students see {SHOWN[chosen.shown]}. {most}"
