"""Chapter 9's quiz questions."""

from random import Random

from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY, SENT_ONCE
from lab.chapters.ch03_the_bill.quiz import PAY_ONCE
from lab.quiz import Belief, Redraw, Variant, generator, number, table
from lab.quiz.words import NAMES, added, listed

CHAPTER = "09-server-history"

ID_SAVES = Belief("id-saves-tokens", "With a thread id, the old messages are not read or billed.")
WORKERS_SHARE = Belief("workers-share", "All the workers of an app share their variables.")
SURVIVES = Belief("survives-a-restart", "A variable on a server outlasts a restart.")
ID_IS_PROOF = Belief("id-is-proof", "Whoever has a chat's id must be its owner.")
CLIENT_NAME = Belief("client-says-who", "The client can be trusted to say who the user is.")


@generator("bill-of-a-thread", CHAPTER, "Count the tokens that a hosted thread is billed for")
def bill_of_a_thread(dice: Random) -> Variant:
    stored, turns = dice.randrange(1000, 7000, 1000), dice.randint(3, 4)
    asked, replied = dice.randrange(100, 400, 100), dice.randrange(200, 600, 100)
    calls = [stored + asked + turn * (asked + replied) for turn in range(turns)]
    return number(
        f"A hosted thread already holds {stored:,} tokens, with its system prompt. An app takes "
        f"{turns} more turns. Each time it sends only the thread's id and a question of {asked} "
        f"tokens, and gets a reply of {replied}. Nothing is cached or shortened.\n\n"
        f"How many input tokens are billed for the {turns} turns?",
        unit="tokens",
        right=sum(calls),
        wrong=[
            (turns * asked, ID_SAVES),
            (calls[-1], PAY_ONCE),
            (sum(stored + asked * (turn + 1) for turn in range(turns)), REPLIES_STAY),
        ],
        working="The provider fetches the whole list, and the model reads all of it in every "
        f"turn: {added(calls)}.",
    )


@generator("two-workers", CHAPTER, "Say what a worker's variable holds")
def two_workers(dice: Random) -> Variant:
    workers, restart = [dice.choice("AB") for _ in range(12)], dice.randint(2, 4)
    mine = [turn for turn, worker in enumerate(workers[:-1], 1) if worker == workers[-1]]
    held = [turn for turn in mine if turn > restart]
    if len(held) < 2:
        raise Redraw("the last worker has too few turns")
    return number(
        "An app keeps each user's list in a variable, and sends the whole list to the model. It "
        f"runs as two workers, A and B. Both are restarted between turns {restart} and "
        f"{restart + 1} of {dice.choice(NAMES)}'s chat.\n\n"
        "How many messages are in the request of turn 12? Do not count the system prompt.",
        table(["Turn", *map(str, range(1, 13))], [["Worker", *workers]]),
        unit="messages",
        right=2 * len(held) + 1,
        wrong=[
            (2 * (11 - restart) + 1, WORKERS_SHARE),
            (2 * len(mine) + 1, SURVIVES),
            (1, SENT_ONCE),
        ],
        working=f"Worker {workers[-1]} has only its own turns since the restart: {listed(held)}. "
        f"Each left two messages, and the new question makes {2 * len(held) + 1}.",
    )


@generator("owner-check", CHAPTER, "Say which web requests may reach the model")
def owner_check(dice: Random) -> Variant:
    people = dice.sample(NAMES, 3)
    ids = [f"c{each}" for each in dice.sample(range(10, 100), 3)]
    rows, allowed, claimed = [], [], 0
    for at in range(1, 9):
        owner = dice.randrange(3)
        login, claim = (dice.choice([owner, owner, dice.randrange(3), owner - 1]) for _ in "12")
        rows.append((at, people[login], ids[owner], people[claim]))
        allowed += [at] if login == owner else []
        claimed += claim == owner
    if len(allowed) < 2:
        raise Redraw("too few are allowed")
    owners = listed(f"{name} owns {chat}" for name, chat in zip(people, ids, strict=True))
    return number(
        f"A server stores three chats: {owners}. It gets these web requests, each with some text."
        "\n\nIf the handler is safe, how many of them lead to a call to the model?",
        table(["Web request", "Logged in as", "Its chat_id key", "Its user key"], rows),
        unit="web requests",
        right=len(allowed),
        wrong=[(8, ID_IS_PROOF), (claimed, CLIENT_NAME)],
        working="The handler ignores the `user` key, which anybody can type. The person who is "
        f"logged in must own the chat. That is so in web requests {listed(allowed)}.",
    )
