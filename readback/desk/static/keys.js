/**
 * Marking from the keyboard. No letter is a command. Digits and signs are, but they only change the
 * draft, and are taken back if they turn out to have begun a sentence, as in "2 things are missing".
 */

const PAUSE_MS = 2000;
const COMMANDS = /^(?:[\d= ]|\/\d?|[+-][\d.,]*)*$/;
const POINTS = /^(?:[\d.,=+ -]|\/\d?)*$/;
const ORDINAL = /^\d+(?:st|nd|rd|th|x)[ ,]$/;
/** @type {string[]} Keys pressed during a save. Enter is never one, so nothing is saved unseen. */
const typedAhead = [];
/** What has been typed with no pause, and the draft from before that. */
let run = { text: "", at: 0, before: new URLSearchParams(), commands: COMMANDS };

/** @param {string} name @param {string} text @param {boolean} [instead] */
function write(name, text, instead = false) {
  const input = /** @type {HTMLInputElement} */ (field(name));
  const gap = document.activeElement !== input && /\S$/.test(input.value) ? " " : "";
  input.value = instead ? text : input.value + gap + text;
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
  edited();
}

/** @param {string} key One character. @returns {boolean} Whether it was used. */
function press(key) {
  const at = ["comment", "adjust"].find((name) => document.activeElement === field(name));
  const hasRubric = inputs("tick").length > 0;
  if (Date.now() - run.at > PAUSE_MS || !run.text) {
    if (at === "comment") {
      return false;
    }
    run = { text: "", at: 0, before: entered(), commands: hasRubric && !at ? COMMANDS : POINTS };
  }
  const earlier = run.text;
  run = { ...run, text: (earlier + key).trimStart(), at: Date.now() };
  const isCommand = run.commands.test(run.text);
  const followsCommand = /[\d=]$/.test(earlier) && /[\p{L}"'“`(*[]/u.test(key);
  if (at === "comment" ? ORDINAL.test(run.text) : !isCommand && earlier && !followsCommand) {
    fill(run.before);
    card.focus({ preventScroll: true });
    write("comment", run.text);
  } else if (at === "comment" || (at === "adjust" && /[\d.,+ -]/.test(key))) {
    return false;
  } else if (!isCommand) {
    write("comment", key);
  } else if (/[+-]/.test(key) || (!hasRubric && /[\d.,]/.test(key) && !earlier.endsWith("/"))) {
    write("adjust", key, true);
  } else {
    const name = CSS.escape(earlier.endsWith("/") ? `/${key}` : key);
    card.focus({ preventScroll: true });
    /** @type {HTMLElement | null} */ (card.querySelector(`[data-key="${name}"]`))?.click();
  }
  return key !== " " || Boolean(earlier);
}

/** Once the desk has replied. After a refusal, what was typed for the next card is dropped. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- marking.js calls it.
function catchUp() {
  const keys = typedAhead.splice(0);
  run.text = "";
  for (const key of document.getElementById("failed")?.textContent || !marks() ? [] : keys) {
    if (!press(key) && document.activeElement !== card) {
      write(document.activeElement === field("adjust") ? "adjust" : "comment", key);
    }
  }
}

document.addEventListener("keydown", (event) => {
  const [at, key] = [/** @type {HTMLElement} */ (event.target), event.key];
  const isText = at.matches("textarea, select, input:not([type=checkbox])");
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isChord || event.isComposing || key === "Shift") {
    if (isChord && key.toLowerCase() === "z" && !(isText || event.shiftKey || event.repeat)) {
      ACTIONS.undo?.("");
    }
    return;
  }
  if ([...key].length === 1) {
    const isOurs = marks()?.contains(at) || !isText;
    const pressesControl = key === " " && !isText && at.matches("button, summary, input");
    if (busy && at !== marker) {
      event.preventDefault();
      typedAhead.push(key);
    } else if (marks() && isOurs && !pressesControl && !(event.altKey && key < "\x80")) {
      if ((event.repeat && !isText && key !== " ") || press(key)) {
        event.preventDefault();
      }
    }
    return;
  }
  run.text = "";
  if (key === "Escape" || (key === "Enter" && at === marker)) {
    card.focus({ preventScroll: true });
  } else if (key === "Enter" && !event.shiftKey && !at.closest("a, button, summary, #rubric")) {
    event.preventDefault();
    if (marks() && !clashing().length && !busy && !event.repeat) {
      void save(chosen());
    }
  } else if (key === "ArrowRight" && marks() && !(isText || busy || event.repeat || event.altKey)) {
    ACTIONS.skip?.("");
  } else if (["Dead", "Process"].includes(key) && !isText) {
    field("comment")?.focus();
  }
});
addEventListener("pointerdown", () => (run.text = ""));

// A click in a task's frame would otherwise take the keys with it.
addEventListener("blur", () =>
  setTimeout(
    () => document.activeElement?.matches("iframe") && card.focus({ preventScroll: true }),
  ),
);
