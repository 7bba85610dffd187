/** Where a student hands a chapter in, and sees their deadline, receipt and result. */

import { PathExt } from "@jupyterlab/coreutils";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { Widget } from "@lumino/widgets";

import { ask, type Receipt, type Status } from "./relay";

const STATES = {
  withheld: "Your instructor shows no result before your deadline.",
  grading: "Your work is safe, and is being graded…",
  ungraded: "Your work is safe, and waits for your instructor to grade it.",
  graded: "Your automatic marks:",
  returned: "Your instructor has returned this:",
  changed: "Your mark has changed, and the new one is not returned yet. This is the earlier one:",
};

function when(time: string): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(time).toLocaleString(undefined, { ...day, ...clock });
}

export class Counter extends Widget {
  private readonly terms = this.add("p");
  private readonly button = this.add("button");
  private readonly problem = this.add("p");
  private readonly receipt = this.add("p");
  private readonly pages = this.add("div");
  private shown = "";
  private timer = 0;

  constructor(private readonly panel: NotebookPanel) {
    super();
    this.addClass("rb-counter");
    this.problem.role = "alert";
    this.receipt.role = "status";
    this.button.className = "jp-mod-styled jp-mod-accept";
    this.button.textContent = "Save and hand in";
    this.button.onclick = () => void this.handIn();
  }

  /** Again and again while it is being graded, ever less often. */
  async refresh(pause = 300): Promise<void> {
    let again = false;
    try {
      const status = await ask<Status>(this.panel, "status");
      this.draw(status);
      again = status.state === "grading";
    } catch (error) {
      this.terms.textContent = (error as Error).message;
      again = true;
    }
    clearTimeout(this.timer);
    if (again && !this.isDisposed) {
      this.timer = setTimeout(() => void this.refresh(Math.min(1.3 * pause, 10_000)), pause);
    }
  }

  private add<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag] {
    return this.node.appendChild(document.createElement(tag));
  }

  private async handIn(): Promise<void> {
    if (this.button.ariaBusy) {
      return;
    }
    this.button.ariaBusy = "true";
    this.problem.textContent = "";
    try {
      await this.panel.context.save().catch(() => {
        throw new Error("The notebook could not be saved.");
      });
      this.receipt.textContent = "Sending…";
      const receipt = await ask<Receipt>(this.panel, "handin");
      this.drawResult({ receipt, state: "grading" });
    } catch (error) {
      this.receipt.textContent = "";
      this.problem.textContent = `No receipt. ${(error as Error).message}`;
    }
    this.button.ariaBusy = null;
    await this.refresh();
  }

  private draw(status: Status): void {
    const { due, attempts, used } = status;
    const folder = PathExt.basename(PathExt.dirname(this.panel.context.path));
    this.terms.textContent = [
      due ? `Your deadline is ${when(due)}.` : "There is no deadline.",
      ...(status.is_past ? ["It has passed, so a hand-in now is late, and may cost marks."] : []),
      attempts ? `You have used ${used} of ${attempts} attempts.` : "Attempts are not limited.",
      `The whole folder ${folder} is sent, and your last hand-in counts.`,
    ].join(" ");
    this.button.textContent = `Save and hand in${status.is_past ? " late" : ""}`;
    this.drawResult(status);
  }

  private drawResult({ receipt, state, pages = [] }: Partial<Status>): void {
    this.receipt.textContent =
      receipt && state
        ? `Handed in ${when(receipt.time)}${receipt.late ? ", which is late" : ""}. ` +
          `Receipt ${receipt.id}. ${STATES[state]}`
        : "You have not handed this in yet.";
    if (this.shown !== pages.join()) {
      this.shown = pages.join();
      this.pages.replaceChildren(
        ...pages.map((page) => {
          const frame = document.createElement("iframe");
          frame.setAttribute("sandbox", "");
          return Object.assign(frame, { title: "Your result", srcdoc: page });
        }),
      );
    }
  }
}
