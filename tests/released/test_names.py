"""What a program could import, call or type at the first release, it still can."""

import inspect
import sys
from functools import reduce
from importlib import import_module

import pytest

from readback.cli import commands
from tests.released.fixtures import HERE, command_line, recorded

# The modules that made each chapter's checks before `Task` did. No notebook imported them.
WORKINGS = {
    "ch01_no_memory": "chat mistakes turns",
    "ch02_roles": "add_turn last_user_message render scripts trials",
    "ch03_the_bill": "probing running total_bill turn_costs turns_until_full",
    "ch04_memory_is_a_file": "conversation mistakes moments playing steps verdicts",
    "ch05_forgetting_and_failing": "outages redact redact_mistakes safe_chat safe_chat_mistakes",
    "ch06_the_window": "mistakes trials trim",
    "ch07_what_goes_in": "build_context compact findings",
    "ch08_caching": "cache_friendly cached_bill shared_prefix trials",
    "ch09_server_history": "handle handle_mistakes store store_mistakes store_steps visits",
    "ch10_tools": "dispatch dispatch_mistakes run_agent run_agent_mistakes run_verdict runs",
    "ch11_real_models": "from_openai outgoing outgoing_mistakes translations",
}


def is_offered(module, name):
    """Of a chapter's checks, only each exercise and its stub are kept, not what made them.

    All that a notebook imports is, with the chapter's questions.
    """
    _, chapter, part = [*module.removeprefix("lab.").split("."), "", ""][:3]
    if not module.startswith("lab.chapters.") or part not in WORKINGS.get(chapter, "").split():
        return True
    exercises = {
        each.name.lower() for each in import_module(module.rpartition(".")[0]).CHAPTER.exercises
    }
    return part in exercises and name in ("", "STUB", part.upper())


def released_names():
    modules = {}
    for line in (HERE / "names.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            names = modules[line] = []
        else:
            names.append(line.strip())
    return {
        module: [name for name in names if is_offered(module, name)]
        for module, names in modules.items()
        if is_offered(module, "")
    }


def call_problem(parameters, now):
    """Why some call that fitted `parameters`, such as `(a, *, b=...)`, would not fit `now`."""
    old = inspect.signature(eval(f"lambda {parameters[1:-1]}: None")).parameters.values()
    new = inspect.signature(now)
    by_place = [p for p in old if p.kind <= p.POSITIONAL_OR_KEYWORD]
    fixed = [p for p in old if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    more = ["more"] * 9 * any(p.kind == p.VAR_POSITIONAL for p in old)
    others = {p.name: p.name for p in old if p.kind == p.VAR_KEYWORD}

    def call(given, placed, *args, **kwargs):
        named = {p.name: p.name for p in given if p not in placed}
        return new.bind(*(p.name for p in placed), *args, **named, **kwargs).arguments

    unnamed = [p for p in by_place if p.kind == p.POSITIONAL_ONLY]
    try:
        call(fixed, unnamed)
        call([p for p in fixed if p.default is p.empty], unnamed)
        landed = call(fixed, by_place, *more, **others)
    except TypeError as error:
        return str(error)
    moved = [p.name for p in by_place if p not in unnamed and landed.get(p.name) != p.name]
    return f"{', '.join(moved)} moved" if moved else None


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (lambda a, b=1, *, c=1: 0, True),
        (lambda a=1, b=1, c=1, d=1: 0, True),
        (lambda x, b=1, *, c=1: 0, False),
        (lambda b=1, a=1, *, c=1: 0, False),
        (lambda a, b, *, c=1: 0, False),
        (lambda a, *, b=1, c=1: 0, False),
        (lambda a, b=1: 0, False),
        (lambda a, b=1, *, c=1, d: 0, False),
    ],
)
def test_a_changed_signature_is_told_from_a_widened_one(now, fits):
    assert (call_problem("(a, b=..., *, c=...)", now) is None) == fits


@pytest.mark.skipif(sys.platform != "linux", reason="some modules import only on Linux")
def test_every_name_imports_from_its_old_module_and_takes_its_old_arguments():
    broken = []
    for module, names in released_names().items():
        try:
            home = import_module(module)
        except ImportError as error:
            broken.append(f"{module}: {error}")
            continue
        for line in names:
            name = line.partition("(")[0]
            try:
                now = reduce(getattr, name.split("."), home)
            except AttributeError:
                broken.append(f"{module}: {name} is gone")
                continue
            if name != line and (problem := call_problem(line.removeprefix(name), now)):
                broken.append(f"{module}: {line}: {problem}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("command", recorded("commands"))
def test_every_command_takes_what_it_took(command):
    took, takes = recorded("commands")[command], command_line(commands)[command]
    for name, old in took.items():
        new = takes[name]
        assert new["values"] in (old["values"], -1), name
        assert not new["choices"] or set() < set(old["choices"]) <= set(new["choices"]), name
    needed = [{name for name in each if each[name]["required"]} for each in (takes, took)]
    assert needed[0] <= needed[1]
