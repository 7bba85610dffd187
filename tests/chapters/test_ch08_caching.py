"""Chapter 8's stand-ins and pictures, and the numbers that its text depends on."""

import pytest

from lab import count_tokens, render_request, say, text_of, user
from lab._model.scripted import InvalidRequest
from lab.chapters.ch08_caching import CHAPTER, pictures
from lab.chapters.ch08_caching.ferry import HANDBOOK, TEXTS, TURNS
from lab.chapters.ch08_caching.standins import MINIMUM, CachingModel, Fleet
from tests.chapters.cases.ch08_caching import RIGHT
from tests.support.cells import run_cells

SYSTEM = "You are a helpful assistant."


def size(system, messages):
    return count_tokens(render_request(system, messages))


def day_out(model, system=HANDBOOK, **options):
    messages = []
    for text in TEXTS:
        messages.append(user(text))
        messages.append(model.complete(system, messages, **options))
    return messages


def hits(model):
    return [pictures.cached(call) for call in model.calls]


@pytest.fixture(scope="module")
def solved():
    return run_cells(CHAPTER.id)


def test_each_call_of_a_growing_chat_finds_the_one_before_in_the_cache():
    model = CachingModel()
    replies = day_out(model)[1::2]
    assert hits(model) == [0, *(call.tokens for call in model.calls[:-1])]
    assert [call.reply for call in model.calls] == replies


def test_the_cache_changes_no_answer():
    model = CachingModel()
    request = [*day_out(model), user("What is my name?")]
    assert text_of(model.complete(HANDBOOK, request[-1:])) == "I don't know your name."
    warm = model.complete(HANDBOOK, request)
    model.cache.clear()
    assert model.complete(HANDBOOK, request) == {
        **warm,
        "usage": {**warm["usage"], "cache_read": 0},
    }


def test_a_refused_request_is_not_cached():
    model = CachingModel()
    with pytest.raises(InvalidRequest):
        model.complete(HANDBOOK, [])
    assert model.cache == set()


def test_a_short_chat_gets_its_first_hit_on_turn_five():
    model = CachingModel()
    day_out(model, SYSTEM)
    assert [bool(hit) for hit in hits(model)] == [False] * 4 + [True] * 6


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("It is 14:10.", "At 14:30."),
        ("It was 9:05, and is 9:30.", "At 10:00."),
        ("Time:09:34", "At 10:00."),
        ("2031-01-09T23:59:10", "At 00:00."),
        ("", "I don't know what time it is."),
    ],
)
def test_the_next_boat_goes_by_the_last_time_given(said, reply):
    assert text_of(CachingModel().complete(HANDBOOK, [user(f"{said} Next boat?")])) == reply


@pytest.mark.parametrize(
    ("question", "reply"), [("Next boat?", "At 10:00."), ("What is my name?", "Your name is Ada.")]
)
def test_a_timestamp_may_follow_the_question_as_a_message_of_its_own(question, reply):
    messages = [user("My name is Ada."), say("Noted."), user(question), user("It is 09:34.")]
    assert text_of(CachingModel().complete(HANDBOOK, messages)) == reply


@pytest.mark.parametrize("source", RIGHT["cache_friendly"])
def test_the_audit_comes_out_for_every_right_layout(solved, source):
    names = {"user_message": user}
    exec(source, names)
    model, messages, requests = CachingModel(), [], []
    for now, text in TURNS:
        system, sent = names["cache_friendly"](HANDBOOK, now, messages, text)
        requests.append((system, sent))
        messages = [*sent, model.complete(system, sent)]
    assert text_of(messages[-1]) == "At 10:00."
    dollars = 1000 * solved["cached_bill"](requests, 4, 0.4, MINIMUM)
    assert pictures.bill(model).text.endswith(f"with the cache: {round(dollars, 2):g}")


def test_a_session_id_picks_a_machine_and_nothing_else():
    loose, steered = Fleet(), Fleet()
    day_out(loose)
    day_out(steered, session_id="ada")
    assert hits(loose) == [0] * 4 + [call.tokens for call in loose.calls[:6]]
    assert len(set(steered.routes)) == 1
    reply = steered.complete(HANDBOOK, [user("What is my name?")], session_id="ada")
    assert text_of(reply) == "I don't know your name."
    assert reply["usage"]["cache_read"] == size(HANDBOOK, [])


@pytest.mark.parametrize(
    ("place", "dollars", "boat"),
    [
        ("System top", "20.13", "At 10:00."),
        ("System end", "20.13", "At 10:00."),
        ("First message", "9.27", "At 10:00."),
        ("Each question", "4.53", "At 10:00."),
        ("Set once", "4.37", "At 09:30."),
        ("No clock", "4.34", "I don't know what time it is."),
    ],
)
def test_the_switch_agrees_with_the_text_and_with_the_solution(solved, place, dollars, boat):
    shown = pictures.with_clock(place).text
    assert f"with the cache: {dollars}" in shown
    assert boat in shown
    requests = [(call.system, call.messages) for call in pictures.chat_with_clock(place).calls]
    assert f"{1000 * solved['cached_bill'](requests, 4, 0.4, MINIMUM):.2f}" == dollars


@pytest.mark.parametrize(
    ("place", "boxed"), [("System top", 0), ("First message", 1), ("Each question", 4)]
)
def test_the_box_ends_at_the_first_difference(place, boxed):
    shown = pictures.two_requests(pictures.chat_with_clock(place), turn=3)
    for request in shown.text.split("\n\n"):
        assert "shared up to here" in request.split("\n")[1 + boxed]


def test_the_estimates_and_the_order_are_what_happens():
    questions = CHAPTER.question_by_id
    assert questions["recall-room"].value == 2000 - 500 - 1400
    assert questions["clock-on-top"].value == hits(pictures.chat_with_clock("System top"))[-1]
    left = [pictures.cached(call) for call in pictures.after_changes().values()]
    assert left == sorted(set(left))


def test_storing_questions_without_their_timestamps_leaves_the_cache_a_turn_behind(solved):
    model, messages = CachingModel(), []
    for now, text in TURNS:
        reply = model.complete(*solved["cache_friendly"](HANDBOOK, now, messages, text))
        messages += [user(text), reply]
    assert hits(model)[-1] == size(HANDBOOK, messages[:16])


def test_the_worked_examples(solved):
    before = [user("Hello."), say("Noted."), user("I have a dog."), say("Noted.")]
    after = [*before[:2], user("I have a cat."), before[3]]
    assert [size(SYSTEM, before[:count]) for count in range(3)] == [14, 23, 41]
    assert solved["shared_prefix"]((SYSTEM, before), (SYSTEM, after)) == 41

    chat = [user("a" * 311), user("b" * 168), user("c" * 168)]
    requests = [(SYSTEM, chat[:count]) for count in (1, 2, 3)]
    assert [size(*request) for request in requests] == [100, 150, 200]
    assert solved["cached_bill"](requests, 4, 0.4, 120) == pytest.approx(0.00126)


def test_cutting_deep_costs_well_under_half_as_much(solved):
    bills = []
    for cut_to in (21, 5):
        recent, requests = [], []
        for turn in range(60):
            recent = [*recent, user(f"I have counted {turn} gulls.")]
            recent = recent[-cut_to:] if len(recent) > 21 else recent
            requests.append((HANDBOOK, recent))
            recent = [*recent, say("Noted.")]
        bills.append(solved["cached_bill"](requests, 4, 0.4, MINIMUM))
    assert bills[1] < 0.4 * bills[0]
