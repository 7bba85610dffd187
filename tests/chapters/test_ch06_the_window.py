import sys

import pytest

import lab
from lab.chapters.ch06_the_window import CHAPTER, dinner, pictures
from lab.chapters.ch06_the_window.exercises.trials import size
from lab.chapters.ch06_the_window.standins import RECIPE, ObligingServer, Server, TooLong
from lab.checking import run
from tests.support.cells import run_cells

SYSTEM = pictures.SYSTEM
QUESTION = CHAPTER.question_by_id


@pytest.fixture(scope="module")
def notebook():
    """The names that the master defines for its experiments."""
    return run_cells(CHAPTER.id, "def evening")


def plans_on(server):
    """The transcript of as many of Ada's plans as the server answers."""
    messages = []
    for text in dinner.PLANS:
        try:
            messages += [lab.user(text), server.complete(SYSTEM, [*messages, lab.user(text)])]
        except TooLong:
            break
    return messages


def inputs(messages):
    return [reply["usage"]["input"] for reply in messages[1::2]]


def rows_of(table):
    _, *lines = table.text.partition("\n\n")[0].split("\n")
    return [line.split(" | ") for line in lines]


def test_the_pictures_use_the_notebooks_system_text(notebook):
    assert notebook["SYSTEM"] == SYSTEM


def test_the_estimates_are_what_the_stand_ins_give():
    read = inputs(plans_on(Server(300)))
    assert QUESTION["turns-answered"].value == len(read)
    assert f"The ninth reads {read[8]} tokens" in QUESTION["turns-answered"].note
    assert size(SYSTEM, dinner.chat_ending(dinner.PLANS[9], after=9)) > 300
    ten, twenty = (sum(100 * turn for turn in range(1, turns + 1)) for turns in (10, 20))
    assert (ten, twenty) == (5500, QUESTION["recall-bill"].value)


def test_a_full_chat_refuses_even_one_letter():
    server = Server(300)
    with pytest.raises(TooLong, match="more than the window of 300"):
        server.complete(SYSTEM, [*plans_on(server), lab.user("H")])


@pytest.mark.parametrize("kind", [Server, ObligingServer])
def test_a_server_refuses_a_list_that_begins_with_a_reply(kind):
    with pytest.raises(lab.InvalidRequest, match="begins with the user"):
        kind(300).complete(SYSTEM, [lab.say("Noted."), lab.user("Hi.")])


def test_input_and_output_share_the_window():
    request = dinner.chat_ending("A cake recipe, please.", after=8)
    with pytest.raises(TooLong, match="no room to reply"):
        Server(279).complete(SYSTEM, request)
    for window in range(280, 330):
        reply = Server(window).complete(SYSTEM, request)
        assert reply["usage"]["output"] == min(window - 270, 57)
        assert (reply["stop_reason"] == "end_turn") == (lab.text_of(reply) == RECIPE)
    assert lab.text_of(Server(300).complete(SYSTEM, request)).endswith("Bake for ")


def test_the_silent_server_cuts_from_turn_nine_and_says_nothing():
    server = ObligingServer(300)
    assert inputs(plans_on(server))[7:] == [239, 240, 240, 240, 240]
    request = dinner.chat_ending("What is my name?", after=12)
    reply = server.complete(SYSTEM, request)
    assert (lab.text_of(reply), reply["stop_reason"]) == ("I don't know your name.", "end_turn")
    lines = pictures.sent_and_read(SYSTEM, request, server).text.split("\n")[2:]
    assert lines[0].endswith("(never read)")
    assert "chairs" in next(line for line in lines if line.startswith("user") and line[-1] != ")")


def test_the_table_of_rules_is_what_the_model_does():
    chats = [
        ["My name is X.", "What is my name?"],
        ["What is my name?"],
        ["A recipe?"],
        ["Grace is allergic to nuts.", "What should I bake?"],
        ["What should I bake?"],
        ["Hello."],
    ]
    for texts, row in zip(chats, rows_of(pictures.rules()), strict=True):
        reply = Server(300).complete(SYSTEM, [lab.user(text) for text in texts])
        said = row[-1].removesuffix("…")
        assert said and lab.text_of(reply).startswith(said)


def test_the_four_requests_are_as_the_question_describes_and_orders_them():
    requests = list(pictures.four_requests().values())
    sizes = [size(*request) for request in requests]
    assert sizes == sorted(sizes)
    assert sizes[1] < 240 < sizes[2]
    assert [len(messages) for _, messages in requests] == [3, 11, 1, 1]
    assert {len(lab.text_of(message)) for message in requests[0][1]} == {40}
    assert (len(requests[2][0]), len(lab.text_of(requests[3][1][0]))) == (1000, 2000)


def test_the_slider_shows_what_the_reference_would_send(notebook):
    chat = pictures.SLIDER_CHAT
    assert {at: size(SYSTEM, chat[at:]) for at in range(0, len(chat), 2)} == pictures.SLIDER_SIZES
    for budget in range(26, 241):
        sent = size(SYSTEM, notebook["trim"](SYSTEM, chat, budget))
        assert pictures.at_budget(budget).text.startswith(f"{sent} tokens are sent")
    assert "Your name is Ada." in pictures.at_budget(210).text
    assert "I don't know your name." in pictures.at_budget(200).text
    assert "nothing to send" in pictures.at_budget(25).text


def test_with_reply_room_all_twenty_turns_are_answered_and_the_name_is_lost(notebook):
    replies = [row[-1] for row in rows_of(notebook["evening"](240))]
    assert len(replies) == 20
    assert not any("✗" in reply for reply in replies)
    assert replies[-1] == "I don't know your name."


def test_without_reply_room_turns_fail_now_and_then(notebook):
    rows = rows_of(notebook["evening"](300))
    marks = "".join("x" if "✗" in row[-1] else "." for row in rows)
    assert marks.count("x.") >= 3
    assert {"✗ REFUSED", "✗ CUT OFF"} <= {row[-1] for row in rows}
    assert max(int(row[3]) for row in rows) <= 300


def test_the_email_fits_alone_and_then_takes_the_allergy_with_it(notebook):
    email, noted, question = lab.user(dinner.EMAIL), lab.say("Noted."), "What should I bake?"
    assert 220 < size(SYSTEM, [email]) <= 240
    chat = [lab.user("Grace is allergic to nuts."), noted, email, noted, lab.user(question)]
    sent = notebook["trim"](SYSTEM, chat, 240)
    assert sent == chat[-1:]
    assert "Walnut" in lab.text_of(Server(300).complete(SYSTEM, sent))


def test_an_endless_loop_is_stopped_and_the_tracer_is_put_back():
    def spin(system, messages, budget):
        while True:
            budget += 1

    before = sys.gettrace()
    assert run(CHAPTER.check_by_id["too-big"], spin).failure.mistake.id == "endless"
    assert sys.gettrace() is before
