/** A quiz's notebook shows its paper by itself, as it opens and after its kernel restarts. */

import { CodeCell } from "@jupyterlab/cells";
import type { NotebookPanel } from "@jupyterlab/notebook";

/** No other code is ever run unasked. `readback/masters/quiz.py` writes this. */
const OPENER = "from readback.student.quiz import sit\n\nsit()";

export function showPaper(panel: NotebookPanel): void {
  const session = panel.sessionContext;
  const opener = () =>
    panel.content.widgets.find(
      (each): each is CodeCell =>
        each instanceof CodeCell && each.model.sharedModel.source.trim() === OPENER,
    );
  const run = (cell = opener()) => cell && void CodeCell.execute(cell, session).catch(() => null);
  let isRestarting = false;

  if (opener()) {
    panel.content.addClass("rb-sitting");
    panel.toolbar.hide(); // It could only cut the paper out, or stop it.
    // The service has the answers. Saving would only bring questions, and a clash between tabs.
    const { model } = panel.context;
    const forget = () => queueMicrotask(() => (model.dirty = false));
    model.stateChanged.connect(forget);
    forget();
    session.statusChanged.connect((_, status) => {
      if (status === "idle" && isRestarting) {
        isRestarting = false;
        run();
      }
      isRestarting ||= status === "restarting" || status === "autorestarting";
    });
    void session.ready.then(() => run());
  }
}
