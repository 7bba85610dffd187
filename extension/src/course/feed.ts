/** What is known of one course, kept up to date for as long as something shows it. */

import { Signal } from "@lumino/signaling";
import type { Widget } from "@lumino/widgets";

import { type About, ask, type Card, NotInClass, type Page } from "./relay";

const AFTER_A_FAILURE_SECONDS = 5;
const NOTE_MS = 120_000;

/** How the last act on a chapter went. */
export interface Note {
  text: string;
  kind: "busy" | "done" | "failed";
}

export class Feed {
  readonly changed = new Signal<this, void>(this);
  readonly notes = new Map<string, Note>();
  readonly views = new Set<Widget>();
  page: Page | null = null;
  problem = "";
  isRefused = false;
  private timer = 0;
  private turn = 0;

  constructor(readonly course: string) {
    document.addEventListener("visibilitychange", () => this.refreshIfSeen());
  }

  about(card: Card): About {
    return { course: this.course, chapter: card.id };
  }

  card(id: string): Card | undefined {
    return this.page?.chapters.find((each) => each.id === id);
  }

  note(card: Card, kind: Note["kind"], text: string): void {
    const note = { kind, text };
    this.notes.set(card.id, note);
    if (kind === "done") {
      setTimeout(() => this.notes.get(card.id) === note && this.notes.delete(card.id), NOTE_MS);
    }
    this.changed.emit();
  }

  /** The service says when to ask again. Of two calls under way, the later one counts. */
  async refresh(): Promise<void> {
    const turn = ++this.turn;
    const reply = await ask<Page>("page", { course: this.course, chapter: "" }).catch(
      (error: Error) => error,
    );
    if (turn === this.turn) {
      const failed = reply instanceof Error;
      this.isRefused = reply instanceof NotInClass;
      this.problem = failed ? reply.message : "";
      this.page = this.isRefused ? null : failed ? this.page : reply;
      const seconds = failed ? AFTER_A_FAILURE_SECONDS : reply.again;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refreshIfSeen(), seconds * (900 + 200 * Math.random()));
      this.changed.emit();
    }
  }

  private refreshIfSeen(): void {
    const isLacking = !this.page && !this.isRefused;
    if (!document.hidden && (isLacking || [...this.views].some((each) => each.isVisible))) {
      void this.refresh();
    }
  }
}
