"""Chapter 1's quiz questions."""

from random import Random

from lab import ScriptedModel, forgetful, render_request, say, text_of, user
from lab.quiz import Belief, Variant, choice, generator, number, table
from lab.quiz.running import Chat
from lab.quiz.words import FOODS, NAMES, added, listed

CHAPTER = "01-no-memory"

REMEMBERS = Belief("model-remembers", "The model remembers what it was sent in earlier calls.")
TOLD_TO_REMEMBER = Belief("told-to-remember", "The model keeps what it is told to remember.")
NEWEST_ONLY = Belief("newest-only", "The model reads only the newest message of a request.")
TOLD_TO_FORGET = Belief("told-to-forget", "Telling the model to forget something removes it.")
SENT_ONCE = Belief("sent-once", "A message is sent to the model once, in its own turn.")
WHOLE_CHAT = Belief("whole-chat-each-time", "Every call is as big as the finished chat.")
REPLIES_STAY = Belief("replies-not-sent", "The model's own replies are not sent back to it.")


@generator("items-it-can-list", CHAPTER, "Say what the model knows")
def items_it_can_list(dice: Random) -> Variant:
    foods = iter(dice.sample(FOODS, 25))
    groups = [[next(foods) for _ in range(dice.randint(2, 5))] for _ in range(5)]
    stressed, *repeated = dice.sample(range(4), 3)
    said = [f"I need {listed(group)}." for group in groups]
    said[stressed] += " Remember this."
    said[4] += " List all that I need."
    last = [said[at] for at in (*sorted(repeated), 4)]
    request = render_request("", map(user, last))
    known = [food for group in groups for food in group if food in request]
    sent = [*said[:4], "\n".join(last)]
    return number(
        "A program makes five calls to the same language model, a few seconds apart. In each "
        "call it sends some text and gets a reply. The table shows all that it sends.\n\n"
        "How many of the foods can the model list in its reply to call 5, without guessing?",
        table(["Call", "What is sent"], enumerate(sent, 1)),
        unit="foods",
        right=len(known),
        wrong=[
            (sum(map(len, groups)), REMEMBERS),
            (len(known) + len(groups[stressed]), TOLD_TO_REMEMBER),
            (len(groups[4]), NEWEST_ONLY),
        ],
        working="The model keeps nothing between calls, even when it is told to. It reads all of "
        f"call 5 and nothing else. That call names {listed(known)}, which is {len(known)}.",
    )


@generator("who-gets-the-name", CHAPTER, "Say what the model answers")
def who_gets_the_name(dice: Random) -> Variant:
    name, other = dice.choice(NAMES), user(f"I like {dice.choice(FOODS)}.")
    given, question, noted = f"My name is {name}.", user("What is my name?"), say("Noted.")
    holding = [
        (given, [user(given), noted, other, noted, question], None),
        (given, [other, noted, user(given), noted, question], None),
        (given, [user(f"{given} What is my name?")], None),
        (f"{given} Never forget it.", [user(given), noted, question], None),
        (f"{given} Now forget it.", [user(given), noted, question], None),
    ]
    lacking = [
        (given, [question], REMEMBERS),
        (given, [other, noted, user("Go on."), noted, question], REMEMBERS),
        (f"{given} Hello.", [user("Look at my last call."), noted, question], REMEMBERS),
    ]
    stressed = [
        (f"{given} Never forget it.", [other, noted, question], TOLD_TO_REMEMBER),
        (given, [user("Keep my name."), say("I will keep it."), question], TOLD_TO_REMEMBER),
    ]
    cases = dice.sample([dice.choice(holding), dice.choice(stressed), *dice.sample(lacking, 2)], 4)
    rows, right, wrong = [], "", []
    for letter, (first, second, belief) in zip("ABCD", cases, strict=True):
        model = ScriptedModel([forgetful()])
        model.complete("", [user(first)])
        if name in text_of(model.complete("", second)):
            right = f"App {letter}"
        elif belief:
            wrong.append((f"App {letter}", belief))
        lines = "\n".join(f"{each['role']}: {text_of(each)}" for each in second)
        rows.append((letter, f"user: {first}", lines))
    return choice(
        "Four apps each make two calls to a model. The table shows all that they send.\n\n"
        "Which app gets the name in the reply to its second call?",
        table(["App", "First call", "Second call"], rows),
        right=right,
        wrong=wrong,
        working=f"A reply comes from its own request alone. {right} is the only one whose second "
        f"call holds “{given}”",
    )


@generator("times-sent", CHAPTER, "Count how often a message is sent")
def times_sent(dice: Random) -> Variant:
    turns = dice.randint(8, 20)
    pasted = dice.randint(2, turns - 4)
    regretted = dice.randint(pasted + 1, turns - 2)
    name = dice.choice(NAMES)
    said = {pasted: "My PIN is 4821.", regretted: "Forget my PIN."}
    chat = Chat().take(said.get(turn, "Go on.") for turn in range(1, turns + 1))
    holding = sum(map(bool, chat.copies_sent("4821")))
    return number(
        f"{name} has a chat of {turns} turns in an ordinary chat app, far below any limit on "
        "length. A turn is one message and its reply, and takes one call to a language model. "
        "In turn "
        f"{pasted}, {name} types a secret PIN by accident. In turn {regretted}, {name} types "
        "“Forget my PIN”, and the model replies “Done.”\n\n"
        f"In how many of the {turns} calls is the PIN sent to the model?",
        unit="calls",
        right=holding,
        wrong=[
            (1, SENT_ONCE),
            (regretted - pasted, TOLD_TO_FORGET),
            (regretted - pasted + 1, TOLD_TO_FORGET),
            (turns, WHOLE_CHAT),
        ],
        working="The PIN stays in the chat, and the app sends the whole chat. “Forget my PIN” is "
        f"only one more message. Calls {pasted} to {turns} hold it, which is {holding}.",
    )


@generator("messages-sent", CHAPTER, "Count the messages that an app sends")
def messages_sent(dice: Random) -> Variant:
    done, name = dice.randint(5, 14), dice.choice(NAMES)
    chat = Chat(messages=[user("Go on."), say("Noted.")] * done).take(["Go on."] * 3)
    sizes = [len(call.messages) for call in chat.model.calls]
    return number(
        f"An app uses chapter 1's `chat`. {name} has finished {done} turns, and now takes three "
        "more.\n\nHow many messages do those three requests hold, added together? Do not count "
        "the system prompt.",
        unit="messages",
        right=sum(sizes),
        wrong=[
            (3, SENT_ONCE),
            (sum(done + turn + 1 for turn in range(3)), REPLIES_STAY),
            (3 * sizes[-1], WHOLE_CHAT),
        ],
        working=f"The first request holds {done} questions, {done} replies and the new question. "
        f"Each later one has one more reply and one more question: {added(sizes)}.",
    )
