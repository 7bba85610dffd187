"""`python -m tests.support.no_landlock COMMAND…` runs it as on a Linux that has no Landlock."""

import errno
import os
import struct
import sys

from readback.sandbox import seccomp
from readback.sandbox.linux import prctl

_CREATE_RULESET, _NO_NEW_PRIVS = 444, 38


def switch_off():
    """For this process and all that it starts, the kernel answers that there is no such call."""
    is_it = [(seccomp._LOAD, 0, 0, 0), (seccomp._IF_EQUAL, 0, 1, _CREATE_RULESET)]
    steps = [*is_it, *seccomp._fail(errno.ENOSYS), *seccomp._ALLOW]
    prctl(_NO_NEW_PRIVS, 1)
    seccomp.install(b"".join(struct.pack("HBBI", *step) for step in steps))


def without_landlock(command):
    return [sys.executable, "-P", __file__, *command] if sys.platform == "linux" else command


if __name__ == "__main__":
    switch_off()
    os.execvp(sys.argv[1], sys.argv[1:])
