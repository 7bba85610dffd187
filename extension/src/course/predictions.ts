/** A chapter's predictions, on their way to the lecture. */

import type { NotebookPanel } from "@jupyterlab/notebook";

import { answersIn } from "../chapter";
import { type About, ask, NotInClass } from "./relay";

const RETRY_MS = 15_000;

/** Nothing waits for this. What could not be sent is tried again while the page is open. */
export function sendPredictions(panel: NotebookPanel, about: About): void {
  const { model } = panel.context;
  const sent = new Set<string>();
  let isDue = false;

  async function send(): Promise<void> {
    const all = panel.isDisposed ? [] : [...model.cells].flatMap(answersIn);
    const fresh = all.filter((each) => !sent.has(JSON.stringify(each)));
    isDue = false;
    if (fresh.length) {
      fresh.forEach((each) => sent.add(JSON.stringify(each)));
      await ask("predictions", about, fresh).catch((error) => {
        if (!(error instanceof NotInClass)) {
          fresh.forEach((each) => sent.delete(JSON.stringify(each)));
          soon(RETRY_MS);
        }
      });
    }
  }

  function soon(pause: number): void {
    if (!isDue) {
      isDue = true;
      setTimeout(() => void send(), pause);
    }
  }

  panel.content.addClass("rb-sending"); // Which says so, under the open question.
  model.contentChanged.connect(() => soon(250), panel);
  soon(0);
}
