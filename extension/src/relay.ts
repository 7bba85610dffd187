/** Calls to a chapter's course, through this server. `readback/student/relay.py` is its half. */

import { PageConfig, PathExt } from "@jupyterlab/coreutils";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { ServerConnection } from "@jupyterlab/services";

export const RELAY = PageConfig.getOption("readbackClass");

export interface Receipt {
  id: string;
  time: string;
  late: boolean;
}
export interface Status {
  is_student: boolean;
  due: string | null;
  is_past: boolean;
  attempts: number | null;
  used: number;
  receipt?: Receipt;
  state?: "withheld" | "grading" | "ungraded" | "graded" | "returned" | "changed";
  pages?: string[];
}

/** The notebook is not in the folder of a released chapter, or this user is not in its course. */
export class NotInClass extends Error {}

export async function ask<Reply>(panel: NotebookPanel, route: string, body = {}): Promise<Reply> {
  const query = new URLSearchParams({ folder: PathExt.dirname(panel.context.path) }).toString();
  const settings = ServerConnection.makeSettings();
  const address = new URL(`${RELAY}/${route}?${query}`, settings.baseUrl).href;
  const request = { method: "POST", body: JSON.stringify(body) };
  const response = await ServerConnection.makeRequest(address, request, settings).catch(() => null);
  const reply = (await response?.json().catch(() => null)) as { error?: string } | null;
  if (response?.ok && reply) {
    return reply as Reply;
  }
  const words = reply?.error ?? "Your server did not answer. Reload this page, and try again.";
  throw response?.status === 404 ? new NotInClass(words) : new Error(words);
}
