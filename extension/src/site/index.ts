/** What only the browser edition needs. Anywhere else, none of it is even loaded. */

import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { PageConfig } from "@jupyterlab/coreutils";
import { INotebookTracker } from "@jupyterlab/notebook";

export const site: JupyterFrontEndPlugin<void> = {
  id: "readback-unroll:site",
  description: "Keeps a learner's work in the browser edition.",
  autoStart: true,
  requires: [INotebookTracker],
  // No document opens until this resolves, so none is updated under a learner's hands.
  async activate(app, notebooks: INotebookTracker) {
    if (PageConfig.getOption("readbackSite")) {
      await (await import("./starting")).start(app, notebooks);
    }
  },
};
