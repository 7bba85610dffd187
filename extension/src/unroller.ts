/** One open chapter: its page ends at the first question that is neither committed nor skipped. */

import type { Cell } from "@jupyterlab/cells";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { KernelMessage } from "@jupyterlab/services";

import { type Answer, answersIn, answersInBundle, isCode, questionsIn } from "./chapter";
import { Keys } from "./keys";
import { isHidden, keepSelectionOut, minimapOf, setHidden } from "./leaks";
import { route, wake } from "./waking";

export interface Surroundings {
  /** Ask the learner, and then reveal. */
  offerToReveal(): void;
  refreshContents(): void;
}

/** Changing the active cell is slow, and the next stretch need not wait for it. */
function afterPaint(act: () => unknown): void {
  requestAnimationFrame(() => requestAnimationFrame(act));
}

export class Unroller {
  /** These only grow, so that running or clearing a cell never rolls the page back up. */
  private readonly answers = new Map<string, Answer>();
  private readonly closed = new Set<string>();
  private readonly woken = new Set<string>();
  /** A cell that the learner adds is never hidden from them. */
  private readonly original: Set<string>;
  private readonly keys: Keys;
  private readonly endMinimap: (shown: number) => void;
  private readonly rest = document.createElement("p");
  private readonly words = new Text();
  private open: Cell | null = null;
  private shape = "";
  private trouble = "";
  private isRevealedHere = false;
  private isQueued = false;
  private isWaking = false;
  /** What the page looked like when this kernel last woke it. */
  private awake: string | null = null;
  /** Where the page was opened, until the learner moves or the kernel has had its say. */
  private resumedAt: Cell | null;

  constructor(
    private readonly panel: NotebookPanel,
    private readonly chapter: string,
    private readonly around: Surroundings,
  ) {
    const { content: notebook, sessionContext: session } = panel;
    const { model } = panel.context;
    this.original = new Set([...model.cells].map((cell) => cell.id));
    this.keys = new Keys(notebook, () => this.open);
    this.endMinimap = minimapOf(notebook);
    const button = document.createElement("button");
    button.textContent = "Show everything";
    button.onclick = () => around.offerToReveal();
    this.rest.className = "rb-rest";
    this.rest.append(this.words, button);
    notebook.addClass("rb-chapter");

    const folds = new MutationObserver(() => this.openFolds());
    folds.observe(notebook.node, { childList: true, subtree: true });
    panel.disposed.connect(() => folds.disconnect());
    model.contentChanged.connect(() => this.queue(), panel);
    model.cells.changed.connect(() => this.queue(), panel);
    notebook.activeCellChanged.connect(() => this.queue(), panel);
    notebook.selectionChanged.connect(() => this.queue(), panel);
    session.iopubMessage.connect((_, message) => this.onMessage(message), panel);
    session.kernelChanged.connect(() => this.onKernel(true), panel);
    session.connectionStatusChanged.connect((_, now) => this.onKernel(now !== "connected"), panel);
    session.statusChanged.connect((_, now) => this.onKernel(now.endsWith("starting")), panel);

    this.resumedAt = notebook.activeCell;
    this.update();
    this.openFolds();
    void panel.revealed.then(() => this.resume());
  }

  get isRolled(): boolean {
    return this.open !== null;
  }

  reveal(): void {
    this.isRevealedHere = true;
    const { model } = this.panel.context;
    model.setMetadata("readback", { ...this.about, revealed: true });
    this.update();
  }

  private get about(): { revealed?: boolean } {
    return (this.panel.context.model.getMetadata("readback") ?? {}) as { revealed?: boolean };
  }

  /** Before the next paint, and once for many changes. */
  private queue(): void {
    if (!this.isQueued) {
      this.isQueued = true;
      queueMicrotask(() => {
        this.isQueued = false;
        return this.panel.isDisposed || this.update();
      });
    }
  }

  private note(answer: Answer): void {
    this.answers.set(JSON.stringify(answer), answer);
    this.closed.add(answer.question);
  }

  private openIn(cell: Cell): string[] {
    return questionsIn(cell.model).filter((id) => !this.closed.has(id));
  }

  private update(): void {
    const notebook = this.panel.content;
    const cells = notebook.widgets;
    for (const { model } of cells) {
      for (const answer of answersIn(model)) {
        this.note(answer);
        this.closed.add(model.id);
      }
    }
    const end = this.about.revealed ? -1 : cells.findIndex((cell) => this.openIn(cell).length);
    const before = this.open;
    this.open = cells[end] ?? null;
    cells.forEach((cell, at) => {
      setHidden(cell, end >= 0 && at > end && this.original.has(cell.model.id));
    });
    keepSelectionOut(notebook);
    const shape = `${end}/${cells.length}`;
    if (shape !== this.shape) {
      this.shape = shape;
      notebook.toggleClass("rb-rolled", this.isRolled);
      this.endMinimap(end < 0 ? cells.length : end + 1);
      this.around.refreshContents();
    }
    this.sayWhatIsLeft();
    if (before && before !== this.open && !before.isDisposed && !this.openIn(before).length) {
      if (!this.resumedAt) {
        afterPaint(() => this.panel.isDisposed || this.keys.leave(before));
      }
    }
    void this.wake();
  }

  private sayWhatIsLeft(): void {
    const cells = this.panel.content.widgets;
    const hidden = cells.filter(isHidden);
    const more = hidden.flatMap((cell) => this.openIn(cell)).length;
    const share = Math.max(5, Math.round((20 * hidden.length) / cells.length) * 5);
    const questions = more === 1 ? "1 more question" : `${more || "no"} more questions`;
    const words =
      this.trouble ||
      `Commit or skip to go on. About ${share}% of the chapter is left, with ${questions}.`;
    if (this.words.data !== words) {
      this.words.data = words;
    }
    const cell = this.open;
    if (!cell) {
      this.rest.remove();
    } else if (cell.node.lastChild !== this.rest) {
      void cell.ready.then(() => cell === this.open && cell.node.append(this.rest));
    }
  }

  private openFolds(): void {
    const { node } = this.panel.content;
    for (const fold of node.querySelectorAll("details.rb-settles:not([open])")) {
      fold.setAttribute("open", "");
    }
  }

  /** Go to the last cell that was run or answered, unless the learner has gone elsewhere. */
  private resume(): void {
    const notebook = this.panel.content;
    const last = notebook.widgets.findLast(
      (cell) =>
        !isHidden(cell) &&
        isCode(cell.model) &&
        (cell.model.executionCount !== null || answersIn(cell.model).length > 0),
    );
    if (last && this.resumedAt === notebook.activeCell) {
      this.keys.show((this.resumedAt = last));
    }
  }

  private onMessage(message: KernelMessage.IMessage): void {
    const update = message as KernelMessage.IIOPubMessage;
    if (KernelMessage.isUpdateDisplayDataMsg(update)) {
      route(this.panel.context.model, update);
      answersInBundle(update.content.data).forEach((answer) => this.note(answer)); // Another tab's.
      this.queue();
    }
  }

  private onKernel(isNew: boolean): void {
    if (isNew) {
      this.awake = null;
    }
    void this.wake();
  }

  /** Changes when there may be something new to bring to life. */
  private get look(): string {
    const emptied = this.panel.content.widgets.filter(
      ({ model }) =>
        isCode(model) &&
        model.outputs.length === 0 &&
        model.executionState !== "running" &&
        (this.woken.has(model.id) || questionsIn(model).length > 0),
    );
    return JSON.stringify([this.shape, this.answers.size, emptied.map(({ model }) => model.id)]);
  }

  private async wake(): Promise<void> {
    const { context, sessionContext } = this.panel;
    const kernel = sessionContext.session?.kernel;
    const ready = kernel?.status === "idle" && kernel.connectionStatus === "connected";
    if (this.isWaking || !ready || this.awake === this.look) {
      return;
    }
    this.isWaking = true;
    this.awake = this.look;
    const revealed = Boolean(this.about.revealed);
    try {
      const page = {
        chapter: this.chapter,
        revealed,
        revealedHere: this.isRevealedHere,
        answers: [...this.answers.values()],
      };
      const done = await wake(kernel, context.model, page);
      this.trouble = "";
      done?.cells.forEach((id) => this.woken.add(id));
      if (!done) {
        this.awake = null;
      } else if (done.revealed && !revealed) {
        this.reveal();
      }
    } catch (error) {
      this.trouble = `This kernel cannot show the question (${(error as Error).message}).`;
    }
    this.isWaking = false;
    if (!this.panel.isDisposed) {
      this.update();
      this.resume();
      this.resumedAt = null;
    }
  }
}
