// Files coming in: chosen in a well, dropped anywhere on the page, or pasted.

import { $, guarded, h, icon, toast } from "./dom.js";
import { watch } from "./fields.js";
import { ask } from "./server.js";

const WELLS = {
  picture: { title: "Inner display", invitation: "Drop a screenshot or a recording", empty: "Built-in lock screen" },
  cover: { title: "Cover", invitation: "Add", empty: "Optional" },
};

let awaited = {}; // the file that the last scene named for each slot, and that has not been dropped yet

async function upload(session, file, slot) {
  const limit = session.start.largestUpload;
  if (file.size > limit)
    throw new Error(`${file.name} is over the studio's limit of ${limit / 1e9} GB; use duofold render`);
  const well = document.querySelector(`.well.${slot ?? "picture"}`);
  well?.classList.add("loading");
  try {
    const known = await ask(`uploads?name=${encodeURIComponent(file.name)}`, file);
    session.uploads.set(known.id, known);
    return known;
  } finally {
    well?.classList.remove("loading");
  }
}

export async function openScene(session, file) {
  let scene;
  try {
    scene = await ask("scene/load", file);
  } catch (error) {
    throw new Error(`${file.name}: ${error.message}`);
  }
  // The page is never in a still's state: the playhead goes there instead.
  const { fold, time, ...options } = scene.options;
  const kept = Object.entries(session.document.files).filter(([slot]) => slot in scene.missing || slot === "picture");
  if (!(await session.replace({ options, files: { ...Object.fromEntries(kept), ...scene.files } }))) return;
  if (fold !== undefined) $("player").fold = fold;
  if (time !== undefined) $("player").time = time;
  awaited = scene.missing;
  const names = Object.values(awaited).join(" and ");
  if (names) toast(`This scene uses ${names}, which you can drop in now`, "warning");
  else toast(`Opened ${file.name}`);
}

/** With no `slot`, a file goes where a scene asked for it; of a wide and a tall one, the tall is the cover's. */
async function receive(session, files, slot) {
  const scenes = files.filter(({ name }) => /\.toml$/i.test(name));
  const others = files.filter((file) => !scenes.includes(file));
  if (!scenes.length && others.length > 2) throw new Error("drop one file for each display, so two at most");
  const known = [];
  for (const file of others) known.push(await upload(session, file, slot));
  if (scenes.length) return openScene(session, scenes[0]);

  const free = slot && known.length === 1 ? [slot] : ["picture", "cover"];
  const placed = {};
  for (const { id, name } of known.sort((a, b) => b.size[0] / b.size[1] - a.size[0] / a.size[1])) {
    const asked = !slot && Object.keys(awaited).find((wanted) => awaited[wanted] === name);
    const place = asked || free.find((one) => !(one in placed));
    placed[place] = id;
    delete awaited[place];
  }
  await session.change(placed.background ? { background: null } : {}, placed);
}

export function fileInput(session, slot, label) {
  const onchange = guarded(({ target }) => {
    const files = [...target.files];
    target.value = "";
    return receive(session, files, slot);
  });
  return h("input", { type: "file", id: `${slot}-file`, title: "", "aria-label": label, onchange });
}

function well(session, slot) {
  const { title, invitation, empty } = WELLS[slot];
  const [image, note] = [h("img", { alt: "" }), h("small")];
  const onclick = () => session.change({}, { [slot]: null });
  const remove = h("button", { "aria-label": `Remove the picture: ${title}`, onclick }, icon("close"));
  const sign = icon(slot === "cover" ? "plus" : "picture");
  const label = h(
    "label",
    {},
    sign,
    h("span", {}, invitation),
    image,
    h("div.spinner"),
    fileInput(session, slot, title),
  );
  const element = h(`div.well.${slot}`, { "data-slot": slot }, label, remove, h("p", {}, title), note);
  watch(session, () => {
    const file = session.file(slot);
    element.classList.toggle("filled", !!file);
    image.hidden = remove.hidden = !file;
    if (file && image.dataset.id !== file.id) image.src = `/api/uploads/${(image.dataset.id = file.id)}/thumbnail`;
    note.textContent = file?.name.split(/[/\\]/).at(-1) ?? empty;
    note.title = file
      ? `${file.name}, ${file.size.join(" × ")}${file.seconds ? `, ${file.seconds.toFixed(1)} s` : ""}`
      : "";
  });
  return element;
}

export const wells = (session) => h("div.wells", {}, ...Object.keys(WELLS).map((slot) => well(session, slot)));

export function acceptDrops(session) {
  const wellOf = (event) => event.target.closest?.(".well");
  const show = (event, over) => {
    $("drop-veil").hidden = !over;
    for (const one of document.querySelectorAll(".well")) one.classList.toggle("target", over && one === wellOf(event));
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    show(event, true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || show(event, false));
  const take = guarded((event, { files }) => {
    if (!files.length) return;
    event.preventDefault();
    const slot =
      event.type === "drop" && (wellOf(event)?.dataset.slot ?? event.target.id?.match(/^(background)-file$/)?.[1]);
    return receive(session, [...files], slot || undefined);
  });
  addEventListener("drop", (event) => (show(event, false), take(event, event.dataTransfer)));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}
