"""What the user's pages of a release showed can still be imported, called, set or typed."""

import inspect
import pkgutil
import typing
from functools import cached_property

import pytest

from readback.cli import commands
from readback.course.settings import Readback
from tests.released.fixtures import HERE, command_line, recorded

LINES = (HERE / "documented.txt").read_text(encoding="utf-8").splitlines()
DOCUMENTED = [line for line in LINES if line and not line.startswith("#")]
SETTING = "c.Readback."


def class_in(hint):
    """The class that a type hint is about: `dict[str, list[Flag]] | None` is about `Flag`."""
    inner = [each for each in typing.get_args(hint) if each not in (type(None), ...)]
    return class_in(inner[-1]) if inner else hint


def member(owner, name):
    """A method, or the class of a field, of a class or of what a function returns."""
    if inspect.isfunction(inspect.unwrap(owner)):
        owner = class_in(typing.get_type_hints(owner)["return"])
    if hint := typing.get_type_hints(owner).get(name):
        return class_in(hint)
    if not hasattr(owner, name) and name in set_by_init(owner):
        return object
    found = getattr(owner, name)
    if isinstance(found, property | cached_property):
        getter = found.fget if isinstance(found, property) else found.func
        return class_in(typing.get_type_hints(getter)["return"])
    return found


def set_by_init(owner):
    inits = [vars(each).get("__init__") for each in owner.__mro__]
    return {name for init in filter(inspect.isfunction, inits) for name in init.__code__.co_names}


def resolved(path):
    start, *members = path.split(" > ")
    found = pkgutil.resolve_name(start)
    for name in members:
        found = member(found, name)
    return found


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


def problem_with(line):
    if line.startswith(SETTING):
        known = Readback.class_trait_names(config=True)
        return None if line.removeprefix(SETTING) in known else "no such setting"
    path = line.partition("(")[0]
    try:
        now = resolved(path)
    except (ImportError, AttributeError) as error:
        return str(error)
    return call_problem(line.removeprefix(path), now) if path != line else None


@pytest.mark.parametrize(
    "line",
    [
        "lab.gone",
        "lab.user(words)",
        "readback.api.grade > gone",
        "readback.api.report > chapters > gone",
        "c.Readback.gone",
    ],
)
def test_a_missing_name_is_noticed(line):
    assert problem_with(line)


def test_every_documented_name_is_there_and_takes_its_documented_arguments():
    assert {line: problem for line in DOCUMENTED if (problem := problem_with(line))} == {}


@pytest.mark.parametrize("release", ["commands", "commands-f7509c0"])
def test_every_command_takes_what_it_took(release):
    now = command_line(commands)
    for command, took in recorded(release).items():
        takes = now[command]
        for name, old in took.items():
            new, where = takes[name], f"{command} {name}"
            assert new["values"] in (old["values"], -1), where
            assert not new["choices"] or set() < set(old["choices"]) <= set(new["choices"]), where
        needed = [{name for name in each if each[name]["required"]} for each in (takes, took)]
        assert needed[0] <= needed[1], command
