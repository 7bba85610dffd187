/** What the list of chapters and one chapter's result have in common. */

import React from "react";

import type { Acts } from "./acts";
import type { Feed } from "./feed";
import type { Card } from "./relay";

export interface Shown {
  feed: Feed;
  card: Card;
  acts: Acts;
}

export function Stale({ feed }: { feed: Feed }): JSX.Element {
  const more = feed.page ? " What you see here may be out of date." : "";
  return (
    <p className="rb-problem" role="status">
      {feed.problem && feed.problem + more}
    </p>
  );
}

export function NoteLine({ feed, card }: Omit<Shown, "acts">): JSX.Element {
  const note = feed.notes.get(card.id);
  return (
    <p className={note?.kind === "failed" ? "rb-problem rb-across" : "rb-across"} role="alert">
      {note?.text}
    </p>
  );
}

export function ChapterButtons(props: Shown & { onHandIn?: () => void }): JSX.Element {
  const { feed, card, acts, onHandIn } = props;
  const handIn = card.is_past ? "Hand in late" : "Hand in";
  const canOpen = card.quiz ? !["closed", "over"].includes(card.quiz.state) : card.notebooks.length;
  return (
    <>
      {Boolean(canOpen) && (
        <button aria-label={`Open ${card.title}`} onClick={() => void acts.open(feed, card)}>
          Open
        </button>
      )}
      {feed.page?.student && (card.fetched || card.receipt) && !card.quiz && (
        <button
          aria-label={`${handIn}: ${card.title}`}
          onClick={() => {
            onHandIn?.();
            void acts.handIn(feed, card);
          }}
        >
          {handIn}
        </button>
      )}
    </>
  );
}
