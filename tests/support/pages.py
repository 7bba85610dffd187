"""A chapter's page, as a learner sees it unroll."""

import json
import re
import shutil
import urllib.request

from playwright.sync_api import expect

from tests.support.browser import TOKEN, Lab
from tests.support.notebooks import ONE, ROOT

IN_SIGHT = "cells => cells.filter(cell => cell.checkVisibility()).map(cell => +cell.dataset.windowedListIndex)"  # noqa: E501


def questions_in(path):
    """Each question's id, with the index of its cell."""
    cells = json.loads(path.read_bytes())["cells"]
    return {
        name: at
        for at, cell in enumerate(cells)
        for name in re.findall(r'lesson\.ask\("(.*?)"', "".join(cell["source"]))
    }


def end_kernels(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for session in json.load(direct.open(f"{address}/api/sessions?token={TOKEN}")):
        where = f"{address}/api/sessions/{session['id']}?token={TOKEN}"
        direct.open(urllib.request.Request(where, method="DELETE")).close()


class Chapter(Lab):
    """`folder` is the learner's own, somewhere below the server's `root`."""

    def __init__(self, page, address, root, folder):
        super().__init__(page, address)
        self.root, self.folder = root, root / folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.question = self.notebook.locator(".rb-question:visible").last
        self.cards = self.notebook.locator(".rb-answer:visible")
        self.active = self.notebook.locator(".jp-Cell.jp-mod-active")

    def fetch(self, chapter=ONE, original=None):
        self.path = self.folder / f"{chapter}.ipynb"
        shutil.copy(original or ROOT / "notebooks" / self.path.name, self.path)
        self.places = questions_in(self.path)
        return self

    def visit(self, app="lab/tree"):
        name = self.path.relative_to(self.root).as_posix()
        self.page.goto(f"{self.address}/{app}/{name}?token={TOKEN}&reset")
        expect(self.notebook.locator(".jp-Cell").first).to_be_attached()
        return self

    def in_tab(self, page, address=None):
        """The same notebook, as another tab would have it."""
        other = Chapter(page, address or self.address, self.root, self.folder)
        other.path, other.places = self.path, self.places
        return other

    def at(self, index):
        return self.notebook.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def in_sight(self):
        return self.notebook.locator(".jp-Cell").evaluate_all(IN_SIGHT)

    def assert_ends_at(self, question, scroll=False):
        """The question is alive, and nothing after it can be seen."""
        for _ in range(5 if scroll else 0):  # Some modes draw only what is near the window.
            outer = self.notebook.locator(".jp-WindowedPanel-outer")
            outer.evaluate("node => node.scrollTop = node.scrollHeight")
            self.page.wait_for_timeout(200)
        expect(self.at(self.places[question]).locator(".rb-commit")).to_be_visible()
        assert max(self.in_sight()) == self.places[question], f"{question} is not the end"

    def answer(self, question, button="Commit"):
        """With the mouse. Any answer will do."""
        cell = self.at(self.places[question])
        expect(cell.locator(".rb-commit")).to_be_visible()
        if button == "Commit" and cell.locator(".rb-estimate").count():
            cell.locator(".rb-estimate input").fill("7")
        elif button == "Commit":
            options = cell.locator(".rb-option").all()
            for option in options if cell.locator(".rb-order").count() else options[:1]:
                option.dispatch_event("click")
        cell.get_by_role("button", name=button).click()
        expect(cell.locator(".rb-answer")).to_be_visible()

    def answer_until(self, question=None):
        for name in self.places:
            if name == question:
                return self.assert_ends_at(name)
            self.answer(name)
        return None

    def stored(self):
        lines = (next(self.folder.glob("*.answers.jsonl"))).read_text().splitlines()
        return [(record["question"], record["how"]) for record in map(json.loads, lines)]
