"""The desk's words for each kind of remedy. Where the command has an option, it has a field."""

from readback.remedies import COMMAND

BACK_UPS = "see “Back-ups” in the guide to teaching."
DESK = {
    "grade": "Grade the chapter.",
    "grade-again": "Grade the chapter again.",
    "force": "Then grade again with “Unchanged work too”.",
    "hand-in": "If work came through an LMS, choose the download first.",
    "mark-then-return": "Mark them, and then return the feedback.",
    "mark-then-push": "Mark them, and then push to Canvas.",
    "download": "Choose the students' work under “Download”.",
    "no-download": "Choose no download.",
    "worksheet": "Choose the grading worksheet under “Moodle's worksheet”.",
    "deadline": "Write it as in {example}.",
    "quiz": "Set its times, or export it, on the Quizzes page.",
    "enrol": "Add them to the roster, on the Students page.",
    "drop": "A student's own page can drop them.",
    "take-back": "A student's own page takes them back.",
    "id-column": "“Column of ids” chooses the column.",
    "name-column": "",
    "encoding": "“Encoding” names the file's encoding.",
    "zeros": "“0 for missing work” gives them 0.",
    "out-of": "If an item there has another maximum, export its chapter with “Out of”.",
    "canvas-token": "Paste it under “Canvas token” on the Students page.",
    "canvas-roster": "Choose “Import from Canvas” on the Students page.",
    "canvas-pull": "Pull from Canvas.",
    "overwrite": "It stays, unless you tick it under the preview.",
    "trust": COMMAND["trust"],
    "doctor": "Ask whoever set the course up to check its exchange, the folder for hand-ins.",
    "init": "Put that file back, from a back-up if need be.",
    "go-back": f"To go back to it, {BACK_UPS}",
    "back-up": f"To put a back-up in its place, {BACK_UPS}",
    "restore": "There is a copy from {when}, which any page of the desk offers.",
}
