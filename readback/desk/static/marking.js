/** Dealing, saving and undoing. A mark is called saved only once the desk has said so. */

const MOST_KEYED = 9;
const view = document.forms.namedItem("view");
const tab = Math.random().toString(36).slice(2);
/** @type {{ seen: string, draft: URLSearchParams }[]} */
const undoable = [];
/** @type {Set<string>} */
const skipped = new Set();
/** @type {string[]} The comments that have keys, which keep them for as long as the page is open. */
const keyed = [];
let busy = false;
let readTo = 0;
/** @type {{ keys: string, html?: string }} The card that follows if all of `keys` are saved. */
let ahead = { keys: "" };

const lowestInView = () => scrollY + innerHeight;
const reusable = () => [...card.querySelectorAll("button")].filter((b) => b.dataset.do === "reuse");
/** @param {string[]} pairs */
const keysOf = (pairs) => pairs.map(keyOf).join(" ");

/** @param {string} html @param {URLSearchParams} [draft] */
function show(html, draft) {
  card.replaceChildren(parsed(html));
  const fresh = reusable()
    .map(({ value }) => value)
    .filter((text) => !keyed.includes(text));
  keyed.push(...fresh.slice(0, MOST_KEYED - keyed.length));
  for (const [at, text] of [...keyed.entries()].reverse()) {
    const button = reusable().find(({ value }) => value === text);
    button?.prepend(parsed(`<kbd>/${at + 1}</kbd> `));
    button?.setAttribute("data-key", `/${at + 1}`);
    button?.parentElement?.prepend(button);
  }
  say("failed", restore(draft));
  history.replaceState(keysOf(shown()), "", `?${fieldsOf(view).toString()}`);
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
  const mine = (ahead = { keys: keysOf(chosen()) });
  if (mine.keys) {
    Object.assign(mine, await request("deal", { in_hand: mine.keys }).catch(() => ({})));
  }
}

/**
 * @param {string} act @param {URLSearchParams | Record<string, string>} more
 * @param {string} failure What the page says first if it does not work.
 * @param {(reply: Reply) => void} then
 */
async function ask(act, more, failure, then) {
  if (busy) {
    return;
  }
  busy = true;
  card.ariaBusy = "true";
  say("saved", act === "save" ? "Saving…" : "");
  try {
    const reply = await request(act, more);
    say("saved", "");
    then(reply);
    if (reply.clash) {
      say("failed", `${failure} ${document.getElementById("failed")?.textContent || reply.clash}`);
    }
    void fetchAhead();
  } catch (error) {
    say("saved", "");
    say("failed", `${failure} ${inWords(error)}`);
  }
  view?.querySelector("button")?.toggleAttribute("disabled", !undoable.length);
  busy = false;
  card.ariaBusy = null;
  catchUp();
}

/** @param {Record<string, string>} [more] @param {URLSearchParams} [draft] */
const deal = (more = {}, draft) =>
  ask("deal", more, "No answer could be fetched.", ({ html = "" }) => show(html, draft));

/** @param {string[]} pairs The answers that get what is entered. */
function save(pairs) {
  const below = [...card.querySelectorAll(".variant:has(:checked)")].find(
    (each) => each.getBoundingClientRect().bottom + scrollY > Math.max(readTo, lowestInView()) + 1,
  );
  if (below) {
    scrollBy(0, innerHeight * 0.8);
    return say("failed", "Not saved yet. Look at the rest of the group first, and then save.");
  }
  const [draft, fields] = [entered(), fieldsOf(marks())];
  draft.set("saw", shown().join(" "));
  fields.set("seen", pairs.join(" "));
  const score = document.getElementById("score")?.textContent;
  const comment = draft.get("comment")?.trim();
  const isListed = !comment || reusable().some(({ value }) => value === comment);
  const next = ahead.keys === keysOf(pairs) && isListed ? (ahead.html ?? "") : "";
  fields.set("has_next", next && "1");
  return ask("save", fields, "Not saved.", ({ saved, html = next }) => {
    if (saved) {
      store();
      undoable.push({ seen: saved, draft });
      show(html);
      say("saved", `Saved: ${score} points${pairs[1] ? `, for ${pairs.length} answers` : ""}.`);
    } else {
      show(html, draft);
    }
  });
}

/** @type {Record<string, (value: string) => unknown>} */
const ACTIONS = {
  all() {
    const earning = inputs("tick").filter(({ dataset }) => Number(dataset.points) > 0);
    const points = earning.reduce((sum, { dataset }) => sum + Number(dataset.points), 0);
    const rest = Number((Number(marks()?.dataset.worth) - points).toFixed(4));
    const adjust = rest > 0 || !earning.length ? String(rest) : "";
    fill(new URLSearchParams([["adjust", adjust], ...earning.map(({ value }) => ["tick", value])]));
    edited();
  },
  none() {
    fill(new URLSearchParams({ adjust: "0" }));
    edited();
  },
  reuse(value) {
    const comment = /** @type {HTMLInputElement} */ (field("comment"));
    const has = comment.value.includes(value);
    const text = has ? comment.value.replace(value, "") : `${comment.value}\n\n${value}`;
    comment.value = text.replace(/\n{3,}/g, "\n\n").trim();
    edited();
  },
  save: () => save(chosen()),
  yield() {
    const theirs = clashing();
    const rest = chosen().filter((pair) => !theirs.includes(pair));
    if (rest.length) {
      return save(rest);
    }
    store();
    return deal();
  },
  undo() {
    const last = undoable.at(-1);
    return (
      last &&
      ask("undo", { seen: last.seen }, "Not undone.", ({ html = "", clash }) => {
        undoable.pop();
        ["saw", "rubric"].forEach((name) => last.draft.delete(name));
        show(html, clash ? undefined : last.draft);
        if (!clash && isForCard(last.draft)) {
          edited();
        }
        say("saved", clash ? "" : "Undone. What you see is not saved.");
      })
    );
  },
  skip() {
    chosen().forEach((pair) => skipped.add(keyOf(pair)));
    return deal();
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
    card.focus({ preventScroll: true }); // Or else Enter would press it again.
    ACTIONS[button.dataset.do]?.(button.value);
  }
});

card.addEventListener("submit", ({ target, submitter }) => {
  const editor = document.forms.namedItem("rubric");
  if (target === editor) {
    const [draft, fields] = [entered(), fieldsOf(editor, submitter)];
    fields.set("keys", keysOf(shown()));
    draft.delete("rubric");
    void ask("rubric", fields, "The rubric is not saved.", ({ html = "", preview, changed }) => {
      if (preview) {
        say("failed", "");
        document.getElementById("reached")?.replaceChildren(parsed(preview));
        document.getElementById("reached")?.scrollIntoView({ block: "nearest" });
      } else {
        show(html, draft);
        say("saved", changed === undefined ? "" : `Saved the rubric. Marks changed: ${changed}.`);
      }
    });
  }
});

view?.addEventListener("change", ({ target }) => {
  const stays = target instanceof HTMLInputElement && target.name === "names";
  void (stays ? deal({ keys: keysOf(shown()) }, entered()) : deal());
});

addEventListener("scroll", () => (readTo = Math.max(readTo, lowestInView())));
addEventListener("pagehide", () => void post("./leave", new URLSearchParams({ tab }), true));
void deal({ keys: String(history.state ?? view?.dataset.keys ?? "") });
