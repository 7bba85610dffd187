"""The shell commands with which learners arrange their files, done without starting a program."""

import shlex
import shutil
from contextlib import suppress
from itertools import groupby
from pathlib import Path


def run(line: str) -> None:
    """`mkdir`, `touch`, `cp`, `mv`, `rm` and `echo … > file`. Any other command does nothing."""
    with suppress(OSError, ValueError):
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        for between, command in groupby(words, key=lambda word: word in ("&&", ";")):
            if not between:
                _run(*command)


def _run(program: str, *words: str) -> None:
    paths = [Path(word) for word in words if not word.startswith("-")]
    match program, words:
        case "echo", (*text, ">" | ">>" as how, file):
            with Path(file).open("w" if how == ">" else "a") as opened:
                print(*text, file=opened)
        case "cp" | "mv", _:
            *sources, target = paths
            for source in sources:
                (shutil.copy if program == "cp" else shutil.move)(source, target)
        case "mkdir", _:
            for path in paths:
                path.mkdir(parents=True, exist_ok=True)
        case "touch", _:
            for path in paths:
                path.touch()
        case "rm", _:
            for path in paths:
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
