"""Chapter 9's quiz questions."""

from random import Random

from lab import say, user
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY, SENT_ONCE
from lab.chapters.ch03_the_bill.quiz import PAY_ONCE
from lab.quiz import Belief, Variant, generator, number, table
from lab.quiz.running import Chat, filler, tokens_read
from lab.quiz.words import NAMES, added, listed

CHAPTER = "09-server-history"

ID_SAVES = Belief("id-saves-tokens", "With a thread id, the old messages are not read or billed.")
WORKERS_SHARE = Belief("workers-share", "All the workers of an app share their variables.")
SURVIVES = Belief("survives-a-restart", "A variable on a server outlasts a restart.")
ID_IS_PROOF = Belief("id-is-proof", "Whoever has a chat's id must be its owner.")
CLIENT_NAME = Belief("client-says-who", "The client can be trusted to say who the user is.")


@generator("bill-of-a-thread", CHAPTER, "Count the tokens that a hosted thread is billed for")
def bill_of_a_thread(dice: Random) -> Variant:
    stored, turns = dice.randrange(1000, 9500, 500), 3
    asked, replied = dice.randrange(100, 400, 100), dice.randrange(200, 600, 100)
    chat = Chat([filler(replied, say)] * turns, messages=[user(filler(stored))])
    calls = tokens_read(chat.take([filler(asked)] * turns).model)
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
        f"turn. The first call reads {added([stored, asked])}, and each later one "
        f"{asked + replied} more: {added(calls)}.",
    )


@generator("two-workers", CHAPTER, "Say what a worker's variable holds")
def two_workers(dice: Random) -> Variant:
    restart, (last, other) = dice.randint(2, 4), dice.sample("AB", 2)
    held = sorted(dice.sample(range(restart + 1, 14), dice.randint(2, 8)))
    lost = dice.sample(range(1, restart + 1), dice.randint(1, restart - 1))
    workers = [last if turn in (*lost, *held, 14) else other for turn in range(1, 15)]
    for turn, worker in enumerate(workers):
        if turn in (0, restart):
            apps = {"A": Chat(), "B": Chat()}
        apps[worker].ask("Go on.")
    return number(
        "An app keeps each user's list in a variable, and sends the whole list to the model. It "
        f"runs as two workers, A and B. Both are restarted between turns {restart} and "
        f"{restart + 1} of {dice.choice(NAMES)}'s chat.\n\n"
        "How many messages are in the request of turn 14? Do not count the system prompt.",
        table(["Turn", *map(str, range(1, 15))], [["Worker", *workers]]),
        unit="messages",
        right=len(apps[last].model.calls[-1].messages),
        wrong=[
            (2 * (13 - restart) + 1, WORKERS_SHARE),
            (2 * len(lost + held) + 1, SURVIVES),
            (1, SENT_ONCE),
        ],
        working=f"Worker {last} has only its own turns since the restart: {listed(held)}. "
        f"Each left two messages, and the new question makes {2 * len(held) + 1}.",
    )


@generator("owner-check", CHAPTER, "Say which web requests may reach the model")
def owner_check(dice: Random) -> Variant:
    people = dice.sample(NAMES, 3)
    ids = [f"c{each}" for each in dice.sample(range(10, 100), 3)]
    rows, allowed, claimed = [], sorted(dice.sample(range(1, 10), dice.randint(2, 8))), 0
    for at in range(1, 10):
        owner = dice.randrange(3)
        login = owner if at in allowed else owner - dice.randint(1, 2)
        claim = dice.choice([owner, owner - 1, owner - 2])
        rows.append((at, people[login], ids[owner], people[claim]))
        claimed += claim == owner
    owners = listed(f"{name} owns {chat}" for name, chat in zip(people, ids, strict=True))
    return number(
        f"A server stores three chats: {owners}. It gets these web requests, each with some text."
        " Its handler has chapter 9's owner check, and no other check.\n\n"
        "How many of them lead to a call to the model?",
        table(["Web request", "Logged in as", '"chat_id" in it', '"user" in it'], rows),
        unit="web requests",
        right=len(allowed),
        wrong=[(9, ID_IS_PROOF), (claimed, CLIENT_NAME)],
        working="The handler ignores the `user` key, which anybody can type. The person who is "
        f"logged in must own the chat. That is so in {len(allowed)} of them: "
        f"{'web request' if len(allowed) == 1 else 'web requests'} {listed(allowed)}.",
    )
