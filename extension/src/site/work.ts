/** A learner's work: the open documents, each saved within a second of a change, and the folder. */

import type { JupyterFrontEnd } from "@jupyterlab/application";
import { Notification } from "@jupyterlab/apputils";
import type { DocumentRegistry, IDocumentWidget } from "@jupyterlab/docregistry";
import { NotebookActions } from "@jupyterlab/notebook";

import { Drive } from "./drive";
import { Ledger } from "./ledger";

const SAVE_AFTER_MS = 1000;
type Context = DocumentRegistry.Context;

export async function tellIfItFails(act: () => Promise<unknown>): Promise<void> {
  try {
    await act();
  } catch (error) {
    Notification.error(error instanceof Error ? error.message : "That failed. Reload the page.", {
      autoClose: false,
    });
  }
}

export class Work {
  readonly drive: Drive;
  readonly ledger: Ledger;
  private readonly watched = new WeakSet<Context>();
  /** Jupyter's own flag is cleared by a save that began before the change. */
  private readonly changed = new Set<Context>();
  private saving: Promise<unknown> = Promise.resolve();
  private timer = 0;

  constructor(private readonly app: JupyterFrontEnd) {
    this.drive = new Drive(app.serviceManager.contents);
    this.ledger = new Ledger(this.drive);
    app.shell.currentChanged?.connect(() => this.documents.forEach((each) => this.watch(each)));
    // The cell may never end, and the tab may never come back.
    NotebookActions.executionScheduled.connect(() => this.saveQuietly());
    document.addEventListener("visibilitychange", () => this.saveQuietly());
  }

  get documents(): IDocumentWidget[] {
    return [...this.app.shell.widgets("main")].filter(
      (each): each is IDocumentWidget => "context" in each,
    );
  }

  async open(path: string): Promise<void> {
    await this.app.commands.execute("docmanager:open", { path });
  }

  /** Without saving. Returns whether it was open. */
  close(path: string): boolean {
    const open = this.documents.filter((each) => each.context.path === path);
    open.forEach((each) => {
      this.changed.delete(each.context);
      each.dispose();
    });
    return open.length > 0;
  }

  /** Rejects if any document could not be saved. */
  saveAll(): Promise<void> {
    const saved = this.saving.then(async () => {
      const due = [...this.changed].filter((each) => !each.isDisposed);
      this.changed.clear();
      const results = await Promise.allSettled(due.map((each) => each.save()));
      const failed = due.filter((_, at) => results[at]?.status === "rejected");
      failed.forEach((each) => this.changed.add(each));
      if (failed.length) {
        throw new Error(`${failed.map((each) => each.path).join(", ")} could not be saved.`);
      }
    });
    this.saving = saved.catch(() => null);
    return saved;
  }

  /** Jupyter itself says when a save fails. */
  private saveQuietly(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    this.saveAll().catch(() => null);
  }

  private watch({ context }: IDocumentWidget): void {
    if (this.watched.has(context)) {
      return;
    }
    this.watched.add(context);
    const note = () => {
      if (context.isReady && context.model.dirty) {
        this.changed.add(context);
        this.timer ||= setTimeout(() => this.saveQuietly(), SAVE_AFTER_MS);
      }
    };
    context.model.contentChanged.connect(() => queueMicrotask(note));
    note();
  }
}
