"""What an instructor reads at the end of a run."""

from dataclasses import dataclass, field

from readback.grading.gradebook import Entry, Marks
from readback.grading.master import Master
from readback.grading.outcome import Outcome
from readback.naming import listing
from readback.submissions.files import printable
from readback.submissions.origin import Origin

NO_TIME = "timestamp.txt is missing or unreadable, so lateness could not be judged."


def flags_of(outcome: Outcome, marks: Marks, *, timed: bool) -> list[str]:
    stale = sorted(marks.waiting & marks.by_hand)
    return [
        *outcome.flags,
        *([] if timed else [NO_TIME]),
        *(f"Your mark for {name} stands, but the work has changed since." for name in stale),
    ]


@dataclass
class Summary:
    assignment: str
    warnings: list[str] = field(default_factory=list)
    flags: dict[str, list[str]] = field(default_factory=dict)
    totals: dict[str, float] = field(default_factory=dict)
    graded: set[str] = field(default_factory=set)
    waiting: set[str] = field(default_factory=set)
    late: set[str] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)
    untimed: set[str] = field(default_factory=set)
    has_deadline: bool = False
    _points: dict[str, float] = field(default_factory=dict)

    def flag(self, student: str, *flags: str) -> None:
        for flag in flags:
            if flag not in self.flags.setdefault(student, []):
                self.flags[student].append(flag)

    def add(
        self, master: Master, entry: Entry, marks: Marks, origin: Origin | None, *, fresh: bool
    ) -> None:
        student = entry.student
        self._points[master.name] = sum(master.points.values())
        self.totals[student] = self.totals.get(student, 0) + marks.total
        self.flag(student, *flags_of(entry.outcome, marks, timed=bool(entry.timestamp or origin)))
        for group, belongs in (
            (self.graded, fresh),
            (self.waiting, marks.waiting),
            (self.late, marks.seconds_late or (origin and origin.late)),
            (self.untimed, origin and not entry.timestamp),
        ):
            if belongs:
                group.add(student)

    def __str__(self) -> str:
        mean = sum(self.totals.values()) / max(len(self.totals), 1)
        lines = [
            f"{self.assignment}: {len(self.graded)} graded, "
            f"{len(self.totals) - len(self.graded)} unchanged, {len(self.late)} late. "
            f"Mean so far: {mean:.1f} of {sum(self._points.values()):g}.",
            *(f"Warning: {warning}" for warning in self.warnings),
        ]
        if self.untimed and self.has_deadline:
            lines.append(
                f"A download has no times, so {len(self.untimed)} get no late penalty here. "
                "Use the LMS's late policy."
            )
        lines += map(printable, listing("Nothing from", self.missing))
        if self.waiting:
            lines.append(
                f"To mark by hand in the formgrader: {len(self.waiting)}. "
                f"Then run `readback return {self.assignment}`."
            )
        lines.append(f"Need attention: {len(self.flags)}" if self.flags else "Nobody is flagged.")
        for student, flags in sorted(self.flags.items()):
            lines += [printable(f"  {student}: {flag}") for flag in flags]
        return "\n".join(lines)
