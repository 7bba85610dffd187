"""A chapter whose code came with a notebook. Whoever checks that notebook need not trust it."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from lab import chapters
from lab._lesson import own
from lab.chapter import Chapter
from lab.checking import Check, CheckFault, Exercise, Failure, Trace
from readback.errors import Problem
from readback.grading.outcome import failure_from
from readback.grading.scenarios import refuse_if_lacking
from readback.masters.additions import added
from readback.sandbox.sessions import Session, Stopped
from readback.sandbox.workers import Workers

SECONDS = 60


def files_beside(folder: Path, chapter: str, sources: Sequence[str]) -> dict[str, bytes]:
    """The chapter's module in `folder`, if any, and one for each check that a cell passes in."""
    try:
        files = own.files_in(folder, chapters.module_of(chapter))
        for number, (module, call) in enumerate(added("check", sources)):
            files |= own.files_in(folder, *own.imports_in(module))
            about = f"EXERCISE = {ast.unparse(call.args[-1])!r}\nCALL = {ast.unparse(call)!r}"
            files[f"{own.ADDED}_{number}.py"] = f"{module}\n{about}".encode()
    except own.Unloadable as error:
        raise Problem(str(error)) from None
    return files


@contextmanager
def confined_chapter(
    chapter: str, files: own.Files, workers: Workers
) -> Iterator[tuple[Chapter, list[str]]]:
    """Its exercises, whose verdicts are reached in a confined process of their own.

    With them come the calls whose checks were added to it.
    """
    with workers.session() as session:
        try:
            calls = [*map(str, _ask(session, do="adopt", **own.packed(chapter, files))["calls"])]
            told = _ask(session, do="describe")
            exercises = tuple(_exercise(session, *each) for each in told["exercises"])
            found = Chapter(chapter, int(told["version"]), "", "", (), exercises, files=files)
        except (LookupError, TypeError, ValueError, SyntaxError):
            raise Problem(f"The module for {chapter} is damaged. Fetch it again.") from None
        yield found, calls


def _exercise(session: Session, name: str, stub: str, checks: list[Any]) -> Exercise:
    ast.parse(stub)
    made = [Check(str(id), str(says), list, partial(_verdict, session, id)) for id, says in checks]
    return Exercise(str(name), stub, tuple(made), ())


def _verdict(session: Session, check: str, trace: Trace) -> Failure | None:
    try:
        return failure_from(_ask(session, do="judge", check=check, trace=trace)["failure"])
    except Problem as problem:
        raise CheckFault(check, problem) from None


def _ask(session: Session, **request: Any) -> dict[str, Any]:
    try:
        reply = session.ask(request, SECONDS)
    except Stopped:
        raise Problem("The chapter's own code did not finish. Tell your instructor.") from None
    if reply.get("error"):
        refuse_if_lacking(session)
        raise Problem(f"{reply['error']!s:.500}")
    return reply
