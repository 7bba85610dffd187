/** Marking from the keyboard. A mark is called saved only once the desk has said so. */

const REUSE_KEYS = ["q", "w", "e", "r", "t"];
const view = document.forms.namedItem("view");
const card = /** @type {HTMLElement} */ (document.getElementById("card"));
const tab = Math.random().toString(36).slice(2);
/** @type {{ seen: string, draft: URLSearchParams }[]} */
const undoable = [];
/** @type {Set<string>} */
const skipped = new Set();
/** @type {string[]} The comments that have keys, which keep them for as long as the page is open. */
const keyed = [];
/** @type {string[]} Keys pressed during a save. Enter is never one, so nothing is saved unseen. */
const typedAhead = [];
let busy = false;
let unsaved = false;
let readTo = 0;
/** @type {{ keys: string, html?: string }} The card that follows if all of `keys` are saved. */
let ahead = { keys: "" };

const lowestInView = () => scrollY + innerHeight;
const marks = () => document.forms.namedItem("marks");
const reusable = () => [...card.querySelectorAll("button")].filter((b) => b.dataset.do === "reuse");
const ticks = () => [...card.querySelectorAll("input")].filter(({ name }) => name === "tick");
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement | null} */ (marks()?.elements.namedItem(name));
const shownKeys = () =>
  fieldsOf(marks())
    .getAll("seen")
    .join(" ")
    .match(/\w+(?=:)/g) ?? [];

function showScore() {
  const [worth, typed] = [Number(marks()?.dataset.worth), field("adjust")?.value.trim() ?? ""];
  const ticked = ticks().filter(({ checked }) => checked);
  const adjust = Number(typed.replace(",", "."));
  const sum = ticked.reduce((total, { dataset }) => total + Number(dataset.points), adjust);
  const score = typed ? sum : Math.min(Math.max(sum, 0), worth);
  const known = (ticked.length || typed) && Number.isFinite(score);
  say("score", `${known ? Number(score.toFixed(2)) : "–"} of ${worth}`);
}

/** @param {URLSearchParams} draft */
function fill(draft) {
  ticks().forEach((tick) => (tick.checked = draft.getAll("tick").includes(tick.value)));
  for (const input of [field("adjust"), field("comment")]) {
    if (input && draft.has(input.name)) {
      input.value = draft.get(input.name) ?? "";
    }
  }
  showScore();
}

/** @param {string} html */
function show(html) {
  card.replaceChildren(parsed(html));
  const fresh = reusable()
    .map(({ value }) => value)
    .filter((text) => !keyed.includes(text));
  keyed.push(...fresh.slice(0, REUSE_KEYS.length - keyed.length));
  for (const [at, text] of [...keyed.entries()].reverse()) {
    const button = reusable().find(({ value }) => value === text);
    button?.prepend(parsed(`<kbd>${REUSE_KEYS[at]?.toUpperCase()}</kbd> `));
    button?.setAttribute("data-key", REUSE_KEYS[at] ?? "");
    button?.parentElement?.prepend(button);
  }
  unsaved = false;
  showScore();
  card.focus({ preventScroll: true });
  scrollTo(0, 0);
  readTo = 0;
}

/** @param {string} act @param {URLSearchParams | Record<string, string>} more */
function request(act, more) {
  const ours = new URLSearchParams({ tab, skipped: [...skipped].join(" ") });
  const fields = [...fieldsOf(view), ...ours, ...new URLSearchParams(more)];
  return post(`./${act}`, new URLSearchParams(fields));
}

async function fetchAhead() {
  const mine = (ahead = { keys: shownKeys().join(" ") });
  if (mine.keys) {
    Object.assign(mine, await request("deal", { in_hand: mine.keys }).catch(() => ({})));
  }
}

/**
 * @param {string} act @param {URLSearchParams | Record<string, string>} more
 * @param {string} failure What the page says first if it does not work.
 * @param {(reply: Reply) => void} [then]
 */
async function ask(act, more, failure, then) {
  if (busy) {
    return;
  }
  busy = true;
  card.ariaBusy = "true";
  try {
    const reply = await request(act, more);
    say("failed", "");
    show(reply.html ?? ahead.html ?? "");
    void fetchAhead();
    then?.(reply);
  } catch (error) {
    say("saved", "");
    say("failed", `${failure} ${inWords(error)}`);
  }
  view?.querySelector("button")?.toggleAttribute("disabled", !undoable.length);
  busy = false;
  card.ariaBusy = null;
  const keys = typedAhead.splice(0);
  for (const key of document.getElementById("failed")?.textContent ? [] : keys) {
    void (busy ? typedAhead.push(key) : press(key));
  }
}

/** @param {Record<string, string>} [more] @param {(reply: Reply) => void} [then] */
const deal = (more = {}, then) => ask("deal", more, "No answer could be fetched.", then);

/** @type {Record<string, (button: HTMLButtonElement) => unknown>} */
const ACTIONS = {
  all() {
    const earning = ticks().filter(({ dataset }) => Number(dataset.points) > 0);
    const points = earning.reduce((sum, { dataset }) => sum + Number(dataset.points), 0);
    const rest = Number((Number(marks()?.dataset.worth) - points).toFixed(4));
    const adjust = rest > 0 || !earning.length ? String(rest) : "";
    fill(new URLSearchParams([["adjust", adjust], ...earning.map(({ value }) => ["tick", value])]));
  },
  none: () => fill(new URLSearchParams({ adjust: "0" })),
  reuse({ value }) {
    const comment = /** @type {HTMLInputElement} */ (field("comment"));
    const has = comment.value.includes(value);
    const text = has ? comment.value.replace(value, "") : `${comment.value}\n\n${value}`;
    comment.value = text.replace(/\n{3,}/g, "\n\n").trim();
  },
  save() {
    const below = [...card.querySelectorAll(".variant:has(:checked)")].find(
      (each) =>
        each.getBoundingClientRect().bottom + scrollY > Math.max(readTo, lowestInView()) + 1,
    );
    if (below) {
      scrollBy(0, innerHeight * 0.8);
      return say("failed", "Not saved yet. Look at the rest of the group first, and then save.");
    }
    const [draft, count] = [fieldsOf(marks()), shownKeys().length];
    const score = document.getElementById("score")?.textContent;
    const comment = draft.get("comment")?.trim();
    const isListed = !comment || reusable().some(({ value }) => value === comment);
    if (ahead.html && ahead.keys === shownKeys().join(" ") && isListed) {
      draft.set("has_next", "1");
    }
    say("saved", "Saving…");
    return ask("save", draft, "Not saved.", ({ saved, clash }) => {
      if (saved) {
        undoable.push({ seen: saved, draft });
        say("saved", `Saved: ${score} points${count > 1 ? `, for ${count} answers` : ""}.`);
      } else {
        say("saved", "");
        say("failed", `Not saved. ${clash}`);
        fill(draft);
      }
    });
  },
  undo() {
    const last = undoable.at(-1);
    const seen = last?.seen ?? "";
    return ask("undo", { seen }, "Not undone.", () => {
      undoable.pop();
      fill(last?.draft ?? new URLSearchParams());
      say("saved", "Undone. What you see is not saved.");
    });
  },
  skip() {
    shownKeys().forEach((key) => skipped.add(key));
    return deal({}, () => say("saved", ""));
  },
  again() {
    skipped.clear();
    return deal();
  },
  blank: () => deal({ blank: "1" }),
};

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.do && !busy) {
    unsaved ||= ["all", "none", "reuse"].includes(button.dataset.do);
    card.focus({ preventScroll: true }); // Or else Enter would press it again.
    ACTIONS[button.dataset.do]?.(button);
  }
});

/** Returns whether the key was used. A letter that has no use begins the comment. @param {string} key */
function press(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) {
    control[control.matches("button, [type=checkbox]") ? "click" : "focus"]();
  } else if (/^\d$/.test(key) && !ticks().length) {
    fill(new URLSearchParams({ adjust: key }));
  } else if (/^\p{L}$/u.test(key)) {
    field("comment")?.focus();
    field("comment")?.setSelectionRange(-1, -1);
  }
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const at = /** @type {HTMLElement} */ (event.target);
  const typing = at.matches("textarea, select, input:not([type=checkbox])");
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) {
    return;
  } else if (busy && key.length === 1 && at !== marker) {
    event.preventDefault();
    typedAhead.push(key);
  } else if (key === "escape") {
    card.focus({ preventScroll: true });
  } else if (key === "enter" && !event.shiftKey && !at.closest("a, button, summary, #rubric")) {
    event.preventDefault();
    if (at === marker) {
      card.focus();
    } else if (marks() && !marks()?.hasAttribute("data-clash") && !busy && !event.repeat) {
      ACTIONS.save?.(/** @type {HTMLButtonElement} */ (at));
    }
  } else if (!typing && !busy && !event.repeat && press(key)) {
    event.preventDefault();
  }
});

// A click in a task's frame would otherwise take the keys with it.
addEventListener("blur", () =>
  setTimeout(
    () => document.activeElement?.matches("iframe") && card.focus({ preventScroll: true }),
  ),
);

card.addEventListener("input", () => {
  unsaved = true;
  showScore();
});

card.addEventListener("submit", ({ target }) => {
  const editor = document.forms.namedItem("rubric");
  if (target === editor) {
    const [draft, fields] = [fieldsOf(marks()), fieldsOf(editor)];
    fields.set("keys", shownKeys().join(" "));
    void ask("rubric", fields, "The rubric is not saved.", ({ changed }) => {
      fill(draft);
      undoable.length = 0;
      say("saved", `Saved the rubric. Marks that changed with it: ${changed}.`);
    });
  }
});

view?.addEventListener("change", ({ target }) => {
  history.replaceState(null, "", `?${fieldsOf(view).toString()}`);
  const draft = fieldsOf(marks());
  const stays = target instanceof HTMLInputElement && target.name === "names";
  void (stays ? deal({ keys: shownKeys().join(" ") }, () => fill(draft)) : deal());
});

addEventListener("scroll", () => (readTo = Math.max(readTo, lowestInView())));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pagehide", () => void post("./leave", new URLSearchParams({ tab }), true));
void deal({ keys: view?.dataset.keys ?? "" });
