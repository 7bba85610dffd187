"""The exercise `total_bill`."""

from math import isclose
from random import Random

from lab.chapters.ch03_the_bill.exercises import probing
from lab.chapters.ch03_the_bill.exercises.probing import HELPFUL, Metered
from lab.checking import Case, Task, Trace, is_number

STUB = '''\
def total_bill(system, messages, input_price, output_price):
    """What this transcript cost to make, in dollars. Prices are per million tokens."""
    # This runs, but it bills the finished chat once, at one price. Mend it.
    return count_tokens(render_request(system, messages)) * input_price / 1_000_000'''

HINTS = (
    "There are two meters: tokens read and tokens written. Which of them have you already "
    "written a function for?",
    "`sum` adds up the list from `turn_costs`. For the other meter, add up `count_output` of "
    "each message that the model wrote.",
    "Three steps.\n1. Tokens read: the sum of the calls.\n2. Tokens written: the sum over "
    'messages whose role is `"assistant"`.\n3. Multiply each by its own price, add the two, '
    "and divide the whole by a million.",
)

# At a dollar a token for one kind and nothing for the other, a bill is a count of that kind.
INPUT, OUTPUT = (1_000_000, 0), (0, 1_000_000)
PROBES = probing.probes(*INPUT) + probing.probes(*OUTPUT)
PROBE_TOKENS = {INPUT: 178, OUTPUT: 33}
# The weights that are due, in the order of the probe's parts.
READ = [3, 3, 2, 2, 1, 1, 0]
WRITTEN = [0, 0, 1, 0, 1, 0, 1]


def agrees(result: Trace, due: float) -> bool:
    return is_number(result) and isclose(result, due, abs_tol=1e-15)


class Bill(Metered):
    def weights(self, prices: tuple[int, int]) -> list[int | None]:
        """The weight of each part at these prices; all None unless this case gave a number."""
        usual = self.probed("usual", prices) if is_number(self.result) else None
        return [probing.weight(usual, self.probed(part, prices)) for part in probing.PROBE]

    def read(self, *parts: str) -> list[int | None]:
        return [self.weights(INPUT)[list(probing.PROBE).index(part)] for part in parts]

    def counts(self, prices: tuple[int, int], times: float = 1) -> bool:
        """Whether the probe's bill at these prices is right, or is so many times too much."""
        due = PROBE_TOKENS[prices] * times
        return is_number(self.result) and agrees(self.probed("usual", prices), due)

    def scaled(self, prices: tuple[int, int]) -> bool:
        return any(self.counts(prices, 10.0**power) for power in (-6, -3, -1, 1, 2, 3, 6))

    @property
    def sound(self) -> bool:
        return self.counts(INPUT) and self.counts(OUTPUT)


TASK = Task("total_bill", stub=STUB, hints=HINTS, seen=Bill)


@TASK.check(
    "output-bill",
    cases=[
        (HELPFUL, probing.GARDEN, (0, 2000), 0.06),
        ("Be brief.", probing.CAFE, (0, 125.5), 0.001255),
    ],
)
def output_bill(cases: Trace) -> list[Case]:
    """When input is free, the bill is each reply, once, at the output price."""
    return [
        Case((system, probing.messages_of(said), *prices), due)
        for system, said, prices, due in cases
    ] + PROBES


@TASK.check(
    "whole-bill",
    cases=[
        (HELPFUL, probing.GARDEN, (4, 20), 0.001264),
        ("Be brief.", probing.CAFE, (2.5, 0), 5.25e-05),
        (HELPFUL, [], (4, 20), 0.0),
        (HELPFUL, probing.UNANSWERED, (4, 20), 0.000316),
        (HELPFUL, probing.IN_A_ROW, (4, 20), 0.000764),
        (HELPFUL, probing.REPEATED, (4, 20), 0.000652),
    ],
)
def whole_bill(cases: Trace) -> list[Case]:
    """The bill is the input of every call and the output of every reply, in dollars."""
    return output_bill(cases)


@TASK.generate("whole-bill")
def any_chat(random: Random) -> Case:
    prices = random.sample([0, 0.075, 1.25, 3, 15], 2)
    return Case((*probing.any_request(random), *prices))


probing.declare_mistakes(TASK)


@TASK.mistake("not-a-number")
def not_a_number(seen: Bill) -> bool:
    """The result is not a single number.

    Return the dollars as a plain number, and leave the dollar sign to whoever prints it.
    """
    return seen.result is not None and not is_number(seen.result)


@TASK.mistake("half-converted")
def half_converted(seen: Bill) -> bool:
    """One half of the bill is in dollars, and the other is out by a power of ten.

    Both prices are for a million tokens. In `a + b / n`, only `b` is divided: check your brackets.
    """
    return any(seen.counts(a) and seen.scaled(b) for a, b in [(INPUT, OUTPUT), (OUTPUT, INPUT)])


@TASK.mistake("wrong-unit")
def wrong_unit(seen: Bill) -> bool:
    """The bill is out by a power of ten.

    Both prices are dollars for a million tokens, and the answer is in dollars.
    """
    return seen.scaled(INPUT) or seen.scaled(OUTPUT)


@TASK.mistake("prices-swapped")
def prices_swapped(seen: Bill) -> bool:
    """The two prices have changed places.

    `input_price` is for what the model reads, and `output_price` for what it writes.
    """
    return (seen.weights(INPUT), seen.weights(OUTPUT)) == (WRITTEN, READ)


@TASK.mistake("one-price")
def one_price(seen: Bill) -> bool:
    """Input and output are charged at the same price.

    Keep two counts, and multiply each by its own price before you add them.
    """
    both = [a + b for a, b in zip(READ, WRITTEN, strict=True)]
    return both in (seen.weights(INPUT), seen.weights(OUTPUT)) and seen.weights(OUTPUT) != WRITTEN


@TASK.mistake("billed-once")
def billed_once(seen: Bill) -> bool:
    """The first question is billed only once.

    It was read in every call. The input is the sum of all the calls, not the last. If you use
    `turn_costs`, get its checks passing first.
    """
    return seen.read("question 1") == [1]


@TASK.mistake("first-times-turns")
def first_times_turns(seen: Bill) -> bool:
    """Every call is priced like the first.

    Later requests are longer. Add up the size of each one. If you use `turn_costs`, get its checks
    passing first.
    """
    return seen.read("question 1", "question 2") == [3, 0]


@TASK.mistake("last-times-turns")
def last_times_turns(seen: Bill) -> bool:
    """Every call is priced like the last.

    Earlier requests were shorter. Add up the size of each one. If you use `turn_costs`, get its
    checks passing first.
    """
    return seen.read("question 3") == [3]


@TASK.mistake("system-left-out")
def system_left_out(seen: Bill) -> bool:
    """The system text that you were given is not billed.

    Pass on the argument `system`, which need not be `SYSTEM`. If you use `turn_costs`, get its
    checks passing first.
    """
    return seen.read("system", "question 1") == [0, 3]


@TASK.mistake("output-left-out")
def output_left_out(seen: Bill) -> bool:
    """Writing the replies is not billed.

    A reply is charged at `output_price` when it is written, as well as being input later.
    """
    return set(seen.weights(OUTPUT)) == {0}


@TASK.mistake("questions-as-output")
def questions_as_output(seen: Bill) -> bool:
    """The user's messages are billed as output.

    Output is what the model wrote. Count only the messages whose role is `"assistant"`.
    """
    return seen.weights(OUTPUT)[1] == 1


@TASK.mistake("reply-missed")
def reply_missed(seen: Bill) -> bool:
    """Some replies are missing from the output.

    Every reply was written once, the first and the last included. Add up all of them.
    """
    return 0 in seen.weights(OUTPUT)[2::2]


@TASK.mistake("output-miscounted")
def output_miscounted(seen: Bill) -> bool:
    """The replies are not measured as the stand-in measures them.

    It counts the JSON of a reply's content, not the bare words or the whole message.
    `count_output(reply)` does the same.
    """
    return seen.weights(OUTPUT) == WRITTEN and not seen.counts(OUTPUT)


@TASK.mistake("input-miscounted")
def input_miscounted(seen: Bill) -> bool:
    """The input tokens are miscounted.

    They are the sum of the numbers that `turn_costs` should give, and no more. If you use
    `turn_costs`, get its checks passing first.
    """
    return None not in seen.weights(INPUT) and not seen.counts(INPUT)


@TASK.mistake("rounded")
def rounded(seen: Bill) -> bool:
    """The bill is rounded.

    A short chat costs a fraction of a cent, and a million of them do not cost nothing. Use `/`, not
    `//`, and leave `round` for printing.
    """
    return seen.sound and any(agrees(seen.result, round(seen.want, n)) for n in range(9))


@TASK.mistake("pairs-assumed")
def pairs_assumed(seen: Bill) -> bool:
    """The bill goes wrong when the messages are not in pairs.

    Find the replies by their role, not by their place. If you use `turn_costs`, get its checks
    passing first.
    """
    return seen.sound and (seen.two_in_a_row("user") or seen.unanswered)


@TASK.mistake("repeats-confused")
def repeats_confused(seen: Bill) -> bool:
    """The bill goes wrong when the same words come up twice.

    Each reply had a call of its own, even if it repeats an earlier one. If you use `turn_costs`,
    get its checks passing first.
    """
    return seen.sound and seen.repeats
