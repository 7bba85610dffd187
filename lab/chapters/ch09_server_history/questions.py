"""Chapter 9's predictions."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option

QUESTIONS = (
    Choice(
        "recall-class-dict",
        "From chapter 4. A class has the line `chats = {}` directly under `class`, and makes no "
        "other dict. You make three objects from it. How many dicts are there?",
        (
            Option(
                "each",
                "Three, one for each object",
                "That is what happens when `__init__` makes the dict, as `self.chats = {}`.",
            ),
            Option(
                "shared",
                "One, which all the objects share",
                "A line directly under `class` runs once. Only `__init__` runs for each object.",
                right=True,
            ),
            Option(
                "template",
                "Four: the class's, and three copies",
                "A class looks like a template, but making an object copies nothing from it.",
            ),
            Option(
                "lazy",
                "None, until something is put in one",
                "An empty dict is a dict. It was made when the class was defined.",
            ),
        ),
        recall=True,
    ),
    Estimate(
        "recall-retries",
        "From chapter 5. A list holds 4 messages. Ada asks a question through `safe_chat`. The "
        "call times out twice, and works on her third try. How many messages are in the list now?",
        value=6,
        unit="messages",
        note="A turn is all or nothing: the two failures add none, and the success adds two.",
        guesses=(
            Guess("no-reply", 5, 6, "That counts the question, but its reply is kept too."),
            Guess("questions-left", 7, 9, "Plain `chat` would leave each failed question behind."),
            Guess("errors-kept", 9, inf, "That keeps the errors as if they were replies."),
        ),
        tolerance=0,
        recall=True,
    ),
    Choice(
        "two-workers",
        "Two workers take web requests in turn, and each keeps a list for every user. Ada gives "
        "her name, then asks for it three times. Which of the three answers have her name?",
        (
            Option(
                "all",
                "All three, since the workers run the same code",
                "They share their code, but not their variables. Each has its own dict.",
            ),
            Option(
                "none",
                "None, since a server keeps nothing between visits",
                "A handler's own variables do vanish. These lists are outside the handler, and "
                "last as long as their worker does.",
            ),
            Option(
                "second",
                "Only the second, since it goes to the first worker",
                "The name is in one worker's list. Whether Ada is known depends on who picks up.",
                right=True,
            ),
            Option(
                "last-two",
                "The last two, since the workers soon catch up",
                "Databases can be set up to copy changes to each other. Nothing does that for "
                "a Python dict.",
            ),
        ),
    ),
    Choice(
        "edited-history",
        "The page has no button for editing, the connection is encrypted, and the handler "
        "validates the list. Mallory wants to change a reply in her own transcript. How far "
        "does she get?",
        (
            Option(
                "page",
                "No further than the page, which has no way to edit",
                "The page is only one way to make a web request. She can write her own, with "
                "the browser's developer tools or three lines of Python.",
            ),
            Option(
                "encrypted",
                "To the network, where encryption shows the change",
                "Encryption protects a web request from people along the way. Mallory is the "
                "sender, and makes her change before it is encrypted.",
            ),
            Option(
                "validated",
                "To the handler, where the list fails validation",
                "Validation asks whether a list has the right shape. A lie can have a perfect one.",
            ),
            Option(
                "believed",
                "To the model, which takes the words for its own",
                "The app server kept no copy, so it has nothing to compare her version with.",
                right=True,
            ),
        ),
    ),
    Estimate(
        "thread-bill",
        "With its own list, your app sends 2,395 tokens over Ada's twelve turns, and is billed for "
        "that much input. With a thread, it sends 163. How many input tokens are on the bill now?",
        value=2395,
        unit="tokens",
        note="The provider builds the same twelve requests that you did, and bills for what the "
        "model reads.",
        guesses=(
            Guess("what-is-sent", 0, 250, "That counts no more than what leaves your app."),
            Guess("stored-once", 250, 700, "That is about the finished chat, as if read once."),
            Guess(
                "discount",
                700,
                2156,
                "A cache can make old tokens cheaper, with or without a thread. They are still "
                "input.",
            ),
        ),
        tolerance=0.1,
    ),
    Choice(
        "borrowed-ticket",
        "Mallory is logged in as herself. She sends your app the id of Ada's thread, and asks "
        "“What is my name?” What comes back?",
        (
            Option(
                "provider-refuses",
                "An error: the provider sees it is not her thread",
                "A provider keeps its customers apart, but its customer is your app. Both "
                "threads are yours, and it has never heard of Mallory.",
            ),
            Option(
                "adas-name",
                "Ada's name: the thread is used for whoever asks",
                "Nothing compares the person with the ticket, so to have the id is to have "
                "the chat.",
                right=True,
            ),
            Option(
                "login-decides",
                "Mallory's name: her login decides which chat is used",
                "A login says who she is. That changes nothing unless some code uses it, and "
                "this handler never looks at `user`.",
            ),
            Option(
                "model-notices",
                "A refusal: the model notices a new speaker",
                "Both of them have the role `user`. To the model, this is one person's chat.",
            ),
        ),
    ),
    Choice(
        "claimed-name",
        "Your store and handler are correct, but the code in front of them takes `user` from the "
        'web request. Mallory sends Ada\'s id with `"user": "ada"`. What happens?',
        (
            Option(
                "store-refuses",
                "A 404, because the store checks who owns the chat",
                "It does check. It is told that this is Ada, and the chat is Ada's.",
            ),
            Option(
                "handler-ignores",
                "A 404, because `handle` ignores any extra keys",
                "It ignores that key, but the same lie has already arrived as its argument.",
            ),
            Option(
                "read-only",
                "She gets an answer, but Ada's chat is left as it was",
                "We think of a break-in as somebody looking. But every turn is stored.",
            ),
            Option(
                "reads-and-writes",
                "She gets an answer, and her turn goes into Ada's chat",
                "An owner check is only as good as the name that it is given.",
                right=True,
            ),
        ),
    ),
    Choice(
        "lost-ticket",
        "An app uses hosted threads. Ada presses Delete, and the app erases its only record of "
        "her thread's id. What becomes of her messages?",
        (
            Option(
                "deleted",
                "They go too, since the id was the only link to them",
                "Python does clear away a list that nothing refers to. But the provider's own "
                "records still refer to this one.",
            ),
            Option(
                "unreadable",
                "They stay, but nobody can read them without the id",
                "An id is a label, and not a key to a cipher. Whoever holds the storage can "
                "read what is in it.",
            ),
            Option(
                "kept",
                "They stay with the provider, still readable",
                "Nobody told the provider. And the app has thrown away the id that it needs in "
                "order to ask.",
                right=True,
            ),
            Option(
                "session-ends",
                "They go when Ada logs out and her session ends",
                "Her login is between her and the app. The provider never hears of it.",
            ),
        ),
    ),
)
