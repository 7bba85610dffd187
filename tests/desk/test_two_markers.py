"""Two markers, in two tabs of one browser, take random turns on one question."""

import random
from collections import Counter

import pytest

from readback.gradebook.database import writing
from readback.gradebook.tables import GRADE
from readback.marking.history import answer_history
from tests.support.browser import chromium, needs_browser
from tests.support.desk import Marker, answers, open_desk, pile

pytestmark = [pytest.mark.slow, needs_browser]
OPENINGS = ("Almost there", "Unclear", "2 things are missing", "-1 for units", "3rd line", "0/3 so")
OUTCOMES = {"saved", "refused", "Save mine instead", "Keep theirs", "undone", "not undone"}
OUTCOMES |= {"previewed", "reloaded", "names"}
FEWEST_TURNS, MOST_TURNS = 40, 300


def held(course):
    return {each.key: each.held for each in answers(course).values()}


def given(course):
    """What people gave, which no edit of the rubric changes."""
    return {key: (h.ticks, h.comment, h.by) for key, h in held(course).items()}


class Player(Marker):
    """`knew` is what the record had when they began on their card."""

    def __init__(self, context, address, name, course, dice, log):
        super().__init__(context, address, name)
        self.name, self.course, self.dice, self.log = name, course, dice, log
        self.knew, self.undoable, self.is_dirty = given(course), [], False

    @property
    def draft(self):
        fields = self.page.evaluate("[...new FormData(document.forms.marks)]")
        keys = [p.split(":")[0] for name, v in fields if name == "seen" for p in v.split()]
        ticks = tuple(sorted(int(value) for name, value in fields if name == "tick"))
        return sorted(keys), ticks, dict(fields)["comment"]

    @property
    def choices(self):
        """Each act, with its weight."""
        if not self.card.locator("#marks").count():
            return {"open": 2, "undo": len(self.undoable)}
        undo, reload = 6 if self.undoable else 0, 3 if self.is_dirty else 0.5
        usual = {"enter": 1 if self.is_dirty else 4, "save": 8, "edit_rubric": 2, "names": 2}
        return {**usual, "open": 1, "undo": undo, "reload": reload}

    def click(self, name):
        self.page.get_by_role("button", name=name).click()
        self.press()

    def begin(self):
        self.knew, self.is_dirty = given(self.course), False

    def open(self):
        keys = {student: each.key for student, each in answers(self.course).items()}
        wanted = self.dice.choice([("ada", "bo", "cy"), ("ada", "bo", "cy"), ("bo",), ("eve",)])
        address = self.page.url.partition("?")[0]
        self.page.goto(
            f"{address}?chapter=1&question=explain&keys={'+'.join(map(keys.get, wanted))}"
        )
        self.press()
        self.begin()
        self.undoable.clear()
        return "opened"

    def enter(self):
        self.page.get_by_label("Comment").fill("")
        self.press("Escape")
        if not self.draft[1] or self.dice.random() < 0.5:
            self.press(self.dice.choice([n for n in "123" if (int(n),) != self.draft[1]]), "Escape")
        keys, ticks, _ = self.draft
        sentence = f"{self.dice.choice(OPENINGS)} {self.dice.randrange(1000)}"
        self.page.keyboard.type(sentence)
        assert self.draft == (keys, ticks, sentence)
        self.is_dirty = True
        return "entered"

    def save(self):
        if not self.draft[1]:
            self.enter()
        (keys, ticks, comment), before = self.draft, given(self.course)
        on_screen, outcome = self.card.inner_text(), "saved"
        if self.page.locator("#clash").is_hidden():
            self.press("Enter")
        else:
            self.press("Enter")
            assert given(self.course) == before
            outcome = self.dice.choice(["Save mine instead", "Keep theirs"])
            self.click(outcome)
        after = given(self.course)
        if "Not saved" in self.failed.inner_text():
            assert after == before and self.draft == (keys, ticks, comment)
            return "refused"
        changed = [key for key in keys if after[key] != before[key]]
        if outcome == "Keep theirs":
            keys = changed
        if outcome != "Save mine instead":
            assert all(before[key] == self.knew[key] for key in keys)
        for _, said, by in filter(any, map(before.get, keys)):
            assert f"{by} gave" in on_screen and said in on_screen
        assert after == before | dict.fromkeys(keys, (ticks, comment, self.name))
        if "Saved" in self.saved.inner_text():
            self.undoable.append(({k: before[k] for k in keys}, {k: after[k] for k in keys}))
            self.log.update((key, self.name) for key in changed)
        self.begin()
        return outcome

    def undo(self):
        (was, mine), before = self.undoable.pop(), given(self.course)
        self.press("Escape", "Control+z")
        is_theirs = mine.items() <= before.items()
        assert given(self.course) == (before | was if is_theirs else before)
        assert is_theirs or "Not undone" in self.failed.inner_text()
        self.begin()
        return "undone" if is_theirs else "not undone"

    def edit_rubric(self):
        before, draft, item = held(self.course), self.draft, self.dice.randint(1, 3)
        points = self.page.get_by_label(f"Points of item {item}")
        self.page.get_by_text("Edit the rubric").click()
        points.fill(
            self.dice.choice([p for p in ("0.25", "0.5", "1") if p != points.input_value()])
        )
        self.click("Save the rubric")
        assert held(self.course) == before
        shown = self.card.locator("#reached td.n").all_inner_texts()
        if shown:
            self.click("Save it, with these changes")
        after = held(self.course)
        changed = [key for key in sorted(before) if before[key] != after[key]]
        assert shown == [f"{before[key].score:g} → {after[key].score:g}" for key in changed]
        assert self.draft == draft
        return "previewed" if shown else "edited"

    def reload(self):
        draft = self.draft
        self.page.reload()
        self.press()
        self.undoable.clear()
        if not self.is_dirty:
            self.begin()
            return "opened"
        assert self.draft == draft
        return "reloaded"

    def names(self):
        draft = self.draft
        self.page.get_by_label("Show names").click()
        self.press()
        assert self.draft == draft
        return "names"


@pytest.mark.parametrize("seed", [3])
def test_no_mark_or_comment_is_lost_or_changed_unseen(root, course, seed):
    dice, log, outcomes = random.Random(seed), Counter(), Counter()
    with writing(course) as db:  # Answers are dealt in the order of their keys.
        for number, answer in enumerate(sorted(held(course).values(), key=lambda h: h.student)):
            db.execute(GRADE.update().filter_by(id=answer.key).values(id=f"{number:032}"))
    with open_desk(root) as address, chromium(1400, 1400) as page:
        context = page.context.browser.new_context(viewport=page.viewport_size)
        players = [Player(context, address, name, course, dice, log) for name in ("Ann", "Bob")]
        for player in players:
            player.page.on("dialog", lambda dialog: dialog.accept())
            player.open()
        while outcomes.total() < FEWEST_TURNS or OUTCOMES - outcomes.keys():
            assert outcomes.total() < MOST_TURNS
            player, before = dice.choice(players), given(course)
            acts = player.choices
            (act,) = dice.choices([*acts], [*acts.values()])
            outcomes[getattr(player, act)()] += 1
            assert act in ("save", "undo") or given(course) == before
    print(outcomes)
    in_history = Counter(
        (answer.key, event.by)
        for student, answer in answers(course).items()
        for event in answer_history(course, pile(course).question, student)
        if event.kind == "mark"
    )
    assert log <= in_history and log.keys() == in_history.keys()
