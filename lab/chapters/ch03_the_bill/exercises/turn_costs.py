"""The exercise `turn_costs`."""

from random import Random

from lab.chapters.ch03_the_bill.exercises import probing
from lab.chapters.ch03_the_bill.exercises.probing import HELPFUL, Metered
from lab.checking import Case, Task, Trace, is_number

STUB = '''\
def turn_costs(system, messages):
    """The input tokens of each call that made this transcript."""
    # This runs, but it believes that you pay once for what you type. Mend it.
    return [count_tokens(text_of(message)) for message in messages if message["role"] == "user"]'''

HINTS = (
    "Write a three-turn chat on paper and put a finger on the second reply. What had the "
    "model been sent when it wrote that?",
    "`for at, message in enumerate(messages)` gives you each message with its index. A slice "
    "that ends at an index holds everything before it, and not the item itself.",
    "Start with an empty list and go through the messages. Whenever the role is "
    '`"assistant"`, slice off what came before, render that with `system`, count it and '
    "append the count. Return the list after the loop.",
)

PROBES = probing.probes()
PROBE_COSTS = [26, 59, 93]


class Costs(Metered):
    @property
    def numbers(self) -> int | None:
        """How many numbers came back for the probe's three calls."""
        usual = self.probed()
        listed = isinstance(usual, list) and all(map(is_number, usual))
        return len(usual) if listed and not self.error else None

    def weights(self, part: str) -> list[int | None]:
        """This part's weight in each number that comes back."""
        answers = (x if isinstance(x, list) else [x] for x in (self.probed(), self.probed(part)))
        return [] if self.error else list(map(probing.weight, *answers))

    @property
    def sound(self) -> bool:
        """Whether an ordinary chat comes out right, and this one gave a list."""
        return self.probed() == PROBE_COSTS and isinstance(self.result, list)


TASK = Task("turn_costs", stub=STUB, hints=HINTS, seen=Costs)


@TASK.check(
    "each-call", cases=[(HELPFUL, probing.GARDEN, [26, 56, 84]), ("Be brief.", probing.CAFE, [21])]
)
def each_call(cases: Trace) -> list[Case]:
    """Each call is billed for the system text and all that came before its reply."""
    return [Case((system, probing.messages_of(said)), due) for system, said, due in cases] + PROBES


@TASK.check(
    "odd-transcripts",
    cases=[
        (HELPFUL, [], []),
        (HELPFUL, probing.UNANSWERED, [24]),
        (HELPFUL, probing.IN_A_ROW, [35, 61]),
        (HELPFUL, probing.REPEATED, [23, 50]),
        (HELPFUL, probing.TWO_REPLIES, [25, 42]),
    ],
)
def odd_transcripts(cases: Trace) -> list[Case]:
    """Empty, unanswered, two in a row or repeated: there is one call for each reply."""
    return each_call(cases)


@TASK.generate("odd-transcripts")
def any_chat(random: Random) -> Case:
    return Case(probing.any_request(random))


probing.declare_mistakes(TASK)


@TASK.mistake("last-only")
def last_only(seen: Costs) -> bool:
    """The chat is counted once, as a single request.

    The earlier calls were billed too. Return a list with one number for each reply.
    """
    return seen.weights("question 1") == seen.weights("question 3") == [1]


@TASK.mistake("one-number")
def one_number(seen: Costs) -> bool:
    """You return one number.

    The caller wants to see the calls one by one. Return the list, and leave the adding to them.
    """
    return is_number(seen.result) and is_number(seen.probed())


@TASK.mistake("first-only")
def first_only(seen: Costs) -> bool:
    """Only the first call is counted.

    A `return` inside a loop ends the function on its first pass. Return after the loop.
    """
    return (seen.weights("question 1"), seen.weights("question 3")) == ([1], [0])


@TASK.mistake("every-message")
def every_message(seen: Costs) -> bool:
    """There is a number for every message.

    A question and its reply share one call. Count a call only where you find a reply.
    """
    return seen.numbers == 6


@TASK.mistake("call-count")
def call_count(seen: Costs) -> bool:
    """The number of calls is off by one.

    There are exactly as many calls as replies. Check where your loop starts and stops.
    """
    return seen.numbers in (2, 4)


@TASK.mistake("characters")
def characters(seen: Costs) -> bool:
    """You count characters.

    The bill is in tokens. Use `count_tokens` in place of `len`.
    """
    return 4 in seen.weights("question 1")


@TASK.mistake("first-repeated")
def first_repeated(seen: Costs) -> bool:
    """Every call is given the size of the first.

    Each request is longer than the one before, so each needs a count of its own.
    """
    return (seen.weights("question 1"), seen.weights("question 2")) == ([1, 1, 1], [0, 0, 0])


@TASK.mistake("last-repeated")
def last_repeated(seen: Costs) -> bool:
    """Every call is given the size of the finished chat.

    An early call could not read what had not been said yet. Count only what came before each reply.
    """
    return seen.weights("question 3") == [1, 1, 1]


@TASK.mistake("paid-once")
def paid_once(seen: Costs) -> bool:
    """Each message is counted in one call only.

    The first question was sent again in every later call. A call reads all that comes before its
    reply.
    """
    return seen.weights("question 1") == [1, 0, 0]


@TASK.mistake("running-total")
def running_total(seen: Costs) -> bool:
    """Earlier messages are counted more than once in a call.

    Each number is for one request, which holds each message once. Do not add the earlier calls on
    top.
    """
    return seen.weights("question 1") == [1, 2, 3]


@TASK.mistake("system-left-out")
def system_left_out(seen: Costs) -> bool:
    """The system text that you were given is not in every count.

    It goes out with every call. Use the argument `system`, which need not be `SYSTEM`.
    """
    return 0 in seen.weights("system")


@TASK.mistake("question-left-out")
def question_left_out(seen: Costs) -> bool:
    """Each request stops short of its own question.

    The model read the question before it replied. A slice leaves out the index that it ends on, so
    check for an off-by-one.
    """
    return seen.weights("question 1") == [0, 1, 1]


@TASK.mistake("replies-left-out")
def replies_left_out(seen: Costs) -> bool:
    """Earlier replies are not counted.

    Once a reply is in the list, it is sent and billed as input like any other message.
    """
    return seen.weights("reply 1") == [0, 0, 0]


@TASK.mistake("own-reply")
def own_reply(seen: Costs) -> bool:
    """Each call is billed for reading its own reply.

    That reply did not exist when the request was sent. Stop one message earlier.
    """
    return seen.weights("reply 1") == [1, 1, 1]


@TASK.mistake("not-rendered")
def not_rendered(seen: Costs) -> bool:
    """The right messages are counted, but not as one rendered request.

    The roles, quotes and braces are billed too, and the count is rounded once for the call. Give
    `count_tokens` the whole of what `render_request` returns.
    """
    always = seen.weights("system") == seen.weights("question 1") == [1, 1, 1]
    later = seen.weights("reply 1") == seen.weights("question 2") == [0, 1, 1]
    return always and later and seen.probed() != PROBE_COSTS


@TASK.mistake("unanswered-billed")
def unanswered_billed(seen: Costs) -> bool:
    """A question with no reply is counted as a call.

    Only a reply shows that a call was made. Go by the replies, not the questions.
    """
    return seen.sound and seen.unanswered and len(seen.result) > len(seen.want)


@TASK.mistake("pairs-assumed")
def pairs_assumed(seen: Costs) -> bool:
    """Two user messages in a row throw the count out.

    They went out together, in one call. Find the replies by their role, not by their place.
    """
    return seen.sound and seen.two_in_a_row("user")


@TASK.mistake("replies-in-a-row")
def replies_in_a_row(seen: Costs) -> bool:
    """Two replies in a row throw the count out.

    Every reply had a call of its own, whatever came just before it. Go by its role alone.
    """
    return seen.sound and seen.two_in_a_row("assistant")


@TASK.mistake("repeats-confused")
def repeats_confused(seen: Costs) -> bool:
    """Two messages with the same words are taken for one.

    `messages.index(...)` finds the first that is equal. `enumerate` tells you where you are.
    """
    return seen.sound and seen.repeats
