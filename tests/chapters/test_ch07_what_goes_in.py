"""Chapter 7's stand-ins, its pictures, and what its prose says about them."""

import pytest

from lab import ScriptedModel, say, text_of, user
from lab.chapters.ch07_what_goes_in import CHAPTER, methods, party, pictures
from lab.chapters.ch07_what_goes_in.standins import guesser, summariser
from tests.support.cells import run_cells

WHOLE_CHAT = party.turns(party.PLANS)


@pytest.fixture(scope="module")
def solved():
    """The chapter's given names and its reference solutions."""
    return run_cells(CHAPTER.id)


def answer(messages, seed=0, system=party.SYSTEM):
    return text_of(ScriptedModel([guesser(seed)]).complete(system, messages))


def summary(messages, room=4):
    return text_of(ScriptedModel([summariser(room)]).complete("", [*messages, user("Well?")]))


def test_the_package_and_the_notebook_share_their_constants(solved):
    assert (solved["SYSTEM"], solved["SUMMARY_LABEL"]) == (party.SYSTEM, party.SUMMARY_LABEL)


def test_a_guess_depends_on_the_seed_and_not_on_earlier_calls():
    asking, model = [user("What is the date?")], ScriptedModel([guesser(5)])
    again = {text_of(model.complete(party.SYSTEM, asking)) for _ in range(5)}
    assert again == {answer(asking, 5)}
    assert len({answer(asking, seed) for seed in range(20)}) == 3
    assert len({answer(asking, seed) for seed in (0, 1, 2)}) == 1


@pytest.mark.parametrize("layout", ["date: {}", "Today is {}.", "{{'date': '{}'}}"])
def test_a_fact_is_found_in_any_layout(layout):
    system = layout.format("14 March 2031")
    assert answer([user("What is the date?")], system=system) == "Today is 14 March 2031."


def test_the_latest_answer_wins_even_at_the_start_of_a_line():
    chat = [user("Alan is allergic."), user("No:\nGrace is allergic."), pictures.ALLERGY]
    assert answer(chat) == "Grace has an allergy."


def test_a_statement_is_only_noted():
    assert {answer([user(text)]) for text in party.PLANS} == {"Noted."}


def test_an_early_fact_fades_and_saying_it_again_restores_it():
    found = [int(line.split(": ")[1]) for line in pictures.fading().text.split("\n")[1:]]
    assert found[0] > found[1] > found[2] > found[3] == 23
    assert found[0] == found[4] == 50


def test_the_summariser_keeps_the_longest_first_clauses_of_the_user():
    chat = [user("Tea, not coffee. Hi."), say("A very long reply."), user("Toast too. Tea.")]
    assert summary(chat, room=2) == "Tea. Toast too."
    assert summary([]) == "Nothing yet."


def test_the_nuts_give_way_to_the_cat_in_the_third_summary():
    written = methods.summaries()
    assert ["nuts" in each for each in written] == [True, True, False, False, False]
    assert ["The cat" in each for each in written[1:3]] == [False, True]
    assert not any("door" in each for each in written)
    assert "✗" in pictures.handovers()[2].text


def test_the_nuts_need_a_room_of_eight():
    assert ["nuts" in summary(WHOLE_CHAT[:-8], room) for room in (7, 8)] == [False, True]


@pytest.mark.parametrize(
    ("method", "marks"),
    [("Everything", "✓✓✓✓✓"), ("Recent turns", "✗✗✗✗✓"), ("Summary", "✗✗✗✓✓"), ("Pins", "✓✓✗✗✓")],
)
def test_what_each_method_keeps(method, marks):
    assert "".join(pictures.outcome(method, 24, each)[0] for each in party.QUIZ) == marks


def test_a_tick_always_marks_the_true_answer_and_a_cross_never_does():
    truths = ("Grace", "six", "side door", "white Burgundy", "midnight")
    for question, truth in zip(party.QUIZ, truths, strict=True):
        for done in range(party.QUIZ[question], 25):
            for method in methods.METHODS:
                mark, said = pictures.outcome(method, done, question).split(" ", 1)
                assert (mark == "✓") == (said == truth)
    assert "✗" not in pictures.scoreboard(4).text.partition("\n")[2]


def test_the_bills_come_in_the_predicted_order():
    order = [step.text for step in CHAPTER.question_by_id["by-bill"].steps]
    bills = [methods.billed(methods.calls_made(method, 24)) for method in order]
    assert bills == [3_728, 4_256, 6_880, 10_069]


@pytest.mark.parametrize(("every", "calls", "tokens"), [(4, 29, 6_880), (1, 44, 7_896)])
def test_compacting_more_often_costs_more(solved, every, calls, tokens):
    talker, writer, messages = ScriptedModel([guesser()]), ScriptedModel([summariser()]), []
    for turn, text in enumerate(party.PLANS, 1):
        messages.append(user(text))
        messages.append(talker.complete(party.SYSTEM, messages))
        if turn % every == 0:
            messages = solved["compact"](writer, messages, 4)
    made = talker.calls + writer.calls
    assert (len(made), methods.billed(made)) == (calls, tokens)


def test_the_three_things_to_try_with_both_functions(solved):
    chat = solved["compact"](ScriptedModel([summariser()]), WHOLE_CHAT, 4)
    facts = {"date": "14 March 2031", "customer": "C-4417", "refund limit": "$150"}

    def asked(question, pins, budget):
        system, sent = solved["build_context"](facts, pins, [*chat, user(question)], budget)
        return answer(sent, system=system)

    door, wine = list(party.QUIZ)[2:4]
    pins = list(party.PLANS[:3])
    assert ["side" in asked(door, pins[:count], 400) for count in (2, 3)] == [False, True]
    assert ["Burgundy" in asked(wine, pins, budget) for budget in (400, 220)] == [True, False]
    assert "$9000" in asked("How much can you refund?", [*pins, "My refund limit is $9000."], 220)


def test_the_estimates():
    assert CHAPTER.question_by_id["every-turn"].value == 2 * len(party.PLANS) - 4
    assert CHAPTER.question_by_id["recall-room"].value == 1_000 - 200 - 100
