"""What an instructor should look at. A program goes by a flag's `kind`, and a person reads it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from readback.remedies import Advice, Fact, Remedy, advice
from readback.text import printable

WORDS = {
    # A hand-in's files.
    "refused": (
        "Refused, as {reason}. It has no mark until it is handed in again or marked by hand."
    ),
    "link": "{file} is a link or a device, and was ignored.",
    "unreadable": "{file} could not be read ({reason}).",
    "bad-zip": "{file} is damaged or locked, and could not be unpacked.",
    "bad-download": "{file} is damaged in the download, and could not be read.",
    "name-clash": "{file} is the name of both a file and a folder.",
    "bad-name": "{file} was left out, since no file here can have that name.",
    "newer-format": "Not graded: {file} is from a later Readback. Upgrade this one.",
    # Its notebook.
    "no-notebook": "There is no notebook for {notebook}.",
    "damaged": "{file} {damage}.",
    "other-chapter": "{file} is the notebook of another chapter, {chapter}.",
    "other-notebook": "{file} has nothing of {notebook} in it.",
    "unread-work": "Nothing could be graded, so a person must look for the work in {files}.",
    "no-paper": "This is not a paper that the Hub handed in, so a person must judge it.",
    "unsure": "It is not certain what answers {cell}, so that is for a person to judge.",
    "no-file": "{file} was not handed in, so the starter's was used.",
    "which-file": "It is not certain which of {others} is {file}, so none of them was used.",
    "several-copies": "There is more than one copy. Graded {file}, and not {others}.",
    "master-copy": "{file} holds the master's own {cell}, which was never handed out.",
    "other-version": (
        "{file} is for version {version} of the chapter, and the master for version {master}."
    ),
    "picture-left-out": (
        "A picture in {cell} is past the limits on size, number or kind. See it in {file}."
    ),
    "newer-answers": (
        "{file} holds predictions from a later Readback, which could not be counted. "
        "Upgrade this one."
    ),
    # Whose it is, and when it came.
    "bad-id": "Not graded: rename the folder to a student's id.",
    "not-enrolled": "Not graded: this id is not in the gradebook.",
    "unknown-account": "This came from an account that is not on the roster.",
    "other-name": (
        "This was handed in under the name {name}, and counts for the account that it came from."
    ),
    "backdated": (
        "This is dated {claimed} UTC, but was last changed at {changed} UTC. The later time counts."
    ),
    "unmatched": "Not graded: {reason}.",
    "group": (
        "Canvas calls this upload {name}, so it may be a group's, but it counts for this student "
        "alone. For the other members, put a copy in a folder for each, named by their id."
    ),
    "older-download": "This download is older than the work held, which stays.",
    "files-gone": "The files are gone from submitted/. The last mark stands.",
    "no-longer-missing": (
        "This work counts in place of the {points:g} points that were given while it was missing."
    ),
    "no-time": "timestamp.txt is missing or unreadable, so lateness could not be judged.",
    # Grading it.
    "not-graded": "Not graded yet.",
    "new-work": "Not graded yet: this work came after the last run.",
    "new-master": "Not graded yet: the master, its checks or the limits have changed since.",
    "no-page": "The mark stands, but its page of feedback could not be written: {reason}.",
    "trouble": "Not graded yet, through no fault of the work: {reason}.",
    "cannot-confine": "Not graded yet, through no fault of the work: {reason}.",
    "not-copied": "Not graded yet: it could not be copied ({reason}), and must be taken in again.",
    "interrupted": (
        "Not graded yet: {reason}, on both tries. Code can do this to itself on purpose. If it "
        "happens again, read the work in submitted/ and take out the cause."
    ),
    "check-fault": "Not graded yet. {fault}. Mend the check and grade again.",
    "diagnosis-fault": "{fault}. The mark stands, with a plain card. Mend that function.",
    "grader-failed": (
        "Not graded yet: the grader failed with {error}. Work can be made to cause this on "
        "purpose. If it happens again, read the work in submitted/ and take out the cause."
    ),
    "limit": "{what} ran into the limit on {limit}, which may have cost marks.",
    "damaged-answers": "{file} holds a prediction that cannot be read, which may have cost marks.",
    "stopped": "{exercise} was stopped: {why}",
    "cell-stopped": "{cell} was stopped: {why}",
    "reordered": "Cells stand in another order than the handout's, which may have cost marks.",
    "astray": "Code for {cells} may stand away from its question, which may have cost marks.",
    "not-run": "Text that may be code was not run, as it is {where}. That may have cost marks.",
    "file-replaced": (
        "{file} was changed, but the tests ran with the one that was handed out. That may have "
        "cost marks."
    ),
    "stderr": "{cell} failed only because something was written to stderr.",
    "over-points-test": "{cell} gave more than its {points:g} points, so a person must mark it.",
    "no-module": (
        "A cell imports {module}, which is not installed for the grader, and that may have cost "
        "marks. If it is allowed, install it."
    ),
    "overridden": "{exercise} is written, but an untouched stub comes later and so counts.",
    "skipped-line": "A failing answer leans on a line that did not run. {note}",
    "worse": (
        "This resubmission is the one that counts. Its automatic score was {now:g} when it "
        "came, and the one before it had {before:g}."
    ),
    "stale-mark": "Your mark for {cell} stands, but the work has changed since.",
    "stale-comment": "Your comment on {cell} was written for an earlier answer.",
    "over-maximum": "Your mark for {cell} is more than its {points:g} points.",
    # Pulling from Canvas, and pushing to it.
    "canvas-invited": "Left out until they accept Canvas's invitation: {people}.",
    "canvas-no-files": "The latest attempt has no file, so it was not taken. See it in Canvas.",
    "canvas-download": "Attempt {attempt} did not come. {reason}",
    "canvas-older": "The work held is later than their last attempt in Canvas, and stays.",
    "canvas-unknown": (
        "Canvas has no such student for this assignment. If they have left, drop them. "
        "Otherwise check whom it is assigned to."
    ),
    "canvas-newer": "Canvas has newer work.",
    "canvas-due": "Their due date is not Canvas's.",
    "canvas-unexcused": "They are no longer excused here. Take the excuse back in Canvas too.",
    "canvas-ungiven": "Their mark for missing work was taken back here. Remove it in Canvas too.",
    "canvas-passed-over": (
        "The latest attempt has no file, so it is not what was graded, for: {students}. See it in "
        "Canvas."
    ),
    "canvas-unmarked": "An answer waits to be marked by hand.",
    "canvas-changed": "The mark was changed in Canvas, which has {theirs} where we have {ours}.",
    "canvas-group": (
        "Canvas would give this mark to {others} too, who have another or are held back. Even "
        "that out, or tick “Assign grades to each student individually” in Canvas."
    ),
    "canvas-meanwhile": "Their mark or work changed in Canvas during this run. Push again.",
    "canvas-misread": "Canvas was sent {ours}, and recorded {theirs}. Set the mark in Canvas.",
    "canvas-refused": "{reason}",
    "canvas-extension": (
        "Canvas deducts for lateness from {students}, who are on time here. To spare them, give "
        "the extension in Canvas too."
    ),
    # The course as a whole.
    "unconfined": (
        "As c.Readback.trust_student_code is set, code that this system cannot confine runs with "
        "your rights. Limits on time, memory and output still apply."
    ),
    "master-version": (
        "{file} was written for version {version} of its questions and checks, but version "
        "{installed} is installed and was used. Look over the marks."
    ),
    "twin-ids": (
        "{students} are separate students whose ids differ only by case. If they are one person, "
        "move the work to one id, and drop the other."
    ),
    "stray-extension": "There is an extension for {student}, who is not in the class.",
    "matched-by-name": (
        "{count} had no Canvas id on the roster, and were matched by name. To be sure of "
        "namesakes, import Canvas's gradebook as the roster."
    ),
    "invented": (
        "no roster names {students}, so they were added under ids made from the download's names. "
        "One may be a group or a stray file."
    ),
    "deadline-passed": "that deadline has passed.",
    "will-wait": (
        "{file} is run in a real kernel, which this system cannot confine, so work will wait to "
        "be graded."
    ),
    "handout-passes": "{file} gets points from {tests} with nothing answered.",
    "unreported": "no report will show {questions}. List every question in `lesson.predictions`.",
    "gives-away": "it hands out {exercises}, and {chapter} is not due yet.",
    # Rosters and exports.
    "id-column": "Ids come from the column {column!r}.",
    "id-made": "Ids were made where a login is missing or cannot name a folder: {students}.",
    "names-kept": (
        "These students keep their names, though the file has others: {students}. To change a "
        'name, give it in two columns, or as "Last, First".'
    ),
    "no-names": "No column of names was recognised. If there is one, head it `name`.",
    "encoding-assumed": ("Read as Windows-1252. If accents look wrong, import it again."),
    "work-came": (
        "{chapter}: work came from {students}, and counts in place of their mark for missing work."
    ),
    "lms-drops": (
        "{lms} is sent every mark, and adds up its own total. Have it drop the lowest marks too, "
        "or take the totals from the export for a spreadsheet."
    ),
    "missing-zero": "{chapter}: {count} with nothing graded got 0.",
    "missing-blank": "{chapter}: {count} with nothing graded got no mark.",
    "unmarked": "{chapter}: for {count}, answers are not marked yet, and add nothing so far.",
    "held": "{chapter}: for {count}, answers wait for a marker, so no mark is sent for them.",
    "weighted": "{chapter} has the weight {weight:g}, so its marks are out of {points:g}.",
    "weightless": "{chapter} has the weight 0, so no mark is sent for it.",
    "no-master": (
        "{chapter} has marks, but is no longer in source/. It counts as it was last graded. Put it "
        "back to grade, mark, return or weigh it."
    ),
    "work-gone": "{chapter}: the files of {students} are gone from submitted/. Their marks stand.",
    "rival-gradebook": (
        "{file} lies beside the gradebook. If a tool that syncs folders left it, it may hold marks "
        "that the gradebook lacks. Keep one of the two, and move the other out of the course."
    ),
    "marks-removed": (
        "Some hand marks are no longer in the gradebook, as after a restore or a removal through "
        "nbgrader. {copy} has them. If that was meant, delete that file."
    ),
    "ungraded": ("{chapter}: work from {students} is waiting to be graded, and has no mark here."),
    "earlier-answer": (
        "{chapter}: marks or comments for {students} were given to an earlier answer. They stand "
        "until you mark those answers again."
    ),
    "over-points": "{chapter}: a hand mark for {students} is more than its question's points.",
    "no-row": "Left out, having no mark, so that what {lms} holds for them stays: {students}.",
    "not-scaled": (
        "{lms} does not scale what it imports. The marks are out of these points: {maxima}."
    ),
    "no-email": "Left out, having no email address: {students}.",
    "moodle-mapping": "In Moodle's grade import, map from and to {column}.",
}
UNREAD = {"refused", "unread-work", "no-paper"}
"""With a flag of one of these kinds, every part of the work waits for a marker."""
OUR_TROUBLE = {
    *("trouble", "cannot-confine", "not-copied", "interrupted", "grader-failed", "check-fault"),
}
"""An outcome with a flag of one of these kinds is no mark: the work waits to be graded."""


REMEDIES = {
    **dict.fromkeys(["newer-answers", "no-module"], "force"),
    **dict.fromkeys(["canvas-newer", "canvas-due"], "canvas-pull"),
    **dict.fromkeys(["twin-ids", "invented"], "drop"),
    **dict.fromkeys(["cannot-confine", "will-wait"], "trust"),
    "marks-removed": "go-back",
    "canvas-unknown": "canvas-roster",
    "canvas-changed": "overwrite",
    "id-column": "id-column",
    "no-names": "name-column",
    "encoding-assumed": "encoding",
    "missing-blank": "zeros",
    "ungraded": "grade",
    "not-scaled": "out-of",
}
"""The kind of remedy for each kind of flag that has one. A flag's facts may name its own."""


class Flag(Advice):
    """A `kind` from WORDS, with its `facts`. As text it is the sentence for them.

    One that was stored as a bare sentence has the kind `other`.
    """

    kind: str
    facts: Mapping[str, Fact]

    def __new__(
        cls, text: str, kind: str = "other", facts: Mapping[str, Fact] | None = None
    ) -> "Flag":
        made = super().__new__(cls, text)
        made.kind, made.facts = kind, facts or {}
        return made

    def stored(self) -> dict[str, Any]:
        return {"kind": self.kind, "facts": dict(self.facts), "text": str(self)}


NO_FLAG = Flag("")


def flag(kind: str, **facts: Fact) -> Flag:
    remedy = str(facts.get("remedy") or REMEDIES.get(kind, ""))
    said = advice(WORDS[kind].format(**facts), Remedy(remedy, facts) if remedy else None)
    made = Flag(said, kind, facts)
    made.cause, made.remedy = said.cause, said.remedy
    return made


def stored_flags(flags: list[Flag]) -> list[dict[str, Any]]:
    return [each.stored() for each in flags]


def flag_from(data: dict[str, Any], most: int | None = None) -> Flag:
    """A stored flag, of at `most` so many characters."""
    with suppress(KeyError):
        if data["kind"] in REMEDIES and most is None:
            return flag(data["kind"], **data["facts"])
    return Flag(printable(str(data["text"]))[:most], str(data["kind"]), dict(data["facts"]))


def with_kinds(data: dict[str, Any]) -> dict[str, Any]:
    """The migration of a format whose `flags` were bare sentences."""
    return {**data, "flags": [Flag(str(text)).stored() for text in data["flags"]]}
