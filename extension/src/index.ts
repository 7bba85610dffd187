/** Unrolls a Readback chapter, in JupyterLab and in Notebook 7. */

import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { Dialog, ICommandPalette, showDialog } from "@jupyterlab/apputils";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { ITableOfContentsTracker, type TableOfContentsModel } from "@jupyterlab/toc";

import { chapterOf } from "./chapter";
import { course } from "./course";
import { desk } from "./desk";
import { keepSearchOut } from "./leaks";
import { expectKernel, keepEarlyRuns } from "./running";
import { site } from "./site";
import { Unroller } from "./unroller";
import { helpWithWriting } from "./writing";

const REVEAL = "readback:reveal";
type Contents = TableOfContentsModel<never>;

async function offerToReveal(unroller: Unroller | undefined): Promise<void> {
  const { button } = await showDialog({
    title: "Show the whole chapter?",
    body:
      "The answers come into view, and stay. You can still commit to the open questions, " +
      "but those commits will not count as first beliefs.",
    buttons: [Dialog.cancelButton(), Dialog.okButton({ label: "Show everything" })],
    defaultButton: 0,
  });
  if (button.accept) {
    unroller?.reveal();
    unroller?.panel.activate();
  }
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: "readback-unroll:plugin",
  description: "Ends a chapter's page at its first open question.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette, ITableOfContentsTracker],
  activate(
    app,
    notebooks: INotebookTracker,
    palette: ICommandPalette | null,
    contents: ITableOfContentsTracker | null,
  ) {
    const unrollers = new WeakMap<NotebookPanel, Unroller>();
    const current = () =>
      (notebooks.currentWidget && unrollers.get(notebooks.currentWidget)) ?? undefined;

    async function adopt(panel: NotebookPanel): Promise<void> {
      expectKernel(panel.sessionContext);
      helpWithWriting(panel.content);
      await panel.context.ready;
      const chapter = chapterOf(panel.context.model, panel.context.path);
      if (chapter && !panel.isDisposed) {
        const unroller = new Unroller(panel, chapter, {
          offerToReveal: () => void offerToReveal(unrollers.get(panel)),
          refreshContents: () => void (contents?.get(panel) as Contents | undefined)?.refresh(),
        });
        unrollers.set(panel, unroller);
      }
    }

    keepSearchOut();
    keepEarlyRuns();
    notebooks.forEach((panel) => void adopt(panel));
    notebooks.widgetAdded.connect((_, panel) => void adopt(panel));
    app.commands.addCommand(REVEAL, {
      label: "Show the Whole Chapter",
      isVisible: () => current()?.isRolled ?? false,
      execute: () => offerToReveal(current()),
    });
    palette?.addItem({ command: REVEAL, category: "Readback" });
  },
};

export default [plugin, desk, course, site];
