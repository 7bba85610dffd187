"""A seccomp filter for what Landlock leaves open: sockets, file modes, other processes.

It is assembled here because libseccomp is a system package that an instructor may not have.
"""

import ctypes
import errno
import platform
import socket
import struct

from readback.sandbox.linux import prctl

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_NEWEST_KNOWN = 462
# System call numbers on x86_64 and aarch64. None: that machine has no such call.
_Numbers = tuple[int, int | None]
_SOCKET, _SOCKETPAIR, _CLONE, _PRLIMIT = (41, 198), (53, 199), (56, 220), (302, 261)
_PRCTL, _KILL, _TGKILL, _IOCTL = (157, 167), (62, 129), (234, 131), (16, 29)
_OPEN, _OPENAT, _OPENAT2 = (2, None), (257, 56), (437, 437)
_ACCESS_MODE, _TRUNCATE = 0o3, 0o1000
_REFUSED: dict[str, _Numbers] = {
    "connect": (42, 203), "truncate": (76, 45), "setsid": (112, 157), "setpgid": (109, 154),
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438), "open_by_handle_at": (304, 265), "unshare": (272, 97),
    "setns": (308, 268), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "io_uring_setup": (425, 425), "memfd_create": (319, 279),
    "memfd_secret": (447, 447), "add_key": (248, 217), "request_key": (249, 218),
    "keyctl": (250, 219), "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "mq_open": (240, 180),
    "inotify_add_watch": (254, 27), "syslog": (103, 116),
}  # fmt: skip
# Landlock does not guard a file's mode, owner, times or attributes, or another process's priority.
# These calls report success and do nothing, since ordinary libraries make them in passing.
_IGNORED: dict[str, _Numbers] = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setaffinity": (203, 122),
    "sched_setscheduler": (144, 119), "sched_setparam": (142, 118), "sched_setattr": (314, 274),
}  # fmt: skip
_PROGRAMS: dict[str, _Numbers] = {
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
}  # fmt: skip
_SIGNALS: dict[str, _Numbers] = {
    "tkill": (200, 130), "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
}  # fmt: skip
_CLONE3, _CLONE_THREAD, _SET_PDEATHSIG, _SET_FILE_FLAGS = (435, 435), 0x10000, 1, 0x40086602
_AF_NETLINK = 16

_Code = list[tuple[int, int, int, int]]
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_ALLOW: _Code = [(_RETURN, 0, 0, 0x7FFF0000)]


def _fail(number: int) -> _Code:
    return [(_RETURN, 0, 0, 0x00050000 | number)]


_DENY = _fail(errno.EPERM)


def _if_argument(
    at: int, value: int, then: _Code, otherwise: _Code, mask: int = 0xFFFFFFFF
) -> _Code:
    test = [(_LOAD, 0, 0, 16 + 8 * at), (_AND, 0, 0, mask), (_IF_EQUAL, 0, len(then), value)]
    return [*test, *then, *otherwise]


def _unless_truncating_unwritten(at: int) -> _Code:
    """Before Linux 6.2, Landlock lets `open` empty a file so long as it does not ask to write."""
    mask = _ACCESS_MODE | _TRUNCATE
    neither_way = _if_argument(at, _ACCESS_MODE | _TRUNCATE, _DENY, _ALLOW, mask)
    return _if_argument(at, _TRUNCATE, _DENY, neither_way, mask)


def program(*, programs: bool, only_signal: int | None) -> bytes | None:
    """The filter, or None on a machine whose call numbers are not listed here.

    `only_signal` is the one process that may be signalled, where Landlock cannot see to that.
    """
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        return None
    column, architecture = _MACHINES[platform.machine()]
    stream = _if_argument(1, socket.SOCK_STREAM, _ALLOW, _DENY, mask=0xF)
    # ZeroMQ aborts on any other error when it asks which network interfaces there are.
    other = _if_argument(0, _AF_NETLINK, _fail(errno.EOPNOTSUPP), _DENY)
    local_stream = _if_argument(0, socket.AF_UNIX, stream, other)
    rules: list[tuple[_Numbers, _Code]] = [
        *((numbers, _DENY) for numbers in _REFUSED.values()),
        *((numbers, _fail(0)) for numbers in _IGNORED.values()),
        (_SOCKET, local_stream if programs else _DENY),
        (_SOCKETPAIR, local_stream),
        (_PRLIMIT, _if_argument(0, 0, _ALLOW, _DENY)),
        (_PRCTL, _if_argument(0, _SET_PDEATHSIG, _DENY, _ALLOW)),
        (_IOCTL, _if_argument(1, _SET_FILE_FLAGS, _DENY, _ALLOW)),
        (_CLONE3, _fail(errno.ENOSYS)),  # Its flags cannot be read here; libc falls back to clone.
        (_OPEN, _unless_truncating_unwritten(1)),
        (_OPENAT, _unless_truncating_unwritten(2)),
        (_OPENAT2, _fail(errno.ENOSYS)),  # Nor can these.
    ]
    if not programs:
        rules += [(numbers, _DENY) for numbers in _PROGRAMS.values()]
        rules += [(_CLONE, _if_argument(0, _CLONE_THREAD, _ALLOW, _DENY, mask=_CLONE_THREAD))]
    if only_signal is not None:
        rules += [(numbers, _DENY) for numbers in _SIGNALS.values()]
        rules += [(each, _if_argument(0, only_signal, _ALLOW, _DENY)) for each in (_KILL, _TGKILL)]

    code: _Code = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), *_fail(errno.ENOSYS)]
    code += [(_LOAD, 0, 0, 0), (_IF_ABOVE, 0, 1, _NEWEST_KNOWN), *_fail(errno.ENOSYS)]
    for numbers, action in rules:
        if (number := numbers[column]) is not None:
            code += [(_IF_EQUAL, 0, len(action), number), *action]
    return b"".join(struct.pack("HBBI", *step) for step in [*code, *_ALLOW])


def install(code: bytes) -> None:
    steps = ctypes.create_string_buffer(code)
    prctl(22, 2, struct.pack("HP", len(code) // 8, ctypes.addressof(steps)))
