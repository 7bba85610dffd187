"""Modules that an earlier release offered, importable under the names that they had."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each old module, and where its contents are now. Of two with one name, the later counts.
HOMES = {
    "chat.harness": "learner.harness",
    "chat.saved": "learner.saved",
    "chat.terminal": "cli.terminal",
    "check": "released learner.check learner.work",
    "editions.build": "masters.build",
    "editions.handout": "masters.handout gradebook.registering",
    "editions.selfstudy": "masters.selfstudy",
    "grading.gradebook": "gradebook.recorder",
    "grading.master": "masters.master",
    "grading.registering": "gradebook.registering",
    "grading.run": "term.grade released",
    "grading.summary": "term.summary released",
    "harness.gathering": "learner.gathering",
    "harness.module": "learner.module",
    "progress": "released",
    "report.beliefs": "term.beliefs",
    "report.facts": "term.facts",
    "report.page": "released",
    "roster.enrolling": "gradebook.enrolling released",
    "roster.identities": "gradebook.identities",
    "roster.people": "gradebook.people lms.rosters",
    "roster.tables": "lms.tables",
    "term.deadlines": "deadlines",
    "term.downloads": "lms.canvas lms.downloads",
    "term.exporting": "term.export released",
    "term.importing": "term.download",
    "term.lateness": "gradebook.lateness",
    "term.matching": "lms.worksheets lms.matching",
    "term.releasing": "term.release released",
    "term.returning": "released",
    "term.spreadsheets": "lms.spreadsheets",
    "workfolder": "learner.workfolder",
}
PACKAGES = ("chat", "editions", "harness", "report", "roster")
_PREFIX = "readback."


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        old = name.removeprefix(_PREFIX)
        if name.startswith(_PREFIX) and (old in HOMES or old in PACKAGES):
            return ModuleSpec(name, self, is_package=old in PACKAGES)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = HOMES.get(module.__name__.removeprefix(_PREFIX), "").split()
        homes = [import_module(_PREFIX + name) for name in names]
        if len(homes) == 1:  # The very module, so that setting a name in it still has its effect.
            sys.modules[module.__name__] = homes[0]
        for home in homes:
            vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("_")})


def install() -> None:
    sys.meta_path.insert(0, _Finder())
