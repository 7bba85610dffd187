/** A chapter's deadline, state and mark, in words. */

import type { Card, Quiz, State } from "./relay";

const STATES: Record<State, string> = {
  reading: "Handed in",
  none: "",
  withheld: "Handed in",
  grading: "Being graded…",
  ungraded: "Handed in, to be graded",
  graded: "Graded",
  returned: "Returned",
  changed: "Your mark has changed",
};
const QUIZ_STATES: Record<Quiz["state"], string> = {
  waiting: "Not open yet",
  open: "Open now",
  closed: "Missed",
  running: "Under way",
  over: "Finished",
};

export function when(time: string): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(time).toLocaleString(undefined, { ...day, ...clock });
}

export function number(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function some(count: number, one: string): string {
  return `${number(count)} ${one}${count === 1 ? "" : "s"}`;
}

export function deadlineOf({ quiz, due, is_past }: Card): string {
  if (!quiz) {
    return due ? `${is_past ? "Was due" : "Due"} ${when(due)}` : "No deadline";
  }
  if (!(quiz.opens && quiz.minutes && due)) {
    return "No time is set yet";
  }
  const end = `${is_past ? "Closed" : "Closes"} ${when(due)}`;
  const start = quiz.state === "waiting" ? `Opens ${when(quiz.opens)}. ` : "";
  const isToCome = !["closed", "over"].includes(quiz.state);
  return `${start}${end}${isToCome ? `. You have ${some(quiz.minutes, "minute")}` : ""}`;
}

export function stateOf(card: Card): string {
  if (card.excused) {
    return "Excused";
  }
  if (card.quiz && card.state !== "returned" && card.state !== "changed") {
    return QUIZ_STATES[card.quiz.state];
  }
  if (card.receipt || !["none", "reading"].includes(card.state)) {
    return STATES[card.state] + (card.receipt?.late ? ", late" : "");
  }
  return card.is_past ? "Missing" : card.fetched ? "Not handed in yet" : "Not started";
}

/** Work that is not due yet has no mark, though a term with no deadline counts it as 0. */
export function markOf({ score, state, is_past, reason }: Card): string {
  const isShown = score && (state !== "none" || is_past || reason);
  return isShown ? `${number(score.points)} of ${number(score.out_of)}` : "";
}

export function remarksOn(card: Card, isDropped: boolean): string[] {
  const open = card.asked - card.answered;
  return [
    card.notebooks.length > 1 && `Its notebooks are ${card.notebooks.join(", ")}.`,
    card.unmarked && `${some(card.unmarked, "point")} still to be marked by hand.`,
    card.state === "changed" && "The new mark is not returned yet, so this is the earlier one.",
    card.state === "none" && card.score && !markOf(card) && "It counts as 0 until you hand in.",
    card.reason && `From your instructor: ${card.reason}`,
    card.late_days && `It used ${some(card.late_days, "late day")}.`,
    isDropped && "It is among your lowest marks, so it is dropped from your total.",
    card.weight === 0 && "It does not count toward your total.",
    ![0, 1].includes(card.weight) && `Its points are multiplied by ${number(card.weight)}.`,
    open && `${some(open, "regrade request")} waiting.`,
    card.answered && `${some(card.answered, "regrade request")} answered.`,
  ].filter((each): each is string => Boolean(each));
}

/** What to do next: a quiz that is open, or else the earliest deadline to come. */
export function nextOf(cards: Card[]): Card | undefined {
  const rank = ({ quiz, due, is_past }: Card) =>
    quiz && quiz.state !== "waiting" ? "0" : is_past ? `3${due}` : due ? `1${due}` : "2";
  return cards
    .filter((each) => each.notebooks.length && !each.excused && !each.reason)
    .filter(({ quiz, receipt, state }) =>
      quiz
        ? quiz.opens && !["closed", "over"].includes(quiz.state)
        : !receipt && ["none", "reading"].includes(state),
    )
    .sort((one, other) => Number(rank(one) > rank(other)) - Number(rank(one) < rank(other)))[0];
}
