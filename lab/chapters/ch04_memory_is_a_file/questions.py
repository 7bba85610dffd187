"""Chapter 4's predictions."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option

QUESTIONS = (
    Choice(
        "recall-persona",
        "From chapter 2. An app's system text says “You are a pirate.” How does the model know "
        "that in turn five?",
        (
            Option(
                "set-once",
                "It was set up that way in the first call",
                "It feels like a setting, made once. But nothing from the first call is left in "
                "the model by the second.",
            ),
            Option(
                "resent",
                "The app sends that text with every call",
                "It is part of each request, beside the list of messages. So the app has to "
                "keep it, as well as the list.",
                right=True,
            ),
            Option(
                "first-message",
                "The app made it the user's first message",
                "It is read first, but it is the app's voice and not the user's, so it has a "
                "place of its own in the request.",
            ),
            Option(
                "copies-itself",
                "It can only tell from its earlier replies",
                "Earlier replies do pull a real model towards the same style. It need not "
                "guess, though: the instruction is in front of it.",
            ),
        ),
        recall=True,
    ),
    Estimate(
        "recall-bill",
        "From chapter 3. The three calls of a chat read 100, 200 and 300 tokens. Each writes a "
        "reply of 50. How many tokens are billed in all?",
        value=750,
        unit="tokens",
        note="Every call is billed for all that it reads and writes: 600 of input, 150 of output.",
        guesses=(
            Guess(
                "last-call",
                0,
                500,
                "That is about the size of the finished chat, as if nothing were paid for twice.",
            ),
            Guess("input-only", 500, 712, "That covers the input, but not all of the replies."),
        ),
        tolerance=0.05,
        recall=True,
    ),
    Choice(
        "swapped-models",
        "Ada's bot and Grace's bot each have a model of their own, and each has been told a "
        "name. We swap the two models, and then the two lists. After which swap does Ada's bot "
        "call her Grace?",
        (
            Option(
                "models",
                "Once the models are swapped",
                "The model does the talking, so it seems to be the brain. But the model that "
                "answered Grace kept no trace of her.",
            ),
            Option(
                "lists",
                "Once the lists are swapped",
                "The name is in the list and nowhere else. Either model will read it out.",
                right=True,
            ),
            Option(
                "never",
                "Neither: it is still Ada's bot",
                "The variable is still called `adas`, but that is a label for us. The object has "
                "no identity apart from the values that it holds.",
            ),
            Option(
                "confused",
                "Neither: a swap wipes the name",
                "It would, if a model and a list grew to fit each other. They do not: any list "
                "works with either model.",
            ),
        ),
    ),
    Estimate(
        "file-size",
        "Ada's bot has had two turns. We save all that it needs to carry on with her next week, "
        "on another computer. How big is the file, in bytes? (A letter of the alphabet is one "
        "byte, and a photo is about 3,000,000.)",
        value=593,
        unit="bytes",
        note="It is four short messages, with their roles, their `usage` and some punctuation.",
        guesses=(
            Guess(
                "words-only",
                0,
                297,
                "That would hold the words, but a message is more than its words.",
            ),
            Guess(
                "hidden-state",
                3000,
                1_000_000,
                "That leaves room for some impression of Ada, beyond what was said. There is none.",
            ),
            Guess(
                "whole-model",
                1_000_000,
                inf,
                "A real model is huge, but it is the same for everybody, and is not saved with "
                "a chat.",
            ),
        ),
        tolerance=0.5,
    ),
    Choice(
        "edited-file",
        "You change Ada to Grace in the file, and load it into a new bot. The old bot is still "
        "running, and both use the same model. You ask each for your name. What do they say?",
        (
            Option(
                "both-grace",
                "Both say Grace, as the file has changed",
                "They would if the old bot read the file on each turn. It has a list of its "
                "own, and the file was only a copy.",
            ),
            Option(
                "both-ada",
                "Both say Ada, as the model heard that first",
                "A person would not be fooled by an edit to their diary. The model has nothing "
                "to compare the diary with.",
            ),
            Option(
                "each-its-list",
                "The old one says Ada, and the new one says Grace",
                "Each sends its own list. One list never left Python, and the other was made "
                "from whatever the file said.",
                right=True,
            ),
            Option(
                "detected",
                "The old one says Ada; the new one spots the edit",
                "Some files carry a seal that shows tampering, because someone wrote code for "
                "it. This one is only text, and your typing looks like any other.",
            ),
        ),
    ),
    Choice(
        "new-chat",
        "Ada's chat has been saved, and its tokens billed. She presses “New chat”, which empties "
        "the bot's list. What does that undo?",
        (
            Option(
                "next-request",
                "The chat, as far as the next request goes",
                "The list is what gets sent, so the name is no longer sent. The file, the log "
                "and the bill are elsewhere.",
                right=True,
            ),
            Option(
                "file-too",
                "The chat, and with it the copy in the saved file",
                "Gone from the screen feels like gone. But the file changes only when some code "
                "writes to it or deletes it.",
            ),
            Option(
                "bill-too",
                "The chat, and its tokens on the running bill",
                "The next call is cheap again, which looks like a fresh start. The calls "
                "already made are still owed for.",
            ),
            Option(
                "nothing",
                "Nothing, as the model has met her by now",
                "The model has answered her, and that left no mark on it. With an empty list, "
                "she is a stranger again.",
            ),
        ),
    ),
    Choice(
        "list-on-class",
        "A class has `messages = []` directly under its `class` line, and `__init__` makes no "
        "list. Ada tells one bot her name. Then Grace gets a new bot, with a new model, and asks "
        "it for hers. What happens?",
        (
            Option(
                "fresh",
                "It does not know: each bot starts with an empty list",
                "The line reads like a starting value for each object. But it runs once, when "
                "the class is defined, and so it makes one list.",
            ),
            Option(
                "error",
                "An error: the bot has no `self.messages` to add to",
                "That would be kinder. When an object lacks an attribute, Python looks on its "
                "class, and there it finds one.",
            ),
            Option(
                "wiped",
                "It does not know, and Ada's chat is wiped as well",
                "That would happen if making a bot ran the line again. Making a bot runs only "
                "`__init__`.",
            ),
            Option(
                "leaks",
                "It says Ada: the two bots share one and the same list",
                "There is one list, on the class, and every bot appends to it.",
                right=True,
            ),
        ),
    ),
    Choice(
        "bug-report",
        "To get the bug fixed, Ada posts the saved file on a public forum. What can a stranger "
        "who has no access to the app read in it?",
        (
            Option(
                "needs-model",
                "Nothing, without the model to decode it",
                "It is tempting to think of the file as a piece of the model's mind. It is "
                "text, and any editor opens it.",
            ),
            Option(
                "gist",
                "A summary of what the bot learned about her",
                "People keep the gist and lose the words. Nothing here makes a summary: the "
                "words are all that there is.",
            ),
            Option(
                "on-screen",
                "Exactly the words that she saw on her screen",
                "That is what Ada would check before posting. But the screen shows the messages, "
                "and the file has to hold more than that.",
            ),
            Option(
                "everything",
                "Every message, and the app's own instructions",
                "The file has all that it takes to rebuild the request, so it has the system "
                "text, which Ada never saw.",
                right=True,
            ),
        ),
    ),
)
