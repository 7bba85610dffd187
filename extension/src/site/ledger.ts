/** Which edition of each of the site's files was copied in, and whether it has been worked on. */

import type { INotebookContent } from "@jupyterlab/nbformat";

import { answersInBundle } from "../chapter";
import { ANSWERS_FILE, type Drive, type Saved, textOf } from "./drive";

export const LEDGER = ".readback/ledger.json";
const FORMAT = 1;

interface Entry {
  edition: string;
  /** How it looked when it was copied. Absent if it did not come straight from the site. */
  look?: string;
  /** A later edition that the learner has turned down. */
  declined?: string;
}

/**
 * For a notebook, all that a learner can put in it. Opening one changes its outputs and metadata,
 * and Shift+Enter adds an empty cell, but neither is work.
 */
export function lookOf(path: string, file: Saved): string {
  if (!path.endsWith(".ipynb")) {
    return file.modified;
  }
  try {
    const { cells } = JSON.parse(textOf(file)) as INotebookContent;
    const sources = cells
      .map((cell) => [cell.source].flat().join(""))
      .filter((text) => text.trim());
    const outputs = cells.flatMap((cell) => (cell.outputs ?? []) as { data?: never }[]);
    const answers = outputs.flatMap((output) => answersInBundle(output.data ?? {}));
    return JSON.stringify([sources, answers]);
  } catch {
    return textOf(file);
  }
}

export class Ledger {
  constructor(private readonly drive: Drive) {}

  /** Read afresh each time, as another tab may have written it. */
  async all(): Promise<Record<string, Entry | undefined>> {
    const stored = await this.drive.read(LEDGER);
    let ledger: { format?: number; files?: Record<string, Entry> };
    try {
      ledger = { ...(JSON.parse(stored ? textOf(stored) : "{}") as object) };
    } catch {
      return {}; // Then every file counts as the learner's work.
    }
    if ((ledger.format ?? FORMAT) > FORMAT) {
      throw new Error("A newer Readback saved the work in this browser. It was left as it is.");
    }
    return ledger.files ?? {};
  }

  async set(path: string, entry: Entry | undefined): Promise<void> {
    const files = { ...(await this.all()), [path]: entry };
    await this.drive.write(LEDGER, { format: "json", content: { format: FORMAT, files } });
  }

  async isUntouched(path: string, file: Saved): Promise<boolean> {
    const isChapter = path.endsWith(".ipynb");
    const answers = isChapter && (await this.drive.read(path.replace(/\.ipynb$/, ANSWERS_FILE)));
    return !answers && (await this.all())[path]?.look === lookOf(path, file);
  }
}
