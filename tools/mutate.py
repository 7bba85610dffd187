"""Do the checks notice small changes to the reference solutions?

python -m tools.mutate [CHAPTER ...]

A mutant that keeps full marks must be listed, with the reason that it changes nothing that the
exercise states, under HARMLESS in the chapter's cases. Anything else makes this exit with 1.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from lab import chapters
from readback.course.folder import Course
from readback.grading.scenarios import Trial
from readback.masters.master import Master, masters_of
from readback.reading.notebook import Cell
from readback.reading.selection import Code
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Workers
from tools.mutants import mutants

ROOT = Path(__file__).resolve().parent.parent


def passes(master: Master, workers: Workers, name: str, source: str) -> bool:
    """Whether this version of one exercise passes its visible and hidden checks."""
    assert master.chapter
    exercise = next(each for each in master.exercises if each.name == name)
    sources = {each.name: master.solutions[each.name] for each in master.exercises} | {name: source}
    code = Code([Cell("code", each) for each in sources.values()], master.given)
    results = Trial(workers, master.chapter).run(
        exercise, code.pick(exercise), master.cases_of(exercise)
    )
    return all(result.state == "passed" for result in results.values())


def survivors(master: Master, workers: Workers, name: str) -> tuple[int, set[str]]:
    if not passes(master, workers, name, master.solutions[name]):
        sys.exit(f"{master.name}: the reference solution of {name} fails its own checks.")
    made = mutants(master.solutions[name])
    with ThreadPoolExecutor(2) as pool:
        passed = pool.map(lambda source: passes(master, workers, name, source), made.values())
        return len(made), {label for label, alive in zip(made, passed, strict=True) if alive}


def main(wanted: list[str]) -> int:
    course, faults = Course(ROOT), 0
    with Workers(Policy()) as workers:
        for chapter in wanted or chapters.ids():
            (master,) = masters_of(course, chapter)
            cases = import_module(f"tests.chapters.cases.ch{chapter.replace('-', '_')}")
            made = harmless = 0
            for exercise in master.exercises:
                count, alive = survivors(master, workers, exercise.name)
                excused = set(cases.HARMLESS.get(exercise.name, {}))
                made, harmless = made + count, harmless + len(alive & excused)
                for label in sorted(alive ^ excused):
                    faults += 1
                    what = "survives" if label in alive else "is listed but does not survive"
                    print(f"  {exercise.name}: {label!r} {what}")
            print(f"{chapter}: {made} mutants, {harmless} harmless survivors")
    print(f"{faults} unexplained")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
