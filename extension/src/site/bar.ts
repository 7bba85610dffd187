/** The line above the menus: where the work is kept, and the buttons that save and restore it. */

import { Widget } from "@lumino/widgets";

const KEPT = "Your work is saved in this browser, which has agreed to keep it.";
const AT_RISK = "Your work is saved in this browser only, which may erase it. Keep a copy:";
const NOT_KEPT =
  "This browser keeps nothing: your work is lost when this page closes. Keep a copy:";
const NO_FILES =
  " Python cannot see your files here, so the progress table and the harness will not work. " +
  "That takes an https address, and in some browsers a window that is not private.";

function canStore(): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    const request = indexedDB.open("readback");
    request.onerror = () => resolve(false);
    request.onsuccess = () => {
      request.result.close();
      resolve(true);
    };
  }).catch(() => false);
}

export class Bar extends Widget {
  private readonly words = document.createElement("span");

  constructor(save: () => void, restore: (file: File) => void) {
    super();
    this.id = "rb-site-bar";
    this.node.setAttribute("role", "region");
    this.node.setAttribute("aria-label", "Your work");
    const chooser = Object.assign(document.createElement("input"), { type: "file", hidden: true });
    chooser.onchange = () => {
      [...(chooser.files ?? [])].forEach(restore);
      chooser.value = "";
    };
    const button = (textContent: string, onclick: () => void) =>
      Object.assign(document.createElement("button"), { textContent, onclick });
    this.node.append(
      this.words,
      button("Save my work to a file", save),
      button("Restore from a file", () => chooser.click()),
      chooser,
    );
  }

  /** Some browsers put the question to the learner, who may never answer. */
  async askToKeep(seesFiles: boolean): Promise<void> {
    const say = (words: string) => {
      this.words.textContent = this.words.title = words + (seesFiles ? "" : NO_FILES);
      this.toggleClass("rb-at-risk", words !== KEPT || !seesFiles);
    };
    if (!(await canStore())) {
      return say(NOT_KEPT);
    }
    say(AT_RISK);
    if (isSecureContext && (await navigator.storage.persist())) {
      say(KEPT);
    }
  }
}
