"""The half of a check that decides. It never touches the learner's objects."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from lab.checking.declarations import Check, CheckFault, Failure, Trace
from lab.checking.evidence import UNRECOGNISED, raised
from lab.checking.observing import CUT, MAX_PRINTED, observe

MAX_LINES = 40
MAX_LINE = 600
State = Literal["passed", "failed", "not tried yet"]


@dataclass(frozen=True)
class Result:
    """The outcome of one check on one set of values."""

    check: str
    sentence: str
    state: State
    failure: Failure | None = None
    printed: str = ""


def not_tried(check: Check) -> Result:
    return Result(check.id, check.sentence, "not tried yet")


def judge(check: Check, observed: Trace, values: Mapping[str, Any]) -> Result:
    """The verdict on what `observe` saw. Raises CheckFault if the check is to blame.

    A trace that the verdict cannot read has failed.
    """
    printed = ""
    try:
        printed = str(observed["printed"])[: MAX_PRINTED + len(CUT)]
        if observed["error"]:
            failure: Failure | None = raised(observed["error"])
        else:
            failure = check.verdict(observed["trace"], **values)
        failure = _shortened(failure) if failure else None
    except CheckFault:
        raise
    except (NameError, ImportError) as error:  # No trace is to blame for these.
        raise CheckFault(check.id, error) from error
    except Exception:
        failure = Failure(UNRECOGNISED)
    return Result(check.id, check.sentence, "failed" if failure else "passed", failure, printed)


def _shortened(failure: Failure) -> Failure:
    comparisons = tuple(
        replace(each, got=_clipped(each.got), want=_clipped(each.want))
        for each in failure.comparisons
    )
    return replace(failure, comparisons=comparisons, error=failure.error[:MAX_PRINTED])


def _clipped(lines: tuple[str, ...]) -> tuple[str, ...]:
    kept = [line if len(line) <= MAX_LINE else line[:MAX_LINE] + "…" for line in lines[:MAX_LINES]]
    more = [f"… and {len(lines) - MAX_LINES} more"] if len(lines) > MAX_LINES else []
    return (*kept, *more)


def run(check: Check, code: Any, **values: Any) -> Result:
    """Both halves of a check, in this process."""
    merged = check.values_with(values)
    return judge(check, observe(check, code, merged), merged)
