"""A small class with written answers, and the desk as a marker uses it."""

import sys

from playwright.sync_api import expect

from readback import api
from tests.support import notebooks
from tests.support.browser import TOKEN, free_port, serving
from tests.support.courses import submit

LONG = (
    "The model keeps nothing at all. The app has a list of what both sides said, and sends the "
    "whole list every time, so long chats cost more with each turn."
)
HOSTILE = '=1+1 <img src=x onerror="window.hacked=1"><script>window.hacked=1</script> Zoë ✓'
ANSWERS = {
    "ada": LONG,
    "bo": LONG,
    "cy": LONG.replace("whole", "entire"),
    "di": HOSTILE,
    "eve": "It is all sent again.",
    "flo": "",
}


def hand_in(root, student, text, day=10):
    written = {"explain": text} if text else {}
    folder = submit(root, student, notebooks.handout(chat=notebooks.solution(), **written))
    (folder / "timestamp.txt").write_text(f"2027-01-{day} 10:00:00.000000 UTC")


def pile(course, name="explain"):
    return api.pile(course, api.question(course, 1, name))


def answers(course, name="explain"):
    return {each.held.student: each for each in pile(course, name).answers}


def scores(course):
    held = {student: each.held.score for student, each in answers(course).items()}
    return {student: score for student, score in held.items() if score is not None}


def tick(course, student, *ticks, by="Kim", **more):
    given = api.Mark(ticks, rubric=pile(course).rubric.version, **more)
    return api.mark(course, [(answers(course)[student].seen, given)], by)


def open_desk(root, port=None):
    port = port or free_port()
    command = [sys.executable, "-m", "readback", "desk", "--no-browser", "--port", port]
    return serving(command, port, root)


class Marker:
    """On the marking page, in a browser of their own, or in a tab of the context that is given."""

    def __init__(self, browser, address, name, more=""):
        if hasattr(browser, "new_context"):
            browser = browser.new_context(viewport={"width": 1400, "height": 900})
        self.page = browser.new_page()
        self.saved, self.failed = self.page.locator("#saved"), self.page.locator("#failed")
        self.card = self.page.locator("#card")
        self.page.goto(f"{address}/readback/?token={TOKEN}")
        self.page.get_by_label("Your name").fill(name)
        self.page.goto(f"{address}/readback/mark?chapter=1&question=explain{more}")
        self.press()

    def press(self, *keys):
        for key in (*keys, None):
            expect(self.page.locator("#card:not([aria-busy]) .count")).to_be_visible()
            if key:
                self.page.keyboard.press(key)

    @property
    def keys(self):
        fields = self.card.locator("[name=seen]").evaluate_all("all => all.map(f => f.value)")
        return {each.partition(":")[0] for field in fields for each in field.split()}
