"""Every generator that we ship, the trial that they must pass, and a question as data."""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from lab import chapters, quiz, say, user
from lab._lesson.formats import NewerFormat
from lab.quiz import Belief, Generator, GeneratorFault, Redraw, choice, number
from lab.quiz.dice import Dice
from lab.quiz.running import Chat, filler, tokens_read
from lab.quiz.trial import SEEDS, faults_of
from lab.quiz.words import added

OURS = {each.id: each for chapter in chapters.ids() for each in quiz.of_chapter(chapter)}
WRONG = Belief("wrong", "It is so.")
HOSTILE = '<script>alert("x")</script> & {{ 1 }}'
# A model that had seen no generator solved each of these from its text and the handouts.
SAMPLES = Path(__file__).with_name("model-labelled-samples.jsonl").read_text(encoding="utf-8")
SAMPLE_OF = {each["generator"]: each for each in map(json.loads, SAMPLES.splitlines())}
every_generator = pytest.mark.parametrize("generator", OURS.values(), ids=OURS)


def made(write):
    return Generator("made-up", "01-no-memory", "Made up", write)


def numeric(right, prompt="How many?", wrong=-1, exhibit=None):
    others = {"wrong": [(wrong, WRONG)], "working": f"It is {right}."}
    return number(prompt, exhibit, unit="cats", right=right, **others)


def picking(right, *wrong, prompt="Which?"):
    return choice(prompt, right=right, wrong=[(each, WRONG) for each in wrong], working="So.")


def test_each_chapter_has_three_or_more_and_no_id_is_used_twice():
    found = [(chapter, each) for chapter in chapters.ids() for each in quiz.of_chapter(chapter)]
    assert len(found) == len(OURS) and all(chapter == each.chapter for chapter, each in found)
    counts = Counter(chapter for chapter, _ in found)
    assert [chapter for chapter in chapters.ids() if counts[chapter] < 3] == []


@every_generator
def test_it_passes_the_trial_and_each_wrong_answer_has_a_belief(generator, monkeypatch):
    variants = [generator.variant(str(seed)) for seed in range(SEEDS)]
    monkeypatch.setattr(Generator, "variant", lambda _, seed: variants[int(seed)])  # Drawn once.
    assert SEEDS == 1000 and faults_of(generator) == []
    for variant in variants:
        answers = range(len(variant.options)) or [variant.key, *dict(variant.mistakes)]
        reviews = [variant.review(answer) for answer in answers]
        assert len({each.said for each in reviews}) == len(reviews) >= 3
        assert sum(each.right for each in reviews) == 1
        assert all(each.right != bool(each.belief) for each in reviews)
        assert min(answers) >= 0 and not re.search(r"\b1 (?:turns|messages|tokens)", variant.prompt)


@every_generator
def test_a_sample_solved_from_its_text_agrees_with_the_key(generator):
    """When a generator's text changes, solve its sample again without looking at the key."""
    sample = SAMPLE_OF[generator.id]
    variant = generator.variant(sample["seed"])
    assert variant.shown() == sample["shown"]
    answer = variant.options.index(sample["answer"]) if variant.options else sample["answer"]
    assert variant.review(answer).right


@pytest.mark.parametrize("id", ["dearest-paste", "best-note", "best-design"])
def test_where_each_belief_points_at_a_row_no_option_is_left_over_to_pick(id):
    """Striking out the biggest, the newest and so on must not leave the key."""
    variants = [OURS[id].variant(str(seed)) for seed in range(100)]
    assert not any(each.options for each in variants)
    assert all(len(each.exhibit.rows[1:]) > len(each.beliefs) for each in variants)


@pytest.mark.parametrize("system", [0, 1, 300])
def test_a_stand_in_counts_the_sizes_that_a_question_states(system):
    chat = Chat([filler(25, say, "“Yes”\n")], system=system).take([filler(40), filler(101)])
    assert tokens_read(chat.model) == [system + 40, system + 40 + 25 + 101]


def test_a_belief_has_one_id_and_an_id_one_belief():
    variants = (each.variant(str(seed)) for each in OURS.values() for seed in range(20))
    beliefs = {belief for variant in variants for belief in variant.beliefs}
    assert len(beliefs) == len({b.id for b in beliefs}) == len({b.text for b in beliefs})


@pytest.mark.parametrize("id", quiz.BEFORE_AND_AFTER)
def test_the_parallel_quizzes_assume_no_lesson_and_always_probe_the_same_beliefs(id):
    variants = [OURS[id].variant(str(seed)) for seed in range(100)]
    assert len({frozenset(each.beliefs) for each in variants}) == 1
    shown = json.dumps([each.shown() for each in variants]).lower()
    assert not re.search(r"chapter|stand-in|system prompt|`|transcript|context window", shown)


def test_another_process_draws_the_same_and_importing_lab_loads_no_generator():
    code = (
        "import json, sys, lab; assert not [m for m in sys.modules if 'quiz' in m]\n"
        "from lab import chapters, quiz\n"
        "ours = [g for c in chapters.ids() for g in quiz.of_chapter(c)]\n"
        "print(json.dumps([g.variant(str(n)).stored() for g in ours for n in range(10)]))"
    )
    env = {**os.environ, "PYTHONHASHSEED": "1"}
    there = json.loads(subprocess.check_output([sys.executable, "-c", code], env=env))
    assert there == [each.variant(str(n)).stored() for each in OURS.values() for n in range(10)]


def test_the_dice_use_only_the_draw_that_python_keeps_the_same(monkeypatch):
    monkeypatch.setattr(Dice, "getrandbits", None)
    monkeypatch.setattr(Dice, "_randbelow", None)
    dice, plain, items = Dice("seed"), random.Random("seed"), [*range(5)]
    assert dice.randint(1, 100) == 1 + int(plain.random() * 100)
    dice.shuffle(items)
    assert sorted(items) == sorted(dice.sample(range(5), 5)) == [*range(5)]
    assert dice.choice("ab") in "ab" and dice.randrange(10, 50, 10) in (10, 20, 30, 40)


def sized(dice):
    return picking("x" * dice.randint(5, 200), "a", "bb", "ccc")


def tabled(key):
    def write(dice):
        rows = [
            (dice.choice(["yes", "no"]), dice.randint(1, 99)) for _ in range(dice.randint(9, 40))
        ]
        return numeric(key(rows), exhibit=quiz.table(["Sent", "Size"], rows))

    return write


def summed(dice):
    parts = [dice.randint(1, 99) for _ in range(dice.randint(2, 5))]
    wrong = [(0, WRONG)]
    return number(f"{parts}?", unit="cats", right=sum(parts), wrong=wrong, working=added(parts))


def miscounted(dice):
    a, b = dice.randint(100, 999), dice.randint(100, 999)
    right = a + b + (a > 990)
    return number(f"{a}, {b}?", unit="cats", right=right, wrong=[(0, WRONG)], working=added([a, b]))


def named_last(dice):
    names = dice.sample("ABCDEFGH", 4)
    return picking(*names, prompt=" or ".join(names[::-1]))


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda dice: numeric(dice.randint(1, 4), f"{dice.random()}"), "most allowed is 20%"),
        (lambda dice: numeric(n := dice.randint(1, 999), f"{n + 2}?"), "1 of the prompt minus 2"),
        (tabled(lambda rows: len(rows) + 1), "the number of rows plus 1 is right 100%"),
        (tabled(lambda rows: sum(sent == "no" for sent, _ in rows)), "counting 'no' in column 1"),
        (tabled(lambda rows: sum(size for _, size in rows)), "adding up column 2"),
        (tabled(lambda rows: rows[-1][1] + rows[-2][1]), "adding the last 2 of column 2"),
        (tabled(len), "from 10 to 41 rows or lines"),
        (summed, "from 1 to 4 steps of arithmetic"),
        (miscounted, "which its working never gives"),
        (named_last, "option 4 in the order that the question names them"),
        (lambda dice: numeric(n := dice.randint(1, 20), f"{n}?"), "gives 20 different questions"),
        (lambda dice: numeric(7, f"{dice.random()}?"), "the answer '7 cats' is right 100%"),
        (lambda dice: numeric(dice.randint(1, 999)), "two right answers for the same text"),
        (lambda _: numeric(n := random.randrange(10**9), f"{n}?"), "two questions for one seed"),
        (sized, "the longest option is right 100%"),
        (lambda dice: picking(*dice.sample("abcdefgh", dice.randint(2, 4))), "number of options"),
        (lambda dice: numeric(3, wrong=3), "no fair question in 2000 draws: two answers"),
        (lambda dice: picking("a b", "a  b"), "two options are the same"),
        (lambda dice: numeric(1 / 3), "to 2 decimals at most"),
        (lambda dice: numeric(float("nan")), "must be an int or a float"),
        (lambda dice: numeric(1, exhibit="text"), "an exhibit is made by"),
        (lambda dice: choice("?", right="a", wrong=["b"], working=""), "a list of pairs"),
        (lambda dice: "How many?", "must return `choice"),
        (lambda dice: numeric(1, " "), "has an empty prompt"),
        (lambda dice: numeric(1, "`{code}` or {size}?"), "shows {size} in its prompt"),
        (lambda dice: number("?", unit="a", right=1, wrong=[], working="So."), "no false belief"),
        (lambda dice: quiz.table(["A", "B"], ["ab", "cd"]), "each row of a table"),
        (lambda dice: quiz.table(["A", "B"], [[1, 2, 3]]), "as long as the header"),
        (lambda dice: quiz.transcript([("user", "Hi.")]), "a list of messages"),
        (lambda dice: dice.choice({"a", "b"}), "it must be in order"),
        (lambda dice: 1 / 0, "test_generators.py, line"),
    ],
)
def test_the_trial_names_each_kind_of_fault(write, said):
    assert said in " ".join(faults_of(made(write)))


def test_options_that_point_into_the_exhibit_are_in_order():
    variant = made(lambda dice: picking("Line 9", "Line 11", "Line 3")).variant("1")
    assert variant.options == ("Line 3", "Line 9", "Line 11") and variant.key == 1


def test_a_redraw_draws_other_values_and_a_fault_is_not_drawn_again():
    def even(dice):
        if (drawn := dice.randrange(100)) % 2:
            raise Redraw
        return numeric(drawn)

    assert {made(even).variant(str(seed)).key % 2 for seed in range(30)} == {0}
    with pytest.raises(GeneratorFault, match="raised KeyError"):
        made(lambda dice: {}["missing"]).variant("1")


def test_what_is_shown_is_the_same_whatever_the_key():
    first, second = numeric(3, wrong=4), numeric(5, wrong=6)
    assert first.shown() == second.shown()
    assert picking("a", "b").shown() == {
        "prompt": "Which?",
        "exhibit": None,
        "options": ["a", "b"],
        "unit": "",
    }


def test_a_review_says_what_an_answer_means():
    variant = number("?", unit="cats", right=0.3, wrong=[(1200, WRONG)], working="So.")
    assert variant.review(0.1 + 0.2) == quiz.Review(True, None, "0.3 cats", "0.3 cats", "So.")
    assert variant.review(1200) == quiz.Review(False, WRONG, "1,200 cats", "0.3 cats", "So.")
    assert variant.review(0.31).belief is None and not variant.review(0.31).right
    assert variant.review(1).said == "1"
    assert variant.review(None) == quiz.Review(False, None, "", "0.3 cats", "So.")


@pytest.mark.parametrize("answer", [True, "1", [1], float("nan"), float("inf"), 10**400])
def test_what_is_no_answer_is_refused(answer):
    assert not numeric(1).accepts(answer) and not picking("a", "b").accepts(answer)
    with pytest.raises(ValueError, match="is a number"):
        numeric(1).review(answer)


def test_an_option_is_known_only_by_its_place():
    assert [n for n in (-1, 0, 1, 1.0, 2) if picking("a", "b").accepts(n)] == [0, 1]


def test_a_stored_question_that_is_damaged_or_newer_is_not_read():
    stored = numeric(1).stored()
    with pytest.raises(NewerFormat):
        quiz.variant_from(stored | {"format": 2})
    with pytest.raises(ValueError, match="damaged"):
        quiz.variant_from(stored | {"mistakes": [1]})


@pytest.mark.parametrize(
    "exhibit",
    [quiz.code(HOSTILE), quiz.table([HOSTILE], [["a"]]), quiz.transcript([user(HOSTILE)])],
    ids=lambda exhibit: exhibit.kind,
)
def test_text_stays_text_in_html(exhibit):
    shown = numeric(1, f"`{HOSTILE}`\n\n{HOSTILE}", exhibit=exhibit).shown()
    page = BeautifulSoup(quiz.html_of(shown), "html.parser")
    assert not page.script and page.get_text().count(HOSTILE) == 3
