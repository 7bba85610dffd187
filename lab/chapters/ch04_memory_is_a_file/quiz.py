"""Chapter 4's quiz questions."""

from random import Random

from lab import forgetful
from lab.chapters.ch01_no_memory.quiz import REMEMBERS
from lab.quiz import Belief, Variant, choice, code, generator, number, table
from lab.quiz.running import Chat
from lab.quiz.words import NAMES, added

CHAPTER = "04-memory-is-a-file"

OBJECT_LEARNS = Belief("object-learns", "A chat object knows more than its list of messages holds.")
LIVE_COPY = Belief("live-copy", "A saved or copied chat keeps up with the chat that it came from.")
FIRST_STICKS = Belief("first-sticks", "The model holds on to the first version of a fact.")
LOAD_REMINDS = Belief("load-reminds", "Loading a chat reminds the model, so it is not sent again.")
RESET_ERASES = Belief("reset-erases", "“New chat” also erases the saved files and the bill.")
RESET_HIDES = Belief("reset-hides", "“New chat” only hides the messages, which are still sent.")


@generator("swapped-bots", CHAPTER, "Say which name a chat object gives")
def swapped_bots(dice: Random) -> Variant:
    own, by_model, first, second = dice.sample(NAMES, 4)
    asked, lender, source = dice.sample(["red", "blue", "green"], 3)
    copy = f"{asked}.messages = list({source}.messages)"
    rename = f'{source}.ask("My name is {second}.")'
    steps = [f'{source}.ask("My name is {first}.")', *dice.sample([copy, rename], 2)]
    steps.insert(dice.randint(0, steps.index(copy)), f'{asked}.ask("My name is {own}.")')
    lent = dice.randint(0, len(steps))
    steps.insert(lent, f'{lender}.ask("My name is {by_model}.")')
    steps.insert(dice.randint(lent + 1, len(steps)), f"{asked}.model = {lender}.model")
    in_time = steps.index(rename) < steps.index(copy)
    question = f'{asked}.ask("What is my name?")'
    bots = {name: Chat([forgetful()]) for name in (asked, lender, source)}
    exec("\n".join(steps), bots)
    right = eval(question, bots).removeprefix("Your name is ").rstrip(".")
    return choice(
        "`red`, `blue` and `green` are new chat objects. Each has its own `model` and its own "
        "list, `messages`. Each model answers with the latest name that it finds.\n\n"
        "Which name does the last line give?",
        code("\n".join([*steps, question])),
        right=right,
        wrong=[
            (own, OBJECT_LEARNS),
            (by_model, REMEMBERS),
            (first, FIRST_STICKS) if in_time else (second, LIVE_COPY),
        ],
        working=f"Only the list matters. `{asked}` gets a copy of the list of `{source}`, as it "
        f"was at that moment. The latest name in that copy is {right}.",
    )


@generator("after-loading", CHAPTER, "Count the messages that a loaded chat sends")
def after_loading(dice: Random) -> Variant:
    dropped, saved, later, resumed = (dice.randint(2, top) for top in (5, 9, 5, 4))

    def turns(name: str, count: int) -> str:
        return f'for _ in range({count}):\n    {name}.ask("Go on.")'

    ends_in_reset = dice.random() < 0.5
    lines = [turns("old", dropped), "old.reset()", turns("old", saved), 'old.save("chat.json")']
    lines += [turns("old", later), "old.reset()" if ends_in_reset else "del old"]
    lines += ['new = Conversation.load("chat.json", model)', turns("new", resumed)]

    def held(earlier: int) -> int:
        return 2 * (earlier + resumed) - 1

    return number(
        "`old` is a new `Conversation`, as in chapter 4. Each `ask` makes one call.\n\n"
        "How many messages are in the last request? Do not count the system prompt.",
        code("\n".join(lines)),
        unit="messages",
        right=held(saved),
        wrong=[
            (held(0), RESET_ERASES if ends_in_reset else LOAD_REMINDS),
            (held(saved + later), LIVE_COPY),
            (held(dropped + saved), RESET_HIDES),
        ],
        working=f"The file holds the {saved} turns between the first reset and the save, which "
        f"is {2 * saved} messages. Nothing later changes it. `new` adds {resumed} questions, and "
        f"a reply to all but the last: {added([2 * saved, resumed, resumed - 1])}.",
    )


@generator("total-after-loading", CHAPTER, "Work out a loaded chat's total")
def total_after_loading(dice: Random) -> Variant:
    costs = [dice.randrange(100, 1000, 50) for _ in range(7)]
    save = dice.randint(2, 4)  # Wherever the save is, five calls count.
    reset, load = dice.randint(1, save - 1), save + 2
    after = {reset: "old.reset()", save: "old.save(path)"}
    after[load] = "new = Conversation.load(path, model)"
    rows: list[tuple[str, object]] = []
    for at, cost in enumerate(costs, 1):
        rows.append(("new.ask(…)" if at > load else "old.ask(…)", cost))
        if at in after:
            rows.append((after[at], ""))
    counted = costs[:save] + costs[load:]
    return number(
        "`old` is a new `Conversation`, as in chapter 4. These steps run in order.\n\n"
        "What is `new.total_tokens` at the end?",
        table(["Step", "Input and output tokens of the call"], rows),
        unit="tokens",
        right=sum(counted),
        wrong=[(sum(counted[reset:]), RESET_ERASES), (sum(costs), LIVE_COPY)],
        working="A reset keeps the total. The file holds the total at the moment of saving, and "
        f"`new` adds what it uses itself: {added(counted)}.",
    )
