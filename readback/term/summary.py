"""What a run of grading found."""

from dataclasses import dataclass, field

from readback.flags import Flag
from readback.gradebook.status import Status


@dataclass
class Summary:
    """Students are given by id. A download's part that fits nobody is flagged under its own name.

    `totals` has everyone with a result, and `graded` those whose result is new. `waiting` have
    answers to mark by hand, `untimed` came in a download that has no times, and `pulled` by
    `canvas pull`. `ungraded` has the reason for each student whose work is not graded yet; they are
    in none of those.
    """

    assignment: str
    points: float = 0.0
    warnings: list[Flag] = field(default_factory=list)
    flags: dict[str, list[Flag]] = field(default_factory=dict)
    totals: dict[str, float] = field(default_factory=dict)
    graded: set[str] = field(default_factory=set)
    waiting: set[str] = field(default_factory=set)
    late: set[str] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)
    untimed: set[str] = field(default_factory=set)
    has_deadline: bool = False
    ungraded: dict[str, Flag] = field(default_factory=dict)
    pulled: set[str] = field(default_factory=set)

    @property
    def unsure(self) -> int:
        """How many answers, or whole hand-ins, a person must look for."""
        flags = (each for some in self.flags.values() for each in some)
        return sum(each.kind in ("unsure", "unread-work") for each in flags)

    def flag(self, student: str, *flags: Flag) -> None:
        for flag in flags:
            if flag not in self.flags.setdefault(student, []):
                self.flags[student].append(flag)

    def hold(self, student: str, why: Flag) -> None:
        """This student's work waits to be graded, whatever the record has for them."""
        self.ungraded.setdefault(student, why)
        self.flag(student, why)

    def add(self, status: Status, *, fresh: bool) -> None:
        student = status.student
        if student in self.ungraded or status.left_out:
            return
        if status.ungraded:
            self.hold(student, status.ungraded)
        elif status.state == "missing":
            self.missing.append(student)
        elif status.total is not None and status.attempt:
            self.totals[student] = status.total
            self.flag(student, *status.flags)
            for group, belongs in (
                (self.graded, fresh),
                (self.waiting, status.state == "to mark"),
                (self.late, status.is_late),
                (self.untimed, status.is_imported and not status.handed_in),
                (self.pulled, status.attempt.source == "canvas" and status.handed_in),
            ):
                if belongs:
                    group.add(student)
