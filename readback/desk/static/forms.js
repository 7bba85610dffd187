/** Every form is sent without leaving the page, so that a refusal loses nothing that was typed. */

/**
 * @typedef {{ go?: string, reload?: string, html?: string, upload?: string, error?: string,
 *   saved?: string, clash?: string, changed?: number, preview?: string }} Reply
 */

const PATIENCE_MS = 90_000;
const XSRF = document.querySelector("meta[name=xsrf]")?.getAttribute("content") ?? "";
const marker = document.querySelector("input#by");

/** @param {string} id @param {string} text */
function say(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

/** @param {unknown} error */
function inWords(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} address @param {RequestInit} request @returns {Promise<Reply>} */
async function send(address, request) {
  const response = await fetch(address, { ...request, headers: { "X-XSRFToken": XSRF } }).catch(
    () => Promise.reject(new Error("The desk did not answer. Check that it runs, and try again.")),
  );
  const reply = await /** @type {Promise<Reply>} */ (response.json()).catch(() => null);
  if (response.ok && reply) {
    return reply;
  }
  throw new Error(
    reply?.error ??
      (response.status === 403 || response.redirected
        ? "You are no longer logged in. Reload this page."
        : `The desk failed with ${response.status}. Check that it runs, and read its log.`),
  );
}

/** @param {string} act @param {URLSearchParams} body */
function post(act, body, keepalive = false) {
  body.set("by", marker instanceof HTMLInputElement ? marker.value : "");
  return send(act, { method: "POST", body, keepalive, signal: AbortSignal.timeout(PATIENCE_MS) });
}

/** @param {HTMLFormElement | null} form @param {HTMLElement | null} [button] */
function fieldsOf(form, button) {
  const entries = form ? [...new FormData(form, button)] : [];
  return new URLSearchParams(entries.flatMap(([k, v]) => (v instanceof File ? [] : [[k, v]])));
}

/** @param {Reply} reply */
function follow({ go, reload, html }) {
  if (go) {
    location.assign(go);
  } else if (reload !== undefined) {
    sessionStorage.setItem("readback-said", reload);
    location.reload();
  } else if (html) {
    document.getElementById("progress")?.replaceChildren(parsed(html));
  }
}

/** @param {string} html The desk's own, in which users' text is escaped. */
function parsed(html) {
  return document.createRange().createContextualFragment(html);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function submit(form, button) {
  const fields = fieldsOf(form, button);
  const alert = form.querySelector("[role=alert]");
  alert?.replaceChildren();
  say("said", "");
  form.ariaBusy = "true";
  try {
    for (const input of form.querySelectorAll("input")) {
      const file = input.files?.[0];
      if (file && file.size > Number(input.dataset.mb) * 2 ** 20) {
        throw new Error(`${file.name} is over the limit of ${input.dataset.mb} MB.`);
      } else if (file) {
        const query = new URLSearchParams({ field: input.name, name: file.name }).toString();
        const { upload = "" } = await send(`./upload?${query}`, { method: "PUT", body: file });
        fields.set(input.name, upload);
      }
    }
    follow(await post(form.action, fields));
  } catch (error) {
    alert?.replaceChildren(inWords(error));
  }
  form.ariaBusy = null;
}

/** @param {string} address An act, with its fields as a query. */
async function watch(address) {
  const [act = "", fields] = address.split("?");
  try {
    follow(await post(act, new URLSearchParams(fields)));
  } catch (error) {
    say("progress", inWords(error));
  }
  const seconds = Number(document.getElementById("progress")?.dataset.seconds ?? 0.5);
  setTimeout(() => void watch(address), 1000 * seconds);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method === "post" && !form.ariaBusy) {
    void submit(form, event.submitter);
  }
});
if (marker instanceof HTMLInputElement) {
  // Each tab has its own name. The last one that was typed is only where a new tab starts.
  marker.value = sessionStorage.getItem("readback-by") ?? localStorage.getItem("readback-by") ?? "";
  sessionStorage.setItem("readback-by", marker.value);
  marker.addEventListener("input", () =>
    [sessionStorage, localStorage].forEach((each) => each.setItem("readback-by", marker.value)),
  );
}
say("said", sessionStorage.getItem("readback-said") ?? "");
sessionStorage.removeItem("readback-said");
for (const address of [document.getElementById("progress")?.dataset.watch ?? []].flat()) {
  void watch(address);
}
