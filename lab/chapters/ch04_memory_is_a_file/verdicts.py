"""Finding the first thing that went wrong in a step, and the mistake behind it."""

import json
import re
from dataclasses import replace

from lab.chapters.ch04_memory_is_a_file import mistakes
from lab.chapters.ch04_memory_is_a_file.moments import Moment
from lab.chapters.ch04_memory_is_a_file.steps import Ask, Load, New, Reset, Save, told
from lab.checking import (
    Comparison,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    crashed,
    pairs,
)
from lab.checking.evidence import RAISED
from lab.messages import Message, show

ERRORS = (
    (r"^TypeError: \w+\(\) takes no arguments", mistakes.NO_INIT),
    (r"^TypeError: .*load\(\) missing 1 required positional", mistakes.NOT_CLASSMETHOD),
    (r"^TypeError: .*takes \d+ positional arguments? but", mistakes.PARAMETERS),
    (r"^AttributeError: 'Conversation' object has no", mistakes.NO_ATTRIBUTE),
    (r"^NameError: name 'self' is not", mistakes.NO_SELF),
    (r"^(NameError|UnboundLocalError)", mistakes.BARE_NAME),
    (r"'str' object has no attribute '(open|exists|(read|write)_\w+)'", mistakes.PATH_KIND),
    (r"'(Posix|Windows)Path' object has no attribute '(ends|starts)with'", mistakes.PATH_KIND),
    (r"is not JSON serializable", mistakes.NOT_PLAIN),
    (r"^Unicode(En|De)codeError", mistakes.MANGLED),
    (r"^InvalidRequest: .*\['role'\] is 'system'", mistakes.SYSTEM_IN_LIST),
    (r"^InvalidRequest: .*messages is empty", mistakes.WRONG_MESSAGES),
)


def fault(moment: Moment, *, metered: bool) -> Failure | None:
    """What went wrong in this step. Tokens are added up only in a `metered` check."""
    step = moment.step
    if isinstance(step, Load) and step.data["version"] != 1:
        found = _refusal(moment, step)
    else:
        found = (
            _error(moment, moment.error)
            or (_turn(moment, step) if isinstance(step, Ask) else None)
            or (_loading(moment) if isinstance(step, Load) else None)
            or _error(moment, moment.reading_error)
            or _history(moment)
            or (_total(moment) if metered or not isinstance(step, New | Ask) else None)
            or (_file(moment) if isinstance(step, Save) else None)
        )
    return found and replace(found, situation=_situation(moment))


def _situation(moment: Moment) -> str:
    earlier = "" if moment.since is moment.step else f", some time after `{told(moment.since)}`"
    return f"This is at `{told(moment.step)}`{earlier}."


def _failure(mistake: Mistake, comparison: Comparison) -> Failure:
    return Failure(mistake, comparisons=(comparison,))


def _error(moment: Moment, error: Trace) -> Failure | None:
    if not error:
        return None
    words = crashed(error)
    mistake = next((found for sign, found in ERRORS if re.search(sign, words)), RAISED)
    no_system = re.search(r"system must be a string|has no attribute '_?system", words)
    if no_system and isinstance(moment.step, Ask):
        mistake = _system_mistake(moment) if not isinstance(moment.since, New) else mistake
    return Failure(mistake, error=words)


def _refusal(moment: Moment, step: Load) -> Failure | None:
    if moment.error and "ValueError" in moment.error["kinds"]:
        return None
    did = f"raised {moment.error['type']}" if moment.error else "raised nothing"
    label = f"Given version {step.data['version']}, it"
    shown = Comparison(label, (did,), "It should have", ("raised ValueError",))
    return Failure(mistakes.VERSION_IGNORED, comparisons=(shown,), error=crashed(moment.error))


def _calls(moment: Moment, due: int) -> Comparison:
    return compare_values(len(moment.calls), due, "Calls to its model", "There should be")


def _turn(moment: Moment, step: Ask) -> Failure | None:
    if len(moment.calls) != 1:
        return _failure(mistakes.NOT_ONE_CALL, _calls(moment, 1))
    system, sent, due = moment.calls[0]["system"], moment.calls[0]["messages"], moment.due[:-1]
    if system != moment.system:
        mistake = mistakes.SHARED if system in moment.foreign else _system_mistake(moment)
        labels = ("The system text sent was", "It should be")
        return _failure(mistake, compare_values(system, moment.system, *labels))
    if pairs(sent) != pairs(due):
        alone = pairs(sent) == pairs(due[-1:])
        mistake = mistakes.NEWEST_ONLY if alone else _list_mistake(moment, sent, due)
        return _failure(mistake, compare_messages("The model was sent", sent, "It should get", due))
    if moment.result != step.reply:
        return _failure(mistakes.WRONG_RETURN, compare_values(moment.result, step.reply))
    return None


def _system_mistake(moment: Moment) -> Mistake:
    if isinstance(moment.since, Reset):
        return mistakes.RESET_DROPS_SYSTEM
    return mistakes.SYSTEM_LOST if isinstance(moment.since, Load) else mistakes.WRONG_SYSTEM


def _loading(moment: Moment) -> Failure | None:
    if moment.made is not True:
        shown = compare_values(moment.result, {"<object>": "Conversation"})
        return _failure(mistakes.NOT_RETURNED, shown)
    return _failure(mistakes.LOAD_CALLS, _calls(moment, 0)) if moment.calls else None


def _history(moment: Moment) -> Failure | None:
    if pairs(moment.history) == pairs(moment.due):
        return None
    mistake = _list_mistake(moment, moment.history, moment.due)
    if isinstance(moment.step, Save):
        mistake = mistakes.SAVE_CHANGES
    elif mistake in (mistakes.WRONG_MESSAGES, mistakes.REPLIES_NOT_KEPT):
        by_step = {Reset: mistakes.RESET_KEEPS, Load: mistakes.MESSAGES_LOST}
        mistake = by_step.get(type(moment.step), mistake)
    shown = compare_messages("The history was", moment.history, "It should be", moment.due)
    return _failure(mistake, shown)


def _list_mistake(moment: Moment, got: Trace, due: list[Message]) -> Mistake:
    found = [pair for pair in pairs(got) if pair]
    texts = {text for _, text in found}
    if texts & moment.foreign:
        return mistakes.SHARED
    if moment.system in texts or (isinstance(got, list) and moment.system in got):
        return mistakes.SYSTEM_IN_LIST
    if None in pairs(got):
        return mistakes.NOT_MESSAGES
    if found and found == pairs([message for message in due if message["role"] == "user"]):
        return mistakes.REPLIES_NOT_KEPT
    return mistakes.MANGLED if _mangled(show(got), show(due)) else mistakes.WRONG_MESSAGES


def _mangled(got: str, due: str) -> bool:
    """Whether two texts differ only where the right one is not ASCII."""
    got_rest, due_rest = (re.sub(r"[^ -~]|\?", "", text) for text in (got, due))
    return got != due and not due.isascii() and got_rest == due_rest


def _total(moment: Moment) -> Failure | None:
    due = before = moment.total_before
    mistake = {
        Reset: mistakes.RESET_REFUNDS,
        Save: mistakes.SAVE_CHANGES,
        Load: mistakes.TOTAL_LOST,
    }.get(type(moment.step), mistakes.WRONG_TOTAL)
    label = "It should be"
    if isinstance(moment.step, Ask):
        usage = moment.calls[0]["reply"]["usage"]
        read, written = usage["input"], usage["output"]
        due = before + read + written
        label = f"It should be {before} so far + {read} input + {written} output"
        if moment.total in (before + read, before + written):
            mistake = mistakes.HALF_COUNTED
        elif moment.total == read + written:
            mistake = mistakes.LAST_CALL_ONLY
    if moment.total == due:
        return None
    return _failure(mistake, compare_values(moment.total, due, "The total was", label))


def _file(moment: Moment) -> Failure | None:
    due = {
        "version": 1,
        "system": moment.system,
        "messages": moment.due,
        "total_tokens": moment.total,
    }
    text = moment.file or ""
    mistake = _file_mistake(moment, text, due)
    if not mistake:
        return None
    data = _parsed(text)
    as_written = mistake is mistakes.ESCAPED or not isinstance(data, dict)
    got = tuple(text.splitlines()) if as_written else _outline(data)
    if mistake is mistakes.ESCAPED:
        got = tuple(line.strip() for line in got if "\\u" in line)
    shown = Comparison("The file held", got, "Its JSON should hold, in outline", _outline(due))
    return _failure(mistake, shown)


def _file_mistake(moment: Moment, text: str, due: dict[str, Trace]) -> Mistake | None:
    if not text.strip():
        return mistakes.NOTHING_SAVED
    if "\ufffd" in text:
        return mistakes.MANGLED
    data = _parsed(text)
    listed = data.get("messages") if isinstance(data, dict) else data
    if not isinstance(listed, list) and re.search(r"'(version|role)': |object at 0x", text):
        return mistakes.REPR_SAVED
    if data is None and _parsed("[" + re.sub(r"}\s*{", "},{", text) + "]"):
        return mistakes.APPENDED
    if not isinstance(data, dict):
        return mistakes.WRONG_LAYOUT
    got = {key: data.get(key) for key in due}
    same = all(got[key] == due[key] for key in due if key != "messages")
    if not same or pairs(listed) != pairs(moment.due):
        if ("system", moment.system) in pairs(listed):
            return mistakes.SYSTEM_IN_LIST
        mangled = _mangled("".join(_outline(got)), "".join(_outline(due)))
        return mistakes.MANGLED if mangled else mistakes.WRONG_LAYOUT
    letters = {letter for letter in "".join(_outline(due)) if not letter.isascii()}
    return None if letters <= set(text) else mistakes.ESCAPED


def _parsed(text: str) -> Trace:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _outline(data: dict[str, Trace]) -> tuple[str, ...]:
    """A saved chat with a line for each key and each message."""
    lines = []
    for key, value in data.items():
        if isinstance(value, list) and value:
            lines += [f'"{key}":', *(f"  {line}" for line in show(value).split("\n"))]
        else:
            lines.append(f'"{key}": {json.dumps(value, ensure_ascii=False)}')
    return tuple(lines)
