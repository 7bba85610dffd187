"""Comments that markers reused in earlier terms, kept in the course for this term's to reuse.

The file has `comments`, by assignment and then by `notebook/cell`.
"""

import json
from collections import Counter
from collections.abc import Iterable

from lab._lesson.formats import Format
from readback.course.folder import Course
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.gradebook.record import Place

FILE = "saved-comments.json"
FORMAT = Format("file of saved comments")
Saved = dict[str, dict[str, list[str]]]
"""By assignment, and then by notebook and cell with a slash between."""


def paragraphs(comments: Iterable[str]) -> Counter[str]:
    """In how many of the comments each paragraph is."""
    return Counter(p for each in comments for p in dict.fromkeys(each.split("\n\n")) if p)


def saved_comments(course: Course, assignment: str, place: Place) -> list[str]:
    return read_saved(course).get(assignment, {}).get("/".join(place), [])


def read_saved(course: Course) -> Saved:
    if not (path := course.root / FILE).exists():
        return {}
    try:
        with refusing_newer(path):
            held = FORMAT.read(json.loads(path.read_bytes()))["comments"]
        return {
            name: {place: [each.strip() for each in texts[:]] for place, texts in cells.items()}
            for name, cells in held.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Problem(f"{path} cannot be read ({error}). Mend it, or delete it.") from None


def write_saved(course: Course, saved: Saved) -> None:
    text = json.dumps(FORMAT.stamp({"comments": saved}), indent=1, ensure_ascii=False)
    replace_file(course.root / FILE, text.encode("utf-8", "replace"))
