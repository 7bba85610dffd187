"""Questions and waiting results in a real kernel, with this file in the part of the page."""

import json

import pytest
from jupyter_client.manager import start_new_kernel

from lab import chapters
from lab._lesson.records import records_in_cells
from tests.support.notebooks import ONE

WIDGET = "application/vnd.jupyter.widget-view+json"
TRUTH = chapters.load(ONE).question_by_id["second-call"].review("learned").truth
ASK, AFTER = 'lesson.ask("second-call")', 'lesson.after("second-call")\n'


class Page:
    """Keeps outputs and widgets' states. It finds an output to update by its metadata alone."""

    def __init__(self, client):
        self.client, self.outputs, self.widgets = client, [], {}

    def run(self, code):
        before = len(self.outputs)
        self._until_idle(self.client.execute(code, stop_on_error=False))
        return self.outputs[before:]

    def find(self, style):
        return [name for name, s in self.widgets.items() if style in s.get("_dom_classes", ())][-1]

    def send(self, widget, *contents):
        for data in contents:
            message = self.client.session.msg("comm_msg", {"comm_id": widget, "data": data})
            self.client.shell_channel.send(message)
        self._until_idle(message["header"]["msg_id"])

    def click(self, *styles):
        for style in styles:
            self.send(self.find(style), {"method": "custom", "content": {"event": "click"}})

    def take(self):
        message = self.client.get_iopub_msg(timeout=60)
        kind, content = message["msg_type"], message["content"]
        if kind == "comm_open":
            self.widgets[content["comm_id"]] = content["data"]["state"]
        elif kind == "comm_msg":
            self.widgets[content["comm_id"]].update(content["data"].get("state", {}))
        elif kind == "update_display_data":
            ours = {"display": content["transient"]["display_id"]}
            assert content["metadata"]["readback"] == ours
            for output in self.outputs:
                if output.get("metadata", {}).get("readback") == ours:
                    output.update(content)
        elif kind in ("display_data", "execute_result", "stream", "error"):
            self.outputs.append(content)
        return message

    def _until_idle(self, request):
        while True:
            message = self.take()
            idle = message["content"].get("execution_state") == "idle"
            if idle and message["parent_header"].get("msg_id") == request:
                return


def words(outputs):
    texts = (o.get("text") or o.get("ename") or o["data"]["text/plain"] for o in outputs)
    return [text for text in texts if text]


def hows(outputs):
    return [record.how for record in records_in_cells([{"outputs": outputs}])]


@pytest.fixture(scope="module")
def client():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def page(client, tmp_path):
    page = Page(client)
    page.run(f"import os, lab\nos.chdir({str(tmp_path)!r})\nlesson = lab.lesson({ONE!r})")
    return page


@pytest.mark.parametrize(
    ("name", "kind"), [("second-call", "choice"), ("one-turn", "order"), ("turn-ten", "estimate")]
)
def test_an_open_question_names_its_kind_and_a_skip_leaves_a_plain_card(page, name, kind):
    (output,) = page.run(f"lesson.ask({name!r})")
    box = page.widgets[output["data"][WIDGET]["model_id"]]
    assert box["_dom_classes"] == ["rb-question", f"rb-{kind}"]
    page.click("rb-skip")
    assert hows([output]) == ["skipped"] and WIDGET not in output["data"]
    assert "rb-answer" in output["data"]["text/html"]


def test_a_skipped_question_keeps_its_secret_and_can_be_answered_after_all(page):
    first = page.run(ASK)
    page.click("rb-skip")
    again = page.run(ASK)
    assert hows(again) == ["skipped"] and TRUTH not in json.dumps(
        [first, again], ensure_ascii=False
    )
    page.click("rb-option", "rb-commit")
    (card,) = words(again)
    assert hows(again) == ["after"] and TRUTH in card


@pytest.mark.parametrize("clicks", [("rb-skip",), ("rb-option", "rb-commit")])
def test_a_stale_question_shows_the_answer_that_counts(page, clicks):
    stale = page.run(ASK)
    page.run(
        f"other = lab.lesson({ONE!r})\n"
        "other.answers.commit(other.chapter.question_by_id['second-call'], 'learned')"
    )
    page.click(*clicks)
    (record,) = records_in_cells([{"outputs": stale}])
    assert (record.answer, record.how) == ("learned", "first")


def test_a_reveal_outlives_the_answers_file_in_later_cards(page):
    card = page.run(f"lesson.reveal()\n{ASK}")
    page.click("rb-option", "rb-commit")
    assert hows(card) == ["after", "revealed"]


def test_a_question_whose_display_was_captured_still_turns_into_its_card(page):
    (output,) = page.run(
        "from IPython.utils.capture import capture_output\n"
        f"with capture_output() as caught:\n    {ASK}\n"
        "(only,) = caught.outputs\n"
        "display(only.data, metadata=only.metadata, raw=True)"
    )
    page.click("rb-option", "rb-commit")
    assert hows([output]) == ["first"]


@pytest.mark.parametrize("typed_before", [False, True])
def test_enter_commits_the_estimate_as_it_stands_in_the_box(page, typed_before):
    card = page.run('lesson.ask("turn-ten")')
    box = next(name for name, s in page.widgets.items() if s["_model_name"] == "TextModel")
    enter = {"method": "custom", "content": {"event": "submit"}}
    page.send(box, {"method": "update", "state": {"value": "260" if typed_before else "2"}})
    assert not hows(card)
    page.send(box, enter, *[{"method": "update", "state": {"value": "260"}}] * (not typed_before))
    while not hows(card):
        page.take()
    assert "You said: 260 tokens" in words(card)[0]


EXPERIMENT = """print("one")
display(lab.draw.note("two"))
lab.controls.steps([lab.draw.note("three"), lab.draw.note("next frame")])
print("four")
(ran := 5)"""


@pytest.mark.parametrize("close", ["commit", "skip", "reveal"])
def test_results_wait_for_the_question_and_then_appear_in_order(page, close):
    page.run(ASK)
    results = page.run(AFTER + EXPERIMENT)
    (line,) = words(results)
    assert "appears here" in line and WIDGET not in json.dumps(results)
    assert "".join(words(page.run("print(ran)\nran + 1"))) == "5\n6"
    if close == "reveal":
        page.run("lesson.reveal()")
    else:
        page.click("rb-option", f"rb-{close}")
    one, two, control, *rest = words(results)
    assert (one, two, rest) == ("one", "two", ["three", "four", "5"]) and "Run All" in control
    onward = next(name for name, s in page.widgets.items() if s.get("description") == "Next →")
    page.send(onward, {"method": "custom", "content": {"event": "click"}})
    assert "next frame" in words(results)


def test_an_error_shows_at_once_and_later_cells_are_not_held(page):
    results = page.run(AFTER + "print('secret')\n1 / 0")
    assert words(results)[1:] == ["ZeroDivisionError"]
    assert "".join(words(page.run("print('free')"))) == "free\n"


def test_a_result_can_wait_for_two_questions(page):
    results = page.run(AFTER + 'lesson.after("turn-ten")\nprint("both")')
    for name in ("second-call", "turn-ten"):
        assert "both" not in words(results)
        page.run(f"lesson.ask({name!r})")
        page.click("rb-skip")
    assert words(results) == ["both"]


@pytest.mark.parametrize(
    ("before", "undo"),
    [
        ("lesson.answers.skip(lesson.chapter.question_by_id['second-call'])", ""),
        ("lesson.reveal()", ""),
        ("os.environ['NBGRADER_EXECUTION'] = 'autograde'", "del os.environ['NBGRADER_EXECUTION']"),
        ("lab._ui.waiting.switch_off()", "lab._ui.waiting._switched_off = False"),
    ],
)
def test_nothing_waits_when_there_is_no_reason_to(page, before, undo):
    page.run(before)
    results = page.run(AFTER + "print('now')")
    page.run(undo)
    assert "".join(words(results)) == "now\n"
