"""Landlock: an unprivileged process gives up files, TCP and signals for good."""

import os
import struct
from pathlib import Path

from readback.sandbox.linux import call
from readback.sandbox.policy import Policy

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
MOVES_FILES = 2
SCOPES_SIGNALS = 6
"""The first version that keeps signals inside the confinement (Linux 6.12)."""


def version() -> int:
    """The kernel's Landlock version; 0 if it has none."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def ruleset(policy: Policy, scratch: Path) -> int:
    """A file descriptor for `restrict`."""
    known = version()
    files = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(known, 16)) - 1
    handled = struct.pack("QQQ", files, 3 if known >= 4 else 0, 3 if known >= SCOPES_SIGNALS else 0)
    rules = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    reading = _READ_FILE | _READ_DIR | (_EXECUTE if policy.programs else 0)
    for path, readable in policy.paths():
        _allow(rules, path, reading if readable else _READ_DIR)
    _allow(rules, Path(os.devnull), _READ_FILE | _WRITE_FILE)
    _allow(rules, scratch, files & ~_MAKE_DEVICES)
    return rules


def _allow(rules: int, path: Path, rights: int) -> None:
    if not path.is_dir():
        rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
    opened = os.open(path, os.O_PATH)
    try:
        call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, opened), 0)
    finally:
        os.close(opened)


def restrict(rules: int) -> None:
    """Apply the rules, and close them so that the confined code cannot add to them."""
    call("syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)
