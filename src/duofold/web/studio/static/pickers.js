// The few options that are better chosen by eye than from their plain control.

import { h, lastPart, words } from "./dom.js";
import { choices, current, partBoxes, row, textBox, wellsFor } from "./fields.js";
import { fileInput } from "./files.js";
import { icon, outline } from "./icons.js";
import { thumbnailOf } from "./server.js";

const BACKGROUNDS = {
  Mist: "#f2f2f5",
  White: "#ffffff",
  Ink: "#101014",
  Dawn: "#ffe9dc..#e6d8ff",
  Sky: "#eaf4ff..#b4cdf2",
  Midnight: "#2b3358..#0b0d18",
};
/** @type {Record<string, string>} */
const PLACES = {
  centre: "M6.5 7h3v2h-3zM7 8h2",
  left: "M4 7h3v2H4zM4.5 8h2",
  right: "M9 7h3v2H9zM9.5 8h2",
  top: "M6.5 5.25h3v1.5h-3z",
  bottom: "M6.5 9.25h3v1.5h-3z",
  none: "M5.5 8h5",
};
const DISPLAYS = {
  picture: { invitation: "Drop a screenshot or a recording", empty: "Built-in lock screen" },
  cover: { invitation: "Add", empty: "Optional" },
};

/** @type {import("./fields.js").Maker} */
const background = (session, control) => {
  /** @type {import("./fields.js").Choice[]} */
  const list = Object.entries(BACKGROUNDS).map(([label, value]) => {
    const stops = value.split("..");
    return {
      value,
      label,
      className: "swatch",
      style: { background: `linear-gradient(${stops[0]}, ${stops.at(-1)})` },
    };
  });
  list.push({ value: "transparent", label: "Transparent", className: "swatch clear" });
  const [swatches, wells] = [choices(session, control, "div.swatches", list), wellsFor(session, control)];
  swatches.append(...wells);
  session.watch(() => {
    const value = current(session, control);
    wells[0].classList.toggle("chosen", !!value && !list.some((choice) => choice.value === value));
  });
  return row(control, ".stacked", swatches, textBox(session, control));
};

/** @type {import("./fields.js").Maker} */
const size = (session, control) => {
  const list = Object.entries(session.start.canvases).map(([name, value]) => {
    const [width, height] = value.map((side) => (12.5 * side) / Math.max(...value));
    const shape = outline(`M${8 - width / 2} ${8 - height / 2}h${width}v${height}h${-width}z`);
    return { value, content: [shape, name === "4k" ? "4K" : words(name)] };
  });
  const sides = h("div.parts", {}, ...partBoxes(session, control));
  return h("div.field.stacked", {}, choices(session, control, "div.canvases", list), sides);
};

/** Where the device stands, drawn as a block on the canvas. @type {import("./fields.js").Maker} */
const place = (session, control) => {
  const list = control.choices.map((value) => {
    const sign = outline(`M1.5 3h13v10h-13z${PLACES[value] ?? ""}`);
    return { value, label: words(String(value)), content: [value in PLACES ? sign : words(String(value))] };
  });
  return row(
    control,
    ".stacked",
    choices(session, control, "div.segments", [{ value: null, content: ["Auto"] }, ...list]),
  );
};

/** A shot after the first rests unless it is given a motion. @type {import("./fields.js").Maker} */
const motion = (session, control) => {
  const list = control.choices.map((value) => ({ value, content: [words(String(value))], options: { fold: null } }));
  const rest = {
    value: null,
    content: ["Rest"],
    options: { checkpoints: null, speed: null, hold: null, duration: null, start: null },
  };
  const chosen = () => (session.shot.motion.checkpoints.length ? current(session, control) : null);
  const segments = choices(session, control, "div.segments", [rest, ...list], chosen);
  session.watch(() => segments.children[0].toggleAttribute("hidden", !session.selected && chosen() !== null));
  return row(control, "", segments);
};

/** A display's picture, in the display's shape. @type {import("./fields.js").Maker} */
const display = (session, control) => {
  const name = /** @type {keyof typeof DISPLAYS} */ (control.name);
  const [image, note, invitation] = [h("img", { alt: "" }), h("small"), h("span")];
  const onclick = () => session.change({ [name]: null });
  const remove = h("button", { "aria-label": `Remove the picture: ${control.label}`, onclick }, icon("close"));
  const sign = icon(name === "cover" ? "plus" : "picture");
  const label = h("label", {}, sign, invitation, image, h("div.spinner"), fileInput(session, name, control.label));
  const element = h(`div.well.${name}`, { "data-option": name }, label, remove, h("p", {}, control.label), note);
  session.watch(() => {
    const [file, named] = [session.file(name), session.shot.files[name]];
    const carried =
      name === "picture" && session.isLocal(control.section) && !(name in session.state.table.shots[session.selected]);
    element.classList.toggle("filled", !!file);
    element.classList.toggle("missing", !!named && !file);
    element.style.setProperty("--aspect", `${session.shot.aspects[name]}`);
    invitation.textContent = file ? "" : named ? "Missing" : DISPLAYS[name].invitation;
    image.hidden = !file;
    remove.hidden = !named || carried;
    if (file && image.getAttribute("src") !== thumbnailOf(file.id)) image.src = thumbnailOf(file.id);
    note.textContent = file?.name ?? (named ? lastPart(named) : DISPLAYS[name].empty);
    note.title = [named, file?.size?.join(" × "), file?.seconds && `${file.seconds.toFixed(1)} s`]
      .filter(Boolean)
      .join(", ");
  });
  return element;
};

/** @type {Record<string, import("./fields.js").Maker | undefined>} */
export const PICKERS = { background, size, place, motion, picture: display, cover: display };
