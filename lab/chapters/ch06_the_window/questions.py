"""Chapter 6's predictions."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option, Order

QUESTIONS = (
    Choice(
        "recall-forget",
        "From chapter 5. Ada types “Forget what I said about the money”, and the app takes an "
        "ordinary turn. What happens to the next request?",
        (
            Option(
                "removed",
                "It shrinks, as that message is taken out",
                "Only the app's code can take a message out. Nothing that is said to the model "
                "edits the list.",
            ),
            Option(
                "hidden",
                "It is unchanged, but the model skips that part",
                "There is no way to mark part of a request as unread, and her new message has "
                "to go somewhere.",
            ),
            Option(
                "grows",
                "It grows, and the money is still in it",
                "Asking to forget is one more message on the end.",
                right=True,
            ),
            Option(
                "replaced",
                "It has a blank where the money used to be",
                "That is what `redact` does, but somebody has to call it.",
            ),
        ),
        recall=True,
    ),
    Estimate(
        "recall-bill",
        "From chapter 3. A steady chat of ten turns is billed 5,500 input tokens. About how many "
        "would it be billed after twenty?",
        value=21000,
        unit="tokens",
        note="Twice as many calls, each about twice as long: nearly four times the bill.",
        guesses=(
            Guess("linear", 9000, 13000, "That doubles the calls, but the later ones are longer."),
            Guess("runaway", 35000, inf, "It grows with the square of the turns, and no faster."),
        ),
        tolerance=0.2,
        recall=True,
    ),
    Estimate(
        "turns-answered",
        "The window is 300 tokens. Ada's first call reads 26, and each call after it reads about "
        "30 more than the one before. The replies are one word long. How many turns are answered?",
        value=9,
        unit="turns",
        note="The ninth reads 276 tokens, and the tenth call would be over the window.",
        guesses=(
            Guess(
                "allowance",
                3,
                6,
                "That is about when the bill passes 300. But a window is not an allowance that "
                "gets spent: every call has the whole of it.",
            ),
            Guess(
                "always-fits",
                12,
                inf,
                "Each new message is tiny, but it does not travel alone.",
            ),
        ),
        tolerance=0.15,
    ),
    Choice(
        "try-again",
        "The app takes the refused question off the list. Ada tries again with the "
        "shortest message that she can think of: “Hi”. What happens?",
        (
            Option(
                "short-fits",
                "It is answered, as two letters fit anywhere",
                "They would, alone. They arrive behind nine turns that nearly fill the window.",
            ),
            Option(
                "refills",
                "It is refused, until the limit resets with time",
                "Providers also limit the tokens that you send per minute, and waiting does cure "
                "that. A window is a size, and has no clock.",
            ),
            Option(
                "emptied",
                "It is answered, as the error cleared the chat",
                "The server has no chat to clear. The list is the app's, and the nine turns are "
                "still in it.",
            ),
            Option(
                "stuck",
                "It is refused, and so is anything else she types",
                "The earlier turns are what fills the window, and every request carries them.",
                right=True,
            ),
        ),
    ),
    Choice(
        "just-fits",
        "Late in the chat, Ada asks for a cake recipe. The request is 270 tokens, and the window "
        "is 300. The recipe takes 57 tokens to write. What does she get?",
        (
            Option(
                "input-only",
                "All of it, since the request is under the limit",
                "It is natural to think of a limit on what you send. But the model reads its own "
                "reply as it writes, so the reply has to be in the window too.",
            ),
            Option(
                "cut-off",
                "The start of it, breaking off in mid-sentence",
                "There is room for 30 tokens. The model writes those and is stopped.",
                right=True,
            ),
            Option(
                "condensed",
                "A briefer recipe, written to suit the space",
                "A person near the foot of a page writes smaller. This model is not told how much "
                "room is left: it writes until it is stopped.",
            ),
            Option(
                "next-call",
                "Half of it now, and the rest in a second reply",
                "One call gives one reply, and nothing is held over. A second call would have "
                "even less room.",
            ),
        ),
    ),
    Choice(
        "other-server",
        "The second server has the same model and the same window of 300. Ada gets through all "
        "twelve turns without an error, then asks “What is my name?” What comes back?",
        (
            Option(
                "no-error-no-loss",
                "Her name, since a loss would have raised an error",
                "No error tells you that a reply was made. It does not tell you what from.",
            ),
            Option(
                "two-passes",
                "Her name, as the model reads the chat in two goes",
                "That is how you would read a long letter. The model would have to carry the "
                "first part over to the second, and it keeps nothing between calls.",
            ),
            Option(
                "warned",
                "No name, and a stop reason that says text was lost",
                "That would be helpful. But the stop reason says why the reply ended, and this "
                "reply ends in the ordinary way.",
            ),
            Option(
                "silent",
                "No name, in a reply that looks like any other",
                "The server cut the start off the chat to make it fit, and told nobody.",
                right=True,
            ),
        ),
    ),
    Order(
        "by-size",
        "Put these requests in order of tokens, smallest first. The system text is the usual one "
        "unless it says otherwise.",
        (
            Option("sentences", "Three messages, each a sentence of 40 characters"),
            Option(
                "words",
                "Eleven messages, each a single short word",
                "Eleven words are very little, but each is wrapped in a role, quotes and braces.",
            ),
            Option(
                "system",
                "One message, “Hi.”, under a system text of 1,000 characters",
                "The system text is not in the list, but it is in the request.",
            ),
            Option(
                "paste",
                "One message, a paste of 2,000 characters",
                "It is only one message, but a message can be any size.",
            ),
        ),
        "Neither the number of messages nor the number of words gives this order.",
    ),
    Choice(
        "no-reply-room",
        "You trim to the whole window, 300 tokens, and keep no reply room. Ada's twenty turns go "
        "to the server that refuses. Once the chat has outgrown the window, how do they fare?",
        (
            Option(
                "all-fine",
                "All are answered, since each request fits",
                "Each request does fit. The reply has to fit beside it.",
            ),
            Option(
                "all-fail",
                "All fail, since each request fills the window",
                "That would be easier to debug. But `trim` drops whole turns, so it usually "
                "leaves a little space by accident.",
            ),
            Option(
                "some-fail",
                "Some work and some fail, seemingly at random",
                "The reply gets whatever space `trim` happens to leave, and that differs from "
                "turn to turn.",
                right=True,
            ),
            Option(
                "stuck-again",
                "They work until one fails, then all the rest fail",
                "That was the untrimmed chat. Here the cut is made afresh for each request, so "
                "the next one may be luckier.",
            ),
        ),
    ),
    Choice(
        "long-email",
        "Turn one: “Grace is allergic to nuts. Never forget that.” Turn two: a pasted email that "
        "all but fills the budget by itself. Turn three: “What should I bake?” Which of Ada's "
        "messages does `trim` keep for turn three?",
        (
            Option(
                "important",
                "The allergy and the question",
                "You would choose those, and they would fit with ease. But `trim` keeps an "
                "unbroken run, and does not read what it drops.",
            ),
            Option(
                "tail",
                "The email's end and the question",
                "That is the obliging server's way. `trim` keeps a message whole or not at all.",
            ),
            Option(
                "question-only",
                "The question and nothing else",
                "The email no longer fits, and everything before it goes with it.",
                right=True,
            ),
            Option(
                "error",
                "None: it raises `ValueError`",
                "That is for a newest question that does not fit, and this one is four words long.",
            ),
        ),
    ),
)
