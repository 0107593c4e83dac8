// Files coming in: chosen, dropped anywhere on the page, or pasted. drops.py decides where each goes.

import { $, h } from "./dom.js";
import { ask } from "./server.js";
import { guarded, toast } from "./toasts.js";

const MOST_NAMED = 4;

/** @typedef {{ file: File, name: string }} Named A name has its folders, if the file came in one. */

/** @type {(session: Session, files: Named[], option?: string) => Promise<void>} */
const receive = async (session, files, option) => {
  const { largestUpload, mostFiles } = session.start;
  if (files.length > mostFiles) throw new Error(`that is over ${mostFiles} files; drop only those that the film needs`);
  const [shot, before] = [session.shotFor(option ?? "picture"), session.state.id];
  const target = document.querySelector(`[data-option="${option ?? "picture"}"]`);
  const uploads = [];
  target?.classList.add("loading");
  try {
    for (const { file, name } of files) {
      try {
        if (file.size > largestUpload)
          throw new Error(`${file.name} is over the studio's limit of ${largestUpload / 1e9} GB; use duofold render`);
        uploads.push({ upload: (await ask(`uploads?name=${encodeURIComponent(file.name)}`, file)).id, name });
      } catch (error) {
        if (name === file.name) throw error; // a folder may hold much that is not for the studio
      }
    }
    if (!uploads.length) throw new Error("that folder holds no scene file, picture or recording");
    const refusal = await session.send({ drop: { files: uploads, option }, shot });
    if (!refusal && session.state.id !== before) toast("Opened the scene. The film that you had is under Open.");
  } finally {
    target?.classList.remove("loading");
  }
};

/** @type {(entry: FileSystemEntry) => Promise<Named[]>} */
const filesUnder = async (entry) => {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return [{ file, name: entry.fullPath.slice(1) }];
  }
  const [reader, found] = [/** @type {FileSystemDirectoryEntry} */ (entry).createReader(), /** @type {Named[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (!batch.length) return found;
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
};

/** @type {(files: Iterable<File>) => Named[]} */
const named = (files) => [...files].map((file) => ({ file, name: file.webkitRelativePath || file.name }));

/** @type {(session: Session, input: HTMLInputElement, option?: string) => HTMLInputElement} */
const listenTo = (session, input, option) => {
  input.onchange = guarded(() => {
    const files = named(input.files ?? []);
    input.value = "";
    return files.length && receive(session, files, option);
  });
  return input;
};

/** @type {(session: Session, option: string, label: string) => HTMLInputElement} */
export const fileInput = (session, option, label) =>
  listenTo(session, h("input", { type: "file", id: `${option}-file`, title: "", "aria-label": label }), option);

/** @param {Session} session */
export function acceptDrops(session) {
  /** @type {(event: Event) => HTMLElement | undefined} */
  const controlUnder = ({ target }) => /** @type {any} */ (target).closest?.("[data-option]");
  /** @type {(event: Event, over: boolean) => void} */
  const show = (event, over) => {
    $("drop-veil").hidden = !over;
    for (const one of document.querySelectorAll("[data-option]"))
      one.classList.toggle("target", over && one === controlUnder(event));
  };
  const take = guarded(async (/** @type {Event} */ event, /** @type {DataTransfer | null} */ transfer) => {
    if (!transfer?.files.length) return;
    event.preventDefault();
    const option = event.type === "drop" ? controlUnder(event)?.dataset.option : undefined;
    const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    const hasFolder = entries.some((entry) => entry.isDirectory);
    await receive(
      session,
      hasFolder ? (await Promise.all(entries.map(filesUnder))).flat() : named(transfer.files),
      option,
    );
  });

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    show(event, true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || show(event, false));
  addEventListener("drop", (event) => {
    show(event, false);
    take(event, event.dataTransfer);
  });
  addEventListener("paste", (event) => take(event, event.clipboardData));
  for (const id of ["scene-file", "missing-files", "missing-folder"]) listenTo(session, $(id));

  session.watch(() => {
    const { missing } = session.state;
    const names =
      missing.length > MOST_NAMED
        ? [...missing.slice(0, MOST_NAMED - 1), `${missing.length - MOST_NAMED + 1} more`]
        : missing;
    $("missing").hidden = !missing.length;
    $("missing-names").textContent =
      `This scene uses ${new Intl.ListFormat("en-GB").format(names)}, which you can drop in now.`;
  });
}
