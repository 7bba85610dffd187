"""The exercise `turns_until_full`."""

from random import Random

from lab.checking import Case, Seen, Task, Trace, is_number

STUB = '''\
def turns_until_full(window, start, per_turn, reply_room):
    """How many turns fit in the window, each with room for its reply."""
    # This runs, but it thinks that the window holds nothing but new turns. Mend it.
    return window // per_turn'''

HINTS = (
    "Work the example by hand. Write down the input of turn 1, turn 2 and so on, and beside "
    "each the room for its reply. Where do you stop?",
    "A `while` loop can do what you did by hand. It needs two variables: the size of the "
    "next call, and the number of turns that have fitted so far.",
    "Begin with a size of `start` and a count of 0. For as long as the size and `reply_room` "
    "together are no more than `window`, add one to the count and `per_turn` to the size. "
    "Then return the count.",
)

# One chat, then the same with one argument changed. If the answer stays put, that one is unused.
PROBES = [
    Case((5000, 730, 100, 420), about="usual", probe=True),
    Case((5000, 2730, 100, 420), about="start", probe=True),
    Case((5000, 730, 1700, 420), about="per_turn", probe=True),
    Case((5000, 730, 100, 2420), about="reply_room", probe=True),
]
PROBE_TURNS = 39


class Turns(Seen):
    def probed(self, changed: str = "usual") -> Trace:
        """A probe's result; None unless this case gave a number."""
        result = next(each.result for each in self.all if each.case.about == changed)
        return result if is_number(self.result) else None

    def ignores(self, argument: str) -> bool:
        return self.probed() not in (None, PROBE_TURNS) and self.probed(argument) == self.probed()


TASK = Task("turns_until_full", stub=STUB, hints=HINTS, seen=Turns)


@TASK.check(
    "turns-that-fit",
    cases=[((1000, 300, 200, 150), 3), ((8000, 1380, 1060, 500), 6), ((600, 26, 28, 0), 21)],
)
def turns_that_fit(cases: Trace) -> list[Case]:
    """It counts the turns whose input and reply fit in the window together."""
    return [Case(tuple(arguments), due) for arguments, due in cases] + PROBES


@TASK.check(
    "tight-fits",
    cases=[
        ((1000, 300, 200, 100), 4),
        ((999, 300, 200, 100), 3),
        ((400, 300, 50, 100), 1),
        ((399, 300, 50, 100), 0),
        ((400, 900, 50, 100), 0),
    ],
)
def tight_fits(cases: Trace) -> list[Case]:
    """An exact fit counts, one token over does not, and the answer is never below 0."""
    return turns_that_fit(cases)


@TASK.generate("tight-fits", count=30)
def near_an_edge(random: Random) -> Case:
    start, room = random.randint(1, 60), random.choice([0, 5, 40])
    per_turn, steps = random.choice([1, 2, 7, 30]), random.choice([-2, 0, 1, 2, 9, 150])
    window = start + room + per_turn * steps + random.randint(-1, 1)
    return Case((max(window, 1), start, per_turn, room))


@TASK.mistake("fraction")
def fraction(seen: Turns) -> bool:
    """The answer is not a whole number.

    A turn fits or it does not. `//` divides and rounds down, where `/` keeps the fraction.
    """
    return is_number(seen.result) and seen.result % 1 != 0


@TASK.mistake("growth-ignored")
def growth_ignored(seen: Turns) -> bool:
    """The calls do not grow.

    Only the first call reads `start` tokens. Each later one reads `per_turn` more.
    """
    return seen.ignores("per_turn")


@TASK.mistake("start-ignored")
def start_ignored(seen: Turns) -> bool:
    """`start` makes no difference to your answer.

    The system text and the first question are in every call, and take up room.
    """
    return seen.ignores("start")


@TASK.mistake("room-ignored")
def room_ignored(seen: Turns) -> bool:
    """No room is left for the reply.

    The window holds the output as well as the input. Keep `reply_room` tokens free.
    """
    return seen.ignores("reply_room")


@TASK.mistake("one-short")
def one_short(seen: Turns) -> bool:
    """The answer is one too few.

    Between three calls there are only two steps of growth. Have you counted the first call?
    """
    return bool(seen.probed() == PROBE_TURNS - 1)


@TASK.mistake("one-over")
def one_over(seen: Turns) -> bool:
    """The answer is one too many.

    That is the number of the first turn that does not fit. Count only those that do.
    """
    return bool(seen.probed() == PROBE_TURNS + 1)


@TASK.mistake("room-each-turn")
def room_each_turn(seen: Turns) -> bool:
    """`reply_room` piles up from turn to turn.

    The earlier replies are already in `per_turn`. A call needs room for just one new reply.
    """
    return seen.probed() in (8, 9)


@TASK.mistake("bill-for-size")
def bill_for_size(seen: Turns) -> bool:
    """You fill the window with the running bill.

    The bill adds the calls together, but the window holds one call at a time.
    """
    return seen.probed() in (4, 5)


@TASK.mistake("not-zero")
def not_zero(seen: Turns) -> bool:
    """When not even the first turn fits, the answer should be 0.

    It cannot be negative, and the first turn has to pass the same test as the others.
    """
    return bool(seen.probed() == PROBE_TURNS and seen.want == 0)


@TASK.mistake("exact-fit")
def exact_fit(seen: Turns) -> bool:
    """A turn that fills the window exactly is turned away.

    Full is allowed; only over is not. Look for a `<` that should be `<=`, or a rounding up.
    """
    window, start, per_turn, reply_room = seen.before.values()
    brimful = (window - start - reply_room) % per_turn == 0
    return bool(seen.probed() == PROBE_TURNS and brimful and seen.result == seen.want - 1)
