// Taking the film away as a scene file, or as a command that makes the same export.

import { $ } from "./dom.js";
import { ask, download } from "./server.js";
import { guarded, toast } from "./toasts.js";

/** @typedef {() => Values} Requester What export_request.py's `ExportRequest` takes, as things stand. */

/** @type {(session: Session, request: Requester) => Promise<{ command: string, scene: string | null }>} */
export const commandFor = async (session, request) => {
  await session.settled();
  return ask(`documents/${session.state.id}/command`, request());
};

/** @type {(session: Session, request: Requester, refusal: () => string) => void} */
export const buildSaving = (session, request, refusal) => {
  $("save-scene").onclick = async () => {
    await session.settled();
    download(`documents/${session.state.id}/scene`);
    if (session.state.savesAsArchive) toast("Saved the scene in one archive with the files that it names");
  };

  $("copy-command").onclick = $("copy-export-command").onclick = guarded(async () => {
    const answer = commandFor(session, request);
    const text = answer.then(({ command }) => {
      if (refusal()) throw new Error(refusal());
      return new Blob([command], { type: "text/plain" });
    });
    // Safari lets a page write only during the click, so it is handed the promise of the text.
    const writing = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    await Promise.all([
      text,
      writing.catch(() =>
        text.then(() => Promise.reject(new Error("the browser would not copy; select the command under Export"))),
      ),
    ]);
    const { scene } = await answer;
    if (!scene) return toast("Copied the command");
    download(`documents/${session.state.id}/scene?command=${encodeURIComponent(JSON.stringify(request()))}`);
    toast(
      `Copied the command, and saved ${scene}. ${scene.endsWith(".zip") ? "Unpack it, and run the command there" : "Put it beside the pictures"}.`,
    );
  });
};
