"""Chapter 3's predictions."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option, Order

QUESTIONS = (
    Choice(
        "recall-restart",
        "From chapter 1. Halfway through a chat, your app restarts and loses its variables. The "
        "provider has kept running. Does the next reply still know the user's name?",
        (
            Option(
                "wiped",
                "No: the name went with your app's list",
                "The transcript was yours, and it was the only way for the name to reach a call.",
                right=True,
            ),
            Option(
                "in-the-list",
                "Yes: the model has its own copy of the list",
                "It was sent the list on every turn, and kept none of it.",
            ),
            Option(
                "backed-up",
                "Yes: the provider restores it from its log",
                "A provider may keep logs, but the reply is worked out from the request.",
            ),
            Option(
                "learned",
                "No: the model had too few turns to learn it",
                "Right result, but more turns would not help. A chat does not train the model.",
            ),
        ),
        recall=True,
    ),
    Choice(
        "recall-pasted-text",
        "From chapter 2. A user pastes in a long document for the model to read. Where should "
        "your app put it?",
        (
            Option(
                "system",
                "In the system text, where it carries most weight",
                "The system text is the app's voice. Any order hidden in the document would "
                "then seem to come from you.",
            ),
            Option(
                "assistant",
                "In an assistant message, as something it has read",
                "The model would take the document for its own words, promises and all.",
            ),
            Option(
                "user",
                "In a user message, with its start and end marked",
                "It came from the user, so it goes under the user's role. The marks show where "
                "the document stops and the question begins.",
                right=True,
            ),
            Option(
                "anywhere",
                "Anywhere, since it all ends up as a single text",
                "It does become one text, but the roles are in that text, and say who spoke.",
            ),
        ),
        recall=True,
    ),
    Choice(
        "four-calls",
        "The four replies report inputs of 1,380, 2,530, 3,750 and 4,680 tokens. How many input "
        "tokens is Ada billed for?",
        (
            Option(
                "odometer",
                "4,680: the last reading is the total so far",
                "A number that only goes up looks like the meter in a taxi. But each reading is "
                "the size of one request, and the meter starts from nothing on each call.",
            ),
            Option(
                "first-times",
                "5,520: four calls at the size of the first",
                "This is how estimates get made: try one call, and multiply. The first call is "
                "the smallest that the chat will ever have.",
            ),
            Option(
                "sum",
                "12,340: the four readings, added up together",
                "Each call is a separate purchase, whatever the earlier ones held.",
                right=True,
            ),
            Option(
                "last-times",
                "18,720: four calls at the size of the last",
                "The whole chat is sent each time, but only as much of it as there is so far.",
            ),
        ),
    ),
    Estimate(
        "twelve-calls",
        "Ada carries on to page twelve. The calls grow at about the same rate, and the twelfth "
        "reads about 13,000 tokens. How many input tokens are billed for all twelve?",
        value=87880,
        unit="tokens",
        note="The calls run from 1,380 to 13,050, so the average one is a little over 7,000.",
        guesses=(
            Guess("pay-once", 0, 22000, "That is about the size of the chat, paid for once."),
            Guess(
                "three-times",
                22000,
                50000,
                "That is about three times the bill for four calls, but the later calls are "
                "much bigger than those four.",
            ),
            Guess(
                "twelve-times-last",
                130000,
                190000,
                "That is about twelve times the last call, and only the last was so big.",
            ),
        ),
        tolerance=0.2,
    ),
    Estimate(
        "hundred-turns",
        "In chapter 1, ten turns of small talk about tea were billed 1,541 input tokens. What is "
        "the bill for a hundred turns of the same?",
        value=143651,
        unit="tokens",
        note="There are ten times as many calls, and the average call is nearly ten times as big.",
        guesses=(
            Guess(
                "ten-times",
                0,
                25000,
                "Ten times the bill would be right if the calls stayed the same size.",
            ),
            Guess(
                "some-extra",
                25000,
                100000,
                "That allows something for growth, but growth is nearly all of this bill.",
            ),
            Guess(
                "exploding",
                400000,
                inf,
                "It grows fast, but it does not snowball: each call is only a step bigger.",
            ),
        ),
    ),
    Choice(
        "dearer-side",
        "A token of output costs five times as much as a token of input, and each of the twelve "
        "replies is about a fifth of the length of a page. Where does Ada's money go?",
        (
            Option(
                "output",
                "Mostly on output, which has the higher price",
                "The higher price catches the eye. But a reply is written once, and there are "
                "only 2,400 such tokens in the whole chat.",
            ),
            Option(
                "even",
                "Half on each: five times a fifth comes out even",
                "That would be about right if each page were read once.",
            ),
            Option(
                "input",
                "Nearly all on input, despite its lower price",
                "A reply is written once. The chat is read on every call, and that outweighs "
                "the difference in price.",
                right=True,
            ),
            Option(
                "a-little-more",
                "A bit more on input: the replies are sent back too",
                "They are, and so is every page. That makes far more than a bit of difference.",
            ),
        ),
    ),
    Order(
        "four-extras",
        "Each of these is added to the twelve-turn chat, on its own. Order them by what they add "
        "to the input bill, cheapest first.",
        (
            Option("last-turn", "A 6,000-token paste in turn 12"),
            Option(
                "middle",
                "A 2,000-token paste in turn 7",
                "It is small, but calls 7 to 12 all read it.",
            ),
            Option(
                "system",
                "1,500 more tokens of system text",
                "It is the smallest, and you write it only once. But all twelve calls read it.",
            ),
            Option(
                "early",
                "A 3,000-token paste in turn 2",
                "It is soon off the screen, but it is in eleven of the requests.",
            ),
        ),
        "What counts is the size times the number of calls that read it.",
    ),
    Choice(
        "nothing-kept",
        "The app stops keeping the transcript, and sends each of the twelve pages on its own. "
        "What happens to the input bill?",
        (
            Option(
                "same",
                "It stays the same: the pages are no shorter",
                "The pages are the same, but most of the bill was for reading them again.",
            ),
            Option(
                "half",
                "It halves: only one side of the chat is sent",
                "The replies do drop out, and so does every earlier page, which matters far more.",
            ),
            Option(
                "eighth",
                "It falls to an eighth: no page is sent twice",
                "Each page is now paid for once. Look at what the last reply has to go on.",
                right=True,
            ),
            Option(
                "rises",
                "It rises: every call has to start from scratch",
                "Every call always did. There is no warmed-up model to lose.",
            ),
        ),
    ),
    Choice(
        "flat-rate",
        "Grace's forty messages, in ten chats of four turns, cost the firm 34 cents. Alan sends "
        "the same forty in one long chat. What does he cost the firm?",
        (
            Option(
                "same",
                "About 34 cents too, for the same words",
                "They typed the same words, and got as many back. The model read far more for him.",
            ),
            Option(
                "less",
                "About 25 cents, for starting only one chat",
                "There is no charge for starting. The system text goes with every call anyway.",
            ),
            Option(
                "several-times",
                "About 180 cents, over five times as much",
                "His input is nearly ten times hers. Their output is the same, which narrows "
                "the gap.",
                right=True,
            ),
            Option(
                "hundred-times",
                "About 34 dollars, a hundred times as much",
                "His chat does read nearly a hundred times as much as one of hers. But she has "
                "ten of them.",
            ),
        ),
    ),
)
