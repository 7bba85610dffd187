/** Calls to a course, through this server. `readback/student/relay.py` is its half. */

import { PageConfig } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";

export const RELAY = PageConfig.getOption("readbackClass");
export const COURSES = PageConfig.getOption("readbackCourses").split(" ").filter(Boolean);

export interface Receipt {
  id: string;
  time: string;
  late: boolean;
}
export interface Quiz {
  state: "waiting" | "open" | "closed" | "running" | "over";
  opens: string | null;
  minutes: number | null;
}
export type State =
  "reading" | "none" | "withheld" | "grading" | "ungraded" | "graded" | "returned" | "changed";

/** One chapter, as its student may know it. */
export interface Card {
  id: string;
  title: string;
  notebooks: string[];
  folder: string;
  fetched: boolean;
  due: string | null;
  is_past: boolean;
  attempts: number | null;
  used: number;
  receipt?: Receipt;
  state: State;
  score?: { points: number; out_of: number } | null;
  unmarked?: number;
  late_days?: number;
  reason?: string;
  version?: string;
  weight: number;
  excused: boolean;
  asked: number;
  answered: number;
  quiz?: Quiz;
}
export interface Page {
  student: string;
  chapters: Card[];
  total: { points: number; out_of: number; dropped: string[] } | null;
  late_days: { all: number; left: number } | null;
  again: number;
}
/** Where a call goes. */
export interface About {
  course: string;
  chapter: string;
}

/** There is no such chapter, or this user is not in its course. */
export class NotInClass extends Error {}

/** A hand-in was not taken. With `key` it will be, for as long as it costs the same. */
export class Unconfirmed extends Error {
  constructor(
    readonly costs: string[],
    readonly key: string,
  ) {
    super(costs.join(" "));
  }
}

export async function ask<Reply>(route: string, about: About, body = {}): Promise<Reply> {
  const query = new URLSearchParams({ ...about }).toString();
  const settings = ServerConnection.makeSettings();
  const address = new URL(`${RELAY}/${route}?${query}`, settings.baseUrl).href;
  const signal = route === "handin" ? null : AbortSignal.timeout(30_000);
  const request = { method: "POST", body: JSON.stringify(body), signal };
  const response = await ServerConnection.makeRequest(address, request, settings).catch(() => null);
  const reply = (await response?.json().catch(() => null)) as
    { error?: string; costs?: string[]; key?: string } | null | undefined;
  if (response?.ok && reply) {
    return reply as Reply;
  }
  if (reply?.costs && reply.key) {
    throw new Unconfirmed(reply.costs, reply.key);
  }
  const words = reply?.error ?? "Your server did not answer. Reload this page, and try again.";
  throw response?.status === 404 ? new NotInClass(words) : new Error(words);
}
