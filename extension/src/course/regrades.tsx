/** Asking for one part to be marked again, and reading the reply. */

import React, { useState } from "react";

import { type About, ask } from "./relay";
import { number, some, when } from "./words";

interface Request {
  id: number;
  title: string;
  points: number;
  reason: string;
  at: string;
  reply: string | null;
  given: number | null;
}
export interface Chance {
  parts: { notebook: string; cell: string; title: string; points: number; worth: number }[];
  until: string | null;
  left: number;
  closed: string;
  most_characters: number;
  requests: Request[];
}
interface Asking {
  about: About;
  chance: Chance;
  sent: () => void;
}

function outcomeOf({ reply, given, points }: Request): string {
  if (reply === null) {
    return "It waits for an answer.";
  }
  if (given === null) {
    return "It is answered.";
  }
  return number(given) === number(points)
    ? `The mark stays at ${number(points)}.`
    : `The mark went from ${number(points)} to ${number(given)}.`;
}

export function Regrades({ about, chance, sent }: Asking): JSX.Element {
  return (
    <div className="rb-regrades">
      {chance.requests.map((each) => (
        <div key={each.id} className="rb-request">
          <p>
            <strong>{each.title}.</strong> You asked for a regrade on {when(each.at)}.{" "}
            <strong>{outcomeOf(each)}</strong>
          </p>
          <p className="rb-typed rb-soft">{each.reason}</p>
          {each.reply && <p className="rb-typed">Reply: {each.reply}</p>}
        </div>
      ))}
      {chance.closed ? (
        <p className="rb-soft">{chance.closed}</p>
      ) : (
        <Form {...{ about, chance, sent }} />
      )}
    </div>
  );
}

/** What is typed outlasts a reload, and a visit to another chapter. */
function Form({ about, chance, sent }: Asking): JSX.Element {
  const draft = `readback-regrade ${location.host} ${about.course} ${about.chapter}`;
  const [reason, setReason] = useState(sessionStorage.getItem(draft) ?? "");
  const [[isOpen, setOpen], [problem, setProblem]] = [useState(Boolean(reason)), useState("")];
  const type = (text: string) => (setReason(text), sessionStorage.setItem(draft, text));

  async function send(event: React.FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const part = JSON.parse(new FormData(event.currentTarget).get("part") as string) as object;
    try {
      await ask("regrade", about, { ...part, reason });
      type("");
      setProblem("");
      setOpen(false);
      sent();
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Ask for a regrade</summary>
      <form onSubmit={(event) => void send(event)}>
        <p className="rb-soft">
          You can ask until {chance.until && when(chance.until)}, and have{" "}
          {some(chance.left, "request")} left for this chapter. The mark can go down as well as up.
        </p>
        <label>
          Which part?
          <select name="part" required defaultValue="" key={chance.requests.length}>
            <option value="">Choose one</option>
            {chance.parts.map(({ notebook, cell, title, points, worth }) => (
              <option key={`${notebook}/${cell}`} value={JSON.stringify({ notebook, cell })}>
                {title}: {number(points)} of {number(worth)}
              </option>
            ))}
          </select>
        </label>
        <label>
          Why does the mark seem wrong? ({number([...reason].length)} of{" "}
          {number(chance.most_characters)} characters)
          <textarea required rows={4} value={reason} onChange={(e) => type(e.target.value)} />
        </label>
        <p className="rb-problem" role="alert">
          {problem}
        </p>
        <button className="rb-main">Send the request</button>
      </form>
    </details>
  );
}
