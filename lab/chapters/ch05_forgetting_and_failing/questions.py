"""Chapter 5's recall questions and predictions."""

from lab._lesson.questions import Choice, Estimate, Guess, Option

QUESTIONS = (
    Estimate(
        "recall-bill",
        "From chapter 3. Ada pastes a 500-token letter into turn three of a ten-turn chat. How "
        "many input tokens does it add to the bill?",
        value=4000,
        unit="tokens",
        note="It is read on turn three, and again on each of the seven turns after it.",
        guesses=(
            Guess("pay-once", 400, 700, "That pays for the letter once."),
            Guess("later-only", 3400, 3600, "That leaves out the turn in which she pasted it."),
            Guess("every-turn", 4800, 5200, "Turns one and two were sent before it existed."),
        ),
        tolerance=0.05,
        recall=True,
    ),
    Choice(
        "recall-file",
        "From chapter 4. You save a chat, change “Ada” to “Grace” all through the file, load it "
        "and ask for your name. What does the model say?",
        (
            Option(
                "original",
                "Ada, since that is what it was really told",
                "It was told that in an earlier call, and nothing of that call is left in it.",
            ),
            Option(
                "edited",
                "Grace, with no sign that anything was edited",
                "The file becomes the list, and the list is the only past that the model has.",
                right=True,
            ),
            Option(
                "notices",
                "Grace, but it remarks on the change of name",
                "To notice a change it would need the old version to compare with.",
            ),
            Option(
                "refused",
                "Nothing, since an edited chat will not load",
                "The file is plain JSON. Nothing in it records who wrote it.",
            ),
        ),
        recall=True,
    ),
    Choice(
        "promise",
        "Ada types “Remember for next time: my door code is 4817.” The reply is “I will remember "
        "4817 for next time.” What does that promise do?",
        (
            Option(
                "in-model",
                "It sets the code aside, inside the model",
                "That is what the words mean when a person says them. But answering changes "
                "nothing in a model, whatever the answer says.",
            ),
            Option(
                "flag",
                "It flags the reply, so that the app saves it",
                "An app could be built to save notes, and some are. Someone has to write that "
                "code. Ours has none, and the reply has no such flag.",
            ),
            Option(
                "account",
                "It has the code filed under Ada's account",
                "Websites do keep things under your account. This request does not even say "
                "who Ada is.",
            ),
            Option(
                "only-text",
                "It adds one more message to today's list",
                "The promise is a piece of text, and goes where every reply goes. Tomorrow's "
                "list starts without it.",
                right=True,
            ),
        ),
    ),
    Estimate(
        "forget-that",
        "Back in the first chat, Ada thinks better of it and types “Forget 4817.” The model "
        "answers “Done. I have forgotten 4817.” How many copies of 4817 go in the next request?",
        value=4,
        unit="copies",
        note="Her first message, the promise, the request to forget and the confirmation each "
        "hold it.",
        guesses=(
            Guess("forgotten", 0, 1, "It did say “Done”, but a reply cannot reach into the list."),
            Guess("typed-once", 1, 2, "It is easy to count only the message that gave it away."),
            Guess("half", 2, 4, "Both sides are sent again, old messages as well as new."),
        ),
        tolerance=0,
    ),
    Choice(
        "three-places",
        "Ada chats for two turns and saves the chat. Then your `redact` cleans her list, and she "
        "takes one more turn. The provider logs each request. Where is 4817 now?",
        (
            Option(
                "nowhere",
                "Nowhere, as the others follow the list",
                "Documents in the cloud do keep in step. These are copies, each made at one "
                "moment, with no link back to the list.",
            ),
            Option(
                "file-only",
                "In the file, as the new request replaced the log",
                "The new request does look like a corrected version of the chat. To the "
                "provider it is one more request, logged after the others.",
            ),
            Option(
                "log-only",
                "In the log, as the file changes with the list",
                "Many apps save after every change, so it can seem automatic. A file changes "
                "only when your code writes it again.",
            ),
            Option(
                "both",
                "In both, as the file and the log are left as they were",
                "`redact` was handed one list, and that list is all that it changed.",
                right=True,
            ),
        ),
    ),
    Choice(
        "try-again",
        "The app uses chapter 1's `chat`. Ada sends “Book the plumber.” and the call times out. "
        "She sends it again: another timeout. The third try works. How does that request end?",
        (
            Option(
                "no-trace",
                "With her question once: a failed call leaves no trace",
                "It feels as if a turn that failed never happened. But an exception only stops "
                "the lines after it. It does not undo those before.",
            ),
            Option(
                "merged",
                "With her question once: the repeats are merged",
                "A person would see that it is the same question. `append` does not look.",
            ),
            Option(
                "three-times",
                "With her question three times, one after another",
                "`chat` appends the question before it calls, and nothing takes it off again.",
                right=True,
            ),
            Option(
                "with-errors",
                "With her question three times, and errors in between",
                "That is what Ada saw on her screen. But an exception is not a reply, and "
                "`chat` never reached the line that appends one.",
            ),
        ),
    ),
    Choice(
        "error-as-reply",
        "With `tidy_chat`, the call in turn two fails and the error is kept. A second later "
        "the network is fine. What part does the error play in turns three and four?",
        (
            Option(
                "not-its-words",
                "None: the model knows that it never wrote it",
                "It has no record of what it wrote, apart from the roles in the request.",
            ),
            Option(
                "system-notice",
                "In both, it is read as a notice from the app",
                "That is how it looks on the screen, perhaps in red. In the request it has the "
                "role `assistant`, like any other reply.",
            ),
            Option(
                "next-only",
                "It is sent in turn three, and then it is cleared",
                "Error banners go away at the next success. This one is an item in a list.",
            ),
            Option(
                "own-words",
                "In both, it is read as the model's own words",
                "It is in the list under the role `assistant`, so it is something that the "
                "model said, for as long as the chat lasts.",
                right=True,
            ),
        ),
    ),
    Choice(
        "blank-message",
        "Ada presses Enter on an empty box, and the request is refused. The app does not take "
        "the blank message back. She then types three ordinary ones. How many are answered?",
        (
            Option(
                "all",
                "All three, as there is nothing wrong with them",
                "There is nothing wrong with them, but none of them travels alone.",
            ),
            Option(
                "after-one",
                "Two, as it takes one turn to clear the fault",
                "Many faults do pass if you try again. This one is in the list, and each try "
                "only adds to the list.",
            ),
            Option(
                "skipped",
                "All three, as only the newest message is checked",
                "That would make sense if the provider had seen the others before. Each request "
                "is new to it from top to bottom.",
            ),
            Option(
                "none",
                "None, as every request still has the blank in it",
                "The message that got one request refused is part of every later request.",
                right=True,
            ),
        ),
    ),
    Choice(
        "timed-out-secret",
        "Ada sends her new door code. The call times out, your `safe_chat` leaves the list clean, "
        "and she decides not to send it again. What can the app honestly tell her?",
        (
            Option(
                "not-sent",
                "“Your message was not sent, so nobody has it.”",
                "Apps say this all the time. All that the app knows is that no reply came back.",
            ),
            Option(
                "taken-back",
                "“Your message may have gone, but we withdrew it.”",
                "It was withdrawn from the list. No word of that went to the provider.",
            ),
            Option(
                "may-have-arrived",
                "“Your message may be in the provider's log already.”",
                "A request that got lost and a reply that got lost look the same from here.",
                right=True,
            ),
            Option(
                "not-kept",
                "“Your message was not answered, so it was not kept.”",
                "That is true of your list, because you made it so. A provider can log a request "
                "before it starts on the answer.",
            ),
        ),
    ),
)
