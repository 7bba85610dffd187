/** On a Hub: the course page, and a chapter's ways to it. */

import { ILabShell, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { showErrorMessage } from "@jupyterlab/apputils";
import { PageConfig } from "@jupyterlab/coreutils";
import { ILauncher } from "@jupyterlab/launcher";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { fileUploadIcon, homeIcon, ReactWidget, ToolbarButton } from "@jupyterlab/ui-components";
import React from "react";

import { Acts, cardOf } from "./acts";
import { Feed } from "./feed";
import { CoursePage } from "./page";
import { sendPredictions } from "./predictions";
import { showPaper } from "./quiz";
import { type Card, COURSES, RELAY } from "./relay";
import { Result } from "./result";

const OPEN = "readback:course-page";
const VISITED = "readback-course-page-seen";

/** It is drawn again whenever a feed has news, and the feeds ask for news while it is in view. */
class View extends ReactWidget {
  constructor(
    id: string,
    private readonly feeds: Feed[],
    protected readonly render: () => JSX.Element | null,
  ) {
    super();
    Object.assign(this, { id }).addClass("rb-course");
    this.node.tabIndex = 0;
    for (const feed of feeds) {
      feed.views.add(this);
      feed.changed.connect(() => this.update(), this);
      this.disposed.connect(() => feed.views.delete(this));
    }
  }

  protected onAfterShow(): void {
    this.feeds.forEach((each) => void each.refresh());
  }

  protected onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) {
      this.node.focus();
    }
  }

  protected onCloseRequest(): void {
    this.dispose();
  }
}

/** nbgrader's Submit would send the file as last saved, and ask nothing. */
function takeOverSubmit(feeds: Feed[], handIn: (feed: Feed, card: Card) => Promise<void>): void {
  function clicked(event: MouseEvent): void {
    const button = (event.target as Element).closest("#fetched_assignments_list button");
    const row = button?.textContent === "Submit" ? button.closest(".list_item") : null;
    const text = (part: string) => row?.querySelector(part)?.textContent ?? "";
    const feed = feeds.find((each) => each.course === text(".item_course"));
    if (feed) {
      event.stopPropagation();
      void submit(feed, text(".item_name"));
    }
  }

  async function submit(feed: Feed, chapter: string): Promise<void> {
    const card = feed.card(chapter) ?? (await feed.refresh().then(() => feed.card(chapter)));
    if (card) {
      await handIn(feed, card);
      document.getElementById("refresh_assignments_list")?.click();
    } else {
      await showErrorMessage("Nothing was handed in", feed.problem || "It is not released.");
    }
  }

  document.addEventListener("click", clicked, { capture: true });
}

export const course: JupyterFrontEndPlugin<void> = {
  id: "readback-unroll:course",
  description: "A student's course page on a Hub, with handing in, regrades and quizzes.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ILabShell, ILauncher],
  activate(app, notebooks: INotebookTracker, shell: ILabShell | null, launcher: ILauncher | null) {
    if (!RELAY) {
      return;
    }
    const feeds = COURSES.map((each) => new Feed(each));
    const acts = new Acts(app, feeds, notebooks);
    const views = new Map<string, View>();

    function shown(id: string, make: () => View): View {
      const old = views.get(id);
      const view = old && !old.isDisposed ? old : make();
      views.set(id, view);
      return view;
    }

    /** On a phone, the file browser would take most of the width. */
    const phone = matchMedia("(max-width: 760px)");
    const makeRoom = () => phone.matches && shell?.collapseLeft();
    phone.addEventListener("change", makeRoom);

    function showPage(activate: boolean): void {
      const page = shown("readback-course", () => {
        const view = new View("readback-course", feeds, () => <CoursePage {...{ feeds, acts }} />);
        Object.assign(view.title, { label: "Course page", icon: homeIcon });
        app.shell.add(view, shell ? "main" : "right", { activate });
        return view;
      });
      if (activate) {
        app.shell.activateById(page.id);
        makeRoom();
      }
    }

    /** The result comes beside the work. */
    async function handIn(feed: Feed, card: Card, panel?: NotebookPanel): Promise<void> {
      const id = `readback-result-${feed.course}-${card.id}`;
      shown(id, () => {
        const view = new View(id, [feed], () => (
          <div className="rb-column">
            <Result feed={feed} card={feed.card(card.id) ?? card} acts={acts} />
          </div>
        ));
        Object.assign(view.title, { label: `Result: ${card.title}`, closable: true });
        app.shell.add(view, shell ? "main" : "right", { mode: "split-right", ref: panel?.id });
        return view;
      });
      app.shell.activateById(id);
      await acts.handIn(feed, card, panel);
    }

    async function adopt(panel: NotebookPanel): Promise<void> {
      const equip = () => {
        const [feed, card] = (!panel.isDisposed && cardOf(feeds, panel)) || [];
        if (feed && card && !card.quiz) {
          const onClick = () => void handIn(...(cardOf(feeds, panel) ?? [feed, card]), panel);
          const tooltip = "Save this notebook, and hand it in";
          const button = { label: "Hand in", icon: fileUploadIcon, tooltip, onClick };
          panel.toolbar.insertItem(0, "readback-hand-in", new ToolbarButton(button));
          sendPredictions(panel, feed.about(card));
          feeds.forEach((each) => each.changed.disconnect(equip, panel));
        }
      };
      await panel.context.ready;
      showPaper(panel);
      feeds.forEach((each) => each.changed.connect(equip, panel));
      equip();
      feeds.forEach((each) => void each.refresh());
    }

    app.commands.addCommand(OPEN, {
      label: "Course Page",
      icon: homeIcon,
      execute: () => showPage(true),
    });
    launcher?.add({ command: OPEN, category: "Other", rank: -2 });
    notebooks.forEach((panel) => void adopt(panel));
    notebooks.widgetAdded.connect((_, panel) => void adopt(panel));
    takeOverSubmit(feeds, handIn);
    feeds.forEach((each) => void each.refresh());
    void app.restored.then(() => {
      // A reload, or a link to a file, leaves them where they were.
      const isAtWork = notebooks.size && sessionStorage.getItem(VISITED);
      const isSent = !sessionStorage.getItem(VISITED) && PageConfig.getOption("treePath");
      showPage(Boolean(shell) && !isAtWork && !isSent);
      sessionStorage.setItem(VISITED, "yes");
    });
  },
};
