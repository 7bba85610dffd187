/**
 * What a marker has entered on a card and not saved. A draft remembers, in `saw`, the version of
 * each answer that it was made for, so that it never lands unnoticed on somebody else's mark.
 */

const card = /** @type {HTMLElement} */ (document.getElementById("card"));
const DRAFTS = "readback-drafts";
/** @type {string[]} Each answer on the card, as `key:version`, when its marker first saw it. */
let saw = [];

const marks = () => document.forms.namedItem("marks");
/** @param {string} name */
const inputs = (name) => [...card.querySelectorAll("input")].filter((each) => each.name === name);
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement | null} */ (marks()?.elements.namedItem(name));
/** @param {string[]} lists @returns {string[]} */
const pairsIn = (lists) => lists.join(" ").match(/\S+/g) ?? [];
/** @param {string} pair */
const keyOf = (pair) => pair.split(":")[0] ?? "";
/** Every answer on the card. */
const shown = () => pairsIn(inputs("seen").map(({ value }) => value));
/** Those that would get the mark. */
const chosen = (draft = fieldsOf(marks())) => pairsIn(draft.getAll("seen"));

/** The chosen answers that somebody has changed since this marker saw them. */
function clashing() {
  const versions = new Map(saw.map((pair) => [keyOf(pair), pair]));
  return chosen().filter((pair) => (versions.get(keyOf(pair)) ?? pair) !== pair);
}

function entered() {
  const draft = fieldsOf(marks());
  draft.set("saw", saw.join(" "));
  return draft;
}

/** @param {URLSearchParams} draft */
const isForCard = (draft) =>
  chosen(draft)
    .map(keyOf)
    .includes(keyOf(shown()[0] ?? ""));

function storedDrafts() {
  const lines = sessionStorage.getItem(DRAFTS)?.match(/.+/g) ?? [];
  return lines.map((line) => new URLSearchParams(line));
}

/** @param {URLSearchParams} [draft] It replaces this card's. With none, that is dropped. */
function store(draft) {
  const others = storedDrafts().filter((each) => !isForCard(each));
  sessionStorage.setItem(DRAFTS, [...others, draft ?? ""].join("\n"));
}

/** Show the score, and the buttons that fit. */
function refresh() {
  const [worth, typed] = [Number(marks()?.dataset.worth), field("adjust")?.value.trim() ?? ""];
  const ticked = inputs("tick").filter(({ checked }) => checked);
  const adjust = Number(typed.replace(",", "."));
  const sum = ticked.reduce((total, { dataset }) => total + Number(dataset.points), adjust);
  const score = typed ? sum : Math.min(Math.max(sum, 0), worth);
  const known = (ticked.length || typed) && Number.isFinite(score);
  say("score", `${known ? Number(score.toFixed(2)) : "–"} of ${worth}`);
  const rest = chosen().length - clashing().length;
  document.getElementById("usual")?.toggleAttribute("hidden", clashing().length > 0);
  document.getElementById("clash")?.toggleAttribute("hidden", !clashing().length);
  const keep = rest ? `Keep theirs, and save mine for the other ${rest}` : "Keep theirs";
  card.querySelector("[data-do=yield]")?.replaceChildren(keep);
}

/** The marker has changed something. */
function edited() {
  refresh();
  store(entered());
}

/** @param {URLSearchParams} draft */
function fill(draft) {
  inputs("tick").forEach((tick) => (tick.checked = draft.getAll("tick").includes(tick.value)));
  for (const input of [field("adjust"), field("comment")]) {
    if (input && draft.has(input.name)) {
      input.value = draft.get(input.name) ?? "";
    }
  }
  const known = new Set(pairsIn(draft.getAll("saw")).map(keyOf));
  const wanted = new Set(chosen(draft).map(keyOf));
  for (const box of inputs("seen")) {
    const keys = pairsIn([box.value]).map(keyOf);
    if (keys.some((key) => known.has(key))) {
      box.checked = keys.some((key) => wanted.has(key));
    }
  }
  refresh();
}

/**
 * Put a draft on a card that has just come, if it is for that one.
 * @param {URLSearchParams} [given] @returns {string} What has changed since the draft was made.
 */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- marking.js calls it.
function restore(given) {
  const draft = [...(given ? [given] : []), ...storedDrafts()].find(isForCard);
  saw = [...shown(), ...pairsIn(draft?.getAll("saw") ?? [])];
  saw = [...new Map(saw.map((pair) => [keyOf(pair), pair])).values()];
  if (!draft) {
    refresh();
    return "";
  }
  fill(draft);
  if (storedDrafts().some(isForCard)) {
    store(entered());
  }
  if (clashing().length) {
    return "A mark or an answer changed while you had it open. Look at it, and choose what stands.";
  }
  const isOld = draft.has("rubric") && draft.get("rubric") !== field("rubric")?.value;
  return isOld ? "The rubric has changed. Look at your ticks again." : "";
}

card.addEventListener("input", ({ target }) => {
  if (target instanceof Node && marks()?.contains(target)) {
    edited();
  } else {
    say("reached", "");
  }
});
addEventListener(
  "beforeunload",
  (event) => storedDrafts().some(isForCard) && event.preventDefault(),
);
