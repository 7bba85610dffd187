"""Chapter 5's quiz questions."""

from random import Random

from lab import Message, Request, text_of, user
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY, SENT_ONCE, TOLD_TO_FORGET
from lab.chapters.ch05_forgetting_and_failing.standins import oblige
from lab.quiz import Belief, Redraw, Variant, generator, number, table, transcript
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
    typed.insert(dice.randint(3, len(typed)), dice.choice(["Forget my code.", f"Forget {secret}."]))
    chat: list[Message] = []
    for text in typed:
        chat.append(user(text))
        chat.append(oblige(Request("", chat, [])))
    holding = [at for at, each in enumerate(chat, 1) if secret in text_of(each)][1:]
    if not (by_user := [at for at in holding if at % 2]):
        raise Redraw("the user never repeats the code")
    forgot = next(at for at, each in enumerate(chat, 1) if "forgotten" in text_of(each))
    more, after = dice.randint(2, 9), sum(at > forgot for at in holding)
    return number(
        "After this chat, the app removes the door code from message 1, and changes nothing else. "
        f"The chat goes on for {more} more turns, in which nobody writes the code.\n\n"
        f"How many copies of the code do those {more} requests hold, added together?",
        transcript(chat),
        unit="copies",
        right=more * len(holding),
        wrong=[
            (more * len(by_user), REPLIES_STAY),
            (more * after, TOLD_TO_FORGET),
            *([(0, ONE_EDIT)] if after else []),
        ],
        working="The whole list is sent, replies included, and asking to forget removes nothing. "
        f"The code is still in messages {listed(holding)}. Every request holds those, so there "
        f"are {more} × {len(holding)} = {more * len(holding)} copies.",
    )


@generator("copies-in-the-log", CHAPTER, "Count the copies that redacting cannot reach")
def copies_in_the_log(dice: Random) -> Variant:
    typed, echoes = dice.randint(1, 5), dice.randint(1, 2)
    redacted = typed + dice.randint(2, 9)
    turns = redacted + dice.randint(2, 4)
    copies = [1] + [1 + echoes] * (redacted - typed)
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
    failures = [dice.randint(0, 3) for _ in range(5)]
    if sum(failures) < 2:
        raise Redraw("too few calls fail")
    turns, failed = len(failures), sum(failures)
    tries = [", ".join(["timeout"] * count + ["reply"]) for count in failures]
    return number(
        "An app starts with an empty list. Its `chat` appends the question, calls the model, and "
        "then appends the reply. It has no `try`. After a timeout, the app calls `chat` again "
        "with the same question.\n\nHow many messages are in the list at the end?",
        table(["Question", "What each try gave"], enumerate(tries, 1)),
        unit="messages",
        right=2 * turns + failed,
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
