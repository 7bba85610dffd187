/** The launcher's way to the instructor's desk, on a server that has one. */

import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { PageConfig } from "@jupyterlab/coreutils";
import { ILauncher } from "@jupyterlab/launcher";
import { spreadsheetIcon } from "@jupyterlab/ui-components";

const OPEN = "readback:desk";

export const desk: JupyterFrontEndPlugin<void> = {
  id: "readback-unroll:desk",
  description: "Puts the instructor's desk in the launcher.",
  autoStart: true,
  optional: [ILauncher],
  activate(app, launcher: ILauncher | null) {
    const address = PageConfig.getOption("readbackDesk");
    if (address) {
      app.commands.addCommand(OPEN, {
        label: "Readback Desk",
        caption: "Release, grade, mark and return",
        icon: spreadsheetIcon,
        execute: () => void window.open(address),
      });
      launcher?.add({ command: OPEN, category: "Other", rank: -1 });
    }
  },
};
