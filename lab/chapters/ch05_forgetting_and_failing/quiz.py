"""Chapter 5's quiz questions."""

from contextlib import suppress
from random import Random

from lab import say, text_of, user
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY, SENT_ONCE, TOLD_TO_FORGET
from lab.chapters.ch05_forgetting_and_failing.standins import oblige
from lab.quiz import Belief, Redraw, Variant, generator, number, table, transcript
from lab.quiz.running import Chat
from lab.quiz.words import FOODS, NAMES, added, listed

CHAPTER = "05-forgetting-and-failing"

DELETE_UNDOES = Belief("delete-undoes", "When I delete something, the copies already sent go too.")
NO_TRACE = Belief("failure-leaves-nothing", "A call that fails changes nothing anywhere.")
ERROR_IS_REPLY = Belief("error-is-reply", "An error is a kind of reply, and joins the chat.")
TIMEOUT_ARRIVED = Belief("every-try-arrives", "Every request that my app tries to send arrives.")
ONCE_IN = Belief("once-in-always-in", "Once a secret is in a chat, every later request has it.")
ONE_EDIT = Belief("one-edit-is-enough", "Removing a secret where it was typed removes every copy.")

WORKS, GIVES_UP = "One more try works", "The user gives up"


@generator("copies-left", CHAPTER, "Count the copies of a secret that are still sent")
def copies_left(dice: Random) -> Variant:
    secret = str(dice.randint(1000, 9999))
    lines = ["Write to the plumber.", "Remember it.", f"Yes, it is {secret}.", "The tap drips."]
    typed = [f"My door code is {secret}.", *(dice.choice(lines) for _ in range(3))]
    typed.insert(3, dice.choice(["Forget my code.", f"Forget {secret}."]))
    if not any(secret in text for text in typed[1:]) or typed[-1] == "The tap drips.":
        raise Redraw("the user never repeats the code, or the last turn lacks it")
    chat, more = Chat([oblige]).take(typed).messages, dice.randint(3, 9)
    later = Chat(messages=[user("My door code is [redacted]."), *chat[1:]]).take(["Go on."] * more)
    copies = sum(later.copies_sent(secret))
    holding = [at for at, each in enumerate(chat, 1) if secret in text_of(each)][1:]
    return number(
        "After this chat, the app removes the door code from message 1, and changes nothing else. "
        f"The chat goes on for {more} more turns, in which nobody writes the code.\n\n"
        f"How many copies of the code do those {more} requests hold, added together?",
        transcript(chat),
        unit="copies",
        right=copies,
        wrong=[
            (more * sum(at % 2 for at in holding), REPLIES_STAY),
            (more * sum(at > 8 for at in holding), TOLD_TO_FORGET),
            (0, ONE_EDIT),
        ],
        working="The whole list is sent, replies included, and asking to forget removes nothing. "
        f"The code is still in messages {listed(holding)}. Every request holds those, so there "
        f"are {more} × {len(holding)} = {copies} copies.",
    )


@generator("copies-in-the-log", CHAPTER, "Count the copies that redacting cannot reach")
def copies_in_the_log(dice: Random) -> Variant:
    typed, echoes = dice.randint(1, 5), dice.randint(1, 2)
    redacted = typed + dice.randint(2, 9)
    turns = redacted + dice.randint(2, 4)
    chat = Chat(["Noted."] * (typed - 1) + ["swordfish " * echoes])
    chat.take("swordfish" if turn == typed else "Go on." for turn in range(1, redacted + 1))
    chat.messages[2 * typed - 2 : 2 * typed] = user("[redacted]"), say("[redacted]")
    copies = [*filter(None, chat.take(["Go on."] * (turns - redacted)).copies_sent("swordfish"))]
    return number(
        f"A chat has {turns} turns, and the app sends the whole list in each. In turn {typed}, "
        f"{dice.choice(NAMES)} types a password once. That turn's reply repeats it "
        f"{'once' if echoes == 1 else 'twice'}, and no other message has it. When turn {redacted} "
        "has finished, the app redacts every copy in its list. The provider logs every request."
        "\n\nHow many copies of the password are in the logged requests at the end?",
        unit="copies",
        right=sum(copies),
        wrong=[
            (0, DELETE_UNDOES),
            (1, SENT_ONCE),
            (len(copies), REPLIES_STAY),
            (1 + (1 + echoes) * (turns - typed), ONCE_IN),
        ],
        working=f"Request {typed} has one copy. Requests {typed + 1} to {redacted} also hold the "
        f"reply. Redacting changes only later requests. So the log has 1 + "
        f"{redacted - typed} × {1 + echoes} = {sum(copies)}.",
    )


@generator("half-turns", CHAPTER, "Count what failed calls leave in the list")
def half_turns(dice: Random) -> Variant:
    turns, failed = 5, dice.randint(4, 10)
    failing = [place % turns for place in dice.sample(range(3 * turns), failed)]
    tries = [["timeout"] * failing.count(turn) + ["reply"] for turn in range(turns)]
    script = [TimeoutError() if each == "timeout" else each for row in tries for each in row]
    chat = Chat(script)  # It has the fault that the question describes.
    for _ in script:
        with suppress(TimeoutError):
            chat.ask("Go on.")
    return number(
        "An app starts with an empty list. Its `chat` appends the question, calls the model, and "
        "then appends the reply. It has no `try`. After a timeout, the app calls `chat` again "
        "with the same question.\n\nHow many messages are in the list at the end?",
        table(["Question", "What each try gave"], enumerate(map(", ".join, tries), 1)),
        unit="messages",
        right=len(chat.messages),
        wrong=[(2 * turns, NO_TRACE), (2 * (turns + failed), ERROR_IS_REPLY)],
        working=f"Each of the {turns} tries that worked adds two messages. Each of the {failed} "
        f"timeouts leaves its question behind. That makes {added([2 * turns, failed])}.",
    )


@generator("failed-but-sent", CHAPTER, "Say which failed calls reached the provider")
def failed_but_sent(dice: Random) -> Variant:
    pin, other = f"My PIN is {dice.randint(1000, 9999)}.", f"I like {dice.choice(FOODS)}."
    texts = [(pin, GIVES_UP), (other, WORKS), (pin, WORKS), ("Thanks.", WORKS)]
    there, back = ([dice.randint(1, top) for _ in texts] for top in (3, 6))
    logged = [back[0], back[2] + 1, back[3] + 1]
    return number(
        "An app sends the whole list with each new message. When a try fails, its list stays as "
        "it was. The provider logs every request that reaches it. The user types these four "
        "messages, in order.\n\nHow many of the logged requests hold the PIN?",
        table(
            ["New message", "Tries whose request is lost", "Tries whose reply is lost", "Then"],
            [(text, there[at], back[at], end) for at, (text, end) in enumerate(texts)],
        ),
        unit="requests",
        right=sum(logged),
        wrong=[
            (2, NO_TRACE),
            (sum(logged) + sum(there) - there[1], TIMEOUT_ARRIVED),
            (sum(logged[:2]), SENT_ONCE),
            (sum(logged) + back[1] + 1, ONCE_IN),
        ],
        working="A try is logged if it works, or if only its reply is lost. The first message "
        "never joins the list, so the tries of the second have no PIN. The third does join it, "
        f"so the tries of the fourth have the PIN too. That makes {added(logged)}.",
    )
