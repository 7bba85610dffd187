"""The policies that a course's settings ask for."""

from dataclasses import replace

from readback.course.folder import Course
from readback.sandbox.policy import Policy


def for_checks(course: Course) -> Policy:
    settings = course.settings
    return Policy(
        seconds=settings.seconds,
        memory_mb=settings.memory_mb,
        processes=settings.processes,
        readable=tuple(str(course.root / path) for path in settings.readable),
        hidden=tuple(map(str, course.private)),
        trusted=settings.trust_student_code and not settings.require_confinement,
    )


def for_kernels(course: Course) -> Policy:
    return replace(
        for_checks(course),
        seconds=course.settings.kernel_seconds,
        memory_mb=course.settings.kernel_memory_mb,
        file_mb=256,
        programs=True,
    )


def for_masters(course: Course) -> Policy:
    """The instructor's own notebooks may run where they cannot be confined."""
    return replace(for_kernels(course), trusted=True)
