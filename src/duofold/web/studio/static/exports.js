// The exports that the server has: the one that is running, and those that can be saved.

import { $, h } from "./dom.js";
import { icon } from "./icons.js";
import { ask, download } from "./server.js";
import { guarded, sentence, toast } from "./toasts.js";

const STARTED = "duofold export"; // the one that this tab is to download, even after a reload

/** @param {number} bytes */
const fileSize = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** Shows `text` at the foot of the Export dialog. @param {string} text */
export function say(text, failed = false) {
  $("export-status").textContent = text;
  $("export-status").classList.toggle("failed", failed);
}

/**
 * Returns a way to start an export.
 * @type {(session: Session, status: import("./status.js").Status) => (request: () => Values) => Promise<void>}
 */
export const followExports = (session, status) => {
  const dialog = $("exporter");
  /** @type {Set<string>} Those whose end has yet to be told. */
  const awaited = new Set([sessionStorage.getItem(STARTED) ?? ""]);
  const told = new Set();
  let [starting, listed] = [false, "never"];

  /** @param {Export} ended */
  function tell({ id, name, state, error, size, notices, downloaded }) {
    told.add(id);
    const isOurs = sessionStorage.getItem(STARTED) === id;
    if (isOurs) sessionStorage.removeItem(STARTED);
    if (state === "cancelled") return say("Cancelled");
    if (state === "failed") {
      say(sentence(error), true);
      return dialog.open || toast(error, "error");
    }
    if (isOurs && !downloaded) download(`exports/${id}/file`);
    say([`${name}  ·  ${fileSize(size)}`, ...notices.map(sentence)].join(". "));
    if (!dialog.open) toast(isOurs ? `Exported ${name}` : `${name} is ready, under Export`);
  }

  /** @param {Export | undefined} running */
  function showProgress(running) {
    const changed = $("progress").hidden === !!running;
    const share = running?.total ? running.done / running.total : 0;
    $("export-settings").disabled = $("start-export").hidden = !!running;
    $("cancel-export").hidden = $("progress").hidden = !running;
    $("progress").value = share;
    $("export").textContent = running ? `Exporting ${Math.floor(100 * share)}%` : "Export";
    if (running) say(share === 1 ? "Finishing…" : share ? `Frame ${running.done} of ${running.total}` : "Preparing…");
    if (changed && dialog.open) $(running ? "cancel-export" : "start-export").focus();
  }

  /** @param {Export[]} files */
  function showFiles(files) {
    const key = String(files.map(({ id, downloaded }) => id + downloaded));
    if (key === listed) return;
    if (listed === "never")
      for (const { name, id, downloaded } of files)
        if (!downloaded && !awaited.has(id)) toast(`${name} is ready, under Export`);
    listed = key;
    const links = files.map(({ id, name, size, downloaded }) => {
      const link = h(
        "a.plain",
        { href: `/api/exports/${id}/file`, download: name },
        icon("save"),
        downloaded ? "Save again" : "Save",
      );
      return h("li", {}, h("span", {}, name), h("small", {}, fileSize(size)), link);
    });
    $("exported").replaceChildren(...links.reverse());
  }

  status.addEventListener("change", () => {
    showProgress(status.running);
    showFiles(status.exports.filter(({ state }) => state === "done"));
    const last = status.exports.at(-1);
    $("last-failure").textContent =
      last?.state === "failed" && !told.has(last.id) && !awaited.has(last.id)
        ? `${last.name} failed: ${last.error}`
        : "";
    for (const one of status.exports) {
      if (one.state === "running") awaited.add(one.id);
      else if (awaited.delete(one.id)) tell(one);
    }
  });

  $("cancel-export").onclick = guarded(async () => {
    if (status.running) await ask(`exports/${status.running.id}`, undefined, "DELETE");
    await status.refresh();
  });

  return async (request) => {
    if (starting) return;
    starting = true;
    try {
      await session.settled();
      const { id } = await ask(`documents/${session.state.id}/exports`, request());
      sessionStorage.setItem(STARTED, id);
      awaited.add(id);
      await status.refresh();
    } catch (error) {
      say(sentence(/** @type {Error} */ (error).message), true);
    }
    starting = false;
  };
};
