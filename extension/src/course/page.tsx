/** The course page: what is next, the total, and every chapter. */

import React, { useEffect, useRef, useState } from "react";

import type { Acts } from "./acts";
import type { Feed } from "./feed";
import { ChapterButtons, NoteLine, type Shown, Stale } from "./parts";
import type { Card, Page } from "./relay";
import { Result } from "./result";
import { deadlineOf, markOf, nextOf, number, remarksOn, some, stateOf } from "./words";

type Show = (card: Card) => void;

export function CoursePage({ feeds, acts }: { feeds: Feed[]; acts: Acts }): JSX.Element {
  const [chosen, choose] = useState<[Feed, string] | null>(null);
  const [top, cameFrom] = [useRef<HTMLDivElement>(null), useRef("")];
  useEffect(() => {
    const back = cameFrom.current && `[data-chapter="${CSS.escape(cameFrom.current)}"] button`;
    const place = chosen ? ".rb-back" : back;
    const buttons = place ? top.current?.querySelectorAll<HTMLElement>(place) : undefined;
    buttons?.[buttons.length - 1]?.focus();
    cameFrom.current = chosen?.[1] ?? "";
  }, [chosen]);

  const card = chosen?.[0].card(chosen[1]);
  const theirs = feeds.filter((each) => !each.isRefused);
  return (
    <div ref={top} className="rb-column">
      {chosen && card ? (
        <>
          <button className="rb-back" onClick={() => choose(null)}>
            ← All chapters
          </button>
          <Result feed={chosen[0]} card={card} acts={acts} />
        </>
      ) : (
        (theirs.length ? theirs : feeds.slice(0, 1)).map((feed) => (
          <Course key={feed.course} {...{ feed, acts }} show={({ id }) => choose([feed, id])} />
        ))
      )}
    </div>
  );
}

function Course({ feed, acts, show }: { feed: Feed; acts: Acts; show: Show }): JSX.Element {
  const { page } = feed;
  const next = page?.student ? nextOf(page.chapters) : undefined;
  return (
    <section aria-label={feed.course}>
      <h1>Your course: {feed.course}</h1>
      <Stale feed={feed} />
      {!page && !feed.problem && <p>Asking your course…</p>}
      {page?.student === "" && <p>You are on the staff, so you can read these, and not hand in.</p>}
      {page?.chapters.length === 0 && (
        <p className="rb-next">Nothing is released yet. Your first chapter will appear here.</p>
      )}
      {page?.student && page.chapters.length > 0 && (
        <>
          <div className="rb-next">
            <h2>{next ? `Next: ${next.title}` : "Nothing is due"}</h2>
            <p>{next ? `${deadlineOf(next)}.` : "You are up to date with all that is released."}</p>
            {next && (
              <button className="rb-main" onClick={() => void acts.open(feed, next)}>
                {next.quiz ? "Go to the quiz" : next.fetched ? "Continue" : "Start"}
              </button>
            )}
          </div>
          <Total page={page} />
        </>
      )}
      <ul className="rb-chapters">
        {page?.chapters.map((card) => (
          <Row key={card.id} {...{ feed, card, acts, show }} />
        ))}
      </ul>
    </section>
  );
}

function Total({ page: { total, late_days } }: { page: Page }): JSX.Element {
  return (
    <p className="rb-total">
      Your total so far:{" "}
      <strong>
        {!total && "…"}
        {total?.out_of === 0 && "no marks yet"}
        {total?.out_of ? `${number(total.points)} of ${number(total.out_of)} points` : ""}
      </strong>
      {late_days && `. You have ${late_days.left} of ${some(late_days.all, "late day")} left`}.
    </p>
  );
}

function Row({ feed, card, acts, show }: Shown & { show: Show }): JSX.Element {
  const hasFeedback = ["graded", "returned", "changed"].includes(card.state);
  const remarks = remarksOn(card, feed.page?.total?.dropped.includes(card.id) ?? false);
  const label = hasFeedback ? "Feedback" : "Receipt";
  return (
    <li data-chapter={card.id}>
      <div>
        <h2>{card.title}</h2>
        <p className="rb-soft">{deadlineOf(card)}</p>
      </div>
      {feed.page?.student && (
        <p className="rb-standing">
          <strong>{markOf(card)}</strong> <span>{stateOf(card)}</span>
        </p>
      )}
      <div className="rb-buttons">
        <ChapterButtons {...{ feed, card, acts }} onHandIn={() => show(card)} />
        {card.receipt && (
          <button aria-label={`${label} for ${card.title}`} onClick={() => show(card)}>
            {label}
          </button>
        )}
      </div>
      {remarks.length > 0 && <p className="rb-soft rb-across">{remarks.join(" ")}</p>}
      {feed.notes.get(card.id)?.kind === "failed" && <NoteLine feed={feed} card={card} />}
    </li>
  );
}
