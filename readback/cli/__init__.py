"""The `readback` command. Each subcommand imports what it needs when it runs, to start quickly."""

import atexit
import gc
import sys

# Importing a module adds its commands to the group.
from readback.cli import authoring, canvas, hosting, learning, marking, quiz, students, teaching  # noqa: F401
from readback.cli.common import commands as commands


def main() -> None:
    # jsonschema, which nbformat imports, spends two seconds building these optional parsers for
    # web addresses and durations. Nothing here validates one.
    for name in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # Importing and grading make many objects, and hardly any garbage.
    atexit.register(gc.freeze)  # Or Python spends a third of a second freeing what it imported.
    sys.setswitchinterval(0.0005)  # A confined process idles until its thread gets a turn.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    commands(prog_name="readback")
