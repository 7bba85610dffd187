"""A student's own folder, after they have copied, renamed and deleted notebooks."""

import os

import nbformat
import pytest

from readback.errors import Unconfirmed
from readback.student import client
from readback.student.exchange import SendHandIn
from readback.student.folders import Home
from tests.support import notebooks
from tests.support.courses import needs_exchange, totals
from tests.support.notebooks import ONE

pytestmark = needs_exchange
NAME = f"{ONE}.ipynb"


@pytest.fixture
def home(served, tmp_path, monkeypatch):
    def call(_, route, chapter="", body=None, **query):
        return served("ada", route, body, chapter, **query)

    monkeypatch.setattr(client, "call", call)
    (folder := tmp_path / "ada").mkdir()
    return Home(str(folder))


def save(home, **books):
    """Each later than the one before."""
    for at, (name, book) in enumerate(books.items(), 1):
        nbformat.write(book, path := home.root / ONE / f"{name}.ipynb")
        os.utime(path, (path.stat().st_mtime + at,) * 2)


def notes():
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])


def test_open_finds_their_copy_and_fetches_only_what_is_lost(home, served):
    def opened(*more):
        return home.open("course", ONE, [NAME, *more]).removeprefix(f"{ONE}/")

    assert opened() == NAME
    save(home, mine=notebooks.handout(), notes=notes())
    assert opened() == "mine.ipynb"
    (home.root / ONE / NAME).unlink()
    assert opened() == "mine.ipynb"
    outbound = served.service.inbox.folder / "outbound" / ONE
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("2")]),
        outbound / "two.ipynb",
    )
    assert opened("two.ipynb") == "mine.ipynb"
    assert {e.stem for e in (home.root / ONE).glob("*.ipynb")} == {"mine", "notes", "two"}
    (home.root / ONE / "mine.ipynb").unlink()
    opened("two.ipynb")
    assert (home.root / ONE / NAME).is_file()


def test_every_way_of_handing_in_names_the_copy_that_is_graded(home, served, released, caplog):
    home.open("course", ONE, [NAME])
    save(home, mine=notebooks.handout(chat=notebooks.solution()), notes=notes())
    for in_view in ("", f"{ONE}/notes.ipynb"):
        with pytest.raises(Unconfirmed, match=r"Only mine\.ipynb is graded"):
            home.hand_in("course", ONE, in_view)
    home.run(home.step(SendHandIn, "course", ONE))  # As `nbgrader submit` does, in a script.
    served.grade()
    assert "Only mine.ipynb is graded" in caplog.text and totals(released.root) == {"ada": 7}
