/** On a Hub: a chapter's way to hand in, and its predictions on their way to the lecture. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application";
import { MainAreaWidget } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { fileUploadIcon, ToolbarButton } from "@jupyterlab/ui-components";

import { answersIn } from "./chapter";
import { Counter } from "./counter";
import { ask, NotInClass, RELAY, type Status } from "./relay";

const RETRY_MS = 15_000;

function offerToHandIn(app: JupyterFrontEnd, panel: NotebookPanel): void {
  let side: MainAreaWidget<Counter> | null = null;
  const button = new ToolbarButton({
    label: "Hand in",
    icon: fileUploadIcon,
    tooltip: "Your deadline, handing in, and your result",
    onClick() {
      if (!side || side.isDisposed) {
        side = new MainAreaWidget({ content: new Counter(panel) });
        side.title.label = `Hand in ${PathExt.basename(PathExt.dirname(panel.context.path))}`;
        app.shell.add(side, "main", { mode: "split-right", ref: panel.id });
      }
      app.shell.activateById(side.id);
      void side.content.refresh();
    },
  });
  panel.toolbar.insertItem(0, "readback-hand-in", button);
  panel.disposed.connect(() => side?.dispose());
}

/** Nothing waits for this. What could not be sent is tried again while the page is open. */
function sendPredictions(panel: NotebookPanel): void {
  const { model } = panel.context;
  const sent = new Set<string>();
  let isDue = false;

  async function send(): Promise<void> {
    const all = panel.isDisposed ? [] : [...model.cells].flatMap(answersIn);
    const fresh = all.filter((each) => !sent.has(JSON.stringify(each)));
    isDue = false;
    if (fresh.length) {
      fresh.forEach((each) => sent.add(JSON.stringify(each)));
      await ask(panel, "predictions", fresh).catch((error) => {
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

export const handIn: JupyterFrontEndPlugin<void> = {
  id: "readback-unroll:hand-in",
  description: "Hands a chapter in to its course on a Hub.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(app, notebooks: INotebookTracker) {
    /** A course that does not answer gets the benefit of the doubt. */
    async function adopt(panel: NotebookPanel): Promise<void> {
      await panel.context.ready;
      const isOurs = await ask<Status>(panel, "status").then(
        (status) => status.is_student,
        (error) => !(error instanceof NotInClass),
      );
      if (isOurs && !panel.isDisposed) {
        offerToHandIn(app, panel);
        sendPredictions(panel);
      }
    }

    if (RELAY) {
      notebooks.forEach((panel) => void adopt(panel));
      notebooks.widgetAdded.connect((_, panel) => void adopt(panel));
    }
  },
};
