"""A chapter's exercises, importable from where an earlier release had them."""

import re
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_CHAPTERS = Path(__file__).parent / "chapters"


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        old = re.fullmatch(r"lab\.chapters\.(\w+)\.(\w+)", name)
        if old and (_CHAPTERS / old[1] / "exercises" / f"{old[2]}.py").is_file():
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        chapter, _, name = module.__name__.rpartition(".")
        task = import_module(f"{chapter}.exercises.{name}").TASK
        vars(module).update({"STUB": task.stub, name.upper(): task.exercise})


def install() -> None:
    sys.meta_path.append(_Finder())
