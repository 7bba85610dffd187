/** One chapter in full: its terms, the receipt, regrade requests and the feedback. */

import React, { useEffect, useState } from "react";

import { ChapterButtons, NoteLine, type Shown, Stale } from "./parts";
import { type Chance, Regrades } from "./regrades";
import { ask, type Card, type Receipt, type State } from "./relay";
import { deadlineOf, remarksOn, when } from "./words";

const RETRY_MS = 5_000;
const STATES: Partial<Record<State, string>> = {
  withheld: "Your instructor shows no result yet.",
  grading: "Your work is safe, and is being graded…",
  ungraded: "Your work is safe, and waits for your instructor to grade it.",
  graded: "Your automatic marks are below.",
  returned: "Your instructor has returned it.",
};

interface Detail {
  receipt?: Receipt;
  pages?: string[];
  regrades?: Chance;
}

/** Reading it costs the service more than a card does, so it is read when the card changes. */
function useDetail({ feed, card }: Shown): [Detail | null, () => void] {
  const [detail, setDetail] = useState<Detail | null>(null);
  const [turn, setTurn] = useState(0);
  const { receipt, state, version, asked, answered } = card;
  const hasPages = ["graded", "returned", "changed"].includes(state);
  useEffect(() => {
    let isWanted = hasPages || asked > 0;
    if (isWanted) {
      ask<Detail>("status", feed.about(card)).then(
        (reply) => isWanted && setDetail(reply),
        () => setTimeout(() => isWanted && setTurn(turn + 1), RETRY_MS),
      );
    }
    return () => void (isWanted = false);
  }, [receipt?.id, state, version, asked, answered, turn]);
  const isTheirs = detail?.receipt?.id === receipt?.id && state !== "withheld";
  return [isTheirs ? detail : null, () => setTurn((last) => last + 1)];
}

function termsOf(card: Card): string {
  const { attempts, used } = card;
  const count = attempts
    ? `You have used ${used} of ${attempts} attempts`
    : "Attempts are not limited";
  const rule = `${count}. The folder ${card.folder} is sent, and your last hand-in counts.`;
  return `${deadlineOf(card)}. ${card.quiz ? "" : rule}`;
}

export function Result(shown: Shown): JSX.Element {
  const { feed, card } = shown;
  const [detail, reload] = useDetail(shown);
  const { receipt } = card;
  const isDropped = feed.page?.total?.dropped.includes(card.id) ?? false;
  return (
    <section className="rb-result" aria-label={`Your result for ${card.title}`}>
      <h1>{card.title}</h1>
      <Stale feed={feed} />
      <p className="rb-soft">{termsOf(card)}</p>
      <div className="rb-buttons">
        <ChapterButtons {...shown} />
      </div>
      <NoteLine feed={feed} card={card} />
      <p className="rb-receipt" role="status">
        {receipt
          ? `Handed in ${when(receipt.time)}${receipt.late ? ", which is late" : ""}. ` +
            `Receipt ${receipt.id}. `
          : "You have not handed this in yet. "}
        {[card.state === "changed" && "Your mark has changed.", STATES[card.state]]
          .concat(remarksOn(card, isDropped))
          .filter(Boolean)
          .join(" ")}
      </p>
      {detail?.regrades && (
        <Regrades about={feed.about(card)} chance={detail.regrades} sent={reload} />
      )}
      {detail?.pages?.map((page, at) => (
        <iframe key={at} sandbox="" title={`Your feedback, page ${at + 1}`} srcDoc={page} />
      ))}
    </section>
  );
}
