/** Opening a chapter, and the one way to hand it in. */

import type { JupyterFrontEnd } from "@jupyterlab/application";
import { Dialog, showDialog } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { DocumentWidget } from "@jupyterlab/docregistry";
import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import React from "react";

import { chapterOf } from "../chapter";
import type { Feed } from "./feed";
import { ask, type Card, type Receipt, Unconfirmed } from "./relay";

type Taken = Receipt & { is_new: boolean; notebook: string };

/** The chapter in whose folder a notebook is, or else the one that it is a copy of. */
export function cardOf(feeds: Feed[], panel: NotebookPanel): [Feed, Card] | undefined {
  const { path, model } = panel.context;
  const all = feeds.flatMap((feed) =>
    (feed.page?.student ? feed.page.chapters : []).map((card): [Feed, Card] => [feed, card]),
  );
  const copies = all.filter(([, card]) => card.id === chapterOf(model, path));
  const inFolder = all.find(([, card]) => card.folder === PathExt.dirname(path));
  return inFolder ?? (copies.length === 1 ? copies[0] : undefined);
}

async function agrees(card: Card, costs: string[]): Promise<boolean> {
  const { button } = await showDialog({
    title: `Hand in ${card.title}?`,
    body: (
      <div className="rb-costs">
        {costs.map((each) => (
          <p key={each}>{each}</p>
        ))}
      </div>
    ),
    buttons: [Dialog.cancelButton(), Dialog.okButton({ label: "Hand in" })],
    defaultButton: 0,
  });
  return button.accept;
}

export class Acts {
  private readonly lastSeen = new Set<NotebookPanel>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly feeds: Feed[],
    notebooks: INotebookTracker,
  ) {
    notebooks.currentChanged.connect((_, panel) => {
      if (panel) {
        this.lastSeen.delete(panel);
        this.lastSeen.add(panel);
        panel.disposed.connect(() => this.lastSeen.delete(panel));
      }
    });
  }

  async open(feed: Feed, card: Card): Promise<void> {
    try {
      const { notebooks } = card;
      const path =
        this.inView(card)?.context.path ??
        (await ask<{ path: string }>("open", feed.about(card), { notebooks })).path;
      await this.app.commands.execute("docmanager:open", { path });
      if (notebooks.length > 1) {
        await this.app.commands.execute("filebrowser:go-to-path", { path: card.folder });
      }
      if (feed.notes.get(card.id)?.kind === "failed") {
        feed.notes.delete(card.id);
      }
    } catch (error) {
      feed.note(card, "failed", (error as Error).message);
    }
  }

  /** Saves, and sends. The service takes nothing that has a cost until that is agreed to. */
  async handIn(feed: Feed, card: Card, panel = this.inView(card)): Promise<void> {
    if (feed.notes.get(card.id)?.kind === "busy") {
      return;
    }
    feed.note(card, "busy", "Saving and sending…");
    try {
      await this.save(card, panel);
      const taken = await this.send(feed, card, panel?.context.path ?? "");
      const sent = taken?.is_new
        ? `${(card.notebooks.length === 1 && taken.notebook) || "Your work"} is handed in.`
        : "Nothing has changed since your last hand-in, so that stands, and no attempt is used.";
      await feed.refresh();
      feed.note(card, taken ? "done" : "failed", taken ? sent : "Nothing was handed in.");
    } catch (error) {
      feed.note(card, "failed", `No receipt. ${(error as Error).message}`);
      await feed.refresh();
    }
  }

  private async send(feed: Feed, card: Card, notebook: string, key = ""): Promise<Taken | null> {
    try {
      return await ask<Taken>("handin", feed.about(card), { notebook, key });
    } catch (error) {
      if (!(error instanceof Unconfirmed)) {
        throw error;
      }
      void feed.refresh();
      return (await agrees(card, error.costs)) ? this.send(feed, card, notebook, error.key) : null;
    }
  }

  /** Of the chapter's notebooks that are open, the one that they looked at last. */
  private inView(card: Card): NotebookPanel | undefined {
    return [...this.lastSeen].findLast((e) => cardOf(this.feeds, e)?.[1].folder === card.folder);
  }

  private async save(card: Card, panel: NotebookPanel | undefined): Promise<void> {
    const open = [...this.app.shell.widgets("main")].flatMap((each) =>
      each instanceof DocumentWidget ? [(each as DocumentWidget).context] : [],
    );
    for (const context of new Set(open)) {
      const isUnsaved = context.model.dirty && context.path.startsWith(`${card.folder}/`);
      if (isUnsaved || context === panel?.context) {
        await context.save().catch(() => {
          throw new Error(`${PathExt.basename(context.path)} could not be saved.`);
        });
      }
    }
  }
}
