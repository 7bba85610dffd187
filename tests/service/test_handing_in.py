"""What the service asks before it takes work, and what it takes."""

import json

import nbformat
import pytest

from lab._lesson.records import CHECK_MIME
from readback import api
from readback.errors import Unconfirmed
from readback.files import zipped
from tests.service.conftest import work
from tests.support import notebooks
from tests.support.courses import configure, needs_exchange, totals
from tests.support.notebooks import ONE

pytestmark = needs_exchange
NAME = f"{ONE}.ipynb"


def solved(**more):
    return notebooks.handout(**{"chat": notebooks.solution(), "explain": "It is resent.", **more})


def packed(**books):
    return zipped({name: json.dumps(book).encode() for name, book in books.items()})


def with_output(notebook, data):
    notebooks.cell(notebook, "chat").outputs.append(nbformat.v4.new_output("display_data", data))
    return notebook


def test_late_work_is_taken_only_at_the_cost_that_was_shown(served, released):
    configure(released.root, "c.Readback.late_percent_per_day = 10")
    assert served.hand_in("ada", work()) == ""
    served.grade()
    assert served.mark("ada") == ("graded", 7)
    (first,) = served.service.inbox.receipts("ada", ONE)
    api.release(released, 1, f"{first.time:%Y-%m-%d %H:%M:%S} UTC")
    api.extend(released, "ada", 1, "0.02 minutes")
    while not served.card("ada")["is_past"]:
        pass
    with pytest.raises(Unconfirmed, match=r"late. It loses 10%.*on time and has 7 of 12") as asked:
        served("ada", "handin", work(explain="Later."))
    configure(released.root, "c.Readback.late_percent_per_day = 30")
    with pytest.raises(Unconfirmed, match="loses 30%"):
        served("ada", "handin", work(explain="Later."), key=asked.value.key)
    assert served.card("ada")["used"] == 1
    configure(released.root, "c.Readback.late_days = 3")
    assert "spends 1 of your 3" in (costs := served.hand_in("ada", work(explain="Later.")))
    served.grade()
    assert "loses" not in costs and served.mark("ada") == ("graded", 7)
    assert served.page("ada")["late_days"] == {"all": 3, "left": 2}


def test_the_last_attempt_is_announced_and_staff_can_give_one_back(served, released):
    api.set_terms(released, 1, api.Terms(attempts=2))
    assert served.hand_in("ada", work(explain="1")) == ""
    assert served.hand_in("ada", work(explain="2")) == "This is your last attempt."
    with pytest.raises(api.Problem, match="used 2 of 2"):
        served.hand_in("ada", work(explain="3"))
    api.give_attempts(released, "ada", 1, 1)
    assert served.hand_in("ada", work(explain="3")) == "This is your last attempt."
    served.grade()
    assert [served.card(who)["attempts"] for who in ("ada", "bo")] == [3, 2]


def test_opening_and_running_a_notebook_is_no_change_but_a_prediction_is(served):
    view = "application/vnd.jupyter.widget-view+json"
    first, again = (with_output(solved(), {view: {"model_id": name}}) for name in "ab")
    again.metadata["widgets"] = {"state": {}}
    notebooks.cell(again, "chat").execution_count = 9
    notebooks.add_code(again, "")
    replies = [served("ada", "handin", packed(**{NAME: each})) for each in (first, again)]
    assert [each["is_new"] for each in replies] == [True, False]
    notebooks.with_records(again, notebooks.records()[:1])
    assert served("ada", "handin", packed(**{NAME: again}))["is_new"]


def test_work_that_lacks_what_the_last_had_is_questioned(served):
    def checked(state, **more):
        return with_output(solved(**more), {CHECK_MIME: {"check": "memory", "state": state}})

    served.hand_in(
        "ada", packed(**{NAME: notebooks.with_records(checked("passed"), notebooks.records())})
    )
    costs = served.hand_in("ada", packed(**{NAME: checked("failed", explain="")}))
    for words in ("missing: explain", "now fail: memory", "lacks 8", "even if its mark is lower"):
        assert words in costs
    assert served.hand_in("ada", packed(**{NAME: checked("passed")})) == ""


def test_the_copy_that_they_look_at_is_the_one_that_is_graded(served, released):
    notes = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    folder = packed(**{NAME: solved(), "mine.ipynb": notebooks.handout(), "notes.ipynb": notes})
    costs = served.hand_in("ada", folder, notebook="mine.ipynb")
    assert costs == f"Only mine.ipynb is graded, and not {NAME}."
    assert "and not mine.ipynb" in served.hand_in("bo", folder, notebook=NAME)
    assert served.hand_in("cy", folder, notebook="notes.ipynb") == ""
    served.grade()
    assert totals(released.root) == {"ada": 0, "bo": 7, "cy": 7}
    assert "notes.ipynb" in api.student_work(released, "ada", 1).files
