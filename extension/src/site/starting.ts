/** The browser edition, from the page's loading to its first document. */

import type { ILabShell, JupyterFrontEnd } from "@jupyterlab/application";
import { Notification, ToolbarButton } from "@jupyterlab/apputils";
import { PageConfig, PathExt } from "@jupyterlab/coreutils";
import { type INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { downloadIcon } from "@jupyterlab/ui-components";
import { UUID } from "@lumino/coreutils";

import { LEARNER, restore, saveToFile } from "./backup";
import { Bar } from "./bar";
import { downloadHandIn } from "./handin";
import { remindAtTheEnd } from "./reminder";
import { fetchFresh, type Manifest, update } from "./updates";
import { tellIfItFails, Work } from "./work";

const START = "start.ipynb";
const PAGES = [START, "harness.ipynb", "glossary.ipynb", "review.ipynb", "python-refresher.ipynb"];
const TABLE = "import lab\n\nlab.progress()";

/** Never resolves if it reloads. If that did not help a moment ago, the page goes on as it is. */
async function reloadOnce(reason: string): Promise<void> {
  const key = `readback-reloaded-${reason}`;
  if (Date.now() - Number(sessionStorage.getItem(key)) > 60_000) {
    sessionStorage.setItem(key, `${Date.now()}`);
    location.reload();
    await new Promise(() => null);
  }
}

/** Python reaches the learner's files through a service worker, which a forced reload leaves out. */
async function pythonSeesFiles(): Promise<boolean> {
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  for (let waits = 0; workers && !workers.controller && waits < 100; waits++) {
    await new Promise((go) => setTimeout(go, 100));
    if ((await workers.getRegistration())?.active?.state === "activated" && !workers.controller) {
      await reloadOnce("worker");
    }
  }
  return Boolean(workers?.controller);
}

async function currentManifest(): Promise<Manifest> {
  const manifest = (await (await fetchFresh("readback-site.json")).json()) as Manifest;
  if (manifest.program !== PageConfig.getOption("readbackSite")) {
    const cached = ["jupyter-lite.json", "lab/jupyter-lite.json", "lab/index.html"];
    await Promise.all(cached.map(async (path) => (await fetchFresh(path)).blob()));
    await reloadOnce(manifest.program);
  }
  return manifest;
}

/** The one cell that runs unasked, and only while it is as the site wrote it. */
async function drawProgress(work: Work, panel: NotebookPanel | null): Promise<void> {
  if (panel?.context.path === START) {
    await panel.sessionContext.ready;
    await work.saveAll().catch(() => null);
    const cells = panel.content.widgets.filter((each) => each.model.sharedModel.source === TABLE);
    await NotebookActions.runCells(panel.content, cells, panel.sessionContext);
  }
}

async function sayWhileStarting(panel: NotebookPanel): Promise<void> {
  const words = "Starting Python. Questions appear when it is ready.";
  // With no spinner, since drawing one takes time from Python.
  const id = Notification.info(words, { autoClose: false });
  const answers = panel.sessionContext.ready.then(() => panel.sessionContext.session?.kernel?.info);
  await Promise.race([answers, new Promise((go) => panel.disposed.connect(go))]).catch(() => null);
  Notification.dismiss(id);
}

/** Python takes longer to start than a notebook to draw, so it begins first. The notebook joins it. */
async function startPython(app: JupyterFrontEnd, work: Work, path: string): Promise<void> {
  const { sessions, kernelspecs } = app.serviceManager;
  await Promise.all([sessions.ready, kernelspecs.ready, work.drive.makeFolderFor(path)]);
  const [name, kernel] = [PathExt.basename(path), { name: "python" }];
  (await sessions.startNew({ path, name, type: "notebook", kernel })).dispose();
}

function offerRestart(app: JupyterFrontEnd): void {
  const restart = () => void app.commands.execute("kernelmenu:restart");
  Notification.warning(
    "A browser cannot interrupt a cell. Restarting stops it, and keeps your work.",
    {
      autoClose: 20_000,
      actions: [{ label: "Restart", callback: restart }],
    },
  );
}

/** A narrow toolbar moves its last buttons into a menu. A rank in the settings does not always hold. */
function putRunFirst({ toolbar }: NotebookPanel): void {
  const run = [...toolbar.children()][[...toolbar.names()].indexOf("run")];
  if (run) {
    run.parent = null;
    toolbar.insertItem(0, "run", run);
  }
}

/** On a phone the list of files would leave the notebook a sliver. */
function makeRoom(app: JupyterFrontEnd, notebooks: INotebookTracker, bar: Bar): void {
  const narrow = matchMedia("(max-width: 700px)");
  const fit = () => narrow.matches && (app.shell as unknown as ILabShell).collapseLeft();
  narrow.addEventListener("change", fit);
  narrow.addEventListener("change", () => bar.parent?.fit()); // The bar has two rows there.
  notebooks.currentChanged.connect((_, panel) => void panel?.revealed.then(fit));
  // A link to a notebook shows it in the list. A click on the list's tab is no such command.
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id === "filebrowser:activate") {
      setTimeout(fit);
    }
  });
}

export async function start(app: JupyterFrontEnd, notebooks: INotebookTracker): Promise<void> {
  const work = new Work(app);
  const save = () => void tellIfItFails(() => saveToFile(work));
  const bar = new Bar(
    save,
    (file) =>
      void tellIfItFails(async () => {
        await restore(work, file);
        await update(work, (await (await fetchFresh("readback-site.json")).json()) as Manifest);
        await drawProgress(work, notebooks.currentWidget);
      }),
  );
  app.shell.add(bar, "header");
  makeRoom(app, notebooks, bar);

  notebooks.currentChanged.connect((_, panel) => void drawProgress(work, panel));
  notebooks.widgetAdded.connect((_, panel) => {
    putRunFirst(panel);
    if (!PAGES.includes(panel.context.path)) {
      const onClick = () => void tellIfItFails(() => downloadHandIn(work.drive, panel));
      const button = new ToolbarButton({ label: "Download hand-in", icon: downloadIcon, onClick });
      panel.toolbar.insertItem(2, "readback-download", button);
      void sayWhileStarting(panel);
      remindAtTheEnd(work, panel, save);
    }
  });
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id === "notebook:interrupt-kernel") {
      offerRestart(app);
    }
  });

  const linked = new URLSearchParams(location.search).get("path");
  const seesFiles = pythonSeesFiles().catch(() => false);
  await tellIfItFails(async () => {
    const manifest = await currentManifest();
    if (!(await work.drive.read(LEARNER))) {
      await work.drive.write(LEARNER, { format: "text", content: UUID.uuid4() });
    }
    // JupyterLite makes this store when it is first used, and hangs if a file is read meanwhile.
    await work.drive.contents.listCheckpoints(LEARNER);
    if (linked?.endsWith(".ipynb") && linked in manifest.files) {
      await seesFiles;
      await startPython(app, work, linked).catch(() => null); // Then the notebook starts its own.
    }
    await update(work, manifest);
  });
  void bar.askToKeep(await seesFiles);
  void app.restored.then(() => (linked || work.documents.length ? undefined : work.open(START)));
}
