"""The exercise `trim`."""

from random import Random

from lab._model.messages import user
from lab.chapters.ch06_the_window.exercises.trials import PROBES, Trial, size, transcript, trial
from lab.checking import Case, Comparison, Findings, Task, compare_messages, differ, samples

STUB = '''\
def trim(system, messages, budget):
    """The longest recent run of `messages` that fits `budget` tokens, as a new list."""
    # This runs, but it trusts that everything fits. Mend it.
    return list(messages)'''

HINTS = (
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
)

COOK = "You help a home cook. Answer briefly, in metric units, and never suggest a takeaway."

TASK = Task("trim", stub=STUB, hints=HINTS, seen=Trial, steps=5_000)


@TASK.check(
    "longest-fit",
    system=COOK,
    texts=[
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
)
def longest_fit(system: str, texts: list[str]) -> list[Case]:
    """It keeps as much of the end of the chat as fits, right up to the last token."""
    chat = transcript(texts)
    edges = [size(system, chat[at:]) for at in range(0, len(chat), 2)]
    budgets = [edge - less for edge in edges for less in (0, 1)][:-1]
    return [trial(system, chat, budget) for budget in (10 * edges[0], *budgets)] + PROBES


@TASK.check(
    "user-first",
    system=COOK,
    roles="uauuaauau",
    texts=[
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
)
def user_first(system: str, roles: str, texts: list[str]) -> list[Case]:
    """The result begins with a user message, even when the roles do not take turns."""
    chat = transcript(texts, roles)
    return [trial(system, chat, size(system, chat[at:]) + 2) for at in range(len(chat))] + PROBES


@TASK.check(
    "new-list", system=COOK, texts=["Rice?", "Rinse it.", "And then?", "Boil it.", "Lid on?"]
)
def new_list(system: str, texts: list[str]) -> list[Case]:
    """What fits comes back in a new list, and the caller's list is left as it was."""
    chat = transcript(texts)
    budgets = (size(system, chat) + 50, size(system, chat[-3:]) + 2, size(system, chat[-1:]) - 2)
    return [trial(system, chat, budget, lenient=True) for budget in budgets] + PROBES


@TASK.check(
    "too-big",
    system=COOK,
    texts=["Hello.", "Hello."],
    question="Can I make a soufflé the night before, carry it across town on the bus, and warm it "
    "up again when I get there?",
)
def too_big(system: str, texts: list[str], question: str) -> list[Case]:
    """It raises `ValueError` when even the newest question does not fit, and only then."""
    chat, needed = transcript([*texts, question]), size(system, [user(question)])
    edges = [trial(system, run, needed - less) for run in (chat, chat[-1:]) for less in (1, 0)]
    return [*edges, trial(system, chat, size(system, []) - 1), *PROBES]


@TASK.generate("user-first", count=16)
def any_chat(random: Random) -> Case:
    first, last = (samples.message(random, "user") for _ in range(2))
    system, chat = samples.text(random), [first, *samples.transcript(random), last]
    edge = size(system, chat[random.randrange(len(chat)) :])
    return trial(system, chat, max(edge + random.choice([-3, 2]), size(system, [last]) + 2))


@TASK.expect
def expect(seen: Trial) -> Findings:
    sound = seen.impossible or seen.fits
    holds = {
        "longest-fit": sound and not seen.short,
        "user-first": sound and not seen.short and seen.user_first,
        "new-list": sound and not seen.changed and not seen.same,
        "too-big": sound,
    }
    if not holds[seen.check]:
        yield about_result(seen)
        yield from seen.changes()
        yield differ(bool(seen.same), False, "result is messages", "It should be")
        if seen.error and not seen.impossible:
            yield Comparison("It raised", (seen.error["type"],), "It should", ("return a list",))


def about_result(seen: Trial) -> Comparison | None:
    """What came back, beside the rule that it breaks."""
    if seen.error or seen.impossible:
        return None
    returned = "It returned"
    if seen.count:
        returned += f" ({seen.size_of_last(seen.count)} tokens)"
    lines = compare_messages(returned, seen.result, "It should be the end of this chat", seen.chat)
    if seen.over:
        return Comparison(returned, lines.got, "It should come to", (f"{seen.budget} at most",))
    if seen.short:
        label = f"This fits too ({seen.size_of_last(seen.one_turn_more)} tokens)"
        return compare_messages(returned, seen.result, label, seen.chat[-seen.one_turn_more :])
    if seen.count and not seen.user_first:
        return Comparison("It begins with", lines.got[:1], "It should begin with", ("user -> …",))
    return None if seen.count else lines


@TASK.mistake("endless", stopped=True)
def endless(seen: Trial) -> bool:
    """The loop never ends.

    An empty list still renders as a request, with the system text in it, so dropping messages may
    never be enough. Make sure that each pass drops something, and stop when none are left.
    """
    return True


@TASK.mistake("wrong-error")
def wrong_error(seen: Trial) -> bool:
    """The error is not a `ValueError`.

    The caller will be waiting for that one. Notice for yourself when the messages have run out,
    before anything looks inside an empty list, and `raise ValueError(...)`.
    """
    other = bool(seen.error) and not seen.raised("ValueError")
    return seen.impossible and other and seen.probes["long messages"].fits


@TASK.mistake("not-raised")
def not_raised(seen: Trial) -> bool:
    """Nothing fits, and no error is raised.

    Whatever you return, the caller will try to send. Printing or returning a complaint does not
    stop that: `raise ValueError(...)` does.
    """
    quiet = not seen.error and not seen.gave_messages
    return seen.impossible and quiet and seen.probes["one to spare"].fits


@TASK.mistake("not-a-list")
def not_a_list(seen: Trial) -> bool:
    """What comes back is not a list of messages.

    The caller passes it straight to `complete`. The rendered text and its size are only for
    measuring, and the system text travels separately. `return` the messages themselves.
    """
    return not seen.error and None in seen.kept


@TASK.mistake("reversed")
def reversed(seen: Trial) -> bool:
    """The messages come back newest first.

    The model would read the chat backwards. If you collect them from the end, turn them round again
    before you return them.
    """
    backwards = seen.kept[::-1] == seen.given[-len(seen.kept) :]
    return not seen.count and backwards


@TASK.mistake("text-changed")
def text_changed(seen: Trial) -> bool:
    """A message comes back that was not in the chat.

    Keep each message whole or leave it out, and add none of your own. Half a question can mean
    something quite different.
    """
    return seen.gave_messages and any(each not in seen.given for each in seen.kept)


@TASK.mistake("newest-dropped")
def newest_dropped(seen: Trial) -> bool:
    """The newest question is dropped.

    It is the one message that the model has to see. Take messages off the start of the list, where
    the oldest are, and never off the end.
    """
    return not seen.error and seen.kept[-1:] != seen.given[-1:]


@TASK.mistake("gap")
def gap(seen: Trial) -> bool:
    """The messages that you keep are not one unbroken run.

    With a hole in the chat, a reply can seem to answer the wrong question. Once a message is left
    out, everything before it goes too, however small. The rest keep their order.
    """
    return not seen.error and not seen.count


@TASK.mistake("nothing-dropped")
def nothing_dropped(seen: Trial) -> bool:
    """The whole chat comes back, though it is over the budget.

    Measure the request with `count_tokens(render_request(...))`, and return less of the chat when
    that is more than `budget`.
    """
    return seen.over and seen.whole and all(probe.whole for probe in seen.probes.values())


@TASK.mistake("cut-once")
def cut_once(seen: Trial) -> bool:
    """The dropping stops after one go.

    Losing the oldest turn may not be enough. Measure again after each cut, and carry on until the
    request fits.
    """
    long = seen.probes["long messages"]
    nibbled = long.over and len(long.given) - long.count in (1, 2)
    return seen.over and nibbled and seen.probes["one to spare"].whole


@TASK.mistake("counts-messages")
def counts_messages(seen: Trial) -> bool:
    """You count messages, not tokens.

    The same number come back whether they are single letters or whole paragraphs. The budget is in
    tokens, so measure the rendered request.
    """
    long = seen.probes["long messages"]
    return seen.misjudged and long.over and long.count == seen.probes["one to spare"].count


@TASK.mistake("counts-characters")
def counts_characters(seen: Trial) -> bool:
    """You count characters, not tokens.

    That makes every request look four times its size. Use `count_tokens` on the rendered request,
    not `len`.
    """
    turns_on_characters = (
        seen.probes["characters"].whole and not seen.probes["too few characters"].whole
    )
    return seen.misjudged and turns_on_characters


@TASK.mistake("words-only")
def words_only(seen: Trial) -> bool:
    """Your count leaves out the wrapping round each message.

    Roles, braces and quotes take up room too, and in a short message they are most of it. Count the
    text that `render_request` gives you.
    """
    return (
        seen.over
        and seen.probes["room for the words"].whole
        and not seen.probes["long messages"].whole
    )


@TASK.mistake("system-not-counted")
def system_not_counted(seen: Trial) -> bool:
    """The system text that you are given is not counted.

    It goes in every request and takes its share of the budget. Render with the `system` argument:
    not with an empty string, and not with `SYSTEM`, which may be a different text.
    """
    long = seen.probes["long system text"]
    return seen.misjudged and long.over and long.count == seen.probes["one to spare"].count


@TASK.mistake("exact-fit-refused")
def exact_fit_refused(seen: Trial) -> bool:
    """A request that fits exactly is turned down.

    A request of exactly `budget` tokens fits. Look for a `<` that should be `<=`, a `>=` that
    should be `>`, or a count that is one too high.
    """
    exact = seen.size_of_last(seen.one_turn_more) == seen.budget
    picky = seen.probes["one to spare"].whole and not seen.probes["exact"].whole
    return (seen.short or seen.gave_up) and exact and picky


@TASK.mistake("gives-up")
def gives_up(seen: Trial) -> bool:
    """`ValueError` is raised although the newest question fits.

    A chat that is too long is the ordinary case. Raise only after you have tried every shorter run,
    down to the question on its own. Measure the run each time, not the whole chat.
    """
    return seen.gave_up


@TASK.mistake("over-in-silence")
def over_in_silence(seen: Trial) -> bool:
    """The question does not fit, and is returned anyway.

    The caller will take it that the request fits, and a server will refuse it or cut it. Measure
    the last message too, and raise `ValueError` if it is still too much.
    """
    return seen.impossible and seen.count == 1


@TASK.mistake("over-budget")
def over_budget(seen: Trial) -> bool:
    """What you return is over the budget.

    Measure exactly the list that you are about to return, with the system text, in one
    `count_tokens(render_request(...))`. Add nothing to it afterwards.
    """
    return seen.over


@TASK.mistake("drops-too-much")
def drops_too_much(seen: Trial) -> bool:
    """More is dropped than has to be.

    A longer run fits too, and the model never hears what you leave out. Do not settle for a short
    run just because it fits. Keep no margin, do not assume that messages come in pairs, and measure
    a run as one request, not piece by piece.
    """
    return seen.short


@TASK.mistake("list-cut", anywhere=True)
def list_cut(seen: Trial) -> bool:
    """The caller's list is changed.

    That list is the app's only record of the chat. `pop`, `del` and `reverse` change it for good,
    so use them on a copy, or take a slice, which is a new list.
    """
    return seen.changed and seen.check == "new-list"


@TASK.mistake("assistant-first")
def assistant_first(seen: Trial) -> bool:
    """The result begins with a reply.

    Its question is gone, and a transcript has to begin with the user. Look at the role of the first
    message that you keep: the roles do not always take turns.
    """
    return seen.fits and not seen.user_first


@TASK.mistake("same-list")
def same_list(seen: Trial) -> bool:
    """When everything fits, you return the caller's own list.

    Anything done to the result would then be done to the transcript, but only in short chats, which
    makes a hard bug to find. Return a copy: `list(messages)` or a slice.
    """
    return bool(seen.same)
