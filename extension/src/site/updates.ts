/** Copying the site's files into the learner's folder, and never over their work. */

import { Notification } from "@jupyterlab/apputils";
import { PageConfig, PathExt, URLExt } from "@jupyterlab/coreutils";

import { fromBytes, type Stored } from "./drive";
import { lookOf } from "./ledger";
import { tellIfItFails, type Work } from "./work";

export interface Manifest {
  program: string;
  /** The edition of each file. */
  files: Record<string, string>;
}

/** Past the browser's cache, which then holds the answer too. */
export async function fetchFresh(path: string): Promise<Response> {
  const address = URLExt.join(PageConfig.getBaseUrl(), URLExt.encodeParts(path));
  const reply = await fetch(address, { cache: "no-cache" });
  if (!reply.ok) {
    throw new Error(`The site did not send ${path} (${reply.status}). Reload the page.`);
  }
  return reply;
}

async function fromSite(path: string): Promise<Stored> {
  const reply = await fetchFresh(`course/${path}`);
  return path.endsWith(".ipynb")
    ? { format: "json", content: (await reply.json()) as unknown }
    : fromBytes(new Uint8Array(await reply.arrayBuffer()));
}

async function copyIn(work: Work, path: string, edition: string, file: Stored): Promise<void> {
  const modified = await work.drive.write(path, file);
  await work.ledger.set(path, { edition, look: lookOf(path, { ...file, modified }) });
}

/** Add what is new, update what is untouched, and offer the rest. */
export async function update(work: Work, manifest: Manifest): Promise<void> {
  const { drive, ledger } = work;
  const [copied, held] = [await ledger.all(), new Set(await drive.paths())];
  const due = Object.entries(manifest.files).filter(
    ([path, edition]) => !held.has(path) || copied[path]?.edition !== edition,
  );
  const fetched = await Promise.allSettled(due.map(([path]) => fromSite(path)));
  for (const [at, [path, edition]] of due.entries()) {
    await tellIfItFails(async () => {
      const reply = fetched[at];
      if (reply?.status !== "fulfilled") {
        throw reply?.reason;
      }
      const mine = await drive.read(path);
      if (!mine || (await ledger.isUntouched(path, mine))) {
        await copyIn(work, path, edition, reply.value);
      } else if (!copied[path]) {
        await ledger.set(path, { edition });
      } else if (copied[path].declined !== edition) {
        offer(work, path, edition, reply.value);
      }
    });
  }
}

const offers = new Map<string, string>();

function offer(work: Work, path: string, edition: string, file: Stored): void {
  const { drive, ledger } = work;
  async function take(): Promise<void> {
    await work.saveAll();
    const earlier = await drive.beside(path, "earlier");
    work.close(path);
    await drive.contents.rename(path, earlier);
    await copyIn(work, path, edition, file);
    await work.open(earlier);
    await work.open(path);
    Notification.info(`Your work is in ${PathExt.basename(earlier)}. Copy your answers across.`, {
      autoClose: false,
    });
  }
  async function decline(): Promise<void> {
    await ledger.set(path, { edition, ...(await ledger.all())[path], declined: edition });
  }
  const actions = [
    { label: "Get the new one too", callback: () => void tellIfItFails(take) },
    { label: "Stay with mine", callback: () => void tellIfItFails(decline) },
  ];
  const words = `${PathExt.basename(path)} has a newer edition. Yours is kept.`;
  Notification.dismiss(offers.get(path) ?? "none");
  offers.set(path, Notification.info(words, { autoClose: false, actions }));
}
