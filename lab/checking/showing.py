"""A case as a card shows it: the input, or the steps that led up to it."""

import ast
from collections.abc import Sequence
from functools import cache
from typing import Any

from lab.checking.cases import Case, File, Kept, Live, Script, Shared
from lab.checking.declarations import Comparison
from lab.checking.evidence import lines_of, shown
from lab.checking.seen import Seen

MAX_STEPS_SHOWN = 12


@cache
def _parameters(stub: str, name: str, method: str) -> list[str]:
    found: Any = next(n for n in ast.parse(stub).body if getattr(n, "name", "") == name)
    if not isinstance(found, ast.ClassDef):
        return [each.arg for each in found.args.args]
    methods: list[Any] = [n for n in found.body if getattr(n, "name", "") == (method or "__init__")]
    return [each.arg for each in methods[0].args.args[1:]] if methods else []


def names_of(case: Case, stub: str, name: str) -> list[str]:
    """What the stub calls each of a case's arguments."""
    known = _parameters(stub, name, case.method)[: len(case.args)]
    others = (f"argument {at + 1}" for at in range(len(known), len(case.args)))
    return [*known, *others, *case.kwargs]


def given(seen: Seen, name: str) -> Comparison | None:
    """What the learner's code was given, in enough detail to try it again."""
    if seen.case.on or seen.case.keep:
        steps = _as_python([each.case for each in (*seen.earlier, seen)], name)
        cut = ["…"] if len(steps) > MAX_STEPS_SHOWN else []
        return shown("The steps, up to the one that went wrong", cut + steps[-MAX_STEPS_SHOWN:])
    lines: list[str] = []
    for (parameter, was), value in zip(seen.before.items(), seen.case.values, strict=True):
        if not isinstance(value, Script | Live | File):
            first, *rest = lines_of(was) or ["[]"]
            whole = first == repr(was) or not was
            lines += [f"{parameter} = {was!r}"] if whole else [f"{parameter}:", f"  {first}"]
            lines += [f"  {line}" for line in rest]
    return shown("It was given", lines) if lines else None


def _as_python(cases: Sequence[Case], name: str) -> list[str]:
    lines = []
    for case in cases:
        named = (f"{key}={_argument(value)}" for key, value in case.kwargs.items())
        arguments = ", ".join([*map(_argument, case.args), *named])
        called = ".".join(filter(None, [case.on or name, case.method]))
        call = f"{called}({arguments})"
        lines.append(f"{case.keep} = {call}" if case.keep else call)
    return lines


def _argument(value: Any) -> str:
    match value:
        case Script():
            return value.name or "model"
        case File(name, _, as_str):
            return repr(name) if as_str else f"Path({name!r})"
        case Shared() | Kept() | Live():
            return value.name or "…"
    return repr(value)
