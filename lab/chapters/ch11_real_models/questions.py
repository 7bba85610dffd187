"""Chapter 11's predictions. Where one turns on what a model said, it is about the recording."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option

QUESTIONS = (
    Estimate(
        "recall-cache",
        "From chapter 8. A reply's usage has an `input` of 1,000 and a `cache_read` of 800. How "
        "many tokens were in the request?",
        1000,
        "tokens",
        "`cache_read` is the part of `input` that was cheaper. All of it was sent.",
        (
            Guess("new-only", 0, 500, "A cache lowers the price, and not what is sent."),
            Guess("cached-only", 500, 900, "That is only the part that the cache had seen."),
            Guess("added", 1500, inf, "That counts the cached tokens twice."),
        ),
        tolerance=0,
        recall=True,
    ),
    Choice(
        "recall-tool",
        "From chapter 10. A reply holds a request for the tool `refund`, and has the stop reason "
        "`tool_use`. What has happened to the money?",
        (
            Option(
                "paid",
                "It is paid, and the reply is the receipt",
                "The model has no way to reach the shop. It only wrote a request.",
            ),
            Option(
                "provider",
                "The provider's server is paying it now",
                "The provider has a description of your tool, and not the tool.",
            ),
            Option(
                "nothing",
                "Nothing, until your own code runs the tool",
                "The model asks, and your dispatcher decides.",
                right=True,
            ),
            Option(
                "if-allowed",
                "It is paid, if the system text allows it",
                "The system text is advice to the model. It neither runs nor stops a tool.",
            ),
        ),
        recall=True,
    ),
    Choice(
        "second-post",
        "The model is still loaded in the same computer's memory. A moment later we post a body "
        "whose only message is “What is my name?” What does the model have to go on?",
        (
            Option(
                "loaded",
                "Both messages, for as long as it stays loaded",
                "Staying loaded saves reading its file from disk again. It holds no chat.",
            ),
            Option(
                "question",
                "The question, and whatever it was trained on",
                "The body is all that the server passes on.",
                right=True,
            ),
            Option(
                "same-computer",
                "Both, since they came from the same computer",
                "Two apps on one computer would then get each other's chats.",
            ),
            Option(
                "trace",
                "The question, and a faint trace of the name",
                "Answering does not train a model, not even slightly.",
            ),
        ),
    ),
    Choice(
        "three-apis",
        "We send “My name is Ada.” to the same model through each of the three APIs. The three "
        "bodies are different JSON. How do the input tokens compare?",
        (
            Option(
                "by-length",
                "The longest JSON costs the most",
                "Our stand-in was billed for JSON. A real server unpacks it first.",
            ),
            Option(
                "by-provider",
                "Each API counts in its own way",
                "How text is split into tokens goes with the model, and there is one model here.",
            ),
            Option(
                "system-free",
                "Fewer where the system text is apart",
                "Wherever it travels, it ends up in front of the model, and is counted.",
            ),
            Option(
                "same",
                "All three counts are exactly the same",
                "The server turns each body into the same text, and counts that.",
                right=True,
            ),
        ),
    ),
    Choice(
        "which-number",
        "Take the app that keeps only the user's messages. Which of the two questions does the "
        "model have the means to answer?",
        (
            Option(
                "both",
                "Both, since it knows what it picked itself",
                "It wrote the number, and kept no copy. Its own words have to be sent back too.",
            ),
            Option(
                "name",
                "The name, but not the number picked",
                "The user said the name. The number was only ever in the reply.",
                right=True,
            ),
            Option(
                "number",
                "The number, but not the name",
                "Its own choice is no closer to it than anything else. It reads the request.",
            ),
            Option(
                "neither",
                "Neither: the list is refused",
                "Ollama takes two user messages in a row, so this bug raises no error.",
            ),
        ),
    ),
    Choice(
        "five-times",
        "We send one list five times over, asking for a musical instrument, and add nothing to it "
        "in between. What comes back?",
        (
            Option(
                "same",
                "One reply five times, as it is stateless",
                "Stateless means that nothing is kept. It does not mean that nothing varies.",
            ),
            Option(
                "avoids",
                "Five replies, as it avoids those it has used",
                "It cannot avoid them. It has no idea that it has been asked before.",
            ),
            Option(
                "cached",
                "One reply five times, four from a cache",
                "A prefix cache saves work on the input. The reply is written afresh.",
            ),
            Option(
                "chance",
                "Various replies, with any repeats by chance",
                "Each call is a fresh roll of the same dice.",
                right=True,
            ),
        ),
    ),
    Choice(
        "real-markers",
        "Ollama gets that text as one user message, in correctly escaped JSON. How does its count "
        "of input tokens compare with that for the three real messages?",
        (
            Option(
                "spelt-out",
                "Higher: the markers are spelt out as text",
                "A careful server would do that. The JSON's escaping is undone on arrival.",
            ),
            Option(
                "removed",
                "Lower: the markers are taken out",
                "Nothing on this server looks for them in a user's text.",
            ),
            Option(
                "same",
                "The same: they work as real markers",
                "In our recording, at least. The list is joined into one text before it is split "
                "into tokens.",
                right=True,
            ),
            Option(
                "refused",
                "There is none: the request is refused",
                "To the API it is a sound message with a string in it.",
            ),
        ),
    ),
    Choice(
        "leaked-usage",
        "We post a list to Ollama's copy of Anthropic's API, with a `usage` key still on one of "
        "the messages. What happens?",
        (
            Option(
                "refused",
                "It is refused, as it would be by Anthropic",
                "A copy of an API takes the same good requests. It need not refuse the same bad "
                "ones.",
            ),
            Option(
                "billed",
                "It works, and the key adds a few tokens",
                "The chat template has a place for the role and the content, but none for that.",
            ),
            Option(
                "ignored",
                "It works, and the key makes no difference",
                "This server skips what it does not know. That is no promise about the next one.",
                right=True,
            ),
            Option(
                "dropped",
                "It works, but that message is left out",
                "The message gets through. Only the key is lost.",
            ),
        ),
    ),
    Choice(
        "seven-roles",
        "One of Tau's seven roles is `compactionSummary`, for a summary of old turns. OpenAI has "
        "no such role. What does Tau's adapter do with a message that has it?",
        (
            Option(
                "as-is",
                "Sends it as it is, for the model to work out",
                "An API has a fixed set of roles. An app cannot add to it.",
            ),
            Option(
                "system",
                "Adds its text to the system text",
                "A summary holds users' words, and chapter 7 showed why those stay out of there.",
            ),
            Option(
                "user",
                "Sends its text in a message from the user",
                "That is its rule for each role that the provider lacks.",
                right=True,
            ),
            Option(
                "skips",
                "Skips it, since the model wrote it",
                "Then the model would know nothing of those turns, whoever wrote the summary.",
            ),
        ),
    ),
)
