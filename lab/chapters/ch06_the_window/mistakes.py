"""The ways in which `trim` goes wrong, each recognised by what it does."""

from lab.chapters.ch06_the_window.trials import Trial
from lab.checking import Signs

SIGNS = Signs[Trial]()


def _gave_up(trial: Trial) -> bool:
    return trial.raised("ValueError") and not trial.impossible


def _misjudged(trial: Trial) -> bool:
    return trial.over or trial.short or _gave_up(trial)


def _messages_came_back(trial: Trial) -> bool:
    return bool(trial.kept) and None not in trial.kept


@SIGNS.of(
    "endless",
    "The loop never ends.",
    "An empty list still renders as a request, with the system text in it, so dropping messages "
    "may never be enough. Make sure that each pass drops something, and stop when none are left.",
)
def _endless(trial: Trial) -> bool:
    return trial.raised("StillRunning")


@SIGNS.of(
    "wrong-error",
    "The error is not a `ValueError`.",
    "The caller will be waiting for that one. Notice for yourself when the messages have run "
    "out, before anything looks inside an empty list, and `raise ValueError(...)`.",
)
def _wrong_error(trial: Trial) -> bool:
    other = bool(trial.error) and not trial.raised("ValueError")
    return trial.impossible and other and trial.probes["long messages"].fits


@SIGNS.of(
    "not-raised",
    "Nothing fits, and no error is raised.",
    "Whatever you return, the caller will try to send. Printing or returning a complaint does "
    "not stop that: `raise ValueError(...)` does.",
)
def _not_raised(trial: Trial) -> bool:
    quiet = not trial.error and not _messages_came_back(trial)
    return trial.impossible and quiet and trial.probes["one to spare"].fits


@SIGNS.of(
    "not-a-list",
    "What comes back is not a list of messages.",
    "The caller passes it straight to `complete`. The rendered text and its size are only for "
    "measuring, and the system text travels separately. `return` the messages themselves.",
)
def _not_a_list(trial: Trial) -> bool:
    return not trial.error and None in trial.kept


@SIGNS.of(
    "reversed",
    "The messages come back newest first.",
    "The model would read the chat backwards. If you collect them from the end, turn them round "
    "again before you return them.",
)
def _reversed(trial: Trial) -> bool:
    backwards = trial.kept[::-1] == trial.given[-len(trial.kept) :]
    return not trial.count and backwards


@SIGNS.of(
    "text-changed",
    "A message comes back that was not in the chat.",
    "Keep each message whole or leave it out, and add none of your own. Half a question can "
    "mean something quite different.",
)
def _text_changed(trial: Trial) -> bool:
    return _messages_came_back(trial) and any(each not in trial.given for each in trial.kept)


@SIGNS.of(
    "newest-dropped",
    "The newest question is dropped.",
    "It is the one message that the model has to see. Take messages off the start of the list, "
    "where the oldest are, and never off the end.",
)
def _newest_dropped(trial: Trial) -> bool:
    return not trial.error and trial.kept[-1:] != trial.given[-1:]


@SIGNS.of(
    "gap",
    "The messages that you keep are not one unbroken run.",
    "With a hole in the chat, a reply can seem to answer the wrong question. Once a message is "
    "left out, everything before it goes too, however small. The rest keep their order.",
)
def _gap(trial: Trial) -> bool:
    return not trial.error and not trial.count


@SIGNS.of(
    "nothing-dropped",
    "The whole chat comes back, though it is over the budget.",
    "Measure the request with `count_tokens(render_request(...))`, and return less of the chat "
    "when that is more than `budget`.",
)
def _nothing_dropped(trial: Trial) -> bool:
    return trial.over and trial.whole and all(probe.whole for probe in trial.probes.values())


@SIGNS.of(
    "cut-once",
    "The dropping stops after one go.",
    "Losing the oldest turn may not be enough. Measure again after each cut, and carry on until "
    "the request fits.",
)
def _cut_once(trial: Trial) -> bool:
    long = trial.probes["long messages"]
    nibbled = long.over and len(long.given) - long.count in (1, 2)
    return trial.over and nibbled and trial.probes["one to spare"].whole


@SIGNS.of(
    "counts-messages",
    "You count messages, not tokens.",
    "The same number come back whether they are single letters or whole paragraphs. The budget "
    "is in tokens, so measure the rendered request.",
)
def _counts_messages(trial: Trial) -> bool:
    long = trial.probes["long messages"]
    return _misjudged(trial) and long.over and long.count == trial.probes["one to spare"].count


@SIGNS.of(
    "counts-characters",
    "You count characters, not tokens.",
    "That makes every request look four times its size. Use `count_tokens` on the rendered "
    "request, not `len`.",
)
def _counts_characters(trial: Trial) -> bool:
    turns_on_characters = (
        trial.probes["characters"].whole and not trial.probes["too few characters"].whole
    )
    return _misjudged(trial) and turns_on_characters


@SIGNS.of(
    "words-only",
    "Your count leaves out the wrapping round each message.",
    "Roles, braces and quotes take up room too, and in a short message they are most of it. "
    "Count the text that `render_request` gives you.",
)
def _words_only(trial: Trial) -> bool:
    return (
        trial.over
        and trial.probes["room for the words"].whole
        and not trial.probes["long messages"].whole
    )


@SIGNS.of(
    "system-not-counted",
    "The system text that you are given is not counted.",
    "It goes in every request and takes its share of the budget. Render with the `system` "
    "argument: not with an empty string, and not with `SYSTEM`, which may be a different text.",
)
def _system_not_counted(trial: Trial) -> bool:
    long = trial.probes["long system text"]
    return _misjudged(trial) and long.over and long.count == trial.probes["one to spare"].count


@SIGNS.of(
    "exact-fit-refused",
    "A request that fits exactly is turned down.",
    "A request of exactly `budget` tokens fits. Look for a `<` that should be `<=`, a `>=` that "
    "should be `>`, or a count that is one too high.",
)
def _exact_fit_refused(trial: Trial) -> bool:
    exact = trial.size_of_last(trial.one_turn_more) == trial.plan.budget
    picky = trial.probes["one to spare"].whole and not trial.probes["exact"].whole
    return (trial.short or _gave_up(trial)) and exact and picky


@SIGNS.of(
    "gives-up",
    "`ValueError` is raised although the newest question fits.",
    "A chat that is too long is the ordinary case. Raise only after you have tried every "
    "shorter run, down to the question on its own. Measure the run each time, not the whole chat.",
)
def _gives_up(trial: Trial) -> bool:
    return _gave_up(trial)


@SIGNS.of(
    "over-in-silence",
    "The question does not fit, and is returned anyway.",
    "The caller will take it that the request fits, and a server will refuse it or cut it. "
    "Measure the last message too, and raise `ValueError` if it is still too much.",
)
def _over_in_silence(trial: Trial) -> bool:
    return trial.impossible and trial.count == 1


@SIGNS.of(
    "over-budget",
    "What you return is over the budget.",
    "Measure exactly the list that you are about to return, with the system text, in one "
    "`count_tokens(render_request(...))`. Add nothing to it afterwards.",
)
def _over_budget(trial: Trial) -> bool:
    return trial.over


@SIGNS.of(
    "drops-too-much",
    "More is dropped than has to be.",
    "A longer run fits too, and the model never hears what you leave out. Do not settle for a "
    "short run just because it fits. Keep no margin, do not assume that messages come in pairs, "
    "and measure a run as one request, not piece by piece.",
)
def _drops_too_much(trial: Trial) -> bool:
    return trial.short


@SIGNS.of(
    "list-cut",
    "The caller's list is changed.",
    "That list is the app's only record of the chat. `pop`, `del` and `reverse` change it for "
    "good, so use them on a copy, or take a slice, which is a new list.",
)
def _list_cut(trial: Trial) -> bool:
    return trial.list_changed and (trial.user_first or trial.impossible)


@SIGNS.of(
    "assistant-first",
    "The result begins with a reply.",
    "Its question is gone, and a transcript has to begin with the user. Look at the role of the "
    "first message that you keep: the roles do not always take turns.",
)
def _assistant_first(trial: Trial) -> bool:
    return trial.fits and not trial.user_first


@SIGNS.of(
    "same-list",
    "When everything fits, you return the caller's own list.",
    "Anything done to the result would then be done to the transcript, but only in short chats, "
    "which makes a hard bug to find. Return a copy: `list(messages)` or a slice.",
)
def _same_list(trial: Trial) -> bool:
    return trial.same
