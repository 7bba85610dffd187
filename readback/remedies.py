"""What to do about a problem, as data. The command's words are here, and the desk has its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from readback.text import printable

Fact = str | int | float
COMMAND = {
    "grade": "Run `readback grade {chapter}`.",
    "grade-again": "Run `readback grade {chapter}` again.",
    "force": "Then grade again with --force.",
    "hand-in": "Work goes in {place}.",
    "mark-then-return": "Mark them at `readback desk`. Then run `readback return {chapter}`.",
    "mark-then-push": "Mark them at `readback desk`. Then run `readback canvas push {chapter}`.",
    "download": "Give the students' work with --from.",
    "no-download": "Leave out --from.",
    "worksheet": "Give Moodle's grading worksheet with --worksheet.",
    "deadline": "Give --due as in {example}.",
    "quiz": "On a Hub, use `readback quiz schedule`. For an LMS, use `readback quiz export`.",
    "enrol": "Add them with `readback roster`.",
    "drop": "To leave one out, run `readback roster --drop ID`.",
    "take-back": "`readback roster --restore ID` takes one back.",
    "id-column": "--id-column chooses the column of ids.",
    "name-column": "Or give --column name=HEADER.",
    "encoding": "--encoding names the file's encoding.",
    "zeros": "--zeros gives them 0.",
    "out-of": "If an item there has another maximum, export its chapter with --out-of.",
    "canvas-token": "Give it to `readback canvas token`, or put it in CANVAS_TOKEN.",
    "canvas-roster": "Run `readback canvas roster`.",
    "canvas-pull": "Run `readback canvas pull {chapter}`.",
    "overwrite": "It stays, unless you give --overwrite {student}.",
    "trust": (
        "Use Linux with Landlock or, if you trust the code with all your files, set "
        "c.Readback.trust_student_code = True."
    ),
    "doctor": "Run `readback doctor`.",
    "init": "Change to a course folder, or make one: readback init DIR",
    "go-back": "To go back to it, run `readback backup --restore {copy}`.",
    "back-up": "Put a back-up in its place with `readback backup --restore FILE`.",
    "restore": "To bring back the copy from {when}, run: readback backup --restore {copy}",
}


@dataclass(frozen=True)
class Remedy:
    """`kind` is a key of COMMAND, and `facts` fill in its words."""

    kind: str
    facts: Mapping[str, Fact] = field(default_factory=dict)


class Advice(str):
    """A `cause`, and a `remedy` if there is one. As text, it has the command's words for both."""

    cause: str = ""
    remedy: Remedy | None = None

    def after(self, start: str) -> "Advice":
        """The same advice, with more words in front."""
        return advice(start + (self.cause or self), self.remedy)


def advice(cause: str, remedy: Remedy | str | None = None, **facts: Fact) -> Advice:
    remedy = Remedy(remedy, facts) if isinstance(remedy, str) else remedy
    made = Advice(_joined(cause, remedy, COMMAND))
    made.cause, made.remedy = cause, remedy
    return made


def worded(text: str, words: Mapping[str, str]) -> str:
    """`text`, with its remedy in these words. Text that has no remedy stays as it is."""
    if isinstance(text, Advice) and text.remedy:
        return _joined(text.cause, text.remedy, words)
    return text


def safe(text: str) -> str:
    """A line that a terminal or a page can take, with its remedy kept."""
    if isinstance(text, Advice) and text.remedy:
        facts = {n: printable(v) if isinstance(v, str) else v for n, v in text.remedy.facts.items()}
        return advice(printable(text.cause), Remedy(text.remedy.kind, facts))
    return printable(text)


def _joined(cause: str, remedy: Remedy | None, words: Mapping[str, str]) -> str:
    return " ".join(
        filter(None, [cause, words[remedy.kind].format(**remedy.facts) if remedy else ""])
    )
