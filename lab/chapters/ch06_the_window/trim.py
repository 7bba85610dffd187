"""The exercise `trim`: its stub, checks and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch06_the_window.mistakes import SIGNS
from lab.chapters.ch06_the_window.trials import Plan, Trial, play, read, size, transcript
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Trace,
    compare_messages,
    compare_values,
    crashed,
)
from lab.messages import user

STUB = '''\
def trim(system, messages, budget):
    """The longest recent run of `messages` that fits `budget` tokens, as a new list."""
    # This runs, but it trusts that everything fits. Mend it.
    return list(messages)'''

COOK = "You help a home cook. Answer briefly, in metric units, and never suggest a takeaway."


def around_each_question(system: str, texts: list[str]) -> list[Plan]:
    """Budgets that the run from each user message fills exactly, and misses by one token."""
    chat = transcript("ua" * (len(texts) // 2) + "u", texts)
    edges = [size(system, chat[at:]) for at in range(0, len(chat), 2)]
    budgets = [edge - less for edge in edges for less in (0, 1)][:-1]
    return [Plan(system, chat, budget) for budget in (10 * edges[0], *budgets)]


def from_each_message(system: str, roles: str, texts: list[str]) -> list[Plan]:
    """Budgets with a little to spare for the run from each message, whoever wrote it."""
    chat = transcript(roles, texts)
    return [Plan(system, chat, size(system, chat[at:]) + 2) for at in range(len(chat))]


def all_some_and_none(system: str, texts: list[str]) -> list[Plan]:
    """Budgets with room for everything, for a little, and for nothing."""
    chat = transcript("ua" * (len(texts) // 2) + "u", texts)
    budgets = (size(system, chat) + 50, size(system, chat[-3:]) + 2, size(system, chat[-1:]) - 2)
    return [Plan(system, chat, budget) for budget in budgets]


def tight_corners(system: str, texts: list[str], question: str) -> list[Plan]:
    """A question that misses by one token or just fits, and a system text that is too long."""
    chat = [*transcript("ua" * (len(texts) // 2), texts), user(question)]
    needed = size(system, chat[-1:])
    return [
        Plan(system, chat, needed - 1),
        Plan(system, chat, needed),
        Plan(system, chat[-1:], needed - 1),
        Plan(system, chat[-1:], needed),
        Plan(system, chat, size(system, []) - 1),
    ]


def keeps_most(trial: Trial) -> bool:
    return trial.fits and not trial.short


def begins_well(trial: Trial) -> bool:
    return keeps_most(trial) and trial.user_first


def leaves_list_alone(trial: Trial) -> bool:
    return (trial.impossible or trial.fits) and not trial.list_changed and not trial.same


def says_when_it_cannot(trial: Trial) -> bool:
    return trial.raised("ValueError") if trial.impossible else trial.fits


def about_result(trial: Trial) -> list[Comparison]:
    """What came back, beside the rule that it breaks."""
    chat, budget = trial.plan.messages, trial.plan.budget
    if trial.error:
        return []
    returned = "It returned"
    if trial.count:
        returned += f" ({trial.size_of_last(trial.count)} tokens)"
    lines = compare_messages(returned, trial.result, "It should be the end of this chat", chat)
    if trial.impossible:
        return [Comparison(returned, lines.got, "It should raise", ("ValueError",))]
    if trial.over:
        return [Comparison(returned, lines.got, "It should come to", (f"{budget} tokens at most",))]
    if trial.short:
        more = trial.one_turn_more
        label = f"This fits too ({trial.size_of_last(more)} tokens)"
        return [compare_messages(returned, trial.result, label, chat[-more:])]
    if not trial.count:
        return [lines]
    if not trial.user_first:
        return [Comparison("It begins with", lines.got[:1], "It should begin with", ("user -> …",))]
    return []


def failure(trial: Trial) -> Failure:
    system, chat, budget = trial.plan
    shown = about_result(trial)
    if trial.list_changed:
        shown.append(
            compare_messages("Afterwards the list held", trial.after, "It should still hold", chat)
        )
    elif trial.same:
        shown.append(compare_values(True, False, "result is messages", "It should be"))
    situation = (
        f"The budget was {budget} tokens. With this check's system text, the whole chat comes to "
        f"{size(system, chat)} and the newest question alone to {trial.size_of_last(1)}."
    )
    return Failure(SIGNS.diagnose(trial), situation, tuple(shown), crashed(trial.error))


def check(
    name: str,
    sentence: str,
    plans: Callable[..., list[Plan]],
    holds: Callable[[Trial], bool],
    values: dict[str, Any],
) -> Check:
    """A check that makes the planned calls, and passes when something holds of each."""

    def scenario(code: Callable[..., Any], **chosen: Any) -> Trace:
        return play(code, plans(**chosen))

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        trials = read(trace, plans(**chosen))
        return next((failure(trial) for trial in trials if not holds(trial)), None)

    return Check(name, sentence, scenario, verdict, values)


TRIM = Exercise(
    name="trim",
    stub=STUB,
    checks=(
        check(
            "longest-fit",
            "It keeps as much of the end of the chat as fits, right up to the last token.",
            around_each_question,
            keeps_most,
            {
                "system": COOK,
                "texts": [
                    "My name is Ada.",
                    "Hello, Ada.",
                    "Go on.",
                    "With what?",
                    "I have leeks, potatoes, half an onion, some tired celery, a pint of milk, "
                    "the heel of a loaf and a jar of something that my aunt made last autumn.",
                    "Make soup.",
                    "Go on.",
                    "Leave out the jar.",
                    "How long will it take?",
                ],
            },
        ),
        check(
            "user-first",
            "The result begins with a user message, even when the roles do not take turns.",
            from_each_message,
            begins_well,
            {
                "system": COOK,
                "roles": "uauuaauau",
                "texts": [
                    "Is it done?",
                    "Try a skewer.",
                    "It came out wet.",
                    "Very wet.",
                    "Ten more minutes.",
                    "Cover it with foil.",
                    "Now it is black.",
                    "Ice it.",
                    "With what?",
                ],
            },
        ),
        check(
            "new-list",
            "What fits comes back in a new list, and the caller's list is left as it was.",
            all_some_and_none,
            leaves_list_alone,
            {"system": COOK, "texts": ["Rice?", "Rinse it.", "And then?", "Boil it.", "Lid on?"]},
        ),
        check(
            "too-big",
            "It raises `ValueError` when even the newest question does not fit, and only then.",
            tight_corners,
            says_when_it_cannot,
            {
                "system": COOK,
                "texts": ["Hello.", "Hello."],
                "question": "Can I make a soufflé the night before, carry it across town on the "
                "bus, and warm it up again when I get there?",
            },
        ),
    ),
    hints=(
        "Every possible answer is `messages[start:]` for some `start`, so your job is to choose "
        "one number. Look at the slider again: which two things are true of the place where the "
        "kept part begins?",
        "Try the places in order, oldest first. The first one that will do gives the longest run, "
        "so you can return at once. A slice is already a new list. What does it mean if you get "
        "to the end without returning?",
        "1. Loop `start` over the positions in `messages`.\n"
        "2. Take the slice from `start` to the end, and measure it together with `system`.\n"
        "3. If its first message has the role `user` and its size is at most `budget`, return it.\n"
        "4. After the loop, and not inside it, raise the error.",
    ),
)
