"""What a run of grading found."""

from dataclasses import dataclass, field

from readback.flags import Flag
from readback.gradebook.recorder import Entry
from readback.grading.marks import Marks
from readback.masters.master import Master
from readback.submissions.origin import Origin
from readback.term.standing import flags_of, is_late


@dataclass
class Summary:
    """Students are given by id. A download's part that fits nobody is flagged under its own name.

    `totals` has everyone with a result, and `graded` those whose result is new. `waiting` have
    answers to mark by hand, `untimed` came in a download that has no times, and `pulled` by
    `canvas pull`. `ungraded` has the reason for each student whose work is not graded yet; they are
    in none of those.
    """

    assignment: str
    warnings: list[Flag] = field(default_factory=list)
    flags: dict[str, list[Flag]] = field(default_factory=dict)
    totals: dict[str, float] = field(default_factory=dict)
    graded: set[str] = field(default_factory=set)
    waiting: set[str] = field(default_factory=set)
    late: set[str] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)
    untimed: set[str] = field(default_factory=set)
    has_deadline: bool = False
    _points: dict[str, float] = field(default_factory=dict)
    ungraded: dict[str, Flag] = field(default_factory=dict)
    pulled: set[str] = field(default_factory=set)

    @property
    def points(self) -> float:
        return sum(self._points.values())

    def flag(self, student: str, *flags: Flag) -> None:
        for flag in flags:
            if flag not in self.flags.setdefault(student, []):
                self.flags[student].append(flag)

    def expect(self, master: Master) -> None:
        self._points[master.name] = sum(master.points.values())

    def hold(self, student: str, why: Flag) -> None:
        """This student's work waits to be graded, whatever their other notebooks earn."""
        self.ungraded.setdefault(student, why)
        self.flag(student, why)
        self.totals.pop(student, None)
        for group in (self.graded, self.waiting, self.late, self.untimed, self.pulled):
            group.discard(student)

    def add(
        self, master: Master, entry: Entry, marks: Marks, origin: Origin | None, *, fresh: bool
    ) -> None:
        student = entry.student
        self.expect(master)
        if student in self.ungraded or marks.excused:
            return
        self.totals[student] = self.totals.get(student, 0) + marks.total
        self.flag(student, *flags_of(entry.outcome, marks, timed=bool(entry.timestamp or origin)))
        for group, belongs in (
            (self.graded, fresh),
            (self.waiting, marks.waiting),
            (self.late, is_late(marks, origin)),
            (self.untimed, origin and not entry.timestamp),
            (self.pulled, origin and origin.system == "canvas" and entry.timestamp),
        ):
            if belongs:
                group.add(student)
