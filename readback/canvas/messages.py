"""What `readback canvas pull` and `push` return, as the lines that the command prints."""

from readback.canvas.plan import Push
from readback.canvas.plan import in_words as mark_in_words
from readback.canvas.pull import Pulled
from readback.course.deadlines import in_words
from readback.flags import Flag
from readback.naming import listing, some_of
from readback.remedies import advice, safe


def pulled(done: Pulled, zone: str) -> list[str]:
    lines = [
        f"{done.assignment}, from “{done.name}” in Canvas: {len(done.new)} with new work, "
        f"{len(done.unchanged)} unchanged.",
        _deadline(done, zone),
        *listing("With a due date of their own, or none", sorted(done.own_deadlines)),
        *listing("New on the roster", done.enrolled),
        *listing("Nothing from", done.missing),
        *([f"Need attention: {len(done.flags)}"] if done.flags else []),
        *(flag.after(f"  {student}: ") for student, flags in done.flags.items() for flag in flags),
        *([advice("", "grade", chapter=done.assignment)] if done.new else []),
    ]
    return list(map(safe, lines))


def _deadline(done: Pulled, zone: str) -> str:
    ours, theirs = (each and in_words(each, zone) for each in (done.deadline_before, done.deadline))
    if not theirs:
        return "Canvas has no due date for it" + (f", so yours stays: {ours}." if ours else ".")
    if ours == theirs:
        return f"The deadline is Canvas's: {theirs}."
    return f"The deadline has changed to Canvas's: {theirs}. " + (
        f"It was {ours}." if ours else "There was none."
    )


def would_push(plan: Push) -> list[str]:
    rows = []
    for student, send in plan.changes.items():
        who = "Somebody" if plan.anonymous and not send.overwrites else student
        row = f"  {who}: {mark_in_words(send.before)} -> {mark_in_words(send.after)}"
        row += ", with feedback" if send.feedback else ""
        rows.append(f"{row}. This overwrites a change made in Canvas." if send.overwrites else row)
    lines = [
        f"{plan.assignment}, to “{plan.name}” in Canvas: {len(plan.changes)} would change, "
        f"{len(plan.unchanged)} are up to date, {len(plan.held)} are held back.",
        *sorted(rows),
    ]
    if plan.changes and plan.points != plan.out_of:
        lines.append(f"Marks are scaled from {plan.out_of:g} points to Canvas's {plan.points:g}.")
    if plan.late:
        lines.append(
            f"Canvas's late policy takes points from {len(plan.late)}, so they are sent with no "
            "late penalty of ours."
        )
    lines += [*plan.flags, *listing("Nothing to send, as nothing came from", plan.missing)]
    return list(map(safe, [*lines, *_held(plan), *_seen(plan)]))


def pushed(done: Push) -> list[str]:
    sent = f"Canvas took the marks and feedback of {len(done.changes)} for “{done.name}”."
    return list(map(safe, [sent, *_held(done), *_seen(done)]))


def _held(push: Push) -> list[str]:
    """Those who are held back for the same reason share a line."""
    by_reason: dict[Flag, list[str]] = {}
    for student, why in sorted(push.held.items()):
        by_reason.setdefault(why, []).append(student)
    rows = [why.after(f"  {some_of(ids)}: ") for why, ids in by_reason.items()]
    return [f"Held back: {len(push.held)}", *rows] if rows else []


def _seen(push: Push) -> list[str]:
    at_once = sum(send.visible for send in push.changes.values())
    if at_once == len(push.changes):
        return ["Students see their marks and feedback at once."] if at_once else []
    hidden = "Students see nothing until you post this assignment's grades in Canvas."
    others = f" {at_once} whose grades are posted already see theirs at once."
    return [hidden + others if at_once else hidden]
